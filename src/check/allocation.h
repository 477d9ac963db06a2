// Registers past those that a kernel's descriptor allocates. The emulator has them all, but the hardware
// reads register 0 in their place and drops what is written to one: CDNA4 3.6.1, Vega 5.2.
#ifndef WSH_CHECK_ALLOCATION_H
#define WSH_CHECK_ALLOCATION_H

#include "check/site.h"
#include "isa/allocation.h"

// Where VGPRs and AGPRs share a file, the VGPRs from accum_offset on are the AGPRs. That does harm only to a
// kernel that uses both, so this keeps a site that has used each.
typedef struct wsh_shared_file {
    const wsh_site *as_vgpr, *as_agpr;
} wsh_shared_file;

void wsh_allocation_prepare(const wsh_checker *checker, wsh_site *site);
void wsh_allocation_check(wsh_checker *checker, wsh_shared_file *file);
bool wsh_allocation_join(wsh_shared_file *into, const wsh_shared_file *from);

#endif
