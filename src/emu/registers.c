// Registers by name, and their values.
#include "emu/observer.h"

#include <inttypes.h>
#include <strings.h>

wsh_reg wsh_operand_reg(wsh_operand operand) {
    wsh_reg reg = {.index = operand.index, .dwords = operand.dwords};
    switch (operand.kind) {
    case WSH_VGPR: reg.file = WSH_REG_VGPR; return reg;
    case WSH_AGPR: reg.file = WSH_REG_AGPR; return reg;
    case WSH_SCALAR: return operand.index < WSH_SLOT_NULL ? reg : (wsh_reg){0};
    default: return (wsh_reg){0};
    }
}

static bool is_named(const char *name, const char *word) { return strcasecmp(name, word) == 0; }

static wsh_reg lane_mask(const wsh_target *target, wsh_scalar_slot slot) {
    return (wsh_reg){WSH_REG_SCALAR, WSH_REG_WHOLE, slot, target->wave_size / 32};
}

wsh_status wsh_reg_find(const wsh_target *target, const char *name, wsh_reg *reg, wsh_diag *diag) {
    if (is_named(name, "scc")) {
        *reg = (wsh_reg){.file = WSH_REG_SCC, .dwords = 1};
    } else if (is_named(name, "mode")) {
        *reg = (wsh_reg){.file = WSH_REG_MODE, .dwords = 1};
    } else if (is_named(name, "exec")) {
        *reg = lane_mask(target, WSH_SLOT_EXEC);
    } else if (is_named(name, "vcc")) {
        *reg = lane_mask(target, WSH_SLOT_VCC);
    } else {
        wsh_operand operand;
        WSH_TRY(wsh_register_parse(target, name, &operand, diag));
        *reg = wsh_operand_reg(operand);
        wsh_span whole = {0, (uint32_t)strlen(name)};
        if (!reg->dwords)
            return wsh_fail(diag, whole, "'%s' is an operand that holds no value of its own", name);
        if (strchr(name, '.')) reg->part = operand.high ? WSH_REG_HIGH : WSH_REG_LOW;
    }
    return WSH_OK;
}

static const char *state_name(const wsh_target *target, wsh_reg reg) {
    if (reg.file == WSH_REG_SCC) return "scc";
    if (reg.file == WSH_REG_MODE) return "mode";
    if (reg.file != WSH_REG_SCALAR || reg.dwords != target->wave_size / 32) return NULL;
    return reg.index == WSH_SLOT_EXEC ? "exec" : reg.index == WSH_SLOT_VCC ? "vcc" : NULL;
}

static wsh_operand operand_of(wsh_reg reg) {
    static const wsh_operand_kind kinds[] = {
        [WSH_REG_SCALAR] = WSH_SCALAR, [WSH_REG_VGPR] = WSH_VGPR, [WSH_REG_AGPR] = WSH_AGPR};
    return (wsh_operand){.kind = kinds[reg.file], .index = reg.index, .dwords = reg.dwords};
}

const char *wsh_reg_kind(wsh_reg reg) {
    if (reg.file == WSH_REG_SCC) return "scc";
    return reg.file == WSH_REG_MODE ? "mode" : wsh_register_kind(operand_of(reg));
}

void wsh_reg_name(const wsh_target *target, wsh_reg reg, char name[WSH_MAX_REG_NAME]) {
    wsh_text text = wsh_text_in(name, WSH_MAX_REG_NAME);
    const char *state = state_name(target, reg);
    if (state) {
        wsh_text_add(&text, state);
        return;
    }
    wsh_register_print(target, operand_of(reg), &text);
    if (reg.part != WSH_REG_WHOLE) wsh_text_add(&text, reg.part == WSH_REG_HIGH ? ".h" : ".l");
}

wsh_status wsh_wave_check_lane(const wsh_wave *wave, int64_t lane, wsh_diag *diag) {
    if (lane >= 0 && lane < wave->lanes) return WSH_OK;
    return wsh_fail(diag, WSH_NO_SPAN, "there is no lane %" PRId64 ": this wave has lanes 0 to %u", lane,
                    wave->lanes - 1);
}

