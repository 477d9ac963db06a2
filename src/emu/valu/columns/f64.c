// Arithmetic for an f64 result, in any direction. Exponents are taken out first, so that the host's sums and
// products are exact and meet neither denormals nor overflow.
#include "emu/valu/columns/column.h"
#include "fp/doubles.h"

enum {
    FRACTION_BITS = DBL_MANT_DIG - 1,
    HIGH_FRACTION_BITS = FRACTION_BITS - 32,
    HIDDEN_BIT = 1 << HIGH_FRACTION_BITS, // of a high word, as is the next
    HIGH_INFINITY = 0x7ff00000,
    BIAS = DBL_MAX_EXP - 1,
    FAR = 300, // binades between an addend and a product, beyond which the lesser only makes the sum inexact
};

WSH_INLINE uint32_t high_word(double x) { return (uint32_t)(wsh_f64_bits(x) >> 32); }

// The significand is below 8, and is not a denormal. A zero, an infinity or a NaN is its own. Taking only
// every fourth exponent avoids the two whose inverses are out of range.
WSH_INLINE wsh_split_double split_roughly(double x) {
    const uint64_t inverse = (~wsh_f64_bits(x) & UINT64_C(0x7fc) << FRACTION_BITS) | UINT64_C(1)
                                                                                         << FRACTION_BITS;
    return (wsh_split_double){x * wsh_as_f64(inverse), BIAS - (int64_t)(inverse >> FRACTION_BITS)};
}

static void choose_nans(double *out, const double *x, const double *y, const double *z) {
    const double default_nan = wsh_as_f64(WSH_F64_DEFAULT_NAN);
    WSH_DOWN_COLUMN_ROLLED {
        double nan = isnan(z[i]) ? z[i] : default_nan;
        nan = isnan(x[i] * y[i]) ? default_nan : nan;
        nan = isnan(y[i]) ? y[i] : nan;
        nan = isnan(x[i]) ? x[i] : nan;
        out[i] = isnan(out[i]) ? nan : out[i];
    }
}

void WSH_COLUMN(fused_f64)(wsh_real_column *out, wsh_reals_in x, wsh_reals_in y, wsh_reals_in z,
                           wsh_fp_direction direction) {
    const uint64_t flip = wsh_flip_for_sums(direction);
    double products[WSH_BLOCK], errors[WSH_BLOCK], addends[WSH_BLOCK], outwards[WSH_BLOCK];
    int64_t powers[WSH_BLOCK];
    WSH_DOWN_COLUMN_ROLLED {
        const wsh_split_double a = split_roughly(x->value[i]), b = split_roughly(y->value[i]),
                               c = split_roughly(z->value[i]);
        const wsh_double_pair product = wsh_two_product(wsh_flipped(a.significand, flip), b.significand);
        const int64_t gap = (c.exponent - a.exponent - b.exponent) & (product.rounded == 0 ? 0 : INT64_C(-1)),
                      lead = WSH_MIN(gap, FAR);
        products[i] = product.rounded;
        errors[i] = product.error;
        addends[i] = wsh_flipped(c.significand, flip) * wsh_power_of_two(WSH_MAX(lead, -FAR));
        powers[i] = c.exponent - lead;
    }
    int64_t nans = 0;
    WSH_DOWN_COLUMN_ROLLED {
        const wsh_double_pair terms = wsh_three_sum((wsh_double_pair){products[i], errors[i]}, addends[i]);
        const double sum = terms.rounded + terms.error;
        outwards[i] = (terms.error - (sum - terms.rounded)) * sum + 0.0;
        // The first sum has the sign of a zero, and any infinity.
        out->value[i] = wsh_flipped(fabs(sum) > 0 ? sum : terms.rounded, flip);
        nans |= isnan(terms.rounded) ? INT64_C(-1) : 0;
    }
    WSH_DOWN_COLUMN {
        out->power[i] = (int32_t)powers[i];
        out->rest[i] = (int32_t)high_word(outwards[i]);
    }
    if (nans) choose_nans(out->value, x->value, y->value, z->value);
}

// Any power past the limit takes every value out of range.
void WSH_COLUMN(ldexp_f64)(wsh_real_column *out, wsh_reals_in x, wsh_bits_in power) {
    WSH_DOWN_COLUMN_ROLLED {
        const wsh_split_double parts = split_roughly(x->value[i]);
        out->value[i] = isnan(x->value[i]) ? x->value[i] : parts.significand;
        out->power[i] =
            x->power[i] + (int32_t)parts.exponent + wsh_limited((int32_t)power->low[i], INT16_MAX);
        out->rest[i] = x->rest[i];
    }
}

