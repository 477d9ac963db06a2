// SMT-LIB text: scripts from terms, and values from a solver's model.
#ifndef WSH_EXPLORE_PROOF_SMT_H
#define WSH_EXPLORE_PROOF_SMT_H

#include "explore/proof/term.h"

// Appends a script that asks whether the bit `assertion` can be set, and if so for the values of `wanted`. It
// names each term once, and every primitive in it is uninterpreted. Returns false when memory is short.
bool wsh_smt_script(wsh_terms *terms, const wsh_term *assertion, wsh_term_list wanted, wsh_chars *text);

// Reads the next value of the reply to such a script, and moves `text` past it. False if there is none.
bool wsh_smt_read_value(const char **text, wsh_bits *value);

#endif
