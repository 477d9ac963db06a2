// A kernel runs these tests before each instruction, so each starts with a quick look at whole registers.
#include "emu/matrix/caveats.h"

#include "emu/matrix/reference.h"
#include "emu/notes.h"

static const wsh_matrix_plan *plan_of(const wsh_op *op) { return &((const wsh_matrix_op *)op)->plan; }

bool wsh_matrix_copies_differ(const wsh_wave *wave, const wsh_matrix *matrix) {
    const size_t span = matrix->layout.span, compared = (matrix->layout.copies - 1) * span;
    const uint32_t *words = wsh_vector_words(wave, matrix->operand);
    for (unsigned i = 0; i < matrix->operand.dwords; i++, words += wave->lanes)
        if (memcmp(words, words + span, compared * sizeof *words) != 0) return true;
    return false;
}

static bool has_unequal_copies(const wsh_wave *wave, const wsh_op *op) {
    const wsh_matrix *matrices = plan_of(op)->matrices;
    return wsh_matrix_copies_differ(wave, &matrices[WSH_MATRIX_A]) ||
           wsh_matrix_copies_differ(wave, &matrices[WSH_MATRIX_B]);
}

// In each four bits, 4 + first - second has bit 2 set unless the first is the smaller.
static bool may_be_out_of_order(const wsh_wave *wave, const wsh_matrix_plan *plan) {
    const wsh_matrix *index = &plan->matrices[WSH_MATRIX_INDEX];
    const uint32_t *words = wsh_vector_words(wave, index->operand);
    const uint32_t chosen = wsh_ones(wsh_matrix_index_set_bits(plan)) << index->layout.first_bit;
    uint32_t differences = 0;
    for (size_t i = 0; i < (size_t)index->operand.dwords * wave->lanes; i++)
        differences |= 0x44444444 + (words[i] & 0x33333333) - (words[i] >> 2 & 0x33333333);
    return differences & 0x44444444 & chosen;
}

bool wsh_matrix_index_is_out_of_order(const wsh_wave *wave, const wsh_matrix_plan *plan) {
    if (!may_be_out_of_order(wave, plan)) return false;
    const wsh_matrix *a = &plan->matrices[WSH_MATRIX_A], *index = &plan->matrices[WSH_MATRIX_INDEX];
    const uint32_t *words = wsh_vector_words(wave, a->operand);
    for (unsigned k = 0; k < a->layout.length; k += WSH_SPARSE_STORED) {
        // The rows lie in neighbouring lanes, and a group's values in one word.
        const wsh_matrix_place top = wsh_matrix_place_of(a, (wsh_matrix_spot){0, 0, k, 0});
        const uint32_t *groups = words + top.reg * wave->lanes + top.lane;
        for (unsigned row = 0; row < a->layout.lines; row++)
            if (wsh_extract(groups[row], top.low, WSH_SPARSE_STORED * top.width) &&
                wsh_matrix_get(wave, index, (wsh_matrix_spot){0, row, k, 0}) >=
                    wsh_matrix_get(wave, index, (wsh_matrix_spot){0, row, k + 1, 0}))
                return true;
    }
    return false;
}

static bool has_index_out_of_order(const wsh_wave *wave, const wsh_op *op) {
    return wsh_matrix_index_is_out_of_order(wave, plan_of(op));
}

static bool has_signed_scale(const wsh_wave *wave, const wsh_op *op) {
    for (wsh_matrix_role role = WSH_MATRIX_SCALE_A; role <= WSH_MATRIX_SCALE_B; role++) {
        const wsh_matrix *scales = &plan_of(op)->matrices[role];
        const uint64_t sign = wsh_fp_sign_bit(scales->type.format);
        for (unsigned line = 0; sign && line < scales->layout.lines; line++)
            for (unsigned block = 0; block < scales->layout.length; block++)
                if (wsh_matrix_get(wave, scales, (wsh_matrix_spot){0, line, block, 0}) & sign) return true;
    }
    return false;
}

static bool gives_nan(const wsh_wave *wave, const wsh_op *op) {
    const wsh_matrix_plan *plan = plan_of(op);
    const wsh_traits *form = plan->form;
    if (!WSH_FOR_ENGINE(op->engine, wsh_matrix_may_give_nan)(wave, plan)) return false;
    for (unsigned i = 0; i < wsh_matrix_result_count(form); i++) {
        const uint64_t result = wsh_matrix_result(wave, plan, wsh_matrix_element_at(form->m, form->n, i));
        if (wsh_fp_is_nan(wsh_fp_unpack(plan->adder.d, result))) return true;
    }
    return false;
}

// gfx1250's sums are guesses, which planning has said.
static void add_basis_of_adder(wsh_op *op, const wsh_matrix_plan *plan) {
    const wsh_adder *adder = &plan->adder;
    const bool is_captured = wsh_trait(&op->inst, measured);
    switch (adder->kind) {
    case WSH_ADDER_INTEGER:
        if (adder->saturate && !is_captured)
            wsh_add_caveat(op, WSH_BASIS_MODEL, "the sum saturates after each step", NULL);
        return;
    case WSH_ADDER_FUSED:
        if (!is_captured)
            wsh_add_caveat(op, WSH_BASIS_MODEL, "it is a fused multiply-add for each k in turn", NULL);
        if (!wsh_has(op->inst.target, mfma_details_measured))
            wsh_assume_when(op, "a NaN result has the bits that it would on gfx950", gives_nan);
        return;
    case WSH_ADDER_EXACT:
    case WSH_ADDER_PAIRWISE:
        if (plan->form->wmma) return;
        wsh_add_caveat(op, WSH_BASIS_MODEL,
                       "the sum follows a published model that no GPU result has checked, and that does not "
                       "give the sign of a zero",
                       NULL);
        wsh_assume_when(op, "the bits of a NaN result are not published", gives_nan);
        return;
    default:
        if (!is_captured)
            wsh_add_caveat(op, WSH_BASIS_MODEL,
                           "the sum follows the rule that was measured for other opcodes of this matrix unit",
                           NULL);
    }
}

void wsh_matrix_add_caveats(wsh_matrix_op *matrix_op) {
    wsh_op *op = &matrix_op->op;
    const wsh_matrix_plan *plan = &matrix_op->plan;
    const wsh_matrix *matrices = plan->matrices;
    add_basis_of_adder(op, plan);
    if (matrices[WSH_MATRIX_A].layout.copies > 1)
        wsh_assume_when(op, "where the copies of A or B differ, each group of 16 lanes uses its own copy",
                        has_unequal_copies);
    if (plan->form->sparse)
        wsh_assume_when(op, "a sparse index that is out of order still picks the columns that it names",
                        has_index_out_of_order);
    if (matrices[WSH_MATRIX_SCALE_A].type.is_signed || matrices[WSH_MATRIX_SCALE_B].type.is_signed)
        wsh_assume_when(op, "the manual gives an E4M3 scale 7 bits; the eighth is its sign",
                        has_signed_scale);
    if (plan->form->wmma == WSH_WMMA_cdna5)
        wsh_assume_when(op, "the manual requires every lane to be on; those that are off take part too",
                        wsh_has_idle_lanes);
}
