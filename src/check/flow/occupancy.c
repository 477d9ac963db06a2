// The figures are those of LLVM's AMDGPU backend. What is counted is what the descriptor allocates, in whole
// blocks, where LLVM counts the SGPRs and the bytes of LDS that are used.
#include "check/flow/occupancy.h"

enum { CU_BARRIERS = 16 };

static unsigned divide_up(unsigned value, unsigned unit) { return (value + unit - 1) / unit; }

static unsigned allowed_by_vgprs(const wsh_target *target, const wsh_kernel_descriptor *descriptor) {
    const unsigned blocks = wsh_extract(descriptor->rsrc1, WSH_RSRC1_VGPR_BLOCKS, 6) + 1;
    const unsigned vgprs = blocks * wsh_vgpr_block(target, target->wave_size);
    unsigned granules = target->vgpr_file / target->vgpr_granule,
             granule = target->vgpr_granule * 64U / target->wave_size;
    if (wsh_has(target, large_vgpr_file)) granule += granule / 2;
    return granules / divide_up(vgprs, granule);
}

static unsigned allowed_by_sgprs(const wsh_target *target, const wsh_kernel_descriptor *descriptor) {
    if (!wsh_has(target, counted_sgprs)) return target->wave_slots;
    return target->sgpr_file / (8 * (wsh_extract(descriptor->rsrc1, WSH_RSRC1_SGPR_BLOCKS, 4) + 1));
}

static unsigned group_size_of(const wsh_kernel *kernel) {
    const uint32_t *required = kernel->required_group_size;
    const uint64_t size =
        required[0] ? (uint64_t)required[0] * required[1] * required[2] : kernel->max_group_size;
    return WSH_MAX(WSH_MIN(size, kernel->max_group_size), 1);
}

wsh_occupancy wsh_occupancy_of(const wsh_loaded_kernel *kernel) {
    const wsh_target *target = kernel->kernel.target;
    const wsh_kernel_descriptor *descriptor = &kernel->descriptor;
    wsh_occupancy occupancy = {.most = target->wave_slots, .group_size = group_size_of(&kernel->kernel)};

    // A work-group lives on one compute unit, or in WGP mode on a pair of them.
    const bool has_pairs = wsh_has(target, descriptor_wgp_mode);
    const unsigned units = has_pairs && descriptor->rsrc1 >> WSH_RSRC1_WGP_MODE & 1 ? 2 : 1;
    const unsigned simds = has_pairs ? 2 * units : 4, slots = simds * target->wave_slots;
    const unsigned group_waves = divide_up(occupancy.group_size, target->wave_size);
    const unsigned groups = group_waves == 1 ? slots : WSH_MIN(slots / group_waves, units * CU_BARRIERS);
    const uint64_t lds = wsh_round_up(kernel->kernel.lds_size, target->lds_block);
    const unsigned groups_in_lds = lds > target->lds_size ? 0 : units * target->lds_size / WSH_MAX(lds, 1);

    unsigned *allowed = occupancy.allowed_by;
    allowed[WSH_LIMITED_BY_VGPRS] = allowed_by_vgprs(target, descriptor);
    allowed[WSH_LIMITED_BY_SGPRS] = allowed_by_sgprs(target, descriptor);
    allowed[WSH_LIMITED_BY_LDS] = divide_up(groups_in_lds * group_waves, simds);
    allowed[WSH_LIMITED_BY_GROUP_SIZE] = divide_up(groups * group_waves, simds);
    occupancy.waves = occupancy.most;
    for (unsigned limit = 0; limit < WSH_OCCUPANCY_LIMIT_COUNT; limit++) {
        allowed[limit] = WSH_MIN(allowed[limit], occupancy.most);
        occupancy.waves = WSH_MIN(occupancy.waves, allowed[limit]);
    }
    return occupancy;
}
