// Reciprocals and square roots: the exponents and the special cases around their cubics.
#include "fp/trans_roots.h"

#include "fp/trans.h"

enum { FRACTION_BITS = 52, OFFSET_BITS = WSH_ROOT_OFFSET_BITS };

typedef struct argument {
    int exponent;
    uint64_t fraction;
    int segment, offset;
} argument;

// Of a finite number that is not zero.
WSH_INLINE argument split(double x, unsigned segment_bits) {
    const int boost = fabs(x) < 0x1p-1022 ? 64 : 0;
    const uint64_t bits = wsh_f64_bits(boost ? x * 0x1p64 : x);
    const unsigned low = FRACTION_BITS - segment_bits;
    return (argument){.exponent = (int)wsh_extract(bits, FRACTION_BITS, 11) - 1023 - boost,
                      .fraction = wsh_extract(bits, 0, FRACTION_BITS),
                      .segment = (int)wsh_extract(bits, low, segment_bits),
                      .offset = (int)wsh_extract(bits, low - OFFSET_BITS, OFFSET_BITS)};
}

// What the first segment gives an f64 whose offset is 0: a power of two, or just less if the source was more.
static double at_power_of_two(argument at, int power) {
    const double exact = wsh_scale(1, power);
    return at.fraction && isfinite(exact) ? nextafter(exact, 0) : exact;
}

WSH_INLINE double reciprocal_magnitude(argument at, bool is_f64) {
    if (is_f64 && !at.segment && !at.offset) return at_power_of_two(at, -at.exponent);
    if (at.fraction == wsh_ones(FRACTION_BITS)) return nextafter(wsh_scale(1, -at.exponent - 1), INFINITY);
    return wsh_scale(wsh_rcp_cubic(wsh_rcp_cubics[at.segment], at.segment, at.offset, is_f64), -at.exponent);
}

WSH_INLINE double reciprocal(double x, bool is_f64) {
    if (x == 0 || !isfinite(x)) return 1 / x;
    return copysign(reciprocal_magnitude(split(x, 5), is_f64), x);
}

WSH_INLINE double reciprocal_root(double x, bool is_f64) {
    if (x <= 0 || !isfinite(x)) return 1 / sqrt(x);
    const argument at = split(x, 5);
    const int is_odd = at.exponent & 1, power = -(at.exponent >> 1);
    if (is_f64 && !is_odd && !at.segment && !at.offset) return at_power_of_two(at, power);
    return wsh_scale(wsh_rsq_cubic(wsh_rsq_cubics[32 * is_odd + at.segment], at.segment, at.offset, is_f64),
                     power);
}

WSH_INLINE double root(double x, bool is_f64) {
    if (x <= 0 || !isfinite(x)) return sqrt(x);
    const argument at = split(x, 4);
    return wsh_scale(
        wsh_sqrt_cubic(wsh_sqrt_cubics[16 * (at.exponent & 1) + at.segment], at.segment, at.offset, is_f64),
        at.exponent >> 1);
}

double wsh_trans_rcp(double x) { return reciprocal(x, false); }
double wsh_trans_rsq(double x) { return reciprocal_root(x, false); }
double wsh_trans_sqrt(double x) { return root(x, false); }
double wsh_trans_rcp64(double x) { return reciprocal(x, true); }
double wsh_trans_rsq64(double x) { return reciprocal_root(x, true); }
double wsh_trans_sqrt64(double x) { return root(x, true); }
