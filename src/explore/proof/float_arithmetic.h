// Float arithmetic as terms: the rules for signs, infinities and NaNs, around the primitives that round.
#ifndef WSH_EXPLORE_PROOF_FLOAT_ARITHMETIC_H
#define WSH_EXPLORE_PROOF_FLOAT_ARITHMETIC_H

#include "explore/proof/float_bits.h"

// What a result is rounded to. The rounding is not stochastic, and leaves an infinity as it is.
typedef struct wsh_float_goal {
    const wsh_fp_format *format;
    wsh_fp_rounding rounding;
    bool quiets; // a signalling NaN comes out quiet
} wsh_float_goal;

// The operands may have any IEEE formats.
wsh_float wsh_float_fused(wsh_terms *terms, wsh_float_goal goal, wsh_float x, wsh_float y, wsh_float z);
wsh_float wsh_float_sum(wsh_terms *terms, wsh_float_goal goal, wsh_float x, wsh_float y);
wsh_float wsh_float_product(wsh_terms *terms, wsh_float_goal goal, wsh_float x, wsh_float y);
wsh_float wsh_float_ldexp(wsh_terms *terms, wsh_float_goal goal, wsh_float x, const wsh_term *signed_power);
wsh_float wsh_float_convert(wsh_terms *terms, wsh_float_goal goal, wsh_float x);
wsh_float wsh_float_from_integer(wsh_terms *terms, wsh_float_goal goal, const wsh_term *x, bool is_signed);

// To a format that holds every value. A signalling NaN stays one.
wsh_float wsh_float_widen(wsh_terms *terms, const wsh_fp_format *format, wsh_float x);

#endif
