#include "explore/proof/machine.h"

void wsh_machine_run(wsh_machine *machine, const wsh_sequence *code) {
    for (size_t i = 0; i < code->count; i++) wsh_machine_step(machine, code->ops[i]);
}

bool wsh_replay(const wsh_sequence *code, wsh_wave *wave) { return wsh_sequence_run(code, wave); }
