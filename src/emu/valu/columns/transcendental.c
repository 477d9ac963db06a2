// Transcendental functions. Where the reference rounds the C library's value, a Taylor series stands in for
// that here. Each is close enough to round alike for every source.
#include "emu/valu/primitives/transcendental.h"

#include "emu/valu/columns/unit.h"
#include "fp/doubles.h"
#include "fp/trans_steps.h"

// The sum of coefficients[n] * x^n. The even and the odd terms do not have to wait for each other.
WSH_INLINE double polynomial(const double *coefficients, size_t count, double x) {
    double sums[2];
    sums[count % 2] = coefficients[count - 2];
    sums[1 - count % 2] = coefficients[count - 1];
    _Pragma("GCC unroll 16") for (size_t n = count - 2; n-- > 0;) sums[n % 2] =
        sums[n % 2] * (x * x) + coefficients[n];
    return sums[0] + x * sums[1];
}

static const double inverse_factorials[] = {
    1,           1.0 / 2,      1.0 / 6,       1.0 / 24,       1.0 / 120,       1.0 / 720,       1.0 / 5040,
    1.0 / 40320, 1.0 / 362880, 1.0 / 3628800, 1.0 / 39916800, 1.0 / 479001600, 1.0 / 6227020800};

// 2^x is whole * (1 + excess).
typedef struct power {
    double whole, excess;
} power;

enum { F32_TERMS = WSH_COUNT(inverse_factorials), HALF_TERMS = 8 };

WSH_INLINE power power_of(double x, size_t terms) {
    const double base = 0x1.8p52, above = x > -512 ? x : -512, limited = above < 512 ? above : 512;
    const double shifted = limited + base, rest = (limited - (shifted - base)) * M_LN2;
    return (power){wsh_power_of_two((int64_t)(wsh_f64_bits(shifted) - wsh_f64_bits(base))),
                   rest * polynomial(inverse_factorials, terms, rest)};
}

WSH_INLINE double true_exp(double x) {
    const power parts = power_of(x, HALF_TERMS);
    const double finite = parts.whole * (1 + parts.excess);
    return x > DBL_MAX ? x : finite;
}

WSH_INLINE double true_tanh(double x, size_t terms) {
    const power parts = power_of(2 * M_LOG2E * fabs(x), terms);
    const double less_one = parts.whole * parts.excess + (parts.whole - 1);
    return wsh_tanh_between(x, copysign(less_one / (less_one + 2), x));
}

