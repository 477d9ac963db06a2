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

typedef struct wsh_descriptor {
    uint64_t base, records;
    uint64_t offset_mask; // offsets wrap around within these bits
    uint32_t stride;
    unsigned type;  // 0, unless it describes an image
    bool adds_lane; // to the index
    bool swizzled;
    unsigned element_size, index_stride; // of the swizzle
    bool unbound;                        // it has no format: loads give zero and stores are dropped
    unsigned checks;
    wsh_buffer_format format;
} wsh_descriptor;

// The descriptor in the op's scalar operand, with the checks that hold for that op.
wsh_descriptor wsh_read_descriptor(const wsh_wave *wave, const wsh_memory_op *op);

uint64_t wsh_scalar_buffer_size(const wsh_target *target, const wsh_descriptor *descriptor);

// The descriptor through which a kernel reaches its scratch.
void wsh_scratch_descriptor(const wsh_target *target, uint32_t words[4]);

#endif
