// Dot products of floats. RDNA3 and RDNA4 add them as their matrix units do, which is not as IEEE 754 would.
#include "emu/matrix/adder.h"
#include "emu/valu/plan.h"

static const char sum_note[] =
    "nothing published gives the order or the width of the additions; the exact sum is rounded once";

static uint64_t rounded_once(wsh_lane *lane, const wsh_fp_format *a_format, const wsh_fp_format *b_format) {
    const wsh_fp_format *sum_format = lane->rules->result_format;
    unsigned width = wsh_fp_width(a_format);
    wsh_adder adder = {.kind = WSH_ADDER_EXACT,
                       .step = 32 / width,
                       .a = a_format,
                       .b = b_format,
                       .c = sum_format,
                       .d = sum_format};
    wsh_fp_value a[4], b[4];
    for (unsigned i = 0; i < adder.step; i++) {
        a[i] = wsh_fp_unpack(a_format, lane->a >> width * i);
        b[i] = wsh_fp_unpack(b_format, lane->b >> width * i);
    }
    // The sum is rounded already, but may still have to be flushed.
    return wsh_lane_round(lane, wsh_fp_unpack(sum_format, wsh_adder_step(&adder, a, b, lane->c)));
}

static uint64_t dot2(wsh_lane *lane) {
    const wsh_fp_format *format = lane->rules->source_formats[0];
    wsh_adder_kind kind = (wsh_adder_kind)lane->rules->control;
    return kind == WSH_ADDER_EXACT ? rounded_once(lane, format, format)
                                   : wsh_adder_dot2(kind, format, lane->a, lane->b, lane->c);
}

static void flush_factors(wsh_valu_op *op, bool flush) {
    for (unsigned i = 0; i < 2; i++) op->inputs[i][0].flush = op->inputs[i][1].flush = flush;
}

static void set_flushing(wsh_valu_op *op, bool flush) {
    flush_factors(op, flush);
    op->inputs[2][0].flush = op->rules.rounding.flush = flush;
}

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

static void tell_adder(const wsh_lane *lane, wsh_text *text) {
    if (lane->rules->control != WSH_ADDER_EXACT)
        wsh_text_add(text, "the adder drops low bits, so this need not be the exact sum");
}

static void prepare_dot2(wsh_valu_op *op) {
    const wsh_target *target = op->rules.target;
    if (wsh_has(target, dot2_ignores_clamp)) op->output.clamps = false; // RDNA3 7.2.3.1
    if (wsh_has(target, dot_complements) || wsh_has(target, dot_floors)) {
        op->rules.control = wsh_has(target, dot_floors) ? WSH_ADDER_HALVES : WSH_ADDER_COMPLEMENT;
        op->base.note = "it adds as the matrix unit does; MODE is taken to have no effect";
        op->base.basis = op->base.operands[WSH_SRC2].tied ? WSH_BASIS_ASSUMED : WSH_BASIS_MEASURED;
        set_flushing(op, false);
        note_inline_factors(op);
        return;
    }
    op->rules.control = WSH_ADDER_EXACT;
    wsh_assume(&op->base, sum_note);
    if (wsh_has(target, dot2_flushes)) set_flushing(op, true);
    if (op->rules.source_formats[0] == &wsh_fp_f16) flush_factors(op, wsh_has(target, dot2_flushes_f16));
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
static void prepare_dot4(wsh_valu_op *op) { op->inputs[2][0].abs = wsh_valu_field(op, neg_hi) >> 2 & 1; }

#define DOT4(id, a_format, b_format)                                                                         \
    EXACT(id, rounded_once(lane, &a_format, &b_format), .says = "dot(a, b) over bytes + c",                  \
          .assumed = sum_note, .prepare = prepare_dot4,                                                      \
          .traits = WSH_ROUNDS_TO_NEAREST | WSH_KEEPS_DENORMALS | WSH_NO_CLAMP)

#define WSH_ROWS "emu/valu/ops/dot.def"
#define WSH_TABLE wsh_valu_dot
#include "emu/valu/table.h"
