// Waits that no path needs. The checks go on from a wait twice, with it and without, until the two have the
// same hazards. It is needless if nothing was found on the way, and either nothing that it waits for was
// under way, or only arithmetic came before a later wait made up for it. So one that orders memory is never
// among them.
#ifndef WSH_CHECK_FLOW_NEEDLESS_H
#define WSH_CHECK_FLOW_NEEDLESS_H

#include "check/flow/walk.h"

typedef struct wsh_needless {
    wsh_walk *walk;
    uint8_t *verdicts; // by instruction of the root; null if its waits cannot be judged
    struct wsh_trial *trials;
} wsh_needless;

// Each returns false when memory is short.
bool wsh_needless_start(wsh_needless *needless, wsh_walk *walk);
bool wsh_keep_needless_waits(const wsh_needless *needless); // gives them to the root's function

// `hazards` are those before a plain wait, from all paths.
void wsh_try_without_wait(wsh_needless *needless, wsh_station station, const wsh_hazards *hazards);

#endif
