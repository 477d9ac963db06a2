// What a tensor descriptor says, and which bytes it names. The layout is that of CDNA5 10.11.4; AMD's code in
// Triton (TDMUtility.cpp) confirms the units of the padding and of the barrier's address.
#include "emu/memory/tensor.h"

// A group of SGPRs, with room to read 64 bits from any of its bytes.
typedef struct sgpr_group {
    uint8_t bytes[40];
} sgpr_group;

// One that the instruction leaves out is all zeros.
static sgpr_group read_group(const wsh_wave *wave, const wsh_op *op, wsh_role role) {
    const wsh_operand *operand = &op->operands[role];
    sgpr_group group = {0};
    if (operand->kind == WSH_SCALAR)
        memcpy(group.bytes, wave->scalars + operand->index, sizeof(uint32_t) * operand->dwords);
    return group;
}

static uint64_t field(const sgpr_group *group, unsigned high, unsigned low) {
    uint64_t bits;
    memcpy(&bits, group->bytes + low / 8, sizeof bits);
    return wsh_extract(bits, low % 8, high - low + 1);
}

// Groups 2 and 3 hold the numbers of rows.
static void read_rows(wsh_tensor *tensor, const sgpr_group groups[4]) {
    enum { GROUP_BITS = 128 };
    unsigned width = field(&groups[0], 30, 30) ? 32 : 16;
    tensor->index_count = 2 * GROUP_BITS / width;
    for (unsigned i = 0; i < tensor->index_count; i++) {
        unsigned low = i * width % GROUP_BITS;
        tensor->rows[i] = field(&groups[2 + i * width / GROUP_BITS], low + width - 1, low);
    }
}

// Iteration takes the fields of the fourth axis for itself.
static void read_higher_axes(wsh_tensor *tensor, const sgpr_group groups[4]) {
    const sgpr_group *second = &groups[1], *third = &groups[2], *fourth = &groups[3];
    tensor->axes[2] =
        (wsh_tensor_axis){field(second, 159, 144), field(third, 31, 0), field(second, 255, 208)};
    wsh_tensor_axis shared = {field(third, 127, 112), field(third, 63, 32), field(third, 111, 64)};
    if (field(second, 19, 19)) {
        tensor->iterations = shared.tile + 1;
        tensor->lds_step = shared.extent;
        tensor->address_step = shared.stride;
        return;
    }
    tensor->axes[3] = shared;
    tensor->axes[4] = (wsh_tensor_axis){field(fourth, 95, 80), field(fourth, 79, 48), field(fourth, 47, 0)};
}

wsh_tensor wsh_read_tensor(const wsh_wave *wave, const wsh_op *op) {
    const sgpr_group groups[] = {read_group(wave, op, WSH_SRC0), read_group(wave, op, WSH_SRC1),
                                 read_group(wave, op, WSH_SRC2), read_group(wave, op, WSH_SRC3)},
                     *first = &groups[0], *second = &groups[1];
    if (!field(first, 1, 0)) return (wsh_tensor){0};
    wsh_tensor tensor = {
        .count = field(first, 1, 0),
        .type = field(first, 127, 126),
        .is_restore = field(first, 2, 2),
        .address = field(first, 120, 64),
        .lds_address = field(first, 63, 32),
        .element_size = 1U << field(second, 17, 16),
        .axes[0] = {field(second, 127, 112), field(second, 79, 48), 1},
        .axes[1] = {field(second, 143, 128), field(second, 111, 80), field(second, 207, 160)},
        .arrives = field(second, 18, 18),
        .barrier_address = 8 * field(second, 47, 32),
        .iterations = 1,
    };
    bool is_load = wsh_trait(&op->inst, tensor) == WSH_TENSOR_load;
    if (is_load) tensor.multicast_mask = field(second, 15, 0);
    if (is_load && field(second, 20, 20)) {
        tensor.pad_interval = 8U << field(second, 24, 22);
        tensor.pad_size = 4 * (field(second, 31, 25) + 1);
    }
    if (field(first, 31, 31))
        read_rows(&tensor, groups);
    else
        read_higher_axes(&tensor, groups);
    return tensor;
}

static double row_count(const wsh_tensor *tensor) {
    if (tensor->index_count) return tensor->axes[1].tile;
    double count = 1;
    for (unsigned axis = 1; axis < WSH_TENSOR_AXES; axis++) count *= WSH_MAX(tensor->axes[axis].tile, 1U);
    return count;
}

double wsh_tile_size(const wsh_tensor *tensor) {
    return row_count(tensor) * tensor->axes[0].tile * tensor->element_size;
}

typedef struct tile_row {
    uint64_t offset; // in elements, from the tile's start
    bool is_outside;
} tile_row;

static tile_row find_row(const wsh_tensor *tensor, uint32_t number) {
    tile_row row = {0};
    for (const wsh_tensor_axis *axis = tensor->axes + 1; axis < tensor->axes + WSH_TENSOR_AXES; axis++) {
        if (!axis->tile) continue;
        uint32_t position = tensor->index_count ? tensor->rows[number] : number % axis->tile;
        row.offset += position * axis->stride;
        row.is_outside |= position >= axis->extent;
        number /= axis->tile;
    }
    return row;
}

// A row is cut where it leaves the tensor, and wherever padding follows.
bool wsh_walk_tensor(const wsh_tensor *tensor, bool (*visit)(void *context, wsh_tensor_run run),
                     void *context) {
    const uint64_t unit = tensor->element_size;
    const uint32_t width = unit * tensor->axes[0].tile, rows = width ? (uint32_t)row_count(tensor) : 0,
                   width_inside = WSH_MIN(unit * tensor->axes[0].extent, width),
                   interval = tensor->pad_interval ? tensor->pad_interval : UINT32_MAX;
    for (uint64_t iteration = 0; iteration < tensor->iterations; iteration++) {
        uint64_t lds_start = tensor->lds_address + unit * iteration * tensor->lds_step;
        for (uint32_t number = 0; number < rows; number++) {
            tile_row row = find_row(tensor, number);
            uint64_t start = tensor->address + unit * (iteration * tensor->address_step + row.offset);
            for (uint32_t done = 0; done < width;) {
                uint32_t before = number * width + done;
                wsh_tensor_run run = {start + done,
                                      lds_start + before + (uint64_t)(before / interval) * tensor->pad_size,
                                      .is_outside = row.is_outside || done >= width_inside};
                run.size =
                    WSH_MIN((run.is_outside ? width : width_inside) - done, interval - before % interval);
                if (!visit(context, run)) return false;
                done += run.size;
            }
        }
    }
    return true;
}
