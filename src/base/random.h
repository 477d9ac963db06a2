// Seeded random bits: Steele, Lea and Flood's SplitMix64. Any draw can be computed without the ones before
// it, so work can be split among threads and stay repeatable.
#ifndef WSH_BASE_RANDOM_H
#define WSH_BASE_RANDOM_H

#include <stdint.h>

static inline uint64_t wsh_random_at(uint64_t seed, uint64_t index) {
    uint64_t bits = seed + (index + 1) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

typedef struct wsh_random {
    uint64_t seed, index;
} wsh_random;

static inline uint64_t wsh_random_next(wsh_random *random) {
    return wsh_random_at(random->seed, random->index++);
}

#endif
