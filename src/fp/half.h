// f16 and bf16 to and from f32, for lane loops: every case is computed and one is selected, so that the
// compiler can vectorise them. A 16-bit value travels in the low half of a uint32_t. Denormals are kept.
#ifndef WSH_FP_HALF_H
#define WSH_FP_HALF_H

#include "base/bits.h"

enum {
    WSH_F32_INFINITY = 0x7f800000,
    WSH_F16_INFINITY = 0x7c00,
    WSH_F16_QUIET_BIT = 0x200,
    WSH_F16_EXTRA_BITS = 13,                 // that an f32 fraction has over an f16 one
    WSH_F16_REBIAS = (127 - 15) << 23,       // the difference of the biases, in an f32's exponent field
    WSH_F16_LEAST_NORMAL = (127 - 14) << 23, // 2^-14 as an f32
};

// A select that stays one: the compiler turns `?:` over float arithmetic into a branch.
WSH_INLINE uint32_t wsh_select(int condition, uint32_t if_true, uint32_t if_false) {
    uint32_t mask = -(uint32_t)(condition != 0);
    return (if_true & mask) | (if_false & ~mask);
}

// Exact; a signalling NaN stays one. The high half of `bits` is ignored.
WSH_INLINE float wsh_f16_to_f32(uint32_t bits) {
    int32_t magnitude = (int32_t)(bits & 0x7fff);
    uint32_t normal = ((uint32_t)magnitude << WSH_F16_EXTRA_BITS) + WSH_F16_REBIAS;
    uint32_t large = wsh_select(magnitude >= WSH_F16_INFINITY, normal + WSH_F16_REBIAS, normal);
    uint32_t denormal = wsh_f32_bits((float)magnitude * 0x1p-24F);
    return wsh_as_f32(wsh_select(magnitude < 0x400, denormal, large) | (bits & 0x8000) << 16);
}

// Picks among the candidates for an f16 result. A NaN keeps the top of its payload and is quieted.
WSH_INLINE uint32_t wsh_f16_assemble(uint32_t f32, uint32_t denormal, uint32_t normal) {
    int32_t magnitude = (int32_t)(f32 & INT32_MAX);
    uint32_t nan = WSH_F16_INFINITY | WSH_F16_QUIET_BIT | (f32 >> WSH_F16_EXTRA_BITS & 0x3ff);
    uint32_t number = wsh_select(magnitude < WSH_F16_LEAST_NORMAL, denormal, normal);
    return wsh_select(magnitude > WSH_F32_INFINITY, nan, number) | (f32 >> 16 & 0x8000);
}

// Rounds to nearest even.
WSH_INLINE uint32_t wsh_f32_to_f16(float value) {
    uint32_t bits = wsh_f32_bits(value), magnitude = bits & INT32_MAX;
    // The last place of 0.5 is 2^-24, so the host's addition rounds a denormal for us.
    uint32_t denormal = wsh_f32_bits(wsh_as_f32(magnitude) + 0.5F) - wsh_f32_bits(0.5F);
    uint32_t odd = magnitude >> WSH_F16_EXTRA_BITS & 1;
    uint32_t normal = (magnitude - WSH_F16_REBIAS + 0xfff + odd) >> WSH_F16_EXTRA_BITS;
    return wsh_f16_assemble(bits, denormal, WSH_MIN(normal, (uint32_t)WSH_F16_INFINITY));
}

WSH_INLINE uint32_t wsh_f32_to_f16_toward_zero(float value) {
    uint32_t bits = wsh_f32_bits(value), magnitude = bits & INT32_MAX;
    float small = wsh_as_f32(WSH_MIN(magnitude, (uint32_t)WSH_F16_LEAST_NORMAL));
    uint32_t normal = (magnitude - WSH_F16_REBIAS) >> WSH_F16_EXTRA_BITS;
    uint32_t limit = WSH_F16_INFINITY - (magnitude != WSH_F32_INFINITY);
    return wsh_f16_assemble(bits, (uint32_t)(int32_t)(small * 0x1p24F), WSH_MIN(normal, limit));
}

WSH_INLINE float wsh_bf16_to_f32(uint32_t bits) { return wsh_as_f32(bits << 16); }

// Rounds to nearest even. A NaN keeps the top of its payload and is quieted.
WSH_INLINE uint32_t wsh_f32_to_bf16(float value) {
    uint32_t bits = wsh_f32_bits(value);
    uint32_t rounded = (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
    return wsh_select((int32_t)(bits & INT32_MAX) > WSH_F32_INFINITY, bits >> 16 | 0x40, rounded);
}

#endif
