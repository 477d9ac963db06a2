// Running an op with one indirect call. A vector op's is the call of its loop, so its runner is found from
// its shape and called by name. Only for lane_sources.
#ifndef WSH_EMU_VALU_ENTER_H
#define WSH_EMU_VALU_ENTER_H

#include "emu/valu/family.h"

#define wsh_run_by_shape WSH_PER_HOST(wsh_run_by_shape)

// Does what the `run` of an op that has a shape does.
wsh_runner wsh_run_by_shape;

WSH_INLINE bool wsh_all_lanes_are_on(const wsh_wave *wave, size_t lanes) {
    return (lanes == 64 ? wsh_get_pair(wave, WSH_SLOT_EXEC) : wave->scalars[WSH_SLOT_EXEC]) ==
           wsh_ones(lanes);
}

// Returns the lanes that the loop has flagged. If there are any, no source has changed.
WSH_INLINE uint64_t wsh_loop_directly(wsh_wave *wave, const wsh_valu_op *op, size_t lanes) {
    uint32_t *vectors = wave->vectors;
    return op->loop(vectors + op->destination, vectors + op->fetches[0].origin,
                    vectors + op->fetches[1].origin, vectors + op->fetches[2].origin, &op->rules, lanes);
}

// Runs an op of the commonest shape in place. Returns false, with no source changed, if that is not enough.
WSH_INLINE bool wsh_ran_directly(wsh_wave *wave, const wsh_op *op, size_t lanes) {
    return __builtin_expect(op->shape == WSH_SHAPE_DIRECT && wsh_all_lanes_are_on(wave, lanes) &&
                                !wsh_loop_directly(wave, (const wsh_valu_op *)op, lanes),
                            1);
}

WSH_INLINE wsh_flow wsh_enter_other(wsh_wave *wave, const wsh_op *op) {
    return op->shape ? wsh_run_by_shape(wave, op) : op->run(wave, op);
}

WSH_INLINE wsh_flow wsh_enter_op(wsh_wave *wave, const wsh_op *op, size_t lanes) {
    return wsh_ran_directly(wave, op, lanes) ? WSH_FLOW_NEXT : wsh_enter_other(wave, op);
}

#endif
