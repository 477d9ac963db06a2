// Loops that are written by hand, for formulas of floats. Each uses the host's arithmetic where that is
// provably right, and flags the other lanes for the columns; tests/valu/engines_test.c compares the
// two.
#ifndef WSH_EMU_VALU_LOOPS_FAST_H
#define WSH_EMU_VALU_LOOPS_FAST_H

#include "emu/valu/loops/loop.h"
#include "emu/valu/plan.h"
#include "fp/half.h"

#include <float.h>
#include <math.h>

// The loop for the formulas that name it, where one element of the result and of the first source have these
// types.
typedef struct wsh_fast_loop {
    wsh_loop_name name;
    wsh_type result, source;
    unsigned hints;
    wsh_lane_loop *loop;
} wsh_fast_loop;

// Each file's list ends with an empty row.
#define WSH_FAST_LOOPS(subject) WSH_PER_HOST(wsh_##subject##_loops)
extern const wsh_fast_loop WSH_FAST_LOOPS(arithmetic)[], WSH_FAST_LOOPS(convert)[],
    WSH_FAST_LOOPS(division)[], WSH_FAST_LOOPS(minmax)[], WSH_FAST_LOOPS(parts)[];

// The conversions between f32 and the signed 8-bit floats. It leaves other ops alone.
void WSH_PER_HOST(wsh_choose_byte_loop)(wsh_valu_op *op);

// Gives a planned op the loop for its formula and its mode, if there is one.
void WSH_PER_HOST(wsh_choose_loop)(wsh_valu_op *op);

// The hints of a loop that simply uses the host's arithmetic, and how to define one.
enum { WSH_ON_HOST = WSH_HOST_ROUNDING | WSH_HOST_NANS };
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

#endif
