// The formats, from CDNA3 7.2 (FNUZ), CDNA4 7.3 (OCP) and CDNA5 7.12.6 (scales), and reading their codes.
#include "fp/format.h"

#define FORMAT(text, exponent, fraction, offset, ...)                                                        \
    {.name = text,                                                                                           \
     .exponent_bits = exponent,                                                                              \
     .fraction_bits = fraction,                                                                              \
     .bias = offset,                                                                                         \
     .specials = __VA_ARGS__}

const wsh_fp_format wsh_fp_f64 = FORMAT("f64", 11, 52, 1023, WSH_FP_IEEE);
const wsh_fp_format wsh_fp_f32 = FORMAT("f32", 8, 23, 127, WSH_FP_IEEE);
const wsh_fp_format wsh_fp_xf32 = FORMAT("xf32", 8, 10, 127, WSH_FP_IEEE, .padding = 13);
const wsh_fp_format wsh_fp_f16 = FORMAT("f16", 5, 10, 15, WSH_FP_IEEE);
const wsh_fp_format wsh_fp_bf16 = FORMAT("bf16", 8, 7, 127, WSH_FP_IEEE);
const wsh_fp_format wsh_fp_fp8 = FORMAT("fp8_ocp", 4, 3, 7, WSH_FP_TOP_NAN);
const wsh_fp_format wsh_fp_bf8 = FORMAT("bf8_ocp", 5, 2, 15, WSH_FP_IEEE);
const wsh_fp_format wsh_fp_fp8_fnuz = FORMAT("fp8_fnuz", 4, 3, 8, WSH_FP_SIGN_NAN);
const wsh_fp_format wsh_fp_bf8_fnuz = FORMAT("bf8_fnuz", 5, 2, 16, WSH_FP_SIGN_NAN);
const wsh_fp_format wsh_fp_fp6 = FORMAT("fp6", 2, 3, 1, WSH_FP_ALL_FINITE);
const wsh_fp_format wsh_fp_bf6 = FORMAT("bf6", 3, 2, 3, WSH_FP_ALL_FINITE);
const wsh_fp_format wsh_fp_fp4 = FORMAT("fp4", 2, 1, 1, WSH_FP_ALL_FINITE);
const wsh_fp_format wsh_fp_e8m0 =
    FORMAT("e8m0", 8, 0, 127, WSH_FP_TOP_NAN, .is_unsigned = true, .lacks_zero = true);
const wsh_fp_format wsh_fp_e5m3 = FORMAT("e5m3", 5, 3, 15, WSH_FP_TOP_NAN, .is_unsigned = true);

uint64_t wsh_fp_largest(const wsh_fp_format *format) {
    uint64_t code = wsh_ones(format->exponent_bits + format->fraction_bits);
    if (format->specials == WSH_FP_IEEE) code -= UINT64_C(1) << format->fraction_bits;
    if (format->specials == WSH_FP_TOP_NAN) code -= 1;
    return code << format->padding;
}

static wsh_fp_value unpack_special(const wsh_fp_format *format, bool negative, uint64_t fraction) {
    if (format->specials != WSH_FP_IEEE)
        return (wsh_fp_value){WSH_FP_QUIET_NAN, negative, 0, WSH_FP_QUIET_BIT};
    if (fraction == 0) return wsh_fp_infinity(negative);
    uint64_t payload = fraction << (64 - format->fraction_bits);
    return (wsh_fp_value){payload & WSH_FP_QUIET_BIT ? WSH_FP_QUIET_NAN : WSH_FP_SIGNALLING_NAN, negative, 0,
                          payload};
}

wsh_fp_value wsh_fp_unpack(const wsh_fp_format *format, uint64_t bits) {
    bool negative = bits & wsh_fp_sign_bit(format);
    uint64_t magnitude = wsh_extract(bits, format->padding, format->exponent_bits + format->fraction_bits);
    uint64_t hidden = UINT64_C(1) << format->fraction_bits, fraction = magnitude & (hidden - 1);
    if (magnitude << format->padding > wsh_fp_largest(format) ||
        (format->specials == WSH_FP_SIGN_NAN && negative && magnitude == 0))
        return unpack_special(format, negative, fraction);

    int stored = (int)(magnitude >> format->fraction_bits);
    int offset = format->bias + (int)format->fraction_bits;
    if (stored == 0 && !format->lacks_zero)
        return (wsh_fp_value){fraction ? WSH_FP_DENORMAL : WSH_FP_ZERO, negative, 1 - offset, fraction};
    return (wsh_fp_value){WSH_FP_NORMAL, negative, stored - offset, fraction | hidden};
}
