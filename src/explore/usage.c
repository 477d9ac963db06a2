#include "explore/usage.h"

#include "emu/families.h"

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

wsh_use wsh_read_by(const wsh_op *op, wsh_use use) {
    bool selects_by_field = wsh_inst_has_field(&op->inst, WSH_FIELD_op_sel_hi) ||
                            wsh_inst_has_field(&op->inst, WSH_FIELD_src0_sel);
    unsigned halves = 0;
    for (wsh_role role = op->implicit & WSH_READS_DST ? WSH_DST : WSH_SRC0; role < WSH_ROLE_COUNT; role++) {
        const wsh_operand *operand = &op->operands[role];
        wsh_reg reg = wsh_operand_reg(*operand);
        if (!reg.dwords || reg.file != use.reg.file || reg.index != use.reg.index) continue;
        bool is_half = wsh_type_bits(operand->type) == 16 && !selects_by_field;
        halves |= !is_half ? WSH_BOTH_HALVES : operand->high ? WSH_HIGH_HALF : WSH_LOW_HALF;
    }
    use.reg.part = wsh_part_for(halves);
    return wsh_use_by(op, use);
}

// Returns the wave after the op has run with every byte of its vector destinations as `fill`, or null.
static wsh_wave *run_over(const wsh_wave *wave, const wsh_op *op, const wsh_footprint *footprint, int fill) {
    wsh_wave *probe = wsh_wave_clone(wave, NULL);
    if (!probe) return NULL;
    wsh_set_mask(probe, WSH_SLOT_EXEC, wsh_ones(probe->lanes));
    for (const wsh_use *use = footprint->writes; use < footprint->writes + footprint->write_count; use++)
        if (wsh_reg_has_lanes(use->reg))
            memset(wsh_reg_words(probe, use->reg), fill, sizeof(uint32_t) * use->reg.dwords * probe->lanes);
    op->run(probe, op);
    return probe;
}

static void add_agreeing_halves(wsh_reg_set *set, wsh_reg reg, const wsh_wave *one, const wsh_wave *other) {
    const uint32_t *a = wsh_reg_words(one, reg), *b = wsh_reg_words(other, reg);
    for (unsigned i = 0; i < reg.dwords; i++) {
        uint32_t kept = 0;
        for (unsigned lane = 0; lane < one->lanes; lane++) kept |= *a++ ^ *b++;
        set->halves[reg.file][reg.index + i] |=
            (kept & 0xffff ? 0 : WSH_LOW_HALF) | (kept >> 16 ? 0 : WSH_HIGH_HALF);
    }
}

// Halves, bytes and lanes are kept in many ways (op_sel, SDWA, DPP's masks, the target's habits), so the op
// is asked: it runs once over zeros and once over ones, and has replaced what comes out the same.
bool wsh_add_replaced(wsh_reg_set *set, const wsh_sequence *sequence, size_t index, const wsh_wave *wave,
                      bool lanes_may_be_off) {
    const wsh_footprint *footprint = &sequence->footprints[index];
    wsh_wave *over_zeros = run_over(wave, sequence->ops[index], footprint, 0);
    wsh_wave *over_ones = run_over(wave, sequence->ops[index], footprint, 0xff);
    bool has_run = over_zeros && over_ones;
    for (unsigned i = 0; has_run && i < footprint->write_count; i++) {
        wsh_reg reg = footprint->writes[i].reg;
        if (!wsh_reg_has_lanes(reg))
            wsh_reg_set_add(set, reg);
        else if (!lanes_may_be_off)
            add_agreeing_halves(set, reg, over_zeros, over_ones);
    }
    wsh_wave_free(over_zeros);
    wsh_wave_free(over_ones);
    return has_run;
}
