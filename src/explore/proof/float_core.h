// The part of float arithmetic that rounds: on finite magnitudes, with signs, infinities and NaNs left to the
// caller. That makes the operations commutative and blind to negation, so most rewrites leave them the same
// terms, and a solver need not look inside. Each is a primitive that src/fp evaluates, with an exact form in
// float_circuits.c.
#ifndef WSH_EXPLORE_PROOF_FLOAT_CORE_H
#define WSH_EXPLORE_PROOF_FLOAT_CORE_H

#include "explore/proof/float_bits.h"

// The primitives' parameters.
typedef struct wsh_float_core {
    const wsh_fp_format *from, *to; // of the operands and the result. `from` is null for an unsigned integer.
    wsh_fp_rounding rounding;
} wsh_float_core;

// In each, the bit `negative` is the sign of the first term, which matters only to a directed rounding.

// x * 2^power, for a power of at most WSH_MOST_POWER either way.
enum { WSH_MOST_POWER = 4096 };
const wsh_term *wsh_core_scale(wsh_terms *terms, const wsh_float_core *core, const wsh_term *negative,
                               const wsh_term *x, const wsh_term *power);

// x * y + z, or x * y - z. Above the magnitude are two more bits: whether a difference is below zero, and on
// top whether it is exactly zero.
const wsh_term *wsh_core_fused(wsh_terms *terms, const wsh_float_core *core, const wsh_term *negative,
                               const wsh_term *x, const wsh_term *y, const wsh_term *z,
                               const wsh_term *subtracts);

// float_circuits.c. The arguments of each application are `negative`, and then those that are named here.
const wsh_term *wsh_scale_circuit(wsh_terms *terms, const wsh_term *application);   // x, power
const wsh_term *wsh_product_circuit(wsh_terms *terms, const wsh_term *application); // x, y
const wsh_term *wsh_sum_circuit(wsh_terms *terms, const wsh_term *application); // larger, smaller, subtracts
const wsh_term *wsh_fused_circuit(wsh_terms *terms, const wsh_term *application); // x, y, z, subtracts

#endif
