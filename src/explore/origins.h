// Follows values through moves and selects, which have no type of their own: back from an output to the
// instruction that computed it, and on from an input to a matrix instruction that multiplies it.
#ifndef WSH_EXPLORE_ORIGINS_H
#define WSH_EXPLORE_ORIGINS_H

#include "explore/problem.h"

// Gives each output the float type under which either side computed it, and each variable its `entries`.
// Lists the floats that are stored.
wsh_status wsh_follow_origins(wsh_problem *problem, wsh_diag *diag);

#endif
