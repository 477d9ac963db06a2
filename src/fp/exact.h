// Arithmetic that leaves the rounding to wsh_fp_round. A result that needs more than 64 bits is cut to 64
// with the last one set, so rounding it to any format gives what rounding the true value would. Only a
// result that was not cut can be an operand again without loss; a product of f32 values never is cut.
//
// The first NaN among the operands is the result, still signalling if it was; an invalid operation gives
// WSH_FP_DEFAULT_NAN. `direction` only decides the sign of a sum that cancels.
#ifndef WSH_FP_EXACT_H
#define WSH_FP_EXACT_H

#include "fp/round.h"

wsh_fp_value wsh_fp_add(wsh_fp_value a, wsh_fp_value b, wsh_fp_direction direction);
wsh_fp_value wsh_fp_mul(wsh_fp_value a, wsh_fp_value b);

// a * b + c. The significands of a and b have at most 62 bits each.
wsh_fp_value wsh_fp_fma(wsh_fp_value a, wsh_fp_value b, wsh_fp_value c, wsh_fp_direction direction);

#endif
