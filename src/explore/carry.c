// Carrying a wave's state to a wave of another target.
#include "explore/usage.h"

#include <wavesh/memory.h>

static void carry_mask(wsh_wave *to, const wsh_wave *from, unsigned slot) {
    uint64_t mask = wsh_get_mask(from, slot);
    if (from->lanes < to->lanes) mask |= mask << 32;
    const wsh_reg reg = {WSH_REG_SCALAR, WSH_REG_WHOLE, slot, to->lanes / 32};
    wsh_wave_set(to, reg, 0, (uint32_t[]){(uint32_t)mask, (uint32_t)(mask >> 32)});
}

// By its name, which a target without such a register does not know.
static bool has_register(const wsh_target *target, wsh_reg reg) {
    char name[WSH_MAX_REG_NAME];
    wsh_reg_name(target, reg, name);
    return wsh_reg_find(target, name, &(wsh_reg){0}, NULL) == WSH_OK;
}

void wsh_wave_carry_register(wsh_wave *to, const wsh_wave *from, wsh_use use) {
    const wsh_reg reg = use.reg;
    if (reg.file == WSH_REG_SCALAR && use.type && wsh_is_mask(use)) {
        carry_mask(to, from, reg.index);
        return;
    }
    if (reg.file == WSH_REG_MODE || !has_register(from->target, reg) || !has_register(to->target, reg))
        return;
    for (unsigned lane = 0; lane < (wsh_reg_has_lanes(reg) ? to->lanes : 1); lane++) {
        uint32_t words[WSH_MAX_USE_DWORDS];
        wsh_wave_get(from, reg, lane % from->lanes, words);
        wsh_wave_set(to, reg, lane, words);
    }
}

static void carry_mode(wsh_wave *to, const wsh_wave *from) {
    uint32_t mode = to->context.mode;
    const wsh_mode_field *field;
    for (size_t i = 0; (field = wsh_mode_field_at(to->target, i)); i++) {
        const wsh_mode_field *same = wsh_mode_field_named(from->target, field->name);
        if (same)
            mode = (uint32_t)wsh_deposit(mode, field->low, field->width,
                                         wsh_extract(from->context.mode, same->low, same->width));
    }
    wsh_set_mode(to, mode);
}

static wsh_status carry_for(wsh_wave *to, const wsh_wave *from, const wsh_inst *inst, wsh_diag *diag) {
    const bool may_read_lds = wsh_trait(inst, unit) == WSH_UNIT_lds || wsh_trait(inst, unit) == WSH_UNIT_vmem;
    if (may_read_lds && from->group->lds) {
        if (!wsh_lds(to)) return wsh_no_memory(diag);
        memcpy(to->group->lds, from->group->lds, WSH_MIN(to->group->lds_size, from->group->lds_size));
    }
    wsh_footprint footprint;
    WSH_TRY(wsh_wave_footprint(to, inst, &footprint, diag));
    for (unsigned i = 0; i < footprint.write_count; i++)
        wsh_wave_carry_register(to, from, footprint.writes[i]);
    for (unsigned i = 0; i < footprint.read_count; i++) wsh_wave_carry_register(to, from, footprint.reads[i]);
    return WSH_OK;
}

wsh_wave *wsh_wave_carry(const wsh_wave *wave, wsh_inst_list code, wsh_diag *diag) {
    if (!code.count || code.insts[0]->target == wave->target) return wsh_wave_clone(wave, diag);
    wsh_wave *copy = wsh_wave_new(code.insts[0]->target, diag);
    if (!copy) return NULL;
    carry_mode(copy, wave);
    wsh_wave_set_memory(copy, wave->memory);
    for (size_t i = 0; i < code.count; i++) {
        if (carry_for(copy, wave, code.insts[i], diag) == WSH_OK) continue;
        wsh_wave_free(copy);
        return NULL;
    }
    return copy;
}
