// The symbolic machine's registers.
#include "explore/proof/inputs.h"
#include "explore/proof/store.h"

static unsigned cell_count(const wsh_machine *machine) {
    const wsh_target *target = machine->start->wave->target;
    return WSH_CELL_VECTORS + target->vgpr_count + target->agpr_count;
}

static unsigned lanes_of(const wsh_machine *machine, unsigned cell) {
    return cell < WSH_CELL_VECTORS ? 1 : machine->start->lanes;
}

bool wsh_machine_init(wsh_machine *machine, wsh_start *start) {
    *machine = (wsh_machine){.start = start, .terms = start->terms, .path = wsh_constant(start->terms, 1, 1)};
    machine->cells =
        (const wsh_term ***)wsh_terms_take(start->terms, cell_count(machine) * sizeof *machine->cells);
    return machine->cells != NULL;
}

bool wsh_machine_copy(wsh_machine *copy, const wsh_machine *machine) {
    const wsh_machine original = *machine;
    if (!wsh_machine_init(copy, original.start)) return false;
    const wsh_term ***cells = copy->cells;
    *copy = original;
    copy->cells = cells;
    for (unsigned cell = 0; cell < cell_count(copy); cell++)
        for (unsigned lane = 0; original.cells[cell] && lane < lanes_of(copy, cell); lane++)
            wsh_set_cell(copy, cell, lane, wsh_get_cell(&original, cell, lane));
    return !wsh_why_given_up(copy->terms);
}

void wsh_machine_merge(wsh_machine *machine, const wsh_term *condition, const wsh_machine *other) {
    for (unsigned cell = 0; cell < cell_count(machine); cell++) {
        if (!machine->cells[cell] && !other->cells[cell]) continue;
        for (unsigned lane = 0; lane < lanes_of(machine, cell); lane++) {
            const wsh_term *theirs = wsh_get_cell(other, cell, lane),
                           *ours = wsh_get_cell(machine, cell, lane);
            wsh_set_cell(machine, cell, lane, wsh_ite(machine->terms, condition, theirs, ours));
        }
    }
}

const wsh_term *wsh_get_cell(const wsh_machine *machine, unsigned cell, unsigned lane) {
    if (cell < WSH_CELL_VECTORS) lane = 0;
    const wsh_term *term = machine->cells[cell] ? machine->cells[cell][lane] : NULL;
    return term ? term : wsh_initial(machine->start, cell, lane);
}

void wsh_set_cell(wsh_machine *machine, unsigned cell, unsigned lane, const wsh_term *value) {
    const wsh_term ***lanes = &machine->cells[cell];
    if (!*lanes)
        *lanes = (const wsh_term **)wsh_terms_take(machine->terms, lanes_of(machine, cell) * sizeof **lanes);
    if (*lanes) (*lanes)[cell < WSH_CELL_VECTORS ? 0 : lane] = value;
}

unsigned wsh_cell_of(const wsh_machine *machine, const wsh_operand *operand, unsigned dword) {
    if (operand->kind == WSH_SCALAR) return operand->index + dword;
    return wsh_cell_of_reg(machine->start->wave->target, wsh_operand_reg(*operand), dword);
}

// The flags; the other specials are constants.
static const wsh_term *flag_of(const wsh_machine *machine, const wsh_operand *operand) {
    if (operand->kind != WSH_SPECIAL) return NULL;
    if (operand->index == WSH_SCC) return wsh_get_cell(machine, WSH_CELL_SCC, 0);
    if (operand->index != WSH_VCCZ && operand->index != WSH_EXECZ) return NULL;
    const wsh_term *mask =
        wsh_get_lane_mask(machine, operand->index == WSH_VCCZ ? WSH_SLOT_VCC : WSH_SLOT_EXEC);
    return wsh_not(machine->terms, wsh_any(machine->terms, mask));
}

const wsh_term *wsh_get_word(const wsh_machine *machine, const wsh_operand *operand, unsigned dword,
                             unsigned lane) {
    wsh_terms *terms = machine->terms;
    if (operand->kind == WSH_SCALAR || wsh_is_vector(operand)) {
        if (dword >= WSH_MAX(operand->dwords, 1)) return wsh_constant(terms, 32, 0);
        return wsh_get_cell(machine, wsh_cell_of(machine, operand, dword), lane);
    }
    if (dword > 1) return wsh_constant(terms, 32, 0);
    const wsh_term *flag = flag_of(machine, operand);
    if (flag) return dword ? wsh_constant(terms, 32, 0) : wsh_zext(terms, flag, 32);
    return wsh_constant(terms, 32, wsh_read_operand(machine->start->wave, operand, 0) >> 32 * dword);
}

void wsh_set_word(wsh_machine *machine, const wsh_operand *operand, unsigned dword, unsigned lane,
                  const wsh_term *enabled, const wsh_term *value) {
    const unsigned cell = wsh_cell_of(machine, operand, dword);
    if (wsh_is_vector(operand) && wsh_is_zero(enabled)) return;
    if (wsh_is_vector(operand) && !wsh_is_ones(enabled)) { // not simplified, so that wsh_given knows it again
        const wsh_term *old = wsh_get_cell(machine, cell, lane);
        if (old->kind == WSH_TERM_ITE && old->args[0] == enabled) old = old->args[2];
        value = wsh_make(machine->terms, WSH_TERM_ITE, 32, 0, enabled, value, old);
    }
    wsh_set_cell(machine, cell, lane, value);
}

const wsh_term *wsh_get_scalars(const wsh_machine *machine, unsigned slot, unsigned width) {
    const wsh_term *low = wsh_get_cell(machine, slot, 0);
    return width > 32 ? wsh_concat(machine->terms, wsh_get_cell(machine, slot + 1, 0), low) : low;
}

void wsh_set_scalars(wsh_machine *machine, unsigned slot, const wsh_term *value) {
    for (unsigned dword = 0; dword < value->width / 32U; dword++)
        wsh_set_cell(machine, slot + dword, 0, wsh_slice(machine->terms, value, 32 * dword, 32));
}

const wsh_term *wsh_get_lane_mask(const wsh_machine *machine, unsigned slot) {
    return wsh_get_scalars(machine, slot, machine->start->wave->lanes);
}

void wsh_set_lane_mask(wsh_machine *machine, unsigned slot, const wsh_term *mask) {
    wsh_set_scalars(machine, slot, mask);
}

bool wsh_has_all_lanes(wsh_machine *machine) {
    if (machine->start->lanes > 1) return true;
    machine->start->needs_all_lanes = true;
    return false;
}
