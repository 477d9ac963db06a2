// Driving a dispatch on one thread, a little at a time, for the debugger.
//
// The schedule depends on the program and the launch alone, never on where it was paused. Clusters run one
// after another, their groups take turns as cluster.c says, and a group's waves as turns.h does. So
// wsh_dispatch_steps is a clock: restoring a snapshot and global memory, and advancing by the difference,
// reaches any later moment exactly.
#ifndef WSH_RUNTIME_DISPATCH_H
#define WSH_RUNTIME_DISPATCH_H

#include "emu/observer.h"
#include "isa/allocation.h"

#include <wavesh/dispatch.h>

// Runs at most `steps` instructions of one cluster. Returns:
// - WSH_FLOW_PAUSE when they are used up or an observer asked; the current wave is then the one that runs
//   next. Also when a cluster that is not the last has ended: it stays resident until the next call.
// - WSH_FLOW_END after the last group.
// - WSH_FLOW_FAULT, with `diag` naming the group, wave and instruction: a fault, a barrier that cannot
//   complete, or the limits, which may be null. Nothing has changed, so another call tries the same again.
wsh_flow wsh_dispatch_advance(wsh_dispatch *dispatch, uint64_t steps, const wsh_run_limits *limits,
                              wsh_diag *diag);

// The registers that the ABI fills in each wave; the rest hold nothing that a program may rely on. It also
// sets EXEC and MODE. For a snippet, `is_kernel` is false and the rest is zero.
typedef struct wsh_initial_registers {
    bool is_kernel;
    bool scalars[WSH_SLOT_COUNT];
    unsigned vgpr_count; // from v0
    wsh_allocation allocated;
} wsh_initial_registers;

const wsh_initial_registers *wsh_dispatch_initial_registers(const wsh_dispatch *dispatch);

// A group that has just become resident.
typedef struct wsh_resident {
    uint64_t index;
    unsigned rank; // in its cluster
    bool is_new;   // none of its waves has run; otherwise it has come back for another turn
    const wsh_initial_registers *initial;
    wsh_wave *const *waves;
} wsh_resident;

// It is not told of a restore.
typedef struct wsh_group_hook {
    void (*entered)(void *context, const wsh_resident *group);
    void *context;
} wsh_group_hook;

// Gives every wave this list of observers, or none; a snippet's borrowed wave keeps them until they are taken
// away in the same way. The group that is already resident is announced as new.
void wsh_dispatch_observe(wsh_dispatch *dispatch, wsh_observer *observers, wsh_group_hook hook);

// How many groups started before the resident one.
uint64_t wsh_dispatch_group_index(const wsh_dispatch *dispatch);

// The first group of a group's cluster. All before that have ended when it starts.
uint64_t wsh_dispatch_first_in_cluster(const wsh_dispatch *dispatch, uint64_t group_index);

// Everything but global memory: the clock, the scheduler, and the cluster's groups with their LDS, barriers,
// registers and scratch. It is one block, released with free(), and is null when memory is short.
typedef struct wsh_snapshot wsh_snapshot;

wsh_snapshot *wsh_dispatch_save(const wsh_dispatch *dispatch);
void wsh_dispatch_restore(wsh_dispatch *dispatch, const wsh_snapshot *snapshot);
size_t wsh_snapshot_size(const wsh_snapshot *snapshot);

#endif
