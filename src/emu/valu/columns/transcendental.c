// Transcendental functions. Where the reference rounds the C library's value, a Taylor series stands in for
// that here. Each is close enough to round alike for every source.
#include "emu/valu/primitives/transcendental.h"

#include "emu/valu/columns/unit.h"
#include "fp/doubles.h"

// The sum of coefficients[n] * x^n.
WSH_INLINE double polynomial(const double *coefficients, size_t count, double x) {
    double sum = coefficients[count - 1];
    _Pragma("GCC unroll 16") for (size_t n = count - 1; n-- > 0;) sum = sum * x + coefficients[n];
    return sum;
}

static const double inverse_factorials[] = {
    1,           1.0 / 2,      1.0 / 6,       1.0 / 24,       1.0 / 120,       1.0 / 720,       1.0 / 5040,
    1.0 / 40320, 1.0 / 362880, 1.0 / 3628800, 1.0 / 39916800, 1.0 / 479001600, 1.0 / 6227020800};

// 2^x is whole * (1 + excess).
typedef struct power {
    double whole, excess;
} power;

WSH_INLINE power power_of(double x) {
    const double base = 0x1.8p52, above = x > -512 ? x : -512, limited = above < 512 ? above : 512;
    const double shifted = limited + base, rest = (limited - (shifted - base)) * M_LN2;
    return (power){wsh_power_of_two((int64_t)(wsh_f64_bits(shifted) - wsh_f64_bits(base))),
                   rest * polynomial(inverse_factorials, WSH_COUNT(inverse_factorials), rest)};
}

WSH_INLINE double true_exp(double x) {
    const power parts = power_of(x);
    const double finite = parts.whole * (1 + parts.excess);
    return x > DBL_MAX ? x : finite;
}

WSH_INLINE double true_tanh(double x) {
    const power parts = power_of(2 * M_LOG2E * fabs(x));
    const double less_one = parts.whole * parts.excess + (parts.whole - 1);
    return wsh_tanh_between(x, copysign(less_one / (less_one + 2), x));
}

// ln(m) is 2 atanh((m - 1) / (m + 1)).
WSH_INLINE double true_log(double x) {
    static const double series[] = {1, 1.0 / 3, 1.0 / 5, 1.0 / 7, 1.0 / 9, 1.0 / 11, 1.0 / 13, 1.0 / 15};
    const uint64_t bits = wsh_f64_bits(x), field = wsh_f64_bits(x * M_SQRT2) >> 52;
    const double m = wsh_as_f64(bits - (field << 52) + wsh_f64_bits(1)), ratio = (m - 1) / (m + 1);
    const double exponent = wsh_as_f64(wsh_f64_bits(0x1p52) | field) - (0x1p52 + 1023);
    double result = exponent + 2 * M_LOG2E * ratio * polynomial(series, WSH_COUNT(series), ratio * ratio);
    result = wsh_is_finite(x) ? result : x;
    result = x == 0 ? -INFINITY : result;
    return x < 0 ? NAN : result;
}

// Of at most a quarter of a turn.
WSH_INLINE double sine_of_folded(double turns) {
    static const double series[] = {1,
                                    -1.0 / 6,
                                    1.0 / 120,
                                    -1.0 / 5040,
                                    1.0 / 362880,
                                    -1.0 / 39916800,
                                    1.0 / 6227020800,
                                    -1.0 / 1307674368000};
    const double radians = 2 * M_PI * turns;
    return radians * polynomial(series, WSH_COUNT(series), radians * radians);
}

#define EACH(name, expression)                                                                               \
    static void name(double *out, const double *sources) {                                                   \
        WSH_DOWN_COLUMN_ROLLED {                                                                             \
            const double x = sources[i];                                                                     \
            out[i] = (expression);                                                                           \
        }                                                                                                    \
    }
EACH(true_rcps, wsh_true_rcp(x))
EACH(true_rsqs, wsh_true_rsq(x))
EACH(true_sqrts, sqrt(x))
EACH(true_exps, true_exp(x))
EACH(true_logs, true_log(x))
EACH(true_sins, sine_of_folded(wsh_fold_for_sine(x)))
EACH(true_coss, sine_of_folded(wsh_fold_for_cosine(x)))
EACH(true_tanhs, true_tanh(x))

