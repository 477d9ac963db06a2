// Making a session, and running it toward a goal.
#include "debug/session.h"

#include <stdlib.h>

// The observer.

static bool is_halted(const wsh_session *session) { return session->hit.found && !session->goal.keeps_going; }

static bool is_interrupted(const wsh_session *session) {
    return !session->goal.is_urgent && session->limits.interrupt && *session->limits.interrupt;
}

static wsh_stop *note_hit(wsh_session *session, const wsh_wave *wave, wsh_stop_reason reason) {
    const wsh_site *site = session->checker->site;
    session->hit.found = true;
    session->hit.stop = (wsh_stop){.reason = reason};
    session->hit.event = (wsh_event){.inst = site ? &site->inst : NULL,
                                     .address = site ? site->address : 0,
                                     .time = session->time,
                                     .group = session->group,
                                     .wave = wave->index_in_group};
    return &session->hit.stop;
}

static bool is_focus(const wsh_session *session, const wsh_wave *wave) {
    return wave->index_in_group == session->focus && session->group == session->focus_group;
}

static bool applies(const wsh_session *session, const wsh_point *point, const wsh_wave *wave) {
    bool is_in_lds = point->kind == WSH_WATCH_MEMORY && point->space == WSH_SPACE_LDS;
    if (!session->goal.focus_only) return true;
    return is_in_lds ? session->group == session->focus_group
                     : is_focus(session, wave) || !wsh_point_is_private(point);
}

static bool holds(const wsh_point *point, wsh_wave *wave, const wsh_op *op) {
    return !point->condition.call || point->condition.call(point->condition.context, wave, &op->inst);
}

static void check_points_before(wsh_session *session, wsh_wave *wave, const wsh_op *op) {
    bool is_news = !wsh_is_retry(session->checker, wave) &&
                   (session->time != session->rest.stop_time || session->group != session->rest.stop_group ||
                    wave->index_in_group != session->rest.stop_wave);
    session->findings_before = wsh_finding_count(session->checker);
    for (size_t i = 0; i < session->goal.point_count; i++) {
        wsh_armed_point *armed = &session->goal.points[i];
        const wsh_point *point = &armed->point;
        if (armed->old) wsh_watch_before(armed, wave);
        if (armed->specials) wsh_special_before(armed->specials, wave, op);
        if (point->kind == WSH_BREAK_AT && point->address == op->address && is_news && !is_halted(session) &&
            applies(session, point, wave) && holds(point, wave, op))
            note_hit(session, wave, WSH_STOP_POINT)->point = point->id;
    }
}

static bool is_set_off(const wsh_session *session, const wsh_armed_point *armed, wsh_wave *wave,
                       const wsh_op *op, wsh_change *change, wsh_made_value *made) {
    if (armed->specials) return wsh_special_made(armed->specials, wave, op, made);
    if (armed->point.kind == WSH_BREAK_FINDING)
        return wsh_finding_count(session->checker) > session->findings_before;
    if (!armed->old) return false;
    return session->goal.any_write ? wsh_watch_written(armed, session->checker, op)
                                   : wsh_watch_changed(armed, wave, change);
}

static void check_points_after(wsh_session *session, wsh_wave *wave, const wsh_op *op) {
    for (size_t i = 0; i < session->goal.point_count && !is_halted(session); i++) {
        const wsh_armed_point *armed = &session->goal.points[i];
        wsh_change change = {0};
        wsh_made_value made = {0};
        if (!is_set_off(session, armed, wave, op, &change, &made) || !applies(session, &armed->point, wave) ||
            !holds(&armed->point, wave, op))
            continue;
        wsh_stop *stop = note_hit(session, wave, WSH_STOP_POINT);
        stop->point = armed->point.id;
        stop->change = change;
        stop->made = made;
    }
}

static bool before(wsh_observer *observer, wsh_wave *wave, const wsh_op *op) {
    wsh_session *session = (wsh_session *)observer;
    if (!session->running) return session->rest.edited = true;
    const wsh_goal *goal = &session->goal;
    if (is_halted(session) || is_interrupted(session)) return false;
    if (goal->reached_before && goal->reached_before(session, wave))
        note_hit(session, wave, WSH_STOP_ARRIVED);
    if (goal->point_count) check_points_before(session, wave, op);
    if (is_halted(session)) return false;
    if (!goal->is_heard || !session->hook.call || wsh_is_retry(session->checker, wave)) return true;
    if (!session->hook.call(session->hook.context, wave, &op->inst))
        note_hit(session, wave, WSH_STOP_INTERRUPTED);
    return !is_halted(session);
}

