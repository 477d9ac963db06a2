// The inside of a dispatch.
#ifndef WSH_RUNTIME_SCHEDULE_H
#define WSH_RUNTIME_SCHEDULE_H

#include "emu/code.h"
#include "runtime/abi.h"
#include "runtime/turns.h"

// Where the scheduler of one thread stands.
typedef struct wsh_progress {
    uint64_t group_index; // of the resident group
    uint64_t steps;
    wsh_turns turns;

    // Of the cluster. Each mask has a bit for each group, and says how its last turn ended.
    uint16_t started, stalled, ended;
    uint64_t turn_end; // the resident group gives way after the first turn of a wave that reaches this step
    bool gives_way;
    uint32_t printed_before; // the bytes of the printf buffer that earlier clusters used
} wsh_progress;

// A group of the cluster, while another is resident.
typedef struct wsh_parked_group {
    wsh_wave *waves[WSH_MAX_GROUP_WAVES];
    wsh_turns turns;
} wsh_parked_group;

// What one thread runs clusters on, one after another.
typedef struct wsh_core {
    wsh_code *code;
    wsh_stretches stretches;
    unsigned wave_count;
    wsh_wave *waves[WSH_MAX_GROUP_WAVES];
    wsh_progress progress;
    unsigned parked_count;    // 0 where a cluster has one group
    wsh_parked_group *parked; // by rank; the resident group's place holds nothing of use
    wsh_group_hook hook;
    wsh_progress_hook reporter; // only the core that runs on the caller's thread has one
    uint64_t steps_run;         // while it had one
} wsh_core;

struct wsh_dispatch {
    wsh_abi abi; // for a snippet, little more than the module
    wsh_core core;
    bool borrows_wave;
    bool is_spent; // it has run on several threads, which leaves nothing to go on from
};

// Gives a zeroed core the code and waves of a kernel's dispatch. It must be released even after a failure.
wsh_status wsh_core_prepare(wsh_core *core, wsh_abi *abi, wsh_diag *diag);
void wsh_core_release(wsh_core *core);

// Makes a cluster's first group resident.
void wsh_core_start_cluster(wsh_core *core, const wsh_abi *abi, uint64_t cluster_index);

WSH_INLINE uint64_t wsh_cluster_count(const wsh_abi *abi) { return abi->group_count / abi->cluster_groups; }

WSH_INLINE uint64_t wsh_core_cluster(const wsh_core *core, const wsh_abi *abi) {
    return core->progress.group_index / abi->cluster_groups;
}

// The resident one counts too.
WSH_INLINE uint64_t wsh_clusters_left(const wsh_dispatch *dispatch) {
    return wsh_cluster_count(&dispatch->abi) - wsh_core_cluster(&dispatch->core, &dispatch->abi);
}

WSH_INLINE void wsh_core_observe(wsh_core *core, wsh_observer *observers, wsh_group_hook hook) {
    for (unsigned i = 0; i < core->wave_count; i++) core->waves[i]->observers = observers;
    core->hook = hook;
}

WSH_INLINE unsigned wsh_core_rank(const wsh_core *core) {
    return core->parked_count ? core->progress.group_index % core->parked_count : 0;
}

// Parks the resident group and brings in another of its cluster, as that was left. The core keeps its waves,
// which callers may be holding: only their contents move.
void wsh_core_swap_in(wsh_core *core, unsigned rank);

// Makes the next group of the cluster that can run resident. If none can, it returns false, and one that
// waits is resident.
bool wsh_core_next_group(wsh_core *core, const wsh_abi *abi);

void wsh_core_announce(const wsh_core *core, const wsh_abi *abi, bool is_new);

// Whether all the groups of the resident cluster have ended.
WSH_INLINE bool wsh_core_is_done(const wsh_core *core) {
    return !core->waves[0]->group->barriers.cluster.barrier.members;
}

// Whether each wave of the resident group has ended or is waiting.
WSH_INLINE bool wsh_core_is_stalled(const wsh_core *core) {
    const wsh_barriers *barriers = &core->waves[0]->group->barriers;
    return (barriers->ended | barriers->waiting) == wsh_ones(core->wave_count);
}

// As wsh_dispatch_advance, within the resident cluster.
wsh_flow wsh_core_advance(wsh_core *core, const wsh_abi *abi, uint64_t steps, const wsh_run_limits *limits,
                          wsh_diag *diag);

#endif
