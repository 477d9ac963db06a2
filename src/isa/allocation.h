// The registers that a wave may use.
#ifndef WSH_ISA_ALLOCATION_H
#define WSH_ISA_ALLOCATION_H

#include "isa/descriptor.h"

typedef struct wsh_allocation {
    unsigned sgprs, vgprs, agprs;
    unsigned own_vgprs; // the VGPRs from here on, accum_offset, are the AGPRs under other names
} wsh_allocation;

// With no descriptor, all that the target has.
wsh_allocation wsh_allocation_of(const wsh_target *target, const wsh_kernel_descriptor *descriptor);

#endif