static uint32_t get_word(const wsh_wave *wave, wsh_reg reg, unsigned dword, unsigned lane) {
    switch (reg.file) {
    case WSH_REG_SCC: return wave->scc;
    case WSH_REG_MODE: return wave->context.mode;
    case WSH_REG_SCALAR: return wave->scalars[reg.index + dword];
    default: return wsh_reg_words(wave, reg)[dword * wave->lanes + lane];
    }
}

static void set_word(wsh_wave *wave, wsh_reg reg, unsigned dword, unsigned lane, uint32_t word) {
    switch (reg.file) {
    case WSH_REG_SCC: wave->scc = word & 1; break;
    case WSH_REG_MODE: wsh_set_mode(wave, word); break;
    case WSH_REG_SCALAR:
        wave->scalars[reg.index + dword] = word;
        if (reg.index + dword == WSH_SLOT_M0) wsh_set_mode(wave, wave->context.mode);
        break;
    default: wsh_reg_words(wave, reg)[dword * wave->lanes + lane] = word;
    }
}

static unsigned part_low(wsh_reg reg) { return reg.part == WSH_REG_HIGH ? 16 : 0; }
static unsigned part_width(wsh_reg reg) { return reg.part == WSH_REG_WHOLE ? 32 : 16; }

void wsh_wave_get(const wsh_wave *wave, wsh_reg reg, unsigned lane, uint32_t *words) {
    for (unsigned i = 0; i < reg.dwords; i++)
        words[i] = wsh_extract(get_word(wave, reg, i, lane), part_low(reg), part_width(reg));
}

void wsh_wave_set(wsh_wave *wave, wsh_reg reg, unsigned lane, const uint32_t *words) {
    for (unsigned i = 0; i < reg.dwords; i++) {
        uint32_t old = get_word(wave, reg, i, lane);
        set_word(wave, reg, i, lane, wsh_deposit(old, part_low(reg), part_width(reg), words[i]));
    }
    wsh_observe_assignment(wave, reg, UINT64_C(1) << lane % WSH_MAX_LANES);
}

static uint64_t read_special(const wsh_wave *wave, wsh_special special) {
    switch (special) {
    case WSH_SHARED_BASE: return WSH_SHARED_APERTURE;
    case WSH_SHARED_LIMIT: return WSH_SHARED_APERTURE + UINT32_MAX;
    case WSH_PRIVATE_BASE: return WSH_PRIVATE_APERTURE;
    case WSH_PRIVATE_LIMIT: return WSH_PRIVATE_APERTURE + UINT32_MAX;
    case WSH_FLAT_SCRATCH_BASE_LO: return WSH_PRIVATE_APERTURE;
    case WSH_FLAT_SCRATCH_BASE_HI: return WSH_PRIVATE_APERTURE >> 32;
    case WSH_VCCZ: return wsh_get_mask(wave, WSH_SLOT_VCC) == 0;
    case WSH_EXECZ: return wsh_exec(wave) == 0;
    case WSH_SCC: return wave->scc;
    default: return 0; // the graphics ones: wsh_op_new refuses their readers
    }
}

uint64_t wsh_read_operand(const wsh_wave *wave, const wsh_operand *operand, unsigned lane) {
    bool wide = operand->dwords > 1;
    switch (operand->kind) {
    case WSH_ABSENT: return 0;
    case WSH_SCALAR: return wide ? wsh_get_pair(wave, operand->index) : wave->scalars[operand->index];
    case WSH_VGPR:
    case WSH_AGPR: {
        const uint32_t *word = wsh_vector_words(wave, *operand) + lane;
        return word[0] | (wide ? (uint64_t)word[wave->lanes] << 32 : 0);
    }
    case WSH_SPECIAL: return read_special(wave, operand->index) & wsh_ones(wide ? 64 : 32);
    default: return operand->value;
    }
}
