// Between bits and reals. One loop reads every format narrower than f64, and one rounds to them all, with the
// format and the mode as its data.
#include "emu/valu/columns/column.h"
#include "emu/valu/primitives/primitives.h"

enum { F32_FRACTION_BITS = 23, F32_BIAS = 127 };

// An integer of up to 51 bits that is added to this lands in its fraction.
#define INTEGER_BASE 0x1.8p52

static void plan_widening(wsh_widening *how, const wsh_fp_format *format) {
    const uint32_t sign_bit = (uint32_t)wsh_fp_sign_bit(format);
    *how = (wsh_widening){.format = format,
                          .extra_bits = F32_FRACTION_BITS - format->fraction_bits,
                          .sign_shift = 32 - wsh_fp_width(format),
                          .magnitudes = (uint32_t)wsh_ones(format->exponent_bits + format->fraction_bits),
                          .sign_bit = sign_bit,
                          .largest = (uint32_t)wsh_fp_largest(format),
                          .lone_nan = format->specials == WSH_FP_SIGN_NAN ? sign_bit : UINT32_MAX,
                          .rebias = wsh_power_of_two(F32_BIAS - format->bias)};
}

// A code moved to an f32's place is its value but for the bias, even as a denormal.
WSH_INLINE void widen(wsh_real_column *out, wsh_bits_in x, wsh_widening how, bool is_small) {
    WSH_DOWN_COLUMN {
        const uint32_t code = x->low[i], magnitude = code & how.magnitudes;
        uint32_t bits = magnitude << how.extra_bits;
        bits |= wsh_mask_if((int32_t)magnitude > (int32_t)how.largest) & WSH_F32_INFINITY;
        bits |= wsh_mask_if(is_small & (code == how.lone_nan)) & WSH_F32_DEFAULT_NAN;
        bits |= (code & how.sign_bit) << how.sign_shift;
        out->nan[i] = is_small ? 0 : bits & wsh_mask_if(isnan(wsh_as_f32(bits)));
        out->value[i] = wsh_as_f32(bits) * how.rebias;
    }
}

static void unpack_narrow(wsh_batch *batch, wsh_real_column *out, wsh_bits_in x, wsh_number_type type) {
    if (type == WSH_AS_f32) {
        WSH_DOWN_COLUMN {
            out->nan[i] = x->low[i] & wsh_mask_if(isnan(wsh_as_f32(x->low[i])));
            out->value[i] = wsh_as_f32(x->low[i]);
        }
        return;
    }
    const wsh_fp_format *format = wsh_valu_format(batch->op, type);
    if (batch->widening.format != format) plan_widening(&batch->widening, format);
    if (type >= WSH_AS_fp8)
        widen(out, x, batch->widening, true);
    else
        widen(out, x, batch->widening, false);
}

enum { F64_EXTRA_BITS = DBL_MANT_DIG - FLT_MANT_DIG };

WSH_INLINE uint32_t nan_as_f32(uint64_t bits) {
    return (uint32_t)(bits >> 32 & ~(uint32_t)INT32_MAX) | WSH_F32_INFINITY |
           (uint32_t)(bits >> F64_EXTRA_BITS & wsh_ones(F32_FRACTION_BITS));
}

WSH_INLINE double nan_as_f64(uint64_t bits) {
    return wsh_as_f64((bits << 32 & WSH_F64_SIGN) | WSH_F64_INFINITY | (bits & INT32_MAX) << F64_EXTRA_BITS);
}

WSH_TO_REAL(unpack, wsh_bits_in x, wsh_number_type type) {
    if (type == WSH_AS_f64) {
        WSH_DOWN_COLUMN out->value[i] = wsh_as_f64(wsh_column_at(x, i));
        if (!wsh_gives_f64(batch))
            WSH_DOWN_COLUMN_ROLLED out->nan[i] =
                isnan(out->value[i]) ? nan_as_f32(wsh_f64_bits(out->value[i])) : 0;
    } else {
        unpack_narrow(batch, out, x, type);
        if (wsh_gives_f64(batch))
            WSH_DOWN_COLUMN_ROLLED out->value[i] =
                isnan(out->value[i]) ? nan_as_f64(out->nan[i]) : out->value[i];
    }
    if (wsh_gives_f64(batch)) wsh_complete_reals(batch, out, NULL);
}

