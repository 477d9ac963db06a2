// From a model to a wave on which the emulator shows a difference, made as plain as it can be.
#include "explore/proof/proof.h"
#include "explore/trial.h"
#include "explore/usage.h"

typedef struct example {
    wsh_proof *proof;
    wsh_term_list parts; // of the assertion
    wsh_model *found;
    unsigned lane;   // the one that the symbolic lane stands for
    wsh_trial trial; // its `start` is the state to try
    wsh_wave *best;  // the last that showed a difference
    wsh_effects effects;
} example;

static wsh_reg reg_of(const wsh_wave *wave, unsigned cell) { return wsh_reg_of_cell(wave->target, cell); }

static void set_cell(wsh_wave *wave, unsigned cell, unsigned lane, uint32_t value) {
    wsh_wave_set(wave, reg_of(wave, cell), lane, &value);
}

static void fill_cell(wsh_wave *wave, unsigned cell, uint32_t value) {
    for (unsigned lane = 0; lane < (cell >= WSH_CELL_VECTORS ? wave->lanes : 1); lane++)
        set_cell(wave, cell, lane, value);
}

static bool is_asserted(const example *self, const wsh_term *term) {
    return wsh_place_among(self->parts, term) < self->parts.count;
}

// The inputs as the wave has them, and the rest as it was found.
static wsh_model model_of(const example *self, const wsh_wave *wave) {
    wsh_start *start = &self->proof->start;
    wsh_model model = {0};
    for (size_t i = 0; i < self->parts.count; i++)
        if (wsh_is_unknown(self->parts.items[i]))
            wsh_model_set(&model, self->parts.items[i], wsh_model_value(self->found, self->parts.items[i]));
    for (size_t i = 0; i < start->variables.count; i++) {
        const wsh_term *variable = start->variables.items[i];
        const wsh_input_name name = wsh_name_of_input(variable);
        const unsigned lane = start->lanes == 1 ? self->lane : name.lane;
        if (name.kind == WSH_INPUT_CELL)
            wsh_model_set(&model, variable, wsh_reg_value(wave, reg_of(wave, name.cell), lane));
        if (name.kind == WSH_INPUT_LANE_BIT)
            wsh_model_set(&model, variable, wsh_get_mask(wave, name.cell) >> lane);
    }
    for (size_t i = 0; i < start->variables.count; i++) {
        const wsh_term *variable = start->variables.items[i];
        if (wsh_name_of_input(variable).kind == WSH_INPUT_BALLOT && !is_asserted(self, variable))
            wsh_model_set(&model, variable, wsh_model_value(&model, wsh_guess_of(start, variable)));
    }
    return model;
}

static bool replays(example *self) {
    const wsh_problem *problem = self->proof->problem;
    wsh_trial *trial = &self->trial;
    if (problem->condition && !wsh_condition_holds_throughout(problem->condition, trial->start)) return false;
    for (unsigned side = 0; side < 2; side++)
        if (wsh_wave_restore(trial->waves[side], trial->start, NULL) != WSH_OK) return false;
    wsh_model model = model_of(self, trial->start);
    const wsh_replay_outcome replay =
        wsh_replay_model(self->parts, &model, problem, trial->waves, &self->effects);
    wsh_model_release(&model);
    const wsh_equiv_options *options = self->proof->options;
    if (replay == WSH_REPLAY_FAULTS || (self->effects.is_misaligned && options->aligned_loads)) return false;
    const bool compares_outputs = replay != WSH_REPLAY_ENDS_WAVE || !options->outputs_are_returned;
    trial->output = problem->outputs.count;
    return (compares_outputs && wsh_trial_compare(trial) == WSH_DIFFERENT) || self->effects.name[0];
}

// Keeps a change to the state only if it still is a counterexample.
static bool keep_if_different(example *self) {
    const bool is_kept = replays(self);
    wsh_wave_restore(is_kept ? self->best : self->trial.start, is_kept ? self->trial.start : self->best,
                     NULL);
    return is_kept;
}

static void set_cells(example *self) {
    wsh_start *start = &self->proof->start;
    for (size_t i = 0; i < self->parts.count; i++) {
        const wsh_input_name name = wsh_name_of_input(self->parts.items[i]);
        if (name.kind == WSH_INPUT_LANE)
            self->lane = (unsigned)wsh_model_value(self->found, self->parts.items[i]);
        if (name.kind != WSH_INPUT_CELL) continue;
        const uint32_t value =
            (uint32_t)wsh_model_value(self->found, wsh_initial(start, name.cell, name.lane));
        if (start->lanes == 1)
            fill_cell(self->trial.start, name.cell, value);
        else
            set_cell(self->trial.start, name.cell, name.lane, value);
    }
}

