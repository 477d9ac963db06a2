// Conversions among integers and the floats of 16 bits and more.
#include "emu/valu/loops/fast.h"

WSH_INLINE uint32_t pack(uint32_t low, uint32_t high) { return (low & 0xffff) | high << 16; }

// Widening leaves a NaN to the columns, which know whether it is quieted.
LOOP(f16_to_f32, (f32, u16, u32, u32), wsh_f16_to_f32(a), isnan(d))
LOOP(bf16_to_f32, (f32, u16, u32, u32), wsh_bf16_to_f32(a), isnan(d))
LOOP(f32_to_f16, (u16, f32, u32, u32), wsh_f32_to_f16(a), false)
LOOP(f32_to_f64, (f64, f32, u32, u32), a, isnan(a))
LOOP(f64_to_f32, (f32, f64, u32, u32), a, isnan(d))
LOOP(f32s_to_f16s, (u32, f32, f32, u32), pack(wsh_f32_to_f16(a), wsh_f32_to_f16(b)), false)
LOOP(f32s_to_bf16s, (u32, f32, f32, u32), pack(wsh_f32_to_bf16(a), wsh_f32_to_bf16(b)), false)
LOOP(f32s_to_f16s_toward_zero, (u32, f32, f32, u32),
     pack(wsh_f32_to_f16_toward_zero(a), wsh_f32_to_f16_toward_zero(b)), false)
LOOP(u16_to_f16, (u16, u16, u32, u32), wsh_f32_to_f16((float)(int32_t)a), false)
LOOP(i16_to_f16, (u16, i16, u32, u32), wsh_f32_to_f16((float)a), false)
LOOP(u32_to_f32, (f32, u32, u32, u32), a, false)
LOOP(i32_to_f32, (f32, i32, u32, u32), a, false)
PLAIN_LOOP(u32_to_f64, (f64, u32, u32, u32), a)
PLAIN_LOOP(i32_to_f64, (f64, i32, u32, u32), a)
PLAIN_LOOP(byte0_to_f32, (f32, i32, u32, u32), a & 0xff)
PLAIN_LOOP(byte1_to_f32, (f32, i32, u32, u32), a >> 8 & 0xff)
PLAIN_LOOP(byte2_to_f32, (f32, i32, u32, u32), a >> 16 & 0xff)
PLAIN_LOOP(byte3_to_f32, (f32, i32, u32, u32), a >> 24 & 0xff)
PLAIN_LOOP(sixteenths, (f32, i32, u32, u32), (((a & 15) ^ 8) - 8) * 0.0625F)

// `value` brought into a range, with 0 for a NaN.
WSH_INLINE double within(double value, double least, double most) {
    return isnan(value) ? 0 : WSH_MIN(WSH_MAX(value, least), most);
}

WSH_INLINE float within_f32(float value, float least, float most) {
    return wsh_as_f32(wsh_select(isnan(value), 0, wsh_f32_bits(WSH_MIN(WSH_MAX(value, least), most))));
}

WSH_INLINE int32_t to_u16(float value) { return (int32_t)within_f32(value, 0, UINT16_MAX); }
WSH_INLINE int32_t to_i16(float value) { return (int32_t)within_f32(value, INT16_MIN, INT16_MAX); }

// The largest 32-bit integers are not floats, so they are selected rather than converted.
WSH_INLINE int32_t to_i32(float value) {
    return (int32_t)wsh_select(value >= 0x1p31F, INT32_MAX,
                               (uint32_t)(int32_t)within_f32(value, -0x1p31F, 0x1.fffffep30F));
}

WSH_INLINE uint32_t to_u32(float value) {
    uint32_t low = (uint32_t)to_i32(WSH_MAX(value, 0)), high = (uint32_t)to_i32(value - 0x1p31F) + 0x80000000;
    return wsh_select(value >= 0x1p31F, high, low);
}

// The manuals give 0 for a NaN, but GCN and gfx1201 were both found to saturate it by its sign.
WSH_INLINE int32_t floored(float value, double offset) {
    int32_t by_sign = (int32_t)wsh_f32_bits(value) < 0 ? INT32_MIN : INT32_MAX;
    return isnan(value) ? by_sign : (int32_t)within(floor(value + offset), INT32_MIN, INT32_MAX);
}

