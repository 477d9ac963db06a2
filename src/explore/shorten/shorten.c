// From the instructions that look like a sequence to those that are listed: respellings are left out, and the
// rest go to the prover.
#include "base/clock.h"
#include "explore/shorten/survey.h"

#include <stdio.h>
#include <stdlib.h>
#include <wavesh/shorten.h>

// No one proof may take all of the time.
#define SHARE_OF_ONE_PROOF 0.2

enum { MOST_ROUNDS = 3 };

static bool has_constants_of(const wsh_match *match, const wsh_match *other) {
    for (unsigned i = 0; i < other->constant_count; i++) {
        bool is_there = false;
        for (unsigned j = 0; j < match->constant_count; j++)
            is_there |= match->constants[j] == other->constants[i];
        if (!is_there) return false;
    }
    return true;
}

// Whether `match` only dresses up `plainer`: `v_add3_u32 v0, v1, v2, 0` an addition, or `v_or_b32_sdwa` with
// 0 a move.
static bool is_respelling(const wsh_match *match, const wsh_match *plainer) {
    if (match->inst.opcode == plainer->inst.opcode) return true;
    if (!match->names_register && !plainer->names_register) return true;
    if (match->modifier_count < plainer->modifier_count || match->source_count < plainer->source_count)
        return false;
    const bool has_more_sources = match->source_count > plainer->source_count;
    if (!match->modifier_count)
        return has_more_sources && match->filler_count && has_constants_of(plainer, match);
    const bool is_encoded_alike = match->inst.format->name == plainer->inst.format->name;
    const bool adds_to_modifiers =
        plainer->modifier_count && (is_encoded_alike || match->modifier_count > plainer->modifier_count);
    return has_more_sources || match->filler_count || adds_to_modifiers;
}

static wsh_status note_clobbers(const wsh_shorten_goal *goal, wsh_candidate *candidate, wsh_diag *diag) {
    wsh_footprint footprint;
    WSH_TRY(wsh_wave_footprint(goal->wave, candidate->inst, &footprint, diag));
    for (unsigned i = 0; i < footprint.write_count; i++)
        if (!wsh_reg_set_meets(&goal->outputs, footprint.writes[i].reg))
            candidate->clobbers[candidate->clobber_count++] = footprint.writes[i];
    return WSH_OK;
}

static wsh_status prove(wsh_shorten_goal *goal, const wsh_inst *inst, double seconds,
                        wsh_candidate *candidate, wsh_diag *diag) {
    *candidate = (wsh_candidate){.conclusion = WSH_UNKNOWN};
    if (seconds <= 0) {
        snprintf(candidate->reason, sizeof candidate->reason, "the time ran out before it was tried");
        return WSH_OK;
    }
    wsh_equiv_options options = goal->options;
    options.time_limit = seconds;
    wsh_verdict verdict;
    WSH_TRY(wsh_wave_equiv(goal->wave, goal->code, (wsh_inst_list){&inst, 1}, &options, &verdict, diag));
    candidate->conclusion = verdict.conclusion;
    candidate->method = verdict.method;
    memcpy(candidate->reason, verdict.reason, sizeof candidate->reason);
    return verdict.counterexample ? wsh_goal_learn(goal, verdict.counterexample, diag) : WSH_OK;
}

static wsh_status keep(const wsh_shorten_goal *goal, const wsh_match *match, wsh_shortening *shortening,
                       wsh_diag *diag) {
    wsh_candidate *candidate = &shortening->candidates[shortening->count];
    candidate->inst = wsh_decode(goal->wave->target, match->inst.words, match->inst.size, diag);
    if (!candidate->inst) return WSH_NO_MEMORY;
    shortening->count++;
    return note_clobbers(goal, candidate, diag);
}

// A respelling of a candidate that is unknown is worth listing if it can be proved.
typedef enum interest { NONE, IF_PROVED, UNLESS_REFUTED } interest;

static interest interest_in(const wsh_match *match, const wsh_match *const *listed,
                            const wsh_shortening *shortening) {
    interest least = UNLESS_REFUTED;
    for (size_t i = 0; i < WSH_MAX_CANDIDATES && listed[i] && least != NONE; i++)
        if (is_respelling(match, listed[i]))
            least = shortening->candidates[i].conclusion == WSH_PROVED ? NONE : IF_PROVED;
    return least;
}

// Takes the time that its proofs need from `*seconds`.
static wsh_status list_matches(wsh_shorten_goal *goal, const wsh_matches *matches, double *seconds,
                               wsh_shortening *shortening, wsh_diag *diag) {
    const double deadline = wsh_seconds() + *seconds,
                 share = wsh_time_limit(&goal->options) * SHARE_OF_ONE_PROOF;
    const wsh_match *listed[WSH_MAX_CANDIDATES] = {0};
    for (const wsh_match *match = matches->list; match < matches->list + matches->count; match++) {
        const size_t place = shortening->count;
        const interest wanted = place < WSH_MAX_CANDIDATES ? interest_in(match, listed, shortening) : NONE;
        if (wanted == NONE) {
            shortening->left_out++;
            continue;
        }
        wsh_candidate *candidate = &shortening->candidates[place];
        const double left = deadline - wsh_seconds();
        WSH_TRY(prove(goal, &match->inst, left < share ? left : share, candidate, diag));
        const bool is_left_out = candidate->conclusion == WSH_UNKNOWN && wanted == IF_PROVED;
        shortening->left_out += is_left_out;
        if (is_left_out || candidate->conclusion == WSH_REFUTED) continue;
        listed[place] = match;
        WSH_TRY(keep(goal, match, shortening, diag));
    }
    *seconds = deadline - wsh_seconds();
    return WSH_OK;
}

// A form gives only its first match, so one that the prover refutes may have hidden the right one. The search
// is then made again, with the counterexample among its samples.
static wsh_status shorten(wsh_shorten_goal *goal, wsh_shortening *shortening, wsh_diag *diag) {
    shortening->outputs = goal->problem->outputs;
    shortening->uncompared = goal->problem->uncompared;
    double seconds = wsh_time_limit(&goal->options);
    for (unsigned round = 1;; round++) {
        const size_t samples = goal->sample_count;
        wsh_matches matches;
        wsh_status status = wsh_survey(goal, &matches, diag);
        if (status == WSH_OK) status = list_matches(goal, &matches, &seconds, shortening, diag);
        free(matches.list);
        shortening->tried += matches.tried;
        const bool has_time = seconds > wsh_time_limit(&goal->options) / 2;
        if (status != WSH_OK || goal->sample_count == samples || round == MOST_ROUNDS || !has_time)
            return status;
        wsh_shortening_release(shortening);
        shortening->left_out = 0;
    }
}

wsh_status wsh_wave_shorten(const wsh_wave *wave, wsh_inst_list code, const wsh_equiv_options *options,
                            wsh_shortening *shortening, wsh_diag *diag) {
    *shortening = (wsh_shortening){0};
    wsh_shorten_goal *goal = calloc(1, sizeof *goal);
    if (!goal) return wsh_no_memory(diag);
    wsh_status status = wsh_goal_init(goal, wave, code, options, diag);
    if (status == WSH_OK) status = shorten(goal, shortening, diag);
    wsh_goal_release(goal);
    free(goal);
    if (status != WSH_OK) wsh_shortening_release(shortening);
    return status;
}

void wsh_shortening_release(wsh_shortening *shortening) {
    while (shortening->count) wsh_inst_free(shortening->candidates[--shortening->count].inst);
}
