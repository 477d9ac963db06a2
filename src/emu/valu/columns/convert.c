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

WSH_TO_REAL(unpack_short, wsh_bits_in x, wsh_number_type type) {
    if (!batch->widening.format) plan_widening(&batch->widening, wsh_valu_format(batch->op, type));
    if (type == WSH_AS_f16)
        widen(out, x, batch->widening, false);
    else
        widen(out, x, batch->widening, true);
}

WSH_INLINE void unpack_top_of_f32(wsh_real_column *out, wsh_bits_in x, unsigned missing_bits) {
    WSH_DOWN_COLUMN {
        const uint32_t bits = x->low[i] << missing_bits;
        out->nan[i] = bits & wsh_mask_if(isnan(wsh_as_f32(bits)));
        out->value[i] = wsh_as_f32(bits);
    }
}

WSH_TO_REAL(unpack_bf16, wsh_bits_in x) {
    (void)batch;
    unpack_top_of_f32(out, x, 16);
}

enum { F64_EXTRA_BITS = DBL_MANT_DIG - FLT_MANT_DIG };

WSH_INLINE uint32_t nan_as_f32(uint64_t bits) {
    return (uint32_t)(bits >> 32 & ~(uint32_t)INT32_MAX) | WSH_F32_INFINITY |
           (uint32_t)(bits >> F64_EXTRA_BITS & wsh_ones(F32_FRACTION_BITS));
}

WSH_INLINE double nan_as_f64(uint64_t bits) {
    return wsh_as_f64((bits << 32 & WSH_F64_SIGN) | WSH_F64_INFINITY | (bits & INT32_MAX) << F64_EXTRA_BITS);
}

// It is the only narrower type that a formula takes to an f64.
WSH_TO_REAL(unpack_f32, wsh_bits_in x) {
    unpack_top_of_f32(out, x, 0);
    if (!wsh_gives_f64(batch)) return;
    WSH_DOWN_COLUMN_ROLLED out->value[i] = isnan(out->value[i]) ? nan_as_f64(out->nan[i]) : out->value[i];
    wsh_complete_reals(batch, out, NULL);
}

