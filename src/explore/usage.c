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
