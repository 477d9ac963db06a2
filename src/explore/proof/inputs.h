// The variables of a proof: the registers as they start and, for one lane that stands for all, its number and
// two auxiliary kinds. Those are its bit of a mask that it was given, and a ballot, of which it knows only
// its own bit.
#ifndef WSH_EXPLORE_PROOF_INPUTS_H
#define WSH_EXPLORE_PROOF_INPUTS_H

#include "explore/proof/machine.h"

typedef enum wsh_input_kind {
    WSH_INPUT_OTHER,
    WSH_INPUT_CELL,
    WSH_INPUT_LANE,
    WSH_INPUT_LANE_BIT,
    WSH_INPUT_BALLOT
} wsh_input_kind;

// What a variable's key says. A lane bit has the first cell of its mask.
typedef struct wsh_input_name {
    wsh_input_kind kind;
    unsigned cell, lane;
} wsh_input_name;

wsh_input_name wsh_name_of_input(const wsh_term *term); // of any term

unsigned wsh_cell_of_reg(const wsh_target *target, wsh_reg reg, unsigned dword);
wsh_reg wsh_reg_of_cell(const wsh_target *target, unsigned cell);

const wsh_term *wsh_cell_variable(wsh_start *start, unsigned cell, unsigned lane);

// What a cell starts with: its variable, but for the bits that are fixed.
const wsh_term *wsh_initial(wsh_start *start, unsigned cell, unsigned lane);
void wsh_set_initial(wsh_start *start, unsigned cell, unsigned lane, const wsh_term *term); // before any use

// Of an auxiliary variable: a truth that ties it to the others, and its value if all lanes are alike, which
// is null for any other term.
const wsh_term *wsh_definition_of(wsh_start *start, const wsh_term *variable);
const wsh_term *wsh_guess_of(wsh_start *start, const wsh_term *variable);

#endif
