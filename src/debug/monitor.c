// The observer that feeds the hook, the checks and the statistics; and saving what they have learned.
#include "debug/monitor.h"

#include "check/hazards.h"

#include <stdlib.h>

wsh_status wsh_monitor_status(const wsh_monitor *monitor, wsh_diag *diag) {
    return monitor->checker.failure.status == WSH_OK ? WSH_OK : wsh_pass_on(diag, &monitor->checker.failure);
}

const wsh_check_finding *wsh_monitor_finding_at(const wsh_monitor *monitor, size_t index) {
    return index < wsh_finding_count(&monitor->checker) ? wsh_finding_at(&monitor->checker, index) : NULL;
}

static const wsh_site *site_of(wsh_checker *checker, const wsh_wave *wave, const wsh_op *op) {
    wsh_site *site = wsh_sites_find(&checker->sites, wave, op);
    if (site) return site;
    if (wsh_sites_add(&checker->sites, wave, op, &site, &checker->failure) != WSH_OK) return NULL;
    wsh_hazards_prepare(checker, site);
    wsh_unwritten_prepare(checker, site);
    return site;
}

// The checks look at an instruction before it runs, so that they can explain its fault.
static bool before(wsh_observer *observer, wsh_wave *wave, const wsh_op *op) {
    wsh_monitor *monitor = (wsh_monitor *)observer;
    wsh_checker *checker = &monitor->checker;
    const wsh_hook *hook = &monitor->options.hook;
    bool retry = wsh_is_retry(checker, wave);
    if (hook->call && !retry && !hook->call(hook->context, wave, &op->inst)) return false;
    checker->site = checker->failure.status == WSH_OK ? site_of(checker, wave, op) : NULL;
    checker->wave = wave;
    checker->exec = wsh_exec(wave);
    checker->spaces = 0;
    if (!checker->site || !monitor->options.checks) return true;
    checker->checks = wsh_checks_of(checker, wave->index_in_group);
    if (retry || op->refusal) return true;
    const wsh_site *site = checker->site;
    if (site->is_barrier) wsh_races_before(checker, op);
    wsh_note_lanes(&checker->checks->lanes, &checker->checks->hazards.queues, site, checker->exec);
    if (checker->memo)
        wsh_memo_check(checker, op);
    else
        wsh_hazards_check(checker, &checker->checks->hazards);
    if (site->touch_count) wsh_unwritten_before(checker, op);
    return true;
}

// What an atomic returns can steer a wave, so atomics on global memory keep the order that one thread gives
// them.
static void keep_order(const wsh_monitor *monitor) {
    if (monitor->watcher && monitor->watcher->worker) wsh_await_earlier_clusters(monitor->watcher->worker);
}

static void accessed(wsh_observer *observer, wsh_wave *wave, const wsh_op *op, const wsh_access *access) {
    (void)wave, (void)op;
    wsh_monitor *monitor = (wsh_monitor *)observer;
    wsh_checker *checker = &monitor->checker;
    if (!checker->site || !access->lanes) return;
    if (access->kind == WSH_ATOMIC && access->space == WSH_SPACE_GLOBAL) keep_order(monitor);
    checker->spaces |= 1U << access->space;
    if (monitor->options.statistics) wsh_statistics_access(checker, access);
    if (!monitor->options.checks) return;
    if (access->space == WSH_SPACE_LDS) wsh_races_access(checker, access);
    wsh_unwritten_access(checker, access);
}

static void overran_lds(wsh_observer *observer, const wsh_lds_overrun *overrun) {
    wsh_monitor *monitor = (wsh_monitor *)observer;
    monitor->checker.spaces |= 1U << WSH_SPACE_LDS;
    if (monitor->checker.site && monitor->options.checks) wsh_lds_range_report(&monitor->checker, overrun);
}

