// Sums and products in the host's floats, for each format that is worth a loop.
#include "emu/valu/loops/fast.h"
#include "emu/valu/loops/halves.h"

// Accumulating is what kernels do most, so these may overwrite a source: see WSH_SPARES_SOURCES. Any NaN will
// do for wsh_choose_nans, and setting its bits keeps the compiler from making the last loop a slower memcpy.
#define F32_LOOP(name, result, has_addend)                                                                   \
    WSH_LOOP_HEAD(name)                                                                                      \
    uint64_t flags = 0;                                                                                      \
    WSH_EACH_BLOCK(lanes, WSH_BLOCK) {                                                                       \
        uint32_t results[WSH_BLOCK], nans[WSH_BLOCK];                                                        \
        WSH_EACH_IN_BLOCK(WSH_BLOCK) {                                                                       \
            WSH_SOURCES(f32, f32, f32, in_a[at], in_b[at], in_c[at]);                                        \
            results[i] = wsh_f32_bits(result);                                                               \
            nans[i] = -(uint32_t)(bool)isnan(wsh_as_f32(results[i]));                                        \
        }                                                                                                    \
        flags |= (uint64_t)wsh_gather_flags(nans) << first;                                                  \
        if (__builtin_expect(flags != 0, 0) && (out == in_a || out == in_b || (has_addend && out == in_c)))  \
            break;                                                                                           \
        WSH_EACH_IN_BLOCK(WSH_BLOCK) out[at] = results[i] | nans[i];                                         \
    }                                                                                                        \
    return flags;                                                                                            \
    }

F32_LOOP(add_f32, a + b, false)
F32_LOOP(sub_f32, a - b, false)
F32_LOOP(subrev_f32, b - a, false)
F32_LOOP(mul_f32, (a * b), false)
F32_LOOP(fused_f32, fmaf(a, b, c), true)
HOST_LOOP(add_f64, F64, a + b)
HOST_LOOP(mul_f64, F64, (a * b))
HOST_LOOP(fused_f64, F64, fma(a, b, c))

// These leave their NaNs, and products near the least normal value, to the lane function.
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

F16_LOOP(add_f16, a + b)
F16_LOOP(sub_f16, a - b)
F16_LOOP(subrev_f16, b - a)
F16_LOOP(mul_f16, (a * b))
F16_LOOP(fused_f16, add_to_odd((a * b), c))

// Narrowing a rounded f32 again goes wrong only when that lies halfway between two of the narrow values.
WSH_INLINE bool may_round_twice(float wide, uint32_t dropped_bits, float least_normal) {
    const uint32_t halfway = UINT32_C(1) << (dropped_bits - 1),
                   dropped = wsh_f32_bits(wide) & (2 * halfway - 1);
    return (dropped == halfway) | (!(fabsf(wide) >= least_normal) & (wide != 0));
}

WSH_INLINE float bf16_fma(uint32_t a, uint32_t b, uint32_t c) {
    return fmaf(wsh_bf16_to_f32(a), wsh_bf16_to_f32(b), wsh_bf16_to_f32(c));
}

enum { BF16_EXTRA_BITS = 16, BF16_ONE = 0x3f80, BF16_MINUS_ZERO = 0x8000 };

#define BF16_LOOP(name, wide, doubtful) HALVES_LOOP(name, U16, wsh_f32_to_bf16(wide), doubtful)
BF16_LOOP(add_bf16, bf16_fma(a, BF16_ONE, b), isnan(bf16_fma(a, BF16_ONE, b)))
BF16_LOOP(mul_bf16, bf16_fma(a, b, BF16_MINUS_ZERO),
          !isnormal(bf16_fma(a, b, BF16_MINUS_ZERO)) & ((d & INT16_MAX) != 0))
BF16_LOOP(fused_bf16, bf16_fma(a, b, c), may_round_twice(bf16_fma(a, b, c), BF16_EXTRA_BITS, FLT_MIN))
LOOP(mixed_to_f16, (u16, f32, f32, f32), wsh_f32_to_f16(fmaf(a, b, c)),
     may_round_twice(fmaf(a, b, c), WSH_F16_EXTRA_BITS, 0x1p-14F))
LOOP(mixed_to_bf16, (u16, f32, f32, f32), wsh_f32_to_bf16(fmaf(a, b, c)),
     may_round_twice(fmaf(a, b, c), BF16_EXTRA_BITS, FLT_MIN))

enum { ACCUMULATES = WSH_ON_HOST | WSH_SPARES_SOURCES };

const wsh_fast_loop WSH_FAST_LOOPS(arithmetic)[] = {
    {WSH_LOOP_add, WSH_F16, WSH_F16, WSH_ON_HOST, add_f16},
    {WSH_LOOP_add, WSH_F32, WSH_F32, ACCUMULATES, add_f32},
    {WSH_LOOP_add, WSH_F64, WSH_F64, WSH_ON_HOST, add_f64},
    {WSH_LOOP_add, WSH_BF16, WSH_BF16, WSH_ON_HOST, add_bf16},
    {WSH_LOOP_sub, WSH_F16, WSH_F16, WSH_ON_HOST | WSH_SUBTRACTS_B, sub_f16},
    {WSH_LOOP_sub, WSH_F32, WSH_F32, ACCUMULATES | WSH_SUBTRACTS_B, sub_f32},
    {WSH_LOOP_subrev, WSH_F16, WSH_F16, WSH_ON_HOST | WSH_SUBTRACTS_A, subrev_f16},
    {WSH_LOOP_subrev, WSH_F32, WSH_F32, ACCUMULATES | WSH_SUBTRACTS_A, subrev_f32},
    {WSH_LOOP_mul, WSH_F16, WSH_F16, WSH_ON_HOST, mul_f16},
    {WSH_LOOP_mul, WSH_F32, WSH_F32, ACCUMULATES, mul_f32},
    {WSH_LOOP_mul, WSH_F64, WSH_F64, WSH_ON_HOST, mul_f64},
    {WSH_LOOP_mul, WSH_BF16, WSH_BF16, WSH_HOST_ROUNDING, mul_bf16},
    {WSH_LOOP_dx9_product, WSH_F32, WSH_F32, WSH_HOST_ROUNDING, mul_dx9_f32},
    {WSH_LOOP_mad, WSH_F32, WSH_F32, WSH_HOST_ROUNDING, mad_f32},
    {WSH_LOOP_fused, WSH_F16, WSH_F16, WSH_ON_HOST, fused_f16},
    {WSH_LOOP_fused, WSH_F32, WSH_F32, ACCUMULATES, fused_f32},
    {WSH_LOOP_fused, WSH_F64, WSH_F64, WSH_ON_HOST, fused_f64},
    {WSH_LOOP_fused, WSH_BF16, WSH_BF16, WSH_HOST_ROUNDING, fused_bf16},
    {WSH_LOOP_fused, WSH_F16, WSH_F32, WSH_HOST_ROUNDING, mixed_to_f16},
    {WSH_LOOP_fused, WSH_BF16, WSH_F32, WSH_HOST_ROUNDING, mixed_to_bf16},
    {0},
};
