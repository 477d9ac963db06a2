// The loops in which a summary spends its time. Each is built for every host, and runs over
// columns from their start.
#ifndef WSH_EXPLORE_SWEEP_ERROR_LOOPS_H
#define WSH_EXPLORE_SWEEP_ERROR_LOOPS_H

#include "explore/bulk.h"
#include "fp/format.h"

#include <math.h>
#include <wavesh/sweep.h>

// For the rows of a block that are kept, in their order.
typedef struct wsh_errors {
    double errors[WSH_BATCH]; // INFINITY for a difference that is not finite
    double exact[WSH_BATCH];  // the reference's value
    uint32_t differs[WSH_BATCH];
} wsh_errors;

enum { WSH_LINEAR_BINS = 8, WSH_NOT_FINITE_BIN = WSH_ERROR_BINS };

typedef struct wsh_error_counts {
    uint32_t bins[WSH_NOT_FINITE_BIN + 1], different, without_error;
    double largest; // that is finite
} wsh_error_counts;

// A float in each word, from bit `low` up.
typedef struct wsh_float_column {
    const wsh_fp_format *format; // f32, f16 or bf16
    const uint32_t *words;
    unsigned low;
    size_t count;
} wsh_float_column;

WSH_INLINE bool wsh_has_error_loops(const wsh_fp_format *format) {
    return format == &wsh_fp_f32 || format == &wsh_fp_f16 || format == &wsh_fp_bf16;
}

typedef struct wsh_error_loops {
    void (*widen)(wsh_float_column floats, double *numbers);
    void (*judge)(wsh_float_column floats, wsh_errors *found); // given `found->exact`
    void (*count)(const wsh_errors *found, wsh_error_counts *counts, size_t count);
} wsh_error_loops;

WSH_DECLARE_PER_HOST(const wsh_error_loops, wsh_error_loops);

// How many ulps make 1. An ulp is that of the binade which the exact value lies in, or of the denormals below
// them all.
WSH_INLINE double wsh_ulps_in_one(double exact, double least_normal, unsigned fraction_bits) {
    const double size = fabs(exact) > least_normal ? fabs(exact) : least_normal;
    const uint64_t binade = wsh_f64_bits(size) & wsh_f64_bits(INFINITY);
    return wsh_as_f64(2 * wsh_f64_bits(1) - binade) * (double)(1 << fraction_bits);
}

// `rounded` is the exact value in the result's format. It has no branches, so that a loop vectorises.
WSH_INLINE void wsh_judge(wsh_errors *found, size_t i, double got, double rounded, double per_ulp) {
    const double exact = found->exact[i];
    const double error = fabs(got - exact) * per_ulp;
    const bool is_finite = fabs(got + rounded + exact) < INFINITY;
    const bool same_bits = wsh_f64_bits(got) == wsh_f64_bits(rounded);
    const bool is_same =
        (same_bits & (is_finite | (fabs(got) == INFINITY))) | ((got != got) & (rounded != rounded));
    found->differs[i] = !is_same;
    found->errors[i] = is_finite ? error : is_same ? 0 : INFINITY;
}

#endif
