// One instruction on terms: handing it to its family, and the scalar ALU.
#include "explore/proof/step.h"

#include "emu/families.h"
#include "emu/salu/salu.h"
#include "emu/valu/family.h"

void wsh_not_modelled(wsh_machine *machine, const wsh_op *op) {
    wsh_give_up(machine->terms, 1, "%s is not modelled", wsh_inst_mnemonic(&op->inst));
}

wsh_frame wsh_vector_frame(wsh_terms *terms, const wsh_valu_op *op) {
    wsh_frame frame = {.terms = terms, .op = op};
    frame.places[WSH_PLACE_clamp] = wsh_constant(terms, 1, op->rules.clamp);
    for (unsigned place = WSH_PLACE_bitop3; place <= WSH_PLACE_op_sel; place++)
        frame.places[place] = wsh_constant(terms, 32, op->rules.control);
    return frame;
}

// Formulas on floats borrow a lane of the vector pipeline, as they do in the emulator.
static wsh_frame scalar_frame(const wsh_machine *machine, const wsh_salu_op *op) {
    wsh_terms *terms = machine->terms;
    const wsh_valu_op *twin = op->twin.formula ? &op->twin : NULL;
    wsh_frame frame = twin ? wsh_vector_frame(terms, twin) : (wsh_frame){.terms = terms};
    for (unsigned i = 0; i < WSH_SALU_SOURCES; i++) {
        const wsh_term *bits =
            wsh_get_operand(machine, &op->base.operands[WSH_SRC0 + i], 0, wsh_constant(terms, 1, 1));
        frame.places[WSH_PLACE_a + i] = twin ? wsh_deliver(terms, twin, i, bits) : bits;
    }
    const unsigned width = 32 * op->base.operands[WSH_DST].dwords;
    frame.places[WSH_PLACE_d] = wsh_get_scalars(machine, op->old_destination.slot, width);
    frame.places[WSH_PLACE_exec] = wsh_get_scalars(machine, WSH_SLOT_EXEC, width);
    frame.places[WSH_PLACE_scc] = wsh_get_cell(machine, WSH_CELL_SCC, 0);
    return frame;
}

static void step_formula(wsh_machine *machine, const wsh_salu_op *op, const wsh_formula *formula) {
    wsh_frame frame = scalar_frame(machine, op);
    const unsigned width = op->base.operands[WSH_DST].dwords == 2 ? 64 : 32;
    const wsh_term *result = NULL; // it is written last, which shows where it is EXEC
    for (unsigned i = 0; i < formula->assignment_count; i++) {
        const wsh_assignment *assignment = &wsh_assignments[formula->first_assignment + i];
        const wsh_node *node = &wsh_nodes[assignment->node];
        if (assignment->place == WSH_PLACE_scc)
            wsh_set_cell(machine, WSH_CELL_SCC, 0, wsh_integer_node(&frame, node, 1));
        else if (assignment->place == WSH_PLACE_exec)
            wsh_set_scalars(machine, WSH_SLOT_EXEC, wsh_integer_node(&frame, node, width));
        else
            result = wsh_integer_node(&frame, node, width);
    }
    if (result) wsh_set_scalars(machine, op->destination, result);
}

// The ops that follow have been prepared for the MODE that it leaves, which is right if its source is a
// constant.
static bool sets_constant_mode(const wsh_op *op) {
    if (op->implicit != WSH_WRITES_MODE) return false;
    for (wsh_role role = WSH_SRC0; role <= WSH_SRC2; role++)
        if (op->operands[role].kind == WSH_SCALAR || op->operands[role].kind == WSH_SPECIAL) return false;
    return true;
}

static void step_scalar(wsh_machine *machine, const wsh_op *op) {
    const wsh_formula *formula = wsh_formula_of(op->inst.variant);
    if (formula && !wsh_formula_writes(formula, jump))
        step_formula(machine, wsh_salu(op), formula);
    else if (!sets_constant_mode(op))
        wsh_not_modelled(machine, op);
}

static void step_pair(wsh_machine *machine, const wsh_op *op) {
    wsh_machine before;
    if (!wsh_machine_copy(&before, machine)) return;
    for (unsigned half = 0; half < 2; half++) wsh_step_vector(machine, &before, wsh_dual_half(op, half));
}

void wsh_machine_step(wsh_machine *machine, const wsh_op *op) {
    if (wsh_why_given_up(machine->terms) || machine->start->needs_all_lanes) return;
    const wsh_valu_op *vector = op->family == &wsh_valu_family ? (const wsh_valu_op *)op : NULL;
    if (op->refusal) {
        wsh_give_up(machine->terms, 1, "this %s is not emulated: %s", wsh_inst_mnemonic(&op->inst),
                    op->refusal);
        return;
    }
    if (wsh_indexes_vgprs(op->inst.target, op->context.mode))
        wsh_give_up(machine->terms, 1, "VGPR indexing is not modelled");
    else if (op->family == &wsh_memory_family)
        wsh_step_memory(machine, op);
    else if (op->family == &wsh_salu_family)
        step_scalar(machine, op);
    else if (op->family == &wsh_dual_family)
        step_pair(machine, op);
    else if (vector && vector->formula)
        wsh_step_vector(machine, machine, vector);
    else if (vector)
        wsh_step_across_lanes(machine, vector);
    else if (op->run != wsh_do_nothing)
        wsh_not_modelled(machine, op);
}
