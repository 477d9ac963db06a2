// The legs are in reverse postorder, so outside loops one pass has joined all that reaches a leg before it
// gets there. A stretch of loops is first gone through in silence until nothing changes. Each state is freed
// as soon as the last pass has used it.
#include "check/flow/walk.h"

#include "check/flow/needless.h"
#include "check/flow/trace.h"
#include "check/flow/worklist.h"

#include <stdlib.h>

const wsh_basic_block *wsh_leg_block(const wsh_walk *walk, uint32_t leg) {
    static const wsh_basic_block empty = {.callee = WSH_NO_CALLEE};
    const wsh_leg *own = &walk->routes.legs[leg];
    return own->block == WSH_NO_INDEX ? &empty
                                      : &walk->walker->graph.routines.items[own->routine].blocks[own->block];
}

const wsh_placed *wsh_placed_at(const wsh_walk *walk, wsh_station station) {
    const wsh_leg *leg = &walk->routes.legs[station.leg];
    return wsh_block_instructions(&walk->walker->graph.routines.items[leg->routine], leg->block) +
           station.index;
}

size_t wsh_probe_step(wsh_walker *walker, wsh_hazards *hazards, const wsh_site *site) {
    wsh_checker *probe = &walker->probe;
    probe->shadows[WSH_SHADOW_FINDINGS].used = probe->shadows[WSH_SHADOW_FINDING_KEYS].used = 0;
    wsh_hazards_step(probe, hazards, site);
    return wsh_finding_count(probe);
}

// Sites.

// The checks' notes depend on the kernel, and are worked out once for each different instruction.
static bool make_sites(wsh_walk *walk, wsh_routine *routine) {
    const uint32_t stamp = walk->root + 1;
    if (routine->walked_by == stamp) return true;
    routine->walked_by = stamp;
    routine->sites =
        wsh_arena_take(&walk->arena, (routine->function.instruction_count + 1) * sizeof(wsh_site));
    for (size_t i = 0; routine->sites && i < routine->function.instruction_count; i++) {
        wsh_description *description = routine->instructions[i].description;
        wsh_site *site = &routine->sites[i];
        if (description->prepared_for == stamp) {
            *site = *description->prepared;
        } else {
            *site = description->site;
            wsh_hazards_prepare(&walk->walker->checker, site);
            description->prepared_for = stamp;
            description->prepared = site;
        }
        site->address = routine->instructions[i].address;
    }
    return routine->sites;
}

static bool place_sites(wsh_walk *walk) {
    walk->sites = (wsh_site **)wsh_arena_take(&walk->arena, walk->routes.arcs.count * sizeof(wsh_site *));
    for (uint32_t index = 0; walk->sites && index < walk->routes.arcs.count; index++) {
        const wsh_leg *leg = &walk->routes.legs[index];
        wsh_routine *routine = &walk->walker->graph.routines.items[leg->routine];
        if (!make_sites(walk, routine)) return false;
        if (leg->block != WSH_NO_INDEX)
            walk->sites[index] = routine->sites + routine->block_starts[leg->block];
    }
    return walk->sites;
}

// Data flow.

typedef struct leg_state {
    char *entry;       // its hazards, packed; null until something reaches it
    uint32_t loop_end; // the last leg with an arc back to it, plus 1
} leg_state;

typedef struct flow {
    wsh_walk *walk;
    leg_state *legs;
    wsh_hazards *now, *joined;
    char *packed;
    wsh_worklist stale; // the legs of the loops that are being gone through in silence
    wsh_tracing tracing;
    wsh_needless needless;
} flow;

static bool pass_to(flow *flow, uint32_t leg) {
    leg_state *state = &flow->legs[leg];
    if (state->entry) {
        wsh_hazards_unpack(flow->joined, state->entry);
        if (!wsh_hazards_join(flow->joined, flow->now)) return true;
    }
    const size_t size = wsh_hazards_pack(state->entry ? flow->joined : flow->now, flow->packed);
    char *entry = realloc(state->entry, size);
    if (!entry) return false;
    state->entry = memcpy(entry, flow->packed, size);
    if (flow->walk->walker->checker.is_quiet) wsh_worklist_add(&flow->stale, leg);
    return true;
}

