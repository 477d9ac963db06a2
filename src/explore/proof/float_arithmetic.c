#include "explore/proof/float_arithmetic.h"

#include "explore/proof/float_core.h"
#include "explore/proof/float_payload.h"

static const wsh_term *infinite_magnitude(wsh_terms *terms, const wsh_fp_format *format) {
    return wsh_constant(terms, wsh_fp_width(format) - 1, wsh_infinity_bits(format));
}

static wsh_float default_nan(wsh_terms *terms, wsh_float_goal goal) {
    return wsh_float_constant(terms, goal.format, WSH_FP_DEFAULT_NAN);
}

static wsh_float unless_nan(wsh_terms *terms, wsh_float_goal goal, wsh_float operand, wsh_float result) {
    return wsh_float_choose(terms, wsh_float_is_nan(terms, operand),
                            wsh_float_nan_as(terms, goal.format, operand, goal.quiets), result);
}

static const wsh_term *limit_power(wsh_terms *terms, const wsh_term *power) {
    const wsh_term *wide = wsh_sext(terms, power, WSH_MAX(power->width, WSH_POWER_BITS));
    const wsh_term *most = wsh_like(terms, wide, WSH_MOST_POWER),
                   *least = wsh_like(terms, wide, -(wsh_bits)WSH_MOST_POWER);
    wide = wsh_ite(terms, wsh_slt(terms, wide, least), least,
                   wsh_ite(terms, wsh_slt(terms, most, wide), most, wide));
    return wsh_slice(terms, wide, 0, WSH_POWER_BITS);
}

wsh_float wsh_float_ldexp(wsh_terms *terms, wsh_float_goal goal, wsh_float x, const wsh_term *signed_power) {
    const wsh_float_core core = {x.format, goal.format, goal.rounding};
    const wsh_float value = wsh_without_payload(terms, x);
    const wsh_term *negative = wsh_float_sign(terms, value);
    const wsh_term *magnitude = wsh_core_scale(terms, &core, negative, wsh_float_magnitude(terms, value),
                                               limit_power(terms, signed_power));
    magnitude = wsh_ite(terms, wsh_float_is_infinite(terms, value), infinite_magnitude(terms, goal.format),
                        magnitude);
    const wsh_float result = wsh_float_choose(terms, wsh_float_is_nan(terms, value), default_nan(terms, goal),
                                              wsh_float_signed(terms, goal.format, negative, magnitude));
    return wsh_with_payload(terms, result, wsh_float_nan_as(terms, goal.format, x, goal.quiets));
}

wsh_float wsh_float_convert(wsh_terms *terms, wsh_float_goal goal, wsh_float x) {
    if (x.format != goal.format) return wsh_float_ldexp(terms, goal, x, wsh_power(terms, 0));
    if (!goal.rounding.flush && !goal.quiets) return x;
    const wsh_float value = wsh_without_payload(terms, x);
    return wsh_with_payload(terms, goal.rounding.flush ? wsh_float_flush(terms, value) : value,
                            wsh_float_nan_as(terms, goal.format, x, goal.quiets));
}

wsh_float wsh_float_widen(wsh_terms *terms, const wsh_fp_format *format, wsh_float x) {
    return wsh_float_convert(terms, (wsh_float_goal){format, WSH_FP_NEAREST, false}, x);
}

wsh_float wsh_float_from_integer(wsh_terms *terms, wsh_float_goal goal, const wsh_term *x, bool is_signed) {
    const wsh_float_core core = {NULL, goal.format, goal.rounding};
    const wsh_term *negative = is_signed ? wsh_top_bit(terms, x) : wsh_constant(terms, 1, 0);
    const wsh_term *magnitude = wsh_ite(terms, negative, wsh_sub(terms, wsh_like(terms, x, 0), x), x);
    return wsh_float_signed(terms, goal.format, negative,
                            wsh_core_scale(terms, &core, negative, magnitude, wsh_power(terms, 0)));
}

static const wsh_fp_format *holding_both(const wsh_fp_format *a, const wsh_fp_format *b) {
    if (a == b) return a;
    return a == &wsh_fp_f64 || b == &wsh_fp_f64 ? &wsh_fp_f64 : &wsh_fp_f32;
}

static const wsh_term *magnitude_in(wsh_terms *terms, const wsh_fp_format *format, wsh_float x) {
    return wsh_float_magnitude(
        terms, x.format == format ? x : wsh_without_payload(terms, wsh_float_widen(terms, format, x)));
}

