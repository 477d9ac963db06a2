// Scalar floats. Each gives the result of a vector instruction (RDNA3.5 6.8), so the vector ALU computes it.
#include "emu/salu/salu.h"
#include "emu/valu/evaluate.h"

#include <math.h>

static uint64_t evaluate(const wsh_wave *wave, const wsh_op *op) {
    const uint64_t sources[] = {wsh_salu_word(wave, op, 0), wsh_salu_word(wave, op, 1),
                                wsh_salu_word(wave, op, 2)};
    return wsh_valu_evaluate(&wsh_salu(op)->twin, sources);
}

// A 16-bit result clears the high half.
static wsh_flow compute(wsh_wave *wave, const wsh_op *op) {
    return wsh_salu_write(wave, op, evaluate(wave, op));
}

static wsh_flow compare(wsh_wave *wave, const wsh_op *op) {
    wave->scc = evaluate(wave, op);
    return WSH_FLOW_NEXT;
}

static wsh_flow widen_high_half(wsh_wave *wave, const wsh_op *op) {
    const uint64_t sources[WSH_SALU_SOURCES] = {wsh_salu_word(wave, op, 0) >> 16};
    return wsh_salu_write(wave, op, wsh_valu_evaluate(&wsh_salu(op)->twin, sources));
}

static void prepare_twin(wsh_salu_op *op) { wsh_valu_twin(&op->twin, &op->base, op->row->twin); }

// In the usual mode the host's arithmetic gives the same bits, but for a NaN.
#define ON_HOST(name, expression)                                                                            \
    static wsh_flow name(wsh_wave *wave, const wsh_op *op) {                                                 \
        const float a = wsh_as_f32(wsh_salu_word(wave, op, 0)), b = wsh_as_f32(wsh_salu_word(wave, op, 1));  \
        const float result = (expression);                                                                   \
        return isnan(result) ? compute(wave, op) : wsh_salu_write(wave, op, wsh_f32_bits(result));           \
    }
ON_HOST(add_on_host, a + b)
ON_HOST(sub_on_host, a - b)
ON_HOST(mul_on_host, (a * b))
ON_HOST(fma_on_host, fmaf(a, b, wsh_as_f32(wsh_salu_word(wave, op, 2))))

static void prepare_on_host(wsh_salu_op *op) {
    prepare_twin(op);
    const wsh_fp_rounding rounding = op->twin.rules.rounding;
    bool is_usual =
        rounding.direction == WSH_FP_NEAREST_EVEN && !rounding.flush && !op->twin.inputs[0][0].flush;
    if (!is_usual || op->base.engine == WSH_ENGINE_REFERENCE) op->run = compute;
}

static void prepare_high_half(wsh_salu_op *op) {
    wsh_op one_half = op->base;
    one_half.operands[WSH_SRC0].type = WSH_F16;
    wsh_valu_twin(&op->twin, &one_half, op->row->twin);
}

#define HOSTED(name, vector_name, run, says)                                                                 \
    {WSH_OP_s_##name, run, says, .prepare = prepare_on_host, .twin = WSH_OP_v_##vector_name}
#define ONE(name, says) {WSH_OP_s_##name, compute, says, .prepare = prepare_twin, .twin = WSH_OP_v_##name}
#define BOTH(name, says) ONE(name##_f32, says), ONE(name##_f16, says)
#define COMPARE_AS(name, says)                                                                               \
    {WSH_OP_s_##name, compare, says, WSH_WRITES_SCC, prepare_twin, .twin = WSH_OP_v_##name}
#define COMPARE(name, says) COMPARE_AS(name##_f32, says), COMPARE_AS(name##_f16, says)

const wsh_salu_row wsh_salu_float_rows[] = {
    HOSTED(add_f32, add_f32, add_on_host, "a + b"),
    HOSTED(sub_f32, sub_f32, sub_on_host, "a - b"),
    HOSTED(mul_f32, mul_f32, mul_on_host, "a * b"),
    HOSTED(fmac_f32, fma_f32, fma_on_host, "a * b + c"),
    HOSTED(fmaak_f32, fma_f32, fma_on_host, "a * b + c"),
    HOSTED(fmamk_f32, fma_f32, fma_on_host, "a * b + c"),
    ONE(add_f16, "a + b"),
    ONE(sub_f16, "a - b"),
    ONE(mul_f16, "a * b"),
    ONE(fmac_f16, "a * b + c"),
    BOTH(min_num, "min(a, b)"),
    BOTH(max_num, "max(a, b)"),
    BOTH(minimum, "minimum(a, b)"),
    BOTH(maximum, "maximum(a, b)"),
    BOTH(ceil, "ceil(a)"),
    BOTH(floor, "floor(a)"),
    BOTH(trunc, "trunc(a)"),
    BOTH(rndne, "roundeven(a)"),

    ONE(cvt_f32_i32, "f32(a)"),
    ONE(cvt_f32_u32, "f32(a)"),
    ONE(cvt_i32_f32, "i32(a)"),
    ONE(cvt_u32_f32, "u32(a)"),
    ONE(cvt_f16_f32, "f16(a)"),
    ONE(cvt_f32_f16, "f32(a)"),
    ONE(cvt_pk_rtz_f16_f32, "f16x2(a, b), toward zero"),
    {WSH_OP_s_cvt_hi_f32_f16, widen_high_half, "f32(a >> 16)", .prepare = prepare_high_half,
     .twin = WSH_OP_v_cvt_f32_f16},

    COMPARE(cmp_lt, "a < b"),
    COMPARE(cmp_eq, "a == b"),
    COMPARE(cmp_le, "a <= b"),
    COMPARE(cmp_gt, "a > b"),
    COMPARE(cmp_lg, "a < b || a > b"),
    COMPARE(cmp_ge, "a >= b"),
    COMPARE(cmp_o, "!isunordered(a, b)"),
    COMPARE(cmp_u, "isunordered(a, b)"),
    COMPARE(cmp_nge, "!(a >= b)"),
    COMPARE(cmp_nlg, "!(a < b || a > b)"),
    COMPARE(cmp_ngt, "!(a > b)"),
    COMPARE(cmp_nle, "!(a <= b)"),
    COMPARE(cmp_neq, "!(a == b)"),
    COMPARE(cmp_nlt, "!(a < b)"),
    {0},
};
