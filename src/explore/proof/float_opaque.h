// Float functions that have no exact form, such as the transcendentals, the dot products' adders and
// conversions of small floats. The emulator's own code evaluates them, and to a solver they are
// uninterpreted.
#ifndef WSH_EXPLORE_PROOF_FLOAT_OPAQUE_H
#define WSH_EXPLORE_PROOF_FLOAT_OPAQUE_H

#include "explore/proof/formula.h"

// The node, which gives an integer or a float's bits, as one function of the integers that lie under it.
const wsh_term *wsh_opaque_node(wsh_frame *frame, const wsh_node *node, unsigned width);

#endif
