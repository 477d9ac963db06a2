// Any formula, in any mode and on any inputs, a column at a time. A column holds one term's value in each of
// 32 lanes. The generator turns a formula into calls of the primitives here, each a short loop without
// branches, with loops of its own for the integer terms between them.
//
// Each primitive gives the bits that its namesake in primitives/ does, and tests/valu/engines_test.c compares
// the two. Only for lane_sources.
#ifndef WSH_EMU_VALU_COLUMNS_COLUMN_H
#define WSH_EMU_VALU_COLUMNS_COLUMN_H

#include "emu/valu/loops/loop.h"
#include "emu/valu/plan.h"
#include "fp/half.h"

#include <float.h>
#include <math.h>

// Integers, or the bits of floats. `high` is set only for more than 32 bits.
typedef struct wsh_column {
    _Alignas(64) uint32_t low[WSH_BLOCK];
    uint32_t high[WSH_BLOCK];
} wsh_column;

// Values that have yet to be rounded.
//
// For a result narrower than f64, a double has the range for any of them, and one that needs more digits is
// rounded to odd. Hosts differ in which NaN they pass on, so a NaN's bits travel beside it, as an f32's.
//
// For an f64 result, `value` is truncated and scaled into range, and a NaN is its own bits.
typedef struct wsh_real_column {
    _Alignas(64) double value[WSH_BLOCK];
    union {
        uint32_t nan[WSH_BLOCK]; // 0 for a number, and may be for the default NaN
        struct {
            int32_t power[WSH_BLOCK]; // of two, that `value` is still to be multiplied by; 0 for a denormal
            uint64_t rest[WSH_BLOCK]; // two more bits of it, which round as all the lost ones would
            bool is_plain;            // both are zero throughout, and are not set
        };
    };
} wsh_real_column;

// A format narrower than f64, as the loop that reads it wants it.
typedef struct wsh_widening {
    const wsh_fp_format *format;
    uint32_t extra_bits, sign_shift; // that take a code's magnitude and its sign to an f32's places
    uint32_t magnitudes, sign_bit, largest, lone_nan;
    double rebias;
} wsh_widening;

// Such a format and a mode, as the loop that rounds wants them. The arrays are by sign.
typedef struct wsh_narrowing {
    const wsh_fp_format *format;
    wsh_fp_rounding rounding;
    bool quiets;
    bool suits_host; // it is f32, and the rest is not set
    double lowest;   // of the binades in which values keep all their digits
    uint32_t fraction_bits;
    int32_t rebias;           // from an f32's exponent field
    int32_t least, limits[2]; // of codes
    uint32_t beyond; // the code after the largest: an infinity, or else a NaN, or else the largest again
    uint32_t for_infinity; // the magnitude that one becomes
    uint32_t sign_bit, sign_of_zero;
} wsh_narrowing;

// One run of a formula: over a block of lanes, and for a packed opcode over one half.
typedef struct wsh_batch {
    const wsh_valu_op *op;
    const wsh_wave *wave;
    const uint32_t *const *in; // each source, as for a wsh_lane_loop
    uint32_t first;            // the number of its first lane
    uint32_t *out;             // that lane's first word of the result
    unsigned half, low;        // and where it goes in the result
    uint32_t vcc;              // these three have a bit for each lane
    uint32_t carries, rare;    // the latter where a rare caveat may apply

    // A formula has one of each. They have no format until they are first needed.
    wsh_widening widening;
    wsh_narrowing narrowing;
} wsh_batch;

#define WSH_COLUMN(name) WSH_PER_HOST(wsh_column_##name)

// Runs the statement after it with `i` as the index of each lane of a column. No result shares a column with
// an operand. A long statement is better not unrolled.
#define WSH_DOWN_COLUMN WSH_VECTORISE for (size_t i = 0; i < WSH_BLOCK; i++)
#ifdef __clang__
#define WSH_DOWN_COLUMN_ROLLED WSH_DOWN_COLUMN
#else
#define WSH_DOWN_COLUMN_ROLLED _Pragma("GCC ivdep") for (size_t i = 0; i < WSH_BLOCK; i++)
#endif

#define WSH_TOP_BIT UINT32_C(0x80000000)
#define WSH_F32_DEFAULT_NAN UINT32_C(0xffc00000)
#define WSH_F64_DEFAULT_NAN UINT64_C(0xfff8000000000000)
#define WSH_F64_SIGN UINT64_C(0x8000000000000000)
#define WSH_F64_INFINITY INT64_C(0x7ff0000000000000)

WSH_INLINE bool wsh_gives_f64(const wsh_batch *batch) {
    return batch->op->rules.result_format == &wsh_fp_f64;
}

