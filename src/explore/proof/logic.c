// Building bitwise operations and choices. There is only NOT, AND and XOR, so De Morgan's laws come free. A
// chain of one operation has its operands in order, and an operation on a concatenation is done piece by
// piece.
#include "explore/proof/store.h"

enum { LONGEST_CHAIN = 16, MOST_MASK_EDGES = 8 };

const wsh_term *wsh_not(wsh_terms *terms, const wsh_term *x) {
    if (x->kind == WSH_TERM_NOT) return x->args[0];
    if (x->kind == WSH_TERM_SEXT) return wsh_sext(terms, wsh_not(terms, x->args[0]), x->width);
    if (x->kind == WSH_TERM_CONCAT)
        return wsh_concat(terms, wsh_not(terms, x->args[0]), wsh_not(terms, x->args[1]));
    return wsh_make(terms, WSH_TERM_NOT, x->width, 0, x, NULL, NULL);
}

typedef struct chain {
    wsh_term_kind kind;
    unsigned count;
    const wsh_term *items[LONGEST_CHAIN]; // by id, without the constant
    wsh_bits constant;
} chain;

static unsigned place_in(const chain *self, const wsh_term *x) {
    unsigned at = 0;
    while (at < self->count && self->items[at]->id < x->id) at++;
    return at;
}

static bool has(const chain *self, const wsh_term *x) {
    const unsigned at = place_in(self, x);
    return at < self->count && self->items[at] == x;
}

static void drop(chain *self, unsigned at) {
    for (self->count--; at < self->count; at++) self->items[at] = self->items[at + 1];
}

// False if the chain gets too long.
static bool gather(chain *self, const wsh_term *x, unsigned depth) {
    const bool is_xor = self->kind == WSH_TERM_XOR;
    if (x->kind == self->kind)
        return depth < LONGEST_CHAIN && gather(self, x->args[0], depth + 1) &&
               gather(self, x->args[1], depth + 1);
    if (is_xor && x->kind == WSH_TERM_NOT) {
        self->constant ^= wsh_all_ones(x->width);
        return gather(self, x->args[0], depth);
    }
    if (wsh_is_known(x)) {
        self->constant = is_xor ? self->constant ^ x->value : self->constant & x->value;
    } else if (has(self, x)) {
        if (is_xor) drop(self, place_in(self, x));
    } else {
        if (self->count == LONGEST_CHAIN) return false;
        unsigned at = self->count++;
        for (; at && self->items[at - 1]->id > x->id; at--) self->items[at] = self->items[at - 1];
        self->items[at] = x;
    }
    return true;
}

static const wsh_term *link_chain(wsh_terms *terms, const chain *self, unsigned width, wsh_bits neutral) {
    const wsh_term *result = self->constant == neutral ? NULL : wsh_constant(terms, width, self->constant);
    for (unsigned i = 0; i < self->count; i++)
        result =
            result ? wsh_make(terms, self->kind, width, 0, result, self->items[i], NULL) : self->items[i];
    return result ? result : wsh_constant(terms, width, neutral);
}

static const wsh_term *split_at(wsh_terms *terms, wsh_builder *operation, const wsh_term *x,
                                const wsh_term *y, unsigned seam) {
    const unsigned rest = x->width - seam;
    return wsh_concat(terms,
                      operation(terms, wsh_slice(terms, x, seam, rest), wsh_slice(terms, y, seam, rest)),
                      operation(terms, wsh_slice(terms, x, 0, seam), wsh_slice(terms, y, 0, seam)));
}

// Where a mask's highest run of equal bits starts; 0 if it has too many runs to be taken apart.
static unsigned mask_seam(const wsh_term *mask) {
    const wsh_bits edges = (mask->value ^ mask->value >> 1) & wsh_all_ones(mask->width - 1);
    const unsigned count = wsh_count_ones(edges);
    return wsh_is_known(mask) && count <= MOST_MASK_EDGES ? wsh_bit_length(edges) : 0;
}

// Simplifies each ~(p & q) of a conjunction by what its other operands say of p and q.
static const wsh_term *conjoin(wsh_terms *terms, chain *all, unsigned width) {
    for (unsigned i = 0; i < all->count; i++) {
        if (all->items[i]->kind != WSH_TERM_NOT) continue;
        chain denied = {WSH_TERM_AND, .constant = wsh_all_ones(width)};
        if (!gather(&denied, all->items[i]->args[0], 0)) continue;
        const unsigned before = denied.count;
        bool is_implied = false;
        for (unsigned j = before; j-- > 0;) {
            const wsh_term *opposite = wsh_not(terms, denied.items[j]);
            is_implied |= opposite != all->items[i] && has(all, opposite);
            if (has(all, denied.items[j])) drop(&denied, j);
        }
        if (!is_implied && denied.count == before) continue;
        drop(all, i);
        const wsh_term *others = conjoin(terms, all, width);
        if (is_implied) return others;
        return wsh_and(terms, others, wsh_not(terms, link_chain(terms, &denied, width, wsh_all_ones(width))));
    }
    return link_chain(terms, all, width, wsh_all_ones(width));
}

const wsh_term *wsh_and(wsh_terms *terms, const wsh_term *x, const wsh_term *y) {
    if (x == y || !(wsh_largest(x) & ~y->ones)) return x;
    if (!(wsh_largest(y) & ~x->ones)) return y;
    if (!(wsh_largest(x) & wsh_largest(y))) return wsh_constant(terms, x->width, 0);
    const unsigned seam = WSH_MAX(WSH_MAX(wsh_seam(x), wsh_seam(y)), WSH_MAX(mask_seam(x), mask_seam(y)));
    if (seam) return split_at(terms, wsh_and, x, y, seam);
    wsh_put_in_order(&x, &y);
    if (x->kind == WSH_TERM_SEXT && y->kind == WSH_TERM_SEXT)
        return wsh_sext(terms, wsh_and(terms, x->args[0], y->args[0]), x->width);
    chain all = {WSH_TERM_AND, .constant = wsh_all_ones(x->width)};
    if (gather(&all, x, 0) && gather(&all, y, 0)) return conjoin(terms, &all, x->width);
    return wsh_make(terms, WSH_TERM_AND, x->width, 0, x, y, NULL);
}

