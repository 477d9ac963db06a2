// A moment is a clone of the wave, and a version of the pages of each buffer that was mapped.
#include "base/diag.h"
#include "emu/memory/memory.h"
#include "emu/state.h"

#include <stdlib.h>
#include <wavesh/moment.h>

typedef struct saved_buffer {
    wsh_kept_buffer *kept;
    wsh_version version;
} saved_buffer;

struct wsh_moment {
    wsh_wave *wave;
    size_t last_slot;
    WSH_LIST(saved_buffer) buffers; // in address order
};

static bool save_buffer(wsh_moment *moment, wsh_buffer *buffer) {
    saved_buffer saved = {.kept = wsh_as_kept(buffer)};
    if (!WSH_RESERVE(moment->buffers, 1) || !wsh_pages_save(&saved.kept->pages, &saved.version)) return false;
    saved.kept->moments++;
    moment->buffers.items[moment->buffers.count++] = saved;
    return true;
}

wsh_moment *wsh_moment_new(const wsh_wave *wave, wsh_diag *diag) {
    wsh_memory *memory = wave->memory;
    wsh_moment *moment = calloc(1, sizeof *moment);
    if (moment) moment->wave = wsh_wave_clone(wave, diag);
    if (!moment || !moment->wave) {
        free(moment);
        (void)wsh_no_memory(diag);
        return NULL;
    }
    memory->moments++;
    moment->last_slot = memory->last_slot;
    for (wsh_buffer *buffer = NULL; (buffer = wsh_buffer_next(memory, buffer));) {
        if (save_buffer(moment, buffer)) continue;
        wsh_moment_free(moment);
        (void)wsh_no_memory(diag);
        return NULL;
    }
    return moment;
}

void wsh_moment_free(wsh_moment *moment) {
    if (!moment) return;
    wsh_memory *memory = moment->wave->memory;
    for (size_t i = 0; i < moment->buffers.count; i++) {
        saved_buffer *saved = &moment->buffers.items[i];
        wsh_pages_release(&saved->kept->pages, &saved->version);
        if (--saved->kept->moments) continue;
        wsh_pages_clear(&saved->kept->pages);
        wsh_buffer_collect(memory, saved->kept);
    }
    if (!--memory->moments) memory->has_lost_pages = false;
    WSH_RELEASE(moment->buffers);
    wsh_wave_free(moment->wave);
    free(moment);
}

void wsh_buffer_will_write(wsh_memory *memory, wsh_buffer *buffer, uint64_t offset, uint64_t size) {
    wsh_kept_buffer *kept = wsh_as_kept(buffer);
    if (!kept->moments) return;
    pthread_mutex_lock(&memory->pages_lock);
    if (!wsh_pages_will_write(&kept->pages, buffer, offset, size)) memory->has_lost_pages = true;
    pthread_mutex_unlock(&memory->pages_lock);
}

static void will_write(void *memory, wsh_buffer *buffer, uint64_t offset, uint64_t size) {
    wsh_buffer_will_write(memory, buffer, offset, size);
}

wsh_write_listener wsh_moments_listener(wsh_memory *memory) {
    return (wsh_write_listener){will_write, memory};
}

static int compare_addresses(const void *buffer, const void *saved) {
    uint64_t sought = ((const wsh_buffer *)buffer)->address;
    uint64_t found = ((const saved_buffer *)saved)->kept->buffer.address;
    return (sought > found) - (sought < found);
}

static const saved_buffer *find(const wsh_moment *moment, const wsh_buffer *buffer) {
    if (!moment->buffers.count) return NULL;
    const saved_buffer *saved =
        bsearch(buffer, moment->buffers.items, moment->buffers.count, sizeof *saved, compare_addresses);
    return saved && &saved->kept->buffer == buffer ? saved : NULL;
}

wsh_status wsh_moment_restore(const wsh_moment *moment, wsh_wave *wave, wsh_diag *diag) {
    wsh_memory *memory = moment->wave->memory;
    if (memory->has_lost_pages)
        return wsh_fail_as(diag, WSH_NO_MEMORY, "there was no memory left to keep what a store replaced");
    WSH_TRY(wsh_wave_restore(wave, moment->wave, diag));
    wsh_wave_set_memory(wave, memory);
    for (size_t slot = 0; slot < memory->slot_count; slot++) {
        wsh_buffer *buffer = memory->slots[slot];
        if (buffer && !find(moment, buffer)) wsh_buffer_unmap(memory, buffer);
    }
    for (size_t i = 0; i < moment->buffers.count; i++) {
        const saved_buffer *saved = &moment->buffers.items[i];
        wsh_buffer_map(memory, saved->kept);
        wsh_pages_restore(&saved->kept->pages, &saved->version, (wsh_write_listener){0});
    }
    memory->last_slot = moment->last_slot;
    wsh_memory_edited(memory);
    return WSH_OK;
}

