// How the parts of the symbolic ALU call one another.
#ifndef WSH_EXPLORE_PROOF_STEP_H
#define WSH_EXPLORE_PROOF_STEP_H

#include "explore/proof/formula.h"
#include "explore/proof/machine.h"

// A source as the arithmetic gets it, from the first 64 bits of its operand.
const wsh_term *wsh_deliver(wsh_terms *terms, const wsh_valu_op *op, unsigned source,
                            const wsh_term *operand);

// The first 64 bits of an operand, for a use that matters only where the bit `enabled` is set.
const wsh_term *wsh_get_operand(const wsh_machine *machine, const wsh_operand *operand, unsigned lane,
                                const wsh_term *enabled);

// Each reads from `before` and writes to `machine`, which may be the same.
void wsh_step_vector(wsh_machine *machine, const wsh_machine *before, const wsh_valu_op *op);

void wsh_step_across_lanes(wsh_machine *machine, const wsh_valu_op *op); // for an op without a formula

void wsh_not_modelled(wsh_machine *machine, const wsh_op *op);

#endif
