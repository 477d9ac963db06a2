// The builders.
#include "explore/proof/store.h"

#define T const wsh_term *
T wsh_not(wsh_terms *terms, T x) { return wsh_make(terms, WSH_TERM_NOT, x->width, 0, x, NULL, NULL); }
#define BINARY(name, kind, width)                                                                            \
    T name(wsh_terms *terms, T x, T y) { return wsh_make(terms, kind, width, 0, x, y, NULL); }
BINARY(wsh_and, WSH_TERM_AND, x->width)
BINARY(wsh_or, WSH_TERM_OR, x->width)
BINARY(wsh_xor, WSH_TERM_XOR, x->width)
BINARY(wsh_add, WSH_TERM_ADD, x->width)
BINARY(wsh_mul, WSH_TERM_MUL, x->width)
BINARY(wsh_udiv, WSH_TERM_UDIV, x->width)
BINARY(wsh_eq, WSH_TERM_EQ, 1)
BINARY(wsh_ult, WSH_TERM_ULT, 1)
BINARY(wsh_slt, WSH_TERM_SLT, 1)
BINARY(wsh_concat, WSH_TERM_CONCAT, x->width + y->width)
T wsh_sub(wsh_terms *terms, T x, T y) { return wsh_not(terms, wsh_add(terms, wsh_not(terms, x), y)); }
T wsh_ite(wsh_terms *terms, T condition, T x, T y) {
    return wsh_make(terms, WSH_TERM_ITE, x->width, 0, condition, x, y);
}
T wsh_slice(wsh_terms *terms, T x, unsigned low, unsigned width) {
    return width == x->width ? x : wsh_make(terms, WSH_TERM_EXTRACT, width, low, x, NULL, NULL);
}
T wsh_zext(wsh_terms *terms, T x, unsigned width) {
    return width <= x->width ? wsh_slice(terms, x, 0, width)
                             : wsh_concat(terms, wsh_constant(terms, width - x->width, 0), x);
}
T wsh_sext(wsh_terms *terms, T x, unsigned width) {
    return width <= x->width ? wsh_slice(terms, x, 0, width)
                             : wsh_make(terms, WSH_TERM_SEXT, width, 0, x, NULL, NULL);
}
static T shift(wsh_terms *terms, wsh_term_kind kind, T x, T count) {
    const unsigned width = WSH_MAX(x->width, count->width);
    T wide = (kind == WSH_TERM_ASHR ? wsh_sext : wsh_zext)(terms, x, width);
    return wsh_slice(terms, wsh_make(terms, kind, width, 0, wide, wsh_zext(terms, count, width), NULL), 0,
                     x->width);
}
T wsh_shl(wsh_terms *terms, T x, T count) { return shift(terms, WSH_TERM_SHL, x, count); }
T wsh_lshr(wsh_terms *terms, T x, T count) { return shift(terms, WSH_TERM_LSHR, x, count); }
T wsh_ashr(wsh_terms *terms, T x, T count) { return shift(terms, WSH_TERM_ASHR, x, count); }
T wsh_insert(wsh_terms *terms, T x, unsigned low, T field) {
    const unsigned end = low + field->width;
    if (low) field = wsh_concat(terms, field, wsh_slice(terms, x, 0, low));
    return end < x->width ? wsh_concat(terms, wsh_slice(terms, x, end, x->width - end), field) : field;
}
T wsh_rebuild(wsh_terms *terms, T term, T const *args) {
    if (term->primitive)
        return wsh_apply(terms, term->primitive, term->parameters, 0, term->width, term->arg_count, args);
    if (!term->arg_count) return term;
    return wsh_make(terms, term->kind, term->width, (unsigned)term->value, args[0],
                    term->arg_count > 1 ? args[1] : NULL, term->arg_count > 2 ? args[2] : NULL);
}
