// A kernel descriptor, as the assembler writes it and the loader reads it: LLVM's AMDGPUUsage, "Kernel
// Descriptor".
#ifndef WSH_ISA_DESCRIPTOR_H
#define WSH_ISA_DESCRIPTOR_H

#include "isa/isa.h"

#include <stddef.h>

// The 64 bytes that tell the hardware how to start a kernel.
typedef struct wsh_kernel_descriptor {
    uint32_t lds_size, scratch_size, kernarg_size, reserved;
    int64_t entry_offset;
    uint32_t reserved_too[5];
    uint32_t rsrc3, rsrc1, rsrc2;
    uint16_t properties, preload;
    uint32_t reserved_last;
} wsh_kernel_descriptor;

_Static_assert(sizeof(wsh_kernel_descriptor) == 64, "the layout is fixed");

// Bits of `properties`. The first seven ask for user SGPRs, in this order.
enum {
    WSH_WANTS_SCRATCH_DESCRIPTOR,
    WSH_WANTS_PACKET,
    WSH_WANTS_QUEUE,
    WSH_WANTS_KERNARG,
    WSH_WANTS_DISPATCH_ID,
    WSH_WANTS_FLAT_SCRATCH,
    WSH_WANTS_SCRATCH_SIZE,
    WSH_WANTS_WAVE32 = 10,
    WSH_WANTS_DYNAMIC_STACK,
};

#define WSH_KD(member) offsetof(wsh_kernel_descriptor, member)

// The lowest bit of each field of COMPUTE_PGM_RSRC1, 2 and 3.
enum {
    WSH_RSRC1_VGPR_BLOCKS = 0,
    WSH_RSRC1_SGPR_BLOCKS = 6,
    WSH_RSRC1_FLOAT_MODE = 12,
    WSH_RSRC1_DX10_CLAMP = 21,
    WSH_RSRC1_IEEE = 23,
    WSH_RSRC1_FP16_OVFL = 26,
    WSH_RSRC1_WGP_MODE = 29,

    WSH_RSRC2_SCRATCH = 0,
    WSH_RSRC2_USER_SGPRS = 1,
    WSH_RSRC2_DYNAMIC_VGPRS = 6,
    WSH_RSRC2_GROUP_ID = 7,
    WSH_RSRC2_GROUP_INFO = 10,
    WSH_RSRC2_ITEM_IDS = 11,
    WSH_RSRC2_EXCEPTIONS = 24,

    WSH_RSRC3_ACCUM_OFFSET = 0,
    WSH_RSRC3_SHARED_VGPRS = 0,
    WSH_RSRC3_NAMED_BARRIERS = 14,
    WSH_RSRC3_DYNAMIC_VGPRS = 17,
};

// The VGPRs in one block of GRANULATED_WORKITEM_VGPR_COUNT.
static inline unsigned wsh_vgpr_block(const wsh_target *target, unsigned wave_size) {
    if (target->vgpr_count > 256) return 16;
    return wave_size == 32 || wsh_has(target, accum_offset) ? 8 : 4;
}

#endif
