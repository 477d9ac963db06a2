#include "explore/sweep/error_loops.h"

#include <float.h>

static void widen(const uint32_t *restrict singles, double *restrict numbers, size_t count) {
    for (size_t i = 0; i < count; i++) numbers[i] = wsh_as_f32(singles[i]);
}

static void judge(const uint32_t *restrict singles, wsh_errors *restrict found, size_t count) {
    for (size_t i = 0; i < count; i++)
        wsh_judge(found, i, wsh_as_f32(singles[i]), (float)found->exact[i], FLT_MIN, FLT_MANT_DIG - 1);
}

WSH_INLINE int bin_of(double error) {
    const double eighths = (error < 1 ? error : 1) * WSH_LINEAR_BINS, at_least_one = error > 1 ? error : 1;
    const double whole = (int)eighths;
    // The float before a power of two lies in the binade below, so each bin ends at one.
    const int octaves = (int)((wsh_f64_bits(at_least_one) - 1) >> (DBL_MANT_DIG - 1)) - (DBL_MAX_EXP - 2);
    const int bin = (int)(whole < eighths ? whole + 1 : whole) + octaves;
    return octaves == DBL_MAX_EXP ? WSH_NOT_FINITE_BIN : WSH_MIN(bin, WSH_ERROR_BINS - 1);
}

static void count_errors(const wsh_errors *restrict found, wsh_error_counts *restrict counts, size_t count) {
    int bins[WSH_BLOCK];
    uint32_t different = 0;
    int64_t largest = 0; // errors are never negative, so their bits are in their order
    for (size_t i = 0; i < count; i++) {
        const int64_t finite = (int64_t)wsh_f64_bits(found->errors[i] < INFINITY ? found->errors[i] : 0);
        largest = WSH_MAX(largest, finite);
        different += found->differs[i];
        bins[i] = bin_of(found->errors[i]);
    }
    *counts = (wsh_error_counts){.different = different, .largest = wsh_as_f64((uint64_t)largest)};
    for (size_t i = 0; i < count; i++) counts->bins[bins[i]]++;
}

const wsh_error_loops WSH_PER_HOST(wsh_error_loops) = {widen, judge, count_errors};
