// Building sums and products. A sum is taken apart into multiples of atoms, seeing through shifts, negations
// and concatenations, and put together again in one order and at the least width that holds it.
#include "explore/proof/store.h"

enum { MOST_ADDENDS = 16, MOST_PIECES = 4, MOST_STEPS = 200, MOST_FACTORS = 8 };

typedef struct addend {
    const wsh_term *atom; // zero-extended
    wsh_bits factor;
} addend;

// Modulo 2 to the power `width`.
typedef struct sum {
    wsh_terms *terms;
    unsigned width, count, steps;
    wsh_bits constant;
    addend addends[MOST_ADDENDS];
} sum;

static bool add_multiple(sum *self, const wsh_term *x, wsh_bits factor);

// How many low bits of an atom count, when it is multiplied by this.
static unsigned bits_that_count(const sum *self, wsh_bits factor) {
    return self->width - wsh_trailing_zeros(factor, self->width);
}

// Whether `part` is the low bits of `whole`, and its factor shifts the others out.
static bool stands_for(const sum *self, addend part, const wsh_term *whole) {
    if (part.atom->width >= whole->width || bits_that_count(self, part.factor) > part.atom->width)
        return false;
    return wsh_slice(self->terms, whole, 0, part.atom->width) == part.atom;
}

static const wsh_term *join_addends(const sum *self, addend high, addend low) {
    if (low.atom->width >= self->width) return NULL;
    const bool lines_up = high.factor == (low.factor << low.atom->width & wsh_all_ones(self->width));
    return lines_up && high.atom != low.atom ? wsh_join(self->terms, high.atom, low.atom) : NULL;
}

// The one addend that two come to, or one without an atom.
static addend combine(const sum *self, addend x, addend y) {
    if (x.atom == y.atom || stands_for(self, y, x.atom)) return (addend){x.atom, x.factor + y.factor};
    return (addend){join_addends(self, y, x), x.factor};
}

static bool add_atom(sum *self, addend added) {
    for (unsigned i = 0; i < self->count; i++) {
        addend both = combine(self, self->addends[i], added);
        if (!both.atom) both = combine(self, added, self->addends[i]);
        if (!both.atom) continue;
        self->addends[i] = self->addends[--self->count];
        return add_multiple(self, both.atom, both.factor);
    }
    if (self->count == MOST_ADDENDS) return false;
    self->addends[self->count++] = added;
    return true;
}

// The most that it comes to before it wraps, or all ones.
static wsh_bits bound_of(const sum *self) {
    wsh_bits bound = self->constant & wsh_all_ones(self->width), most;
    for (unsigned i = 0; i < self->count; i++)
        if (__builtin_mul_overflow(self->addends[i].factor, wsh_largest(self->addends[i].atom), &most) ||
            __builtin_add_overflow(bound, most, &bound))
            return ~(wsh_bits)0;
    return bound;
}

static bool is_scaled(const wsh_term *x) { return x->kind == WSH_TERM_MUL && wsh_is_known(x->args[1]); }

// A narrower sum can be taken apart only if it never wraps.
static bool add_narrow_sum(sum *self, const wsh_term *x, wsh_bits factor) {
    sum inner = {self->terms, x->width, .steps = self->steps};
    const bool is_exact = add_multiple(&inner, x, 1) && bound_of(&inner) <= wsh_all_ones(x->width);
    if (!is_exact) return add_atom(self, (addend){x, factor});
    self->constant += factor * (inner.constant & wsh_all_ones(x->width));
    for (unsigned i = 0; i < inner.count; i++)
        if (!add_multiple(self, inner.addends[i].atom, factor * inner.addends[i].factor)) return false;
    return true;
}

static unsigned piece_count(const wsh_term *x) {
    return x->kind == WSH_TERM_CONCAT ? !wsh_is_known(x->args[0]) + piece_count(x->args[1])
                                      : !wsh_is_known(x);
}

