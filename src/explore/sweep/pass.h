// A pass over rows on all threads. Each thread turns a chunk of them into a piece of bytes, and the caller's
// thread takes the pieces in order.
#ifndef WSH_EXPLORE_SWEEP_PASS_H
#define WSH_EXPLORE_SWEEP_PASS_H

#include "explore/sweep/walker.h"

typedef struct wsh_sweep_task {
    uint64_t chunk_rows; // at most
    bool runs_other, stays_on_caller;
    wsh_status (*begin)(void *context, const wsh_sweep_job *job, wsh_diag *diag); // may be null
    // Goes through the walker's rows. A status that the walker stops with need not be returned.
    wsh_status (*make)(void *context, wsh_row_walker *walker, wsh_chars *piece, wsh_diag *diag);
    wsh_status (*take)(void *context, wsh_word piece, wsh_diag *diag); // is not called for an empty piece
    void *context;
} wsh_sweep_task;

wsh_status wsh_sweep_run(const wsh_sweep *sweep, wsh_sweep_pass *pass, const wsh_sweep_task *task,
                         wsh_diag *diag);

#define wsh_sweep_interrupted(diag) wsh_fail_as(diag, WSH_INTERRUPTED, "interrupted")

WSH_INLINE wsh_status wsh_piece_add(wsh_chars *piece, const void *bytes, size_t size, wsh_diag *diag) {
    return wsh_chars_add(piece, (wsh_word){bytes, size}) ? WSH_OK : wsh_no_memory(diag);
}

// Copies a value off the front of a piece, where it need not be aligned.
WSH_INLINE void wsh_piece_read(wsh_word *piece, void *value, size_t size) {
    memcpy(value, piece->text, size);
    *piece = wsh_word_from(*piece, piece->text + size);
}

#endif
