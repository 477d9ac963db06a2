// The course of a proof, from the cheapest means on: simplification, a search of the terms, exhaustion, and a
// solver.
#include "base/clock.h"
#include "explore/proof/proof.h"

#include <stdio.h>

#define BRIEF_SECONDS 1.0

static const char simplification[] = "simplification", exhaustion[] = "exhaustion";

static bool carries_on(void *context) {
    const wsh_proof *proof = context;
    const wsh_equiv_options *options = proof->options;
    const double total = wsh_time_limit(options), left = WSH_MAX(proof->deadline - wsh_seconds(), 0);
    return !options->progress || options->progress(options->context, (uint64_t)(1000 * (total - left)),
                                                   (uint64_t)(1000 * total) + 1);
}

wsh_query wsh_query_for(wsh_proof *proof, wsh_terms *terms, const wsh_term *assertion, double seconds) {
    const double left = proof->deadline - wsh_seconds();
    return (wsh_query){.terms = terms,
                       .assertion = assertion,
                       .seconds = WSH_MIN(seconds, left),
                       .carries_on = carries_on,
                       .context = proof};
}

static void give_reason(wsh_proof *proof, const char *reason) {
    snprintf(proof->verdict->reason, sizeof proof->verdict->reason, "%s", reason);
}

static bool is_over(const wsh_proof *proof) {
    return proof->verdict->conclusion == WSH_REFUTED || proof->start.needs_all_lanes ||
           wsh_why_given_up(proof->start.terms);
}

static void credit(wsh_proof *proof, const char *method) {
    const char *so_far = proof->verdict->method;
    if (proof->verdict->conclusion == WSH_REFUTED || method != exhaustion || so_far == simplification)
        proof->verdict->method = method;
}

// With one lane, a model may be one that no wave can have, as the other lanes are left open.
static wsh_status take_answer(wsh_proof *proof, wsh_claim *claim, wsh_answer answer, wsh_model *model,
                              const char *method) {
    if (answer == WSH_CANCELLED) return wsh_interrupted(proof->diag);
    if (answer == WSH_UNDECIDED) return WSH_OK;
    credit(proof, method);
    claim->is_closed = answer == WSH_UNSAT;
    if (answer == WSH_UNSAT) return WSH_OK;
    WSH_TRY(wsh_refute(proof, claim->fails, model, claim->lane_is_off));
    if (proof->verdict->conclusion == WSH_REFUTED)
        credit(proof, method);
    else if (proof->start.lanes == 1)
        proof->start.needs_all_lanes = true;
    else
        wsh_give_up(proof->start.terms, 1, "%s found an input that the emulator does not confirm", method);
    return WSH_OK;
}

// The solver is free to make up what a load finds after a store, which the emulator would not confirm.
static void prefer_plain_memory(wsh_proof *proof, const wsh_claim *claim, wsh_reply *reply) {
    wsh_terms *terms = proof->start.terms;
    const wsh_term *is_plain = wsh_memory_is_plain(&proof->start, claim->fails);
    if (wsh_is_ones(is_plain)) return;
    const wsh_query query =
        wsh_query_for(proof, terms, wsh_and(terms, claim->fails, is_plain), BRIEF_SECONDS);
    wsh_reply other = {0};
    const bool is_met = wsh_solve(&query, &other) == WSH_SAT;
    wsh_model_release(is_met ? &reply->model : &other.model);
    if (is_met) *reply = other;
}

// This can only close the claim, since a model need not be one of the real products.
static wsh_status ask_in_outline(wsh_proof *proof, wsh_claim *claim, const wsh_term *outline,
                                 double seconds) {
    const wsh_query query = wsh_query_for(proof, proof->start.terms, outline, seconds);
    wsh_reply reply = {0};
    const wsh_answer answer = wsh_solve(&query, &reply);
    wsh_model_release(&reply.model);
    return answer == WSH_SAT ? WSH_OK : take_answer(proof, claim, answer, NULL, reply.solver);
}

