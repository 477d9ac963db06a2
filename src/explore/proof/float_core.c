#include "explore/proof/float_core.h"

#include "explore/proof/definition.h"
#include "fp/exact.h"

static unsigned magnitude_bits(const wsh_fp_format *format) { return wsh_fp_width(format) - 1; }

// Evaluating

// The codes of infinities and NaNs go on counting up as numbers, as they do in the circuits.
static wsh_fp_value value_of(const wsh_float_core *core, bool negative, wsh_bits magnitude) {
    if (!core->from) return wsh_fp_scaled(negative, (uint64_t)magnitude, 0);
    wsh_fp_format finite = *core->from;
    finite.specials = WSH_FP_ALL_FINITE;
    wsh_fp_value value = wsh_fp_unpack(&finite, (uint64_t)magnitude);
    value.negative = negative;
    return value;
}

static wsh_bits rounded(const wsh_float_core *core, wsh_fp_value value) {
    return wsh_fp_round(core->to, value, core->rounding) & ~wsh_fp_sign_bit(core->to);
}

static wsh_bits evaluate_scale(const wsh_term *term, const wsh_bits *args) {
    const wsh_float_core *core = term->parameters;
    const int power = (int)wsh_sign_extend((uint64_t)args[2], WSH_POWER_BITS);
    return rounded(core, wsh_fp_ldexp(value_of(core, args[0], args[1]), power));
}

static wsh_bits evaluate_product(const wsh_term *term, const wsh_bits *args) {
    const wsh_float_core *core = term->parameters;
    return rounded(core, wsh_fp_mul(value_of(core, args[0], args[1]), value_of(core, false, args[2])));
}

static wsh_bits evaluate_sum(const wsh_term *term, const wsh_bits *args) {
    const wsh_float_core *core = term->parameters;
    return rounded(core, wsh_fp_add(value_of(core, args[0], args[1]),
                                    value_of(core, args[0] ^ args[3], args[2]), core->rounding.direction));
}

static wsh_bits evaluate_fused(const wsh_term *term, const wsh_bits *args) {
    const wsh_float_core *core = term->parameters;
    const wsh_fp_value sum = wsh_fp_fma(value_of(core, args[0], args[1]), value_of(core, false, args[2]),
                                        value_of(core, args[0] ^ args[4], args[3]), core->rounding.direction);
    const bool cancels = args[4] && sum.kind == WSH_FP_ZERO, flips = !cancels && sum.negative != args[0];
    return (wsh_bits)(2 * cancels + flips) << magnitude_bits(core->to) | rounded(core, sum);
}

// A result is never a NaN, nor a denormal where those are flushed.
static const wsh_term *outline(wsh_terms *terms, const wsh_term *application) {
    const wsh_float_core *core = application->parameters;
    const uint64_t most = wsh_fp_largest(core->to) + (core->rounding.overflow == WSH_FP_OVERFLOW);
    const wsh_term *magnitude = wsh_slice(terms, application, 0, magnitude_bits(core->to));
    magnitude =
        wsh_ite(terms, wsh_is_below(terms, magnitude, most), magnitude, wsh_like(terms, magnitude, most));
    if (core->rounding.flush) magnitude = wsh_flush_magnitude(terms, core->to, magnitude);
    return wsh_insert(terms, application, 0, magnitude);
}

static const wsh_primitive scale = {.name = "scale",
                                    .evaluate = evaluate_scale,
                                    .definition = &(const wsh_term_definition){wsh_scale_circuit, NULL}};
static const wsh_primitive product = {.name = "product",
                                      .evaluate = evaluate_product,
                                      .definition =
                                          &(const wsh_term_definition){wsh_product_circuit, outline}};
static const wsh_primitive sum = {.name = "sum",
                                  .evaluate = evaluate_sum,
                                  .definition = &(const wsh_term_definition){wsh_sum_circuit, outline}};
static const wsh_primitive fused = {.name = "fused",
                                    .evaluate = evaluate_fused,
                                    .definition = &(const wsh_term_definition){wsh_fused_circuit, outline}};

// Building

static const wsh_term *apply(wsh_terms *terms, const wsh_primitive *primitive, const wsh_float_core *core,
                             unsigned count, const wsh_term **args) {
    wsh_float_core key;
    memset(&key, 0, sizeof key);
    key.from = core->from;
    key.to = core->to;
    key.rounding.direction = core->rounding.direction;
    key.rounding.overflow = core->rounding.overflow;
    key.rounding.flush = core->rounding.flush;
    if (key.rounding.direction != WSH_FP_UPWARD && key.rounding.direction != WSH_FP_DOWNWARD)
        args[0] = wsh_constant(terms, 1, 0);
    return wsh_apply(terms, primitive, &key, sizeof key, magnitude_bits(core->to) + 2 * (primitive == &fused),
                     count, args);
}

