// Dot products of floats: the adders of emu/matrix/adder.c, for the few products that one lane has.
#include "emu/matrix/adder.h"
#include "emu/valu/columns/column.h"
#include "emu/valu/primitives/primitives.h"
#include "fp/doubles.h"

enum { MOST_PRODUCTS = 4, F32_FRACTION_BITS = 23 };

// Products, or C. A significand is below 1 for a denormal, so the exponents are those that the hardware
// compares. Only that of C may be an infinity or a NaN.
typedef struct terms {
    float significand[WSH_BLOCK];
    int32_t exponent[WSH_BLOCK];
} terms;

typedef struct step {
    wsh_adder adder;
    terms products[MOST_PRODUCTS], c;
    int32_t top[WSH_BLOCK];          // the largest exponent of a product
    float special[WSH_BLOCK];        // the sum of the products that are not finite
    uint32_t nan_factors[WSH_BLOCK]; // all ones or zero
} step;

static bool flushes(const wsh_adder *adder, const wsh_fp_format *format) {
    return adder->kind == WSH_ADDER_COMPLEMENT && format != &wsh_fp_f16;
}

WSH_INLINE float with_sign(float magnitude, uint32_t at_top) {
    return wsh_as_f32(wsh_f32_bits(magnitude) | (at_top & WSH_TOP_BIT));
}

WSH_INLINE int32_t unless_zero(float significand, int32_t exponent) {
    return (int32_t)wsh_blend(wsh_mask_if(significand == 0), (uint32_t)WSH_NO_EXPONENT, (uint32_t)exponent);
}

static void read_addend(step *work, wsh_bits_in addend) {
    const wsh_fp_format *format = work->adder.c;
    const int32_t fraction_bits = format->fraction_bits, bias = format->bias;
    const int32_t magnitudes = (int32_t)wsh_ones(format->exponent_bits + fraction_bits);
    const int32_t infinity = magnitudes >> fraction_bits << fraction_bits;
    const int32_t least = flushes(&work->adder, format) << fraction_bits;
    const unsigned up = 31 - format->exponent_bits - fraction_bits;
    const float unit = wsh_f32_power_of_two(-fraction_bits);
    WSH_DOWN_COLUMN_ROLLED {
        const int32_t magnitude = (int32_t)addend->low[i] & magnitudes,
                      exponent = WSH_MAX(magnitude >> fraction_bits, 1);
        const int32_t units = (magnitude - ((exponent - 1) << fraction_bits)) & -(magnitude >= least);
        const uint32_t size =
            wsh_f32_bits((float)units * unit) | (wsh_mask_if(magnitude >= infinity) & WSH_F32_INFINITY);
        work->c.significand[i] = with_sign(wsh_as_f32(size), addend->low[i] << up);
        work->c.exponent[i] = exponent - bias;
    }
}

// A format of factors, with each mask repeated for every element of a word.
typedef struct reading {
    uint32_t fraction_bits, fractions;
    uint32_t headroom;  // added to a magnitude, it carries into the sign's place unless that is finite
    uint32_t denormals; // all ones, or zero if they are flushed
} reading;

WSH_INLINE uint32_t in_each(uint32_t element, unsigned width) {
    return element * (width == 8 ? 0x01010101 : 0x00010001);
}

WSH_INLINE reading reading_of(const wsh_adder *adder, const wsh_fp_format *format, unsigned width) {
    return (reading){format->fraction_bits, in_each((1U << format->fraction_bits) - 1, width),
                     in_each((1U << (width - 1)) - 1 - (uint32_t)wsh_fp_largest(format), width),
                     wsh_mask_if(!flushes(adder, format))};
}

// All the factors in a word. The flags are in the places of their signs.
typedef struct factors {
    uint32_t units;     // magnitudes, in units of their last place
    uint32_t exponents; // as stored, but with 1 for a denormal
    uint32_t nonzero, special, nan;
} factors;

WSH_INLINE factors read_factors(reading how, uint32_t word, unsigned width) {
    const uint32_t ones = in_each(1, width), signs = ones << (width - 1), below_signs = signs - ones;
    const uint32_t magnitudes = word & below_signs, fractions = word & how.fractions;
    const uint32_t stored = (magnitudes ^ fractions) >> how.fraction_bits;
    const uint32_t normal = (stored + below_signs) & signs, hidden = normal >> (width - 1);
    const uint32_t units = (fractions | hidden << how.fraction_bits) & ((normal - hidden) | how.denormals);
    const uint32_t special = (magnitudes + how.headroom) & signs;
    return (factors){units, stored | (hidden ^ ones), units + below_signs, special,
                     special & (fractions + below_signs)};
}

