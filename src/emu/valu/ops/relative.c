// Moves whose registers M0 indexes. Each runs as the plain move or swap of the registers that M0 leads to, so
// it takes the same modifiers.
#include "emu/indexing.h"
#include "emu/valu/evaluate.h"
#include "emu/valu/family.h"

static bool is_swap(const wsh_valu_op *op) { return op->base.operands[WSH_DST2].kind != WSH_ABSENT; }

// Returns false, leaving v0, when the index leads out of the VGPRs.
static bool displace(const wsh_wave *wave, wsh_operand *operand, uint32_t offset) {
    if (operand->kind != WSH_VGPR) return true;
    bool inside = offset < (uint32_t)(wave->target->vgpr_count - operand->index);
    operand->index = inside ? operand->index + offset : 0;
    return inside;
}

// RDNA3 3.3.2.2: a source that is out of range is v0, and an instruction whose destination is does nothing,
// which is when this returns false.
static bool resolve(const wsh_wave *wave, const wsh_valu_op *op, wsh_op *plain) {
    const wsh_indexes indexes = wsh_indexes_in_m0(wave, op->rules.control);
    *plain = op->base;
    const bool has_destination = displace(wave, &plain->operands[WSH_DST], indexes.destination);
    const bool has_source = displace(wave, &plain->operands[WSH_SRC0], indexes.source);
    if (!is_swap(op)) return has_destination;
    plain->operands[WSH_DST2] = plain->operands[WSH_SRC0];
    return has_destination && has_source;
}

static wsh_flow run_as(wsh_wave *wave, const wsh_valu_op *op, const wsh_tracer *tracer, wsh_opcode_id id) {
    wsh_op plain;
    if (!resolve(wave, op, &plain)) {
        if (tracer)
            wsh_trace_warning(tracer, "m0", "the index leads out of the VGPRs, so nothing is written");
        return WSH_FLOW_NEXT;
    }
    wsh_valu_op twin;
    wsh_valu_twin(&twin, &plain, id);
    if (twin.opcode->wave) return twin.opcode->wave(wave, &twin, tracer);
    if (tracer) return wsh_valu_explain(wave, &twin.base, tracer);
    if (plain.engine != WSH_ENGINE_REFERENCE) WSH_FOR_ENGINE(plain.engine, wsh_valu_vectorise)(&twin);
    return twin.base.run(wave, &twin.base);
}

static wsh_flow move(wsh_wave *wave, const wsh_valu_op *op, const wsh_tracer *tracer) {
    return run_as(wave, op, tracer, WSH_OP_v_mov_b32);
}

static wsh_flow swap(wsh_wave *wave, const wsh_valu_op *op, const wsh_tracer *tracer) {
    return run_as(wave, op, tracer, WSH_OP_v_swap_b32);
}

static void prepare(wsh_valu_op *op) {
    op->base.implicit |= WSH_READS_M0;
    if (is_swap(op)) wsh_valu_plan_swap(op);
}

static void footprint(const wsh_wave *wave, const wsh_valu_op *op, wsh_footprint *uses) {
    wsh_op plain;
    const bool writes = resolve(wave, op, &plain);
    wsh_plain_footprint(wave, &plain, uses);
    if (!writes) uses->write_count = 0;
}

#define INDEXED(how) .control = (how), .prepare = prepare, .footprint = footprint

#define WSH_ROWS "emu/valu/ops/relative.def"
#define WSH_TABLE wsh_valu_relative
#include "emu/valu/table.h"
