// The work-groups of a cluster take turns on one core, in the order of their ranks. Each runs until all its
// waves wait or have ended, or until it has had a long turn, in case it is spinning on another's flag.
#include "runtime/schedule.h"

#include "emu/memory/barrier.h"
#include "runtime/printf/buffered.h"

enum { LONGEST_TURN = 1 << 16 };

// Each keeps its own place in a group, and those who watch it.
static void trade_contents(wsh_wave *a, wsh_wave *b) {
    wsh_wave old_a = *a, old_b = *b;
    *a = old_b;
    *b = old_a;
    a->group = old_a.group;
    b->group = old_b.group;
    a->observers = old_a.observers;
    b->observers = old_b.observers;
}

void wsh_core_swap_in(wsh_core *core, unsigned rank) {
    unsigned old_rank = wsh_core_rank(core);
    if (rank == old_rank) return;
    wsh_parked_group *leaving = &core->parked[old_rank], *coming = &core->parked[rank];
    for (unsigned i = 0; i < core->wave_count; i++) {
        trade_contents(core->waves[i], leaving->waves[i]);
        trade_contents(core->waves[i], coming->waves[i]);
    }
    leaving->turns = core->progress.turns;
    core->progress.turns = coming->turns;
    core->progress.group_index = core->progress.group_index - old_rank + rank;
}

void wsh_core_announce(const wsh_core *core, const wsh_abi *abi, bool is_new) {
    wsh_resident group = {core->progress.group_index, wsh_core_rank(core), is_new, &abi->initial,
                          core->waves};
    if (core->hook.entered) core->hook.entered(core->hook.context, &group);
}

static void give_turn(wsh_core *core, const wsh_abi *abi, wsh_cluster cluster, unsigned rank) {
    wsh_progress *progress = &core->progress;
    bool is_new = !(progress->started >> rank & 1);
    wsh_core_swap_in(core, rank);
    if (is_new) wsh_abi_start_group(abi, core->waves, progress->group_index);
    wsh_barriers_take_turn(core->waves[0]->group, cluster, rank);
    if (is_new)
        wsh_turns_start(&progress->turns, abi->order, wsh_random_at(abi->seed, progress->group_index),
                        &core->stretches, core->waves);
    else if (progress->stalled >> rank & 1)
        wsh_turns_resume(&progress->turns, &core->stretches, core->waves);
    progress->started |= 1U << rank;
    progress->turn_end = cluster.size > 1 ? progress->steps + LONGEST_TURN : UINT64_MAX;
    progress->gives_way = false;
    wsh_core_announce(core, abi, is_new);
}

void wsh_core_start_cluster(wsh_core *core, const wsh_abi *abi, uint64_t cluster_index) {
    wsh_progress *progress = &core->progress;
    wsh_core_swap_in(core, 0);
    progress->group_index = cluster_index * abi->cluster_groups;
    progress->started = progress->stalled = progress->ended = 0;
    if (abi->printf_buffer) progress->printed_before = wsh_printf_buffer_used(abi->printf_buffer);
    give_turn(core, abi, wsh_cluster_of(abi->cluster_groups), 0);
}

bool wsh_core_next_group(wsh_core *core, const wsh_abi *abi) {
    if (!core->parked_count) return false;
    wsh_progress *progress = &core->progress;
    const wsh_barriers *barriers = &core->waves[0]->group->barriers;
    unsigned rank = wsh_core_rank(core);
    progress->stalled = wsh_deposit(progress->stalled, rank, 1, wsh_core_is_stalled(core));
    progress->ended = wsh_deposit(progress->ended, rank, 1, !barriers->group.members);
    unsigned alive = wsh_ones(core->parked_count) & ~progress->ended,
             ready = alive & (~progress->stalled | barriers->cluster.unaware),
             later = ready & ~wsh_ones(rank + 1);
    give_turn(core, abi, barriers->cluster, __builtin_ctz(later ? later : ready ? ready : alive));
    return ready;
}
