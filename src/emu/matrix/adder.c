// One function for each kind of adder, on two shared ideas: the terms of a step, and a sum on a grid.
#include "emu/matrix/adder.h"

#include "emu/matrix/exact_sum.h"
#include "fp/exact.h"

enum { MOST_ALIGNED_PRODUCTS = 4 * WSH_SHORT_RUN };

// A product or C. `exponent` is the one that the hardware compares: for a product the sum of its factors',
// a denormal counting as the lowest normal number.
typedef struct term {
    wsh_fp_value value;
    int exponent;
} term;

// units * 2^(exponent - WSH_GRID_BITS)
typedef struct grid_sum {
    int64_t units;
    int exponent;
} grid_sum;

wsh_fp_value wsh_adder_product(wsh_fp_value a, wsh_fp_value b) {
    if (!wsh_fp_is_finite(a) || !wsh_fp_is_finite(b)) return wsh_fp_mul(a, b);
    return wsh_fp_scaled(a.negative != b.negative, a.significand * b.significand, a.exponent + b.exponent);
}

static term term_of(wsh_fp_value value, unsigned fraction_bits) {
    return (term){value, value.kind == WSH_FP_ZERO ? WSH_NO_EXPONENT : value.exponent + (int)fraction_bits};
}

static void multiply(const wsh_adder *adder, const wsh_fp_value *a, const wsh_fp_value *b, term *products) {
    for (unsigned k = 0; k < adder->step; k++)
        products[k] =
            term_of(wsh_adder_product(a[k], b[k]), adder->a->fraction_bits + adder->b->fraction_bits);
}

static int lowest_normal_exponent(const wsh_fp_format *format) { return 1 - format->bias; }

// floor(integer * 2^places)
static int64_t floor_shift(int64_t integer, int places) {
    if (integer == 0) return 0;
    return places >= 0 ? integer * (INT64_C(1) << places) : integer >> WSH_MIN(-places, 63);
}

// A value in units of 2^unit: its magnitude chopped, and it rounded toward zero or toward minus infinity.
static int64_t magnitude_in(wsh_fp_value value, int unit) {
    return floor_shift((int64_t)value.significand, value.exponent - unit);
}

static int64_t chop_to(wsh_fp_value value, int unit) {
    return value.negative ? -magnitude_in(value, unit) : magnitude_in(value, unit);
}

static int64_t floor_to(wsh_fp_value value, int unit) {
    int64_t significand = (int64_t)value.significand;
    return floor_shift(value.negative ? -significand : significand, value.exponent - unit);
}

static wsh_fp_value value_of(int64_t units, int unit) {
    wsh_fp_value value = wsh_fp_from_integer(units);
    value.exponent = unit;
    return value;
}

// Adds every `stride`th of `count` products, each cut to `bits` below the largest exponent among them.
static grid_sum add_cut(const term *products, unsigned count, unsigned stride, int bits,
                        int64_t (*cut)(wsh_fp_value, int)) {
    grid_sum sum = {0, WSH_NO_EXPONENT};
    for (unsigned k = 0; k < count; k += stride) sum.exponent = WSH_MAX(sum.exponent, products[k].exponent);
    for (unsigned k = 0; k < count; k += stride) sum.units += cut(products[k].value, sum.exponent - bits);
    sum.units = floor_shift(sum.units, WSH_GRID_BITS - bits);
    return sum;
}

static int64_t regrid(grid_sum sum, int exponent) { return floor_shift(sum.units, sum.exponent - exponent); }

static grid_sum merge(grid_sum x, grid_sum y) {
    int exponent = WSH_MAX(x.exponent, y.exponent);
    return (grid_sum){regrid(x, exponent) + regrid(y, exponent), exponent};
}

// The infinity or NaN that the products add up to, or zero if all are finite.
static wsh_fp_value special_of(const term *products, unsigned count) {
    wsh_fp_value special = wsh_fp_from_integer(0);
    for (unsigned k = 0; k < count; k++)
        if (!wsh_fp_is_finite(products[k].value))
            special = wsh_fp_add(special, products[k].value, WSH_FP_NEAREST_EVEN);
    return special;
}

