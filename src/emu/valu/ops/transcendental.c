// Transcendental functions: the unit's own bits, or where those are not known, the true value rounded.
#include "emu/valu/ops/floats.h"
#include "fp/trans.h"

// The angle is in whole turns, so that it reduces exactly and the zeros are exact. They are all positive, but
// for the sine of -0.
static double sine(double turns) {
    const double rest = turns - rint(turns), folded = fabs(rest) > 0.25 ? copysign(0.5, rest) - rest : rest;
    return turns == 0 ? turns : sin(2 * M_PI * folded);
}

static double cosine(double turns) { return sin(2 * M_PI * (0.25 - fabs(turns - rint(turns)))); }

// CDNA5, V_TANH_F32: only the middle of the range is approximated.
static double hyperbolic_tangent(double x) {
    return fabs(x) < 0x1p-10 ? x : fabs(x) >= 8 ? copysign(1, x) : tanh(x);
}

static double reciprocal(double x) { return 1 / x; }
static double reciprocal_root(double x) { return 1 / sqrt(x); }

// What stands for a result that is infinite although the source is not.
enum { AS_IT_IS, LARGEST, ZERO };

static uint64_t evaluate(wsh_lane *lane, double (*function)(double)) {
    const wsh_lane_rules *rules = lane->rules;
    const wsh_fp_value a = wsh_lane_float(lane, 0);
    if (wsh_fp_is_nan(a)) return wsh_lane_round(lane, a);
    wsh_fp_value result = wsh_fp_from_double(function(wsh_fp_to_double(rules->source_formats[0], lane->a)));
    if (wsh_fp_is_nan(result)) return wsh_lane_round(lane, WSH_FP_DEFAULT_NAN);
    if (result.kind == WSH_FP_INFINITE && rules->control == ZERO)
        return wsh_lane_round(lane, wsh_fp_zero(result.negative));
    if (result.kind != WSH_FP_INFINITE || a.kind == WSH_FP_INFINITE) return wsh_lane_round(lane, result);

    // A pole counts as an overflow, which MODE.FP16_OVFL saturates.
    wsh_fp_rounding rounding = rules->rounding;
    if (rules->control == LARGEST) rounding.overflow = WSH_FP_SATURATE_FINITE;
    return wsh_fp_round(rules->result_format, wsh_fp_huge(result.negative), rounding);
}

#define THROUGH_F32(name)                                                                                    \
    static double name##_through_f32(double x) { return (float)wsh_trans_##name(x); }
THROUGH_F32(rcp)
THROUGH_F32(rsq) THROUGH_F32(sqrt) THROUGH_F32(sin) THROUGH_F32(cos)
#define OF(name, f64, f32, f16, bf16)                                                                        \
    static uint64_t name##_of(wsh_lane *lane) {                                                              \
        const wsh_fp_format *f = lane->rules->result_format;                                                 \
        return evaluate(lane, f == &wsh_fp_f64   ? f64                                                       \
                              : f == &wsh_fp_f32 ? f32                                                       \
                              : f == &wsh_fp_f16 ? f16                                                       \
                                                 : bf16);                                                    \
    }
    OF(rcp, wsh_trans_rcp64, wsh_trans_rcp, rcp_through_f32, reciprocal)
        OF(rsq, wsh_trans_rsq64, wsh_trans_rsq, rsq_through_f32, reciprocal_root)
            OF(sqrt, wsh_trans_sqrt64, wsh_trans_sqrt, sqrt_through_f32, sqrt)
                OF(exp, NULL, wsh_trans_exp, exp2, exp2) OF(log, NULL, wsh_trans_log, log2, log2)
                    OF(sin, NULL, wsh_trans_sin, sin_through_f32, sine)
                        OF(cos, NULL, wsh_trans_cos, cos_through_f32, cosine) static uint64_t
    tanh_of(wsh_lane *lane) {
    return evaluate(lane, hyperbolic_tangent);
}