// No formula has one of more than 33 bits.
WSH_TO_REAL(from_integer, wsh_bits_in x) {
    WSH_DOWN_COLUMN out->value[i] =
        wsh_as_f64(wsh_column_at(x, i) + wsh_f64_bits(INTEGER_BASE)) - INTEGER_BASE;
    wsh_complete_reals(batch, out, NULL);
}

WSH_TO_REAL(e8m0, wsh_bits_in code) {
    (void)batch;
    WSH_DOWN_COLUMN {
        const uint32_t nan = wsh_mask_if(code->low[i] == UINT8_MAX) & WSH_F32_DEFAULT_NAN;
        out->value[i] = wsh_as_f32(WSH_MAX(code->low[i] << F32_FRACTION_BITS, wsh_f32_bits(0x1p-127F)) | nan);
        out->nan[i] = nan;
    }
}

// It saturates well beyond any result's range.
WSH_TO_BITS(to_integer, wsh_reals_in x) {
    (void)batch;
    WSH_DOWN_COLUMN {
        const double number = isnan(x->value[i]) ? 0 : x->value[i], above = WSH_MAX(number, -0x1p50);
        const double whole = trunc(WSH_MIN(above, 0x1p50));
        wsh_column_set(out, i, wsh_f64_bits(whole + INTEGER_BASE) - wsh_f64_bits(INTEGER_BASE));
    }
}

// A significand is rounded with its leading bit here, and with the last one set if any below was.
enum { LEADING_BIT = 29, HIGH_FRACTION_BITS = 20, F64_TOP_EXPONENT = 0x7ff };

// An infinity, or else a NaN, or else the largest code again.
static uint32_t code_after_largest(const wsh_fp_format *format) {
    return (uint32_t)wsh_fp_largest(format) + (format->specials != WSH_FP_ALL_FINITE);
}

void WSH_COLUMN(plan_narrowing)(wsh_narrowing *how, const wsh_fp_format *format, wsh_fp_rounding rounding,
                                bool quiets) {
    how->format = format;
    how->rounding = rounding;
    how->quiets = quiets;
    how->suits_host = format == &wsh_fp_f32 && rounding.direction != WSH_FP_STOCHASTIC &&
                      rounding.overflow == WSH_FP_OVERFLOW;
    if (how->suits_host) return;

    const unsigned fraction_bits = format->fraction_bits;
    const uint32_t hidden = UINT32_C(1) << fraction_bits, beyond = code_after_largest(format);
    const uint32_t largest = (uint32_t)wsh_fp_largest(format);
    how->fraction_bits = fraction_bits;
    how->to_even = rounding.direction == WSH_FP_NEAREST_EVEN;
    how->rebias = format->bias - (DBL_MAX_EXP - 1);
    // Flushing looks at the value as it would round if exponents had no lower limit.
    how->lowest = !rounding.flush;
    how->highest = (int32_t)(largest >> fraction_bits) + 1;
    how->least = rounding.flush ? hidden : 0;
    how->for_infinity = rounding.overflow == WSH_FP_SATURATE_ALL ? largest : beyond;
    how->sign_bit = (uint32_t)wsh_fp_sign_bit(format);
    how->sign_of_zero = format->specials == WSH_FP_SIGN_NAN ? 0 : how->sign_bit;
    how->is_signed = wsh_mask_if(!format->is_unsigned);
    for (unsigned negative = 0; negative < 2; negative++) {
        how->increments[negative] =
            (uint32_t)wsh_rounding_increment(rounding.direction, negative, LEADING_BIT - fraction_bits);
        how->limits[negative] = hidden + (wsh_overflows_outward(rounding, negative) ? beyond : largest);
    }
}