static void accessed(wsh_observer *observer, wsh_wave *wave, const wsh_op *op, const wsh_access *access) {
    (void)op;
    wsh_session *session = (wsh_session *)observer;
    // After the host's edit, a page is no original for the checkpoints that a saved session still has.
    if (access->kind != WSH_LOAD && access->space == WSH_SPACE_GLOBAL &&
        (session->running || !wsh_history_is_stale(&session->history)))
        session->rest.unrepeatable |= !wsh_history_will_store(&session->history, access);
    for (size_t i = 0; session->running && i < session->goal.point_count; i++)
        wsh_watch_access(&session->goal.points[i], wave, access);
}

// `depth` counts from 0 for the wave's outermost call.
static const wsh_site *call_at(const wsh_checker *checker, unsigned wave, unsigned depth) {
    const uint32_t *calls = checker->shadows[WSH_SHADOW_CALLS].data;
    return wsh_site_with_id(&checker->sites, calls[depth * checker->wave_count + wave]);
}

// s_setpc also makes long branches and tail calls. It is a return when it lands just after the innermost
// call.
static void follow_calls(wsh_checker *checker, const wsh_wave *wave, unsigned *depth) {
    const wsh_site *site = checker->site;
    if (wsh_trait(&site->inst, call) && *depth < WSH_MAX_CALL_DEPTH) {
        size_t place = *depth * checker->wave_count + wave->index_in_group;
        uint32_t *calls = wsh_checker_reach(checker, WSH_SHADOW_CALLS, (place + 1) * sizeof *calls);
        if (!calls) return;
        calls[place] = site->id;
        ++*depth;
    } else if (*depth && wsh_trait(&site->inst, returns)) {
        const wsh_site *call = call_at(checker, wave->index_in_group, *depth - 1);
        if (wave->pc == call->address + call->inst.size) --*depth;
    }
}

static bool after(wsh_observer *observer, wsh_wave *wave, const wsh_op *op, wsh_flow flow) {
    wsh_session *session = (wsh_session *)observer;
    const wsh_site *site = session->checker->site;
    if (!session->running || flow == WSH_FLOW_FAULT) return true;
    if (flow == WSH_FLOW_WAIT) return !session->goal.waiting;
    if (!site) return false; // the monitor has given up
    wsh_wave_notes *notes = &session->notes[wave->index_in_group];
    notes->last = site;
    notes->last_time = session->time;
    if (site->instruction_class == WSH_CLASS_BRANCH) follow_calls(session->checker, wave, &notes->depth);

    const wsh_goal *goal = &session->goal;
    if (goal->point_count) check_points_after(session, wave, op);
    if (goal->reached_after && is_focus(session, wave) && !is_halted(session)) {
        if (flow == WSH_FLOW_END)
            note_hit(session, wave, WSH_STOP_WAVE_ENDED);
        else if (goal->reached_after(session, wave))
            note_hit(session, wave, WSH_STOP_ARRIVED);
    }
    session->time++;
    return !is_halted(session);
}

static void assigned(wsh_observer *observer, wsh_wave *wave, wsh_reg reg, uint64_t lanes) {
    (void)wave, (void)reg, (void)lanes;
    wsh_session *session = (wsh_session *)observer;
    if (session->running)
        session->rest.unrepeatable = true;
    else
        session->rest.edited = true;
}

// The notes go with the group's shadows, which start as zeros.
static void group_entered(void *context, const wsh_resident *group) {
    wsh_session *session = context;
    session->group = group->index;
    void *notes = wsh_checker_reach(session->checker, WSH_SHADOW_NOTES, sizeof session->notes);
    if (notes) memcpy(notes, session->notes, sizeof session->notes);
    wsh_monitor_enter_group(session->monitor, group);
    notes = wsh_checker_reach(session->checker, WSH_SHADOW_NOTES, sizeof session->notes);
    if (notes) memcpy(session->notes, notes, sizeof session->notes);
}

// Running.

static void read_clock(wsh_session *session) {
    session->time = wsh_dispatch_steps(session->dispatch);
    session->group = wsh_dispatch_group_index(session->dispatch);
}

void wsh_session_restore(wsh_session *session, const wsh_checkpoint *checkpoint) {
    wsh_checkpoint_restore(&session->history, checkpoint);
    read_clock(session);
}

static bool is_unrepeatable(const wsh_session *session) {
    return session->rest.unrepeatable || wsh_history_is_stale(&session->history);
}

