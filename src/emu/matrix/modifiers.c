// The modifiers that mean something to each matrix opcode, and what they mean there.
#include "emu/matrix/plan.h"

// What an opcode must be for a modifier to mean something to it.
enum {
    MFMA = 1 << 0,
    WMMA = 1 << 1,
    DENSE = 1 << 2,
    SCALED = 1 << 3,
    ANY_FORMAT = 1 << 4,
    INTEGER = 1 << 5,
    HAS_BLOCKS = 1 << 6,
    MOVES_B = 1 << 7,
    F64_SIGNS = 1 << 8,
    FACTOR_SIGNS = 1 << 9,
    C_SIGN = 1 << 10,
    HALF_RESULT = 1 << 11,
    INDEX_SETS = 1 << 12,
    REUSES = 1 << 13,
    SHORT_A = 1 << 14,
};

static const struct {
    unsigned traits;
    wsh_matrix_modifier modifier;
} modifiers[] = {
    {HAS_BLOCKS, {"cbsz", "one block of A stands for each 2^cbsz neighbouring blocks"}},
    {HAS_BLOCKS, {"abid", "which of those blocks"}},
    {MOVES_B, {"blgp", "B's lanes: 1-2 broadcast a half, 3 rotates by 16, 4-7 broadcast a quarter"}},
    {F64_SIGNS, {"cbsz", "bits 0, 1 and 2 take the absolute values of A, B and C"}},
    {F64_SIGNS, {"neg", "negates A, B and C"}},
    {MFMA | INDEX_SETS, {"abid", "which set of indices in the register, while cbsz is 0"}},
    {MFMA | ANY_FORMAT, {"cbsz", "A's format: 0 fp8, 1 bf8, 2 fp6, 3 bf6, 4 fp4"}},
    {MFMA | ANY_FORMAT, {"blgp", "B's format, likewise"}},
    {MFMA | SCALED, {"op_sel", "[0] and [1]: bit 0 of the byte that holds A's and B's scale"}},
    {MFMA | SCALED, {"op_sel_hi", "[0] and [1]: bit 1 of those bytes"}},
    {WMMA | ANY_FORMAT, {"matrix_a_fmt", "A's format: MATRIX_FMT_FP8, BF8, FP6, BF6 or FP4, or 0 to 4"}},
    {WMMA | ANY_FORMAT, {"matrix_b_fmt", "B's format, likewise"}},
    {WMMA | SCALED | SHORT_A, {"matrix_a_scale", "MATRIX_SCALE_ROW1 reads A's scales from lanes 16-31"}},
    {WMMA | SCALED, {"matrix_b_scale", "MATRIX_SCALE_ROW1 reads B's scales from lanes 16-31"}},
    {WMMA | SCALED, {"matrix_a_scale_fmt", "A's scales: MATRIX_SCALE_FMT_E8, E5M3 or E4M3"}},
    {WMMA | SCALED, {"matrix_b_scale_fmt", "B's scales, likewise"}},
    {WMMA | INDEX_SETS, {"index_key", "which set of indices in the register"}},
    {HALF_RESULT, {"op_sel", "[2]: C and D are in the high halves of their registers"}},
    {WMMA | INTEGER, {"neg_lo", "[0] and [1]: A and B are signed"}},
    {WMMA | INTEGER, {"clamp", "the sum saturates instead of wrapping"}},
    {FACTOR_SIGNS, {"neg_lo", "[0] and [1] negate the values in the low halves of A's and B's registers"}},
    {FACTOR_SIGNS, {"neg_hi", "[0] and [1] negate those in the high halves"}},
    {C_SIGN | DENSE, {"neg_hi", "[2] takes the absolute value of C"}},
    {C_SIGN | DENSE, {"neg_lo", "[2] then negates C"}},
    {REUSES, {"matrix_a_reuse", "a hint that the next instruction has the same A"}},
    {REUSES, {"matrix_b_reuse", "a hint that it has the same B"}},
};

static unsigned mfma_traits(const wsh_target *target, const wsh_matrix_form *form) {
    if (form->a == WSH_ELEMENT_f64) return MFMA | (wsh_has(target, mfma_negates_f64) ? F64_SIGNS : 0);
    return MFMA | (form->blocks > 1 ? HAS_BLOCKS : 0) | (wsh_matrix_lists_blgp(target, form) ? MOVES_B : 0);
}

static unsigned wmma_traits(const wsh_target *target, const wsh_matrix_plan *plan) {
    const wsh_matrix_form *form = plan->form;
    const wsh_matrix *d = &plan->matrices[WSH_MATRIX_D];
    bool has_16_bit_factors = plan->matrices[WSH_MATRIX_A].type.bits == 16;
    unsigned traits = WMMA | (d->type.bits < d->layout.pitch ? HALF_RESULT : 0);
    if (form->style == WSH_STYLE_WMMA) return traits | (has_16_bit_factors ? FACTOR_SIGNS | C_SIGN : 0);
    bool has_reuse_bits = form->scale_block || (form->a != WSH_ELEMENT_any && form->a != WSH_ELEMENT_fp4);
    return traits | (d->type.format ? C_SIGN : 0) | (has_reuse_bits ? REUSES : 0) |
           (form->m < target->wave_size ? SHORT_A : 0);
}

static unsigned traits_of(const wsh_target *target, const wsh_matrix_plan *plan) {
    const wsh_matrix_form *form = plan->form;
    unsigned traits = form->style == WSH_STYLE_MFMA ? mfma_traits(target, form) : wmma_traits(target, plan);
    if (form->sparse && wsh_matrix_index_set_bits(plan) < 32) traits |= INDEX_SETS;
    return traits | (form->sparse ? 0 : DENSE) | (form->scale_block ? SCALED : 0) |
           (form->a == WSH_ELEMENT_any ? ANY_FORMAT : 0) | (form->d == WSH_ELEMENT_i32 ? INTEGER : 0);
}

const wsh_matrix_modifier *wsh_matrix_modifier_at(const wsh_inst *inst, size_t index) {
    wsh_matrix_plan plan;
    if (wsh_matrix_plan_inst(NULL, inst, &plan, NULL) != WSH_OK) return NULL;
    unsigned traits = traits_of(inst->target, &plan);
    for (size_t i = 0; i < WSH_COUNT(modifiers); i++)
        if ((modifiers[i].traits & ~traits) == 0 && index-- == 0) return &modifiers[i].modifier;
    return NULL;
}
