// Transcendental functions, without the unpacking and rounding that a lane function does around them.
#include "emu/valu/primitives/transcendental.h"

#include "emu/valu/loops/fast.h"

F16_UNARY_LOOP(rcp_f16, wsh_true_rcp)
F16_UNARY_LOOP(rsq_f16, wsh_true_rsq)
F16_UNARY_LOOP(sqrt_f16, sqrt)
F16_UNARY_LOOP(exp2_f16, exp2)
F16_UNARY_LOOP(log2_f16, log2)
F16_UNARY_LOOP(sin_f16, wsh_half_sin)
F16_UNARY_LOOP(cos_f16, wsh_trans_cos)
F16_UNARY_LOOP(tanh_f16, wsh_tanh)
HOST_LOOP(rcp_f32, F32, wsh_trans_rcp(a))
HOST_LOOP(rsq_f32, F32, wsh_trans_rsq(a))
HOST_LOOP(sqrt_f32, F32, wsh_trans_sqrt(a))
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
