// A dispatch: making one, stepping it on one thread, and running it on many.
#include "runtime/schedule.h"

#include "base/parallel.h"
#include "emu/memory/barrier.h"

#include <stdlib.h>

void wsh_dispatch_free(wsh_dispatch *dispatch) {
    if (!dispatch) return;
    if (dispatch->borrows_wave) dispatch->core.wave_count = 0;
    wsh_core_release(&dispatch->core);
    wsh_abi_release(&dispatch->abi);
    free(dispatch);
}

wsh_dispatch *wsh_dispatch_new(wsh_module *module, const wsh_kernel *kernel, const wsh_launch *launch,
                               wsh_diag *diag) {
    wsh_dispatch *dispatch = calloc(1, sizeof *dispatch);
    wsh_status status =
        dispatch ? wsh_abi_prepare(&dispatch->abi, module, kernel, launch, diag) : wsh_no_memory(diag);
    if (status != WSH_OK || wsh_core_prepare(&dispatch->core, &dispatch->abi, diag) != WSH_OK) {
        wsh_dispatch_free(dispatch);
        return NULL;
    }
    wsh_core_start_cluster(&dispatch->core, &dispatch->abi, 0);
    return dispatch;
}

static wsh_status prepare_snippet(wsh_dispatch *dispatch, wsh_module *module, wsh_wave *wave,
                                  wsh_diag *diag) {
    if (wave && wave->target != module->target)
        return wsh_fail(diag, WSH_NO_SPAN, "the code is for %s wave%u, but the wave is %s wave%u",
                        module->target->name, module->target->wave_size, wave->target->name, wave->lanes);
    if (wave && wave->group->wave_count > 1)
        return wsh_fail(diag, WSH_NO_SPAN, "the wave belongs to a work-group; run the code on a clone of it");
    wsh_core *core = &dispatch->core;
    dispatch->abi.module = wsh_module_retain(module);
    dispatch->abi.group_count = dispatch->abi.cluster_groups = 1;
    dispatch->abi.wave_count = wave ? 0 : 1;
    WSH_TRY(wsh_core_prepare(core, &dispatch->abi, diag));
    if (wave) core->waves[core->wave_count++] = wave;
    dispatch->borrows_wave = wave;
    wave = core->waves[0];
    wave->pc = module->code_start;
    wave->steps = wave->index_in_group = 0;
    wsh_barriers_start(wave->group, 0);
    core->progress.turn_end = UINT64_MAX;
    wsh_turns_start(&core->progress.turns, WSH_ORDER_SERIAL, 0, &core->stretches, core->waves);
    return WSH_OK;
}

wsh_dispatch *wsh_dispatch_snippet(wsh_module *module, wsh_wave *wave, wsh_diag *diag) {
    wsh_dispatch *dispatch = calloc(1, sizeof *dispatch);
    if ((dispatch ? prepare_snippet(dispatch, module, wave, diag) : wsh_no_memory(diag)) == WSH_OK)
        return dispatch;
    wsh_dispatch_free(dispatch);
    return NULL;
}

// The resident one counts too.
static uint64_t clusters_left(const wsh_dispatch *dispatch) {
    return wsh_cluster_count(&dispatch->abi) - wsh_core_cluster(&dispatch->core, &dispatch->abi);
}

wsh_flow wsh_dispatch_advance(wsh_dispatch *dispatch, uint64_t steps, const wsh_run_limits *limits,
                              wsh_diag *diag) {
    wsh_core *core = &dispatch->core;
    if (dispatch->is_spent) {
        (void)wsh_fail(diag, WSH_NO_SPAN, "a dispatch cannot go on after it has run on several threads");
        return WSH_FLOW_FAULT;
    }
    if (steps && wsh_core_is_done(core) && clusters_left(dispatch) > 1)
        wsh_core_start_cluster(core, &dispatch->abi, wsh_core_cluster(core, &dispatch->abi) + 1);
    wsh_flow flow = wsh_core_advance(core, &dispatch->abi, steps, limits, diag);
    return flow == WSH_FLOW_END && clusters_left(dispatch) > 1 ? WSH_FLOW_PAUSE : flow;
}

// Each has a cache line to itself, since its thread writes to it all the time.
typedef struct worker {
    _Alignas(64) wsh_core core;
    bool failed;
    wsh_diag diag;
} worker;

typedef struct shared_run {
    wsh_abi *abi;
    const wsh_run_limits *limits;
    worker *workers;
    atomic_uint_fast64_t next_cluster;
    // Clusters from here on are not wanted. A failure lowers it, and those before it go on, so that the
    // failure reported does not depend on timing.
    atomic_uint_fast64_t end_cluster;
} shared_run;

static void run_cluster(shared_run *run, worker *self) {
    uint64_t cluster = wsh_core_cluster(&self->core, run->abi);
    wsh_flow flow = WSH_FLOW_PAUSE;
    while (flow == WSH_FLOW_PAUSE && cluster < atomic_load(&run->end_cluster))
        flow = wsh_core_advance(&self->core, run->abi, WSH_STEPS_PER_POLL, run->limits, &self->diag);
    self->failed = flow == WSH_FLOW_FAULT;
    uint_fast64_t end = atomic_load(&run->end_cluster);
    while (self->failed && cluster < end && !atomic_compare_exchange_weak(&run->end_cluster, &end, cluster)) {
    }
}