static void half_sins(double *out, const double *x) {
    WSH_COLUMN(unit_sin)(out, x);
    WSH_DOWN_COLUMN out[i] = (float)out[i];
}

static void evaluate(wsh_batch *batch, wsh_column *out, wsh_reals_in x, wsh_column_function *function) {
    wsh_real_column results;
    function(results.value, x->value);
    // A pole counts as an overflow, which MODE.FP16_OVFL saturates.
    if (batch->op->rules.rounding.overflow != WSH_FP_OVERFLOW) {
        WSH_DOWN_COLUMN_ROLLED {
            const double result = results.value[i];
            results.value[i] =
                ((fabs(result) > DBL_MAX) & wsh_is_finite(x->value[i])) ? copysign(DBL_MAX, result) : result;
        }
    }
    WSH_DOWN_COLUMN {
        const double result = isnan(results.value[i]) ? wsh_as_f64(WSH_F64_DEFAULT_NAN) : results.value[i];
        results.value[i] = isnan(x->value[i]) ? x->value[i] : result;
    }
    wsh_complete_reals(batch, &results, x);
    WSH_COLUMN(round_result)(batch, out, &results);
}

#define BY_FORMAT(name, f64, f32, f16, bf16)                                                                 \
    WSH_TO_BITS(name, wsh_reals_in x) {                                                                      \
        wsh_column_function *const functions[] = WSH_FOR_FORMATS(f64, f32, f16, bf16);                       \
        evaluate(batch, out, x, functions[batch->op->formula->result.type]);                                 \
    }
BY_FORMAT(rcp, WSH_COLUMN(unit_rcp64), WSH_COLUMN(unit_rcp), true_rcps, true_rcps)
BY_FORMAT(rsq, WSH_COLUMN(unit_rsq64), WSH_COLUMN(unit_rsq), true_rsqs, true_rsqs)
BY_FORMAT(sqrt, WSH_COLUMN(unit_sqrt64), WSH_COLUMN(unit_sqrt), true_sqrts, true_sqrts)
BY_FORMAT(exp2, NULL, WSH_COLUMN(unit_exp), true_exps, true_exps)
BY_FORMAT(log2, NULL, WSH_COLUMN(unit_log), true_logs, true_logs)
BY_FORMAT(sin, NULL, WSH_COLUMN(unit_sin), half_sins, true_sins)
BY_FORMAT(cos, NULL, WSH_COLUMN(unit_cos), WSH_COLUMN(unit_cos), true_coss)
BY_FORMAT(tanh, NULL, true_tanhs, true_tanhs, true_tanhs)

static void replace_infinities(const wsh_batch *batch, wsh_column *out, wsh_bits_in x, uint64_t magnitude) {
    const wsh_top_aligned how = wsh_align_results(batch);
    const wsh_top_float replacement = wsh_top_of(batch->op->rules.result_format, magnitude);
    WSH_DOWN_COLUMN_ROLLED {
        const wsh_top_float given = wsh_top_at(how, x, i);
        const wsh_top_float replaced = {replacement.top | (given.top & WSH_TOP_BIT), replacement.rest};
        wsh_top_set(how, out, i,
                    wsh_top_blend(wsh_mask_if(wsh_top_magnitude(given) == how.infinity), replaced, given));
    }
}

WSH_TO_BITS(finite, wsh_bits_in x) {
    replace_infinities(batch, out, x, wsh_fp_largest(batch->op->rules.result_format));
}

WSH_TO_BITS(finite_or_zero, wsh_bits_in x) { replace_infinities(batch, out, x, 0); }

WSH_TO_REAL(two_over_pi, wsh_bits_in x, wsh_bits_in number) {
    (void)batch;
    for (size_t i = 0; i < WSH_BLOCK; i++) {
        const wsh_fp_value segment = wsh_two_over_pi(x->high[i] >> 20 & 0x7ff, number->low[i]);
        out->value[i] = (double)(int64_t)segment.significand;
        out->power[i] = segment.exponent;
        out->rest[i] = 0;
    }
}
