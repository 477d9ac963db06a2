// Data-parallel primitives: which lane a source comes from, and which lanes are then switched off.
#ifndef WSH_EMU_VALU_DPP_H
#define WSH_EMU_VALU_DPP_H

#include "emu/valu/plan.h"

// Fills in op->gather for a DPP16 or DPP8 instruction.
void wsh_plan_dpp(wsh_valu_op *op);

// The lanes that have no valid lane to take src0 from.
uint64_t wsh_dpp_invalid_lanes(const wsh_valu_op *op, uint64_t exec);

// The lanes that write a result. The others keep their registers, and get 0 in a mask.
WSH_INLINE uint64_t wsh_valu_active_lanes(const wsh_valu_op *op, uint64_t exec, uint64_t invalid) {
    if (!op->gather.sources) return exec;
    return exec & op->gather.enabled & (op->gather.invalid_reads_zero ? UINT64_MAX : ~invalid);
}

#endif
