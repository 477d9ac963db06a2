// How far the first result of each row of a block is from what it is compared with.
#ifndef WSH_EXPLORE_SWEEP_ERRORS_H
#define WSH_EXPLORE_SWEEP_ERRORS_H

#include "explore/sweep/error_loops.h"
#include "explore/sweep/walker.h"

// It starts as zeros.
typedef struct wsh_error_meter {
    wsh_errors found, of_element;
    double arguments[3][WSH_BATCH];
    wsh_bulk_column gathered;
} wsh_error_meter;

WSH_INLINE const wsh_error_loops *wsh_error_loops_for(const wsh_row_walker *walker) {
    (void)walker; // a build may have only one engine
    return WSH_FOR_ENGINE(walker->setup.start->engine, wsh_error_loops);
}

// Fills in `meter->found` for the walker's block, which ran. With nothing to compare, the errors are the
// results themselves. Fails for types that cannot be compared.
wsh_status wsh_measure_errors(wsh_error_meter *meter, const wsh_row_walker *walker,
                              const wsh_summary_options *options, wsh_diag *diag);

#endif
