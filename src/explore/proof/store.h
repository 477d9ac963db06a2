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
const wsh_term **wsh_term_memo(wsh_terms *terms, const void *topic, const wsh_term *x, uint64_t detail);

// Bounds the recursion of the simplifier. After a descent that was allowed, ascend.
bool wsh_descend(wsh_terms *terms);
void wsh_ascend(wsh_terms *terms);

// The two as one term that is no concatenation, or null.
const wsh_term *wsh_join(wsh_terms *terms, const wsh_term *high, const wsh_term *low);

// How many low bits are enough to sign-extend it from.
unsigned wsh_signed_width(wsh_terms *terms, const wsh_term *x);

// Where the highest piece of a concatenation starts; 0 for any other term.
WSH_INLINE unsigned wsh_seam(const wsh_term *x) { return x->kind == WSH_TERM_CONCAT ? x->args[1]->width : 0; }

// For an operation that commutes: the older first, and a constant last.
WSH_INLINE void wsh_put_in_order(const wsh_term **x, const wsh_term **y) {
    const wsh_term *first = *x;
    if (wsh_is_known(*y) || (!wsh_is_known(first) && first->id < (*y)->id)) return;
    *x = *y;
    *y = first;
}

#endif
