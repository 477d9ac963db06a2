// A precondition, such as `v1 < 0x1000000 and v2 & 3 == 0`. It has Lua's operators and precedence, over
// integers of 128 bits. Registers are unsigned, and it holds in every lane. Threads may share one.
#ifndef WSH_EXPLORE_PROOF_CONDITION_H
#define WSH_EXPLORE_PROOF_CONDITION_H

#include "explore/proof/inputs.h"
#include "explore/proof/points.h"

typedef struct wsh_precondition {
    wsh_start start; // has its variables, for one lane
    const wsh_term *term;
    wsh_circuit circuit;
} wsh_precondition;

// Returns null on failure.
wsh_precondition *wsh_condition_new(const wsh_wave *wave, const char *text, wsh_diag *diag);
void wsh_condition_free(wsh_precondition *condition);

bool wsh_condition_holds(const wsh_precondition *condition, const wsh_wave *wave, unsigned lane);
bool wsh_condition_holds_throughout(const wsh_precondition *condition, const wsh_wave *wave);

// Before a machine runs: fixes the bits that the condition decides, and adds its conjuncts to
// `start->conditions`.
void wsh_assume_condition(const wsh_precondition *condition, wsh_start *start);

// parse.c
enum { WSH_MAX_CONDITION_TERMS = 2048 };
wsh_status wsh_parse_condition(wsh_start *start, const char *text, const wsh_term **term, wsh_diag *diag);

#endif
