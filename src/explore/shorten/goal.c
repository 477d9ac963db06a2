#include "explore/shorten/goal.h"

#include "base/clock.h"
#include "explore/draw.h"
#include "explore/proof/proof.h"
#include "explore/trial.h"

enum { MOST_REDRAWS = 64, FIRST_SAMPLE_LANES = 0x5 };

// SCC and carries come with most results, and are seldom wanted.
static bool is_by_product(const wsh_op *op, wsh_reg reg) {
    const wsh_operand *carry = &op->operands[WSH_DST2];
    if (op->operands[WSH_DST].kind == WSH_ABSENT) return false;
    return reg.file == WSH_REG_SCC ||
           (carry->type == WSH_MASK && reg.file == WSH_REG_SCALAR && reg.index == carry->index);
}

// The results of a sequence are those that it does not go on to use itself.
static wsh_reg_list find_results(const wsh_sequence *sequence, wsh_reg regs[WSH_MAX_COMPARED]) {
    wsh_reg_set used = {0};
    size_t count = 0;
    for (size_t at = sequence->count; at-- > 0;) {
        const wsh_footprint *footprint = &sequence->footprints[at];
        for (unsigned i = 0; i < footprint->write_count; i++) {
            const wsh_reg reg = footprint->writes[i].reg;
            for (unsigned dword = 0; dword < reg.dwords && count < WSH_MAX_COMPARED; dword++) {
                const wsh_reg word = {reg.file, WSH_REG_WHOLE, reg.index + dword, 1};
                const bool is_unused = !wsh_reg_set_meets(&used, word) || wsh_is_exec(word);
                if (is_unused && !is_by_product(sequence->ops[at], reg)) regs[count++] = word;
            }
            wsh_reg_set_add(&used, reg);
        }
        for (unsigned i = 0; i < footprint->read_count; i++) wsh_reg_set_add(&used, footprint->reads[i].reg);
    }
    return (wsh_reg_list){regs, count};
}

static wsh_status name_outputs(wsh_shorten_goal *goal, wsh_diag *diag) {
    wsh_sequence *sequence = wsh_sequence_new(goal->wave, goal->code, diag);
    if (!sequence) return WSH_BAD_INPUT;
    const bool is_plain = !sequence->reads_other_state && !sequence->branches;
    if (!goal->options.outputs.count) goal->options.outputs = find_results(sequence, goal->output_regs);
    wsh_sequence_free(sequence);
    if (!is_plain)
        return wsh_fail(
            diag, WSH_NO_SPAN,
            "only arithmetic can be shortened, and this code branches or uses memory or other state");
    return goal->options.outputs.count ? WSH_OK : wsh_fail(diag, WSH_NO_SPAN, "the code writes no register");
}

static void load(const wsh_problem *problem, wsh_wave *wave, wsh_wave *start) {
    memcpy(wave->scalars, start->scalars, sizeof wave->scalars);
    wave->scc = start->scc;
    wave->context = start->context;
    for (size_t i = 0; i < problem->variable_count; i++)
        wsh_copy_reg(wave, start, problem->variables[i].use.reg);
    for (size_t i = 0; i < problem->outputs.count; i++)
        wsh_copy_reg(wave, start, problem->outputs.uses[i].reg);
}

static bool has_same_outputs(const wsh_shorten_goal *goal, const wsh_sample *sample, wsh_wave *other) {
    wsh_trial trial = {.problem = goal->problem, .start = sample->start, .waves = {sample->result, other}};
    return wsh_trial_compare(&trial) == WSH_SAME;
}

bool wsh_sample_fits(const wsh_sample *sample, const wsh_shorten_goal *goal, const wsh_op *op,
                     wsh_wave *scratch) {
    load(goal->problem, scratch, sample->start);
    return op->run(scratch, op) == WSH_FLOW_NEXT && has_same_outputs(goal, sample, scratch);
}

