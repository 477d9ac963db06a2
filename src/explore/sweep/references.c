// The arguments have at most 24 bits, and a double has 53. That is more than twice as many and two, so a
// quotient or a root that is rounded to a double and then again is rounded correctly (Figueroa, "When is
// double rounding innocuous?", 1995). Sums are rounded to odd, which serves any narrower format (Boldo and
// Melquiond, 2008). A value must also stay on the right side of a power of two, where the size of an ulp
// changes.
#include "explore/sweep/references.h"

#include "base/bits.h"

#include <math.h>

// Knuth's TwoSum gives the error of the sum.
static double odd_sum(double a, double b) {
    const double sum = a + b, of_b = sum - a, error = (a - (sum - of_b)) + (b - of_b);
    if (error == 0 || !isfinite(sum) || wsh_f64_bits(sum) & 1) return sum;
    return nextafter(sum, error > 0 ? INFINITY : -INFINITY);
}

// For a function whose true value is nearer to zero than `bound`, where a double is too short to show that.
static double within(double value, double bound) {
    return fabs(value) >= fabs(bound) ? copysign(nextafter(bound, 0), value) : value;
}

static double below_one_if(bool is_below, double value) { return is_below ? within(value, 1) : value; }

// Each step of the reduction to a quarter turn is exact.
static double sin_of_turns(double turns) {
    const double part = turns - rint(turns), folded = fabs(part) > 0.25 ? copysign(0.5, part) - part : part;
    return folded == 0 ? copysign(0, turns) : below_one_if(fabs(folded) != 0.25, sin(2 * M_PI * folded));
}

static double cos_of_turns(double turns) {
    const double part = fabs(turns - rint(turns));
    return below_one_if(part != 0 && part != 0.5, sin(2 * M_PI * (0.25 - part)));
}

// Name, arguments, whether it rounds correctly, formula, and its value.
#define REFERENCES(ROW)                                                                                      \
    ROW(identity, 1, true, "a", a)                                                                           \
    ROW(add, 2, true, "a + b", odd_sum(a, b))                                                                \
    ROW(sub, 2, true, "a - b", odd_sum(a, -b))                                                               \
    ROW(mul, 2, true, "a * b", (a * b))                                                                      \
    ROW(div, 2, true, "a / b", a / b)                                                                        \
    ROW(fma, 3, true, "a * b + c", odd_sum((a * b), c))                                                      \
    ROW(rcp, 1, true, "1 / a", 1 / a)                                                                        \
    ROW(sqrt, 1, true, "sqrt(a)", a < 0 ? NAN : sqrt(a))                                                     \
    ROW(rsq, 1, false, "1 / sqrt(a)", a < 0 ? NAN : 1 / sqrt(a))                                             \
    ROW(exp2, 1, false, "2^a", below_one_if(a < 0, exp2(a)))                                                 \
    ROW(exp, 1, false, "e^a", below_one_if(a < 0, exp(a)))                                                   \
    ROW(log2, 1, false, "log2(a)", log2(a))                                                                  \
    ROW(log, 1, false, "ln(a)", log(a))                                                                      \
    ROW(sin2pi, 1, false, "sin(2 pi a)", sin_of_turns(a))                                                    \
    ROW(cos2pi, 1, false, "cos(2 pi a)", cos_of_turns(a))                                                    \
    ROW(sin, 1, false, "sin(a)", within(within(sin(a), a), 1))                                               \
    ROW(cos, 1, false, "cos(a)", below_one_if(a != 0, cos(a)))                                               \
    ROW(tanh, 1, false, "tanh(a)", below_one_if(isfinite(a), within(tanh(a), a)))

typedef void column_function(const double *restrict as, const double *restrict bs, const double *restrict cs,
                             double *restrict values);

#define DEFINE(name, arguments, rounds_correctly, formula, value)                                            \
    static void compute_##name(const double *restrict as, const double *restrict bs,                         \
                               const double *restrict cs, double *restrict values) {                         \
        for (unsigned i = 0; i < WSH_REFERENCE_RUN; i++) {                                                   \
            WSH_UNUSED const double a = as[i], b = bs[i], c = cs[i];                                         \
            values[i] = (value);                                                                             \
        }                                                                                                    \
    }
REFERENCES(DEFINE)

#define DESCRIBE(name, arguments, rounds_correctly, formula, value)                                          \
    {#name, formula, arguments, rounds_correctly},
static const wsh_reference references[] = {REFERENCES(DESCRIBE)};

#define POINT_TO(name, ...) compute_##name,
static column_function *const functions[] = {REFERENCES(POINT_TO)};

const wsh_reference *wsh_reference_at(size_t index) {
    return index < WSH_COUNT(references) ? &references[index] : NULL;
}

bool wsh_takes_any_number(const wsh_reference *reference) {
    return functions[reference - references] == compute_identity;
}

void wsh_compute_reference(const wsh_reference *reference, const double *const arguments[3], double *values,
                           size_t count) {
    column_function *compute = functions[reference - references];
    for (size_t at = 0; at < count; at += WSH_REFERENCE_RUN)
        compute(arguments[0] + at, arguments[1] + at, arguments[2] + at, values + at);
}
