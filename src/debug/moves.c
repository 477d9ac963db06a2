// The moves of a session and its questions about the past, each as a goal to run toward.
#include "debug/session.h"

#include <stdlib.h>

// Forward.

static bool counted_out(wsh_session *session, const wsh_wave *wave) {
    return session->notes[wave->index_in_group].depth <= session->goal.depth && --session->goal.amount == 0;
}

static bool has_returned(wsh_session *session, const wsh_wave *wave) {
    return session->notes[wave->index_in_group].depth < session->goal.depth;
}

static bool is_at_address(wsh_session *session, const wsh_wave *wave) {
    return wave->pc == session->goal.amount;
}

static bool is_any_wave(const wsh_session *session, const wsh_wave *wave) {
    (void)session, (void)wave;
    return true;
}

static void go_forward(wsh_session *session, wsh_move move, uint64_t amount) {
    static bool (*const arrivals[])(wsh_session *, const wsh_wave *) = {
        [WSH_CONTINUE] = NULL,       [WSH_STEP] = counted_out,    [WSH_NEXT] = counted_out,
        [WSH_FINISH] = has_returned, [WSH_UNTIL] = is_at_address,
    };
    wsh_goal *goal = &session->goal;
    *goal = wsh_goal_of_points(session);
    goal->is_heard = true;
    goal->amount = amount;
    goal->depth = move == WSH_STEP ? UINT32_MAX : session->notes[session->focus].depth;
    goal->focus_only = move != WSH_CONTINUE;
    goal->reached_after = arrivals[move];
    // A step from a wave that has ended goes to the one that runs next.
    if (goal->focus_only && wsh_dispatch_wave_state(session->dispatch, session->focus) == WSH_WAVE_ENDED)
        goal->reached_before = is_any_wave;
    wsh_session_run(session, UINT64_MAX);
}

// To any moment.

static void run_quietly(wsh_session *session, wsh_goal goal, uint64_t time) {
    session->goal = goal;
    session->hit.found = false;
    wsh_session_run(session, time);
}

static void end_with(wsh_session *session, wsh_stop_reason reason, unsigned wave) {
    session->hit = (wsh_hit){.found = true, .stop.reason = reason, .event.wave = wave};
}

static void go_to_start(wsh_session *session) {
    wsh_session_restore(session, session->history.checkpoints[0]);
    end_with(session, WSH_STOP_START, wsh_dispatch_current(session->dispatch)->index_in_group);
}

static void go_to_time(wsh_session *session, uint64_t time) {
    const wsh_history *history = &session->history;
    const wsh_checkpoint *nearest =
        history->count ? history->checkpoints[wsh_history_find(history, time)] : NULL;
    if (nearest && (time <= session->time || nearest->time > session->time))
        wsh_session_restore(session, nearest);
    run_quietly(session, (wsh_goal){0}, time);
    if (!session->hit.found)
        end_with(session, time < session->time ? WSH_STOP_START : WSH_STOP_ARRIVED, session->focus);
}

static bool is_chosen_wave(const wsh_session *session, const wsh_wave *wave) {
    return wave->index_in_group == session->goal.amount && session->group == session->goal.group;
}

// The clock stands still while waves reach a barrier or a group is set up, so the time alone is not enough.
static bool go_to_event(wsh_session *session, wsh_event event) {
    go_to_time(session, event.time);
    if (session->hit.stop.reason != WSH_STOP_ARRIVED) return false;
    run_quietly(
        session,
        (wsh_goal){
            .reached_before = is_chosen_wave, .amount = event.wave, .group = event.group, .is_urgent = true},
        event.time + 1);
    return true;
}

static bool is_in_chosen_group(const wsh_session *session, const wsh_wave *wave) {
    (void)wave;
    return session->group >= session->goal.amount;
}

