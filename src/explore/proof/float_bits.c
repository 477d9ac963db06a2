#include "explore/proof/float_bits.h"

#include "emu/valu/primitives/primitives.h"

wsh_float wsh_float_constant(wsh_terms *terms, const wsh_fp_format *format, wsh_fp_value value) {
    return (wsh_float){
        format, wsh_constant(terms, wsh_fp_width(format), wsh_fp_round(format, value, WSH_FP_NEAREST))};
}

wsh_float wsh_float_signed(wsh_terms *terms, const wsh_fp_format *format, const wsh_term *negative,
                           const wsh_term *magnitude) {
    return (wsh_float){format, wsh_concat(terms, negative, magnitude)};
}

wsh_float wsh_float_choose(wsh_terms *terms, const wsh_term *condition, wsh_float x, wsh_float y) {
    return (wsh_float){x.format, wsh_ite(terms, condition, x.bits, y.bits)};
}

const wsh_term *wsh_float_sign(wsh_terms *terms, wsh_float x) { return wsh_top_bit(terms, x.bits); }

const wsh_term *wsh_float_magnitude(wsh_terms *terms, wsh_float x) {
    return wsh_slice(terms, x.bits, 0, x.bits->width - 1);
}

static const wsh_term *stored_exponent(wsh_terms *terms, const wsh_fp_format *format, const wsh_term *bits) {
    return wsh_slice(terms, bits, format->fraction_bits, format->exponent_bits);
}

static const wsh_term *is_tiny(wsh_terms *terms, const wsh_fp_format *format, const wsh_term *bits) {
    return wsh_equals(terms, stored_exponent(terms, format, bits), 0);
}

const wsh_term *wsh_significand_of(wsh_terms *terms, const wsh_fp_format *format, const wsh_term *magnitude) {
    return wsh_concat(terms, wsh_not(terms, is_tiny(terms, format, magnitude)),
                      wsh_slice(terms, magnitude, 0, format->fraction_bits));
}

const wsh_term *wsh_exponent_of(wsh_terms *terms, const wsh_fp_format *format, const wsh_term *magnitude) {
    const wsh_term *stored = wsh_zext(terms, stored_exponent(terms, format, magnitude), WSH_POWER_BITS);
    return wsh_sub(terms, wsh_ite(terms, is_tiny(terms, format, magnitude), wsh_power(terms, 1), stored),
                   wsh_power(terms, format->bias + (int)format->fraction_bits));
}

const wsh_term *wsh_flush_magnitude(wsh_terms *terms, const wsh_fp_format *format,
                                    const wsh_term *magnitude) {
    return wsh_ite(terms, is_tiny(terms, format, magnitude), wsh_like(terms, magnitude, 0), magnitude);
}

const wsh_term *wsh_float_is_nan(wsh_terms *terms, wsh_float x) {
    return wsh_not(terms,
                   wsh_is_below(terms, wsh_float_magnitude(terms, x), wsh_infinity_bits(x.format) + 1));
}

static const wsh_term *quiet_bit(wsh_terms *terms, wsh_float x) {
    return wsh_slice(terms, x.bits, x.format->fraction_bits - 1, 1);
}

const wsh_term *wsh_float_is_signalling(wsh_terms *terms, wsh_float x) {
    return wsh_and(terms, wsh_float_is_nan(terms, x), wsh_not(terms, quiet_bit(terms, x)));
}

const wsh_term *wsh_float_is_infinite(wsh_terms *terms, wsh_float x) {
    return wsh_equals(terms, wsh_float_magnitude(terms, x), wsh_infinity_bits(x.format));
}

const wsh_term *wsh_float_is_zero(wsh_terms *terms, wsh_float x) {
    return wsh_equals(terms, wsh_float_magnitude(terms, x), 0);
}

const wsh_term *wsh_float_is_tiny(wsh_terms *terms, wsh_float x) { return is_tiny(terms, x.format, x.bits); }

