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
    return product < 0x1p47 ? rint(product * 0x1p-23) : 2 * rint(product * 0x1p-24);
}

// Each gives the function of a significand. For an f64, most segments start half a unit higher.

WSH_INLINE double wsh_rcp_cubic(int segment, int offset, bool is_f64) {
    const wsh_cubic *cubics = wsh_rcp_cubics;
    const double start = cubics[segment].c0 + (is_f64 && segment ? 0.5 : 0);
    const double product = cubics[segment].c1 * (double)offset;
    const double linear = product < 0x1p44 ? ceil(product * 0x1p-21 - 0.25) : rint(product * 0x1p-21);
    const double curved = wsh_root_curvature(cubics[segment].c2, cubics[segment].c3, offset, 0x1p8, 0x1p-12);
    return (512 * start - 64 * linear + curved) * 0x1p-35;
}

// With an odd exponent, the significand counts twice.
WSH_INLINE double wsh_rsq_cubic(int is_odd, int segment, int offset, bool is_f64) {
    const wsh_cubic *cubics = wsh_rsq_cubics;
    const int row = 32 * is_odd + segment;
    const double start = cubics[row].c0 + (is_f64 && segment ? 0.5 : 0);
    const double product = cubics[row].c1 * (double)(is_f64 && segment == 31 ? offset & ~0x30 : offset);
    const double linear = ceil(product * 0x1p-21 - (product < 0x1p43 ? 0.125 : 0.25));
    const double curved = wsh_root_curvature(cubics[row].c2, cubics[row].c3, offset, 0x1p9, 0x1p-11);
    return (1024 * start - 128 * linear + curved) * 0x1p-36;
}

// The table holds the root less 1.
WSH_INLINE double wsh_sqrt_cubic(int is_odd, int segment, int offset, bool is_f64) {
    const wsh_cubic *cubics = wsh_sqrt_cubics;
    const int row = 16 * is_odd + segment;
    const double start = cubics[row].c0 + (is_f64 && segment != 15 ? 0.5 : 0);
    const double product = cubics[row].c1 * (double)offset;
    const double linear = product < 0x1p45 ? floor(product * 0x1p-22 + 0.25) : rint(product * 0x1p-22);
    const double curved = wsh_root_curvature(cubics[row].c2, cubics[row].c3, offset, 0x1p8, 0x1p-11);
    return 1 + (1024 * start + 128 * linear - curved) * 0x1p-35;
}

#endif
