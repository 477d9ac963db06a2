// The lane code works on strips: 16 neighbouring elements of a row of D, which lie in neighbouring lanes, as
// do the elements of B that they need. It first decodes each operand into a plane, an array with an entry for
// each slot of each lane. Where a strip finds its inputs there is worked out once, when the op is prepared.
#ifndef WSH_EMU_MATRIX_STRIPS_H
#define WSH_EMU_MATRIX_STRIPS_H

#include "emu/matrix/plan.h"

enum { WSH_STRIP = 16, WSH_NARROW_STRIP = 4, WSH_MOST_STRIPS = WSH_MOST_RESULTS / WSH_STRIP };

typedef struct wsh_strip {
    uint8_t block, row, column;
    uint8_t lane, slot; // of its first element in C and D
    uint16_t a, b;      // the entries of A[row][0] and B[0][column]
} wsh_strip;

typedef struct wsh_matrix_op {
    wsh_op op;
    wsh_matrix_plan plan;
    size_t strip_count;
    size_t width; // a 4 x 4 block fills only the start of a strip; the rest is computed and dropped
    wsh_strip strips[WSH_MOST_STRIPS];
    uint16_t a_along[WSH_LONGEST_LINE], b_along[WSH_LONGEST_LINE]; // how far on the entry of each k is
} wsh_matrix_op;

WSH_INLINE unsigned wsh_plane_entry(const wsh_layout *layout, unsigned lanes, unsigned block, unsigned line,
                                    unsigned position) {
    wsh_seat seat = wsh_layout_seat(layout, block, line, position);
    return seat.slot * lanes + seat.lane;
}

void wsh_matrix_cut_strips(wsh_matrix_op *op);

typedef wsh_flow wsh_matrix_runner(wsh_wave *wave, const wsh_op *op);
WSH_DECLARE_PER_HOST(wsh_matrix_runner, wsh_matrix_run_lanes);

// A quick look at the operands of an MFMA on floats of 16 bits or more; false positives are allowed.
typedef bool wsh_matrix_screen(const wsh_wave *wave, const wsh_matrix_plan *plan);
WSH_DECLARE_PER_HOST(wsh_matrix_screen, wsh_matrix_may_give_nan);

#endif
