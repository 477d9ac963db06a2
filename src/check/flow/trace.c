#include "check/flow/trace.h"

#include <stdlib.h>

enum { MOST_LEADS = 2048 };

static const wsh_site *site_of(const wsh_culprit *culprit) {
    return (const wsh_site *)((const char *)culprit->inst - offsetof(wsh_site, inst));
}

// Where a leg has a site, or WSH_NO_INDEX.
static uint32_t index_in(const wsh_walk *walk, uint32_t leg, const wsh_site *site) {
    const uintptr_t index = ((uintptr_t)site - (uintptr_t)walk->sites[leg]) / sizeof *site;
    return index < wsh_leg_block(walk, leg)->instruction_count ? index : WSH_NO_INDEX;
}

static bool spend(wsh_walker *walker, size_t cost) {
    const bool can_pay = cost <= walker->trace_budget;
    if (can_pay) walker->trace_budget -= cost;
    return can_pay;
}

// Adds one with the present hazards, unless an earlier one to that leg had them all.
static bool add_lead(wsh_tracing *tracing, wsh_station start, uint32_t parent) {
    const uint32_t latest = tracing->latest[start.leg];
    const wsh_lead *earlier = latest < tracing->count ? &tracing->leads.items[latest] : NULL;
    if (earlier && earlier->start.leg == start.leg && earlier->start.index == start.index) {
        wsh_hazards_copy(tracing->spare, earlier->hazards);
        if (!wsh_hazards_join(tracing->spare, tracing->now)) return true;
    }
    if (tracing->count == MOST_LEADS) return true;
    if (tracing->count == tracing->leads.count) {
        wsh_hazards *hazards = wsh_arena_take(&tracing->walk->arena, sizeof *hazards);
        if (!hazards || !WSH_PUSH(tracing->leads, {.hazards = hazards})) return false;
    }
    tracing->latest[start.leg] = tracing->count;
    wsh_lead *lead = &tracing->leads.items[tracing->count++];
    *lead = (wsh_lead){start, parent, lead->hazards};
    wsh_hazards_copy(lead->hazards, tracing->now);
    return true;
}

// Takes a step. Elsewhere than at the finding the rules are off, or mending another fault could end this one.
static bool is_made_again(wsh_tracing *tracing, const wsh_site *site, const wsh_check_finding *finding) {
    wsh_checker *probe = &tracing->walk->walker->probe;
    probe->disabled =
        &site->inst == finding->second.inst ? tracing->walk->walker->checker.disabled : UINT64_MAX;
    wsh_probe_step(tracing->walk->walker, tracing->now, site);
    for (size_t i = 0; i < wsh_finding_count(probe); i++) {
        const wsh_check_finding *again = wsh_finding_at(probe, i);
        if (again->kind == finding->kind && again->first.inst == finding->first.inst &&
            again->second.inst == finding->second.inst)
            return true;
    }
    return false;
}

typedef enum outcome { GOES_ON, DIES_OUT, ARRIVES } outcome;

static outcome follow(wsh_tracing *tracing, const wsh_lead *lead, const wsh_check_finding *finding) {
    wsh_walk *walk = tracing->walk;
    const uint32_t leg = lead->start.leg, count = wsh_leg_block(walk, leg)->instruction_count;
    const wsh_site *first = site_of(&finding->first);
    wsh_hazards_copy(tracing->now, lead->hazards);
    for (uint32_t i = lead->start.index; i < count; i++) {
        const wsh_site *site = &walk->sites[leg][i];
        if (!spend(walk->walker, 1)) return DIES_OUT;
        if (is_made_again(tracing, site, finding)) return ARRIVES;
        // A path that comes to the first instruction again ends with a shorter one.
        if (site == first && (lead->parent != WSH_NO_INDEX || i != lead->start.index)) return DIES_OUT;
    }
    return !walk->routes.legs[leg].forgets && wsh_hazards_hold(tracing->now, first) ? GOES_ON : DIES_OUT;
}

