// Dot products of floats: the adders of emu/matrix/adder.c, for the few products that one lane has.
#include "emu/matrix/adder.h"
#include "emu/valu/columns/column.h"
#include "emu/valu/primitives/primitives.h"
#include "fp/doubles.h"

enum { MOST_PRODUCTS = 4, F32_FRACTION_BITS = 23, F32_BIAS = 127 };

// Products, or C. A significand may be an infinity or a NaN, and is below 1 for a denormal, so the
// exponents are those that the hardware compares.
typedef struct terms {
    float significand[WSH_BLOCK];
    int32_t exponent[WSH_BLOCK];
} terms;

typedef struct step {
    wsh_adder adder;
    terms products[MOST_PRODUCTS], c;
    int32_t top[WSH_BLOCK];          // the largest exponent of a product
    float sum[WSH_BLOCK];            // of the products' significands, which shows any infinity or NaN
    uint32_t nan_factors[WSH_BLOCK]; // all ones or zero
} step;

static bool flushes(const wsh_adder *adder, const wsh_fp_format *format) {
    return adder->kind == WSH_ADDER_COMPLEMENT && format != &wsh_fp_f16;
}

// A format as the adder reads it.
typedef struct reading {
    uint32_t magnitudes, fraction_bits;
    int32_t largest, least; // codes; the latter is the least that is not flushed
} reading;

static reading reading_of(const wsh_adder *adder, const wsh_fp_format *format) {
    return (reading){(uint32_t)wsh_ones(format->exponent_bits + format->fraction_bits), format->fraction_bits,
                     (int32_t)wsh_fp_largest(format), flushes(adder, format) << format->fraction_bits};
}

// A magnitude, in units of its last place, and its exponent as stored but with 1 for a denormal.
typedef struct number {
    float units;
    int32_t exponent;
} number;

WSH_INLINE number read_code(reading how, uint32_t code) {
    const int32_t magnitude = (int32_t)(code & how.magnitudes),
                  exponent = WSH_MAX(magnitude >> how.fraction_bits, 1);
    const int32_t units =
        (magnitude - ((exponent - 1) << how.fraction_bits)) & (int32_t)~wsh_mask_if(magnitude < how.least);
    return (number){
        wsh_as_f32(wsh_f32_bits((float)units) | (wsh_mask_if(magnitude > how.largest) & WSH_F32_INFINITY)),
        exponent};
}

WSH_INLINE float f32_power_of_two(int32_t power) {
    return wsh_as_f32((uint32_t)(power + F32_BIAS) << F32_FRACTION_BITS);
}

WSH_INLINE float with_sign(float magnitude, uint32_t at_top) {
    return wsh_as_f32(wsh_f32_bits(magnitude) | (at_top & WSH_TOP_BIT));
}

WSH_INLINE int32_t unless_zero(float significand, int32_t exponent) {
    return (int32_t)wsh_blend(wsh_mask_if(significand == 0), (uint32_t)WSH_NO_EXPONENT, (uint32_t)exponent);
}

static void read_addend(step *work, wsh_bits_in addend) {
    const wsh_fp_format *format = work->adder.c;
    const reading how = reading_of(&work->adder, format);
    const float unit = f32_power_of_two(-(int32_t)format->fraction_bits);
    const int32_t bias = format->bias, up = 32 - (int32_t)wsh_fp_width(format);
    WSH_DOWN_COLUMN_ROLLED {
        const number c = read_code(how, addend->low[i]);
        work->c.significand[i] = with_sign(c.units * unit, addend->low[i] << up);
        work->c.exponent[i] = c.exponent - bias;
        work->top[i] = WSH_NO_EXPONENT;
        work->sum[i] = 0;
        work->nan_factors[i] = 0;
    }
}

static void multiply(step *work, wsh_bits_in x, wsh_bits_in y) {
    const wsh_adder *adder = &work->adder;
    const reading of_x = reading_of(adder, adder->a), of_y = reading_of(adder, adder->b);
    const float unit = f32_power_of_two(-(int32_t)(of_x.fraction_bits + of_y.fraction_bits));
    const int32_t bias = adder->a->bias + adder->b->bias;
    const unsigned width = wsh_fp_width(adder->a);
    for (unsigned k = 0, low = 0; k < adder->step; k++, low += width) {
        terms *product = &work->products[k];
        WSH_DOWN_COLUMN_ROLLED {
            const number a = read_code(of_x, x->low[i] >> low), b = read_code(of_y, y->low[i] >> low);
            const float significand =
                with_sign(a.units * b.units * unit, (x->low[i] ^ y->low[i]) << (32 - width - low));
            const int32_t exponent = unless_zero(significand, a.exponent + b.exponent - bias),
                          top = work->top[i];
            product->significand[i] = significand;
            product->exponent[i] = exponent;
            work->top[i] = WSH_MAX(top, exponent);
            work->sum[i] += significand;
            work->nan_factors[i] |= wsh_mask_if(isunordered(a.units, b.units));
        }
    }
}

