// Trying a term on many inputs: random ones, or all.
#ifndef WSH_EXPLORE_PROOF_POINTS_H
#define WSH_EXPLORE_PROOF_POINTS_H

#include "base/random.h"
#include "explore/proof/solver.h"

// A term laid out to be evaluated again and again.
typedef struct wsh_circuit {
    wsh_term_list parts; // the term is the last
    uint32_t *operands;  // their places in `parts`, for one part after another
} wsh_circuit;

// False after giving up. Release it either way.
bool wsh_circuit_init(wsh_circuit *circuit, wsh_terms *terms, const wsh_term *term);
void wsh_circuit_release(wsh_circuit *circuit);

// `values` has a place for each part, of which the variables' are filled in. Returns the last.
wsh_bits wsh_circuit_run(const wsh_circuit *circuit, wsh_bits *values);

// Gives the variables values of the kinds at which code changes its behaviour.
void wsh_circuit_draw(const wsh_circuit *circuit, wsh_random *random, wsh_bits *values);

// The bits of a variable that the circuit looks at.
wsh_bits wsh_bits_read(const wsh_circuit *circuit, const wsh_term *variable);

// How many bits the term depends on; more than WSH_MAX_WIDTH if that is many, or it reads memory.
unsigned wsh_input_bits(const wsh_circuit *circuit);

// Each answers a query, and fills in the model after WSH_SAT. The first takes a few milliseconds, and never
// gives WSH_UNSAT. The second is for a circuit of at most 32 input bits.
wsh_answer wsh_try_some(const wsh_query *query, uint64_t seed, wsh_model *model);
wsh_answer wsh_try_all(const wsh_query *query, const wsh_circuit *circuit, unsigned threads,
                       wsh_model *model);

#endif