WSH_INLINE uint64_t wsh_column_at(const wsh_column *x, size_t i) {
    return x->low[i] | (uint64_t)x->high[i] << 32;
}

WSH_INLINE void wsh_column_set(wsh_column *out, size_t i, uint64_t bits) {
    out->low[i] = (uint32_t)bits;
    out->high[i] = (uint32_t)(bits >> 32);
}

// A column of doubles from their words, and back. Compilers use more than twice as many shuffles.
WSH_INLINE void wsh_join_words(double *out, const wsh_column *x) {
#ifdef __AVX2__
    _Pragma("GCC unroll 4") for (size_t i = 0; i < WSH_BLOCK; i += 8) {
        const __m256 low = _mm256_load_ps((const float *)&x->low[i]);
        const __m256 high = _mm256_load_ps((const float *)&x->high[i]);
        const __m256 first = _mm256_unpacklo_ps(low, high), second = _mm256_unpackhi_ps(low, high);
        _mm256_storeu_ps((float *)&out[i], _mm256_permute2f128_ps(first, second, 0x20));
        _mm256_storeu_ps((float *)&out[i + 4], _mm256_permute2f128_ps(first, second, 0x31));
    }
#else
    WSH_DOWN_COLUMN out[i] = wsh_as_f64(wsh_column_at(x, i));
#endif
}

WSH_INLINE void wsh_split_words(wsh_column *out, const double *x) {
#ifdef __AVX2__
    _Pragma("GCC unroll 4") for (size_t i = 0; i < WSH_BLOCK; i += 8) {
        const __m256 first = _mm256_loadu2_m128((const float *)&x[i + 4], (const float *)&x[i]);
        const __m256 second = _mm256_loadu2_m128((const float *)&x[i + 6], (const float *)&x[i + 2]);
        _mm256_store_ps((float *)&out->low[i], _mm256_shuffle_ps(first, second, _MM_SHUFFLE(2, 0, 2, 0)));
        _mm256_store_ps((float *)&out->high[i], _mm256_shuffle_ps(first, second, _MM_SHUFFLE(3, 1, 3, 1)));
    }
#else
    WSH_DOWN_COLUMN wsh_column_set(out, i, wsh_f64_bits(x[i]));
#endif
}

// A mask is all ones or zero. Compilers vectorise masks more surely than they do conditions.
WSH_INLINE uint32_t wsh_mask_if(bool condition) { return -(uint32_t)condition; }
WSH_INLINE uint32_t wsh_mask_of_sign(uint32_t bits) { return (uint32_t)((int32_t)bits >> 31); }
WSH_INLINE uint32_t wsh_blend(uint32_t mask, uint32_t x, uint32_t y) { return y ^ ((x ^ y) & mask); }

WSH_INLINE double wsh_flipped(double x, uint64_t sign) { return wsh_as_f64(wsh_f64_bits(x) ^ sign); }

// A sum that cancels is +0 on the host. Where it should be -0, its terms and then the sum are flipped.
WSH_INLINE uint64_t wsh_flip_for_sums(wsh_fp_direction direction) {
    return direction == WSH_FP_DOWNWARD ? WSH_F64_SIGN : 0;
}

WSH_INLINE int32_t wsh_limited(int32_t x, int32_t limit) {
    const int32_t below = WSH_MIN(x, limit);
    return WSH_MAX(below, -limit);
}

// 2^power, for a power from -1022 to 1023.
WSH_INLINE double wsh_power_of_two(int64_t power) { return wsh_as_f64((uint64_t)(power + 1023) << 52); }

// The same from -126 to 127.
WSH_INLINE float wsh_f32_power_of_two(int32_t power) { return wsh_as_f32((uint32_t)(power + 127) << 23); }

// Whether a direction takes every inexact value of this sign away from zero.
WSH_INLINE bool wsh_always_rounds_outward(wsh_fp_direction direction, bool negative) {
    return direction == (negative ? WSH_FP_DOWNWARD : WSH_FP_UPWARD);
}

// What is added to a magnitude before its `dropped` low bits are cut off. To nearest, the last kept bit is
// too.
WSH_INLINE uint64_t wsh_rounding_increment(wsh_fp_direction direction, bool negative, unsigned dropped) {
    if (direction == WSH_FP_NEAREST_EVEN) return wsh_ones(dropped - 1);
    return wsh_always_rounds_outward(direction, negative) ? wsh_ones(dropped) : 0;
}

// Whether a finite value of this sign that is too large becomes the code after the largest one.
WSH_INLINE bool wsh_overflows_outward(wsh_fp_rounding rounding, bool negative) {
    return rounding.overflow == WSH_FP_OVERFLOW && rounding.direction != WSH_FP_TOWARD_ZERO &&
           !wsh_always_rounds_outward(rounding.direction, !negative);
}

