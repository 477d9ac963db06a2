// Each element of D gathers its own row and column from the registers, and takes them through the adder.
#include "emu/matrix/reference.h"

#include "emu/matrix/exact_sum.h"
#include "fp/round.h"

#include <math.h>

wsh_matrix_place wsh_matrix_place_of(const wsh_matrix *matrix, wsh_matrix_spot spot) {
    const wsh_layout *layout = &matrix->layout;
    if (!wsh_matrix_is_vector(matrix)) return (wsh_matrix_place){0, 0, layout->first_bit, matrix->type.bits};
    wsh_seat seat = wsh_layout_seat(layout, spot.block, spot.line, spot.position);
    unsigned bit = wsh_layout_bit(layout, seat.slot);
    return (wsh_matrix_place){bit / 32, wsh_layout_lane(layout, seat.lane + spot.copy * layout->span),
                              bit % 32, matrix->type.bits};
}

static bool runs_on(wsh_matrix_place place) { return place.low + place.width > 32; }

wsh_reg wsh_matrix_reg_at(const wsh_matrix *matrix, wsh_matrix_place place) {
    wsh_reg reg = wsh_operand_reg(matrix->operand);
    reg.index += place.reg;
    reg.dwords = WSH_MIN(reg.dwords, runs_on(place) ? 2 : 1);
    return reg;
}

static uint32_t *word_at(const wsh_wave *wave, const wsh_matrix *matrix, wsh_matrix_place place) {
    return wsh_vector_words(wave, matrix->operand) + place.reg * wave->lanes + place.lane;
}

// The one or two words that hold a place.
static uint64_t words_of(const wsh_wave *wave, const wsh_matrix *matrix, wsh_matrix_place place) {
    if (!wsh_matrix_is_vector(matrix)) return wsh_read_operand(wave, &matrix->operand, 0);
    const uint32_t *word = word_at(wave, matrix, place);
    return word[0] | (runs_on(place) ? (uint64_t)word[wave->lanes] << 32 : 0);
}

uint64_t wsh_matrix_get(const wsh_wave *wave, const wsh_matrix *matrix, wsh_matrix_spot spot) {
    wsh_matrix_place place = wsh_matrix_place_of(matrix, spot);
    return wsh_extract(words_of(wave, matrix, place), place.low, place.width);
}

void wsh_matrix_put(wsh_wave *wave, const wsh_matrix *matrix, wsh_matrix_spot spot, uint64_t code) {
    wsh_matrix_place place = wsh_matrix_place_of(matrix, spot);
    uint64_t words = wsh_deposit(words_of(wave, matrix, place), place.low, place.width, code);
    uint32_t *word = word_at(wave, matrix, place);
    word[0] = (uint32_t)words;
    if (runs_on(place)) word[wave->lanes] = (uint32_t)(words >> 32);
}

wsh_fp_value wsh_element_value(wsh_element_type type, uint64_t code) {
    if (type.format) return wsh_fp_unpack(type.format, code);
    return wsh_fp_from_integer(type.is_signed ? wsh_sign_extend(code, type.bits) : (int64_t)code);
}

// With abs and neg applied. A run has an even length, so a slot is odd where its position is.
static uint64_t signed_code(const wsh_wave *wave, const wsh_matrix *matrix, wsh_matrix_spot spot) {
    uint64_t code = wsh_matrix_get(wave, matrix, spot);
    if (!matrix->abs && !matrix->negate) return code;
    uint64_t sign = wsh_fp_sign_bit(matrix->type.format);
    if (matrix->abs) code &= ~sign;
    return matrix->negate >> spot.position % 2 & 1 ? code ^ sign : code;
}

static wsh_fp_value factor(const wsh_wave *wave, const wsh_matrix_plan *plan, wsh_matrix_role role,
                           wsh_matrix_spot spot) {
    const wsh_matrix *matrix = &plan->matrices[role], *scales = &plan->matrices[WSH_MATRIX_SCALE_A + role];
    wsh_fp_value value = wsh_element_value(matrix->type, signed_code(wave, matrix, spot));
    if (!plan->form->scale_block) return value;
    spot.position /= plan->form->scale_block;
    return wsh_adder_product(value, wsh_element_value(scales->type, wsh_matrix_get(wave, scales, spot)));
}

