#ifndef WSH_ASM_MEMORY_OFFSET_H
#define WSH_ASM_MEMORY_OFFSET_H

#include "asm/inst.h"

// The constant part of a memory instruction's address, in bytes; 0 where the field names a register. For DS
// it is offset1 and offset0 as one number.
int64_t wsh_inst_offset(const wsh_inst *inst);

#endif