static wsh_float fused_of_finite(wsh_terms *terms, wsh_float_goal goal, const wsh_term *negative, wsh_float x,
                                 wsh_float y, wsh_float z) {
    const wsh_fp_format *format = holding_both(holding_both(x.format, y.format), z.format);
    const wsh_float_core core = {format, goal.format, goal.rounding};
    const wsh_term *sum =
        wsh_core_fused(terms, &core, negative, magnitude_in(terms, format, x), magnitude_in(terms, format, y),
                       magnitude_in(terms, format, z), wsh_xor(terms, negative, wsh_float_sign(terms, z)));
    const unsigned width = sum->width - 2;
    const wsh_term *sign = wsh_ite(terms, wsh_top_bit(terms, sum),
                                   wsh_constant(terms, 1, goal.rounding.direction == WSH_FP_DOWNWARD),
                                   wsh_xor(terms, negative, wsh_slice(terms, sum, width, 1)));
    return wsh_float_signed(terms, goal.format, sign, wsh_slice(terms, sum, 0, width));
}

static const wsh_term *has_infinity(wsh_terms *terms, wsh_float x, wsh_float y) {
    return wsh_or(terms, wsh_float_is_infinite(terms, x), wsh_float_is_infinite(terms, y));
}

static const wsh_term *is_zero_times_infinity(wsh_terms *terms, wsh_float x, wsh_float y) {
    return wsh_and(terms, has_infinity(terms, x, y),
                   wsh_or(terms, wsh_float_is_zero(terms, x), wsh_float_is_zero(terms, y)));
}

// Every NaN that it gives is the default one.
static wsh_float value_of_fused(wsh_terms *terms, wsh_float_goal goal, wsh_float x, wsh_float y,
                                wsh_float z) {
    const bool is_sum = wsh_is_known(y.bits) && y.bits->value == wsh_fp_one(y.format);
    if (is_sum && z.bits->id < x.bits->id) return value_of_fused(terms, goal, z, y, x);
    const wsh_term *negative = wsh_xor(terms, wsh_float_sign(terms, x), wsh_float_sign(terms, y));
    const wsh_term *is_infinite = has_infinity(terms, x, y), *adds_infinity = wsh_float_is_infinite(terms, z);
    const wsh_term *addend_sign = wsh_float_sign(terms, z);
    const wsh_float infinity =
        wsh_float_signed(terms, goal.format, wsh_ite(terms, is_infinite, negative, addend_sign),
                         infinite_magnitude(terms, goal.format));
    const wsh_float number = wsh_float_choose(terms, wsh_or(terms, is_infinite, adds_infinity), infinity,
                                              fused_of_finite(terms, goal, negative, x, y, z));
    const wsh_term *infinities_cancel =
        wsh_and(terms, wsh_and(terms, is_infinite, adds_infinity), wsh_xor(terms, negative, addend_sign));
    const wsh_term *is_invalid = wsh_or(terms, infinities_cancel, is_zero_times_infinity(terms, x, y));
    const wsh_term *has_nan =
        wsh_or(terms, wsh_or(terms, wsh_float_is_nan(terms, x), wsh_float_is_nan(terms, y)),
               wsh_float_is_nan(terms, z));
    return wsh_float_choose(terms, wsh_or(terms, has_nan, is_invalid), default_nan(terms, goal), number);
}

// As in wsh_formula_fused, an invalid product goes before the addend's NaN.
wsh_float wsh_float_fused(wsh_terms *terms, wsh_float_goal goal, wsh_float x, wsh_float y, wsh_float z) {
    const wsh_float of_sum =
        wsh_float_choose(terms, is_zero_times_infinity(terms, x, y), default_nan(terms, goal),
                         unless_nan(terms, goal, z, default_nan(terms, goal)));
    const wsh_float value = value_of_fused(terms, goal, wsh_without_payload(terms, x),
                                           wsh_without_payload(terms, y), wsh_without_payload(terms, z));
    return wsh_with_payload(terms, value, unless_nan(terms, goal, x, unless_nan(terms, goal, y, of_sum)));
}

wsh_float wsh_float_sum(wsh_terms *terms, wsh_float_goal goal, wsh_float x, wsh_float y) {
    return wsh_float_fused(terms, goal, x, wsh_float_constant(terms, x.format, wsh_fp_from_integer(1)), y);
}

// Adding the zero of its own sign changes no product.
wsh_float wsh_float_product(wsh_terms *terms, wsh_float_goal goal, wsh_float x, wsh_float y) {
    const wsh_term *negative = wsh_xor(terms, wsh_float_sign(terms, wsh_without_payload(terms, x)),
                                       wsh_float_sign(terms, wsh_without_payload(terms, y)));
    const wsh_term *zero = wsh_constant(terms, x.bits->width - 1, 0);
    return wsh_float_fused(terms, goal, x, y, wsh_float_signed(terms, x.format, negative, zero));
}
