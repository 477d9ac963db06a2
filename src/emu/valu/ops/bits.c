// Logic, shifts, bit fields and counts.
#include "emu/integer.h"
#include "emu/valu/loop.h"
#include "emu/valu/plan.h"

WSH_INLINE uint32_t low_ones(uint32_t count) { return (1U << count) - 1; }

WSH_INLINE uint32_t signed_low_bits(uint32_t value, uint32_t count) {
    uint32_t sign = 1U << count >> 1;
    return ((value & low_ones(count)) ^ sign) - sign;
}

// In two steps, since a shift by 32 is undefined.
WSH_INLINE uint32_t shift_pair(uint32_t high, uint32_t low, uint32_t count) {
    return high << 1 << (31 - count) | low >> count;
}

WSH_INLINE uint32_t blend(uint32_t mask, uint32_t ones, uint32_t zeros) {
    return (mask & ones) | (~mask & zeros);
}

WSH_INLINE uint32_t look_up_one(uint32_t table, uint32_t c) {
    return blend(c, -(table >> 1 & 1), -(table & 1));
}

WSH_INLINE uint32_t look_up_two(uint32_t table, uint32_t b, uint32_t c) {
    return blend(b, look_up_one(table >> 2, c), look_up_one(table, c));
}

WSH_INLINE uint32_t look_up(uint32_t table, uint32_t a, uint32_t b, uint32_t c) {
    return blend(a, look_up_two(table >> 4, b, c), look_up_two(table, b, c));
}

// v_dual_bitop2_b32 has no third source, and uses the entries where that is 0.
static void read_table(wsh_valu_op *op) {
    uint32_t table = wsh_valu_field(op, bitop3);
    op->rules.control = wsh_valu_source(op, 2)->kind == WSH_ABSENT ? (table & 0x55) * 3 : table;
}

static void tell_table(const wsh_lane *lane, wsh_text *text) {
    wsh_text_printf(text, "bit by bit; the table is 0x%02x", lane->rules->control);
}

// From gfx11 on the count is a 16-bit operand. RDNA2 6.2.5 allows op_sel already, without saying what it
// does.
static void pick_count(wsh_valu_op *op) {
    const uint32_t op_sel = wsh_valu_field(op, op_sel);
    if (!op_sel || wsh_has(op->rules.target, true16)) return;
    wsh_assume(&op->base, "as from gfx11 on, op_sel picks the half of the count and nothing else");
    if (op_sel >> 2 & 1) wsh_valu_pick_source(op, 2, 16, 16, NULL, "op_sel");
}

#define WSH_ROWS "emu/valu/ops/bits.def"
#define WSH_TABLE WSH_PER_HOST(wsh_valu_bits)
#include "emu/valu/table.h"