const wsh_wave *wsh_moment_wave(const wsh_moment *moment) { return moment->wave; }

uint64_t wsh_moment_size(const wsh_moment *moment) {
    uint64_t size = 0;
    for (size_t i = 0; i < moment->buffers.count; i++) {
        const saved_buffer *saved = &moment->buffers.items[i];
        const wsh_buffer *buffer = &saved->kept->buffer;
        size += wsh_buffer_is_mapped(moment->wave->memory, buffer)
                    ? wsh_pages_distance(&saved->kept->pages, &saved->version)
                    : buffer->size;
    }
    return size;
}

// Comparing.

static void compare_page(wsh_space space, unsigned lane, wsh_page_pair page, wsh_change_sink sink) {
    if (memcmp(page.earlier, page.later, page.size) == 0) return;
    size_t start = 0, end = page.size;
    while (page.earlier[start] == page.later[start]) start++;
    while (page.earlier[end - 1] == page.later[end - 1]) end--;
    start = start / 4 * 4;
    end = WSH_MIN((end + 3) / 4 * 4, page.size);
    sink.take(sink.context, &(wsh_memory_change){space, lane, page.address + start, end - start,
                                                 page.earlier + start, page.later + start});
}

// For the `size` bytes of each of `lanes`. Storage that has not been used yet is null, and all zeros.
static void compare_storage(wsh_space space, const uint8_t *earlier, const uint8_t *later, size_t size,
                            unsigned lanes, wsh_change_sink sink) {
    static const uint8_t zeros[WSH_PAGE_SIZE];
    if (!earlier && !later) return;
    for (unsigned lane = 0; lane < lanes; lane++) {
        for (size_t address = 0; address < size; address += WSH_PAGE_SIZE) {
            size_t offset = lane * size + address;
            wsh_page_pair page = {address, WSH_MIN(size - address, WSH_PAGE_SIZE),
                                  earlier ? earlier + offset : zeros, later ? later + offset : zeros};
            compare_page(space, lane, page, sink);
        }
    }
}

static bool have_same_shape(const wsh_wave *a, const wsh_wave *b) {
    return a->target == b->target && a->group->lds_size == b->group->lds_size &&
           a->scratch_size == b->scratch_size;
}

void wsh_moment_changes(const wsh_moment *earlier, const wsh_moment *later, wsh_change_sink sink) {
    for (size_t i = 0; i < earlier->buffers.count; i++) {
        const saved_buffer *first = &earlier->buffers.items[i], *second = find(later, &first->kept->buffer);
        wsh_page_pair page;
        size_t cursor = 0;
        while (second &&
               wsh_pages_next_apart(&first->kept->pages, &first->version, &second->version, &cursor, &page))
            compare_page(WSH_SPACE_GLOBAL, 0, page, sink);
    }
    const wsh_wave *a = earlier->wave, *b = later->wave;
    if (!have_same_shape(a, b)) return;
    compare_storage(WSH_SPACE_LDS, a->group->lds, b->group->lds, a->group->lds_size, 1, sink);
    compare_storage(WSH_SPACE_SCRATCH, a->scratch, b->scratch, a->scratch_size, a->lanes, sink);
}

static void note_change(void *has_changed, const wsh_memory_change *change) {
    (void)change;
    *(bool *)has_changed = true;
}

static bool have_same_registers(const wsh_wave *a, const wsh_wave *b) {
    return memcmp(a->vectors, b->vectors, wsh_vector_bytes(a->target)) == 0 &&
           memcmp(a->scalars, b->scalars, sizeof a->scalars) == 0 &&
           memcmp(a->hardware_registers, b->hardware_registers, sizeof a->hardware_registers) == 0 &&
           a->scc == b->scc && wsh_same_context(&a->context, &b->context) && a->pc == b->pc &&
           a->steps == b->steps;
}

bool wsh_moments_are_equal(const wsh_moment *earlier, const wsh_moment *later) {
    const wsh_wave *a = earlier->wave, *b = later->wave;
    if (!have_same_shape(a, b) || !have_same_registers(a, b)) return false;
    if (a->memory != b->memory || earlier->last_slot != later->last_slot) return false;
    bool has_changed = false;
    wsh_moment_changes(earlier, later, (wsh_change_sink){note_change, &has_changed});
    return !has_changed;
}
