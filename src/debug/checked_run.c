// A launch with the checks and without the debugger. Each thread has a monitor of its own, and their findings
// are merged into what one would have found.
#include "debug/monitor.h"

#include <wavesh/support.h>

static void group_entered(void *monitor, const wsh_resident *group) {
    wsh_monitor_enter_group(monitor, group);
}

static wsh_monitor *monitor_for(const wsh_dispatch *dispatch, wsh_rule_set disabled, wsh_diag *diag) {
    unsigned wave_count = 0;
    while (wsh_dispatch_wave_at(dispatch, wave_count)) wave_count++;
    const wsh_monitor_options options = {.checks = true, .disabled = disabled};
    return wsh_monitor_for_group(wsh_dispatch_wave_at(dispatch, 0)->target, wave_count, &options, diag);
}

static wsh_status hire(const wsh_dispatch *dispatch, wsh_rule_set disabled, wsh_monitor **monitor,
                       wsh_watcher *watcher, wsh_diag *diag) {
    *monitor = monitor_for(dispatch, disabled, diag);
    if (!*monitor) return WSH_NO_MEMORY;
    (*monitor)->watcher = watcher;
    *watcher = (wsh_watcher){.observers = &(*monitor)->observer, .hook = {group_entered, *monitor}};
    return WSH_OK;
}

// Other threads may have run groups past the one that failed, where one thread would never have come.
static void merge(wsh_monitor *into, wsh_monitor *const *monitors, unsigned count, uint64_t last_cluster) {
    const wsh_checker *sources[WSH_MAX_THREADS];
    for (unsigned i = 0; i < count; i++) {
        sources[i] = &monitors[i]->checker;
        if (sources[i]->failure.status != WSH_OK) into->checker.failure = sources[i]->failure;
    }
    wsh_findings_merge(&into->checker, sources, count, last_cluster);
}

wsh_status wsh_dispatch_check(wsh_dispatch *dispatch, wsh_rule_set disabled, unsigned threads,
                              const wsh_run_limits *limits, wsh_monitor **found, wsh_diag *diag) {
    *found = NULL;
    if (wsh_dispatch_steps(dispatch) || wsh_dispatch_wave_at(dispatch, 0)->observers)
        return wsh_fail(diag, WSH_NO_SPAN,
                        "the checks need a dispatch that has not started, and has no session");
    wsh_monitor *monitors[WSH_MAX_THREADS] = {0};
    wsh_watcher watchers[WSH_MAX_THREADS];
    threads = wsh_dispatch_threads(dispatch, threads);
    wsh_status status = WSH_OK;
    for (unsigned i = 0; i < threads && status == WSH_OK; i++)
        status = hire(dispatch, disabled, &monitors[i], &watchers[i], diag);
    if (status == WSH_OK) *found = monitor_for(dispatch, disabled, diag);
    if (*found) {
        status = wsh_dispatch_run_watched(dispatch, threads, watchers, limits, diag);
        const uint64_t stop = wsh_dispatch_first_in_cluster(dispatch, wsh_dispatch_group_index(dispatch));
        merge(*found, monitors, threads, status == WSH_OK ? UINT64_MAX : stop);
    }
    for (unsigned i = 0; i < threads; i++) wsh_monitor_free(monitors[i]);
    return *found ? status : WSH_NO_MEMORY;
}