static bool after(wsh_observer *observer, wsh_wave *wave, const wsh_op *op, wsh_flow flow) {
    wsh_monitor *monitor = (wsh_monitor *)observer;
    wsh_checker *checker = &monitor->checker;
    uint64_t *waiting = &wsh_group_checks_of(checker)->waiting;
    *waiting = wsh_deposit(*waiting, wave->index_in_group, 1, flow == WSH_FLOW_WAIT);
    const wsh_site *site = checker->site;
    if (!site || flow == WSH_FLOW_WAIT || flow == WSH_FLOW_FAULT) return true;
    if (monitor->options.statistics) wsh_statistics_after(checker);
    if (!monitor->options.checks) return true;
    if (checker->memo)
        wsh_memo_advance(checker, op);
    else
        wsh_hazards_advance(checker, &checker->checks->hazards);
    if (site->traits & WSH_IS_MEMORY) wsh_unwritten_after_load(checker);
    if (site->is_barrier) wsh_races_after(checker, op);
    return true;
}

static void assigned(wsh_observer *observer, wsh_wave *wave, wsh_reg reg, uint64_t lanes) {
    wsh_monitor *monitor = (wsh_monitor *)observer;
    if (!monitor->options.checks) return;
    wsh_extent_add(&monitor->checker.named, wsh_range_of(reg));
    wsh_unwritten_assign(&wsh_checks_of(&monitor->checker, wave->index_in_group)->unwritten,
                         wsh_range_of(reg), lanes);
}

static void freed(wsh_observer *observer, wsh_wave *wave) {
    (void)wave;
    ((wsh_monitor *)observer)->lone_wave = NULL;
}

// Makes the shadows that must always be there, among those of one group.
static bool make_room(const wsh_monitor *monitor, wsh_shadow shadows[WSH_SHADOW_COUNT]) {
    size_t waves_size = monitor->checker.wave_count * sizeof(wsh_wave_checks);
    return wsh_shadow_reach(&shadows[WSH_SHADOW_GROUP], sizeof(wsh_group_checks)) &&
           (!monitor->options.checks || wsh_shadow_reach(&shadows[WSH_SHADOW_WAVES], waves_size));
}

static void turn_to_rank(wsh_monitor *monitor, unsigned rank) {
    for (wsh_shadow_id id = WSH_SHADOW_WAVES; id < WSH_SHADOW_COUNT && rank != monitor->rank; id++) {
        monitor->parked[monitor->rank][id] = monitor->checker.shadows[id];
        monitor->checker.shadows[id] = monitor->parked[rank][id];
        monitor->parked[rank][id] = (wsh_shadow){0};
    }
    monitor->rank = rank;
}

static void start_wave(wsh_checker *checker, const wsh_resident *group, unsigned index) {
    wsh_wave_checks *checks = wsh_checks_of(checker, index);
    wsh_hazards_clear(&checks->hazards);
    if (checker->memo) wsh_memo_start(checker->memo, &checks->cursor, &checks->hazards);
    memset(&checks->barriers, 0,
           offsetof(wsh_barrier_view, seen) + checker->wave_count * sizeof(wsh_horizon));
    if (group->initial->is_kernel)
        wsh_unwritten_start_kernel(checker, &checks->unwritten, group->initial);
    else
        wsh_unwritten_start_wave(checker, &checks->unwritten, group->waves[index]);
}

void wsh_monitor_enter_group(wsh_monitor *monitor, const wsh_resident *group) {
    wsh_checker *checker = &monitor->checker;
    wsh_shadow *shadows = group->rank == monitor->rank ? checker->shadows : monitor->parked[group->rank];
    for (wsh_shadow_id id = WSH_SHADOW_GROUP; id < WSH_SHADOW_COUNT && group->is_new; id++)
        shadows[id].used = 0;
    if (!make_room(monitor, shadows)) {
        (void)wsh_no_memory(&checker->failure);
        return;
    }
    turn_to_rank(monitor, group->rank);
    checker->cluster = group->index - group->rank;
    if (!monitor->options.checks || !group->is_new) return;
    wsh_races_choose(checker, group->waves[0]->group->lds_size);
    if (group->initial->is_kernel) checker->allocated = group->initial->allocated;
    for (unsigned index = 0; index < checker->wave_count; index++) start_wave(checker, group, index);
}

