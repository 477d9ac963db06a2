// The dispatch packet and the first values of the registers: LLVM's AMDGPUUsage, "Initial Kernel Execution
// State", and RDNA4 3.5.
#include "loader/abi.h"

#include "emu/memory/barrier.h"
#include "emu/memory/buffer.h"

#include <inttypes.h>

// The lowest bit of each field of COMPUTE_PGM_RSRC1, 2 and 3.
enum {
    RSRC1_VGPR_BLOCKS = 0,
    RSRC1_FLOAT_MODE = 12,
    RSRC1_DX10_CLAMP = 21,
    RSRC1_IEEE = 23,
    RSRC1_FP16_OVFL = 26
};
enum {
    RSRC2_SCRATCH = 0,
    RSRC2_USER_SGPRS = 1,
    RSRC2_GROUP_ID = 7,
    RSRC2_GROUP_INFO = 10,
    RSRC2_ITEM_IDS = 11
};
enum { RSRC3_NAMED_BARRIERS = 14 };

enum { DEFAULT_STACK_SIZE = 1 << 14, MAX_SCRATCH_SIZE = 1 << 20 };

// HSA's hsa_kernel_dispatch_packet_t.
typedef struct dispatch_packet {
    uint16_t header, dimensions, group_size[3], reserved;
    uint32_t grid_size[3], scratch_size, lds_size;
    uint64_t kernel_object, kernarg_address, reserved_too, completion_signal;
} dispatch_packet;

static wsh_status check_group_size(const wsh_abi *abi, wsh_diag *diag) {
    const wsh_kernel *kernel = &abi->kernel->kernel;
    const uint32_t *size = abi->group_size, *required = kernel->required_group_size;
    uint32_t most = WSH_MIN(kernel->max_group_size, (uint32_t)WSH_MAX_GROUP_SIZE);
    if ((double)size[0] * size[1] * size[2] > most) {
        (void)wsh_fail(diag, WSH_NO_SPAN, "a work-group of %.80s has at most %u work-items, not %u x %u x %u",
                       kernel->name, most, size[0], size[1], size[2]);
        if (most < WSH_MAX_GROUP_SIZE)
            wsh_note(diag, "the kernel was built for no more: see its .max_flat_workgroup_size");
        return WSH_BAD_INPUT;
    }
    if (required[0] && memcmp(size, required, sizeof abi->group_size) != 0)
        return wsh_fail(diag, WSH_NO_SPAN, "%.80s requires work-groups of %u x %u x %u", kernel->name,
                        required[0], required[1], required[2]);
    return WSH_OK;
}

static wsh_status shape_grid(wsh_abi *abi, const wsh_launch *launch, wsh_diag *diag) {
    abi->dimensions = abi->item_count = 1;
    abi->group_count = 1;
    for (unsigned i = 0; i < 3; i++) {
        if (launch->groups[i] || launch->group_size[i]) abi->dimensions = i + 1;
        abi->groups[i] = WSH_MAX(launch->groups[i], 1U);
        abi->group_size[i] = WSH_MAX(launch->group_size[i], 1U);
        if ((uint64_t)abi->groups[i] * abi->group_size[i] > UINT32_MAX ||
            (i && abi->groups[i] > UINT16_MAX + 1))
            return wsh_fail_as(
                diag, WSH_LIMIT,
                "a grid has under 2^32 work-items along an axis, and at most 65536 groups along y or z");
        abi->group_count *= abi->groups[i];
        abi->item_count *= abi->group_size[i];
    }
    unsigned lanes = abi->kernel->kernel.target->wave_size;
    abi->wave_count = (abi->item_count + lanes - 1) / lanes;
    return check_group_size(abi, diag);
}

