// A few instructions, prepared once to be run many times. Threads may share one.
#ifndef WSH_EXPLORE_SEQUENCE_H
#define WSH_EXPLORE_SEQUENCE_H

#include "emu/op.h"

#include <wavesh/explore.h>

typedef struct wsh_sequence {
    size_t count;
    wsh_op **ops;
    wsh_footprint *footprints;
    // What the footprints do not tell.
    bool reads_other_state;  // memory, a hardware register, its own address, or a register that M0 picks
    bool writes_other_state; // so only a whole copy of the wave undoes it
    const wsh_op *store;     // the first op that writes memory, or null
    bool uses_memory;
    bool branches;       // or ends the wave
    uint32_t final_mode; // if every op that sets MODE runs, and has a constant
} wsh_sequence;

// Prepares the code for waves that start as `wave` does. Returns null on failure.
wsh_sequence *wsh_sequence_new(const wsh_wave *wave, wsh_inst_list code, wsh_diag *diag);
void wsh_sequence_free(wsh_sequence *sequence);

// Fails if the sequence stores: global memory is the user's own, and is not put back between runs.
wsh_status wsh_sequence_check_repeatable(const wsh_sequence *sequence, wsh_diag *diag);

// Whether the sequence can go on after op `index` has returned `flow`. If not, wave->fault says why.
bool wsh_sequence_resumes(const wsh_sequence *sequence, size_t index, wsh_wave *wave, wsh_flow flow);

// Returns false with wave->fault saying why.
WSH_INLINE bool wsh_sequence_run(const wsh_sequence *sequence, wsh_wave *wave) {
    for (size_t i = 0; i < sequence->count; i++) {
        wsh_flow flow = sequence->ops[i]->run(wave, sequence->ops[i]);
        if (flow != WSH_FLOW_NEXT && !wsh_sequence_resumes(sequence, i, wave, flow)) return false;
    }
    return true;
}

// Makes a wave on which the sequence has run a copy of `start` again.
void wsh_sequence_undo(const wsh_sequence *sequence, wsh_wave *wave, wsh_wave *start);

// The words that hold a register: those of all its lanes. Not for SCC or MODE.
WSH_INLINE uint32_t *wsh_reg_storage(wsh_wave *wave, wsh_reg reg) {
    return wsh_reg_has_lanes(reg) ? wsh_reg_words(wave, reg) : wave->scalars + reg.index;
}

// Gives `wave` the register, in all lanes, as `from` has it.
void wsh_copy_reg(wsh_wave *wave, wsh_wave *from, wsh_reg reg);

const wsh_mode_field *wsh_mode_field_named(const wsh_target *target, const char *name); // or null

// One lane's value of a register of at most 64 bits.
uint64_t wsh_reg_value(const wsh_wave *wave, wsh_reg reg, unsigned lane);

#endif
