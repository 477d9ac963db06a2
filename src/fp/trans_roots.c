// Reciprocals and square roots. One circuit serves f32 and f64: it reads 29 bits of the fraction, or 28 for a
// square root, of which the top ones choose a segment and the other 24 are the offset into it.
#include "fp/trans.h"
#include "fp/trans_steps.h"

#include <math.h>
#include <stdbool.h>

enum { FRACTION_BITS = 52, OFFSET_BITS = WSH_ROOT_OFFSET_BITS };

typedef struct argument {
    int exponent;
    uint64_t fraction;
    unsigned segment;
    int64_t offset;
} argument;

// Of a finite number that is not zero.
WSH_INLINE argument split(double x, unsigned segment_bits) {
    const int boost = fabs(x) < 0x1p-1022 ? 64 : 0;
    const uint64_t bits = wsh_f64_bits(boost ? x * 0x1p64 : x);
    const unsigned low = FRACTION_BITS - segment_bits;
    return (argument){.exponent = (int)wsh_extract(bits, FRACTION_BITS, 11) - 1023 - boost,
                      .fraction = wsh_extract(bits, 0, FRACTION_BITS),
                      .segment = (unsigned)wsh_extract(bits, low, segment_bits),
                      .offset = (int64_t)wsh_extract(bits, low - OFFSET_BITS, OFFSET_BITS)};
}

WSH_INLINE int64_t curvature(const wsh_cubic *cubic, int64_t offset, int c2_shift, int c3_shift) {
    const int64_t coarse = offset >> 7,
                  cubic_part = wsh_shift_nearest(cubic->c3 * (offset / 16 + 1), c3_shift);
    return wsh_curvature(coarse * coarse >> 10, wsh_times_power(cubic->c2, c2_shift) - cubic_part);
}

// For an f64, most segments start half a unit higher.
WSH_INLINE int64_t constant_term(const wsh_cubic *cubic, int shift, bool is_raised) {
    return wsh_times_power(2 * (int64_t)cubic->c0 + is_raised, shift - 1);
}

// What the first segment gives an f64 whose offset is 0: a power of two, or just less if the source was more.
static double at_power_of_two(argument at, int power) {
    const double exact = wsh_scale(1, power);
    return at.fraction && isfinite(exact) ? nextafter(exact, 0) : exact;
}

WSH_INLINE double reciprocal_magnitude(argument at, bool is_f64) {
    if (is_f64 && !at.segment && !at.offset) return at_power_of_two(at, -at.exponent);
    if (at.fraction == wsh_ones(FRACTION_BITS)) return nextafter(wsh_scale(1, -at.exponent - 1), INFINITY);
    const wsh_cubic *cubic = &wsh_rcp_cubics[at.segment];
    const int64_t product = cubic->c1 * at.offset;
    const int64_t linear =
        product >> 44 ? wsh_shift_nearest(product, 21) : wsh_shift_up(product - (1 << 19), 21);
    const int64_t sum =
        constant_term(cubic, 9, is_f64 && at.segment) - 64 * linear + curvature(cubic, at.offset, 8, 12);
    return wsh_scale((double)sum, -35 - at.exponent);
}

WSH_INLINE double reciprocal(double x, bool is_f64) {
    if (x == 0 || !isfinite(x)) return 1 / x;
    return copysign(reciprocal_magnitude(split(x, 5), is_f64), x);
}

WSH_INLINE double reciprocal_root(double x, bool is_f64) {
    if (x <= 0 || !isfinite(x)) return 1 / sqrt(x);
    const argument at = split(x, 5);
    const unsigned row = 32 * (at.exponent & 1) + at.segment;
    if (is_f64 && !row && !at.offset) return at_power_of_two(at, -(at.exponent >> 1));
    const wsh_cubic *cubic = &wsh_rsq_cubics[row];
    const int64_t product = cubic->c1 * (is_f64 && at.segment == 31 ? at.offset & ~0x30 : at.offset);
    const int64_t linear = wsh_shift_up(product - (product >> 43 ? 1 << 19 : 1 << 18), 21);
    const int64_t sum =
        constant_term(cubic, 10, is_f64 && at.segment) - 128 * linear + curvature(cubic, at.offset, 9, 11);
    return wsh_scale((double)sum, -36 - (at.exponent >> 1));
}

// The table holds the root less 1.
WSH_INLINE double root(double x, bool is_f64) {
    if (x <= 0 || !isfinite(x)) return sqrt(x);
    const argument at = split(x, 4);
    const wsh_cubic *cubic = &wsh_sqrt_cubics[16 * (at.exponent & 1) + at.segment];
    const int64_t product = cubic->c1 * at.offset;
    const int64_t linear = product >> 45 ? wsh_shift_nearest(product, 22) : (product + (1 << 20)) >> 22;
    const int64_t sum = constant_term(cubic, 10, is_f64 && at.segment != 15) + 128 * linear -
                        curvature(cubic, at.offset, 8, 11);
    return wsh_scale((double)((INT64_C(1) << 35) + sum), (at.exponent >> 1) - 35);
}

double wsh_trans_rcp(double x) { return reciprocal(x, false); }
double wsh_trans_rsq(double x) { return reciprocal_root(x, false); }
double wsh_trans_sqrt(double x) { return root(x, false); }
double wsh_trans_rcp64(double x) { return reciprocal(x, true); }
double wsh_trans_rsq64(double x) { return reciprocal_root(x, true); }
double wsh_trans_sqrt64(double x) { return root(x, true); }
