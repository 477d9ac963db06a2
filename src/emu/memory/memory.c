// Making, finding and freeing the buffers of global memory.
#include "emu/memory/memory.h"

#include "base/diag.h"
#include "emu/observer.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

wsh_memory *wsh_memory_new(void) {
    wsh_memory *memory = calloc(1, sizeof *memory);
    if (!memory) return NULL;
    atomic_init(&memory->users, 1);
    pthread_mutex_init(&memory->pages_lock, NULL);
    return memory;
}

wsh_memory *wsh_memory_retain(wsh_memory *memory) {
    atomic_fetch_add(&memory->users, 1);
    return memory;
}

uint64_t wsh_memory_size(const wsh_memory *memory) { return memory->size; }

void wsh_memory_release(wsh_memory *memory) {
    if (!memory || atomic_fetch_sub(&memory->users, 1) > 1) return;
    for (size_t slot = 0; slot < memory->slot_count; slot++) wsh_buffer_free(memory, memory->slots[slot]);
    while (memory->unmapped) wsh_buffer_free(memory, &memory->unmapped->buffer);
    pthread_mutex_destroy(&memory->pages_lock);
    free((void *)memory->slots);
    free(memory);
}

static wsh_status grow_slots(wsh_memory *memory, wsh_diag *diag) {
    size_t count = WSH_MIN(2 * memory->last_slot + 16, (size_t)WSH_MAX_BUFFERS + 1);
    wsh_buffer **slots = (wsh_buffer **)realloc((void *)memory->slots, count * sizeof(wsh_buffer *));
    if (!slots) return wsh_no_memory(diag);
    for (size_t slot = memory->slot_count; slot < count; slot++) slots[slot] = NULL;
    memory->slots = slots;
    memory->slot_count = count;
    return WSH_OK;
}

// Moves `last_slot` on to the next free one.
static wsh_status claim_slot(wsh_memory *memory, wsh_diag *diag) {
    for (size_t tried = 0; tried < WSH_MAX_BUFFERS; tried++) {
        memory->last_slot = memory->last_slot % WSH_MAX_BUFFERS + 1;
        if (memory->last_slot >= memory->slot_count) return grow_slots(memory, diag);
        if (!memory->slots[memory->last_slot]) return WSH_OK;
    }
    return wsh_fail_as(diag, WSH_LIMIT, "there can be at most %d buffers at a time", WSH_MAX_BUFFERS);
}

static wsh_status check_size(const wsh_memory *memory, uint64_t size, wsh_diag *diag) {
    if (size > WSH_MAX_BUFFER_SIZE)
        return wsh_fail_as(diag, WSH_LIMIT, "a buffer holds at most %" PRIu64 " GiB, not %" PRIu64 " bytes",
                           WSH_MAX_BUFFER_SIZE >> 30, size);
    if (memory->size + size > WSH_MAX_MEMORY_SIZE)
        return wsh_fail_as(diag, WSH_LIMIT, "all buffers together hold at most %" PRIu64 " GiB",
                           WSH_MAX_MEMORY_SIZE >> 30);
    return WSH_OK;
}

wsh_status wsh_buffer_resize(wsh_memory *memory, wsh_buffer *buffer, uint64_t size, wsh_diag *diag) {
    WSH_TRY(check_size(memory, size, diag));
    // Where size_t has 32 bits, 4 GiB would wrap to 0.
    uint8_t *bytes = size <= PTRDIFF_MAX ? calloc(WSH_MAX(size, 1), 1) : NULL;
    if (!bytes) return wsh_no_memory(diag);
    free(buffer->bytes);
    memory->size += size - buffer->size;
    memory->edits++;
    buffer->bytes = bytes;
    buffer->size = size;
    return WSH_OK;
}

wsh_buffer *wsh_buffer_new(wsh_memory *memory, uint64_t size, const char *name, wsh_diag *diag) {
    wsh_kept_buffer *kept = calloc(1, sizeof *kept);
    wsh_buffer *buffer = kept ? &kept->buffer : NULL;
    wsh_status status = buffer ? claim_slot(memory, diag) : wsh_no_memory(diag);
    if (status != WSH_OK || wsh_buffer_resize(memory, buffer, size, diag) != WSH_OK) {
        free(kept);
        return NULL;
    }
    buffer->address = (uint64_t)memory->last_slot << WSH_BUFFER_SLOT_BITS;
    snprintf(buffer->name, sizeof buffer->name, "%s", name ? name : "");
    memory->slots[memory->last_slot] = buffer;
    return buffer;
}

