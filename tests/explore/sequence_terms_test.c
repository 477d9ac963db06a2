// Random sequences as terms, against the emulator. Rules of the simplifier fire only where instructions feed
// one another, so these share a few registers and use the constants that rules look for. Whatever differs on
// the emulator must also make a claim fail, or it could be proved away.
#include "base/random.h"
#include "explore/proof/proof.h"
#include "isa/formula.h"
#include "test.h"

#include <stdio.h>

enum { REGISTERS = 4, LONGEST = 7, POOL_SIZE = 1024, INPUTS_A_PAIR = 3 };

static wsh_random random_bits = {.seed = 11};
static unsigned pairs_a_target = 60, pairs_checked, differences;

static unsigned any(unsigned limit) { return wsh_random_next(&random_bits) % limit; }
#define ANY_OF(list) (list)[any(WSH_COUNT(list))]

static uint32_t any_word(void) {
    static const uint32_t edges[] = {0,          1,          2,          8,          16,         24,
                                     31,         32,         0xff,       0xff00,     0x8000,     0xffff,
                                     0xffffff,   0xffff0000, 0xfffffff0, UINT32_MAX, INT32_MAX,  0x80000000,
                                     0x3f800000, 0x7f800000, 0x7f800001, 0xffc00000, 0x7c017e00, 0x3c008001};
    return any(3) ? ANY_OF(edges) : (uint32_t)wsh_random_next(&random_bits) >> (any(2) ? 0 : any(32));
}

typedef struct pool {
    const wsh_target *target;
    size_t count;
    wsh_inst *insts[POOL_SIZE];
} pool;

static void add_encodings(pool *from, const wsh_inst *example) {
    static const char *const suffixes[] = {"", "_e64", "_sdwa"};
    for (size_t i = 0; i < WSH_COUNT(suffixes) && from->count < POOL_SIZE; i++) {
        char name[64];
        snprintf(name, sizeof name, "%s%s", wsh_inst_mnemonic(example), suffixes[i]);
        from->insts[from->count] = wsh_inst_with_mnemonic(example, name, NULL);
        from->count += from->insts[from->count] != NULL;
    }
}

// Comparisons are many and alike, and floats would leave the rules for integers little to do.
static bool is_wanted(const wsh_variant *variant) {
    const wsh_formula *formula = variant ? wsh_formula_of(variant) : NULL;
    if (!formula || wsh_traits_of(variant)->branch || wsh_traits_of(variant)->relative) return false;
    const bool has_floats = wsh_holds_floats(formula->result) || wsh_holds_floats(formula->sources[0]);
    return wsh_contents_width(formula->result) <= 64 && !any(has_floats ? 4 : 1) &&
           !any(formula->result.bits == 1 ? 3 : 1);
}

static void fill_pool(pool *from) {
    for (wsh_opcode_id id = 0; id < WSH_OPCODE_COUNT; id++) {
        const wsh_variant *variant = wsh_variant_of(from->target, id);
        wsh_opcode_info info;
        if (wsh_opcodes[id].group == WSH_GROUP_dual || !is_wanted(variant)) continue;
        if (wsh_opcode_describe(from->target, wsh_variant_mnemonic(variant), &info, NULL) != WSH_OK) abort();
        wsh_inst *example =
            wsh_encode(from->target, info.example, strlen(info.example), WSH_STRICT, NULL, NULL);
        add_encodings(from, example);
        wsh_inst_free(example);
    }
}

static void name_any_operand(const wsh_operand_info *operand, char text[32]) {
    static const char *const masks[][2] = {{"vcc_lo", "vcc"}, {"exec_lo", "exec"}};
    const bool is_source = operand->role[0] == 's', is_pair = operand->dwords == 2;
    const char file = operand->kind[0] == 'v' && (!is_source || any(6)) ? 'v' : 's';
    const unsigned index = any(REGISTERS) & ~(unsigned)is_pair;
    if (is_source && any(3) == 0)
        snprintf(text, 32, "%d", (int32_t)any_word());
    else if (file == 's' && any(6) == 0)
        snprintf(text, 32, "%s", ANY_OF(masks)[is_pair]);
    else if (is_pair)
        snprintf(text, 32, "%c[%u:%u]", file, index, index + 1);
    else
        snprintf(text, 32, "%c%u", file, index);
}

