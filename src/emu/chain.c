// The hot loop, for each wave size: see chain.h.
#include "emu/chain.h"

#include "emu/valu/enter.h"

WSH_INLINE wsh_flow run_chain(wsh_wave *wave, wsh_op **op, uint64_t steps, size_t lanes) {
    wsh_op *at = *op;
    uint64_t left = steps;
    wsh_flow flow;
    for (;;) {
        while (wsh_ran_directly(wave, at, lanes)) {
            flow = WSH_FLOW_NEXT;
            if (!--left || !at->next) goto end;
            at = at->next;
        }
        flow = wsh_enter_other(wave, at);
        wsh_op *next = wsh_linked_op(wave, at, flow);
        if (!--left || !next) break;
        at = next;
    }
end:
    wave->steps += steps - left - 1;
    *op = at;
    return flow;
}

wsh_flow WSH_PER_HOST(wsh_run_chain)(wsh_wave *wave, wsh_op **op, uint64_t steps) {
    return wave->lanes == 32 ? run_chain(wave, op, steps, 32) : run_chain(wave, op, steps, 64);
}
