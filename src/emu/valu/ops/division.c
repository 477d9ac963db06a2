// The helpers of a correctly rounded division. v_div_scale moves the operands to where Newton's iteration
// meets no denormal or overflow, v_div_fmas does the last step and undoes the scaling in the same rounding,
// and v_div_fixup supplies the sign and the special cases.
//
// The manuals' pseudocode for the first two does not give correct quotients. The thresholds here are those
// that AMD measured on gfx1100 and gfx1201; docs/accuracy.md has the differences.
#include "emu/valu/ops/floats.h"

// Exponents are as stored.
typedef struct limits {
    int step;          // the power of two that an operand is scaled by
    int wide_gap;      // between the exponents, from which the quotient itself has to be scaled
    int huge_divisor;  // from here its reciprocal is a denormal, or nearly
    int tiny_dividend; // up to here a remainder could be a denormal
} limits;

static const limits f32_limits = {64, 96, 253, 24}, f64_limits = {128, 768, 2045, 53};

static limits limits_of(const wsh_fp_format *format) {
    return format == &wsh_fp_f32 ? f32_limits : f64_limits;
}

WSH_INLINE bool scales_quotient(limits limit, int divisor, int dividend) {
    return (dividend - divisor >= limit.wide_gap) | (divisor - dividend >= limit.wide_gap);
}

// How many steps up the divisor goes, or the dividend. They differ exactly when the quotient is scaled.
WSH_INLINE int steps_for(limits limit, int divisor, int dividend, bool is_divisor) {
    const int huge = divisor >= limit.huge_divisor;
    const int both = ((divisor == 0) | (dividend <= limit.tiny_dividend)) * !huge - huge;
    const int for_small_quotient = !is_divisor - huge;
    const int apart = dividend > divisor ? is_divisor : for_small_quotient;
    return scales_quotient(limit, divisor, dividend) ? apart : both;
}

// a is the one to scale, b the divisor and c the dividend.
static wsh_fp_value scaled_operand(wsh_lane *lane, wsh_fp_value a, wsh_fp_value b, wsh_fp_value c) {
    const wsh_fp_format *format = lane->rules->result_format;
    const limits limit = limits_of(format);
    const int divisor = wsh_fp_stored_exponent(format, lane->b),
              dividend = wsh_fp_stored_exponent(format, lane->c);
    lane->carry = scales_quotient(limit, divisor, dividend);
    if (b.kind == WSH_FP_ZERO || c.kind == WSH_FP_ZERO) return WSH_FP_DEFAULT_NAN;
    return wsh_fp_ldexp(a, limit.step * steps_for(limit, divisor, dividend, lane->a == lane->b));
}

ROUNDED(div_scale, scaled_operand(lane, a, b, c))

WSH_INLINE int f32_exponent(uint32_t bits) { return (int)(bits >> 23 & 0xff); }
WSH_INLINE int is_f32_zero(uint32_t bits) { return bits << 1 == 0; }

WSH_INLINE uint32_t scaled_f32(uint32_t a, uint32_t b, uint32_t c, bool quiets) {
    const uint32_t quiet_bit = UINT32_C(1) << 22, default_nan = ~(quiet_bit - 1);
    const int power = f32_limits.step * steps_for(f32_limits, f32_exponent(b), f32_exponent(c), a == b);
    const float scaled = wsh_as_f32(a) * wsh_as_f32((uint32_t)(127 + power) << 23);
    const uint32_t result = wsh_select(isnan(scaled), a | quiets * quiet_bit, wsh_f32_bits(scaled));
    return wsh_select(is_f32_zero(b) | is_f32_zero(c), default_nan, result);
}

LOOP(div_scale_f32, U32, scaled_f32(a, b, c, rules->quiets),
     scales_quotient(f32_limits, f32_exponent(b), f32_exponent(c)))

// LLVM works the flag out by other means there.
static void note_flag_fault(wsh_valu_op *op) {
    if (wsh_has(op->rules.target, faulty_float_parts))
        wsh_assume(&op->base,
                   "as on later generations; on gfx6 the mask that it writes is known to be unusable");
}

