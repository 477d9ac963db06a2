// The ISA tables as C sees them. The generator writes isa_ids.h and the data from the text in this folder.
#ifndef WSH_ISA_ISA_H
#define WSH_ISA_ISA_H

#include "base/text.h"
#include "isa_ids.h" // WSH_HAS_vopd, WSH_OP_v_add_f32, WSH_GROUP_valu, WSH_FIELD_clamp

#include <wavesh/target.h>

struct wsh_target {
    const char *name, *family, *aliases;
    uint8_t wave_size;
    uint8_t sgpr_count;
    uint16_t vgpr_count; // 256, or 1024 with gfx1250's high bits
    uint16_t agpr_count;
    uint32_t lds_size;  // the most that one work-group can have, in bytes
    uint32_t lds_block; // it is allocated in multiples of this
    uint16_t wave_slots, sgpr_file, vgpr_file, vgpr_granule; // of a SIMD: see generations.txt
    const bool *features;                                    // by wsh_feature
    uint8_t generation;                                      // its row of generations.txt, counting from 0
    uint8_t elf_machine;
    uint8_t generic_machine; // that of the generic processor whose code it runs, or else its own
    bool has_default_wave_size, stands_for_generation;
};

#define wsh_has(target, feature) ((target)->features[WSH_HAS_##feature])

static inline bool wsh_runs_code_for(const wsh_target *target, const wsh_target *built_for) {
    return built_for->elf_machine == target->elf_machine || built_for->elf_machine == target->generic_machine;
}

// For tables whose rows each name the feature that they need.
enum { WSH_ON_ALL = WSH_FEATURE_COUNT };

static inline bool wsh_meets(const wsh_target *target, unsigned feature) {
    return feature == WSH_ON_ALL || target->features[feature];
}

// A name for a number, on the targets with a feature. A null name ends a list, and where a number has two
// names the first is printed.
typedef struct wsh_named {
    const char *name;
    uint16_t value, feature;
} wsh_named;

// One instruction across all generations. Its id is its newest name in LLVM.
typedef struct wsh_opcode {
    wsh_opcode_id id;
    wsh_opcode_group group; // as its table says: salu, valu, matrix, smem, ds, flat ...
    const char *name;       // the id as text
    wsh_opcode_id plain;    // what it executes as: its id, but v_mul_f32 for v_dual_mul_f32
} wsh_opcode;

extern const wsh_opcode wsh_opcodes[WSH_OPCODE_COUNT];

// What an opcode is on some generations.
typedef struct wsh_variant wsh_variant;
typedef struct wsh_format wsh_format;

// Null where the target lacks the opcode.
const wsh_variant *wsh_variant_of(const wsh_target *target, wsh_opcode_id id);

const char *wsh_variant_mnemonic(const wsh_variant *variant);
const char *wsh_variant_signature(const wsh_variant *variant); // as in its row: "f32 <- f32 f32"

#endif
