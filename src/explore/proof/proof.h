// One attempt at a proof, with one symbolic lane or with all.
#ifndef WSH_EXPLORE_PROOF_PROOF_H
#define WSH_EXPLORE_PROOF_PROOF_H

#include "explore/problem.h"
#include "explore/proof/condition.h"

// A bit that is set where an output differs. A proof shows that none can be.
typedef struct wsh_claim {
    const wsh_term *fails;
    const wsh_use *output; // null for memory
    bool lane_is_off;      // it is the case of the one lane in which that starts off
    bool is_closed;
} wsh_claim;

typedef struct wsh_proof {
    const wsh_problem *problem;
    const wsh_equiv_options *options;
    const wsh_wave *usual; // has the values for inputs that do not matter, which meet the condition
    double deadline;
    wsh_verdict *verdict;
    wsh_diag *diag;

    wsh_start start;
    wsh_machine ends[2];
    WSH_LIST(wsh_claim) claims;
} wsh_proof;

// explore/equiv.c

// Gives the wave values that meet the condition. Fails if there are none, as every rewrite would be right.
wsh_status wsh_meet_condition(wsh_proof *proof, wsh_wave *wave);

// prove.c

// Sets the verdict's conclusion, with its method or its reason. Of the proof, only what precedes `start` is
// needed.
wsh_status wsh_prove(wsh_proof *proof);

// A query that has the time that is left, but at most `seconds`, and reports progress.
wsh_query wsh_query_for(wsh_proof *proof, wsh_terms *terms, const wsh_term *assertion, double seconds);

// claims.c

// Runs both sides, and lists the claims that simplification has left open.
void wsh_make_claims(wsh_proof *proof);

// A bit that is set where any claim fails.
const wsh_term *wsh_any_claim_fails(wsh_proof *proof);

// The term, with the conditions and the definitions of auxiliary variables that bear on it.
const wsh_term *wsh_with_assumptions(wsh_proof *proof, const wsh_term *term);

// The same for a wave whose lanes are all alike, which needs no auxiliary variable.
const wsh_term *wsh_with_lanes_alike(wsh_proof *proof, const wsh_term *term);

// counterexample.c

// Replays a model of the assertion on the emulator. If the sides differ, it refutes the verdict.
wsh_status wsh_refute(wsh_proof *proof, const wsh_term *assertion, wsh_model *model, bool lane_is_off);

// products.c

// A term that can be set if this one can, with an unknown function in place of multiplication.
const wsh_term *wsh_hide_products(wsh_terms *terms, const wsh_term *term);

// merge.c

// Simplifies a claim by proving parts of it equal, in at most half of the time that is left.
wsh_status wsh_merge_equal_parts(wsh_proof *proof, wsh_claim *claim, const wsh_circuit *circuit);

// exhaust.c

// Whether the emulator, which is many times as fast as terms, can try every input of a claim.
bool wsh_can_exhaust(const wsh_proof *proof, const wsh_claim *claim, const wsh_circuit *circuit);

// Closes the claim, or refutes the verdict, or does neither in time.
wsh_status wsh_exhaust(wsh_proof *proof, wsh_claim *claim, const wsh_circuit *circuit);

#endif
