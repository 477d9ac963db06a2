#include "check/flow/order.h"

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
