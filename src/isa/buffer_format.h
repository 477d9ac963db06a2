// What a typed buffer instruction's format field says: a data format, and a number format. Up to gfx9 the two
// are side by side; from gfx10 the field counts through the pairs that exist.
#ifndef WSH_ISA_BUFFER_FORMAT_H
#define WSH_ISA_BUFFER_FORMAT_H

#include <wavesh/target.h>

enum { WSH_DFMT_COUNT = 16, WSH_NFMT_COUNT = 8 };

const char *wsh_dfmt_name(unsigned dfmt);                           // "16_16"
const char *wsh_nfmt_name(const wsh_target *target, unsigned nfmt); // "UNORM"

// Gives the two in the numbering of gfx6 to gfx9 on every target. False for a value that stands for none.
bool wsh_buffer_format_split(const wsh_target *target, unsigned format, unsigned *dfmt, unsigned *nfmt);

#endif
