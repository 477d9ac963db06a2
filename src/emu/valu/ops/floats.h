// What the files of float opcodes share.
#ifndef WSH_EMU_VALU_OPS_FLOATS_H
#define WSH_EMU_VALU_OPS_FLOATS_H

#include "emu/valu/loop.h"
#include "emu/valu/plan.h"
#include "fp/exact.h"
#include "fp/half.h"

#include <float.h>
#include <math.h>

// The traits of a loop that simply uses the host's arithmetic, and how to define one.
#define HOST (WSH_HOST_ROUNDING | WSH_HOST_NANS)
#define HOST_LOOP(name, types, result) LOOP(name, types, result, isnan(d))

// Defines a lane function from an expression whose value is then rounded. It sees the float sources as
// wsh_fp_value, and `direction`.
#define ROUNDED(name, value)                                                                                 \
    static uint64_t name(wsh_lane *lane) {                                                                   \
        WSH_UNUSED const wsh_fp_value a = wsh_float_source(lane, 0), b = wsh_float_source(lane, 1),          \
                                      c = wsh_float_source(lane, 2);                                         \
        WSH_UNUSED const wsh_fp_direction direction = lane->rules->rounding.direction;                       \
        return wsh_lane_round(lane, value);                                                                  \
    }

WSH_INLINE wsh_fp_value wsh_fp_zero(bool negative) { return wsh_fp_scaled(negative, 0, 0); }
WSH_INLINE wsh_fp_value wsh_fp_infinity(bool negative) {
    return (wsh_fp_value){WSH_FP_INFINITE, negative, 0, 0};
}

// Zero for a source that is absent or an integer.
WSH_INLINE wsh_fp_value wsh_float_source(const wsh_lane *lane, unsigned source) {
    return lane->rules->source_formats[source] ? wsh_lane_float(lane, source) : wsh_fp_zero(false);
}

// These two leave a NaN as it is.
WSH_INLINE wsh_fp_value wsh_fp_negate(wsh_fp_value value) {
    value.negative ^= !wsh_fp_is_nan(value);
    return value;
}

WSH_INLINE wsh_fp_value wsh_fp_ldexp(wsh_fp_value value, int power) {
    value.exponent += power;
    return value;
}

// The hardware judges the product first: 0 * infinity + NaN is the default NaN, not the addend.
WSH_INLINE wsh_fp_value wsh_fused(wsh_fp_value a, wsh_fp_value b, wsh_fp_value c,
                                  wsh_fp_direction direction) {
    return wsh_fp_is_nan(c) ? wsh_fp_add(wsh_fp_mul(a, b), c, direction) : wsh_fp_fma(a, b, c, direction);
}

// The exponent field: 0 for a zero or a denormal.
WSH_INLINE int wsh_stored_exponent(const wsh_fp_format *format, uint64_t bits) {
    return (int)wsh_extract(bits, format->fraction_bits, format->exponent_bits);
}

#endif
