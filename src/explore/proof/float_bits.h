// Floats of the IEEE formats as terms: what can be read off their bits, and the operations that round
// nothing.
#ifndef WSH_EXPLORE_PROOF_FLOAT_BITS_H
#define WSH_EXPLORE_PROOF_FLOAT_BITS_H

#include "explore/edges.h"
#include "explore/proof/term.h"
#include "fp/round.h"

enum { WSH_POWER_BITS = 16 }; // of a signed exponent, or a power of two to scale by

typedef struct wsh_float {
    const wsh_fp_format *format;
    const wsh_term *bits;
} wsh_float;

// A constant as wide as `like`.
WSH_INLINE const wsh_term *wsh_like(wsh_terms *terms, const wsh_term *like, wsh_bits value) {
    return wsh_constant(terms, like->width, value);
}

WSH_INLINE const wsh_term *wsh_equals(wsh_terms *terms, const wsh_term *x, wsh_bits value) {
    return wsh_eq(terms, x, wsh_like(terms, x, value));
}

WSH_INLINE const wsh_term *wsh_is_below(wsh_terms *terms, const wsh_term *x, wsh_bits value) {
    return wsh_ult(terms, x, wsh_like(terms, x, value));
}

WSH_INLINE const wsh_term *wsh_top_bit(wsh_terms *terms, const wsh_term *x) {
    return wsh_slice(terms, x, x->width - 1, 1);
}

WSH_INLINE const wsh_term *wsh_power(wsh_terms *terms, int power) {
    return wsh_constant(terms, WSH_POWER_BITS, (wsh_bits)power);
}

// The code of the least normal number.
WSH_INLINE uint64_t wsh_least_normal(const wsh_fp_format *format) {
    return UINT64_C(1) << format->fraction_bits;
}

wsh_float wsh_float_constant(wsh_terms *terms, const wsh_fp_format *format, wsh_fp_value value);
wsh_float wsh_float_signed(wsh_terms *terms, const wsh_fp_format *format, const wsh_term *negative,
                           const wsh_term *magnitude);
wsh_float wsh_float_choose(wsh_terms *terms, const wsh_term *condition, wsh_float x, wsh_float y);

const wsh_term *wsh_float_sign(wsh_terms *terms, wsh_float x);
const wsh_term *wsh_float_magnitude(wsh_terms *terms, wsh_float x); // all but the sign

// Of a finite magnitude, which is significand * 2^exponent. The significand has its hidden bit.
const wsh_term *wsh_significand_of(wsh_terms *terms, const wsh_fp_format *format, const wsh_term *magnitude);
const wsh_term *wsh_exponent_of(wsh_terms *terms, const wsh_fp_format *format, const wsh_term *magnitude);
const wsh_term *wsh_flush_magnitude(wsh_terms *terms, const wsh_fp_format *format, const wsh_term *magnitude);

const wsh_term *wsh_float_is_nan(wsh_terms *terms, wsh_float x);
const wsh_term *wsh_float_is_signalling(wsh_terms *terms, wsh_float x);
const wsh_term *wsh_float_is_infinite(wsh_terms *terms, wsh_float x);
const wsh_term *wsh_float_is_zero(wsh_terms *terms, wsh_float x);
const wsh_term *wsh_float_is_tiny(wsh_terms *terms, wsh_float x); // a zero or a denormal
const wsh_term *wsh_float_class(wsh_terms *terms, wsh_float x);   // 4 bits, numbered as by v_cmp_class

// These take two floats of one format. The first is a total order, with -0 before +0; the others are IEEE's.
const wsh_term *wsh_float_precedes(wsh_terms *terms, wsh_float x, wsh_float y);
const wsh_term *wsh_float_less(wsh_terms *terms, wsh_float x, wsh_float y);
const wsh_term *wsh_float_equal(wsh_terms *terms, wsh_float x, wsh_float y);

wsh_float wsh_float_negate(wsh_terms *terms, wsh_float x); // even a NaN
wsh_float wsh_float_flush(wsh_terms *terms, wsh_float x);

// A NaN in another format, or the same. Unless `quiets`, a signalling one stays so if any payload is left.
wsh_float wsh_float_nan_as(wsh_terms *terms, const wsh_fp_format *format, wsh_float nan, bool quiets);

// A bit: whether a direction other than to nearest takes a value of this sign away from zero.
const wsh_term *wsh_rounds_outward(wsh_terms *terms, wsh_fp_direction direction, const wsh_term *negative);

wsh_float wsh_float_integral(wsh_terms *terms, wsh_float x, wsh_fp_direction direction);
const wsh_term *wsh_float_to_integer(wsh_terms *terms, wsh_float x); // 64 bits, as wsh_formula_to_integer

#endif
