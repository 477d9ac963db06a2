// Sums and products in the host's floats, for each format that is worth a loop.
#include "emu/valu/loops/fast.h"
#include "emu/valu/loops/halves.h"
#include "fp/doubles.h"

#define EACH_VECTOR(lanes, step)                                                                             \
    _Pragma("GCC unroll 16") for (size_t i = 0; i < (lanes) / WSH_FLOATS; i += (step))

typedef wsh_floats __attribute__((may_alias, aligned(4))) unaligned_floats;

WSH_INLINE wsh_floats floats_at(const uint32_t *words, size_t index) {
    return ((const unaligned_floats *)words)[index];
}

WSH_INLINE wsh_floats fused_floats(wsh_floats a, wsh_floats b, wsh_floats c) {
#ifdef __F16C__
    return _mm256_fmadd_ps(a, b, c);
#else
    for (size_t i = 0; i < WSH_FLOATS; i++) c[i] = fmaf(a[i], b[i], c[i]);
    return c;
#endif
}

WSH_INLINE wsh_float_bits either_is_nan(wsh_floats x, wsh_floats y) {
#ifdef __F16C__
    return (wsh_float_bits)_mm256_cmp_ps(x, y, _CMP_UNORD_Q);
#else
    return (x != x) | (y != y); // NOLINT(misc-redundant-expression)
#endif
}

WSH_INLINE uint64_t lanes_set(wsh_float_bits masks) {
#ifdef __F16C__
    return (unsigned)_mm256_movemask_ps((__m256)masks);
#else
    return (masks[0] & 1) | (masks[1] & 2) | (masks[2] & 4) | (masks[3] & 8);
#endif
}

WSH_INLINE bool has_nan(const wsh_floats *results, size_t lanes) {
    wsh_float_bits nans = {0};
    EACH_VECTOR(lanes, 2) nans |= either_is_nan(results[i], results[i + 1]);
    return wsh_any_bit(nans);
}

// Accumulating is what kernels do most, so these may overwrite a source: see WSH_SPARES_SOURCES. The results
// stay in the host's registers until it is known that none is a NaN.
#define F32_LOOP(name, result, has_addend)                                                                   \
    WSH_INLINE uint64_t name##_of(uint32_t *out, const uint32_t *in_a, const uint32_t *in_b,                 \
                                  const uint32_t *in_c, size_t lanes) {                                      \
        wsh_floats results[WSH_MAX_LANES / WSH_FLOATS];                                                      \
        uint64_t flags = 0;                                                                                  \
        EACH_VECTOR(lanes, 1) {                                                                              \
            WSH_UNUSED const wsh_floats a = floats_at(in_a, i), b = floats_at(in_b, i),                      \
                                        c = floats_at(in_c, i);                                              \
            results[i] = (result);                                                                           \
        }                                                                                                    \
        if (__builtin_expect(has_nan(results, lanes), 0)) {                                                  \
            EACH_VECTOR(lanes, 1)                                                                            \
            flags |= lanes_set(either_is_nan(results[i], results[i])) << i * WSH_FLOATS;                     \
            if (out == in_a || out == in_b || (has_addend && out == in_c)) return flags;                     \
        }                                                                                                    \
        EACH_VECTOR(lanes, 1)((unaligned_floats *)out)[i] = results[i];                                      \
        return flags;                                                                                        \
    }                                                                                                        \
    WSH_LOOP_HEAD(name)                                                                                      \
    return lanes == 32 ? name##_of(out, in_a, in_b, in_c, 32) : name##_of(out, in_a, in_b, in_c, 64);        \
    }

F32_LOOP(add_f32, a + b, false)
F32_LOOP(sub_f32, a - b, false)
F32_LOOP(subrev_f32, b - a, false)
F32_LOOP(mul_f32, (a * b), false)
F32_LOOP(fused_f32, fused_floats(a, b, c), true)
HOST_LOOP(add_f64, F64, a + b)
HOST_LOOP(mul_f64, F64, (a * b))
HOST_LOOP(fused_f64, F64, fma(a, b, c))

