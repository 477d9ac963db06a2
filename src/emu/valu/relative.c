// Moves whose registers M0 indexes. Each runs as the plain move or swap of the registers that M0 leads to, so
// it takes the same modifiers.
#include "emu/footprint.h"
#include "emu/indexing.h"
#include "emu/valu/family.h"

static bool is_swap(const wsh_valu_op *op) { return op->base.operands[WSH_DST2].kind != WSH_ABSENT; }

// Returns false, leaving v0, when the index leads out of the VGPRs.
static bool displace(wsh_op *op, wsh_role role, uint32_t offset) {
    wsh_operand *operand = &op->operands[role];
    if (operand->kind != WSH_VGPR) return true;
    bool inside = offset < (uint32_t)(op->inst.target->vgpr_count - operand->index);
    operand->index = inside ? operand->index + offset : 0;
    return inside;
}

// RDNA3 3.3.2.2: a source that is out of range is v0, and an instruction whose destination is does nothing,
// which is when this returns false.
static bool resolve(const wsh_valu_op *op, uint32_t m0, wsh_op *plain) {
    const wsh_indexes indexes = wsh_indexes_in_m0(m0, op->rules.control);
    *plain = op->base;
    const bool has_destination = displace(plain, WSH_DST, indexes.destination);
    const bool has_source = displace(plain, WSH_SRC0, indexes.source);
    if (!is_swap(op)) return has_destination;
    plain->operands[WSH_DST2] = plain->operands[WSH_SRC0];
    return has_destination && has_source;
}

static wsh_flow run(wsh_wave *wave, const wsh_valu_op *op, const wsh_tracer *tracer) {
    wsh_valu_op twin = {0};
    if (!resolve(op, wave->scalars[WSH_SLOT_M0], &twin.base)) {
        if (tracer)
            wsh_trace_warning(tracer, "m0", "the index leads out of the VGPRs, so nothing is written");
        return WSH_FLOW_NEXT;
    }
    wsh_valu_prepare_as(&twin, is_swap(op) ? &wsh_swap_opcodes[0] : NULL);
    return tracer ? wsh_valu_explain(wave, &twin.base, tracer) : twin.base.run(wave, &twin.base);
}

static void prepare(wsh_valu_op *op) {
    op->base.implicit |= WSH_READS_M0;
    if (is_swap(op)) wsh_valu_plan_swap(op);
}

void wsh_valu_relative_footprint(const wsh_valu_op *op, uint32_t m0, wsh_footprint *footprint) {
    wsh_valu_op moved = *op;
    const bool writes = resolve(op, m0, &moved.base);
    wsh_add_plain_footprint(&moved.base, footprint);
    if (!writes) footprint->write_count = 0;
}

const wsh_wave_opcode wsh_relative_opcodes[] = {
    {WSH_OP_v_movrels_b32, run, WSH_INDEXES_SOURCE, prepare},
    {WSH_OP_v_movreld_b32, run, WSH_INDEXES_DESTINATION, prepare},
    {WSH_OP_v_movrelsd_b32, run, WSH_INDEXES_BOTH, prepare},
    {WSH_OP_v_movrelsd_2_b32, run, WSH_INDEXES_EACH, prepare},
    {WSH_OP_v_swaprel_b32, run, WSH_INDEXES_EACH, prepare},
    {0},
};
