// The two ways in which a source describes a kernel. Each gives the object NAME.kd.
#ifndef WSH_ASM_SOURCE_DESCRIPTOR_H
#define WSH_ASM_SOURCE_DESCRIPTOR_H

#include "asm/source/assembler.h"
#include "isa/descriptor.h"

// .amdhsa_kernel, and code object v2's .amd_kernel_code_t.
wsh_status wsh_read_kernel(wsh_assembler *assembler, wsh_scanner *scanner, int variant, wsh_diag *diag);
wsh_status wsh_read_kernel_code(wsh_assembler *assembler, wsh_scanner *scanner, int variant, wsh_diag *diag);

wsh_status wsh_define_descriptor(wsh_assembler *assembler, const char *section, wsh_word kernel,
                                 wsh_position *position, wsh_diag *diag);
wsh_status wsh_set_entry(wsh_assembler *assembler, wsh_position descriptor, wsh_position entry,
                         wsh_diag *diag);
void wsh_put_bits(uint8_t *bytes, unsigned low, unsigned width, uint64_t value);

// Fills in the descriptors, once every symbol has its value.
void wsh_pack_kernels(wsh_assembler *assembler);

#endif
