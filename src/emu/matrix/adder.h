// The adders of the matrix units, written plainly: this is the reference that the lane code must match.
//
// A dot product is taken in steps of a few products, each step's result being the next one's C. Few units
// round as IEEE 754 does: most cut the terms of a step to a grid set by the largest exponent, and add the
// integers that remain. docs/matrix.md states each rule and names its source.
#ifndef WSH_EMU_MATRIX_ADDER_H
#define WSH_EMU_MATRIX_ADDER_H

#include "fp/format.h"

typedef enum wsh_adder_kind {
    WSH_ADDER_INTEGER,     // wraps or saturates
    WSH_ADDER_FUSED,       // one fused multiply-add
    WSH_ADDER_EXACT,       // the exact sum, rounded once
    WSH_ADDER_PAIRWISE,    // a tree of f32 additions that flush denormals
    WSH_ADDER_ALIGNED,     // products chopped to 24 bits below the largest
    WSH_ADDER_INTERLEAVED, // the same, for even and odd products apart
    WSH_ADDER_SHORT_RUNS,  // runs of 8 products chopped to 13 bits below the largest
    WSH_ADDER_COMPLEMENT,  // products against C's sign enter in ones' complement
    WSH_ADDER_HALVES,      // two halves, floored
    WSH_ADDER_KIND_COUNT
} wsh_adder_kind;

enum {
    WSH_GRID_BITS = 24,       // that a product keeps below the largest exponent
    WSH_SHORT_GRID_BITS = 13, // the same in a short run
    WSH_SHORT_RUN = 8,        // products in it
    WSH_C_GUARD_BITS = 2,     // RDNA keeps so many more below C's exponent
    WSH_SUM_GUARD_BITS = 8,   // CDNA keeps so many more of the products' sum when C is the larger
    WSH_KEPT_BITS = 31,       // below the leading bit of a CDNA total, before it is rounded
    WSH_FAR_C = 25,           // 8-bit CDNA adders drop a C that is more binades below the products
    WSH_NO_EXPONENT = -4096,  // what a zero counts as when the largest exponent is chosen
};

typedef struct wsh_adder {
    wsh_adder_kind kind;
    unsigned step;                      // products in one step
    const wsh_fp_format *a, *b, *c, *d; // null for integers
    bool saturate;                      // the clamp bit or MODE.FP16_OVFL, where it applies
    bool flush_sources, flush_result;   // of WSH_ADDER_FUSED alone
} wsh_adder;

// Adds `adder->step` products to C. Factors are as wsh_fp_unpack or wsh_fp_from_integer gives them, with any
// block scale applied; `c` and the result are codes.
uint64_t wsh_adder_step(const wsh_adder *adder, const wsh_fp_value *a, const wsh_fp_value *b, uint64_t c);

// The same for a dot product instruction, where `a` and `b` are registers that each hold `adder->step` codes.
uint64_t wsh_adder_dot(const wsh_adder *adder, uint32_t a, uint32_t b, uint64_t c);

// The NaN that RDNA gives for a NaN factor.
uint64_t wsh_adder_factor_nan(const wsh_fp_format *d);

// a * b without loss, for significands whose product fits 64 bits. The exponents simply add, so a block scale
// moves a factor's exponent and leaves a denormal as unnormalised as it was.
wsh_fp_value wsh_adder_product(wsh_fp_value a, wsh_fp_value b);

#endif
