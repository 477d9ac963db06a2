// The SMT-LIB text means to each solver what the terms mean to us, and solvers that misbehave prove nothing.
#include "base/random.h"
#include "solvers.h"

#include <errno.h>
#include <sys/stat.h>
#include <sys/wait.h>

static wsh_terms *terms;
static wsh_reply reply;
static wsh_random random_bits = {.seed = 15};

static const wsh_term *fresh(unsigned width) {
    static unsigned count;
    return wsh_unknown(terms, width, count++);
}

static wsh_bits any_value(unsigned width) {
    const wsh_bits any = (wsh_bits)wsh_random_next(&random_bits) << 64 | wsh_random_next(&random_bits);
    const wsh_bits values[] = {0, 1, width, any % width, (wsh_bits)1 << (width - 1), ~(wsh_bits)0, any, any};
    return values[wsh_random_next(&random_bits) % WSH_COUNT(values)];
}

// Both bounds, since the builders could see through an equation.
static const wsh_term *pinned(unsigned width, wsh_model *model, const wsh_term **facts) {
    const wsh_term *x = fresh(width), *value = wsh_constant(terms, width, any_value(width));
    wsh_model_set(model, x, value->value);
    *facts = wsh_and(terms, *facts,
                     wsh_not(terms, wsh_or(terms, wsh_ult(terms, x, value), wsh_ult(terms, value, x))));
    return x;
}

static void add_every_operation(unsigned width, wsh_model *model, const wsh_term **facts,
                                wsh_term_list *results) {
    const wsh_term *(*const binary[])(wsh_terms *, const wsh_term *, const wsh_term *) = {
        wsh_and, wsh_or,   wsh_xor,  wsh_add, wsh_sub, wsh_mul, wsh_udiv,
        wsh_shl, wsh_lshr, wsh_ashr, wsh_eq,  wsh_ult, wsh_slt};
    const wsh_term *x = pinned(width, model, facts), *y = pinned(width, model, facts),
                   *bit = pinned(1, model, facts);
    const wsh_term *others[] = {wsh_not(terms, x),
                                wsh_ite(terms, bit, x, y),
                                wsh_slice(terms, x, width - 1, 1),
                                wsh_slice(terms, x, width / 2, width - width / 2),
                                wsh_sext(terms, x, WSH_MAX_WIDTH),
                                wsh_concat(terms, bit, wsh_zext(terms, y, 7))};
    for (size_t i = 0; i < WSH_COUNT(binary); i++)
        CHECK(WSH_PUSH(*results, binary[i](terms, x, y)), "no memory");
    for (size_t i = 0; i < WSH_COUNT(others); i++) CHECK(WSH_PUSH(*results, others[i]), "no memory");
}

static void operations_mean_the_same(void) {
    static const unsigned widths[] = {1, 1, 1, 1, 2, 5, 5, 8, 8, 32, 33};
    const wsh_term *facts = wsh_constant(terms, 1, 1), *agree = facts;
    wsh_model model = {0};
    wsh_term_list results = {0};
    for (size_t i = 0; i < WSH_COUNT(widths); i++) add_every_operation(widths[i], &model, &facts, &results);
    for (size_t i = 0; i < results.count; i++) {
        const wsh_term *result = results.items[i];
        agree = wsh_and(
            terms, agree,
            wsh_eq(terms, result, wsh_constant(terms, result->width, wsh_model_value(&model, result))));
    }
    CHECK(solve(terms, wsh_and(terms, facts, wsh_not(terms, agree)), &reply) == WSH_UNSAT, "%s",
          reply.reason);
    CHECK(solve(terms, wsh_and(terms, facts, agree), &reply) == WSH_SAT, "%s", reply.reason);
    WSH_RELEASE(results);
    wsh_model_release(&model);
}

static wsh_bits seven(WSH_UNUSED const wsh_term *term, WSH_UNUSED const wsh_bits *args) { return 7; }
static const wsh_primitive table = {.name = "table", .evaluate = seven, .is_free = true};
static const wsh_primitive secret = {.name = "secret", .evaluate = seven};

static const wsh_term *call(const wsh_primitive *primitive, int parameter, const wsh_term *x) {
    return wsh_apply(terms, primitive, &parameter, sizeof parameter, 8, 1, &x);
}

static const wsh_term *is(const wsh_term *x, wsh_bits value) {
    return wsh_eq(terms, x, wsh_constant(terms, x->width, value));
}

