// Driving the checks of waits and hazards along all routes from one function's entry.
#ifndef WSH_CHECK_FLOW_WALK_H
#define WSH_CHECK_FLOW_WALK_H

#include "check/flow/routes.h"
#include "check/hazards.h"

// What lasts from one function to the next.
typedef struct wsh_walker {
    wsh_graph graph;
    const volatile sig_atomic_t *interrupt;
    wsh_checker checker; // holds the findings
    wsh_checker probe;   // for trials, whose findings are dropped
    WSH_LIST(wsh_finding_path) paths;
    size_t call_budget, trace_budget; // in instructions; they keep the time linear
} wsh_walker;

typedef struct wsh_walk {
    wsh_walker *walker;
    uint32_t root;
    wsh_routes routes;
    wsh_arena arena;
    wsh_site **sites; // of each leg
} wsh_walk;

// An instruction of a leg, or the leg's end.
typedef struct wsh_station {
    uint32_t leg, index;
} wsh_station;

wsh_status wsh_walk_from(wsh_walker *walker, uint32_t root, wsh_diag *diag);

// The block of a leg, which may be an empty one that is no function's.
const wsh_basic_block *wsh_leg_block(const wsh_walk *walk, uint32_t leg);

// As the graph has it, which outlasts the walk.
const wsh_placed *wsh_placed_at(const wsh_walk *walk, wsh_station station);

// Takes a step on trial, and returns how many findings it would make. They are in the probe until its next
// step.
size_t wsh_probe_step(wsh_walker *walker, wsh_hazards *hazards, const wsh_site *site);

#endif