static void go_to_group(wsh_session *session, uint64_t group) {
    const wsh_history *history = &session->history;
    uint64_t first = wsh_dispatch_first_in_cluster(session->dispatch, group);
    size_t index = 0;
    while (index + 1 < history->count && history->checkpoints[index + 1]->group < first) index++;
    if (history->count && (first <= session->group || history->checkpoints[index]->time > session->time))
        wsh_session_restore(session, history->checkpoints[index]);
    run_quietly(session, (wsh_goal){.reached_before = is_in_chosen_group, .amount = group}, UINT64_MAX);
    if (session->group > group) session->hit.stop.reason = WSH_STOP_START;
}

// Backward.

// Replays the stretches between checkpoints, the latest first, until one has a hit; and leaves its last in
// session->hit. With `own_group` it looks no further back than the resident work-group's start.
static void search_back(wsh_session *session, wsh_goal goal, bool own_group) {
    const wsh_history *history = &session->history;
    goal.keeps_going = true;
    goal.waiting = wsh_waiting_waves(session->checker);
    for (uint64_t end = session->time, latest = end; !session->hit.found; latest = end - 1) {
        wsh_session_restore(session, history->checkpoints[wsh_history_find(history, latest)]);
        uint64_t start = session->time;
        bool is_last = own_group && session->group < wsh_dispatch_first_in_cluster(session->dispatch,
                                                                                   session->focus_group);
        run_quietly(session, goal, end);
        if (is_last || start == history->checkpoints[0]->time) return;
        end = start;
        goal.waiting = 0;
    }
}

// Ends a search that moves the session: at its hit, at the start, or where it began if it was interrupted.
static void go_to_hit(wsh_session *session, const wsh_checkpoint *present) {
    wsh_hit hit = session->hit;
    if (!hit.found) {
        go_to_start(session);
    } else if (hit.stop.reason != WSH_STOP_INTERRUPTED && go_to_event(session, hit.event)) {
        session->hit = hit;
    } else {
        wsh_session_restore(session, present);
        end_with(session, WSH_STOP_INTERRUPTED, session->focus);
    }
}

static bool has_made_steps(const wsh_session *session, const wsh_wave *wave) {
    return wave->steps == session->goal.amount && wave->index_in_group == session->focus &&
           session->group == session->focus_group;
}

static wsh_status go_back(wsh_session *session, wsh_move move, uint64_t amount, wsh_diag *diag) {
    uint64_t steps = wsh_focus_of(session)->steps;
    if (move == WSH_BACK && !steps) {
        end_with(session, WSH_STOP_WAVE_START, session->focus);
        return WSH_OK;
    }
    wsh_checkpoint *present = wsh_checkpoint_new(&session->history);
    if (!present) return wsh_no_memory(diag);
    if (move == WSH_BACK)
        search_back(session,
                    (wsh_goal){.reached_before = has_made_steps, .amount = steps - WSH_MIN(amount, steps)},
                    true);
    else
        search_back(session, wsh_goal_of_points(session), false);
    go_to_hit(session, present);
    if (move == WSH_BACK && amount > steps && session->hit.stop.reason == WSH_STOP_ARRIVED)
        session->hit.stop.reason = WSH_STOP_WAVE_START;
    wsh_checkpoint_free(present);
    return WSH_OK;
}

static wsh_status need_history(const wsh_session *session, wsh_diag *diag) {
    return session->history.limit ? WSH_OK : wsh_fail(diag, WSH_NO_SPAN, "this session keeps no history");
}

static wsh_status check_move(const wsh_session *session, wsh_move move, uint64_t amount, wsh_diag *diag) {
    if (!amount && (move == WSH_STEP || move == WSH_NEXT || move == WSH_BACK))
        return wsh_fail(diag, WSH_NO_SPAN, "the count must be at least 1");
    if (move == WSH_FINISH && !session->notes[session->focus].depth) {
        (void)wsh_fail(diag, WSH_NO_SPAN, "wave %u is not inside a call", session->focus);
        wsh_note(diag, "`continue` runs on to the end");
        return WSH_BAD_INPUT;
    }
    bool is_backward = move == WSH_BACK || move == WSH_REVERSE_CONTINUE ||
                       (move == WSH_GO_TO_TIME && amount < session->time) ||
                       (move == WSH_GO_TO_GROUP && amount <= session->group);
    return is_backward ? need_history(session, diag) : WSH_OK;
}

