// Integer sums and products.
#include "emu/valu/loop.h"
#include "emu/valu/plan.h"

// These suit any integer type that a shape evaluates them in.
#define u24(value) ((value) & 0xffffff)
#define i24(value) ((u24(value) ^ 0x800000) - 0x800000)

// Bit 64 of the 65-bit sum, which the signed multiply-add gives as its carry.
WSH_INLINE bool sum_is_negative(int64_t a, int64_t b) { return (a >> 1) + (b >> 1) + (a & b & 1) < 0; }

// CDNA5 7.2.3.1. Its entries for the 16-bit products say that they do saturate.
static void note_clamp(wsh_valu_op *op) {
    if (op->rules.clamp && wsh_has(op->rules.target, product_clamp_disputed))
        wsh_assume(&op->base, "clamp saturates, as on gfx12; the manual lists it as ignored");
}

#define WSH_ROWS "emu/valu/ops/integer.def"
#define WSH_TABLE WSH_PER_HOST(wsh_valu_integer)
#include "emu/valu/table.h"
