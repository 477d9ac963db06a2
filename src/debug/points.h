// Breakpoints and watchpoints: telling whether an instruction sets one off.
#ifndef WSH_DEBUG_POINTS_H
#define WSH_DEBUG_POINTS_H

#include "check/checker.h"

#include <wavesh/session.h>

typedef struct wsh_armed_point {
    wsh_point point;
    uint8_t *old; // a watchpoint's bytes from before the running instruction
    bool touched; // it has written to the watched memory
} wsh_armed_point;

// The point is checked against `wave`, one of those that it will watch. Release it with free(armed->old).
wsh_status wsh_point_arm(wsh_armed_point *armed, const wsh_point *point, wsh_wave *wave, wsh_diag *diag);

// Whether the point is about one wave's own state, rather than memory that waves share.
bool wsh_point_is_private(const wsh_point *point);

// A watchpoint hears of each instruction before it runs, and of its accesses.
void wsh_watch_before(wsh_armed_point *armed, const wsh_wave *wave);
void wsh_watch_access(wsh_armed_point *armed, wsh_wave *wave, const wsh_access *access);

// Whether the instruction that has just run changed what is watched, and the first dword that it did.
bool wsh_watch_changed(const wsh_armed_point *armed, wsh_wave *wave, wsh_change *change);

// Whether it wrote to it, perhaps the same value.
bool wsh_watch_written(const wsh_armed_point *armed, const wsh_checker *checker, const wsh_op *op);

#endif
