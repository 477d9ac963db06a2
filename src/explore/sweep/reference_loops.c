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
    const bool is_inexact = fabs(error) > 0, is_too_large = (error < 0) != (sum < 0); // not so for a NaN
    return wsh_as_f64(is_inexact ? (wsh_f64_bits(sum) - is_too_large) | 1 : wsh_f64_bits(sum));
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

#define DEFINE(name, arguments, rounds_correctly, formula, value)                                            \
    static void compute_##name(const double *restrict as, const double *restrict bs,                         \
                               const double *restrict cs, double *restrict values, size_t count) {           \
        for (size_t i = 0; i < count; i++) {                                                                 \
            WSH_UNUSED const double a = as[i], b = bs[i], c = cs[i];                                         \
            values[i] = (value);                                                                             \
        }                                                                                                    \
    }
WSH_REFERENCES(DEFINE)

#define POINT_TO(name, ...) compute_##name,
const wsh_reference_loops WSH_PER_HOST(wsh_reference_loops) = {{WSH_REFERENCES(POINT_TO)}};