// False if the sum gets too long.
static bool add_multiple(sum *self, const wsh_term *x, wsh_bits factor) {
    factor &= wsh_all_ones(self->width);
    if (!factor) return true;
    if (++self->steps > MOST_STEPS) return false;
    const unsigned counted = bits_that_count(self, factor);
    if (x->width > counted) x = wsh_slice(self->terms, x, 0, counted);

    if (wsh_is_known(x)) {
        self->constant += factor * x->value;
        return true;
    }
    if (x->kind == WSH_TERM_NOT) {
        self->constant += factor * wsh_all_ones(x->width);
        return add_multiple(self, x->args[0], -factor);
    }
    if (x->kind == WSH_TERM_SEXT) return add_multiple(self, x->args[0], factor * wsh_all_ones(x->width));
    if (x->kind == WSH_TERM_CONCAT && piece_count(x) <= MOST_PIECES)
        return add_multiple(self, x->args[1], factor) &&
               add_multiple(self, x->args[0], factor << wsh_seam(x));
    if (x->kind != WSH_TERM_ADD && !is_scaled(x)) return add_atom(self, (addend){x, factor});
    if (x->width < counted) return add_narrow_sum(self, x, factor);
    if (is_scaled(x)) return add_multiple(self, x->args[0], factor * x->args[1]->value);
    return add_multiple(self, x->args[0], factor) && add_multiple(self, x->args[1], factor);
}

static const wsh_term *multiple(wsh_terms *terms, addend part, unsigned width) {
    const unsigned shift = wsh_trailing_zeros(part.factor, width), rest = width - shift;
    if (!rest) return wsh_constant(terms, width, 0);
    const wsh_term *x = wsh_zext(terms, part.atom, rest),
                   *odd = wsh_constant(terms, rest, part.factor >> shift);
    if (part.atom->width == 1 && wsh_is_ones(odd))
        x = wsh_sext(terms, part.atom, rest);
    else if (odd->value != 1)
        x = wsh_make(terms, WSH_TERM_MUL, rest, 0, x, odd, NULL);
    return shift ? wsh_concat(terms, x, wsh_constant(terms, shift, 0)) : x;
}

static int by_atom(const void *x, const void *y) {
    const uint32_t first = ((const addend *)x)->atom->id, second = ((const addend *)y)->atom->id;
    return (first > second) - (first < second);
}

static const wsh_term *plus(wsh_terms *terms, const wsh_term *x, const wsh_term *y) {
    if (!(wsh_largest(x) & wsh_largest(y))) return wsh_or(terms, x, y);
    return x->width == 1 ? wsh_xor(terms, x, y) : wsh_make(terms, WSH_TERM_ADD, x->width, 0, x, y, NULL);
}

static const wsh_term *total(sum *self) {
    wsh_terms *terms = self->terms;
    qsort(self->addends, self->count, sizeof *self->addends, by_atom);
    wsh_bits factors = 0;
    for (unsigned i = 0; i < self->count; i++) factors |= self->addends[i].factor;
    const unsigned shift = wsh_trailing_zeros(factors, WSH_MAX_WIDTH);
    if (shift >= WSH_MAX_WIDTH) return wsh_constant(terms, self->width, self->constant);
    const unsigned width = WSH_MIN(wsh_bit_length(bound_of(self)), self->width) - shift;

    const wsh_term *result = wsh_constant(terms, width, 0);
    const wsh_term *constant = wsh_constant(terms, width, self->constant >> shift);
    const addend first = self->addends[0];
    if (self->count == 1 && wsh_is_ones(constant) && !(~(first.factor >> shift) & wsh_all_ones(width))) {
        result = wsh_not(terms, wsh_zext(terms, first.atom, width));
    } else {
        for (const addend *part = self->addends; part < self->addends + self->count; part++)
            result = plus(terms, result, multiple(terms, (addend){part->atom, part->factor >> shift}, width));
        result = plus(terms, result, constant);
    }
    if (shift) result = wsh_concat(terms, result, wsh_constant(terms, shift, self->constant));
    return wsh_zext(terms, result, self->width);
}

static const wsh_term *scale(wsh_terms *terms, const wsh_term *x, wsh_bits factor) {
    factor &= wsh_all_ones(x->width);
    if (!(factor & (factor - 1))) return multiple(terms, (addend){x, factor}, x->width);
    sum all = {.terms = terms, .width = x->width};
    return add_multiple(&all, x, factor) ? total(&all) : multiple(terms, (addend){x, factor}, x->width);
}

const wsh_term *wsh_add(wsh_terms *terms, const wsh_term *x, const wsh_term *y) {
    sum all = {.terms = terms, .width = x->width};
    const bool overlap = wsh_largest(x) & wsh_largest(y);
    if (overlap && x->width > 1 && add_multiple(&all, x, 1) && add_multiple(&all, y, 1)) return total(&all);
    wsh_put_in_order(&x, &y);
    return plus(terms, x, y);
}