static uint64_t add_integers(const wsh_adder *adder, const wsh_fp_value *a, const wsh_fp_value *b,
                             uint64_t c) {
    int64_t sum = wsh_sign_extend(c, 32);
    for (unsigned k = 0; k < adder->step; k++) sum += chop_to(wsh_adder_product(a[k], b[k]), 0);
    return (uint32_t)(adder->saturate ? WSH_MAX(INT32_MIN, WSH_MIN(sum, INT32_MAX)) : sum);
}

// Rounds as the CDNA units do, which have one NaN, and under FP16_OVFL neither NaNs nor infinities.
static uint64_t cdna_round(const wsh_adder *adder, wsh_fp_value value) {
    if (wsh_fp_is_nan(value)) value = adder->saturate ? wsh_fp_from_integer(0) : WSH_FP_DEFAULT_NAN;
    wsh_fp_overflow overflow = adder->saturate ? WSH_FP_SATURATE_ALL : WSH_FP_OVERFLOW;
    return wsh_fp_round(adder->d, value, (wsh_fp_rounding){.overflow = overflow});
}

static wsh_fp_value flush_if(bool flush, wsh_fp_value value) { return flush ? wsh_fp_flush(value) : value; }

// The product comes first, so 0 x infinity hides a NaN in C.
static uint64_t add_fused(const wsh_adder *adder, const wsh_fp_value *a, const wsh_fp_value *b, uint64_t c) {
    const wsh_fp_value x = flush_if(adder->flush_sources, *a), y = flush_if(adder->flush_sources, *b);
    const wsh_fp_value addend = flush_if(adder->flush_sources, wsh_fp_unpack(adder->c, c));
    const wsh_fp_value sum = wsh_fp_is_finite(x) && wsh_fp_is_finite(y)
                                 ? wsh_fp_fma(x, y, addend, WSH_FP_NEAREST_EVEN)
                                 : wsh_fp_add(wsh_fp_mul(x, y), addend, WSH_FP_NEAREST_EVEN);
    return wsh_fp_round(adder->d, sum, (wsh_fp_rounding){.flush = adder->flush_result});
}

static wsh_fp_overflow finite_overflow(const wsh_adder *adder) {
    return adder->saturate ? WSH_FP_SATURATE_FINITE : WSH_FP_OVERFLOW;
}

static uint64_t add_exactly(const wsh_adder *adder, const wsh_fp_value *a, const wsh_fp_value *b,
                            uint64_t c) {
    wsh_fp_rounding rounding = {.overflow = finite_overflow(adder)};
    return wsh_fp_round(adder->d, wsh_exact_sum(a, b, adder->step, wsh_fp_unpack(adder->c, c)), rounding);
}

static wsh_fp_value as_flushed_f32(wsh_fp_value value) {
    return wsh_fp_flush(wsh_fp_unpack(&wsh_fp_f32, wsh_fp_round(&wsh_fp_f32, value, WSH_FP_NEAREST)));
}

static wsh_fp_value add_tree(const wsh_fp_value *a, const wsh_fp_value *b, unsigned count) {
    if (count == 1) return as_flushed_f32(wsh_adder_product(wsh_fp_flush(*a), wsh_fp_flush(*b)));
    unsigned half = count / 2;
    return as_flushed_f32(
        wsh_fp_add(add_tree(a, b, half), add_tree(a + half, b + half, half), WSH_FP_NEAREST_EVEN));
}

static uint64_t add_pairwise(const wsh_adder *adder, const wsh_fp_value *a, const wsh_fp_value *b,
                             uint64_t c) {
    wsh_fp_value addend = wsh_fp_flush(wsh_fp_unpack(adder->c, c));
    wsh_fp_value sum = wsh_fp_add(addend, add_tree(a, b, adder->step), WSH_FP_NEAREST_EVEN);
    return cdna_round(adder, as_flushed_f32(sum));
}

static grid_sum cdna_sum(const wsh_adder *adder, const term *products) {
    unsigned count = adder->step;
    if (adder->kind == WSH_ADDER_ALIGNED) return add_cut(products, count, 1, WSH_GRID_BITS, chop_to);
    if (adder->kind == WSH_ADDER_INTERLEAVED)
        return merge(add_cut(products, count, 2, WSH_GRID_BITS, chop_to),
                     add_cut(products + 1, count - 1, 2, WSH_GRID_BITS, chop_to));
    grid_sum sum = {0, WSH_NO_EXPONENT};
    for (unsigned k = 0; k < count; k += WSH_SHORT_RUN)
        sum = merge(sum, add_cut(products + k, WSH_SHORT_RUN, 1, WSH_SHORT_GRID_BITS, chop_to));
    return sum;
}

