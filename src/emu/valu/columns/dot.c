// Dot products of floats: the adders of emu/matrix/adder.c, for the few products that one lane has.
#include "emu/matrix/adder.h"
#include "emu/valu/columns/column.h"
#include "emu/valu/loops/halves.h"
#include "emu/valu/primitives/primitives.h"
#include "fp/doubles.h"

enum { F32_FRACTION_BITS = 23, BF16_INFINITY = 0x7f80, BF16_QUIET_BIT = 0x40 };

// Two products, with one in each half of a word. Their exponents are those that the hardware compares, so a
// denormal factor is not normalised.
typedef struct pair {
    _Alignas(64) uint32_t x[WSH_BLOCK], y[WSH_BLOCK]; // the factors' significands, as magnitudes
    uint32_t exponents[WSH_BLOCK];
    uint32_t classes[WSH_BLOCK];     // a bf16 with the product's sign, which is zero if the product is finite
    uint32_t nan_factors[WSH_BLOCK]; // all ones or zero
} pair;

typedef struct step {
    wsh_adder adder;
    pair pairs[2]; // the second is only for bytes
    struct {
        int32_t size[WSH_BLOCK], exponent[WSH_BLOCK];
        float class[WSH_BLOCK];
    } c;                      // as for a term
    float special[WSH_BLOCK]; // the sum of the products' classes
} step;

static bool flushes(const wsh_adder *adder, const wsh_fp_format *format) {
    return adder->kind == WSH_ADDER_COMPLEMENT && format != &wsh_fp_f16;
}

WSH_INLINE float with_sign(float magnitude, uint32_t at_top) {
    return wsh_as_f32(wsh_f32_bits(magnitude) | (at_top & WSH_TOP_BIT));
}

// Its exponent is lowered by the guard bits, which the grid then has room for.
static void read_addend(step *work, wsh_bits_in addend) {
    const wsh_fp_format *format = work->adder.c;
    const unsigned exponent_bits = format->exponent_bits, up = 32 - wsh_fp_width(format);
    const int32_t bias = format->bias + WSH_C_GUARD_BITS, special = (1 << exponent_bits) - 1;
    const uint32_t hidden = 1U << (WSH_GRID_BITS + WSH_C_GUARD_BITS);
    const uint32_t lost = flushes(&work->adder, format) ? UINT32_MAX : hidden;
    WSH_DOWN_COLUMN_ROLLED {
        const uint32_t code = addend->low[i] << up, fraction = code << (1 + exponent_bits);
        const int32_t stored = (int32_t)(code << 1 >> (32 - exponent_bits));
        const uint32_t size = fraction >> (32 - WSH_GRID_BITS - WSH_C_GUARD_BITS) | hidden;
        const uint32_t if_special = WSH_F32_INFINITY | fraction >> (32 - F32_FRACTION_BITS);
        work->c.size[i] = (int32_t)(size & ~(wsh_mask_if(stored == 0) & lost));
        work->c.exponent[i] = WSH_MAX(stored, 1) - bias;
        work->c.class[i] = with_sign(wsh_as_f32(wsh_mask_if(stored == special) & if_special), code);
    }
}

typedef int16_t __attribute__((vector_size(sizeof(wsh_floats)), may_alias)) shorts;
typedef uint16_t __attribute__((vector_size(sizeof(wsh_floats)), may_alias)) codes;

// A format of factors, for a code at the top of 16 bits.
typedef struct reading {
    int fraction_bits, bias;
    int16_t hidden, lost;      // the latter is what a denormal lacks: the hidden bit, or all if it is flushed
    int16_t largest, infinity; // the same, in a format that has no infinity
} reading;

WSH_INLINE reading reading_of(const wsh_adder *adder, const wsh_fp_format *format) {
    const int fraction_bits = 15 - (int)format->exponent_bits,
              up = fraction_bits - (int)format->fraction_bits;
    const int hidden = 1 << fraction_bits, largest = (int)wsh_fp_largest(format);
    return (reading){fraction_bits,
                     format->bias,
                     (int16_t)hidden,
                     (int16_t)(flushes(adder, format) ? -1 : hidden),
                     (int16_t)(largest << up),
                     (int16_t)((largest + (format->specials == WSH_FP_IEEE)) << up)};
}

typedef struct factors {
    shorts significands; // with half of the grid's bits below the point
    shorts exponents;    // as stored, but with 1 for a denormal
    shorts is_special, is_nan;
} factors;

