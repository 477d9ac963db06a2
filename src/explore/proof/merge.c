// Two sides often reach the same value in different ways and then go on alike, which a solver does not see.
// So parts that agree on random inputs are proved equal one by one, from the inputs on, and merged. This is
// SAT sweeping.
#include "base/clock.h"
#include "explore/proof/proof.h"
#include "explore/proof/store.h"

#define SECONDS_FOR_A_PART 1.0

enum { POINTS = 128, NARROWEST = 4, MOST_PARTS = 20000, CUT_AT = 96 };

typedef struct part {
    uint64_t signature; // of its values
    bool varies;
    const wsh_term *image;
} part;

typedef struct sweep {
    wsh_proof *proof;
    wsh_term_list terms;
    part *parts;
    double deadline;
    bool is_cancelled;
} sweep;

static void sign_parts(sweep *self, const wsh_circuit *circuit, wsh_bits *values) {
    wsh_bits *first = values + circuit->parts.count;
    wsh_random random = {self->proof->options->seed, 0};
    for (unsigned point = 0; point < POINTS; point++) {
        wsh_circuit_draw(circuit, &random, values);
        wsh_circuit_run(circuit, values);
        for (size_t i = 0; i < circuit->parts.count; i++) {
            if (point == 0) first[i] = values[i];
            self->parts[i].varies |= values[i] != first[i];
            self->parts[i].signature =
                wsh_random_at(self->parts[i].signature, (uint64_t)(values[i] ^ values[i] >> 64));
        }
    }
}

typedef struct cut {
    wsh_terms *terms;
    wsh_term_list sides[2];
} cut;

// What both sides compute alike becomes a variable, unless it only moves bits about.
static const wsh_term *cut_shared(void *context, const wsh_term *old, const wsh_term *rebuilt) {
    const cut *self = context;
    const bool is_wiring = old->kind == WSH_TERM_EXTRACT || old->kind == WSH_TERM_CONCAT ||
                           old->kind == WSH_TERM_SEXT || old->kind == WSH_TERM_NOT;
    if (!old->arg_count || old->width == 1 || is_wiring) return rebuilt;
    for (unsigned side = 0; side < 2; side++)
        if (wsh_place_among(self->sides[side], old) == self->sides[side].count) return rebuilt;
    const wsh_term *variable = wsh_unknown(self->terms, old->width, (wsh_bits)1 << CUT_AT | old->id);
    return wsh_and(self->terms, variable, wsh_constant(self->terms, old->width, wsh_largest(old)));
}

static bool is_impossible(sweep *self, const wsh_term *assertion) {
    if (wsh_is_known(assertion)) return !assertion->value;
    wsh_terms *terms = self->proof->start.terms;
    const wsh_query query =
        wsh_query_for(self->proof, terms, wsh_hide_products(terms, assertion), SECONDS_FOR_A_PART);
    wsh_reply reply = {0};
    wsh_answer answer = wsh_try_some(&query, self->proof->options->seed, &reply.model);
    if (answer == WSH_UNDECIDED) answer = wsh_solve(&query, &reply);
    wsh_model_release(&reply.model);
    self->is_cancelled |= answer == WSH_CANCELLED;
    if (answer == WSH_UNSAT) self->proof->verdict->method = reply.solver;
    return answer == WSH_UNSAT;
}

static bool are_equal(sweep *self, const wsh_term *x, const wsh_term *y) {
    wsh_terms *terms = self->proof->start.terms;
    const wsh_term *differ = wsh_not(terms, wsh_eq(terms, x, y));
    cut shared = {terms, {wsh_terms_under(terms, &x, 1), wsh_terms_under(terms, &y, 1)}};
    const wsh_term *differ_locally = wsh_rewrite(terms, differ, cut_shared, &shared);
    WSH_RELEASE(shared.sides[0]);
    WSH_RELEASE(shared.sides[1]);
    return is_impossible(self, differ_locally) ||
           (differ_locally != differ && !self->is_cancelled && is_impossible(self, differ));
}

// The first part that may equal this one, as it now is.
static const wsh_term *twin_of(const sweep *self, size_t at) {
    const wsh_term *term = self->terms.items[at];
    if (!term->arg_count || term->width < NARROWEST || !self->parts[at].varies) return NULL;
    for (size_t i = 0; i < at; i++)
        if (self->parts[i].signature == self->parts[at].signature &&
            self->terms.items[i]->width == term->width)
            return self->parts[i].image;
    return NULL;
}

static const wsh_term *merge_part(void *context, const wsh_term *old, const wsh_term *rebuilt) {
    static const char topic;
    sweep *self = context;
    const size_t at = wsh_place_among(self->terms, old);
    const wsh_term *twin = twin_of(self, at);
    const wsh_term **memo =
        twin && twin != rebuilt ? wsh_term_memo(self->proof->start.terms, &topic, rebuilt, twin->id) : NULL;
    if (memo && !*memo && !self->is_cancelled && wsh_seconds() < self->deadline)
        *memo = are_equal(self, twin, rebuilt) ? twin : rebuilt;
    return self->parts[at].image = memo && *memo ? *memo : rebuilt;
}

wsh_status wsh_merge_equal_parts(wsh_proof *proof, wsh_claim *claim, const wsh_circuit *circuit) {
    const size_t count = circuit->parts.count;
    if (count > MOST_PARTS) return WSH_OK;
    sweep self = {proof, circuit->parts, calloc(count, sizeof(part)),
                  .deadline = (wsh_seconds() + proof->deadline) / 2};
    wsh_bits *values = calloc(2 * count, sizeof *values);
    const bool fits = self.parts && values;
    if (fits) {
        sign_parts(&self, circuit, values);
        claim->fails = wsh_rewrite(proof->start.terms, claim->fails, merge_part, &self);
        claim->is_closed = wsh_is_zero(claim->fails);
    }
    free(values);
    free(self.parts);
    if (self.is_cancelled) return wsh_interrupted(proof->diag);
    return fits ? WSH_OK : wsh_no_memory(proof->diag);
}
