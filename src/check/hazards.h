// The checks that need no values: waits, holds, wait states, errata and allocation. They are a state, a step
// over an instruction, and a join for where paths meet, so a run and a search of all paths share them.
// All zeros is the state in which nothing is pending.
#ifndef WSH_CHECK_HAZARDS_H
#define WSH_CHECK_HAZARDS_H

#include "check/checker.h"

// Gives a checker its target and that target's rules. It may then be given a kernel's `allocated`.
void wsh_hazards_choose_rules(wsh_checker *checker, const wsh_target *target);

// Adds to a site all that these checks work out ahead. None of it depends on its address or its id.
void wsh_hazards_prepare(const wsh_checker *checker, wsh_site *site);

// Takes all to have finished, as after a call, but keeps the modes and what else stays true for good.
void wsh_hazards_keep_modes(wsh_hazards *hazards);

// These two touch only the part of a state that is in use.
void wsh_hazards_clear(wsh_hazards *hazards);
void wsh_hazards_copy(wsh_hazards *to, const wsh_hazards *from);

// The part of a state that is in use, as bytes that do not depend on how long the wave has run. Returns their
// number.
size_t wsh_hazards_pack(wsh_hazards *hazards, char bytes[sizeof(wsh_hazards)]);
void wsh_hazards_unpack(wsh_hazards *hazards, const char *bytes);

// A step depends on its site, on the lanes of loads, and on these two alone; memo.h relies on that. They are
// the memory that a flat access has reached, and the value of at most one scalar register.

WSH_INLINE unsigned wsh_hazards_spaces(const wsh_checker *checker) {
    return checker->site->traits & WSH_IS_FLAT ? checker->spaces : 0;
}

WSH_INLINE wsh_range wsh_hazards_value_source(const wsh_site *site) {
    if (site->traits & WSH_IS_SETREG) return site->operands[WSH_SRC1];
    return site->awaits && site->instruction_class == WSH_CLASS_CONTROL && site->read_count
               ? site->touches[0].range
               : (wsh_range){0};
}

// Adds what is pending on another path, and returns whether that changed anything. It can do so only a finite
// number of times.
bool wsh_hazards_join(wsh_hazards *into, const wsh_hazards *from);

// Whether so much was pending at once that some was forgotten.
WSH_INLINE bool wsh_hazards_are_incomplete(const wsh_hazards *hazards) {
    return hazards->queues.has_overflowed;
}

// Whether anything that a site began is still pending.
bool wsh_hazards_hold(const wsh_hazards *hazards, const wsh_site *site);

// Whether a site does nothing but wait for memory.
WSH_INLINE bool wsh_is_plain_wait(const wsh_site *site) {
    return site->instruction_class == WSH_CLASS_CONTROL && wsh_waits_for_memory(&site->waits);
}

// Whether it is such a wait, and on no path is there so much outstanding.
bool wsh_waits_for_nothing(const wsh_checker *checker, const wsh_hazards *hazards, const wsh_site *site);

// The two halves of a step over the checker's site, for a run: before it, and after it with its `spaces`. A
// fault is reported, and then taken to have been mended.

WSH_INLINE void wsh_hazards_check(wsh_checker *checker, wsh_hazards *hazards) {
    const wsh_site *site = checker->site;
    wsh_queues *queues = &hazards->queues;
    if (site->awaits) {
        wsh_counters_wait(checker, queues);
        if (queues->open & checker->holds.in_order && site->awaits & wsh_ones(WSH_MEMORY_QUEUE_COUNT))
            wsh_holds_follow_wait(&checker->holds, queues);
    }
    if (site->allocation) wsh_allocation_check(checker, &hazards->shared_file);
    if (site->erratum) wsh_errata_report(checker);
    uint64_t met = site->meets & queues->open;
    if (met & wsh_ones(WSH_MEMORY_QUEUE_COUNT) && wsh_set_is_used_by(&queues->busy[WSH_BEING_LOADED], site))
        wsh_counters_check(checker, queues);
    if (met >> WSH_MEMORY_QUEUE_COUNT) wsh_holds_check(checker, queues);
    if (site->closes & hazards->pipeline.open) wsh_wait_states_check(checker, &hazards->pipeline);
    if (hazards->trails.count) wsh_forwarding_check(checker, &hazards->trails);
}

WSH_INLINE void wsh_hazards_advance(wsh_checker *checker, wsh_hazards *hazards) {
    const wsh_site *site = checker->site;
    uint64_t joins = site->joins;
    if (joins & wsh_ones(WSH_MEMORY_QUEUE_COUNT)) wsh_counters_issue(checker, &hazards->queues);
    if (joins >> WSH_MEMORY_QUEUE_COUNT)
        joins &= ~wsh_dormant_holds(&checker->holds, &hazards->queues, &hazards->history, checker->wave);
    if (joins >> WSH_MEMORY_QUEUE_COUNT || site->ends & hazards->queues.open || site->changes_history)
        wsh_holds_advance(checker, &hazards->queues, &hazards->history, joins);
    if (site->opens || hazards->pipeline.count) wsh_wait_states_advance(&hazards->pipeline, site);
    if (checker->follows_forwarding) wsh_forwarding_advance(&hazards->trails, site);
    if (site->traits & WSH_IS_END) wsh_hazards_keep_modes(hazards);
    if (site->traits & WSH_IS_BRANCH) wsh_queues_sweep(&hazards->queues); // so that a loop repeats its states
}

// A whole step, with no wave: any lane may be on, and a flat access may reach any memory.
void wsh_hazards_step(wsh_checker *checker, wsh_hazards *hazards, const wsh_site *site);

#endif
