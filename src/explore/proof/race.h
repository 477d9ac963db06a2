// Putting one SMT-LIB script to the solvers that are installed, and taking the first answer.
#ifndef WSH_EXPLORE_PROOF_RACE_H
#define WSH_EXPLORE_PROOF_RACE_H

#include "base/containers.h"

typedef enum wsh_race_result {
    WSH_RACE_SAT,
    WSH_RACE_UNSAT,
    WSH_RACE_TIMED_OUT,
    WSH_RACE_STOPPED,
    WSH_RACE_NO_SOLVER,
    WSH_RACE_IN_BROWSER,
    WSH_RACE_FAILED, // every solver ended without an answer
} wsh_race_result;

typedef struct wsh_race {
    wsh_word script; // the first thing that it prints is the answer to (check-sat)
    double seconds;
    bool (*keep_going)(void *context); // may be null; asked many times a second
    void *context;

    // Of the solver that answered, or else of the last that failed. The caller releases the output.
    const char *solver;
    wsh_chars output; // terminated, unless it is empty
} wsh_race;

// No process is left when it returns. Any number of threads may call it at once.
wsh_race_result wsh_run_race(wsh_race *race);

#endif
