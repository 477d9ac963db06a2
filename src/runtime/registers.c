// The first values of a kernel's registers: LLVM's AMDGPUUsage, "Kernel Descriptor" and "Initial Kernel
// Execution State", and the manuals' tables of what a compute shader is given (CDNA3 3.13, RDNA2 3.12,
// RDNA4 3.5).
#include "runtime/abi.h"

#include "emu/memory/barrier.h"
#include "emu/memory/buffer.h"

static wsh_status fill_user_sgprs(wsh_abi *abi, wsh_diag *diag) {
    const wsh_kernel_descriptor *descriptor = &abi->kernel->descriptor;
    const wsh_target *target = abi->kernel->kernel.target;
    uint32_t scratch[4], scratch_size = wsh_round_up(abi->scratch_size, sizeof(uint32_t));
    wsh_scratch_descriptor(target, scratch);
    uint64_t flat_scratch =
        wsh_has(target, flat_scratch_is_pointer) ? WSH_SCRATCH_WINDOW : (uint64_t)scratch_size << 32;
    const struct {
        const void *value;
        unsigned dwords;
    } offers[] = {
        [WSH_WANTS_SCRATCH_DESCRIPTOR] = {scratch, 4},
        [WSH_WANTS_PACKET] = {&abi->packet->address, 2},
        [WSH_WANTS_QUEUE] = {&(uint64_t){abi->packet->address + WSH_HSA_QUEUE_OFFSET}, 2},
        [WSH_WANTS_KERNARG] = {&abi->kernarg->address, 2},
        [WSH_WANTS_DISPATCH_ID] = {&(uint64_t){0}, 2},
        [WSH_WANTS_FLAT_SCRATCH] = {&flat_scratch, 2},
        [WSH_WANTS_SCRATCH_SIZE] = {&scratch_size, 1},
    };
    unsigned count = 0;
    for (unsigned i = 0; i < WSH_COUNT(offers); i++) {
        if (!(descriptor->properties >> i & 1)) continue;
        memcpy(abi->user_sgprs + count, offers[i].value, offers[i].dwords * sizeof(uint32_t));
        count += offers[i].dwords;
    }
    unsigned preloaded = wsh_preloaded_dwords(descriptor);
    abi->user_sgpr_count =
        wsh_extract(descriptor->rsrc2, WSH_RSRC2_USER_SGPRS, wsh_has(target, many_user_sgprs) ? 6 : 5);
    if (count + preloaded > abi->user_sgpr_count)
        return wsh_fail(diag, WSH_NO_SPAN,
                        "the kernel's descriptor enables %u user SGPRs, but counts only %u",
                        count + preloaded, abi->user_sgpr_count);
    for (unsigned i = 0, offset = 4 * wsh_first_preloaded_dword(descriptor); i < preloaded; i++, offset += 4)
        if (offset < abi->kernarg->size) memcpy(abi->user_sgprs + count + i, abi->kernarg->bytes + offset, 4);
    memset(abi->initial.scalars, true, count + preloaded);
    return WSH_OK;
}

static unsigned item_axes(const wsh_abi *abi) {
    return WSH_MIN(wsh_extract(abi->kernel->descriptor.rsrc2, WSH_RSRC2_ITEM_IDS, 2) + 1, 3U);
}

// Work-items fill the waves x fastest, with no gaps even in a partial group.
static void number_items(const wsh_abi *abi, const uint32_t size[3], wsh_item_ids *ids) {
    enum { PACKED_BITS = 10 };
    bool packed = wsh_has(abi->kernel->kernel.target, packed_item_ids);
    *ids = (wsh_item_ids){.count = size[0] * size[1] * size[2]};
    for (unsigned item = 0; item < ids->count; item++) {
        for (unsigned axis = 0, rest = item; axis < item_axes(abi); rest /= size[axis++]) {
            uint32_t id = rest % size[axis];
            if (packed)
                ids->by_register[0][item] |= id << PACKED_BITS * axis;
            else
                ids->by_register[axis][item] = id;
        }
    }
}

static uint32_t first_mode(const wsh_target *target, const wsh_kernel_descriptor *descriptor) {
    uint32_t rsrc1 = descriptor->rsrc1;
    uint32_t mode = wsh_extract(rsrc1, WSH_RSRC1_FLOAT_MODE, 8);
    if (wsh_has(target, mode_ieee)) {
        mode |= (rsrc1 >> WSH_RSRC1_DX10_CLAMP & 1) << WSH_MODE_DX10_CLAMP;
        mode |= (rsrc1 >> WSH_RSRC1_IEEE & 1) << WSH_MODE_IEEE;
    }
    if (wsh_has(target, mode_fp16_ovfl)) mode |= (rsrc1 >> WSH_RSRC1_FP16_OVFL & 1) << WSH_MODE_FP16_OVFL;
    if (wsh_has(target, mode_excp_en))
        mode |= wsh_extract(descriptor->rsrc2, WSH_RSRC2_EXCEPTIONS, 7) << WSH_MODE_EXCP_EN;
    return mode;
}

