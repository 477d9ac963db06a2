// Asking an SMT solver whether a bit can be set.
#ifndef WSH_EXPLORE_PROOF_SOLVER_H
#define WSH_EXPLORE_PROOF_SOLVER_H

#include "explore/proof/term.h"

typedef enum wsh_answer { WSH_UNSAT, WSH_SAT, WSH_UNDECIDED, WSH_CANCELLED } wsh_answer;

typedef struct wsh_query {
    wsh_terms *terms;
    const wsh_term *assertion;
    double seconds;
    bool (*carries_on)(void *context); // asked several times a second; false cancels the query
    void *context;
} wsh_query;

typedef struct wsh_reply {
    // After WSH_SAT: the assertion's variables, and its applications of free primitives. The caller starts it
    // as zeros, and releases it.
    wsh_model model;
    const char *solver; // the one that answered: "z3"
    char reason[200];   // after WSH_UNDECIDED
} wsh_reply;

// WSH_UNSAT is a proof. It may try primitives as uninterpreted functions first.
wsh_answer wsh_solve(const wsh_query *query, wsh_reply *reply);

// Appends the query as an SMT-LIB script. Returns false when memory is short.
bool wsh_write_smt(wsh_terms *terms, const wsh_term *assertion, wsh_chars *text);

#endif
