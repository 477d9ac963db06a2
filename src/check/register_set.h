// All registers in one numbering, and ranges and sets of them.
#ifndef WSH_CHECK_REGISTER_SET_H
#define WSH_CHECK_REGISTER_SET_H

#include "emu/op.h"

// The scalar slots, and then these.
enum {
    WSH_FLAT_SCC = WSH_SLOT_NULL,
    WSH_FLAT_HARDWARE, // the 64 that s_setreg names; MODE is number 1
    WSH_FLAT_VGPR = WSH_FLAT_HARDWARE + 64,
    WSH_FLAT_AGPR = WSH_FLAT_VGPR + 1024,
    WSH_FLAT_COUNT = WSH_FLAT_AGPR + 256,
};

typedef struct wsh_range {
    uint16_t first, count; // at most 32
} wsh_range;

WSH_INLINE bool wsh_has_lanes(wsh_range range) { return range.first >= WSH_FLAT_VGPR; }

// The registers that are in both; the count is 0 if there are none.
WSH_INLINE wsh_range wsh_overlap(wsh_range a, wsh_range b) {
    int first = WSH_MAX(a.first, b.first), end = WSH_MIN(a.first + a.count, b.first + b.count);
    return (wsh_range){first, WSH_MAX(end - first, 0)};
}

// A range lies within two neighbouring words.
typedef struct wsh_register_set {
    uint32_t words[WSH_FLAT_COUNT / 32 + 2];
} wsh_register_set;

WSH_INLINE uint64_t wsh_range_bits(wsh_range range) {
    return ((UINT64_C(1) << range.count) - 1) << range.first % 32;
}

WSH_INLINE bool wsh_set_meets(const wsh_register_set *set, wsh_range range) {
    const uint32_t *words = set->words + range.first / 32;
    return (words[0] | (uint64_t)words[1] << 32) & wsh_range_bits(range);
}

WSH_INLINE void wsh_set_add(wsh_register_set *set, wsh_range range) {
    set->words[range.first / 32] |= wsh_range_bits(range);
    set->words[range.first / 32 + 1] |= wsh_range_bits(range) >> 32;
}

WSH_INLINE void wsh_set_remove(wsh_register_set *set, wsh_range range) {
    set->words[range.first / 32] &= ~wsh_range_bits(range);
    set->words[range.first / 32 + 1] &= ~wsh_range_bits(range) >> 32;
}

// Returns whether `into` grew.
static inline bool wsh_set_join(wsh_register_set *into, const wsh_register_set *from) {
    uint32_t added = 0;
    for (size_t i = 0; i < WSH_COUNT(into->words); i++) {
        added |= from->words[i] & ~into->words[i];
        into->words[i] |= from->words[i];
    }
    return added;
}

#endif
