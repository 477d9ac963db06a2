// Where a matrix lies in registers. One formula serves every operand of every generation.
//
// An operand is a set of lines: the rows of A, of its index and of its scales, and the columns of everything
// else. Neighbouring lines lie in neighbouring lanes. The elements along a line are dealt out, a run at a
// time, to the groups of lanes in turn, and each lane packs what it is dealt from its lowest bit up.
// Every count here is a power of two.
#ifndef WSH_EMU_MATRIX_LAYOUT_H
#define WSH_EMU_MATRIX_LAYOUT_H

#include "base/bits.h"
#include "isa/traits.h"

// Reading from lane ((lane + rotate) & ~clear) | set: the broadcasts of cbsz, abid and blgp.
typedef struct wsh_lane_map {
    uint8_t rotate, clear, set;
} wsh_lane_map;

typedef struct wsh_layout {
    uint8_t lines, length; // of one block
    uint8_t span;          // lines side by side; further ones follow in later registers
    uint8_t blocks_beside; // blocks side by side within a group; further ones follow on along the line
    uint8_t run, groups;
    bool crossed;   // four groups are dealt to in the order 0, 2, 1, 3
    uint8_t copies; // of the whole, each `span` lanes on
    uint8_t pitch;  // bits from one element to the next in a lane; the one count that may be 6
    uint8_t first_lane, first_bit;
    wsh_lane_map map;
} wsh_layout;

// The `slot`th element that a lane holds.
typedef struct wsh_seat {
    unsigned lane, slot;
} wsh_seat;

// value / count and value % count. A division would cost more than all the rest of the formula.
WSH_INLINE unsigned wsh_over(unsigned value, unsigned count) { return value >> __builtin_ctz(count); }
WSH_INLINE unsigned wsh_within(unsigned value, unsigned count) { return value & (count - 1); }

// Before the lane map, and of the first copy.
WSH_INLINE wsh_seat wsh_layout_seat(const wsh_layout *layout, unsigned block, unsigned line,
                                    unsigned position) {
    position += layout->length * (wsh_over(line, layout->span) + wsh_over(block, layout->blocks_beside));
    unsigned turn = wsh_over(position, layout->run), group = wsh_within(turn, layout->groups);
    if (layout->crossed) group = group / 2 + group % 2 * 2;
    unsigned beside = wsh_within(block, layout->blocks_beside) + layout->blocks_beside * group;
    return (wsh_seat){layout->first_lane + wsh_within(line, layout->span) + layout->span * beside,
                      wsh_over(turn, layout->groups) * layout->run + wsh_within(position, layout->run)};
}

WSH_INLINE unsigned wsh_layout_lane(const wsh_layout *layout, unsigned lane) {
    return ((lane + layout->map.rotate) % 64 & ~layout->map.clear) | layout->map.set;
}

WSH_INLINE bool wsh_layout_moves_lanes(const wsh_layout *layout) {
    return layout->map.rotate || layout->map.clear;
}

// Counted through all the lane's registers.
WSH_INLINE unsigned wsh_layout_bit(const wsh_layout *layout, unsigned slot) {
    return layout->first_bit + slot * layout->pitch;
}

// The elements that one lane holds.
WSH_INLINE unsigned wsh_layout_slots(const wsh_layout *layout, unsigned blocks) {
    return wsh_layout_seat(layout, blocks - 1, layout->lines - 1, layout->length - 1).slot + 1;
}

// The layouts before any modifier. `bits` is the width of an element. A sparse A's line is its stored values,
// and its index has a 2-bit element for each of them.
wsh_layout wsh_layout_of_a(const wsh_target *target, const wsh_traits *form, unsigned bits);
wsh_layout wsh_layout_of_b(const wsh_target *target, const wsh_traits *form, unsigned bits);
wsh_layout wsh_layout_of_result(const wsh_target *target, const wsh_traits *form, unsigned bits);
wsh_layout wsh_layout_of_index(const wsh_traits *form, const wsh_layout *a);
wsh_layout wsh_layout_of_scales(const wsh_traits *form, unsigned lines);

#endif