// The least magnitude that would round to the least normal f32, if exponents had no lower limit.
static double least_unflushed(wsh_fp_direction direction, bool negative) {
    if (direction == WSH_FP_NEAREST_EVEN) return FLT_MIN * (1 - 0x1p-25);
    return wsh_always_rounds_outward(direction, negative) ? FLT_MIN * (1 - 0x1p-24 + 0x1p-53) : FLT_MIN;
}

static void flush_for_f32(double *out, const double *x, wsh_fp_direction direction) {
    const double above = least_unflushed(direction, false), below = -least_unflushed(direction, true);
    WSH_DOWN_COLUMN out[i] = ((x[i] < above) & (x[i] > below)) ? copysign(0, x[i]) : x[i];
}

// From the nearest f32, a direction takes at most one step.
static void step_in_direction(wsh_column *nearest, const double *x, wsh_fp_direction direction) {
    const uint64_t by_sign = direction == WSH_FP_TOWARD_ZERO ? WSH_F64_SIGN : 0;
    const uint64_t flip = direction == WSH_FP_UPWARD ? 0 : WSH_F64_SIGN;
    const uint32_t if_positive = direction == WSH_FP_UPWARD ? 1 : -1;
    const uint32_t if_negative = direction == WSH_FP_DOWNWARD ? 1 : -1;
    WSH_DOWN_COLUMN {
        const uint32_t bits = nearest->low[i];
        const double ahead = wsh_flipped(x[i] - wsh_as_f32(bits), flip ^ (wsh_f64_bits(x[i]) & by_sign));
        nearest->low[i] +=
            wsh_mask_if(ahead > 0) & wsh_blend(wsh_mask_of_sign(bits), if_negative, if_positive);
    }
}

static void narrow_on_host(wsh_column *out, uint32_t *is_nan, const double *x, wsh_fp_rounding rounding) {
    double flushed[WSH_BLOCK];
    if (rounding.flush) {
        flush_for_f32(flushed, x, rounding.direction);
        x = flushed;
    }
    WSH_DOWN_COLUMN {
        out->low[i] = wsh_f32_bits((float)x[i]);
        is_nan[i] = wsh_mask_if(isnan(wsh_as_f32(out->low[i])));
    }
    if (rounding.direction != WSH_FP_NEAREST_EVEN) step_in_direction(out, x, rounding.direction);
}

WSH_INLINE void narrow_numbers(wsh_column *out, uint32_t *is_nan, wsh_reals_in x, wsh_bits_in random,
                               wsh_narrowing how) {
    const unsigned dropped = LEADING_BIT - how.fraction_bits, room = LEADING_BIT - HIGH_FRACTION_BITS;
    const uint32_t hidden = UINT32_C(1) << how.fraction_bits;
    WSH_DOWN_COLUMN_ROLLED {
        const uint64_t bits = wsh_f64_bits(x->value[i]);
        const uint32_t high = (uint32_t)(bits >> 32), low = (uint32_t)bits;
        const uint32_t negative = wsh_mask_of_sign(high) & how.is_signed,
                       field = high << 1 >> (HIGH_FRACTION_BITS + 1);
        const uint32_t fraction =
            (high << room & (uint32_t)wsh_ones(LEADING_BIT)) | low >> (32 - room) | WSH_MIN(low << room, 1U);
        const uint32_t significand = fraction | WSH_MIN(field, 1U) << LEADING_BIT;

        const int32_t exponent = (int32_t)field + how.rebias, raised = WSH_MAX(exponent, how.lowest);
        const uint32_t shift = (uint32_t)WSH_MIN(raised - exponent, 31), moved = significand >> shift;
        const uint32_t placed = moved | (moved << shift != significand);
        const uint32_t increment = random ? (random->low[i] & how.rounding.random) >> (32 - dropped)
                                          : wsh_blend(negative, how.increments[1], how.increments[0]) +
                                                (placed >> dropped & how.to_even);

        // The hidden bit, and any carry out of the fraction, add into the exponent field.
        const uint32_t sum =
            ((uint32_t)WSH_MIN(raised, how.highest) << how.fraction_bits) + ((placed + increment) >> dropped);
        const uint32_t limit = wsh_blend(negative, how.limits[1], how.limits[0]),
                       code = WSH_MIN(sum, limit) - hidden;
        const uint32_t is_special = wsh_mask_if(field == F64_TOP_EXPONENT);
        const uint32_t magnitude =
            wsh_blend(is_special, how.for_infinity, code & ~wsh_mask_if((int32_t)code < (int32_t)how.least));
        out->low[i] =
            magnitude | (negative & wsh_blend(wsh_mask_if(magnitude == 0), how.sign_of_zero, how.sign_bit));
        is_nan[i] = is_special & ~wsh_mask_if(fraction == 0);
    }
}

