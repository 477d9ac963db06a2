// The address space. Each buffer starts a slot of its own, twice the largest buffer in size, so finding one
// is a shift and an index, and no 32-bit offset from one buffer reaches another. Slot 0 stays empty for null.
#ifndef WSH_EMU_MEMORY_MEMORY_H
#define WSH_EMU_MEMORY_MEMORY_H

#include "base/bits.h"
#include "emu/memory/pages.h"

#include <pthread.h>
#include <stdatomic.h>
#include <wavesh/memory.h>

enum { WSH_BUFFER_SLOT_BITS = 33 };

// A buffer lasts while it is mapped, has an owner, or is part of a moment.
typedef struct wsh_kept_buffer {
    wsh_buffer buffer;
    bool is_abandoned;
    size_t moments;
    wsh_pages pages; // of those moments
    struct wsh_kept_buffer *next_unmapped;
} wsh_kept_buffer;

WSH_INLINE wsh_kept_buffer *wsh_as_kept(wsh_buffer *buffer) { return (wsh_kept_buffer *)buffer; }

struct wsh_memory {
    wsh_buffer **slots;
    size_t slot_count;
    size_t last_slot; // the one filled last; a freed slot is reused late, so that a stale pointer faults
    uint64_t size;
    uint64_t edits; // goes up when the host makes, frees or changes a buffer
    atomic_uint users;
    wsh_kept_buffer *unmapped;

    size_t moments;
    pthread_mutex_t pages_lock; // work-groups store from several threads
    bool has_lost_pages;        // memory was short, so no moment can be restored

    // Optional, for the plain code alone: gives the bytes of every space, at any address, or null for a
    // fault.
    uint8_t *(*stand_in)(void *context, wsh_space space, unsigned lane, uint64_t address, uint64_t size);
    void *context;
};

// Returns a memory with one user, or null when memory is short.
wsh_memory *wsh_memory_new(void);

// A memory with one user and the same buffers at the same addresses, or null when memory is short.
wsh_memory *wsh_memory_copy(const wsh_memory *memory);

// Gives a buffer new bytes, all zero, at the same address.
wsh_status wsh_buffer_resize(wsh_memory *memory, wsh_buffer *buffer, uint64_t size, wsh_diag *diag);

// Maps a buffer again, unless it is mapped. Its slot must be free.
void wsh_buffer_map(wsh_memory *memory, wsh_kept_buffer *kept);

// Frees a buffer, if nothing keeps it any longer.
void wsh_buffer_collect(wsh_memory *memory, wsh_kept_buffer *kept);

// Tells a listener of the pages that a store or an atomic in global memory is about to write.
struct wsh_access;
void wsh_tell_of_store(const wsh_memory *memory, const struct wsh_access *access,
                       wsh_write_listener listener);

// The listener that keeps a memory's moments.
wsh_write_listener wsh_moments_listener(wsh_memory *memory);

// The buffer whose slot `address` is in, though perhaps past its end; or null.
WSH_INLINE wsh_buffer *wsh_buffer_near(const wsh_memory *memory, uint64_t address) {
    uint64_t slot = address >> WSH_BUFFER_SLOT_BITS;
    return slot < memory->slot_count ? memory->slots[slot] : NULL;
}

WSH_INLINE bool wsh_buffer_is_mapped(const wsh_memory *memory, const wsh_buffer *buffer) {
    return wsh_buffer_near(memory, buffer->address) == buffer;
}

// The host's copy of `size` bytes of global memory, or null unless one buffer holds them all.
WSH_INLINE uint8_t *wsh_memory_bytes(const wsh_memory *memory, uint64_t address, uint64_t size) {
    const wsh_buffer *buffer = wsh_buffer_near(memory, address);
    if (!buffer || size > buffer->size || address - buffer->address > buffer->size - size) return NULL;
    return buffer->bytes + (address - buffer->address);
}

#endif
