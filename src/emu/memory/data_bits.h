// Which bits of its data registers an access uses, from the instruction and its context alone. The code that
// moves the data goes by these. A block access may use all its registers: M0 picks among them as it runs.
#ifndef WSH_EMU_MEMORY_DATA_BITS_H
#define WSH_EMU_MEMORY_DATA_BITS_H

#include "emu/memory/access.h"

// Whether two 16-bit components share a register.
WSH_INLINE bool wsh_packs_halves(const wsh_memory_op *op) {
    return op->part != WSH_REG_WHOLE && !wsh_has(op->op.inst.target, unpacked_d16);
}

// The part of a register of the data or of the result that holds a value.
WSH_INLINE wsh_reg_part wsh_part_in_use(const wsh_memory_op *op, unsigned dword) {
    return wsh_packs_halves(op) && 2 * dword + 1 >= op->traits->components ? op->part : WSH_REG_WHOLE;
}

// The bits of a register of DATA0 that it sends.
WSH_INLINE uint32_t wsh_bits_sent(const wsh_memory_op *op, unsigned dword) {
    unsigned width = op->size && op->size < 4 ? 8 * op->size : 32;
    bool is_half =
        wsh_part_in_use(op, dword) != WSH_REG_WHOLE || (op->part != WSH_REG_WHOLE && !wsh_packs_halves(op));
    return wsh_ones(is_half ? WSH_MIN(width, 16U) : width) << (op->part == WSH_REG_HIGH ? 16 : 0);
}

// The bits of a register of the destination that it replaces in an active lane. It keeps the others, and so
// all of TFE's status register, which only a page fault writes.
WSH_INLINE uint32_t wsh_bits_replaced(const wsh_memory_op *op, unsigned dword) {
    unsigned size =
        op->traits->components ? op->traits->components * (wsh_packs_halves(op) ? 2 : 4) : op->size;
    if (wsh_addresses(op, buffer) && 4 * dword >= size) return 0;
    if (wsh_part_in_use(op, dword) == WSH_REG_WHOLE || op->op.context.sram_ecc) return UINT32_MAX;
    return op->part == WSH_REG_HIGH ? 0xffff0000 : 0xffff;
}

#endif
