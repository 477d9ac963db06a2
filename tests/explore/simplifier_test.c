// Random expressions, built as terms and worked out in plain C side by side. Whatever a builder makes of one,
// it must have the same value, and the bits that it claims to know.
#include "base/random.h"
#include "explore/proof/machine.h"
#include "test.h"

enum { ROUNDS = 1500, STEPS = 60, POINTS = 12, VARIABLES = 3 };

typedef struct expression {
    const wsh_term *term;
    wsh_bits values[POINTS];
} expression;

static wsh_random random_bits = {.seed = 15};
static wsh_terms *terms;
static expression pool[VARIABLES + STEPS];
static unsigned pool_count;

static unsigned below(unsigned limit) { return wsh_random_next(&random_bits) % limit; }

static __int128 as_signed(wsh_bits value, unsigned width) {
    return (__int128)(value >> (width - 1) ? value | ~wsh_all_ones(width) : value);
}

static wsh_bits any_value(unsigned width) {
    const wsh_bits bit = (wsh_bits)1 << below(width);
    const wsh_bits noise = (wsh_bits)wsh_random_next(&random_bits) << 64 | wsh_random_next(&random_bits);
    const wsh_bits values[] = {0,     1,     below(width + 2), -(wsh_bits)1, bit, bit - 1, -bit,
                               noise, noise, noise & (bit - 1)};
    return values[below(WSH_COUNT(values))] & wsh_all_ones(width);
}

// A constant, or a recent expression that is sliced, extended or joined to another.
static expression operand(unsigned width) {
    expression made = pool[pool_count - 1 - below(below(2) ? WSH_MIN(pool_count, 4U) : pool_count)];
    const unsigned has = made.term->width, kind = below(8);
    if (kind == 0) {
        made.term = wsh_constant(terms, width, any_value(width));
        for (unsigned i = 0; i < POINTS; i++) made.values[i] = made.term->value;
    } else if (kind == 1 && width > 1) {
        const unsigned seam = below(2) ? width / 2 : 1 + below(width - 1);
        const expression high = operand(width - seam), low = operand(seam);
        made.term = wsh_concat(terms, high.term, low.term);
        for (unsigned i = 0; i < POINTS; i++) made.values[i] = high.values[i] << seam | low.values[i];
    } else if (has >= width) {
        const unsigned lows[] = {0, has - width, below(has - width + 1)}, low = lows[below(3)];
        made.term = wsh_slice(terms, made.term, low, width);
        for (unsigned i = 0; i < POINTS; i++) made.values[i] = made.values[i] >> low & wsh_all_ones(width);
    } else {
        made.term = (kind % 2 ? wsh_sext : wsh_zext)(terms, made.term, width);
        for (unsigned i = 0; kind % 2 && i < POINTS; i++)
            made.values[i] = as_signed(made.values[i], has) & wsh_all_ones(width);
    }
    return made;
}

enum {
    AND,
    OR,
    XOR,
    ADD,
    SUB,
    MUL,
    UDIV,
    SHL,
    LSHR,
    ASHR,
    EQ,
    ULT,
    SLT,
    NOT,
    ITE,
    EXTREMUM,
    GIVEN,
    OPERATIONS
};

static wsh_bits work_out(unsigned operation, unsigned width, wsh_bits x, wsh_bits y, bool bit) {
    switch (operation) {
    case AND: return x & y;
    case OR: return x | y;
    case XOR: return x ^ y;
    case ADD: return x + y;
    case SUB: return x - y;
    case MUL: return x * y;
    case UDIV: return y ? x / y : ~(wsh_bits)0;
    case SHL: return y < width ? x << y : 0;
    case LSHR: return y < width ? x >> y : 0;
    case ASHR: return as_signed(x, width) >> (y < width ? y : width - 1);
    case EQ: return x == y;
    case ULT: return x < y;
    case SLT: return as_signed(x, width) < as_signed(y, width);
    case NOT: return ~x;
    case EXTREMUM: return WSH_MAX(x, y);
    default: return bit ? x : y;
    }
}

