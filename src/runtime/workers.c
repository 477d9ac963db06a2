// Running a dispatch to its end, on one thread or on many: see workers.h.
#include "runtime/workers.h"

#include "base/parallel.h"
#include "runtime/schedule.h"

#include <pthread.h>
#include <stdlib.h>

#define NO_CLUSTER UINT64_MAX

typedef struct crew {
    wsh_abi *abi;
    const wsh_run_limits *limits;
    wsh_watcher *watchers; // may be null
    wsh_worker *workers;
    unsigned count;
    // Clusters from here on are not wanted. A failure lowers it, and those before it go on, so that the
    // failure reported does not depend on timing.
    atomic_uint_fast64_t end_cluster;

    pthread_mutex_t lock; // of the rest, and of each worker's place
    pthread_cond_t cluster_ended;
    uint64_t next_cluster, steps;
} crew;

// Each has cache lines to itself, since its thread writes to it all the time.
struct wsh_worker {
    _Alignas(WSH_CACHE_LINE) struct {
        uint64_t cluster;       // that it is running
        uint64_t earlier_steps; // of the clusters before that which have ended
    } place;
    _Alignas(WSH_CACHE_LINE) wsh_core core;
    crew *crew;
    bool is_first; // all earlier clusters are known to be over
    bool failed;
    wsh_diag diag;
};

static bool is_behind_another(const wsh_worker *self) {
    for (const wsh_worker *other = self->crew->workers; other < self->crew->workers + self->crew->count;
         other++)
        if (other->place.cluster < self->place.cluster && !other->failed) return true;
    return false;
}

void wsh_await_earlier_clusters(wsh_worker *self) {
    if (self->is_first) return;
    pthread_mutex_lock(&self->crew->lock);
    while (is_behind_another(self)) pthread_cond_wait(&self->crew->cluster_ended, &self->crew->lock);
    pthread_mutex_unlock(&self->crew->lock);
    self->is_first = true;
}

// Accounts for the worker's last cluster, if it had one, and gives it the next. Returns false if there is
// none.
static bool take_cluster(wsh_worker *self) {
    crew *all = self->crew;
    const uint64_t steps = self->core.progress.steps;
    pthread_mutex_lock(&all->lock);
    all->steps += steps;
    for (wsh_worker *other = all->workers; other < all->workers + all->count; other++)
        if (other->place.cluster > self->place.cluster) other->place.earlier_steps += steps;
    const bool has_next = all->next_cluster < atomic_load(&all->end_cluster);
    self->place.cluster = has_next ? all->next_cluster++ : NO_CLUSTER;
    self->place.earlier_steps = all->steps;
    pthread_cond_broadcast(&all->cluster_ended);
    pthread_mutex_unlock(&all->lock);
    self->core.progress.steps = 0;
    self->is_first = false;
    return has_next;
}

// A worker that fails keeps its place, so that the steps before it are still counted.
static void run_cluster(wsh_worker *self) {
    crew *all = self->crew;
    wsh_flow flow = WSH_FLOW_PAUSE;
    while (flow == WSH_FLOW_PAUSE && self->place.cluster < atomic_load(&all->end_cluster))
        flow = wsh_core_advance(&self->core, all->abi, WSH_STEPS_PER_POLL, all->limits, &self->diag);
    if (flow != WSH_FLOW_FAULT) return;
    wsh_lower_to(&all->end_cluster, self->place.cluster);
    pthread_mutex_lock(&all->lock);
    self->failed = true;
    pthread_cond_broadcast(&all->cluster_ended);
    pthread_mutex_unlock(&all->lock);
}

// The first worker has the dispatch's own core. Another that cannot get waves leaves the clusters to the
// rest.
static void work(void *context, unsigned index) {
    crew *all = context;
    wsh_worker *self = &all->workers[index];
    if (index == 0) {
        run_cluster(self);
    } else if (wsh_core_prepare(&self->core, all->abi, NULL) != WSH_OK) {
        return;
    } else if (all->watchers) {
        wsh_core_observe(&self->core, all->watchers[index].observers, all->watchers[index].hook);
    }
    while (!self->failed && take_cluster(self)) {
        wsh_core_start_cluster(&self->core, all->abi, self->place.cluster);
        run_cluster(self);
    }
}

