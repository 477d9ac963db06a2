// Float formats as data, and values taken out of them.
#ifndef WSH_FP_FORMAT_H
#define WSH_FP_FORMAT_H

#include "base/bits.h"

#include <stdbool.h>

// Which codes of a format are not finite numbers.
typedef enum wsh_fp_specials {
    WSH_FP_IEEE,     // the highest exponent holds the infinities and the NaNs
    WSH_FP_TOP_NAN,  // no infinity; the highest magnitude is a NaN
    WSH_FP_SIGN_NAN, // no infinity; the code of -0 is the only NaN ("FNUZ")
    WSH_FP_ALL_FINITE,
} wsh_fp_specials;

typedef struct wsh_fp_format {
    const char *name;
    unsigned exponent_bits, fraction_bits;
    int bias;
    wsh_fp_specials specials;
    unsigned padding; // low bits that are ignored when read and written as zero
    bool is_unsigned;
    bool lacks_zero; // the lowest exponent is as normal as the others
} wsh_fp_format;

extern const wsh_fp_format wsh_fp_f64, wsh_fp_f32, wsh_fp_xf32, wsh_fp_f16, wsh_fp_bf16;
extern const wsh_fp_format wsh_fp_fp8, wsh_fp_bf8, wsh_fp_fp8_fnuz, wsh_fp_bf8_fnuz;
extern const wsh_fp_format wsh_fp_fp6, wsh_fp_bf6, wsh_fp_fp4;
extern const wsh_fp_format wsh_fp_e8m0, wsh_fp_e5m3;

typedef enum wsh_fp_class {
    WSH_FP_ZERO,
    WSH_FP_DENORMAL,
    WSH_FP_NORMAL, // also any result of arithmetic that is finite and not zero
    WSH_FP_INFINITE,
    WSH_FP_QUIET_NAN,
    WSH_FP_SIGNALLING_NAN,
} wsh_fp_class;

// A finite value is significand * 2^exponent. The significand of a NaN is its fraction, moved up to bit 63.
typedef struct wsh_fp_value {
    wsh_fp_class kind;
    bool negative;
    int exponent;
    uint64_t significand;
} wsh_fp_value;

#define WSH_FP_QUIET_BIT (UINT64_C(1) << 63)

// What an invalid operation gives. On these GPUs it is negative.
#define WSH_FP_DEFAULT_NAN ((wsh_fp_value){WSH_FP_QUIET_NAN, true, 0, WSH_FP_QUIET_BIT})

WSH_INLINE bool wsh_fp_is_nan(wsh_fp_value value) { return value.kind >= WSH_FP_QUIET_NAN; }
WSH_INLINE bool wsh_fp_is_finite(wsh_fp_value value) { return value.kind < WSH_FP_INFINITE; }

WSH_INLINE unsigned wsh_fp_width(const wsh_fp_format *format) {
    return !format->is_unsigned + format->exponent_bits + format->fraction_bits + format->padding;
}

// Zero in an unsigned format.
WSH_INLINE uint64_t wsh_fp_sign_bit(const wsh_fp_format *format) {
    return (uint64_t)!format->is_unsigned << (wsh_fp_width(format) - 1);
}

// Of an IEEE format.
WSH_INLINE uint64_t wsh_fp_quiet_bit(const wsh_fp_format *format) {
    return UINT64_C(1) << (format->fraction_bits + format->padding - 1);
}

// The code of 1.0.
WSH_INLINE uint64_t wsh_fp_one(const wsh_fp_format *format) {
    return (uint64_t)format->bias << (format->fraction_bits + format->padding);
}

// The exponent field of a code: 0 for a zero or a denormal.
WSH_INLINE int wsh_fp_stored_exponent(const wsh_fp_format *format, uint64_t bits) {
    return (int)wsh_extract(bits, format->fraction_bits + format->padding, format->exponent_bits);
}

// The code of the largest finite value.
uint64_t wsh_fp_largest(const wsh_fp_format *format);

// Ignores bits above the format's width. The significand is the fraction with its hidden bit, unshifted, so
// `exponent + fraction_bits` is the stored exponent less the bias, and for a denormal the lowest normal one.
wsh_fp_value wsh_fp_unpack(const wsh_fp_format *format, uint64_t bits);

WSH_INLINE wsh_fp_class wsh_fp_classify(const wsh_fp_format *format, uint64_t bits) {
    return wsh_fp_unpack(format, bits).kind;
}

// A denormal becomes the zero of its sign.
WSH_INLINE wsh_fp_value wsh_fp_flush(wsh_fp_value value) {
    return value.kind == WSH_FP_DENORMAL ? (wsh_fp_value){WSH_FP_ZERO, value.negative, value.exponent, 0}
                                         : value;
}

WSH_INLINE uint64_t wsh_fp_flush_bits(const wsh_fp_format *format, uint64_t bits) {
    return wsh_fp_stored_exponent(format, bits) ? bits : bits & wsh_fp_sign_bit(format);
}

// magnitude * 2^exponent
WSH_INLINE wsh_fp_value wsh_fp_scaled(bool negative, uint64_t magnitude, int exponent) {
    return (wsh_fp_value){magnitude ? WSH_FP_NORMAL : WSH_FP_ZERO, negative, exponent, magnitude};
}

WSH_INLINE wsh_fp_value wsh_fp_zero(bool negative) { return wsh_fp_scaled(negative, 0, 0); }

WSH_INLINE wsh_fp_value wsh_fp_infinity(bool negative) {
    return (wsh_fp_value){WSH_FP_INFINITE, negative, 0, 0};
}

// Finite values that overflow and underflow every format, to whatever the rounding makes of that.
WSH_INLINE wsh_fp_value wsh_fp_huge(bool negative) { return wsh_fp_scaled(negative, 1, INT16_MAX); }
WSH_INLINE wsh_fp_value wsh_fp_tiny(bool negative) { return wsh_fp_scaled(negative, 1, INT16_MIN); }

// These two leave a NaN as it is.
WSH_INLINE wsh_fp_value wsh_fp_negate(wsh_fp_value value) {
    value.negative ^= !wsh_fp_is_nan(value);
    return value;
}

WSH_INLINE wsh_fp_value wsh_fp_ldexp(wsh_fp_value value, int power) {
    value.exponent += power;
    return value;
}

// The exponent of the highest set bit of a finite value that is not zero.
WSH_INLINE int wsh_fp_leading_exponent(wsh_fp_value value) {
    return value.exponent + 63 - __builtin_clzll(value.significand);
}

WSH_INLINE wsh_fp_value wsh_fp_from_integer(int64_t integer) {
    return wsh_fp_scaled(integer < 0, integer < 0 ? -(uint64_t)integer : (uint64_t)integer, 0);
}

WSH_INLINE wsh_fp_value wsh_fp_from_double(double number) {
    return wsh_fp_unpack(&wsh_fp_f64, wsh_f64_bits(number));
}

#endif
