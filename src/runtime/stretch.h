// How far a wave can run before the other waves of its group could notice. A stretch is a straight line of
// instructions that write nothing shared. It ends after a branch, or before a store, a barrier or the wave's
// end.
#ifndef WSH_RUNTIME_STRETCH_H
#define WSH_RUNTIME_STRETCH_H

#include "loader/module.h"

typedef struct wsh_stretch {
    uint32_t length;     // in instructions; 0 where other waves could notice the first
    uint32_t end : 29;   // the dword after it, from the start of the code
    uint32_t dwords : 3; // of its first instruction; 0 until that has been decoded
} wsh_stretch;

// The stretches of a module's code, found as they are reached. It serves one thread.
typedef struct wsh_stretches {
    const wsh_target *target;
    const uint8_t *bytes;
    uint64_t address, size;
    wsh_stretch *by_dword; // release with free()
} wsh_stretches;

wsh_status wsh_stretches_prepare(wsh_stretches *stretches, const wsh_module *module, const wsh_target *target,
                                 wsh_diag *diag);

void wsh_stretches_find(wsh_stretches *stretches, uint32_t dword);

WSH_INLINE wsh_stretch wsh_stretch_at(wsh_stretches *stretches, uint64_t address) {
    uint64_t offset = address - stretches->address;
    if (offset >= stretches->size) return (wsh_stretch){.dwords = 1};
    if (!stretches->by_dword[offset / 4].dwords) wsh_stretches_find(stretches, offset / 4);
    return stretches->by_dword[offset / 4];
}

WSH_INLINE uint64_t wsh_stretch_end(const wsh_stretches *stretches, wsh_stretch stretch) {
    return stretches->address + 4 * (uint64_t)stretch.end;
}

// It counts no further than `most`.
unsigned wsh_instructions_between(wsh_stretches *stretches, uint64_t start, uint64_t end, unsigned most);

#endif
