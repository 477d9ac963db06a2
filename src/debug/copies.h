// What one instruction does to the bytes of a value: which of them it writes, and where it copies them from.
#ifndef WSH_DEBUG_COPIES_H
#define WSH_DEBUG_COPIES_H

#include "emu/memory/access.h"

#include <wavesh/session.h>

// The lanes of a vector register in its footprint that an op writes. `wave` may be from just after it ran.
uint64_t wsh_lanes_written(const wsh_wave *wave, const wsh_op *op, uint64_t exec, wsh_reg reg);

// The first of the bytes, which must be there.
uint8_t *wsh_value_bytes(wsh_wave *wave, const wsh_value_place *place);

// What one lane reaches of a piece that has been resolved.
wsh_value_place wsh_place_of_piece(const wsh_wave *wave, const wsh_piece *piece, unsigned lane);

typedef enum wsh_copy_kind {
    WSH_COPY_KEEPS, // it leaves all the bytes alone
    WSH_COPY_COPIES,
    WSH_COPY_MAKES,
    WSH_COPY_UNKNOWN,
} wsh_copy_kind;

typedef struct wsh_value_copy {
    wsh_copy_kind kind;
    wsh_value_place to; // those of the bytes that this is about
    wsh_value_place from;
} wsh_value_copy;

// For the instruction that the wave is about to run.
wsh_status wsh_find_copy(const wsh_wave *wave, const wsh_inst *inst, wsh_value_place to, wsh_value_copy *copy,
                         wsh_diag *diag);

#endif
