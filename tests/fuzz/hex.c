// Hex text, and the listing of what it holds.
#include <wavesh/wavesh.h>

enum { MOST_LISTED = 1 << 14 }; // a few lines can stand for many MiB

static void discard(void *context, const char *text, size_t length) {
    (void)context, (void)text, (void)length;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    wsh_hex_reading reading;
    wsh_diag diag;
    wsh_hex *hex = wsh_hex_new((const char *)data, size, &reading, &diag);
    wsh_hex_run run;
    for (size_t i = 0; hex && wsh_hex_run_at(hex, i, &run); i++)
        wsh_disassemble(wsh_generation_at(size % 15), wsh_hex_bytes(hex) + run.offset, run.size % MOST_LISTED,
                        &(wsh_disassembly_options){.lossless = size % 2}, (wsh_writer){discard, NULL});
    wsh_hex_free(hex);
    return 0;
}
