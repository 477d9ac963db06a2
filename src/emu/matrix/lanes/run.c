// A matrix instruction on the lane code: load C, add the products, redo the rare sums, and store D.
#include "emu/matrix/lanes/lanes.h"
#include "emu/matrix/reference.h"

#include <string.h>

#define EACH_SUM(work, sum, statement)                                                                       \
    for (size_t strip = 0; strip < (work)->op->strip_count; strip++) WSH_EACH_COLUMN(j) {                    \
            uint32_t *sum = &(work)->sums[strip][j];                                                         \
            statement;                                                                                       \
        }

// Runs the statement for each strip of C or D, whose elements start at bit `low` of `words`.
#define EACH_STRIP_OF(wave, op, matrix, statement)                                                           \
    do {                                                                                                     \
        uint32_t *first = wsh_vector_words(wave, (matrix)->operand);                                         \
        const size_t lanes = (wave)->lanes;                                                                  \
        const wsh_layout layout = (matrix)->layout;                                                          \
        for (size_t strip = 0; strip < (op)->strip_count; strip++) {                                         \
            unsigned bit = wsh_layout_bit(&layout, (op)->strips[strip].slot), low = bit % 32;                \
            uint32_t *words = first + bit / 32 * lanes + (op)->strips[strip].lane;                           \
            statement;                                                                                       \
        }                                                                                                    \
    } while (0)

WSH_INLINE void load_strip(uint32_t *restrict sums, const uint32_t *restrict words, unsigned low,
                           size_t width) {
    for (size_t j = 0; j < width; j++) sums[j] = words[j] >> low;
    for (size_t j = width; j < WSH_STRIP; j++) sums[j] = 0;
}

WSH_INLINE void store_strip(uint32_t *restrict words, const uint32_t *restrict codes, uint32_t mask,
                            unsigned low, size_t width) {
    for (size_t j = 0; j < width; j++) words[j] = (words[j] & ~(mask << low)) | codes[j] << low;
}

static void store_d(wsh_wave *wave, const wsh_strip_work *work) {
    const wsh_matrix *d = &work->op->plan.matrices[WSH_MATRIX_D];
    uint32_t mask = wsh_ones(d->type.bits);
    if (work->op->width == WSH_STRIP)
        EACH_STRIP_OF(wave, work->op, d, store_strip(words, work->sums[strip], mask, low, WSH_STRIP));
    else
        EACH_STRIP_OF(wave, work->op, d, store_strip(words, work->sums[strip], mask, low, WSH_NARROW_STRIP));
}

static void load_c(const wsh_wave *wave, wsh_strip_work *work) {
    const wsh_matrix_plan *plan = &work->op->plan;
    const wsh_matrix *c = &plan->matrices[WSH_MATRIX_C];
    if (!wsh_matrix_is_vector(c)) {
        uint32_t code = wsh_matrix_get(wave, c, (wsh_matrix_spot){0});
        EACH_SUM(work, sum, *sum = code);
    } else if (work->op->width == WSH_STRIP) {
        EACH_STRIP_OF(wave, work->op, c, load_strip(work->sums[strip], words, low, WSH_STRIP));
    } else {
        EACH_STRIP_OF(wave, work->op, c, load_strip(work->sums[strip], words, low, WSH_NARROW_STRIP));
    }
    if (c->type.format == &wsh_fp_f16) EACH_SUM(work, sum, *sum = wsh_f32_bits(wsh_f16_to_f32(*sum)));
    if (c->type.format == &wsh_fp_bf16) EACH_SUM(work, sum, *sum <<= 16);

    uint32_t kept = c->abs ? INT32_MAX : UINT32_MAX, flip = (uint32_t)(c->negate != 0) << 31;
    if (c->abs || c->negate) EACH_SUM(work, sum, *sum = (*sum & kept) ^ flip);
    // Only the first C can be a denormal, as this adder gives none.
    if (plan->adder.kind == WSH_ADDER_COMPLEMENT)
        EACH_SUM(work, sum,
                 *sum = wsh_select((*sum & WSH_F32_INFINITY) != 0, *sum, *sum & ~(uint32_t)INT32_MAX));
}

