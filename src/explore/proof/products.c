// Multipliers are what solvers are worst at, and most rewrites only move them. So a claim is first put with
// every product in terms of one unknown function of two words. What holds for any such function holds for the
// real one.
#include "explore/proof/proof.h"

static wsh_bits multiply(const wsh_term *term, const wsh_bits *args) {
    (void)term;
    return args[0] * args[1];
}

// It commutes whatever the function is.
static const wsh_term *word_product(wsh_terms *terms, const wsh_term *x, const wsh_term *y) {
    static const wsh_primitive product = {"product", multiply, .is_free = true};
    const wsh_term *real = wsh_mul(terms, wsh_zext(terms, x, 64), wsh_zext(terms, y, 64));
    if (wsh_is_known(real) || x->kind == WSH_TERM_SEXT || y->kind == WSH_TERM_SEXT) return real;
    const wsh_term *either =
        wsh_and(terms, wsh_apply(terms, &product, NULL, 0, 64, 2, (const wsh_term *[]){x, y}),
                wsh_apply(terms, &product, NULL, 0, 64, 2, (const wsh_term *[]){y, x}));
    return wsh_and(terms, either, wsh_constant(terms, 64, wsh_largest(real)));
}

static const wsh_term *hide_product(void *context, const wsh_term *old, const wsh_term *rebuilt) {
    wsh_terms *terms = context;
    if (old->kind != WSH_TERM_MUL || rebuilt->kind != WSH_TERM_MUL || rebuilt->width > 64 ||
        wsh_is_known(rebuilt->args[1]))
        return rebuilt;
    const wsh_term *words[2][2];
    for (unsigned i = 0; i < 2; i++)
        for (unsigned half = 0; half < 2; half++)
            words[i][half] = wsh_slice(terms, wsh_zext(terms, rebuilt->args[i], 64), 32 * half, 32);
    const wsh_term *crossed = wsh_add(terms, word_product(terms, words[0][0], words[1][1]),
                                      word_product(terms, words[0][1], words[1][0]));
    const wsh_term *whole = wsh_add(terms, word_product(terms, words[0][0], words[1][0]),
                                    wsh_shl(terms, crossed, wsh_constant(terms, 8, 32)));
    return wsh_slice(terms, whole, 0, rebuilt->width);
}

const wsh_term *wsh_hide_products(wsh_terms *terms, const wsh_term *term) {
    return wsh_rewrite(terms, term, hide_product, terms);
}
