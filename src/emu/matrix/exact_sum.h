// A sum of products that loses nothing, whatever their exponents.
#ifndef WSH_EMU_MATRIX_EXACT_SUM_H
#define WSH_EMU_MATRIX_EXACT_SUM_H

#include "fp/format.h"

// c + a[0] * b[0] + ..., ready for wsh_fp_round: cut to 64 bits, the last one set if any was lost. Infinities
// and the sign of a zero are as in IEEE 754, and every NaN is the default one.
wsh_fp_value wsh_exact_sum(const wsh_fp_value *a, const wsh_fp_value *b, unsigned count, wsh_fp_value c);

#endif
