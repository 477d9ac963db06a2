// Integer minimums, maximums and medians, and the narrowing that saturates.
#include "emu/integer.h"
#include "emu/valu/loop.h"
#include "emu/valu/plan.h"

// Where an opcode has it, the clamp bit turns a negative result into zero.
#define relu_if_clamp(value) max(value, rules->clamp ? 0 : INT32_MIN)

WSH_INLINE uint32_t saturated_u16(uint32_t value) { return min(value, UINT16_MAX); }
WSH_INLINE int32_t saturated_i16(int32_t value) { return limit(value, INT16_MIN, INT16_MAX); }
WSH_INLINE uint32_t saturated_u32(int64_t value) { return (uint32_t)min(value, UINT32_MAX); }
WSH_INLINE int32_t saturated_i32(int64_t value) { return (int32_t)limit(value, INT32_MIN, INT32_MAX); }

WSH_INLINE uint32_t pack_limited(int32_t low, int32_t high, int32_t least, int32_t most) {
    return (limit(low, least, most) & 0xff) | (limit(high, least, most) & 0xff) << 8;
}

static uint32_t bytes_to_nibbles(uint64_t bytes, bool is_signed) {
    uint32_t nibbles = 0;
    for (unsigned i = 0; i < 4; i++) {
        int64_t byte = (int64_t)wsh_extract(bytes, 8 * i, 8), signed_byte = wsh_sign_extend(byte, 8);
        nibbles |= ((is_signed ? limit(signed_byte, -8, 7) : min(byte, 15)) & 15) << 4 * i;
    }
    return nibbles;
}

// Up to RDNA2 the entry of v_sat_pk_u8_i16 gives it a whole register, with zeros above the two bytes.
static void widen_result(wsh_valu_op *op) {
    if (wsh_has(op->rules.target, true16) || op->output.picked_by) return;
    op->output.type = WSH_B32;
    op->output.width = 32;
}

#define WSH_ROWS "emu/valu/ops/order.def"
#define WSH_TABLE WSH_PER_HOST(wsh_valu_order)
#include "emu/valu/table.h"
