#include "check/flow/order.h"

#include "check/flow/worklist.h"

#include <stdlib.h>

bool wsh_digraph_make(wsh_digraph *graph, uint32_t count, const wsh_arc *arcs, size_t arc_count) {
    *graph =
        (wsh_digraph){count, calloc(count + 1, sizeof(uint32_t)), calloc(arc_count + 1, sizeof(uint32_t))};
    if (!graph->starts || !graph->targets) return false;
    for (size_t i = 0; i < arc_count; i++) graph->starts[arcs[i].from]++;
    for (uint32_t vertex = 0; vertex < count; vertex++) graph->starts[vertex + 1] += graph->starts[vertex];
    for (size_t i = arc_count; i-- > 0;) graph->targets[--graph->starts[arcs[i].from]] = arcs[i].to;
    return true;
}

void wsh_digraph_free(wsh_digraph *graph) {
    free(graph->starts);
    free(graph->targets);
}

uint32_t *wsh_postorder(const wsh_digraph *graph) {
    // The finished vertices fill `order` from its start, and the stack of the search fills it from its end.
    uint32_t *order = calloc(graph->count + 1, sizeof *order);
    uint32_t *visits = calloc(graph->count + 1, sizeof *visits);
    uint32_t finished = 0, top = graph->count;
    for (uint32_t root = 0; order && visits && root < graph->count; root++) {
        if (visits[root]) continue;
        visits[order[--top] = root] = 1;
        while (top < graph->count) {
            uint32_t vertex = order[top], arc = graph->starts[vertex] + visits[vertex]++ - 1;
            if (arc == graph->starts[vertex + 1])
                order[finished++] = order[top++];
            else if (!visits[graph->targets[arc]])
                // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): each vertex is pushed once
                visits[order[--top] = graph->targets[arc]] = 1;
        }
    }
    if (!visits) {
        free(order);
        return NULL;
    }
    free(visits);
    return order;
}

// The arcs turned round, between the vertices' places in `order`.
static bool find_dependents(wsh_digraph *dependents, const wsh_digraph *graph, const uint32_t *order) {
    const size_t arc_count = graph->starts[graph->count];
    uint32_t *rank = calloc(graph->count + 1, sizeof *rank);
    wsh_arc *arcs = calloc(arc_count + 1, sizeof *arcs);
    bool succeeded = rank && arcs;
    for (uint32_t i = 0; succeeded && i < graph->count; i++) rank[order[i]] = i;
    for (uint32_t vertex = 0; succeeded && vertex < graph->count; vertex++)
        for (uint32_t arc = graph->starts[vertex]; arc < graph->starts[vertex + 1]; arc++)
            arcs[arc] = (wsh_arc){rank[graph->targets[arc]], rank[vertex]};
    succeeded = succeeded && wsh_digraph_make(dependents, graph->count, arcs, arc_count);
    free(rank);
    free(arcs);
    return succeeded;
}

bool wsh_solve_backwards(uint32_t count, const wsh_arc *arcs, size_t arc_count, wsh_update *update,
                         void *context) {
    wsh_digraph graph, dependents = {0};
    wsh_worklist stale = {0};
    uint32_t *order = wsh_digraph_make(&graph, count, arcs, arc_count) ? wsh_postorder(&graph) : NULL;
    const bool has_room =
        order && find_dependents(&dependents, &graph, order) && wsh_worklist_make(&stale, count);
    for (uint32_t rank = 0; has_room && rank < count; rank++) wsh_worklist_add(&stale, rank);
    for (uint32_t rank; has_room && wsh_worklist_take(&stale, &rank);) {
        if (!update(context, order[rank])) continue;
        for (uint32_t arc = dependents.starts[rank]; arc < dependents.starts[rank + 1]; arc++)
            wsh_worklist_add(&stale, dependents.targets[arc]);
    }
    wsh_worklist_free(&stale);
    wsh_digraph_free(&dependents);
    wsh_digraph_free(&graph);
    free(order);
    return has_room;
}
