// Sums and products of reals, and taking them apart.
#include "emu/valu/columns/column.h"
#include "fp/doubles.h"

WSH_INLINE uint32_t first_nan(uint32_t x, uint32_t y) { return x | (y & wsh_mask_if(x == 0)); }

WSH_TO_REAL(constant, double value) {
    WSH_DOWN_COLUMN out->value[i] = value;
    wsh_complete_reals(batch, out, NULL);
}

// No formula with an f64 result has it.
WSH_TO_REAL(choose, wsh_bits_in condition, wsh_reals_in x, wsh_reals_in y) {
    (void)batch;
    WSH_DOWN_COLUMN {
        const double if_true = x->value[i], if_false = y->value[i];
        out->value[i] = condition->low[i] ? if_true : if_false;
    }
    WSH_DOWN_COLUMN out->nan[i] = wsh_select(condition->low[i] != 0, x->nan[i], y->nan[i]);
}

WSH_TO_REAL(negate, wsh_reals_in x) {
    WSH_DOWN_COLUMN out->value[i] = wsh_flipped(x->value[i], WSH_F64_SIGN);
    if (wsh_gives_f64(batch)) {
        wsh_complete_reals(batch, out, x);
    } else {
        WSH_DOWN_COLUMN out->nan[i] = x->nan[i] ? x->nan[i] ^ WSH_TOP_BIT : 0;
    }
}

static void add(wsh_batch *batch, wsh_real_column *out, wsh_reals_in x, wsh_reals_in y,
                wsh_fp_direction direction) {
    if (wsh_gives_f64(batch)) {
        wsh_real_column one;
        WSH_DOWN_COLUMN one.value[i] = 1;
        WSH_COLUMN(fused_f64)(out, x, &one, y, direction);
        return;
    }
    const uint64_t flip = wsh_flip_for_sums(direction);
    WSH_DOWN_COLUMN out->value[i] =
        wsh_flipped(wsh_sum_to_odd(wsh_flipped(x->value[i], flip), wsh_flipped(y->value[i], flip)), flip);
    WSH_DOWN_COLUMN out->nan[i] = first_nan(x->nan[i], y->nan[i]);
}

WSH_TO_REAL(plus, wsh_reals_in x, wsh_reals_in y) {
    add(batch, out, x, y, batch->op->rules.rounding.direction);
}

// An invalid product goes ahead of a NaN that is added to it, so it has to have its bits.
WSH_TO_REAL(product, wsh_reals_in x, wsh_reals_in y) {
    if (wsh_gives_f64(batch)) {
        wsh_real_column nothing;
        WSH_DOWN_COLUMN nothing.value[i] = -0.0;
        WSH_COLUMN(fused_f64)(out, x, y, &nothing, WSH_FP_NEAREST_EVEN);
        return;
    }
    WSH_DOWN_COLUMN {
        out->value[i] = x->value[i] * y->value[i];
        const uint32_t invalid = isnan(out->value[i]) ? WSH_F32_DEFAULT_NAN : 0;
        out->nan[i] = first_nan(x->nan[i], first_nan(y->nan[i], invalid));
    }
}

WSH_TO_REAL(fused, wsh_reals_in x, wsh_reals_in y, wsh_reals_in z) {
    if (wsh_gives_f64(batch)) {
        WSH_COLUMN(fused_f64)(out, x, y, z, batch->op->rules.rounding.direction);
        return;
    }
    wsh_real_column product;
    WSH_COLUMN(product)(batch, &product, x, y);
    WSH_COLUMN(plus)(batch, out, &product, z);
}

WSH_TO_REAL(unscaled, wsh_reals_in x, wsh_reals_in power) {
    const wsh_valu_op *op = batch->op;
    WSH_DOWN_COLUMN {
        const double scale = power->value[i];
        out->value[i] = x->value[i] * (isnan(scale) ? scale : wsh_inverse_of_power(scale));
    }
    WSH_DOWN_COLUMN out->nan[i] = first_nan(power->nan[i], x->nan[i]);
    if (op->rules.rounding.overflow == WSH_FP_SATURATE_ALL && op->traits->infinity_is_nan)
        WSH_DOWN_COLUMN out->value[i] = wsh_is_finite(out->value[i]) ? out->value[i] : NAN;
}

// Any power past the limit takes every value out of the format's range.
WSH_TO_REAL(ldexp, wsh_reals_in x, wsh_bits_in power) {
    if (wsh_gives_f64(batch)) {
        WSH_COLUMN(ldexp_f64)(out, x, power);
        return;
    }
    WSH_DOWN_COLUMN out->value[i] = x->value[i] * wsh_power_of_two(wsh_limited((int32_t)power->low[i], 600));
    wsh_complete_reals(batch, out, x);
}

static wsh_fp_direction direction_for_sources(const wsh_batch *batch) {
    return wsh_mode_direction(batch->op->base.context.mode, batch->op->rules.source_formats[0]);
}