// A worker that cannot get waves leaves the clusters to the others.
static void work(void *context, unsigned index) {
    shared_run *run = context;
    worker *self = &run->workers[index];
    if (index == 0)
        run_cluster(run, self);
    else if (wsh_core_prepare(&self->core, run->abi, NULL) != WSH_OK)
        return;
    for (uint64_t cluster;
         (cluster = atomic_fetch_add(&run->next_cluster, 1)) < atomic_load(&run->end_cluster);) {
        wsh_core_start_cluster(&self->core, run->abi, cluster);
        run_cluster(run, self);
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

static wsh_status run_in_parallel(wsh_dispatch *dispatch, unsigned threads, const wsh_run_limits *limits,
                                  wsh_diag *diag) {
    worker *workers = aligned_alloc(_Alignof(worker), threads * sizeof *workers);
    if (!workers) return wsh_no_memory(diag);
    memset(workers, 0, threads * sizeof *workers);
    wsh_core *core = &dispatch->core;
    workers[0].core = *core;
    shared_run run = {&dispatch->abi, limits, workers, wsh_core_cluster(core, &dispatch->abi) + 1,
                      wsh_cluster_count(&dispatch->abi)};
    wsh_parallel(threads, work, &run);

    *core = workers[0].core;
    dispatch->is_spent = true;
    wsh_status status = WSH_OK;
    uint64_t steps = 0;
    for (worker *at = workers; at < workers + threads; at++) {
        steps += at->core.progress.steps;
        if (at->failed && wsh_core_cluster(&at->core, run.abi) == atomic_load(&run.end_cluster)) {
            *diag = at->diag;
            status = take_over(core, &at->core, diag) == WSH_OK ? at->diag.status : WSH_NO_MEMORY;
        }
        if (at > workers) wsh_core_release(&at->core);
    }
    core->progress.steps = steps;
    free(workers);
    return status;
}

wsh_status wsh_dispatch_run(wsh_dispatch *dispatch, unsigned threads, const wsh_run_limits *limits,
                            wsh_diag *diag) {
    wsh_diag unwanted;
    if (!diag) diag = &unwanted;
    threads = WSH_MIN(wsh_thread_count(threads), clusters_left(dispatch));
    if (threads > 1 && !dispatch->core.waves[0]->observers && !dispatch->is_spent)
        return run_in_parallel(dispatch, threads, limits, diag);
    wsh_flow flow = WSH_FLOW_PAUSE;
    while (flow == WSH_FLOW_PAUSE) flow = wsh_dispatch_advance(dispatch, UINT64_MAX, limits, diag);
    return flow == WSH_FLOW_END ? WSH_OK : diag->status;
}

void wsh_dispatch_observe(wsh_dispatch *dispatch, wsh_observer *observers, wsh_group_hook hook) {
    for (unsigned i = 0; i < dispatch->core.wave_count; i++) dispatch->core.waves[i]->observers = observers;
    dispatch->core.hook = hook;
    wsh_core_announce(&dispatch->core, &dispatch->abi, true);
}

uint64_t wsh_dispatch_steps(const wsh_dispatch *dispatch) { return dispatch->core.progress.steps; }

uint64_t wsh_dispatch_group_index(const wsh_dispatch *dispatch) {
    return dispatch->core.progress.group_index;
}

uint64_t wsh_dispatch_first_in_cluster(const wsh_dispatch *dispatch, uint64_t group_index) {
    return group_index - group_index % dispatch->abi.cluster_groups;
}

const wsh_initial_registers *wsh_dispatch_initial_registers(const wsh_dispatch *dispatch) {
    return &dispatch->abi.initial;
}

void wsh_dispatch_warnings(const wsh_dispatch *dispatch, const wsh_reporter *reporter) {
    const wsh_module *module = dispatch->abi.module;
    wsh_diag warning = {.note = "link it with the code that does"};
    wsh_text text = wsh_text_in(warning.message, sizeof warning.message);
    if (!wsh_module_name_undefined(module, &text)) return;
    wsh_text_add(&text, module->undefined_count > 1 ? ", so their addresses are 0" : ", so its address is 0");
    wsh_report(reporter, &warning);
}

const wsh_caveat *wsh_dispatch_caveat_at(const wsh_dispatch *dispatch, size_t index) {
    return index < dispatch->abi.caveats.count ? &dispatch->abi.caveats.items[index] : NULL;
}

void wsh_dispatch_grid(const wsh_dispatch *dispatch, uint32_t groups[3]) {
    for (unsigned axis = 0; axis < 3; axis++) groups[axis] = WSH_MAX(dispatch->abi.groups[axis], 1U);
}

void wsh_dispatch_group(const wsh_dispatch *dispatch, uint32_t id[3]) {
    memcpy(id, dispatch->core.waves[0]->group->id, 3 * sizeof *id);
}

wsh_wave *wsh_dispatch_wave_at(const wsh_dispatch *dispatch, size_t index) {
    return index < dispatch->core.wave_count ? dispatch->core.waves[index] : NULL;
}

wsh_wave *wsh_dispatch_current(const wsh_dispatch *dispatch) {
    return dispatch->core.waves[dispatch->core.progress.turns.current];
}

wsh_wave_state wsh_dispatch_wave_state(const wsh_dispatch *dispatch, size_t index) {
    const wsh_barriers *barriers = &dispatch->core.waves[0]->group->barriers;
    if (index >= dispatch->core.wave_count || barriers->ended >> index & 1) return WSH_WAVE_ENDED;
    return barriers->waiting >> index & 1 ? WSH_WAVE_WAITING : WSH_WAVE_READY;
}
