// The plain conversions between f32 and the signed 8-bit floats, which kernels use the most. The method is
// that of fp/half.h, with the format's numbers as variables. NaNs, infinities and overflow are left to the
// columns.
#include "emu/valu/loops/fast.h"

enum { SIGN = 0x80, MAGNITUDE = 0x7f, F32_FRACTION_BITS = 23, F32_BIAS = 127 };

// Where the control value has each fact of the format.
enum { FRACTION_BITS = 0, BIAS = 8, LARGEST = 16, SIGN_OF_ZERO = 24 };

WSH_INLINE uint32_t fact(const wsh_lane_rules *rules, unsigned place) {
    return rules->control >> place & 0xff;
}

WSH_INLINE uint32_t extra_bits(const wsh_lane_rules *rules) {
    return F32_FRACTION_BITS - fact(rules, FRACTION_BITS);
}

WSH_INLINE uint32_t rebias(const wsh_lane_rules *rules) {
    return (F32_BIAS - fact(rules, BIAS)) << F32_FRACTION_BITS;
}

// The f32 whose last place is the least denormal of the format, so that adding to it counts denormals.
WSH_INLINE uint32_t denormal_base(const wsh_lane_rules *rules) {
    return rebias(rules) + ((extra_bits(rules) + 1) << F32_FRACTION_BITS);
}

WSH_INLINE bool is_special(const wsh_lane_rules *rules, uint32_t code) {
    const bool is_too_large = (code & MAGNITUDE) > fact(rules, LARGEST);
    const bool is_lone_nan = (code & 0xff) == SIGN + fact(rules, SIGN_OF_ZERO);
    return is_too_large | is_lone_nan;
}

WSH_INLINE uint32_t widened(const wsh_lane_rules *rules, uint32_t code) {
    uint32_t magnitude = code & MAGNITUDE, base = denormal_base(rules);
    uint32_t denormal = wsh_f32_bits(wsh_as_f32(base + magnitude) - wsh_as_f32(base));
    uint32_t normal = (magnitude << extra_bits(rules)) + rebias(rules);
    return wsh_select(magnitude >> fact(rules, FRACTION_BITS), normal, denormal) | (code & SIGN) << 24;
}

// More than the largest code when it is too large, or a NaN.
WSH_INLINE uint32_t narrowed_magnitude(const wsh_lane_rules *rules, uint32_t bits) {
    uint32_t magnitude = bits & INT32_MAX, base = denormal_base(rules), extra = extra_bits(rules);
    uint32_t denormal = wsh_f32_bits(wsh_as_f32(magnitude) + wsh_as_f32(base)) - base;
    uint32_t normal =
        (magnitude - rebias(rules) + (1U << (extra - 1)) - 1 + (magnitude >> extra & 1)) >> extra;
    return wsh_select(magnitude < rebias(rules) + (1U << F32_FRACTION_BITS), denormal, normal);
}

WSH_INLINE uint32_t narrowed(const wsh_lane_rules *rules, uint32_t bits) {
    uint32_t magnitude = narrowed_magnitude(rules, bits);
    return magnitude | (bits >> 24 & wsh_select(magnitude, SIGN, fact(rules, SIGN_OF_ZERO)));
}

WSH_INLINE bool overflows(const wsh_lane_rules *rules, uint32_t bits) {
    return narrowed_magnitude(rules, bits) > fact(rules, LARGEST);
}

LOOP(widen_one, U32, widened(rules, a), is_special(rules, a))
LOOP(widen_two, (u64, u32, u32, u32), widened(rules, a) | (uint64_t)widened(rules, a >> 8) << 32,
     is_special(rules, a) | is_special(rules, a >> 8))
LOOP(narrow_two, (u16, u32, u32, u32), narrowed(rules, a) | narrowed(rules, b) << 8,
     overflows(rules, a) | overflows(rules, b))

void WSH_PER_HOST(wsh_choose_byte_loop)(wsh_valu_op *op) {
    const wsh_contents result = op->formula->result;
    const bool narrows = wsh_holds_small_floats(result);
    const wsh_fp_format *format = wsh_valu_format(op, narrows ? result.type : op->formula->sources[0].type);
    if (format->is_unsigned) return;
    const uint32_t sign_of_zero = format->specials == WSH_FP_SIGN_NAN ? 0 : SIGN;
    op->rules.control = format->fraction_bits << FRACTION_BITS | (uint32_t)format->bias << BIAS |
                        (uint32_t)wsh_fp_largest(format) << LARGEST | sign_of_zero << SIGN_OF_ZERO;
    op->loop = narrows ? narrow_two : result.count == 1 ? widen_one : widen_two;
}
