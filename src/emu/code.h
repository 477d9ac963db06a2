// Machine code at an address, prepared as it is reached, and the loop that runs it.
#ifndef WSH_EMU_CODE_H
#define WSH_EMU_CODE_H

#include "emu/op.h"

// It caches ops, so it serves one thread, and waves of one target and engine.
typedef struct wsh_code wsh_code;

// `bytes` must outlive the code. Returns null when memory is short.
wsh_code *wsh_code_new(const uint8_t *bytes, size_t size, uint64_t address);
void wsh_code_free(wsh_code *code);

void wsh_code_log_caveats(wsh_code *code, wsh_caveat_log *log);

// The op at wave->pc, or null with wave->fault saying why.
wsh_op *wsh_code_fetch(wsh_code *code, wsh_wave *wave);

// Puts where the wave stands before the message: "at 0x10, v_nop: ...". A `place` replaces "at 0x10".
void wsh_code_locate(const wsh_code *code, const wsh_wave *wave, const char *place, wsh_diag *diag);

enum { WSH_STEPS_PER_POLL = 1 << 14 }; // how many instructions run between two looks at an interrupt flag

// Runs at most `steps` instructions from wave->pc. Reaching the end of the bytes counts as s_endpgm.
// Returns END, WAIT, FAULT or PAUSE, with wave->pc at the next instruction to run.
wsh_flow wsh_code_run(wsh_code *code, wsh_wave *wave, uint64_t steps);

#endif
