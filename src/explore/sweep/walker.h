// One thread's way through some rows, a block at a time.
#ifndef WSH_EXPLORE_SWEEP_WALKER_H
#define WSH_EXPLORE_SWEEP_WALKER_H

#include "explore/sweep/setup.h"

// Rows in a run that have one setup, and that either all ran or all did not. The row at point `i` of the
// columns has the number `base + i`.
typedef struct wsh_row_block {
    uint64_t base;
    size_t first, end;    // of its points
    const uint16_t *kept; // those that meet the condition
    size_t kept_count;
    bool ran;
    const char *problem;                      // why they are illegal or did not run, or null
    size_t result_count;                      // 0 unless they ran
    wsh_register_column inputs[WSH_MAX_AXES]; // by axis
    wsh_register_column results[WSH_MAX_RESULTS], other;
} wsh_row_block;

typedef struct wsh_row_walker {
    wsh_setup setup;
    wsh_row_block block;
    wsh_status status;                              // WSH_NO_MEMORY or WSH_INTERRUPTED, once it cannot go on
    uint64_t kept;                                  // of the rows that it has gone through
    bool (*carries_on)(void *context, size_t rows); // may be null; it is asked before each block
    void *context;

    uint64_t row, end;
    size_t filled; // how many points of the columns have their inputs
    bool has_setup;
    wsh_diag fault;
    WSH_LIST(wsh_bulk_column) columns; // the inputs, the other code's output, and the outputs
    wsh_bits *values;                  // of the condition's parts
    uint16_t every_point[WSH_BATCH], kept_points[WSH_BATCH];
} wsh_row_walker;

wsh_row_walker *wsh_walker_new(const wsh_sweep_job *job, bool runs_other); // null when memory is short
void wsh_walker_free(wsh_row_walker *walker);

void wsh_walker_seek(wsh_row_walker *walker, uint64_t first, uint64_t count);

// Runs the next block. Returns null at the end of the rows, or with a status.
const wsh_row_block *wsh_walker_next(wsh_row_walker *walker);

// Says what is approximate or assumed in the result at a point of the block. It is empty if nothing is.
enum { WSH_MAX_ROW_NOTE = 2048 };
void wsh_walker_note(wsh_row_walker *walker, size_t point, char note[WSH_MAX_ROW_NOTE]);

#endif
