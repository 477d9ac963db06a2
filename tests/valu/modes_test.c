// Every formula of floats on every engine, in each rounding, denormal and overflow mode, on values of its own
// types; and the functions of one float over their whole range.
#include "emu/valu/minifloat.h"
#include "engines.h"

#include <stdlib.h>

static unsigned rounds = 1;

static const wsh_fp_format *const formats[] = {[WSH_AS_f64] = &wsh_fp_f64,
                                               [WSH_AS_f32] = &wsh_fp_f32,
                                               [WSH_AS_f16] = &wsh_fp_f16,
                                               [WSH_AS_bf16] = &wsh_fp_bf16};

// Values near 1 make sums that cancel, and scales that keep a small float in range. The last two kinds make
// products at the ends of the range, and addends that are there too.
enum { RANDOM, EDGES_AND_NANS, EDGES, NEAR_ONE, UNDERFLOWING, OVERFLOWING, KINDS };

static uint64_t any_exponent(const wsh_fp_format *format, unsigned kind, bool is_addend) {
    const unsigned bias = format->bias, depth = any(2) ? any(2) : any(format->fraction_bits / 2 + 3);
    if (kind == NEAR_ONE) return bias - 3 + any(7);
    if (kind == UNDERFLOWING) return is_addend ? any(2) : (bias + 1) / 2 - depth;
    return is_addend ? 2 * bias - 2 * depth : bias + bias / 2 + any(2);
}

static uint64_t any_element(wsh_contents contents, unsigned kind, bool is_addend) {
    const uint64_t bits = wsh_random_next(&random_bits);
    if (!wsh_holds_floats(contents))
        return kind != RANDOM ? (uint64_t)((int64_t)bits >> (any(2) ? 52 : any(64))) : bits;
    if (kind == RANDOM || wsh_holds_small_floats(contents)) return bits;
    const wsh_fp_format *format = formats[contents.type];
    if (kind < NEAR_ONE) return edge_float(&random_bits, format, kind == EDGES_AND_NANS);
    const uint64_t exponent = any_exponent(format, kind, is_addend);
    return (bits & wsh_fp_sign_bit(format)) | exponent << format->fraction_bits |
           edge_fraction(&random_bits, format->fraction_bits);
}

static void fill_source(wsh_wave *wave, wsh_operand operand, wsh_contents contents, unsigned kind,
                        bool is_addend) {
    if (operand.kind != WSH_VGPR) return;
    const unsigned width = wsh_holds_small_floats(contents) ? 32 : WSH_MAX(contents.bits, 8);
    uint32_t *words = wave->vectors + wsh_vector_offset(wave->target, operand);
    for (unsigned lane = 0; lane < wave->lanes; lane++) {
        for (unsigned low = 0; low < 32U * operand.dwords; low += width) {
            const uint64_t bits = any_element(contents, kind, is_addend);
            uint32_t *word = &words[low / 32 * wave->lanes + lane];
            *word = (uint32_t)wsh_deposit(*word, low % 32, WSH_MIN(width, 32), bits);
            if (width == 64) word[wave->lanes] = (uint32_t)(bits >> 32);
        }
    }
}

// Each direction meets each setting of the denormal fields. The other bits are left to chance.
static void try_modes(wsh_wave *wave, const wsh_inst *inst, const wsh_formula *formula) {
    const uint32_t others = 1 << WSH_MODE_FP16_OVFL | 1 << WSH_MODE_IEEE | 1 << WSH_MODE_DX10_CLAMP;
    const unsigned first_kind = any(KINDS);
    for (unsigned trial = 0; trial < 16 * rounds; trial++) {
        const uint32_t direction = trial % 4, denormals = trial / 4 % 4;
        wsh_set_mode(wave, direction << WSH_MODE_ROUND_32 | direction << WSH_MODE_ROUND_16_64 |
                               denormals << WSH_MODE_DENORM_32 | denormals << WSH_MODE_DENORM_16_64 |
                               (others & (uint32_t)wsh_random_next(&random_bits)));
        wsh_set_mask(wave, WSH_SLOT_VCC, any(2) ? 0 : wsh_random_next(&random_bits));
        const unsigned kind = (first_kind + direction + denormals + trial / 16) % KINDS;
        for (unsigned source = 0; source < WSH_VALU_SOURCES; source++)
            fill_source(wave, wsh_inst_operand(inst, WSH_SRC0 + source), formula->sources[source], kind,
                        source == 2);
        compare_engines(wave, inst);
    }
}

static bool has_floats(const wsh_formula *formula) {
    return formula && formula->result.bits > 1 &&
           (wsh_holds_floats(formula->result) || wsh_holds_floats(formula->sources[0]));
}

static void formulas_agree_in_every_mode(void) {
    for (size_t i = 0; wsh_generation_at(i); i++) {
        const wsh_target *target = wsh_generation_at(i);
        wsh_wave *wave = wsh_wave_new(target, NULL);
        for (wsh_opcode_id id = 0; id < WSH_OPCODE_COUNT; id++) {
            const wsh_variant *variant = wsh_variant_of(target, id);
            if (!variant || wsh_opcodes[id].group == WSH_GROUP_salu ||
                wsh_opcodes[id].group == WSH_GROUP_dual || !has_floats(wsh_formula_of(variant)))
                continue;
            wsh_opcode_info info;
            wsh_opcode_describe(target, wsh_variant_mnemonic(variant), &info, NULL);
            wsh_inst *inst = wsh_encode(target, info.example, strlen(info.example), WSH_STRICT, NULL, NULL);
            try_modes(wave, inst, wsh_formula_of(variant));
            wsh_inst_free(inst);
        }
        wsh_wave_free(wave);
    }
    CHECK(compared > 30000, "only %u instructions ran", compared);
}