const wsh_term *wsh_sub(wsh_terms *terms, const wsh_term *x, const wsh_term *y) {
    if (wsh_is_zero(y)) return x;
    sum all = {.terms = terms, .width = x->width};
    if (add_multiple(&all, x, 1) && add_multiple(&all, y, ~(wsh_bits)0)) return total(&all);
    return wsh_not(terms, wsh_add(terms, wsh_not(terms, x), y));
}

typedef struct product {
    wsh_bits constant;
    unsigned count;
    addend factors[MOST_FACTORS]; // only their atoms
} product;

static bool multiply_by(product *self, const wsh_term *x, unsigned depth) {
    if (x->kind == WSH_TERM_MUL)
        return depth < MOST_FACTORS && multiply_by(self, x->args[0], depth + 1) &&
               multiply_by(self, x->args[1], depth + 1);
    if (self->count == MOST_FACTORS) return false;
    if (wsh_is_known(x))
        self->constant *= x->value;
    else
        self->factors[self->count++].atom = x;
    return true;
}

const wsh_term *wsh_mul(wsh_terms *terms, const wsh_term *x, const wsh_term *y) {
    const unsigned width = x->width;
    if (wsh_is_known(x)) return scale(terms, y, x->value);
    if (wsh_is_known(y)) return scale(terms, x, y->value);
    wsh_put_in_order(&x, &y);
    if (wsh_largest(x) == 1)
        return wsh_ite(terms, wsh_slice(terms, x, 0, 1), y, wsh_constant(terms, width, 0));
    if (wsh_largest(y) == 1)
        return wsh_ite(terms, wsh_slice(terms, y, 0, 1), x, wsh_constant(terms, width, 0));
    if (x->kind == WSH_TERM_SEXT)
        return wsh_ite(terms, x->args[0], scale(terms, y, ~(wsh_bits)0), wsh_constant(terms, width, 0));
    if (y->kind == WSH_TERM_SEXT)
        return wsh_ite(terms, y->args[0], scale(terms, x, ~(wsh_bits)0), wsh_constant(terms, width, 0));

    const unsigned x_shift = wsh_trailing_zeros(wsh_largest(x), width);
    const unsigned y_shift = wsh_trailing_zeros(wsh_largest(y), width), shift = x_shift + y_shift;
    if (shift >= width) return wsh_constant(terms, width, 0);
    const unsigned used =
        WSH_MIN(wsh_bit_length(wsh_largest(x)) + wsh_bit_length(wsh_largest(y)), width) - shift;
    if (used < width) {
        const wsh_term *narrow =
            wsh_mul(terms, wsh_slice(terms, x, x_shift, used), wsh_slice(terms, y, y_shift, used));
        return wsh_shl(terms, wsh_zext(terms, narrow, width), wsh_constant(terms, 8, shift));
    }

    product all = {.constant = 1};
    if (!multiply_by(&all, x, 0) || !multiply_by(&all, y, 0))
        return wsh_make(terms, WSH_TERM_MUL, width, 0, x, y, NULL);
    qsort(all.factors, all.count, sizeof *all.factors, by_atom);
    const wsh_term *result = all.factors[0].atom;
    for (unsigned i = 1; i < all.count; i++)
        result = wsh_make(terms, WSH_TERM_MUL, width, 0, result, all.factors[i].atom, NULL);
    return scale(terms, result, all.constant);
}

const wsh_term *wsh_udiv(wsh_terms *terms, const wsh_term *x, const wsh_term *y) {
    if (wsh_is_known(y) && y->value && !(y->value & (y->value - 1)))
        return wsh_lshr(terms, x, wsh_constant(terms, 8, wsh_trailing_zeros(y->value, y->width)));
    const unsigned used = wsh_bit_length(wsh_largest(x) | wsh_largest(y));
    if (!y->ones || used == x->width) return wsh_make(terms, WSH_TERM_UDIV, x->width, 0, x, y, NULL);
    return wsh_zext(terms, wsh_udiv(terms, wsh_slice(terms, x, 0, used), wsh_slice(terms, y, 0, used)),
                    x->width);
}
