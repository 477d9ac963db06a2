// Proving in every mode tries one mode of each view, so the emulator must not tell two of one view apart.
#include "explore/modes.h"
#include "test.h"

#include "../valu/variety.h"

#include <stdlib.h>

static unsigned compared;

static uint64_t run_in(wsh_wave *wave, const wsh_inst *inst, uint32_t mode, snapshot *before,
                       snapshot *after) {
    transfer(wave, before, false);
    wsh_set_mode(wave, mode);
    wsh_op *op = wsh_op_new(wave, inst, 0);
    if (!op) abort();
    op->run(wave, op);
    transfer(wave, after, true);
    const uint64_t view = wsh_view_of_mode(op);
    free(op);
    return view;
}

static void check_views(wsh_wave *wave, const wsh_inst *inst) {
    static const unsigned bits[] = {
        0, 1, 2, 3, 4, 5, 6, 7, WSH_MODE_DX10_CLAMP, WSH_MODE_IEEE, WSH_MODE_FP16_OVFL};
    static snapshot before, usual, other;
    const uint32_t mode = wave->context.mode;
    transfer(wave, &before, true);
    const uint64_t view = run_in(wave, inst, mode, &before, &usual);
    for (unsigned trial = 0; trial < 2; trial++) {
        const uint32_t changed = mode ^ 1U << bits[any(WSH_COUNT(bits))];
        if (run_in(wave, inst, changed, &before, &other) != view) continue;
        compared++;
        CHECK(memcmp(&usual, &other, sizeof usual) == 0, "%s on %s differs in modes %#x and %#x",
              wsh_inst_mnemonic(inst), wave->target->name, mode, changed);
    }
}

static void modes_of_one_view_give_the_same(void) {
    try_every_opcode(check_views);
    CHECK(compared > 10000, "only %u pairs were compared", compared);
}

int main(void) { RUN(modes_of_one_view_give_the_same); }
