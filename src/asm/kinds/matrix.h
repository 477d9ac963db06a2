// The formats that a matrix instruction can choose for the elements of A and B.
#ifndef WSH_ASM_KINDS_MATRIX_H
#define WSH_ASM_KINDS_MATRIX_H

#include "fp/format.h"

enum { WSH_F8F6F4_COUNT = 5 };

// By the codes in cbsz and blgp (CDNA4 7.1.5), and in matrix_a_fmt and its kin (CDNA5 7.12.6).
extern const wsh_fp_format *const wsh_f8f6f4_formats[WSH_F8F6F4_COUNT];

#endif
