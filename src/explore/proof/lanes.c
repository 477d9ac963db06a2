// The vector instructions without a formula, on terms. They only move values, between lanes or registers.
#include "explore/proof/step.h"

static const wsh_operand *operand_of(const wsh_valu_op *op, wsh_role role) {
    return &op->base.operands[role];
}

static const wsh_term *word_of(const wsh_machine *machine, const wsh_valu_op *op, wsh_role role,
                               unsigned lane) {
    return wsh_get_word(machine, operand_of(op, role), 0, lane);
}

static const wsh_term *names_lane(wsh_machine *machine, const wsh_valu_op *op, unsigned lane) {
    wsh_terms *terms = machine->terms;
    const wsh_term *last = wsh_constant(terms, 32, op->rules.lanes - 1);
    return wsh_eq(terms, wsh_and(terms, word_of(machine, op, WSH_SRC1, 0), last),
                  wsh_lane_number(machine->start, lane));
}

static const wsh_term *is_on(wsh_machine *machine, const wsh_valu_op *op, unsigned lane) {
    (void)op;
    return wsh_lane_is_on(machine, lane);
}

// Reads the lowest lane that passes the test, or else lane 0.
static void read_lane(wsh_machine *machine, const wsh_valu_op *op,
                      const wsh_term *(*test)(wsh_machine *, const wsh_valu_op *, unsigned)) {
    if (!wsh_has_all_lanes(machine) || operand_of(op, WSH_DST)->kind != WSH_SCALAR) return;
    const wsh_term *value = word_of(machine, op, WSH_SRC0, 0);
    for (unsigned lane = op->rules.lanes; lane-- > 0;) {
        const wsh_term *passes = test(machine, op, lane);
        value = wsh_ite(machine->terms, passes, word_of(machine, op, WSH_SRC0, lane), value);
    }
    wsh_set_cell(machine, operand_of(op, WSH_DST)->index, 0, value);
}

static void write_lane(wsh_machine *machine, const wsh_valu_op *op) {
    const bool has_vector_source = wsh_is_vector(operand_of(op, WSH_SRC1));
    if (has_vector_source) wsh_not_modelled(machine, &op->base);
    for (unsigned lane = 0; lane < machine->start->lanes; lane++)
        wsh_set_word(machine, operand_of(op, WSH_DST), 0, lane, names_lane(machine, op, lane),
                     word_of(machine, op, WSH_SRC0, lane));
}

static void swap(wsh_machine *machine, const wsh_valu_op *op) {
    static const wsh_role roles[] = {WSH_DST, WSH_DST2};
    wsh_terms *terms = machine->terms;
    for (unsigned lane = 0; lane < machine->start->lanes; lane++) {
        const wsh_term *active = wsh_lane_is_on(machine, lane), *values[2];
        for (unsigned i = 0; i < 2; i++)
            values[i] = wsh_slice(terms, wsh_given(terms, active, word_of(machine, op, roles[i], lane)),
                                  16 * operand_of(op, roles[i])->high, op->output.width);
        for (unsigned i = 0; i < 2; i++) {
            const wsh_operand *operand = operand_of(op, roles[i]);
            const wsh_term *old = wsh_given(terms, active, word_of(machine, op, roles[i], lane));
            wsh_set_word(machine, operand, 0, lane, active,
                         wsh_insert(terms, old, 16 * operand->high, values[!i]));
        }
    }
}

// A permute with constant selects is learnt from the emulator, by running it on values that name their own
// places. What a lane gets depends on EXEC only through its own bit and that of the lane which it reads.
typedef struct permute {
    const wsh_valu_op *op;
    wsh_wave *wave;
    unsigned cells[3]; // of the destinations and the source
} permute;

static const wsh_role moved_roles[] = {WSH_DST, WSH_DST2, WSH_SRC0};

static bool run_on_labels(const permute *self, uint64_t exec) {
    wsh_wave *wave = self->wave;
    for (unsigned i = 0; i < WSH_COUNT(moved_roles); i++)
        for (unsigned lane = 0; self->cells[i] && lane < wave->lanes; lane++)
            wsh_vector_words(wave, *operand_of(self->op, moved_roles[i]))[lane] =
                self->cells[i] * WSH_MAX_LANES + lane;
    wsh_set_mask(wave, WSH_SLOT_EXEC, exec);
    return self->op->base.run(wave, &self->op->base) == WSH_FLOW_NEXT;
}

