// A query is first put in outline, with costly primitives such as a float's multiplier uninterpreted. What
// holds for any function holds for the real one, so "unsat" is a proof. A model counts only if the assertion
// is true of it when the primitives are evaluated; otherwise the query is put again, with their exact forms.
#include "explore/proof/solver.h"

#include "base/clock.h"
#include "explore/proof/definition.h"
#include "explore/proof/race.h"
#include "explore/proof/smt.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

// An assertion as the solver gets it.
typedef struct lowering {
    const wsh_term *assertion;
    wsh_term_list unknowns, wanted; // what a model gives values to, and what each of those has become
    bool is_outline;                // some primitive has a more exact form
    const char *uninterpreted;      // the name of one that has no form at all
} lowering;

static void release(lowering *self) {
    WSH_RELEASE(self->unknowns);
    WSH_RELEASE(self->wanted);
}

static const wsh_term *with_new_operands(wsh_terms *terms, const wsh_term *term,
                                         const wsh_term *const *by_id) {
    const wsh_term *args[WSH_MAX_ARGS];
    bool has_changed = false;
    for (unsigned i = 0; i < term->arg_count; i++) {
        args[i] = by_id[term->args[i]->id];
        has_changed |= args[i] != term->args[i];
    }
    return has_changed ? wsh_rebuild(terms, term, args) : term;
}

static const wsh_term *define(lowering *self, wsh_terms *terms, const wsh_term *term, bool in_outline) {
    if (term->kind != WSH_TERM_PRIMITIVE || term->primitive->is_free) return term;
    const wsh_term_definition *definition = term->primitive->definition;
    if (!definition) {
        self->uninterpreted = term->primitive->name;
        return term;
    }
    if (!in_outline || !definition->outline) return definition->exact(terms, term);
    self->is_outline = true;
    return definition->outline(terms, term);
}

static bool is_unknown(const wsh_term *term) {
    return term->kind == WSH_TERM_VARIABLE || (term->kind == WSH_TERM_PRIMITIVE && term->primitive->is_free);
}

// Returns false when memory is short.
static bool lower(lowering *self, wsh_terms *terms, const wsh_term *assertion, bool in_outline) {
    wsh_term_list all = wsh_terms_under(terms, &assertion, 1);
    const wsh_term **by_id = (const wsh_term **)calloc(assertion->id + 1, sizeof *by_id);
    bool is_whole = by_id && all.count;
    for (size_t i = 0; is_whole && i < all.count; i++) {
        const wsh_term *term = all.items[i];
        by_id[term->id] = define(self, terms, with_new_operands(terms, term, by_id), in_outline);
        if (is_unknown(term))
            is_whole = WSH_PUSH(self->unknowns, term) && WSH_PUSH(self->wanted, by_id[term->id]);
    }
    if (is_whole) self->assertion = by_id[assertion->id];
    free((void *)by_id);
    WSH_RELEASE(all);
    return is_whole && !wsh_why_given_up(terms);
}

bool wsh_write_smt(wsh_terms *terms, const wsh_term *assertion, wsh_chars *text) {
    lowering exact = {0};
    const bool is_written = lower(&exact, terms, assertion, false) &&
                            wsh_smt_script(terms, exact.assertion, (wsh_term_list){0}, text);
    release(&exact);
    return is_written;
}

static WSH_PRINTF(2) wsh_answer undecided(wsh_reply *reply, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(reply->reason, sizeof reply->reason, format, values);
    va_end(values);
    return WSH_UNDECIDED;
}

static wsh_answer read_model(const char *output, wsh_term_list unknowns, wsh_reply *reply) {
    const char *list = strchr(output, '('), *rest = list ? list + 1 : "";
    wsh_model_release(&reply->model);
    reply->model = (wsh_model){0};
    for (size_t i = 0; i < unknowns.count; i++) {
        wsh_bits value;
        if (!wsh_smt_read_value(&rest, &value))
            return undecided(reply, "%s gave no readable model", reply->solver);
        wsh_model_set(&reply->model, unknowns.items[i], value & wsh_all_ones(unknowns.items[i]->width));
    }
    return WSH_SAT;
}

static wsh_answer interpret(const lowering *lowered, wsh_race *race, wsh_reply *reply) {
    const wsh_race_result result = wsh_run_race(race);
    const char *output = race->output.count ? race->output.items : "";
    reply->solver = race->solver;
    switch (result) {
    case WSH_RACE_UNSAT: return WSH_UNSAT;
    case WSH_RACE_SAT: return read_model(output, lowered->unknowns, reply);
    case WSH_RACE_STOPPED: return WSH_CANCELLED;
    case WSH_RACE_TIMED_OUT: return undecided(reply, "the solver reached the time limit");
    case WSH_RACE_NO_SOLVER:
        return undecided(reply, "no SMT solver is installed: put z3, cvc5 or bitwuzla on PATH");
    case WSH_RACE_IN_BROWSER:
        return undecided(reply, "this needs an SMT solver, and a browser has none: use an installed wavesh");
    default:
        if (!*output) return undecided(reply, "%s ended without an answer", race->solver);
        return undecided(reply, "%s gave no answer, but said: %.*s", race->solver,
                         (int)strcspn(output, "\r\n"), output);
    }
}

static wsh_answer ask(const wsh_query *query, double deadline, bool in_outline, lowering *lowered,
                      wsh_reply *reply) {
    wsh_chars script = {0};
    wsh_race race = {.keep_going = query->carries_on, .context = query->context};
    wsh_answer answer;
    if (lower(lowered, query->terms, query->assertion, in_outline) &&
        wsh_smt_script(query->terms, lowered->assertion, lowered->wanted, &script)) {
        race.script = (wsh_word){script.items, script.count};
        race.seconds = deadline - wsh_seconds();
        answer = interpret(lowered, &race, reply);
    } else {
        const char *reason = wsh_why_given_up(query->terms);
        answer = undecided(reply, "%s", reason ? reason : "out of memory");
    }
    WSH_RELEASE(race.output);
    WSH_RELEASE(script);
    return answer;
}

wsh_answer wsh_solve(const wsh_query *query, wsh_reply *reply) {
    const double deadline = wsh_seconds() + query->seconds;
    for (bool in_outline = true;; in_outline = false) {
        lowering lowered = {0};
        const wsh_answer answer = ask(query, deadline, in_outline, &lowered, reply);
        release(&lowered);
        if (answer != WSH_SAT || wsh_model_value(&reply->model, query->assertion)) return answer;
        if (in_outline && lowered.is_outline) continue;
        if (!lowered.uninterpreted)
            return undecided(reply, "%s gave a counterexample that does not satisfy the query",
                             reply->solver);
        return undecided(reply, "it depends on the values of %s, which the solver treats as uninterpreted",
                         lowered.uninterpreted);
    }
}
