#include "explore/proof/machine.h"

void wsh_machine_step(wsh_machine *machine, const wsh_op *op) {
    wsh_give_up(machine->terms, 1, "%s is not modelled", wsh_inst_mnemonic(&op->inst));
}
