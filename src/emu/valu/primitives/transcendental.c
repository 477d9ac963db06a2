// Transcendental functions: the unit's own bits, or for bf16, where those are not known, the true value
// rounded.
#include "emu/valu/primitives/transcendental.h"

#include "emu/valu/primitives/primitives.h"

static double true_sin(double turns) { return sin(2 * M_PI * wsh_fold_for_sine(turns)); }
static double true_cos(double turns) { return sin(2 * M_PI * wsh_fold_for_cosine(turns)); }
static double true_tanh(double x) { return wsh_tanh_between(x, tanh(x)); }

// An f16 sine is the f32 one rounded again.
static double half_sin(double turns) { return (float)wsh_trans_sin(turns); }

typedef double function(double x);
typedef function *const by_format[WSH_AS_bf16 + 1];

static by_format reciprocals = WSH_FOR_FORMATS(wsh_trans_rcp64, wsh_trans_rcp, wsh_true_rcp, wsh_true_rcp);
static by_format reciprocal_roots =
    WSH_FOR_FORMATS(wsh_trans_rsq64, wsh_trans_rsq, wsh_true_rsq, wsh_true_rsq);
static by_format roots = WSH_FOR_FORMATS(wsh_trans_sqrt64, wsh_trans_sqrt, sqrt, sqrt);
static by_format powers = WSH_FOR_FORMATS(NULL, wsh_trans_exp, exp2, exp2);
static by_format logarithms = WSH_FOR_FORMATS(NULL, wsh_trans_log, log2, log2);
static by_format sines = WSH_FOR_FORMATS(NULL, wsh_trans_sin, half_sin, true_sin);
static by_format cosines = WSH_FOR_FORMATS(NULL, wsh_trans_cos, wsh_trans_cos, true_cos);
static by_format tangents = WSH_FOR_FORMATS(NULL, true_tanh, true_tanh, true_tanh);

static uint64_t evaluate(wsh_lane *lane, by_format functions, wsh_fp_value x) {
    if (wsh_fp_is_nan(x)) return wsh_formula_round_result(lane, x);
    const wsh_fp_value result =
        wsh_fp_from_double(functions[lane->op->formula->result.type](wsh_fp_nearest_double(x)));
    if (wsh_fp_is_nan(result)) return wsh_formula_round_result(lane, WSH_FP_DEFAULT_NAN);
    if (result.kind != WSH_FP_INFINITE || x.kind == WSH_FP_INFINITE)
        return wsh_formula_round_result(lane, result);
    // A pole counts as an overflow, which MODE.FP16_OVFL saturates.
    return wsh_fp_round(lane->rules->result_format, wsh_fp_huge(result.negative), lane->rules->rounding);
}

uint64_t wsh_formula_rcp(wsh_lane *lane, wsh_fp_value x) { return evaluate(lane, reciprocals, x); }
uint64_t wsh_formula_rsq(wsh_lane *lane, wsh_fp_value x) { return evaluate(lane, reciprocal_roots, x); }
uint64_t wsh_formula_sqrt(wsh_lane *lane, wsh_fp_value x) { return evaluate(lane, roots, x); }
uint64_t wsh_formula_exp2(wsh_lane *lane, wsh_fp_value x) { return evaluate(lane, powers, x); }
uint64_t wsh_formula_log2(wsh_lane *lane, wsh_fp_value x) { return evaluate(lane, logarithms, x); }
uint64_t wsh_formula_sin(wsh_lane *lane, wsh_fp_value x) { return evaluate(lane, sines, x); }
uint64_t wsh_formula_cos(wsh_lane *lane, wsh_fp_value x) { return evaluate(lane, cosines, x); }
uint64_t wsh_formula_tanh(wsh_lane *lane, wsh_fp_value x) { return evaluate(lane, tangents, x); }

// The older generations' variants (CLRX, VOP1).
static uint64_t replace_infinity(const wsh_fp_format *format, uint64_t x, uint64_t magnitude) {
    return wsh_fp_classify(format, x) == WSH_FP_INFINITE ? (x & wsh_fp_sign_bit(format)) | magnitude : x;
}

uint64_t wsh_formula_finite(wsh_lane *lane, uint64_t x) {
    return replace_infinity(lane->rules->result_format, x, wsh_fp_largest(lane->rules->result_format));
}

uint64_t wsh_formula_finite_or_zero(wsh_lane *lane, uint64_t x) {
    return replace_infinity(lane->rules->result_format, x, 0);
}

const uint64_t wsh_two_over_pi_bits[WSH_TWO_OVER_PI_WORDS] = {
    0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0,
    0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4,
    0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000,
};

wsh_fp_value wsh_formula_two_over_pi(WSH_UNUSED wsh_lane *lane, uint64_t x, unsigned number) {
    const int exponent = wsh_fp_stored_exponent(&wsh_fp_f64, x);
    const unsigned start = wsh_segment_start(exponent, number);
    return wsh_fp_scaled(false, wsh_segment_at(start), wsh_segment_power(exponent, start));
}
