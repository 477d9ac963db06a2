// The kernarg segment: the caller's arguments, and the hidden ones that describe the launch.
#include "runtime/abi.h"

#include "runtime/printf/buffered.h"

#include <inttypes.h>

enum {
    MAX_KERNARG_SIZE = 1 << 20,
    KERNARG_PADDING = 64, // scalar loads are widened up to this
    MAX_NATURAL_ALIGNMENT = 16,
};

static bool asks_for(const wsh_loaded_kernel *loaded, const char *kind) {
    for (size_t i = 0; i < loaded->hidden_count; i++)
        if (strcmp(loaded->hidden[i].kind, kind) == 0) return true;
    return false;
}

static wsh_status prepare_printing(wsh_abi *abi, wsh_diag *diag) {
    if (asks_for(abi->kernel, "hidden_printf_buffer")) {
        abi->printf_buffer = wsh_printf_buffer_new(abi->module->memory, diag);
        if (!abi->printf_buffer) return WSH_LIMIT;
    }
    if (!asks_for(abi->kernel, "hidden_hostcall_buffer") || !wsh_module_calls_host(abi->module))
        return WSH_OK;
    return wsh_hostcalls_prepare(&abi->hostcalls, abi->module->memory, abi->wave_count * abi->cluster_groups,
                                 diag);
}

// Those that lead to another service of the runtime, such as its heap, are null.
static uint64_t hidden_value(const wsh_abi *abi, const char *kind) {
    const struct {
        const char *kind;
        uint64_t value;
    } values[] = {
        {"hidden_block_count_x", abi->grid_size[0] / abi->group_size[0]},
        {"hidden_block_count_y", abi->grid_size[1] / abi->group_size[1]},
        {"hidden_block_count_z", abi->grid_size[2] / abi->group_size[2]},
        {"hidden_group_size_x", abi->group_size[0]},
        {"hidden_group_size_y", abi->group_size[1]},
        {"hidden_group_size_z", abi->group_size[2]},
        {"hidden_remainder_x", abi->grid_size[0] % abi->group_size[0]},
        {"hidden_remainder_y", abi->grid_size[1] % abi->group_size[1]},
        {"hidden_remainder_z", abi->grid_size[2] % abi->group_size[2]},
        {"hidden_grid_dims", abi->dimensions},
        {"hidden_dynamic_lds_size", abi->lds_size - abi->kernel->kernel.lds_size},
        {"hidden_private_base", WSH_PRIVATE_APERTURE >> 32},
        {"hidden_shared_base", WSH_SHARED_APERTURE >> 32},
        {"hidden_printf_buffer", abi->printf_buffer ? abi->printf_buffer->address : 0},
        {"hidden_hostcall_buffer", wsh_hostcalls_address(&abi->hostcalls)},
        {"hidden_queue_ptr", abi->packet->address + WSH_HSA_QUEUE_OFFSET},
    };
    for (size_t i = 0; i < WSH_COUNT(values); i++)
        if (strcmp(values[i].kind, kind) == 0) return values[i].value;
    return 0;
}

// Where the argument goes. Without metadata it follows `end`, aligned to its size.
static wsh_parameter parameter_for(const wsh_kernel *kernel, size_t index, size_t size, uint64_t end) {
    if (kernel->has_metadata) return kernel->parameters[index];
    uint64_t alignment = WSH_MIN(size & -size, (size_t)MAX_NATURAL_ALIGNMENT);
    return (wsh_parameter){.kind = WSH_PARAMETER_VALUE,
                           .offset = wsh_round_up(end, alignment),
                           .size = WSH_MIN(size, (size_t)MAX_KERNARG_SIZE + 1)};
}

static wsh_status measure(const wsh_loaded_kernel *loaded, const wsh_launch *launch, uint64_t *size,
                          wsh_diag *diag) {
    const wsh_kernel *kernel = &loaded->kernel;
    if (launch->kernarg.bytes && launch->argument_count)
        return wsh_fail(diag, WSH_NO_SPAN, "give the arguments one by one or as one block, not both");
    if (!launch->kernarg.bytes && kernel->has_metadata && launch->argument_count != kernel->parameter_count)
        return wsh_fail(diag, WSH_NO_SPAN, "%.80s takes %zu argument%s, not %zu", kernel->title,
                        kernel->parameter_count, kernel->parameter_count == 1 ? "" : "s",
                        launch->argument_count);
    uint64_t end = 0;
    for (size_t i = 0; i < launch->argument_count && end <= MAX_KERNARG_SIZE; i++) {
        wsh_parameter parameter = parameter_for(kernel, i, launch->arguments[i].size, end);
        if (kernel->has_metadata && launch->arguments[i].size != parameter.size)
            return wsh_fail(diag, WSH_NO_SPAN, "argument %zu of %.80s has %" PRIu32 " bytes, not %zu", i + 1,
                            kernel->title, parameter.size, launch->arguments[i].size);
        end = WSH_MAX(end, (uint64_t)parameter.offset + parameter.size);
    }
    for (size_t i = 0; i < loaded->hidden_count; i++)
        end = WSH_MAX(end, (uint64_t)loaded->hidden[i].offset + loaded->hidden[i].size);
    if (launch->kernarg.bytes) end = WSH_MAX(end, launch->kernarg.size);
    *size = wsh_round_up(WSH_MAX(end, kernel->kernarg_size), KERNARG_PADDING);
    if (*size > MAX_KERNARG_SIZE) return wsh_fail_as(diag, WSH_LIMIT, "the arguments take more than 1 MiB");
    return WSH_OK;
}

static void store_number(uint8_t *bytes, size_t size, uint64_t number) {
    memcpy(bytes, &number, WSH_MIN(size, sizeof number));
}

// Returns where the bytes start.
static uint64_t set_lds_aside(wsh_abi *abi, const wsh_argument *argument, uint32_t alignment) {
    uint32_t size = 0;
    memcpy(&size, argument->bytes, WSH_MIN(argument->size, sizeof size));
    uint64_t start = wsh_round_up(abi->lds_size, alignment);
    abi->lds_size = WSH_MIN(start + size, UINT32_MAX);
    return start;
}

wsh_status wsh_abi_pass_arguments(wsh_abi *abi, const wsh_launch *launch, wsh_diag *diag) {
    const wsh_loaded_kernel *loaded = abi->kernel;
    uint64_t size, end = 0;
    WSH_TRY(measure(loaded, launch, &size, diag));
    abi->kernarg = wsh_buffer_new(abi->module->memory, size, "the kernel's arguments", diag);
    if (!abi->kernarg) return WSH_LIMIT;
    WSH_TRY(prepare_printing(abi, diag));
    for (size_t i = 0; i < launch->argument_count; i++) {
        const wsh_argument *argument = &launch->arguments[i];
        wsh_parameter parameter = parameter_for(&loaded->kernel, i, argument->size, end);
        uint8_t *bytes = abi->kernarg->bytes + parameter.offset;
        if (parameter.kind == WSH_PARAMETER_LDS)
            store_number(bytes, parameter.size, set_lds_aside(abi, argument, parameter.alignment));
        else
            memcpy(bytes, argument->bytes, parameter.size);
        end = parameter.offset + parameter.size;
    }
    for (const wsh_hidden_parameter *at = loaded->hidden; at < loaded->hidden + loaded->hidden_count; at++)
        store_number(abi->kernarg->bytes + at->offset, at->size, hidden_value(abi, at->kind));
    if (launch->kernarg.bytes) memcpy(abi->kernarg->bytes, launch->kernarg.bytes, launch->kernarg.size);
    return WSH_OK;
}
