// What the manual leaves open about a tensor move, and the descriptors for which each guess decides the
// result.
#include "emu/memory/barrier.h"
#include "emu/memory/tensor.h"

static bool has_other_type(const wsh_wave *wave, const wsh_op *op) {
    enum { IMAGE = 2 };
    wsh_tensor tensor = wsh_read_tensor(wave, op);
    return tensor.count && tensor.type != IMAGE;
}

static bool pads_unpredictably(const wsh_wave *wave, const wsh_op *op) {
    enum { LEAST_INTERVAL = 8, LEAST_SIZE = 4 }; // what a field of 0 gives
    wsh_tensor tensor = wsh_read_tensor(wave, op);
    return tensor.pad_size && ((tensor.pad_interval == LEAST_INTERVAL) != (tensor.pad_size == LEAST_SIZE) ||
                               tensor.axes[0].tile * tensor.element_size % 4);
}

static bool has_stray_mask(const wsh_wave *wave, const wsh_op *op) {
    uint16_t mask = wsh_read_tensor(wave, op).multicast_mask;
    return wsh_is_in_cluster(wave) ? wsh_mask_leaves_out(wave, mask) : mask;
}

static bool gathers_unsorted_from_outside(const wsh_wave *wave, const wsh_op *op) {
    wsh_tensor tensor = wsh_read_tensor(wave, op);
    bool is_unsorted = false, is_outside = false;
    for (unsigned i = 0; i < WSH_MIN(tensor.axes[1].tile, tensor.index_count); i++) {
        is_unsorted |= i && tensor.rows[i] < tensor.rows[i - 1];
        is_outside |= tensor.rows[i] >= tensor.axes[1].extent;
    }
    return is_unsorted && is_outside;
}

// Whether a tile that starts so many elements on would pass the extents, if they counted from the first tile.
static bool passes_extents(const wsh_tensor *tensor, uint64_t offset) {
    for (unsigned index = WSH_TENSOR_AXES; index-- > 0;) {
        const wsh_tensor_axis *axis = &tensor->axes[index];
        if (!axis->tile || !axis->stride) continue;
        uint64_t position = offset / axis->stride;
        if (position && position + axis->tile > axis->extent) return true;
        offset %= axis->stride;
    }
    return false;
}

static bool iterates_past_extents(const wsh_wave *wave, const wsh_op *op) {
    wsh_tensor tensor = wsh_read_tensor(wave, op);
    for (uint32_t iteration = 1; iteration < tensor.iterations; iteration++)
        if (passes_extents(&tensor, iteration * tensor.address_step)) return true;
    return false;
}

static bool iterates_with_padding(const wsh_wave *wave, const wsh_op *op) {
    wsh_tensor tensor = wsh_read_tensor(wave, op);
    return tensor.iterations > 1 && tensor.pad_size;
}

static bool arrives(const wsh_wave *wave, const wsh_op *op) { return wsh_read_tensor(wave, op).arrives; }

static bool arrives_after_nothing(const wsh_wave *wave, const wsh_op *op) {
    wsh_tensor tensor = wsh_read_tensor(wave, op);
    return tensor.arrives && wsh_tile_size(&tensor) == 0;
}

void wsh_add_tensor_caveats(wsh_op *op) {
    wsh_assume_when(op, "a descriptor whose type is not 2 works as if it were", has_other_type);
    wsh_assume_when(op,
                    "rows that are not in rising order are checked against tensor_dim1 too; the manual does "
                    "not promise that",
                    gathers_unsorted_from_outside);
    wsh_assume_when(op, "the tensor's extents count from the start of each iteration's tile",
                    iterates_past_extents);
    wsh_assume_when(op, "the barrier's pending count is taken to have 29 bits", arrives);
    wsh_assume_when(op, "a move of an empty tile still arrives at its barrier", arrives_after_nothing);
    if (wsh_trait(&op->inst, tensor) != WSH_TENSOR_load) return;
    wsh_assume_when(op,
                    "padding works as usual where just one of pad_interval and pad_amount is 0, or a row is "
                    "not whole dwords; the manual does not promise that",
                    pads_unpredictably);
    wsh_assume_when(op, "padding starts afresh in each iteration, and is not added to lds_addr_increment",
                    iterates_with_padding);
    wsh_assume_when(
        op, "the work-group gets the tile even if workgroup_mask leaves it out, or is set outside a cluster",
        has_stray_mask);
}
