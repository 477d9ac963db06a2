// Bit fields, and floats as their bits.
#ifndef WSH_BASE_BITS_H
#define WSH_BASE_BITS_H

#include <stdint.h>

#define WSH_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define WSH_MIN(a, b) ((a) < (b) ? (a) : (b))
#define WSH_MAX(a, b) ((a) > (b) ? (a) : (b))
#define WSH_INLINE static inline __attribute__((always_inline))
#define WSH_UNUSED __attribute__((unused))

// `width` ones, for a width of 0 to 64.
WSH_INLINE uint64_t wsh_ones(unsigned width) { return width >= 64 ? UINT64_MAX : (UINT64_C(1) << width) - 1; }

WSH_INLINE uint64_t wsh_extract(uint64_t value, unsigned low, unsigned width) {
    return value >> low & wsh_ones(width);
}

WSH_INLINE uint64_t wsh_deposit(uint64_t value, unsigned low, unsigned width, uint64_t field) {
    return (value & ~(wsh_ones(width) << low)) | (field & wsh_ones(width)) << low;
}

// The low `width` bits as a two's complement number, for a width of 1 to 64.
WSH_INLINE int64_t wsh_sign_extend(uint64_t value, unsigned width) {
    return (int64_t)(value << (64 - width)) >> (64 - width);
}

// The bits of `value` under `mask`, which need not be neighbours, as one number.
static inline unsigned wsh_gather_bits(uint32_t value, uint32_t mask) {
    unsigned part = 0;
    for (unsigned place = 0; mask; mask &= mask - 1)
        part |= (unsigned)((value & mask & -mask) != 0) << place++;
    return part;
}

// The reverse of wsh_gather_bits.
static inline uint32_t wsh_scatter_bits(uint32_t value, uint32_t mask, unsigned part) {
    for (; mask; mask &= mask - 1, part >>= 1)
        value = part & 1 ? value | (mask & -mask) : value & ~(mask & -mask);
    return value;
}

// Runs a statement with `bit` as the number of each set bit of `mask`, lowest first.
#define WSH_EACH_BIT(bit, mask)                                                                              \
    for (uint64_t bit##_left = (mask), bit = 0;                                                              \
         bit##_left && (bit = (uint64_t)__builtin_ctzll(bit##_left), 1); bit##_left &= bit##_left - 1)

#define WSH_BIT_CAST(name, to, from)                                                                         \
    WSH_INLINE to name(from value) {                                                                         \
        union {                                                                                              \
            from in;                                                                                         \
            to out;                                                                                          \
        } cast = {value};                                                                                    \
        return cast.out;                                                                                     \
    }
WSH_BIT_CAST(wsh_as_f32, float, uint32_t)
WSH_BIT_CAST(wsh_f32_bits, uint32_t, float)
WSH_BIT_CAST(wsh_as_f64, double, uint64_t)
WSH_BIT_CAST(wsh_f64_bits, uint64_t, double)

#endif
