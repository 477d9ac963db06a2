// It tries edge values first, as they make the plainest counterexamples, and then all inputs or random ones.
// Inputs are numbered, threads take them a chunk at a time, and the lowest number that fails wins, so the
// verdict does not depend on timing.
#include "explore/search.h"

#include "base/clock.h"
#include "base/parallel.h"
#include "explore/draw.h"
#include "explore/proof/condition.h"
#include "explore/trial.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    FEWEST_EDGE_POINTS = 256,
    SAMPLES_PER_EDGE_POINT = 4,
    SECONDS_TO_TELL_SPEED = 1,
    FEWEST_COSTLY_RUNS = 32,
};

typedef enum phase { EDGES, EXHAUSTIVE, RANDOM } phase;

typedef struct search {
    const wsh_problem *problem;
    const wsh_equiv_options *options;
    const wsh_wave *wave;
    wsh_effort effort;
    unsigned stride; // how many inputs one run tries: one in each lane, or one in all

    phase phase;
    double started;
    uint64_t count, chunk_size; // of inputs in this phase
    atomic_uint_fast64_t next_chunk;
    atomic_uint_fast64_t first_failure; // UINT64_MAX until one is found
    atomic_int stopped;                 // a wsh_status
} search;

static uint64_t edge_count(const wsh_variable *variable) { return variable->edge_count; }
static uint64_t value_count(const wsh_variable *variable) { return UINT64_C(1) << variable->bits; }

// Inputs are numbered in mixed radix, with the first variable as the lowest digit. The lanes of a run share
// their scalars, so the digits of the per-lane variables are together padded to a whole number of runs.
static uint64_t product(const search *self, uint64_t (*radix)(const wsh_variable *), bool per_lane) {
    uint64_t count = 1;
    for (size_t i = 0; i < self->problem->variable_count; i++)
        if (self->problem->variables[i].per_lane == per_lane)
            count =
                WSH_MIN(count * radix(&self->problem->variables[i]), UINT64_C(1) << WSH_MOST_EXHAUSTIVE_BITS);
    return per_lane ? (count + self->stride - 1) / self->stride * self->stride : count;
}

static void set_numbered(const search *self, wsh_wave *start, uint64_t number) {
    uint64_t (*radix)(const wsh_variable *) = self->phase == EDGES ? edge_count : value_count;
    uint64_t lane_inputs = product(self, radix, true);
    for (unsigned lane = 0; lane < start->lanes; lane++) {
        uint64_t digits[2] = {number / lane_inputs, number % lane_inputs + lane % self->stride};
        for (size_t i = 0; i < self->problem->variable_count; i++) {
            const wsh_variable *variable = &self->problem->variables[i];
            uint64_t digit = digits[variable->per_lane] % radix(variable);
            digits[variable->per_lane] /= radix(variable);
            wsh_variable_set(variable, start, lane, self->phase == EDGES ? variable->edges[digit] : digit);
        }
    }
}

static void set_random(const search *self, wsh_wave *start, uint64_t number) {
    wsh_draw_inputs(self->problem, (wsh_random){wsh_random_at(self->options->seed, number), 0}, start);
}

// The registers whose old contents could show in a result.
static size_t noisy_registers(const wsh_problem *problem, wsh_reg regs[2 * WSH_MAX_COMPARED]) {
    size_t count = 0;
    for (size_t i = 0; i < problem->variable_count + problem->written.count; i++) {
        wsh_reg reg = i < problem->variable_count ? problem->variables[i].use.reg
                                                  : problem->written.uses[i - problem->variable_count].reg;
        reg.part = WSH_REG_WHOLE;
        if (wsh_takes_noise(reg)) regs[count++] = reg;
    }
    return count;
}

static void set_noise(const search *self, wsh_wave *start, uint64_t chunk) {
    wsh_random random = {wsh_random_at(~self->options->seed, chunk), 0};
    wsh_reg regs[2 * WSH_MAX_COMPARED];
    for (size_t i = noisy_registers(self->problem, regs); i-- > 0;) {
        uint32_t *words = wsh_reg_storage(start, regs[i]);
        for (size_t at = regs[i].dwords * (wsh_reg_has_lanes(regs[i]) ? start->lanes : 1); at-- > 0;)
            words[at] = wsh_random_next(&random);
    }
}

static wsh_outcome try_input(const search *self, wsh_trial *trial, uint64_t number) {
    (self->phase == RANDOM ? set_random : set_numbered)(self, trial->start, number);
    return wsh_trial_run(trial);
}

// Returns the number of the first run in the chunk that fails, or UINT64_MAX.
static uint64_t search_chunk(const search *self, wsh_trial *trial, uint64_t chunk) {
    wsh_count_up_fn *count_up = WSH_FOR_ENGINE(self->wave->engine, wsh_trial_count_up);
    bool counts_up = self->phase == EXHAUSTIVE && self->wave->engine != WSH_ENGINE_REFERENCE &&
                     self->problem->variable_count && self->problem->variables[0].bits >= 16;
    uint64_t first = chunk * self->chunk_size, size = WSH_MIN(self->chunk_size, self->count - first);
    set_noise(self, trial->start, chunk);
    for (uint32_t at = 0; at < size; at = counts_up ? count_up(trial, at) : at + self->stride)
        if (try_input(self, trial, first + at) != WSH_SAME) return first + at;
    return UINT64_MAX;
}

