// What the files of the matrix lane code share.
//
// The adders here handle only finite values of ordinary size. Anything else makes a sum rare, which it then
// stays, and the plain reference computes that element again.
#ifndef WSH_EMU_MATRIX_LANES_LANES_H
#define WSH_EMU_MATRIX_LANES_LANES_H

#include "emu/matrix/strips.h"
#include "fp/half.h"

#define WSH_EACH_COLUMN(j) WSH_VECTORISE for (size_t j = 0; j < WSH_STRIP; j++)

enum {
    WSH_PLANE = WSH_MOST_ELEMENTS + WSH_STRIP, // a narrow strip reads past the last entry
    WSH_FACTOR_BITS = WSH_GRID_BITS / 2,       // below the point in a factor's magnitude
    WSH_RARE_EXPONENT = -4 * WSH_NO_EXPONENT,  // of an infinity or a NaN: it outweighs a zero factor
};

// Any f32 that is not finite counts as rare.
WSH_INLINE uint32_t wsh_rare_if(int condition, uint32_t sum) { return sum | -(uint32_t)(condition != 0); }

// A plane of floats taken apart: magnitude * 2^(exponent - WSH_FACTOR_BITS), negative where `sign` is -1.
typedef struct wsh_split_plane {
    _Alignas(64) int32_t magnitude[WSH_PLANE];
    int32_t exponent[WSH_PLANE], sign[WSH_PLANE];
} wsh_split_plane;

// Each decodes an operand, with its broadcast and signs applied, and A and B with their scales.
void WSH_PER_HOST(wsh_decode_integers)(const wsh_wave *wave, const wsh_matrix_plan *plan,
                                       wsh_matrix_role role, int32_t *plane);
void WSH_PER_HOST(wsh_decode_split)(const wsh_wave *wave, const wsh_matrix_plan *plan, wsh_matrix_role role,
                                    wsh_split_plane *plane);
void WSH_PER_HOST(wsh_decode_doubles)(const wsh_wave *wave, const wsh_matrix_plan *plan, wsh_matrix_role role,
                                      double *plane);

// The sums of every strip, as i32 or f32 whatever D's type is, and the entries of B that each multiplies by.
typedef struct wsh_strip_work {
    _Alignas(64) uint32_t sums[WSH_MOST_STRIPS][WSH_STRIP];
    const wsh_matrix_op *op;
    const uint16_t *b_along; // a line for each strip, as a sparse A's index differs from row to row
    size_t b_stride;         // 0 when they all share one
} wsh_strip_work;

WSH_INLINE size_t wsh_a_entry(const wsh_strip_work *work, size_t strip, size_t k) {
    return (size_t)work->op->strips[strip].a + work->op->a_along[k];
}

WSH_INLINE size_t wsh_b_entry(const wsh_strip_work *work, size_t strip, size_t k) {
    return (size_t)work->op->strips[strip].b + work->b_along[strip * work->b_stride + k];
}

// Steps are outermost: one strip's steps depend on each other, while different strips can overlap in time.
#define WSH_EACH_STEP(work, k, strip)                                                                        \
    for (size_t k = 0; k < wsh_matrix_depth(&(work)->op->plan); k += (work)->op->plan.adder.step)            \
        for (size_t strip = 0; strip < (work)->op->strip_count; strip++)

// Each adds all the products to the sums.
void WSH_PER_HOST(wsh_add_integers)(const wsh_wave *wave, wsh_strip_work *work);
void WSH_PER_HOST(wsh_add_on_grids)(const wsh_wave *wave, wsh_strip_work *work);
void WSH_PER_HOST(wsh_add_floats)(const wsh_wave *wave, wsh_strip_work *work);

// The whole of an f64 instruction.
void WSH_PER_HOST(wsh_run_f64)(wsh_wave *wave, const wsh_matrix_op *op);

#endif
