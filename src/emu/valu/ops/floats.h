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

// A double cut to the digits of a float, with the last set if any was lost. Narrowing that further gives what
// narrowing the double would.
WSH_INLINE float wsh_to_odd_float(double value) {
    const uint64_t bits = wsh_f64_bits(value), lost = wsh_ones(DBL_MANT_DIG - FLT_MANT_DIG);
    return (float)wsh_as_f64((bits | ((bits & lost) + lost)) & ~lost);
}

// A loop for a function of one f16, from that function of doubles. It rounds as WSH_HOST_ROUNDING says.
#define F16_UNARY_LOOP(name, function)                                                                       \
    LOOP(name, (u16, u16, u32, u32), wsh_f32_to_f16(wsh_to_odd_float(function((double)wsh_f16_to_f32(a)))),  \
         (d & INT16_MAX) > WSH_F16_INFINITY)

// Defines a lane function from an expression whose value is then rounded. It sees the float sources as
// wsh_fp_value, and `direction`.
#define ROUNDED(name, value)                                                                                 \
    static uint64_t name(wsh_lane *lane) {                                                                   \
        WSH_UNUSED const wsh_fp_value a = wsh_float_source(lane, 0), b = wsh_float_source(lane, 1),          \
                                      c = wsh_float_source(lane, 2);                                         \
        WSH_UNUSED const wsh_fp_direction direction = lane->rules->rounding.direction;                       \
        return wsh_lane_round(lane, value);                                                                  \
    }

// Zero for a source that is absent or an integer.
WSH_INLINE wsh_fp_value wsh_float_source(const wsh_lane *lane, unsigned source) {
    return lane->rules->source_formats[source] ? wsh_lane_float(lane, source) : wsh_fp_zero(false);
}

// The hardware judges the product first: 0 * infinity + NaN is the default NaN, not the addend.
WSH_INLINE wsh_fp_value wsh_fused(wsh_fp_value a, wsh_fp_value b, wsh_fp_value c,
                                  wsh_fp_direction direction) {
    return wsh_fp_is_nan(c) ? wsh_fp_add(wsh_fp_mul(a, b), c, direction) : wsh_fp_fma(a, b, c, direction);
}

#endif
