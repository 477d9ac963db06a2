// Every matrix opcode on every generation: the lane code against the plain reference, bit for bit.
#include "base/random.h"
#include "emu/matrix/reference.h"
#include "fp/round.h"
#include "test.h"

#include <stdlib.h>
#include <wavesh/wavesh.h>

// What the registers are filled with.
typedef enum mix { NEAR_ONE, SMALL_WHOLE, WIDE, TINY, HUGE, ANY_BITS, EDGES, MIX_COUNT } mix;

enum { MOST_DWORDS = 32 };

static wsh_random rng = {.seed = 4};

static unsigned below(unsigned limit) { return wsh_random_next(&rng) % limit; }

static uint64_t edge_code(const wsh_fp_format *format) {
    uint64_t largest = wsh_fp_largest(format), least = UINT64_C(1) << format->padding;
    uint64_t normal = least << format->fraction_bits, one = format->bias * normal;
    const uint64_t codes[] = {0,      0,   0,   0,           least,       normal - least,
                              normal, one, one, one + least, one - least, largest};
    return below(200) == 0 ? largest + least * (1 + below(2)) : codes[below(WSH_COUNT(codes))];
}

// `depth` is 1 for a factor and 2 for C, which is as large as a product.
static int exponent_for(const wsh_fp_format *format, mix kind, int depth) {
    int reach = format->bias * depth / 2 + (depth == 1 && format->bias < 127 ? format->bias / 2 : 0);
    switch (kind) {
    case WIDE: return (int)below(24 * depth) - 12 * depth;
    case TINY: return 3 - reach - (int)below(8 * depth);
    case HUGE: return reach - (int)below(6 * depth);
    default: return -(int)below(3);
    }
}

static uint64_t random_code(wsh_element_type type, mix kind, int depth) {
    uint64_t bits = wsh_random_next(&rng);
    const wsh_fp_format *format = type.format;
    if (!format && type.bits == 32 && kind != ANY_BITS)
        return INT32_MAX + (int64_t)below(1 << 16) - (1 << 15);
    if (!format || kind == ANY_BITS) return bits;
    if (kind == EDGES) return edge_code(format) | (bits & wsh_fp_sign_bit(format));
    wsh_fp_value value = kind == SMALL_WHOLE ? wsh_fp_scaled(bits & 1, below(4), 0)
                                             : wsh_fp_scaled(bits & 1, bits >> 1 | UINT64_C(1) << 62,
                                                             exponent_for(format, kind, depth) - 62);
    return wsh_fp_round(format, value, (wsh_fp_rounding){.overflow = WSH_FP_SATURATE_ALL});
}

static void fill(wsh_wave *wave, const wsh_matrix_plan *plan, mix kind) {
    for (wsh_matrix_role role = 0; role < WSH_MATRIX_ROLE_COUNT; role++) {
        const wsh_matrix *matrix = &plan->matrices[role];
        if (!wsh_matrix_is_vector(matrix)) continue;
        const wsh_layout *layout = &matrix->layout;
        int depth = role == WSH_MATRIX_C || role == WSH_MATRIX_D ? 2 : 1;
        for (unsigned i = 0; i < plan->form->blocks * layout->lines * layout->length * layout->copies; i++) {
            wsh_matrix_element at = wsh_matrix_element_at(layout->lines, layout->length, i / layout->copies);
            wsh_matrix_put(wave, matrix, (wsh_matrix_spot){at.block, at.row, at.column, i % layout->copies},
                           random_code(matrix->type, kind, depth));
        }
    }
}

// Gives some of the modifier fields random values, where the result still has a meaning.
static wsh_inst *vary(const wsh_inst *plain) {
    static const wsh_field_value limits[] = {
        {"cbsz", 5},      {"abid", 4},         {"blgp", 8},  {"neg", 8},          {"neg_hi", 8},
        {"op_sel", 5},    {"op_sel_hi", 5},    {"clamp", 2}, {"scale_op_sel", 4}, {"scale_op_sel_hi", 4},
        {"scale_neg", 3}, {"scale_neg_hi", 3},
    };
    wsh_inst *inst = wsh_inst_with(plain, NULL, 0, NULL);
    for (size_t i = 0; i < WSH_COUNT(limits); i++) {
        wsh_field_value change = {limits[i].name, below(limits[i].value)};
        if (below(8) == 0) change = (wsh_field_value){"src2", 242 + below(4)}; // 1.0, -1.0, 2.0 or -2.0
        if (strcmp(change.name, "src2") == 0 && below(8) != 0) continue;
        wsh_inst *changed = wsh_inst_with(inst, &change, 1, NULL);
        bool is_kept = changed && wsh_matrix_describe(changed, &(wsh_matrix_info){0}, NULL) == WSH_OK;
        wsh_inst_free(is_kept ? inst : changed);
        if (is_kept) inst = changed;
    }
    return inst;
}