uint64_t wsh_sample_misses(const wsh_sample *sample, const wsh_shorten_goal *goal, const wsh_op *op,
                           wsh_wave *scratch) {
    load(goal->problem, scratch, sample->start);
    if (op->run(scratch, op) != WSH_FLOW_NEXT) return UINT64_MAX;
    const wsh_reg reg = goal->problem->outputs.uses[0].reg;
    uint64_t misses = 0;
    for (unsigned lane = 0; lane < (wsh_reg_has_lanes(reg) ? scratch->lanes : 1); lane++)
        misses |= wsh_reg_value(scratch, reg, lane) ^ wsh_reg_value(sample->result, reg, lane);
    return misses;
}

uint64_t wsh_goal_at(const wsh_shorten_goal *goal, uint64_t value, wsh_wave *scratch) {
    const wsh_problem *problem = goal->problem;
    scratch->context = goal->wave->context;
    wsh_set_mask(scratch, WSH_SLOT_EXEC, wsh_ones(scratch->lanes));
    for (size_t i = 0; i < problem->variable_count; i++)
        if (!wsh_is_exec(problem->variables[i].use.reg))
            wsh_variable_set(&problem->variables[i], scratch, 0, value);
    if (!wsh_sequence_run(problem->sides[0], scratch)) return 0;
    return wsh_reg_value(scratch, problem->outputs.uses[0].reg, 0);
}

static wsh_status run_sample(wsh_sample *sample, const wsh_shorten_goal *goal, wsh_diag *diag) {
    load(goal->problem, sample->result, sample->start);
    if (wsh_sequence_run(goal->problem->sides[0], sample->result)) return WSH_OK;
    return wsh_pass_on(diag, &sample->result->fault);
}

wsh_status wsh_sample_init(wsh_sample *sample, const wsh_shorten_goal *goal, wsh_wave *start,
                           wsh_diag *diag) {
    *sample = (wsh_sample){start, start ? wsh_wave_clone(start, diag) : NULL};
    return sample->result ? run_sample(sample, goal, diag) : wsh_no_memory(diag);
}

void wsh_sample_release(wsh_sample *sample) {
    wsh_wave_free(sample->start);
    wsh_wave_free(sample->result);
}

// Nearly every instruction fails on the first sample, so that has few lanes on, to be quick.
static void draw_start(const wsh_shorten_goal *goal, size_t index, wsh_random *random, wsh_wave *start) {
    const wsh_use_list *outputs = &goal->problem->outputs;
    for (size_t i = 0; i < outputs->count; i++) {
        const wsh_reg reg = outputs->uses[i].reg;
        const size_t words =
            wsh_takes_noise(reg) ? reg.dwords * (wsh_reg_has_lanes(reg) ? start->lanes : 1) : 0;
        for (size_t at = 0; at < words; at++) wsh_reg_storage(start, reg)[at] = wsh_random_next(random);
    }
    start->scc = wsh_random_next(random) & 1;
    wsh_set_mask(start, WSH_SLOT_VCC, wsh_random_next(random));
    wsh_draw_inputs(goal->problem, (wsh_random){wsh_random_next(random), 0}, start);
    const uint64_t some_lanes = index ? wsh_random_next(random) : FIRST_SAMPLE_LANES;
    wsh_set_mask(start, WSH_SLOT_EXEC, index % 4 ? wsh_ones(start->lanes) : some_lanes);
}

static bool is_admitted(const wsh_shorten_goal *goal, const wsh_wave *wave, bool in_one_lane, unsigned lane) {
    const wsh_precondition *condition = goal->problem->condition;
    if (!condition) return true;
    return in_one_lane ? wsh_condition_holds(condition, wave, lane)
                       : wsh_condition_holds_throughout(condition, wave);
}

static bool try_value(const wsh_shorten_goal *goal, const wsh_variable *variable, wsh_wave *wave,
                      unsigned lane, uint64_t value) {
    const uint64_t before = wsh_variable_get(variable, wave, lane);
    wsh_variable_set(variable, wave, lane, value);
    if (is_admitted(goal, wave, variable->per_lane, lane)) return true;
    wsh_variable_set(variable, wave, lane, before);
    return false;
}

