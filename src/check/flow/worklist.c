#include "check/flow/worklist.h"

#include <stdlib.h>

bool wsh_worklist_make(wsh_worklist *list, uint32_t vertex_count) {
    *list = (wsh_worklist){.heap = calloc(vertex_count + 1, sizeof *list->heap),
                           .is_listed = calloc(vertex_count + 1, sizeof *list->is_listed)};
    return list->heap && list->is_listed;
}

void wsh_worklist_free(wsh_worklist *list) {
    free(list->heap);
    free(list->is_listed);
}

void wsh_worklist_add(wsh_worklist *list, uint32_t vertex) {
    if (list->is_listed[vertex]) return;
    list->is_listed[vertex] = true;
    const uint64_t sweep = (list->position >> 32) + (vertex < (uint32_t)list->position);
    const uint64_t entry = sweep << 32 | vertex;
    uint32_t hole = list->count++;
    for (; hole && list->heap[(hole - 1) / 2] > entry; hole = (hole - 1) / 2)
        list->heap[hole] = list->heap[(hole - 1) / 2];
    list->heap[hole] = entry;
}

bool wsh_worklist_take(wsh_worklist *list, uint32_t *vertex) {
    if (!list->count) return false;
    uint64_t *heap = list->heap;
    *vertex = (uint32_t)heap[0];
    list->is_listed[*vertex] = false;
    list->position = heap[0] + 1;
    const uint64_t last = heap[--list->count];
    uint32_t hole = 0;
    for (uint32_t child = 1; child < list->count; hole = child, child = 2 * child + 1) {
        child += child + 1 < list->count && heap[child + 1] < heap[child];
        if (heap[child] >= last) break;
        heap[hole] = heap[child];
    }
    heap[hole] = last;
    return true;
}
