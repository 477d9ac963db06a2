// Taking, thinning out and finding checkpoints: see history.h.
#include "debug/history.h"

#include <stdlib.h>

enum { FIRST_INTERVAL = 1 << 16 };

void wsh_checkpoint_free(wsh_history *history, wsh_checkpoint *checkpoint) {
    if (!checkpoint) return;
    wsh_pages_release(&history->pages, &checkpoint->memory);
    wsh_monitor_state_free(checkpoint->monitor);
    free(checkpoint->machine);
    free(checkpoint);
}

wsh_checkpoint *wsh_checkpoint_new(wsh_history *history) {
    wsh_checkpoint *checkpoint = calloc(1, sizeof *checkpoint);
    if (!checkpoint) return NULL;
    checkpoint->time = wsh_dispatch_steps(history->dispatch);
    checkpoint->group = wsh_dispatch_group_index(history->dispatch);
    checkpoint->machine = wsh_dispatch_save(history->dispatch);
    checkpoint->monitor = wsh_monitor_save(history->monitor, NULL);
    memcpy(checkpoint->notes, history->notes, sizeof checkpoint->notes);
    if (checkpoint->machine && checkpoint->monitor && wsh_pages_save(&history->pages, &checkpoint->memory))
        return checkpoint;
    wsh_checkpoint_free(history, checkpoint);
    return NULL;
}

void wsh_checkpoint_restore(wsh_history *history, const wsh_checkpoint *checkpoint) {
    wsh_dispatch_restore(history->dispatch, checkpoint->machine);
    wsh_monitor_restore(history->monitor, checkpoint->monitor);
    wsh_pages_restore(&history->pages, &checkpoint->memory);
    memcpy(history->notes, checkpoint->notes, sizeof checkpoint->notes);
}

static size_t size_of(const wsh_checkpoint *checkpoint) {
    return sizeof *checkpoint + wsh_snapshot_size(checkpoint->machine) +
           wsh_monitor_state_size(checkpoint->monitor);
}

static void drop(wsh_history *history, size_t index) {
    wsh_checkpoint **at = &history->checkpoints[index];
    history->size -= size_of(*at);
    wsh_checkpoint_free(history, *at);
    memmove((void *)at, (void *)(at + 1), (--history->count - index) * sizeof(wsh_checkpoint *));
}

static void insert(wsh_history *history, wsh_checkpoint *checkpoint) {
    size_t index = history->count ? wsh_history_find(history, checkpoint->time) + 1 : 0;
    wsh_checkpoint **at = &history->checkpoints[index];
    memmove((void *)(at + 1), (void *)at, (history->count++ - index) * sizeof(wsh_checkpoint *));
    *at = checkpoint;
    history->size += size_of(checkpoint);
}

void wsh_history_clear(wsh_history *history) {
    while (history->count) drop(history, history->count - 1);
    wsh_pages_clear(&history->pages);
}

wsh_status wsh_history_restart(wsh_history *history, wsh_diag *diag) {
    wsh_history_clear(history);
    history->interval = FIRST_INTERVAL;
    if (!history->limit) return WSH_OK;
    wsh_checkpoint *first = wsh_checkpoint_new(history);
    if (!first) return wsh_no_memory(diag);
    insert(history, first);
    return WSH_OK;
}

size_t wsh_history_find(const wsh_history *history, uint64_t time) {
    size_t index = 0;
    while (index + 1 < history->count && history->checkpoints[index + 1]->time <= time) index++;
    return index;
}

// Returns whether there was any that could go.
static bool thin_out(wsh_history *history) {
    size_t before = history->count;
    for (size_t index = 1; index < history->count; index++)
        if (!history->checkpoints[index]->edited) drop(history, index);
    if (history->count < before) history->interval *= 2;
    return history->count < before;
}

// Adds a checkpoint of the present, if room can be made. The others are not given up for one that cannot fit.
static wsh_checkpoint *add(wsh_history *history) {
    size_t likely = size_of(history->checkpoints[history->count - 1]);
    if (size_of(history->checkpoints[0]) + likely + wsh_pages_full_cost(&history->pages) > history->limit)
        return NULL;
    while (history->count == WSH_MAX_CHECKPOINTS ||
           history->size + likely + history->pages.size + wsh_pages_cost(&history->pages) > history->limit)
        if (!thin_out(history)) return NULL;
    wsh_checkpoint *checkpoint = wsh_checkpoint_new(history);
    if (checkpoint && history->size + size_of(checkpoint) + history->pages.size <= history->limit) {
        insert(history, checkpoint);
        return checkpoint;
    }
    wsh_checkpoint_free(history, checkpoint);
    return NULL;
}

wsh_status wsh_history_edit(wsh_history *history, wsh_diag *diag) {
    uint64_t now = wsh_dispatch_steps(history->dispatch);
    while (history->count && history->checkpoints[history->count - 1]->time >= now)
        drop(history, history->count - 1);
    wsh_checkpoint *checkpoint = history->count ? add(history) : NULL;
    if (!checkpoint) return wsh_history_restart(history, diag);
    checkpoint->edited = true;
    return WSH_OK;
}

uint64_t wsh_history_next_duty(const wsh_history *history, uint64_t now) {
    if (!history->count) return UINT64_MAX;
    uint64_t duty = (now / history->interval + 1) * history->interval;
    size_t next = wsh_history_find(history, now) + 1;
    return next < history->count ? WSH_MIN(duty, history->checkpoints[next]->time) : duty;
}

bool wsh_history_attend(wsh_history *history) {
    uint64_t now = wsh_dispatch_steps(history->dispatch);
    const wsh_checkpoint *last = history->checkpoints[wsh_history_find(history, now)];
    if (last->time == now && last->edited) {
        wsh_checkpoint_restore(history, last);
        return true;
    }
    if (now - last->time >= history->interval) add(history);
    return false;
}