// Counts the turns up to a lead, and writes them backwards from `end` unless that is null.
static size_t list_turns(const wsh_tracing *tracing, uint32_t last, wsh_turn *end) {
    const wsh_lead *leads = tracing->leads.items;
    uint64_t destination = 0;
    size_t count = 0;
    for (uint32_t index = last; index != WSH_NO_INDEX; index = leads[index].parent) {
        const uint32_t leg = leads[index].start.leg;
        const wsh_basic_block *block = wsh_leg_block(tracing->walk, leg);
        if (!block->instruction_count) continue;
        const wsh_placed *exit =
            wsh_placed_at(tracing->walk, (wsh_station){leg, block->instruction_count - 1});
        const wsh_inst *inst = &exit->description->site.inst;
        if (index != last && wsh_trait(inst, branch)) {
            const bool is_taken = destination != exit->address + inst->size || !wsh_trait(inst, conditional);
            if (end) *--end = (wsh_turn){inst, exit->address, destination, is_taken};
            count++;
        }
        destination = block->address;
    }
    return count;
}

static bool write_path(const wsh_tracing *tracing, uint32_t last, wsh_finding_path *path) {
    path->is_traced = true;
    path->turn_count = list_turns(tracing, last, NULL);
    wsh_turn *turns =
        wsh_arena_take(&tracing->walk->walker->graph.arena, (path->turn_count + 1) * sizeof *turns);
    if (turns) list_turns(tracing, last, turns + path->turn_count);
    path->turns = turns;
    return turns;
}

static bool start_search(wsh_tracing *tracing, const wsh_site *first, const wsh_hazards *hazards) {
    wsh_walk *walk = tracing->walk;
    if (!tracing->latest) {
        tracing->latest = wsh_arena_take(&walk->arena, walk->routes.arcs.count * sizeof(uint32_t));
        tracing->now = wsh_arena_take(&walk->arena, sizeof(wsh_hazards));
        tracing->spare = wsh_arena_take(&walk->arena, sizeof(wsh_hazards));
    }
    if (!tracing->latest || !tracing->now || !tracing->spare) return false;
    tracing->count = 0;
    wsh_hazards_copy(tracing->now, hazards);
    wsh_hazards_keep_modes(tracing->now);
    // Looking at a leg costs far less than checking an instruction.
    if (!spend(walk->walker, walk->routes.arcs.count / 32)) return true;
    for (uint32_t leg = 0; leg < walk->routes.arcs.count; leg++) {
        const uint32_t index = index_in(walk, leg, first);
        if (index != WSH_NO_INDEX && !add_lead(tracing, (wsh_station){leg, index}, WSH_NO_INDEX))
            return false;
    }
    return true;
}

bool wsh_trace_finding(wsh_tracing *tracing, const wsh_check_finding *finding, wsh_station second,
                       const wsh_hazards *hazards, wsh_finding_path *path) {
    const wsh_digraph *arcs = &tracing->walk->routes.arcs;
    const wsh_site *first = site_of(&finding->first);
    const uint32_t index = index_in(tracing->walk, second.leg, first);
    // A rule of one instruction holds without a path.
    path->is_traced = index < second.index || (index == second.index && !wsh_hazards_hold(hazards, first));
    if (path->is_traced) return true;
    if (!start_search(tracing, first, hazards)) return false;
    for (uint32_t next = 0; next < tracing->count; next++) {
        const wsh_lead lead = tracing->leads.items[next];
        const outcome reached = follow(tracing, &lead, finding);
        if (reached == ARRIVES) return write_path(tracing, next, path);
        const uint32_t leg = lead.start.leg;
        for (uint32_t arc = arcs->starts[leg]; reached == GOES_ON && arc < arcs->starts[leg + 1]; arc++)
            if (!add_lead(tracing, (wsh_station){arcs->targets[arc], 0}, next)) return false;
    }
    return true;
}

void wsh_tracing_free(wsh_tracing *tracing) { WSH_RELEASE(tracing->leads); }
