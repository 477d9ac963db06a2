// How a kernel descriptor counts registers: LLVM's AMDGPUUsage, GRANULATED_WORKITEM_VGPR_COUNT.
#ifndef WSH_ISA_ALLOCATION_H
#define WSH_ISA_ALLOCATION_H

#include "isa/isa.h"

// The VGPRs in one block.
static inline unsigned wsh_vgpr_block(const wsh_target *target, unsigned wave_size) {
    if (target->vgpr_count > 256) return 16;
    return wave_size == 32 || wsh_has(target, accum_offset) ? 8 : 4;
}

#endif
