// The registers of an image address, which may be a list.
#ifndef WSH_ASM_MEMORY_IMAGE_ADDRESS_H
#define WSH_ASM_MEMORY_IMAGE_ADDRESS_H

#include "asm/inst.h"

// Part 0 is the operand WSH_ADDR. Returns false past the last.
bool wsh_image_address_part(const wsh_inst *inst, unsigned index, wsh_operand *part);

#endif
