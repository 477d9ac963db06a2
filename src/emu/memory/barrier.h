// The barriers of a work-group.
#ifndef WSH_EMU_MEMORY_BARRIER_H
#define WSH_EMU_MEMORY_BARRIER_H

#include "emu/op.h"

// Makes them ready for the group's `wave_count` waves to start.
void wsh_barriers_start(wsh_group *group, unsigned named_count);

// The others no longer wait for a wave that has ended.
void wsh_barriers_end_wave(wsh_wave *wave);

enum { WSH_GROUP_BARRIER = -1 }; // named barriers count from 1

// The barrier that an instruction other than s_barrier names.
int wsh_barrier_id(const wsh_wave *wave, const wsh_op *op);

wsh_flow wsh_run_barrier(wsh_wave *wave, const wsh_op *op);

#endif
