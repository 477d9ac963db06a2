// Building terms that move bits about. A concatenation is a list, highest piece first, of which no two
// neighbours could be one piece. Slices are pushed toward the variables, and only a single bit is
// sign-extended.
#include "explore/proof/store.h"

static const wsh_term *join_operands(wsh_terms *terms, const wsh_term *high, const wsh_term *low) {
    if (high->kind == WSH_TERM_NOT) {
        const wsh_term *whole = wsh_join(terms, high->args[0], low->args[0]);
        return whole ? wsh_not(terms, whole) : NULL;
    }
    if (high->kind == WSH_TERM_ITE && high->args[0] == low->args[0]) {
        const wsh_term *x = wsh_join(terms, high->args[1], low->args[1]);
        const wsh_term *y = x ? wsh_join(terms, high->args[2], low->args[2]) : NULL;
        return y ? wsh_ite(terms, high->args[0], x, y) : NULL;
    }
    if (high->kind != WSH_TERM_AND && high->kind != WSH_TERM_XOR) return NULL;
    for (unsigned first = 0; first < 2; first++) {
        const wsh_term *x = wsh_join(terms, high->args[0], low->args[first]);
        const wsh_term *y = x ? wsh_join(terms, high->args[1], low->args[!first]) : NULL;
        if (y) return (high->kind == WSH_TERM_AND ? wsh_and : wsh_xor)(terms, x, y);
    }
    return NULL;
}

static const wsh_term *join_slices(wsh_terms *terms, const wsh_term *high, const wsh_term *low) {
    const unsigned start = (unsigned)high->value - low->width;
    if (high->value < low->width || (start && low->kind != WSH_TERM_EXTRACT)) return NULL;
    if (wsh_slice(terms, high->args[0], start, low->width) != low) return NULL;
    return wsh_slice(terms, high->args[0], start, high->width + low->width);
}

static const wsh_term *repeated_bit(const wsh_term *x) { return x->kind == WSH_TERM_SEXT ? x->args[0] : x; }

const wsh_term *wsh_join(wsh_terms *terms, const wsh_term *high, const wsh_term *low) {
    static const char topic;
    const unsigned width = high->width + low->width;
    if (width > WSH_MAX_WIDTH) return NULL;
    if (wsh_is_known(high) && wsh_is_known(low))
        return wsh_constant(terms, width, high->value << low->width | low->value);
    if (repeated_bit(high) == repeated_bit(low) && repeated_bit(low)->width == 1)
        return wsh_sext(terms, repeated_bit(low), width);
    if (high->kind != low->kind && high->kind != WSH_TERM_EXTRACT) return NULL;

    const wsh_term **memo = wsh_term_memo(terms, &topic, high, low->id);
    if (memo && !*memo && wsh_descend(terms)) {
        *memo = high; // stands for none
        const wsh_term *whole =
            (high->kind == WSH_TERM_EXTRACT ? join_slices : join_operands)(terms, high, low);
        if (whole && whole->kind != WSH_TERM_CONCAT) *memo = whole;
        wsh_ascend(terms);
    }
    return memo && *memo != high ? *memo : NULL;
}

const wsh_term *wsh_concat(wsh_terms *terms, const wsh_term *high, const wsh_term *low) {
    if (high->kind == WSH_TERM_CONCAT)
        return wsh_concat(terms, high->args[0], wsh_concat(terms, high->args[1], low));
    const bool is_list = low->kind == WSH_TERM_CONCAT;
    const wsh_term *joined = wsh_join(terms, high, is_list ? low->args[0] : low);
    if (joined) return is_list ? wsh_concat(terms, joined, low->args[1]) : joined;
    return wsh_make(terms, WSH_TERM_CONCAT, high->width + low->width, 0, high, low, NULL);
}

static const wsh_term *slice_of_list(wsh_terms *terms, const wsh_term *x, unsigned low, unsigned width) {
    const unsigned seam = x->args[1]->width;
    if (low >= seam) return wsh_slice(terms, x->args[0], low - seam, width);
    if (low + width <= seam) return wsh_slice(terms, x->args[1], low, width);
    return wsh_concat(terms, wsh_slice(terms, x->args[0], 0, low + width - seam),
                      wsh_slice(terms, x->args[1], low, seam - low));
}

// Null where the slice has to stay outside.
static const wsh_term *push_slice(wsh_terms *terms, const wsh_term *x, unsigned low, unsigned width) {
    const wsh_term *args[3] = {x->args[0]};
    switch (x->kind) {
    case WSH_TERM_EXTRACT: return wsh_slice(terms, x->args[0], (unsigned)x->value + low, width);
    case WSH_TERM_CONCAT: return slice_of_list(terms, x, low, width);
    case WSH_TERM_SEXT: return wsh_sext(terms, x->args[0], width);
    case WSH_TERM_SHL:
    case WSH_TERM_ADD:
    case WSH_TERM_MUL: // their low bits need only the operands' low bits
        if (low + width == x->width) return NULL;
        if (low) return wsh_slice(terms, wsh_slice(terms, x, 0, low + width), low, width);
        if (x->kind == WSH_TERM_SHL)
            return wsh_shl(terms, wsh_slice(terms, x->args[0], 0, width), x->args[1]);
        break;
    case WSH_TERM_NOT:
    case WSH_TERM_AND:
    case WSH_TERM_XOR:
    case WSH_TERM_ITE: break;
    default: return NULL;
    }
    for (unsigned i = x->kind == WSH_TERM_ITE; i < x->arg_count; i++)
        args[i] = wsh_slice(terms, x->args[i], low, width);
    return wsh_rebuild(terms, x, args);
}

