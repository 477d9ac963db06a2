// The cubics of reciprocals and square roots. One circuit serves f32 and f64: it reads 29 bits of the
// fraction, or 28 for a square root, of which the top ones choose a segment and the other 24 are the offset
// into it.
//
// Every step is an integer of at most 48 bits. They are held in doubles, so that a loop of these vectorises.
#ifndef WSH_FP_TRANS_ROOTS_H
#define WSH_FP_TRANS_ROOTS_H

#include "fp/trans_steps.h"

#include <math.h>
#include <stdbool.h>

enum { WSH_ROOT_OFFSET_BITS = 24 };

// As wsh_curvature, with `c2_scale` and `c3_scale` to bring those coefficients to one unit.
WSH_INLINE double wsh_root_curvature(int c2, int c3, int offset, double c2_scale, double c3_scale) {
    const double coarse = offset >> 7, steps = (offset >> 4) + 1;
    const double product = floor(coarse * coarse * 0x1p-10) * (c2 * c2_scale - rint(c3 * steps * c3_scale));
    const double shorter = rint(product * 0x1p-23), longer = 2 * rint(product * 0x1p-24);
    return product < 0x1p47 ? shorter : longer;
}

// Each gives the function of a significand, which for a root counts twice with an odd exponent. For an f64,
// most segments start half a unit higher.

WSH_INLINE double wsh_rcp_cubic(wsh_cubic cubic, int segment, int offset, bool is_f64) {
    const double start = cubic.c0 + (is_f64 && segment ? 0.5 : 0);
    const double product = cubic.c1 * (double)offset;
    const double shorter = ceil(product * 0x1p-21 - 0.25), longer = rint(product * 0x1p-21);
    const double linear = product < 0x1p44 ? shorter : longer;
    const double curved = wsh_root_curvature(cubic.c2, cubic.c3, offset, 0x1p8, 0x1p-12);
    return (512 * start - 64 * linear + curved) * 0x1p-35;
}

WSH_INLINE double wsh_rsq_cubic(wsh_cubic cubic, int segment, int offset, bool is_f64) {
    const double start = cubic.c0 + (is_f64 && segment ? 0.5 : 0);
    const double product = cubic.c1 * (double)(is_f64 && segment == 31 ? offset & ~0x30 : offset);
    const double linear = ceil(product * 0x1p-21 - (product < 0x1p43 ? 0.125 : 0.25));
    const double curved = wsh_root_curvature(cubic.c2, cubic.c3, offset, 0x1p9, 0x1p-11);
    return (1024 * start - 128 * linear + curved) * 0x1p-36;
}

// The table holds the root less 1.
WSH_INLINE double wsh_sqrt_cubic(wsh_cubic cubic, int segment, int offset, bool is_f64) {
    const double start = cubic.c0 + (is_f64 && segment != 15 ? 0.5 : 0);
    const double product = cubic.c1 * (double)offset;
    const double shorter = floor(product * 0x1p-22 + 0.25), longer = rint(product * 0x1p-22);
    const double linear = product < 0x1p45 ? shorter : longer;
    const double curved = wsh_root_curvature(cubic.c2, cubic.c3, offset, 0x1p8, 0x1p-11);
    return 1 + (1024 * start + 128 * linear - curved) * 0x1p-35;
}

#endif