F16_UNARY_LOOP(rcp_f16, reciprocal)
F16_UNARY_LOOP(rsq_f16, reciprocal_root)
F16_UNARY_LOOP(sqrt_f16, sqrt)
F16_UNARY_LOOP(exp_f16, exp2)
F16_UNARY_LOOP(log_f16, log2)
F16_UNARY_LOOP(sin_f16, sin_through_f32)
F16_UNARY_LOOP(cos_f16, cos_through_f32)
F16_UNARY_LOOP(tanh_f16, hyperbolic_tangent)
HOST_LOOP(rcp_f32, F32, wsh_trans_rcp(a))
HOST_LOOP(rsq_f32, F32, wsh_trans_rsq(a))
HOST_LOOP(sqrt_f32, F32, wsh_trans_sqrt(a))
HOST_LOOP(exp_f32, F32, wsh_trans_exp(a))
HOST_LOOP(log_f32, F32, wsh_trans_log(a))
HOST_LOOP(sin_f32, F32, wsh_trans_sin(a))
HOST_LOOP(cos_f32, F32, wsh_trans_cos(a))
HOST_LOOP(rcp_f64, F64, wsh_trans_rcp64(a))
HOST_LOOP(rsq_f64, F64, wsh_trans_rsq64(a))

// LLVM reduces the angle first on these targets.
static void note_range(wsh_valu_op *op) {
    if (wsh_has(op->rules.target, narrow_trig_range))
        wsh_add_caveat(&op->base, WSH_BASIS_APPROXIMATE,
                       "this GPU needs a reduced angle, and gives other results for a large one", NULL);
}

// The first 1201 bits of 2/pi, as many as the hardware has.
static const uint64_t two_over_pi[] = {
    0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0,
    0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4,
    0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000,
};

enum { SEGMENT_BITS = 53, FIRST_SKIPPING_EXPONENT = 1078, FIRST_SCALED_EXPONENT = 1968, SCALE = 128 };

// RDNA4 16.12, V_TRIG_PREOP_F64. Bits that would only add whole turns to a * 2/pi are skipped, and a segment
// for a huge `a` is scaled up to keep it clear of the denormals.
static wsh_fp_value segment_of_two_over_pi(const wsh_lane *lane) {
    const int exponent = wsh_fp_stored_exponent(&wsh_fp_f64, lane->a);
    const int first = (int)(lane->b % 32) * SEGMENT_BITS + WSH_MAX(exponent + 1 - FIRST_SKIPPING_EXPONENT, 0);
    uint64_t segment = 0;
    for (size_t bit = first; bit < (size_t)first + SEGMENT_BITS; bit++)
        segment =
            2 * segment + (bit / 64 < WSH_COUNT(two_over_pi) && two_over_pi[bit / 64] << bit % 64 >> 63);
    return wsh_fp_scaled(false, segment,
                         (exponent >= FIRST_SCALED_EXPONENT ? SCALE : 0) - first - SEGMENT_BITS);
}

ROUNDED(trig_segment, segment_of_two_over_pi(lane))

static const char one_ulp[] = "these are RDNA3's bits; this GPU is within 1 ulp of the true value";
static const char f16_angle[] = "these are RDNA3's bits; AMD publishes no bound for this GPU";
#define some_ulps f16_angle
static const char f32_precision[] = "these are RDNA3's bits; this GPU is within 2^29 ulp of the true value";
static const char no_bound[] = "rounded correctly; AMD publishes no bound for the GPU";

#define RCP .lane = rcp_of, .says = "1 / a"
#define RSQ .lane = rsq_of, .says = "1 / sqrt(a)"
#define SQRT .lane = sqrt_of, .says = "sqrt(a)"
#define EXP .lane = exp_of, .says = "2^a"
#define LOG .lane = log_of, .says = "log2(a)"
#define TANH .lane = tanh_of, .says = "tanh(a)"
#define SIN .lane = sin_of, .says = "sin(2 pi * a)"
#define COS .lane = cos_of, .says = "cos(2 pi * a)"

// None follows MODE's rounding, so these say what it does with denormals.
#define BY_MODE WSH_ROUNDS_TO_NEAREST
#define FLUSHING (WSH_ROUNDS_TO_NEAREST | WSH_FLUSHES)
#define BFLOAT (WSH_ROUNDS_TO_NEAREST | WSH_NO_CLAMP | WSH_NO_OMOD)

#define WSH_ROWS "emu/valu/ops/transcendental.def"
#define WSH_TABLE WSH_PER_HOST(wsh_valu_transcendental)
#include "emu/valu/table.h"
