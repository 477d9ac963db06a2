// Moves whose registers M0 indexes. Each runs as the plain move or swap of the registers that M0 leads to, so
// it takes the same modifiers.
#include "emu/valu/evaluate.h"
#include "emu/valu/family.h"

enum { INDEXES_SOURCE = 1, INDEXES_DESTINATION = 2, TWO_INDEXES = 4 };

static wsh_role source_role(const wsh_valu_op *op) {
    return op->base.operands[WSH_SRC0].kind == WSH_ABSENT ? WSH_DST2 : WSH_SRC0;
}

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
    uint32_t m0 = wave->scalars[WSH_SLOT_M0], indexes = op->rules.control;
    uint32_t source = indexes & TWO_INDEXES ? wsh_extract(m0, 0, 10) : indexes & INDEXES_SOURCE ? m0 : 0;
    uint32_t destination = indexes & TWO_INDEXES           ? wsh_extract(m0, 16, 10)
                           : indexes & INDEXES_DESTINATION ? m0
                                                           : 0;
    *plain = op->base;
    bool has_source = displace(wave, &plain->operands[source_role(op)], source);
    return displace(wave, &plain->operands[WSH_DST], destination) &&
           (has_source || source_role(op) == WSH_SRC0);
}

static wsh_flow run_as(wsh_wave *wave, const wsh_valu_op *op, const wsh_tracer *tracer, wsh_opcode_id id) {
    wsh_op plain;
    if (!resolve(wave, op, &plain)) {
        if (tracer)
            wsh_trace(tracer, wsh_step_new(WSH_STAGE_WARN, 0, "m0"),
                      "the index leads out of the VGPRs, so nothing is written");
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
    if (source_role(op) == WSH_DST2 && op->base.operands[WSH_DST2].kind != WSH_VGPR)
        wsh_not_emulated(&op->base, "it can swap only VGPRs");
}

static void footprint(const wsh_wave *wave, const wsh_valu_op *op, wsh_footprint *uses) {
    wsh_op plain;
    bool writes = resolve(wave, op, &plain);
    plain.family = &(wsh_family){0};
    wsh_op_footprint(wave, &plain, uses);
    if (source_role(op) == WSH_DST2) {
        wsh_footprint_read(uses, plain.operands[WSH_DST]);
        wsh_footprint_read(uses, plain.operands[WSH_DST2]);
    }
    if (!writes) uses->write_count = 0;
}

#define INDEXED .prepare = prepare, .footprint = footprint

#define WSH_ROWS "emu/valu/ops/relative.def"
#define WSH_TABLE wsh_valu_relative
#include "emu/valu/table.h"
