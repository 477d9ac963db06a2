// Sums and products in 128 bits. Bits that are shifted out leave a one behind, which is all that a later
// rounding needs to know of them.
#include "fp/exact.h"

__extension__ typedef unsigned __int128 uint128;

// A finite term: magnitude * 2^exponent.
typedef struct term {
    bool negative;
    int exponent;
    uint128 magnitude;
} term;

// Terms are added with their leading bit here, which leaves room for a carry.
enum { ALIGNED_BITS = 127 };

static int bit_length(uint128 magnitude) {
    uint64_t high = (uint64_t)(magnitude >> 64), low = (uint64_t)magnitude;
    if (high) return 128 - __builtin_clzll(high);
    return low ? 64 - __builtin_clzll(low) : 0;
}

static uint128 shift_right_sticky(uint128 magnitude, int count) {
    if (count >= 128) return magnitude != 0;
    return magnitude >> count | (magnitude >> count << count != magnitude);
}

static term widen(wsh_fp_value value) { return (term){value.negative, value.exponent, value.significand}; }

static wsh_fp_value narrow(term wide) {
    int excess = WSH_MAX(bit_length(wide.magnitude) - 64, 0);
    return wsh_fp_scaled(wide.negative, (uint64_t)shift_right_sticky(wide.magnitude, excess),
                         wide.exponent + excess);
}

static term align(term wide) {
    int shift = ALIGNED_BITS - bit_length(wide.magnitude);
    return (term){wide.negative, wide.exponent - shift, wide.magnitude << shift};
}

static wsh_fp_value add_terms(term a, term b, wsh_fp_direction direction) {
    wsh_fp_value cancelled = wsh_fp_zero(direction == WSH_FP_DOWNWARD);
    if (a.magnitude == 0 && b.magnitude == 0 && a.negative != b.negative) return cancelled;
    if (a.magnitude == 0) return narrow(b);
    if (b.magnitude == 0) return narrow(a);

    a = align(a);
    b = align(b);
    bool a_is_larger = a.exponent != b.exponent ? a.exponent > b.exponent : a.magnitude > b.magnitude;
    term sum = a_is_larger ? a : b, smaller = a_is_larger ? b : a;
    uint128 addend = shift_right_sticky(smaller.magnitude, sum.exponent - smaller.exponent);
    sum.magnitude = a.negative == b.negative ? sum.magnitude + addend : sum.magnitude - addend;
    return sum.magnitude ? narrow(sum) : cancelled;
}

static term product(wsh_fp_value a, wsh_fp_value b) {
    return (term){a.negative != b.negative, a.exponent + b.exponent, (uint128)a.significand * b.significand};
}

wsh_fp_value wsh_fp_add(wsh_fp_value a, wsh_fp_value b, wsh_fp_direction direction) {
    if (wsh_fp_is_finite(a) && wsh_fp_is_finite(b)) return add_terms(widen(a), widen(b), direction);
    if (wsh_fp_is_nan(a)) return a;
    if (wsh_fp_is_nan(b)) return b;
    if (a.kind == b.kind && a.negative != b.negative) return WSH_FP_DEFAULT_NAN;
    return a.kind == WSH_FP_INFINITE ? a : b;
}

wsh_fp_value wsh_fp_mul(wsh_fp_value a, wsh_fp_value b) {
    if (wsh_fp_is_finite(a) && wsh_fp_is_finite(b)) return narrow(product(a, b));
    if (wsh_fp_is_nan(a)) return a;
    if (wsh_fp_is_nan(b)) return b;
    if (a.kind == WSH_FP_ZERO || b.kind == WSH_FP_ZERO) return WSH_FP_DEFAULT_NAN;
    return wsh_fp_infinity(a.negative != b.negative);
}

wsh_fp_value wsh_fp_fma(wsh_fp_value a, wsh_fp_value b, wsh_fp_value c, wsh_fp_direction direction) {
    if (wsh_fp_is_finite(a) && wsh_fp_is_finite(b) && wsh_fp_is_finite(c))
        return add_terms(product(a, b), widen(c), direction);
    if (wsh_fp_is_nan(c) && !wsh_fp_is_nan(a) && !wsh_fp_is_nan(b)) return c;
    return wsh_fp_add(wsh_fp_mul(a, b), c, direction);
}
