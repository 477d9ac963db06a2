// Directed graphs of numbered vertices, and the order in which a data-flow analysis visits them.
#ifndef WSH_CHECK_FLOW_ORDER_H
#define WSH_CHECK_FLOW_ORDER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WSH_NO_INDEX UINT32_MAX

typedef struct wsh_arc {
    uint32_t from, to;
} wsh_arc;

// The arcs from vertex v lead to targets[starts[v]] and on, up to targets[starts[v + 1]].
typedef struct wsh_digraph {
    uint32_t count;
    uint32_t *starts, *targets;
} wsh_digraph;

// A vertex's arcs keep their order. Returns false when memory is short.
bool wsh_digraph_make(wsh_digraph *graph, uint32_t count, const wsh_arc *arcs, size_t arc_count);
void wsh_digraph_free(wsh_digraph *graph);

// Every vertex, each after those that it leads to, unless a loop closes there. The search starts from vertex
// 0, and then from each that it has missed. Free the result, which is null when memory is short.
uint32_t *wsh_postorder(const wsh_digraph *graph);

// Works out a vertex's value from those of the vertices that it leads to, and returns whether it has changed.
typedef bool wsh_update(void *context, uint32_t vertex);

// Updates every vertex, until none changes. Returns false when memory is short.
bool wsh_solve_backwards(uint32_t count, const wsh_arc *arcs, size_t arc_count, wsh_update *update,
                         void *context);

#endif
