#include "explore/usage.h"

#include "emu/families.h"
#include "emu/footprint.h"

wsh_reg_part wsh_part_for(unsigned halves) {
    return halves == WSH_LOW_HALF ? WSH_REG_LOW : halves == WSH_HIGH_HALF ? WSH_REG_HIGH : WSH_REG_WHOLE;
}

void wsh_reg_set_add(wsh_reg_set *set, wsh_reg reg) {
    for (unsigned i = 0; i < reg.dwords; i++) set->halves[reg.file][reg.index + i] |= wsh_halves_of(reg);
}

bool wsh_reg_set_meets(const wsh_reg_set *set, wsh_reg reg) {
    for (unsigned i = 0; i < reg.dwords; i++)
        if (set->halves[reg.file][reg.index + i] & wsh_halves_of(reg)) return true;
    return false;
}

wsh_use wsh_use_by(const wsh_op *op, wsh_use use) {
    if (op->family == &wsh_salu_family && wsh_is_mask(use))
        use.type = wsh_type_name(use.reg.dwords == 2 ? WSH_B64 : WSH_B32);
    return use;
}

wsh_use wsh_read_by(const wsh_op *op, const wsh_footprint *footprint, unsigned index) {
    wsh_use use = footprint->reads[index];
    const wsh_packing packing = wsh_packing_of(use.type);
    if (use.reg.dwords == 1 && packing.element_bits * packing.elements == 16)
        use.reg.part = wsh_part_for(wsh_halves_touched(footprint->read_bits[index][0]));
    return wsh_use_by(op, use);
}

void wsh_add_replaced(wsh_reg_set *set, const wsh_footprint *footprint, bool lanes_may_be_off) {
    for (unsigned i = 0; i < footprint->write_count; i++) {
        const wsh_reg reg = footprint->writes[i].reg;
        if (wsh_reg_has_lanes(reg) && (lanes_may_be_off || footprint->keeps_lanes)) continue;
        for (unsigned dword = 0; dword < reg.dwords; dword++)
            set->halves[reg.file][reg.index + dword] |= wsh_halves_covered(footprint->written_bits[i][dword]);
    }
}

static void note_uses(const wsh_op *op, const wsh_use *uses, unsigned count, wsh_reg_set *masks,
                      wsh_reg_set *numbers) {
    for (unsigned i = 0; i < count; i++)
        wsh_reg_set_add(wsh_is_mask(wsh_use_by(op, uses[i])) ? masks : numbers, uses[i].reg);
}

// A constant as a mask treats one lane unlike another.
static bool treats_lanes_alike(const wsh_op *op) {
    for (wsh_role role = WSH_SRC0; role < WSH_ROLE_COUNT; role++) {
        const wsh_operand *operand = &op->operands[role];
        if (operand->type == WSH_MASK && operand->kind != WSH_SCALAR && operand->kind != WSH_ABSENT)
            return false;
    }
    return op->implicit & WSH_LANEWISE;
}

// Lanes meet in an op that is not lane-wise, and in a mask that something reads or writes as a number.
bool wsh_lanes_are_independent(wsh_sequence *const *sequences, size_t count, wsh_reg_set *masks) {
    wsh_reg_set numbers = {0};
    *masks = numbers;
    for (size_t i = 0; i < count; i++) {
        for (size_t at = 0; at < sequences[i]->count; at++) {
            const wsh_op *op = sequences[i]->ops[at];
            const wsh_footprint *footprint = &sequences[i]->footprints[at];
            if (op->family != &wsh_salu_family && !treats_lanes_alike(op)) return false;
            note_uses(op, footprint->reads, footprint->read_count, masks, &numbers);
            note_uses(op, footprint->writes, footprint->write_count, masks, &numbers);
        }
    }
    for (unsigned slot = 0; slot < WSH_SLOT_NULL; slot++)
        if (masks->halves[WSH_REG_SCALAR][slot] && numbers.halves[WSH_REG_SCALAR][slot]) return false;
    return true;
}