const wsh_term *wsh_float_class(wsh_terms *terms, wsh_float x) {
    enum { BITS = 4 };
    const wsh_term *size = wsh_constant(terms, BITS, WSH_FP_NORMAL);
    size = wsh_ite(terms, wsh_float_is_infinite(terms, x), wsh_like(terms, size, WSH_FP_INFINITE), size);
    size = wsh_ite(terms, wsh_float_is_tiny(terms, x), wsh_like(terms, size, WSH_FP_DENORMAL), size);
    size = wsh_ite(terms, wsh_float_is_zero(terms, x), wsh_like(terms, size, WSH_FP_ZERO), size);
    const wsh_term *of_number = wsh_ite(terms, wsh_float_sign(terms, x),
                                        wsh_sub(terms, wsh_like(terms, size, WSH_CLASS_OF_MINUS_ZERO), size),
                                        wsh_add(terms, wsh_like(terms, size, WSH_CLASS_OF_PLUS_ZERO), size));
    return wsh_ite(terms, wsh_float_is_nan(terms, x), wsh_zext(terms, quiet_bit(terms, x), BITS), of_number);
}

const wsh_term *wsh_float_precedes(wsh_terms *terms, wsh_float x, wsh_float y) {
    const wsh_term *of_x = wsh_float_magnitude(terms, x), *of_y = wsh_float_magnitude(terms, y);
    const wsh_term *y_is_positive = wsh_not(terms, wsh_float_sign(terms, y));
    return wsh_ite(terms, wsh_float_sign(terms, x), wsh_or(terms, y_is_positive, wsh_ult(terms, of_y, of_x)),
                   wsh_and(terms, y_is_positive, wsh_ult(terms, of_x, of_y)));
}

static const wsh_term *are_zeros(wsh_terms *terms, wsh_float x, wsh_float y) {
    return wsh_and(terms, wsh_float_is_zero(terms, x), wsh_float_is_zero(terms, y));
}

static const wsh_term *are_numbers(wsh_terms *terms, wsh_float x, wsh_float y) {
    return wsh_not(terms, wsh_or(terms, wsh_float_is_nan(terms, x), wsh_float_is_nan(terms, y)));
}

const wsh_term *wsh_float_less(wsh_terms *terms, wsh_float x, wsh_float y) {
    return wsh_and(terms, are_numbers(terms, x, y),
                   wsh_and(terms, wsh_float_precedes(terms, x, y), wsh_not(terms, are_zeros(terms, x, y))));
}

const wsh_term *wsh_float_equal(wsh_terms *terms, wsh_float x, wsh_float y) {
    return wsh_and(terms, are_numbers(terms, x, y),
                   wsh_or(terms, wsh_eq(terms, x.bits, y.bits), are_zeros(terms, x, y)));
}

wsh_float wsh_float_negate(wsh_terms *terms, wsh_float x) {
    return wsh_float_signed(terms, x.format, wsh_not(terms, wsh_float_sign(terms, x)),
                            wsh_float_magnitude(terms, x));
}

wsh_float wsh_float_flush(wsh_terms *terms, wsh_float x) {
    return wsh_float_signed(terms, x.format, wsh_float_sign(terms, x),
                            wsh_flush_magnitude(terms, x.format, wsh_float_magnitude(terms, x)));
}

wsh_float wsh_float_nan_as(wsh_terms *terms, const wsh_fp_format *format, wsh_float nan, bool quiets) {
    const unsigned had = nan.format->fraction_bits - 1, has = format->fraction_bits - 1,
                   kept = WSH_MIN(had, has);
    const wsh_term *payload = wsh_slice(terms, nan.bits, had - kept, kept);
    const wsh_term *is_quiet = quiets ? wsh_constant(terms, 1, 1) : quiet_bit(terms, nan);
    if (has < had) is_quiet = wsh_or(terms, is_quiet, wsh_equals(terms, payload, 0));
    if (has > had) payload = wsh_concat(terms, payload, wsh_constant(terms, has - had, 0));
    const wsh_term *exponent = wsh_constant(terms, format->exponent_bits, wsh_ones(format->exponent_bits));
    return wsh_float_signed(terms, format, wsh_float_sign(terms, nan),
                            wsh_concat(terms, exponent, wsh_concat(terms, is_quiet, payload)));
}

