// The functions of src/isa/functions.txt on integers that are written in C. Both ALUs use them.
#ifndef WSH_EMU_INTEGER_H
#define WSH_EMU_INTEGER_H

#include "base/bits.h"

WSH_INLINE uint32_t wsh_formula_count_ones(uint64_t value) { return (uint32_t)__builtin_popcountll(value); }

WSH_INLINE int32_t wsh_formula_trailing_zeros(uint64_t value) { return value ? __builtin_ctzll(value) : -1; }

WSH_INLINE int32_t wsh_formula_leading_zeros(uint64_t value, int width) {
    return value ? __builtin_clzll(value) - (64 - width) : -1;
}

WSH_INLINE uint32_t wsh_formula_reverse(uint32_t value) {
    value = (value & 0x55555555) << 1 | (value >> 1 & 0x55555555);
    value = (value & 0x33333333) << 2 | (value >> 2 & 0x33333333);
    value = (value & 0x0f0f0f0f) << 4 | (value >> 4 & 0x0f0f0f0f);
    return __builtin_bswap32(value);
}

// For lane loops, where 128 bits would not vectorise.
WSH_INLINE int64_t wsh_saturated_sum(int64_t x, int64_t y) {
    const int64_t sum = (int64_t)((uint64_t)x + (uint64_t)y), limit = (x < 0 ? -1 : 0) ^ INT64_MAX;
    return ((sum ^ x) & (sum ^ y)) < 0 ? limit : sum;
}

#endif
