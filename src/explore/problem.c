// Finding the inputs and outputs of two sequences from their footprints.
#include "explore/problem.h"

#include "emu/families.h"

#include <stdlib.h>

enum { LOW_HALF = 1, HIGH_HALF = 2, BOTH_HALVES = 3, LARGEST_FILE = 1024 };

// A set of half registers.
typedef struct reg_set {
    uint8_t halves[WSH_REG_MODE + 1][LARGEST_FILE];
} reg_set;

static unsigned halves_of(wsh_reg reg) {
    return reg.part == WSH_REG_WHOLE ? BOTH_HALVES : reg.part == WSH_REG_LOW ? LOW_HALF : HIGH_HALF;
}

static void include(reg_set *set, wsh_reg reg) {
    for (unsigned i = 0; i < reg.dwords; i++) set->halves[reg.file][reg.index + i] |= halves_of(reg);
}

static bool overlaps(const reg_set *set, wsh_reg reg) {
    for (unsigned i = 0; i < reg.dwords; i++)
        if (set->halves[reg.file][reg.index + i] & halves_of(reg)) return true;
    return false;
}

static wsh_reg dword_of(wsh_reg reg, unsigned i) { return (wsh_reg){reg.file, reg.part, reg.index + i, 1}; }

static bool is_mask(wsh_use use) { return wsh_layout_of(use.type).element_bits == 1; }

static bool is_exec(wsh_use use) {
    return is_mask(use) && use.reg.file == WSH_REG_SCALAR && use.reg.index == WSH_SLOT_EXEC;
}

// The half of a register that the op's operands in these roles use, when that is all they use of it.
static wsh_use narrowed(const wsh_op *op, wsh_use use, wsh_role first, wsh_role last) {
    bool selects_by_field = wsh_inst_has_field(&op->inst, WSH_FIELD_op_sel_hi) ||
                            wsh_inst_has_field(&op->inst, WSH_FIELD_src0_sel);
    unsigned halves = 0;
    for (const wsh_operand *operand = op->operands + first; operand <= op->operands + last; operand++) {
        wsh_reg reg = wsh_operand_reg(*operand);
        if (!reg.dwords || reg.file != use.reg.file || reg.index != use.reg.index) continue;
        wsh_layout layout = wsh_layout_of(wsh_type_name(operand->type));
        bool is_half = layout.element_bits * layout.elements == 16 && !selects_by_field;
        halves |= !is_half ? BOTH_HALVES : operand->high ? HIGH_HALF : LOW_HALF;
    }
    if (halves == LOW_HALF || halves == HIGH_HALF)
        use.reg.part = halves == LOW_HALF ? WSH_REG_LOW : WSH_REG_HIGH;
    return use;
}

typedef struct analysis {
    wsh_problem *problem;
    wsh_use_list inputs;
    reg_set read, written[2], listed;
    bool too_many;
} analysis;

static void add_use(analysis *found, wsh_use_list *list, wsh_use use) {
    if (list->count == WSH_MAX_COMPARED)
        found->too_many = true;
    else
        list->uses[list->count++] = use;
}

// Adds what is new of a register that is read: all of it under its own type if possible, else plain pieces.
static void add_input(analysis *found, const reg_set *written, wsh_use use) {
    if (use.reg.dwords <= 2 && !overlaps(&found->read, use.reg) && !overlaps(written, use.reg)) {
        wsh_layout layout = wsh_layout_of(use.type);
        if (use.reg.dwords == 1 || is_mask(use) || layout.element_bits * layout.elements == 64) {
            add_use(found, &found->inputs, use);
            include(&found->read, use.reg);
            return;
        }
    }
    for (unsigned i = 0; i < use.reg.dwords; i++) {
        wsh_reg piece = dword_of(use.reg, i);
        unsigned known =
            found->read.halves[piece.file][piece.index] | written->halves[piece.file][piece.index];
        unsigned fresh = halves_of(piece) & ~known;
        if (!fresh) continue;
        piece.part = fresh == BOTH_HALVES ? WSH_REG_WHOLE : fresh == LOW_HALF ? WSH_REG_LOW : WSH_REG_HIGH;
        add_use(found, &found->inputs,
                (wsh_use){piece, wsh_type_name(fresh == BOTH_HALVES ? WSH_B32 : WSH_B16)});
        include(&found->read, piece);
    }
}

