// An operand holds one element, or a pair of them: f16x2 is two f16.
#ifndef WSH_EMU_ELEMENT_H
#define WSH_EMU_ELEMENT_H

#include "fp/format.h"
#include "isa/operand.h"

wsh_type wsh_element_of(wsh_type type);

WSH_INLINE bool wsh_is_pair(wsh_type type) { return wsh_element_of(type) != type; }

// In one lane, so a mask has 1. A tuple counts as its first 64 bits.
unsigned wsh_element_width(wsh_type type);

// Null for an integer.
const wsh_fp_format *wsh_element_format(wsh_type type);

#endif
