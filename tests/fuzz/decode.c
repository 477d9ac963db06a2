// One instruction's bytes, and everything that can be asked of it. The first byte picks the target.
#include <wavesh/wavesh.h>

static void ignore(void *context, const wsh_diag *diag) {
    (void)context;
    (void)diag;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const wsh_target *target = size ? wsh_generation_at(data[0] % 16) : NULL;
    wsh_diag diag;
    wsh_inst *inst = target ? wsh_decode(target, data + 1, size - 1, &diag) : NULL;
    if (!inst) return 0;
    wsh_inst_check(inst, &(wsh_reporter){ignore, NULL});
    wsh_field_info field;
    for (size_t index = 0; wsh_inst_field_at(inst, index, &field);) index++;
    wsh_operand_info operand;
    for (size_t index = 0; wsh_inst_operand_at(inst, index, &operand);) index++;
    wsh_inst_free(inst);
    return 0;
}