static wsh_fp_value cdna_accumulate(const wsh_adder *adder, grid_sum sum, term c) {
    int top = WSH_MAX(sum.exponent, c.exponent);
    bool c_is_lost = adder->kind != WSH_ADDER_ALIGNED && c.exponent < top - WSH_FAR_C;
    int64_t c_units = c_is_lost ? 0 : floor_to(c.value, top - WSH_GRID_BITS);
    wsh_fp_value total =
        value_of(regrid(sum, top - WSH_SUM_GUARD_BITS) + floor_shift(c_units, WSH_SUM_GUARD_BITS),
                 top - WSH_GRID_BITS - WSH_SUM_GUARD_BITS);
    if (total.kind == WSH_FP_ZERO) return total;
    int unit = WSH_MAX(wsh_fp_leading_exponent(total), lowest_normal_exponent(adder->d)) - WSH_KEPT_BITS;
    return value_of(floor_to(total, unit), unit);
}

static uint64_t without_negative_zero(const wsh_fp_format *format, uint64_t code) {
    return code == wsh_fp_sign_bit(format) ? 0 : code;
}

static uint64_t add_aligned(const wsh_adder *adder, const wsh_fp_value *a, const wsh_fp_value *b,
                            uint64_t c) {
    term products[MOST_ALIGNED_PRODUCTS] = {0};
    multiply(adder, a, b, products);
    // A block scale is applied after the products have been summed, so only the unscaled adder sees them
    // overflow.
    for (unsigned k = 0; k < adder->step && adder->kind == WSH_ADDER_ALIGNED; k++) {
        wsh_fp_value *product = &products[k].value;
        if (product->kind == WSH_FP_NORMAL && wsh_fp_leading_exponent(*product) > adder->d->bias)
            product->kind = WSH_FP_INFINITE;
    }
    wsh_fp_value addend = wsh_fp_unpack(adder->c, c), special = special_of(products, adder->step);
    if (!wsh_fp_is_finite(special) || !wsh_fp_is_finite(addend))
        return cdna_round(adder, wsh_fp_add(special, addend, WSH_FP_NEAREST_EVEN));
    wsh_fp_value total =
        cdna_accumulate(adder, cdna_sum(adder, products), term_of(addend, adder->c->fraction_bits));
    return without_negative_zero(adder->d, cdna_round(adder, total));
}

uint64_t wsh_adder_factor_nan(const wsh_fp_format *d) {
    return d == &wsh_fp_f32 ? 0xffc00a3d : d == &wsh_fp_f16 ? 0xfe3d : 0xfffd;
}

// Returns whether an infinity or a NaN decides the step, and if so its result.
static bool rdna_special(const wsh_adder *adder, const wsh_fp_value *a, const wsh_fp_value *b,
                         const term *products, wsh_fp_value c, uint64_t *result) {
    wsh_fp_value special = special_of(products, adder->step);
    if (wsh_fp_is_finite(special) && wsh_fp_is_finite(c)) return false;
    bool has_nan_factor = false;
    for (unsigned k = 0; k < adder->step; k++) has_nan_factor |= wsh_fp_is_nan(a[k]) || wsh_fp_is_nan(b[k]);
    wsh_fp_value total = wsh_fp_add(special, c, WSH_FP_NEAREST_EVEN);
    bool is_invalid = wsh_fp_is_nan(special) || (wsh_fp_is_nan(total) && !wsh_fp_is_nan(c));
    *result = has_nan_factor || (is_invalid && wsh_fp_width(adder->a) == 8)
                  ? wsh_adder_factor_nan(adder->d)
                  : wsh_fp_round(adder->d, total, WSH_FP_NEAREST);
    return true;
}

// A bf16 result is the top half of the f32 one.
static uint64_t rdna_round(const wsh_adder *adder, wsh_fp_value value, bool flush) {
    const wsh_fp_format *format = adder->d == &wsh_fp_bf16 ? &wsh_fp_f32 : adder->d;
    wsh_fp_rounding rounding = {.overflow = finite_overflow(adder), .flush = flush};
    uint64_t code = without_negative_zero(format, wsh_fp_round(format, value, rounding));
    return code >> (wsh_fp_width(format) - wsh_fp_width(adder->d));
}