// The product is exact in a double.
WSH_INLINE uint32_t unorm16(float value) {
    return (int32_t)rint(within_f32(value, 0, 1) * (double)UINT16_MAX);
}
WSH_INLINE uint32_t snorm16(float value) {
    return (int32_t)rint(within_f32(value, -1, 1) * (double)INT16_MAX);
}

WSH_INLINE uint32_t quieted_f16(uint32_t bits, const wsh_lane_rules *rules) {
    const uint32_t quiet_bit = rules->quiets * WSH_F16_QUIET_BIT;
    return (int32_t)(bits & INT16_MAX) > WSH_F16_INFINITY ? bits | quiet_bit : bits;
}

PLAIN_LOOP(f32_to_u32, (u32, f32, u32, u32), to_u32(a))
PLAIN_LOOP(f32_to_i32, (i32, f32, u32, u32), to_i32(a))
PLAIN_LOOP(f64_to_u32, (u32, f64, u32, u32), within(a, 0, UINT32_MAX))
PLAIN_LOOP(f64_to_i32, (i32, f64, u32, u32), within(a, INT32_MIN, INT32_MAX))
PLAIN_LOOP(floor_to_i32, (i32, f32, u32, u32), floored(a, 0))
PLAIN_LOOP(nearest_to_i32, (i32, f32, u32, u32), floored(a, 0.5))
PLAIN_LOOP(f16_to_u16, (u16, u32, u32, u32), to_u16(wsh_f16_to_f32(a)))
PLAIN_LOOP(f32s_to_u16s, (u32, f32, f32, u32), pack(to_u16(a), to_u16(b)))
PLAIN_LOOP(f16_to_unorm16, (u16, u32, u32, u32), unorm16(wsh_f16_to_f32(a)))
PLAIN_LOOP(f16s_to_unorm16s, U32, pack(unorm16(wsh_f16_to_f32(a)), unorm16(wsh_f16_to_f32(b))))
PLAIN_LOOP(f32s_to_unorm16s, (u32, f32, f32, u32), pack(unorm16(a), unorm16(b)))
PLAIN_LOOP(f16_to_i16, (i16, u32, u32, u32), to_i16(wsh_f16_to_f32(a)))
PLAIN_LOOP(f32s_to_i16s, (u32, f32, f32, u32), pack(to_i16(a), to_i16(b)))
PLAIN_LOOP(f16_to_snorm16, (u16, u32, u32, u32), snorm16(wsh_f16_to_f32(a)))
PLAIN_LOOP(f16s_to_snorm16s, U32, pack(snorm16(wsh_f16_to_f32(a)), snorm16(wsh_f16_to_f32(b))))
PLAIN_LOOP(f32s_to_snorm16s, (u32, f32, f32, u32), pack(snorm16(a), snorm16(b)))
PLAIN_LOOP(pack_f16s, U32, pack(quieted_f16(a, rules), quieted_f16(b, rules)))