// Trying all inputs is given up as soon as it is plain that they will take too long.
static bool is_out_of_time(const search *self, uint64_t done) {
    const double now = wsh_seconds(), spent = now - self->started;
    const bool can_tell = self->phase == EXHAUSTIVE && done && spent > SECONDS_TO_TELL_SPEED;
    return (can_tell ? self->started + spent * (double)self->count / (double)done : now) >
           self->effort.deadline;
}

static void work(void *context, unsigned worker) {
    search *self = context;
    const wsh_equiv_options *options = self->options;
    wsh_trial trial;
    if (!wsh_trial_init(&trial, self->problem, self->wave)) self->stopped = WSH_NO_MEMORY;
    while (!self->stopped) {
        uint64_t chunk = atomic_fetch_add(&self->next_chunk, 1), first = chunk * self->chunk_size;
        if (first >= self->count || first > self->first_failure) break;
        wsh_lower_to(&self->first_failure, search_chunk(self, &trial, chunk));
        if (is_out_of_time(self, first)) self->stopped = WSH_LIMIT;
        bool reports = worker == 0 && options->progress;
        if (reports && !options->progress(options->context, first, self->count))
            self->stopped = WSH_INTERRUPTED;
    }
    wsh_trial_release(&trial);
}

// Keeps a change to the counterexample only if it still is one.
static void keep_if_different(wsh_trial *trial, wsh_wave *best) {
    bool kept = wsh_trial_run(trial) == WSH_DIFFERENT;
    wsh_wave_restore(kept ? best : trial->start, kept ? trial->start : best, NULL);
}

static void copy_variables(const wsh_problem *problem, wsh_wave *to, unsigned lane, const wsh_wave *from,
                           unsigned from_lane) {
    for (size_t i = 0; i < problem->variable_count; i++)
        wsh_variable_set(&problem->variables[i], to, lane,
                         wsh_variable_get(&problem->variables[i], from, from_lane));
}

// Makes the counterexample easy to read and paste: the same in all lanes, and zero where that will do.
static void simplify(wsh_trial *trial, wsh_wave *best) {
    const wsh_problem *problem = trial->problem;
    wsh_wave *start = trial->start;
    wsh_reg regs[2 * WSH_MAX_COMPARED];
    size_t count = noisy_registers(problem, regs);
    unsigned failing = trial->lane;
    for (unsigned lane = 0; lane < start->lanes; lane++) {
        uint32_t words[2];
        for (size_t i = 0; i < count; i++) {
            wsh_wave_get(best, regs[i], failing, words);
            if (wsh_reg_has_lanes(regs[i])) wsh_wave_set(start, regs[i], lane, words);
        }
        copy_variables(problem, start, lane, best, failing);
    }
    keep_if_different(trial, best);

    for (size_t i = 0; i < count; i++) {
        for (unsigned lane = 0; lane < start->lanes; lane++) {
            wsh_wave_set(start, regs[i], lane, (uint32_t[2]){0});
            copy_variables(problem, start, lane, best, lane);
        }
        keep_if_different(trial, best);
    }
}

static wsh_status describe_failure(const search *self, wsh_trial *trial, wsh_verdict *verdict,
                                   wsh_diag *diag) {
    uint64_t number = self->first_failure;
    set_noise(self, trial->start, number / self->chunk_size);
    wsh_outcome outcome = try_input(self, trial, number);
    if (outcome == WSH_FAULTED) return wsh_pass_on(diag, trial->fault);
    if (outcome == WSH_SAME)
        return wsh_fail(diag, WSH_NO_SPAN, "the sides differ in one run but not in the next");
    verdict->tried += number + trial->lane % self->stride + 1;
    verdict->counterexample = wsh_wave_clone(trial->start, diag);
    if (!verdict->counterexample) return WSH_NO_MEMORY;
    simplify(trial, verdict->counterexample);
    wsh_trial_run(trial);
    verdict->equal = false;
    verdict->output = self->problem->outputs.uses[trial->output];
    verdict->lane = trial->lane;
    for (unsigned side = 0; side < 2; side++)
        verdict->results[side] = wsh_reg_value(trial->waves[side], verdict->output.reg, trial->lane);
    return WSH_OK;
}

