// A condition, as it follows `where`. A proof fixes the bits that its condition decides, and is sound only if
// that loses no input which meets the condition.
#include "explore/proof/condition.h"
#include "explore/sequence.h"

#include <stdlib.h>

enum { TRIALS = 16 };

static wsh_reg reg_of(const wsh_wave *wave, const wsh_term *variable) {
    return wsh_reg_of_cell(wave->target, wsh_name_of_input(variable).cell);
}

static void draw_registers(const wsh_precondition *condition, wsh_wave *wave, wsh_random *random) {
    wsh_bits values[WSH_MAX_CONDITION_TERMS];
    const wsh_term_list parts = condition->circuit.parts;
    wsh_circuit_draw(&condition->circuit, random, values);
    for (size_t i = 0; i < parts.count; i++)
        if (parts.items[i]->kind == WSH_TERM_VARIABLE)
            wsh_wave_set(wave, reg_of(wave, parts.items[i]), 0, &(uint32_t){(uint32_t)values[i]});
}

// A bit: whether the proof's conditions hold, and its registers start as they are.
static const wsh_term *is_covered(const wsh_precondition *condition, wsh_start *start) {
    wsh_assume_condition(condition, start);
    wsh_terms *terms = start->terms;
    const wsh_term *all = wsh_constant(terms, 1, 1);
    for (size_t i = 0; i < start->conditions.count; i++)
        all = wsh_and(terms, all, start->conditions.items[i]);
    for (size_t i = 0; i < start->variables.count; i++) {
        const wsh_term *variable = start->variables.items[i];
        all = wsh_and(terms, all,
                      wsh_eq(terms, variable, wsh_initial(start, wsh_name_of_input(variable).cell, 0)));
    }
    return all;
}

static void check_assumptions(const wsh_precondition *condition, wsh_wave *wave) {
    wsh_start start = {.terms = wsh_terms_new(), .wave = wave, .lanes = 1};
    wsh_circuit covered;
    if (!start.terms || !wsh_circuit_init(&covered, start.terms, is_covered(condition, &start))) abort();
    wsh_bits *values = calloc(covered.parts.count, sizeof *values);
    if (!values) abort();
    wsh_random random = {0};
    for (unsigned trial = 0; trial < TRIALS; trial++) {
        draw_registers(condition, wave, &random);
        if (!wsh_condition_holds(condition, wave, 0)) continue;
        for (size_t i = 0; i < covered.parts.count; i++)
            if (covered.parts.items[i]->kind == WSH_TERM_VARIABLE)
                values[i] = wsh_reg_value(wave, reg_of(wave, covered.parts.items[i]), 0);
        if (!wsh_circuit_run(&covered, values)) abort();
    }
    free(values);
    wsh_circuit_release(&covered);
    wsh_start_release(&start);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const targets[] = {"gfx600", "gfx942", "gfx1100", "gfx1250"};
    static wsh_wave *waves[WSH_COUNT(targets)];
    const size_t choice = size % WSH_COUNT(targets);
    if (!waves[choice]) waves[choice] = wsh_wave_new(wsh_target_find(targets[choice], 0, NULL), NULL);
    char *text = strndup((const char *)data, size);
    if (!waves[choice] || !text) abort();
    wsh_diag diag;
    wsh_precondition *condition = wsh_condition_new(waves[choice], text, &diag);
    if (condition) check_assumptions(condition, waves[choice]);
    wsh_condition_free(condition);
    free(text);
    return 0;
}