static wsh_status ask_solver(wsh_proof *proof, wsh_claim *claim, double seconds) {
    const wsh_term *outline = wsh_hide_products(proof->start.terms, claim->fails);
    if (outline != claim->fails) WSH_TRY(ask_in_outline(proof, claim, outline, seconds / 2));
    if (claim->is_closed) return WSH_OK;
    const wsh_query query = wsh_query_for(proof, proof->start.terms, claim->fails, seconds);
    wsh_reply reply = {0};
    const wsh_answer answer = wsh_solve(&query, &reply);
    if (answer == WSH_SAT) prefer_plain_memory(proof, claim, &reply);
    if (answer == WSH_UNDECIDED) give_reason(proof, reply.reason);
    const wsh_status status = take_answer(proof, claim, answer, &reply.model, reply.solver);
    wsh_model_release(&reply.model);
    return status;
}

// `steps` bounds the work: inputs times operations.
static wsh_status count_through(wsh_proof *proof, wsh_claim *claim, const wsh_circuit *circuit,
                                double steps) {
    const unsigned bits = wsh_input_bits(circuit);
    if (bits > WSH_MOST_EXHAUSTIVE_BITS || (double)(circuit->parts.count << bits) > steps) return WSH_OK;
    const wsh_query query =
        wsh_query_for(proof, proof->start.terms, claim->fails, wsh_time_limit(proof->options));
    wsh_model model = {0};
    const wsh_answer answer = wsh_try_all(&query, circuit, proof->options->threads, &model);
    const wsh_status status = take_answer(proof, claim, answer, &model, exhaustion);
    wsh_model_release(&model);
    return status;
}

static wsh_status count_few(wsh_proof *proof, wsh_claim *claim, const wsh_circuit *circuit) {
    return count_through(proof, claim, circuit, 1 << 21);
}

static wsh_status ask_briefly(wsh_proof *proof, wsh_claim *claim, const wsh_circuit *circuit) {
    (void)circuit;
    return ask_solver(proof, claim, BRIEF_SECONDS);
}

static wsh_status count_many(wsh_proof *proof, wsh_claim *claim, const wsh_circuit *circuit) {
    const double steps_a_second = 5e7 * wsh_thread_count(proof->options->threads);
    if (wsh_can_exhaust(proof, claim, circuit)) {
        WSH_TRY(wsh_exhaust(proof, claim, circuit));
        if (claim->is_closed || is_over(proof)) credit(proof, exhaustion);
    }
    if (claim->is_closed || is_over(proof)) return WSH_OK;
    return count_through(proof, claim, circuit, steps_a_second * (proof->deadline - wsh_seconds()));
}

static wsh_status ask_at_length(wsh_proof *proof, wsh_claim *claim, const wsh_circuit *circuit) {
    (void)circuit;
    return ask_solver(proof, claim, proof->deadline - wsh_seconds());
}

typedef wsh_status means(wsh_proof *proof, wsh_claim *claim, const wsh_circuit *circuit);

static wsh_status try_on_open_claims(wsh_proof *proof, means *try) {
    for (size_t i = 0; i < proof->claims.count && !is_over(proof); i++) {
        wsh_claim *claim = &proof->claims.items[i];
        if (claim->is_closed) continue;
        if (wsh_seconds() >= proof->deadline) break;
        wsh_circuit circuit;
        const wsh_status status = wsh_circuit_init(&circuit, proof->start.terms, claim->fails)
                                      ? try(proof, claim, &circuit)
                                      : WSH_OK;
        wsh_circuit_release(&circuit);
        WSH_TRY(status);
    }
    return WSH_OK;
}

