// Where the instructions that wait keep their counts.
#ifndef WSH_ISA_WAITCNT_H
#define WSH_ISA_WAITCNT_H

#include "base/bits.h"
#include "isa/isa.h"

typedef enum wsh_waitcnt_counter { WSH_VMCNT, WSH_EXPCNT, WSH_LGKMCNT } wsh_waitcnt_counter;

typedef enum wsh_depctr_counter {
    WSH_HOLD_CNT,
    WSH_SA_SDST,
    WSH_VA_VDST,
    WSH_VA_SDST,
    WSH_VA_SSRC,
    WSH_VA_VCC,
    WSH_VM_VSRC,
} wsh_depctr_counter;

// The counters of s_waitcnt and of s_waitcnt_depctr, in those orders. Each value is a mask of simm16.
const wsh_named *wsh_waitcnt_counters(const wsh_target *target);
extern const wsh_named wsh_depctr_counters[];

// For an instruction that names its counter, such as s_wait_kmcnt. Where it names two, as
// s_wait_loadcnt_dscnt does, this is the count of the second.
WSH_INLINE unsigned wsh_wait_count(uint32_t simm16) { return wsh_extract(simm16, 0, 6); }
WSH_INLINE unsigned wsh_first_wait_count(uint32_t simm16) { return wsh_wait_count(simm16 >> 8); }

#endif
