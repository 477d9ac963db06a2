// One rounding routine for every format: find the result's last place, split the significand there, and
// let the direction decide whether the rest adds one.
#include "fp/round.h"

#define HALF (UINT64_C(1) << 63)

// `rest` is the dropped part, in 2^-64ths of the last place.
static bool rounds_away(wsh_fp_rounding rounding, bool negative, uint64_t kept, uint64_t rest) {
    switch (rounding.direction) {
    case WSH_FP_NEAREST_EVEN: return rest > HALF || (rest == HALF && (kept & 1));
    case WSH_FP_UPWARD: return rest && !negative;
    case WSH_FP_DOWNWARD: return rest && negative;
    case WSH_FP_STOCHASTIC: return ((rest >> 32) + rounding.random) >> 32;
    default: return false;
    }
}

// The magnitude as a count of 2^place, which must fit 64 bits.
static uint64_t round_to_place(wsh_fp_value value, int place, wsh_fp_rounding rounding) {
    int dropped = place - value.exponent;
    if (dropped <= 0) return value.significand << -dropped;
    uint64_t kept = 0, rest = 1;
    if (dropped < 64) {
        kept = value.significand >> dropped;
        rest = value.significand << (64 - dropped);
    } else if (dropped < 128) {
        rest = value.significand >> (dropped - 64) | ((value.significand & wsh_ones(dropped - 64)) != 0);
    }
    return kept + rounds_away(rounding, value.negative, kept, rest);
}

static uint64_t with_sign(const wsh_fp_format *format, bool negative, uint64_t magnitude) {
    if (magnitude == 0 && format->specials == WSH_FP_SIGN_NAN) return 0;
    return negative ? magnitude | wsh_fp_sign_bit(format) : magnitude;
}

// The code after the largest finite one is the infinity, the NaN at the top, or FNUZ's NaN.
static uint64_t pack_infinity(const wsh_fp_format *format, bool negative) {
    uint64_t step = (uint64_t)(format->specials != WSH_FP_ALL_FINITE) << format->padding;
    return with_sign(format, negative, wsh_fp_largest(format) + step);
}

static uint64_t pack_nan(const wsh_fp_format *format, wsh_fp_value nan) {
    uint64_t code = pack_infinity(format, nan.negative);
    if (format->specials != WSH_FP_IEEE) return code;
    return code | (nan.significand | WSH_FP_QUIET_BIT) >> (64 - format->fraction_bits) << format->padding;
}

static uint64_t pack_overflow(const wsh_fp_format *format, bool negative, wsh_fp_rounding rounding) {
    bool inward = rounding.direction == WSH_FP_TOWARD_ZERO ||
                  rounding.direction == (negative ? WSH_FP_UPWARD : WSH_FP_DOWNWARD);
    if (inward || rounding.overflow != WSH_FP_OVERFLOW)
        return with_sign(format, negative, wsh_fp_largest(format));
    return pack_infinity(format, negative);
}

static uint64_t pack_finite(const wsh_fp_format *format, wsh_fp_value value, wsh_fp_rounding rounding) {
    int lowest = format->lacks_zero ? 0 : 1;
    int stored = wsh_fp_leading_exponent(value) + format->bias;
    if (stored >= 1 << format->exponent_bits) return pack_overflow(format, value.negative, rounding);
    if (stored < lowest && format->lacks_zero) return 0;
    // Flushing looks at the value as it would round if exponents had no lower limit.
    if (stored < lowest && !rounding.flush) stored = lowest;

    // The hidden bit, and any carry out of the fraction, add into the exponent field.
    uint64_t hidden = UINT64_C(1) << format->fraction_bits;
    uint64_t units = round_to_place(value, stored - format->bias - (int)format->fraction_bits, rounding);
    if (stored < lowest)
        return with_sign(format, value.negative,
                         stored == 0 && units == 2 * hidden ? hidden << format->padding : 0);
    uint64_t magnitude = ((uint64_t)stored * hidden + units - hidden) << format->padding;
    if (magnitude > wsh_fp_largest(format)) return pack_overflow(format, value.negative, rounding);
    return with_sign(format, value.negative, magnitude);
}

uint64_t wsh_fp_round(const wsh_fp_format *format, wsh_fp_value value, wsh_fp_rounding rounding) {
    if (format->is_unsigned) value.negative = false;
    if (wsh_fp_is_nan(value)) return pack_nan(format, value);
    if (value.kind == WSH_FP_ZERO) return with_sign(format, value.negative, 0);
    if (value.kind != WSH_FP_INFINITE) return pack_finite(format, value, rounding);
    if (rounding.overflow == WSH_FP_SATURATE_ALL)
        return with_sign(format, value.negative, wsh_fp_largest(format));
    return pack_infinity(format, value.negative);
}

wsh_fp_value wsh_fp_round_to_integral(wsh_fp_value value, wsh_fp_direction direction) {
    if (!wsh_fp_is_finite(value) || value.kind == WSH_FP_ZERO || value.exponent >= 0) return value;
    return wsh_fp_scaled(value.negative, round_to_place(value, 0, (wsh_fp_rounding){.direction = direction}),
                         0);
}
