// VOPD: two vector instructions in one, both of which read their sources before either writes.
#include "emu/families.h"
#include "emu/footprint.h"
#include "emu/notes.h"
#include "emu/valu/family.h"

typedef struct dual_op {
    wsh_dual_head head;
    wsh_valu_op halves[2];
} dual_op;

const wsh_valu_op *wsh_dual_half(const wsh_op *pair, unsigned half) {
    return &((const dual_op *)pair)->halves[half];
}

// Each half is run, or explained, through this.
typedef wsh_flow half_runner(wsh_wave *wave, const dual_op *op, unsigned half, const wsh_tracer *tracer);

static bool overwrites_source(const wsh_valu_op *writer, const wsh_valu_op *reader) {
    for (unsigned source = 0; source < WSH_VALU_SOURCES; source++)
        if (wsh_operands_overlap(&writer->base.operands[WSH_DST], wsh_valu_source(reader, source)))
            return true;
    return false;
}

// Holds X's result back until Y has run, for halves that each read what the other writes.
static wsh_flow run_apart(wsh_wave *wave, const dual_op *op, half_runner *run, const wsh_tracer *tracer) {
    const wsh_operand *destination = &op->halves[0].base.operands[WSH_DST];
    uint32_t *words = wsh_vector_words(wave, *destination);
    const size_t size = sizeof *words * destination->dwords * wave->lanes;
    uint32_t before[2 * WSH_MAX_LANES], after[2 * WSH_MAX_LANES];
    memcpy(before, words, size);
    run(wave, op, 0, tracer);
    memcpy(after, words, size);
    memcpy(words, before, size);
    run(wave, op, 1, tracer);
    memcpy(words, after, size);
    return WSH_FLOW_NEXT;
}

static wsh_flow run_half(wsh_wave *wave, const dual_op *op, unsigned half, const wsh_tracer *tracer) {
    (void)tracer;
    return op->halves[half].base.run(wave, &op->halves[half].base);
}

static wsh_flow run_entangled(wsh_wave *wave, const wsh_op *base) {
    return run_apart(wave, (const dual_op *)base, run_half, NULL);
}

static void add_as_second_part(void *context, const wsh_step *step) {
    const wsh_step_sink *sink = context;
    wsh_step renumbered = *step;
    renumbered.part = 1;
    sink->add(sink->context, &renumbered);
}

static wsh_flow explain_half(wsh_wave *wave, const dual_op *op, unsigned half, const wsh_tracer *tracer) {
    wsh_step_sink sink = tracer->sink;
    const wsh_tracer second = {tracer->lane, {add_as_second_part, &sink}};
    return wsh_valu_explain(wave, &op->halves[half].base, half ? &second : tracer);
}

static wsh_flow explain(wsh_wave *wave, const wsh_op *base, const wsh_tracer *tracer) {
    return run_apart(wave, (const dual_op *)base, explain_half, tracer);
}

static bool applies_to_half(const wsh_wave *wave, const wsh_op *half) {
    for (unsigned i = 0; i < half->caveat_count; i++)
        if (half->caveats[i].applies && half->caveats[i].applies(wave, half)) return true;
    return false;
}

static bool applies_to_x(const wsh_wave *wave, const wsh_op *op) {
    return applies_to_half(wave, &((const dual_op *)op)->halves[0].base);
}

static bool applies_to_y(const wsh_wave *wave, const wsh_op *op) {
    return applies_to_half(wave, &((const dual_op *)op)->halves[1].base);
}

// The pair has the caveats of both halves.
static void prepare_half(dual_op *op, unsigned index, const wsh_inst *inst) {
    wsh_op *half = &op->halves[index].base;
    half->family = &wsh_valu_family;
    half->address = op->head.base.address;
    if (wsh_op_init(half, inst, op->head.base.context, op->head.base.engine)) {
        wsh_valu_family.prepare(half);
        wsh_apply_notes(half);
    }
    wsh_caveat_test *const test = index ? applies_to_y : applies_to_x;
    for (const wsh_op_caveat *caveat = half->caveats; caveat < half->caveats + half->caveat_count; caveat++)
        wsh_add_caveat(&op->head.base, caveat->basis, caveat->note, caveat->applies ? test : NULL);
}

static void prepare(wsh_op *base) {
    dual_op *op = (dual_op *)base;
    wsh_inst halves[2];
    wsh_inst_halves(&base->inst, halves);
    memset(base->operands, 0, sizeof base->operands); // the halves have them
    prepare_half(op, 0, &halves[0]);
    prepare_half(op, 1, &halves[1]);
    const wsh_valu_op *x = &op->halves[0], *y = &op->halves[1];
    base->implicit = x->base.implicit & y->base.implicit;
    const bool is_y_first = overwrites_source(x, y);
    op->head.in_turn[is_y_first] = &x->base;
    op->head.in_turn[!is_y_first] = &y->base;
    const bool is_entangled = is_y_first && overwrites_source(y, x);
    base->run = is_entangled ? run_entangled : WSH_FOR_ENGINE(base->engine, wsh_run_in_turn);
    base->shape = is_entangled ? 0 : WSH_SHAPE_DUAL;

    if (x->base.refusal || y->base.refusal)
        wsh_not_emulated(base, x->base.refusal ? x->base.refusal : y->base.refusal);
    else if (wsh_operands_overlap(&x->base.operands[WSH_DST], &y->base.operands[WSH_DST]))
        wsh_not_emulated(base, "both halves write the same register");
}

static void add_halves(const wsh_op *base, uint32_t m0, wsh_footprint *footprint) {
    (void)m0;
    wsh_add_plain_footprint(base, footprint);
    for (unsigned half = 0; half < 2; half++)
        wsh_add_operands(&((const dual_op *)base)->halves[half].base, footprint);
}

const wsh_family wsh_dual_family = {
    .op_size = sizeof(dual_op),
    .prepare = prepare,
    .add_footprint = add_halves,
    .explain = explain,
};
