// The registers that an op reads and writes, down to the bits. Everything that asks what an instruction
// touches asks here.
#ifndef WSH_EMU_FOOTPRINT_H
#define WSH_EMU_FOOTPRINT_H

#include "emu/op.h"

// It needs no wave: `m0` matters only to the relative moves and the block accesses.
void wsh_op_footprint(const wsh_op *op, uint32_t m0, wsh_footprint *footprint);

WSH_INLINE void wsh_footprint_now(const wsh_wave *wave, const wsh_op *op, wsh_footprint *footprint) {
    wsh_op_footprint(op, wave->scalars[WSH_SLOT_M0], footprint);
}

// The halves that hold any of these bits, and those that hold no others.
WSH_INLINE unsigned wsh_halves_touched(uint32_t bits) {
    return (bits & 0xffff ? WSH_LOW_HALF : 0) | (bits >> 16 ? WSH_HIGH_HALF : 0);
}

WSH_INLINE unsigned wsh_halves_covered(uint32_t bits) { return WSH_BOTH_HALVES ^ wsh_halves_touched(~bits); }

// For the families. Each adds to the footprint, and passes over an operand that is not a register.

// What the operands, `implicit` and the family's `bits_used` tell.
void wsh_add_plain_footprint(const wsh_op *op, wsh_footprint *footprint);
void wsh_add_operands(const wsh_op *op, wsh_footprint *footprint);

// The same `bits` of each register.
void wsh_add_operand(const wsh_op *op, wsh_operand operand, wsh_direction direction, uint32_t bits,
                     wsh_footprint *footprint);

// What an operand's type and half say that it holds of each register.
WSH_INLINE uint32_t wsh_bits_named(const wsh_operand *operand) {
    if (wsh_type_bits(operand->type) != 16) return UINT32_MAX;
    return operand->high ? 0xffff0000 : 0xffff;
}

#endif