static void check_engines(const wsh_wave *start, const wsh_inst *inst, mix kind) {
    char text[WSH_MAX_INST_TEXT];
    wsh_inst_text(inst, text);
    size_t words = (size_t)(start->target->vgpr_count + start->target->agpr_count) * start->lanes;
    wsh_wave *want = NULL;
    for (size_t engine = 0; wsh_engine_at(engine); engine++) {
        wsh_wave *got = wsh_wave_clone(start, NULL);
        wsh_wave_set_engine(got, wsh_engine_at(engine), NULL);
        CHECK(wsh_wave_exec(got, inst, NULL) == WSH_OK, "%s", text);
        if (!want) {
            want = got;
            continue;
        }
        size_t at = 0;
        while (at < words && got->vectors[at] == want->vectors[at]) at++;
        CHECK(at == words, "%s wave%u %s, mix %d, mode %x: %s has %08x in register %zu lane %zu, not %08x",
              start->target->name, start->lanes, text, kind, start->context.mode, wsh_engine_at(engine),
              got->vectors[at], at / start->lanes, at % start->lanes, want->vectors[at]);
        wsh_wave_free(got);
    }
    wsh_wave_free(want);
}

// An operand's extent is the bits that its elements lie in, and fills the registers that its row gives it.
static void check_extents(const wsh_inst *inst, const wsh_matrix_plan *plan) {
    for (wsh_matrix_role role = 0; role < WSH_MATRIX_ROLE_COUNT; role++) {
        const wsh_matrix *matrix = &plan->matrices[role];
        if (!wsh_matrix_is_vector(matrix)) continue;
        const wsh_layout *layout = &matrix->layout;
        uint32_t used[MOST_DWORDS + 1] = {0};
        for (unsigned i = 0; i < plan->form->blocks * layout->lines * layout->length; i++) {
            wsh_matrix_element at = wsh_matrix_element_at(layout->lines, layout->length, i);
            wsh_matrix_place place =
                wsh_matrix_place_of(matrix, (wsh_matrix_spot){at.block, at.row, at.column, 0});
            used[place.reg] |= wsh_ones(place.width) << place.low;
            used[place.reg + 1] |= wsh_ones(place.width) << place.low >> 32;
        }
        const wsh_matrix_extent extent = wsh_matrix_extent_of(plan, role);
        const char *mnemonic = wsh_inst_mnemonic(inst), *name = wsh_matrix_role_name(role);
        for (unsigned i = 0; i < MOST_DWORDS; i++)
            CHECK(used[i] == (i < extent.dwords ? extent.bits : 0), "%s: %s has %08x of register %u",
                  mnemonic, name, used[i], i);
        bool shares_c =
            role == WSH_MATRIX_D && plan->form->sparse && plan->form->c_type != plan->form->d_type;
        CHECK(extent.dwords == matrix->operand.dwords || shares_c, "%s: %s takes %u registers, not %u",
              mnemonic, name, extent.dwords, matrix->operand.dwords);
    }
}

static void check_opcode(const wsh_target *target, const char *id, unsigned rounds) {
    wsh_opcode_info info;
    wsh_diag diag;
    wsh_inst *plain = wsh_opcode_describe(target, id, &info, &diag) == WSH_OK
                          ? wsh_encode(target, info.example, strlen(info.example), WSH_STRICT, NULL, &diag)
                          : NULL;
    CHECK(plain, "%s %s: %s", target->name, id, diag.message);
    for (unsigned round = 0; plain && round < rounds * MIX_COUNT; round++) {
        wsh_inst *inst = vary(plain);
        wsh_wave *wave = wsh_wave_new(target, NULL);
        uint32_t flips = 3U << WSH_MODE_DENORM_32 | 1U << WSH_MODE_FP16_OVFL;
        if (below(3) == 0) wsh_set_mode(wave, wave->context.mode ^ (wsh_random_next(&rng) & flips));
        wsh_matrix_plan plan;
        wsh_status status = wsh_matrix_plan_inst(wave, inst, &plan, &diag);
        CHECK(status == WSH_OK, "%s", diag.message);
        if (status == WSH_OK) {
            check_extents(inst, &plan);
            fill(wave, &plan, round % MIX_COUNT);
            check_engines(wave, inst, round % MIX_COUNT);
        }
        wsh_wave_free(wave);
        wsh_inst_free(inst);
    }
    wsh_inst_free(plain);
}

// An argument asks for that many rounds of each mix.
int main(int argc, char **argv) {
    static const struct {
        const char *name;
        unsigned lanes;
    } targets[] = {{"gfx908", 64},  {"gfx90a", 64},  {"gfx942", 64},  {"gfx950", 64}, {"gfx1100", 32},
                   {"gfx1100", 64}, {"gfx1200", 32}, {"gfx1200", 64}, {"gfx1250", 32}};
    unsigned rounds = argc > 1 ? strtoul(argv[1], NULL, 10) : 1;
    for (size_t i = 0; i < WSH_COUNT(targets); i++) {
        const wsh_target *target = wsh_target_find(targets[i].name, targets[i].lanes, NULL);
        test_failures = 0;
        for (wsh_opcode_id id = 0; id < WSH_OPCODE_COUNT; id++)
            if (wsh_variant_of(target, id) && wsh_traits_of(wsh_variant_of(target, id))->m)
                check_opcode(target, wsh_opcodes[id].name, rounds);
        printf("%s engines agree on %s wave%u\n", test_failures ? "FAIL" : "ok", targets[i].name,
               targets[i].lanes);
    }
}
