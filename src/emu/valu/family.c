// The vector ALU as a family: planning an op, and choosing the code that runs the plan.
#include "emu/valu/family.h"

#include "emu/families.h"
#include "emu/footprint.h"
#include "emu/valu/dpp.h"
#include "emu/valu/minifloat.h"
#include "emu/valu/reference.h"

static const wsh_wave_opcode *find_wave_opcode(wsh_opcode_id id) {
    static const wsh_wave_opcode *const lists[] = {wsh_lane_opcodes, wsh_relative_opcodes, wsh_swap_opcodes};
    for (size_t i = 0; i < WSH_COUNT(lists); i++)
        for (const wsh_wave_opcode *row = lists[i]; row->run; row++)
            if (row->id == id) return row;
    return NULL;
}

static wsh_flow run_whole_wave(wsh_wave *wave, const wsh_op *base) {
    const wsh_valu_op *op = (const wsh_valu_op *)base;
    return op->whole->run(wave, op, NULL);
}

void wsh_valu_prepare_as(wsh_valu_op *op, const wsh_wave_opcode *whole) {
    op->base.run = whole ? run_whole_wave : wsh_valu_run_reference;
    wsh_valu_plan(op, whole);
    wsh_plan_dpp(op);
    if (op->traits->picks_bytes) wsh_plan_minifloats(op);
    if (whole && whole->prepare) whole->prepare(op);
    wsh_valu_close_plan(op);
    if (op->base.run == wsh_valu_run_reference && op->base.engine != WSH_ENGINE_REFERENCE)
        WSH_FOR_ENGINE(op->base.engine, wsh_valu_vectorise)(op);
}

static void prepare(wsh_op *base) {
    const wsh_formula *formula = wsh_formula_of(base->inst.variant);
    const bool is_plain = formula && !wsh_trait(&base->inst, relative);
    const wsh_wave_opcode *whole = is_plain ? NULL : find_wave_opcode(base->inst.opcode->id);
    if (is_plain || whole)
        wsh_valu_prepare_as((wsh_valu_op *)base, whole);
    else
        wsh_not_emulated(base, "wavesh has no semantics for it");
}

// The plan says which bits each source is picked from, and where the result goes.
static uint32_t bits_used(const wsh_op *base, wsh_role role, wsh_direction direction, unsigned dword) {
    const wsh_valu_op *op = (const wsh_valu_op *)base;
    const wsh_operand *operand = &base->operands[role];
    if (operand->dwords > 2 || operand->type == WSH_MASK) return UINT32_MAX;
    if (role == WSH_DST && direction == WSH_WRITING) {
        const wsh_output *output = &op->output;
        const bool keeps_rest = wsh_is_vector(operand) && output->width < 32 && output->rest == WSH_REST_KEPT;
        return keeps_rest ? (uint32_t)wsh_ones(output->width) << output->low : UINT32_MAX;
    }
    if (op->whole || role < WSH_SRC0 || role > WSH_SRC2) return wsh_bits_named(operand);
    uint64_t picked = 0;
    for (unsigned half = 0; half < 2; half++) {
        const wsh_input *input = &op->inputs[role - WSH_SRC0][half];
        picked |= wsh_ones(input->width) << input->low;
    }
    return (uint32_t)(picked >> 32 * dword);
}

static void add_footprint(const wsh_op *base, uint32_t m0, wsh_footprint *footprint) {
    const wsh_valu_op *op = (const wsh_valu_op *)base;
    if (op->traits->relative)
        wsh_valu_relative_footprint(op, m0, footprint);
    else
        wsh_add_plain_footprint(base, footprint);
    const char *type = op->traits->picks_bytes ? wsh_minifloat_destination_type(op) : NULL;
    if (type && footprint->write_count) footprint->writes[0].type = type;
}

const wsh_family wsh_valu_family = {
    .op_size = sizeof(wsh_valu_op),
    .prepare = prepare,
    .bits_used = bits_used,
    .add_footprint = add_footprint,
    .explain = wsh_valu_explain,
};
