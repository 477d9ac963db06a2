// The tables and the fixed-point steps that the transcendental functions share.
#ifndef WSH_FP_TRANS_STEPS_H
#define WSH_FP_TRANS_STEPS_H

#include "base/bits.h"

typedef struct wsh_cubic {
    int32_t c0, c1, c2, c3;
} wsh_cubic;

extern const wsh_cubic wsh_rcp_cubics[32];
extern const wsh_cubic wsh_rsq_cubics[64], wsh_sqrt_cubics[32]; // those for an odd exponent come second
extern const wsh_cubic wsh_exp_cubics[32], wsh_log_cubics[38];
extern const wsh_cubic wsh_circle_cubics[32]; // the sine over the first eighth of a turn, and then the cosine

enum { WSH_ROOT_OFFSET_BITS = 24 };

// A logarithm has 32 segments of 2^18 sources. Near 1, where it is small, it needs shorter ones.
enum {
    WSH_LOG_OFFSET_BITS = 18,
    WSH_LOG_UPPER_HALF_OF_SECOND = 32,
    WSH_LOG_JUST_ABOVE_ONE = 33,
    WSH_LOG_JUST_BELOW_ONE = 36
};

enum {
    WSH_COSINE_ROWS = 16, // where they start
    WSH_CIRCLE_OFFSET_BITS = 24,
    WSH_OCTANT_BITS = 28,
    WSH_FLAT_TOP = 46592, // below that angle the cosine is 1
};

// Below this many turns, the sine is a product.
#define WSH_SMALL_ANGLE 0x3p-13
#define WSH_NEARLY_TWO_PI 0x1.921faap2

WSH_INLINE int64_t wsh_times_power(int64_t value, int power) { return value * (INT64_C(1) << power); }

// value / 2^count, rounded up, or to nearest even.
WSH_INLINE int64_t wsh_shift_up(int64_t value, int count) { return -(-value >> count); }

WSH_INLINE int64_t wsh_shift_nearest(int64_t value, int count) {
    return (value + (INT64_C(1) << (count - 1)) - 1 + (value >> count & 1)) >> count;
}

// A product of `width` bits keeps one bit less than a shorter one, as it would in a float.
WSH_INLINE int64_t wsh_shift_product(int64_t product, int count, int width) {
    const int extra = (product < 0 ? -product : product) >> (width - 1) != 0;
    return wsh_times_power(wsh_shift_nearest(product, count + extra), extra);
}

// The quadratic and cubic terms together are one product of two 24-bit factors.
WSH_INLINE int64_t wsh_curvature(int64_t square, int64_t coefficient) {
    return wsh_shift_product(square * coefficient, 23, 48);
}

WSH_INLINE int wsh_bit_width(uint64_t value) { return value ? 64 - __builtin_clzll(value) : 0; }

// Near a zero of the function, an offset is moved up by whole hex digits until it nearly fills `width` bits.
WSH_INLINE int wsh_spare_digits(int64_t offset, int width) {
    return WSH_MAX(width - wsh_bit_width((uint64_t)offset), 0) & ~3;
}

// Rounds down to the 24 significant bits of an f32.
WSH_INLINE int64_t wsh_floor_to_24_bits(int64_t value) {
    const int dropped = WSH_MAX(wsh_bit_width((uint64_t)(value < 0 ? -value : value)) - 24, 0);
    return wsh_times_power(value >> dropped, dropped);
}

// value * 2^power, in two steps so that the power may lie outside the range of a double.
WSH_INLINE double wsh_scale(double value, int power) {
    const int half = power / 2;
    return value * wsh_as_f64((uint64_t)(half + 1023) << 52) *
           wsh_as_f64((uint64_t)(power - half + 1023) << 52);
}

#endif
