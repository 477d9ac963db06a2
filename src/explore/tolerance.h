// When two floats with different bits count as the same. proof/agreement.c says it in terms.
#ifndef WSH_EXPLORE_TOLERANCE_H
#define WSH_EXPLORE_TOLERANCE_H

#include "explore/edges.h"

typedef struct wsh_tolerance {
    bool of_nans;    // any NaN equals any other
    bool of_numbers; // finite values may be `ulps` codes apart, with both zeros as one code
    uint32_t ulps;
} wsh_tolerance;

WSH_INLINE wsh_tolerance wsh_tolerance_of(const wsh_equiv_options *options) {
    return (wsh_tolerance){options->ignore_nan_payloads, options->ignore_zero_signs || options->ulps,
                           options->ulps};
}

// The format of the elements in which an output of this type may differ. Null if its bits must be equal.
WSH_INLINE const wsh_fp_format *wsh_tolerated_format(wsh_tolerance tolerance, const char *type) {
    return tolerance.of_nans || tolerance.of_numbers ? wsh_packing_of(type).format : NULL;
}

// Of the low `width` bits of each. It has no branches, so that a loop over lanes vectorises.
WSH_INLINE bool wsh_floats_agree(wsh_tolerance tolerance, unsigned width, int64_t infinity, uint64_t a,
                                 uint64_t b) {
    const int64_t x = (int64_t)(a & wsh_ones(width - 1)), y = (int64_t)(b & wsh_ones(width - 1));
    const uint64_t differences = (a ^ b) & wsh_ones(width);
    const uint64_t distance =
        differences > wsh_ones(width - 1) ? (uint64_t)x + y : (uint64_t)(WSH_MAX(x, y) - WSH_MIN(x, y));
    return (differences == 0) | (tolerance.of_nans & (WSH_MIN(x, y) > infinity)) |
           (tolerance.of_numbers & (WSH_MAX(x, y) < infinity) & (distance <= tolerance.ulps));
}

#endif
