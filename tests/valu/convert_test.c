// Every float conversion on every generation, against MPFR. What an opcode should do is read from its name.
// Sources of 8 and 16 bits are tried exhaustively when the instruction converts one or two of them.
#include "config.h"
#include "test.h"

#ifdef HAVE_MPFR
#include "base/random.h"
#include "float_model.h"

#include <stdlib.h>
#include <string.h>
#include <wavesh/wavesh.h>

enum { MAX_WORDS = 32, RANDOM_ROUNDS = 12, KEEP_DENORMALS = 0xf0, IEEE = 0x300 };

// A float format, or else an integer range.
typedef struct number_type {
    const model *model;
    unsigned width;
    double least, most;
} number_type;

typedef struct conversion {
    const char *name;
    number_type to, from;
    unsigned count, value_sources;
    bool scaled, block_scaled, stochastic, normalised;
    wsh_inst *inst;
    wsh_reg result, sources[3];
} conversion;

static bool find_type(const wsh_target *target, const char *name, number_type *type) {
    const wsh_number_format *format = wsh_number_format_find(target, name, NULL);
    for (const model *known = models; known < models + WSH_COUNT(models); known++)
        if (known->format == format) *type = (number_type){known, wsh_fp_width(format), 0, 0};
    unsigned width = (unsigned)strtoul(name + 1, NULL, 10);
    if (format || width < 16) return format;
    double range = ldexp(1, (int)width), least = name[0] == 'i' ? -range / 2 : 0;
    *type = (number_type){NULL, width, least, least + range - 1};
    return true;
}

// v_cvt_[scalef32_][sr_][pk[N]_][norm_]TO_FROM. Returns false for a name of another shape.
static bool parse_name(const wsh_target *target, const char *id, conversion *how) {
    char copy[64], *rest = NULL;
    const char *words[2] = {"", ""};
    snprintf(copy, sizeof copy, "%s", id);
    *how = (conversion){.name = id, .count = 1, .value_sources = 1};
    for (char *word = strtok_r(copy, "_", &rest); word; word = strtok_r(NULL, "_", &rest)) {
        how->scaled |= strcmp(word, "scalef32") == 0;
        how->block_scaled |= strcmp(word, "scale") == 0;
        how->stochastic |= strcmp(word, "sr") == 0;
        how->normalised |= strcmp(word, "norm") == 0;
        if (strcmp(word, "2xpk16") == 0) how->count = 32;
        if (strncmp(word, "pk", 2) == 0) how->count = word[2] ? (unsigned)strtoul(word + 2, NULL, 10) : 2;
        words[0] = words[1];
        words[1] = word;
    }
    return find_type(target, words[0], &how->to) && find_type(target, words[1], &how->from) &&
           (how->to.model || how->from.model);
}

static void find_registers(const wsh_target *target, conversion *how) {
    wsh_operand_info operand;
    unsigned sources = 0;
    for (size_t i = 0; wsh_inst_operand_at(how->inst, i, &operand); i++) {
        bool is_result = strcmp(operand.role, "dst") == 0;
        if (is_result || sources < 3)
            wsh_reg_find(target, operand.text, is_result ? &how->result : &how->sources[sources++], NULL);
    }
    how->value_sources = sources - how->stochastic - (how->scaled || how->block_scaled) == 2 ? 2 : 1;
}

static uint64_t element(const uint32_t *words, unsigned index, unsigned width) {
    uint64_t bits = 0;
    for (unsigned i = 0, at = index * width; i < width; i++, at++)
        bits |= (uint64_t)(words[at / 32] >> at % 32 & 1) << i;
    return bits;
}

static double value_of(const number_type *type, uint64_t bits) {
    if (type->model) return wsh_fp_to_double(type->model->format, bits);
    return type->least < 0 && bits >= (uint64_t)-type->least ? (double)bits + 2.0 * type->least
                                                             : (double)bits;
}