// ln(m) is 2 atanh((m - 1) / (m + 1)).
WSH_INLINE double true_log(double x) {
    static const double series[] = {1, 1.0 / 3, 1.0 / 5, 1.0 / 7, 1.0 / 9, 1.0 / 11};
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
    static const double series[] = {
        1, -1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880, -1.0 / 39916800, 1.0 / 6227020800};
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
EACH(f32_tanhs, true_tanh(x, F32_TERMS))
EACH(half_tanhs, true_tanh(x, HALF_TERMS))

// The unit's sine or cosine rounds to the same f16 as the true one, unless that is within a few of an f32's
// last places of halfway between two.
static bool may_round_otherwise(const double *true_values) {
    const uint32_t margin = 4, dropped = (uint32_t)wsh_ones(WSH_F16_EXTRA_BITS), halfway = dropped / 2 + 1;
    uint32_t is_close[WSH_BLOCK];
    WSH_DOWN_COLUMN is_close[i] =
        wsh_mask_if(((wsh_f32_bits((float)true_values[i]) - halfway + margin) & dropped) <= 2 * margin);
    return wsh_gather_flags(is_close);
}

static void f16_sins(double *out, const double *x) {
    true_sins(out, x);
    WSH_DOWN_COLUMN {
        const double linear = x[i] * WSH_NEARLY_TWO_PI, curved = out[i];
        out[i] = (float)(fabs(x[i]) < WSH_SMALL_ANGLE ? linear : curved);
    }
    if (!may_round_otherwise(out)) return;
    WSH_COLUMN(unit_sin)(out, x);
    WSH_DOWN_COLUMN out[i] = (float)out[i];
}

static void f16_coss(double *out, const double *x) {
    true_coss(out, x);
    if (may_round_otherwise(out)) WSH_COLUMN(unit_cos)(out, x);
}

// The unit's result for an f64 needs no rounding.
static void finish_f64(const wsh_lane_rules *rules, wsh_column *out, double *results, const double *x) {
    const uint64_t quieting = rules->quiets ? wsh_fp_quiet_bit(&wsh_fp_f64) : 0;
    const double least = rules->rounding.flush ? DBL_MIN : 0;
    WSH_DOWN_COLUMN_ROLLED {
        const double number = fabs(results[i]) < least ? copysign(0, results[i]) : results[i];
        const double result = isnan(number) ? wsh_as_f64(WSH_F64_DEFAULT_NAN) : number;
        results[i] = isnan(x[i]) ? wsh_as_f64(wsh_f64_bits(x[i]) | quieting) : result;
    }
    wsh_split_words(out, results);
}

static void evaluate(wsh_batch *batch, wsh_column *out, wsh_reals_in x, wsh_column_function *function) {
    wsh_real_column results;
    function(results.value, x->value);
    if (wsh_gives_f64(batch)) {
        finish_f64(&batch->op->rules, out, results.value, x->value);
        return;
    }
    // A pole counts as an overflow, which MODE.FP16_OVFL saturates.
    if (batch->op->rules.rounding.overflow != WSH_FP_OVERFLOW) {
        WSH_DOWN_COLUMN_ROLLED {
            const double result = results.value[i];
            results.value[i] =
                ((fabs(result) > DBL_MAX) & wsh_is_finite(x->value[i])) ? copysign(DBL_MAX, result) : result;
        }
    }
    WSH_DOWN_COLUMN {
        const double source = x->value[i], result = results.value[i];
        results.value[i] = isnan(source) ? source : result;
        results.nan[i] = x->nan[i];
    }
    WSH_COLUMN(round_result)(batch, out, &results);
}

static void evaluate_angle(wsh_batch *batch, wsh_column *out, wsh_reals_in x, wsh_column_function *function) {
    const wsh_op *op = &batch->op->base;
    if (op->logging.awaited & op->logging.rare) {
        uint32_t is_large[WSH_BLOCK];
        WSH_DOWN_COLUMN is_large[i] = wsh_mask_if(fabsf((float)x->value[i]) > WSH_LARGEST_ANGLE);
        batch->rare |= wsh_gather_flags(is_large);
    }
    evaluate(batch, out, x, function);
}

#define BY_FORMAT(name, evaluator, f64, f32, f16, bf16)                                                      \
    WSH_TO_BITS(name, wsh_reals_in x) {                                                                      \
        wsh_column_function *const functions[] = WSH_FOR_FORMATS(f64, f32, f16, bf16);                       \
        evaluator(batch, out, x, functions[batch->op->formula->result.type]);                                \
    }
BY_FORMAT(rcp, evaluate, WSH_COLUMN(unit_rcp64), WSH_COLUMN(unit_rcp), true_rcps, true_rcps)
BY_FORMAT(rsq, evaluate, WSH_COLUMN(unit_rsq64), WSH_COLUMN(unit_rsq), true_rsqs, true_rsqs)
BY_FORMAT(sqrt, evaluate, WSH_COLUMN(unit_sqrt64), WSH_COLUMN(unit_sqrt), true_sqrts, true_sqrts)
BY_FORMAT(exp2, evaluate, NULL, WSH_COLUMN(unit_exp), true_exps, true_exps)
BY_FORMAT(log2, evaluate, NULL, WSH_COLUMN(unit_log), true_logs, true_logs)
BY_FORMAT(sin, evaluate_angle, NULL, WSH_COLUMN(unit_sin), f16_sins, true_sins)
BY_FORMAT(cos, evaluate_angle, NULL, WSH_COLUMN(unit_cos), f16_coss, true_coss)
BY_FORMAT(tanh, evaluate, NULL, f32_tanhs, half_tanhs, half_tanhs)

// For an f32 or an f64.
static void replace_infinities(const wsh_batch *batch, wsh_column *out, wsh_bits_in x, uint64_t magnitude) {
    const uint32_t low = (uint32_t)magnitude, high = (uint32_t)(magnitude >> 32);
    if (!wsh_gives_f64(batch)) {
        WSH_DOWN_COLUMN out->low[i] =
            wsh_blend(wsh_mask_if((x->low[i] & INT32_MAX) == WSH_F32_INFINITY) & INT32_MAX, low, x->low[i]);
        return;
    }
    WSH_DOWN_COLUMN {
        const uint32_t is_infinite =
            wsh_mask_if((((x->high[i] & INT32_MAX) ^ (uint32_t)(WSH_F64_INFINITY >> 32)) | x->low[i]) == 0);
        out->low[i] = wsh_blend(is_infinite, low, x->low[i]);
        out->high[i] = wsh_blend(is_infinite & INT32_MAX, high, x->high[i]);
    }
}

WSH_TO_BITS(finite, wsh_bits_in x) {
    replace_infinities(batch, out, x, wsh_fp_largest(batch->op->rules.result_format));
}

WSH_TO_BITS(finite_or_zero, wsh_bits_in x) { replace_infinities(batch, out, x, 0); }

WSH_TO_REAL(two_over_pi, wsh_bits_in x, wsh_bits_in number) {
    (void)batch;
    uint32_t starts[WSH_BLOCK];
    out->is_plain = false;
    WSH_DOWN_COLUMN {
        const int exponent = (int)(x->high[i] >> 20 & 0x7ff);
        starts[i] = wsh_segment_start(exponent, number->low[i]);
        out->power[i] = wsh_segment_power(exponent, starts[i]);
        out->rest[i] = 0;
    }
    for (size_t i = 0; i < WSH_BLOCK; i++) out->value[i] = (double)(int64_t)wsh_segment_at(starts[i]);
}
