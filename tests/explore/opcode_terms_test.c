// Every ALU opcode's term against the emulator, on edge and random inputs with random modifiers, modes and
// EXEC.
#include "explore/proof/inputs.h"
#include "isa/formula.h"
#include "test.h"

#include "../valu/variety.h"

enum { ALL_LANES_EVERY = 64, LANES_CHECKED = 3 };

static unsigned checked, with_all_lanes;

static uint32_t cell_value(const wsh_wave *wave, unsigned cell, unsigned lane) {
    return (uint32_t)wsh_reg_value(wave, wsh_reg_of_cell(wave->target, cell), lane);
}

// One symbolic lane stands for `lane`. It knows a ballot only in its own bit, so the guess serves for that.
static wsh_model model_of(wsh_start *start, const wsh_wave *wave, unsigned lane) {
    wsh_model model = {0};
    for (size_t i = 0; i < start->variables.count; i++) {
        const wsh_term *variable = start->variables.items[i];
        const wsh_input_name name = wsh_name_of_input(variable);
        if (name.kind == WSH_INPUT_CELL)
            wsh_model_set(&model, variable, cell_value(wave, name.cell, start->lanes > 1 ? name.lane : lane));
        if (name.kind == WSH_INPUT_LANE) wsh_model_set(&model, variable, lane);
        if (name.kind == WSH_INPUT_LANE_BIT)
            wsh_model_set(&model, variable, wsh_get_mask(wave, name.cell) >> lane);
    }
    for (size_t i = 0; i < start->variables.count; i++)
        if (wsh_name_of_input(start->variables.items[i]).kind == WSH_INPUT_BALLOT)
            wsh_model_set(&model, start->variables.items[i],
                          wsh_model_value(&model, wsh_guess_of(start, start->variables.items[i])));
    return model;
}

// Of a mask with a ballot, which need not start at an even register.
static bool is_high_half(const wsh_machine *machine, unsigned cell) {
    return cell && machine->cells[cell - 1] && machine->cells[cell - 1][0]->marks & WSH_HAS_BALLOT &&
           !is_high_half(machine, cell - 1);
}

// The first cell that is wrong, or -1. It includes those that only the emulator changes.
static int wrong_cell(const wsh_machine *machine, wsh_model *model, const wsh_wave *before,
                      const wsh_wave *after, unsigned lane) {
    const unsigned agprs = WSH_CELL_VECTORS + before->target->vgpr_count;
    const unsigned ranges[][2] = {{0, WSH_SLOT_NULL},
                                  {WSH_CELL_SCC, WSH_CELL_VECTORS + WATCHED},
                                  {agprs, agprs + (before->target->agpr_count ? WATCHED : 0)}};
    for (unsigned range = 0; range < WSH_COUNT(ranges); range++)
        for (unsigned cell = ranges[range][0]; cell < ranges[range][1]; cell++) {
            const wsh_term *const *lanes = machine->cells[cell];
            const wsh_term *term =
                lanes ? lanes[cell >= WSH_CELL_VECTORS && machine->start->lanes > 1 ? lane : 0] : NULL;
            const uint32_t got =
                term ? (uint32_t)wsh_model_value(model, term) : cell_value(before, cell, lane);
            uint32_t known = UINT32_MAX;
            if (term && term->marks & WSH_HAS_BALLOT)
                known = before->lanes == 32 || is_high_half(machine, cell) == lane / 32 ? 1U << lane % 32 : 0;
            if ((got ^ cell_value(after, cell, lane)) & known) return (int)cell;
        }
    return -1;
}

static bool is_expected_gap(const wsh_op *op, const char *reason) {
    const bool has_formula = wsh_formula_of(op->inst.variant) && !wsh_trait(&op->inst, relative);
    return op->refusal || strstr(reason, "constant selects") ||
           (!has_formula && op->inst.opcode->group != WSH_GROUP_dual);
}