static void leave_unmapped(wsh_memory *memory, const wsh_kept_buffer *kept) {
    wsh_kept_buffer **link = &memory->unmapped;
    while (*link != kept) link = &(*link)->next_unmapped;
    *link = kept->next_unmapped;
}

void wsh_buffer_collect(wsh_memory *memory, wsh_kept_buffer *kept) {
    if (!kept->is_abandoned || kept->moments || wsh_buffer_is_mapped(memory, &kept->buffer)) return;
    leave_unmapped(memory, kept);
    free(kept->buffer.bytes);
    free(kept);
}

void wsh_buffer_map(wsh_memory *memory, wsh_kept_buffer *kept) {
    wsh_buffer *buffer = &kept->buffer;
    if (wsh_buffer_is_mapped(memory, buffer)) return;
    leave_unmapped(memory, kept);
    memory->slots[buffer->address >> WSH_BUFFER_SLOT_BITS] = buffer;
    memory->size += buffer->size;
    memory->edits++;
}

void wsh_buffer_unmap(wsh_memory *memory, wsh_buffer *buffer) {
    wsh_kept_buffer *kept = wsh_as_kept(buffer);
    if (wsh_buffer_is_mapped(memory, buffer)) {
        memory->slots[buffer->address >> WSH_BUFFER_SLOT_BITS] = NULL;
        memory->size -= buffer->size;
        memory->edits++;
        kept->next_unmapped = memory->unmapped;
        memory->unmapped = kept;
    }
    wsh_buffer_collect(memory, kept);
}

void wsh_buffer_abandon(wsh_memory *memory, wsh_buffer *buffer) {
    if (!buffer) return;
    wsh_as_kept(buffer)->is_abandoned = true;
    wsh_buffer_collect(memory, wsh_as_kept(buffer));
}

void wsh_buffer_free(wsh_memory *memory, wsh_buffer *buffer) {
    if (!buffer) return;
    wsh_as_kept(buffer)->is_abandoned = true;
    wsh_buffer_unmap(memory, buffer);
}

void wsh_tell_of_store(const wsh_memory *memory, const wsh_access *access, wsh_write_listener listener) {
    bool is_one_page = access->start / WSH_PAGE_SIZE == (access->end - 1) / WSH_PAGE_SIZE;
    uint64_t told = UINT64_MAX; // the page in which the last lane's bytes end
    WSH_EACH_BIT (lane, access->lanes) {
        uint64_t address = access->addresses[lane], last_page = (address + access->size - 1) / WSH_PAGE_SIZE;
        if (address / WSH_PAGE_SIZE == told && last_page == told) continue;
        wsh_buffer *buffer = wsh_buffer_near(memory, address);
        listener.will_write(listener.context, buffer, address - buffer->address, access->size);
        if (is_one_page) return;
        told = last_page;
    }
}

wsh_memory *wsh_memory_copy(const wsh_memory *memory) {
    wsh_memory *copy = wsh_memory_new();
    for (const wsh_buffer *from = NULL; copy && (from = wsh_buffer_next(memory, from));) {
        copy->last_slot = (from->address >> WSH_BUFFER_SLOT_BITS) - 1;
        wsh_buffer *buffer = wsh_buffer_new(copy, from->size, from->name, NULL);
        if (!buffer) {
            wsh_memory_release(copy);
            return NULL;
        }
        memcpy(buffer->bytes, from->bytes, from->size);
        buffer->constant_size = from->constant_size;
    }
    return copy;
}

void wsh_memory_edited(wsh_memory *memory) { memory->edits++; }

wsh_buffer *wsh_buffer_at(const wsh_memory *memory, uint64_t address) {
    return wsh_memory_bytes(memory, address, 1) ? wsh_buffer_near(memory, address) : NULL;
}

wsh_buffer *wsh_buffer_next(const wsh_memory *memory, const wsh_buffer *previous) {
    size_t slot = previous ? (previous->address >> WSH_BUFFER_SLOT_BITS) + 1 : 0;
    while (slot < memory->slot_count && !memory->slots[slot]) slot++;
    return slot < memory->slot_count ? memory->slots[slot] : NULL;
}