// For a mask of which the model has only the lane's own bit.
static void set_mask_bit(example *self, unsigned slot, bool bit, bool in_all_lanes) {
    wsh_start *start = &self->proof->start;
    wsh_wave *wave = self->trial.start;
    for (unsigned dword = 0; dword < wave->lanes / 32; dword++)
        if (is_asserted(self, wsh_cell_variable(start, slot + dword, 0))) return;
    wsh_set_mask(wave, slot,
                 in_all_lanes ? -(uint64_t)bit : wsh_deposit(wsh_get_mask(wave, slot), self->lane, 1, bit));
}

static bool realise(example *self, bool lane_is_off, bool in_all_lanes) {
    wsh_wave_restore(self->trial.start, self->proof->usual, NULL);
    set_cells(self);
    if (lane_is_off) set_mask_bit(self, WSH_SLOT_EXEC, false, in_all_lanes);
    for (size_t i = 0; i < self->parts.count; i++) {
        const wsh_input_name name = wsh_name_of_input(self->parts.items[i]);
        if (name.kind == WSH_INPUT_LANE_BIT)
            set_mask_bit(self, name.cell, wsh_model_value(self->found, self->parts.items[i]), in_all_lanes);
    }
    return keep_if_different(self);
}

// A plain EXEC, and each register zero or at least the same in all lanes, as far as that will do.
static void make_plain(example *self) {
    wsh_wave *wave = self->trial.start;
    const unsigned failing = self->trial.lane;
    const uint64_t bit = UINT64_C(1) << failing, plain_masks[] = {UINT64_MAX, 0, bit, ~bit};
    for (unsigned i = 0; i < WSH_COUNT(plain_masks); i++) {
        wsh_set_mask(wave, WSH_SLOT_EXEC, plain_masks[i]);
        if (keep_if_different(self)) break;
    }
    uint8_t is_done[WSH_CELL_VECTORS + 2 * WSH_LARGEST_FILE] = {[WSH_SLOT_EXEC] = true,
                                                                [WSH_SLOT_EXEC + 1] = true};
    for (size_t i = 0; i < self->parts.count; i++) {
        const wsh_input_name name = wsh_name_of_input(self->parts.items[i]);
        if (name.kind != WSH_INPUT_CELL || is_done[name.cell]) continue;
        is_done[name.cell] = true;
        fill_cell(wave, name.cell, 0);
        if (keep_if_different(self) || self->proof->start.lanes == 1) continue;
        fill_cell(wave, name.cell, (uint32_t)wsh_reg_value(wave, reg_of(wave, name.cell), failing));
        keep_if_different(self);
    }
}

static void refute(example *self) {
    wsh_verdict *verdict = self->proof->verdict;
    make_plain(self);
    replays(self);
    const wsh_use_list *outputs = &self->proof->problem->outputs;
    if (self->trial.output < outputs->count) {
        verdict->output = outputs->uses[self->trial.output];
        verdict->lane = self->trial.lane;
        for (unsigned side = 0; side < 2; side++)
            verdict->results[side] =
                wsh_reg_value(self->trial.waves[side], verdict->output.reg, verdict->lane);
    }
    verdict->effects = self->effects;
    verdict->equal = false;
    verdict->conclusion = WSH_REFUTED;
    verdict->counterexample = self->best;
    self->best = NULL;
}

wsh_status wsh_refute(wsh_proof *proof, const wsh_term *assertion, wsh_model *model, bool lane_is_off) {
    example self = {proof, wsh_terms_under(proof->start.terms, &assertion, 1), model,
                    .best = wsh_wave_clone(proof->usual, NULL)};
    const bool fits = wsh_trial_init(&self.trial, proof->problem, proof->usual) && self.best;
    if (fits && (realise(&self, lane_is_off, true) ||
                 (proof->start.lanes == 1 && realise(&self, lane_is_off, false))))
        refute(&self);
    wsh_trial_release(&self.trial);
    wsh_wave_free(self.best);
    WSH_RELEASE(self.parts);
    return fits ? WSH_OK : wsh_no_memory(proof->diag);
}
