// Which bits of its registers one op of a sequence takes in, and which it is sure to replace.
#ifndef WSH_EXPLORE_USAGE_H
#define WSH_EXPLORE_USAGE_H

#include "explore/edges.h"
#include "explore/sequence.h"

enum { WSH_LARGEST_FILE = 1024 };

// A set of half registers.
typedef struct wsh_reg_set {
    uint8_t halves[WSH_REG_MODE + 1][WSH_LARGEST_FILE];
} wsh_reg_set;

wsh_reg_part wsh_part_for(unsigned halves);
void wsh_reg_set_add(wsh_reg_set *set, wsh_reg reg);
bool wsh_reg_set_meets(const wsh_reg_set *set, wsh_reg reg);

WSH_INLINE bool wsh_is_mask(wsh_use use) { return wsh_packing_of(use.type).element_bits == 1; }

WSH_INLINE bool wsh_is_exec(wsh_reg reg) {
    return reg.file == WSH_REG_SCALAR && reg.index / 2 == WSH_SLOT_EXEC / 2;
}

// A register of the op's footprint as the op sees it: to the scalar unit, a lane mask is a number.
wsh_use wsh_use_by(const wsh_op *op, wsh_use use);

// The same for one of its reads. Of a 16-bit value it gives the half, so that a search puts its values there.
wsh_use wsh_read_by(const wsh_op *op, const wsh_footprint *footprint, unsigned index);

// Adds the halves in which the op leaves nothing of what was there.
void wsh_add_replaced(wsh_reg_set *set, const wsh_footprint *footprint, bool lanes_may_be_off);

// Whether each lane can try an input of its own. If so, `masks` has the registers with a bit for each lane.
bool wsh_lanes_are_independent(wsh_sequence *const *sequences, size_t count, wsh_reg_set *masks);

#endif
