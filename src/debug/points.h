// Breakpoints and watchpoints: telling whether an instruction sets one off.
#ifndef WSH_DEBUG_POINTS_H
#define WSH_DEBUG_POINTS_H

#include "check/checker.h"
#include "debug/specials.h"

#include <wavesh/session.h>

// A tensor move has no plan to ask. It tells of a load and then of a store, and each lane's bytes go from the
// one to the other.
typedef struct wsh_tensor_trail {
    wsh_access load; // it has no lanes unless the last access was one
    uint64_t addresses[WSH_MAX_LANES];
    wsh_value_place source; // of the first watched byte at its last store, with the bytes that came along
} wsh_tensor_trail;

typedef struct wsh_armed_point {
    wsh_point point;
    uint8_t *old;                // a watchpoint's bytes from before the running instruction
    bool touched;                // it has written to the watched memory
    wsh_special_watch *specials; // of a point for NaNs or infinities
    wsh_tensor_trail *relay;     // may be null; it is the caller's
} wsh_armed_point;

// The point is checked against `wave`, one of those that it will watch.
wsh_status wsh_point_arm(wsh_armed_point *armed, const wsh_point *point, wsh_wave *wave, wsh_diag *diag);
void wsh_point_release(wsh_armed_point *armed);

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
