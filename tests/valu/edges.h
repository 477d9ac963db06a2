// Random floats that favour the edges of their format, and fractions that make ties.
#ifndef WSH_TESTS_VALU_EDGES_H
#define WSH_TESTS_VALU_EDGES_H

#include "base/random.h"
#include "fp/format.h"

static inline unsigned below(wsh_random *random, unsigned limit) { return wsh_random_next(random) % limit; }

static inline uint64_t edge_fraction(wsh_random *random, unsigned width) {
    const uint64_t any = wsh_random_next(random),
                   sparse = any & wsh_random_next(random) & wsh_random_next(random);
    const uint64_t choices[] = {0,
                                0,
                                1,
                                UINT64_MAX,
                                UINT64_MAX - 1,
                                UINT64_C(1) << (width - 1),
                                UINT64_C(1) << below(random, width),
                                any << below(random, width),
                                sparse,
                                any,
                                any,
                                any};
    return choices[below(random, WSH_COUNT(choices))] & wsh_ones(width);
}

// Without `nans` there are none, so that a loop which gives up at the first is tested too.
static inline uint64_t edge_float(wsh_random *random, const wsh_fp_format *format, bool nans) {
    const unsigned top = (unsigned)wsh_ones(format->exponent_bits), bias = format->bias;
    const unsigned digits = format->fraction_bits;
    const unsigned choices[] = {0,
                                1,
                                2,
                                bias / 2,
                                bias - 1,
                                bias - 1,
                                bias,
                                bias,
                                bias + 1,
                                bias + digits,
                                bias - digits + below(random, 2 * digits),
                                bias - digits + below(random, 2 * digits),
                                below(random, top),
                                below(random, top),
                                top - 1 - below(random, 2),
                                top};
    const uint64_t exponent = choices[below(random, WSH_COUNT(choices))];
    const uint64_t fraction = exponent == top && !nans ? 0 : edge_fraction(random, digits);
    return (below(random, 2) ? wsh_fp_sign_bit(format) : 0) | wsh_deposit(fraction, digits % 64, format->exponent_bits, exponent);
}

#endif
