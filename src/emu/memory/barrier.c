// CDNA5 5.6. A barrier counts signals, and when there are as many as it has members it tells the waves that
// listen to it. s_barrier is a signal and a wait in one. In a group of one wave they all do nothing, except
// that of the cluster, whose members are work-groups.
#include "emu/memory/barrier.h"

static uint32_t bit_of(const wsh_wave *wave) { return 1U << wave->index_in_group; }

void wsh_barriers_start(wsh_group *group, unsigned named_count) {
    group->barriers = (wsh_barriers){
        .group.members = group->wave_count,
        .cluster = wsh_cluster_of(1),
        .named_count = WSH_MIN(named_count, (unsigned)WSH_MAX_NAMED_BARRIERS),
    };
    group->barriers_completed = 0;
}

void wsh_barriers_take_turn(wsh_group *group, wsh_cluster cluster, unsigned rank) {
    wsh_barriers *barriers = &group->barriers;
    if (cluster.unaware >> rank & 1) {
        barriers->cluster_complete = UINT32_MAX;
        barriers->waiting = 0;
    }
    cluster.unaware &= ~(1U << rank);
    barriers->cluster = cluster;
    barriers->rank = rank;
}

// Null for those that instructions ignore: the trap handler's, the null barrier, and any that the launch does
// not have.
static wsh_barrier *find(wsh_group *group, int id) {
    wsh_barriers *barriers = &group->barriers;
    if (id == WSH_CLUSTER_BARRIER) return barriers->cluster.size > 1 ? &barriers->cluster.barrier : NULL;
    if (group->wave_count == 1) return NULL;
    if (id == WSH_GROUP_BARRIER) return &barriers->group;
    return id > 0 && id <= (int)barriers->named_count ? &barriers->named[id - 1] : NULL;
}

static void complete_if_due(wsh_group *group, int id) {
    wsh_barriers *barriers = &group->barriers;
    wsh_barrier *barrier = find(group, id);
    if (!barrier || !barrier->signals || barrier->signals != barrier->members) return;
    barrier->signals = 0;
    barriers->waiting = 0;
    if (id == WSH_GROUP_BARRIER) {
        barriers->group_complete = UINT32_MAX;
        group->barriers_completed++;
        return;
    }
    if (id == WSH_CLUSTER_BARRIER) {
        barriers->cluster_complete = UINT32_MAX;
        barriers->cluster.unaware = wsh_ones(barriers->cluster.size) & ~(1U << barriers->rank);
        return;
    }
    for (unsigned wave = 0; wave < group->wave_count; wave++)
        if (barriers->joined[wave] == id) barriers->named_complete |= 1U << wave;
}

void wsh_barriers_end_wave(wsh_wave *wave) {
    wsh_barriers *barriers = &wave->group->barriers;
    barriers->ended |= bit_of(wave);
    bool was_last = --barriers->group.members == 0;
    barriers->cluster.barrier.members -= was_last;
    complete_if_due(wave->group, was_last ? WSH_CLUSTER_BARRIER : WSH_GROUP_BARRIER);
}

static void send_signal(wsh_group *group, int id) {
    wsh_barrier *barrier = find(group, id);
    if (barrier) barrier->signals++;
    complete_if_due(group, id);
}

// Any id from 0 up stands for the named barrier that the wave has joined.
static wsh_flow wait_for(wsh_wave *wave, int id) {
    wsh_barriers *barriers = &wave->group->barriers;
    if (!find(wave->group, id < 0 ? id : barriers->joined[wave->index_in_group])) return WSH_FLOW_NEXT;
    uint32_t *complete = id == WSH_GROUP_BARRIER     ? &barriers->group_complete
                         : id == WSH_CLUSTER_BARRIER ? &barriers->cluster_complete
                                                     : &barriers->named_complete;
    if (!(*complete & bit_of(wave))) {
        barriers->waiting |= bit_of(wave);
        return WSH_FLOW_WAIT;
    }
    *complete &= ~bit_of(wave);
    return WSH_FLOW_NEXT;
}

