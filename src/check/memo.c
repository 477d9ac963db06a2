// Recording the steps of the hazards, and making a stale state true again: see memo.h.
#include "check/hazards.h"

#include "emu/families.h"

#include <stdlib.h>

enum {
    MOST_BYTES = 16 << 20,
    MOST_STEPS_FROM_STATE = 16, // a register that depends on the data would make them endless
    LONGEST_REPLAY = 64,
    PATIENCE = 512, // enough steps to pay for a replay and a search that come to nothing
};

void wsh_memo_release(wsh_memo *memo) {
    free(memo->states.entries);
    free(memo->settled.data);
    wsh_arena_free(&memo->arena);
}

static void *take(wsh_memo *memo, size_t size) {
    if (memo->size > MOST_BYTES) return NULL;
    memo->size += size;
    return wsh_arena_take(&memo->arena, size);
}

static wsh_outstanding outstanding_in(const wsh_queues *queues) {
    wsh_outstanding outstanding;
    memcpy(&outstanding, queues->outstanding, sizeof outstanding);
    return outstanding;
}

// The memo's state for these hazards after a site, or null if it has none and no room for one. The site keeps
// apart the many places at which nothing is pending, so that few steps lead from each state.
static wsh_memo_state *intern(wsh_memo *memo, wsh_hazards *hazards, uint32_t site_id) {
    char bytes[sizeof(wsh_hazards) + sizeof site_id];
    const size_t size = wsh_hazards_pack(hazards, bytes);
    memcpy(bytes + size, &site_id, sizeof site_id);
    const wsh_word packed = {bytes, size + sizeof site_id};
    wsh_memo_state *state = wsh_name_map_get(&memo->states, packed);
    if (state) return state;
    state = take(memo, sizeof *state);
    wsh_name_entry *entry = state ? wsh_name_map_enter(&memo->states, packed, &memo->arena) : NULL;
    if (!entry) return NULL;
    memo->size += packed.length;
    state->packed = entry->name.text;
    return entry->value = state;
}

void wsh_memo_start(wsh_memo *memo, wsh_memo_cursor *cursor, wsh_hazards *hazards) {
    if (!memo->start) memo->start = intern(memo, hazards, 0);
    *cursor = (wsh_memo_cursor){.state = memo->start};
}

// Checking.

static void replay(wsh_checker *checker, wsh_hazards *hazards, const wsh_memo_state *state) {
    if (state->packed) {
        wsh_hazards_unpack(hazards, state->packed);
        return;
    }
    const wsh_memo_step *step = state->last;
    replay(checker, hazards, step->from);
    checker->site = step->site;
    checker->spaces = step->spaces;
    wsh_hazards_check(checker, hazards);
    wsh_hazards_advance(checker, hazards);
}

// Makes the wave's hazards what they were before the running instruction.
static void refresh(wsh_checker *checker) {
    wsh_wave_checks *checks = checker->checks;
    const wsh_site *site = checker->site;
    const unsigned spaces = checker->spaces;
    uint32_t issued[WSH_MAX_QUEUES];
    memcpy(issued, checks->hazards.queues.issued, sizeof issued);
    checker->checks = NULL; // in a recorded step, all lanes that were compared were shared
    replay(checker, &checks->hazards, checks->cursor.state);
    wsh_queues_renumber(&checks->hazards.queues, issued);
    checker->checks = checks;
    checker->site = site;
    checker->spaces = spaces;
    checks->cursor.is_stale = false;
}

static void go_without(wsh_memo_cursor *cursor) { *cursor = (wsh_memo_cursor){.patience = PATIENCE}; }

static void check_plainly(wsh_checker *checker) {
    wsh_memo_cursor *cursor = &checker->checks->cursor;
    wsh_hazards *hazards = &checker->checks->hazards;
    if (cursor->is_stale) refresh(checker);
    cursor->step = NULL;
    checker->found_shared_lanes = checker->found_separate_lanes = false;
    wsh_hazards_check(checker, hazards);
    cursor->checked = outstanding_in(&hazards->queues);
    cursor->found_shared_lanes = checker->found_shared_lanes;
    if (checker->found_separate_lanes) go_without(cursor);
}

static uint32_t value_of(const wsh_checker *checker) {
    const wsh_range source = wsh_hazards_value_source(checker->site);
    return source.count ? checker->wave->scalars[source.first] : 0;
}

void wsh_memo_check(wsh_checker *checker, const wsh_op *op) {
    wsh_memo_cursor *cursor = &checker->checks->cursor;
    for (wsh_memo_step *step = wsh_memo_step_for(cursor, op); step; step = step->other) {
        if (step->site != checker->site || step->op != op || step->value != value_of(checker)) continue;
        if (step->needs_shared_lanes && !wsh_shares_lanes_with_all(checker)) continue;
        wsh_memo_begin(cursor, &checker->checks->hazards.queues, step);
        return;
    }
    check_plainly(checker);
}

