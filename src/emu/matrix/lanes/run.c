// A matrix instruction on the lane code: load C, add the products, redo the rare sums, and store D.
#include "emu/matrix/lanes/lanes.h"
#include "emu/matrix/reference.h"

#include <string.h>

// A strip's words in C or D, and the lowest bit of its elements there.
typedef struct strip_words {
    uint32_t *words;
    unsigned low;
} strip_words;

WSH_INLINE strip_words words_of(const wsh_wave *wave, const wsh_matrix *matrix, const wsh_strip *strip) {
    unsigned bit = wsh_layout_bit(&matrix->layout, strip->slot);
    size_t offset = wsh_vector_offset(wave->target, matrix->operand) + bit / 32 * wave->lanes + strip->lane;
    return (strip_words){wave->vectors + offset, bit % 32};
}

#define EACH_SUM(work, sum)                                                                                  \
    for (unsigned strip = 0; strip < (work)->op->strip_count; strip++)                                       \
        for (uint32_t *sum = (work)->sums[strip]; sum < (work)->sums[strip] + WSH_STRIP; sum++)

WSH_INLINE void load_codes(const wsh_wave *wave, wsh_strip_work *work, size_t width) {
    const wsh_matrix *c = &work->op->plan.matrices[WSH_MATRIX_C];
    for (unsigned strip = 0; strip < work->op->strip_count; strip++) {
        strip_words from = words_of(wave, c, &work->op->strips[strip]);
        uint32_t codes[WSH_STRIP] = {0};
        memcpy(codes, from.words, width * sizeof *codes);
        WSH_EACH_COLUMN(j) work->sums[strip][j] = codes[j] >> from.low;
    }
}

WSH_INLINE void store_codes(wsh_wave *wave, const wsh_strip_work *work, size_t width) {
    const wsh_matrix *d = &work->op->plan.matrices[WSH_MATRIX_D];
    for (unsigned strip = 0; strip < work->op->strip_count; strip++) {
        strip_words to = words_of(wave, d, &work->op->strips[strip]);
        uint32_t kept = ~((uint32_t)wsh_ones(d->type.bits) << to.low), words[WSH_STRIP];
        for (size_t j = 0; j < width; j++) words[j] = (to.words[j] & kept) | work->sums[strip][j] << to.low;
        memcpy(to.words, words, width * sizeof *words);
    }
}

static void load_c(const wsh_wave *wave, wsh_strip_work *work) {
    const wsh_matrix_plan *plan = &work->op->plan;
    const wsh_matrix *c = &plan->matrices[WSH_MATRIX_C];
    if (!wsh_matrix_is_vector(c)) {
        uint32_t code = wsh_matrix_get(wave, c, (wsh_matrix_spot){0});
        EACH_SUM(work, sum) *sum = code;
    } else if (work->op->width == WSH_STRIP) {
        load_codes(wave, work, WSH_STRIP);
    } else {
        load_codes(wave, work, work->op->width);
    }
    if (c->type.format == &wsh_fp_f16) EACH_SUM(work, sum) *sum = wsh_f32_bits(wsh_f16_to_f32(*sum));
    if (c->type.format == &wsh_fp_bf16) EACH_SUM(work, sum) *sum <<= 16;

    uint32_t kept = c->abs ? INT32_MAX : UINT32_MAX, flip = (uint32_t)(c->negate != 0) << 31;
    if (c->abs || c->negate) EACH_SUM(work, sum) *sum = (*sum & kept) ^ flip;
    // Only the first C can be a denormal, as this adder gives none.
    if (plan->adder.kind == WSH_ADDER_COMPLEMENT)
        EACH_SUM(work, sum) *sum =
            wsh_select((*sum & WSH_F32_INFINITY) != 0, *sum, *sum & ~(uint32_t)INT32_MAX);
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
        for (unsigned strip = 0; strip < op->strip_count; strip++)
            b_along[strip * layout->length + k] =
                op->b_along[wsh_dense_column(k, by_row[op->strips[strip].row])];
    }
}

WSH_INLINE bool is_rare(uint32_t sum) { return (sum & WSH_F32_INFINITY) == WSH_F32_INFINITY; }

// Turns the sums into D's codes.
static void finish_floats(const wsh_wave *wave, wsh_strip_work *work) {
    const wsh_matrix_op *op = work->op;
    for (unsigned strip = 0; strip < op->strip_count; strip++) {
        uint32_t sums[WSH_STRIP], *codes = work->sums[strip], any_rare = 0;
        memcpy(sums, codes, sizeof sums);
        WSH_EACH_COLUMN(j) any_rare |= -(uint32_t)is_rare(sums[j]);
        if (op->plan.adder.d == &wsh_fp_f16)
            WSH_EACH_COLUMN(j) codes[j] = wsh_f32_to_f16(wsh_as_f32(sums[j]));
        if (op->plan.adder.d == &wsh_fp_bf16) WSH_EACH_COLUMN(j) codes[j] = sums[j] >> 16;
        const wsh_strip *at = &op->strips[strip];
        for (unsigned j = 0; any_rare && j < op->width; j++)
            if (is_rare(sums[j]))
                codes[j] = wsh_matrix_result(wave, &op->plan,
                                             (wsh_matrix_element){at->block, at->row, at->column + j});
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
    uint16_t selected[WSH_LARGEST_PLANE];
    work.op = op;
    work.b_along = op->b_along;
    work.b_stride = 0;
    if (op->plan.form->sparse) select_b(wave, &work, selected);
    load_c(wave, &work);
    add_products(wave, &work);
    if (op->width == WSH_STRIP)
        store_codes(wave, &work, WSH_STRIP);
    else
        store_codes(wave, &work, op->width);
    return WSH_FLOW_NEXT;
}