typedef struct system_sgpr {
    unsigned slot;
    uint32_t value;
} system_sgpr;

enum { MAX_SYSTEM_SGPRS = 16 };

// Where a work-group is in the launch.
typedef struct group_place {
    uint32_t id[3], cluster[3], in_cluster[3];
    uint32_t cluster_status; // IB_STS2
    const wsh_item_ids *items;
    unsigned wave_count;
} group_place;

// TTMP6: CDNA5 2.3.1.
static uint32_t cluster_info(const wsh_abi *abi, const group_place *place) {
    enum { FIELD_BITS = 4, SIZES = 12, GROUP_COUNT = 24 };
    uint32_t info = (abi->cluster_groups - 1) << GROUP_COUNT;
    for (unsigned axis = 0; axis < 3; axis++)
        info |= (place->in_cluster[axis] | (abi->cluster_size[axis] - 1) << SIZES) << FIELD_BITS * axis;
    return info;
}

static uint32_t group_info(const wsh_target *target, const group_place *place, unsigned wave) {
    enum { WAVE_NUMBER = 20, IS_FIRST_WAVE = 31 };
    uint32_t info = place->wave_count;
    if (wsh_has(target, group_info_has_wave_number)) info |= wave << WAVE_NUMBER;
    if (wsh_has(target, group_info_has_first_wave) && wave == 0) info |= 1U << IS_FIRST_WAVE;
    return info;
}

// Those that differ between groups or waves. Returns how many there are.
static unsigned system_sgprs(const wsh_abi *abi, const group_place *place, unsigned wave, system_sgpr *list) {
    enum { WANTS_Y = 2, WANTS_Z = 4, TTMP7_Z = 16, TTMP8_WAVE = 25, TTMP8_HAS_Y_AND_Z = 30 };
    const wsh_target *target = abi->kernel->kernel.target;
    uint32_t rsrc2 = abi->kernel->descriptor.rsrc2, axes = wsh_extract(rsrc2, WSH_RSRC2_GROUP_ID, 3);
    const uint32_t *id = place->cluster; // which is the group's own where there are no clusters
    unsigned count = 0, slot = abi->user_sgpr_count;
    if (abi->has_clusters) list[count++] = (system_sgpr){WSH_SLOT_TTMP + 6, cluster_info(abi, place)};
    if (wsh_has(target, group_ids_in_ttmps)) {
        // A kernel that asks for y alone takes all of TTMP7 for it.
        uint32_t has_y_and_z = (axes & (WANTS_Y | WANTS_Z)) != 0, z = axes & WANTS_Z ? id[2] : 0;
        if (has_y_and_z) list[count++] = (system_sgpr){WSH_SLOT_TTMP + 7, id[1] | z << TTMP7_Z};
        list[count++] =
            (system_sgpr){WSH_SLOT_TTMP + 8, wave << TTMP8_WAVE | has_y_and_z << TTMP8_HAS_Y_AND_Z};
        list[count++] = (system_sgpr){WSH_SLOT_TTMP + 9, id[0]};
    } else {
        WSH_EACH_BIT (axis, axes) list[count++] = (system_sgpr){slot++, id[axis]};
    }
    if (wsh_has(target, dispatch_in_ttmps)) {
        uint64_t packet = abi->packet->address;
        const uint32_t from_ttmp6[] = {packet, packet >> 32, id[0], id[1], id[2], wave};
        for (unsigned i = 0; i < WSH_COUNT(from_ttmp6); i++)
            list[count++] = (system_sgpr){WSH_SLOT_TTMP + 6 + i, from_ttmp6[i]};
    }
    if (rsrc2 >> WSH_RSRC2_GROUP_INFO & 1)
        list[count++] = (system_sgpr){slot++, group_info(target, place, wave)};
    // The wave's offset into scratch: each wave finds its own at the start of the window.
    if (rsrc2 >> WSH_RSRC2_SCRATCH & 1 && !wsh_has(target, hardware_scratch_base))
        list[count++] = (system_sgpr){slot, 0};
    return count;
}

