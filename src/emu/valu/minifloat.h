// The part of the plan for an opcode with the trait picks_bytes.
#ifndef WSH_EMU_VALU_MINIFLOAT_H
#define WSH_EMU_VALU_MINIFLOAT_H

#include "emu/valu/plan.h"

// Runs once the op has its usual plan.
void wsh_plan_minifloats(wsh_valu_op *op);

// The type of the whole destination, or null where its operand's tells.
const char *wsh_minifloat_destination_type(const wsh_valu_op *op);

#endif
