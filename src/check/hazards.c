#include "check/hazards.h"

void wsh_hazards_choose_rules(wsh_checker *checker, const wsh_target *target) {
    checker->target = target;
    checker->allocated = wsh_allocation_of(target, NULL);
    checker->follows_forwarding = wsh_has(target, forwarding_hazard) && target->wave_size == 64;
    wsh_counters_choose(&checker->counting, target);
    wsh_holds_choose(checker);
    wsh_wait_states_choose(&checker->spacings, target);
}

void wsh_hazards_prepare(const wsh_checker *checker, wsh_site *site) {
    wsh_counters_prepare(&checker->counting, site);
    wsh_holds_prepare(&checker->holds, site);
    wsh_wait_states_prepare(&checker->spacings, site);
    wsh_allocation_prepare(checker, site);
    wsh_errata_prepare(site);
}

void wsh_hazards_keep_modes(wsh_hazards *hazards) {
    memset(hazards->queues.outstanding, 0, sizeof hazards->queues.outstanding);
    wsh_queues_sweep(&hazards->queues);
    hazards->pipeline.open = hazards->pipeline.count = hazards->trails.count = 0;
}

void wsh_hazards_clear(wsh_hazards *hazards) {
    memset(&hazards->queues, 0, offsetof(wsh_queues, requests));
    hazards->pipeline.open = hazards->pipeline.count = hazards->trails.count = 0;
    hazards->history = (wsh_hold_history){0};
    hazards->shared_file = (wsh_shared_file){0};
}

void wsh_hazards_copy(wsh_hazards *to, const wsh_hazards *from) {
    memcpy(&to->queues, &from->queues,
           offsetof(wsh_queues, requests) + from->queues.count * sizeof(wsh_request));
    memcpy(&to->pipeline, &from->pipeline,
           offsetof(wsh_pipeline, recent) + from->pipeline.count * sizeof(wsh_recent));
    memcpy(&to->trails, &from->trails, offsetof(wsh_trails, all) + from->trails.count * sizeof(wsh_trail));
    to->history = from->history;
    to->shared_file = from->shared_file;
}

// A state is three lists, each after members of a fixed size, which hold its length.
#define EACH_PACKED_PART(hazards, move)                                                                      \
    move(hazards, offsetof(wsh_hazards, pipeline.recent));                                                   \
    move((hazards)->pipeline.recent, (hazards)->pipeline.count * sizeof(wsh_recent));                        \
    move(&(hazards)->queues, offsetof(wsh_queues, requests));                                                \
    move((hazards)->queues.requests, (hazards)->queues.count * sizeof(wsh_request));                         \
    move(&(hazards)->trails, offsetof(wsh_trails, all));                                                     \
    move((hazards)->trails.all, (hazards)->trails.count * sizeof(wsh_trail))

// Where pointers have 32 bits, there is some padding.
_Static_assert(sizeof(wsh_hazards) < offsetof(wsh_hazards, pipeline) + sizeof(wsh_pipeline) +
                                         sizeof(wsh_queues) + sizeof(wsh_trails) + _Alignof(wsh_hazards),
               "a new member must come before the pipeline, or be packed");

size_t wsh_hazards_pack(wsh_hazards *hazards, char bytes[sizeof(wsh_hazards)]) {
    static const uint32_t none[WSH_MAX_QUEUES];
    uint32_t issued[WSH_MAX_QUEUES];
    memcpy(issued, hazards->queues.issued, sizeof issued);
    wsh_queues_renumber(&hazards->queues, none);
    char *end = bytes;
#define PACK(part, size) end = (char *)memcpy(end, part, size) + (size)
    EACH_PACKED_PART(hazards, PACK);
#undef PACK
    wsh_queues_renumber(&hazards->queues, issued);
    return end - bytes;
}

void wsh_hazards_unpack(wsh_hazards *hazards, const char *bytes) {
#define UNPACK(part, size) (memcpy(part, bytes, size), bytes += (size))
    EACH_PACKED_PART(hazards, UNPACK);
#undef UNPACK
}

bool wsh_hazards_join(wsh_hazards *into, const wsh_hazards *from) {
    bool changed = wsh_queues_join(&into->queues, &from->queues);
    changed |= wsh_hold_history_join(&into->history, &from->history);
    changed |= wsh_wait_states_join(&into->pipeline, &from->pipeline, &into->queues.has_overflowed);
    changed |= wsh_forwarding_join(&into->trails, &from->trails, &into->queues.has_overflowed);
    changed |= wsh_allocation_join(&into->shared_file, &from->shared_file);
    return changed;
}

bool wsh_hazards_hold(const wsh_hazards *hazards, const wsh_site *site) {
    const wsh_queues *queues = &hazards->queues;
    for (unsigned i = 0; i < queues->count; i++)
        if (queues->requests[i].site == site && wsh_is_pending(queues, &queues->requests[i])) return true;
    for (unsigned i = 0; i < hazards->pipeline.count; i++)
        if (hazards->pipeline.recent[i].site == site) return true;
    for (unsigned i = 0; i < hazards->trails.count; i++)
        if (hazards->trails.all[i].sites[0] == site) return true;
    return hazards->shared_file.as_vgpr == site || hazards->shared_file.as_agpr == site;
}

bool wsh_waits_for_nothing(const wsh_checker *checker, const wsh_hazards *hazards, const wsh_site *site) {
    if (!wsh_is_plain_wait(site)) return false;
    // Queues that share a counter add up in it.
    unsigned outstanding[WSH_COUNTER_COUNT] = {0};
    WSH_EACH_BIT (queue, site->awaits)
        outstanding[checker->counting.counters[queue]] += hazards->queues.outstanding[queue];
    if (!wsh_has(checker->target, split_wait_counters))
        outstanding[WSH_COUNTER_DS] += outstanding[WSH_COUNTER_KM];
    for (wsh_counter counter = 0; counter < WSH_COUNTER_COUNT; counter++)
        if (outstanding[counter] > site->waits.counts[counter]) return false;
    return true;
}

void wsh_hazards_step(wsh_checker *checker, wsh_hazards *hazards, const wsh_site *site) {
    checker->site = site;
    checker->exec = UINT64_MAX;
    checker->spaces = WSH_UNKNOWN_SPACES;
    wsh_hazards_check(checker, hazards);
    wsh_hazards_advance(checker, hazards);
}