// A term in units of 2^unit, with 0 for one that is not finite. Far below the unit only its sign matters.
WSH_INLINE float in_units(const terms *x, size_t i, int32_t unit) {
    const float units = x->significand[i] * f32_power_of_two(wsh_limited(x->exponent[i] - unit, 64));
    return wsh_as_f32(wsh_f32_bits(units) & wsh_mask_if(fabsf(units) < 0x1p28F));
}

WSH_INLINE double scaled(double value, int32_t power) {
    return value * wsh_power_of_two(WSH_MAX(power, -900));
}

// The total, unless an infinity or a NaN decides the step.
WSH_INLINE double unless_special(const step *work, size_t i, double total) {
    const double special = work->sum[i] + work->c.significand[i];
    return wsh_is_finite(special) ? total : special;
}

static void add_exactly(const step *work, double *out) {
    WSH_DOWN_COLUMN_ROLLED {
        const terms *products = work->products;
        const wsh_double_pair both = wsh_two_sum(scaled(products[0].significand[i], products[0].exponent[i]),
                                                 scaled(products[1].significand[i], products[1].exponent[i]));
        const wsh_double_pair all = wsh_three_sum(both, scaled(work->c.significand[i], work->c.exponent[i]));
        const double total = wsh_sum_to_odd(all.rounded, all.error);
        out[i] = fabs(total) > 0 ? total : all.rounded;
    }
}

static void add_aligned(step *work, double *out) {
    const int32_t highest = work->adder.d->bias, lowest = 1 - highest;
    int32_t units[WSH_BLOCK] = {0};
    for (const terms *product = work->products; product < work->products + work->adder.step; product++) {
        WSH_DOWN_COLUMN_ROLLED {
            const float significand = product->significand[i];
            const bool overflows = product->exponent[i] + (fabsf(significand) >= 2) > highest;
            work->sum[i] += wsh_as_f32(wsh_select(overflows, wsh_f32_bits(significand * INFINITY), 0));
            units[i] += (int32_t)in_units(product, i, work->top[i] - WSH_GRID_BITS);
        }
    }
    WSH_DOWN_COLUMN_ROLLED {
        const int32_t of_c = unless_zero(work->c.significand[i], work->c.exponent[i]),
                      of_products = work->top[i];
        const int32_t top = WSH_MAX(of_products, of_c);
        const double guarded = floor(scaled(units[i], of_products - top + WSH_SUM_GUARD_BITS)) +
                               floorf(in_units(&work->c, i, top - WSH_GRID_BITS)) * (1 << WSH_SUM_GUARD_BITS);
        const double total = scaled(guarded, top - WSH_GRID_BITS - WSH_SUM_GUARD_BITS);
        const int32_t leading = (int32_t)(wsh_f64_bits(fabs(total)) >> 52) - (DBL_MAX_EXP - 1);
        const int32_t unit = WSH_MAX(leading, lowest) - WSH_KEPT_BITS;
        out[i] = unless_special(work, i, floor(total * wsh_power_of_two(-unit)) * wsh_power_of_two(unit));
    }
}

WSH_INLINE int32_t sign_of(float x) { return (int32_t)wsh_f32_bits(x) >> 31; }

static void add_complemented(const step *work, double *out) {
    const int32_t of_zero = work->adder.c == &wsh_fp_f16 ? 1 - wsh_fp_f16.bias : WSH_NO_EXPONENT;
    WSH_DOWN_COLUMN_ROLLED {
        const float c = work->c.significand[i];
        const int32_t of_c = unless_zero(c, work->c.exponent[i]), of_products = work->top[i];
        const int32_t guarded = WSH_MAX(of_c, of_zero) - WSH_C_GUARD_BITS;
        const int32_t unit = WSH_MAX(of_products, guarded) - WSH_GRID_BITS;
        const terms *products = work->products;
        const int32_t first = (int32_t)fabsf(in_units(&products[0], i, unit));
        const int32_t second = (int32_t)fabsf(in_units(&products[1], i, unit));
        const int32_t units = (int32_t)fabsf(in_units(&work->c, i, unit)) +
                              (first ^ sign_of(products[0].significand[i]) ^ sign_of(c)) +
                              (second ^ sign_of(products[1].significand[i]) ^ sign_of(c));
        const int32_t has_terms = -(WSH_MAX(of_c, of_products) != WSH_NO_EXPONENT);
        out[i] = unless_special(work, i, scaled(((units ^ sign_of(c)) - sign_of(c)) & has_terms, unit));
    }
}

