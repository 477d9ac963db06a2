// Preparing a scalar instruction: finding its row, and reducing its operands to slots and constants.
#include "emu/families.h"
#include "emu/footprint.h"
#include "emu/salu/salu.h"

static const wsh_salu_row *find_row(wsh_opcode_id id) {
    static const wsh_salu_row *const tables[] = {wsh_salu_flow_rows, wsh_salu_state_rows};
    for (size_t i = 0; i < WSH_COUNT(tables); i++)
        for (const wsh_salu_row *row = tables[i]; row->run; row++)
            if (row->id == id) return row;
    return NULL;
}

static wsh_salu_source source_of(const wsh_operand *operand) {
    if (operand->kind != WSH_SCALAR) return (wsh_salu_source){operand->value, WSH_SLOT_NULL};
    return (wsh_salu_source){0, operand->index == WSH_SLOT_DISCARD ? WSH_SLOT_NULL : operand->index};
}

// A source such as src_scc is neither a slot nor a constant, so a copy of the op is given its present value.
static wsh_flow run_with_specials(wsh_wave *wave, const wsh_op *op) {
    wsh_salu_op copy = *wsh_salu(op);
    for (unsigned i = 0; i < WSH_SALU_SOURCES; i++)
        if (op->operands[WSH_SRC0 + i].kind == WSH_SPECIAL)
            copy.sources[i].constant = wsh_read_operand(wave, &op->operands[WSH_SRC0 + i], 0);
    return copy.run(wave, &copy.base);
}

// While VGPRs are indexed, M0 is part of the context.
static wsh_flow run_and_reindex(wsh_wave *wave, const wsh_op *op) {
    wsh_flow flow = run_with_specials(wave, op);
    return flow == WSH_FLOW_NEXT ? wsh_salu_set_mode(wave, op, wave->context.mode) : flow;
}

static wsh_runner *entry_point(const wsh_salu_op *op) {
    const wsh_op *base = &op->base;
    if (op->destination == WSH_SLOT_M0 && wsh_indexes_vgprs(base->inst.target, base->context.mode))
        return run_and_reindex;
    for (unsigned i = 0; i < WSH_SALU_SOURCES; i++)
        if (base->operands[WSH_SRC0 + i].kind == WSH_SPECIAL) return run_with_specials;
    return op->run;
}

static void prepare_row(wsh_salu_op *op) {
    op->row = find_row(op->base.inst.opcode->id);
    if (!op->row) {
        wsh_not_emulated(&op->base, "wavesh has no semantics for it");
        return;
    }
    op->run = op->row->run;
    op->base.implicit = op->row->implicit;
    if (op->row->prepare) op->row->prepare(op);
}

static void prepare(wsh_op *base) {
    wsh_salu_op *op = (wsh_salu_op *)base;
    const wsh_operand *destination = &base->operands[WSH_DST];

    for (unsigned i = 0; i < WSH_SALU_SOURCES; i++) op->sources[i] = source_of(&base->operands[WSH_SRC0 + i]);
    op->old_destination = source_of(destination);
    op->destination = destination->kind == WSH_SCALAR ? destination->index : WSH_SLOT_DISCARD;
    op->immediate = wsh_inst_field(&base->inst, WSH_FIELD_simm16);
    wsh_inst_branch_target(&base->inst, base->address, &op->branch_target);

    const wsh_formula *formula = wsh_formula_of(base->inst.variant);
    if (formula)
        wsh_salu_prepare_formula(op, formula);
    else
        prepare_row(op);
    if (!base->refusal) base->run = entry_point(op);
}

static void add_footprint(const wsh_op *op, uint32_t m0, wsh_footprint *footprint) {
    const wsh_op displaced = wsh_salu_displaced(op, m0);
    wsh_add_plain_footprint(&displaced, footprint);
}

const wsh_family wsh_salu_family = {
    .op_size = sizeof(wsh_salu_op),
    .prepare = prepare,
    .add_footprint = add_footprint,
    .explain = wsh_salu_explain,
};
