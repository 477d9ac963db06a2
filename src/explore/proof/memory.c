#include "explore/proof/machine.h"

void wsh_step_memory(wsh_machine *machine, const wsh_op *op) {
    wsh_give_up(machine->terms, 1, "%s is not modelled", wsh_inst_mnemonic(&op->inst));
}

const wsh_term *wsh_memory_differs(const wsh_machine *a, const wsh_machine *b) {
    (void)b;
    return wsh_constant(a->terms, 1, 0);
}

bool wsh_replay_with_memory(const wsh_machine ends[2], wsh_model *model, wsh_sequence *const sides[2],
                            wsh_wave *wave, wsh_wave *const after[2], bool *differs) {
    (void)ends, (void)model, (void)wave;
    *differs = false;
    return wsh_replay(sides[0], after[0]) && wsh_replay(sides[1], after[1]);
}
