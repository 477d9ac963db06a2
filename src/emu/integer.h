// The integer operations that the scalar and the vector ALU share. `explain` shows an opcode's expression as
// it is written, so these have the plain names that a reader would expect there.
#ifndef WSH_EMU_INTEGER_H
#define WSH_EMU_INTEGER_H

#include "base/bits.h"

#define min(a, b) WSH_MIN(a, b)
#define max(a, b) WSH_MAX(a, b)
#define limit(value, low, high) min(max(value, low), high)
#define median(a, b, c) max(min(a, b), min(max(a, b), c))

WSH_INLINE uint32_t count_ones(uint64_t value) { return (uint32_t)__builtin_popcountll(value); }

// These three give -1 when they run off the end of the value.
WSH_INLINE int32_t trailing_zeros(uint64_t value) { return value ? __builtin_ctzll(value) : -1; }

WSH_INLINE int32_t leading_zeros(uint64_t value, int width) {
    return value ? __builtin_clzll(value) - (64 - width) : -1;
}

WSH_INLINE int32_t leading_signs(int64_t value, int width) {
    return leading_zeros((uint64_t)(value < 0 ? ~value : value), width);
}

WSH_INLINE uint32_t reverse(uint32_t value) {
    value = (value & 0x55555555) << 1 | (value >> 1 & 0x55555555);
    value = (value & 0x33333333) << 2 | (value >> 2 & 0x33333333);
    value = (value & 0x0f0f0f0f) << 4 | (value >> 4 & 0x0f0f0f0f);
    return __builtin_bswap32(value);
}

WSH_INLINE uint32_t pack(uint32_t low, uint32_t high) { return (low & 0xffff) | high << 16; }

// v_prng_b32's shift register, which stochastic conversions also step.
WSH_INLINE uint32_t next_random(uint32_t value) { return value << 1 ^ (value >> 31) * 197; }

#endif
