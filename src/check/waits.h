// The counters that an instruction can wait for, and how it says so.
#ifndef WSH_CHECK_WAITS_H
#define WSH_CHECK_WAITS_H

#include "asm/inst.h"
#include "base/text.h"

// By gfx12's names. Before it, LOAD is vmcnt, STORE is vscnt, and lgkmcnt is both DS and KM.
typedef enum wsh_counter {
    WSH_COUNTER_NONE,
    WSH_COUNTER_LOAD,
    WSH_COUNTER_STORE,
    WSH_COUNTER_DS,
    WSH_COUNTER_KM,
    WSH_COUNTER_EXP,
    WSH_COUNTER_SAMPLE,
    WSH_COUNTER_BVH,
    WSH_COUNTER_ASYNC,
    WSH_COUNTER_TENSOR,
    WSH_COUNTER_X, // those above count what memory has not finished
    WSH_COUNTER_VM_VSRC,
    WSH_COUNTER_VA_VDST,
    WSH_COUNTER_VA_SDST,
    WSH_COUNTER_VA_VCC,
    WSH_COUNTER_SA_SDST,
    WSH_COUNTER_COUNT
} wsh_counter;

enum { WSH_NO_WAIT = UINT8_MAX };

// How much an instruction lets be outstanding before it starts.
typedef struct wsh_waits {
    uint8_t counts[WSH_COUNTER_COUNT];
} wsh_waits;

wsh_waits wsh_waits_of(const wsh_inst *inst);
bool wsh_waits_for_memory(const wsh_waits *waits);

// The most that a counter can hold.
unsigned wsh_counter_max(const wsh_target *target, wsh_counter counter);

// Writes the instruction that waits until a counter is down to `count`.
void wsh_print_wait(const wsh_target *target, wsh_counter counter, unsigned count, wsh_text *text);

#endif
