// Float terms against the emulator's arithmetic, in every format and mode: as they evaluate, in the exact
// forms and the outlines that a solver is given, and as the solvers themselves read those.
#include "../valu/edges.h"
#include "emu/valu/primitives/primitives.h"
#include "explore/proof/definition.h"
#include "explore/proof/float_arithmetic.h"
#include "solvers.h"

typedef enum operation {
    SUM,
    PRODUCT,
    FUSED,
    LDEXP,
    FROM_INTEGER,
    INTEGRAL,
    TO_INTEGER,
    OPERATIONS
} operation;

typedef struct problem {
    operation operation;
    const wsh_fp_format *from;
    wsh_float_goal goal;
} problem;

static const wsh_fp_format *const formats[] = {&wsh_fp_f16, &wsh_fp_bf16, &wsh_fp_f32, &wsh_fp_f64};
static wsh_random random_bits = {.seed = 15};

static unsigned any(unsigned limit) { return below(&random_bits, limit); }

static problem any_problem(operation operation) {
    const wsh_fp_format *from = formats[any(WSH_COUNT(formats))];
    const wsh_fp_rounding rounding = {.direction = any(4), .overflow = any(4) == 0, .flush = any(2)};
    return (problem){operation, from, {any(2) ? from : formats[any(WSH_COUNT(formats))], rounding, any(2)}};
}

static uint64_t emulated(const problem *self, const uint64_t inputs[4]) {
    const wsh_lane_rules rules = {
        .result_format = self->goal.format, .rounding = self->goal.rounding, .quiets = self->goal.quiets};
    wsh_lane *lane = &(wsh_lane){.rules = &rules};
    const wsh_fp_value x = wsh_fp_unpack(self->from, inputs[0]), y = wsh_fp_unpack(self->from, inputs[1]),
                       z = wsh_fp_unpack(self->from, inputs[2]);
    if (self->operation == TO_INTEGER) return wsh_formula_to_integer(lane, x);
    const wsh_fp_value results[] = {[SUM] = wsh_formula_plus(lane, x, z),
                                    [PRODUCT] = wsh_formula_product(lane, x, y),
                                    [FUSED] = wsh_formula_fused(lane, x, y, z),
                                    [LDEXP] = wsh_formula_ldexp(lane, x, (int32_t)inputs[3]),
                                    [FROM_INTEGER] = wsh_formula_from_integer(lane, (int32_t)inputs[3]),
                                    [INTEGRAL] = wsh_formula_integral(lane, x)};
    return wsh_formula_round_result(lane, results[self->operation]);
}

static const wsh_term *as_term(wsh_terms *terms, const problem *self, const wsh_term *const inputs[4]) {
    const wsh_float x = {self->from, inputs[0]}, y = {self->from, inputs[1]}, z = {self->from, inputs[2]};
    const wsh_float_goal goal = self->goal;
    switch (self->operation) {
    case SUM: return wsh_float_sum(terms, goal, x, z).bits;
    case PRODUCT: return wsh_float_product(terms, goal, x, y).bits;
    case FUSED: return wsh_float_fused(terms, goal, x, y, z).bits;
    case LDEXP: return wsh_float_ldexp(terms, goal, x, inputs[3]).bits;
    case FROM_INTEGER: return wsh_float_from_integer(terms, goal, inputs[3], true).bits;
    case INTEGRAL:
        return wsh_float_convert(terms, goal, wsh_float_integral(terms, x, goal.rounding.direction)).bits;
    default: return wsh_float_to_integer(terms, x);
    }
}

// Three floats and an integer. Often the third all but cancels the first, or the product.
static void draw(const problem *self, uint64_t inputs[4]) {
    const wsh_fp_format *format = self->from;
    for (unsigned i = 0; i < 3; i++) inputs[i] = edge_float(&random_bits, format, true);
    const wsh_fp_value product =
        wsh_fp_mul(wsh_fp_unpack(format, inputs[0]), wsh_fp_unpack(format, inputs[1]));
    const uint64_t near = self->operation == SUM ? inputs[0] : wsh_fp_round(format, product, WSH_FP_NEAREST);
    if (!any(4)) inputs[2] = ((near ^ wsh_fp_sign_bit(format)) + any(5) - 2) & wsh_ones(wsh_fp_width(format));
    inputs[3] = (uint32_t)((int32_t)wsh_random_next(&random_bits) >> any(32));
}

static unsigned input_width(const problem *self, unsigned index) {
    return index < 3 ? wsh_fp_width(self->from) : 32;
}

// A bit: whether every primitive under `result` equals what a solver gets in its place.
static const wsh_term *definitions_hold(wsh_terms *terms, const wsh_term *result) {
    wsh_term_list all = wsh_terms_under(terms, &result, 1);
    const wsh_term *holds = wsh_constant(terms, 1, 1);
    for (size_t i = 0; i < all.count; i++) {
        const wsh_term *term = all.items[i];
        if (term->kind != WSH_TERM_PRIMITIVE) continue;
        const wsh_term_definition *definition = term->primitive->definition;
        holds = wsh_and(terms, holds, wsh_eq(terms, term, definition->exact(terms, term)));
        if (definition->outline)
            holds = wsh_and(terms, holds, wsh_eq(terms, term, definition->outline(terms, term)));
    }
    WSH_RELEASE(all);
    return holds;
}