wsh_monitor *wsh_monitor_for_group(const wsh_target *target, unsigned wave_count,
                                   const wsh_monitor_options *options, wsh_diag *diag) {
    wsh_monitor *monitor = calloc(1, sizeof *monitor);
    if (!monitor) {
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
    monitor->checker.disabled = options->disabled;
    monitor->checker.wave_count = wave_count;
    wsh_hazards_choose_rules(&monitor->checker, target);
    wsh_races_choose(&monitor->checker, target->lds_size);
    if (make_room(monitor, monitor->checker.shadows)) return monitor;
    wsh_monitor_free(monitor);
    (void)wsh_no_memory(diag);
    return NULL;
}

wsh_monitor *wsh_monitor_new(wsh_wave *wave, const wsh_monitor_options *options, wsh_diag *diag) {
    if (wave->group->wave_count > 1) {
        (void)wsh_fail(diag, WSH_NO_SPAN, "the wave belongs to a work-group; monitor the whole launch");
        return NULL;
    }
    wsh_monitor *monitor = wsh_monitor_for_group(wave->target, 1, options, diag);
    if (!monitor) return NULL;
    if (options->checks)
        wsh_unwritten_start_wave(&monitor->checker, &wsh_checks_of(&monitor->checker, 0)->unwritten, wave);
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

// The shadows that a state holds: the checker's, and then those that are parked.
enum { ALL_SHADOWS = (1 + WSH_MAX_CLUSTER_GROUPS) * WSH_SHADOW_COUNT };

#define SHADOW_AT(monitor, index)                                                                            \
    ((index) < WSH_SHADOW_COUNT                                                                              \
         ? &(monitor)->checker.shadows[index]                                                                \
         : &(monitor)->parked[(index) / WSH_SHADOW_COUNT - 1][(index) % WSH_SHADOW_COUNT])

void wsh_monitor_free(wsh_monitor *monitor) {
    if (!monitor) return;
    wsh_monitor_detach(monitor);
    for (unsigned i = 0; i < ALL_SHADOWS; i++) free(SHADOW_AT(monitor, i)->data);
    wsh_arena_free(&monitor->checker.adopted);
    wsh_memo_release(&monitor->memo);
    wsh_sites_free(&monitor->checker.sites);
    free(monitor);
}

struct wsh_monitor_state {
    unsigned rank;
    size_t size, used[ALL_SHADOWS];
    uint8_t bytes[];
};

wsh_monitor_state *wsh_monitor_save(const wsh_monitor *monitor, wsh_diag *diag) {
    size_t size = sizeof(wsh_monitor_state);
    for (unsigned i = 0; i < ALL_SHADOWS; i++) size += SHADOW_AT(monitor, i)->used;
    wsh_monitor_state *state = malloc(size);
    if (!state) {
        (void)wsh_no_memory(diag);
        return NULL;
    }
    state->rank = monitor->rank;
    state->size = size;
    uint8_t *to = state->bytes;
    for (unsigned i = 0; i < ALL_SHADOWS; i++) {
        size_t used = state->used[i] = SHADOW_AT(monitor, i)->used;
        if (used) memcpy(to, SHADOW_AT(monitor, i)->data, used);
        to += used;
    }
    return state;
}

// A shadow has room for anything that it once held.
void wsh_monitor_restore(wsh_monitor *monitor, const wsh_monitor_state *state) {
    turn_to_rank(monitor, state->rank);
    const uint8_t *from = state->bytes;
    for (unsigned i = 0; i < ALL_SHADOWS; i++) {
        size_t used = SHADOW_AT(monitor, i)->used = state->used[i];
        if (used) memcpy(SHADOW_AT(monitor, i)->data, from, used);
        from += used;
    }
}

size_t wsh_monitor_state_size(const wsh_monitor_state *state) { return state->size; }
void wsh_monitor_state_free(wsh_monitor_state *state) { free(state); }
