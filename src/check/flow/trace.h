// The path between a finding's two instructions. The shortest one may well have the wait that a longer one
// lacks, so the search replays the checks along each path, until one makes the finding again.
#ifndef WSH_CHECK_FLOW_TRACE_H
#define WSH_CHECK_FLOW_TRACE_H

#include "check/flow/walk.h"

// A path that the search has yet to follow from `start`.
typedef struct wsh_lead {
    wsh_station start;
    uint32_t parent;
    wsh_hazards *hazards; // there; it is kept for the next search
} wsh_lead;

// It starts as zeros and a walk.
typedef struct wsh_tracing {
    wsh_walk *walk;
    WSH_LIST(wsh_lead) leads;
    size_t count;     // in this search
    uint32_t *latest; // by leg: its lead, if that is of this search and this leg
    wsh_hazards *now, *spare;
} wsh_tracing;

// `second` is where the finding was made, and `hazards` are those there. Returns false when memory is short.
bool wsh_trace_finding(wsh_tracing *tracing, const wsh_check_finding *finding, wsh_station second,
                       const wsh_hazards *hazards, wsh_finding_path *path);

void wsh_tracing_free(wsh_tracing *tracing);

#endif
