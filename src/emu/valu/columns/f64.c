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

// The significand is below 8, and is not a denormal. A zero, an infinity or a NaN is its own. Taking only
// every fourth exponent avoids the two whose inverses are out of range.
WSH_INLINE wsh_split_double split_roughly(double x) {
    const uint64_t inverse = (~wsh_f64_bits(x) & UINT64_C(0x7fc) << FRACTION_BITS) | UINT64_C(1)
                                                                                         << FRACTION_BITS;
    return (wsh_split_double){x * wsh_as_f64(inverse), BIAS - (int64_t)(inverse >> FRACTION_BITS)};
}

// The factors are those scaled into range, whose product is quick to find.
static void choose_nans(double *out, const double *x, const double *y, const double *z,
                        double factors[2][WSH_BLOCK]) {
    const double default_nan = wsh_as_f64(WSH_F64_DEFAULT_NAN);
    WSH_DOWN_COLUMN {
        const double a = x[i], b = y[i], c = z[i], result = out[i];
        const bool is_addend_nan = isnan(c), is_product_nan = isnan(factors[0][i] * factors[1][i]);
        double nan = (is_addend_nan & !is_product_nan) ? c : default_nan;
        nan = isnan(b) ? b : nan;
        nan = isnan(a) ? a : nan;
        out[i] = isnan(result) ? nan : result;
    }
}

void WSH_COLUMN(fused_f64)(wsh_real_column *out, wsh_reals_in x, wsh_reals_in y, wsh_reals_in z,
                           wsh_fp_direction direction) {
    const uint64_t flip = wsh_flip_for_sums(direction);
    double factors[2][WSH_BLOCK], addends[WSH_BLOCK];
    int64_t powers[WSH_BLOCK], nans = 0;
    WSH_DOWN_COLUMN_ROLLED {
        const wsh_split_double a = split_roughly(x->value[i]), b = split_roughly(y->value[i]),
                               c = split_roughly(z->value[i]);
        const int64_t has_product = a.significand * b.significand == 0 ? 0 : INT64_C(-1);
        const int64_t gap = (c.exponent - a.exponent - b.exponent) & has_product, lead = WSH_MIN(gap, FAR);
        factors[0][i] = wsh_flipped(a.significand, flip);
        factors[1][i] = b.significand;
        addends[i] = wsh_flipped(c.significand, flip) * wsh_power_of_two(WSH_MAX(lead, -FAR));
        powers[i] = c.exponent - lead;
    }
    WSH_DOWN_COLUMN_ROLLED {
        const wsh_double_pair sum = wsh_fused(factors[0][i], factors[1][i], addends[i]);
        const double outward = sum.error * sum.rounded;
        const uint64_t overshot = outward < 0 ? UINT64_MAX : 0, fell_short = outward > 0 ? UINT64_MAX : 0;
        out->value[i] = wsh_as_f64((wsh_f64_bits(sum.rounded) + overshot) ^ flip);
        out->rest[i] = (overshot - fell_short) & 3;
        nans |= isnan(sum.rounded) ? INT64_C(-1) : 0;
    }
    WSH_DOWN_COLUMN out->power[i] = (int32_t)powers[i];
    out->is_plain = false;
    if (nans) choose_nans(out->value, x->value, y->value, z->value, factors);
}

// Where to read `power` and `rest`.
static wsh_reals_in details_of(wsh_reals_in x) {
    static const wsh_real_column zeros;
    return x->is_plain ? &zeros : x;
}

// Any power past the limit takes every value out of range.
void WSH_COLUMN(ldexp_f64)(wsh_real_column *out, wsh_reals_in x, wsh_bits_in power) {
    wsh_reals_in details = details_of(x);
    WSH_DOWN_COLUMN out->power[i] = details->power[i] + wsh_limited((int32_t)power->low[i], INT16_MAX);
    WSH_DOWN_COLUMN out->rest[i] = details->rest[i];
    out->is_plain = false;
    if (!x->is_plain) {
        WSH_DOWN_COLUMN out->value[i] = x->value[i];
        return;
    }
    // A plain value may be a denormal, which cannot have a power.
    WSH_DOWN_COLUMN_ROLLED {
        const wsh_split_double parts = split_roughly(x->value[i]);
        out->value[i] = isnan(x->value[i]) ? x->value[i] : parts.significand;
        out->power[i] += (int32_t)parts.exponent;
    }
}

