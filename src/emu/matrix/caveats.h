// How far a matrix result can be trusted, beyond the guesses about modifiers and MODE that planning notes.
#ifndef WSH_EMU_MATRIX_CAVEATS_H
#define WSH_EMU_MATRIX_CAVEATS_H

#include "emu/matrix/strips.h"

// Adds what the adder rests on, and the guesses that only some values in the registers call for.
void wsh_matrix_add_caveats(wsh_matrix_op *op);

// Whether the groups of lanes that should each hold all of an A or B hold different values.
bool wsh_matrix_copies_differ(const wsh_wave *wave, const wsh_matrix *matrix);

// Whether a group of a sparse A has a value other than zero, and a first index that is not below its second.
bool wsh_matrix_index_is_out_of_order(const wsh_wave *wave, const wsh_matrix_plan *plan);

#endif