static wsh_status search_terms(wsh_proof *proof) {
    const wsh_term *fails = wsh_any_claim_fails(proof), *is_aligned = proof->start.is_aligned;
    const wsh_term *assertion =
        wsh_with_lanes_alike(proof, is_aligned ? wsh_and(proof->start.terms, fails, is_aligned) : fails);
    const wsh_query query = wsh_query_for(proof, proof->start.terms, assertion, BRIEF_SECONDS);
    wsh_model model = {0};
    const bool is_met = wsh_try_some(&query, proof->options->seed, &model) == WSH_SAT;
    const wsh_status status = is_met ? wsh_refute(proof, assertion, &model, false) : WSH_OK;
    if (proof->verdict->conclusion == WSH_REFUTED) credit(proof, "search");
    wsh_model_release(&model);
    return status;
}

// Starting a solver takes longer than most claims do.
static wsh_status ask_all_at_once(wsh_proof *proof) {
    enum { FEWEST_CLAIMS = 4 };
    wsh_terms *terms = proof->start.terms;
    wsh_claim all = {.fails = wsh_constant(terms, 1, 0)};
    size_t count = 0;
    for (size_t i = 0; i < proof->claims.count; i++) {
        if (proof->claims.items[i].is_closed) continue;
        all.fails = wsh_or(terms, all.fails, proof->claims.items[i].fails);
        count++;
    }
    if (count < FEWEST_CLAIMS || is_over(proof)) return WSH_OK;
    WSH_TRY(ask_in_outline(proof, &all, wsh_hide_products(terms, all.fails), BRIEF_SECONDS));
    for (size_t i = 0; i < proof->claims.count; i++) proof->claims.items[i].is_closed |= all.is_closed;
    return WSH_OK;
}

static wsh_status export_query(wsh_proof *proof) {
    wsh_chars text = {0};
    const bool fits =
        wsh_write_smt(proof->start.terms, wsh_any_claim_fails(proof), &text) && WSH_PUSH(text, '\0');
    free(proof->verdict->smt);
    proof->verdict->smt = text.items;
    return fits ? WSH_OK : wsh_no_memory(proof->diag);
}

static wsh_status attempt(wsh_proof *proof) {
    static means *const all_means[] = {ask_briefly, count_many, wsh_merge_equal_parts, ask_at_length};
    wsh_verdict *verdict = proof->verdict;
    wsh_make_claims(proof);
    if (wsh_why_given_up(proof->start.terms) || proof->start.needs_all_lanes) return WSH_OK;
    if (proof->options->wants_smt) WSH_TRY(export_query(proof));
    if (is_over(proof) || proof->options->samples) return WSH_OK;

    verdict->method = simplification;
    if (proof->claims.count) WSH_TRY(search_terms(proof));
    WSH_TRY(try_on_open_claims(proof, count_few));
    WSH_TRY(ask_all_at_once(proof));
    for (size_t i = 0; i < WSH_COUNT(all_means); i++) WSH_TRY(try_on_open_claims(proof, all_means[i]));
    bool is_proved = !is_over(proof);
    for (size_t i = 0; i < proof->claims.count; i++) is_proved &= proof->claims.items[i].is_closed;
    if (is_proved) verdict->conclusion = WSH_PROVED;
    if (wsh_seconds() >= proof->deadline)
        snprintf(verdict->reason, sizeof verdict->reason, "the time limit of %g s ran out",
                 wsh_time_limit(proof->options));
    return WSH_OK;
}

wsh_status wsh_prove(wsh_proof *proof) {
    for (unsigned lanes = 1;; lanes = proof->usual->lanes) {
        proof->start = (wsh_start){.terms = wsh_terms_new(),
                                   .wave = proof->usual,
                                   .lanes = lanes,
                                   .aligned_loads = proof->options->aligned_loads};
        proof->claims.count = 0;
        const wsh_status status = proof->start.terms ? attempt(proof) : wsh_no_memory(proof->diag);
        const char *obstacle = proof->start.terms ? wsh_why_given_up(proof->start.terms) : NULL;
        if (obstacle) give_reason(proof, obstacle);
        const bool goes_on = status == WSH_OK && !obstacle && proof->start.needs_all_lanes && lanes == 1;
        wsh_start_release(&proof->start);
        if (goes_on) continue;
        WSH_RELEASE(proof->claims);
        return status;
    }
}
