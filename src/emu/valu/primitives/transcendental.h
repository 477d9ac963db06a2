// The functions that the transcendental unit has for f16, which its loops share with the lane functions.
#ifndef WSH_EMU_VALU_PRIMITIVES_TRANSCENDENTAL_H
#define WSH_EMU_VALU_PRIMITIVES_TRANSCENDENTAL_H

#include "base/bits.h"
#include "fp/trans.h"

#include <math.h>

// An f16 sine is the f32 one rounded again. That gives the true value, rounded, for a reciprocal or a root.
static inline double wsh_half_sin(double turns) { return (float)wsh_trans_sin(turns); }
static inline double wsh_true_rcp(double x) { return 1 / x; }
static inline double wsh_true_rsq(double x) { return 1 / sqrt(x); }

// CDNA5, V_TANH_F32: only the middle of the range is approximated.
static inline double wsh_tanh(double x) {
    return fabs(x) < 0x1p-10 ? x : fabs(x) >= 8 ? copysign(1, x) : tanh(x);
}

#endif
