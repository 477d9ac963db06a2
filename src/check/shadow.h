// An array that grows as far as it is touched, and reads as zeros beyond. A checker keeps all that it learns
// in these, so saving it is copying their used parts.
#ifndef WSH_CHECK_SHADOW_H
#define WSH_CHECK_SHADOW_H

#include "base/bits.h"

#include <stdbool.h>
#include <stddef.h>

// For the rare part of a hot function, whose registers and frame the common part should not pay for.
#define WSH_APART static __attribute__((noinline))

typedef struct wsh_shadow {
    void *data;
    size_t used, capacity; // in bytes; the capacity never shrinks
} wsh_shadow;

// Returns false when memory is short.
bool wsh_shadow_grow(wsh_shadow *shadow, size_t size);

// The data, of which at least `size` bytes are there to use; or null when memory is short.
WSH_INLINE void *wsh_shadow_reach(wsh_shadow *shadow, size_t size) {
    return size <= shadow->used || wsh_shadow_grow(shadow, size) ? shadow->data : NULL;
}

// Room for one more element at the end, which the caller must fill; or null when memory is short.
WSH_INLINE void *wsh_shadow_append(wsh_shadow *shadow, size_t size) {
    size_t used = shadow->used;
    if (used + size <= shadow->capacity)
        shadow->used += size;
    else if (!wsh_shadow_grow(shadow, used + size))
        return NULL;
    return (char *)shadow->data + used;
}

#endif
