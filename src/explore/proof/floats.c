#include "explore/proof/formula.h"

const wsh_term *wsh_float_node(wsh_frame *frame, const wsh_node *node) {
    (void)node;
    return wsh_give_up(frame->terms, 32, "floats are not modelled");
}

const wsh_term *wsh_float_input(wsh_terms *terms, const wsh_input *input, const wsh_term *element) {
    return input->flush || input->widen ? wsh_give_up(terms, 32, "floats are not modelled") : element;
}

const wsh_term *wsh_float_output(wsh_terms *terms, const wsh_valu_op *op, const wsh_term *element) {
    const bool modifies = op->output.omod || op->output.clamps;
    return modifies ? wsh_give_up(terms, element->width, "floats are not modelled") : element;
}
