// Random floats that favour the edges of their format, and fractions that make ties.
#ifndef WSH_TESTS_VALU_EDGES_H
#define WSH_TESTS_VALU_EDGES_H

#include "base/random.h"
#include "fp/format.h"

static inline unsigned below(wsh_random *random, unsigned limit) { return wsh_random_next(random) % limit; }

static inline uint64_t edge_fraction(wsh_random *random, unsigned width) {
    const uint64_t any = wsh_random_next(random), place = below(random, width);
    const uint64_t sparse = any & wsh_random_next(random) & wsh_random_next(random);
    const uint64_t top = wsh_ones(width), ends[] = {0, 0, 1, top, top - 1, top / 2 + 1};
    const uint64_t others[] = {UINT64_C(1) << place, any << place, sparse, any, any, any};
    return (below(random, 2) ? ends : others)[below(random, WSH_COUNT(ends))] & top;
}

// Without `nans` there are none, so that a loop which gives up at the first is tested too.
static inline uint64_t edge_float(wsh_random *random, const wsh_fp_format *format, bool nans) {
    const unsigned top = (unsigned)wsh_ones(format->exponent_bits), bias = format->bias;
    const unsigned digits = format->fraction_bits;
    const unsigned near = bias - digits + below(random, 2 * digits), any = below(random, top);
    const unsigned ends[] = {0, 1, 2, bias / 2, any, any, top - 1 - any % 2, top};
    const unsigned middle[] = {bias - 1, bias - 1, bias, bias, bias + 1, bias + digits, near, near};
    const uint64_t exponent = (below(random, 2) ? ends : middle)[below(random, WSH_COUNT(ends))];
    const uint64_t fraction = exponent == top && !nans ? 0 : edge_fraction(random, digits);
    return below(random, 2) * wsh_fp_sign_bit(format) + exponent * (wsh_ones(digits) + 1) + fraction;
}

#endif