static expression any_expression(unsigned usual_width) {
    static wsh_builder *const builders[] = {wsh_and, wsh_or,   wsh_xor,  wsh_add, wsh_sub, wsh_mul, wsh_udiv,
                                            wsh_shl, wsh_lshr, wsh_ashr, wsh_eq,  wsh_ult, wsh_slt};
    const unsigned widths[] = {usual_width, usual_width,     usual_width,
                               1,           2 * usual_width, 1 + below(2 * usual_width)};
    const unsigned width = widths[below(WSH_COUNT(widths))],
                   operation = below(3) ? below(OPERATIONS) : ADD + below(3);
    const bool is_shift = operation >= SHL && operation <= ASHR;
    const expression x = operand(width), y = operand(is_shift ? 1 + below(8) : width), bit = operand(1);
    expression made;
    if (operation < WSH_COUNT(builders))
        made.term = builders[operation](terms, x.term, y.term);
    else if (operation == NOT)
        made.term = wsh_not(terms, x.term);
    else if (operation == EXTREMUM)
        made.term = wsh_ite(terms, wsh_ult(terms, x.term, y.term), y.term, x.term);
    else
        made.term = wsh_ite(terms, bit.term, operation == GIVEN ? wsh_given(terms, bit.term, x.term) : x.term,
                            y.term);
    const unsigned result_width = operation >= EQ && operation <= SLT ? 1 : width;
    CHECK(made.term->width == result_width, "operation %u gives %u bits", operation, made.term->width);
    for (unsigned i = 0; i < POINTS; i++)
        made.values[i] =
            work_out(operation, width, x.values[i], y.values[i], bit.values[i]) & wsh_all_ones(result_width);
    return made;
}

static void check_pool(unsigned round, unsigned point) {
    wsh_model model = {0};
    for (unsigned i = 0; i < VARIABLES; i++) wsh_model_set(&model, pool[i].term, pool[i].values[point]);
    for (unsigned i = 0; i < pool_count; i++) {
        const wsh_term *term = pool[i].term;
        const wsh_bits value = pool[i].values[point];
        CHECK(wsh_model_value(&model, term) == value, "round %u, step %u has a wrong value", round, i);
        CHECK(!(term->zeros & value) && !(term->ones & ~value), "round %u, step %u knows a wrong bit", round,
              i);
    }
    wsh_model_release(&model);
}

static void builders_keep_values(void) {
    static const unsigned widths[] = {2, 4, 8, 32, 64};
    for (unsigned round = 0; round < ROUNDS; round++) {
        const unsigned width = widths[round % WSH_COUNT(widths)];
        terms = wsh_terms_new();
        for (pool_count = 0; pool_count < VARIABLES; pool_count++) {
            pool[pool_count].term = wsh_unknown(terms, width, pool_count);
            for (unsigned i = 0; i < POINTS; i++) pool[pool_count].values[i] = any_value(width);
        }
        for (; pool_count < WSH_COUNT(pool); pool_count++) pool[pool_count] = any_expression(width);
        CHECK(!wsh_why_given_up(terms), "round %u: %s", round, wsh_why_given_up(terms));
        for (unsigned point = 0; point < POINTS; point++) check_pool(round, point);
        wsh_terms_free(terms);
    }
}

static void equal_sums_are_one_term(void) {
    wsh_terms *t = wsh_terms_new();
    const wsh_term *x = wsh_unknown(t, 32, 0), *y = wsh_unknown(t, 32, 1), *two = wsh_constant(t, 32, 2);
    CHECK(wsh_sub(t, wsh_add(t, x, y), x) == y, "x + y - x");
    CHECK(wsh_add(t, wsh_shl(t, x, two), x) == wsh_mul(t, x, wsh_constant(t, 32, 5)), "5x");
    CHECK(wsh_shl(t, wsh_add(t, x, y), two) == wsh_add(t, wsh_shl(t, y, two), wsh_shl(t, x, two)), "4x + 4y");
    CHECK(wsh_slice(t, wsh_mul(t, wsh_sext(t, x, 64), wsh_zext(t, y, 64)), 0, 32) == wsh_mul(t, y, x), "xy");
    wsh_terms_free(t);
}

int main(void) {
    RUN(builders_keep_values);
    RUN(equal_sums_are_one_term);
}
