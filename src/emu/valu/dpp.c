// The lane patterns of DPP16 and DPP8 (Vega 13.3.9, RDNA4 7.9).
#include "emu/valu/dpp.h"

enum { NO_SUCH_PATTERN = -1 };

// The values of dpp_ctrl. A pattern that takes a count has it in the low four bits.
enum {
    QUAD_PERM_LAST = 0xff,
    ROW_SHL = 0x100,
    ROW_SHR = 0x110,
    ROW_ROR = 0x120,
    WAVE_SHL = 0x130,
    WAVE_ROL = 0x134,
    WAVE_SHR = 0x138,
    WAVE_ROR = 0x13c,
    ROW_MIRROR = 0x140,
    ROW_HALF_MIRROR = 0x141,
    ROW_BCAST_15 = 0x142,
    ROW_BCAST_31 = 0x143,
    ROW_SHARE = 0x150, // CDNA's row_newbcast
    ROW_XMASK = 0x160,
};

static int source_across_rows(unsigned control, unsigned lane) {
    switch (control) {
    case WAVE_SHL: return lane < WSH_MAX_LANES - 1 ? (int)lane + 1 : WSH_NO_LANE;
    case WAVE_ROL: return (lane + 1) % WSH_MAX_LANES;
    case WAVE_SHR: return lane > 0 ? (int)lane - 1 : WSH_NO_LANE;
    case WAVE_ROR: return (lane - 1) % WSH_MAX_LANES;
    case ROW_BCAST_15: return lane >= WSH_ROW ? (int)(lane / WSH_ROW * WSH_ROW) - 1 : WSH_NO_LANE;
    case ROW_BCAST_31: return lane >= 2 * WSH_ROW ? 2 * WSH_ROW - 1 : WSH_NO_LANE;
    default: return NO_SUCH_PATTERN;
    }
}

static int dpp16_source(const wsh_target *target, unsigned control, unsigned lane) {
    const unsigned position = lane % WSH_ROW, row_start = lane - position;
    const unsigned count = control % WSH_ROW, pattern = control - count;
    if (control <= QUAD_PERM_LAST) return lane / 4 * 4 + wsh_extract(control, 2 * (lane % 4), 2);
    if (pattern == ROW_SHL && count) return position + count < WSH_ROW ? (int)(lane + count) : WSH_NO_LANE;
    if (pattern == ROW_SHR && count) return position >= count ? (int)(lane - count) : WSH_NO_LANE;
    if (pattern == ROW_ROR && count) return row_start + (position - count) % WSH_ROW;
    if (control == ROW_MIRROR) return lane ^ (WSH_ROW - 1);
    if (control == ROW_HALF_MIRROR) return lane ^ (WSH_ROW / 2 - 1);
    if (pattern == ROW_SHARE && wsh_has(target, dpp_shares_in_rows)) return row_start + count;
    if (pattern == ROW_XMASK && !wsh_has(target, dpp_crosses_rows)) return lane ^ count;
    return wsh_has(target, dpp_crosses_rows) ? source_across_rows(control, lane) : NO_SUCH_PATTERN;
}

static void plan_dpp16(wsh_valu_op *op) {
    const unsigned control = wsh_valu_field(op, dpp_ctrl);
    const unsigned rows = wsh_valu_field(op, row_mask);
    const unsigned banks = wsh_valu_field(op, bank_mask);
    wsh_gather *gather = &op->gather;
    gather->invalid_reads_zero = wsh_valu_field(op, bound_ctrl);
    for (unsigned lane = 0; lane < op->rules.lanes; lane++) {
        int from = dpp16_source(op->rules.target, control, lane);
        if (from == NO_SUCH_PATTERN) {
            wsh_not_emulated(&op->base, "its dpp_ctrl names no pattern on this target");
            return;
        }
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

// No manual says this. LLVM, Mesa and measurements on RDNA2 agree on it: see docs/modifiers.md.
static bool moves_second_source(const wsh_valu_op *op) {
    if (op->traits & WSH_REVERSED_SHIFT) return wsh_has(op->rules.target, dpp_follows_reversed_shifts);
    return op->traits & WSH_REVERSED_DIFFERENCE;
}

void wsh_plan_dpp(wsh_valu_op *op) {
    const bool is_dpp16 = wsh_valu_has_field(op, dpp_ctrl);
    if (!is_dpp16 && !wsh_valu_has_field(op, lane_sel)) return;
    if (moves_second_source(op)) {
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

void wsh_valu_gather_in_quads(wsh_valu_op *op, unsigned source, unsigned position) {
    op->gather.sources |= 1 << source;
    op->gather.fetches_inactive = true;
    op->gather.enabled = UINT64_MAX;
    for (unsigned lane = 0; lane < op->rules.lanes; lane++)
        op->gather.from[source][lane] = lane / 4 * 4 + position;
}

uint64_t wsh_dpp_invalid_lanes(const wsh_valu_op *op, uint64_t exec) {
    const wsh_gather *gather = &op->gather;
    uint64_t invalid = gather->sourceless;
    if (!gather->sources || gather->fetches_inactive || exec == wsh_ones(op->rules.lanes)) return invalid;
    for (unsigned lane = 0; lane < op->rules.lanes; lane++)
        invalid |= (~exec >> gather->from[gather->dpp_source][lane] % WSH_MAX_LANES & 1) << lane;
    return invalid;
}