// These leave their NaNs, and products near the least normal value, to the columns.
WSH_INLINE bool is_tiny(float product) { return (fabsf(product) <= FLT_MIN) & (product != 0); }
LOOP(mul_dx9_f32, F32, wsh_as_f32(wsh_select((a == 0) | (b == 0), 0, wsh_f32_bits((a * b)))), isnan(d))
LOOP(mad_f32, F32, (a * b) + c, (isnan(d) != 0) | is_tiny(a * b))

// An f32 has more than twice the digits of an f16, so a sum or a product can be rounded twice without harm. A
// fused multiply-add cannot; but its product is exact, and rounding the sum to odd keeps what the second
// rounding has to know. The error of the sum is Knuth's TwoSum.
WSH_INLINE wsh_floats add_to_odd(wsh_floats x, wsh_floats y) {
    const wsh_floats sum = x + y, y_seen = sum - x, error = (x - (sum - y_seen)) + (y - y_seen);
    const wsh_float_bits inexact = error * error > 0, bits = (wsh_float_bits)sum;
    const wsh_float_bits overshot = ((wsh_float_bits)error ^ bits) >> 31 & inexact;
    return (wsh_floats)((bits + overshot) | (inexact & 1));
}

// The product of a multiply-add that is not fused is flushed, as it would round if exponents had no lower
// limit.
WSH_INLINE wsh_floats round_product(wsh_floats x) {
    const int32_t dropped = (1 << WSH_F16_EXTRA_BITS) - 1;
    const wsh_float_bits infinity = (wsh_float_bits){0} + WSH_F32_INFINITY,
                         size = (wsh_float_bits)x & INT32_MAX;
    const wsh_float_bits rounded = (size + dropped / 2 + (size >> WSH_F16_EXTRA_BITS & 1)) & ~dropped;
    const wsh_float_bits limited = wsh_either((wsh_floats)rounded > 65504, infinity, rounded);
    return (wsh_floats)((limited & (rounded >= WSH_F16_LEAST_NORMAL)) | ((wsh_float_bits)x & INT32_MIN));
}

F16_LOOP(add_f16, a + b)
F16_LOOP(sub_f16, a - b)
F16_LOOP(subrev_f16, b - a)
F16_LOOP(mul_f16, (a * b))
F16_LOOP(mad_f16, round_product((a * b)) + c)
F16_LOOP(fused_f16, add_to_odd((a * b), c))

// A value that is exact or rounded to odd, as a direction or saturation takes it to an f16. Adding `base`
// leaves it no digit below an f16's last place.
WSH_INLINE wsh_floats round_by_mode(wsh_floats x, wsh_fp_rounding rounding) {
    const wsh_float_bits negative = (wsh_float_bits)x >> 31, size = (wsh_float_bits)x & INT32_MAX;
    const wsh_float_bits binade = size & WSH_F32_INFINITY, least = (wsh_float_bits){0} + WSH_F16_LEAST_NORMAL;
    const wsh_floats base = (wsh_floats)wsh_either(binade > least, binade, least) * (1 << WSH_F16_EXTRA_BITS);
    const wsh_float_bits sum = (wsh_float_bits)((wsh_floats)size + base),
                         nearest = (wsh_float_bits)((wsh_floats)sum - base);

    const wsh_float_bits outward = (negative & -(rounding.direction == WSH_FP_DOWNWARD)) |
                                   (~negative & -(rounding.direction == WSH_FP_UPWARD));
    const wsh_float_bits inward = ~outward & -(rounding.direction != WSH_FP_NEAREST_EVEN);
    const wsh_float_bits stepped = sum - (outward & (nearest < size)) + (inward & (nearest > size));
    const wsh_float_bits rounded = (wsh_float_bits)((wsh_floats)stepped - base);

    const wsh_float_bits largest = (wsh_float_bits){0} + (int32_t)wsh_f32_bits(65504);
    const wsh_float_bits saturates = (inward | -(rounding.overflow != WSH_FP_OVERFLOW)) & (rounded > largest);
    const wsh_float_bits finite = wsh_either(saturates, largest, rounded) | (negative & INT32_MIN);
    return (wsh_floats)wsh_either(size < WSH_F32_INFINITY, finite, (wsh_float_bits)x);
}

