// Which operands of a division are scaled. The manuals' pseudocode does not give correct quotients; these
// thresholds are those that AMD measured on gfx1100 and gfx1201, and docs/accuracy.md has the differences.
#ifndef WSH_EMU_VALU_PRIMITIVES_DIVISION_H
#define WSH_EMU_VALU_PRIMITIVES_DIVISION_H

#include "fp/format.h"

// Exponents are as stored.
typedef struct wsh_division_limits {
    int step;          // the power of two that an operand is scaled by
    int wide_gap;      // between the exponents, from which the quotient itself has to be scaled
    int huge_divisor;  // from here its reciprocal is a denormal, or nearly
    int tiny_dividend; // up to here a remainder could be a denormal
} wsh_division_limits;

#define WSH_F32_DIVISION ((wsh_division_limits){64, 96, 253, 24})
#define WSH_F64_DIVISION ((wsh_division_limits){128, 768, 2045, 53})

WSH_INLINE wsh_division_limits wsh_division_limits_of(const wsh_fp_format *format) {
    return format == &wsh_fp_f32 ? WSH_F32_DIVISION : WSH_F64_DIVISION;
}

WSH_INLINE bool wsh_scales_quotient(wsh_division_limits limit, int divisor, int dividend) {
    return (dividend - divisor >= limit.wide_gap) | (divisor - dividend >= limit.wide_gap);
}

// The power of two for the divisor, or for the dividend. They differ exactly when the quotient is scaled.
WSH_INLINE int wsh_division_scale(wsh_division_limits limit, int divisor, int dividend, bool is_divisor) {
    const int huge = divisor >= limit.huge_divisor;
    const int both = ((divisor == 0) | (dividend <= limit.tiny_dividend)) * !huge - huge;
    const int for_small_quotient = !is_divisor - huge;
    const int apart = dividend > divisor ? is_divisor : for_small_quotient;
    return limit.step * (wsh_scales_quotient(limit, divisor, dividend) ? apart : both);
}

#endif