// LDS grows to whole dwords, as compilers widen the last access, and scratch keeps each lane aligned for
// atomics.
static wsh_status size_segments(wsh_abi *abi, const wsh_launch *launch, wsh_diag *diag) {
    const wsh_kernel *kernel = &abi->kernel->kernel;
    if (abi->lds_size > kernel->target->lds_size)
        return wsh_fail(diag, WSH_NO_SPAN, "the launch needs %" PRIu32 " bytes of LDS, but %s has %" PRIu32,
                        abi->lds_size, kernel->target->name, kernel->target->lds_size);
    bool grows = abi->kernel->descriptor.properties >> WSH_WANTS_DYNAMIC_STACK & 1;
    uint64_t scratch = (uint64_t)kernel->scratch_size +
                       (grows && !launch->stack_size ? DEFAULT_STACK_SIZE : launch->stack_size);
    if (scratch > MAX_SCRATCH_SIZE)
        return wsh_fail_as(diag, WSH_LIMIT, "a lane has at most 1 MiB of scratch, not %" PRIu64 " bytes",
                           scratch);
    abi->lds_size = (abi->lds_size + 3) & ~3U;
    abi->scratch_size = (scratch + 7) & ~7U;
    return WSH_OK;
}

static void fill_packet(const wsh_abi *abi) {
    enum { KERNEL_DISPATCH = 2, QUEUE_APERTURES = 0x40 };
    dispatch_packet packet = {
        .header = KERNEL_DISPATCH,
        .dimensions = abi->dimensions,
        .scratch_size = abi->scratch_size,
        .lds_size = abi->lds_size,
        .kernel_object = abi->kernel->descriptor_address,
        .kernarg_address = abi->kernarg->address,
    };
    for (unsigned i = 0; i < 3; i++) {
        packet.group_size[i] = abi->group_size[i];
        packet.grid_size[i] = abi->groups[i] * abi->group_size[i];
    }
    memcpy(abi->packet->bytes, &packet, sizeof packet);
    // Targets without the aperture operands find the apertures in the queue.
    const uint32_t apertures[] = {WSH_SHARED_APERTURE >> 32, WSH_PRIVATE_APERTURE >> 32};
    memcpy(abi->packet->bytes + WSH_QUEUE_OFFSET + QUEUE_APERTURES, apertures, sizeof apertures);
    abi->packet->constant_size = abi->packet->size;
}

static wsh_status fill_user_sgprs(wsh_abi *abi, wsh_diag *diag) {
    const wsh_kernel_descriptor *descriptor = &abi->kernel->descriptor;
    const wsh_target *target = abi->kernel->kernel.target;
    uint32_t scratch[4];
    wsh_scratch_descriptor(target, scratch);
    uint64_t flat_scratch =
        wsh_has(target, flat_scratch_is_pointer) ? WSH_SCRATCH_WINDOW : (uint64_t)abi->scratch_size << 32;
    const struct {
        const void *value;
        unsigned dwords;
    } offers[] = {
        [WSH_WANTS_SCRATCH_DESCRIPTOR] = {scratch, 4},
        [WSH_WANTS_PACKET] = {&abi->packet->address, 2},
        [WSH_WANTS_QUEUE] = {&(uint64_t){abi->packet->address + WSH_QUEUE_OFFSET}, 2},
        [WSH_WANTS_KERNARG] = {&abi->kernarg->address, 2},
        [WSH_WANTS_DISPATCH_ID] = {&(uint64_t){0}, 2},
        [WSH_WANTS_FLAT_SCRATCH] = {&flat_scratch, 2},
        [WSH_WANTS_SCRATCH_SIZE] = {&abi->scratch_size, 1},
    };
    unsigned count = 0;
    for (unsigned i = 0; i < WSH_COUNT(offers); i++) {
        if (!(descriptor->properties >> i & 1)) continue;
        memcpy(abi->user_sgprs + count, offers[i].value, offers[i].dwords * sizeof(uint32_t));
        count += offers[i].dwords;
    }
    unsigned preloaded = wsh_preloaded_dwords(descriptor);
    abi->user_sgpr_count =
        wsh_extract(descriptor->rsrc2, RSRC2_USER_SGPRS, wsh_has(target, many_user_sgprs) ? 6 : 5);
    if (count + preloaded > abi->user_sgpr_count)
        return wsh_fail(diag, WSH_NO_SPAN,
                        "the kernel's descriptor enables %u user SGPRs, but counts only %u",
                        count + preloaded, abi->user_sgpr_count);
    for (unsigned i = 0, offset = 4 * (descriptor->preload >> 7); i < preloaded; i++, offset += 4)
        if (offset < abi->kernarg->size) memcpy(abi->user_sgprs + count + i, abi->kernarg->bytes + offset, 4);
    memset(abi->initial.scalars, true, count + preloaded);
    return WSH_OK;
}