const wsh_term *wsh_slice(wsh_terms *terms, const wsh_term *x, unsigned low, unsigned width) {
    static const char topic;
    if (width == x->width) return x;
    if (!width || low + width > x->width) return wsh_give_up(terms, width, "a slice lies outside its value");
    if (!(~(x->zeros | x->ones) >> low & wsh_all_ones(width)))
        return wsh_constant(terms, width, x->ones >> low);
    const wsh_term **memo = x->arg_count ? wsh_term_memo(terms, &topic, x, low << 8 | width) : NULL;
    if (memo && !*memo && wsh_descend(terms)) {
        *memo = push_slice(terms, x, low, width);
        wsh_ascend(terms);
    }
    return memo && *memo ? *memo : wsh_make(terms, WSH_TERM_EXTRACT, width, low, x, NULL, NULL);
}

const wsh_term *wsh_zext(wsh_terms *terms, const wsh_term *x, unsigned width) {
    if (width <= x->width) return wsh_slice(terms, x, 0, width);
    return wsh_concat(terms, wsh_constant(terms, width - x->width, 0), x);
}

const wsh_term *wsh_sext(wsh_terms *terms, const wsh_term *x, unsigned width) {
    if (width <= x->width) return wsh_slice(terms, x, 0, width);
    if (x->width == 1) return wsh_make(terms, WSH_TERM_SEXT, width, 0, x, NULL, NULL);
    return wsh_concat(terms, wsh_sext(terms, wsh_sign(terms, x), width - x->width), x);
}

const wsh_term *wsh_insert(wsh_terms *terms, const wsh_term *x, unsigned low, const wsh_term *field) {
    const unsigned end = low + field->width;
    if (low) field = wsh_concat(terms, field, wsh_slice(terms, x, 0, low));
    return end < x->width ? wsh_concat(terms, wsh_slice(terms, x, end, x->width - end), field) : field;
}

unsigned wsh_signed_width(wsh_terms *terms, const wsh_term *x) {
    const unsigned by_known_bits =
        WSH_MIN(wsh_bit_length(wsh_largest(x)), wsh_bit_length(~x->ones & wsh_all_ones(x->width))) + 1;
    if (by_known_bits <= x->width) return by_known_bits;
    if (x->kind == WSH_TERM_SEXT) return 1;
    if (x->kind != WSH_TERM_CONCAT || repeated_bit(x->args[0])->width != 1) return x->width;
    const wsh_term *rest = x->args[1];
    return repeated_bit(x->args[0]) == wsh_sign(terms, rest) ? wsh_signed_width(terms, rest)
                                                             : rest->width + 1U;
}

// A count that is too large for the width becomes all ones, which is too large as well.
static const wsh_term *make_shift(wsh_terms *terms, wsh_term_kind kind, const wsh_term *x,
                                  const wsh_term *count) {
    const wsh_term *narrow = wsh_zext(terms, count, x->width);
    if (wsh_largest(count) > wsh_all_ones(x->width)) {
        const wsh_term *excess = wsh_slice(terms, count, x->width, count->width - x->width);
        narrow = wsh_ite(terms, wsh_any(terms, excess), wsh_constant(terms, x->width, ~(wsh_bits)0), narrow);
    }
    return wsh_make(terms, kind, x->width, 0, x, narrow, NULL);
}

const wsh_term *wsh_shl(wsh_terms *terms, const wsh_term *x, const wsh_term *count) {
    if (wsh_is_zero(count) || wsh_is_zero(x)) return x;
    if (count->ones >= x->width) return wsh_constant(terms, x->width, 0);
    if (!wsh_is_known(count)) return make_shift(terms, WSH_TERM_SHL, x, count);
    const unsigned by = (unsigned)count->value;
    return wsh_concat(terms, wsh_slice(terms, x, 0, x->width - by), wsh_constant(terms, by, 0));
}

const wsh_term *wsh_lshr(wsh_terms *terms, const wsh_term *x, const wsh_term *count) {
    const unsigned used = wsh_bit_length(wsh_largest(x));
    if (count->ones >= used) return wsh_constant(terms, x->width, 0);
    if (!wsh_is_known(count))
        return wsh_zext(terms, make_shift(terms, WSH_TERM_LSHR, wsh_slice(terms, x, 0, used), count),
                        x->width);
    const unsigned by = (unsigned)count->value;
    return wsh_zext(terms, wsh_slice(terms, x, by, x->width - by), x->width);
}

const wsh_term *wsh_ashr(wsh_terms *terms, const wsh_term *x, const wsh_term *count) {
    if (x->zeros >> (x->width - 1)) return wsh_lshr(terms, x, count);
    if (!wsh_is_known(count)) {
        const wsh_term *narrow = wsh_slice(terms, x, 0, wsh_signed_width(terms, x));
        return wsh_sext(terms, make_shift(terms, WSH_TERM_ASHR, narrow, count), x->width);
    }
    const unsigned by = (unsigned)WSH_MIN(count->value, x->width - 1U);
    return wsh_sext(terms, wsh_slice(terms, x, by, x->width - by), x->width);
}