static wsh_flow meet(wsh_wave *wave) {
    wsh_barriers *barriers = &wave->group->barriers;
    if (!(barriers->arrived & bit_of(wave))) send_signal(wave->group, WSH_GROUP_BARRIER);
    wsh_flow flow = wait_for(wave, WSH_GROUP_BARRIER);
    barriers->arrived = wsh_deposit(barriers->arrived, wave->index_in_group, 1, flow == WSH_FLOW_WAIT);
    return flow;
}

static void leave(wsh_wave *wave) {
    uint8_t *joined = &wave->group->barriers.joined[wave->index_in_group];
    int id = *joined;
    wsh_barrier *barrier = find(wave->group, id);
    *joined = 0;
    wave->scc = barrier && --barrier->members == 0;
    complete_if_due(wave->group, id);
}

static uint32_t state_of(const wsh_barriers *barriers, const wsh_barrier *barrier) {
    enum { VALID = 1, MEMBERS = 4, SIGNALS = 16, NAMED_BLOCKS = 24 };
    if (!barrier) return 0;
    return VALID | (uint32_t)barrier->members << MEMBERS | (uint32_t)barrier->signals << SIGNALS |
           barriers->named_count / 4 << NAMED_BLOCKS;
}

// M0 can name only a named barrier.
int wsh_barrier_id(const wsh_wave *wave, const wsh_op *op) {
    uint32_t value = wsh_read_operand(wave, &op->operands[WSH_SRC0], 0);
    return op->operands[WSH_SRC0].kind == WSH_SCALAR ? (int)wsh_extract(value, 0, 5) : (int16_t)value;
}

// The number of members that M0 gives it too, or 0.
static unsigned members_given(const wsh_wave *wave, const wsh_op *op) {
    const wsh_operand *operand = &op->operands[WSH_SRC0];
    return operand->kind == WSH_SCALAR ? wsh_extract(wsh_read_operand(wave, operand, 0), 16, 7) : 0;
}

static wsh_flow run_barrier(wsh_wave *wave, const wsh_op *op) {
    wsh_barrier_trait action = wsh_trait(&op->inst, barrier);
    if (action == WSH_BARRIER_meet) return meet(wave);

    int id = wsh_barrier_id(wave, op);
    unsigned members = members_given(wave, op);
    wsh_group *group = wave->group;
    wsh_barrier *barrier = find(group, id);
    switch (action) {
    case WSH_BARRIER_wait: return wait_for(wave, id);
    case WSH_BARRIER_leave: leave(wave); break;
    case WSH_BARRIER_state:
        wave->scalars[op->operands[WSH_DST].index] = state_of(&group->barriers, barrier);
        break;
    case WSH_BARRIER_join:
        if (id == 0 || (id > 0 && barrier)) group->barriers.joined[wave->index_in_group] = id;
        break;
    case WSH_BARRIER_init:
        if (id > 0 && barrier) *barrier = (wsh_barrier){.members = members ? members : barrier->members};
        break;
    default:
        if (barrier && members) barrier->members = members;
        if (barrier && action == WSH_BARRIER_signal_first) wave->scc = barrier->signals == 0;
        send_signal(group, id);
    }
    return WSH_FLOW_NEXT;
}

static bool names_cluster(const wsh_wave *wave, const wsh_op *op) {
    return wsh_is_in_cluster(wave) && wsh_barrier_id(wave, op) == WSH_CLUSTER_BARRIER;
}

void wsh_prepare_barrier(wsh_op *op) {
    wsh_barrier_trait action = wsh_trait(&op->inst, barrier);
    op->run = run_barrier;
    if (action == WSH_BARRIER_signal_first || action == WSH_BARRIER_leave) op->implicit = WSH_WRITES_SCC;
    if (action == WSH_BARRIER_signal_first)
        wsh_assume_when(
            op,
            "it works on the cluster's barrier as on the group's; the manual both describes and forbids that",
            names_cluster);
}
