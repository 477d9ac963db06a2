// The hot loop, which follows the links between ops and makes one indirect call for each.
#ifndef WSH_EMU_CHAIN_H
#define WSH_EMU_CHAIN_H

#include "emu/op.h"

// The op that is linked to one that has just returned `flow`, or null if the next has to be looked up.
WSH_INLINE wsh_op *wsh_linked_op(const wsh_wave *wave, const wsh_op *op, wsh_flow flow) {
    if (__builtin_expect(flow == WSH_FLOW_NEXT, 1)) return op->next;
    wsh_op *target = flow == WSH_FLOW_JUMP ? op->jumped_to : NULL;
    return target && wsh_op_suits(target, wave) ? target : NULL;
}

// Runs from `*op` for at most `steps` ops, and leaves the last one in `*op`. The wave's step count and
// program counter are then right but for that one.
typedef wsh_flow wsh_chain_runner(wsh_wave *wave, wsh_op **op, uint64_t steps);
WSH_DECLARE_PER_HOST(wsh_chain_runner, wsh_run_chain);

#endif