// Takes the change if it is legal.
static void adopt(wsh_inst **inst, wsh_inst *changed) {
    const bool is_legal = changed && wsh_inst_check(changed, NULL);
    wsh_inst_free(is_legal ? *inst : changed);
    if (is_legal) *inst = changed;
}

static void vary_operand(wsh_inst **inst, size_t index) {
    wsh_operand_info operand;
    char text[32];
    if (!wsh_inst_operand_at(*inst, index, &operand)) return;
    name_any_operand(&operand, text);
    adopt(inst,
          wsh_inst_with_operands(*inst, &(wsh_operand_change){operand.role, text, false}, 1, NULL, NULL));
}

static void vary_modifier(wsh_inst **inst) {
    static const char *const fields[] = {"clamp",     "neg",        "abs",       "op_sel",
                                         "op_sel_hi", "omod",       "src0_sel",  "src1_sel",
                                         "dst_sel",   "dst_unused", "src0_sext", "bitop3"};
    const char *field = ANY_OF(fields);
    adopt(inst,
          wsh_inst_with(*inst, &(wsh_field_value){field, any(field[0] == 'b' ? 256 : 1 + any(7))}, 1, NULL));
}

static wsh_inst *any_inst(const pool *from) {
    wsh_inst *inst = wsh_inst_with(from->insts[any(from->count)], NULL, 0, NULL);
    for (size_t i = 0; i < 5; i++) vary_operand(&inst, i);
    for (size_t i = 0; i < 6; i++) vary_modifier(&inst);
    return inst;
}

static void fill_registers(wsh_wave *wave) {
    for (unsigned at = 0; at < 2 * REGISTERS * wave->lanes; at++) wave->vectors[at] = any_word();
    for (unsigned at = 0; at < 2 * REGISTERS; at++) wave->scalars[at] = any_word();
    wave->scc = any(2);
    wsh_set_pair(wave, WSH_SLOT_VCC, wsh_random_next(&random_bits));
    wsh_set_mask(wave, WSH_SLOT_EXEC, any(3) ? wsh_random_next(&random_bits) : -(uint64_t)any(2));
}

static uint64_t cell_value(const wsh_wave *wave, unsigned cell, unsigned lane) {
    return wsh_reg_value(wave, wsh_reg_of_cell(wave->target, cell), lane);
}

// A model for each lane that the one symbolic lane may stand for. Variables are in the order in which they
// were made, so a ballot needs only those before it.
static void make_models(wsh_start *start, const wsh_wave *wave, wsh_model *models) {
    for (size_t i = 0; i < start->variables.count; i++) {
        const wsh_term *variable = start->variables.items[i];
        const wsh_input_name name = wsh_name_of_input(variable);
        uint64_t ballot = 0;
        for (unsigned lane = 0; name.kind == WSH_INPUT_BALLOT && lane < wave->lanes; lane++)
            ballot |= (uint64_t)wsh_model_value(&models[lane], wsh_guess_of(start, variable)) & UINT64_C(1)
                                                                                                    << lane;
        for (unsigned lane = 0; lane < wave->lanes; lane++)
            wsh_model_set(&models[lane], variable,
                          name.kind == WSH_INPUT_CELL       ? cell_value(wave, name.cell, lane)
                          : name.kind == WSH_INPUT_LANE_BIT ? wsh_get_mask(wave, name.cell) >> lane & 1
                          : name.kind == WSH_INPUT_LANE     ? lane
                                                            : ballot);
    }
}

static bool some_claim_fails(const wsh_proof *proof, const wsh_wave *wave, wsh_model *models) {
    for (const wsh_claim *claim = proof->claims.items; claim < proof->claims.items + proof->claims.count;
         claim++)
        for (unsigned lane = 0; lane < wave->lanes; lane++)
            if (wsh_model_value(&models[lane], claim->fails)) return true;
    return false;
}

static void show(const wsh_sequence *code, const char *last_word) {
    char text[WSH_MAX_INST_TEXT];
    for (size_t at = 0; at < code->count; at++) {
        wsh_inst_text(&code->ops[at]->inst, text);
        fprintf(stderr, "%s %s ", text, at + 1 < code->count ? "then" : last_word);
    }
}

