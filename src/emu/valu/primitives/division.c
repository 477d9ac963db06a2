// The helpers of a correctly rounded division. v_div_scale moves the operands to where Newton's iteration
// meets no denormal or overflow, v_div_fmas does the last step and undoes the scaling in the same rounding,
// and v_div_fixup supplies the sign and the special cases.
#include "emu/valu/primitives/division.h"

#include "emu/valu/primitives/primitives.h"

static wsh_division_limits limits_of(const wsh_lane *lane) {
    return wsh_division_limits_of(lane->rules->result_format);
}

static int exponent_of(const wsh_lane *lane, uint64_t bits) {
    return wsh_fp_stored_exponent(lane->rules->result_format, bits);
}

static wsh_fp_value value_of(const wsh_lane *lane, uint64_t bits) {
    return wsh_fp_unpack(lane->rules->result_format, bits);
}

wsh_fp_value wsh_formula_div_scale(wsh_lane *lane, uint64_t x, uint64_t divisor, uint64_t dividend) {
    if (value_of(lane, divisor).kind == WSH_FP_ZERO || value_of(lane, dividend).kind == WSH_FP_ZERO)
        return WSH_FP_DEFAULT_NAN;
    return wsh_fp_ldexp(value_of(lane, x), wsh_division_scale(limits_of(lane), exponent_of(lane, divisor),
                                                              exponent_of(lane, dividend), x == divisor));
}

bool wsh_formula_is_scaled(wsh_lane *lane, uint64_t divisor, uint64_t dividend) {
    return wsh_scales_quotient(limits_of(lane), exponent_of(lane, divisor), exponent_of(lane, dividend));
}

// The size of the scaled quotient tells which way it was scaled.
int32_t wsh_formula_unscaling(wsh_lane *lane, uint64_t x) {
    return exponent_of(lane, x) > lane->rules->result_format->bias ? limits_of(lane).step
                                                                   : -limits_of(lane).step;
}

uint64_t wsh_formula_div_fixup(wsh_lane *lane, uint64_t x, uint64_t divisor, uint64_t dividend) {
    const wsh_fp_format *format = lane->rules->result_format;
    const wsh_fp_value below = value_of(lane, divisor), above = value_of(lane, dividend);
    const bool negative = below.negative != above.negative;
    const int gap = exponent_of(lane, divisor) - exponent_of(lane, dividend);
    wsh_fp_value special;
    if (wsh_fp_is_nan(below) || wsh_fp_is_nan(above))
        special = wsh_fp_is_nan(above) ? above : below;
    else if (below.kind == above.kind && (below.kind == WSH_FP_ZERO || below.kind == WSH_FP_INFINITE))
        special = WSH_FP_DEFAULT_NAN;
    else if (below.kind == WSH_FP_ZERO || above.kind == WSH_FP_INFINITE)
        special = wsh_fp_infinity(negative);
    else if (above.kind == WSH_FP_ZERO || below.kind == WSH_FP_INFINITE)
        special = wsh_fp_zero(negative);
    else if (format != &wsh_fp_f16 && gap > format->bias + (int)format->fraction_bits)
        special = wsh_fp_tiny(negative);
    else if (!wsh_fp_is_finite(value_of(lane, x)))
        special = wsh_fp_huge(negative);
    else
        return (x & ~wsh_fp_sign_bit(format)) | (negative ? wsh_fp_sign_bit(format) : 0);
    return wsh_formula_round_result(lane, special);
}