wsh_status wsh_session_move(wsh_session *session, wsh_move move, uint64_t amount, wsh_stop *stop,
                            wsh_diag *diag) {
    WSH_TRY(check_move(session, move, amount, diag));
    WSH_TRY(wsh_session_enter(session, diag));
    wsh_status status = WSH_OK;
    switch (move) {
    case WSH_BACK:
    case WSH_REVERSE_CONTINUE: status = go_back(session, move, amount, diag); break;
    case WSH_GO_TO_TIME: go_to_time(session, amount); break;
    case WSH_GO_TO_GROUP: go_to_group(session, amount); break;
    default: go_forward(session, move, amount);
    }
    if (status == WSH_OK) {
        *stop = session->hit.stop;
        if (stop->reason != WSH_STOP_END) session->focus = session->hit.event.wave;
        session->rest.stop_wave = session->focus;
        session->rest.stop_time = session->time;
        session->rest.stop_group = session->group;
    }
    WSH_TRY(wsh_session_leave(session, diag));
    return status;
}

// Questions.

static wsh_status leave_present(wsh_session *session, wsh_checkpoint **present, wsh_diag *diag) {
    WSH_TRY(need_history(session, diag));
    WSH_TRY(wsh_session_enter(session, diag));
    *present = wsh_checkpoint_new(&session->history);
    if (*present) return WSH_OK;
    WSH_TRY(wsh_session_leave(session, diag));
    return wsh_no_memory(diag);
}

static wsh_status return_to_present(wsh_session *session, wsh_checkpoint *present, wsh_diag *diag) {
    wsh_session_restore(session, present);
    wsh_checkpoint_free(present);
    WSH_TRY(wsh_session_leave(session, diag));
    bool interrupted = session->hit.found && session->hit.stop.reason == WSH_STOP_INTERRUPTED;
    return interrupted ? wsh_fail_as(diag, WSH_INTERRUPTED, "interrupted") : WSH_OK;
}

wsh_status wsh_session_who(wsh_session *session, const wsh_point *what, wsh_event *event, wsh_diag *diag) {
    if (what->kind != WSH_WATCH_REGISTER && what->kind != WSH_WATCH_MEMORY)
        return wsh_fail(diag, WSH_NO_SPAN, "only a register or memory can have been written");
    wsh_armed_point armed;
    WSH_TRY(wsh_point_arm(&armed, what, wsh_focus_of(session), diag));
    wsh_checkpoint *present;
    wsh_status status = leave_present(session, &present, diag);
    if (status == WSH_OK) {
        bool is_global = what->kind == WSH_WATCH_MEMORY && what->space == WSH_SPACE_GLOBAL;
        search_back(session,
                    (wsh_goal){.points = &armed, .point_count = 1, .focus_only = true, .any_write = true},
                    !is_global);
        bool found = session->hit.found && (is_global || session->hit.event.group == session->focus_group);
        *event = found ? session->hit.event : (wsh_event){0};
        status = return_to_present(session, present, diag);
    }
    free(armed.old);
    return status;
}

wsh_status wsh_session_previous(wsh_session *session, wsh_event *event, wsh_wave **before, wsh_diag *diag) {
    *event = (wsh_event){0};
    *before = NULL;
    wsh_checkpoint *present;
    WSH_TRY(leave_present(session, &present, diag));
    const wsh_wave_notes notes = session->notes[session->focus];
    wsh_status status = WSH_OK;
    if (notes.last) {
        wsh_event last = {.inst = &notes.last->inst,
                          .address = notes.last->address,
                          .time = notes.last_time,
                          .group = session->group,
                          .wave = session->focus};
        if (go_to_event(session, last)) {
            *event = last;
            *before = wsh_wave_clone(wsh_focus_of(session), diag);
            status = *before ? WSH_OK : WSH_NO_MEMORY;
        }
    }
    wsh_status returned = return_to_present(session, present, diag);
    if (returned == WSH_OK) return status;
    wsh_wave_free(*before);
    *before = NULL;
    return returned;
}
