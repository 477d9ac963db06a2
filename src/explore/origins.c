#include "explore/origins.h"

#include "emu/families.h"
#include "emu/matrix/strips.h"
#include "emu/memory/access.h"
#include "explore/usage.h"
#include "isa/formula.h"

#include <stdlib.h>

// What one register holds.
typedef struct origin {
    wsh_variable *variable; // an input as it came, or else
    const char *float_type; // a float that an instruction computed; both are null for anything else
    unsigned dword;         // which word of that
} origin;

typedef struct origin_table {
    origin of[WSH_REG_MODE + 1][WSH_LARGEST_FILE];
} origin_table;

static void note_use(origin_table *table, wsh_use use, wsh_variable *variable) {
    const wsh_packing packing = wsh_packing_of(use.type);
    const bool is_wide = variable || packing.element_bits == 64;
    for (unsigned i = 0; i < use.reg.dwords; i++)
        table->of[use.reg.file][use.reg.index + i] =
            (origin){variable, packing.format && !variable ? use.type : NULL, is_wide ? i % 2 : 0};
}

// A bit for each source that the result may be a copy of, or 0 if it is ever anything else.
static unsigned copied_sources(const wsh_node *node) {
    if (node->operation == WSH_NODE_input) return node->value <= WSH_PLACE_c ? 1U << node->value : 0;
    if (node->operation != WSH_NODE_choose) return 0;
    const unsigned first = copied_sources(&wsh_nodes[node->operands[1]]);
    const unsigned second = copied_sources(&wsh_nodes[node->operands[2]]);
    return first && second ? first | second : 0;
}

static unsigned sources_copied_by(const wsh_inst *inst) {
    const wsh_formula *formula = wsh_formula_of(inst->variant);
    if (wsh_trait(inst, reads_lane)) return 1;
    if (!formula || formula->writes != 1 << WSH_PLACE_d || wsh_inst_has_field(inst, WSH_FIELD_src0_sel))
        return 0;
    const wsh_node *node = &wsh_nodes[wsh_assignments[formula->first_assignment].node];
    const bool is_cut_to_size = node->operation == WSH_NODE_low_bits && node->bits == formula->result.bits;
    return copied_sources(is_cut_to_size ? &wsh_nodes[node->operands[0]] : node);
}

static wsh_reg register_of(const wsh_op *op, const wsh_inst *half, wsh_role role) {
    wsh_operand operand = wsh_inst_operand(half, role);
    if (operand.kind == WSH_VGPR)
        operand.index += op->context.vgpr_bias[role == WSH_DST ? WSH_BIAS_DST : role - WSH_SRC0];
    return wsh_operand_reg(operand);
}

typedef struct copy {
    wsh_reg to; // 0 dwords if the instruction is no copy
    origin origins[2];
} copy;

// Of the two that a select chooses from, a computed float says the most.
static copy copy_made_by(const origin_table *table, const wsh_op *op, const wsh_inst *half) {
    const unsigned sources = op->refusal ? 0 : sources_copied_by(half);
    copy made = {0};
    if (sources) made.to = register_of(op, half, WSH_DST);
    for (unsigned source = 0; sources >> source; source++) {
        const wsh_reg from = register_of(op, half, WSH_SRC0 + source);
        for (unsigned i = 0; sources >> source & 1 && i < WSH_MIN(from.dwords, 2); i++)
            if (!made.origins[i].float_type) made.origins[i] = table->of[from.file][from.index + i];
    }
    const char *type = made.origins[0].float_type;
    const bool moves_half = sources && wsh_type_bits(wsh_inst_operand(half, WSH_DST).type) == 16;
    if (type && moves_half && wsh_packing_of(type).element_bits > 16) made.origins[0].float_type = NULL;
    return made;
}

static void note_writes(origin_table *table, const wsh_op *op, const wsh_footprint *footprint) {
    wsh_inst halves[2] = {op->inst, op->inst};
    wsh_inst_halves(&op->inst, halves);
    const copy copies[] = {copy_made_by(table, op, &halves[0]), copy_made_by(table, op, &halves[1])};
    for (unsigned i = 0; i < footprint->write_count; i++) note_use(table, footprint->writes[i], NULL);
    for (const copy *made = copies; made < copies + WSH_COUNT(copies); made++)
        for (unsigned i = 0; i < WSH_MIN(made->to.dwords, 2); i++)
            table->of[made->to.file][made->to.index + i] = made->origins[i];
}

