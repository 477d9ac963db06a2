// Any bytes as a code object, a bundle or a host's file with bundles, or else as a kernel's metadata in YAML.
// What loads is checked along all paths, and each kernel is set up and run for a few steps.
#include "loader/module.h"

#include <stdlib.h>
#include <wavesh/check.h>
#include <wavesh/dispatch.h>

enum { MOST_ARGUMENTS = 32, MOST_ARGUMENT_BYTES = 256, MOST_SCRATCH = 1 << 14, MOST_CHECKED_BYTES = 1 << 15 };

static void try_kernel(wsh_module *module, const wsh_kernel *kernel) {
    static const uint8_t zeros[MOST_ARGUMENT_BYTES];
    wsh_argument arguments[MOST_ARGUMENTS];
    wsh_launch launch = {.groups = {2}, .group_size = {70}, .arguments = arguments};
    for (size_t i = 0; i < kernel->parameter_count && i < MOST_ARGUMENTS; i++)
        arguments[launch.argument_count++] =
            (wsh_argument){zeros, WSH_MIN(kernel->parameters[i].size, sizeof zeros)};
    wsh_diag diag;
    wsh_dispatch *dispatch =
        kernel->scratch_size < MOST_SCRATCH ? wsh_dispatch_new(module, kernel, &launch, &diag) : NULL;
    if (dispatch) wsh_dispatch_run(dispatch, 1, &(wsh_run_limits){.steps = 100}, &diag);
    wsh_dispatch_free(dispatch);
}

static wsh_module *load_metadata(const uint8_t *data, size_t size) {
    static const char source[] = "k: s_endpgm\n.rodata\n.amdhsa_kernel k\n.amdhsa_next_free_vgpr 1\n"
                                 ".amdhsa_next_free_sgpr 1\n.end_amdhsa_kernel\n";
    wsh_assembly_options options = {.target = wsh_target_find("gfx900", 0, NULL)};
    wsh_module *module = wsh_module_assemble(source, strlen(source), &options, NULL, NULL);
    char *text = calloc(size + 1, 1);
    if (!module || !text) abort();
    wsh_diag diag;
    wsh_status status = wsh_read_yaml_metadata(module, memcpy(text, data, size), 1, &diag);
    free(text);
    return wsh_module_unless_failed(module, status);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    wsh_diag diag;
    wsh_module *module = wsh_is_code_object(data, size) ? wsh_module_load(data, size, NULL, NULL, &diag)
                                                        : load_metadata(data, size);
    if (module && module->image->size <= MOST_CHECKED_BYTES)
        wsh_check_free(wsh_check_module(module, NULL, &diag));
    for (size_t i = 0; module && i < 4 && wsh_module_kernel_at(module, i); i++)
        try_kernel(module, wsh_module_kernel_at(module, i));
    wsh_module_free(module);
    return 0;
}
