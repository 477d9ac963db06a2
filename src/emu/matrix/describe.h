// Operands as a caller sees them: by rows and columns, with a sparse A at its full width.
#ifndef WSH_EMU_MATRIX_DESCRIBE_H
#define WSH_EMU_MATRIX_DESCRIBE_H

#include "emu/matrix/reference.h"

// As wsh_matrix_plan_inst, and fails if the instruction has no such operand.
wsh_status wsh_matrix_plan_role(const wsh_wave *wave, const wsh_inst *inst, wsh_matrix_role role,
                                wsh_matrix_plan *plan, wsh_diag *diag);

wsh_matrix_operand wsh_matrix_operand_of(const wsh_target *target, const wsh_matrix_plan *plan,
                                         wsh_matrix_role role);

// In a sparse A or its index, the first of the two that the element's group stores.
wsh_matrix_spot wsh_matrix_spot_of(const wsh_matrix_plan *plan, wsh_matrix_role role,
                                   wsh_matrix_element element);

// "A[3][17]", or "A[3][0] of block 2".
void wsh_matrix_name_element(wsh_text *text, const wsh_traits *form, wsh_matrix_role role,
                             wsh_matrix_element element);

#endif
