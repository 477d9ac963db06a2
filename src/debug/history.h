// Going back is restoring a checkpoint and running on from it. When the checkpoints outgrow their room, every
// other one is dropped: the past gets slower to reach, but all of it stays within reach.
#ifndef WSH_DEBUG_HISTORY_H
#define WSH_DEBUG_HISTORY_H

#include "debug/monitor.h"
#include "emu/memory/pages.h"

#include <wavesh/session.h>

// What a session notes of each wave as it runs.
typedef struct wsh_wave_notes {
    unsigned depth;       // calls that have not returned
    const wsh_site *last; // its last instruction, if any
    uint64_t last_time;
} wsh_wave_notes;

// The pages that the run has written since history last started. A saved session may share them.
typedef struct wsh_run_pages {
    wsh_pages pages;
    size_t users;
} wsh_run_pages;

typedef struct wsh_checkpoint {
    size_t users;
    uint64_t time, group;
    bool edited; // the user changed registers here, so running up to it does not bring it about
    wsh_snapshot *machine;
    wsh_monitor_state *monitor;
    wsh_run_pages *written; // null for a checkpoint of the waves alone
    wsh_version memory;
    wsh_wave_notes notes[WSH_MAX_GROUP_WAVES];
} wsh_checkpoint;

enum { WSH_MAX_CHECKPOINTS = 512 };

typedef struct wsh_history {
    // The state that it records.
    wsh_dispatch *dispatch;
    wsh_monitor *monitor;
    wsh_wave_notes *notes;
    wsh_memory *memory;

    wsh_run_pages *written; // null while there are no checkpoints
    struct {
        uint64_t edits;
        size_t buffer_count, last_slot;
    } noted; // of the memory, by wsh_history_note_edits

    size_t limit;      // 0 when there is no history
    size_t size;       // not counting the pages
    uint64_t interval; // steps between checkpoints
    size_t count;
    wsh_checkpoint *checkpoints[WSH_MAX_CHECKPOINTS]; // in time order
} wsh_history;

// Forgets everything, and makes the present the earliest moment.
wsh_status wsh_history_restart(wsh_history *history, wsh_diag *diag);
void wsh_history_clear(wsh_history *history);

// Makes `to`, which holds nothing, the same history as `from`.
void wsh_history_share(wsh_history *to, const wsh_history *from);

// For a history that was put aside, once memory is as it was then. Returns whether all its buffers are there.
bool wsh_history_resume(wsh_history *history);

// Must hear of each store to global memory before it happens. Returns false when memory is short.
bool wsh_history_will_store(wsh_history *history, const wsh_access *access);

// Whether the host has changed memory since its edits were noted, so that no checkpoint can be trusted.
bool wsh_history_is_stale(const wsh_history *history);
void wsh_history_note_edits(wsh_history *history);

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
wsh_checkpoint *wsh_checkpoint_of_waves(const wsh_history *history); // without global memory
void wsh_checkpoint_restore(wsh_history *history, const wsh_checkpoint *checkpoint);
void wsh_checkpoint_free(wsh_checkpoint *checkpoint);

#endif
