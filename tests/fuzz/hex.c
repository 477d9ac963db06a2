// Hex text, and the listing of what it holds.
#include <stdlib.h>
#include <wavesh/wavesh.h>

static void discard(void *context, const char *text, size_t length) {
    (void)context, (void)text, (void)length;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *bytes = malloc(size / 2 + (size < 2));
    wsh_hex_reading reading;
    wsh_diag diag;
    if (bytes && wsh_hex_read((const char *)data, size, bytes, &reading, &diag) == WSH_OK)
        wsh_disassemble(wsh_generation_at(size % 15), bytes, reading.size,
                        &(wsh_disassembly_options){.lossless = size % 2}, (wsh_writer){discard, NULL});
    free(bytes);
    return 0;
}
