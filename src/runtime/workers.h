// Running a dispatch's clusters on several threads. They start in order, and what a run reports is what one
// thread would have: the failure of the first cluster that fails, and the steps up to it.
#ifndef WSH_RUNTIME_WORKERS_H
#define WSH_RUNTIME_WORKERS_H

#include "runtime/dispatch.h"

typedef struct wsh_worker wsh_worker;

// What watches the waves of one thread.
typedef struct wsh_watcher {
    wsh_observer *observers;
    wsh_group_hook hook;
    wsh_worker *worker; // is filled in for the length of the run; null if there is no other thread
} wsh_watcher;

// How many threads a run would use that is asked for `wanted`, or for all cores with 0.
unsigned wsh_dispatch_threads(const wsh_dispatch *dispatch, unsigned wanted);

// As wsh_dispatch_run, with a number of threads from the function above, and a watcher for each.
wsh_status wsh_dispatch_run_watched(wsh_dispatch *dispatch, unsigned threads, wsh_watcher *watchers,
                                    const wsh_run_limits *limits, wsh_diag *diag);

// Returns once every cluster before the worker's own has ended or failed.
void wsh_await_earlier_clusters(wsh_worker *self);

#endif
