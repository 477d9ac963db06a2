// Transcendental functions, without the unpacking and rounding that a lane function does around them.
#include "emu/valu/primitives/transcendental.h"

#include "emu/valu/loops/fast.h"
#include "fp/trans_roots.h"

// An f32 as the unit's cubics take it. A denormal has been flushed before.
WSH_INLINE int exponent_of(float x) { return (int)(wsh_f32_bits(x) >> 23 & 0xff) - 127; }
WSH_INLINE int segment_of(float x, int bits) { return (int)(wsh_f32_bits(x) << 9 >> (32 - bits)); }
WSH_INLINE int offset_of(float x, int bits) {
    return (int)(wsh_f32_bits(x) << 9 << bits >> (32 - WSH_ROOT_OFFSET_BITS));
}

// In two steps, since the power may lie just outside the range of a float.
WSH_INLINE float scaled(double significand, int power) {
    return (float)(significand * wsh_as_f32((uint32_t)(power / 2 + 127) << 23) *
                   wsh_as_f32((uint32_t)(power - power / 2 + 127) << 23));
}

WSH_INLINE bool is_ordinary(float x) { return (x >= FLT_MIN) & (x <= FLT_MAX); }

WSH_INLINE float reciprocal(float x) {
    const float magnitude = scaled(wsh_rcp_cubic(segment_of(x, 5), offset_of(x, 5), false), -exponent_of(x));
    return is_ordinary(fabsf(x)) ? copysignf(magnitude, x) : 1 / x;
}

WSH_INLINE float reciprocal_root(float x) {
    const double cubic = wsh_rsq_cubic(exponent_of(x) & 1, segment_of(x, 5), offset_of(x, 5), false);
    const float result = scaled(cubic, -(exponent_of(x) >> 1));
    return is_ordinary(x) ? result : 1 / sqrtf(x);
}

WSH_INLINE float root(float x) {
    const double cubic = wsh_sqrt_cubic(exponent_of(x) & 1, segment_of(x, 4), offset_of(x, 4), false);
    const float result = scaled(cubic, exponent_of(x) >> 1);
    return is_ordinary(x) ? result : sqrtf(x);
}

F16_UNARY_LOOP(rcp_f16, wsh_true_rcp)
F16_UNARY_LOOP(rsq_f16, wsh_true_rsq)
F16_UNARY_LOOP(sqrt_f16, sqrt)
F16_UNARY_LOOP(exp2_f16, exp2)
F16_UNARY_LOOP(log2_f16, log2)
F16_UNARY_LOOP(sin_f16, wsh_half_sin)
F16_UNARY_LOOP(cos_f16, wsh_trans_cos)
F16_UNARY_LOOP(tanh_f16, wsh_tanh)
HOST_LOOP(rcp_f32, F32, reciprocal(a))
HOST_LOOP(rsq_f32, F32, reciprocal_root(a))
HOST_LOOP(sqrt_f32, F32, root(a))
HOST_LOOP(exp2_f32, F32, wsh_trans_exp(a))
HOST_LOOP(log2_f32, F32, wsh_trans_log(a))
HOST_LOOP(sin_f32, F32, wsh_trans_sin(a))
HOST_LOOP(cos_f32, F32, wsh_trans_cos(a))
HOST_LOOP(rcp_f64, F64, wsh_trans_rcp64(a))
HOST_LOOP(rsq_f64, F64, wsh_trans_rsq64(a))
HOST_LOOP(sqrt_f64, F64, wsh_trans_sqrt64(a))

const wsh_fast_loop WSH_FAST_LOOPS(transcendental)[] = {
    {WSH_LOOP_rcp, WSH_F16, WSH_F16, WSH_HOST_ROUNDING, rcp_f16},
    {WSH_LOOP_rsq, WSH_F16, WSH_F16, WSH_HOST_ROUNDING, rsq_f16},
    {WSH_LOOP_sqrt, WSH_F16, WSH_F16, WSH_HOST_ROUNDING, sqrt_f16},
    {WSH_LOOP_exp2, WSH_F16, WSH_F16, WSH_HOST_ROUNDING, exp2_f16},
    {WSH_LOOP_log2, WSH_F16, WSH_F16, WSH_HOST_ROUNDING, log2_f16},
    {WSH_LOOP_sin, WSH_F16, WSH_F16, WSH_HOST_ROUNDING, sin_f16},
    {WSH_LOOP_cos, WSH_F16, WSH_F16, WSH_HOST_ROUNDING, cos_f16},
    {WSH_LOOP_tanh, WSH_F16, WSH_F16, WSH_HOST_ROUNDING, tanh_f16},
    {WSH_LOOP_rcp, WSH_F32, WSH_F32, WSH_ON_HOST, rcp_f32},
    {WSH_LOOP_rsq, WSH_F32, WSH_F32, WSH_ON_HOST, rsq_f32},
    {WSH_LOOP_sqrt, WSH_F32, WSH_F32, WSH_ON_HOST, sqrt_f32},
    {WSH_LOOP_exp2, WSH_F32, WSH_F32, WSH_ON_HOST, exp2_f32},
    {WSH_LOOP_log2, WSH_F32, WSH_F32, WSH_ON_HOST, log2_f32},
    {WSH_LOOP_sin, WSH_F32, WSH_F32, WSH_ON_HOST, sin_f32},
    {WSH_LOOP_cos, WSH_F32, WSH_F32, WSH_ON_HOST, cos_f32},
    {WSH_LOOP_rcp, WSH_F64, WSH_F64, WSH_ON_HOST, rcp_f64},
    {WSH_LOOP_rsq, WSH_F64, WSH_F64, WSH_ON_HOST, rsq_f64},
    {WSH_LOOP_sqrt, WSH_F64, WSH_F64, WSH_ON_HOST, sqrt_f64},
    {0},
};