static wsh_fp_value flush_unless_f16(const wsh_fp_format *format, wsh_fp_value value) {
    return flush_if(format != &wsh_fp_f16, value);
}

static uint64_t add_complemented(const wsh_adder *adder, const wsh_fp_value *a, const wsh_fp_value *b,
                                 uint64_t c) {
    const wsh_fp_value x[] = {flush_unless_f16(adder->a, a[0]), flush_unless_f16(adder->a, a[1])};
    const wsh_fp_value y[] = {flush_unless_f16(adder->b, b[0]), flush_unless_f16(adder->b, b[1])};
    term products[2] = {0};
    multiply(adder, x, y, products);
    term addend = term_of(flush_unless_f16(adder->c, wsh_fp_unpack(adder->c, c)), adder->c->fraction_bits);
    uint64_t special;
    if (rdna_special(adder, x, y, products, addend.value, &special)) return special;

    int top = WSH_MAX(products[0].exponent, products[1].exponent);
    if (top == WSH_NO_EXPONENT && addend.exponent == WSH_NO_EXPONENT) return 0;
    if (adder->c == &wsh_fp_f16) addend.exponent = WSH_MAX(addend.exponent, lowest_normal_exponent(adder->c));
    int unit = WSH_MAX(top, addend.exponent - WSH_C_GUARD_BITS) - WSH_GRID_BITS;
    int64_t units = magnitude_in(addend.value, unit);
    for (unsigned k = 0; k < 2; k++) {
        int64_t magnitude = magnitude_in(products[k].value, unit);
        units += products[k].value.negative == addend.value.negative ? magnitude : ~magnitude;
    }
    wsh_fp_value total = value_of(addend.value.negative ? -units : units, unit);
    return rdna_round(adder, total, adder->d != &wsh_fp_f16);
}

static uint64_t add_halves(const wsh_adder *adder, const wsh_fp_value *a, const wsh_fp_value *b, uint64_t c) {
    term products[MOST_ALIGNED_PRODUCTS] = {0};
    multiply(adder, a, b, products);
    wsh_fp_value addend = wsh_fp_unpack(adder->c, c);
    uint64_t special;
    if (rdna_special(adder, a, b, products, addend, &special)) return special;

    unsigned half = 32 / wsh_fp_width(adder->a); // one register's worth, which is all that a v_dot has
    grid_sum first = add_cut(products, half, 1, WSH_GRID_BITS, floor_to);
    grid_sum second = add_cut(products + half, adder->step - half, 1, WSH_GRID_BITS, floor_to);
    int c_exponent = addend.exponent + (int)adder->c->fraction_bits;
    int top = WSH_MAX(WSH_MAX(first.exponent, second.exponent), c_exponent - WSH_C_GUARD_BITS);
    int unit = top - WSH_GRID_BITS;
    bool c_is_lost = magnitude_in(addend, unit) == 0 && unit > lowest_normal_exponent(adder->d);
    int64_t units = regrid(first, top) + regrid(second, top) + (c_is_lost ? 0 : floor_to(addend, unit));
    return rdna_round(adder, value_of(units, unit), false);
}

uint64_t wsh_adder_step(const wsh_adder *adder, const wsh_fp_value *a, const wsh_fp_value *b, uint64_t c) {
    switch (adder->kind) {
    case WSH_ADDER_INTEGER: return add_integers(adder, a, b, c);
    case WSH_ADDER_FUSED: return add_fused(adder, a, b, c);
    case WSH_ADDER_EXACT: return add_exactly(adder, a, b, c);
    case WSH_ADDER_PAIRWISE: return add_pairwise(adder, a, b, c);
    case WSH_ADDER_COMPLEMENT: return add_complemented(adder, a, b, c);
    case WSH_ADDER_HALVES: return add_halves(adder, a, b, c);
    default: return add_aligned(adder, a, b, c);
    }
}

uint64_t wsh_adder_dot(const wsh_adder *adder, uint32_t a, uint32_t b, uint64_t c) {
    const unsigned width = wsh_fp_width(adder->a);
    wsh_fp_value x[sizeof a] = {0}, y[sizeof b] = {0};
    for (unsigned k = 0; k < adder->step; k++) {
        x[k] = wsh_fp_unpack(adder->a, a >> width * k);
        y[k] = wsh_fp_unpack(adder->b, b >> width * k);
    }
    return wsh_adder_step(adder, x, y, c);
}