wsh_status wsh_abi_prepare_registers(wsh_abi *abi, wsh_diag *diag) {
    WSH_TRY(fill_user_sgprs(abi, diag));
    number_items(abi, abi->group_size, &abi->item_ids);
    abi->initial.vgpr_count = wsh_has(abi->kernel->kernel.target, packed_item_ids) ? 1 : item_axes(abi);
    abi->initial.allocated = wsh_allocation_of(abi->kernel->kernel.target, &abi->kernel->descriptor);
    abi->mode = first_mode(abi->kernel->kernel.target, &abi->kernel->descriptor);
    abi->initial.is_kernel = true;
    system_sgpr list[MAX_SYSTEM_SGPRS];
    for (unsigned i = system_sgprs(abi, &(group_place){0}, 0, list); i-- > 0;)
        abi->initial.scalars[list[i].slot] = true;
    return WSH_OK;
}

static void start_wave(const wsh_abi *abi, const group_place *place, wsh_wave *wave) {
    // Clearing only what the kernel allocates keeps short kernels quick.
    wsh_wave_reset(wave, abi->initial.allocated.vgprs, abi->initial.allocated.agprs);
    if (wave->scratch) memset(wave->scratch, 0, wsh_scratch_bytes(wave));

    memcpy(wave->scalars, abi->user_sgprs, abi->user_sgpr_count * sizeof(uint32_t));
    system_sgpr list[MAX_SYSTEM_SGPRS];
    for (unsigned i = system_sgprs(abi, place, wave->index_in_group, list); i-- > 0;)
        wave->scalars[list[i].slot] = list[i].value;
    wave->hardware_registers[WSH_HWREG_IB_STS2] = place->cluster_status;
    unsigned first_item = wave->index_in_group * wave->lanes,
             items_left = WSH_MAX(place->items->count, first_item) - first_item;
    for (unsigned i = 0; i < abi->initial.vgpr_count; i++)
        memcpy(wave->vectors + i * wave->lanes, place->items->by_register[i] + first_item,
               wave->lanes * sizeof(uint32_t));
    wsh_set_mask(wave, WSH_SLOT_EXEC, wsh_ones(WSH_MIN(items_left, wave->lanes)));
    wsh_set_mode(wave, abi->mode);
    wave->pc = abi->kernel->kernel.entry;
}

// The items of a partial group are numbered into `room`.
static group_place place_group(const wsh_abi *abi, uint64_t group_index, wsh_item_ids *room) {
    enum { CLUSTER_IDS = 15 }; // they name a place in the hardware, and count from 1
    group_place place = {.items = &abi->item_ids};
    uint64_t cluster = group_index / abi->cluster_groups;
    unsigned rank = group_index % abi->cluster_groups, lanes = abi->kernel->kernel.target->wave_size;
    if (abi->cluster_groups > 1)
        place.cluster_status =
            (cluster % CLUSTER_IDS + 1) << WSH_IB_STS2_CLUSTER_ID | rank << WSH_IB_STS2_RANK;
    uint32_t size[3];
    for (unsigned axis = 0; axis < 3; axis++) {
        uint32_t groups = abi->cluster_size[axis], clusters = abi->groups[axis] / groups;
        place.cluster[axis] = cluster % clusters;
        place.in_cluster[axis] = rank % groups;
        place.id[axis] = place.cluster[axis] * groups + place.in_cluster[axis];
        size[axis] =
            WSH_MIN(abi->group_size[axis], abi->grid_size[axis] - place.id[axis] * abi->group_size[axis]);
        cluster /= clusters;
        rank /= groups;
    }
    if (memcmp(size, abi->group_size, sizeof size) != 0) {
        number_items(abi, size, room);
        place.items = room;
    }
    place.wave_count = (place.items->count + lanes - 1) / lanes;
    return place;
}

void wsh_abi_start_group(const wsh_abi *abi, wsh_wave *const *waves, uint64_t group_index) {
    wsh_item_ids room;
    group_place place = place_group(abi, group_index, &room);
    wsh_group *group = waves[0]->group;
    memcpy(group->id, place.id, sizeof group->id);
    group->wave_count = place.wave_count;
    if (group->lds) memset(group->lds, 0, group->lds_size);
    bool has_named = wsh_has(waves[0]->target, named_barrier_count);
    wsh_barriers_start(
        group, has_named ? 4 * wsh_extract(abi->kernel->descriptor.rsrc3, WSH_RSRC3_NAMED_BARRIERS, 3) : 0);
    group->barriers.ended = wsh_ones(abi->wave_count) & ~wsh_ones(place.wave_count);
    for (unsigned i = 0; i < abi->wave_count; i++) start_wave(abi, &place, waves[i]);
}
