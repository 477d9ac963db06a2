// Scalar integer arithmetic. Each row of integer.def becomes a function in which its types and its effect on
// SCC are constants, so it compiles to a few instructions.
#include "emu/integer.h"

#include "emu/salu/salu.h"

#include <stdlib.h>

// What an opcode sets besides its destination.
typedef enum side_effect {
    NOTHING,
    TRUTH,        // SCC is the result
    NONZERO,      // SCC: the result is not zero
    CARRY,        // SCC: it does not fit 32 bits unsigned
    OVERFLOW,     // SCC: it does not fit 32 bits signed
    A_IS_LESS,    // SCC: the minimum is not b
    A_IS_GREATER, // SCC: the maximum is not b
    WRITE_EXEC,   // as NONZERO, and EXEC gets the result too
    SAVE_EXEC,    // likewise, but the destination gets the old EXEC
} side_effect;

#define TYPE(name, wide, narrow, bits)                                                                       \
    typedef wide name;                                                                                       \
    enum { WIDTH_##name = (bits) };                                                                          \
    WSH_INLINE name read_##name(const wsh_wave *wave, wsh_salu_source from) {                                \
        return (narrow)(((bits) == 64 ? wsh_get_pair(wave, from.slot) : wave->scalars[from.slot]) |          \
                        from.constant);                                                                      \
    }
TYPE(none, uint64_t, uint32_t, 0)
TYPE(u16, uint64_t, uint16_t, 16)
TYPE(i16, int64_t, int16_t, 16)
TYPE(u32, uint64_t, uint32_t, 32)
TYPE(i32, int64_t, int32_t, 32)
TYPE(u64, uint64_t, uint64_t, 64)
TYPE(i64, int64_t, int64_t, 64)

WSH_INLINE void write_slot(wsh_wave *wave, unsigned slot, unsigned width, uint64_t value) {
    if (width == 32) wave->scalars[slot] = (uint32_t)value;
    if (width == 64) wsh_set_pair(wave, slot, value);
}

WSH_INLINE bool new_scc(side_effect effect, unsigned width, uint64_t result, uint64_t b) {
    switch (effect) {
    case CARRY: return result != (uint32_t)result;
    case OVERFLOW: return (int64_t)result != (int32_t)result;
    case A_IS_LESS:
    case A_IS_GREATER: return result != b;
    default: return (width == 32 ? (uint32_t)result : result) != 0;
    }
}

WSH_INLINE uint64_t bit(unsigned index) { return UINT64_C(1) << index; }

WSH_INLINE uint64_t low_bits(uint64_t value, unsigned count) { return value & wsh_ones(count); }

WSH_INLINE int64_t signed_low_bits(int64_t value, unsigned count) {
    return count ? wsh_sign_extend((uint64_t)value, min(count, 64)) : 0;
}

WSH_INLINE uint64_t reverse_pair(uint64_t value) {
    return (uint64_t)reverse((uint32_t)value) << 32 | reverse(value >> 32);
}

WSH_INLINE uint64_t whole_quads(uint64_t mask) {
    return ((mask | mask >> 1 | mask >> 2 | mask >> 3) & UINT64_C(0x1111111111111111)) * 0xf;
}

static uint64_t bit_per_quad(uint64_t mask) {
    uint64_t quads = 0;
    for (unsigned i = 0; i < 16; i++) quads |= wsh_extract(mask, 4 * i, 4) ? bit(i) : 0;
    return quads;
}

static uint64_t double_each_bit(uint64_t value) {
    uint64_t doubled = 0;
    for (unsigned i = 0; i < 32; i++) doubled |= (value >> i & 1) * 3 << 2 * i;
    return doubled;
}

static bool is_tie(const wsh_wave *wave, const wsh_op *op) {
    return (uint32_t)wsh_read_operand(wave, &op->operands[WSH_SRC0], 0) ==
           (uint32_t)wsh_read_operand(wave, &op->operands[WSH_SRC1], 0);
}

static void note_tie(wsh_salu_op *op) {
    if (!wsh_trait(&op->base.inst, measured))
        wsh_assume_when(&op->base, "equal sources clear SCC, as on gfx1201; the manuals disagree", is_tie);
}

#define BOTH(narrow, wide, result, effect)                                                                   \
    ROW(narrow, u32, u32, u32, result, effect) ROW(wide, u64, u64, u64, result, effect)

#define COMPARE(signed_id, unsigned_id, signed_constant_id, unsigned_constant_id, result)                    \
    ROW(signed_id, none, i32, i32, result, TRUTH)                                                            \
    ROW(unsigned_id, none, u32, u32, result, TRUTH)                                                          \
    ROW(signed_constant_id, none, i32, i16, result, TRUTH)                                                   \
    ROW(unsigned_constant_id, none, u32, u16, result, TRUTH)

#define MAYBE_UNUSED __attribute__((unused))

#define ROW(id, D, A, B, expression, effect, ...)                                                            \
    static wsh_flow id(wsh_wave *wave, const wsh_op *base) {                                                 \
        const wsh_salu_op *op = wsh_salu(base);                                                              \
        const A a = read_##A(wave, op->sources[0]);                                                          \
        const B b = read_##B(wave, op->sources[1]);                                                          \
        MAYBE_UNUSED const D d = read_##D(wave, op->old_destination);                                        \
        MAYBE_UNUSED const bool scc = wave->scc;                                                             \
        const uint64_t exec = read_##D(wave, (wsh_salu_source){.slot = WSH_SLOT_EXEC});                      \
        const uint64_t result = (uint64_t)(expression);                                                      \
        if (effect >= WRITE_EXEC) write_slot(wave, WSH_SLOT_EXEC, WIDTH_##D, result);                        \
        write_slot(wave, op->destination, WIDTH_##D, effect == SAVE_EXEC ? exec : result);                   \
        if (effect != NOTHING) wave->scc = new_scc(effect, WIDTH_##D, result, b);                            \
        return WSH_FLOW_NEXT;                                                                                \
    }
#include "emu/salu/integer.def"
#undef ROW

#define MEANING_OF_NOTHING NULL
#define MEANING_OF_TRUTH NULL
#define MEANING_OF_NONZERO "whether the result is not zero"
#define MEANING_OF_CARRY "the carry or borrow"
#define MEANING_OF_OVERFLOW "whether the signed result overflowed"
#define MEANING_OF_A_IS_LESS "whether the first source was chosen"
#define MEANING_OF_A_IS_GREATER MEANING_OF_A_IS_LESS
#define MEANING_OF_WRITE_EXEC "whether any lane is left on"
#define MEANING_OF_SAVE_EXEC MEANING_OF_WRITE_EXEC

#define IMPLICIT(effect)                                                                                     \
    ((effect != NOTHING ? WSH_WRITES_SCC : 0) | (effect >= WRITE_EXEC ? WSH_READS_EXEC | WSH_WRITES_EXEC : 0))

#define ROW(id, D, A, B, expression, effect, ...)                                                            \
    {WSH_OP_##id,                                                                                            \
     id,                                                                                                     \
     #expression,                                                                                            \
     IMPLICIT(effect) __VA_ARGS__,                                                                           \
     .prepare = effect == A_IS_GREATER ? note_tie : NULL,                                                    \
     .scc_means = MEANING_OF_##effect},

const wsh_salu_row wsh_salu_integer_rows[] = {
#include "emu/salu/integer.def"
    {0},
};