const wsh_term *wsh_or(wsh_terms *terms, const wsh_term *x, const wsh_term *y) {
    return wsh_not(terms, wsh_and(terms, wsh_not(terms, x), wsh_not(terms, y)));
}

const wsh_term *wsh_xor(wsh_terms *terms, const wsh_term *x, const wsh_term *y) {
    const unsigned seam = WSH_MAX(wsh_seam(x), wsh_seam(y));
    if (seam) return split_at(terms, wsh_xor, x, y, seam);
    wsh_put_in_order(&x, &y);
    chain all = {.kind = WSH_TERM_XOR};
    if (!gather(&all, x, 0) || !gather(&all, y, 0))
        return wsh_make(terms, WSH_TERM_XOR, x->width, 0, x, y, NULL);
    const bool is_inverted = all.constant & 1;
    if (is_inverted) all.constant ^= wsh_all_ones(x->width);
    const wsh_term *result = link_chain(terms, &all, x->width, 0);
    return is_inverted ? wsh_not(terms, result) : result;
}

// Whether the bit `fact` is set, or clear, wherever `condition` is set: 1, 0, or -1 if it is not plain to
// see.
static int follows_from(const wsh_term *condition, const wsh_term *fact) {
    if (fact == condition) return 1;
    if (fact->kind == WSH_TERM_NOT && fact->args[0] == condition) return 0;
    chain given = {WSH_TERM_AND, .constant = 1}, wanted = given;
    if (!gather(&given, condition, 0) || !gather(&wanted, fact, 0) || !wanted.constant) return -1;
    bool has_all = true;
    for (unsigned i = 0; i < wanted.count; i++) has_all &= has(&given, wanted.items[i]);
    if (has_all) return 1;
    for (unsigned i = 0; i < given.count; i++)
        if (given.items[i]->kind == WSH_TERM_NOT && has(&wanted, given.items[i]->args[0])) return 0;
    return fact->kind == WSH_TERM_NOT && follows_from(condition, fact->args[0]) == 1 ? 0 : -1;
}

static const wsh_term *choose_by(const wsh_term *condition, const wsh_term *term) {
    for (int truth; term->kind == WSH_TERM_ITE && (truth = follows_from(condition, term->args[0])) >= 0;)
        term = term->args[truth ? 1 : 2];
    return term;
}

static const wsh_term *bit_given(wsh_terms *terms, const wsh_term *condition, const wsh_term *bit,
                                 unsigned depth) {
    const int truth = follows_from(condition, bit);
    if (truth >= 0) return wsh_constant(terms, 1, truth);
    const bool is_logic = bit->kind == WSH_TERM_NOT || bit->kind == WSH_TERM_AND || bit->kind == WSH_TERM_XOR;
    if (!is_logic || !depth) return bit;
    const wsh_term *args[2];
    for (unsigned i = 0; i < bit->arg_count; i++)
        args[i] = bit_given(terms, condition, bit->args[i], depth - 1);
    return wsh_rebuild(terms, bit, args);
}

const wsh_term *wsh_given(wsh_terms *terms, const wsh_term *condition, const wsh_term *term) {
    enum { DEPTH = 6 };
    if (wsh_is_known(condition)) return term;
    return term->width == 1 ? bit_given(terms, condition, term, DEPTH) : choose_by(condition, term);
}

// Either order of a comparison picks the same minimum or maximum.
static bool is_backward_extremum(const wsh_term *test, const wsh_term *x, const wsh_term *y) {
    if (test->kind != WSH_TERM_ULT && test->kind != WSH_TERM_SLT) return false;
    const wsh_term *p = test->args[0], *q = test->args[1];
    return p->id > q->id && !wsh_is_known(q) && ((p == x && q == y) || (p == y && q == x));
}

const wsh_term *wsh_ite(wsh_terms *terms, const wsh_term *condition, const wsh_term *x, const wsh_term *y) {
    if (wsh_is_known(condition)) return condition->value ? x : y;
    if (condition->kind == WSH_TERM_NOT) return wsh_ite(terms, condition->args[0], y, x);
    const unsigned width = x->width;
    x = choose_by(condition, x);
    while (y->kind == WSH_TERM_ITE && y->args[0] == condition) y = y->args[2];
    if (x == y) return x;
    if (wsh_is_ones(x) && wsh_is_zero(y)) return wsh_sext(terms, condition, width);
    if (wsh_is_zero(x) && wsh_is_ones(y)) return wsh_sext(terms, wsh_not(terms, condition), width);
    if (width == 1 && (wsh_is_known(x) || wsh_is_known(y)))
        return wsh_or(terms, wsh_and(terms, condition, x), wsh_and(terms, wsh_not(terms, condition), y));
    const unsigned used = wsh_bit_length(wsh_largest(x) | wsh_largest(y));
    if (used && used < width)
        return wsh_zext(terms,
                        wsh_ite(terms, condition, wsh_slice(terms, x, 0, used), wsh_slice(terms, y, 0, used)),
                        width);
    if (is_backward_extremum(condition, x, y))
        return wsh_ite(terms,
                       wsh_make(terms, condition->kind, 1, 0, condition->args[1], condition->args[0], NULL),
                       y, x);
    return wsh_make(terms, WSH_TERM_ITE, width, 0, condition, x, y);
}
