// Buffer descriptors (V#), in the same terms for every generation.
#ifndef WSH_EMU_MEMORY_BUFFER_H
#define WSH_EMU_MEMORY_BUFFER_H

#include "emu/memory/access.h"

// What a lane's access must stay within: any of these, or none.
enum {
    WSH_CHECK_INDEX = 1 << 0,  // index < num_records
    WSH_CHECK_RECORD = 1 << 1, // the offset is within the stride
    WSH_CHECK_OFFSET = 1 << 2, // the offset is within num_records bytes
    WSH_CHECK_TOTAL = 1 << 3,  // index * stride + offset is within num_records bytes
    WSH_CHECK_ALWAYS_FAILS = 1 << 4,
};

// Rules in which RDNA departs from its manuals. Their one source is rocjitsu, AMD's emulator, which reports
// them from gfx1030, gfx1100 and gfx1201.
enum {
    WSH_UNBOUND_DESPITE_LANE = 1 << 0, // format 0 unbinds a descriptor even with ADD_TID
    WSH_INDEX_REPLACES_LANE = 1 << 1,  // idxen turns ADD_TID off
    WSH_SWIZZLE_NEEDS_INDEX = 1 << 2,  // from idxen or ADD_TID
    WSH_SCALAR_OFFSET_LINEAR = 1 << 3, // it is added after the swizzle
};

typedef struct wsh_descriptor {
    uint64_t base, records;
    uint64_t offset_mask; // offsets wrap around within these bits
    uint32_t stride;
    unsigned type;  // 0, unless it describes an image
    bool adds_lane; // to the index
    bool swizzled, swizzles_scalar_offset;
    unsigned element_size, index_stride; // of the swizzle
    bool unbound;                        // it has no format: loads give zero and stores are dropped
    unsigned checks;
    bool checks_last_byte; // of each dword, atomic or formatted element; otherwise, the first
    unsigned departures;   // those that have changed how it is read
    wsh_buffer_format format;
} wsh_descriptor;

// The descriptor in the op's scalar operand, with the checks that hold for that op.
wsh_descriptor wsh_read_descriptor(const wsh_wave *wave, const wsh_memory_op *op);

// As wsh_plan_access, which calls it once it has chosen the active lanes.
bool wsh_plan_buffer_access(const wsh_wave *wave, const wsh_memory_op *op, wsh_access_plan *plan,
                            wsh_diag *fault);

// The departures that a target has; and whether the op would reach other bytes if it kept to the manual in
// one.
unsigned wsh_buffer_departures(const wsh_target *target);
bool wsh_departure_decides(const wsh_wave *wave, const wsh_memory_op *op, unsigned departure);

uint64_t wsh_scalar_buffer_size(const wsh_target *target, const wsh_descriptor *descriptor);

#endif
