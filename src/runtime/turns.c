// The orders in which waves take turns: see turns.h.
#include "runtime/turns.h"

enum {
    // A wave that runs alone still lets the others run now and then, in case it is spinning on their flag.
    LONGEST_TURN_BITS = 16,
    LONGEST_RANDOM_TURN_BITS = 12,
    // A branch forward takes as long as the instructions that it skips, up to this many. So waves leave a
    // short `if` together, as they do on a GPU, where a branch and a wait for memory dwarf a few
    // instructions.
    LONGEST_SKIP = 16,
};

const char *wsh_order_name(wsh_order order) {
    static const char *const names[WSH_ORDER_COUNT] = {
        [WSH_ORDER_LOCKSTEP] = "lockstep", [WSH_ORDER_SERIAL] = "serial", [WSH_ORDER_RANDOM] = "random"};
    return names[order];
}

static uint32_t ready_waves(const wsh_group *group) {
    return wsh_ones(group->wave_count) & ~(group->barriers.ended | group->barriers.waiting);
}

static void take_serial_turn(wsh_turns *turns, uint32_t ready, unsigned first) {
    uint32_t later = ready & ~(uint32_t)wsh_ones(first);
    turns->current = __builtin_ctz(later ? later : ready);
    turns->left = 1 << LONGEST_TURN_BITS;
}

// Lengths of every magnitude are as likely, since some races need a long lead and some a switch at one place.
static void take_random_turn(wsh_turns *turns, uint32_t ready) {
    for (unsigned skip = wsh_random_next(&turns->random) % __builtin_popcount(ready); skip; skip--)
        ready &= ready - 1;
    turns->current = __builtin_ctz(ready);
    unsigned bits = wsh_random_next(&turns->random) % (LONGEST_RANDOM_TURN_BITS + 1);
    turns->left = 1 + wsh_extract(wsh_random_next(&turns->random), 0, bits);
}

static void advance_clock(wsh_turns *turns, wsh_stretches *stretches, const wsh_wave *wave) {
    wsh_stretch stretch = turns->waves[turns->current].ahead;
    uint64_t ticks = wave->steps - turns->first_step;
    if (ticks && ticks == stretch.length && wave->pc > wsh_stretch_end(stretches, stretch))
        ticks +=
            wsh_instructions_between(stretches, wsh_stretch_end(stretches, stretch), wave->pc, LONGEST_SKIP);
    turns->waves[turns->current].clock += ticks;
    turns->waves[turns->current].ahead = wsh_stretch_at(stretches, wave->pc);
}

static void start_round(wsh_turns *turns) {
    uint64_t now = UINT64_MAX, first_write = UINT64_MAX;
    WSH_EACH_BIT (index, turns->ready) {
        uint64_t clock = turns->waves[index].clock;
        if (clock < now) turns->due = 0;
        now = WSH_MIN(now, clock);
        if (clock == now) turns->due |= 1U << index;
        first_write = WSH_MIN(first_write, clock + turns->waves[index].ahead.length);
    }
    turns->now = now;
    turns->length = WSH_MAX(first_write - now, 1);
}

// A wave passes a barrier at the moment when another completes it. No other wave can notice it passing, so
// that begins the next stretch.
static void wake(wsh_wave_clock *woken, uint64_t now, wsh_stretches *stretches, const wsh_wave *wave) {
    woken->clock = now;
    woken->ahead = wsh_stretch_at(stretches, wave->pc + 4 * (uint64_t)woken->ahead.dwords);
    woken->ahead.length++;
}

static void take_lockstep_turn(wsh_turns *turns, uint32_t ready, wsh_stretches *stretches,
                               wsh_wave *const *waves) {
    WSH_EACH_BIT (index, ready & ~turns->ready)
        wake(&turns->waves[index], turns->now, stretches, waves[index]);
    turns->ready = ready;
    if (!turns->due) start_round(turns);
    turns->current = __builtin_ctz(turns->due);
    turns->due &= turns->due - 1;
    turns->first_step = waves[turns->current]->steps;
    turns->left = turns->length;
}

WSH_INLINE void take_turn(wsh_turns *turns, wsh_stretches *stretches, wsh_wave *const *waves,
                          unsigned first) {
    uint32_t ready = ready_waves(waves[0]->group);
    if (!ready) return;
    switch (turns->order) {
    case WSH_ORDER_LOCKSTEP: take_lockstep_turn(turns, ready, stretches, waves); break;
    case WSH_ORDER_RANDOM: take_random_turn(turns, ready); break;
    default: take_serial_turn(turns, ready, first);
    }
}

void wsh_turns_start(wsh_turns *turns, wsh_order order, uint64_t seed, wsh_stretches *stretches,
                     wsh_wave *const *waves) {
    unsigned count = waves[0]->group->wave_count;
    turns->order =
        count == 1 ? WSH_ORDER_SERIAL : order; // all orders are alike for one wave, and this is quickest
    turns->random = (wsh_random){seed, 0};
    turns->ready = wsh_ones(count);
    turns->due = 0;
    for (unsigned index = 0; index < count && turns->order == WSH_ORDER_LOCKSTEP; index++)
        turns->waves[index] = (wsh_wave_clock){0, wsh_stretch_at(stretches, waves[index]->pc)};
    take_turn(turns, stretches, waves, 0);
}

void wsh_turns_next(wsh_turns *turns, wsh_stretches *stretches, wsh_wave *const *waves) {
    if (turns->order == WSH_ORDER_LOCKSTEP) advance_clock(turns, stretches, waves[turns->current]);
    take_turn(turns, stretches, waves, turns->current + 1);
}

void wsh_turns_resume(wsh_turns *turns, wsh_stretches *stretches, wsh_wave *const *waves) {
    turns->ready = 0;
    take_turn(turns, stretches, waves, 0);
}
