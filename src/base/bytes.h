// Numbers in memory order, which is little-endian whatever the host is.
#ifndef WSH_BASE_BYTES_H
#define WSH_BASE_BYTES_H

#include <stddef.h>
#include <stdint.h>

static inline uint32_t wsh_load_word(const uint8_t *bytes) {
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static inline void wsh_store_integer(uint8_t *bytes, size_t size, uint64_t value) {
#pragma GCC unroll 8
    for (size_t i = 0; i < size; i++) bytes[i] = (uint8_t)(value >> 8 * i);
}

#endif
