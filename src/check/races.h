// LDS that two waves share with no barrier between them. Each dword remembers who wrote and read it last, and
// each wave knows how far into every other wave's accesses the barriers have let it see.
#ifndef WSH_CHECK_RACES_H
#define WSH_CHECK_RACES_H

#include "check/counters.h"
#include "emu/observer.h"

// How far a wave had come. An instruction's ticket is its number in its queue.
typedef struct wsh_horizon {
    uint32_t issued[WSH_LDS_QUEUE_COUNT], finished[WSH_LDS_QUEUE_COUNT];
} wsh_horizon;

typedef struct wsh_barrier_view {
    uint32_t arrived, passed;
    uint64_t unseen_blocks;    // of LDS, where there may be a write that it cannot see yet
    wsh_horizon at_arrival[2]; // by the parity of the barrier: no wave gets two ahead of another
    wsh_horizon seen[WSH_MAX_GROUP_WAVES];
} wsh_barrier_view;

void wsh_races_choose(wsh_checker *checker, uint32_t lds_size);

void wsh_races_before(wsh_checker *checker, const wsh_op *op);
void wsh_races_access(wsh_checker *checker, const wsh_access *access);
// In place of that, unless it returns false: then the load needs a closer look.
bool wsh_races_take_load(wsh_checker *checker, const wsh_lds_load *load);
void wsh_races_after(wsh_checker *checker, const wsh_op *op);

#endif