// A sum that cancels is -0 when rounding down, so then its terms and it are negated.
WSH_INLINE wsh_floats sum_by_mode(wsh_floats x, wsh_floats y, wsh_fp_rounding rounding) {
    const float sign = rounding.direction == WSH_FP_DOWNWARD ? -1 : 1;
    return round_by_mode(add_to_odd(x * sign, y * sign) * sign, rounding);
}

F16_LOOP(add_f16_by_mode, sum_by_mode(a, b, rules->rounding))
F16_LOOP(mul_f16_by_mode, round_by_mode((a * b), rules->rounding))
F16_LOOP(fused_f16_by_mode, sum_by_mode((a * b), c, rules->rounding))

// Narrowing a rounded f32 again goes wrong only when that lies halfway between two of the narrow values.
WSH_INLINE bool may_round_twice(float wide, uint32_t dropped_bits, float least_normal) {
    const uint32_t halfway = UINT32_C(1) << (dropped_bits - 1),
                   dropped = wsh_f32_bits(wide) & (2 * halfway - 1);
    return (dropped == halfway) | (!(fabsf(wide) >= least_normal) & (wide != 0));
}

enum { BF16_EXTRA_BITS = 16, BF16_INFINITY = 0x7f80 };

// A value that can be rounded again without harm. Adding `base` leaves it no digit below a bf16's last place.
WSH_INLINE uint32_t round_to_bf16(double x, wsh_fp_rounding rounding) {
    const double largest = rounding.overflow == WSH_FP_OVERFLOW ? DBL_MAX : 0x1.fep127;
    const double binade = wsh_as_f64(wsh_f64_bits(x) & wsh_f64_bits(INFINITY));
    const double base = WSH_MAX(binade, FLT_MIN) * 0x1p45, size = (fabs(x) + base) - base;
    const double finite = copysign(WSH_MIN(size, largest), x);
    return wsh_f32_bits((float)(wsh_is_finite(x) ? finite : x)) >> BF16_EXTRA_BITS;
}

