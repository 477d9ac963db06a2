// The exact forms of float_core.h, in integer arithmetic. They stand in for SMT-LIB's theory of floats, which
// cannot flush or saturate, and which some solvers have only for some formats. Being terms, they can be
// evaluated, and a test compares them with src/fp.
#include "explore/proof/float_core.h"

// Bits under the last place of a sum. With the lowest one sticky, three decide any rounding.
enum { GUARD_BITS = 3 };

// significand * 2^exponent
typedef struct number {
    const wsh_term *significand, *exponent;
} number;

static number unpack(wsh_terms *terms, const wsh_float_core *core, const wsh_term *magnitude) {
    if (!core->from) return (number){magnitude, wsh_power(terms, 0)};
    return (number){wsh_significand_of(terms, core->from, magnitude),
                    wsh_exponent_of(terms, core->from, magnitude)};
}

static number choose(wsh_terms *terms, const wsh_term *condition, number x, number y) {
    return (number){wsh_ite(terms, condition, x.significand, y.significand),
                    wsh_ite(terms, condition, x.exponent, y.exponent)};
}

// The same value, with zeros appended to make at least `width` bits.
static number pad(wsh_terms *terms, number x, unsigned width) {
    if (width <= x.significand->width) return x;
    const unsigned count = width - x.significand->width;
    return (number){wsh_concat(terms, x.significand, wsh_constant(terms, count, 0)),
                    wsh_sub(terms, x.exponent, wsh_power(terms, (int)count))};
}

// The same value, with the top bit set unless it is zero.
static number normalise(wsh_terms *terms, number x) {
    const unsigned width = x.significand->width;
    const wsh_term *significand = x.significand, *count = wsh_constant(terms, 1, 0);
    for (unsigned step = WSH_MAX_WIDTH / 2; step > 0; step /= 2) {
        if (step >= width) continue;
        const wsh_term *has_room = wsh_equals(terms, wsh_slice(terms, significand, width - step, step), 0);
        const wsh_term *moved = wsh_shl(terms, significand, wsh_power(terms, (int)step));
        significand = wsh_ite(terms, has_room, moved, significand);
        count = wsh_concat(terms, count, has_room);
    }
    return (number){significand, wsh_sub(terms, x.exponent, wsh_zext(terms, count, WSH_POWER_BITS))};
}

static const wsh_term *is_nonzero(wsh_terms *terms, const wsh_term *x) {
    return wsh_not(terms, wsh_equals(terms, x, 0));
}

// Bits that are shifted out leave a one behind.
static const wsh_term *shift_sticky(wsh_terms *terms, const wsh_term *x, const wsh_term *count) {
    const wsh_term *lost = wsh_not(terms, wsh_shl(terms, wsh_like(terms, x, wsh_all_ones(x->width)), count));
    return wsh_or(terms, wsh_lshr(terms, x, count),
                  wsh_zext(terms, is_nonzero(terms, wsh_and(terms, x, lost)), x->width));
}

// `bits` ends with the last place, a bit worth half of it, and a sticky bit.
static const wsh_term *rounds_away(wsh_terms *terms, wsh_fp_direction direction, const wsh_term *negative,
                                   const wsh_term *bits) {
    if (direction != WSH_FP_NEAREST_EVEN)
        return wsh_and(terms, wsh_rounds_outward(terms, direction, negative),
                       is_nonzero(terms, wsh_slice(terms, bits, 0, 2)));
    return wsh_and(terms, wsh_slice(terms, bits, 1, 1),
                   wsh_or(terms, wsh_slice(terms, bits, 2, 1), wsh_slice(terms, bits, 0, 1)));
}

static const wsh_term *overflows_to_infinity(wsh_terms *terms, wsh_fp_rounding rounding,
                                             const wsh_term *negative) {
    if (rounding.overflow != WSH_FP_OVERFLOW) return wsh_constant(terms, 1, 0);
    if (rounding.direction == WSH_FP_NEAREST_EVEN) return wsh_constant(terms, 1, 1);
    return wsh_rounds_outward(terms, rounding.direction, negative);
}

