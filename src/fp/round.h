// Rounding a value into a format. The mode is always an argument: the host's is never changed.
#ifndef WSH_FP_ROUND_H
#define WSH_FP_ROUND_H

#include "fp/format.h"

// The first four have the numbers that the MODE register gives them.
typedef enum wsh_fp_direction {
    WSH_FP_NEAREST_EVEN,
    WSH_FP_UPWARD,
    WSH_FP_DOWNWARD,
    WSH_FP_TOWARD_ZERO,
    WSH_FP_STOCHASTIC, // adds `random` / 2^32 of a unit in the last place to the magnitude, and truncates
} wsh_fp_direction;

typedef enum wsh_fp_overflow {
    WSH_FP_OVERFLOW, // as IEEE 754; for want of an infinity a NaN, and for want of that the largest value
    WSH_FP_SATURATE_FINITE, // a finite value stays finite: MODE.FP16_OVFL
    WSH_FP_SATURATE_ALL,    // an infinity becomes the largest finite value too
} wsh_fp_overflow;

typedef struct wsh_fp_rounding {
    wsh_fp_direction direction;
    wsh_fp_overflow overflow;
    bool flush; // a result that is below the normal range, even rounded to full precision, becomes zero
    uint32_t random;
} wsh_fp_rounding;

#define WSH_FP_NEAREST ((wsh_fp_rounding){.direction = WSH_FP_NEAREST_EVEN})

// A NaN keeps its sign and the top of its payload where the format has room, and comes out quiet; a format
// without NaNs gives its largest magnitude. An unsigned format drops the sign.
uint64_t wsh_fp_round(const wsh_fp_format *format, wsh_fp_value value, wsh_fp_rounding rounding);

// Rounds to an integer, which stays a float. Infinities and NaNs are returned as they are.
wsh_fp_value wsh_fp_round_to_integral(wsh_fp_value value, wsh_fp_direction direction);

WSH_INLINE uint64_t wsh_fp_convert(const wsh_fp_format *to, const wsh_fp_format *from, uint64_t bits,
                                   wsh_fp_rounding rounding) {
    return wsh_fp_round(to, wsh_fp_unpack(from, bits), rounding);
}

WSH_INLINE double wsh_fp_nearest_double(wsh_fp_value value) {
    return wsh_as_f64(wsh_fp_round(&wsh_fp_f64, value, WSH_FP_NEAREST));
}

// Exact, but for quieting a NaN.
WSH_INLINE double wsh_fp_to_double(const wsh_fp_format *format, uint64_t bits) {
    return wsh_fp_nearest_double(wsh_fp_unpack(format, bits));
}

#endif