// c is the scaled quotient so far. Its size tells which way it was scaled.
static int unscaling_power(const wsh_lane *lane) {
    const wsh_fp_format *format = lane->rules->result_format;
    if (!(wsh_get_mask(lane->wave, WSH_SLOT_VCC) >> lane->index & 1)) return 0;
    return wsh_fp_stored_exponent(format, lane->c) > format->bias ? limits_of(format).step
                                                                  : -limits_of(format).step;
}

ROUNDED(div_fmas, wsh_fp_ldexp(wsh_fused(a, b, c, direction), unscaling_power(lane)))
HOST_LOOP(div_fmas_f32, F32, fmaf(a, b, c))
HOST_LOOP(div_fmas_f64, F64, fma(a, b, c))

// a is the quotient, b the divisor and c the dividend.
static uint64_t div_fixup(wsh_lane *lane) {
    const wsh_fp_format *format = lane->rules->result_format;
    const wsh_fp_value b = wsh_lane_float(lane, 1), c = wsh_lane_float(lane, 2);
    const bool negative = b.negative != c.negative;
    const int gap = wsh_fp_stored_exponent(format, lane->b) - wsh_fp_stored_exponent(format, lane->c);
    if (wsh_fp_is_nan(b) || wsh_fp_is_nan(c)) return wsh_lane_round(lane, wsh_fp_is_nan(c) ? c : b);
    if (b.kind == c.kind && (b.kind == WSH_FP_ZERO || b.kind == WSH_FP_INFINITE))
        return wsh_lane_round(lane, WSH_FP_DEFAULT_NAN);
    if (b.kind == WSH_FP_ZERO || c.kind == WSH_FP_INFINITE)
        return wsh_lane_round(lane, wsh_fp_infinity(negative));
    if (c.kind == WSH_FP_ZERO || b.kind == WSH_FP_INFINITE)
        return wsh_lane_round(lane, wsh_fp_zero(negative));
    if (format != &wsh_fp_f16 && gap > format->bias + (int)format->fraction_bits)
        return wsh_lane_round(lane, wsh_fp_tiny(negative));
    if (!wsh_fp_is_finite(wsh_lane_float(lane, 0))) return wsh_lane_round(lane, wsh_fp_huge(negative));
    return (lane->a & ~wsh_fp_sign_bit(format)) | (negative ? wsh_fp_sign_bit(format) : 0);
}

WSH_INLINE int is_f32_normal(uint32_t bits) { return (unsigned)f32_exponent(bits) - 1 < 0xfe; }

// With a normal quotient of normal operands there is only the sign to set.
WSH_INLINE bool is_ordinary(uint32_t a, uint32_t b, uint32_t c) {
    return is_f32_normal(a) & is_f32_normal(b) & is_f32_normal(c) & (f32_exponent(b) - f32_exponent(c) < 127);
}

LOOP(div_fixup_f32, U32, (a & INT32_MAX) | ((b ^ c) & ~(uint32_t)INT32_MAX), !is_ordinary(a, b, c))

// It never flushes the quotient, and always quiets a NaN.
static void prepare_fixup(wsh_valu_op *op) {
    op->inputs[0][0].flush = false;
    op->rules.quiets = true;
}

#define AS_MEASURED .assumed = "this step of a division was measured only on RDNA3 and RDNA4"
#define SCALE .lane = div_scale, .says = "a, scaled for dividing c by b", .prepare = note_flag_fault
#define FMAS .lane = div_fmas, .says = "a * b + c, scaled back if vcc"
#define FIXUP .lane = div_fixup, .says = "a, corrected as the quotient c / b", .prepare = prepare_fixup
#define FMAS_TRAITS (HOST | WSH_READS_VCC_BIT | WSH_KEEPS_DENORMAL_INPUT)

#define WSH_ROWS "emu/valu/ops/division.def"
#define WSH_TABLE WSH_PER_HOST(wsh_valu_division)
#include "emu/valu/table.h"
