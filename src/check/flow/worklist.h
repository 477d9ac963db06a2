// The vertices that a data-flow analysis has yet to visit. They come in sweeps, each in rising order, so a
// loop is not started again until all of its body has been visited; and a sweep costs only what it visits.
#ifndef WSH_CHECK_FLOW_WORKLIST_H
#define WSH_CHECK_FLOW_WORKLIST_H

#include <stdbool.h>
#include <stdint.h>

typedef struct wsh_worklist {
    uint64_t *heap; // each entry has its sweep above its vertex
    bool *is_listed;
    uint32_t count;
    uint64_t position; // the least entry that the present sweep can still take
} wsh_worklist;

// Makes an empty one, which must be freed. Returns false when memory is short.
bool wsh_worklist_make(wsh_worklist *list, uint32_t vertex_count);
void wsh_worklist_free(wsh_worklist *list);

// Does nothing if the vertex is listed.
void wsh_worklist_add(wsh_worklist *list, uint32_t vertex);

// Returns false if there is none.
bool wsh_worklist_take(wsh_worklist *list, uint32_t *vertex);

#endif
