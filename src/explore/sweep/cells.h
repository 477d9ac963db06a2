// The text of a row's cells, before any format escapes it.
#ifndef WSH_EXPLORE_SWEEP_CELLS_H
#define WSH_EXPLORE_SWEEP_CELLS_H

#include "explore/sweep/walker.h"

enum { WSH_MAX_CELL = 1 << 15 }; // room for the longest: each result as 256 floats of four bits

void wsh_add_hex(wsh_text *text, const wsh_register_column *column, size_t point); // "0x00003c00"

// The two cells of a register: its bits, and its value unless it has no type. A tuple whose registers are all
// alike is shown as one of them, and how many there are.
void wsh_add_bits_cell(wsh_text *text, const wsh_register_column *column, size_t point);
void wsh_add_value_cell(wsh_text *text, const wsh_register_column *column, size_t point);

// The same for all the results of a row. Registers are named when there are several.
void wsh_add_results_cell(wsh_text *text, const wsh_row_walker *walker, size_t point);
void wsh_add_values_cell(wsh_text *text, const wsh_row_walker *walker, size_t point);

void wsh_add_axis_cell(wsh_text *text, const wsh_row_walker *walker, size_t axis, size_t point);
void wsh_add_code_cell(wsh_text *text, const wsh_setup *setup);
void wsh_add_encoding_cell(wsh_text *text, const wsh_setup *setup); // "cc0f4000 18020301"
void wsh_add_note_cell(wsh_text *text, const wsh_row_walker *walker);

#endif
