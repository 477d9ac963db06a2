// Going back is restoring a checkpoint and running on from it. When the checkpoints outgrow their room, every
// other one is dropped: the past gets slower to reach, but all of it stays within reach.
#ifndef WSH_DEBUG_HISTORY_H
#define WSH_DEBUG_HISTORY_H

#include "debug/monitor.h"
#include "debug/pages.h"

#include <wavesh/session.h>

// What a session notes of each wave as it runs.
typedef struct wsh_wave_notes {
    unsigned depth;       // calls that have not returned
    const wsh_site *last; // its last instruction, if any
    uint64_t last_time;
} wsh_wave_notes;

typedef struct wsh_checkpoint {
    uint64_t time, group;
    bool edited; // the user changed registers here, so running up to it does not bring it about
    wsh_snapshot *machine;
    wsh_monitor_state *monitor;
    wsh_memory_version memory;
    wsh_wave_notes notes[WSH_MAX_GROUP_WAVES];
} wsh_checkpoint;

enum { WSH_MAX_CHECKPOINTS = 512 };

typedef struct wsh_history {
    // The state that it records.
    wsh_dispatch *dispatch;
    wsh_monitor *monitor;
    wsh_wave_notes *notes;
    wsh_pages pages;

    size_t limit;      // 0 when there is no history
    size_t size;       // not counting the pages
    uint64_t interval; // steps between checkpoints
    size_t count;
    wsh_checkpoint *checkpoints[WSH_MAX_CHECKPOINTS]; // in time order
} wsh_history;

// Forgets everything, and makes the present the earliest moment.
wsh_status wsh_history_restart(wsh_history *history, wsh_diag *diag);
void wsh_history_clear(wsh_history *history);

// Records that the present is no longer what running brought about, and forgets the future.
wsh_status wsh_history_edit(wsh_history *history, wsh_diag *diag);

// The index of the last checkpoint at or before `time`, or else 0.
size_t wsh_history_find(const wsh_history *history, uint64_t time);

// The next time after `now` at which the run must pause for wsh_history_attend.
uint64_t wsh_history_next_duty(const wsh_history *history, uint64_t now);

// Takes a checkpoint, or makes an edit again. Returns whether it did the latter.
bool wsh_history_attend(wsh_history *history);

// A checkpoint that is the caller's, and is not counted against the limit; or null when memory is short.
wsh_checkpoint *wsh_checkpoint_new(wsh_history *history);
void wsh_checkpoint_restore(wsh_history *history, const wsh_checkpoint *checkpoint);
void wsh_checkpoint_free(wsh_history *history, wsh_checkpoint *checkpoint);

#endif
