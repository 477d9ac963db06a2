// The moves of a session and its questions about the past, each as a goal to run toward.
#include "debug/session.h"

#include "debug/copies.h"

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

// Of the waves that are tried at one time, all but the last wait at a barrier.
static void go_to_instruction(wsh_session *session, uint64_t time) {
    go_to_time(session, time);
    if (session->hit.stop.reason != WSH_STOP_ARRIVED) return;
    run_quietly(session, (wsh_goal){.reached_before = is_any_wave, .keeps_going = true, .is_urgent = true},
                time + 1);
    if (session->hit.stop.reason == WSH_STOP_END)
        end_with(session, WSH_STOP_ARRIVED, session->focus);
    else if (session->hit.stop.reason == WSH_STOP_FAULT)
        session->hit.stop = (wsh_stop){.reason = WSH_STOP_ARRIVED};
    else
        go_to_event(session, session->hit.event);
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
    bool is_backward = move == WSH_BACK || move == WSH_REVERSE_CONTINUE || move == WSH_GO_TO_INSTRUCTION ||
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
    case WSH_GO_TO_INSTRUCTION: go_to_instruction(session, amount); break;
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

// Leaves the session at some earlier time.
static wsh_event last_write(wsh_session *session, wsh_armed_point *armed) {
    bool is_global = armed->point.kind == WSH_WATCH_MEMORY && armed->point.space == WSH_SPACE_GLOBAL;
    session->hit.found = false;
    search_back(session, (wsh_goal){.points = armed, .point_count = 1, .focus_only = true, .any_write = true},
                !is_global);
    bool found = session->hit.found && session->hit.stop.reason == WSH_STOP_POINT &&
                 (is_global || session->hit.event.group == session->focus_group);
    return found ? session->hit.event : (wsh_event){0};
}

wsh_status wsh_session_who(wsh_session *session, const wsh_point *what, wsh_event *event, wsh_diag *diag) {
    if (what->kind != WSH_WATCH_REGISTER && what->kind != WSH_WATCH_MEMORY)
        return wsh_fail(diag, WSH_NO_SPAN, "only a register or memory can have been written");
    wsh_armed_point armed;
    WSH_TRY(wsh_point_arm(&armed, what, wsh_focus_of(session), diag));
    wsh_checkpoint *present;
    wsh_status status = leave_present(session, &present, diag);
    if (status == WSH_OK) {
        *event = last_write(session, &armed);
        status = return_to_present(session, present, diag);
    }
    wsh_point_release(&armed);
    return status;
}

static wsh_status arm_for(wsh_session *session, const wsh_value_place *place, wsh_armed_point *armed,
                          wsh_diag *diag) {
    wsh_point point = {.kind = place->reg.dwords ? WSH_WATCH_REGISTER : WSH_WATCH_MEMORY,
                       .address = place->address,
                       .size = place->size,
                       .space = place->space,
                       .reg = place->reg,
                       .lanes = place->lane < WSH_MAX_LANES ? UINT64_C(1) << place->lane : 0};
    if (wsh_reg_has_lanes(place->reg) && place->address + place->size <= 2) point.reg.part = WSH_REG_LOW;
    if (wsh_reg_has_lanes(place->reg) && place->address >= 2) point.reg.part = WSH_REG_HIGH;
    return wsh_point_arm(armed, &point, wsh_focus_of(session), diag);
}

static uint32_t bits_at(const wsh_session *session, const wsh_value_place *place) {
    uint32_t bits = 0;
    memcpy(&bits, wsh_value_bytes(wsh_focus_of(session), place), place->size);
    return bits;
}

// Goes to just before the last write to the trail's source, and adds that. Sets `ended` if the trail does.
static wsh_status follow_once(wsh_session *session, wsh_value_trail *trail, bool *ended, wsh_diag *diag) {
    const wsh_value_place place = trail->source;
    wsh_armed_point armed;
    WSH_TRY(arm_for(session, &place, &armed, diag));
    wsh_value_write write = {.place = place, .bits = bits_at(session, &place)};
    wsh_tensor_trail relay = {0};
    armed.relay = place.reg.dwords ? NULL : &relay;
    write.event = last_write(session, &armed);
    wsh_point_release(&armed);
    *ended = !write.event.inst || !go_to_event(session, write.event);
    if (*ended) {
        trail->end = write.event.assigned ? WSH_TRAIL_ASSIGNED : WSH_TRAIL_GIVEN;
        if (write.event.assigned) trail->writes[trail->count++] = write;
        return WSH_OK;
    }
    session->focus = write.event.wave;
    session->focus_group = write.event.group;
    wsh_value_copy copy;
    WSH_TRY(wsh_find_copy(wsh_focus_of(session), write.event.inst, place, &copy, diag));
    if (copy.kind == WSH_COPY_KEEPS) return WSH_OK;
    if (wsh_trait(write.event.inst, tensor)) {
        copy.kind = relay.source.size ? WSH_COPY_COPIES : WSH_COPY_MAKES;
        copy.from = relay.source;
        if (relay.source.size) copy.to.size = relay.source.size;
    }
    write.place = copy.to;
    write.bits = wsh_extract(write.bits, 8 * (copy.to.address - place.address), 8 * copy.to.size);
    trail->writes[trail->count++] = write;
    // A formatted access may convert, and an atomic may return what another of its lanes has just computed.
    const bool is_copy = copy.kind == WSH_COPY_COPIES && bits_at(session, &copy.from) == write.bits;
    trail->source = is_copy ? copy.from : copy.to;
    trail->end = is_copy || copy.kind == WSH_COPY_UNKNOWN ? WSH_TRAIL_LOST : WSH_TRAIL_MADE;
    *ended = !is_copy || trail->count == WSH_MAX_FOLLOWED_WRITES;
    return WSH_OK;
}

static wsh_status check_followed(const wsh_value_place *place, wsh_diag *diag) {
    const wsh_reg reg = place->reg;
    if (!place->size || place->size > WSH_MAX_FOLLOWED_SIZE)
        return wsh_fail(diag, WSH_NO_SPAN, "a value to follow has 1 to %d bytes", WSH_MAX_FOLLOWED_SIZE);
    if (!reg.dwords) return WSH_OK;
    if (reg.dwords > 1 || reg.part != WSH_REG_WHOLE || place->address > 4 - place->size ||
        (reg.file != WSH_REG_SCALAR && !wsh_reg_has_lanes(reg)))
        return wsh_fail(diag, WSH_NO_SPAN, "a value to follow lies within one SGPR, VGPR or AGPR");
    return WSH_OK;
}

wsh_status wsh_session_follow(wsh_session *session, const wsh_value_place *place, wsh_value_trail *trail,
                              wsh_diag *diag) {
    WSH_TRY(check_followed(place, diag));
    wsh_checkpoint *present;
    WSH_TRY(leave_present(session, &present, diag));
    const unsigned focus = session->focus;
    trail->count = 0;
    trail->source = *place;
    if (place->reg.dwords ? !wsh_reg_has_lanes(place->reg) : place->space != WSH_SPACE_SCRATCH)
        trail->source.lane = 0;
    if (place->reg.dwords) trail->source.space = WSH_SPACE_GLOBAL;
    wsh_status status = WSH_OK;
    for (bool ended = false; !ended && status == WSH_OK;) status = follow_once(session, trail, &ended, diag);
    session->focus = focus;
    WSH_TRY(return_to_present(session, present, diag));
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
