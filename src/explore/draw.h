// Random inputs for a search, and what one run of them costs.
#ifndef WSH_EXPLORE_DRAW_H
#define WSH_EXPLORE_DRAW_H

#include "base/random.h"
#include "explore/problem.h"

// Gives each variable a value in each lane.
void wsh_draw_inputs(const wsh_problem *problem, wsh_random random, wsh_wave *start);

// About how many times as long a run of both sides takes as one of a few plain instructions: a power of two.
unsigned wsh_run_cost(const wsh_problem *problem);

#endif
