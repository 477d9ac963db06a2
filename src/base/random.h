// A sequence of seeded random bits.
#ifndef WSH_BASE_RANDOM_H
#define WSH_BASE_RANDOM_H

#include <wavesh/support.h>

typedef struct wsh_random {
    uint64_t seed, index;
} wsh_random;

static inline uint64_t wsh_random_next(wsh_random *random) {
    return wsh_random_at(random->seed, random->index++);
}

#endif
