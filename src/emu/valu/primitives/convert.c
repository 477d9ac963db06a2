// Between bits and reals. With a float of 8 bits or fewer on either side, a NaN loses its sign and payload.
#include "emu/valu/primitives/primitives.h"

wsh_fp_value wsh_formula_unpack(wsh_lane *lane, uint64_t bits, wsh_number_type type) {
    const wsh_fp_value value = wsh_fp_unpack(wsh_valu_format(lane->op, type), bits);
    return wsh_fp_is_nan(value) && type >= WSH_AS_fp8 ? WSH_FP_DEFAULT_NAN : value;
}

wsh_fp_value wsh_formula_from_integer(WSH_UNUSED wsh_lane *lane, int64_t x) { return wsh_fp_from_integer(x); }

// It saturates well beyond any result's range.
int64_t wsh_formula_to_integer(WSH_UNUSED wsh_lane *lane, wsh_fp_value x) {
    const wsh_fp_value whole = wsh_fp_round_to_integral(x, WSH_FP_TOWARD_ZERO);
    if (wsh_fp_is_nan(whole) || whole.kind == WSH_FP_ZERO) return 0;
    const bool is_huge = whole.kind == WSH_FP_INFINITE || wsh_fp_leading_exponent(whole) > 62;
    const int64_t magnitude = is_huge ? INT64_MAX : (int64_t)(whole.significand << whole.exponent);
    return whole.negative ? -magnitude : magnitude;
}

static uint64_t round_quieting_by_mode(const wsh_lane *lane, const wsh_fp_format *format, wsh_fp_value x) {
    const uint64_t bits = wsh_fp_round(format, x, lane->rules->rounding),
                   quiet_bit = wsh_fp_quiet_bit(format);
    if (x.kind != WSH_FP_SIGNALLING_NAN || lane->rules->quiets) return bits;
    // A payload that narrowing has emptied needs the quiet bit to stay a NaN.
    return bits & (quiet_bit - 1) ? bits & ~quiet_bit : bits;
}

uint64_t wsh_formula_round_result(wsh_lane *lane, wsh_fp_value x) {
    lane->rounded = true;
    lane->unrounded = x;
    lane->met_nan |= wsh_fp_is_nan(x);
    return round_quieting_by_mode(lane, lane->rules->result_format, x);
}

uint32_t wsh_formula_quiet(wsh_lane *lane, wsh_fp_value x) {
    return (uint32_t)round_quieting_by_mode(lane, &wsh_fp_f16, x);
}

static uint64_t round_element(wsh_lane *lane, wsh_fp_value x, wsh_fp_rounding rounding) {
    const wsh_contents result = lane->op->formula->result;
    lane->met_nan |= wsh_fp_is_nan(x);
    if (wsh_fp_is_nan(x) && wsh_holds_small_floats(result)) x = WSH_FP_DEFAULT_NAN;
    return wsh_fp_round(wsh_valu_format(lane->op, result.type), x, rounding);
}

uint64_t wsh_formula_round_element(wsh_lane *lane, wsh_fp_value x) {
    return round_element(lane, x, lane->rules->rounding);
}

// They are as many of the top ones as the conversion drops from a normal value.
uint32_t wsh_valu_random_bits(const wsh_valu_op *op) {
    const unsigned dropped = wsh_valu_format(op, op->formula->sources[0].type)->fraction_bits -
                             wsh_valu_format(op, op->formula->result.type)->fraction_bits;
    return ~(UINT32_MAX >> dropped);
}

uint64_t wsh_formula_round_randomly(wsh_lane *lane, wsh_fp_value x, uint32_t random) {
    wsh_fp_rounding rounding = lane->rules->rounding;
    rounding.direction = WSH_FP_STOCHASTIC;
    rounding.random = random & wsh_valu_random_bits(lane->op);
    return round_element(lane, x, rounding);
}

wsh_fp_value wsh_formula_e8m0(WSH_UNUSED wsh_lane *lane, uint32_t code) {
    const wsh_fp_value power = wsh_fp_unpack(&wsh_fp_e8m0, code);
    return wsh_fp_is_nan(power) ? WSH_FP_DEFAULT_NAN : power;
}

wsh_fp_value wsh_formula_unscaled(wsh_lane *lane, wsh_fp_value x, wsh_fp_value power) {
    const bool saturates = lane->rules->rounding.overflow == WSH_FP_SATURATE_ALL;
    if (wsh_fp_is_nan(power) || (x.kind == WSH_FP_INFINITE && saturates && lane->op->traits->infinity_is_nan))
        return WSH_FP_DEFAULT_NAN;
    return wsh_fp_ldexp(x, -power.exponent);
}