// Sources are `first`, and each `step` after it that is below `end`.
static void compare_over(const char *mnemonic, uint64_t first, uint64_t end, uint32_t step) {
    char line[WSH_MAX_INST_TEXT];
    snprintf(line, sizeof line, "%s v0, v1", mnemonic);
    wsh_wave *wave = wsh_wave_new(wsh_target_find("gfx1250", 0, NULL), NULL);
    wsh_inst *inst = wsh_encode(wave->target, line, strlen(line), WSH_STRICT, NULL, NULL);
    const unsigned before = compared;
    for (uint64_t source = first; source < end;) {
        for (unsigned lane = 0; lane < wave->lanes; lane++, source += step)
            wave->vectors[wave->lanes + lane] = (uint32_t)source;
        compare_engines(wave, inst);
    }
    CHECK(compared > before, "%s did not run", mnemonic);
    wsh_inst_free(inst);
    wsh_wave_free(wave);
}

static void functions_agree_over_their_range(void) {
    static const char *const functions[] = {"rcp", "rsq", "sqrt", "exp", "log", "sin", "cos", "tanh"};
    for (size_t i = 0; i < WSH_COUNT(functions); i++) {
        char mnemonic[32];
        snprintf(mnemonic, sizeof mnemonic, "v_%s_f16", functions[i]);
        compare_over(mnemonic, 0, 1 << 16, 1);
        snprintf(mnemonic, sizeof mnemonic, "v_%s_bf16", functions[i]);
        compare_over(mnemonic, 0, 1 << 16, 1);
        snprintf(mnemonic, sizeof mnemonic, "v_%s_f32", functions[i]);
        compare_over(mnemonic, 0, UINT32_MAX, 131071);
        compare_over(mnemonic, wsh_f32_bits(0x1p-13F), wsh_f32_bits(8), 4093);
    }
}

static void compare_f64(const char *line, uint64_t a, uint64_t b) {
    wsh_wave *wave = wsh_wave_new(wsh_target_find("gfx1100", 0, NULL), NULL);
    wsh_inst *inst = wsh_encode(wave->target, line, strlen(line), WSH_STRICT, NULL, NULL);
    const unsigned before = compared;
    for (uint32_t mode = 0; mode < 16; mode++) {
        wsh_set_mode(wave, mode % 4 * 5 << WSH_MODE_ROUND_32 | mode / 4 * 5 << WSH_MODE_DENORM_32);
        for (unsigned lane = 0; lane < wave->lanes; lane++) {
            const uint64_t sources[] = {(a + lane % 4 - 2) ^ (uint64_t)(lane / 16) << 63,
                                        b + lane / 4 % 4 - 2};
            for (unsigned word = 0; word < 4; word++)
                wave->vectors[(2 + word) * wave->lanes + lane] =
                    (uint32_t)(sources[word / 2] >> 32 * (word % 2));
        }
        compare_engines(wave, inst);
    }
    CHECK(compared > before, "%s did not run", line);
    wsh_inst_free(inst);
    wsh_wave_free(wave);
}

// Sources within two steps of a power of two, for results that rounding takes across the ends of the range.
static void f64_agrees_at_the_ends_of_its_range(void) {
    static const double powers[] = {0x1p-1022, 0x1p-1021, 0x1p-1000, 0x1p-970, 1, 2, 0x1p1022, 0x1p1023};
    static const double factors[] = {0x1p-106, 0x1p-75, 0x1p-53, 0x1p-52, 0x1p-22, 0.5, 1, 2};
    for (size_t i = 0; i < WSH_COUNT(powers); i++) {
        const uint64_t a = wsh_f64_bits(powers[i]);
        compare_f64("v_rcp_f64 v[0:1], v[2:3]", a, 0);
        compare_f64("v_rsq_f64 v[0:1], v[2:3]", a, 0);
        compare_f64("v_sqrt_f64 v[0:1], v[2:3]", a, 0);
        compare_f64("v_add_f64 v[0:1], v[2:3], v[4:5]", a, a);
        for (size_t k = 0; k < WSH_COUNT(factors); k++) {
            compare_f64("v_mul_f64 v[0:1], v[2:3], v[4:5]", a, wsh_f64_bits(factors[k]));
            compare_f64("v_fma_f64 v[0:1], v[2:3], v[4:5], -v[2:3]", a, wsh_f64_bits(factors[k]));
            compare_f64("v_cvt_f32_f64 v0, v[4:5]", a, wsh_f64_bits(0x1p-126 * factors[k]));
        }
    }
}

// Arguments are another seed, and how many times as many trials to make.
int main(int argc, char **argv) {
    if (argc > 1) random_bits.seed = strtoull(argv[1], NULL, 0);
    if (argc > 2) rounds = (unsigned)strtoul(argv[2], NULL, 0);
    RUN(formulas_agree_in_every_mode);
    RUN(f64_agrees_at_the_ends_of_its_range);
    RUN(functions_agree_over_their_range);
}
