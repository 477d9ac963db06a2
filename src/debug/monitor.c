// The observer that feeds the hook, the checks and the statistics; and saving what they have learned.
#include "debug/monitor.h"

#include <stdlib.h>

void *wsh_monitor_reach(wsh_monitor *monitor, wsh_shadow_id shadow, size_t size) {
    void *data = wsh_shadow_reach(&monitor->shadows[shadow], size);
    if (!data) (void)wsh_no_memory(&monitor->failure);
    return data;
}

wsh_status wsh_monitor_status(const wsh_monitor *monitor, wsh_diag *diag) {
    return monitor->failure.status == WSH_OK ? WSH_OK : wsh_pass_on(diag, &monitor->failure);
}

static const wsh_site *site_of(wsh_monitor *monitor, const wsh_wave *wave, const wsh_op *op) {
    wsh_site *site = wsh_sites_find(&monitor->sites, wave, op);
    if (site) return site;
    if (wsh_sites_add(&monitor->sites, wave, op, &site, &monitor->failure) != WSH_OK) return NULL;
    wsh_wait_states_prepare(&monitor->rules, site);
    wsh_allocation_prepare(monitor, site);
    return site;
}

// The checks look at an instruction before it runs, so that they can explain its fault.
static bool before(wsh_observer *observer, wsh_wave *wave, const wsh_op *op) {
    wsh_monitor *monitor = (wsh_monitor *)observer;
    const wsh_hook *hook = &monitor->options.hook;
    bool retry = wsh_is_retry(monitor, wave);
    if (hook->call && !retry && !hook->call(hook->context, wave, &op->inst)) return false;
    monitor->site = monitor->failure.status == WSH_OK ? site_of(monitor, wave, op) : NULL;
    monitor->wave = wave;
    monitor->exec = wsh_exec(wave);
    monitor->spaces = 0;
    monitor->loaded_halves = WSH_BOTH_HALVES;
    if (!monitor->site || !monitor->options.checks) return true;
    monitor->checks = wsh_checks_of(monitor, wave->index_in_group);
    if (retry || op->refusal) return true;
    const wsh_site *site = monitor->site;
    if (site->is_barrier) wsh_races_before(monitor, op);
    if (!site->touch_count) return true;
    if (site->exceeds_allocation) wsh_allocation_report(monitor);
    if (monitor->checks->counters.loading) wsh_counters_before(monitor);
    if (site->closes & monitor->checks->pipeline.open) wsh_wait_states_before(monitor);
    wsh_unwritten_before(monitor, op);
    return true;
}

static void accessed(wsh_observer *observer, wsh_wave *wave, const wsh_op *op, const wsh_access *access) {
    (void)wave, (void)op;
    wsh_monitor *monitor = (wsh_monitor *)observer;
    if (!monitor->site || !access->lanes) return;
    monitor->spaces |= 1U << access->space;
    monitor->loaded_halves = wsh_halves_of(access->data);
    if (monitor->options.statistics) wsh_statistics_access(monitor, access);
    if (!monitor->options.checks) return;
    if (access->space == WSH_SPACE_LDS) wsh_races_access(monitor, access);
    wsh_unwritten_access(monitor, access);
}

static void overran_lds(wsh_observer *observer, const wsh_lds_overrun *overrun) {
    wsh_monitor *monitor = (wsh_monitor *)observer;
    monitor->spaces |= 1U << WSH_SPACE_LDS;
    if (monitor->site && monitor->options.checks) wsh_lds_range_report(monitor, overrun);
}

static bool after(wsh_observer *observer, wsh_wave *wave, const wsh_op *op, wsh_flow flow) {
    wsh_monitor *monitor = (wsh_monitor *)observer;
    uint64_t *waiting = monitor->shadows[WSH_SHADOW_WAITING].data;
    *waiting = wsh_deposit(*waiting, wave->index_in_group, 1, flow == WSH_FLOW_WAIT);
    const wsh_site *site = monitor->site;
    if (!site || flow == WSH_FLOW_WAIT || flow == WSH_FLOW_FAULT) return true;
    if (monitor->options.statistics) wsh_statistics_after(monitor);
    if (!monitor->options.checks) return true;
    if (site->traits & (WSH_IS_MEMORY | WSH_IS_MESSAGE)) {
        wsh_counters_issue(monitor);
        wsh_unwritten_after_load(monitor);
    } else if (site->traits & WSH_IS_WAIT) {
        wsh_counters_wait(monitor);
    } else if (site->is_barrier) {
        wsh_races_after(monitor, op);
    }
    if (site->wait_states || monitor->checks->pipeline.count) wsh_wait_states_after(monitor, op);
    return true;
}

static void assigned(wsh_observer *observer, wsh_wave *wave, wsh_reg reg, uint64_t lanes) {
    wsh_monitor *monitor = (wsh_monitor *)observer;
    if (!monitor->options.checks) return;
    wsh_unwritten_assign(&wsh_checks_of(monitor, wave->index_in_group)->unwritten, wsh_range_of(reg), lanes);
}

static void freed(wsh_observer *observer, wsh_wave *wave) {
    (void)wave;
    ((wsh_monitor *)observer)->lone_wave = NULL;
}

