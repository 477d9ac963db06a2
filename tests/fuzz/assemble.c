// A source file. The first byte picks the target and the strictness.
#include <wavesh/wavesh.h>

static void discard(void *context, const char *text, size_t length) {
    (void)context, (void)text, (void)length;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!size) return 0;
    wsh_assembly_options options = {.target = wsh_generation_at(data[0] % 16),
                                    .strictness = data[0] & 16 ? WSH_PERMISSIVE : WSH_STRICT,
                                    .forbid_files = true,
                                    .listing = {discard, NULL}};
    wsh_program_free(wsh_assemble((const char *)data + 1, size - 1, &options, NULL));
    return 0;
}
