// Finding the inputs and outputs of two sequences from their footprints.
#include "explore/problem.h"

#include "emu/footprint.h"
#include "explore/origins.h"
#include "explore/proof/condition.h"
#include "explore/usage.h"

#include <stdlib.h>

typedef struct analysis {
    wsh_problem *problem;
    const wsh_wave *wave;
    wsh_use_list inputs;
    wsh_reg_set in_inputs, in_written; // what those lists cover
    wsh_reg_set written[2];            // by each side, in whole or in part
    bool exec_is_input, too_many;
} analysis;

static wsh_reg dword_of(wsh_reg reg, unsigned i) { return (wsh_reg){reg.file, reg.part, reg.index + i, 1}; }

static void add_use(analysis *found, wsh_use_list *list, wsh_use use) {
    if (list->count == WSH_MAX_COMPARED)
        found->too_many = true;
    else
        list->uses[list->count++] = use;
}

static void add_whole_input(analysis *found, wsh_use use) {
    add_use(found, &found->inputs, use);
    wsh_reg_set_add(&found->in_inputs, use.reg);
}

static bool is_one_value(wsh_use use) {
    wsh_packing packing = wsh_packing_of(use.type);
    bool fills_pair = wsh_is_mask(use) || packing.element_bits * packing.elements == 64;
    return use.reg.dwords == 1 || (use.reg.dwords == 2 && fills_pair);
}

// Adds what is new of a register that is read: all of it under its own type if possible, else plain pieces.
static void add_input(analysis *found, const wsh_reg_set *replaced, wsh_use use) {
    bool is_new = !wsh_reg_set_meets(&found->in_inputs, use.reg) && !wsh_reg_set_meets(replaced, use.reg);
    if (is_new && is_one_value(use)) {
        add_whole_input(found, use);
        return;
    }
    for (unsigned i = 0; i < use.reg.dwords; i++) {
        wsh_reg piece = dword_of(use.reg, i);
        unsigned known =
            found->in_inputs.halves[piece.file][piece.index] | replaced->halves[piece.file][piece.index];
        unsigned fresh = wsh_halves_of(piece) & ~known;
        piece.part = wsh_part_for(fresh);
        if (fresh)
            add_whole_input(found,
                            (wsh_use){piece, wsh_type_name(piece.part == WSH_REG_WHOLE ? WSH_B32 : WSH_B16)});
    }
}

// Lists a written register once, under the type of its last writer.
static void add_written(analysis *found, wsh_use use) {
    if (use.reg.dwords <= 2 && !wsh_reg_set_meets(&found->in_written, use.reg)) {
        add_use(found, &found->problem->written, use);
    } else {
        for (unsigned i = 0; i < use.reg.dwords; i++)
            if (!wsh_reg_set_meets(&found->in_written, dword_of(use.reg, i)))
                add_use(found, &found->problem->written,
                        (wsh_use){dword_of(use.reg, i), wsh_type_name(WSH_B32)});
    }
    wsh_reg_set_add(&found->in_written, use.reg);
}

// All lanes are on, unless something takes EXEC for a number. The mode is the wave's.
static bool is_given(wsh_use read) {
    return read.reg.file == WSH_REG_MODE || (wsh_is_exec(read.reg) && wsh_is_mask(read));
}

static bool reads_exec_as_number(const wsh_sequence *sequence) {
    for (size_t at = 0; at < sequence->count; at++)
        for (unsigned i = 0; i < sequence->footprints[at].read_count; i++) {
            wsh_use read = wsh_use_by(sequence->ops[at], sequence->footprints[at].reads[i]);
            if (wsh_is_exec(read.reg) && !is_given(read)) return true;
        }
    return false;
}

static void analyse_side(analysis *found, unsigned side) {
    const wsh_sequence *sequence = found->problem->sides[side];
    wsh_reg_set replaced = {0};
    bool lanes_may_be_off = found->exec_is_input;
    for (size_t at = 0; at < sequence->count; at++) {
        const wsh_footprint *footprint = &sequence->footprints[at];
        for (unsigned i = 0; i < footprint->read_count; i++) {
            wsh_use read = wsh_read_by(sequence->ops[at], footprint, i);
            if (!is_given(read)) add_input(found, &replaced, read);
        }
        wsh_add_replaced(&replaced, footprint, lanes_may_be_off);
        for (unsigned i = 0; i < footprint->write_count; i++) {
            wsh_reg_set_add(&found->written[side], footprint->writes[i].reg);
            lanes_may_be_off |= wsh_is_exec(footprint->writes[i].reg);
        }
    }
    for (size_t at = sequence->count; at-- > 0;)
        for (unsigned i = 0; i < sequence->footprints[at].write_count; i++)
            add_written(found, sequence->footprints[at].writes[i]);
}

