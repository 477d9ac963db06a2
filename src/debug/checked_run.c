// A launch with the checks and without the debugger. Each thread has a monitor of its own, and their findings
// are merged into what one would have found.
#include "debug/monitor.h"

#include "check/hazards.h"
#include "emu/chain.h"

#include <wavesh/session.h>
#include <wavesh/support.h>

WSH_INLINE bool is_settled(const wsh_settled *settled, const wsh_wave_checks *checks, uint64_t exec) {
    return __builtin_expect(settled->era == checks->unwritten.era && !(exec & ~settled->lanes), 1);
}

WSH_INLINE void settle(wsh_settled *settled, const wsh_wave_checks *checks, uint64_t exec) {
    if (settled->era != checks->unwritten.era) *settled = (wsh_settled){checks->unwritten.era, 0};
    settled->lanes |= exec;
}

WSH_INLINE bool follow_unwritten(wsh_checker *checker, wsh_wave_checks *checks, const wsh_memo_step *step,
                                 uint64_t exec) {
    if (step->has_brief_uses && wsh_unwritten_pass(&checks->unwritten, &step->uses, exec)) return true;
    checker->site = step->site;
    checker->exec = exec;
    return wsh_unwritten_before(checker, step->op);
}

// What the monitor's `before` and `after` come to for a WSH_STEP_MEMORY.
WSH_INLINE wsh_flow run_access(wsh_checker *checker, wsh_wave *wave, wsh_memo_step *step,
                               wsh_settled *settled, uint64_t exec) {
    wsh_wave_checks *checks = checker->checks;
    const wsh_site *site = checker->site = step->site;
    checker->exec = exec;
    checker->spaces = 0;
    const bool was_settled = is_settled(settled, checks, exec);
    const bool reads_written = was_settled || follow_unwritten(checker, checks, step, exec);
    wsh_note_lanes(&checks->lanes, &checks->hazards.queues, site, exec);
    wsh_memo_begin(&checks->cursor, &checks->hazards.queues, step);
    const wsh_flow flow = step->op->run(wave, step->op);
    if (flow == WSH_FLOW_FAULT) return flow;
    if (checks->cursor.step && wsh_hazards_spaces(checker) == step->spaces)
        wsh_memo_end(&checks->cursor, &checks->hazards.queues, step);
    else
        wsh_memo_advance(checker, step->op);
    const bool has_loaded_doubt = checks->unwritten.has_loaded_doubt;
    if (was_settled && !has_loaded_doubt) return flow;
    if (site->traits & WSH_IS_MEMORY && site->operands[WSH_DST].count) wsh_unwritten_after_load(checker);
    if (reads_written && !has_loaded_doubt) settle(settled, checks, exec);
    return flow;
}

WSH_APART wsh_flow run_observed(wsh_observer *observer, wsh_wave *wave, const wsh_op *op) {
    observer->before(observer, wave, op);
    const wsh_flow flow = op->run(wave, op);
    observer->after(observer, wave, op, flow);
    return flow;
}

// The run loop. Most instructions repeat a step of the memo, and cost little more than without the checks.
static wsh_flow run(wsh_observer *observer, wsh_wave *wave, wsh_op **op, uint64_t steps) {
    wsh_checker *checker = &((wsh_monitor *)observer)->checker;
    wsh_wave_checks *checks = checker->checks = wsh_checks_of(checker, wave->index_in_group);
    checker->wave = wave;
    const uint64_t all_lanes = wsh_ones(wave->lanes);
    const size_t index = wave->index_in_group;
    wsh_op *at = *op;
    for (uint64_t left = steps;;) {
        wsh_memo_step *step = wsh_memo_step_for(&checks->cursor, at);
        const uint64_t exec = wsh_get_pair(wave, WSH_SLOT_EXEC) & all_lanes;
        wsh_flow flow;
        if (__builtin_expect(step && step->kind == WSH_STEP_ALU, 1)) {
            wsh_settled *settled = &step->settled[index];
            if (!is_settled(settled, checks, exec) && follow_unwritten(checker, checks, step, exec))
                settle(settled, checks, exec);
            wsh_memo_take(&checks->cursor, &checks->hazards.queues, step);
            flow = at->run(wave, at);
        } else if (step && step->kind == WSH_STEP_MEMORY) {
            flow = run_access(checker, wave, step, &step->settled[index], exec);
        } else {
            flow = run_observed(observer, wave, at);
        }
        wsh_op *next = wsh_linked_op(wave, at, flow);
        if (!--left || !next) {
            wave->steps += steps - left - 1;
            *op = at;
            return flow;
        }
        at = next;
    }
}

static bool takes_lds_load(wsh_observer *observer, const wsh_lds_load *load) {
    wsh_checker *checker = &((wsh_monitor *)observer)->checker;
    const uint32_t last_base = WSH_MAX(load->bases[0], load->bases[load->piece_count - 1]);
    return checker->site && wsh_lds_is_written(checker, last_base + load->most + load->size) &&
           wsh_races_take_load(checker, load);
}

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
    (*monitor)->checker.memo = &(*monitor)->memo;
    (*monitor)->observer.run = run;
    (*monitor)->observer.takes_lds_load = takes_lds_load;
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
