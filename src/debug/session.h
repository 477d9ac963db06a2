// A session runs its dispatch toward a goal, with an observer that notes each hit on the way: a point that is
// set off, or the goal itself. Going forward it halts at the first; looking back it keeps the last.
#ifndef WSH_DEBUG_SESSION_H
#define WSH_DEBUG_SESSION_H

#include "debug/history.h"
#include "debug/points.h"

typedef struct wsh_goal {
    wsh_armed_point *points;
    size_t point_count;
    bool focus_only;  // the other waves' private points are passed over
    bool any_write;   // a watchpoint is set off even if the value stays
    bool keeps_going; // hits are only noted
    bool is_heard;    // by the hook
    bool is_urgent;   // it cannot be interrupted
    uint64_t
        waiting; // coming to a barrier takes no time, so a run also goes on until these waves wait at one

    // Each may be null. They are asked before any wave's instruction, and after one of the focus.
    bool (*reached_before)(const wsh_session *session, const wsh_wave *wave);
    bool (*reached_after)(wsh_session *session, const wsh_wave *wave);
    uint64_t amount, group;
    unsigned depth;
} wsh_goal;

typedef struct wsh_hit {
    bool found;
    wsh_stop stop;
    wsh_event event;
} wsh_hit;

// How the last move left a session. Instructions that the user runs by hand move the waves on, which is
// undone.
typedef struct wsh_session_rest {
    struct {
        uint64_t pc, steps;
    } places[WSH_MAX_GROUP_WAVES];
    uint64_t stop_time, stop_group;
    unsigned stop_wave; // whose breakpoint, if it stands at one, is not news
    bool edited;        // registers have changed since
    bool unrepeatable;  // something has changed that a replay would not change again
} wsh_session_rest;

struct wsh_session {
    wsh_observer observer;
    wsh_dispatch *dispatch;
    wsh_monitor *monitor;
    wsh_checker *checker; // the monitor's
    wsh_hook hook;
    wsh_run_limits limits;
    wsh_history history;
    wsh_shadow points; // of wsh_armed_point
    wsh_wave_notes notes[WSH_MAX_GROUP_WAVES];
    uint64_t time, group;
    unsigned focus;

    // While it runs.
    bool running;
    wsh_goal goal;
    uint64_t focus_group;
    wsh_hit hit;
    size_t findings_before;

    wsh_session_rest rest;
};

// Runs toward session->goal, but not past `time`. Returns false if it stopped short, with session->hit saying
// why.
bool wsh_session_run(wsh_session *session, uint64_t time);

void wsh_session_restore(wsh_session *session, const wsh_checkpoint *checkpoint);

// Fails while a hook or a condition of the session's runs.
wsh_status wsh_session_check_idle(const wsh_session *session, wsh_diag *diag);

// Every move and every question begins and ends with these.
wsh_status wsh_session_enter(wsh_session *session, wsh_diag *diag);
wsh_status wsh_session_leave(wsh_session *session, wsh_diag *diag);

WSH_INLINE wsh_wave *wsh_focus_of(const wsh_session *session) {
    return wsh_dispatch_wave_at(session->dispatch, session->focus);
}

WSH_INLINE wsh_goal wsh_goal_of_points(const wsh_session *session) {
    return (wsh_goal){.points = session->points.data,
                      .point_count = session->points.used / sizeof(wsh_armed_point)};
}

#endif
