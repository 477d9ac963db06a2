// A target is a processor in one wave size. Targets are constant and are never freed.
#ifndef WAVESH_TARGET_H
#define WAVESH_TARGET_H

#include <wavesh/diag.h>

typedef struct wsh_target wsh_target;

// Takes LLVM's names ("gfx90a:xnack+") and common ones ("rdna3", "MI300X"). A `wave_size` of 0 picks
// the processor's default.
WSH_API const wsh_target *wsh_target_find(const char *name, unsigned wave_size, wsh_diag *diag);

// The target for the e_flags of a code object's ELF header.
WSH_API const wsh_target *wsh_target_from_elf(uint32_t e_flags, unsigned wave_size, wsh_diag *diag);

// Every processor in its default wave size, oldest first; null past the last.
WSH_API const wsh_target *wsh_target_at(size_t index);

// One processor for each major instruction set (gfx600, gfx700, gfx803 ... gfx1250); null past the last.
WSH_API const wsh_target *wsh_generation_at(size_t index);

WSH_API const char *wsh_target_name(const wsh_target *target);    // "gfx1100"
WSH_API const char *wsh_target_family(const wsh_target *target);  // "RDNA3"
WSH_API const char *wsh_target_aliases(const wsh_target *target); // "navi31 rdna3"; may be empty
WSH_API unsigned wsh_target_wave_size(const wsh_target *target);

// Whether the target has a feature of src/isa/features, such as "vopd".
WSH_API bool wsh_target_has(const wsh_target *target, const char *feature);

#endif