static bool has_tiny_value(wsh_reals_in x) {
    uint32_t tiny[WSH_BLOCK];
    WSH_DOWN_COLUMN {
        const int32_t stored = (int32_t)((high_word(x->value[i]) & HIGH_INFINITY) >> HIGH_FRACTION_BITS);
        tiny[i] = wsh_mask_if(stored + x->power[i] < 1) & ~wsh_mask_if(stored == 0);
    }
    return wsh_gather_flags(tiny);
}

// Rounds each value below the least normal one to a denormal, by adding 1 to it in units of that least value.
static void denormalise(wsh_real_column *out, wsh_reals_in x, bool to_nearest) {
    const double tie = to_nearest ? DBL_EPSILON / 2 : INFINITY;
    WSH_DOWN_COLUMN_ROLLED {
        const int32_t power = WSH_MIN(x->power[i] + BIAS - 1, BIAS - 1);
        const double size = fabs(x->value[i]) * wsh_power_of_two(WSH_MAX(power, -700));
        const double sum = size + 1, error = size - (sum - 1), rest = wsh_limited(x->rest[i], 1);
        // The host takes a tie to even, but what is left over may say that it was not one.
        const double rounded = sum + (error * rest == tie ? 2 * error : 0);
        const double denormal = copysign(wsh_as_f64(wsh_f64_bits(rounded) - wsh_f64_bits(1)), x->value[i]);
        const uint32_t is_tiny = wsh_mask_if(high_word(size) < high_word(1)), left = high_word(error);
        out->value[i] = size < 1 ? denormal : x->value[i];
        out->power[i] = x->power[i] & (int32_t)~is_tiny;
        out->rest[i] = (int32_t)wsh_select((left & is_tiny) != 0, left, x->rest[i]);
    }
}

// Flushing looks at the value as it would round if exponents had no lower limit.
WSH_TO_BITS(round_f64, wsh_reals_in x) {
    const wsh_lane_rules *rules = &batch->op->rules;
    const wsh_fp_rounding rounding = rules->rounding;
    wsh_real_column in_range;
    if (!rounding.flush && has_tiny_value(x)) {
        denormalise(&in_range, x, rounding.direction == WSH_FP_NEAREST_EVEN);
        x = &in_range;
    }
    const uint32_t quieting = rules->quiets ? HIDDEN_BIT / 2 : 0, flushes = wsh_mask_if(rounding.flush);
    uint32_t most_steps[2], least_steps[2], stays_finite[2];
    for (unsigned negative = 0; negative < 2; negative++) {
        most_steps[negative] = wsh_always_rounds_outward(rounding.direction, negative);
        least_steps[negative] =
            wsh_mask_if(rounding.direction != WSH_FP_NEAREST_EVEN && !most_steps[negative]);
        stays_finite[negative] = wsh_mask_if(!wsh_overflows_outward(rounding, negative));
    }
    WSH_DOWN_COLUMN_ROLLED {
        const uint32_t low = (uint32_t)wsh_f64_bits(x->value[i]), high = high_word(x->value[i]);
        const int32_t size = (int32_t)(high & INT32_MAX);
        const uint32_t negative = wsh_mask_of_sign(high), is_finite = wsh_mask_if(size < HIGH_INFINITY);
        const uint32_t is_normal = is_finite & wsh_mask_if(size >= HIDDEN_BIT);

        // From the nearest value, a direction takes at most one step.
        const int32_t rest = x->rest[i] & (int32_t)is_finite, power = x->power[i] & (int32_t)is_normal;
        const int32_t most = (int32_t)wsh_blend(negative, most_steps[1], most_steps[0]);
        const int32_t least = (int32_t)wsh_blend(negative, least_steps[1], least_steps[0]);
        const int32_t below = WSH_MIN(rest, most), step = WSH_MAX(below, least);
        const uint32_t stepped = low + step, wrapped = (low & ~stepped & ~step) | (~low & stepped & step);
        const uint32_t top = size + (step & wsh_mask_of_sign(wrapped));

        const int32_t exponent = (int32_t)(top >> HIGH_FRACTION_BITS) + power;
        const uint32_t vanishes = flushes & wsh_mask_if(exponent < 1);
        const uint32_t overflows = is_finite & wsh_mask_if(exponent > 2 * BIAS);
        const uint32_t at_limit = wsh_blend(negative, stays_finite[1], stays_finite[0]);
        const wsh_top_float result =
            wsh_top_blend(overflows, (wsh_top_float){HIGH_INFINITY + at_limit, at_limit},
                          (wsh_top_float){top + ((uint32_t)power << HIGH_FRACTION_BITS), stepped});
        const uint32_t is_nan = wsh_mask_if(wsh_top_magnitude((wsh_top_float){high, low}) > HIGH_INFINITY);
        out->low[i] = result.rest & ~vanishes;
        out->high[i] = (result.top & ~vanishes) | (high & WSH_TOP_BIT) | (is_nan & quieting);
    }
}
