// The barriers of a work-group and of its cluster.
#ifndef WSH_EMU_MEMORY_BARRIER_H
#define WSH_EMU_MEMORY_BARRIER_H

#include "emu/op.h"
#include "isa/hwreg.h"

WSH_INLINE wsh_cluster wsh_cluster_of(unsigned size) { return (wsh_cluster){size, .barrier.members = size}; }

// Makes them ready for the group's `wave_count` waves to start, in no cluster.
void wsh_barriers_start(wsh_group *group, unsigned named_count);

// Gives the group its cluster, as the group before has left it.
void wsh_barriers_take_turn(wsh_group *group, wsh_cluster cluster, unsigned rank);

// The others no longer wait for a wave that has ended.
void wsh_barriers_end_wave(wsh_wave *wave);

enum { WSH_GROUP_BARRIER = -1, WSH_CLUSTER_BARRIER = -3 }; // named barriers count from 1

// The barrier that an instruction other than s_barrier names.
int wsh_barrier_id(const wsh_wave *wave, const wsh_op *op);

void wsh_prepare_barrier(wsh_op *op);

// These ask the wave's own register, so that they hold for a clone too.
WSH_INLINE bool wsh_is_in_cluster(const wsh_wave *wave) {
    return wsh_extract(wave->hardware_registers[WSH_HWREG_IB_STS2], WSH_IB_STS2_CLUSTER_ID, 4);
}

// Whether the mask of a multicast names some groups of the wave's cluster, but not its own.
WSH_INLINE bool wsh_mask_leaves_out(const wsh_wave *wave, uint16_t mask) {
    unsigned rank = wsh_extract(wave->hardware_registers[WSH_HWREG_IB_STS2], WSH_IB_STS2_RANK, 4);
    return wsh_is_in_cluster(wave) && mask && !(mask >> rank & 1);
}

#endif