// Gives the dispatch's own waves, which a caller may be holding, the state of another core's.
static wsh_status take_over(wsh_core *core, const wsh_core *from, wsh_diag *diag) {
    for (unsigned i = 0; i < core->wave_count; i++)
        WSH_TRY(wsh_wave_restore(core->waves[i], from->waves[i], diag));
    wsh_group *group = core->waves[0]->group;
    group->wave_count = from->waves[0]->group->wave_count;
    memmove(group->id, from->waves[0]->group->id, sizeof group->id);
    group->barriers = from->waves[0]->group->barriers;
    core->progress = from->progress;
    return WSH_OK;
}

static wsh_status gather(wsh_core *core, crew *all, wsh_diag *diag) {
    *core = all->workers[0].core;
    core->progress.steps = all->steps;
    wsh_status status = WSH_OK;
    for (wsh_worker *at = all->workers; at < all->workers + all->count; at++) {
        if (at->failed && at->place.cluster == atomic_load(&all->end_cluster)) {
            *diag = at->diag;
            status = take_over(core, &at->core, diag) == WSH_OK ? at->diag.status : WSH_NO_MEMORY;
            core->progress.steps += at->place.earlier_steps;
        }
        if (at > all->workers) wsh_core_release(&at->core);
    }
    return status;
}

static wsh_status run_in_parallel(wsh_dispatch *dispatch, unsigned threads, wsh_watcher *watchers,
                                  const wsh_run_limits *limits, wsh_diag *diag) {
    const uint64_t first = wsh_core_cluster(&dispatch->core, &dispatch->abi);
    crew all = {.abi = &dispatch->abi,
                .limits = limits,
                .watchers = watchers,
                .workers = aligned_alloc(_Alignof(wsh_worker), threads * sizeof(wsh_worker)),
                .count = threads,
                .end_cluster = wsh_cluster_count(&dispatch->abi),
                .lock = PTHREAD_MUTEX_INITIALIZER,
                .cluster_ended = PTHREAD_COND_INITIALIZER,
                .next_cluster = first + 1};
    if (!all.workers) return wsh_no_memory(diag);
    for (unsigned i = 0; i < threads; i++) {
        all.workers[i] = (wsh_worker){.place.cluster = i ? NO_CLUSTER : first, .crew = &all};
        if (watchers) watchers[i].worker = &all.workers[i];
    }
    all.workers[0].core = dispatch->core;
    wsh_parallel(threads, work, &all);

    dispatch->is_spent = true;
    wsh_status status = gather(&dispatch->core, &all, diag);
    pthread_cond_destroy(&all.cluster_ended);
    pthread_mutex_destroy(&all.lock);
    free(all.workers);
    return status;
}

static wsh_status run(wsh_dispatch *dispatch, unsigned threads, wsh_watcher *watchers,
                      const wsh_run_limits *limits, wsh_diag *diag) {
    wsh_diag unwanted;
    if (!diag) diag = &unwanted;
    if (threads > 1) return run_in_parallel(dispatch, threads, watchers, limits, diag);
    wsh_flow flow = WSH_FLOW_PAUSE;
    while (flow == WSH_FLOW_PAUSE) flow = wsh_dispatch_advance(dispatch, UINT64_MAX, limits, diag);
    return flow == WSH_FLOW_END ? WSH_OK : diag->status;
}

unsigned wsh_dispatch_threads(const wsh_dispatch *dispatch, unsigned wanted) {
    if (wsh_abi_prints(&dispatch->abi)) return 1;
    if (dispatch->is_spent || dispatch->core.waves[0]->observers) return 1;
    return WSH_MIN(wsh_thread_count(wanted), wsh_clusters_left(dispatch));
}

wsh_status wsh_dispatch_run(wsh_dispatch *dispatch, unsigned threads, const wsh_run_limits *limits,
                            wsh_diag *diag) {
    return run(dispatch, wsh_dispatch_threads(dispatch, threads), NULL, limits, diag);
}

wsh_status wsh_dispatch_run_watched(wsh_dispatch *dispatch, unsigned threads, wsh_watcher *watchers,
                                    const wsh_run_limits *limits, wsh_diag *diag) {
    wsh_dispatch_observe(dispatch, watchers->observers, watchers->hook);
    wsh_status status = run(dispatch, threads, watchers, limits, diag);
    wsh_dispatch_observe(dispatch, NULL, (wsh_group_hook){0});
    return status;
}