WSH_INLINE factors read_factors(reading how, codes given) {
    const shorts magnitudes = (shorts)given & INT16_MAX, stored = magnitudes >> how.fraction_bits;
    const shorts is_denormal = stored == 0, fractions = magnitudes & (int16_t)(how.hidden - 1);
    const shorts units = (fractions | how.hidden) & ~(is_denormal & how.lost);
    return (factors){units << (WSH_GRID_BITS / 2 - how.fraction_bits), stored - is_denormal,
                     magnitudes > how.largest, magnitudes > how.infinity};
}

// Of the factors that shifting each half `up` takes to its top, where they have the bits of `kept`.
WSH_INLINE void read_pair(pair *out, reading of_x, reading of_y, wsh_bits_in x, wsh_bits_in y, int up,
                          uint16_t kept) {
    const int16_t bias = (int16_t)(of_x.bias + of_y.bias);
    for (size_t i = 0; i < WSH_BLOCK; i += WSH_FLOATS) {
        const codes first = *(const codes *)&x->low[i] << up & kept,
                    second = *(const codes *)&y->low[i] << up & kept;
        const factors a = read_factors(of_x, first), b = read_factors(of_y, second);
        const shorts is_zero = (a.significands == 0) | (b.significands == 0);
        const shorts is_special = a.is_special | b.is_special, has_nan = a.is_nan | b.is_nan;
        const shorts if_special = BF16_INFINITY | ((has_nan | is_zero) & BF16_QUIET_BIT);
        *(shorts *)&out->x[i] = a.significands;
        *(shorts *)&out->y[i] = b.significands;
        *(shorts *)&out->exponents[i] =
            ((a.exponents + b.exponents - bias) & ~is_zero) | (WSH_NO_EXPONENT & is_zero);
        *(shorts *)&out->classes[i] = ((shorts)(first ^ second) & INT16_MIN) | (is_special & if_special);
        *(shorts *)&out->nan_factors[i] = has_nan;
    }
}

static void read_products(step *work, wsh_bits_in x, wsh_bits_in y) {
    const wsh_adder *adder = &work->adder;
    const reading of_x = reading_of(adder, adder->a);
    if (adder->step == 2) {
        read_pair(&work->pairs[0], of_x, of_x, x, y, 0, UINT16_MAX);
        return;
    }
    const reading of_y = reading_of(adder, adder->b);
    for (int k = 0; k < 2; k++) read_pair(&work->pairs[k], of_x, of_y, x, y, 8 * k, 0xff00);
}

// A product, or C.
typedef struct term {
    int32_t size; // in units of 2^(exponent - WSH_GRID_BITS)
    int32_t sign; // all ones or zero
    int32_t exponent;
    float class; // the value if that is not finite, or else a zero of its sign
} term;

WSH_INLINE term product_at(const step *work, unsigned number, size_t i) {
    const pair *from = &work->pairs[number / 2];
    const unsigned down = number % 2 * 16, up = 16 - down;
    const uint32_t class = from->classes[i] >> down << 16;
    return (term){(int32_t)((from->x[i] >> down & UINT16_MAX) * (from->y[i] >> down & UINT16_MAX)),
                  (int32_t)class >> 31, (int32_t)(from->exponents[i] << up) >> 16, wsh_as_f32(class)};
}

WSH_INLINE term addend_at(const step *work, size_t i) {
    const float class = work->c.class[i];
    return (term){work->c.size[i], (int32_t)wsh_f32_bits(class) >> 31, work->c.exponent[i], class};
}

WSH_INLINE int32_t exponent_unless_zero(term x) {
    return (int32_t)wsh_blend(wsh_mask_if(x.size == 0), (uint32_t)WSH_NO_EXPONENT, (uint32_t)x.exponent);
}

WSH_INLINE int32_t negated_if(int32_t mask, int32_t x) { return (x ^ mask) - mask; }

// x / 2^count, rounded down, for any count. It is negative only for a zero.
WSH_INLINE int32_t shifted_down(int32_t x, int32_t count) { return x >> WSH_MIN((uint32_t)count, 31U); }

// A term's size on the grid of a larger exponent.
WSH_INLINE int32_t chopped(term x, int32_t top) { return shifted_down(x.size, top - x.exponent); }

WSH_INLINE int32_t floored(term x, int32_t top) {
    return shifted_down(negated_if(x.sign, x.size), top - x.exponent);
}

WSH_INLINE double scaled(double value, int32_t power) {
    return value * wsh_power_of_two(WSH_MAX(power, -900));
}

// The total, unless an infinity or a NaN decides the step. A zero may lose its sign.
WSH_INLINE double unless_special(const step *work, size_t i, double total) {
    return total + (work->special[i] + work->c.class[i]);
}

