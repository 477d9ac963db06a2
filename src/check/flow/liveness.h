// The registers that each function uses, and how many of them are live at once.
#ifndef WSH_CHECK_FLOW_LIVENESS_H
#define WSH_CHECK_FLOW_LIVENESS_H

#include "check/flow/graph.h"

// Fills in `used` and the peaks of every function. Returns false when memory is short.
bool wsh_find_register_use(wsh_graph *graph);

#endif
