// Registers that an instruction still needs after it has issued, and the errata that take the same form:
// one instruction opens a hold, and another must not come until a wait or some other instruction has ended
// it. Each hold is a row of hold_rules.c, and has a queue of its own.
#ifndef WSH_CHECK_HOLDS_H
#define WSH_CHECK_HOLDS_H

#include "check/findings.h"
#include "check/party.h"
#include "check/queues.h"

typedef enum wsh_hold_condition {
    WSH_ALWAYS,
    WSH_IN_EXPERT_MODE,     // SCHED_MODE has turned the hardware's own checks off
    WSH_IN_REPLAY_MODE,     // MODE.REPLAY_MODE is set
    WSH_ONCE_USED_AS_MASK,  // the last value of the SGPR that it writes was a lane mask
    WSH_ONCE_READ_BY_VALU,  // the vector ALU has ever read the pair of SGPRs that it writes
    WSH_WITHOUT_WAVE,       // a run cannot come to the second instruction, or has the addresses to judge by
    WSH_FIRST_WITHOUT_WAVE, // and nothing has opened or ended the hold before
    WSH_HOLD_CONDITION_COUNT
} wsh_hold_condition;

typedef struct wsh_hold wsh_hold;

struct wsh_hold {
    unsigned feature; // or WSH_ON_ALL
    wsh_rule_id rule;
    const wsh_party *first, *second; // with no second, it only counts for other holds
    wsh_hold_condition condition;

    // What ends it.
    wsh_counter counter;          // a wait, if it has one
    bool in_order;                // then a count above 0 ends the older ones; or else only 0 does
    uint8_t depth;                // so many more of `first`, if not as many as the counter holds
    const wsh_party *ended_by[4]; // any of these
    const wsh_party *stalled;     // one of these that uses the register, for which the hardware waits
    const wsh_hold *parent;       // leaving the queue of this one
    bool outlasts_memory;         // or else, with no parent, finishing as a memory instruction

    // After so many of the parent's instructions, a finding comes under `distant_rule`.
    uint8_t distance;
    wsh_rule_id distant_rule;

    // With this, `first` opens no hold of its own, but takes over those that are open there.
    const wsh_hold *taken_from;
    const char *fix; // if it is not the wait for `counter` or, with none, for the first instruction
};

enum { WSH_MAX_HOLDS = WSH_MAX_QUEUES - WSH_MEMORY_QUEUE_COUNT };

// The holds of one target. The masks have a bit for each queue.
typedef struct wsh_hold_rules {
    const wsh_hold *of_queue[WSH_MAX_QUEUES];
    uint8_t related[WSH_MAX_QUEUES]; // the queue of `parent` or `taken_from`
    uint64_t all, in_order, without_registers, under[WSH_HOLD_CONDITION_COUNT], with[WSH_BUSINESS_COUNT];
    uint64_t clocks; // they only count
    uint64_t single; // a second request would add nothing to the first
} wsh_hold_rules;

// What the conditions need to know of the past. Where paths meet, a hold is in force if it is on one.
typedef struct wsh_hold_history {
    uint64_t enabled;        // the holds of the modes that are on
    uint64_t spent;          // those that have had their first time
    wsh_register_set marked; // the SGPRs that a condition holds for
} wsh_hold_history;

// The rows of hold_rules.c, up to a null. A row comes after those that it names.
extern const wsh_hold *const wsh_holds[];

void wsh_holds_choose(wsh_checker *checker);
void wsh_holds_prepare(const wsh_hold_rules *rules, wsh_site *site);
void wsh_holds_follow_wait(const wsh_hold_rules *rules, wsh_queues *queues);
void wsh_holds_check(wsh_checker *checker, wsh_queues *queues);

// The holds that an instruction need not open now: their mode is off, or they would say nothing new.
WSH_INLINE uint64_t wsh_dormant_holds(const wsh_hold_rules *rules, const wsh_queues *queues,
                                      const wsh_hold_history *history, bool has_wave) {
    uint64_t modal = rules->under[WSH_IN_EXPERT_MODE] | rules->under[WSH_IN_REPLAY_MODE];
    uint64_t for_paths = rules->under[WSH_WITHOUT_WAVE] | rules->under[WSH_FIRST_WITHOUT_WAVE];
    return (modal & ~history->enabled) | (has_wave ? for_paths : history->spent) |
           (rules->clocks & ~queues->open) | (rules->single & queues->open);
}

// `joins` is the site's, without the dormant holds.
void wsh_holds_advance(const wsh_checker *checker, wsh_queues *queues, wsh_hold_history *history,
                       uint64_t joins);
bool wsh_hold_history_join(wsh_hold_history *into, const wsh_hold_history *from);

#endif