// The f16 or bf16 at the top of a word, but for the difference of its bias from an f32's.
WSH_INLINE double rebiased(uint32_t word, unsigned exponent_bits) {
    const unsigned down = wsh_fp_f32.exponent_bits - exponent_bits;
    const uint32_t infinity = WSH_F32_INFINITY >> down & WSH_F32_INFINITY;
    const uint32_t bits = (uint32_t)((int32_t)word >> down) & (WSH_TOP_BIT | 0x7fff0000U >> down);
    return wsh_as_f32(bits | (wsh_mask_if((bits & infinity) == infinity) & WSH_F32_INFINITY));
}

// For two products and an f32 C. Terms so short leave two errors whose sum needs no care in its rounding.
static void add_exactly(const wsh_fp_format *format, wsh_bits_in x, wsh_bits_in y, wsh_bits_in addend,
                        double *out) {
    const unsigned bits = format->exponent_bits;
    const double rebias = wsh_power_of_two(2 * (int64_t)(wsh_fp_f32.bias - format->bias));
    double firsts[WSH_BLOCK], seconds[WSH_BLOCK], addends[WSH_BLOCK];
    WSH_DOWN_COLUMN_ROLLED {
        firsts[i] = rebiased(x->low[i] << 16, bits) * rebiased(y->low[i] << 16, bits) * rebias;
        seconds[i] = rebiased(x->low[i], bits) * rebiased(y->low[i], bits) * rebias;
        addends[i] = wsh_as_f32(addend->low[i]);
    }
    WSH_DOWN_COLUMN_ROLLED {
        const wsh_double_pair both = wsh_two_sum(firsts[i], seconds[i]),
                              all = wsh_two_sum(both.rounded, addends[i]);
        const double error = both.error + all.error, total = wsh_sum_to_odd(all.rounded, error);
        out[i] = fabs(error) > 0 ? total : all.rounded;
    }
}

// A product that is beyond the result's range counts as an infinity.
WSH_INLINE float class_in_range(term x, int32_t highest) {
    const bool overflows = x.exponent + (x.size >> (WSH_GRID_BITS + 1)) > highest;
    return wsh_as_f32(wsh_f32_bits(x.class) | (wsh_mask_if(overflows) & WSH_F32_INFINITY));
}

static void add_aligned(step *work, double *out) {
    const int32_t highest = work->adder.d->bias;
    const double least = wsh_power_of_two(1 - highest);
    int32_t units[WSH_BLOCK], tops[WSH_BLOCK];
    WSH_DOWN_COLUMN_ROLLED {
        const term p = product_at(work, 0, i), q = product_at(work, 1, i);
        tops[i] = WSH_MAX(p.exponent, q.exponent);
        units[i] = negated_if(p.sign, chopped(p, tops[i])) + negated_if(q.sign, chopped(q, tops[i]));
        work->special[i] = class_in_range(p, highest) + class_in_range(q, highest);
    }
    WSH_DOWN_COLUMN_ROLLED {
        const term c = addend_at(work, i);
        const int32_t top = WSH_MAX(tops[i], exponent_unless_zero(c) + WSH_C_GUARD_BITS);
        const float to_guard_bits = wsh_f32_power_of_two(WSH_MAX(tops[i] - top, -64) + WSH_SUM_GUARD_BITS);
        const double guarded =
            floor(units[i] * (double)to_guard_bits) + (double)floored(c, top) * (1 << WSH_SUM_GUARD_BITS);
        const double total = scaled(guarded, top - WSH_GRID_BITS - WSH_SUM_GUARD_BITS);
        const double binade = wsh_as_f64(wsh_f64_bits(total) & WSH_F64_INFINITY);
        const double unit = WSH_MAX(binade, least) * wsh_power_of_two(-WSH_KEPT_BITS);
        out[i] = unless_special(work, i, floor(total * wsh_inverse_of_power(unit)) * unit);
    }
}

static void add_complemented(step *work, double *out) {
    const int32_t lowest =
        work->adder.c == &wsh_fp_f16 ? 1 - wsh_fp_f16.bias - WSH_C_GUARD_BITS : WSH_NO_EXPONENT;
    int32_t units[WSH_BLOCK], tops[WSH_BLOCK];
    WSH_DOWN_COLUMN_ROLLED {
        const term p = product_at(work, 0, i), q = product_at(work, 1, i), c = addend_at(work, i);
        const int32_t of_products = WSH_MAX(p.exponent, q.exponent), of_c = exponent_unless_zero(c);
        const int32_t largest = WSH_MAX(of_products, of_c), top = WSH_MAX(largest, lowest);
        const int32_t sum =
            chopped(c, top) + (chopped(p, top) ^ p.sign ^ c.sign) + (chopped(q, top) ^ q.sign ^ c.sign);
        units[i] = negated_if(c.sign, sum) & -(largest != WSH_NO_EXPONENT);
        tops[i] = top;
        work->special[i] = p.class + q.class;
    }
    WSH_DOWN_COLUMN out[i] = unless_special(work, i, scaled(units[i], tops[i] - WSH_GRID_BITS));
}