// With denormals flushed, rounding always drops the same bits of a double. A NaN has none of those set.
WSH_TO_REAL(round, wsh_reals_in x) {
    const wsh_fp_format *format = batch->op->rules.source_formats[0];
    const wsh_fp_rounding rounding = {.direction = direction_for_sources(batch)};
    const unsigned dropped = DBL_MANT_DIG - 1 - format->fraction_bits;
    const uint64_t to_even = rounding.direction == WSH_FP_NEAREST_EVEN, kept = UINT64_MAX << dropped;
    const uint64_t if_positive = wsh_rounding_increment(rounding.direction, false, dropped);
    const uint64_t if_negative = wsh_rounding_increment(rounding.direction, true, dropped);
    const double least = wsh_power_of_two(1 - format->bias);
    const double largest = wsh_as_f64((wsh_f64_bits(wsh_power_of_two(format->bias + 1)) - 1) & kept);
    const double too_high = wsh_overflows_outward(rounding, false) ? INFINITY : largest;
    const double too_low = wsh_overflows_outward(rounding, true) ? INFINITY : largest;
    WSH_DOWN_COLUMN_ROLLED {
        const double value = x->value[i], limit = value < 0 ? too_low : too_high;
        const uint64_t bits = wsh_f64_bits(fabs(value)), increment = value < 0 ? if_negative : if_positive;
        const double size = wsh_as_f64((bits + increment + (bits >> dropped & to_even)) & kept);
        const double unless_huge = size < least ? 0 : size;
        out->value[i] = copysign(((size > largest) & wsh_is_finite(value)) ? limit : unless_huge, value);
    }
    wsh_complete_reals(batch, out, x);
}

WSH_TO_REAL(round_sum, wsh_reals_in x, wsh_reals_in y) {
    wsh_real_column sum;
    add(batch, &sum, x, y, direction_for_sources(batch));
    WSH_COLUMN(round)(batch, out, &sum);
}

#define INTEGRAL(name, function)                                                                             \
    WSH_TO_REAL(name, wsh_reals_in x) {                                                                      \
        WSH_DOWN_COLUMN {                                                                                    \
            const double whole = function(x->value[i]);                                                      \
            out->value[i] = isnan(whole) ? x->value[i] : whole;                                              \
        }                                                                                                    \
        wsh_complete_reals(batch, out, x);                                                                   \
    }
INTEGRAL(floor, floor)
INTEGRAL(ceil, ceil)
INTEGRAL(trunc, trunc)
INTEGRAL(nearest_even, rint)

WSH_TO_REAL(integral, wsh_reals_in x) {
    switch (batch->op->rules.rounding.direction) {
    case WSH_FP_UPWARD: WSH_COLUMN(ceil)(batch, out, x); break;
    case WSH_FP_DOWNWARD: WSH_COLUMN(floor)(batch, out, x); break;
    case WSH_FP_TOWARD_ZERO: WSH_COLUMN(trunc)(batch, out, x); break;
    default: WSH_COLUMN(nearest_even)(batch, out, x);
    }
}

WSH_TO_BITS(fract, wsh_reals_in x) {
    const wsh_fp_format *format = batch->op->rules.result_format;
    const wsh_top_aligned how = wsh_align_results(batch);
    const wsh_top_float one = wsh_top_of(format, wsh_fp_one(format)),
                        below_one = wsh_top_of(format, wsh_fp_one(format) - 1);
    wsh_real_column lowered, fraction;
    wsh_column rounded;
    WSH_DOWN_COLUMN lowered.value[i] = -floor(x->value[i]);
    wsh_complete_reals(batch, &lowered, NULL);
    add(batch, &fraction, x, &lowered, WSH_FP_NEAREST_EVEN);
    WSH_COLUMN(round_result)(batch, &rounded, &fraction);
    WSH_DOWN_COLUMN {
        const wsh_top_float result = wsh_top_at(how, &rounded, i);
        wsh_top_set(how, out, i, wsh_top_blend(wsh_mask_if(result.top == one.top), below_one, result));
    }
}

WSH_TO_BITS(exponent, wsh_reals_in x) {
    const int64_t of_special = wsh_has(batch->op->rules.target, faulty_frexp) ? -1 : 0;
    WSH_DOWN_COLUMN_ROLLED {
        const int64_t exponent = wsh_split(x->value[i]).exponent + 1,
                      of_finite = x->value[i] == 0 ? 0 : exponent;
        out->low[i] = (uint32_t)(wsh_is_finite(x->value[i]) ? of_finite : of_special);
    }
}

WSH_TO_REAL(significand, wsh_reals_in x) {
    const uint64_t spoiling = wsh_has(batch->op->rules.target, faulty_frexp) ? WSH_F64_DEFAULT_NAN : 0;
    WSH_DOWN_COLUMN_ROLLED {
        const double value = x->value[i], halved = wsh_split(value).significand / 2;
        const double special = wsh_as_f64(wsh_f64_bits(value) | (isnan(value) ? 0 : spoiling));
        const double of_finite = value == 0 ? value : halved;
        out->value[i] = wsh_is_finite(value) ? of_finite : special;
    }
    wsh_complete_reals(batch, out, x);
}
