// The offset of ds_swizzle_b32, which says where each of 32 lanes reads (RDNA4 16.15).
#ifndef WSH_ISA_SWIZZLE_H
#define WSH_ISA_SWIZZLE_H

#include "base/bits.h"
#include "isa/isa.h"

// Each is the least offset of its mode.
typedef enum wsh_swizzle_mode {
    WSH_SWIZZLE_MASKS = 0,
    WSH_SWIZZLE_QUAD = 0x8000,
    WSH_SWIZZLE_ROTATE = 0xc000,
    WSH_SWIZZLE_FFT = 0xe000,
} wsh_swizzle_mode;

// Each mode uses only some members. They share bits of the offset.
typedef struct wsh_swizzle {
    wsh_swizzle_mode mode;
    uint32_t and_mask, or_mask, xor_mask; // a lane reads (lane & and_mask | or_mask) ^ xor_mask
    uint32_t quad;                        // two bits for each lane of a quad
    uint32_t kept;                        // the bits of a lane's number that a rotation or an FFT keeps
    uint32_t count, goes_right;           // of a rotation
} wsh_swizzle;

enum { WSH_SWIZZLE_LANE_BITS = 5 };

WSH_INLINE wsh_swizzle wsh_swizzle_of(const wsh_target *target, uint32_t offset) {
    enum { BITS = WSH_SWIZZLE_LANE_BITS };
    uint32_t low = wsh_extract(offset, 0, BITS), middle = wsh_extract(offset, BITS, BITS),
             high = wsh_extract(offset, 2 * BITS, BITS);
    if (offset < WSH_SWIZZLE_QUAD)
        return (wsh_swizzle){WSH_SWIZZLE_MASKS, .and_mask = low, .or_mask = middle, .xor_mask = high};
    if (offset < WSH_SWIZZLE_ROTATE || !wsh_has(target, swizzle_rotate))
        return (wsh_swizzle){WSH_SWIZZLE_QUAD, .quad = offset & UINT8_MAX};
    if (offset >= WSH_SWIZZLE_FFT) return (wsh_swizzle){WSH_SWIZZLE_FFT, .kept = low};
    return (wsh_swizzle){WSH_SWIZZLE_ROTATE, .kept = low, .count = middle, .goes_right = high & 1};
}

// The members that the mode does not use must be 0.
WSH_INLINE uint32_t wsh_swizzle_bits(wsh_swizzle swizzle) {
    return swizzle.mode | swizzle.quad | swizzle.and_mask | swizzle.kept |
           (swizzle.or_mask | swizzle.count) << WSH_SWIZZLE_LANE_BITS |
           (swizzle.xor_mask | swizzle.goes_right) << 2 * WSH_SWIZZLE_LANE_BITS;
}

#endif
