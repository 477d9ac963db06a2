// The functions of emu/valu/primitives/minmax.c as terms.
#ifndef WSH_EXPLORE_PROOF_FLOAT_MINMAX_H
#define WSH_EXPLORE_PROOF_FLOAT_MINMAX_H

#include "emu/valu/plan.h"
#include "explore/proof/float_bits.h"

typedef enum wsh_extreme { WSH_LEAST, WSH_GREATEST } wsh_extreme;

wsh_float wsh_float_preferring_numbers(wsh_terms *terms, const wsh_valu_op *op, wsh_extreme wanted,
                                       wsh_float x, wsh_float y);
wsh_float wsh_float_preferring_nans(wsh_terms *terms, wsh_extreme wanted, wsh_float x, wsh_float y);
wsh_float wsh_float_median(wsh_terms *terms, const wsh_valu_op *op, wsh_float x, wsh_float y, wsh_float z);

#endif
