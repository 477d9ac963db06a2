#include "check/flow/needless.h"

enum { IS_IDLE = 1 << 0, IS_COVERED = 1 << 1, IS_RELIED_ON = 1 << 2 };

// A trial gives up past these.
enum { MOST_STEPS = 48, MOST_FORKS = 4 };

typedef struct wsh_trial {
    wsh_station station;
    wsh_hazards with, without;
} wsh_trial;

static wsh_routine *root_of(const wsh_walk *walk) { return &walk->walker->graph.routines.items[walk->root]; }

// All that is under way must be known, which it is not in a function that others call.
static bool knows_all(const wsh_walk *walk) {
    const wsh_routine *routines = walk->walker->graph.routines.items, *root = root_of(walk);
    for (uint32_t leg = 0; leg < walk->routes.arcs.count; leg++)
        if (walk->routes.legs[leg].forgets || routines[walk->routes.legs[leg].routine].has_gap) return false;
    return root->function.kernel || !(root->has_return || root->is_fragment);
}

bool wsh_needless_start(wsh_needless *needless, wsh_walk *walk) {
    *needless = (wsh_needless){.walk = walk};
    if (!knows_all(walk)) return true;
    needless->verdicts = wsh_arena_take(&walk->arena, root_of(walk)->function.instruction_count + 1);
    needless->trials = wsh_arena_take(&walk->arena, (MOST_FORKS + 1) * sizeof(wsh_trial));
    return needless->verdicts && needless->trials;
}

static bool is_arithmetic(const wsh_site *site) {
    const wsh_opcode_id id = wsh_site_opcode(site);
    if (site->traits & (WSH_IS_GETREG | WSH_IS_SETREG | WSH_IS_MESSAGE) ||
        id == WSH_OP_s_get_shader_cycles_u64)
        return false;
    return site->traits & (WSH_IS_VALU | WSH_IS_MATRIX | WSH_IS_SALU) ||
           site->instruction_class == WSH_CLASS_BRANCH || id == WSH_OP_s_nop || id == WSH_OP_s_delay_alu ||
           id == WSH_OP_s_set_vgpr_msb;
}

typedef struct attempt {
    wsh_needless *needless;
    bool is_idle;
    unsigned fork_count, steps, passed_count;
    const wsh_site *passed[MOST_STEPS]; // the waits of the root that it has met
} attempt;

static bool have_converged(const attempt *attempt, const wsh_trial *trial) {
    wsh_hazards *spare = &attempt->needless->trials[MOST_FORKS].with;
    wsh_hazards_copy(spare, &trial->with);
    return !wsh_hazards_join(spare, &trial->without);
}

static bool take_step(attempt *attempt, wsh_trial *trial, const wsh_site *site) {
    wsh_walk *walk = attempt->needless->walk;
    const bool is_wait = wsh_is_plain_wait(site);
    // Of two waits for the same thing, it is the second that is needless.
    if (!attempt->is_idle &&
        (is_wait ? wsh_waits_for_nothing(&walk->walker->probe, &trial->with, site) : !is_arithmetic(site)))
        return false;
    if (is_wait && walk->routes.legs[trial->station.leg].routine == walk->root)
        attempt->passed[attempt->passed_count++] = site;
    trial->station.index++;
    return !wsh_probe_step(walk->walker, &trial->without, site) &&
           !wsh_probe_step(walk->walker, &trial->with, site);
}

// The last trial goes on to the first successor, and new ones to the others.
static bool leave_leg(attempt *attempt) {
    const wsh_digraph *arcs = &attempt->needless->walk->routes.arcs;
    wsh_trial *trial = &attempt->needless->trials[attempt->fork_count - 1];
    const uint32_t first = arcs->starts[trial->station.leg],
                   count = arcs->starts[trial->station.leg + 1] - first;
    if (!count && attempt->is_idle) {
        attempt->fork_count--;
        return true;
    }
    if (!count || attempt->fork_count + count - 1 > MOST_FORKS) return false;
    attempt->fork_count += count - 1;
    for (uint32_t i = 0; i < count; i++) {
        trial[i].station = (wsh_station){arcs->targets[first + i], 0};
        if (i == 0) continue;
        wsh_hazards_copy(&trial[i].with, &trial->with);
        wsh_hazards_copy(&trial[i].without, &trial->without);
    }
    return true;
}

static bool holds_on_all_paths(attempt *attempt) {
    const wsh_walk *walk = attempt->needless->walk;
    for (bool may_converge = attempt->is_idle; attempt->fork_count; attempt->steps++) {
        wsh_trial *trial = &attempt->needless->trials[attempt->fork_count - 1];
        const wsh_station at = trial->station;
        if (attempt->steps == MOST_STEPS) return false;
        if (may_converge && have_converged(attempt, trial)) {
            attempt->fork_count--;
        } else if (at.index == wsh_leg_block(walk, at.leg)->instruction_count) {
            if (!leave_leg(attempt)) return false;
        } else {
            const wsh_site *site = &walk->sites[at.leg][at.index];
            if (!take_step(attempt, trial, site)) return false;
            may_converge |= wsh_is_plain_wait(site);
        }
    }
    return true;
}

void wsh_try_without_wait(wsh_needless *needless, wsh_station station, const wsh_hazards *hazards) {
    wsh_walk *walk = needless->walk;
    const wsh_site *wait = &walk->sites[station.leg][station.index];
    if (!needless->verdicts || walk->routes.legs[station.leg].routine != walk->root) return;
    wsh_trial *trial = needless->trials;
    trial->station = (wsh_station){station.leg, station.index + 1};
    wsh_hazards_copy(&trial->with, hazards);
    wsh_hazards_copy(&trial->without, hazards);

    // A rule that is off still makes a wait needed.
    wsh_checker *probe = &walk->walker->probe;
    probe->disabled = 0;
    attempt attempt = {
        .needless = needless, .is_idle = wsh_waits_for_nothing(probe, hazards, wait), .fork_count = 1};
    const bool is_needless =
        !wsh_probe_step(walk->walker, &trial->with, wait) && holds_on_all_paths(&attempt);
    if (!is_needless) return;

    // The waits that the trial met must stay, so that all which are reported can go together.
    const wsh_site *sites = root_of(walk)->sites;
    needless->verdicts[wait - sites] |= attempt.is_idle ? IS_IDLE : IS_COVERED;
    for (unsigned i = 0; i < attempt.passed_count; i++)
        needless->verdicts[attempt.passed[i] - sites] |= IS_RELIED_ON;
}

static bool is_reported(uint8_t verdict) { return verdict == IS_IDLE || verdict == IS_COVERED; }

bool wsh_keep_needless_waits(const wsh_needless *needless) {
    wsh_routine *root = root_of(needless->walk);
    if (!needless->verdicts || root->has_gap) return true;
    size_t count = 0;
    for (size_t i = 0; i < root->function.instruction_count; i++) count += is_reported(needless->verdicts[i]);
    wsh_needless_wait *waits =
        wsh_arena_take(&needless->walk->walker->graph.arena, (count + 1) * sizeof *waits);
    for (size_t i = 0; waits && i < root->function.instruction_count; i++) {
        const wsh_placed *wait = &root->instructions[i];
        if (is_reported(needless->verdicts[i]))
            waits[root->function.needless_wait_count++] = (wsh_needless_wait){
                &wait->description->site.inst, wait->address, needless->verdicts[i] == IS_IDLE};
    }
    root->function.needless_waits = waits;
    return waits;
}
