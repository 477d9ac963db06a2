// The layout formula adds a part for the line to a part for the position, so two small tables cover it.
#include "emu/matrix/strips.h"

static wsh_strip strip_at(const wsh_matrix_plan *plan, unsigned lanes, wsh_matrix_element first) {
    const wsh_layout *a = &plan->matrices[WSH_MATRIX_A].layout, *b = &plan->matrices[WSH_MATRIX_B].layout;
    wsh_seat seat =
        wsh_layout_seat(&plan->matrices[WSH_MATRIX_D].layout, first.block, first.column, first.row);
    unsigned copy = wsh_matrix_copy_for(plan, first.row) * a->span;
    return (wsh_strip){
        .block = first.block,
        .row = first.row,
        .column = first.column,
        .lane = seat.lane,
        .slot = seat.slot,
        .a = wsh_plane_entry(a, lanes, first.block, first.row, 0) + copy,
        .b = wsh_plane_entry(b, lanes, first.block, first.column, 0) + copy,
    };
}

static void measure_line(const wsh_layout *layout, unsigned lanes, uint16_t *along) {
    for (unsigned k = 0; k < layout->length; k++) along[k] = wsh_plane_entry(layout, lanes, 0, 0, k);
}

void wsh_matrix_cut_strips(wsh_matrix_op *op) {
    const wsh_matrix_plan *plan = &op->plan;
    const wsh_matrix_form *form = plan->form;
    unsigned lanes = op->op.inst.target->wave_size;
    op->width = WSH_MIN(form->n, WSH_STRIP);
    for (unsigned block = 0; block < form->blocks; block++)
        for (unsigned row = 0; row < form->m; row++)
            for (unsigned column = 0; column < form->n; column += WSH_STRIP)
                op->strips[op->strip_count++] =
                    strip_at(plan, lanes, (wsh_matrix_element){block, row, column});
    measure_line(&plan->matrices[WSH_MATRIX_A].layout, lanes, op->a_along);
    measure_line(&plan->matrices[WSH_MATRIX_B].layout, lanes, op->b_along);
}