void wsh_matrix_gather(const wsh_wave *wave, const wsh_matrix_plan *plan, wsh_matrix_element element,
                       wsh_dot *dot) {
    unsigned copy = wsh_matrix_copy_for(plan, element.row);
    for (unsigned k = 0; k < wsh_matrix_depth(plan); k++) {
        wsh_matrix_spot in_a = {element.block, element.row, k, copy};
        wsh_matrix_spot in_b = {element.block, element.column, k, copy};
        if (plan->form->sparse)
            in_b.position =
                wsh_dense_column(k, wsh_matrix_get(wave, &plan->matrices[WSH_MATRIX_INDEX], in_a));
        dot->a[k] = factor(wave, plan, WSH_MATRIX_A, in_a);
        dot->b[k] = factor(wave, plan, WSH_MATRIX_B, in_b);
    }
    dot->c = signed_code(wave, &plan->matrices[WSH_MATRIX_C], wsh_matrix_result_spot(element));
}

uint64_t wsh_matrix_result(const wsh_wave *wave, const wsh_matrix_plan *plan, wsh_matrix_element element) {
    wsh_dot dot;
    wsh_matrix_gather(wave, plan, element, &dot);
    uint64_t sum = dot.c;
    for (unsigned k = 0; k < wsh_matrix_depth(plan); k += plan->adder.step)
        sum = wsh_adder_step(&plan->adder, dot.a + k, dot.b + k, sum);
    return sum;
}

void wsh_matrix_run_reference(wsh_wave *wave, const wsh_matrix_plan *plan) {
    uint64_t results[WSH_MOST_RESULTS]; // D may overlap the sources
    const wsh_traits *form = plan->form;
    unsigned count = wsh_matrix_result_count(form);
    for (unsigned i = 0; i < count; i++)
        results[i] = wsh_matrix_result(wave, plan, wsh_matrix_element_at(form->m, form->n, i));
    for (unsigned i = 0; i < count; i++)
        wsh_matrix_put(wave, &plan->matrices[WSH_MATRIX_D],
                       wsh_matrix_result_spot(wsh_matrix_element_at(form->m, form->n, i)), results[i]);
}

// Counts the format's values up from zero.
static int64_t rank(const wsh_fp_format *format, uint64_t code) {
    uint64_t sign = wsh_fp_sign_bit(format);
    return code & sign ? -(int64_t)(code ^ sign) : (int64_t)code;
}

static double distance(const wsh_fp_format *format, uint64_t from, uint64_t to) {
    unsigned nans = wsh_fp_is_nan(wsh_fp_unpack(format, from)) + wsh_fp_is_nan(wsh_fp_unpack(format, to));
    if (nans) return nans == 2 ? 0 : NAN;
    int64_t low = rank(format, from), high = rank(format, to);
    return (low < 0) == (high < 0) ? (double)(high - low) : (double)high - (double)low;
}

wsh_matrix_verdict wsh_matrix_judge(const wsh_wave *wave, const wsh_matrix_plan *plan,
                                    wsh_matrix_element element) {
    // The true product is that of the registers' values, with the bits that xf32 drops.
    wsh_matrix_plan ideal = *plan;
    if (plan->adder.a == &wsh_fp_xf32)
        ideal.matrices[WSH_MATRIX_A].type.format = ideal.matrices[WSH_MATRIX_B].type.format = &wsh_fp_f32;
    wsh_dot dot;
    wsh_matrix_gather(wave, &ideal, element, &dot);
    wsh_fp_value c = wsh_element_value(plan->matrices[WSH_MATRIX_C].type, dot.c);
    const wsh_fp_format *format = plan->adder.d ? plan->adder.d : &wsh_fp_f64;
    uint64_t exact =
        wsh_fp_round(format, wsh_exact_sum(dot.a, dot.b, wsh_matrix_depth(plan), c), WSH_FP_NEAREST);
    uint64_t hardware = wsh_matrix_result(wave, plan, element);
    if (plan->adder.d)
        return (wsh_matrix_verdict){wsh_fp_to_double(format, hardware), wsh_fp_to_double(format, exact),
                                    distance(format, exact, hardware)};
    double integer = (double)wsh_sign_extend(hardware, 32);
    return (wsh_matrix_verdict){integer, wsh_as_f64(exact), integer - wsh_as_f64(exact)};
}
