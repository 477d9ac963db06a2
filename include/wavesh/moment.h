// A wave and its global memory as they once were: what an undo needs. A moment shares each page of memory
// with the present until that is written, so its cost does not depend on the size of the buffers.
#ifndef WAVESH_MOMENT_H
#define WAVESH_MOMENT_H

#include <wavesh/memory.h>

typedef struct wsh_moment wsh_moment;

// While a memory has moments, the host must call wsh_buffer_will_write before it writes to a buffer's bytes.
WSH_API wsh_moment *wsh_moment_new(const wsh_wave *wave, wsh_diag *diag);
WSH_API void wsh_moment_free(wsh_moment *moment);
WSH_API void wsh_buffer_will_write(wsh_memory *memory, wsh_buffer *buffer, uint64_t offset, uint64_t size);

// Brings back the registers, LDS, scratch and memory. Buffers that were made since are unmapped, and their
// addresses are given out again; those that were freed or unmapped since are mapped again.
WSH_API wsh_status wsh_moment_restore(const wsh_moment *moment, wsh_wave *wave, wsh_diag *diag);

// Its registers, LDS and scratch. This wave's global memory is the present one.
WSH_API const wsh_wave *wsh_moment_wave(const wsh_moment *moment);

// At most the bytes of global memory that it keeps and the present lacks.
WSH_API uint64_t wsh_moment_size(const wsh_moment *moment);

// Whether no register and no byte differs, and no buffer was made between them.
WSH_API bool wsh_moments_are_equal(const wsh_moment *earlier, const wsh_moment *later);

// Bytes of one page, from the first dword that differs to the last.
typedef struct wsh_memory_change {
    wsh_space space;
    unsigned lane; // for scratch
    uint64_t address;
    size_t size;
    const uint8_t *earlier, *later;
} wsh_memory_change;

typedef struct wsh_change_sink {
    void (*take)(void *context, const wsh_memory_change *change);
    void *context;
} wsh_change_sink;

// For two moments of one wave: where LDS, scratch and the buffers that both have differ, in no order.
WSH_API void wsh_moment_changes(const wsh_moment *earlier, const wsh_moment *later, wsh_change_sink sink);

#endif