const wsh_fast_loop WSH_FAST_LOOPS(convert)[] = {
    {WSH_LOOP_convert, WSH_F32, WSH_F16, WSH_HOST_ROUNDING, f16_to_f32},
    {WSH_LOOP_convert, WSH_F32, WSH_BF16, WSH_HOST_ROUNDING, bf16_to_f32},
    {WSH_LOOP_convert, WSH_F16, WSH_F32, WSH_HOST_ROUNDING, f32_to_f16},
    {WSH_LOOP_convert, WSH_F64, WSH_F32, WSH_HOST_ROUNDING, f32_to_f64},
    {WSH_LOOP_convert, WSH_F32, WSH_F64, WSH_HOST_ROUNDING, f64_to_f32},
    {WSH_LOOP_convert, WSH_F16, WSH_U16, WSH_HOST_ROUNDING, u16_to_f16},
    {WSH_LOOP_convert, WSH_F16, WSH_I16, WSH_HOST_ROUNDING, i16_to_f16},
    {WSH_LOOP_convert, WSH_F32, WSH_U32, WSH_HOST_ROUNDING, u32_to_f32},
    {WSH_LOOP_convert, WSH_F32, WSH_I32, WSH_HOST_ROUNDING, i32_to_f32},
    {WSH_LOOP_pair, WSH_F16, WSH_F32, WSH_KEEPS_RESULTS, f32s_to_f16s},
    {WSH_LOOP_pair, WSH_BF16, WSH_F32, WSH_KEEPS_RESULTS, f32s_to_bf16s},
    {WSH_LOOP_pair_toward_zero, WSH_F16, WSH_F32, WSH_KEEPS_RESULTS, f32s_to_f16s_toward_zero},
    {WSH_LOOP_convert, WSH_F64, WSH_U32, WSH_FLAGS_NO_LANE, u32_to_f64},
    {WSH_LOOP_convert, WSH_F64, WSH_I32, WSH_FLAGS_NO_LANE, i32_to_f64},
    {WSH_LOOP_byte0, WSH_F32, WSH_B32, WSH_FLAGS_NO_LANE, byte0_to_f32},
    {WSH_LOOP_byte1, WSH_F32, WSH_B32, WSH_FLAGS_NO_LANE, byte1_to_f32},
    {WSH_LOOP_byte2, WSH_F32, WSH_B32, WSH_FLAGS_NO_LANE, byte2_to_f32},
    {WSH_LOOP_byte3, WSH_F32, WSH_B32, WSH_FLAGS_NO_LANE, byte3_to_f32},
    {WSH_LOOP_sixteenths, WSH_F32, WSH_I32, WSH_FLAGS_NO_LANE, sixteenths},
    {WSH_LOOP_convert, WSH_U32, WSH_F32, WSH_FLAGS_NO_LANE, f32_to_u32},
    {WSH_LOOP_convert, WSH_I32, WSH_F32, WSH_FLAGS_NO_LANE, f32_to_i32},
    {WSH_LOOP_convert, WSH_U32, WSH_F64, WSH_FLAGS_NO_LANE, f64_to_u32},
    {WSH_LOOP_convert, WSH_I32, WSH_F64, WSH_FLAGS_NO_LANE, f64_to_i32},
    {WSH_LOOP_floor, WSH_I32, WSH_F32, WSH_FLAGS_NO_LANE, floor_to_i32},
    {WSH_LOOP_nearest, WSH_I32, WSH_F32, WSH_FLAGS_NO_LANE, nearest_to_i32},
    {WSH_LOOP_convert, WSH_U16, WSH_F16, WSH_FLAGS_NO_LANE, f16_to_u16},
    {WSH_LOOP_pair, WSH_U16, WSH_F32, WSH_FLAGS_NO_LANE, f32s_to_u16s},
    {WSH_LOOP_norm, WSH_U16, WSH_F16, WSH_FLAGS_NO_LANE, f16_to_unorm16},
    {WSH_LOOP_norm_pair, WSH_U16, WSH_F16, WSH_FLAGS_NO_LANE, f16s_to_unorm16s},
    {WSH_LOOP_norm_pair, WSH_U16, WSH_F32, WSH_FLAGS_NO_LANE, f32s_to_unorm16s},
    {WSH_LOOP_convert, WSH_I16, WSH_F16, WSH_FLAGS_NO_LANE, f16_to_i16},
    {WSH_LOOP_pair, WSH_I16, WSH_F32, WSH_FLAGS_NO_LANE, f32s_to_i16s},
    {WSH_LOOP_norm, WSH_I16, WSH_F16, WSH_FLAGS_NO_LANE, f16_to_snorm16},
    {WSH_LOOP_norm_pair, WSH_I16, WSH_F16, WSH_FLAGS_NO_LANE, f16s_to_snorm16s},
    {WSH_LOOP_norm_pair, WSH_I16, WSH_F32, WSH_FLAGS_NO_LANE, f32s_to_snorm16s},
    {WSH_LOOP_pack, WSH_B32, WSH_F16, WSH_FLAGS_NO_LANE, pack_f16s},
    {0},
};