// By value, so that a solver sees two pairs as the same even where their terms are not.
static void sort(wsh_terms *terms, const wsh_term *x, const wsh_term *y, const wsh_term *larger_first[2]) {
    const wsh_term *older = x->id < y->id ? x : y, *newer = x->id < y->id ? y : x;
    const wsh_term *swaps = wsh_ult(terms, older, newer);
    larger_first[0] = wsh_ite(terms, swaps, newer, older);
    larger_first[1] = wsh_ite(terms, swaps, older, newer);
}

static bool is_power_of_two(const wsh_float_core *core, const wsh_term *x) {
    return wsh_is_known(x) && x->value && x->value % wsh_least_normal(core->from) == 0;
}

const wsh_term *wsh_core_scale(wsh_terms *terms, const wsh_float_core *core, const wsh_term *negative,
                               const wsh_term *x, const wsh_term *power) {
    if (core->from == core->to && wsh_is_zero(power))
        return core->rounding.flush ? wsh_flush_magnitude(terms, core->to, x) : x;
    return apply(terms, &scale, core, 3, (const wsh_term *[]){negative, x, power});
}

static const wsh_term *multiply(wsh_terms *terms, const wsh_float_core *core, const wsh_term *negative,
                                const wsh_term *x, const wsh_term *y) {
    if (wsh_is_zero(y)) return wsh_constant(terms, magnitude_bits(core->to), 0);
    if (is_power_of_two(core, y)) {
        const int power = wsh_fp_leading_exponent(value_of(core, false, y->value));
        return wsh_core_scale(terms, core, negative, x, wsh_power(terms, power));
    }
    const wsh_term *args[] = {negative, x, y};
    if (!wsh_is_known(y)) sort(terms, x, y, &args[1]);
    return apply(terms, &product, core, WSH_COUNT(args), args);
}

static const wsh_term *add(wsh_terms *terms, const wsh_float_core *core, const wsh_term *negative,
                           const wsh_term *x, const wsh_term *z, const wsh_term *subtracts) {
    const wsh_term *cancels = wsh_and(terms, subtracts, wsh_eq(terms, x, z));
    const wsh_term *flips = wsh_and(terms, subtracts, wsh_ult(terms, x, z));
    const wsh_term *args[] = {wsh_xor(terms, negative, flips), x, z, subtracts}, *magnitude;
    if (wsh_is_zero(x) || x == z) {
        magnitude = wsh_core_scale(terms, core, args[0], z, wsh_power(terms, x == z));
    } else {
        sort(terms, x, z, &args[1]);
        magnitude = apply(terms, &sum, core, WSH_COUNT(args), args);
    }
    magnitude = wsh_ite(terms, cancels, wsh_like(terms, magnitude, 0), magnitude);
    return wsh_concat(terms, wsh_concat(terms, cancels, flips), magnitude);
}

const wsh_term *wsh_core_fused(wsh_terms *terms, const wsh_float_core *core, const wsh_term *negative,
                               const wsh_term *x, const wsh_term *y, const wsh_term *z,
                               const wsh_term *subtracts) {
    if (wsh_is_known(x) && !wsh_is_known(y)) return wsh_core_fused(terms, core, negative, y, x, z, subtracts);
    if (wsh_is_zero(z)) {
        const wsh_term *has_zero = wsh_or(terms, wsh_equals(terms, x, 0), wsh_equals(terms, y, 0));
        const wsh_term *signs =
            wsh_concat(terms, wsh_and(terms, subtracts, has_zero), wsh_constant(terms, 1, 0));
        return wsh_concat(terms, signs, multiply(terms, core, negative, x, y));
    }
    if (wsh_is_zero(y)) return add(terms, core, negative, y, z, subtracts);
    if (wsh_is_known(y) && y->value == wsh_fp_one(core->from))
        return add(terms, core, negative, x, z, subtracts);
    const wsh_term *args[] = {negative, x, y, z, subtracts};
    if (!wsh_is_known(y)) sort(terms, x, y, &args[1]);
    const wsh_term *in_general = apply(terms, &fused, core, WSH_COUNT(args), args);
    if (!is_power_of_two(core, y) || y->value < wsh_fp_one(core->from)) return in_general;

    // Scaling up is exact unless it overflows, which is why compilers may fuse it.
    const wsh_term *scaled =
        multiply(terms, &(wsh_float_core){core->from, core->from, WSH_FP_NEAREST}, negative, x, y);
    return wsh_ite(terms, wsh_is_below(terms, scaled, wsh_infinity_bits(core->from)),
                   add(terms, core, negative, scaled, z, subtracts), in_general);
}
