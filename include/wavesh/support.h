// Threads and random bits as the library uses them, for a program that shares out work of its own.
#ifndef WAVESH_SUPPORT_H
#define WAVESH_SUPPORT_H

#include <wavesh/diag.h>

enum { WSH_MAX_THREADS = 256 };

// `wanted` within 1 to WSH_MAX_THREADS, or for 0 the number of cores that this process may use.
WSH_API unsigned wsh_thread_count(unsigned wanted);

// Seeded random bits: Steele, Lea and Flood's SplitMix64. Any draw can be computed without the ones before
// it, so work can be split among threads and stay repeatable.
static inline uint64_t wsh_random_at(uint64_t seed, uint64_t index) {
    uint64_t bits = seed + (index + 1) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

#endif