// In a search for the last write to a register, an edit is one too.
static void attend_history(wsh_session *session) {
    if (is_unrepeatable(session)) return; // a hook may even have freed a buffer that a checkpoint would copy
    wsh_armed_point *sought = session->goal.any_write ? session->goal.points : NULL;
    wsh_wave *focus = wsh_focus_of(session);
    if (sought) wsh_watch_before(sought, focus);
    if (!wsh_history_attend(&session->history)) return;
    read_clock(session);
    wsh_change change;
    if (!sought || !is_focus(session, focus) || !wsh_watch_changed(sought, focus, &change)) return;
    note_hit(session, focus, WSH_STOP_POINT);
    session->hit.event.inst = NULL;
    session->hit.event.assigned = true;
}

static bool stop_short(wsh_session *session, wsh_stop_reason reason, const wsh_diag *fault) {
    wsh_stop *stop = note_hit(session, wsh_dispatch_current(session->dispatch), reason);
    if (fault) stop->fault = *fault;
    return false;
}

static bool is_short_of(const wsh_session *session, uint64_t time) {
    if (session->time != time) return session->time < time;
    return session->goal.waiting & ~wsh_waiting_waves(session->checker);
}

bool wsh_session_run(wsh_session *session, uint64_t time) {
    const wsh_run_limits limits = {.steps = session->limits.steps};
    while (is_short_of(session, time)) {
        if (is_interrupted(session)) return stop_short(session, WSH_STOP_INTERRUPTED, NULL);
        uint64_t duty = wsh_history_next_duty(&session->history, session->time);
        uint64_t steps = WSH_MAX(WSH_MIN(duty, time) - session->time, 1);
        wsh_diag fault;
        wsh_flow flow = wsh_dispatch_advance(session->dispatch, steps, &limits, &fault);
        if (session->time == duty) attend_history(session);
        if (flow == WSH_FLOW_FAULT || wsh_monitor_status(session->monitor, &fault) != WSH_OK)
            return stop_short(session, WSH_STOP_FAULT, &fault);
        bool is_at_point = is_halted(session) && session->hit.stop.reason == WSH_STOP_POINT;
        if (flow == WSH_FLOW_END && session->time < time && !is_at_point)
            return stop_short(session, WSH_STOP_END, NULL);
        if (is_halted(session)) return false;
    }
    return true;
}

static void note_places(wsh_session *session) {
    for (unsigned index = 0; index < session->checker->wave_count; index++) {
        const wsh_wave *wave = wsh_dispatch_wave_at(session->dispatch, index);
        session->rest.places[index].pc = wave->pc;
        session->rest.places[index].steps = wave->steps;
    }
    wsh_history_note_edits(&session->history);
    session->rest.edited = session->rest.unrepeatable = false;
}

wsh_status wsh_session_check_idle(const wsh_session *session, wsh_diag *diag) {
    if (!session->running) return WSH_OK;
    return wsh_fail(diag, WSH_NO_SPAN, "a hook or a condition cannot move or change its own session");
}

wsh_status wsh_session_enter(wsh_session *session, wsh_diag *diag) {
    WSH_TRY(wsh_session_check_idle(session, diag));
    for (unsigned index = 0; index < session->checker->wave_count; index++) {
        wsh_wave *wave = wsh_dispatch_wave_at(session->dispatch, index);
        wave->pc = session->rest.places[index].pc;
        wave->steps = session->rest.places[index].steps;
    }
    if (is_unrepeatable(session) || (session->history.limit && !session->history.count))
        WSH_TRY(wsh_history_restart(&session->history, diag));
    else if (session->rest.edited)
        WSH_TRY(wsh_history_edit(&session->history, diag));
    note_places(session);
    session->running = true;
    session->focus_group = session->group;
    session->hit.found = false;
    return WSH_OK;
}

wsh_status wsh_session_leave(wsh_session *session, wsh_diag *diag) {
    session->running = false;
    wsh_status status = is_unrepeatable(session) ? wsh_history_restart(&session->history, diag) : WSH_OK;
    note_places(session);
    return status;
}

// Making and asking.

static void inherit_setup(wsh_session *session, const wsh_monitor *setup) {
    if (!setup || !setup->options.checks || !session->monitor->options.checks) return;
    wsh_unwritten *unwritten = &wsh_checks_of(session->checker, 0)->unwritten;
    memcpy(unwritten->written, wsh_checks_of(&setup->checker, 0)->unwritten.written,
           sizeof unwritten->written);
}

