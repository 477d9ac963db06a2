// Matrix instructions one element at a time: the plain reference, and the slow path of the lane code.
#ifndef WSH_EMU_MATRIX_REFERENCE_H
#define WSH_EMU_MATRIX_REFERENCE_H

#include "emu/matrix/plan.h"

// An element by its layout's terms, in one copy.
typedef struct wsh_matrix_spot {
    unsigned block, line, position, copy;
} wsh_matrix_spot;

wsh_matrix_place wsh_matrix_place_of(const wsh_matrix *matrix, wsh_matrix_spot spot);

// The one or two registers that hold a place; none of a constant.
wsh_reg wsh_matrix_reg_at(const wsh_matrix *matrix, wsh_matrix_place place);

// An element's code as it is stored. Putting one needs vector registers.
uint64_t wsh_matrix_get(const wsh_wave *wave, const wsh_matrix *matrix, wsh_matrix_spot spot);
void wsh_matrix_put(wsh_wave *wave, const wsh_matrix *matrix, wsh_matrix_spot spot, uint64_t code);

wsh_fp_value wsh_element_value(wsh_element_type type, uint64_t code);

// All that one element of D is made from, with signs and scales applied.
typedef struct wsh_dot {
    wsh_fp_value a[WSH_LONGEST_LINE], b[WSH_LONGEST_LINE];
    uint64_t c;
} wsh_dot;

void wsh_matrix_gather(const wsh_wave *wave, const wsh_matrix_plan *plan, wsh_matrix_element element,
                       wsh_dot *dot);

// The code of an element of D.
uint64_t wsh_matrix_result(const wsh_wave *wave, const wsh_matrix_plan *plan, wsh_matrix_element element);

typedef struct wsh_matrix_verdict {
    double hardware, exact, distance;
} wsh_matrix_verdict;

// One element of wsh_matrix_compare.
wsh_matrix_verdict wsh_matrix_judge(const wsh_wave *wave, const wsh_matrix_plan *plan,
                                    wsh_matrix_element element);

void wsh_matrix_run_reference(wsh_wave *wave, const wsh_matrix_plan *plan);

// The `index`th element, row by row and block by block.
WSH_INLINE wsh_matrix_element wsh_matrix_element_at(unsigned rows, unsigned columns, unsigned index) {
    return (wsh_matrix_element){index / columns / rows, index / columns % rows, index % columns};
}

WSH_INLINE unsigned wsh_matrix_result_count(const wsh_traits *form) {
    return form->blocks * form->m * form->n;
}

WSH_INLINE wsh_matrix_spot wsh_matrix_result_spot(wsh_matrix_element element) {
    return (wsh_matrix_spot){element.block, element.column, element.row, 0};
}

#endif
