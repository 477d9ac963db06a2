// What a typed buffer instruction's format field says: a data format, and a number format.
#ifndef WSH_ASM_NOTATION_BUFFER_FORMAT_H
#define WSH_ASM_NOTATION_BUFFER_FORMAT_H

#include <wavesh/target.h>

// Gives the two in the numbering of gfx6 to gfx9 on every target. False for a value that stands for none.
bool wsh_buffer_format_split(const wsh_target *target, unsigned format, unsigned *dfmt, unsigned *nfmt);

#endif
