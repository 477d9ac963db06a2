// What M0 adds to the register numbers of a relative move, scalar or vector (RDNA4 7.11).
#ifndef WSH_EMU_INDEXING_H
#define WSH_EMU_INDEXING_H

#include "emu/state.h"

typedef enum wsh_indexing {
    WSH_INDEXES_NOTHING,
    WSH_INDEXES_SOURCE,
    WSH_INDEXES_DESTINATION,
    WSH_INDEXES_BOTH,
    WSH_INDEXES_EACH, // by a field of its own
} wsh_indexing;

typedef struct wsh_indexes {
    uint32_t source, destination;
} wsh_indexes;

WSH_INLINE wsh_indexes wsh_indexes_in_m0(uint32_t m0, wsh_indexing indexing) {
    switch (indexing) {
    case WSH_INDEXES_SOURCE: return (wsh_indexes){m0, 0};
    case WSH_INDEXES_DESTINATION: return (wsh_indexes){0, m0};
    case WSH_INDEXES_BOTH: return (wsh_indexes){m0, m0};
    case WSH_INDEXES_EACH: return (wsh_indexes){wsh_extract(m0, 0, 10), wsh_extract(m0, 16, 10)};
    default: return (wsh_indexes){0, 0};
    }
}

#endif
