// The inside of a dispatch.
#ifndef WSH_RUNTIME_SCHEDULE_H
#define WSH_RUNTIME_SCHEDULE_H

#include "emu/code.h"
#include "runtime/abi.h"
#include "runtime/turns.h"

// Where the scheduler of one thread stands.
typedef struct wsh_progress {
    uint64_t group_index;
    uint64_t steps;
    wsh_turns turns;
} wsh_progress;

// What one thread runs work-groups on, one after another.
typedef struct wsh_core {
    wsh_code *code;
    wsh_stretches stretches;
    unsigned wave_count;
    wsh_wave *waves[WSH_MAX_GROUP_WAVES];
    wsh_progress progress;
} wsh_core;

struct wsh_dispatch {
    wsh_abi abi; // for a snippet, little more than the module
    wsh_core core;
    bool borrows_wave;
    bool is_spent; // it has run on several threads, which leaves nothing to go on from
    wsh_group_hook hook;
};

// Gives a zeroed core the code and waves of a kernel's dispatch. It must be released even after a failure.
wsh_status wsh_core_prepare(wsh_core *core, wsh_abi *abi, wsh_diag *diag);
void wsh_core_release(wsh_core *core);

void wsh_core_start_group(wsh_core *core, const wsh_abi *abi, uint64_t group_index);

// Whether all the waves of the resident group have ended.
bool wsh_core_is_done(const wsh_core *core);

// As wsh_dispatch_advance, within the resident group.
wsh_flow wsh_core_advance(wsh_core *core, const wsh_abi *abi, uint64_t steps, const wsh_run_limits *limits,
                          wsh_diag *diag);

#endif
