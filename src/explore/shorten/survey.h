// The search of every form of every ALU opcode of a target, on all cores.
#ifndef WSH_EXPLORE_SHORTEN_SURVEY_H
#define WSH_EXPLORE_SHORTEN_SURVEY_H

#include "explore/shorten/match.h"

typedef struct wsh_matches {
    wsh_match *list; // the plainest first; the caller frees it, even after a failure
    size_t count;
    uint64_t tried;
} wsh_matches;

// What it finds does not depend on the number of threads.
wsh_status wsh_survey(const wsh_shorten_goal *goal, wsh_matches *matches, wsh_diag *diag);

#endif
