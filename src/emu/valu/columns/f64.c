// Arithmetic for an f64 result, in any direction. Exponents are taken out first, so that the host's sums and
// products are exact and meet neither denormals nor overflow.
#include "emu/valu/columns/column.h"
#include "fp/doubles.h"

enum {
    FRACTION_BITS = DBL_MANT_DIG - 1,
    HIGH_FRACTION_BITS = FRACTION_BITS - 32,
    BIAS = DBL_MAX_EXP - 1,
    TOP_EXPONENT = 2 * BIAS + 1,
    FAR = 300, // binades between an addend and a product, beyond which the lesser only makes the sum inexact
};

// The significand is below 4, and is not a denormal. A zero, an infinity or a NaN is its own.
WSH_INLINE wsh_split_double split_roughly(double x) {
    const double binade = wsh_as_f64(wsh_f64_bits(x) & WSH_F64_INFINITY);
    const uint64_t unit = wsh_f64_bits(WSH_MIN(binade, 0x1p1022));
    return (wsh_split_double){x * wsh_as_f64(2 * wsh_f64_bits(1) - unit),
                              (int64_t)(unit >> FRACTION_BITS) - BIAS};
}

void WSH_COLUMN(fused_f64)(wsh_real_column *out, wsh_reals_in x, wsh_reals_in y, wsh_reals_in z,
                           wsh_fp_direction direction) {
    const uint64_t flip = wsh_flip_for_sums(direction);
    const double default_nan = wsh_as_f64(WSH_F64_DEFAULT_NAN);
    int64_t powers[WSH_BLOCK], rests[WSH_BLOCK];
    WSH_DOWN_COLUMN_ROLLED {
        const wsh_split_double a = split_roughly(x->value[i]), b = split_roughly(y->value[i]),
                               c = split_roughly(z->value[i]);
        const wsh_double_pair product = wsh_two_product(wsh_flipped(a.significand, flip), b.significand);
        const int64_t gap = product.rounded == 0 ? 0 : c.exponent - a.exponent - b.exponent,
                      lead = WSH_MIN(gap, FAR);
        const double addend = wsh_flipped(c.significand, flip) * wsh_power_of_two(WSH_MAX(lead, -FAR));
        const wsh_double_pair terms = wsh_three_sum(product, addend),
                              sum = wsh_two_sum(terms.rounded, terms.error);
        const double outward = sum.error * sum.rounded;
        powers[i] = c.exponent - lead;
        rests[i] = (outward > 0 ? INT64_C(1) : 0) | (outward < 0 ? INT64_C(-1) : 0);

        // The first sum has the sign of a zero, and any infinity.
        const double number = wsh_flipped(fabs(sum.rounded) > 0 ? sum.rounded : terms.rounded, flip);
        double nan = isnan(z->value[i]) ? z->value[i] : default_nan;
        nan = isnan(product.rounded) ? default_nan : nan;
        nan = isnan(y->value[i]) ? y->value[i] : nan;
        nan = isnan(x->value[i]) ? x->value[i] : nan;
        out->value[i] = isnan(number) ? nan : number;
    }
    WSH_DOWN_COLUMN {
        out->power[i] = (int32_t)powers[i];
        out->rest[i] = (int32_t)rests[i];
    }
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

// The method is that of narrow_numbers in convert.c, with two bits below the last place.
WSH_TO_BITS(round_f64, wsh_reals_in x) {
    const wsh_fp_rounding rounding = batch->op->rules.rounding;
    const uint32_t hidden = UINT32_C(1) << HIGH_FRACTION_BITS, infinity = TOP_EXPONENT * hidden;
    const uint32_t quieting = batch->op->rules.quiets ? hidden / 2 : 0, flushes = wsh_mask_if(rounding.flush);
    const uint64_t to_even = rounding.direction == WSH_FP_NEAREST_EVEN;
    const int32_t lowest = !rounding.flush;
    uint32_t increments[2], stays_finite[2];
    for (unsigned negative = 0; negative < 2; negative++) {
        increments[negative] = (uint32_t)wsh_rounding_increment(rounding.direction, negative, 2);
        stays_finite[negative] = wsh_mask_if(!wsh_overflows_outward(rounding, negative));
    }
    WSH_DOWN_COLUMN_ROLLED {
        const uint64_t bits = wsh_f64_bits(x->value[i]);
        const uint32_t low = (uint32_t)bits, high = (uint32_t)(bits >> 32), size = high & INT32_MAX;
        const uint32_t negative = wsh_mask_of_sign(high), is_above = wsh_mask_of_sign((uint32_t)x->rest[i]);
        const uint32_t cut_low = low + is_above, cut_high = size + (is_above & wsh_mask_if(low == 0));
        const uint32_t upper = ((cut_high & (hidden - 1)) | hidden) << 2 | cut_low >> 30;
        const uint64_t significand = (uint64_t)upper << 32 | (cut_low << 2 | ((uint32_t)x->rest[i] & 3));

        const int32_t exponent = (int32_t)(cut_high >> HIGH_FRACTION_BITS) + x->power[i],
                      raised = WSH_MAX(exponent, lowest);
        const uint64_t shift = (uint32_t)WSH_MIN(raised - exponent, 63), moved = significand >> shift;
        const uint64_t placed = moved | (moved << shift != significand ? 1 : 0);
        const uint64_t units =
            (placed + wsh_blend(negative, increments[1], increments[0]) + (placed >> 2 & to_even)) >> 2;

        const uint32_t sum = (uint32_t)WSH_MIN(raised, TOP_EXPONENT) * hidden + (uint32_t)(units >> 32);
        const uint32_t is_special = wsh_mask_if((int32_t)size >= (int32_t)infinity),
                       is_small = wsh_mask_if((int32_t)size < (int32_t)hidden);
        const uint32_t at_limit = wsh_blend(negative, stays_finite[1], stays_finite[0]);
        wsh_top_float result = {sum - hidden, (uint32_t)units};
        result = wsh_top_blend(wsh_mask_if(sum >= infinity + hidden),
                               (wsh_top_float){infinity + at_limit, at_limit}, result);
        result = wsh_top_blend(is_special | is_small, (wsh_top_float){size, low}, result);
        const uint32_t kept = ~(flushes & wsh_mask_if((int32_t)result.top < (int32_t)hidden));
        const uint32_t is_nan =
            wsh_mask_if(wsh_top_magnitude((wsh_top_float){high, low}) > (int32_t)infinity);
        out->low[i] = result.rest & kept;
        out->high[i] = (result.top & kept) | (high & WSH_TOP_BIT) | (is_nan & quieting);
    }
}
