#include "explore/sweep/error_loops.h"

#include "fp/half.h"

#include <float.h>

static void widen(wsh_float_column floats, double *restrict numbers) {
    const uint32_t *restrict words = floats.words;
    const unsigned spare = 32 - wsh_fp_width(floats.format);
    if (floats.format == &wsh_fp_f16)
        for (size_t i = 0; i < floats.count; i++) numbers[i] = wsh_f16_to_f32(words[i] >> floats.low);
    else
        for (size_t i = 0; i < floats.count; i++) numbers[i] = wsh_as_f32(words[i] >> floats.low << spare);
}

// The nearest float is the nearest whole number of ulps.
static void judge_halves(wsh_float_column floats, wsh_errors *restrict found) {
    const unsigned fraction_bits = floats.format->fraction_bits;
    const double least_normal = ldexp(1, 1 - floats.format->bias), too_large = ldexp(2, floats.format->bias);
    double got[WSH_BATCH];
    widen(floats, got);
    for (size_t i = 0; i < floats.count; i++) {
        const double exact = found->exact[i], per_ulp = wsh_ulps_in_one(exact, least_normal, fraction_bits);
        const double nearest = fabs(exact) < too_large ? rint(exact * per_ulp) / per_ulp : exact;
        wsh_judge(found, i, got[i], fabs(nearest) >= too_large ? copysign(INFINITY, exact) : nearest,
                  per_ulp);
    }
}

static void judge(wsh_float_column floats, wsh_errors *restrict found) {
    const uint32_t *restrict singles = floats.words;
    if (floats.format != &wsh_fp_f32)
        judge_halves(floats, found);
    else
        for (size_t i = 0; i < floats.count; i++)
            wsh_judge(found, i, wsh_as_f32(singles[i]), (float)found->exact[i],
                      wsh_ulps_in_one(found->exact[i], FLT_MIN, FLT_MANT_DIG - 1));
}

// A bin ends at its limit, so it is found from the double before the error, whose upper word is enough. With
// only integers of one size, the loop vectorises.
WSH_INLINE uint32_t bin_of(double error) {
    enum {
        FRACTION = DBL_MANT_DIG - 1 - 32,
        OF_ONE = DBL_MAX_EXP - 1,
        OF_EIGHTH = OF_ONE - 3,
        LAST = 2 * OF_ONE
    };
    const int32_t word = (int32_t)((wsh_f64_bits(error) - 1) >> 32), exponent = word >> FRACTION;
    const int32_t significand = (word & ((1 << FRACTION) - 1)) | 1 << FRACTION;
    const int32_t eighths = significand >> WSH_MAX(WSH_MIN(FRACTION + OF_EIGHTH - exponent, 31), 0);
    const uint32_t below = exponent < OF_ONE ? eighths : WSH_LINEAR_BINS + exponent - OF_ONE;
    const uint32_t bin = exponent == LAST ? WSH_NOT_FINITE_BIN : WSH_MIN(below + 1, WSH_ERROR_BINS - 1);
    return word < 0 ? 0 : bin;
}

// Errors are never negative, so their bits are in their order.
static double largest_finite(const double *errors, size_t count) {
    int64_t largest = 0;
    for (size_t i = 0; i < count; i++) {
        const int64_t bits = (int64_t)wsh_f64_bits(errors[i]);
        const int64_t finite = bits & -(int64_t)(bits != (int64_t)wsh_f64_bits(INFINITY));
        largest = WSH_MAX(largest, finite);
    }
    return wsh_as_f64((uint64_t)largest);
}

static void count_errors(const wsh_errors *restrict found, wsh_error_counts *restrict counts, size_t count) {
    enum { WAYS = 4 }; // neighbours often share a bin, and each would wait for the other's count
    uint32_t bins[WSH_BATCH];
    uint32_t different = 0, without_error = 0, tallies[WAYS][WSH_COUNT(counts->bins)] = {0};
    for (size_t i = 0; i < count; i++) {
        bins[i] = bin_of(found->errors[i]);
        different += found->differs[i];
        without_error += found->differs[i] & (bins[i] == 0);
    }
    *counts = (wsh_error_counts){.different = different,
                                 .without_error = without_error,
                                 .largest = largest_finite(found->errors, count)};
    size_t at = 0;
    for (; at + WAYS <= count; at += WAYS)
#pragma GCC unroll 4
        for (unsigned way = 0; way < WAYS; way++) tallies[way][bins[at + way]]++;
    for (; at < count; at++) counts->bins[bins[at]]++;
    for (unsigned way = 0; way < WAYS; way++)
        for (size_t bin = 0; bin < WSH_COUNT(counts->bins); bin++) counts->bins[bin] += tallies[way][bin];
}

const wsh_error_loops WSH_PER_HOST(wsh_error_loops) = {widen, judge, count_errors};