static wsh_variable make_variable(wsh_use use) {
    wsh_variable variable = {.use = use, .packing = wsh_packing_of(use.type)};
    variable.per_lane = wsh_reg_has_lanes(use.reg) || wsh_is_mask(use);
    variable.bits = wsh_is_mask(use) || use.reg.file == WSH_REG_SCC ? 1
                    : use.reg.part == WSH_REG_WHOLE                 ? 32 * use.reg.dwords
                                                                    : 16;
    // A 16-bit operand that may be either half of its register takes its values in both.
    if (variable.bits == 32 && variable.packing.element_bits == 16) variable.packing.elements = 2;
    bool doubled = variable.packing.elements > wsh_packing_of(use.type).elements;
    variable.edge_count =
        wsh_edge_values(variable.bits == 1 ? wsh_type_name(WSH_MASK) : use.type, variable.edges);
    for (size_t i = 0; doubled && i < variable.edge_count; i++) variable.edges[i] |= variable.edges[i] << 16;
    return variable;
}

typedef enum rank { VECTOR, MASK, SCALAR, FLAG, RANK_COUNT } rank;

static rank rank_of(wsh_use use) {
    if (wsh_reg_has_lanes(use.reg)) return VECTOR;
    return wsh_is_mask(use) ? MASK : use.reg.file == WSH_REG_SCALAR ? SCALAR : FLAG;
}

static void make_variables(wsh_problem *problem, const wsh_use_list *inputs) {
    for (rank wanted = VECTOR; wanted < RANK_COUNT; wanted++)
        for (size_t i = 0; i < inputs->count; i++)
            if (rank_of(inputs->uses[i]) == wanted)
                problem->variables[problem->variable_count++] = make_variable(inputs->uses[i]);
}

static bool is_written_by_both(const analysis *found, wsh_reg reg) {
    return wsh_reg_set_meets(&found->written[0], reg) && wsh_reg_set_meets(&found->written[1], reg);
}

// Compares what is chosen of a written register, and no more.
static void choose_part(analysis *found, const wsh_reg_set *chosen, wsh_use use) {
    const uint8_t *halves = &chosen->halves[use.reg.file][use.reg.index];
    if (use.reg.dwords == 2 && (halves[0] != halves[1] || wsh_part_for(halves[0]) != WSH_REG_WHOLE)) {
        for (unsigned i = 0; i < 2; i++)
            choose_part(found, chosen, (wsh_use){dword_of(use.reg, i), wsh_type_name(WSH_B32)});
        return;
    }
    use.reg.part = wsh_part_for(halves[0]);
    add_use(found, halves[0] ? &found->problem->outputs : &found->problem->uncompared, use);

    // A side that does not write it leaves its old value, which must vary in one way or another.
    bool is_fixed = !wsh_takes_noise(use.reg) && !wsh_is_exec(use.reg) && use.reg.file != WSH_REG_MODE;
    if (halves[0] && is_fixed && !is_written_by_both(found, use.reg))
        add_input(found, &found->in_inputs, use);
}

static wsh_status choose_outputs(analysis *found, const wsh_equiv_options *options, wsh_diag *diag) {
    const wsh_reg_list asked = options->effects_only ? (wsh_reg_list){0} : options->outputs;
    const wsh_use_list *written = &found->problem->written;
    wsh_reg_set chosen = {0};
    for (size_t i = 0; i < asked.count; i++) {
        if (!wsh_reg_set_meets(&found->in_written, asked.regs[i])) {
            char name[WSH_MAX_REG_NAME];
            wsh_reg_name(found->wave->target, asked.regs[i], name);
            return wsh_fail(diag, WSH_NO_SPAN, "neither side writes %s", name);
        }
        wsh_reg_set_add(&chosen, asked.regs[i]);
    }
    for (size_t i = 0; i < written->count && !asked.count && !options->effects_only; i++)
        if (is_written_by_both(found, written->uses[i].reg)) wsh_reg_set_add(&chosen, written->uses[i].reg);
    for (size_t i = 0; i < written->count; i++) choose_part(found, &chosen, written->uses[i]);
    const wsh_problem *problem = found->problem;
    if (problem->outputs.count || options->effects_only || problem->sides[0]->store ||
        problem->sides[1]->store)
        return WSH_OK;
    wsh_status status = wsh_fail(diag, WSH_NO_SPAN, "the two sides write no register in common");
    wsh_note(diag, "give them the same destination");
    return status;
}

// What the condition reads is an input too. EXEC stays as it is, unless the code takes it for a number.
static void add_condition_inputs(analysis *found) {
    const wsh_term_list variables = found->problem->condition->start.variables;
    for (size_t i = 0; i < variables.count; i++) {
        const wsh_reg reg = wsh_reg_of_cell(found->wave->target, wsh_name_of_input(variables.items[i]).cell);
        const wsh_bits read = wsh_bits_read(&found->problem->condition->circuit, variables.items[i]);
        wsh_use use = {reg, wsh_type_name(WSH_B32)};
        if (wsh_reg_has_lanes(reg)) use.reg.part = wsh_part_for(wsh_halves_touched((uint32_t)read));
        if (read && !wsh_is_exec(reg)) add_input(found, &found->in_inputs, use);
    }
}

