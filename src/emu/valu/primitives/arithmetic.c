// Sums and products of floats, and taking floats apart. Each is written once, for every format and mode.
#include "emu/valu/primitives/primitives.h"

wsh_fp_value wsh_formula_plus(wsh_lane *lane, wsh_fp_value x, wsh_fp_value y) {
    return wsh_fp_add(x, y, lane->rules->rounding.direction);
}

wsh_fp_value wsh_formula_product(WSH_UNUSED wsh_lane *lane, wsh_fp_value x, wsh_fp_value y) {
    return wsh_fp_mul(x, y);
}

// The hardware judges the product first: 0 * infinity + NaN is the default NaN, not the addend.
wsh_fp_value wsh_formula_fused(wsh_lane *lane, wsh_fp_value x, wsh_fp_value y, wsh_fp_value z) {
    if (wsh_fp_is_nan(z)) return wsh_formula_plus(lane, wsh_fp_mul(x, y), z);
    return wsh_fp_fma(x, y, z, lane->rules->rounding.direction);
}

// Even a NaN changes its sign.
wsh_fp_value wsh_formula_negate(WSH_UNUSED wsh_lane *lane, wsh_fp_value x) {
    x.negative = !x.negative;
    return x;
}

static wsh_fp_direction direction_for_sources(const wsh_lane *lane) {
    return wsh_mode_direction(lane->op->base.context.mode, lane->rules->source_formats[0]);
}

wsh_fp_value wsh_formula_round(wsh_lane *lane, wsh_fp_value x) {
    const wsh_fp_format *format = lane->rules->source_formats[0];
    const wsh_fp_rounding rounding = {.direction = direction_for_sources(lane), .flush = true};
    return wsh_fp_is_finite(x) ? wsh_fp_unpack(format, wsh_fp_round(format, x, rounding)) : x;
}

wsh_fp_value wsh_formula_round_sum(wsh_lane *lane, wsh_fp_value x, wsh_fp_value y) {
    return wsh_formula_round(lane, wsh_fp_add(x, y, direction_for_sources(lane)));
}

wsh_fp_value wsh_formula_floor(WSH_UNUSED wsh_lane *lane, wsh_fp_value x) {
    return wsh_fp_round_to_integral(x, WSH_FP_DOWNWARD);
}

wsh_fp_value wsh_formula_ceil(WSH_UNUSED wsh_lane *lane, wsh_fp_value x) {
    return wsh_fp_round_to_integral(x, WSH_FP_UPWARD);
}

wsh_fp_value wsh_formula_trunc(WSH_UNUSED wsh_lane *lane, wsh_fp_value x) {
    return wsh_fp_round_to_integral(x, WSH_FP_TOWARD_ZERO);
}

wsh_fp_value wsh_formula_nearest_even(WSH_UNUSED wsh_lane *lane, wsh_fp_value x) {
    return wsh_fp_round_to_integral(x, WSH_FP_NEAREST_EVEN);
}

wsh_fp_value wsh_formula_integral(wsh_lane *lane, wsh_fp_value x) {
    return wsh_fp_round_to_integral(x, lane->rules->rounding.direction);
}

// That of an integer is +0 in every mode. That of a tiny negative number would round to 1, and is held below.
uint64_t wsh_formula_fract(wsh_lane *lane, wsh_fp_value x) {
    const wsh_fp_value fraction =
        wsh_fp_add(x, wsh_fp_negate(wsh_formula_floor(lane, x)), WSH_FP_NEAREST_EVEN);
    const uint64_t one = wsh_fp_one(lane->rules->result_format),
                   bits = wsh_formula_round_result(lane, fraction);
    if (bits != one) return bits;
    lane->rounded = false;
    return one - 1;
}

// gfx6 has its own answers for infinities and NaNs (CLRX, VOP1).
int32_t wsh_formula_exponent(wsh_lane *lane, wsh_fp_value x) {
    if (!wsh_fp_is_finite(x)) return wsh_has(lane->rules->target, faulty_frexp) ? -1 : 0;
    return x.kind == WSH_FP_ZERO ? 0 : wsh_fp_leading_exponent(x) + 1;
}

wsh_fp_value wsh_formula_significand(wsh_lane *lane, wsh_fp_value x) {
    if (wsh_fp_is_finite(x)) return wsh_fp_ldexp(x, -wsh_formula_exponent(lane, x));
    return x.kind == WSH_FP_INFINITE && wsh_has(lane->rules->target, faulty_frexp) ? WSH_FP_DEFAULT_NAN : x;
}

// Any power past the limit takes every value out of the format's range.
wsh_fp_value wsh_formula_ldexp(WSH_UNUSED wsh_lane *lane, wsh_fp_value x, int32_t power) {
    return wsh_fp_ldexp(x, WSH_MAX(WSH_MIN(power, INT16_MAX), -INT16_MAX));
}

unsigned wsh_formula_class(wsh_lane *lane, wsh_fp_value x) {
    static const char *const remarks[] = {"its class is signalling NaN, which is bit 0",
                                          "its class is quiet NaN, which is bit 1",
                                          "its class is -infinity, which is bit 2",
                                          "its class is -normal, which is bit 3",
                                          "its class is -denormal, which is bit 4",
                                          "its class is -0, which is bit 5",
                                          "its class is +0, which is bit 6",
                                          "its class is +denormal, which is bit 7",
                                          "its class is +normal, which is bit 8",
                                          "its class is +infinity, which is bit 9"};
    const unsigned of_number =
        x.negative ? WSH_CLASS_OF_MINUS_ZERO - x.kind : WSH_CLASS_OF_PLUS_ZERO + x.kind;
    const unsigned class = wsh_fp_is_nan(x) ? x.kind == WSH_FP_QUIET_NAN : of_number;
    lane->remark = remarks[class];
    return class;
}