WSH_INLINE void multiply(step *work, wsh_bits_in x, wsh_bits_in y, unsigned width) {
    const wsh_adder *adder = &work->adder;
    const reading of_x = reading_of(adder, adder->a, width), of_y = reading_of(adder, adder->b, width);
    const float unit = wsh_f32_power_of_two(-(int32_t)(of_x.fraction_bits + of_y.fraction_bits));
    const int32_t bias = adder->a->bias + adder->b->bias;
    const uint32_t element = (1U << width) - 1, count = 32 / width;
    uint32_t units_of_x[WSH_BLOCK], units_of_y[WSH_BLOCK], exponents[WSH_BLOCK];
    WSH_DOWN_COLUMN_ROLLED {
        const factors a = read_factors(of_x, x->low[i], width), b = read_factors(of_y, y->low[i], width);
        const uint32_t signs = x->low[i] ^ y->low[i];
        const uint32_t special = a.special | b.special, invalid = special & ~(a.nonzero & b.nonzero);
        const uint32_t plus = wsh_mask_if(special & ~signs), minus = wsh_mask_if(special & signs);
        const uint32_t has_nan = wsh_mask_if(a.nan | b.nan),
                       is_nan = has_nan | wsh_mask_if(invalid) | (plus & minus);
        work->special[i] = with_sign(wsh_as_f32(((plus | minus) & WSH_F32_INFINITY) | is_nan), minus);
        work->nan_factors[i] = has_nan;
        units_of_x[i] = a.units;
        units_of_y[i] = b.units;
        exponents[i] = a.exponents + b.exponents;
    }
    WSH_DOWN_COLUMN_ROLLED {
        const uint32_t signs = x->low[i] ^ y->low[i];
        int32_t top = WSH_NO_EXPONENT;
        _Pragma("GCC unroll 4") for (unsigned k = 0; k < count; k++) {
            const unsigned low = k * width;
            const int32_t units =
                (int32_t)((units_of_x[i] >> low & element) * (units_of_y[i] >> low & element));
            const int32_t exponent =
                units ? (int32_t)(exponents[i] >> low & element) - bias : WSH_NO_EXPONENT;
            work->products[k].significand[i] = with_sign((float)units * unit, signs << (32 - width - low));
            work->products[k].exponent[i] = exponent;
            top = WSH_MAX(top, exponent);
        }
        work->top[i] = top;
    }
}

// A product in units of 2^unit, which are not far below it. Far below the unit only its sign matters.
WSH_INLINE float in_units(const terms *x, size_t i, int32_t unit) {
    const int32_t power = x->exponent[i] - unit;
    return x->significand[i] * wsh_f32_power_of_two(WSH_MAX(power, -64));
}

// The same of C, with 0 if it is not finite.
WSH_INLINE float addend_in_units(const step *work, size_t i, int32_t unit) {
    const float units =
        work->c.significand[i] * wsh_f32_power_of_two(wsh_limited(work->c.exponent[i] - unit, 64));
    return wsh_as_f32(wsh_f32_bits(units) & wsh_mask_if(fabsf(units) < 0x1p28F));
}

WSH_INLINE double scaled(double value, int32_t power) {
    return value * wsh_power_of_two(WSH_MAX(power, -900));
}

// The total, unless an infinity or a NaN decides the step.
WSH_INLINE double unless_special(const step *work, size_t i, double total) {
    const double special = work->special[i] + work->c.significand[i];
    return wsh_is_finite(special) ? total : special;
}

static void add_exactly(const step *work, double *out) {
    WSH_DOWN_COLUMN_ROLLED {
        const terms *products = work->products;
        const wsh_double_pair both = wsh_two_sum(scaled(products[0].significand[i], products[0].exponent[i]),
                                                 scaled(products[1].significand[i], products[1].exponent[i]));
        const wsh_double_pair all = wsh_three_sum(both, scaled(work->c.significand[i], work->c.exponent[i]));
        const double total = wsh_sum_to_odd(all.rounded, all.error);
        out[i] = unless_special(work, i, fabs(total) > 0 ? total : all.rounded);
    }
}

static void add_aligned(step *work, double *out) {
    const int32_t highest = work->adder.d->bias;
    const double least = wsh_power_of_two(1 - highest);
    int32_t units[WSH_BLOCK];
    WSH_DOWN_COLUMN_ROLLED {
        int32_t sum = 0;
        _Pragma("GCC unroll 2") for (unsigned k = 0; k < 2; k++) {
            const float significand = work->products[k].significand[i];
            const bool overflows = work->products[k].exponent[i] + (fabsf(significand) >= 2) > highest;
            work->special[i] += wsh_as_f32(wsh_select(overflows, wsh_f32_bits(significand * INFINITY), 0));
            sum += (int32_t)in_units(&work->products[k], i, work->top[i] - WSH_GRID_BITS);
        }
        units[i] = sum;
    }
    WSH_DOWN_COLUMN_ROLLED {
        const int32_t of_c = unless_zero(work->c.significand[i], work->c.exponent[i]),
                      of_products = work->top[i];
        const int32_t top = WSH_MAX(of_products, of_c);
        const float to_guard_bits =
            wsh_f32_power_of_two(WSH_MAX(of_products - top, -64) + WSH_SUM_GUARD_BITS);
        const double guarded =
            floor(units[i] * (double)to_guard_bits) +
            floorf(addend_in_units(work, i, top - WSH_GRID_BITS)) * (1 << WSH_SUM_GUARD_BITS);
        const double total = scaled(guarded, top - WSH_GRID_BITS - WSH_SUM_GUARD_BITS);
        const double binade = wsh_as_f64(wsh_f64_bits(total) & WSH_F64_INFINITY);
        const double unit = WSH_MAX(binade, least) * wsh_power_of_two(-WSH_KEPT_BITS);
        out[i] = unless_special(work, i, floor(total * wsh_inverse_of_power(unit)) * unit);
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
        const int32_t units = (int32_t)fabsf(addend_in_units(work, i, unit)) +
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
        const float c = addend_in_units(work, i, unit);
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
        const float sum = work->special[i], c = work->c.significand[i];
        const uint32_t passes = wsh_mask_if(isnan(c)) & ~wsh_mask_if(isnan(sum));
        const uint32_t nan = (addend->low[i] << up & WSH_TOP_BIT) | WSH_F32_INFINITY |
                             (addend->low[i] << extra_bits & INT32_MAX);
        totals->nan[i] = nan & passes;
        as_factors[i] = work->nan_factors[i] | (wsh_mask_if(isnan(sum + c)) & ~passes & of_bytes);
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
    if (adder->step == 2)
        multiply(&work, x, y, 16);
    else
        multiply(&work, x, y, 8);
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