// Few random values meet a condition. So a wave that meets it takes as many bits of them as it can.
static void move_towards(const wsh_shorten_goal *goal, wsh_wave *wave, const wsh_wave *drawn) {
    for (size_t i = 0; i < goal->problem->variable_count; i++) {
        const wsh_variable *variable = &goal->problem->variables[i];
        for (unsigned lane = 0; lane < (variable->per_lane ? wave->lanes : 1); lane++) {
            const uint64_t wanted = wsh_variable_get(variable, drawn, lane);
            if (try_value(goal, variable, wave, lane, wanted)) continue;
            WSH_EACH_BIT (bit, wanted ^ wsh_variable_get(variable, wave, lane))
                try_value(goal, variable, wave, lane,
                          wsh_variable_get(variable, wave, lane) ^ UINT64_C(1) << bit);
        }
    }
    const uint64_t exec = wsh_exec(wave);
    wsh_set_mask(wave, WSH_SLOT_EXEC, wsh_exec(drawn));
    if (!is_admitted(goal, wave, false, 0)) wsh_set_mask(wave, WSH_SLOT_EXEC, exec);
}

static void draw_sample(const wsh_shorten_goal *goal, size_t index, wsh_random *random, wsh_sample *sample) {
    draw_start(goal, index, random, sample->start);
    if (is_admitted(goal, sample->start, false, 0)) return;
    wsh_wave *drawn = sample->result; // which is free until the sample is run
    load(goal->problem, drawn, sample->start);
    wsh_wave *admitted = index ? goal->samples[index - 1].start : goal->wave;
    for (size_t i = 0; i < goal->problem->variable_count; i++)
        wsh_copy_reg(sample->start, admitted, goal->problem->variables[i].use.reg);
    wsh_set_mask(sample->start, WSH_SLOT_EXEC, wsh_exec(admitted));
    move_towards(goal, sample->start, drawn);
}

// A comparison may nearly always give one answer, so each sample is drawn until it differs from the last.
static wsh_status add_sample(wsh_shorten_goal *goal, wsh_random *random, wsh_diag *diag) {
    const size_t index = goal->sample_count++;
    wsh_sample *sample = &goal->samples[index];
    WSH_TRY(wsh_sample_init(sample, goal, wsh_wave_clone(goal->wave, diag), diag));
    for (unsigned draws = 0; draws < MOST_REDRAWS; draws++) {
        draw_sample(goal, index, random, sample);
        WSH_TRY(run_sample(sample, goal, diag));
        if (!index || !has_same_outputs(goal, sample, goal->samples[index - 1].result)) break;
    }
    return WSH_OK;
}

static bool flip_tells(const wsh_shorten_goal *goal, const wsh_sample *sample, wsh_reg reg, uint32_t bit,
                       wsh_wave *scratch) {
    load(goal->problem, scratch, sample->start);
    for (unsigned lane = 0; lane < (wsh_reg_has_lanes(reg) ? scratch->lanes : 1); lane++) {
        wsh_reg_storage(scratch, reg)[lane] ^= bit;
        if (!is_admitted(goal, scratch, wsh_reg_has_lanes(reg), lane))
            wsh_reg_storage(scratch, reg)[lane] ^= bit;
    }
    return wsh_sequence_run(goal->problem->sides[0], scratch) && !has_same_outputs(goal, sample, scratch);
}

// With every lane on, since one that is off keeps all the bits of a destination.
static uint32_t telling_bits_of(const wsh_shorten_goal *goal, wsh_reg reg, wsh_wave *scratch) {
    uint32_t bits = 0;
    for (const wsh_sample *sample = goal->samples; sample < goal->samples + goal->sample_count; sample++)
        for (uint32_t bit = 1; bit && wsh_exec(sample->start) == wsh_ones(scratch->lanes); bit <<= 1)
            if (!(bits & bit) && flip_tells(goal, sample, reg, bit, scratch)) bits |= bit;
    return bits;
}

