// Taking, thinning out and finding checkpoints: see history.h.
#include "debug/history.h"

#include <stdlib.h>

enum { FIRST_INTERVAL = 1 << 16 };

static void release_pages(wsh_run_pages *written) {
    if (!written || --written->users) return;
    wsh_pages_clear(&written->pages);
    free(written);
}

void wsh_checkpoint_free(wsh_checkpoint *checkpoint) {
    if (!checkpoint || --checkpoint->users) return;
    if (checkpoint->written) wsh_pages_release(&checkpoint->written->pages, &checkpoint->memory);
    release_pages(checkpoint->written);
    wsh_monitor_state_free(checkpoint->monitor);
    free(checkpoint->machine);
    free(checkpoint);
}

wsh_checkpoint *wsh_checkpoint_of_waves(const wsh_history *history) {
    wsh_checkpoint *checkpoint = calloc(1, sizeof *checkpoint);
    if (!checkpoint) return NULL;
    checkpoint->users = 1;
    checkpoint->time = wsh_dispatch_steps(history->dispatch);
    checkpoint->group = wsh_dispatch_group_index(history->dispatch);
    checkpoint->machine = wsh_dispatch_save(history->dispatch);
    checkpoint->monitor = wsh_monitor_save(history->monitor, NULL);
    memcpy(checkpoint->notes, history->notes, sizeof checkpoint->notes);
    if (checkpoint->machine && checkpoint->monitor) return checkpoint;
    wsh_checkpoint_free(checkpoint);
    return NULL;
}

wsh_checkpoint *wsh_checkpoint_new(wsh_history *history) {
    wsh_checkpoint *checkpoint = wsh_checkpoint_of_waves(history);
    if (!checkpoint || !wsh_pages_save(&history->written->pages, &checkpoint->memory)) {
        wsh_checkpoint_free(checkpoint);
        return NULL;
    }
    checkpoint->written = history->written;
    checkpoint->written->users++;
    return checkpoint;
}

void wsh_checkpoint_restore(wsh_history *history, const wsh_checkpoint *checkpoint) {
    wsh_dispatch_restore(history->dispatch, checkpoint->machine);
    wsh_monitor_restore(history->monitor, checkpoint->monitor);
    if (checkpoint->written)
        wsh_pages_restore(&checkpoint->written->pages, &checkpoint->memory,
                          wsh_moments_listener(history->memory));
    memcpy(history->notes, checkpoint->notes, sizeof checkpoint->notes);
}

static size_t size_of(const wsh_checkpoint *checkpoint) {
    return sizeof *checkpoint + wsh_snapshot_size(checkpoint->machine) +
           wsh_monitor_state_size(checkpoint->monitor);
}

static void drop(wsh_history *history, size_t index) {
    wsh_checkpoint **at = &history->checkpoints[index];
    history->size -= size_of(*at);
    wsh_checkpoint_free(*at);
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
    release_pages(history->written);
    history->written = NULL;
}

void wsh_history_share(wsh_history *to, const wsh_history *from) {
    *to = *from;
    if (to->written) to->written->users++;
    for (size_t index = 0; index < to->count; index++) to->checkpoints[index]->users++;
}

wsh_status wsh_history_restart(wsh_history *history, wsh_diag *diag) {
    wsh_history_clear(history);
    history->interval = FIRST_INTERVAL;
    if (!history->limit) return WSH_OK;
    history->written = calloc(1, sizeof *history->written);
    if (!history->written) return wsh_no_memory(diag);
    history->written->users = 1;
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
    const wsh_pages *pages = &history->written->pages;
    size_t likely = size_of(history->checkpoints[history->count - 1]);
    if (size_of(history->checkpoints[0]) + likely + wsh_pages_full_cost(pages) > history->limit) return NULL;
    while (history->count == WSH_MAX_CHECKPOINTS ||
           history->size + likely + pages->size + wsh_pages_cost(pages) > history->limit)
        if (!thin_out(history)) return NULL;
    wsh_checkpoint *checkpoint = wsh_checkpoint_new(history);
    if (checkpoint && history->size + size_of(checkpoint) + pages->size <= history->limit) {
        insert(history, checkpoint);
        return checkpoint;
    }
    wsh_checkpoint_free(checkpoint);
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

// Global memory.

typedef struct store_note {
    wsh_pages *pages;
    bool is_kept;
} store_note;

static void keep_page(void *context, wsh_buffer *buffer, uint64_t offset, uint64_t size) {
    store_note *note = context;
    note->is_kept &= wsh_pages_will_write(note->pages, buffer, offset, size);
}

bool wsh_history_will_store(wsh_history *history, const wsh_access *access) {
    if (!history->count) return true;
    store_note note = {&history->written->pages, .is_kept = true};
    wsh_tell_of_store(history->memory, access, (wsh_write_listener){keep_page, &note});
    return note.is_kept;
}

static size_t count_buffers(const wsh_memory *memory) {
    size_t count = 0;
    for (size_t slot = 0; slot < memory->slot_count; slot++) count += memory->slots[slot] != NULL;
    return count;
}

static bool has_its_buffers(const wsh_history *history) {
    for (size_t i = 0; history->written && i < history->written->pages.buffers.count; i++) {
        const wsh_written_buffer *written = &history->written->pages.buffers.items[i];
        if (wsh_buffer_near(history->memory, written->address) != written->buffer) return false;
    }
    return true;
}

// Freeing a buffer that the run has not written does no harm, and a garbage collector does it unasked.
bool wsh_history_is_stale(const wsh_history *history) {
    const wsh_memory *memory = history->memory;
    if (memory->edits == history->noted.edits) return false;
    size_t freed = history->noted.buffer_count - count_buffers(memory);
    return memory->last_slot != history->noted.last_slot || memory->edits - history->noted.edits != freed ||
           !has_its_buffers(history);
}

void wsh_history_note_edits(wsh_history *history) {
    const wsh_memory *memory = history->memory;
    if (history->noted.edits == memory->edits) return;
    history->noted.edits = memory->edits;
    history->noted.buffer_count = count_buffers(memory);
    history->noted.last_slot = memory->last_slot;
}

bool wsh_history_resume(wsh_history *history) {
    if (history->written) wsh_pages_doubt(&history->written->pages);
    wsh_history_note_edits(history);
    return has_its_buffers(history);
}
