// Dot products of floats. From CDNA3 and RDNA3 on, each is one step of the matrix unit's adder, which is not
// as IEEE 754 would have it.
#include "emu/matrix/adder.h"
#include "emu/valu/plan.h"

static wsh_adder_kind adder_of(const wsh_target *target) {
    if (wsh_has(target, mfma_aligns)) return WSH_ADDER_ALIGNED;
    if (wsh_has(target, dot_complements)) return WSH_ADDER_COMPLEMENT;
    return wsh_has(target, dot_floors) ? WSH_ADDER_HALVES : WSH_ADDER_EXACT;
}

static uint64_t dot(wsh_lane *lane, const wsh_fp_format *a_format, const wsh_fp_format *b_format) {
    const wsh_lane_rules *rules = lane->rules;
    const wsh_adder adder = {.kind = adder_of(rules->target),
                             .step = 32 / wsh_fp_width(a_format),
                             .a = a_format,
                             .b = b_format,
                             .c = rules->result_format,
                             .d = rules->result_format,
                             .saturate = rules->rounding.overflow != WSH_FP_OVERFLOW};
    const uint64_t sum = wsh_adder_dot(&adder, lane->a, lane->b, lane->c);
    // The sum is rounded already, but may still have to be flushed.
    return rules->rounding.flush ? wsh_lane_round(lane, wsh_fp_unpack(adder.d, sum)) : sum;
}

static uint64_t dot2(wsh_lane *lane) {
    return dot(lane, lane->rules->source_formats[0], lane->rules->source_formats[1]);
}

static void tell_adder(const wsh_lane *lane, wsh_text *text) {
    if (adder_of(lane->rules->target) != WSH_ADDER_EXACT)
        wsh_text_add(text, "the adder drops low bits, so this need not be the exact sum");
}

static void flush_factors(wsh_valu_op *op, bool flush) {
    for (unsigned i = 0; i < 2; i++) op->inputs[i][0].flush = op->inputs[i][1].flush = flush;
}

static void flush_sum(wsh_valu_op *op, bool flush) {
    op->inputs[2][0].flush = op->rules.rounding.flush = flush;
}

static bool sets_addend_neg_hi(const wsh_valu_op *op) { return wsh_valu_field(op, neg_hi) >> 2 & 1; }

// RDNA3 7.5.1 and RDNA4 7.7 have "use FP32 inline" in a table, which may be about the addend alone.
static void note_inline_factors(wsh_valu_op *op) {
    if (op->rules.source_formats[0] != &wsh_fp_f16 || !wsh_valu_has_field(op, op_sel_hi)) return;
    for (unsigned source = 0; source < 2; source++) {
        const wsh_operand *factor = wsh_valu_source(op, source);
        if (factor->kind == WSH_INLINE_CONSTANT &&
            wsh_inline_constant(factor->index, WSH_F32) != factor->value)
            wsh_assume(&op->base, "an inline factor is an f16, as LLVM expects; the manual may mean an f32");
    }
}

// What the captures of RDNA's v_dot2_f32_f16 and v_dot2_f32_bf16 leave open.
static void note_unmeasured_uses(wsh_valu_op *op) {
    const uint32_t mode = op->base.context.mode;
    const wsh_fp_format *factor = op->rules.source_formats[0];
    if (op->base.operands[WSH_SRC2].tied)
        wsh_assume(&op->base, "it adds as the form with three sources was measured to");
    if (wsh_mode_direction(mode, &wsh_fp_f32) != WSH_FP_NEAREST_EVEN ||
        wsh_mode_flushes_sources(mode, &wsh_fp_f32) || wsh_mode_flushes_results(mode, &wsh_fp_f32) ||
        (factor == &wsh_fp_f16 && wsh_mode_flushes_sources(mode, factor)))
        wsh_assume(&op->base, "MODE's rounding and flushing are ignored, as they are by v_dot2_f16_f16");
    note_inline_factors(op);
}

static void note_model(wsh_valu_op *op) {
    if (!wsh_trait(&op->base.inst, measured))
        wsh_add_caveat(&op->base, WSH_BASIS_MODEL,
                       "it adds as a model that was fitted to the matrix unit does", NULL);
}

static void prepare_exact_sum(wsh_valu_op *op) {
    const bool flushes = wsh_has(op->rules.target, dot2_flushes);
    wsh_assume(
        &op->base,
        "nothing published gives the order or the width of the additions; the exact sum is rounded once");
    flush_factors(op, flushes);
    if (flushes) flush_sum(op, true);
}

static void prepare_dot2(wsh_valu_op *op) {
    const wsh_target *target = op->rules.target;
    const wsh_adder_kind kind = adder_of(target);
    if (wsh_has(target, dot2_ignores_clamp)) op->output.clamps = false;
    if (wsh_has(target, dot2_takes_abs_addend))
        op->inputs[2][0].abs = sets_addend_neg_hi(op);
    else if (sets_addend_neg_hi(op))
        wsh_assume(&op->base,
                   "neg_hi[2] is ignored; on RDNA3 and RDNA4 it takes the addend's absolute value");
    if (kind == WSH_ADDER_EXACT) {
        prepare_exact_sum(op);
        return;
    }
    note_model(op);
    flush_factors(op, false);
    flush_sum(op, false);
    if (kind != WSH_ADDER_ALIGNED)
        note_unmeasured_uses(op);
    else if (!wsh_has(target, mfma_details_measured))
        wsh_assume(&op->base,
                   "as measured on gfx950, it is one MFMA step, keeps denormals and ignores clamp");
}

// By their entries in CDNA4, the bf16 forms cannot negate the addend there.
static void prepare_bf16(wsh_valu_op *op) {
    prepare_dot2(op);
    if (wsh_has(op->rules.target, dot2_bf16_plain_addend)) op->inputs[2][0].neg = false;
}

// The accumulating form is run as the VOP3P one, with neg as its neg_lo and abs as its neg_hi.
static void prepare_accumulating_bf16(wsh_valu_op *op) {
    prepare_bf16(op);
    for (unsigned source = 0; source < 2; source++) {
        wsh_input *halves = op->inputs[source];
        halves[1].neg = halves[1].abs;
        halves[0].abs = halves[1].abs = op->base.operands[WSH_SRC0 + source].abs = false;
    }
}

// RDNA4 7.7: neg_hi stands for the addend's abs.
static void prepare_dot4(wsh_valu_op *op) {
    note_model(op);
    op->inputs[2][0].abs = sets_addend_neg_hi(op);
    if ((wsh_valu_field(op, op_sel) & 3) != 0 || (wsh_valu_field(op, op_sel_hi) & 3) != 3)
        wsh_assume(&op->base, "op_sel and op_sel_hi are ignored; the manual does not allow them here");
}

#define DOT2(id, ...) EXACT(id, dot2(lane), .says = "dot(a, b) + c", .remark = tell_adder, __VA_ARGS__)
#define DOT4(id, a_format, b_format)                                                                         \
    EXACT(id, dot(lane, &a_format, &b_format), .says = "dot(a, b) over bytes + c", .remark = tell_adder,     \
          .prepare = prepare_dot4, .traits = WSH_KEEPS_DENORMALS | WSH_NO_CLAMP)

#define WSH_ROWS "emu/valu/ops/dot.def"
#define WSH_TABLE wsh_valu_dot
#include "emu/valu/table.h"