// To the successors from `first` up to `end`.
static bool pass_on(flow *flow, uint32_t leg, uint32_t first, uint32_t end) {
    const wsh_digraph *arcs = &flow->walk->routes.arcs;
    if (flow->walk->routes.legs[leg].forgets) wsh_hazards_keep_modes(flow->now);
    for (uint32_t arc = arcs->starts[leg]; arc < arcs->starts[leg + 1]; arc++)
        if (arcs->targets[arc] >= first && arcs->targets[arc] < end && !pass_to(flow, arcs->targets[arc]))
            return false;
    return true;
}

static bool is_interrupted(const wsh_walker *walker) { return walker->interrupt && *walker->interrupt; }

static bool settle(flow *flow, uint32_t first, uint32_t end) {
    wsh_walk *walk = flow->walk;
    wsh_checker *checker = &walk->walker->checker;
    checker->is_quiet = true;
    for (uint32_t leg = first; leg < end; leg++)
        if (flow->legs[leg].entry) wsh_worklist_add(&flow->stale, leg);
    for (uint32_t leg; !is_interrupted(walk->walker) && wsh_worklist_take(&flow->stale, &leg);) {
        wsh_hazards_unpack(flow->now, flow->legs[leg].entry);
        const uint32_t count = wsh_leg_block(walk, leg)->instruction_count;
        for (uint32_t i = 0; i < count; i++) wsh_hazards_step(checker, flow->now, &walk->sites[leg][i]);
        if (!pass_on(flow, leg, first, end)) return false;
    }
    checker->is_quiet = false;
    return true;
}

// Gives the newest findings their paths, and instructions that outlast the walk's sites.
static bool finish_findings(flow *flow, wsh_station station) {
    wsh_walker *walker = flow->walk->walker;
    wsh_check_finding *findings = walker->checker.shadows[WSH_SHADOW_FINDINGS].data;
    while (walker->paths.count < wsh_finding_count(&walker->checker)) {
        wsh_check_finding *finding = &findings[walker->paths.count];
        wsh_finding_path path = {.function = flow->walk->root};
        if (!wsh_trace_finding(&flow->tracing, finding, station, flow->now, &path)) return false;
        finding->first.inst = wsh_arena_copy(&walker->checker.adopted, finding->first.inst, sizeof(wsh_inst));
        finding->second.inst = &wsh_placed_at(flow->walk, station)->description->site.inst;
        if (!finding->first.inst || !WSH_PUSH(walker->paths, path)) return false;
    }
    return true;
}

static bool note_limits(flow *flow, uint32_t leg, bool was_incomplete) {
    wsh_walk *walk = flow->walk;
    const wsh_basic_block *block = wsh_leg_block(walk, leg);
    const bool skips_call = walk->routes.legs[leg].forgets && block->callee < WSH_UNKNOWN_CALLEE;
    if (!skips_call && (was_incomplete || !wsh_hazards_are_incomplete(flow->now))) return true;
    const wsh_placed place = block->instruction_count
                                 ? *wsh_placed_at(walk, (wsh_station){leg, block->instruction_count - 1})
                                 : (wsh_placed){NULL, block->address};
    return wsh_graph_add_gap(&walk->walker->graph, walk->root, WSH_GAP_LIMIT, place);
}

