// Operations on the bytes, halves or nibbles of a register: permutes, distances and dot products.
#include "emu/integer.h"
#include "emu/valu/loop.h"
#include "emu/valu/plan.h"

__extension__ typedef unsigned __int128 uint128;

WSH_INLINE uint32_t byte_of(uint32_t value, uint32_t index) { return value >> 8 * index & 0xff; }

// Selectors 0 to 7 pick a byte, 8 to 11 spread the sign of a half, 12 gives zeros and the rest give ones.
WSH_INLINE uint32_t pick_byte(uint32_t high, uint32_t low, uint32_t selector) {
    uint32_t byte = byte_of(selector & 4 ? high : low, selector & 3);
    uint32_t sign = (selector & 2 ? high : low) >> (16 * (selector & 1) + 15) & 1;
    uint32_t filler = selector < 12 ? sign : selector > 12;
    return selector < 8 ? byte : -filler & 0xff;
}

WSH_INLINE uint32_t pick_bytes(uint32_t high, uint32_t low, uint32_t selectors) {
    return pick_byte(high, low, byte_of(selectors, 0)) | pick_byte(high, low, byte_of(selectors, 1)) << 8 |
           pick_byte(high, low, byte_of(selectors, 2)) << 16 |
           pick_byte(high, low, byte_of(selectors, 3)) << 24;
}

// Halving first keeps each byte's sum out of the next byte.
WSH_INLINE uint32_t average_bytes(uint32_t a, uint32_t b, uint32_t round_up) {
    return (a & b) + ((a ^ b) >> 1 & 0x7f7f7f7f) + ((a ^ b) & round_up & 0x01010101);
}

WSH_INLINE uint32_t distance(uint32_t a, uint32_t b) { return max(a, b) - min(a, b); }

WSH_INLINE uint32_t half_distance(uint32_t a, uint32_t b) {
    return distance(a & 0xffff, b & 0xffff) + distance(a >> 16, b >> 16);
}

WSH_INLINE uint32_t byte_distance(uint32_t a, uint32_t b, bool masked) {
    uint32_t sum = 0;
#pragma GCC unroll 4
    for (uint32_t i = 0; i < 4; i++)
        sum += masked && !byte_of(b, i) ? 0 : distance(byte_of(a, i), byte_of(b, i));
    return sum;
}

// The quad forms slide b along a, a byte at a time, and keep a sum for each place.
static uint64_t slide(wsh_lane *lane, unsigned place, bool masked, uint64_t sum, unsigned width) {
    return wsh_lane_saturate(lane, sum + byte_distance(lane->a >> 8 * place, lane->b, masked), width, false);
}

static uint64_t slide_halves(wsh_lane *lane, bool masked) {
    uint64_t sums = 0;
    for (unsigned i = 0; i < 4; i++)
        sums |= slide(lane, i, masked, wsh_extract(lane->c, 16 * i, 16), 16) << 16 * i;
    return sums;
}

static void slide_words(wsh_lane *lane) {
    for (unsigned i = 0; i < 4; i++)
        lane->words[i] = slide(lane, i, true, wsh_lane_word(lane, 2, lane->index, i), 32);
}

// Sixteen look-ups in a table of sixteen entries.
static uint128 pick_entries(uint128 table, uint64_t indexes, unsigned width) {
    uint128 picked = 0;
    for (unsigned i = 0; i < 16; i++)
        picked |= (table >> width * wsh_extract(indexes, 4 * i, 4) & wsh_ones(width)) << width * i;
    return picked;
}

static void store_entries(wsh_lane *lane, uint128 table, unsigned width) {
    uint128 picked = pick_entries(table, lane->c, width);
    for (unsigned i = 0; i < 4; i++) lane->words[i] = (uint32_t)(picked >> 32 * i);
}

// These are macros so that they are exact in the wide type of a clamped sum, and wrap in a loop.
#define SIGN(width, is_signed) ((is_signed) << ((width) - 1))
#define ELEMENT(value, i, width, is_signed)                                                                  \
    ((((value) >> (i) * (width) & ((1 << (width)) - 1)) ^ SIGN(width, is_signed)) - SIGN(width, is_signed))
#define PRODUCT(i, width, a_signed, b_signed)                                                                \
    (ELEMENT(a, i, width, a_signed) * ELEMENT(b, i, width, b_signed))
#define TWO_PRODUCTS(i, ...) (PRODUCT(i, __VA_ARGS__) + PRODUCT((i) + 1, __VA_ARGS__))
#define FOUR_PRODUCTS(i, ...) (TWO_PRODUCTS(i, __VA_ARGS__) + TWO_PRODUCTS((i) + 2, __VA_ARGS__))
#define DOT2(...) TWO_PRODUCTS(0, 16, __VA_ARGS__)
#define DOT4(...) FOUR_PRODUCTS(0, 8, __VA_ARGS__)
#define DOT8(...) (FOUR_PRODUCTS(0, 4, __VA_ARGS__) + FOUR_PRODUCTS(4, 4, __VA_ARGS__))
#define IS_SIGNED(source) (rules->control >> (source) & 1)

// Measured on gfx1036, gfx1100 and gfx1201. The exception for constants is in RDNA3 7.5.1.
static void select_halves(wsh_valu_op *op) {
    const wsh_target *target = op->rules.target;
    if ((wsh_valu_field(op, op_sel) & 3) == 0 && (wsh_valu_field(op, op_sel_hi) & 3) == 3) return;
    if (!wsh_has(target, dot_selects_halves)) {
        wsh_assume(&op->base, "op_sel and op_sel_hi are ignored; from gfx10.3 on they choose halves");
        return;
    }
    for (unsigned source = 0; source < 2; source++)
        if (wsh_valu_source(op, source)->kind != WSH_INLINE_CONSTANT || !wsh_has(target, dot_constants_whole))
            wsh_valu_read_halves(op, source);
    op->loop = NULL;
}

// RDNA4 7.2.3.1.
static void prepare_dot4(wsh_valu_op *op) {
    select_halves(op);
    if (op->rules.clamp && wsh_has(op->rules.target, dot4_clamp_disputed))
        wsh_assume(&op->base, "clamp saturates, as on gfx11; the manual lists it as ignored");
}

#define WSH_ROWS "emu/valu/ops/bytes.def"
#define WSH_TABLE WSH_PER_HOST(wsh_valu_bytes)
#include "emu/valu/table.h"
