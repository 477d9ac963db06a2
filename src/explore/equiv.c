// Reaching a verdict: a quick search for a difference, then a proof, and where that fails a longer search.
#include "base/clock.h"
#include "explore/modes.h"
#include "explore/proof/proof.h"
#include "explore/search.h"

#include <math.h>
#include <stdio.h>

static void add_caveat(wsh_verdict *verdict, const wsh_op *op, const wsh_op_caveat *caveat) {
    const char *mnemonic = wsh_inst_mnemonic(&op->inst);
    bool is_new = caveat->basis > WSH_BASIS_MANUAL && verdict->caveat_count < WSH_MAX_VERDICT_CAVEATS;
    for (size_t i = 0; i < verdict->caveat_count && is_new; i++)
        is_new =
            verdict->caveats[i].note != caveat->note || strcmp(verdict->caveats[i].mnemonic, mnemonic) != 0;
    if (is_new)
        verdict->caveats[verdict->caveat_count++] =
            (wsh_caveat){mnemonic, caveat->basis, caveat->note, caveat->applies != NULL, true};
}

static void add_caveats(wsh_verdict *verdict, const wsh_sequence *code) {
    for (size_t at = 0; at < code->count; at++)
        for (unsigned i = 0; i < code->ops[at]->caveat_count; i++)
            add_caveat(verdict, code->ops[at], &code->ops[at]->caveats[i]);
}

wsh_status wsh_meet_condition(wsh_proof *proof, wsh_wave *wave) {
    const wsh_precondition *condition = proof->problem->condition;
    if (!condition || wsh_condition_holds_throughout(condition, wave)) return WSH_OK;
    const wsh_query query =
        wsh_query_for(proof, condition->start.terms, condition->term, wsh_time_limit(proof->options) / 2);
    wsh_start narrowed = {.terms = query.terms, .wave = wave, .lanes = 1};
    wsh_assume_condition(condition, &narrowed);
    wsh_query simpler = query;
    simpler.assertion = wsh_constant(query.terms, 1, 1);
    for (size_t i = 0; i < narrowed.conditions.count; i++)
        simpler.assertion = wsh_and(query.terms, simpler.assertion, narrowed.conditions.items[i]);
    wsh_reply reply = {0};
    wsh_answer answer = wsh_is_zero(simpler.assertion)
                            ? WSH_UNSAT
                            : wsh_try_some(&simpler, proof->options->seed, &reply.model);
    if (answer == WSH_UNDECIDED) answer = wsh_solve(&simpler, &reply);
    for (size_t i = 0; answer == WSH_SAT && i < condition->start.variables.count; i++) {
        const unsigned cell = wsh_name_of_input(condition->start.variables.items[i]).cell;
        const uint32_t value = (uint32_t)wsh_model_value(&reply.model, wsh_initial(&narrowed, cell, 0));
        for (unsigned lane = 0; lane < wave->lanes; lane++)
            wsh_wave_set(wave, wsh_reg_of_cell(wave->target, cell), lane, &value);
    }
    wsh_model_release(&reply.model);
    narrowed.terms = NULL; // they are the condition's
    wsh_start_release(&narrowed);
    if (answer == WSH_CANCELLED) return wsh_interrupted(proof->diag);
    if (answer != WSH_UNSAT) return WSH_OK;
    const wsh_status status = wsh_fail(proof->diag, WSH_NO_SPAN, "no input meets the condition");
    wsh_note(proof->diag, "registers are unsigned; write as_i32(v1) to read one as signed");
    return status;
}

static wsh_status search(const wsh_proof *proof, const wsh_wave *wave, wsh_effort effort) {
    wsh_verdict *verdict = proof->verdict;
    WSH_TRY(wsh_search(proof->problem, wave, proof->options, effort, verdict, proof->diag));
    if (verdict->counterexample) wsh_adopt_counterexample(proof->problem, verdict, verdict);
    if (verdict->counterexample) verdict->method = "search";
    return WSH_OK;
}

static wsh_status search_alone(wsh_proof *proof) {
    if (wsh_exec(proof->usual) != wsh_ones(proof->usual->lanes))
        return wsh_fail(proof->diag, WSH_NO_SPAN, "a search has all lanes on, which the condition rules out");
    for (unsigned side = 0; side < 2; side++)
        WSH_TRY(wsh_sequence_check_repeatable(proof->problem->sides[side], proof->diag));
    WSH_TRY(
        search(proof, proof->usual, (wsh_effort){WSH_DEFAULT_SAMPLES, WSH_MOST_EXHAUSTIVE_BITS, INFINITY}));
    if (proof->options->wants_smt) WSH_TRY(wsh_prove(proof));
    snprintf(proof->verdict->reason, sizeof proof->verdict->reason, "only a search was asked for");
    return WSH_OK;
}

static wsh_status decide(wsh_proof *proof) {
    enum { QUICK_SAMPLES = 1 << 14, QUICK_BITS = 17 };
    wsh_verdict *verdict = proof->verdict;
    if (proof->options->samples) return search_alone(proof);
    const bool can_search = wsh_can_search(proof->problem);
    if (can_search)
        WSH_TRY(search(proof, proof->usual, (wsh_effort){QUICK_SAMPLES, QUICK_BITS, proof->deadline}));
    if (verdict->conclusion == WSH_REFUTED) return proof->options->wants_smt ? wsh_prove(proof) : WSH_OK;
    WSH_TRY(wsh_prove(proof));
    if (can_search && verdict->conclusion == WSH_UNKNOWN && wsh_seconds() < proof->deadline)
        WSH_TRY(search(proof, proof->usual, (wsh_effort){WSH_DEFAULT_SAMPLES, QUICK_BITS, proof->deadline}));
    verdict->exhaustive = verdict->conclusion == WSH_PROVED;
    return WSH_OK;
}

wsh_status wsh_wave_equiv(const wsh_wave *wave, wsh_inst_list a, wsh_inst_list b,
                          const wsh_equiv_options *options, wsh_verdict *verdict, wsh_diag *diag) {
    if (options->every_mode)
        return wsh_equiv_in_every_mode(wave, (wsh_inst_list[]){a, b}, options, verdict, diag);
    wsh_diag why;
    wsh_problem *problem = wsh_problem_new(wave, (wsh_inst_list[]){a, b}, options, &why);
    if (!problem) return wsh_pass_on(diag, &why);
    *verdict = (wsh_verdict){.equal = true, .outputs = problem->outputs, .uncompared = problem->uncompared};
    wsh_describe_inputs(problem, wave, verdict);
    wsh_add_memory_caveats(verdict, problem);
    verdict->memory_caveat_count = verdict->caveat_count;
    for (unsigned side = 0; side < 2; side++) add_caveats(verdict, problem->sides[side]);

    wsh_wave *usual = wsh_wave_clone(wave, diag);
    if (usual) wsh_set_mask(usual, WSH_SLOT_EXEC, UINT64_MAX);
    wsh_proof proof = {.problem = problem,
                       .options = options,
                       .usual = usual,
                       .deadline = wsh_seconds() + wsh_time_limit(options),
                       .verdict = verdict,
                       .diag = diag};
    wsh_status status = usual ? wsh_meet_condition(&proof, usual) : WSH_NO_MEMORY;
    if (status == WSH_OK) status = decide(&proof);
    if (verdict->conclusion == WSH_UNKNOWN)
        verdict->method = NULL;
    else
        verdict->reason[0] = '\0';
    if (status != WSH_OK) {
        wsh_wave_free(verdict->counterexample);
        free(verdict->smt);
    }
    wsh_wave_free(usual);
    wsh_problem_free(problem);
    return status;
}