// Forgets the last work-group. The room for the waves is there already, so this cannot fail.
static void clear_group(wsh_monitor *monitor) {
    for (wsh_shadow_id id = WSH_SHADOW_WAVES; id < WSH_SHADOW_COUNT; id++) monitor->shadows[id].used = 0;
    wsh_shadow_grow(&monitor->shadows[WSH_SHADOW_WAVES], monitor->wave_count * sizeof(wsh_wave_checks));
}

void wsh_monitor_start_group(wsh_monitor *monitor, const wsh_dispatch *dispatch) {
    if (!monitor->options.checks) return;
    clear_group(monitor);
    const wsh_initial_registers *initial = wsh_dispatch_initial_registers(dispatch);
    if (initial->is_kernel) {
        monitor->allocated_vgprs = initial->allocated_vgprs;
        monitor->allocated_agprs = initial->allocated_agprs;
    }
    for (unsigned index = 0; index < monitor->wave_count; index++) {
        wsh_unwritten *unwritten = &wsh_checks_of(monitor, index)->unwritten;
        if (initial->is_kernel)
            wsh_unwritten_start_kernel(unwritten, initial);
        else
            wsh_unwritten_start_wave(unwritten, wsh_dispatch_wave_at(dispatch, index));
    }
}

wsh_monitor *wsh_monitor_for_group(const wsh_target *target, unsigned wave_count,
                                   const wsh_monitor_options *options, wsh_diag *diag) {
    wsh_monitor *monitor = calloc(1, sizeof *monitor);
    if (!monitor || !wsh_monitor_reach(monitor, WSH_SHADOW_WAITING, sizeof(uint64_t)) ||
        (options->checks &&
         !wsh_monitor_reach(monitor, WSH_SHADOW_WAVES, wave_count * sizeof(wsh_wave_checks)))) {
        wsh_monitor_free(monitor);
        (void)wsh_no_memory(diag);
        return NULL;
    }
    monitor->observer = (wsh_observer){.before = before,
                                       .after = after,
                                       .access = accessed,
                                       .lds_overrun = overran_lds,
                                       .assigned = assigned,
                                       .freed = freed};
    monitor->options = *options;
    monitor->target = target;
    monitor->wave_count = wave_count;
    monitor->allocated_vgprs = target->vgpr_count;
    monitor->allocated_agprs = target->agpr_count;
    wsh_rules_for(target, &monitor->rules);
    for (wsh_queue_id id = 0; id < WSH_QUEUE_COUNT; id++)
        monitor->queue_depths[id] = wsh_queue_depth(target, id);
    return monitor;
}

wsh_monitor *wsh_monitor_new(wsh_wave *wave, const wsh_monitor_options *options, wsh_diag *diag) {
    if (wave->group->wave_count > 1) {
        (void)wsh_fail(diag, WSH_NO_SPAN, "the wave belongs to a work-group; monitor the whole launch");
        return NULL;
    }
    wsh_monitor *monitor = wsh_monitor_for_group(wave->target, 1, options, diag);
    if (!monitor) return NULL;
    if (options->checks) wsh_unwritten_start_wave(&wsh_checks_of(monitor, 0)->unwritten, wave);
    monitor->lone_wave = wave;
    monitor->observer.next = wave->observers;
    wave->observers = &monitor->observer;
    return monitor;
}

void wsh_monitor_detach(wsh_monitor *monitor) {
    wsh_observer **link = monitor->lone_wave ? &monitor->lone_wave->observers : NULL;
    while (link && *link && *link != &monitor->observer) link = &(*link)->next;
    if (link && *link) *link = monitor->observer.next;
    monitor->lone_wave = NULL;
}

void wsh_monitor_free(wsh_monitor *monitor) {
    if (!monitor) return;
    wsh_monitor_detach(monitor);
    for (wsh_shadow_id id = 0; id < WSH_SHADOW_COUNT; id++) free(monitor->shadows[id].data);
    wsh_sites_free(&monitor->sites);
    free(monitor);
}

struct wsh_monitor_state {
    size_t size, used[WSH_SHADOW_COUNT];
    uint8_t bytes[];
};

wsh_monitor_state *wsh_monitor_save(const wsh_monitor *monitor, wsh_diag *diag) {
    size_t size = sizeof(wsh_monitor_state);
    for (wsh_shadow_id id = 0; id < WSH_SHADOW_COUNT; id++) size += monitor->shadows[id].used;
    wsh_monitor_state *state = malloc(size);
    if (!state) {
        (void)wsh_no_memory(diag);
        return NULL;
    }
    state->size = size;
    uint8_t *to = state->bytes;
    for (wsh_shadow_id id = 0; id < WSH_SHADOW_COUNT; id++) {
        size_t used = state->used[id] = monitor->shadows[id].used;
        if (used) memcpy(to, monitor->shadows[id].data, used);
        to += used;
    }
    return state;
}

// A shadow has room for anything that it once held.
void wsh_monitor_restore(wsh_monitor *monitor, const wsh_monitor_state *state) {
    const uint8_t *from = state->bytes;
    for (wsh_shadow_id id = 0; id < WSH_SHADOW_COUNT; id++) {
        size_t used = monitor->shadows[id].used = state->used[id];
        if (used) memcpy(monitor->shadows[id].data, from, used);
        from += used;
    }
}

size_t wsh_monitor_state_size(const wsh_monitor_state *state) { return state->size; }
void wsh_monitor_state_free(wsh_monitor_state *state) { free(state); }
