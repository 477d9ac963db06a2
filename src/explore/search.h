// The search for an input on which two sequences differ, on the emulator and with all lanes on.
#ifndef WSH_EXPLORE_SEARCH_H
#define WSH_EXPLORE_SEARCH_H

#include "explore/problem.h"

typedef struct wsh_effort {
    uint64_t samples;         // of code that is cheap to run, unless the options give a number
    unsigned exhaustive_bits; // it tries all inputs if they have no more
    double deadline;          // as wsh_seconds() gives it
} wsh_effort;

// A search has no memory of its own to vary or to put back, and runs code straight through.
WSH_INLINE bool wsh_can_search(const wsh_problem *problem) {
    const wsh_sequence *a = problem->sides[0], *b = problem->sides[1];
    return !a->uses_memory && !b->uses_memory && !a->branches && !b->branches;
}

// Fills in the verdict's inputs, and their number of bits.
void wsh_describe_inputs(const wsh_problem *problem, const wsh_wave *wave, wsh_verdict *verdict);

// Fills in the rest of what a verdict says of a search.
wsh_status wsh_search(const wsh_problem *problem, const wsh_wave *wave, const wsh_equiv_options *options,
                      wsh_effort effort, wsh_verdict *verdict, wsh_diag *diag);

// Refutes the verdict with what a search has found, if that meets the condition in all lanes; else frees it.
void wsh_adopt_counterexample(const wsh_problem *problem, const wsh_verdict *found, wsh_verdict *verdict);

#endif
