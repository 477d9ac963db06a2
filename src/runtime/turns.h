// Which wave of a group runs next, and for how many instructions. That depends on the program and the launch
// alone, never on where a run was paused or on which thread it runs.
//
// In lockstep each wave has a clock that counts its instructions, and memory sees the accesses of all waves
// in the order of their clocks, the lowest wave first at a tie. To switch waves after every instruction would
// be slow, and is not needed: the waves that are furthest behind run until any wave could write something.
#ifndef WSH_RUNTIME_TURNS_H
#define WSH_RUNTIME_TURNS_H

#include "base/random.h"
#include "emu/state.h"
#include "runtime/stretch.h"

#include <wavesh/dispatch.h>

typedef struct wsh_wave_clock {
    uint64_t clock;
    wsh_stretch ahead;
} wsh_wave_clock;

// A plain value, which a snapshot copies.
typedef struct wsh_turns {
    unsigned current; // the wave whose turn it is
    uint64_t left;    // instructions in its turn

    wsh_order order;
    wsh_random random;

    // For lockstep. In a round, each wave whose clock says `now` has a turn of the same length.
    uint32_t ready, due; // the waves whose clocks are running, and those whose turn in this round is to come
    uint64_t now, length;
    uint64_t first_step; // the current wave's step count when its turn began
    wsh_wave_clock waves[WSH_MAX_GROUP_WAVES];
} wsh_turns;

// Starts the first turn of a group. `waves` are its waves, all of them ready.
void wsh_turns_start(wsh_turns *turns, wsh_order order, uint64_t seed, wsh_stretches *stretches,
                     wsh_wave *const *waves);

// Ends the current turn, and starts the next if any wave is ready.
void wsh_turns_next(wsh_turns *turns, wsh_stretches *stretches, wsh_wave *const *waves);

// Starts the next turn, where none was ready before and other groups have since woken some.
void wsh_turns_resume(wsh_turns *turns, wsh_stretches *stretches, wsh_wave *const *waves);

#endif