// Lists a written register once, under the type of its last writer.
static void add_written(analysis *found, wsh_use use) {
    if (use.reg.dwords <= 2 && !overlaps(&found->listed, use.reg)) {
        add_use(found, &found->problem->written, use);
    } else {
        for (unsigned i = 0; i < use.reg.dwords; i++)
            if (!overlaps(&found->listed, dword_of(use.reg, i)))
                add_use(found, &found->problem->written,
                        (wsh_use){dword_of(use.reg, i), wsh_type_name(WSH_B32)});
    }
    include(&found->listed, use.reg);
}

static void analyse_side(analysis *found, unsigned side) {
    const wsh_sequence *sequence = found->problem->sides[side];
    for (size_t at = 0; at < sequence->count; at++) {
        const wsh_op *op = sequence->ops[at];
        const wsh_footprint *footprint = &sequence->footprints[at];
        for (const wsh_use *read = footprint->reads; read < footprint->reads + footprint->read_count; read++)
            if (!is_exec(*read) && read->reg.file != WSH_REG_MODE)
                add_input(found, &found->written[side], narrowed(op, *read, WSH_SRC0, WSH_ROLE_COUNT - 1));
        for (unsigned i = 0; i < footprint->write_count; i++)
            include(&found->written[side], narrowed(op, footprint->writes[i], WSH_DST, WSH_DST2).reg);
    }
    for (size_t at = sequence->count; at-- > 0;)
        for (unsigned i = 0; i < sequence->footprints[at].write_count; i++)
            add_written(found, sequence->footprints[at].writes[i]);
}

static void note_uses(const wsh_use *uses, unsigned count, reg_set *masks, reg_set *numbers) {
    for (unsigned i = 0; i < count; i++) include(is_mask(uses[i]) ? masks : numbers, uses[i].reg);
}

// Lanes meet in an op that is not lane-wise, and in a mask that something reads or writes as a number.
static bool lanes_are_independent(const wsh_problem *problem) {
    reg_set masks = {0}, numbers = {0};
    for (unsigned side = 0; side < 2; side++) {
        const wsh_sequence *sequence = problem->sides[side];
        for (size_t at = 0; at < sequence->count; at++) {
            const wsh_footprint *footprint = &sequence->footprints[at];
            bool is_scalar = sequence->ops[at]->family == &wsh_salu_family;
            if (!is_scalar && !(sequence->ops[at]->implicit & WSH_LANEWISE)) return false;
            note_uses(footprint->reads, footprint->read_count, is_scalar ? &numbers : &masks, &numbers);
            note_uses(footprint->writes, footprint->write_count, is_scalar ? &numbers : &masks, &numbers);
        }
    }
    for (unsigned slot = 0; slot < WSH_SLOT_NULL; slot++)
        if (masks.halves[WSH_REG_SCALAR][slot] && numbers.halves[WSH_REG_SCALAR][slot]) return false;
    return true;
}

static wsh_variable make_variable(wsh_use use) {
    wsh_variable variable = {.use = use, .layout = wsh_layout_of(use.type)};
    variable.per_lane = wsh_reg_has_lanes(use.reg) || is_mask(use);
    variable.bits = is_mask(use) || use.reg.file == WSH_REG_SCC ? 1
                    : use.reg.part == WSH_REG_WHOLE             ? 32 * use.reg.dwords
                                                                : 16;
    // A 16-bit operand that may be either half of its register takes its values in both.
    if (variable.bits == 32 && variable.layout.element_bits == 16) variable.layout.elements = 2;
    bool doubled = variable.layout.elements > wsh_layout_of(use.type).elements;
    variable.edge_count =
        wsh_edge_values(variable.bits == 1 ? wsh_type_name(WSH_MASK) : use.type, variable.edges);
    for (size_t i = 0; doubled && i < variable.edge_count; i++) variable.edges[i] |= variable.edges[i] << 16;
    return variable;
}

static unsigned rank(wsh_use use) {
    return wsh_reg_has_lanes(use.reg) ? 0 : is_mask(use) ? 1 : use.reg.file == WSH_REG_SCALAR ? 2 : 3;
}

static void make_variables(wsh_problem *problem, const wsh_use_list *inputs) {
    for (unsigned wanted = 0; wanted <= 3; wanted++)
        for (size_t i = 0; i < inputs->count; i++)
            if (rank(inputs->uses[i]) == wanted)
                problem->variables[problem->variable_count++] = make_variable(inputs->uses[i]);
}