static wsh_status run_phase(search *self, phase phase, uint64_t count, wsh_verdict *verdict, wsh_diag *diag) {
    self->phase = phase;
    self->started = wsh_seconds();
    self->count = count;
    self->chunk_size = WSH_COUNTED_VALUES;
    const unsigned cost = wsh_run_cost(self->problem);
    if (phase != EXHAUSTIVE && cost > 1) // Ctrl-C is heard between chunks
        self->chunk_size = WSH_MAX(WSH_COUNTED_VALUES / self->wave->lanes / cost, 1) * self->stride;
    self->next_chunk = 0;
    self->first_failure = UINT64_MAX;
    wsh_parallel(WSH_MIN(wsh_thread_count(self->options->threads), count / self->chunk_size + 1), work, self);
    if (self->stopped == WSH_NO_MEMORY) return wsh_no_memory(diag);
    if (self->stopped == WSH_INTERRUPTED) return wsh_interrupted(diag);
    if (self->stopped) verdict->exhaustive = false;
    if (self->first_failure == UINT64_MAX) return WSH_OK;

    wsh_trial trial;
    bool ready = wsh_trial_init(&trial, self->problem, self->wave);
    wsh_status status = ready ? describe_failure(self, &trial, verdict, diag) : wsh_no_memory(diag);
    wsh_trial_release(&trial);
    return status;
}

static bool can_try_all(const search *self, const wsh_verdict *verdict, bool has_lanes) {
    if (verdict->input_bits > self->effort.exhaustive_bits || verdict->reads_other_state) return false;
    if (has_lanes && !self->problem->lanes_independent) return false;
    return !self->options->samples || self->options->samples >= UINT64_C(1) << verdict->input_bits;
}

static bool has_lane_inputs(const wsh_problem *problem) {
    return problem->variable_count && problem->variables[0].per_lane;
}

static unsigned stride_of(const wsh_problem *problem, const wsh_wave *wave) {
    return has_lane_inputs(problem) && problem->lanes_independent ? wave->lanes : 1;
}

void wsh_describe_inputs(const wsh_problem *problem, const wsh_wave *wave, wsh_verdict *verdict) {
    verdict->inputs.count = problem->variable_count;
    verdict->input_bits = 0;
    for (size_t i = 0; i < problem->variable_count; i++) {
        const wsh_variable *variable = &problem->variables[i];
        verdict->inputs.uses[i] = variable->use;
        verdict->input_bits +=
            variable->bits * (variable->per_lane ? wave->lanes / stride_of(problem, wave) : 1);
    }
    verdict->reads_other_state = problem->sides[0]->reads_other_state || problem->sides[1]->reads_other_state;
}

static wsh_status run_phases(search *self, wsh_verdict *verdict, wsh_diag *diag) {
    const wsh_problem *problem = self->problem;
    const bool has_lanes = has_lane_inputs(problem);
    verdict->exhaustive = can_try_all(self, verdict, has_lanes);

    // A run that tries one input costs as much as one that tries a wave's worth.
    bool is_cheap = self->stride > 1 || (!has_lanes && !verdict->reads_other_state);
    uint64_t cost = (is_cheap ? UINT64_C(1) : self->wave->lanes) * wsh_run_cost(problem);
    cost = WSH_MIN(cost, self->effort.samples / FEWEST_COSTLY_RUNS);
    const uint64_t most_edges = self->effort.samples / SAMPLES_PER_EDGE_POINT;
    uint64_t lane_edges = WSH_MIN(product(self, edge_count, true), most_edges);
    uint64_t edges = WSH_MIN(lane_edges * product(self, edge_count, false), most_edges / cost);
    if (self->options->samples && !verdict->exhaustive) // it asks for a quick answer
        edges = WSH_MIN(edges, WSH_MAX(self->options->samples, (uint64_t)FEWEST_EDGE_POINTS));
    WSH_TRY(run_phase(self, EDGES, edges, verdict, diag));
    if (!verdict->equal || self->stopped) return WSH_OK;

    uint64_t samples = self->options->samples ? self->options->samples : self->effort.samples / cost;
    uint64_t count =
        verdict->exhaustive ? product(self, value_count, true) * product(self, value_count, false) : samples;
    verdict->tried = verdict->exhaustive ? 0 : edges;
    WSH_TRY(run_phase(self, verdict->exhaustive ? EXHAUSTIVE : RANDOM, count, verdict, diag));
    if (verdict->equal && !self->stopped)
        verdict->tried += verdict->exhaustive ? UINT64_C(1) << verdict->input_bits : samples;
    return WSH_OK;
}

wsh_status wsh_search(const wsh_problem *problem, const wsh_wave *wave, const wsh_equiv_options *options,
                      wsh_effort effort, wsh_verdict *verdict, wsh_diag *diag) {
    verdict->equal = true;
    verdict->tried = 0;
    wsh_describe_inputs(problem, wave, verdict);
    search self = {.problem = problem,
                   .options = options,
                   .wave = wave,
                   .effort = effort,
                   .stride = stride_of(problem, wave)};
    return run_phases(&self, verdict, diag);
}

void wsh_adopt_counterexample(const wsh_problem *problem, const wsh_verdict *found, wsh_verdict *verdict) {
    wsh_wave *wave = found->counterexample;
    verdict->equal = problem->condition && !wsh_condition_holds_throughout(problem->condition, wave);
    verdict->counterexample = verdict->equal ? NULL : wave;
    if (verdict->equal) {
        verdict->exhaustive = false;
        wsh_wave_free(wave);
        return;
    }
    verdict->conclusion = WSH_REFUTED;
    verdict->output = found->output;
    verdict->lane = found->lane;
    memmove(verdict->results, found->results, sizeof verdict->results);
    verdict->tried = found->tried;
}