static void models_are_read(void) {
    const wsh_term *wide = fresh(128), *odd = fresh(5), *bit = fresh(1), *entry = call(&table, 0, odd);
    const wsh_bits value = (wsh_bits)0xfedcba9876543210 << 64 | 0xabc;
    const wsh_term *all =
        wsh_and(terms, wsh_and(terms, is(wide, value), is(odd, 21)), wsh_and(terms, bit, is(entry, 200)));
    CHECK(solve(terms, all, &reply) == WSH_SAT, "%s", reply.reason);
    CHECK(wsh_model_value(&reply.model, wide) == value && wsh_model_value(&reply.model, odd) == 21,
          "numbers");
    CHECK(wsh_model_value(&reply.model, bit) == 1 && wsh_model_value(&reply.model, entry) == 200, "the rest");
}

static void functions_are_told_apart(void) {
    const wsh_term *x = fresh(8), *y = fresh(8), *same = is(wsh_xor(terms, x, y), 0);
    const wsh_term *one = wsh_not(terms, wsh_eq(terms, call(&table, 0, x), call(&table, 0, y)));
    const wsh_term *two = wsh_not(terms, wsh_eq(terms, call(&table, 0, x), call(&table, 1, y)));
    CHECK(solve(terms, wsh_and(terms, same, one), &reply) == WSH_UNSAT, "%s", reply.reason);
    CHECK(solve(terms, wsh_and(terms, same, two), &reply) == WSH_SAT, "%s", reply.reason);
    CHECK(solve(terms, is(call(&secret, 0, x), 8), &reply) == WSH_UNDECIDED && strstr(reply.reason, "secret"),
          "%s", reply.reason);
}

static void fake_solver(const char *name, const char *commands) {
    FILE *file = fopen(in_solver_folder(name), "w");
    if (!file) abort();
    fprintf(file, "#!/bin/sh\nPATH='%s'\n%s\n", usual_path, commands);
    fclose(file);
    chmod(in_solver_folder(name), S_IRWXU);
}

static bool has_children(void) { return waitpid(-1, NULL, WNOHANG) >= 0 || errno != ECHILD; }

// Longer than a socket's buffer.
static const wsh_term *long_assertion(void) {
    const wsh_term *x = fresh(8);
    for (unsigned i = 0; i < 10000; i++) x = wsh_mul(terms, wsh_xor(terms, x, fresh(8)), x);
    return is(x, 1);
}

static void bad_answers_settle_nothing(void) {
    static const char *const cases[][2] = {
        {"echo '(error \"line 3\")'; echo unsat", "(error \"line 3\")"},
        {"echo unsatisfactory", "unsatisfactory"},
        {"echo unknown", "unknown"},
        {"kill -KILL $$", "z3 ended without an answer"},
        {"echo sat", "no readable model"},
    };
    const wsh_term *assertion = long_assertion();
    for (size_t i = 0; i < WSH_COUNT(cases); i++) {
        hide_solvers();
        fake_solver("z3", cases[i][0]);
        CHECK(solve(terms, assertion, &reply) == WSH_UNDECIDED && strstr(reply.reason, cases[i][1]), "%s: %s",
              cases[i][0], reply.reason);
    }
    fake_solver("z3", "echo sat; echo '((t1 (_ bv12 8)))'");
    CHECK(solve(terms, is(fresh(8), 12), &reply) == WSH_SAT, "%s", reply.reason);
    CHECK(solve(terms, is(fresh(8), 13), &reply) == WSH_UNDECIDED &&
              strstr(reply.reason, "does not satisfy the query"),
          "%s", reply.reason);
    hide_solvers();
    CHECK(solve(terms, assertion, &reply) == WSH_UNDECIDED && strstr(reply.reason, "no SMT solver"), "%s",
          reply.reason);
    CHECK(!has_children(), "a process is left");
}

static bool counts_down(void *context) { return --*(int *)context > 0; }

static void slow_solvers_are_ended(void) {
    hide_solvers();
    fake_solver("z3", "exec sleep 1000");
    wsh_query query = {.terms = terms, .assertion = long_assertion(), .seconds = 0.1};
    CHECK(wsh_solve(&query, &reply) == WSH_UNDECIDED && strstr(reply.reason, "time limit"), "%s",
          reply.reason);
    query = (wsh_query){terms, query.assertion, 1000, counts_down, &(int){5}};
    CHECK(wsh_solve(&query, &reply) == WSH_CANCELLED, "%s", reply.reason);
    fake_solver("cvc5", "echo unsat");
    CHECK(solve(terms, query.assertion, &reply) == WSH_UNSAT && !strcmp(reply.solver, "cvc5"), "%s",
          reply.reason);
    CHECK(!has_children(), "a process is left");
}

int main(void) {
    terms = wsh_terms_new();
    run_with_each_solver("operations mean the same", operations_mean_the_same);
    run_with_each_solver("models are read", models_are_read);
    run_with_each_solver("functions are told apart", functions_are_told_apart);
    RUN(bad_answers_settle_nothing);
    RUN(slow_solvers_are_ended);
    wsh_model_release(&reply.model);
    wsh_terms_free(terms);
}