static wsh_status choose_outputs(analysis *found, wsh_reg_list asked, wsh_diag *diag) {
    wsh_problem *problem = found->problem;
    reg_set chosen = {0};
    for (size_t i = 0; i < asked.count; i++) {
        if (!overlaps(&found->listed, asked.regs[i])) {
            char name[WSH_MAX_REG_NAME];
            wsh_reg_name(problem->sides[0]->ops[0]->inst.target, asked.regs[i], name);
            return wsh_fail(diag, WSH_NO_SPAN, "neither side writes %s", name);
        }
        include(&chosen, asked.regs[i]);
    }
    for (size_t i = 0; i < problem->written.count; i++) {
        wsh_use use = problem->written.uses[i];
        bool by_both = overlaps(&found->written[0], use.reg) && overlaps(&found->written[1], use.reg);
        bool compared = asked.count ? overlaps(&chosen, use.reg) : by_both;
        unsigned halves = chosen.halves[use.reg.file][use.reg.index];
        if (use.reg.dwords == 1 && (halves == LOW_HALF || halves == HIGH_HALF))
            use.reg.part = halves == LOW_HALF ? WSH_REG_LOW : WSH_REG_HIGH;
        add_use(found, compared ? &problem->outputs : &problem->uncompared, use);
    }
    if (problem->outputs.count) return WSH_OK;
    wsh_status status = wsh_fail(diag, WSH_NO_SPAN, "the two sides write no register in common");
    wsh_note(diag, "give them the same destination");
    return status;
}

static wsh_status analyse(analysis *found, const wsh_wave *wave, const wsh_inst_list sides[2],
                          wsh_reg_list asked, wsh_diag *diag) {
    wsh_problem *problem = found->problem;
    for (unsigned side = 0; side < 2; side++) {
        if (!sides[side].count)
            return wsh_fail(diag, WSH_NO_SPAN, "each side needs at least one instruction");
        problem->sides[side] = wsh_sequence_new(wave, sides[side], diag);
        if (!problem->sides[side]) return WSH_BAD_INPUT;
        analyse_side(found, side);
    }
    if (found->too_many)
        return wsh_fail_as(diag, WSH_LIMIT, "at most %d inputs and as many outputs can be compared",
                           WSH_MAX_COMPARED);
    make_variables(problem, &found->inputs);
    problem->lanes_independent = lanes_are_independent(problem);
    return choose_outputs(found, asked, diag);
}

wsh_problem *wsh_problem_new(const wsh_wave *wave, const wsh_inst_list sides[2],
                             const wsh_equiv_options *options, wsh_diag *diag) {
    analysis found = {.problem = calloc(1, sizeof(wsh_problem))};
    wsh_status status =
        found.problem ? analyse(&found, wave, sides, options->outputs, diag) : wsh_no_memory(diag);
    if (status != WSH_OK) {
        wsh_problem_free(found.problem);
        return NULL;
    }
    found.problem->ignore_nan_payloads = options->ignore_nan_payloads;
    return found.problem;
}

void wsh_problem_free(wsh_problem *problem) {
    for (unsigned side = 0; problem && side < 2; side++) wsh_sequence_free(problem->sides[side]);
    free(problem);
}

static bool is_lane_bit(const wsh_variable *variable) { return variable->per_lane && variable->bits == 1; }

void wsh_variable_set(const wsh_variable *variable, wsh_wave *wave, unsigned lane, uint64_t value) {
    wsh_reg reg = variable->use.reg;
    if (is_lane_bit(variable))
        wsh_set_mask(wave, reg.index, wsh_deposit(wsh_get_mask(wave, reg.index), lane, 1, value));
    else
        wsh_wave_set(wave, reg, lane, (uint32_t[]){(uint32_t)value, (uint32_t)(value >> 32)});
}

uint64_t wsh_variable_get(const wsh_variable *variable, const wsh_wave *wave, unsigned lane) {
    if (is_lane_bit(variable)) return wsh_get_mask(wave, variable->use.reg.index) >> lane & 1;
    uint32_t words[2] = {0};
    wsh_wave_get(wave, variable->use.reg, lane, words);
    return words[0] | (uint64_t)words[1] << 32;
}
