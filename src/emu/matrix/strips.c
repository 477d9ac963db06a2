// The layout formula adds a part for the line to a part for the position, so two small tables cover it.
#include "emu/matrix/strips.h"

static void measure_line(wsh_layout layout, unsigned lanes, uint16_t *along) {
    for (unsigned k = 0; k < layout.length; k++) along[k] = wsh_plane_entry(&layout, lanes, 0, 0, k);
}

void wsh_matrix_cut_strips(wsh_matrix_op *op) {
    const wsh_matrix_plan *plan = &op->plan;
    const wsh_traits *form = plan->form;
    unsigned lanes = op->op.inst.target->wave_size;
    const wsh_layout a = plan->matrices[WSH_MATRIX_A].layout, b = plan->matrices[WSH_MATRIX_B].layout;
    const wsh_layout d = plan->matrices[WSH_MATRIX_D].layout;
    wsh_strip *strip = op->strips;
    for (unsigned block = 0; block < form->blocks; block++)
        for (unsigned column = 0; column < form->n; column += WSH_STRIP) {
            unsigned b_entry = wsh_plane_entry(&b, lanes, block, column, 0);
            for (unsigned row = 0; row < form->m; row++) {
                wsh_seat seat = wsh_layout_seat(&d, block, column, row);
                unsigned copy = wsh_matrix_copy_for(plan, row) * a.span;
                unsigned a_entry = wsh_plane_entry(&a, lanes, block, row, 0);
                *strip++ =
                    (wsh_strip){block, row, column, seat.lane, seat.slot, a_entry + copy, b_entry + copy};
            }
        }
    op->strip_count = strip - op->strips;
    op->width = WSH_MIN(form->n, WSH_STRIP);
    measure_line(a, lanes, op->a_along);
    measure_line(b, lanes, op->b_along);
}
