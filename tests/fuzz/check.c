// A source file or bare machine code, whose paths are all checked. The first byte picks the target and which
// of the two it is.
#include <wavesh/wavesh.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!size) return 0;
    const wsh_assembly_options options = {.target = wsh_generation_at(data[0] % 16), .forbid_files = true};
    if (!options.target) return 0;
    wsh_module *module = data[0] & 64
                             ? wsh_module_assemble((const char *)data + 1, size - 1, &options, NULL, NULL)
                             : wsh_module_from_bytes(data + 1, size - 1, options.target, NULL, NULL);
    if (module) wsh_check_free(wsh_check_module(module, NULL, NULL));
    wsh_module_free(module);
    return 0;
}