static bool is_source(const wsh_shorten_goal *goal, wsh_reg reg) {
    for (size_t i = 0; i < goal->source_count; i++)
        if (goal->sources[i].reg.file == reg.file && goal->sources[i].reg.index == reg.index) return true;
    return false;
}

// An instruction can read its destination, EXEC and VCC without naming them as sources.
static void add_source(wsh_shorten_goal *goal, wsh_reg reg, wsh_wave *scratch) {
    if (reg.file == WSH_REG_SCC || goal->source_count == WSH_MOST_GOAL_SOURCES || is_source(goal, reg))
        return;
    const uint32_t bits = wsh_is_exec(reg) ? UINT32_MAX : telling_bits_of(goal, reg, scratch);
    const bool is_vcc = reg.file == WSH_REG_SCALAR && reg.index / 2 == WSH_SLOT_VCC / 2;
    if (bits && !is_vcc && !wsh_is_exec(reg) && !wsh_reg_set_meets(&goal->outputs, reg))
        goal->needed |= 1U << goal->source_count;
    goal->sources[goal->source_count++] = (wsh_goal_source){reg, bits};
}

static wsh_status find_sources(wsh_shorten_goal *goal, wsh_diag *diag) {
    wsh_wave *scratch = wsh_wave_clone(goal->wave, diag);
    if (!scratch) return WSH_NO_MEMORY;
    goal->source_count = goal->needed = 0;
    for (size_t i = 0; i < goal->problem->variable_count; i++) {
        const wsh_reg reg = goal->problem->variables[i].use.reg;
        for (unsigned dword = 0; dword < reg.dwords; dword++)
            add_source(goal, (wsh_reg){reg.file, WSH_REG_WHOLE, reg.index + dword, 1}, scratch);
    }
    wsh_wave_free(scratch);
    return WSH_OK;
}

wsh_status wsh_goal_init(wsh_shorten_goal *goal, const wsh_wave *wave, wsh_inst_list code,
                         const wsh_equiv_options *options, wsh_diag *diag) {
    goal->wave = wsh_wave_clone(wave, diag);
    if (!goal->wave) return WSH_NO_MEMORY;
    wsh_set_mask(goal->wave, WSH_SLOT_EXEC, UINT64_MAX);
    goal->code = code;
    goal->options = *options;
    goal->options.wants_smt = false;
    WSH_TRY(name_outputs(goal, diag));
    goal->problem = wsh_problem_new(wave, (wsh_inst_list[]){code, code}, &goal->options, diag);
    if (!goal->problem) return WSH_BAD_INPUT;
    for (size_t i = 0; i < goal->problem->outputs.count; i++)
        wsh_reg_set_add(&goal->outputs, goal->problem->outputs.uses[i].reg);
    wsh_proof proof = {.problem = goal->problem,
                       .options = options,
                       .deadline = wsh_seconds() + wsh_time_limit(options),
                       .diag = diag};
    WSH_TRY(wsh_meet_condition(&proof, goal->wave));
    wsh_random random = {options->seed, 0};
    while (goal->sample_count < WSH_DRAWN_SAMPLES) WSH_TRY(add_sample(goal, &random, diag));
    return find_sources(goal, diag);
}

wsh_status wsh_goal_learn(wsh_shorten_goal *goal, wsh_wave *counterexample, wsh_diag *diag) {
    if (goal->sample_count == WSH_MOST_SAMPLES ||
        !wsh_same_context(&counterexample->context, &goal->wave->context)) {
        wsh_wave_free(counterexample);
        return WSH_OK;
    }
    WSH_TRY(wsh_sample_init(&goal->samples[goal->sample_count++], goal, counterexample, diag));
    return find_sources(goal, diag);
}

void wsh_goal_release(wsh_shorten_goal *goal) {
    for (size_t i = 0; i < goal->sample_count; i++) wsh_sample_release(&goal->samples[i]);
    wsh_problem_free(goal->problem);
    wsh_wave_free(goal->wave);
}
