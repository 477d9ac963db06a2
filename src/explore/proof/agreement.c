// The rules of explore/tolerance.h as terms.
#include "explore/proof/float_payload.h"
#include "explore/proof/formula.h"

static const wsh_term *are_close(wsh_terms *terms, uint32_t ulps, wsh_float a, wsh_float b) {
    if (!ulps) return wsh_and(terms, wsh_float_is_zero(terms, a), wsh_float_is_zero(terms, b));
    const unsigned width = a.bits->width;
    const uint64_t infinity = wsh_infinity_bits(a.format);
    const wsh_term *x = wsh_zext(terms, wsh_float_magnitude(terms, a), width);
    const wsh_term *y = wsh_zext(terms, wsh_float_magnitude(terms, b), width);
    const wsh_term *gap = wsh_ite(terms, wsh_ult(terms, x, y), wsh_sub(terms, y, x), wsh_sub(terms, x, y));
    const wsh_term *distance = wsh_ite(
        terms, wsh_eq(terms, wsh_float_sign(terms, a), wsh_float_sign(terms, b)), gap, wsh_add(terms, x, y));
    const wsh_term *is_far =
        wsh_ult(terms, wsh_like(terms, distance, WSH_MIN(ulps, wsh_ones(width))), distance);
    return wsh_and(terms, wsh_and(terms, wsh_is_below(terms, x, infinity), wsh_is_below(terms, y, infinity)),
                   wsh_not(terms, is_far));
}

static const wsh_term *floats_agree(wsh_terms *terms, wsh_tolerance tolerance, wsh_float a, wsh_float b) {
    if (tolerance.of_nans) {
        a = wsh_without_payload(terms, a);
        b = wsh_without_payload(terms, b);
    }
    const wsh_term *agree = wsh_eq(terms, a.bits, b.bits);
    if (tolerance.of_nans)
        agree = wsh_or(terms, agree, wsh_and(terms, wsh_float_is_nan(terms, a), wsh_float_is_nan(terms, b)));
    return tolerance.of_numbers ? wsh_or(terms, agree, are_close(terms, tolerance.ulps, a, b)) : agree;
}

const wsh_term *wsh_values_agree(wsh_terms *terms, wsh_tolerance tolerance, const wsh_fp_format *format,
                                 const wsh_term *a, const wsh_term *b) {
    if (!format || a->width % wsh_fp_width(format)) return wsh_eq(terms, a, b);
    const wsh_term *all = wsh_constant(terms, 1, 1);
    for (unsigned width = wsh_fp_width(format), low = 0; low < a->width; low += width) {
        const wsh_float x = {format, wsh_slice(terms, a, low, width)},
                        y = {format, wsh_slice(terms, b, low, width)};
        all = wsh_and(terms, all, floats_agree(terms, tolerance, x, y));
    }
    return all;
}
