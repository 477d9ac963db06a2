// Exact arithmetic in the host's doubles, for lane loops: it has no branch, needs no fused multiply-add, and
// leaves the host rounding to nearest.
#ifndef WSH_FP_DOUBLES_H
#define WSH_FP_DOUBLES_H

#include "base/bits.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>

// A result rounded to nearest, and what that left out.
typedef struct wsh_double_pair {
    double rounded, error;
} wsh_double_pair;

// Knuth's TwoSum.
WSH_INLINE wsh_double_pair wsh_two_sum(double x, double y) {
    const double sum = x + y, y_seen = sum - x;
    return (wsh_double_pair){sum, (x - (sum - y_seen)) + (y - y_seen)};
}

// Truncated, with the last bit set if any was lost. Rounding that to fewer digits gives what rounding the
// true sum would. An infinity or a NaN is as the host gives it.
WSH_INLINE double wsh_sum_to_odd(double x, double y) {
    const wsh_double_pair sum = wsh_two_sum(x, y);
    const uint64_t bits = wsh_f64_bits(sum.rounded), overshot = (bits ^ wsh_f64_bits(sum.error)) >> 63;
    return fabs(sum.error) > 0 ? wsh_as_f64((bits - overshot) | 1) : sum.rounded;
}

#ifdef FP_FAST_FMA

// x * y + z, for terms well inside the range. Only the sign of the error is exact. That is because rounding
// keeps the order of the error's two parts, and where they cancel the first has few enough digits to be
// exact.
WSH_INLINE wsh_double_pair wsh_fused(double x, double y, double z) {
    const double sum = fma(x, y, z);
    const wsh_double_pair gap = wsh_two_sum(z, -sum);
    return (wsh_double_pair){sum, fma(x, y, gap.rounded) + gap.error};
}

#else

// Veltkamp's split: the top 26 bits, which leave a remainder of no more.
WSH_INLINE double wsh_upper_half(double x) {
    const double spread = x * (0x1p27 + 1);
    return spread - (spread - x);
}

// Dekker's method.
WSH_INLINE wsh_double_pair wsh_two_product(double x, double y) {
    const double product = x * y;
    const double x1 = wsh_upper_half(x), x2 = x - x1, y1 = wsh_upper_half(y), y2 = y - y1;
    return (wsh_double_pair){product, (((x1 * y1 - product) + x1 * y2) + x2 * y1) + x2 * y2};
}

// The same without the host's help (Boldo and Melquiond, "Emulation of FMA and correctly rounded sums",
// 2008).
WSH_INLINE wsh_double_pair wsh_fused(double x, double y, double z) {
    const wsh_double_pair product = wsh_two_product(x, y), first = wsh_two_sum(z, product.rounded);
    const double rest = wsh_sum_to_odd(first.error, product.error), sum = first.rounded + rest;
    // The first sum has the sign of a zero, and any infinity.
    return (wsh_double_pair){fabs(sum) > 0 ? sum : first.rounded, rest - (sum - first.rounded)};
}

#endif

WSH_INLINE bool wsh_is_finite(double x) { return fabs(x) <= DBL_MAX; }

// Of a power of two from 2^-1022 to 2^1022.
WSH_INLINE double wsh_inverse_of_power(double x) { return wsh_as_f64(2 * wsh_f64_bits(1) - wsh_f64_bits(x)); }

// significand * 2^exponent, with the former's magnitude in [1, 2).
typedef struct wsh_split_double {
    double significand;
    int64_t exponent;
} wsh_split_double;

WSH_INLINE wsh_split_double wsh_split_normal(double x) {
    const uint64_t field = UINT64_C(0x7ff) << 52, bits = wsh_f64_bits(x);
    return (wsh_split_double){wsh_as_f64((bits & ~field) | wsh_f64_bits(1)),
                              (int64_t)((bits & field) >> 52) - 1023};
}

// Of a finite number that is not zero, even a denormal.
WSH_INLINE wsh_split_double wsh_split(double x) {
    // Taking the hidden bit away again normalises a denormal, with no slow arithmetic on one.
    const uint64_t is_denormal = fabs(x) < DBL_MIN ? UINT64_MAX : 0;
    const uint64_t fraction = wsh_f64_bits(wsh_split_normal(x).significand - copysign(1, x));
    wsh_split_double parts =
        wsh_split_normal(wsh_as_f64((fraction & is_denormal) | (wsh_f64_bits(x) & ~is_denormal)));
    parts.exponent -= (int64_t)(is_denormal & 1022);
    return parts;
}

#endif