// Returns false if a term is wrong.
static bool check_input(wsh_proof *proof, const wsh_wave *wave) {
    const wsh_problem *problem = proof->problem;
    wsh_wave *ends[] = {wsh_wave_clone(wave, NULL), wsh_wave_clone(wave, NULL)};
    wsh_model models[WSH_MAX_LANES] = {0};
    make_models(&proof->start, wave, models);
    const bool ran =
        wsh_sequence_run(problem->sides[0], ends[0]) && wsh_sequence_run(problem->sides[1], ends[1]);
    bool differ = false, is_right = true;
    for (size_t i = 0; ran && i < problem->outputs.count; i++) {
        const wsh_reg reg = problem->outputs.uses[i].reg;
        for (unsigned lane = 0; lane < wave->lanes; lane++) {
            differ |= wsh_reg_value(ends[0], reg, lane) != wsh_reg_value(ends[1], reg, lane);
            for (unsigned dword = 0; dword < reg.dwords; dword++) {
                const unsigned cell = wsh_cell_of_reg(wave->target, reg, dword);
                is_right &= wsh_model_value(&models[lane], wsh_get_cell(&proof->ends[0], cell, 0)) ==
                            cell_value(ends[0], cell, lane);
            }
        }
    }
    differences += differ;
    CHECK(is_right, "%s, mode 0x%x: an output's term is wrong", wave->target->name, wave->context.mode);
    const bool is_sound = !differ || some_claim_fails(proof, wave, models);
    CHECK(is_sound, "%s, mode 0x%x: the sides differ, but every claim holds", wave->target->name,
          wave->context.mode);
    for (unsigned lane = 0; lane < wave->lanes; lane++) wsh_model_release(&models[lane]);
    wsh_wave_free(ends[0]);
    wsh_wave_free(ends[1]);
    return is_right && is_sound;
}

static void check_pair(wsh_wave *wave, const wsh_inst_list sides[2]) {
    const wsh_equiv_options options = {0};
    wsh_problem *problem = wsh_problem_new(wave, sides, &options, NULL);
    if (!problem) return;
    wsh_proof proof = {.problem = problem,
                       .options = &options,
                       .start = {.terms = wsh_terms_new(), .wave = wave, .lanes = 1}};
    wsh_make_claims(&proof);
    const bool is_modelled = !wsh_why_given_up(proof.start.terms) && !proof.start.needs_all_lanes;
    pairs_checked += is_modelled;
    for (unsigned i = 0; is_modelled && i < INPUTS_A_PAIR; i++) {
        fill_registers(wave);
        if (check_input(&proof, wave)) continue;
        show(problem->sides[0], "vs");
        show(problem->sides[1], "\n");
        break;
    }
    WSH_RELEASE(proof.claims);
    wsh_start_release(&proof.start);
    wsh_problem_free(problem);
}

// The second side differs in one operand or modifier.
static void check_any_pair(const pool *from, wsh_wave *wave) {
    enum { FLOAT_MODE_BITS = 0x3ff };
    wsh_inst *a[LONGEST], *b[LONGEST];
    const size_t count = 2 + any(LONGEST - 1), changed = any(count);
    for (size_t at = 0; at < count; at++) b[at] = a[at] = any_inst(from);
    b[changed] = wsh_inst_with(a[changed], NULL, 0, NULL);
    vary_operand(&b[changed], any(4));
    vary_modifier(&b[changed]);
    wsh_set_mode(wave, wsh_default_mode(wave->target) ^ (any(2) ? 0 : any(FLOAT_MODE_BITS + 1)));
    check_pair(wave, (wsh_inst_list[]){{(const wsh_inst **)a, count}, {(const wsh_inst **)b, count}});
    wsh_inst_free(b[changed]);
    for (size_t at = 0; at < count; at++) wsh_inst_free(a[at]);
}

static void sequences_agree_with_the_emulator(void) {
    for (size_t i = 0; wsh_generation_at(i); i++) {
        pool from = {.target = wsh_generation_at(i)};
        wsh_wave *wave = wsh_wave_new(from.target, NULL);
        fill_pool(&from);
        for (unsigned pair = 0; pair < pairs_a_target; pair++) check_any_pair(&from, wave);
        while (from.count) wsh_inst_free(from.insts[--from.count]);
        wsh_wave_free(wave);
    }
    CHECK(pairs_checked > 500 && differences > 500, "only %u pairs, with %u differences", pairs_checked,
          differences);
}

// For a longer run, give a seed and the number of pairs for each generation.
int main(int argc, char **argv) {
    if (argc == 3) {
        random_bits.seed = strtoull(argv[1], NULL, 0);
        pairs_a_target = (unsigned)strtoul(argv[2], NULL, 0);
    }
    RUN(sequences_agree_with_the_emulator);
}