static void note_entries(const origin_table *table, const wsh_matrix_plan *plan, unsigned side) {
    for (wsh_matrix_role role = 0; role < WSH_MATRIX_ROLE_COUNT; role++) {
        const wsh_matrix *matrix = &plan->matrices[role];
        const wsh_reg reg = wsh_operand_reg(matrix->operand);
        for (unsigned i = 0; role != WSH_MATRIX_D && i < reg.dwords; i++) {
            wsh_variable *variable = table->of[reg.file][reg.index + i].variable;
            if (!variable) continue;
            variable->entries[side] = matrix->type.format;
            if (!variable->entries[!side]) variable->entries[!side] = matrix->type.format;
        }
    }
}

static bool holds_f64(const origin *words) {
    return words[0].float_type && words[0].float_type == words[1].float_type && words[0].dword == 0 &&
           words[1].dword == 1;
}

// Returns false when memory is short.
static bool note_stored_floats(const origin_table *table, wsh_problem *problem, const wsh_memory_op *op) {
    for (unsigned piece = 0; piece < 1U + wsh_has_second_piece(op); piece++) {
        const wsh_reg data = wsh_operand_reg(op->op.operands[piece ? WSH_DATA1 : WSH_DATA0]);
        for (unsigned byte = 0; byte < WSH_MIN(op->size, 4U * data.dwords); byte++) {
            const origin *words = &table->of[data.file][data.index + byte / 4];
            const wsh_fp_format *format =
                words->float_type ? wsh_tolerated_format(problem->tolerance, words->float_type) : NULL;
            const unsigned width = format ? wsh_fp_width(format) : 0, size = width / 8;
            if (!size || width % 8 || byte % WSH_MIN(size, 4U) || byte + size > op->size) continue;
            if (width == 64 && !holds_f64(words)) continue;
            if (!WSH_PUSH(problem->stored_floats,
                          (wsh_stored_float){&op->op, piece * op->size + byte, format}))
                return false;
        }
    }
    return true;
}

static bool is_store(const wsh_op *op) {
    return op->family == &wsh_memory_family && !op->refusal && wsh_trait(&op->inst, access) &&
           wsh_as_memory_op(op)->kind == WSH_STORE;
}

static bool follow_side(origin_table *table, wsh_problem *problem, unsigned side) {
    const wsh_sequence *sequence = problem->sides[side];
    for (size_t i = 0; i < problem->variable_count; i++)
        note_use(table, problem->variables[i].use, &problem->variables[i]);
    for (size_t at = 0; at < sequence->count; at++) {
        const wsh_op *op = sequence->ops[at];
        if (op->family == &wsh_matrix_family && !op->refusal)
            note_entries(table, &((const wsh_matrix_op *)op)->plan, side);
        if (is_store(op) && !note_stored_floats(table, problem, wsh_as_memory_op(op))) return false;
        note_writes(table, op, &sequence->footprints[at]);
    }
    return true;
}

static bool is_whole_word(wsh_reg reg) { return reg.dwords == 1 && reg.part == WSH_REG_WHOLE; }

// The words of an f64 that were moved one at a time become one output.
static void join_high_word(wsh_use_list *outputs, size_t low, const char *type) {
    wsh_use *pair = &outputs->uses[low];
    for (size_t i = 0; i < outputs->count; i++) {
        const wsh_reg high = outputs->uses[i].reg;
        if (!is_whole_word(high) || high.file != pair->reg.file || high.index != pair->reg.index + 1)
            continue;
        pair->reg.dwords = 2;
        pair->type = type;
        memmove(&outputs->uses[i], &outputs->uses[i + 1], (--outputs->count - i) * sizeof(wsh_use));
        return;
    }
}

static void type_outputs(const origin_table *table, wsh_use_list *outputs) {
    for (size_t i = outputs->count; i-- > 0;) {
        wsh_use *output = &outputs->uses[i];
        const origin *words = &table->of[output->reg.file][output->reg.index];
        if (!words->float_type || wsh_packing_of(output->type).format || wsh_is_mask(*output)) continue;
        const bool is_wide = wsh_packing_of(words->float_type).element_bits == 64;
        if (is_wide && (words->dword || !holds_f64(words))) continue;
        if (is_wide && is_whole_word(output->reg))
            join_high_word(outputs, i, words->float_type);
        else if (output->reg.dwords == 1 ? !is_wide : words[1].float_type == words->float_type)
            output->type = words->float_type;
    }
}

wsh_status wsh_follow_origins(wsh_problem *problem, wsh_diag *diag) {
    for (unsigned side = 0; side < 2; side++) {
        origin_table *table = calloc(1, sizeof *table);
        const bool fits = table && follow_side(table, problem, side);
        if (fits) type_outputs(table, &problem->outputs);
        free(table);
        if (!fits) return wsh_no_memory(diag);
    }
    return WSH_OK;
}
