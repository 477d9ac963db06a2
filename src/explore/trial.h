// One thread's means of trying inputs: a wave that holds them, and a wave for each side to run on.
#ifndef WSH_EXPLORE_TRIAL_H
#define WSH_EXPLORE_TRIAL_H

#include "explore/problem.h"

typedef struct wsh_trial {
    const wsh_problem *problem;
    wsh_wave *start, *waves[2];
    // After WSH_DIFFERENT: where. After WSH_FAULTED: why.
    size_t output;
    unsigned lane;
    const wsh_diag *fault;
} wsh_trial;

typedef enum wsh_outcome { WSH_SAME, WSH_DIFFERENT, WSH_FAULTED } wsh_outcome;

// Returns false when memory is short. The trial must be released either way.
bool wsh_trial_init(wsh_trial *trial, const wsh_problem *problem, const wsh_wave *wave);
void wsh_trial_release(wsh_trial *trial);

// Runs both sides from `start` and compares their outputs.
wsh_outcome wsh_trial_run(wsh_trial *trial);
wsh_outcome wsh_trial_compare(wsh_trial *trial); // the second step alone

// Goes on from a trial that has just found no difference, counting the low 16 bits of the first variable up
// through all their values, a lane or a run at a time. It stops at the first run that it cannot show to be
// the same, and returns how many values came before that run. `from` is the value that was just tried.
typedef uint32_t wsh_count_up_fn(wsh_trial *trial, uint32_t from);
WSH_DECLARE_PER_HOST(wsh_count_up_fn, wsh_trial_count_up);

enum { WSH_COUNTED_VALUES = 1 << 16 };

#endif
