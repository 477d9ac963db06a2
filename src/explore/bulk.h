// Running a sequence from one state for many points. Each input has its value in all lanes, and each output
// is read in one. Where lanes cannot tell, each lane takes a point of its own, so one run does a wave's
// worth.
//
// Values are in columns: WSH_BATCH words for each dword of each register.
#ifndef WSH_EXPLORE_BULK_H
#define WSH_EXPLORE_BULK_H

#include "base/containers.h"
#include "explore/sequence.h"

enum { WSH_BATCH = 1024 };

typedef uint32_t wsh_bulk_column[WSH_BATCH];

// One dword of the wave: a word for each lane, or a scalar.
typedef struct wsh_bulk_cell {
    uint32_t *words;
    const uint32_t *start; // the same in the starting state
    bool has_lanes;
    bool varies;   // of an output: it is an input, or the code writes it
    bool is_mask;  // of an output: `words` are the lane mask that it is part of
    uint32_t fill; // where each lane takes a point: what all its words start with
    uint32_t bits; // of an input or an output: those of the register's part, which starts at `low`
    unsigned low;
} wsh_bulk_cell;

typedef WSH_LIST(wsh_bulk_cell) wsh_bulk_cells;

// It starts as zeros, serves one thread, and can be loaded again and again.
typedef struct wsh_bulk {
    wsh_sequence *code;
    wsh_wave *start, *work;
    unsigned lane;
    bool is_wide; // each lane takes a point
    wsh_bulk_cells inputs, outputs, read, written;
    uint32_t scc, mode, start_scc, start_mode; // these registers as cells
} wsh_bulk;

// First the code is loaded, whose footprints then help to choose the registers that are connected to it.
// `work` is a copy of `start`, and is one again after each call.
wsh_status wsh_bulk_load(wsh_bulk *bulk, const wsh_wave *start, wsh_inst_list code, wsh_diag *diag);
wsh_status wsh_bulk_connect(wsh_bulk *bulk, wsh_wave *start, wsh_wave *work, wsh_reg_list inputs,
                            wsh_reg_list outputs, unsigned lane, wsh_diag *diag);
void wsh_bulk_release(wsh_bulk *bulk);

// Runs the points from `first` up to `end`. Returns that, or the point that faulted; work->fault says why.
size_t wsh_bulk_run(wsh_bulk *bulk, wsh_bulk_column *inputs, wsh_bulk_column *outputs, size_t first,
                    size_t end);

// The approximate and assumed results of one point. Returns how many, which is at most `room`.
size_t wsh_bulk_caveats(wsh_bulk *bulk, wsh_bulk_column *inputs, size_t point, wsh_caveat *caveats,
                        size_t room);

#endif
