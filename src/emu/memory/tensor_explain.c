// Explaining a tensor move: the fields of its descriptor that are in use, and what they add up to. Nothing
// moves.
#include "emu/memory/tensor.h"
#include "emu/trace.h"

#include <inttypes.h>

typedef struct field_teller {
    const wsh_tracer *tracer;
    int count;
} field_teller;

static wsh_step field_step(field_teller *to, const char *name, int number, wsh_type type, uint64_t bits) {
    wsh_step step = number < 0 ? wsh_step_new(WSH_STAGE_READ, 0, "%s", name)
                               : wsh_step_new(WSH_STAGE_READ, 0, "%s%d", name, number);
    step.type = wsh_type_name(type);
    step.bits = bits;
    step.source = to->count++;
    return step;
}

#define TELL(to, name, number, type, bits, ...)                                                              \
    wsh_trace((to)->tracer, field_step(to, name, number, type, bits), __VA_ARGS__)

static void tell_axes(field_teller *to, const wsh_tensor *tensor) {
    for (int index = 0; index < WSH_TENSOR_AXES; index++) {
        const wsh_tensor_axis *axis = &tensor->axes[index];
        if (index == 0)
            TELL(to, "tile_dim", 0, WSH_U32, axis->tile,
                 "elements of %u byte%s in a row; the tensor has %" PRIu32, tensor->element_size,
                 tensor->element_size == 1 ? "" : "s", axis->extent);
        else if (axis->tile)
            TELL(to, "tile_dim", index, WSH_U32, axis->tile,
                 "at a stride of %" PRIu64 " elements; the tensor has %" PRIu32, axis->stride, axis->extent);
    }
    if (!tensor->index_count) return;
    char rows[WSH_MAX_REASON];
    wsh_text text = wsh_text_in(rows, sizeof rows);
    for (unsigned i = 0; i < tensor->axes[1].tile; i++) wsh_text_printf(&text, " %" PRIu32, tensor->rows[i]);
    TELL(to, "gather_mode", -1, WSH_U32, 1, "the rows are%s", rows);
}

static void tell_options(field_teller *to, const wsh_tensor *tensor) {
    if (tensor->iterations > 1)
        TELL(to, "iterations", -1, WSH_U32, tensor->iterations,
             "each starts %" PRIu64 " elements on in memory, and %" PRIu32 " in LDS", tensor->address_step,
             tensor->lds_step);
    if (tensor->pad_size)
        TELL(to, "padding", -1, WSH_U32, tensor->pad_size, "bytes of LDS are skipped after every %" PRIu32,
             tensor->pad_interval);
    if (tensor->multicast_mask)
        TELL(to, "workgroup_mask", -1, WSH_B32, tensor->multicast_mask,
             "the groups of the cluster that ask for the same tile");
    if (tensor->arrives)
        TELL(to, "barrier", -1, WSH_B32, tensor->barrier_address,
             "the move arrives at the barrier at this LDS address");
}

static bool count_bytes(void *context, wsh_tensor_run run) {
    ((uint32_t *)context)[run.is_outside] += run.size;
    return true;
}

wsh_flow wsh_explain_tensor_move(wsh_wave *wave, const wsh_op *op, const wsh_tracer *tracer) {
    wsh_tensor tensor = wsh_read_tensor(wave, op);
    if (!wsh_check_tensor_move(wave, op, &tensor)) return WSH_FLOW_FAULT;
    if (!tensor.count) {
        wsh_trace_warning(tracer, "count", "it is 0, so the descriptor is null and nothing moves");
        return WSH_FLOW_NEXT;
    }
    field_teller to = {tracer, 0};
    TELL(&to, "global_addr", -1, WSH_B64, tensor.address, "where the tile starts in memory");
    TELL(&to, "lds_addr", -1, WSH_B32, tensor.lds_address, "where it starts in LDS");
    tell_axes(&to, &tensor);
    tell_options(&to, &tensor);
    uint32_t bytes[2] = {0};
    wsh_walk_tensor(&tensor, count_bytes, bytes);
    bool is_load = wsh_trait(&op->inst, tensor) == WSH_TENSOR_load;
    wsh_step copied = wsh_value_step(WSH_STAGE_WRITE, 0, is_load ? "bytes to LDS" : "bytes to memory",
                                     wsh_type_name(WSH_U32), bytes[false]);
    if (bytes[true])
        wsh_trace(tracer, copied, "%" PRIu32 " more lie outside the tensor, and are %s", bytes[true],
                  is_load ? "filled with zeros" : "not stored");
    else
        wsh_trace_step(tracer, copied);
    return WSH_FLOW_NEXT;
}
