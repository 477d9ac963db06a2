// The ISA tables as C sees them. The generator writes isa_ids.h and the data from the text in this folder.
#ifndef WSH_ISA_ISA_H
#define WSH_ISA_ISA_H

#include "base/text.h"
#include "isa_ids.h" // wsh_feature (WSH_HAS_vopd), wsh_opcode_id (WSH_OP_v_add_f32), wsh_field_id (WSH_FIELD_clamp)

#include <wavesh/target.h>

struct wsh_target {
    const char *name;
    uint8_t wave_size;
    uint8_t sgpr_count;
    uint16_t vgpr_count; // 256, or 1024 with gfx1250's high bits
    uint16_t agpr_count;
    uint32_t lds_size;    // the most that one work-group can have, in bytes
    const bool *features; // by wsh_feature
};

#define wsh_has(target, feature) ((target)->features[WSH_HAS_##feature])

// One instruction across all generations. Its id is its newest name in LLVM.
typedef struct wsh_opcode {
    wsh_opcode_id id;
    const char *name; // the id as text
} wsh_opcode;

typedef struct wsh_format wsh_format;

#endif
