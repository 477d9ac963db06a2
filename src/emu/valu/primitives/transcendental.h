// The steps of the transcendental functions that columns share with the lane functions.
#ifndef WSH_EMU_VALU_PRIMITIVES_TRANSCENDENTAL_H
#define WSH_EMU_VALU_PRIMITIVES_TRANSCENDENTAL_H

#include "fp/format.h"
#include "fp/trans.h"

#include <math.h>

// The initialiser of an array with a function for each type of result.
#define WSH_FOR_FORMATS(f64, f32, f16, bf16)                                                                 \
    {[WSH_AS_f64] = (f64), [WSH_AS_f32] = (f32), [WSH_AS_f16] = (f16), [WSH_AS_bf16] = (bf16)}

// An f16 result is the f32 one rounded again. That gives the true value, rounded, for a reciprocal or a root.
static inline double wsh_true_rcp(double x) { return 1 / x; }
static inline double wsh_true_rsq(double x) { return 1 / sqrt(x); }

// An angle of at most a quarter of a turn with the same sine, or whose sine is the cosine. Angles are in
// whole turns, so that they reduce exactly and the zeros are exact. Those are all positive, but for the sine
// of -0.
WSH_INLINE double wsh_fold_for_sine(double turns) {
    const double rest = turns - rint(turns), folded = fabs(rest) > 0.25 ? copysign(0.5, rest) - rest : rest;
    return turns == 0 ? turns : folded;
}

WSH_INLINE double wsh_fold_for_cosine(double turns) { return 0.25 - fabs(turns - rint(turns)); }

// In turns. The older generations do not define a sine or a cosine beyond it.
enum { WSH_LARGEST_ANGLE = 256 };

// CDNA5, V_TANH_F32: only the middle of the range is approximated.
WSH_INLINE double wsh_tanh_between(double x, double true_value) {
    const double unless_small = fabs(x) >= 8 ? copysign(1, x) : true_value;
    return fabs(x) < 0x1p-10 ? x : unless_small;
}

// The first 1201 bits of 2/pi, as many as the hardware has, and zeros as far as a segment can reach.
enum { WSH_TWO_OVER_PI_WORDS = 42 };
extern const uint64_t wsh_two_over_pi_bits[WSH_TWO_OVER_PI_WORDS];

// RDNA4 16.12, V_TRIG_PREOP_F64, for a source's stored exponent. Bits that would only add whole turns to
// x * 2/pi are skipped, and a segment for a huge x is scaled up to keep it clear of the denormals.
enum { WSH_SEGMENT_BITS = 53 };

WSH_INLINE unsigned wsh_segment_start(int exponent, unsigned number) {
    enum { FIRST_SKIPPING_EXPONENT = 1078 };
    return number * WSH_SEGMENT_BITS + WSH_MAX(exponent + 1 - FIRST_SKIPPING_EXPONENT, 0);
}

WSH_INLINE int wsh_segment_power(int exponent, unsigned start) {
    enum { FIRST_SCALED_EXPONENT = 1968, SCALE = 128 };
    return (exponent >= FIRST_SCALED_EXPONENT ? SCALE : 0) - (int)start - WSH_SEGMENT_BITS;
}

WSH_INLINE uint64_t wsh_segment_at(unsigned start) {
    const uint64_t *words = &wsh_two_over_pi_bits[start / 64];
    return (words[0] << start % 64 | words[1] >> 1 >> (63 - start % 64)) >> (64 - WSH_SEGMENT_BITS);
}

#endif
