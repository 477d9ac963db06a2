// Comparing arrays of numbers, whose types may differ, within a tolerance.
#include "fp/round.h"

#include <math.h>
#include <string.h>
#include <wavesh/number.h>

static uint64_t code_at(const wsh_elements *elements, uint64_t index) {
    const unsigned width = elements->format ? wsh_fp_width(elements->format) : elements->width;
    const uint64_t low = index * width;
    uint64_t bits = 0;
    memcpy(&bits, (const uint8_t *)elements->bytes + low / 8,
           WSH_MIN((low % 8 + width + 7) / 8, sizeof bits));
    return wsh_extract(bits, low % 8, width);
}

static wsh_fp_value value_of(const wsh_elements *elements, uint64_t code) {
    if (elements->format) return wsh_fp_unpack(elements->format, code);
    return elements->is_signed ? wsh_fp_from_integer(wsh_sign_extend(code, elements->width))
                               : wsh_fp_scaled(false, code, 0);
}

static uint64_t gap(bool differ_in_sign, uint64_t a, uint64_t b) {
    if (!differ_in_sign) return WSH_MAX(a, b) - WSH_MIN(a, b);
    return a + b < a ? UINT64_MAX : a + b;
}

// Of finite values. Integers are subtracted before they are rounded, since a double cannot tell all apart.
static double distance_between(wsh_fp_value a, wsh_fp_value b) {
    if (!a.exponent && !b.exponent)
        return (double)gap(a.negative != b.negative, a.significand, b.significand);
    return fabs(wsh_fp_nearest_double(a) - wsh_fp_nearest_double(b));
}

// A format without infinities rounds what is far too large to its largest value, which must not then agree.
static bool is_near_rounded(const wsh_fp_format *format, uint64_t code, wsh_fp_value expected,
                            uint64_t ulps) {
    const uint64_t rounded = wsh_fp_round(format, expected, WSH_FP_NEAREST), sign = wsh_fp_sign_bit(format);
    const double largest = wsh_fp_to_double(format, wsh_fp_largest(format));
    const double spacing =
        largest - wsh_fp_to_double(format, wsh_fp_largest(format) - (1U << format->padding));
    return fabs(wsh_fp_nearest_double(expected)) - largest < spacing / 2 &&
           gap((code ^ rounded) & sign, code & ~sign, rounded & ~sign) >> format->padding <= ulps;
}

// An infinity agrees with what overflows to it.
static bool specials_agree(const wsh_fp_format *format, wsh_fp_value found, wsh_fp_value expected) {
    if (wsh_fp_is_nan(found) || wsh_fp_is_nan(expected))
        return wsh_fp_is_nan(found) && wsh_fp_is_nan(expected);
    return found.kind == WSH_FP_INFINITE && found.negative == expected.negative &&
           wsh_fp_classify(format, wsh_fp_round(format, expected, WSH_FP_NEAREST)) == WSH_FP_INFINITE;
}

// How far an element is from the expected one, or -1 if they agree.
static double excess(const wsh_elements *elements, uint64_t code, wsh_fp_value expected,
                     wsh_closeness tolerance) {
    const wsh_fp_value found = value_of(elements, code);
    if (!wsh_fp_is_finite(found) || !wsh_fp_is_finite(expected))
        return specials_agree(elements->format, found, expected) ? -1 : INFINITY;
    const double distance = distance_between(found, expected);
    if (distance <= tolerance.absolute + tolerance.relative * fabs(wsh_fp_nearest_double(expected)))
        return -1;
    const bool is_near = elements->format ? is_near_rounded(elements->format, code, expected, tolerance.ulps)
                                          : distance <= (double)tolerance.ulps;
    return is_near ? -1 : distance;
}

wsh_disagreement wsh_elements_compare(const wsh_elements *found, const wsh_elements *expected, uint64_t count,
                                      wsh_closeness tolerance) {
    wsh_disagreement wrong = {0};
    for (uint64_t index = 0; index < count; index++) {
        const uint64_t code = code_at(found, index), wanted = code_at(expected, index);
        if (code == wanted && found->format && found->format == expected->format) continue;
        const double distance = excess(found, code, value_of(expected, wanted), tolerance);
        if (distance < 0) continue;
        if (!wrong.count++) wrong.first = wrong.worst = index;
        if (distance > wrong.distance) wrong.worst = index;
        wrong.distance = WSH_MAX(wrong.distance, distance);
    }
    return wrong;
}