static wsh_status analyse(analysis *found, const wsh_inst_list sides[2], const wsh_equiv_options *options,
                          wsh_diag *diag) {
    wsh_problem *problem = found->problem;
    problem->active_lanes_only = options->active_lanes_only;
    if (options->where) problem->condition = wsh_condition_new(found->wave, options->where, diag);
    if (options->where && !problem->condition) return WSH_BAD_INPUT;
    for (unsigned side = 0; side < 2; side++) {
        if (!sides[side].count)
            return wsh_fail(diag, WSH_NO_SPAN, "each side needs at least one instruction");
        problem->sides[side] = wsh_sequence_new(found->wave, sides[side], diag);
        if (!problem->sides[side]) return WSH_BAD_INPUT;
        found->exec_is_input |= reads_exec_as_number(problem->sides[side]);
    }
    for (unsigned side = 0; side < 2; side++) analyse_side(found, side);
    if (problem->condition) add_condition_inputs(found);
    WSH_TRY(choose_outputs(found, options, diag));
    if (found->too_many)
        return wsh_fail_as(diag, WSH_LIMIT, "at most %d inputs and as many outputs can be compared",
                           WSH_MAX_COMPARED);
    make_variables(problem, &found->inputs);
    wsh_reg_set masks;
    problem->lanes_independent = wsh_lanes_are_independent(problem->sides, 2, &masks);
    problem->tolerance = wsh_tolerance_of(options);
    return wsh_follow_origins(problem, diag);
}

static void add_edge(wsh_variable *variable, uint64_t value) {
    value &= wsh_ones(variable->bits);
    for (size_t i = 0; i < variable->edge_count; i++)
        if (variable->edges[i] == value) return;
    if (variable->edge_count < WSH_COUNT(variable->edges)) variable->edges[variable->edge_count++] = value;
}

// Code that compares with a constant behaves otherwise just there, and no random value would find it.
static void add_constants_as_edges(wsh_problem *problem, wsh_inst_list code) {
    wsh_operand_info operand;
    for (size_t inst = 0; inst < code.count; inst++)
        for (size_t index = 0; wsh_inst_operand_at(code.insts[inst], index, &operand); index++)
            for (size_t i = 0; operand.is_constant && i < problem->variable_count; i++)
                for (int offset = -1; offset <= 1; offset++)
                    add_edge(&problem->variables[i], operand.value + offset);
}

wsh_problem *wsh_problem_new(const wsh_wave *wave, const wsh_inst_list sides[2],
                             const wsh_equiv_options *options, wsh_diag *diag) {
    analysis found = {.problem = calloc(1, sizeof(wsh_problem)), .wave = wave};
    wsh_status status = found.problem ? analyse(&found, sides, options, diag) : wsh_no_memory(diag);
    if (status != WSH_OK) {
        wsh_problem_free(found.problem);
        return NULL;
    }
    for (unsigned side = 0; side < 2; side++) add_constants_as_edges(found.problem, sides[side]);
    return found.problem;
}

void wsh_problem_free(wsh_problem *problem) {
    for (unsigned side = 0; problem && side < 2; side++) wsh_sequence_free(problem->sides[side]);
    if (problem) wsh_condition_free(problem->condition);
    if (problem) WSH_RELEASE(problem->stored_floats);
    free(problem);
}

static bool is_lane_bit(const wsh_variable *variable) { return variable->per_lane && variable->bits == 1; }

void wsh_variable_set(const wsh_variable *variable, wsh_wave *wave, unsigned lane, uint64_t value) {
    wsh_reg reg = variable->use.reg;
    if (is_lane_bit(variable))
        wsh_set_mask(wave, reg.index, wsh_deposit(wsh_get_mask(wave, reg.index), lane, 1, value));
    else if (wsh_reg_has_lanes(reg) && reg.part == WSH_REG_WHOLE) // a random search spends its time here
        for (unsigned i = 0; i < reg.dwords; i++, value >>= 32)
            wsh_reg_words(wave, reg)[i * wave->lanes + lane] = (uint32_t)value;
    else
        wsh_wave_set(wave, reg, lane, (uint32_t[]){(uint32_t)value, (uint32_t)(value >> 32)});
}

uint64_t wsh_variable_get(const wsh_variable *variable, const wsh_wave *wave, unsigned lane) {
    if (is_lane_bit(variable)) return wsh_get_mask(wave, variable->use.reg.index) >> lane & 1;
    return wsh_reg_value(wave, variable->use.reg, lane);
}