// A magnitude with two more bits, which tell what was left out, is shifted down to its last place.
WSH_INLINE uint64_t shift_rounding(uint64_t quarters, uint32_t shift, bool to_nearest, uint64_t outward) {
    const uint64_t kept = quarters >> shift, lost = quarters << (64 - shift);
    if (to_nearest) return kept - ((lost | (kept & 1)) > UINT64_C(1) << 63 ? UINT64_MAX : 0);
    return kept - (lost ? outward : 0);
}

// Flushing looks at the value as it would round if exponents had no lower limit.
WSH_INLINE void round_values(wsh_column *out, wsh_reals_in x, const wsh_lane_rules *rules, bool to_nearest) {
    const wsh_fp_rounding rounding = rules->rounding;
    const uint32_t quieting = rules->quiets ? HIDDEN_BIT / 2 : 0;
    const int32_t lowest = !rounding.flush, least_kept = rounding.flush;
    const uint64_t inward_sign = rounding.direction == WSH_FP_UPWARD ? WSH_F64_SIGN : 0;
    const uint64_t can_go_outward = rounding.direction == WSH_FP_TOWARD_ZERO ? 0 : UINT64_MAX;
    const uint32_t stays_finite[] = {wsh_mask_if(!wsh_overflows_outward(rounding, false)),
                                     wsh_mask_if(!wsh_overflows_outward(rounding, true))};
    wsh_reals_in details = details_of(x);
    double significands[WSH_BLOCK];
    int32_t exponents[WSH_BLOCK];
    uint32_t shifts[WSH_BLOCK];
    wsh_column given, rounded;
    wsh_split_words(&given, x->value);
    WSH_DOWN_COLUMN {
        const int32_t stored = (int32_t)(given.high[i] << 1 >> (HIGH_FRACTION_BITS + 1));
        const int32_t power = details->power[i] & -(stored != 0) & -(stored <= 2 * BIAS);
        const int32_t exponent = WSH_MAX(stored, 1) + power;
        exponents[i] = WSH_MAX(exponent, lowest);
        shifts[i] = (uint32_t)(2 + WSH_MIN(exponents[i] - exponent, DBL_MANT_DIG + 1));
    }
    WSH_DOWN_COLUMN_ROLLED {
        const uint64_t bits = wsh_f64_bits(x->value[i]);
        const uint64_t hidden = fabs(x->value[i]) < DBL_MIN ? 0 : UINT64_C(1) << FRACTION_BITS;
        const uint64_t quarters = ((bits & wsh_ones(FRACTION_BITS)) | hidden) << 2 | details->rest[i];
        const uint64_t outward =
            (wsh_flipped(x->value[i], inward_sign) < 0 ? UINT64_MAX : 0) & can_go_outward;
        significands[i] = wsh_as_f64(shift_rounding(quarters, shifts[i], to_nearest, outward));
    }
    wsh_split_words(&rounded, significands);
    WSH_DOWN_COLUMN_ROLLED {
        // The hidden bit, and any carry out of the fraction, add into the exponent field.
        const int32_t exponent = exponents[i] - 1 + (int32_t)(rounded.high[i] >> HIGH_FRACTION_BITS);
        const uint32_t top = rounded.high[i] + ((uint32_t)(exponents[i] - 1) << HIGH_FRACTION_BITS);
        const int32_t size = wsh_top_magnitude((wsh_top_float){given.high[i], given.low[i]});
        const uint32_t overflows = wsh_mask_if(size < HIGH_INFINITY) & wsh_mask_if(exponent > 2 * BIAS);
        const uint32_t at_limit =
            wsh_blend(wsh_mask_of_sign(given.high[i]), stays_finite[1], stays_finite[0]);
        const wsh_top_float result =
            wsh_top_blend(overflows, (wsh_top_float){HIGH_INFINITY + at_limit, at_limit},
                          (wsh_top_float){top, rounded.low[i]});
        const uint32_t vanishes = wsh_mask_if(exponent < least_kept),
                       is_nan = wsh_mask_if(size > HIGH_INFINITY);
        out->low[i] = result.rest & ~vanishes;
        out->high[i] = (result.top & ~vanishes) | (given.high[i] & WSH_TOP_BIT) | (is_nan & quieting);
    }
}

WSH_TO_BITS(round_f64, wsh_reals_in x) {
    const wsh_lane_rules *rules = &batch->op->rules;
    if (rules->rounding.direction == WSH_FP_NEAREST_EVEN)
        round_values(out, x, rules, true);
    else
        round_values(out, x, rules, false);
}
