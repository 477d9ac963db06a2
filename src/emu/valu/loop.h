// Loops over the lanes of a wave, in plain C for the compiler to vectorise. Only for lane_sources.
//
// A loop names the C types of its result and its three sources: (u64, u32, u64, u32). They are u16, i16, u32,
// i32, u64, i64, the host's f32 and f64, and for the result of a compare, mask. Its expressions see the
// sources `a`, `b` and `c`, with 16-bit ones promoted to 32 bits of the same signedness, and `lane_id` and
// `rules`.
#ifndef WSH_EMU_VALU_LOOP_H
#define WSH_EMU_VALU_LOOP_H

#include "emu/valu/lane.h"

#define U16 (u16, u16, u16, u16)
#define I16 (i16, i16, i16, i16)
#define U32 (u32, u32, u32, u32)
#define I32 (i32, i32, i32, i32)
#define U64 (u64, u64, u64, u64)
#define I64 (i64, i64, i64, i64)
#define F32 (f32, f32, f32, f32)
#define F64 (f64, f64, f64, f64)

#define WSH_LANE_TYPE(name, value_type, width, is_signed, from_bits, to_bits)                                \
    typedef value_type wsh_value_##name;                                                                     \
    enum { WSH_WIDTH_##name = (width), WSH_SIGNED_##name = (is_signed) };                                    \
    WSH_INLINE value_type wsh_from_bits_##name(uint64_t bits) { return from_bits; }                          \
    WSH_INLINE uint64_t wsh_to_bits_##name(value_type value) { return to_bits; }
WSH_LANE_TYPE(mask, bool, 1, false, bits, value)
WSH_LANE_TYPE(u16, uint32_t, 16, false, (uint16_t)bits, (uint16_t)value)
WSH_LANE_TYPE(i16, int32_t, 16, true, (int16_t)bits, (uint16_t)value)
WSH_LANE_TYPE(u32, uint32_t, 32, false, (uint32_t)bits, value)
WSH_LANE_TYPE(i32, int32_t, 32, true, (int32_t)bits, (uint32_t)value)
WSH_LANE_TYPE(u64, uint64_t, 64, false, bits, value)
WSH_LANE_TYPE(i64, int64_t, 64, true, (int64_t)bits, (uint64_t)value)
WSH_LANE_TYPE(f32, float, 32, true, wsh_as_f32((uint32_t)bits), wsh_f32_bits(value))
WSH_LANE_TYPE(f64, double, 64, true, wsh_as_f64(bits), wsh_f64_bits(value))

// Lanes are taken this many at a time, so that the compiler knows each loop's length.
enum { WSH_BLOCK = 32 };

// The halves of a register, seen as twice as many lanes.
typedef uint16_t __attribute__((may_alias)) wsh_half;

#define WSH_FOUR_BITS(low) 1U << (low), 2U << (low), 4U << (low), 8U << (low)
static const uint32_t wsh_lane_bit[WSH_BLOCK] = {
    WSH_FOUR_BITS(0),  WSH_FOUR_BITS(4),  WSH_FOUR_BITS(8),  WSH_FOUR_BITS(12),
    WSH_FOUR_BITS(16), WSH_FOUR_BITS(20), WSH_FOUR_BITS(24), WSH_FOUR_BITS(28),
};

WSH_INLINE uint64_t wsh_load_lane(const uint32_t *word, unsigned width, size_t lanes) {
    return width == 64 ? word[0] | (uint64_t)word[lanes] << 32 : word[0];
}

WSH_INLINE void wsh_store_lane(uint32_t *word, unsigned width, size_t lanes, uint64_t bits) {
    if (width > 1) word[0] = (uint32_t)bits;
    if (width == 64) word[lanes] = (uint32_t)(bits >> 32);
}

#define WSH_UNUSED __attribute__((unused))
#define WSH_SPREAD(...) __VA_ARGS__
#define WSH_APPLY(macro, ...) macro(__VA_ARGS__)

#define WSH_SOURCES(A, B, C, a_bits, b_bits, c_bits)                                                         \
    WSH_UNUSED const wsh_value_##A a = wsh_from_bits_##A(a_bits);                                            \
    WSH_UNUSED const wsh_value_##B b = wsh_from_bits_##B(b_bits);                                            \
    WSH_UNUSED const wsh_value_##C c = wsh_from_bits_##C(c_bits)

#define WSH_LOOP_HEAD(name)                                                                                  \
    uint64_t name(uint32_t *restrict out, const uint32_t *restrict in_a, const uint32_t *restrict in_b,      \
                  const uint32_t *restrict in_c, const wsh_lane_rules *shared_rules)

#define WSH_LOOP_BY_WORDS(D, A, B, C, result, flag)                                                          \
    const wsh_lane_rules own_rules = *shared_rules, *rules = &own_rules;                                     \
    const size_t lanes = rules->lanes;                                                                       \
    uint64_t flags = 0;                                                                                      \
    size_t first = 0;                                                                                        \
    do {                                                                                                     \
        uint32_t block_flags = 0;                                                                            \
        _Pragma("GCC ivdep") _Pragma("GCC unroll 4") for (size_t i = 0; i < WSH_BLOCK; i++) {                \
            const size_t lane_id = first + i;                                                                \
            WSH_SOURCES(A, B, C, wsh_load_lane(in_a + lane_id, WSH_WIDTH_##A, lanes),                        \
                        wsh_load_lane(in_b + lane_id, WSH_WIDTH_##B, lanes),                                 \
                        wsh_load_lane(in_c + lane_id, WSH_WIDTH_##C, lanes));                                \
            const wsh_value_##D d = (wsh_value_##D)(result);                                                 \
            wsh_store_lane(out + lane_id, WSH_WIDTH_##D, lanes, wsh_to_bits_##D(d));                         \
            block_flags |= wsh_lane_bit[i] & -(uint32_t)(bool)(flag);                                        \
        }                                                                                                    \
        flags |= (uint64_t)block_flags << first;                                                             \
        first += WSH_BLOCK;                                                                                  \
    } while (first < lanes);                                                                                 \
    return flags

#define WSH_LOOP_BY_HALVES(D, A, B, C, result)                                                               \
    const wsh_lane_rules own_rules = *shared_rules, *rules = &own_rules;                                     \
    for (size_t first = 0; first < 2 * rules->lanes; first += 2 * WSH_BLOCK) {                               \
        _Pragma("GCC unroll 4") for (size_t i = 0; i < 2 * WSH_BLOCK; i++) {                                 \
            WSH_UNUSED const size_t lane_id = (first + i) / 2;                                               \
            WSH_SOURCES(A, B, C, ((const wsh_half *)in_a)[first + i], ((const wsh_half *)in_b)[first + i],   \
                        ((const wsh_half *)in_c)[first + i]);                                                \
            ((wsh_half *)out)[first + i] = (uint16_t)wsh_to_bits_##D((wsh_value_##D)(result));               \
        }                                                                                                    \
    }                                                                                                        \
    return 0

// Defines a wsh_lane_loop. `flag` is the lane's bit of what it returns, and also sees the result, `d`.
#define LOOP(name, types, result, flag)                                                                      \
    static WSH_LOOP_HEAD(name) { WSH_APPLY(WSH_LOOP_BY_WORDS, WSH_SPREAD types, result, flag); }

// A loop that flags no lane. When all its types have 16 bits it does both halves, so it suits a packed
// opcode.
#define PLAIN_LOOP(name, types, result) WSH_APPLY(WSH_PLAIN_LOOP, name, WSH_SPREAD types, result)
#define WSH_PLAIN_LOOP(name, D, A, B, C, result)                                                             \
    static WSH_LOOP_HEAD(name) {                                                                             \
        if ((WSH_WIDTH_##D | WSH_WIDTH_##A | WSH_WIDTH_##B | WSH_WIDTH_##C) == 16) {                         \
            WSH_LOOP_BY_HALVES(D, A, B, C, result);                                                          \
        }                                                                                                    \
        WSH_LOOP_BY_WORDS(D, A, B, C, result, false);                                                        \
    }

#endif
