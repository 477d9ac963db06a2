// Every vector opcode on every generation, in every encoding, with random modifiers, operands, modes and
// EXEC.
#ifndef WSH_TESTS_VALU_VARIETY_H
#define WSH_TESTS_VALU_VARIETY_H

#include "edges.h"
#include "emu/op.h"

#include <stdio.h>

enum { TRIALS = 4, REGISTERS = 12, SCALARS = 8, FIRST_VGPR_CODE = 256 };

// A suffix of the mnemonic and a modifier, which together ask for an encoding.
static const char *const encodings[][2] = {
    {"", ""},
    {"_e64", ""},
    {"_sdwa", " src0_sel:BYTE_1"},
    {"_dpp", " row_shr:1"},
    {"_dpp", " dpp8:[7,6,5,4,3,2,1,0]"},
    {"_e64_dpp", " row_shr:1"},
};

static wsh_random random_bits = {.seed = 5};

static unsigned any(unsigned limit) { return below(&random_bits, limit); }

static bool is_one_of(const char *name, const char *list) {
    char word[40];
    snprintf(word, sizeof word, " %s ", name);
    return strstr(list, word) != NULL;
}

static uint64_t any_source(unsigned width) {
    const unsigned codes[] = {any(SCALARS / 2) * 2, 128 + any(81), 240 + any(9)};
    if (width < 9) return any(REGISTERS - 2);
    return any(3) ? FIRST_VGPR_CODE + any(REGISTERS - 2) : codes[any(WSH_COUNT(codes))];
}

static uint64_t any_dpp_control(void) {
    const unsigned controls[] = {any(0x100), 0x101 + any(0x2f), 0x130 + 4 * any(4), 0x140 + any(4),
                                 0x150 + any(0x20)};
    return controls[any(WSH_COUNT(controls))];
}

// A new value for a field, or its old one. Most modifiers stay off, as they do in real code.
static uint64_t any_value(const wsh_field_info *field, bool has_extension) {
    const bool selects_extension = has_extension && field->width == 9 && field->value < FIRST_VGPR_CODE;
    if (is_one_of(field->name, " vdst vdstx vdsty ")) return any(REGISTERS - 2);
    if (is_one_of(field->name, " src0 src1 src2 vsrc1 srcx0 srcy0 vsrcx1 vsrcy1 ") && field->used &&
        !selects_extension)
        return any_source(field->width);
    if (is_one_of(field->name, " dst_sel src0_sel src1_sel ")) return any(7);
    if (is_one_of(field->name, " dst_unused ")) return any(3);
    if (is_one_of(field->name, " dpp_ctrl ")) return any_dpp_control();
    if (is_one_of(field->name, " opx opy op encoding sdst unused ") || any(3)) return field->value;
    return wsh_random_next(&random_bits) & wsh_ones(field->width);
}

static wsh_inst *vary(const wsh_inst *inst) {
    const bool has_extension = wsh_inst_has_field(inst, WSH_FIELD_dpp_ctrl) ||
                               wsh_inst_has_field(inst, WSH_FIELD_lane_sel) ||
                               wsh_inst_has_field(inst, WSH_FIELD_src0_sel);
    wsh_field_value changes[40];
    size_t count = 0;
    wsh_field_info field;
    for (size_t i = 0; wsh_inst_field_at(inst, i, &field); i++) {
        uint64_t value = any_value(&field, has_extension);
        if (value != field.value) changes[count++] = (wsh_field_value){field.name, value};
    }
    return wsh_inst_with(inst, changes, count, NULL);
}

static uint32_t any_word(wsh_type type, unsigned dword, bool nans) {
    static const uint32_t integers[] = {0,      1,          31,        32,         0x7fff,    0x8000,
                                        0xffff, 0x7fff8000, INT32_MAX, 0x80000000, UINT32_MAX};
    const wsh_fp_format *half = type == WSH_BF16 || type == WSH_BF16X2 ? &wsh_fp_bf16 : &wsh_fp_f16;
    switch (type) {
    case WSH_F16:
    case WSH_F16X2:
    case WSH_BF16:
    case WSH_BF16X2: return edge_float(&random_bits, half, nans) << 16 | edge_float(&random_bits, half, nans);
    case WSH_F32:
    case WSH_F32X2: return edge_float(&random_bits, &wsh_fp_f32, nans);
    case WSH_F64: return edge_float(&random_bits, &wsh_fp_f64, nans) >> 32 * dword;
    default: return any(2) ? integers[any(WSH_COUNT(integers))] : wsh_random_next(&random_bits) >> any(64);
    }
}

static void fill_operand(wsh_wave *wave, const wsh_operand *operand, bool nans) {
    for (unsigned dword = 0; dword < operand->dwords; dword++) {
        if (operand->kind == WSH_SCALAR && operand->index < WSH_SLOT_M0)
            wave->scalars[operand->index + dword] = any_word(operand->type, dword, nans);
        if (operand->kind != WSH_VGPR && operand->kind != WSH_AGPR) continue;
        uint32_t *words = wave->vectors + wsh_vector_offset(wave->target, *operand) + dword * wave->lanes;
        for (unsigned lane = 0; lane < wave->lanes; lane++)
            words[lane] = any_word(operand->type, dword, nans);
    }
}