// A register's worth of products is one half, and the other is empty.
WSH_INLINE void add_halves(step *work, double *out, unsigned count) {
    const int32_t lowest = 1 - work->adder.d->bias;
    int32_t units[WSH_BLOCK], tops[WSH_BLOCK];
    WSH_DOWN_COLUMN_ROLLED {
        int32_t top = WSH_NO_EXPONENT, sum = 0;
        float special = -0.0F;
        _Pragma("GCC unroll 4") for (unsigned k = 0; k < count; k++) top =
            WSH_MAX(top, product_at(work, k, i).exponent);
        _Pragma("GCC unroll 4") for (unsigned k = 0; k < count; k++) {
            sum += floored(product_at(work, k, i), top);
            special += product_at(work, k, i).class;
        }
        tops[i] = top;
        units[i] = sum;
        work->special[i] = special;
    }
    WSH_DOWN_COLUMN_ROLLED {
        const term c = addend_at(work, i);
        const int32_t top = WSH_MAX(tops[i], c.exponent), unit = top - WSH_GRID_BITS;
        const int32_t is_lost = -(chopped(c, top) == 0) & -(unit > lowest);
        const int32_t total = shifted_down(units[i], top - tops[i]) + (floored(c, top) & ~is_lost);
        out[i] = unless_special(work, i, scaled(total, unit));
    }
}

static void narrow(wsh_batch *batch, wsh_column *out, wsh_reals_in totals, const wsh_fp_format *format,
                   wsh_fp_rounding rounding) {
    if (!batch->narrowing.format) WSH_COLUMN(plan_narrowing)(&batch->narrowing, format, rounding, true);
    WSH_COLUMN(narrow)(out, totals, NULL, &batch->narrowing);
}

// RDNA passes on a NaN in C, has one of its own for a NaN factor, and takes a bf16 from the top of an f32.
static void round_as_rdna(wsh_batch *batch, const step *work, wsh_column *out, wsh_real_column *totals) {
    const wsh_adder *adder = &work->adder;
    const wsh_fp_format *format = adder->d == &wsh_fp_bf16 ? &wsh_fp_f32 : adder->d;
    const unsigned down = wsh_fp_width(format) - wsh_fp_width(adder->d);
    const uint32_t factor_nan = (uint32_t)wsh_adder_factor_nan(adder->d);
    const uint32_t minus_zero = (uint32_t)wsh_fp_sign_bit(format),
                   of_bytes = -(uint32_t)(wsh_fp_width(adder->a) == 8);
    const pair *first = work->pairs, *last = first + adder->step / 2 - 1;
    uint32_t as_factors[WSH_BLOCK];
    WSH_DOWN_COLUMN_ROLLED {
        const float sum = work->special[i], c = work->c.class[i];
        const uint32_t passes = wsh_mask_if(isnan(c)) & ~wsh_mask_if(isnan(sum));
        totals->nan[i] = wsh_f32_bits(c) & passes;
        as_factors[i] = wsh_mask_if(first->nan_factors[i] | last->nan_factors[i]) |
                        (wsh_mask_if(isnan(sum + c)) & ~passes & of_bytes);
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
    if (adder->kind != WSH_ADDER_EXACT) {
        read_addend(&work, addend);
        read_products(&work, x, y);
    }
    switch (adder->kind) {
    case WSH_ADDER_ALIGNED: add_aligned(&work, totals.value); break;
    case WSH_ADDER_COMPLEMENT: add_complemented(&work, totals.value); break;
    case WSH_ADDER_EXACT: add_exactly(adder->a, x, y, addend, totals.value); break;
    default:
        if (adder->step == 2)
            add_halves(&work, totals.value, 2);
        else
            add_halves(&work, totals.value, 4);
    }
    if (adder->kind == WSH_ADDER_COMPLEMENT || adder->kind == WSH_ADDER_HALVES)
        round_as_rdna(batch, &work, out, &totals);
    else
        round_plainly(batch, &work, out, &totals);

    if (!batch->op->rules.rounding.flush) return;
    const uint32_t exponent = (uint32_t)wsh_ones(adder->d->exponent_bits) << adder->d->fraction_bits;
    const uint32_t sign = (uint32_t)wsh_fp_sign_bit(adder->d);
    WSH_DOWN_COLUMN out->low[i] &= out->low[i] & exponent ? UINT32_MAX : sign;
}