const wsh_term *wsh_rounds_outward(wsh_terms *terms, wsh_fp_direction direction, const wsh_term *negative) {
    if (direction == WSH_FP_UPWARD) return wsh_not(terms, negative);
    return direction == WSH_FP_DOWNWARD ? negative : wsh_constant(terms, 1, 0);
}

// Codes count up with their values, so a carry out of the fraction goes into the exponent as it should.
wsh_float wsh_float_integral(wsh_terms *terms, wsh_float x, wsh_fp_direction direction) {
    const wsh_fp_format *format = x.format;
    const uint64_t one = wsh_fp_one(format), half = one - wsh_least_normal(format);
    const wsh_term *negative = wsh_float_sign(terms, x), *magnitude = wsh_float_magnitude(terms, x);
    const wsh_term *zero = wsh_like(terms, magnitude, 0), *unit = wsh_like(terms, magnitude, 1);
    const wsh_term *stored = stored_exponent(terms, format, magnitude);
    const wsh_term *below_point = wsh_lshr(terms, wsh_like(terms, magnitude, wsh_ones(format->fraction_bits)),
                                           wsh_sub(terms, stored, wsh_like(terms, stored, format->bias)));
    const wsh_term *increment, *reaches_one;
    if (direction == WSH_FP_NEAREST_EVEN) {
        const wsh_term *is_even =
            wsh_equals(terms, wsh_and(terms, magnitude, wsh_add(terms, below_point, unit)), 0);
        const wsh_term *tie_breaker = wsh_ite(terms, is_even, zero, wsh_and(terms, below_point, unit));
        increment = wsh_add(terms, wsh_lshr(terms, below_point, unit), tie_breaker);
        reaches_one = wsh_ult(terms, wsh_like(terms, magnitude, half), magnitude);
    } else {
        const wsh_term *outward = wsh_rounds_outward(terms, direction, negative);
        increment = wsh_ite(terms, outward, below_point, zero);
        reaches_one = wsh_and(terms, outward, wsh_not(terms, wsh_float_is_zero(terms, x)));
    }
    const wsh_term *small = wsh_ite(terms, reaches_one, wsh_like(terms, magnitude, one), zero);
    const wsh_term *large = wsh_and(terms, wsh_add(terms, magnitude, increment), wsh_not(terms, below_point));
    return wsh_float_signed(terms, format, negative,
                            wsh_ite(terms, wsh_is_below(terms, magnitude, one), small, large));
}

const wsh_term *wsh_float_to_integer(wsh_terms *terms, wsh_float x) {
    enum { BITS = 64 };
    const wsh_term *magnitude = wsh_float_magnitude(terms, x), *zero = wsh_constant(terms, BITS, 0);
    const wsh_term *significand = wsh_zext(terms, wsh_significand_of(terms, x.format, magnitude), BITS);
    const wsh_term *exponent = wsh_exponent_of(terms, x.format, magnitude);
    const wsh_term *whole =
        wsh_ite(terms, wsh_top_bit(terms, exponent),
                wsh_lshr(terms, significand, wsh_sub(terms, wsh_power(terms, 0), exponent)),
                wsh_shl(terms, significand, exponent));
    const uint64_t first_huge = wsh_fp_round(x.format, wsh_fp_scaled(false, 1, BITS - 1), WSH_FP_NEAREST);
    whole =
        wsh_ite(terms, wsh_is_below(terms, magnitude, first_huge), whole, wsh_like(terms, zero, INT64_MAX));
    whole = wsh_ite(terms, wsh_float_sign(terms, x), wsh_sub(terms, zero, whole), whole);
    return wsh_ite(terms, wsh_float_is_nan(terms, x), zero, whole);
}
