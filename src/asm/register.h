// Registers as text, and the codes that scalar registers have in an encoding.
#ifndef WSH_ASM_REGISTER_H
#define WSH_ASM_REGISTER_H

#include "asm/inst.h"
#include "asm/scan.h"

enum { WSH_NO_CODE = -1 };

// The type of registers that no opcode has given one.
WSH_INLINE wsh_type wsh_register_type(unsigned dwords) {
    return dwords == 1 ? WSH_B32 : dwords == 2 ? WSH_B64 : WSH_TUPLE;
}

WSH_INLINE unsigned wsh_scalar_alignment(unsigned dwords) { return dwords > 2 ? 4 : WSH_MAX(dwords, 1); }

// Where no register comes next, takes nothing and gives WSH_ABSENT. A half, such as v1.l, has type WSH_B16.
wsh_status wsh_scan_register(const wsh_target *target, wsh_scanner *scanner, wsh_operand *reg,
                             wsh_diag *diag);

// Between a wsh_scalar_slot and its code on the target. Each gives WSH_NO_CODE where there is none.
int wsh_slot_code(const wsh_target *target, unsigned slot);
int wsh_code_slot(const wsh_target *target, unsigned code);

// Whether that many scalar registers from a slot on are all of one sort, so that they have a name.
bool wsh_slots_are_tuple(const wsh_target *target, unsigned slot, unsigned dwords);

#endif
