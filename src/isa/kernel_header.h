// amd_kernel_code_t, the header in front of a kernel's code before code object v3: LLVM's AMDKernelCodeT.h.
#ifndef WSH_ISA_KERNEL_HEADER_H
#define WSH_ISA_KERNEL_HEADER_H

#include "base/bits.h"
#include "isa/descriptor.h"

typedef struct wsh_kernel_header {
    uint8_t versions[16];
    int64_t entry_offset;
    uint8_t prefetching[24];
    uint32_t rsrc1, rsrc2, properties;
    uint32_t scratch_size, lds_size, gds_size;
    uint64_t kernarg_size;
    uint8_t for_tools[176];
} wsh_kernel_header;

_Static_assert(sizeof(wsh_kernel_header) == 256, "the layout is fixed");

enum { WSH_HEADER_DYNAMIC_STACK = 20 }; // a bit of its properties, whose low half is the descriptor's

// The descriptor that says the same, if it stands in the same place.
static inline wsh_kernel_descriptor wsh_descriptor_of_header(const wsh_kernel_header *header) {
    bool has_dynamic_stack = header->properties >> WSH_HEADER_DYNAMIC_STACK & 1;
    return (wsh_kernel_descriptor){
        .lds_size = header->lds_size,
        .scratch_size = header->scratch_size,
        .kernarg_size = WSH_MIN(header->kernarg_size, UINT32_MAX),
        .entry_offset = header->entry_offset,
        .rsrc1 = header->rsrc1,
        .rsrc2 = header->rsrc2,
        .properties = header->properties | has_dynamic_stack << WSH_WANTS_DYNAMIC_STACK,
    };
}

#endif
