// The steps of a division.
#include "emu/valu/primitives/division.h"

#include "emu/valu/loops/fast.h"

WSH_INLINE int f32_exponent(uint32_t bits) { return (int)(bits >> 23 & 0xff); }
WSH_INLINE int is_f32_zero(uint32_t bits) { return bits << 1 == 0; }

WSH_INLINE uint32_t scaled_f32(uint32_t a, uint32_t b, uint32_t c, bool quiets) {
    const uint32_t quiet_bit = UINT32_C(1) << 22, default_nan = ~(quiet_bit - 1);
    const int power = wsh_division_scale(WSH_F32_DIVISION, f32_exponent(b), f32_exponent(c), a == b);
    const float scaled = wsh_as_f32(a) * wsh_as_f32((uint32_t)(127 + power) << 23);
    const uint32_t result = wsh_select(isnan(scaled), a | quiets * quiet_bit, wsh_f32_bits(scaled));
    return wsh_select(is_f32_zero(b) | is_f32_zero(c), default_nan, result);
}

LOOP(div_scale_f32, U32, scaled_f32(a, b, c, rules->quiets),
     wsh_scales_quotient(WSH_F32_DIVISION, f32_exponent(b), f32_exponent(c)))

// These are right where VCC is clear, and the pipeline redoes the other lanes.
HOST_LOOP(div_fmas_f32, F32, fmaf(a, b, c))
HOST_LOOP(div_fmas_f64, F64, fma(a, b, c))

WSH_INLINE int is_f32_normal(uint32_t bits) { return (unsigned)f32_exponent(bits) - 1 < 0xfe; }

// With a normal quotient of normal operands there is only the sign to set.
WSH_INLINE bool is_ordinary(uint32_t a, uint32_t b, uint32_t c) {
    return is_f32_normal(a) & is_f32_normal(b) & is_f32_normal(c) & (f32_exponent(b) - f32_exponent(c) < 127);
}

LOOP(div_fixup_f32, U32, (a & INT32_MAX) | ((b ^ c) & ~(uint32_t)INT32_MAX), !is_ordinary(a, b, c))

const wsh_fast_loop WSH_FAST_LOOPS(division)[] = {
    {WSH_LOOP_div_scale, WSH_F32, WSH_F32, WSH_HOST_ROUNDING, div_scale_f32},
    {WSH_LOOP_div_fmas, WSH_F32, WSH_F32, WSH_ON_HOST, div_fmas_f32},
    {WSH_LOOP_div_fmas, WSH_F64, WSH_F64, WSH_ON_HOST, div_fmas_f64},
    {WSH_LOOP_div_fixup, WSH_F32, WSH_F32, 0, div_fixup_f32},
    {0},
};