wsh_session *wsh_session_new(wsh_dispatch *dispatch, const wsh_session_options *options, wsh_diag *diag) {
    const wsh_wave *first = wsh_dispatch_wave_at(dispatch, 0);
    wsh_monitor_options watching = {.checks = options->monitor.checks,
                                    .statistics = options->monitor.statistics,
                                    .disabled = options->monitor.disabled};
    wsh_session *session = calloc(1, sizeof *session);
    if (session)
        session->monitor = wsh_monitor_for_group(first->target, first->group->wave_count, &watching, diag);
    if (!session || !session->monitor) {
        free(session);
        (void)wsh_no_memory(diag);
        return NULL;
    }
    session->observer = (wsh_observer){.before = before,
                                       .after = after,
                                       .access = accessed,
                                       .assigned = assigned,
                                       .next = &session->monitor->observer};
    session->checker = &session->monitor->checker;
    session->dispatch = dispatch;
    session->hook = options->monitor.hook;
    session->limits = options->limits;
    session->history = (wsh_history){.dispatch = dispatch,
                                     .monitor = session->monitor,
                                     .notes = session->notes,
                                     .memory = first->memory,
                                     .limit = options->history_size};
    wsh_dispatch_observe(dispatch, &session->observer, (wsh_group_hook){group_entered, session});
    if (!wsh_dispatch_initial_registers(dispatch)->is_kernel) inherit_setup(session, options->setup);
    read_clock(session);
    note_places(session);
    return session;
}

void wsh_session_free(wsh_session *session) {
    if (!session) return;
    if (wsh_dispatch_wave_at(session->dispatch, 0)->observers ==
        &session->observer) // and not a later session's
        wsh_dispatch_observe(session->dispatch, NULL, (wsh_group_hook){0});
    wsh_history_clear(&session->history);
    wsh_goal all = wsh_goal_of_points(session);
    for (size_t i = 0; i < all.point_count; i++) wsh_point_release(&all.points[i]);
    free(session->points.data);
    wsh_monitor_free(session->monitor);
    free(session);
}

wsh_status wsh_session_add_point(wsh_session *session, const wsh_point *point, wsh_diag *diag) {
    WSH_TRY(wsh_session_check_idle(session, diag));
    wsh_armed_point armed;
    WSH_TRY(wsh_point_arm(&armed, point, wsh_focus_of(session), diag));
    size_t count = wsh_goal_of_points(session).point_count;
    wsh_armed_point *all = wsh_shadow_reach(&session->points, (count + 1) * sizeof armed);
    if (!all) {
        wsh_point_release(&armed);
        return wsh_no_memory(diag);
    }
    all[count] = armed;
    return WSH_OK;
}

wsh_status wsh_session_remove_points(wsh_session *session, unsigned id, wsh_diag *diag) {
    WSH_TRY(wsh_session_check_idle(session, diag));
    wsh_goal all = wsh_goal_of_points(session);
    size_t kept = 0;
    for (size_t i = 0; i < all.point_count; i++) {
        if (all.points[i].point.id == id)
            wsh_point_release(&all.points[i]);
        else
            all.points[kept++] = all.points[i];
    }
    session->points.used = kept * sizeof(wsh_armed_point);
    return WSH_OK;
}

wsh_status wsh_session_set_focus(wsh_session *session, unsigned wave, wsh_diag *diag) {
    WSH_TRY(wsh_session_check_idle(session, diag));
    unsigned count = session->checker->wave_count;
    if (wave >= count)
        return wsh_fail(diag, WSH_NO_SPAN, "there is no wave %u: the work-group has %u, counted from 0", wave,
                        count);
    session->focus = wave;
    return WSH_OK;
}

unsigned wsh_session_focus(const wsh_session *session) { return session->focus; }
const wsh_monitor *wsh_session_monitor(const wsh_session *session) { return session->monitor; }
void wsh_session_set_hook(wsh_session *session, wsh_hook hook) { session->hook = hook; }

bool wsh_session_place(const wsh_session *session, unsigned index, wsh_place *place) {
    const wsh_wave *wave = wsh_dispatch_wave_at(session->dispatch, index);
    if (!wave) return false;
    *place = (wsh_place){.time = session->time,
                         .group = session->group,
                         .pc = session->running ? wave->pc : session->rest.places[index].pc,
                         .steps = session->running ? wave->steps : session->rest.places[index].steps,
                         .depth = session->notes[index].depth,
                         .state = wsh_dispatch_wave_state(session->dispatch, index)};
    return true;
}

bool wsh_session_call_at(const wsh_session *session, unsigned wave, size_t index, uint64_t *address) {
    if (wave >= session->checker->wave_count || index >= session->notes[wave].depth) return false;
    *address = call_at(session->checker, wave, session->notes[wave].depth - 1 - index)->address;
    return true;
}

void wsh_session_history(const wsh_session *session, wsh_history_info *info) {
    const wsh_history *history = &session->history;
    const wsh_pages *pages = history->written ? &history->written->pages : &(wsh_pages){0};
    *info = (wsh_history_info){.start = history->count ? history->checkpoints[0]->time : session->time,
                               .checkpoints = history->count,
                               .size = history->size + pages->size,
                               .original_size = pages->original_size};
}