static wsh_fp_direction direction_of(const conversion *how, uint32_t mode, bool f16_has_modes) {
    if (strstr(how->name, "rtz")) return WSH_FP_TOWARD_ZERO;
    if (how->count > 1 || how->scaled || how->to.width <= 8 || how->from.width <= 8)
        return WSH_FP_NEAREST_EVEN;
    return (wsh_fp_direction)((how->to.width == 32 || !f16_has_modes ? mode : mode >> 2) & 3);
}

static double expected_integer(const conversion *how, double value) {
    MPFR_DECL_INIT(exact, 300);
    if (isnan(value)) return 0;
    mpfr_set_d(exact, how->normalised ? fmax(value, -1) : value, MPFR_RNDN);
    if (how->normalised) mpfr_mul_d(exact, exact, how->to.most, MPFR_RNDN);
    bool nearest = strstr(how->name, "nearest");
    if (nearest) mpfr_add_d(exact, exact, 0.5, MPFR_RNDD);
    mpfr_rint(exact, exact,
              how->normalised                         ? MPFR_RNDN
              : nearest || strstr(how->name, "floor") ? MPFR_RNDD
                                                      : MPFR_RNDZ);
    return fmin(fmax(mpfr_get_d(exact, MPFR_RNDN), how->to.least), how->to.most);
}

// Random bits of zero truncate. Otherwise either neighbour is right: selects_test.lua checks the choice.
static bool is_right(const conversion *how, uint64_t got, double value, wsh_fp_direction direction,
                     uint32_t seed) {
    const model *to = how->to.model;
    bool rounds_nan = strstr(how->name, "floor") || strstr(how->name, "nearest");
    if (isnan(value) && (to ? to->format->specials == WSH_FP_ALL_FINITE : rounds_nan)) return true;
    if (!to) return value_of(&how->to, got) == expected_integer(how, value);
    double zero = copysign(0, value);
    if (!how->stochastic) return same(to, got, expected(to, value, 1, zero, direction));
    bool past_range = fabs(value) > to->largest;
    if ((seed || past_range) &&
        same(to, got, expected(to, value, 1, zero, value < 0 ? WSH_FP_DOWNWARD : WSH_FP_UPWARD)))
        return true;
    return same(to, got, expected(to, value, 1, zero, WSH_FP_TOWARD_ZERO));
}

// Counts through the codes of a narrow source. Wide ones are mostly near 1, where every format has values.
static void fill_values(const conversion *how, wsh_random *random, uint32_t serial,
                        uint32_t words[MAX_WORDS]) {
    for (unsigned i = 0; i < MAX_WORDS; i++) {
        uint64_t bits = wsh_random_next(random);
        uint32_t coarse = (uint32_t)bits & ~(uint32_t)wsh_ones(bits >> 32 & 31),
                 near_one = (coarse & 0x8fffffff) + 0x38000000;
        words[i] = how->from.model && how->from.width >= 32 && bits >> 62 ? near_one : coarse;
    }
    if (how->from.width <= 16) words[0] = (words[0] & 0xffff0000) | (serial & 0xffff);
}