WSH_TO_REAL(unpack_f64, wsh_bits_in x) {
    wsh_join_words(out->value, x);
    if (wsh_gives_f64(batch))
        wsh_complete_reals(batch, out, NULL);
    else
        WSH_DOWN_COLUMN_ROLLED out->nan[i] =
            isnan(out->value[i]) ? nan_as_f32(wsh_f64_bits(out->value[i])) : 0;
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

void WSH_COLUMN(plan_narrowing)(wsh_narrowing *how, const wsh_fp_format *format, wsh_fp_rounding rounding,
                                bool quiets) {
    how->format = format;
    how->rounding = rounding;
    how->quiets = quiets;
    how->suits_host = format == &wsh_fp_f32 && rounding.direction != WSH_FP_STOCHASTIC &&
                      rounding.overflow == WSH_FP_OVERFLOW;
    if (how->suits_host) return;

    const uint32_t largest = (uint32_t)wsh_fp_largest(format),
                   beyond = largest + (format->specials != WSH_FP_ALL_FINITE);
    how->beyond = beyond;
    // Flushing looks at the value as it would round if exponents had no lower limit.
    how->lowest = wsh_power_of_two(!rounding.flush - format->bias);
    how->least = rounding.flush << format->fraction_bits;
    how->fraction_bits = format->fraction_bits;
    how->rebias = format->bias - F32_BIAS;
    how->for_infinity = rounding.overflow == WSH_FP_SATURATE_ALL ? largest : beyond;
    how->sign_bit = (uint32_t)wsh_fp_sign_bit(format);
    how->sign_of_zero = format->specials == WSH_FP_SIGN_NAN ? 0 : how->sign_bit;
    for (unsigned negative = 0; negative < 2; negative++)
        how->limits[negative] = (int32_t)(wsh_overflows_outward(rounding, negative) ? beyond : largest);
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

// Stochastic rounding first truncates, with this many bits below the leading one.
enum { STOCHASTIC_BITS = 29 };

WSH_INLINE double whole_number(double x, wsh_fp_direction direction) {
    switch (direction) {
    case WSH_FP_NEAREST_EVEN: return rint(x);
    case WSH_FP_UPWARD: return ceil(x);
    case WSH_FP_DOWNWARD: return floor(x);
    default: return trunc(x);
    }
}

// Each value is rounded in units of its last place. That count and its binade both fit an f32, and their sum
// is the code: the hidden bit, and any carry out of the fraction, add into the exponent field.
WSH_INLINE void narrow_numbers(wsh_column *out, uint32_t *is_nan, wsh_reals_in x, wsh_bits_in random,
                               wsh_narrowing how, wsh_fp_direction direction) {
    const unsigned kept = direction == WSH_FP_STOCHASTIC ? STOCHASTIC_BITS : how.fraction_bits;
    const unsigned spare = kept - how.fraction_bits;
    const uint64_t inverting = wsh_f64_bits(1) + wsh_f64_bits(wsh_power_of_two(kept));
    const bool is_lopsided = direction == WSH_FP_UPWARD || direction == WSH_FP_DOWNWARD;
    float units[WSH_BLOCK], binades[WSH_BLOCK];
    WSH_DOWN_COLUMN {
        const double own = wsh_as_f64(wsh_f64_bits(x->value[i]) & WSH_F64_INFINITY);
        const double binade = WSH_MAX(own, how.lowest), scale = wsh_as_f64(inverting - wsh_f64_bits(binade));
        units[i] = (float)whole_number(x->value[i] * WSH_MAX(scale, DBL_MIN), direction);
        binades[i] = (float)binade;
    }
    WSH_DOWN_COLUMN_ROLLED {
        const uint32_t negative = wsh_mask_of_sign(wsh_f32_bits(units[i]));
        const uint32_t is_finite = wsh_mask_if(fabsf(units[i]) <= FLT_MAX);
        const float size = wsh_as_f32(wsh_f32_bits(fabsf(units[i])) & is_finite);
        const uint32_t dither =
            direction == WSH_FP_STOCHASTIC ? (random->low[i] & how.rounding.random) >> (32 - spare) : 0;
        const int32_t whole = ((int32_t)size + (int32_t)dither) >> spare;
        const uint32_t below = (wsh_f32_bits(binades[i]) >> F32_FRACTION_BITS) + how.rebias - 1;
        const int32_t sum = (int32_t)(below << how.fraction_bits) + whole;
        const int32_t limit = (int32_t)wsh_blend(is_lopsided ? negative : 0, how.limits[1], how.limits[0]);
        const uint32_t code = WSH_MIN(sum, limit) & ~wsh_mask_if(sum < how.least);
        const uint32_t magnitude = wsh_blend(is_finite, code, how.for_infinity);
        out->low[i] =
            magnitude | (negative & wsh_blend(wsh_mask_if(magnitude == 0), how.sign_of_zero, how.sign_bit));
        is_nan[i] = wsh_mask_if(isnan(units[i]));
    }
}

static void narrow_in_direction(wsh_column *out, uint32_t *is_nan, wsh_reals_in x, wsh_bits_in random,
                                const wsh_narrowing *how) {
    switch (how->rounding.direction) {
    case WSH_FP_NEAREST_EVEN: narrow_numbers(out, is_nan, x, NULL, *how, WSH_FP_NEAREST_EVEN); break;
    case WSH_FP_UPWARD: narrow_numbers(out, is_nan, x, NULL, *how, WSH_FP_UPWARD); break;
    case WSH_FP_DOWNWARD: narrow_numbers(out, is_nan, x, NULL, *how, WSH_FP_DOWNWARD); break;
    case WSH_FP_TOWARD_ZERO: narrow_numbers(out, is_nan, x, NULL, *how, WSH_FP_TOWARD_ZERO); break;
    default: narrow_numbers(out, is_nan, x, random, *how, WSH_FP_STOCHASTIC);
    }
}

WSH_INLINE uint32_t or_default(uint32_t nan) { return nan | (wsh_mask_if(nan == 0) & WSH_F32_DEFAULT_NAN); }

static void place_f32_nans(wsh_column *out, const uint32_t *is_nan, wsh_reals_in x, bool quiets) {
    const uint32_t quieting = (uint32_t)quiets << (F32_FRACTION_BITS - 1);
    WSH_DOWN_COLUMN out->low[i] = wsh_blend(is_nan[i], or_default(x->nan[i]) | quieting, out->low[i]);
}

// A payload that narrowing has emptied needs the quiet bit to stay a NaN.
static void narrow_nans(wsh_column *out, const uint32_t *is_nan, wsh_reals_in x, const wsh_narrowing *how) {
    const wsh_fp_format *format = how->format;
    const unsigned dropped = F32_FRACTION_BITS - format->fraction_bits;
    const uint32_t payloads = format->specials == WSH_FP_IEEE ? (uint32_t)wsh_ones(format->fraction_bits) : 0;
    const uint32_t quiet_bit = payloads - payloads / 2, sign_bit = how->sign_bit;
    const uint32_t always = how->beyond | (how->quiets ? quiet_bit : 0);
    if (wsh_fp_width(format) <= 8) { // which has only the default NaN
        WSH_DOWN_COLUMN out->low[i] = wsh_blend(is_nan[i], sign_bit | always | quiet_bit, out->low[i]);
        return;
    }
    WSH_DOWN_COLUMN {
        const uint32_t nan = or_default(x->nan[i]), payload = nan >> dropped & payloads;
        const uint32_t fraction = payload | (wsh_mask_if(payload == 0) & quiet_bit);
        out->low[i] =
            wsh_blend(is_nan[i], (wsh_mask_of_sign(nan) & sign_bit) | always | fraction, out->low[i]);
    }
}

uint32_t WSH_COLUMN(narrow)(wsh_column *out, wsh_reals_in x, wsh_bits_in random, const wsh_narrowing *how) {
    uint32_t is_nan[WSH_BLOCK];
    if (how->suits_host)
        narrow_on_host(out, is_nan, x->value, how->rounding);
    else
        narrow_in_direction(out, is_nan, x, random, how);
    const uint32_t nans = wsh_gather_flags(is_nan);
    if (nans && how->suits_host)
        place_f32_nans(out, is_nan, x, how->quiets);
    else if (nans)
        narrow_nans(out, is_nan, x, how);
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
    batch->rare |= WSH_COLUMN(narrow)(out, x, NULL, &batch->narrowing);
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
    batch->rare |= WSH_COLUMN(narrow)(out, x, random, &batch->narrowing);
}

WSH_TO_BITS(round_element, wsh_reals_in x) { WSH_COLUMN(round_randomly)(batch, out, x, NULL); }