static void set_mode_and_masks(wsh_wave *wave) {
    const uint32_t roundings = 0xf, others = 0x3f0 | 1 << WSH_MODE_FP16_OVFL;
    const uint32_t changes = (any(4) ? 0 : roundings) | (any(2) ? 0 : others);
    wsh_set_mode(wave, wsh_default_mode(wave->target) ^ (changes & wsh_random_next(&random_bits)));
    wsh_set_mask(wave, WSH_SLOT_EXEC, any(2) ? UINT64_MAX : wsh_random_next(&random_bits));
    wsh_set_mask(wave, WSH_SLOT_VCC, wsh_random_next(&random_bits));
    wave->scalars[WSH_SLOT_M0] = any(4);
}

// The registers that an op can touch here: the first VGPRs and AGPRs, and the scalars.
enum { WATCHED = REGISTERS + 32 };
typedef struct snapshot {
    uint32_t vectors[2][WATCHED * WSH_MAX_LANES], scalars[WSH_SLOT_NULL];
} snapshot;

static void copy(uint32_t *in_wave, uint32_t *kept, size_t count, bool save) {
    memcpy(save ? kept : in_wave, save ? in_wave : kept, count * sizeof *kept);
}

static inline void transfer(wsh_wave *wave, snapshot *kept, bool save) {
    for (unsigned file = 0; file < 1U + (wave->target->agpr_count != 0); file++)
        copy(wave->vectors + file * wave->target->vgpr_count * wave->lanes, kept->vectors[file],
             WATCHED * wave->lanes, save);
    copy(wave->scalars, kept->scalars, WSH_SLOT_NULL, save);
}

// Returns false if an operand lies past the registers that a snapshot has.
static bool fill_operands(wsh_wave *wave, const wsh_inst *inst) {
    set_mode_and_masks(wave);
    wsh_inst halves[2] = {*inst, *inst};
    const bool dual = wsh_inst_halves(inst, halves), nans = any(2);
    for (unsigned half = 0; half <= dual; half++) {
        for (wsh_role role = WSH_DST; role <= WSH_SRC2; role++) {
            wsh_operand operand = wsh_inst_operand(&halves[half], role);
            if (operand.kind != WSH_SCALAR && operand.index + operand.dwords > WATCHED &&
                operand.kind <= WSH_AGPR)
                return false;
            fill_operand(wave, &operand, nans);
        }
    }
    return true;
}

typedef void trial_function(wsh_wave *wave, const wsh_inst *inst);

static void try_opcode(wsh_wave *wave, const char *example, trial_function *try) {
    const int mnemonic = (int)strcspn(example, " ");
    const bool has_suffix = mnemonic > 4 && (!strncmp(example + mnemonic - 4, "_e32", 4) ||
                                             !strncmp(example + mnemonic - 4, "_e64", 4));
    for (size_t i = 0; i < WSH_COUNT(encodings); i++) {
        char text[2 * WSH_MAX_INST_TEXT];
        snprintf(text, sizeof text, "%.*s%s%s%s", mnemonic - 4 * has_suffix, example, encodings[i][0],
                 example + mnemonic, encodings[i][1]);
        wsh_inst *inst = wsh_encode(wave->target, text, strlen(text), WSH_STRICT, NULL, NULL);
        for (unsigned trial = 0; inst && trial < (i < 2 ? TRIALS : 1); trial++) {
            wsh_inst *varied = vary(inst);
            if (varied && fill_operands(wave, varied)) try(wave, varied);
            wsh_inst_free(varied);
        }
        wsh_inst_free(inst);
    }
}

static void try_target(const wsh_target *target, trial_function *try) {
    wsh_wave *wave = wsh_wave_new(target, NULL);
    for (wsh_opcode_id id = 0; id < WSH_OPCODE_COUNT; id++) {
        const wsh_opcode *opcode = &wsh_opcodes[id];
        wsh_opcode_info info;
        if (opcode->group != WSH_GROUP_valu && opcode->group != WSH_GROUP_dual &&
            opcode->group != WSH_GROUP_interpolation)
            continue;
        if (wsh_variant_of(target, id) &&
            wsh_opcode_describe(target, wsh_variant_mnemonic(wsh_variant_of(target, id)), &info, NULL) ==
                WSH_OK)
            try_opcode(wave, info.example, try);
    }
    wsh_wave_free(wave);
}

static inline void try_every_opcode(trial_function *try) {
    for (size_t i = 0; wsh_generation_at(i); i++) try_target(wsh_generation_at(i), try);
    try_target(wsh_target_find("gfx1100", 64, NULL), try);
}

#endif