// The functions of src/isa/functions.txt, by the file that has them. A `real` is a wsh_real_column.
#define WSH_TO_REAL(name, ...) void WSH_COLUMN(name)(wsh_batch * batch, wsh_real_column * out, __VA_ARGS__)
#define WSH_TO_BITS(name, ...) void WSH_COLUMN(name)(wsh_batch * batch, wsh_column * out, __VA_ARGS__)
typedef const wsh_column *wsh_bits_in;
typedef const wsh_real_column *wsh_reals_in;

// arithmetic.c
WSH_TO_REAL(constant, double value);
WSH_TO_REAL(choose, wsh_bits_in condition, wsh_reals_in x, wsh_reals_in y);
WSH_TO_REAL(negate, wsh_reals_in x);
WSH_TO_REAL(plus, wsh_reals_in x, wsh_reals_in y);
WSH_TO_REAL(product, wsh_reals_in x, wsh_reals_in y);
WSH_TO_REAL(fused, wsh_reals_in x, wsh_reals_in y, wsh_reals_in z);
WSH_TO_REAL(unscaled, wsh_reals_in x, wsh_reals_in power);
WSH_TO_REAL(ldexp, wsh_reals_in x, wsh_bits_in power);
WSH_TO_REAL(round, wsh_reals_in x);
WSH_TO_REAL(round_sum, wsh_reals_in x, wsh_reals_in y);
WSH_TO_REAL(floor, wsh_reals_in x);
WSH_TO_REAL(ceil, wsh_reals_in x);
WSH_TO_REAL(trunc, wsh_reals_in x);
WSH_TO_REAL(nearest_even, wsh_reals_in x);
WSH_TO_REAL(integral, wsh_reals_in x);
WSH_TO_BITS(fract, wsh_reals_in x);
WSH_TO_BITS(exponent, wsh_reals_in x);
WSH_TO_REAL(significand, wsh_reals_in x);

// convert.c
WSH_TO_REAL(unpack_f64, wsh_bits_in x);
WSH_TO_REAL(unpack_f32, wsh_bits_in x);
WSH_TO_REAL(unpack_bf16, wsh_bits_in x);
WSH_TO_REAL(unpack_short, wsh_bits_in x, wsh_number_type type);
WSH_TO_REAL(from_integer, wsh_bits_in x);
WSH_TO_REAL(e8m0, wsh_bits_in code);
WSH_TO_BITS(to_integer, wsh_reals_in x);
WSH_TO_BITS(round_result, wsh_reals_in x);
WSH_TO_BITS(round_element, wsh_reals_in x);
WSH_TO_BITS(round_randomly, wsh_reals_in x, wsh_bits_in random);
WSH_TO_BITS(quiet, wsh_reals_in x);

// A formula names the type, so the choice costs it nothing.
WSH_INLINE WSH_TO_REAL(unpack, wsh_bits_in x, wsh_number_type type) {
    switch (type) {
    case WSH_AS_f64: WSH_COLUMN(unpack_f64)(batch, out, x); break;
    case WSH_AS_f32: WSH_COLUMN(unpack_f32)(batch, out, x); break;
    case WSH_AS_bf16: WSH_COLUMN(unpack_bf16)(batch, out, x); break;
    default: WSH_COLUMN(unpack_short)(batch, out, x, type);
    }
}

// select.c
WSH_TO_BITS(min, wsh_bits_in x, wsh_bits_in y);
WSH_TO_BITS(max, wsh_bits_in x, wsh_bits_in y);
WSH_TO_BITS(minimum, wsh_bits_in x, wsh_bits_in y);
WSH_TO_BITS(maximum, wsh_bits_in x, wsh_bits_in y);
WSH_TO_BITS(median, wsh_bits_in x, wsh_bits_in y, wsh_bits_in z);
WSH_TO_BITS(cube_face, wsh_bits_in x, wsh_bits_in y, wsh_bits_in z);
WSH_TO_BITS(cube_s, wsh_bits_in x, wsh_bits_in y, wsh_bits_in z);
WSH_TO_BITS(cube_t, wsh_bits_in x, wsh_bits_in y, wsh_bits_in z);
WSH_TO_REAL(cube_major, wsh_bits_in x, wsh_bits_in y, wsh_bits_in z);

