// Taking floats apart: the integral and fractional parts, the significand and the exponent.
#include "emu/valu/ops/floats.h"

ROUNDED(to_floor, wsh_fp_round_to_integral(a, WSH_FP_DOWNWARD))
ROUNDED(to_ceiling, wsh_fp_round_to_integral(a, WSH_FP_UPWARD))
ROUNDED(to_zero, wsh_fp_round_to_integral(a, WSH_FP_TOWARD_ZERO))
ROUNDED(to_nearest, wsh_fp_round_to_integral(a, WSH_FP_NEAREST_EVEN))

#define INTEGRAL_LOOPS(name, of_float, of_double)                                                            \
    F16_UNARY_LOOP(name##_f16, of_float)                                                                     \
    HOST_LOOP(name##_f32, F32, of_float(a))                                                                  \
    HOST_LOOP(name##_f64, F64, of_double(a))
INTEGRAL_LOOPS(floor, floorf, floor)
INTEGRAL_LOOPS(ceil, ceilf, ceil)
INTEGRAL_LOOPS(trunc, truncf, trunc)
INTEGRAL_LOOPS(rndne, rintf, rint)

// That of an integer is +0 in every mode. That of a tiny negative number would round to 1, and is held below.
static uint64_t fraction(wsh_lane *lane) {
    const wsh_fp_value a = wsh_lane_float(lane, 0), whole = wsh_fp_round_to_integral(a, WSH_FP_DOWNWARD);
    const uint64_t one = wsh_fp_one(lane->rules->result_format);
    const uint64_t bits = wsh_lane_round(lane, wsh_fp_add(a, wsh_fp_negate(whole), WSH_FP_NEAREST_EVEN));
    if (bits != one) return bits;
    lane->rounded = false;
    return one - 1;
}

LOOP(fraction_f32, F32, a - floorf(a), !(d < 1))

// LLVM avoids the instruction there.
static void note_fraction_fault(wsh_valu_op *op) {
    if (wsh_has(op->rules.target, faulty_float_parts))
        wsh_assume(&op->base,
                   "as on later generations; on gfx6 the result is known to be wrong for some inputs");
}

// The exponent that leaves a significand in [0.5, 1).
static int exponent_of(wsh_fp_value a) { return a.kind == WSH_FP_ZERO ? 0 : wsh_fp_leading_exponent(a) + 1; }

// gfx6 has its own answers for infinities and NaNs (CLRX, VOP1).
static uint64_t frexp_exponent(wsh_lane *lane) {
    const wsh_fp_value a = wsh_lane_float(lane, 0);
    if (wsh_fp_is_finite(a)) return (uint32_t)exponent_of(a);
    return wsh_has(lane->rules->target, faulty_float_parts) ? UINT32_MAX : 0;
}

static wsh_fp_value significand_of(const wsh_lane *lane, wsh_fp_value a) {
    if (wsh_fp_is_finite(a)) return wsh_fp_ldexp(a, -exponent_of(a));
    return a.kind == WSH_FP_INFINITE && wsh_has(lane->rules->target, faulty_float_parts) ? WSH_FP_DEFAULT_NAN
                                                                                         : a;
}

ROUNDED(frexp_significand, significand_of(lane, a))

enum { F32_HALF = 0x3f000000 };
#define IS_ODD_ONE_OUT(a) (!isnormal(wsh_as_f32(a)))
LOOP(frexp_exponent_f32, U32, (a >> 23 & 0xff) - (F32_HALF >> 23), IS_ODD_ONE_OUT(a))
LOOP(frexp_significand_f32, U32, (a & ~(uint32_t)WSH_F32_INFINITY) | F32_HALF, IS_ODD_ONE_OUT(a))

// Any power past the limit takes every value out of the format's range.
WSH_INLINE int32_t limited(int32_t power, int32_t limit) { return WSH_MAX(WSH_MIN(power, limit), -limit); }

ROUNDED(scale_by_i16, wsh_fp_ldexp(a, (int16_t)lane->b))
ROUNDED(scale_by_i32, wsh_fp_ldexp(a, limited((int32_t)lane->b, INT16_MAX)))

// Its product with any f32 is exact.
WSH_INLINE double power_of_two(int32_t power) {
    return wsh_as_f64((uint64_t)(uint32_t)(limited(power, 512) + DBL_MAX_EXP - 1) << (DBL_MANT_DIG - 1));
}

HOST_LOOP(ldexp_f32, (f32, f32, i32, u32), (a * power_of_two(b)))

// The operand is an f16 only in how it reads an inline constant.
static void read_power_as_integer(wsh_valu_op *op) { wsh_valu_read_as(op, 1, WSH_I16); }

#define FLOOR .lane = to_floor, .says = "floor(a)"
#define CEIL .lane = to_ceiling, .says = "ceil(a)"
#define TRUNC .lane = to_zero, .says = "trunc(a)"
#define RNDNE .lane = to_nearest, .says = "nearest_even(a)"
#define FRACT .lane = fraction, .says = "a - floor(a), below 1"
#define EXPONENT .lane = frexp_exponent, .says = "exponent(a)"
#define SIGNIFICAND .lane = frexp_significand, .says = "significand(a), in [0.5, 1)"

#define WSH_ROWS "emu/valu/ops/parts.def"
#define WSH_TABLE WSH_PER_HOST(wsh_valu_parts)
#include "emu/valu/table.h"
