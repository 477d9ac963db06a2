// The monitor tells the hook, the checks and the statistics of each instruction that its waves run.
#ifndef WSH_DEBUG_MONITOR_H
#define WSH_DEBUG_MONITOR_H

#include "check/checker.h"
#include "runtime/workers.h"

struct wsh_monitor {
    wsh_observer observer;
    wsh_monitor_options options;
    wsh_wave *lone_wave;        // null in a session
    const wsh_watcher *watcher; // in a launch without a session
    wsh_memo memo;              // which only that uses
    wsh_checker checker;
    // The checker has the shadows of the resident group. Those of the others in its cluster wait here, by
    // rank.
    unsigned rank;
    wsh_shadow parked[WSH_MAX_CLUSTER_GROUPS][WSH_SHADOW_COUNT];
};

// A monitor for the waves of a work-group. The caller gives them its observer, and announces each group.
wsh_monitor *wsh_monitor_for_group(const wsh_target *target, unsigned wave_count,
                                   const wsh_monitor_options *options, wsh_diag *diag);
void wsh_monitor_enter_group(wsh_monitor *monitor, const wsh_resident *group);

size_t wsh_monitor_state_size(const wsh_monitor_state *state);

void wsh_statistics_access(wsh_checker *checker, const wsh_access *access);
void wsh_statistics_after(wsh_checker *checker);

#endif
