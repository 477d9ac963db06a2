// The question that `equiv` asks: two sequences, the inputs that they read and the outputs to compare.
#ifndef WSH_EXPLORE_PROBLEM_H
#define WSH_EXPLORE_PROBLEM_H

#include "base/containers.h"
#include "explore/edges.h"
#include "explore/sequence.h"
#include "explore/tolerance.h"

enum { WSH_MAX_CODE_EDGES = 24 }; // from the constants in the code
enum { WSH_MOST_EXHAUSTIVE_BITS = 32 };

WSH_INLINE double wsh_time_limit(const wsh_equiv_options *options) {
    return options->time_limit > 0 ? options->time_limit : WSH_DEFAULT_TIME_LIMIT;
}

// An input of at most 64 bits. No two overlap.
typedef struct wsh_variable {
    wsh_use use;
    wsh_packing packing;
    unsigned bits;
    bool per_lane;                   // a vector register, or a mask with a bit for each lane
    const wsh_fp_format *entries[2]; // what a matrix instruction of each side takes it for, or null
    size_t edge_count;
    uint64_t edges[WSH_MAX_EDGES + WSH_MAX_CODE_EDGES];
} wsh_variable;

// A float that a side has computed, in the data of one of its stores.
typedef struct wsh_stored_float {
    const wsh_op *store;
    unsigned first_byte;
    const wsh_fp_format *format;
} wsh_stored_float;

typedef struct wsh_problem {
    wsh_sequence *sides[2];
    size_t variable_count;
    wsh_variable variables[WSH_MAX_COMPARED]; // vector registers, then masks, then scalars
    wsh_use_list written;                     // by either side, a whole value of at most 64 bits each
    wsh_use_list outputs, uncompared;
    bool lanes_independent; // so each lane can try an input of its own
    wsh_tolerance tolerance;
    WSH_LIST(wsh_stored_float) stored_floats; // empty unless there is a tolerance
    bool active_lanes_only;
    struct wsh_precondition *condition; // or null
} wsh_problem;

#define wsh_interrupted(diag) wsh_fail_as(diag, WSH_INTERRUPTED, "interrupted before a verdict")

// Returns null on failure.
wsh_problem *wsh_problem_new(const wsh_wave *wave, const wsh_inst_list sides[2],
                             const wsh_equiv_options *options, wsh_diag *diag);
void wsh_problem_free(wsh_problem *problem);

// Whether a register starts a trial with random contents. Those that steer execution do not.
WSH_INLINE bool wsh_takes_noise(wsh_reg reg) {
    return wsh_reg_has_lanes(reg) || (reg.file == WSH_REG_SCALAR && reg.index < WSH_SLOT_M0);
}

void wsh_variable_set(const wsh_variable *variable, wsh_wave *wave, unsigned lane, uint64_t value);
uint64_t wsh_variable_get(const wsh_variable *variable, const wsh_wave *wave, unsigned lane);

#endif
