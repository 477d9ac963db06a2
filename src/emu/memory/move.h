// The steps of move.c that `explain` takes too.
#ifndef WSH_EMU_MEMORY_MOVE_H
#define WSH_EMU_MEMORY_MOVE_H

#include "emu/memory/access.h"

// Fills the block with the op's data operands, one after the other.
void wsh_read_data(const wsh_wave *wave, const wsh_memory_op *op, uint64_t lanes, wsh_block *block);

// Turns that into the bytes to store. Returns the guesses that this took, as wsh_format_pack does.
unsigned wsh_convert_stored(const wsh_memory_op *op, const wsh_access_plan *plan, wsh_block *block);

// Fills the block from memory, with zeros for what is out of the range of a buffer or of LDS.
void wsh_gather_block(const wsh_access_plan *plan, wsh_block *block);

// Turns that into what the registers get.
void wsh_convert_loaded(const wsh_memory_op *op, const wsh_access_plan *plan, wsh_block *block);

typedef struct wsh_atomic_operands {
    wsh_atomic_rule rule;
    uint64_t data, second;
} wsh_atomic_operands;

// For a lane that reaches memory, from a resolved plan and the op's data.
wsh_atomic_operands wsh_atomic_operands_of(const wsh_memory_op *op, const wsh_access_plan *plan,
                                           const wsh_block *block, unsigned lane);

#endif
