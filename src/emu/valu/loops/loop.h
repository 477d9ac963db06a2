// Loops over the lanes of a wave, in plain C for the compiler to vectorise. Only for lane_sources.
//
// A loop names the C types of its result and its three sources: (u64, u32, u64, u32). They are u16, i16, u32,
// i32, u64, i64, the host's f32 and f64, and for the result of a compare, mask. Its expressions see the
// sources `a`, `b` and `c`, with 16-bit ones promoted to 32 bits of the same signedness, and `lane_id` and
// `rules`.
#ifndef WSH_EMU_VALU_LOOPS_LOOP_H
#define WSH_EMU_VALU_LOOPS_LOOP_H

#include "emu/valu/lane.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

#define U16 (u16, u16, u16, u16)
#define I16 (i16, i16, i16, i16)
#define U32 (u32, u32, u32, u32)
#define I32 (i32, i32, i32, i32)
#define U64 (u64, u64, u64, u64)
#define I64 (i64, i64, i64, i64)
#define F32 (f32, f32, f32, f32)
#define F64 (f64, f64, f64, f64)

#define WSH_LANE_TYPE(name, value_type, width, from_bits, to_bits)                                           \
    typedef value_type wsh_value_##name;                                                                     \
    enum { WSH_WIDTH_##name = (width) };                                                                     \
    WSH_INLINE value_type wsh_from_bits_##name(uint64_t bits) { return from_bits; }                          \
    WSH_INLINE uint64_t wsh_to_bits_##name(value_type value) { return to_bits; }
WSH_LANE_TYPE(mask, bool, 1, bits, value)
WSH_LANE_TYPE(u16, uint32_t, 16, (uint16_t)bits, (uint16_t)value)
WSH_LANE_TYPE(i16, int32_t, 16, (int16_t)bits, (uint16_t)value)
WSH_LANE_TYPE(u32, uint32_t, 32, (uint32_t)bits, value)
WSH_LANE_TYPE(i32, int32_t, 32, (int32_t)bits, (uint32_t)value)
WSH_LANE_TYPE(u64, uint64_t, 64, bits, value)
WSH_LANE_TYPE(i64, int64_t, 64, (int64_t)bits, (uint64_t)value)
WSH_LANE_TYPE(f32, float, 32, wsh_as_f32((uint32_t)bits), wsh_f32_bits(value))
WSH_LANE_TYPE(f64, double, 64, wsh_as_f64(bits), wsh_f64_bits(value))

// Lanes are taken this many at a time, so that the compiler knows each loop's length.
enum { WSH_BLOCK = 32 };

// The halves of a register, seen as twice as many lanes.
typedef uint16_t __attribute__((may_alias)) wsh_half;

#define WSH_FOUR_BITS(low) 1U << (low), 2U << (low), 4U << (low), 8U << (low)
static const uint32_t wsh_lane_bit[WSH_BLOCK] = {
    WSH_FOUR_BITS(0),  WSH_FOUR_BITS(4),  WSH_FOUR_BITS(8),  WSH_FOUR_BITS(12),
    WSH_FOUR_BITS(16), WSH_FOUR_BITS(20), WSH_FOUR_BITS(24), WSH_FOUR_BITS(28),
};

// A bit for each of a block's flags, which are all ones or zero.
WSH_INLINE uint32_t wsh_gather_flags(const uint32_t flags[WSH_BLOCK]) {
#ifdef __AVX2__
    // Compilers do not find this. Packing works within each 128 bits, so it leaves the lanes shuffled.
    const __m256i *quarters = (const __m256i *)flags;
    const __m256i low = _mm256_packs_epi32(_mm256_loadu_si256(quarters), _mm256_loadu_si256(quarters + 1));
    const __m256i high =
        _mm256_packs_epi32(_mm256_loadu_si256(quarters + 2), _mm256_loadu_si256(quarters + 3));
    const __m256i in_order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
    return _mm256_movemask_epi8(_mm256_permutevar8x32_epi32(_mm256_packs_epi16(low, high), in_order));
#else
    uint32_t bits = 0;
    for (size_t i = 0; i < WSH_BLOCK; i++) bits |= flags[i] & wsh_lane_bit[i];
    return bits;
#endif
}

WSH_INLINE uint64_t wsh_load_lane(const uint32_t *word, unsigned width, size_t lanes) {
    return width == 64 ? word[0] | (uint64_t)word[lanes] << 32 : word[0];
}

WSH_INLINE void wsh_store_lane(uint32_t *word, unsigned width, size_t lanes, uint64_t bits) {
    if (width > 1) word[0] = (uint32_t)bits;
    if (width == 64) word[lanes] = (uint32_t)(bits >> 32);
}

#define WSH_SPREAD(...) __VA_ARGS__
#define WSH_APPLY(macro, ...) macro(__VA_ARGS__)

#define WSH_SOURCES(A, B, C, a_bits, b_bits, c_bits)                                                         \
    WSH_UNUSED const wsh_value_##A a = wsh_from_bits_##A(a_bits);                                            \
    WSH_UNUSED const wsh_value_##B b = wsh_from_bits_##B(b_bits);                                            \
    WSH_UNUSED const wsh_value_##C c = wsh_from_bits_##C(c_bits)

// Runs the statement after it with `at` as the index of each word, or each half, of `count` lanes.
#define WSH_EACH_LANE(count) WSH_EACH_BLOCK(count, WSH_BLOCK) WSH_EACH_IN_BLOCK(WSH_BLOCK)
#define WSH_EACH_HALF(count) WSH_EACH_BLOCK(2 * (count), 2 * WSH_BLOCK) WSH_EACH_IN_BLOCK(2 * WSH_BLOCK)
#define WSH_EACH_BLOCK(count, size) for (size_t first = 0; first == 0 || first < (count); first += (size))
#define WSH_EACH_IN_BLOCK(size) WSH_VECTORISE for (size_t i = 0, at = first; i < (size); i++, at++)

// The copy tells the compiler that no store changes the rules.
#define WSH_LOOP_HEAD(name)                                                                                  \
    static uint64_t name(uint32_t *out, const uint32_t *in_a, const uint32_t *in_b, const uint32_t *in_c,    \
                         const wsh_lane_rules *shared_rules, size_t lanes) {                                 \
        WSH_UNUSED const wsh_lane_rules own_rules = *shared_rules, *rules = &own_rules;

#define WSH_LOOP_BY_WORDS(D, A, B, C, result, can_flag, flag)                                                \
    uint64_t flags = 0;                                                                                      \
    WSH_EACH_BLOCK(lanes, WSH_BLOCK) {                                                                       \
        uint32_t flagged[WSH_BLOCK];                                                                         \
        WSH_EACH_IN_BLOCK(WSH_BLOCK) {                                                                       \
            WSH_UNUSED const size_t lane_id = at;                                                            \
            WSH_SOURCES(A, B, C, wsh_load_lane(in_a + at, WSH_WIDTH_##A, lanes),                             \
                        wsh_load_lane(in_b + at, WSH_WIDTH_##B, lanes),                                      \
                        wsh_load_lane(in_c + at, WSH_WIDTH_##C, lanes));                                     \
            const wsh_value_##D d = (wsh_value_##D)(result);                                                 \
            wsh_store_lane(out + at, WSH_WIDTH_##D, lanes, wsh_to_bits_##D(d));                              \
            flagged[i] = -(uint32_t)(bool)(flag);                                                            \
        }                                                                                                    \
        if (can_flag) flags |= (uint64_t)wsh_gather_flags(flagged) << first;                                 \
    }                                                                                                        \
    return flags

#define WSH_LOOP_BY_HALVES(D, A, B, C, result, flag)                                                         \
    uint16_t flagged = 0;                                                                                    \
    WSH_EACH_HALF(lanes) {                                                                                   \
        WSH_UNUSED const size_t lane_id = at / 2;                                                            \
        WSH_SOURCES(A, B, C, ((const wsh_half *)in_a)[at], ((const wsh_half *)in_b)[at],                     \
                    ((const wsh_half *)in_c)[at]);                                                           \
        const wsh_value_##D d = (wsh_value_##D)(result);                                                     \
        ((wsh_half *)out)[at] = (uint16_t)wsh_to_bits_##D(d);                                                \
        flagged |= (uint16_t)-(bool)(flag);                                                                  \
    }                                                                                                        \
    return flagged ? UINT64_MAX : 0

// Defines a wsh_lane_loop. `flag` is the lane's bit of what it returns, and also sees the result, `d`.
#define LOOP(name, types, result, flag)                                                                      \
    WSH_LOOP_HEAD(name)                                                                                      \
    WSH_APPLY(WSH_LOOP_BY_WORDS, WSH_SPREAD types, result, true, flag);                                      \
    }

// The same over both halves of each word, so that it suits a packed opcode too. One flag flags every lane.
#define HALVES_LOOP(name, types, result, flag)                                                               \
    WSH_LOOP_HEAD(name)                                                                                      \
    WSH_APPLY(WSH_LOOP_BY_HALVES, WSH_SPREAD types, result, flag);                                           \
    }

// A loop that flags no lane: over halves when all its types have 16 bits, and else over words.
#define PLAIN_LOOP(name, types, result) WSH_APPLY(WSH_PLAIN_LOOP, name, WSH_SPREAD types, result)
#define WSH_PLAIN_LOOP(name, D, A, B, C, result)                                                             \
    WSH_LOOP_HEAD(name)                                                                                      \
    if ((WSH_WIDTH_##D | WSH_WIDTH_##A | WSH_WIDTH_##B | WSH_WIDTH_##C) == 16) {                             \
        WSH_LOOP_BY_HALVES(D, A, B, C, result, false);                                                       \
    }                                                                                                        \
    WSH_LOOP_BY_WORDS(D, A, B, C, result, false, false);                                                     \
    }

#endif