static void number_items(wsh_abi *abi) {
    enum { PACKED_BITS = 10 };
    unsigned axes = WSH_MIN(wsh_extract(abi->kernel->descriptor.rsrc2, RSRC2_ITEM_IDS, 2) + 1, 3U);
    bool packed = wsh_has(abi->kernel->kernel.target, packed_item_ids);
    for (unsigned item = 0; item < abi->item_count; item++)
        for (unsigned axis = 0, rest = item; axis < axes; rest /= abi->group_size[axis++])
            abi->item_ids[packed ? 0 : axis][item] |= rest % abi->group_size[axis]
                                                      << (packed ? PACKED_BITS * axis : 0);
    abi->initial.vgpr_count = packed ? 1 : axes;
}

static uint32_t first_mode(const wsh_target *target, uint32_t rsrc1) {
    uint32_t mode = wsh_extract(rsrc1, RSRC1_FLOAT_MODE, 8);
    if (wsh_has(target, mode_ieee))
        mode |= (rsrc1 >> RSRC1_DX10_CLAMP & 1) << WSH_MODE_DX10_CLAMP | (rsrc1 >> RSRC1_IEEE & 1)
                                                                             << WSH_MODE_IEEE;
    if (wsh_has(target, mode_fp16_ovfl)) mode |= (rsrc1 >> RSRC1_FP16_OVFL & 1) << WSH_MODE_FP16_OVFL;
    return mode;
}

typedef struct system_sgpr {
    unsigned slot;
    uint32_t value;
} system_sgpr;

enum { MAX_SYSTEM_SGPRS = 8 };

// Those that differ between groups or waves. Returns how many there are.
static unsigned system_sgprs(const wsh_abi *abi, const uint32_t id[3], unsigned wave, system_sgpr *list) {
    enum { TTMP8_WAVE = 25, TTMP8_HAS_Y_AND_Z = 30, INFO_FIRST_WAVE = 31 };
    const wsh_target *target = abi->kernel->kernel.target;
    uint32_t rsrc2 = abi->kernel->descriptor.rsrc2;
    unsigned count = 0, slot = abi->user_sgpr_count;
    if (wsh_has(target, group_ids_in_ttmps)) {
        list[count++] = (system_sgpr){WSH_SLOT_TTMP + 6, 0}; // the place in a cluster
        list[count++] = (system_sgpr){WSH_SLOT_TTMP + 7, id[1] | id[2] << 16};
        list[count++] = (system_sgpr){WSH_SLOT_TTMP + 8, wave << TTMP8_WAVE | 1U << TTMP8_HAS_Y_AND_Z};
        list[count++] = (system_sgpr){WSH_SLOT_TTMP + 9, id[0]};
    } else {
        for (unsigned axis = 0; axis < 3; axis++)
            if (rsrc2 >> (RSRC2_GROUP_ID + axis) & 1) list[count++] = (system_sgpr){slot++, id[axis]};
    }
    if (rsrc2 >> RSRC2_GROUP_INFO & 1)
        list[count++] = (system_sgpr){slot++, (uint32_t)(wave == 0) << INFO_FIRST_WAVE | abi->wave_count};
    // The wave's offset into scratch: each wave finds its own at the start of the window.
    if (rsrc2 >> RSRC2_SCRATCH & 1 && !wsh_has(target, hardware_scratch_base))
        list[count++] = (system_sgpr){slot, 0};
    return count;
}