// Each expression sees `x`, `y` and `z`. Floats come first, and will do unless `doubtful`, which also sees
// their result as `wide`. Doubles hold every product. A bf16 ignores MODE's direction.
#define BF16_LOOP(name, in_floats, doubtful, in_doubles)                                                     \
    WSH_INLINE float name##_float(float x, float y, WSH_UNUSED float z) { return in_floats; }                \
    WSH_INLINE bool name##_doubts(float wide) { return doubtful; }                                           \
    WSH_INLINE double name##_double(double x, double y, WSH_UNUSED double z) { return in_doubles; }          \
    HALVES_LOOP(name##_quickly, U16, wsh_f32_to_bf16(OF_BF16(name##_float)),                                 \
                name##_doubts(OF_BF16(name##_float)))                                                        \
    HALVES_LOOP(name##_surely, U16, round_to_bf16(OF_BF16(name##_double), rules->rounding),                  \
                (d & INT16_MAX) > BF16_INFINITY)                                                             \
    WSH_LOOP_HEAD(name)                                                                                      \
    if (rules->rounding.overflow == WSH_FP_OVERFLOW &&                                                       \
        !name##_quickly(out, in_a, in_b, in_c, shared_rules, lanes))                                         \
        return 0;                                                                                            \
    return name##_surely(out, in_a, in_b, in_c, shared_rules, lanes);                                        \
    }
#define OF_BF16(function) function(wsh_bf16_to_f32(a), wsh_bf16_to_f32(b), wsh_bf16_to_f32(c))

BF16_LOOP(add_bf16, x + y, isnan(wide), x + y)
BF16_LOOP(mul_bf16, (x * y), !(fabsf(wide) >= FLT_MIN) & (wide != 0), (x * y))
BF16_LOOP(fused_bf16, fmaf(x, y, z), may_round_twice(wide, BF16_EXTRA_BITS, FLT_MIN),
          wsh_sum_to_odd((x * y), z))

LOOP(mixed_to_f16, (u16, f32, f32, f32), wsh_f32_to_f16(fmaf(a, b, c)),
     may_round_twice(fmaf(a, b, c), WSH_F16_EXTRA_BITS, 0x1p-14F))
LOOP(mixed_to_bf16, (u16, f32, f32, f32), wsh_f32_to_bf16(fmaf(a, b, c)),
     may_round_twice(fmaf(a, b, c), BF16_EXTRA_BITS, FLT_MIN))

enum { ACCUMULATES = WSH_ON_HOST | WSH_SPARES_SOURCES };

const wsh_fast_loop WSH_FAST_LOOPS(arithmetic)[] = {
    {WSH_LOOP_add, WSH_F16, WSH_F16, WSH_ON_HOST, add_f16},
    {WSH_LOOP_add, WSH_F16, WSH_F16, WSH_ON_HOST | WSH_FOLLOWS_MODE, add_f16_by_mode},
    {WSH_LOOP_add, WSH_F32, WSH_F32, ACCUMULATES, add_f32},
    {WSH_LOOP_add, WSH_F64, WSH_F64, WSH_ON_HOST, add_f64},
    {WSH_LOOP_add, WSH_BF16, WSH_BF16, WSH_ON_HOST | WSH_FOLLOWS_MODE, add_bf16},
    {WSH_LOOP_sub, WSH_F16, WSH_F16, WSH_ON_HOST | WSH_SUBTRACTS_B, sub_f16},
    {WSH_LOOP_sub, WSH_F32, WSH_F32, ACCUMULATES | WSH_SUBTRACTS_B, sub_f32},
    {WSH_LOOP_subrev, WSH_F16, WSH_F16, WSH_ON_HOST | WSH_SUBTRACTS_A, subrev_f16},
    {WSH_LOOP_subrev, WSH_F32, WSH_F32, ACCUMULATES | WSH_SUBTRACTS_A, subrev_f32},
    {WSH_LOOP_mul, WSH_F16, WSH_F16, WSH_ON_HOST, mul_f16},
    {WSH_LOOP_mul, WSH_F16, WSH_F16, WSH_ON_HOST | WSH_FOLLOWS_MODE, mul_f16_by_mode},
    {WSH_LOOP_mul, WSH_F32, WSH_F32, ACCUMULATES, mul_f32},
    {WSH_LOOP_mul, WSH_F64, WSH_F64, WSH_ON_HOST, mul_f64},
    {WSH_LOOP_mul, WSH_BF16, WSH_BF16, WSH_ON_HOST | WSH_FOLLOWS_MODE, mul_bf16},
    {WSH_LOOP_dx9_product, WSH_F32, WSH_F32, WSH_HOST_ROUNDING, mul_dx9_f32},
    {WSH_LOOP_mad, WSH_F16, WSH_F16, WSH_ON_HOST, mad_f16},
    {WSH_LOOP_mad, WSH_F32, WSH_F32, WSH_HOST_ROUNDING, mad_f32},
    {WSH_LOOP_fused, WSH_F16, WSH_F16, WSH_ON_HOST, fused_f16},
    {WSH_LOOP_fused, WSH_F16, WSH_F16, WSH_ON_HOST | WSH_FOLLOWS_MODE, fused_f16_by_mode},
    {WSH_LOOP_fused, WSH_F32, WSH_F32, ACCUMULATES, fused_f32},
    {WSH_LOOP_fused, WSH_F64, WSH_F64, WSH_ON_HOST, fused_f64},
    {WSH_LOOP_fused, WSH_BF16, WSH_BF16, WSH_ON_HOST | WSH_FOLLOWS_MODE, fused_bf16},
    {WSH_LOOP_fused, WSH_F16, WSH_F32, WSH_HOST_ROUNDING, mixed_to_f16},
    {WSH_LOOP_fused, WSH_BF16, WSH_F32, WSH_HOST_ROUNDING, mixed_to_bf16},
    {0},
};
