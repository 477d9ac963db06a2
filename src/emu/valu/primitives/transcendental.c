// Transcendental functions: the unit's own bits, or for bf16, where those are not known, the true value
// rounded.
#include "emu/valu/primitives/transcendental.h"

#include "emu/valu/primitives/primitives.h"

// The angle is in whole turns, so that it reduces exactly and the zeros are exact. They are all positive, but
// for the sine of -0.
static double true_sin(double turns) {
    const double rest = turns - rint(turns), folded = fabs(rest) > 0.25 ? copysign(0.5, rest) - rest : rest;
    return turns == 0 ? turns : sin(2 * M_PI * folded);
}

static double true_cos(double turns) { return sin(2 * M_PI * (0.25 - fabs(turns - rint(turns)))); }

typedef double function(double x);
typedef function *const by_format[WSH_AS_bf16 + 1];

#define FOR_FORMATS(f64, f32, f16, bf16)                                                                     \
    {[WSH_AS_f64] = (f64), [WSH_AS_f32] = (f32), [WSH_AS_f16] = (f16), [WSH_AS_bf16] = (bf16)}
static by_format reciprocals = FOR_FORMATS(wsh_trans_rcp64, wsh_trans_rcp, wsh_true_rcp, wsh_true_rcp);
static by_format reciprocal_roots = FOR_FORMATS(wsh_trans_rsq64, wsh_trans_rsq, wsh_true_rsq, wsh_true_rsq);
static by_format roots = FOR_FORMATS(wsh_trans_sqrt64, wsh_trans_sqrt, sqrt, sqrt);
static by_format powers = FOR_FORMATS(NULL, wsh_trans_exp, exp2, exp2);
static by_format logarithms = FOR_FORMATS(NULL, wsh_trans_log, log2, log2);
static by_format sines = FOR_FORMATS(NULL, wsh_trans_sin, wsh_half_sin, true_sin);
static by_format cosines = FOR_FORMATS(NULL, wsh_trans_cos, wsh_trans_cos, true_cos);
static by_format tangents = FOR_FORMATS(NULL, wsh_tanh, wsh_tanh, wsh_tanh);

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

// The first 1201 bits of 2/pi, as many as the hardware has.
static const uint64_t two_over_pi[] = {
    0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0,
    0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4,
    0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000,
};

enum { SEGMENT_BITS = 53, FIRST_SKIPPING_EXPONENT = 1078, FIRST_SCALED_EXPONENT = 1968, SCALE = 128 };

// RDNA4 16.12, V_TRIG_PREOP_F64. Bits that would only add whole turns to x * 2/pi are skipped, and a segment
// for a huge x is scaled up to keep it clear of the denormals.
wsh_fp_value wsh_formula_two_over_pi(WSH_UNUSED wsh_lane *lane, uint64_t x, unsigned number) {
    const int exponent = wsh_fp_stored_exponent(&wsh_fp_f64, x);
    const int first = (int)number * SEGMENT_BITS + WSH_MAX(exponent + 1 - FIRST_SKIPPING_EXPONENT, 0);
    uint64_t segment = 0;
    for (size_t bit = first; bit < (size_t)first + SEGMENT_BITS; bit++)
        segment =
            2 * segment + (bit / 64 < WSH_COUNT(two_over_pi) && two_over_pi[bit / 64] << bit % 64 >> 63);
    return wsh_fp_scaled(false, segment,
                         (exponent >= FIRST_SCALED_EXPONENT ? SCALE : 0) - first - SEGMENT_BITS);
}