void wsh_memo_leave(wsh_checker *checker) {
    wsh_memo_cursor *cursor = &checker->checks->cursor;
    if (cursor->step) check_plainly(checker);
    go_without(cursor);
}

// Advancing.

// A loop closes only on a state that is packed. A replay has no wave to take a value from.
static wsh_memo_state *state_after(wsh_checker *checker, const wsh_memo_step *step) {
    const bool is_packed = step->site->traits & WSH_IS_BRANCH || wsh_hazards_value_source(step->site).count ||
                           step->from->distance == LONGEST_REPLAY;
    if (is_packed) return intern(checker->memo, &checker->checks->hazards, step->site->id);
    wsh_memo_state *state = take(checker->memo, sizeof *state);
    if (state) *state = (wsh_memo_state){.last = step, .distance = step->from->distance + 1};
    return state;
}

static wsh_settled *settled_at(const wsh_checker *checker, const wsh_site *site) {
    wsh_settled **by_id =
        (wsh_settled **)wsh_shadow_reach(&checker->memo->settled, (site->id + 1) * sizeof *by_id);
    if (by_id && !by_id[site->id])
        by_id[site->id] = take(checker->memo, checker->wave_count * sizeof **by_id);
    return by_id ? by_id[site->id] : NULL;
}

static wsh_step_kind kind_of(const wsh_memo_step *step) {
    const wsh_site *site = step->site;
    if (site->is_barrier || site->traits & WSH_IS_RELATIVE || wsh_hazards_value_source(site).count ||
        step->needs_shared_lanes)
        return WSH_STEP_SPECIAL;
    bool is_memory = step->op->family == &wsh_memory_family || site->traits & WSH_IS_MEMORY;
    for (unsigned i = 0; i < WSH_EMULATED_QUEUE_COUNT; i++) is_memory |= step->issued[i] != 0;
    return is_memory ? WSH_STEP_MEMORY : WSH_STEP_ALU;
}

// `issued` is what the queues had before the instruction. Returns false if there is no room.
static bool record(wsh_checker *checker, const wsh_op *op, const uint32_t issued[WSH_EMULATED_QUEUE_COUNT]) {
    wsh_memo_cursor *cursor = &checker->checks->cursor;
    const wsh_queues *queues = &checker->checks->hazards.queues;
    wsh_memo_step **end = &cursor->state->steps;
    unsigned others = 0;
    for (; *end; end = &(*end)->other) others++;
    wsh_memo_step *step = others < MOST_STEPS_FROM_STATE ? take(checker->memo, sizeof *step) : NULL;
    if (!step) return false;
    *step = (wsh_memo_step){.op = op,
                            .settled = settled_at(checker, checker->site),
                            .advanced = outstanding_in(queues),
                            .spaces = wsh_hazards_spaces(checker),
                            .needs_shared_lanes = cursor->found_shared_lanes,
                            .value = value_of(checker),
                            .site = checker->site,
                            .from = cursor->state,
                            .checked = cursor->checked};
    for (unsigned i = 0; i < WSH_EMULATED_QUEUE_COUNT; i++) step->issued[i] = queues->issued[i] - issued[i];
    step->kind = kind_of(step);
    step->has_brief_uses = wsh_brief_uses_of(step->site, &step->uses);
    step->to = state_after(checker, step);
    if (!step->to || !step->settled) return false;
    *end = step;
    cursor->state = step->to;
    return true;
}

static bool begin_alike(const wsh_memo_step *a, const wsh_memo_step *b) {
    return a->op == b->op && a->site == b->site && a->value == b->value;
}

static void advance_without(wsh_checker *checker) {
    wsh_memo_cursor *cursor = &checker->checks->cursor;
    wsh_hazards_advance(checker, &checker->checks->hazards);
    if (cursor->patience) {
        cursor->patience--;
    } else if (checker->site->traits & WSH_IS_BRANCH) {
        go_without(cursor);
        cursor->state = intern(checker->memo, &checker->checks->hazards, checker->site->id);
    }
}

void wsh_memo_advance(wsh_checker *checker, const wsh_op *op) {
    wsh_memo_cursor *cursor = &checker->checks->cursor;
    wsh_hazards *hazards = &checker->checks->hazards;
    for (const wsh_memo_step *step = cursor->step; step; step = step->other) {
        if (step->spaces != wsh_hazards_spaces(checker) || !begin_alike(step, cursor->step)) continue;
        wsh_memo_end(cursor, &hazards->queues, step);
        return;
    }
    if (cursor->step) check_plainly(checker);
    if (!cursor->state) {
        advance_without(checker);
        return;
    }
    uint32_t issued[WSH_EMULATED_QUEUE_COUNT];
    memcpy(issued, hazards->queues.issued, sizeof issued);
    wsh_hazards_advance(checker, hazards);
    if (!record(checker, op, issued)) go_without(cursor);
}