// A payload that narrowing has emptied needs the quiet bit to stay a NaN.
static void narrow_nans(wsh_column *out, const uint32_t *is_nan, wsh_reals_in x, const wsh_fp_format *format,
                        bool quiets) {
    const unsigned dropped = F32_FRACTION_BITS - format->fraction_bits;
    const uint32_t payloads = format->specials == WSH_FP_IEEE ? (uint32_t)wsh_ones(format->fraction_bits) : 0;
    const uint32_t quiet_bit = payloads - payloads / 2, passes = wsh_mask_if(wsh_fp_width(format) > 8);
    const uint32_t always = code_after_largest(format) | (quiets ? quiet_bit : 0);
    const uint32_t sign_bit = (uint32_t)wsh_fp_sign_bit(format);
    WSH_DOWN_COLUMN {
        const uint32_t given = x->nan[i] & passes,
                       nan = given | (wsh_mask_if(given == 0) & WSH_F32_DEFAULT_NAN);
        const uint32_t payload = nan >> dropped & payloads;
        const uint32_t fraction = payload | (wsh_mask_if(payload == 0) & quiet_bit);
        out->low[i] =
            wsh_blend(is_nan[i], (wsh_mask_of_sign(nan) & sign_bit) | always | fraction, out->low[i]);
    }
}

uint32_t WSH_COLUMN(narrow)(wsh_column *out, wsh_reals_in x, wsh_bits_in random, const wsh_narrowing *how) {
    uint32_t is_nan[WSH_BLOCK];
    if (how->suits_host)
        narrow_on_host(out, is_nan, x->value, how->rounding);
    else if (random)
        narrow_numbers(out, is_nan, x, random, *how);
    else
        narrow_numbers(out, is_nan, x, NULL, *how);
    const uint32_t nans = wsh_gather_flags(is_nan);
    if (nans) narrow_nans(out, is_nan, x, how->format, how->quiets);
    return nans;
}

WSH_TO_BITS(round_result, wsh_reals_in x) {
    const wsh_lane_rules *rules = &batch->op->rules;
    if (wsh_gives_f64(batch)) {
        WSH_COLUMN(round_f64)(batch, out, x);
        return;
    }
    if (!batch->narrowing.format)
        WSH_COLUMN(plan_narrowing)(&batch->narrowing, rules->result_format, rules->rounding, rules->quiets);
    batch->nans |= WSH_COLUMN(narrow)(out, x, NULL, &batch->narrowing);
}

WSH_TO_BITS(quiet, wsh_reals_in x) {
    wsh_narrowing how;
    WSH_COLUMN(plan_narrowing)(&how, &wsh_fp_f16, batch->op->rules.rounding, batch->op->rules.quiets);
    WSH_COLUMN(narrow)(out, x, NULL, &how);
}

WSH_TO_BITS(round_randomly, wsh_reals_in x, wsh_bits_in random) {
    const wsh_valu_op *op = batch->op;
    if (!batch->narrowing.format) {
        wsh_fp_rounding rounding = op->rules.rounding;
        if (random) rounding.direction = WSH_FP_STOCHASTIC;
        if (random) rounding.random = wsh_valu_random_bits(op);
        WSH_COLUMN(plan_narrowing)(&batch->narrowing, wsh_valu_format(op, op->formula->result.type), rounding,
                                   true);
    }
    batch->nans |= WSH_COLUMN(narrow)(out, x, random, &batch->narrowing);
}

WSH_TO_BITS(round_element, wsh_reals_in x) { WSH_COLUMN(round_randomly)(batch, out, x, NULL); }
