// Global memory: buffers at addresses of their own, with nothing in between, so a stray access faults.
#ifndef WAVESH_MEMORY_H
#define WAVESH_MEMORY_H

#include <wavesh/wave.h>

typedef struct wsh_memory wsh_memory;

#define WSH_MAX_BUFFER_SIZE (UINT64_C(4) << 30)
#define WSH_MAX_MEMORY_SIZE (UINT64_C(16) << 30) // all the buffers of one memory together
enum { WSH_MAX_BUFFERS = 16000, WSH_MAX_BUFFER_NAME = 64 };

// It belongs to its memory. `bytes` may be read and written whenever no kernel is running.
typedef struct wsh_buffer {
    uint64_t address, size;
    uint8_t *bytes;
    uint64_t constant_size;         // how many of its first bytes a kernel may only read
    char name[WSH_MAX_BUFFER_NAME]; // for messages; may be empty
} wsh_buffer;

// The memory that a wave's global, flat, buffer and scalar accesses reach.
WSH_API wsh_memory *wsh_wave_memory(const wsh_wave *wave);

// Makes the wave use another memory, such as a module's or another wave's. A memory lasts while it has a
// user.
WSH_API void wsh_wave_set_memory(wsh_wave *wave, wsh_memory *memory);

// Makes the caller a user of the memory, and ends that. The last release frees it and its buffers.
WSH_API wsh_memory *wsh_memory_retain(wsh_memory *memory);
WSH_API void wsh_memory_release(wsh_memory *memory);

WSH_API uint64_t wsh_memory_size(const wsh_memory *memory); // of all its buffers

// Gives the wave a copy of its memory, with the same addresses, so that others' writes no longer reach it.
WSH_API wsh_status wsh_wave_copy_memory(wsh_wave *wave, wsh_diag *diag);

// A buffer filled with zeros. `name` may be null.
WSH_API wsh_buffer *wsh_buffer_new(wsh_memory *memory, uint64_t size, const char *name, wsh_diag *diag);
WSH_API void wsh_buffer_free(wsh_memory *memory, wsh_buffer *buffer);

// Takes a buffer out of the address space. It can still be read, and is still to be freed.
WSH_API void wsh_buffer_unmap(wsh_memory *memory, wsh_buffer *buffer);

// In place of wsh_buffer_free, for a buffer that is still in use: it is freed once it is unmapped.
WSH_API void wsh_buffer_abandon(wsh_memory *memory, wsh_buffer *buffer);

// The four dwords of a descriptor with which buffer instructions reach `size` plain bytes at `address`.
WSH_API void wsh_buffer_descriptor(const wsh_target *target, uint64_t address, uint32_t size,
                                   uint32_t words[4]);

// Those of the descriptor through which buffer instructions reach each lane's scratch.
WSH_API void wsh_scratch_descriptor(const wsh_target *target, uint32_t words[4]);

// Call this after writing to a buffer's bytes, so that a debugger's history does not replay over the change.
WSH_API void wsh_memory_edited(wsh_memory *memory);

// The buffer that holds `address`, or null.
WSH_API wsh_buffer *wsh_buffer_at(const wsh_memory *memory, uint64_t address);

// The buffers in address order: the first for a null `previous`, and null after the last.
WSH_API wsh_buffer *wsh_buffer_next(const wsh_memory *memory, const wsh_buffer *previous);

typedef enum wsh_space { WSH_SPACE_GLOBAL, WSH_SPACE_LDS, WSH_SPACE_SCRATCH, WSH_SPACE_COUNT } wsh_space;

WSH_API const char *wsh_space_name(wsh_space space); // "global", "lds" or "scratch"

WSH_API uint32_t wsh_wave_lds_size(const wsh_wave *wave); // of its work-group, in bytes

// The `size` bytes at `address` as a wave sees them, to read or to write, or null if they are not all there.
// Only scratch depends on `lane`. A global address may also be a flat one that reaches LDS or scratch.
WSH_API uint8_t *wsh_wave_bytes(wsh_wave *wave, wsh_space space, unsigned lane, uint64_t address,
                                uint64_t size, wsh_diag *diag);

#endif
