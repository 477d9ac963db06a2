// The lane patterns of DPP16 and DPP8 (Vega 13.3.9, RDNA4 7.9).
#include "emu/valu/dpp.h"

#include "isa/dpp.h"

static int dpp16_source(wsh_dpp_pattern pattern, unsigned value, unsigned lane) {
    const unsigned position = lane % WSH_ROW, row_start = lane - position;
    switch (pattern) {
    case WSH_DPP_QUAD_PERM: return lane / 4 * 4 + wsh_extract(value, 2 * (lane % 4), 2);
    case WSH_DPP_ROW_SHL: return position + value < WSH_ROW ? (int)(lane + value) : WSH_NO_LANE;
    case WSH_DPP_ROW_SHR: return position >= value ? (int)(lane - value) : WSH_NO_LANE;
    case WSH_DPP_ROW_ROR: return row_start + (position - value) % WSH_ROW;
    case WSH_DPP_WAVE_SHL: return lane < WSH_MAX_LANES - 1 ? (int)lane + 1 : WSH_NO_LANE;
    case WSH_DPP_WAVE_ROL: return (lane + 1) % WSH_MAX_LANES;
    case WSH_DPP_WAVE_SHR: return lane > 0 ? (int)lane - 1 : WSH_NO_LANE;
    case WSH_DPP_WAVE_ROR: return (lane - 1) % WSH_MAX_LANES;
    case WSH_DPP_ROW_MIRROR: return lane ^ (WSH_ROW - 1);
    case WSH_DPP_ROW_HALF_MIRROR: return lane ^ (WSH_ROW / 2 - 1);
    case WSH_DPP_ROW_BCAST: return lane > value ? (int)(lane & ~value) - 1 : WSH_NO_LANE;
    case WSH_DPP_ROW_SHARE: return row_start + value;
    case WSH_DPP_ROW_XMASK: return lane ^ value;
    }
    return WSH_NO_LANE;
}

static void plan_dpp16(wsh_valu_op *op) {
    unsigned value;
    const wsh_dpp_control *control =
        wsh_dpp_control_of(op->rules.target, wsh_valu_field(op, dpp_ctrl), &value);
    if (!control) {
        wsh_not_emulated(&op->base, "its dpp_ctrl names no pattern on this target");
        return;
    }
    const unsigned rows = wsh_valu_field(op, row_mask);
    const unsigned banks = wsh_valu_field(op, bank_mask);
    wsh_gather *gather = &op->gather;
    gather->invalid_reads_zero = wsh_valu_field(op, bound_ctrl);
    for (unsigned lane = 0; lane < op->rules.lanes; lane++) {
        int from = dpp16_source(control->pattern, value, lane);
        gather->from[gather->dpp_source][lane] = from;
        gather->sourceless |= (uint64_t)(from == WSH_NO_LANE) << lane;
        gather->enabled |= (uint64_t)(rows >> lane / WSH_ROW & banks >> lane / 4 % 4 & 1) << lane;
    }
}

static void plan_dpp8(wsh_valu_op *op) {
    const uint32_t selects = wsh_valu_field(op, lane_sel);
    op->gather.invalid_reads_zero = true;
    op->gather.enabled = UINT64_MAX;
    for (unsigned lane = 0; lane < op->rules.lanes; lane++)
        op->gather.from[op->gather.dpp_source][lane] = lane / 8 * 8 + wsh_extract(selects, 3 * (lane % 8), 3);
}

void wsh_plan_dpp(wsh_valu_op *op) {
    const bool is_dpp16 = wsh_valu_has_field(op, dpp_ctrl);
    if (!is_dpp16 && !wsh_valu_has_field(op, lane_sel)) return;
    if (op->traits->dpp_moves_src1) { // docs/modifiers.md has the evidence
        op->gather.dpp_source = 1;
        wsh_assume(&op->base, "DPP moves src1, as LLVM and Mesa found on GPUs; the manuals say src0");
    }
    op->gather.sources = 1 << op->gather.dpp_source;
    op->gather.fetches_inactive = wsh_valu_field(op, fi);
    if (is_dpp16)
        plan_dpp16(op);
    else
        plan_dpp8(op);
}

uint64_t wsh_dpp_invalid_lanes(const wsh_valu_op *op, uint64_t exec) {
    const wsh_gather *gather = &op->gather;
    uint64_t invalid = gather->sourceless;
    if (!gather->sources || gather->fetches_inactive || exec == wsh_ones(op->rules.lanes)) return invalid;
    for (unsigned lane = 0; lane < op->rules.lanes; lane++)
        invalid |= (~exec >> gather->from[gather->dpp_source][lane] % WSH_MAX_LANES & 1) << lane;
    return invalid;
}