// As wsh_fp_round, but it gives only the magnitude.
static const wsh_term *round_number(wsh_terms *terms, const wsh_float_core *core, const wsh_term *negative,
                                    number x) {
    const wsh_fp_format *format = core->to;
    const unsigned precision = format->fraction_bits + 1, code_bits = wsh_fp_width(format) - 1;
    const number normal = pad(terms, normalise(terms, x), precision + 2);
    const unsigned width = normal.significand->width, spare = width - precision - 1;
    const wsh_term *bits = wsh_concat(terms, wsh_slice(terms, normal.significand, spare, precision + 1),
                                      is_nonzero(terms, wsh_slice(terms, normal.significand, 0, spare)));

    // The stored exponent less one, which the hidden bit will make up.
    const wsh_term *field = wsh_add(terms, normal.exponent, wsh_power(terms, (int)width - 2 + format->bias));
    if (!core->rounding.flush) {
        const wsh_term *is_denormal = wsh_top_bit(terms, field), *zero = wsh_power(terms, 0);
        bits = wsh_ite(terms, is_denormal, shift_sticky(terms, bits, wsh_sub(terms, zero, field)), bits);
        field = wsh_ite(terms, is_denormal, zero, field);
    }
    const wsh_term *code = wsh_concat(terms, field, wsh_constant(terms, format->fraction_bits, 0));
    code = wsh_add(terms, code, wsh_zext(terms, wsh_slice(terms, bits, 2, precision), code->width));
    code =
        wsh_add(terms, code,
                wsh_zext(terms, rounds_away(terms, core->rounding.direction, negative, bits), code->width));

    const wsh_term *vanishes = wsh_equals(terms, x.significand, 0);
    if (core->rounding.flush)
        vanishes =
            wsh_or(terms, vanishes, wsh_slt(terms, code, wsh_like(terms, code, wsh_least_normal(format))));
    const wsh_term *overflow = wsh_ite(terms, overflows_to_infinity(terms, core->rounding, negative),
                                       wsh_constant(terms, code_bits, wsh_infinity_bits(format)),
                                       wsh_constant(terms, code_bits, wsh_fp_largest(format)));
    const wsh_term *fits = wsh_is_below(terms, code, wsh_infinity_bits(format));
    return wsh_ite(terms, vanishes, wsh_constant(terms, code_bits, 0),
                   wsh_ite(terms, fits, wsh_slice(terms, code, 0, code_bits), overflow));
}

static number multiply(wsh_terms *terms, number x, number y) {
    const unsigned width = x.significand->width + y.significand->width;
    return (number){
        wsh_mul(terms, wsh_zext(terms, x.significand, width), wsh_zext(terms, y.significand, width)),
        wsh_add(terms, x.exponent, y.exponent)};
}

// The two are as wide as each other. `larger` has its top bit set, or else their exponents are equal.
static number add(wsh_terms *terms, const wsh_float_core *core, number larger, number smaller,
                  const wsh_term *subtracts) {
    const unsigned width = WSH_MAX(larger.significand->width, core->to->fraction_bits + 1) + GUARD_BITS;
    const number base = pad(terms, larger, width);
    const wsh_term *gap = wsh_sub(terms, larger.exponent, smaller.exponent);
    const wsh_term *x = wsh_zext(terms, base.significand, width + 1);
    const wsh_term *y =
        wsh_zext(terms, shift_sticky(terms, pad(terms, smaller, width).significand, gap), width + 1);
    return (number){wsh_ite(terms, subtracts, wsh_sub(terms, x, y), wsh_add(terms, x, y)), base.exponent};
}

static number operand(wsh_terms *terms, const wsh_term *application, unsigned index) {
    return unpack(terms, application->parameters, application->args[index]);
}

const wsh_term *wsh_scale_circuit(wsh_terms *terms, const wsh_term *application) {
    number x = operand(terms, application, 1);
    x.exponent = wsh_add(terms, x.exponent, application->args[2]);
    return round_number(terms, application->parameters, application->args[0], x);
}

const wsh_term *wsh_product_circuit(wsh_terms *terms, const wsh_term *application) {
    return round_number(terms, application->parameters, application->args[0],
                        multiply(terms, operand(terms, application, 1), operand(terms, application, 2)));
}

const wsh_term *wsh_sum_circuit(wsh_terms *terms, const wsh_term *application) {
    const wsh_float_core *core = application->parameters;
    const number sum = add(terms, core, operand(terms, application, 1), operand(terms, application, 2),
                           application->args[3]);
    return round_number(terms, core, application->args[0], sum);
}

// Of two normalised numbers.
static const wsh_term *is_less(wsh_terms *terms, number x, number y) {
    const wsh_term *by_size =
        wsh_ite(terms, wsh_eq(terms, x.exponent, y.exponent), wsh_ult(terms, x.significand, y.significand),
                wsh_slt(terms, x.exponent, y.exponent));
    return wsh_and(terms, wsh_top_bit(terms, y.significand),
                   wsh_or(terms, wsh_not(terms, wsh_top_bit(terms, x.significand)), by_size));
}

const wsh_term *wsh_fused_circuit(wsh_terms *terms, const wsh_term *application) {
    const wsh_float_core *core = application->parameters;
    const number product =
        normalise(terms, multiply(terms, operand(terms, application, 1), operand(terms, application, 2)));
    const number addend =
        pad(terms, normalise(terms, operand(terms, application, 3)), product.significand->width);
    const wsh_term *subtracts = application->args[4], *swaps = is_less(terms, product, addend);
    const number sum = add(terms, core, choose(terms, swaps, addend, product),
                           choose(terms, swaps, product, addend), subtracts);
    const wsh_term *flips = wsh_and(terms, subtracts, swaps);
    const wsh_term *cancels = wsh_and(terms, subtracts, wsh_equals(terms, sum.significand, 0));
    return wsh_concat(terms, wsh_concat(terms, cancels, flips),
                      round_number(terms, core, wsh_xor(terms, application->args[0], flips), sum));
}