static void compare(const wsh_wave *before, const wsh_wave *after, const wsh_op *op, unsigned lanes) {
    wsh_start start = {.terms = wsh_terms_new(), .wave = before, .lanes = lanes};
    wsh_machine machine;
    if (!wsh_machine_init(&machine, &start)) abort();
    wsh_machine_step(&machine, op);
    char text[WSH_MAX_INST_TEXT];
    const char *reason = wsh_why_given_up(start.terms);
    if (reason) {
        wsh_inst_text(&op->inst, text);
        CHECK(is_expected_gap(op, reason), "%s %s: %s", before->target->name, text, reason);
    } else if (start.needs_all_lanes) {
        compare(before, after, op, before->lanes);
    } else {
        checked++;
        with_all_lanes += lanes > 1;
        wsh_model model = {0};
        for (unsigned i = 0; i < (lanes > 1 ? lanes : LANES_CHECKED); i++) {
            const unsigned lane = lanes > 1 ? i : any(before->lanes);
            if (lanes == 1 || i == 0) {
                wsh_model_release(&model);
                model = model_of(&start, before, lane);
            }
            const int cell = wrong_cell(&machine, &model, before, after, lane);
            if (cell >= 0) wsh_inst_text(&op->inst, text);
            CHECK(cell < 0, "%s %s: with %u lanes, cell %d is wrong in lane %u", before->target->name, text,
                  lanes, cell, lane);
            if (cell >= 0) break;
        }
        wsh_model_release(&model);
    }
    wsh_start_release(&start);
}

static void check_terms(wsh_wave *wave, const wsh_inst *inst) {
    wsh_wave *after = wsh_wave_clone(wave, NULL);
    wsh_op *op = wsh_op_new(wave, inst, 0);
    const bool needs_all_lanes =
        wsh_inst_has_field(inst, WSH_FIELD_dpp_ctrl) || wsh_inst_has_field(inst, WSH_FIELD_lane_sel);
    const bool is_sampled =
        !needs_all_lanes || any(8) == 0; // DPP is the same for every opcode, and costs the most
    if (is_sampled && op->run(after, op) == WSH_FLOW_NEXT)
        compare(wave, after, op, any(ALL_LANES_EVERY) ? 1 : wave->lanes);
    free(op);
    wsh_wave_free(after);
}

static void vector_terms_agree(void) {
    try_every_opcode(check_terms);
    CHECK(checked > 40000 && with_all_lanes > 1000, "only %u instructions ran, %u with all lanes", checked,
          with_all_lanes);
}

static uint64_t any_scalar_field(const wsh_field_info *field) {
    const unsigned registers[] = {any(SCALARS / 2) * 2, any(SCALARS / 2) * 2, WSH_SLOT_VCC, WSH_SLOT_EXEC};
    const unsigned others[] = {128 + any(81), 240 + any(9), WSH_VCCZ + any(3)};
    if (is_one_of(field->name, " ssrc0 ssrc1 ") && field->used && any(4) == 0)
        return others[any(WSH_COUNT(others))];
    if (is_one_of(field->name, " sdst ssrc0 ssrc1 ") && field->used)
        return registers[any(WSH_COUNT(registers))];
    return is_one_of(field->name, " simm16 ") ? any_word(WSH_B32, 0, false) & 0xffff : field->value;
}

static void try_scalar(wsh_wave *wave, const wsh_inst *inst) {
    wsh_field_value changes[8];
    size_t count = 0;
    wsh_field_info field;
    for (size_t i = 0; wsh_inst_field_at(inst, i, &field); i++) {
        const uint64_t value = any_scalar_field(&field);
        if (value != field.value) changes[count++] = (wsh_field_value){field.name, value};
    }
    wsh_inst *varied = wsh_inst_with(inst, changes, count, NULL);
    wave->scc = any(2);
    if (varied && fill_operands(wave, varied)) check_terms(wave, varied);
    wsh_inst_free(varied);
}

static void scalar_terms_agree(void) {
    enum { SCALAR_TRIALS = 12 };
    checked = 0;
    for (size_t i = 0; wsh_generation_at(i); i++) {
        wsh_wave *wave = wsh_wave_new(wsh_generation_at(i), NULL);
        for (wsh_opcode_id id = 0; id < WSH_OPCODE_COUNT; id++) {
            const wsh_variant *variant =
                wsh_opcodes[id].group == WSH_GROUP_salu ? wsh_variant_of(wave->target, id) : NULL;
            wsh_opcode_info info;
            if (!variant || !wsh_formula_of(variant) || wsh_traits_of(variant)->branch) continue;
            if (wsh_opcode_describe(wave->target, wsh_variant_mnemonic(variant), &info, NULL) != WSH_OK)
                abort();
            wsh_inst *inst =
                wsh_encode(wave->target, info.example, strlen(info.example), WSH_STRICT, NULL, NULL);
            for (unsigned trial = 0; trial < SCALAR_TRIALS; trial++) try_scalar(wave, inst);
            wsh_inst_free(inst);
        }
        wsh_wave_free(wave);
    }
    CHECK(checked > 10000, "only %u instructions ran", checked);
}

int main(void) {
    RUN(vector_terms_agree);
    RUN(scalar_terms_agree);
}
