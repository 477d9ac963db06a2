// The paths from one function's entry, through the functions that it calls and back. Each call has its own
// copy of its callee's blocks, so that a path returns to where it came from. Past a limit, and in recursion,
// calls share a copy, which can only add paths.
#ifndef WSH_CHECK_FLOW_ROUTES_H
#define WSH_CHECK_FLOW_ROUTES_H

#include "check/flow/graph.h"

// A copy of a block.
typedef struct wsh_leg {
    uint32_t routine, block;
    bool forgets; // it ends in a call that is not followed
} wsh_leg;

typedef struct wsh_routes {
    wsh_leg *legs; // in reverse postorder, from the entry
    wsh_digraph arcs;
    size_t instruction_count;
} wsh_routes;

// `budget` is how many instructions of callees may still be copied. It is lowered by those that are, and a
// call that it cannot pay for is not followed. Returns false when memory is short. Free the routes either
// way.
bool wsh_routes_make(wsh_routes *routes, wsh_graph *graph, uint32_t root, size_t *budget);
void wsh_routes_free(wsh_routes *routes);

#endif
