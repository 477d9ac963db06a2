// Checking a launch, and making the memory that describes it to the kernel.
#include "runtime/abi.h"

#include <inttypes.h>
#include <stdlib.h>

enum { DEFAULT_STACK_SIZE = 1 << 14, MAX_SCRATCH_SIZE = 1 << 20 };

// HSA's hsa_kernel_dispatch_packet_t.
typedef struct dispatch_packet {
    uint16_t header, dimensions, group_size[3], reserved;
    uint32_t grid_size[3], scratch_size, lds_size;
    uint64_t kernel_object, kernarg_address, reserved_too, completion_signal;
} dispatch_packet;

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
    abi->scratch_size = scratch;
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
        packet.grid_size[i] = abi->grid_size[i];
    }
    memcpy(abi->packet->bytes, &packet, sizeof packet);
    // Targets without the aperture operands find the apertures in the queue.
    const uint32_t apertures[] = {WSH_SHARED_APERTURE >> 32, WSH_PRIVATE_APERTURE >> 32};
    memcpy(abi->packet->bytes + WSH_HSA_QUEUE_OFFSET + QUEUE_APERTURES, apertures, sizeof apertures);
    abi->packet->constant_size = abi->packet->size;
}

wsh_status wsh_abi_prepare(wsh_abi *abi, wsh_module *module, const wsh_kernel *kernel,
                           const wsh_launch *launch, wsh_diag *diag) {
    abi->module = wsh_module_retain(module);
    abi->kernel = (const wsh_loaded_kernel *)kernel;
    abi->lds_size = WSH_MIN((uint64_t)kernel->lds_size + launch->lds_size, UINT32_MAX);
    if ((unsigned)launch->order >= WSH_ORDER_COUNT)
        return wsh_fail(diag, WSH_NO_SPAN, "the launch's order, %d, is no wsh_order", (int)launch->order);
    abi->order = launch->order;
    abi->seed = launch->seed;
    WSH_TRY(wsh_abi_shape_grid(abi, launch, diag));
    abi->packet = wsh_buffer_new(module->memory, WSH_HSA_QUEUE_OFFSET + WSH_HSA_QUEUE_SIZE,
                                 "the dispatch packet", diag);
    if (!abi->packet) return WSH_LIMIT;
    WSH_TRY(wsh_abi_pass_arguments(abi, launch, diag));
    WSH_TRY(size_segments(abi, launch, diag));
    fill_packet(abi);
    return wsh_abi_prepare_registers(abi, diag);
}

void wsh_abi_release(wsh_abi *abi) {
    if (!abi->module) return;
    wsh_buffer_free(abi->module->memory, abi->kernarg);
    wsh_buffer_free(abi->module->memory, abi->packet);
    wsh_buffer_free(abi->module->memory, abi->printf_buffer);
    wsh_buffer_free(abi->module->memory, abi->hostcalls.buffer);
    wsh_module_free(abi->module);
    free(abi->caveats.items);
}