static void select_b(const wsh_wave *wave, wsh_strip_work *work, uint16_t *b_along) {
    const wsh_matrix_op *op = work->op;
    const wsh_layout *layout = &op->plan.matrices[WSH_MATRIX_INDEX].layout;
    _Alignas(64) int32_t indices[WSH_PLANE];
    WSH_PER_HOST(wsh_decode_integers)(wave, &op->plan, WSH_MATRIX_INDEX, indices);
    work->b_along = b_along;
    work->b_stride = layout->length;
    for (unsigned k = 0; k < layout->length; k++) {
        const int32_t *by_row = indices + wsh_plane_entry(layout, wave->lanes, 0, 0, k);
        for (size_t strip = 0; strip < op->strip_count; strip++)
            b_along[strip * layout->length + k] =
                op->b_along[wsh_dense_column(k, by_row[op->strips[strip].row])];
    }
}

WSH_INLINE bool is_rare(uint32_t sum) { return (sum & WSH_F32_INFINITY) == WSH_F32_INFINITY; }

static void redo_rare(const wsh_wave *wave, const wsh_matrix_op *op, const wsh_strip *strip,
                      const uint32_t *sums, uint32_t *codes) {
    for (unsigned j = 0; j < op->width; j++)
        if (is_rare(sums[j]))
            codes[j] = wsh_matrix_result(wave, &op->plan,
                                         (wsh_matrix_element){strip->block, strip->row, strip->column + j});
}

// Turns the sums into D's codes.
static void finish_floats(const wsh_wave *wave, wsh_strip_work *work) {
    const wsh_matrix_op *op = work->op;
    uint32_t largest[WSH_STRIP] = {0}, any_rare = 0;
    EACH_SUM(work, sum, largest[j] = WSH_MAX(largest[j], *sum & WSH_F32_INFINITY));
    for (size_t j = 0; j < WSH_STRIP; j++) any_rare |= is_rare(largest[j]);
    if (!any_rare && op->plan.adder.d == &wsh_fp_f32) return;
    for (size_t strip = 0; strip < op->strip_count; strip++) {
        uint32_t sums[WSH_STRIP], *codes = work->sums[strip];
        memcpy(sums, codes, sizeof sums);
        if (op->plan.adder.d == &wsh_fp_f16)
            WSH_EACH_COLUMN(j) codes[j] = wsh_f32_to_f16(wsh_as_f32(sums[j]));
        if (op->plan.adder.d == &wsh_fp_bf16) WSH_EACH_COLUMN(j) codes[j] = sums[j] >> 16;
        if (any_rare) redo_rare(wave, op, &op->strips[strip], sums, codes);
    }
}

static void add_products(const wsh_wave *wave, wsh_strip_work *work) {
    switch (work->op->plan.adder.kind) {
    case WSH_ADDER_INTEGER: WSH_PER_HOST(wsh_add_integers)(wave, work); return;
    case WSH_ADDER_FUSED:
    case WSH_ADDER_EXACT:
    case WSH_ADDER_PAIRWISE: WSH_PER_HOST(wsh_add_floats)(wave, work); break;
    default: WSH_PER_HOST(wsh_add_on_grids)(wave, work); break;
    }
    finish_floats(wave, work);
}

wsh_flow WSH_PER_HOST(wsh_matrix_run_lanes)(wsh_wave *wave, const wsh_op *base) {
    const wsh_matrix_op *op = (const wsh_matrix_op *)base;
    if (op->plan.adder.d == &wsh_fp_f64) {
        WSH_PER_HOST(wsh_run_f64)(wave, op);
        return WSH_FLOW_NEXT;
    }
    wsh_strip_work work;
    uint16_t selected[WSH_MOST_ELEMENTS];
    work.op = op;
    work.b_along = op->b_along;
    work.b_stride = 0;
    if (op->plan.form->sparse) select_b(wave, &work, selected);
    load_c(wave, &work);
    add_products(wave, &work);
    store_d(wave, &work);
    return WSH_FLOW_NEXT;
}
