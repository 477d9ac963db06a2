// LLVM's AMDGPUUsage, "Kernel Descriptor", and section 3.6 of the Vega and CDNA manuals.
#include "isa/allocation.h"

#include "base/bits.h"

// Then the kernel allocates its VGPRs as it runs.
static bool has_dynamic_vgprs(const wsh_target *target, const wsh_kernel_descriptor *descriptor) {
    if (wsh_has(target, dynamic_vgprs_in_rsrc2)) return descriptor->rsrc2 >> WSH_RSRC2_DYNAMIC_VGPRS & 1;
    return wsh_has(target, dynamic_vgprs_in_rsrc3) && descriptor->rsrc3 >> WSH_RSRC3_DYNAMIC_VGPRS & 1;
}

static unsigned sgprs_of(const wsh_target *target, const wsh_kernel_descriptor *descriptor) {
    if (!wsh_has(target, counted_sgprs)) return target->sgpr_count;
    unsigned blocks = wsh_extract(descriptor->rsrc1, WSH_RSRC1_SGPR_BLOCKS, 4) + 1;
    if (wsh_has(target, sgprs_by_16)) blocks += blocks % 2;
    return WSH_MIN(8 * blocks, target->sgpr_count);
}

wsh_allocation wsh_allocation_of(const wsh_target *target, const wsh_kernel_descriptor *descriptor) {
    if (!descriptor)
        return (wsh_allocation){target->sgpr_count, target->vgpr_count, target->agpr_count,
                                target->vgpr_count};
    unsigned blocks = wsh_extract(descriptor->rsrc1, WSH_RSRC1_VGPR_BLOCKS, 6) + 1;
    unsigned vgprs = blocks * wsh_vgpr_block(target, target->wave_size), agprs = vgprs;
    if (wsh_has(target, shared_vgprs)) vgprs += 8 * wsh_extract(descriptor->rsrc3, WSH_RSRC3_SHARED_VGPRS, 4);
    if (has_dynamic_vgprs(target, descriptor)) vgprs = target->vgpr_count;
    unsigned own = vgprs = WSH_MIN(vgprs, target->vgpr_count);
    if (wsh_has(target, accum_offset)) {
        own = WSH_MIN(vgprs, 4 * (wsh_extract(descriptor->rsrc3, WSH_RSRC3_ACCUM_OFFSET, 6) + 1));
        agprs -= own;
    }
    return (wsh_allocation){sgprs_of(target, descriptor), vgprs, WSH_MIN(agprs, target->agpr_count), own};
}