static uint32_t label_at(const permute *self, unsigned destination, unsigned lane) {
    return wsh_vector_words(self->wave, *operand_of(self->op, moved_roles[destination]))[lane];
}

static const wsh_term *labelled(const wsh_machine *machine, uint32_t label) {
    if (!label) return wsh_constant(machine->terms, 32, 0);
    return wsh_get_cell(machine, label / WSH_MAX_LANES, label % WSH_MAX_LANES);
}

static const wsh_term *permuted(const wsh_machine *machine, const permute *self, unsigned destination,
                                unsigned lane) {
    run_on_labels(self, UINT64_MAX);
    const uint32_t usual = label_at(self, destination, lane);
    const unsigned from = usual % WSH_MAX_LANES;
    run_on_labels(self, ~(UINT64_C(1) << from) | UINT64_C(1) << lane);
    return wsh_ite(machine->terms, wsh_lane_is_on(machine, from), labelled(machine, usual),
                   labelled(machine, label_at(self, destination, lane)));
}

// Gives the emulator's wave the selects. False unless they are constants, and apart from what is moved.
static bool set_selects(const wsh_machine *machine, const permute *self) {
    for (wsh_role role = WSH_SRC1; role <= WSH_SRC2; role++) {
        const wsh_operand *operand = operand_of(self->op, role);
        const wsh_term *select = word_of(machine, self->op, role, 0);
        if (wsh_is_vector(operand) || operand->kind == WSH_SPECIAL || !wsh_is_known(select)) return false;
        if (operand->kind != WSH_SCALAR) continue;
        if (operand->index / 2 == WSH_SLOT_EXEC / 2) return false;
        self->wave->scalars[operand->index] = (uint32_t)select->value;
    }
    return true;
}

static void permute_lanes(wsh_machine *machine, const wsh_valu_op *op) {
    if (!wsh_has_all_lanes(machine)) return;
    permute self = {.op = op, .wave = wsh_wave_clone(machine->start->wave, NULL)};
    for (unsigned i = 0; i < WSH_COUNT(moved_roles); i++)
        if (wsh_is_vector(operand_of(op, moved_roles[i])))
            self.cells[i] = wsh_cell_of(machine, operand_of(op, moved_roles[i]), 0);
    wsh_machine before;
    if (!self.wave || !wsh_machine_copy(&before, machine))
        wsh_give_up(machine->terms, 1, "out of memory");
    else if (!self.cells[2] || !set_selects(machine, &self) || !run_on_labels(&self, UINT64_MAX))
        wsh_give_up(machine->terms, 1, "%s is modelled only with constant selects",
                    wsh_inst_mnemonic(&op->base.inst));
    for (unsigned i = 0; i < 2 && !wsh_why_given_up(machine->terms); i++)
        for (unsigned lane = 0; self.cells[i] && lane < op->rules.lanes; lane++)
            wsh_set_word(machine, operand_of(op, moved_roles[i]), 0, lane, wsh_lane_is_on(machine, lane),
                         permuted(&before, &self, i, lane));
    wsh_wave_free(self.wave);
}

void wsh_step_across_lanes(wsh_machine *machine, const wsh_valu_op *op) {
    switch (op->whole->id) {
    case WSH_OP_v_readfirstlane_b32: read_lane(machine, op, is_on); break;
    case WSH_OP_v_readlane_b32: read_lane(machine, op, names_lane); break;
    case WSH_OP_v_writelane_b32: write_lane(machine, op); break;
    case WSH_OP_v_swap_b32:
    case WSH_OP_v_swap_b16: swap(machine, op); break;
    case WSH_OP_v_permlane16_b32:
    case WSH_OP_v_permlanex16_b32:
    case WSH_OP_v_permlane64_b32:
    case WSH_OP_v_permlane_bcast_b32:
    case WSH_OP_v_permlane_up_b32:
    case WSH_OP_v_permlane_down_b32:
    case WSH_OP_v_permlane_xor_b32:
    case WSH_OP_v_permlane16_swap_b32:
    case WSH_OP_v_permlane32_swap_b32: permute_lanes(machine, op); break;
    default: wsh_not_modelled(machine, &op->base);
    }
}