static bool report(flow *flow, uint32_t leg, uint32_t end) {
    wsh_walk *walk = flow->walk;
    wsh_walker *walker = walk->walker;
    wsh_hazards_unpack(flow->now, flow->legs[leg].entry);
    free(flow->legs[leg].entry);
    flow->legs[leg].entry = NULL;
    const bool was_incomplete = wsh_hazards_are_incomplete(flow->now);
    const uint32_t count = wsh_leg_block(walk, leg)->instruction_count;
    for (wsh_station station = {leg, 0}; station.index < count; station.index++) {
        const wsh_site *site = &walk->sites[leg][station.index];
        if (wsh_is_plain_wait(site)) wsh_try_without_wait(&flow->needless, station, flow->now);
        wsh_hazards_step(&walker->checker, flow->now, site);
        if (walker->paths.count < wsh_finding_count(&walker->checker) && !finish_findings(flow, station))
            return false;
    }
    return note_limits(flow, leg, was_incomplete) && pass_on(flow, leg, end, walk->routes.arcs.count);
}

static void find_loops(flow *flow) {
    const wsh_digraph *arcs = &flow->walk->routes.arcs;
    for (uint32_t leg = 0; leg < arcs->count; leg++)
        for (uint32_t arc = arcs->starts[leg]; arc < arcs->starts[leg + 1]; arc++)
            if (arcs->targets[arc] <= leg) flow->legs[arcs->targets[arc]].loop_end = leg + 1;
}

static bool run(flow *flow) {
    const wsh_walker *walker = flow->walk->walker;
    find_loops(flow);
    wsh_hazards_clear(flow->now);
    if (!pass_to(flow, 0)) return false;
    for (uint32_t first = 0, end = 1; first < flow->walk->routes.arcs.count; first = end++) {
        for (uint32_t leg = first; leg < end; leg++) end = WSH_MAX(end, flow->legs[leg].loop_end);
        if (flow->legs[first].loop_end && !settle(flow, first, end)) return false;
        if (is_interrupted(walker)) return true;
        for (uint32_t leg = first; leg < end; leg++)
            if (!report(flow, leg, end)) return false;
    }
    return wsh_keep_needless_waits(&flow->needless);
}

static bool walk_routes(wsh_walk *walk) {
    const uint32_t count = walk->routes.arcs.count;
    flow flow = {
        .walk = walk,
        .legs = wsh_arena_take(&walk->arena, count * sizeof(leg_state)),
        .now = wsh_arena_take(&walk->arena, sizeof(wsh_hazards)),
        .joined = wsh_arena_take(&walk->arena, sizeof(wsh_hazards)),
        .packed = wsh_arena_take(&walk->arena, sizeof(wsh_hazards)),
        .tracing.walk = walk,
    };
    const bool succeeded = flow.legs && flow.now && flow.joined && flow.packed &&
                           wsh_worklist_make(&flow.stale, count) &&
                           wsh_needless_start(&flow.needless, walk) && run(&flow);
    for (uint32_t leg = 0; flow.legs && leg < count; leg++) free(flow.legs[leg].entry);
    wsh_worklist_free(&flow.stale);
    wsh_tracing_free(&flow.tracing);
    return succeeded;
}

static void choose_rules(wsh_checker *checker, const wsh_function *function) {
    wsh_hazards_choose_rules(checker, function->target);
    checker->subject = function->entry;
    if (function->kernel)
        checker->allocated =
            wsh_allocation_of(function->target, &((const wsh_loaded_kernel *)function->kernel)->descriptor);
}

wsh_status wsh_walk_from(wsh_walker *walker, uint32_t root, wsh_diag *diag) {
    choose_rules(&walker->checker, &walker->graph.routines.items[root].function);
    choose_rules(&walker->probe, &walker->graph.routines.items[root].function);
    wsh_walk walk = {.walker = walker, .root = root};
    const bool succeeded = wsh_routes_make(&walk.routes, &walker->graph, root, &walker->call_budget) &&
                           place_sites(&walk) && walk_routes(&walk);
    wsh_routes_free(&walk.routes);
    wsh_arena_free(&walk.arena);
    if (is_interrupted(walker)) return wsh_fail_as(diag, WSH_INTERRUPTED, "interrupted");
    const bool has_failed =
        !succeeded || walker->checker.failure.status != WSH_OK || walker->probe.failure.status != WSH_OK;
    return has_failed ? wsh_no_memory(diag) : WSH_OK;
}
