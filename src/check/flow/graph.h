// The control-flow graphs of a module's functions.
#ifndef WSH_CHECK_FLOW_GRAPH_H
#define WSH_CHECK_FLOW_GRAPH_H

#include "check/flow/catalog.h"
#include "check/flow/order.h"
#include "loader/module.h"

#include <wavesh/check.h>

// An instruction at an address.
typedef struct wsh_placed {
    wsh_description *description;
    uint64_t address;
} wsh_placed;

typedef struct wsh_routine {
    wsh_function function;
    wsh_basic_block *blocks; // the function's, in address order
    uint32_t *block_starts;  // each block's first instruction
    wsh_placed *instructions;
    uint32_t entry_block;
    bool is_fragment; // what leads to it is not known
    bool has_gap;
    bool has_return;

    uint32_t latest_copy; // for routes.c
    uint32_t walked_by;   // the last function whose walk has reached it, plus 1
    wsh_site *sites;      // during that walk
} wsh_routine;

typedef struct wsh_graph {
    const wsh_module *module;
    wsh_catalog catalog;
    wsh_arena arena;
    WSH_LIST(wsh_routine) routines; // the kernels come first
    WSH_LIST(wsh_gap) gaps;
    size_t instruction_count;
} wsh_graph;

// Fills in a zeroed graph, which must be freed even if this fails.
wsh_status wsh_graph_build(wsh_graph *graph, const wsh_module *module, const volatile sig_atomic_t *interrupt,
                           wsh_diag *diag);
void wsh_graph_free(wsh_graph *graph);

// Returns false when memory is short.
bool wsh_graph_add_gap(wsh_graph *graph, uint32_t routine, wsh_gap_kind kind, wsh_placed place);

WSH_INLINE const wsh_placed *wsh_block_instructions(const wsh_routine *routine, uint32_t block) {
    return routine->instructions + routine->block_starts[block];
}

#endif
