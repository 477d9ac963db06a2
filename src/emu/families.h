// The families of instructions. Each opcode belongs to one, unless it does nothing.
#ifndef WSH_EMU_FAMILIES_H
#define WSH_EMU_FAMILIES_H

#include "emu/op.h"

extern const wsh_family wsh_salu_family;   // scalar arithmetic, branches and program control
extern const wsh_family wsh_valu_family;   // vector arithmetic
extern const wsh_family wsh_dual_family;   // dual-issue pairs of it
extern const wsh_family wsh_matrix_family; // MFMA and WMMA
extern const wsh_family wsh_memory_family; // loads, stores, atomics, LDS and barriers

// Barriers are scalar instructions, but they are among these.
bool wsh_is_of_memory_family(const wsh_variant *variant);

#endif
