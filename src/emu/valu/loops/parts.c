// Taking floats apart: the integral and fractional parts, the significand, the exponent and the class.
#include "emu/valu/loops/fast.h"
#include "emu/valu/primitives/primitives.h"

// An integral value is exact, so these are right in every mode.
#define INTEGRAL_LOOPS(name, of_float, of_double)                                                            \
    F16_UNARY_LOOP(name##_f16, of_float)                                                                     \
    HOST_LOOP(name##_f32, F32, of_float(a))                                                                  \
    HOST_LOOP(name##_f64, F64, of_double(a))
INTEGRAL_LOOPS(floor, floorf, floor)
INTEGRAL_LOOPS(ceil, ceilf, ceil)
INTEGRAL_LOOPS(trunc, truncf, trunc)
INTEGRAL_LOOPS(rndne, rintf, rint)

LOOP(fraction_f32, F32, a - floorf(a), !(d < 1))

enum { F32_HALF = 0x3f000000 };
#define IS_ODD_ONE_OUT(a) (!isnormal(wsh_as_f32(a)))
LOOP(frexp_exponent_f32, U32, (a >> 23 & 0xff) - (F32_HALF >> 23), IS_ODD_ONE_OUT(a))
LOOP(frexp_significand_f32, U32, (a & ~(uint32_t)WSH_F32_INFINITY) | F32_HALF, IS_ODD_ONE_OUT(a))

// Any power past the limit takes every value out of the format's range.
WSH_INLINE int32_t limited(int32_t power, int32_t limit) { return WSH_MAX(WSH_MIN(power, limit), -limit); }

// Its product with any f32 is exact.
WSH_INLINE double power_of_two(int32_t power) {
    return wsh_as_f64((uint64_t)(uint32_t)(limited(power, 512) + DBL_MAX_EXP - 1) << (DBL_MANT_DIG - 1));
}

HOST_LOOP(ldexp_f32, (f32, f32, i32, u32), (a * power_of_two(b)))

// For a float at the top of a word, with any bits that did not fit folded into the lowest.
WSH_INLINE bool in_class(uint32_t bits, uint32_t classes, unsigned exponent_bits) {
    const int32_t least_normal = INT32_C(1) << (31 - exponent_bits), infinity = INT32_MAX - least_normal + 1;
    const int32_t magnitude = (int32_t)(bits & INT32_MAX);
    const int32_t rank = (magnitude > 0) + (magnitude >= least_normal) + (magnitude >= infinity);
    const int32_t number = (int32_t)bits < 0 ? WSH_CLASS_OF_MINUS_ZERO - rank : WSH_CLASS_OF_PLUS_ZERO + rank;
    return classes >> (magnitude > infinity ? magnitude >= infinity + least_normal / 2 : number) & 1;
}

LOOP(class_f16_loop, (mask, u32, u32, u32), in_class(a << 16, b, 5), d)
LOOP(class_f32_loop, (mask, u32, u32, u32), in_class(a, b, 8), d)
LOOP(class_f64_loop, (mask, u64, u32, u32), in_class((uint32_t)(a >> 32) | ((uint32_t)a != 0), b, 11), d)

const wsh_fast_loop WSH_FAST_LOOPS(parts)[] = {
    {WSH_LOOP_floor, WSH_F16, WSH_F16, 0, floor_f16},
    {WSH_LOOP_floor, WSH_F32, WSH_F32, WSH_HOST_NANS, floor_f32},
    {WSH_LOOP_floor, WSH_F64, WSH_F64, WSH_HOST_NANS, floor_f64},
    {WSH_LOOP_ceil, WSH_F16, WSH_F16, 0, ceil_f16},
    {WSH_LOOP_ceil, WSH_F32, WSH_F32, WSH_HOST_NANS, ceil_f32},
    {WSH_LOOP_ceil, WSH_F64, WSH_F64, WSH_HOST_NANS, ceil_f64},
    {WSH_LOOP_trunc, WSH_F16, WSH_F16, 0, trunc_f16},
    {WSH_LOOP_trunc, WSH_F32, WSH_F32, WSH_HOST_NANS, trunc_f32},
    {WSH_LOOP_trunc, WSH_F64, WSH_F64, WSH_HOST_NANS, trunc_f64},
    {WSH_LOOP_nearest_even, WSH_F16, WSH_F16, 0, rndne_f16},
    {WSH_LOOP_nearest_even, WSH_F32, WSH_F32, WSH_HOST_NANS, rndne_f32},
    {WSH_LOOP_nearest_even, WSH_F64, WSH_F64, WSH_HOST_NANS, rndne_f64},
    {WSH_LOOP_fract, WSH_F32, WSH_F32, WSH_HOST_ROUNDING, fraction_f32},
    {WSH_LOOP_exponent, WSH_I32, WSH_F32, 0, frexp_exponent_f32},
    {WSH_LOOP_significand, WSH_F32, WSH_F32, 0, frexp_significand_f32},
    {WSH_LOOP_ldexp, WSH_F32, WSH_F32, WSH_ON_HOST, ldexp_f32},
    {WSH_LOOP_class, WSH_MASK, WSH_F16, 0, class_f16_loop},
    {WSH_LOOP_class, WSH_MASK, WSH_F32, 0, class_f32_loop},
    {WSH_LOOP_class, WSH_MASK, WSH_F64, 0, class_f64_loop},
    {0},
};
