// One line of assembly. The first byte picks the target.
#include <stdlib.h>
#include <wavesh/wavesh.h>

static void ignore(void *context, const wsh_diag *diag) {
    (void)context;
    (void)diag;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const wsh_target *target = size ? wsh_generation_at(data[0] % 16) : NULL;
    for (wsh_strictness strictness = WSH_STRICT; target && strictness <= WSH_PERMISSIVE; strictness++) {
        wsh_diag diag;
        wsh_inst *inst = wsh_encode(target, (const char *)data + 1, size - 1, strictness,
                                    &(wsh_reporter){ignore, NULL}, &diag);
        if (!inst) continue;
        // Whatever is legal can be decoded.
        uint8_t bytes[WSH_MAX_INST_BYTES];
        wsh_inst *decoded = wsh_decode(target, bytes, wsh_inst_bytes(inst, bytes), &diag);
        if (!decoded && strictness == WSH_STRICT) abort();
        wsh_inst_free(decoded);
        wsh_inst_free(inst);
    }
    return 0;
}
