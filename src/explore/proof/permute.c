// ds_swizzle and the permutes, as terms.
#include "explore/proof/memory.h"

// The lane that a lane's pattern or address names, as 32 bits.
static const wsh_term *named_lane(const wsh_machine *machine, const wsh_memory_op *op, unsigned lane) {
    wsh_terms *terms = machine->terms;
    const wsh_wave *wave = machine->start->wave;
    if (op->traits->swizzles) return wsh_constant(terms, 32, wsh_permute_source(wave, op, lane));
    const unsigned bits = __builtin_ctz(wsh_permute_span(wave->target));
    const wsh_term *address = wsh_given(terms, wsh_lane_is_on(machine, lane),
                                        wsh_get_word(machine, &op->op.operands[WSH_ADDR], 0, lane));
    address = wsh_add(terms, address, wsh_constant(terms, 32, op->offset));
    return wsh_insert(terms, wsh_constant(terms, 32, lane), 0, wsh_slice(terms, address, 2, bits));
}

void wsh_step_permute(wsh_machine *machine, const wsh_memory_op *op) {
    if (!wsh_has_all_lanes(machine)) return;
    wsh_terms *terms = machine->terms;
    const unsigned lanes = machine->start->lanes;
    const bool sends = op->traits->permute == WSH_PERMUTE_send;
    const wsh_term *named[WSH_MAX_LANES], *data[WSH_MAX_LANES], *gives[WSH_MAX_LANES];
    for (unsigned lane = 0; lane < lanes; lane++) {
        gives[lane] = op->traits->permute == WSH_PERMUTE_fetch_any ? wsh_constant(terms, 1, 1)
                                                                   : wsh_lane_is_on(machine, lane);
        named[lane] = named_lane(machine, op, lane);
        data[lane] =
            wsh_given(terms, gives[lane], wsh_get_word(machine, &op->op.operands[WSH_DATA0], 0, lane));
    }
    for (unsigned to = 0; to < lanes; to++) {
        const wsh_term *result = wsh_constant(terms, 32, 0);
        for (unsigned from = 0; from < lanes; from++) {
            const wsh_term *is_named =
                wsh_eq(terms, named[sends ? from : to], wsh_constant(terms, 32, sends ? to : from));
            result = wsh_ite(terms, wsh_and(terms, is_named, gives[from]), data[from], result);
        }
        wsh_set_word(machine, &op->op.operands[WSH_DST], 0, to, wsh_lane_is_on(machine, to), result);
    }
}
