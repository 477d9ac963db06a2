// The steps of a division.
#include "emu/valu/primitives/division.h"

#include "emu/valu/columns/column.h"

WSH_INLINE int exponent_of(wsh_top_float x, unsigned exponent_bits) {
    return (int)(x.top << 1 >> (32 - exponent_bits));
}

WSH_INLINE wsh_top_float default_nan(wsh_top_aligned how) {
    return (wsh_top_float){WSH_TOP_BIT | how.infinity | how.quiet_bit, 0};
}

WSH_TO_REAL(div_scale, wsh_bits_in x, wsh_bits_in divisor, wsh_bits_in dividend) {
    const wsh_fp_format *format = batch->op->rules.result_format;
    const wsh_division_limits limits = wsh_division_limits_of(format);
    const wsh_top_aligned how = wsh_align_results(batch);
    const unsigned bits = format->exponent_bits;
    wsh_column unless_invalid, powers;
    wsh_real_column value;
    WSH_DOWN_COLUMN_ROLLED {
        const wsh_top_float a = wsh_top_at(how, x, i), b = wsh_top_at(how, divisor, i),
                            c = wsh_top_at(how, dividend, i);
        const uint32_t has_zero =
            wsh_mask_if(wsh_top_magnitude(b) == 0) | wsh_mask_if(wsh_top_magnitude(c) == 0);
        const bool is_divisor = ((a.top ^ b.top) | (a.rest ^ b.rest)) == 0;
        wsh_top_set(how, &unless_invalid, i, wsh_top_blend(has_zero, default_nan(how), a));
        powers.low[i] =
            (uint32_t)wsh_division_scale(limits, exponent_of(b, bits), exponent_of(c, bits), is_divisor);
    }
    WSH_COLUMN(unpack)(batch, &value, &unless_invalid, batch->op->formula->result.type);
    WSH_COLUMN(ldexp)(batch, out, &value, &powers);
}

WSH_TO_BITS(is_scaled, wsh_bits_in divisor, wsh_bits_in dividend) {
    const wsh_fp_format *format = batch->op->rules.result_format;
    const wsh_division_limits limits = wsh_division_limits_of(format);
    const wsh_top_aligned how = wsh_align_results(batch);
    const unsigned bits = format->exponent_bits;
    WSH_DOWN_COLUMN_ROLLED out->low[i] =
        wsh_scales_quotient(limits, exponent_of(wsh_top_at(how, divisor, i), bits),
                            exponent_of(wsh_top_at(how, dividend, i), bits));
}

WSH_TO_BITS(unscaling, wsh_bits_in x) {
    const wsh_fp_format *format = batch->op->rules.result_format;
    const wsh_top_aligned how = wsh_align_results(batch);
    const int step = wsh_division_limits_of(format).step, bias = format->bias;
    const unsigned bits = format->exponent_bits;
    WSH_DOWN_COLUMN out->low[i] = (uint32_t)(exponent_of(wsh_top_at(how, x, i), bits) > bias ? step : -step);
}

// The later choices go ahead of the earlier ones.
WSH_TO_BITS(div_fixup, wsh_bits_in x, wsh_bits_in divisor, wsh_bits_in dividend) {
    const wsh_lane_rules *rules = &batch->op->rules;
    const wsh_fp_format *format = rules->result_format;
    const wsh_top_aligned how = wsh_align_results(batch);
    const int32_t infinity = how.infinity, quieting = rules->quiets ? how.quiet_bit : 0;
    const int32_t widest_gap = format == &wsh_fp_f16
                                   ? INT32_MAX
                                   : (format->bias + (int32_t)format->fraction_bits) * how.least_normal;
    wsh_top_float tiny[2], huge[2];
    for (unsigned negative = 0; negative < 2; negative++) {
        tiny[negative] = wsh_top_of(format, wsh_always_rounds_outward(rules->rounding.direction, negative) &&
                                                !rules->rounding.flush);
        huge[negative] =
            wsh_top_of(format, wsh_fp_largest(format) + wsh_overflows_outward(rules->rounding, negative));
    }
    WSH_DOWN_COLUMN_ROLLED {
        const wsh_top_float b = wsh_top_at(how, divisor, i), c = wsh_top_at(how, dividend, i);
        const int32_t below = wsh_top_magnitude(b), above = wsh_top_magnitude(c);
        const uint32_t negative = wsh_mask_of_sign(b.top ^ c.top);
        const uint32_t vanishes = wsh_mask_if(above == 0) | wsh_mask_if(below == infinity);
        const uint32_t diverges = wsh_mask_if(below == 0) | wsh_mask_if(above == infinity);
        const uint32_t has_nan = wsh_mask_if(WSH_MAX(above, below) > infinity);
        wsh_top_float result = wsh_top_at(how, x, i);
        result = wsh_top_blend(wsh_mask_if(wsh_top_magnitude(result) >= infinity),
                               wsh_top_blend(negative, huge[1], huge[0]), result);
        result = wsh_top_blend(wsh_mask_if((below & infinity) - (above & infinity) > widest_gap),
                               wsh_top_blend(negative, tiny[1], tiny[0]), result);
        result = wsh_top_blend(vanishes | diverges, (wsh_top_float){infinity & diverges, 0}, result);
        result.top =
            wsh_blend(WSH_TOP_BIT, negative, result.top) | (default_nan(how).top & vanishes & diverges);
        result = wsh_top_blend(has_nan, wsh_top_blend(wsh_mask_if(above > infinity), c, b), result);
        result.top |= has_nan & quieting;
        wsh_top_set(how, out, i, result);
    }
}
