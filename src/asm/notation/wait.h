// Where s_waitcnt keeps each counter.
#ifndef WSH_ASM_NOTATION_WAIT_H
#define WSH_ASM_NOTATION_WAIT_H

#include <wavesh/target.h>

typedef enum wsh_waitcnt_counter { WSH_VMCNT, WSH_EXPCNT, WSH_LGKMCNT } wsh_waitcnt_counter;

unsigned wsh_waitcnt_get(const wsh_target *target, wsh_waitcnt_counter counter, uint32_t simm16);

// The value that waits for nothing.
unsigned wsh_waitcnt_max(const wsh_target *target, wsh_waitcnt_counter counter);

#endif