static void check_round(const conversion *how, wsh_wave *wave, wsh_random *random, unsigned round) {
    const wsh_target *target = wsh_wave_target(wave);
    const unsigned lanes = wsh_target_wave_size(target);
    uint32_t values[WSH_MAX_LANES][2][MAX_WORDS] = {0}, result[MAX_WORDS];
    uint32_t mode = KEEP_DENORMALS | IEEE | (round % 2 ? wsh_random_next(random) & 15 : 0);
    uint32_t seed = round % 3 ? (uint32_t)wsh_random_next(random) : 0, exponent = 127;
    if (how->scaled || how->block_scaled)
        exponent = round % 8 == 7 ? wsh_random_next(random) % 255 : 120 + round % 15;
    uint32_t scale = how->block_scaled ? exponent * 0x01010101 : exponent << 23 | (seed & 0x807fffff);

    wsh_wave_set(wave, (wsh_reg){.file = WSH_REG_MODE, .dwords = 1}, 0, &mode);
    for (unsigned lane = 0; lane < lanes; lane++) {
        unsigned source = 0;
        for (; source < how->value_sources; source++) {
            fill_values(how, random, round * lanes + lane, values[lane][source]);
            wsh_wave_set(wave, how->sources[source], lane, values[lane][source]);
        }
        if (how->stochastic) wsh_wave_set(wave, how->sources[source++], lane, &seed);
        if (how->scaled || how->block_scaled) wsh_wave_set(wave, how->sources[source], lane, &scale);
    }
    wsh_diag diag = {0};
    CHECK(wsh_wave_exec(wave, how->inst, &diag) == WSH_OK, "%s", diag.message);

    wsh_opcode_info addition;
    const bool has_f16_arithmetic = wsh_opcode_describe(target, "v_add_f16", &addition, NULL) == WSH_OK;
    wsh_fp_direction direction = direction_of(how, mode, has_f16_arithmetic);
    int power = how->to.width <= 8 ? 127 - (int)exponent : (int)exponent - 127;
    for (unsigned lane = 0; lane < lanes; lane++) {
        wsh_wave_get(wave, how->result, lane, result);
        for (unsigned i = 0; i < how->count; i++) {
            unsigned sources = how->value_sources == 2 ? 2 : 1;
            uint64_t bits = element(values[lane][i % sources], i / sources, how->from.width);
            uint64_t got = element(result, i, how->to.width);
            CHECK(is_right(how, got, ldexp(value_of(&how->from, bits), power), direction, seed),
                  "%s %s, value %u: %llx * 2^%d in mode %x gave %llx", wsh_target_name(target), how->name, i,
                  (unsigned long long)bits, power, mode, (unsigned long long)got);
        }
    }
}

typedef struct survey {
    const wsh_target *target;
    const wsh_target *newer; // the next generation, or null
    unsigned checked;
} survey;

static void check_opcode(void *context, const char *mnemonic) {
    survey *on = context;
    wsh_opcode_info info, newer_info;
    conversion how;
    if (strncmp(mnemonic, "v_cvt_", 6) != 0 ||
        wsh_opcode_describe(on->target, mnemonic, &info, NULL) != WSH_OK)
        return;
    if (strcmp(mnemonic, info.mnemonic) != 0 || !parse_name(on->target, info.id, &how)) return;
    how.inst = wsh_encode(on->target, info.example, strlen(info.example), WSH_STRICT, NULL, NULL);
    wsh_wave *wave = wsh_wave_new(on->target, NULL);
    CHECK(how.inst && wave, "%s", info.example);
    if (how.inst && wave) {
        find_registers(on->target, &how);
        // The long run is made once, on the last generation in a row that has the opcode.
        bool is_last = !on->newer || wsh_opcode_describe(on->newer, info.id, &newer_info, NULL) != WSH_OK;
        unsigned codes = how.from.width <= 16 && how.count <= 2 && is_last
                             ? 1U << WSH_MIN(how.from.width * how.count, 16)
                             : 0;
        unsigned rounds = WSH_MAX(codes / wsh_target_wave_size(on->target), RANDOM_ROUNDS);
        wsh_random random = {on->checked++, 0};
        for (unsigned round = 0; round < rounds; round++) check_round(&how, wave, &random, round);
    }
    wsh_wave_free(wave);
    wsh_inst_free(how.inst);
}

static size_t generation;

static void conversions_round_as_mpfr_does(void) {
    survey on = {wsh_generation_at(generation), wsh_generation_at(generation + 1), 0};
    wsh_list_mnemonics(on.target, (wsh_name_sink){check_opcode, &on});
    CHECK(on.checked >= 17, "only %u conversions were found", on.checked);
}

int main(void) {
    for (; wsh_generation_at(generation); generation++)
        test_run(wsh_target_name(wsh_generation_at(generation)), conversions_round_as_mpfr_does);
}
#else
int main(void) { test_skip("conversions", "configure found no MPFR"); }
#endif
