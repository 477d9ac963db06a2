// A matrix instruction's steps, for `explain`.
#ifndef WSH_EMU_MATRIX_EXPLAIN_H
#define WSH_EMU_MATRIX_EXPLAIN_H

#include "emu/matrix/plan.h"
#include "emu/trace.h"

// Follows the first element of D that the tracer's lane holds. The op has not run yet.
void wsh_matrix_explain(const wsh_wave *wave, const wsh_op *op, const wsh_matrix_plan *plan,
                        const wsh_tracer *tracer);

#endif
