// Scalar float instructions give what their vector twins give, so they borrow one lane of the pipeline.
#ifndef WSH_EMU_VALU_EVALUATE_H
#define WSH_EMU_VALU_EVALUATE_H

#include "emu/valu/plan.h"

// Plans the vector opcode for the operand types and the context of `scalar`. One that has no destination is
// a compare.
void wsh_valu_twin(wsh_valu_op *twin, const wsh_op *scalar, wsh_opcode_id vector_id);

// The result for the bits of these operands; of a compare, 0 or 1.
uint64_t wsh_valu_evaluate(const wsh_valu_op *twin, const uint64_t sources[WSH_VALU_SOURCES]);

#endif
