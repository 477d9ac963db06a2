// What the builders need of the store.
#ifndef WSH_EXPLORE_PROOF_STORE_H
#define WSH_EXPLORE_PROOF_STORE_H

#include "explore/proof/term.h"

// The term as it is asked for, or a constant if all its bits are known. Absent operands are null.
const wsh_term *wsh_make(wsh_terms *terms, wsh_term_kind kind, unsigned width, unsigned low,
                         const wsh_term *x, const wsh_term *y, const wsh_term *z);

// Sets `zeros` and `ones` from those of the operands.
void wsh_infer_bits(wsh_term *term);

// A place to remember a result that depends only on these, which starts as null. It is null after giving up.
const wsh_term **wsh_memo(wsh_terms *terms, const void *topic, const wsh_term *x, uint64_t detail);

#endif