// A register's worth of products is one half, and the other is empty.
static void add_halves(const step *work, double *out) {
    const int32_t lowest = 1 - work->adder.d->bias;
    int32_t units[WSH_BLOCK] = {0};
    for (const terms *product = work->products; product < work->products + work->adder.step; product++)
        WSH_DOWN_COLUMN units[i] += (int32_t)floorf(in_units(product, i, work->top[i] - WSH_GRID_BITS));
    WSH_DOWN_COLUMN_ROLLED {
        const int32_t of_c = work->c.exponent[i] - WSH_C_GUARD_BITS, of_products = work->top[i];
        const int32_t top = WSH_MAX(of_products, of_c), unit = top - WSH_GRID_BITS;
        const float c = in_units(&work->c, i, unit);
        const int32_t is_lost = -(fabsf(c) < 1) & -(unit > lowest);
        const int32_t total = (units[i] >> WSH_MIN(top - of_products, 31)) + ((int32_t)floorf(c) & ~is_lost);
        out[i] = unless_special(work, i, scaled(total, unit));
    }
}

static void narrow(wsh_batch *batch, wsh_column *out, wsh_reals_in totals, const wsh_fp_format *format,
                   wsh_fp_rounding rounding) {
    if (!batch->narrowing.format) WSH_COLUMN(plan_narrowing)(&batch->narrowing, format, rounding, true);
    WSH_COLUMN(narrow)(out, totals, NULL, &batch->narrowing);
}

// RDNA passes on a NaN in C, has one of its own for a NaN factor, and takes a bf16 from the top of an f32.
static void round_as_rdna(wsh_batch *batch, const step *work, wsh_column *out, wsh_real_column *totals,
                          wsh_bits_in addend) {
    const wsh_adder *adder = &work->adder;
    const wsh_fp_format *format = adder->d == &wsh_fp_bf16 ? &wsh_fp_f32 : adder->d;
    const unsigned extra_bits = F32_FRACTION_BITS - adder->c->fraction_bits, up = 32 - wsh_fp_width(adder->c);
    const unsigned down = wsh_fp_width(format) - wsh_fp_width(adder->d);
    const uint32_t factor_nan = (uint32_t)wsh_adder_factor_nan(adder->d);
    const uint32_t minus_zero = (uint32_t)wsh_fp_sign_bit(format),
                   of_bytes = -(uint32_t)(wsh_fp_width(adder->a) == 8);
    uint32_t as_factors[WSH_BLOCK];
    WSH_DOWN_COLUMN_ROLLED {
        const float sum = work->sum[i], c = work->c.significand[i];
        const uint32_t passes = -(uint32_t)(c != c) & -(uint32_t)(sum == sum);
        const uint32_t nan = (addend->low[i] << up & WSH_TOP_BIT) | WSH_F32_INFINITY |
                             (addend->low[i] << extra_bits & INT32_MAX);
        totals->nan[i] = nan & passes;
        as_factors[i] = work->nan_factors[i] | (-(uint32_t)(sum + c != sum + c) & ~passes & of_bytes);
    }
    const wsh_fp_rounding rounding = {.overflow = adder->saturate ? WSH_FP_SATURATE_FINITE : WSH_FP_OVERFLOW,
                                      .flush = flushes(adder, adder->d)};
    narrow(batch, out, totals, format, rounding);
    WSH_DOWN_COLUMN_ROLLED {
        const uint32_t code = (out->low[i] == minus_zero ? 0 : out->low[i]) >> down;
        out->low[i] = code ^ ((code ^ factor_nan) & as_factors[i]);
    }
}

// The others give an f32, and have one NaN.
static void round_plainly(wsh_batch *batch, const step *work, wsh_column *out, wsh_real_column *totals) {
    WSH_DOWN_COLUMN totals->nan[i] = 0;
    narrow(batch, out, totals, &wsh_fp_f32, WSH_FP_NEAREST);
    if (work->adder.kind == WSH_ADDER_ALIGNED)
        WSH_DOWN_COLUMN out->low[i] = out->low[i] == WSH_TOP_BIT ? 0 : out->low[i];
}

WSH_TO_BITS(dot, wsh_bits_in x, wsh_bits_in y, wsh_bits_in addend) {
    step work;
    wsh_real_column totals;
    const wsh_adder *adder = &work.adder;
    work.adder = wsh_dot_adder(batch->op);
    read_addend(&work, addend);
    multiply(&work, x, y);
    switch (adder->kind) {
    case WSH_ADDER_ALIGNED: add_aligned(&work, totals.value); break;
    case WSH_ADDER_COMPLEMENT: add_complemented(&work, totals.value); break;
    case WSH_ADDER_HALVES: add_halves(&work, totals.value); break;
    default: add_exactly(&work, totals.value);
    }
    if (adder->kind == WSH_ADDER_COMPLEMENT || adder->kind == WSH_ADDER_HALVES)
        round_as_rdna(batch, &work, out, &totals, addend);
    else
        round_plainly(batch, &work, out, &totals);

    if (!batch->op->rules.rounding.flush) return;
    const uint32_t exponent = (uint32_t)wsh_ones(adder->d->exponent_bits) << adder->d->fraction_bits;
    const uint32_t sign = (uint32_t)wsh_fp_sign_bit(adder->d);
    WSH_DOWN_COLUMN out->low[i] &= out->low[i] & exponent ? UINT32_MAX : sign;
}