// transcendental.c
WSH_TO_BITS(rcp, wsh_reals_in x);
WSH_TO_BITS(rsq, wsh_reals_in x);
WSH_TO_BITS(sqrt, wsh_reals_in x);
WSH_TO_BITS(exp2, wsh_reals_in x);
WSH_TO_BITS(log2, wsh_reals_in x);
WSH_TO_BITS(sin, wsh_reals_in x);
WSH_TO_BITS(cos, wsh_reals_in x);
WSH_TO_BITS(tanh, wsh_reals_in x);
WSH_TO_BITS(finite, wsh_bits_in x);
WSH_TO_BITS(finite_or_zero, wsh_bits_in x);
WSH_TO_REAL(two_over_pi, wsh_bits_in x, wsh_bits_in number);

// division.c
WSH_TO_REAL(div_scale, wsh_bits_in x, wsh_bits_in divisor, wsh_bits_in dividend);
WSH_TO_BITS(is_scaled, wsh_bits_in divisor, wsh_bits_in dividend);
WSH_TO_BITS(unscaling, wsh_bits_in x);
WSH_TO_BITS(div_fixup, wsh_bits_in x, wsh_bits_in divisor, wsh_bits_in dividend);

// dot.c
WSH_TO_BITS(dot, wsh_bits_in x, wsh_bits_in y, wsh_bits_in addend);

// What those share.

// convert.c, for formats narrower than f64. `random` is null unless the rounding is stochastic, and the
// result has a bit for each NaN.
void WSH_COLUMN(plan_narrowing)(wsh_narrowing *how, const wsh_fp_format *format, wsh_fp_rounding rounding,
                                bool quiets);
uint32_t WSH_COLUMN(narrow)(wsh_column *out, wsh_reals_in x, wsh_bits_in random, const wsh_narrowing *how);

// f64.c, for an f64 result. The operands of a sum are exact and unscaled.
void WSH_COLUMN(fused_f64)(wsh_real_column *out, wsh_reals_in x, wsh_reals_in y, wsh_reals_in z,
                           wsh_fp_direction direction);
void WSH_COLUMN(ldexp_f64)(wsh_real_column *out, wsh_reals_in x, wsh_bits_in power);
WSH_TO_BITS(round_f64, wsh_reals_in x);

// Completes reals whose values are exact and unscaled, and whose NaNs are those of `like`, or with null the
// default one.
WSH_INLINE void wsh_complete_reals(const wsh_batch *batch, wsh_real_column *out, wsh_reals_in like) {
    if (wsh_gives_f64(batch)) {
        out->is_plain = true;
    } else if (like) {
        WSH_DOWN_COLUMN out->nan[i] = like->nan[i];
    } else {
        WSH_DOWN_COLUMN out->nan[i] = 0;
    }
}

// One loop can serve every IEEE format if it sees each float with its sign at the top of a word.
typedef struct wsh_top_aligned {
    uint32_t shift, is_f64; // the latter is a mask
    int32_t least_normal, infinity, quiet_bit;
} wsh_top_aligned;

typedef struct wsh_top_float {
    uint32_t top, rest; // the latter is 0 but for an f64
} wsh_top_float;

WSH_INLINE wsh_top_aligned wsh_align_results(const wsh_batch *batch) {
    const wsh_fp_format *format = batch->op->rules.result_format;
    const int32_t least_normal = INT32_C(1) << (31 - format->exponent_bits);
    return (wsh_top_aligned){(63 - format->exponent_bits - format->fraction_bits) % 32,
                             wsh_mask_if(wsh_gives_f64(batch)), least_normal, INT32_MAX - least_normal + 1,
                             least_normal / 2};
}

WSH_INLINE wsh_top_float wsh_top_at(wsh_top_aligned how, wsh_bits_in x, size_t i) {
    return (wsh_top_float){wsh_blend(how.is_f64, x->high[i], x->low[i] << how.shift), x->low[i] & how.is_f64};
}

WSH_INLINE void wsh_top_set(wsh_top_aligned how, wsh_column *out, size_t i, wsh_top_float x) {
    out->low[i] = wsh_blend(how.is_f64, x.rest, x.top >> how.shift);
    out->high[i] = x.top;
}

// Near enough to tell the float's class.
WSH_INLINE int32_t wsh_top_magnitude(wsh_top_float x) {
    return (int32_t)((x.top & INT32_MAX) | WSH_MIN(x.rest, 1U));
}

WSH_INLINE wsh_top_float wsh_top_blend(uint32_t mask, wsh_top_float x, wsh_top_float y) {
    return (wsh_top_float){wsh_blend(mask, x.top, y.top), wsh_blend(mask, x.rest, y.rest)};
}

WSH_INLINE wsh_top_float wsh_top_of(const wsh_fp_format *format, uint64_t bits) {
    const uint64_t moved = bits << (64 - wsh_fp_width(format));
    return (wsh_top_float){(uint32_t)(moved >> 32), (uint32_t)moved};
}

#endif
