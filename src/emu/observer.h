// Breakpoints, history, checks and hooks watch a wave through observers. A wave without any runs in a loop
// that knows nothing of them.
#ifndef WSH_EMU_OBSERVER_H
#define WSH_EMU_OBSERVER_H

#include "emu/memory/memory.h"
#include "emu/op.h"

#include <wavesh/memory.h>

typedef enum wsh_access_kind { WSH_LOAD, WSH_STORE, WSH_ATOMIC } wsh_access_kind;

WSH_INLINE const char *wsh_access_verb(wsh_access_kind kind) {
    return (const char *[]){[WSH_LOAD] = "loads", [WSH_STORE] = "stores", [WSH_ATOMIC] = "updates"}[kind];
}

// One memory access by some lanes, told after it has been found in bounds and before it happens. An
// instruction may make several: ds_load_2addr, or a flat access whose lanes reach different spaces.
typedef struct wsh_access {
    wsh_access_kind kind;
    wsh_space space;
    bool scalar;               // then it has lane 0 alone
    bool is_dwords;            // if set, the size and all addresses are multiples of 4
    unsigned size;             // bytes for each lane
    uint64_t lanes;            // a bit for each that takes part
    const uint64_t *addresses; // by lane; in LDS and in wave->scratch, offsets from the start
    wsh_reg data;              // the registers loaded or stored; 0 dwords for a load into LDS
    uint64_t start, end;       // all its bytes lie between these
} wsh_access;

// The commonest access in brief: a load from LDS, whose one or two pieces each start at a base plus the
// lane's offset.
typedef struct wsh_lds_load {
    unsigned size, piece_count;
    uint32_t bases[2];
    uint32_t least, most; // of the offsets
    uint64_t lanes;
    const uint32_t *offsets;
} wsh_lds_load;

// The limits of LDS. Past the first, an access still works. Past the others, loads give 0 and stores are
// dropped.
typedef enum wsh_lds_bound { WSH_LDS_REQUEST, WSH_LDS_ALLOCATION, WSH_LDS_M0 } wsh_lds_bound;

// The first lane of an instruction whose access passes one of them.
typedef struct wsh_lds_overrun {
    wsh_access_kind kind;
    wsh_lds_bound bound;
    unsigned lane, size;
    uint64_t address;
} wsh_lds_overrun;

// Any callback may be null. Embed this as the first member of the observer's own state.
struct wsh_observer {
    // Returning false pauses the wave: before the op has run, or after it.
    bool (*before)(wsh_observer *observer, wsh_wave *wave, const wsh_op *op);
    bool (*after)(wsh_observer *observer, wsh_wave *wave, const wsh_op *op, wsh_flow flow);
    void (*access)(wsh_observer *observer, wsh_wave *wave, const wsh_op *op, const wsh_access *access);
    void (*lds_overrun)(wsh_observer *observer, const wsh_lds_overrun *overrun);
    // wsh_wave_set has given a register a value in these lanes. After wsh_wave_restore, `reg` is all zeros.
    void (*assigned)(wsh_observer *observer, wsh_wave *wave, wsh_reg reg, uint64_t lanes);
    void (*freed)(wsh_observer *observer, wsh_wave *wave); // the wave is about to go
    // Stands in for the run loop, `before` and `after`, as a wsh_chain_runner. It is for an observer that is
    // alone, never pauses or moves the wave, and need not hear of a load whose lanes all reach global memory.
    wsh_flow (*run)(wsh_observer *observer, wsh_wave *wave, wsh_op **op, uint64_t steps);
    // Such an observer may be offered a load in brief. If it returns true, it is not told of those accesses.
    bool (*takes_lds_load)(wsh_observer *observer, const wsh_lds_load *load);
    wsh_observer *next;
};

// Whether anything must hear of an access. The moments of a memory need the stores of all its waves.
WSH_INLINE bool wsh_access_is_observed(const wsh_wave *wave, wsh_access_kind kind, wsh_space space) {
    if (space != WSH_SPACE_GLOBAL) return wave->observers;
    return kind == WSH_LOAD ? wave->observers && !wave->observers->run
                            : wave->observers || wave->memory->moments;
}

static inline void wsh_observe_access(wsh_wave *wave, const wsh_op *op, const wsh_access *access) {
    if (access->kind != WSH_LOAD && access->space == WSH_SPACE_GLOBAL && wave->memory->moments)
        wsh_tell_of_store(wave->memory, access, wsh_moments_listener(wave->memory));
    for (wsh_observer *observer = wave->observers; observer; observer = observer->next)
        if (observer->access) observer->access(observer, wave, op, access);
}

static inline void wsh_observe_lds_overrun(const wsh_wave *wave, const wsh_lds_overrun *overrun) {
    for (wsh_observer *observer = wave->observers; observer; observer = observer->next)
        if (observer->lds_overrun) observer->lds_overrun(observer, overrun);
}

static inline void wsh_observe_assignment(wsh_wave *wave, wsh_reg reg, uint64_t lanes) {
    for (wsh_observer *observer = wave->observers; observer; observer = observer->next)
        if (observer->assigned) observer->assigned(observer, wave, reg, lanes);
}

#endif
