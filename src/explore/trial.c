#include "explore/trial.h"

#include "explore/proof/condition.h"

bool wsh_trial_init(wsh_trial *trial, const wsh_problem *problem, const wsh_wave *wave) {
    *trial = (wsh_trial){.problem = problem, .start = wsh_wave_clone(wave, NULL)};
    if (!trial->start) return false;
    wsh_set_mask(trial->start, WSH_SLOT_EXEC, wsh_ones(wave->lanes));
    for (unsigned side = 0; side < 2; side++) trial->waves[side] = wsh_wave_clone(trial->start, NULL);
    return trial->waves[0] && trial->waves[1];
}

void wsh_trial_release(wsh_trial *trial) {
    wsh_wave_free(trial->start);
    wsh_wave_free(trial->waves[0]);
    wsh_wave_free(trial->waves[1]);
}

static bool is_tolerated(wsh_tolerance tolerance, const char *type, uint64_t a, uint64_t b) {
    const wsh_fp_format *format = wsh_tolerated_format(tolerance, type);
    if (!format) return false;
    const int64_t infinity = (int64_t)wsh_infinity_bits(format);
    for (unsigned width = wsh_fp_width(format), low = 0; low < 64; low += width)
        if (!wsh_floats_agree(tolerance, width, infinity, a >> low, b >> low)) return false;
    return true;
}

static bool same_bits(const wsh_trial *trial, wsh_reg reg) {
    size_t bytes = sizeof(uint32_t) * reg.dwords * trial->start->lanes;
    return wsh_reg_has_lanes(reg) &&
           memcmp(wsh_reg_storage(trial->waves[0], reg), wsh_reg_storage(trial->waves[1], reg), bytes) == 0;
}

// Whether the inputs of a lane meet the condition; where lanes meet, those of all.
static bool is_admitted(const wsh_trial *trial, unsigned lane) {
    const wsh_problem *problem = trial->problem;
    if (!problem->condition) return true;
    return problem->lanes_independent ? wsh_condition_holds(problem->condition, trial->start, lane)
                                      : wsh_condition_holds_throughout(problem->condition, trial->start);
}

// Sets trial->lane where the output differs.
static bool output_differs(wsh_trial *trial, wsh_use output) {
    if (same_bits(trial, output.reg)) return false;
    unsigned lanes = wsh_reg_has_lanes(output.reg) ? trial->start->lanes : 1;
    for (unsigned lane = 0; lane < lanes; lane++) {
        uint64_t a = wsh_reg_value(trial->waves[0], output.reg, lane);
        uint64_t b = wsh_reg_value(trial->waves[1], output.reg, lane);
        if (a == b || is_tolerated(trial->problem->tolerance, output.type, a, b)) continue;
        if (lanes > 1 && trial->problem->active_lanes_only && !(wsh_exec(trial->start) >> lane & 1)) continue;
        uint64_t suspects = lanes > 1 ? UINT64_C(1) << lane : wsh_ones(trial->start->lanes);
        if (output.reg.file == WSH_REG_SCALAR && wsh_packing_of(output.type).element_bits == 1)
            suspects = a ^ b;
        WSH_EACH_BIT (failing, suspects) {
            trial->lane = (unsigned)failing;
            if (is_admitted(trial, trial->lane)) return true;
        }
    }
    return false;
}

wsh_outcome wsh_trial_run(wsh_trial *trial) {
    const wsh_problem *problem = trial->problem;
    for (unsigned side = 0; side < 2; side++) {
        wsh_wave *wave = trial->waves[side];
        if (problem->sides[side]->writes_other_state) wsh_wave_restore(wave, trial->start, NULL);
        for (size_t i = 0; i < problem->variable_count; i++)
            wsh_copy_reg(wave, trial->start, problem->variables[i].use.reg);
        for (size_t i = 0; i < problem->written.count; i++)
            wsh_copy_reg(wave, trial->start, problem->written.uses[i].reg);
        trial->fault = &wave->fault;
        if (!wsh_sequence_run(problem->sides[side], wave)) return WSH_FAULTED;
    }
    return wsh_trial_compare(trial);
}

wsh_outcome wsh_trial_compare(wsh_trial *trial) {
    const wsh_problem *problem = trial->problem;
    for (trial->output = 0; trial->output < problem->outputs.count; trial->output++)
        if (output_differs(trial, problem->outputs.uses[trial->output])) return WSH_DIFFERENT;
    return WSH_SAME;
}
