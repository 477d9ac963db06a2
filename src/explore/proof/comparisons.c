// Building comparisons, at the least width that decides them and with any constant on the right.
#include "explore/proof/store.h"

static const wsh_term *equal_pieces(wsh_terms *terms, const wsh_term *x, const wsh_term *y, unsigned seam) {
    const unsigned rest = x->width - seam;
    return wsh_and(terms, wsh_eq(terms, wsh_slice(terms, x, seam, rest), wsh_slice(terms, y, seam, rest)),
                   wsh_eq(terms, wsh_slice(terms, x, 0, seam), wsh_slice(terms, y, 0, seam)));
}

// Null if there is nothing simpler.
static const wsh_term *equal_to_constant(wsh_terms *terms, const wsh_term *x, const wsh_term *y) {
    switch (x->kind) {
    case WSH_TERM_NOT: return wsh_eq(terms, x->args[0], wsh_not(terms, y));
    case WSH_TERM_SEXT:
        if (!wsh_is_zero(y) && !wsh_is_ones(y)) return wsh_constant(terms, 1, 0);
        return y->value ? x->args[0] : wsh_not(terms, x->args[0]);
    case WSH_TERM_XOR: return wsh_is_zero(y) ? wsh_eq(terms, x->args[0], x->args[1]) : NULL;
    case WSH_TERM_ADD:
        return wsh_is_known(x->args[1]) ? wsh_eq(terms, x->args[0], wsh_sub(terms, y, x->args[1])) : NULL;
    case WSH_TERM_ITE:
        if (!wsh_is_known(x->args[1]) || !wsh_is_known(x->args[2])) return NULL;
        return wsh_ite(terms, x->args[0], wsh_eq(terms, x->args[1], y), wsh_eq(terms, x->args[2], y));
    default: return NULL;
    }
}

static const wsh_term *equal_otherwise(wsh_terms *terms, const wsh_term *x, const wsh_term *y) {
    const unsigned seam = WSH_MAX(wsh_seam(x), wsh_seam(y));
    if (seam) return equal_pieces(terms, x, y, seam);
    if (wsh_is_known(y)) return equal_to_constant(terms, x, y);
    if (x->kind != y->kind) return NULL;
    if (x->kind == WSH_TERM_NOT || x->kind == WSH_TERM_SEXT) return wsh_eq(terms, x->args[0], y->args[0]);
    if (x->kind != WSH_TERM_ITE || x->args[0] != y->args[0]) return NULL;
    if (x->args[1] != y->args[1] && x->args[2] != y->args[2]) return NULL;
    return wsh_ite(terms, x->args[0], wsh_eq(terms, x->args[1], y->args[1]),
                   wsh_eq(terms, x->args[2], y->args[2]));
}

const wsh_term *wsh_eq(wsh_terms *terms, const wsh_term *x, const wsh_term *y) {
    if (x == y || x->ones & y->zeros || x->zeros & y->ones) return wsh_constant(terms, 1, x == y);
    if (x->width == 1) return wsh_not(terms, wsh_xor(terms, x, y));
    wsh_put_in_order(&x, &y);
    const wsh_term *simpler = NULL;
    if (wsh_descend(terms)) {
        simpler = equal_otherwise(terms, x, y);
        wsh_ascend(terms);
    }
    return simpler ? simpler : wsh_make(terms, WSH_TERM_EQ, 1, 0, x, y, NULL);
}

const wsh_term *wsh_ult(wsh_terms *terms, const wsh_term *x, const wsh_term *y) {
    const unsigned width = x->width;
    if (x == y || x->ones >= wsh_largest(y)) return wsh_constant(terms, 1, 0);
    if (wsh_largest(x) < y->ones) return wsh_constant(terms, 1, 1);
    if (wsh_is_known(x)) return wsh_not(terms, wsh_ult(terms, y, wsh_constant(terms, width, x->value + 1)));
    const wsh_bits shared = (x->zeros & y->zeros) | (x->ones & y->ones);
    const unsigned used = wsh_bit_length(~shared & wsh_all_ones(width));
    if (used < width) return wsh_ult(terms, wsh_slice(terms, x, 0, used), wsh_slice(terms, y, 0, used));
    if (width == 1) return wsh_and(terms, wsh_not(terms, x), y);
    if (wsh_is_ones(y)) return wsh_not(terms, wsh_eq(terms, x, y));
    if (wsh_is_known(y) && !(y->value & (y->value - 1))) {
        const unsigned low = wsh_trailing_zeros(y->value, width);
        return wsh_not(terms, wsh_any(terms, wsh_slice(terms, x, low, width - low)));
    }
    return wsh_make(terms, WSH_TERM_ULT, 1, 0, x, y, NULL);
}

const wsh_term *wsh_slt(wsh_terms *terms, const wsh_term *x, const wsh_term *y) {
    const unsigned width = x->width;
    if (x == y) return wsh_constant(terms, 1, 0);
    if (wsh_is_zero(y)) return wsh_sign(terms, x);
    const wsh_term *x_sign = wsh_sign(terms, x), *y_sign = wsh_sign(terms, y);
    if (x_sign == y_sign) return wsh_ult(terms, x, y);
    if (wsh_is_known(x_sign) && wsh_is_known(y_sign)) return x_sign;
    if (wsh_is_known(x) && x->value != wsh_all_ones(width - 1))
        return wsh_not(terms, wsh_slt(terms, y, wsh_constant(terms, width, x->value + 1)));
    const unsigned used = WSH_MAX(wsh_signed_width(terms, x), wsh_signed_width(terms, y));
    return wsh_make(terms, WSH_TERM_SLT, 1, 0, wsh_slice(terms, x, 0, used), wsh_slice(terms, y, 0, used),
                    NULL);
}
