// Machine code at an address, prepared as it is reached, and the loop that runs it.
#ifndef WSH_EMU_CODE_H
#define WSH_EMU_CODE_H

#include "emu/op.h"

// It caches ops, so it serves one thread, and waves of one target and engine.
typedef struct wsh_code wsh_code;

// `bytes` must outlive the code. Returns null when memory is short.
wsh_code *wsh_code_new(const uint8_t *bytes, size_t size, uint64_t address);
void wsh_code_free(wsh_code *code);

// The op at wave->pc, or null with wave->fault saying why.
wsh_op *wsh_code_fetch(wsh_code *code, wsh_wave *wave);

// Runs at most `steps` instructions from wave->pc. Reaching the end of the bytes counts as s_endpgm.
// Returns END, WAIT, FAULT or PAUSE, with wave->pc at the next instruction to run.
wsh_flow wsh_code_run(wsh_code *code, wsh_wave *wave, uint64_t steps);

#endif
