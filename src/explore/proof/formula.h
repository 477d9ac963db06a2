// Terms from an opcode's formula, and from the float steps of its plan.
#ifndef WSH_EXPLORE_PROOF_FORMULA_H
#define WSH_EXPLORE_PROOF_FORMULA_H

#include "emu/valu/plan.h"
#include "explore/proof/term.h"
#include "explore/tolerance.h"

#include <wavesh/explore.h>

// One use of a formula: in one lane, or one half of it for a packed opcode.
typedef struct wsh_frame {
    wsh_terms *terms;
    const wsh_valu_op *op; // null for a scalar opcode on integers; `op->rules` has formats and rounding
    const wsh_term *places[WSH_PLACE_op_sel + 1]; // what it reads, as the plan delivers it, zero-extended
    const wsh_term
        *words[WSH_VALU_SOURCES][WSH_VALU_MAX_DWORDS]; // of the sources that have more than 64 bits
    const wsh_term *built[128];                        // a cache, which starts as zeros
    uint16_t built_nodes[128];
} wsh_frame;

// The low `width` bits of an integer node. With `node->bits` of them it is exact.
const wsh_term *wsh_integer_node(wsh_frame *frame, const wsh_node *node, unsigned width);

// With the places that are the same in every lane.
wsh_frame wsh_vector_frame(wsh_terms *terms, const wsh_valu_op *op);

// floats.c

// A node that is not plain integer arithmetic: a comparison of floats, `bits`, another primitive that gives
// an integer, or a float that is assigned. The term may have any width; it is extended as `node->is_signed`
// says.
const wsh_term *wsh_float_node(wsh_frame *frame, const wsh_node *node);

// The plan's flush and widen, of an element that has been picked and given its abs and neg.
const wsh_term *wsh_float_input(wsh_terms *terms, const wsh_input *input, const wsh_term *element);

// The plan's omod and clamp, of one element of the result.
const wsh_term *wsh_float_output(wsh_terms *terms, const wsh_valu_op *op, const wsh_term *element);

// agreement.c

// A bit: whether two values count as the same. `format` is that of their elements, or null for plain bits.
const wsh_term *wsh_values_agree(wsh_terms *terms, wsh_tolerance tolerance, const wsh_fp_format *format,
                                 const wsh_term *a, const wsh_term *b);

#endif
