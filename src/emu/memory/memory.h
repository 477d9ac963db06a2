// The address space. Each buffer starts a slot of its own, twice the largest buffer in size, so finding one
// is a shift and an index, and no 32-bit offset from one buffer reaches another. Slot 0 stays empty for null.
#ifndef WSH_EMU_MEMORY_MEMORY_H
#define WSH_EMU_MEMORY_MEMORY_H

#include "base/bits.h"

#include <stdatomic.h>
#include <wavesh/memory.h>

enum { WSH_BUFFER_SLOT_BITS = 33 };

struct wsh_memory {
    wsh_buffer **slots;
    size_t slot_count;
    size_t last_slot; // the one filled last; a freed slot is reused late, so that a stale pointer faults
    uint64_t size;
    uint64_t edits; // goes up when the host makes, frees or changes a buffer
    atomic_uint users;
};

// Returns a memory with one user, or null when memory is short. The last release frees it and its buffers.
wsh_memory *wsh_memory_new(void);
wsh_memory *wsh_memory_retain(wsh_memory *memory);
void wsh_memory_release(wsh_memory *memory);

// A memory with one user and the same buffers at the same addresses, or null when memory is short.
wsh_memory *wsh_memory_copy(const wsh_memory *memory);

// Gives a buffer new bytes, all zero, at the same address.
wsh_status wsh_buffer_resize(wsh_memory *memory, wsh_buffer *buffer, uint64_t size, wsh_diag *diag);

// The buffer whose slot `address` is in, though perhaps past its end; or null.
WSH_INLINE wsh_buffer *wsh_buffer_near(const wsh_memory *memory, uint64_t address) {
    uint64_t slot = address >> WSH_BUFFER_SLOT_BITS;
    return slot < memory->slot_count ? memory->slots[slot] : NULL;
}

// The host's copy of `size` bytes of global memory, or null unless one buffer holds them all.
WSH_INLINE uint8_t *wsh_memory_bytes(const wsh_memory *memory, uint64_t address, uint64_t size) {
    const wsh_buffer *buffer = wsh_buffer_near(memory, address);
    if (!buffer || size > buffer->size || address - buffer->address > buffer->size - size) return NULL;
    return buffer->bytes + (address - buffer->address);
}

#endif