// An earlier result, as later instructions come to read it.
static const wsh_term *derived(wsh_terms *terms, const problem *self, const wsh_term *const inputs[4]) {
    problem earlier = any_problem(any(FROM_INTEGER));
    earlier.from = earlier.goal.format = self->from;
    const wsh_term *bits = as_term(terms, &earlier, inputs),
                   *sign = wsh_like(terms, bits, wsh_fp_sign_bit(self->from));
    const wsh_term *const ways[] = {bits,
                                    wsh_xor(terms, bits, sign),
                                    wsh_or(terms, bits, sign),
                                    wsh_xor(terms, bits, wsh_and(terms, inputs[1], sign)),
                                    wsh_xor(terms, bits, wsh_like(terms, bits, wsh_least_normal(self->from))),
                                    wsh_ite(terms, wsh_slice(terms, bits, 0, 1), inputs[2], bits)};
    return ways[any(WSH_COUNT(ways))];
}

// Constants and repeated operands have shorter terms of their own.
static void check_evaluation(const problem *self, unsigned points) {
    wsh_terms *terms = wsh_terms_new();
    const uint64_t one = wsh_fp_one(self->from);
    uint64_t values[4];
    draw(self, values);
    const wsh_term *inputs[4];
    for (unsigned i = 0; i < 4; i++) {
        const uint64_t constants[] = {0, one, one + wsh_least_normal(self->from), values[i]};
        const uint64_t constant = constants[any(WSH_COUNT(constants))] ^ any(2) * wsh_fp_sign_bit(self->from);
        inputs[i] = any(5) ? wsh_unknown(terms, input_width(self, i), i)
                           : wsh_constant(terms, input_width(self, i), constant);
    }
    if (!any(8)) inputs[1 + any(2)] = inputs[0];
    const wsh_term *operands[] = {inputs[0], inputs[1], inputs[2], inputs[3]};
    if (any(2)) operands[any(3)] = derived(terms, self, inputs);
    const wsh_term *result = as_term(terms, self, operands), *holds = definitions_hold(terms, result);
    for (unsigned point = 0; point < points; point++) {
        wsh_model model = {0};
        draw(self, values);
        for (unsigned i = 0; i < 4; i++)
            if (!wsh_is_known(inputs[i])) wsh_model_set(&model, inputs[i], values[i]);
        for (unsigned i = 0; i < 4; i++) values[i] = wsh_model_value(&model, operands[i]);
        const uint64_t got = wsh_model_value(&model, result), wanted = emulated(self, values);
        CHECK(got == wanted && wsh_model_value(&model, holds),
              "operation %d, %s to %s, direction %d, flush %d, of %#jx %#jx %#jx %#jx: %#jx for %#jx",
              self->operation, self->from->name, self->goal.format->name, self->goal.rounding.direction,
              self->goal.rounding.flush, (uintmax_t)values[0], (uintmax_t)values[1], (uintmax_t)values[2],
              (uintmax_t)values[3], (uintmax_t)got, (uintmax_t)wanted);
        wsh_model_release(&model);
    }
    CHECK(!wsh_why_given_up(terms), "%s", wsh_why_given_up(terms));
    wsh_terms_free(terms);
}

static void terms_and_definitions_match_the_emulator(void) {
    for (unsigned round = 0; round < 60 * OPERATIONS; round++) {
        const problem self = any_problem(round % OPERATIONS);
        check_evaluation(&self, 100);
    }
}

// The solver has to show that the result can be nothing else, which takes the exact forms.
static void solvers_compute_as_the_emulator(void) {
    wsh_terms *terms = wsh_terms_new();
    const wsh_term *facts = wsh_constant(terms, 1, 1), *agree = facts;
    for (unsigned round = 0; round < 6 * OPERATIONS; round++) {
        const problem self = any_problem(round % OPERATIONS);
        uint64_t values[4];
        const wsh_term *inputs[4];
        draw(&self, values);
        for (unsigned i = 0; i < 4; i++) {
            inputs[i] = wsh_unknown(terms, input_width(&self, i), 4 * round + i);
            facts = wsh_and(terms, facts, wsh_equals(terms, inputs[i], values[i]));
        }
        agree =
            wsh_and(terms, agree, wsh_equals(terms, as_term(terms, &self, inputs), emulated(&self, values)));
    }
    wsh_reply reply = {0};
    CHECK(solve(terms, wsh_and(terms, facts, wsh_not(terms, agree)), &reply) == WSH_UNSAT, "%s",
          reply.reason);
    CHECK(solve(terms, wsh_and(terms, facts, agree), &reply) == WSH_SAT, "%s", reply.reason);
    wsh_model_release(&reply.model);
    wsh_terms_free(terms);
}

int main(void) {
    RUN(terms_and_definitions_match_the_emulator);
    run_with_each_solver("solvers compute as the emulator", solvers_compute_as_the_emulator);
}