wsh_status wsh_abi_prepare(wsh_abi *abi, wsh_module *module, const wsh_kernel *kernel,
                           const wsh_launch *launch, wsh_diag *diag) {
    abi->module = wsh_module_retain(module);
    abi->kernel = (const wsh_loaded_kernel *)kernel;
    abi->lds_size = WSH_MIN((uint64_t)kernel->lds_size + launch->lds_size, UINT32_MAX);
    WSH_TRY(shape_grid(abi, launch, diag));
    abi->packet =
        wsh_buffer_new(module->memory, WSH_QUEUE_OFFSET + WSH_QUEUE_SIZE, "the dispatch packet", diag);
    if (!abi->packet) return WSH_LIMIT;
    WSH_TRY(wsh_abi_pass_arguments(abi, launch, diag));
    WSH_TRY(size_segments(abi, launch, diag));
    fill_packet(abi);
    WSH_TRY(fill_user_sgprs(abi, diag));
    number_items(abi);
    abi->mode = first_mode(kernel->target, abi->kernel->descriptor.rsrc1);
    abi->initial.is_kernel = true;
    system_sgpr list[MAX_SYSTEM_SGPRS];
    for (unsigned i = system_sgprs(abi, (uint32_t[3]){0}, 0, list); i-- > 0;)
        abi->initial.scalars[list[i].slot] = true;
    return WSH_OK;
}

void wsh_abi_release(wsh_abi *abi) {
    if (!abi->module) return;
    wsh_buffer_free(abi->module->memory, abi->kernarg);
    wsh_buffer_free(abi->module->memory, abi->packet);
    wsh_module_free(abi->module);
}

static void start_wave(const wsh_abi *abi, wsh_wave *wave) {
    const wsh_target *target = wave->target;
    // Clearing only what the kernel allocates keeps short kernels quick. No target's blocks are larger.
    unsigned block = target->vgpr_count > 256 ? 16 : 8;
    unsigned allocated = block * (wsh_extract(abi->kernel->descriptor.rsrc1, RSRC1_VGPR_BLOCKS, 6) + 1);
    wsh_wave_reset(wave, WSH_MIN(allocated, target->vgpr_count), WSH_MIN(allocated, target->agpr_count));
    if (wave->scratch) memset(wave->scratch, 0, wsh_scratch_bytes(wave));

    memcpy(wave->scalars, abi->user_sgprs, abi->user_sgpr_count * sizeof(uint32_t));
    system_sgpr list[MAX_SYSTEM_SGPRS];
    for (unsigned i = system_sgprs(abi, wave->group->id, wave->index_in_group, list); i-- > 0;)
        wave->scalars[list[i].slot] = list[i].value;
    unsigned first_item = wave->index_in_group * wave->lanes;
    for (unsigned i = 0; i < abi->initial.vgpr_count; i++)
        memcpy(wave->vectors + i * wave->lanes, abi->item_ids[i] + first_item,
               wave->lanes * sizeof(uint32_t));
    wsh_set_mask(wave, WSH_SLOT_EXEC, wsh_ones(WSH_MIN(abi->item_count - first_item, wave->lanes)));
    wsh_set_mode(wave, abi->mode);
    wave->pc = abi->kernel->kernel.entry;
}

void wsh_abi_start_group(const wsh_abi *abi, wsh_wave *const *waves, uint64_t group_index) {
    wsh_group *group = waves[0]->group;
    for (unsigned axis = 0; axis < 3; group_index /= abi->groups[axis++])
        group->id[axis] = group_index % abi->groups[axis];
    if (group->lds) memset(group->lds, 0, group->lds_size);
    bool has_named = wsh_has(waves[0]->target, named_barrier_count);
    wsh_barriers_start(
        group, has_named ? 4 * wsh_extract(abi->kernel->descriptor.rsrc3, RSRC3_NAMED_BARRIERS, 3) : 0);
    for (unsigned i = 0; i < abi->wave_count; i++) start_wave(abi, waves[i]);
}
