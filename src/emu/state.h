// The state of a wave and of its work-group.
#ifndef WSH_EMU_STATE_H
#define WSH_EMU_STATE_H

#include "base/bits.h"
#include "emu/caveat.h"
#include "emu/engine.h"
#include "isa/isa.h"
#include "isa/operand.h"

#include <stdatomic.h>
#include <string.h>
#include <wavesh/wave.h>

typedef struct wsh_memory wsh_memory;
typedef struct wsh_observer wsh_observer;
typedef struct wsh_interrupt_handler wsh_interrupt_handler;

// The lowest bit of each field of the MODE register.
enum {
    WSH_MODE_ROUND_32 = 0,
    WSH_MODE_ROUND_16_64 = 2,
    WSH_MODE_DENORM_32 = 4, // bit 0 keeps denormal inputs, bit 1 denormal results
    WSH_MODE_DENORM_16_64 = 6,
    WSH_MODE_DX10_CLAMP = 8,
    WSH_MODE_IEEE = 9,
    WSH_MODE_EXCP_EN = 12,
    WSH_MODE_VGPR_MSB = 12,
    WSH_MODE_FP16_OVFL = 23,
    WSH_MODE_REPLAY = 25,
    WSH_MODE_GPR_IDX_EN = 27,
    WSH_MODE_VSKIP = 28,
    WSH_MODE_CSP = 29, // the depth of the stack of forks
};

typedef enum wsh_bias_slot {
    WSH_BIAS_SRC0,
    WSH_BIAS_SRC1,
    WSH_BIAS_SRC2,
    WSH_BIAS_DST,
    WSH_BIAS_COUNT
} wsh_bias_slot;

// The state that instructions are specialised for when they are prepared, so that none tests it as it runs.
// An instruction that changes it returns WSH_FLOW_JUMP.
typedef struct wsh_context {
    uint32_t mode;
    // Added to VGPR numbers: gfx1250's high bits, and the indexing mode of gfx8 and gfx9.
    uint16_t vgpr_bias[WSH_BIAS_COUNT];
    uint32_t
        sram_ecc; // then a 16-bit load clears the other half of its register; a word, to leave no padding
} wsh_context;

WSH_INLINE bool wsh_same_context(const wsh_context *a, const wsh_context *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

enum { WSH_MAX_GROUP_WAVES = 32, WSH_MAX_NAMED_BARRIERS = 16, WSH_MAX_CLUSTER_GROUPS = 16 };

typedef struct wsh_barrier {
    uint8_t members, signals;
} wsh_barrier;

// What the groups of a cluster share. They take turns, and each hands this on to the next. A group that is in
// no cluster counts as a cluster of one.
typedef struct wsh_cluster {
    uint8_t size;
    wsh_barrier barrier; // its members are the groups that have not ended
    uint16_t unaware;    // a bit for each group that has not had a turn since the barrier completed
} wsh_cluster;

// Each mask has a bit for each wave of the group.
typedef struct wsh_barriers {
    wsh_barrier group, named[WSH_MAX_NAMED_BARRIERS];
    wsh_cluster cluster;
    unsigned rank; // of the group in its cluster
    unsigned named_count;
    uint8_t joined[WSH_MAX_GROUP_WAVES]; // the named barrier that each wave listens to, from 1
    uint32_t group_complete, named_complete,
        cluster_complete; // the barrier has completed since the wave last waited
    uint32_t arrived;     // the wave has signalled at the s_barrier where it stands
    uint32_t waiting, ended;
} wsh_barriers;

typedef struct wsh_group {
    uint8_t *lds;                   // null until it is first used
    uint32_t lds_size, lds_request; // the hardware rounds the request up to whole blocks
    uint32_t id[3];
    unsigned wave_count;
    uint64_t barriers_completed; // how often all its waves have met
    wsh_barriers barriers;
} wsh_group;

// The apertures through which a flat address reaches LDS and scratch. Each is 4 GiB long, but gfx1250 knows a
// scratch address by its top six bits alone.
#define WSH_SHARED_APERTURE UINT64_C(0x1000000000000)
#define WSH_PRIVATE_APERTURE UINT64_C(0x2000000000000000)

// Where a buffer descriptor finds the scratch of the wave that uses it, swizzled as on the hardware.
#define WSH_SCRATCH_WINDOW UINT64_C(0x7f0000000000)

enum { WSH_LONE_SCRATCH_SIZE = 8192 }; // for each lane of a wave that belongs to no kernel

enum {
    WSH_MAX_SCALAR_DWORDS = 16,
    WSH_SLOT_DISCARD = WSH_SLOT_NULL + WSH_MAX_SCALAR_DWORDS, // takes writes to null, which so stays zero
    WSH_SLOT_COUNT = WSH_SLOT_DISCARD + WSH_MAX_SCALAR_DWORDS,
};

struct wsh_wave {
    const wsh_target *target;
    unsigned lanes;
    wsh_engine engine;

    uint32_t *vectors; // the VGPRs and then the AGPRs, `lanes` words each, aligned to 64 bytes
    uint32_t scalars[WSH_SLOT_COUNT];
    bool scc;
    wsh_context context;
    uint32_t hardware_registers[64]; // what s_setreg stored in those other than MODE, by id
    uint64_t pc;                     // stale while an instruction runs: use its own address
    uint64_t steps;

    wsh_memory *memory;
    wsh_group *group; // its own, or that of the first wave of its work-group
    wsh_group own_group;
    unsigned index_in_group;
    uint8_t *scratch;      // each lane's private bytes, one lane after another; null until first used
    uint32_t scratch_size; // for one lane

    const wsh_interrupt_handler *host; // may be null

    struct wsh_op *last_op; // of wsh_wave_exec, which scripts call with one instruction again and again

    wsh_caveat_log run_caveats; // of wsh_wave_run

    wsh_observer *observers;
    bool pause_asked; // by an observer, at the last instruction of a wsh_code_run
    wsh_diag fault;   // why the last WSH_FLOW_FAULT
};

// Zeroes the scalar state and the first `vgprs` VGPRs and `agprs` AGPRs, and turns all lanes on.
void wsh_wave_reset(wsh_wave *wave, unsigned vgprs, unsigned agprs);

WSH_INLINE size_t wsh_vector_bytes(const wsh_target *target) {
    return sizeof(uint32_t) * target->wave_size * (target->vgpr_count + target->agpr_count);
}

WSH_INLINE size_t wsh_scratch_bytes(const wsh_wave *wave) { return (size_t)wave->scratch_size * wave->lanes; }

// The group's LDS and the wave's scratch, made on first use; null when memory is short.
uint8_t *wsh_lds(wsh_wave *wave);
uint8_t *wsh_scratch(wsh_wave *wave);

uint32_t wsh_default_mode(const wsh_target *target);

// Sets MODE and the context that follows from it. While wsh_indexes_vgprs, that depends on M0 as well, so a
// write to M0 must be followed by this.
void wsh_set_mode(wsh_wave *wave, uint32_t mode);

WSH_INLINE bool wsh_indexes_vgprs(const wsh_target *target, uint32_t mode) {
    return wsh_has(target, mode_gpr_idx) && mode >> WSH_MODE_GPR_IDX_EN & 1;
}

// The register of an operand, with 0 dwords where it is none.
wsh_reg wsh_operand_reg(wsh_operand operand);

enum { WSH_LOW_HALF = 1, WSH_HIGH_HALF = 2, WSH_BOTH_HALVES = 3 };

WSH_INLINE unsigned wsh_halves_of(wsh_reg reg) {
    return reg.part == WSH_REG_WHOLE  ? WSH_BOTH_HALVES
           : reg.part == WSH_REG_HIGH ? WSH_HIGH_HALF
                                      : WSH_LOW_HALF;
}

// Where a VGPR or AGPR operand starts in `vectors`.
WSH_INLINE uint32_t wsh_vector_offset(const wsh_target *target, wsh_operand operand) {
    return (operand.index + (operand.kind == WSH_AGPR ? target->vgpr_count : 0U)) * target->wave_size;
}

// The words of a VGPR or AGPR operand: every lane of its first register, then of the next.
WSH_INLINE uint32_t *wsh_vector_words(const wsh_wave *wave, wsh_operand operand) {
    return wave->vectors + wsh_vector_offset(wave->target, operand);
}

// The same for a register that has lanes.
WSH_INLINE uint32_t *wsh_reg_words(const wsh_wave *wave, wsh_reg reg) {
    wsh_operand_kind kind = reg.file == WSH_REG_AGPR ? WSH_AGPR : WSH_VGPR;
    return wsh_vector_words(wave, (wsh_operand){.kind = kind, .index = reg.index});
}

WSH_INLINE uint64_t wsh_get_pair(const wsh_wave *wave, unsigned slot) {
    return wave->scalars[slot] | (uint64_t)wave->scalars[slot + 1] << 32;
}

WSH_INLINE void wsh_set_pair(wsh_wave *wave, unsigned slot, uint64_t value) {
    wave->scalars[slot] = (uint32_t)value;
    wave->scalars[slot + 1] = (uint32_t)(value >> 32);
}

// A bit for each lane. In wave32 the next register is left alone.
WSH_INLINE uint64_t wsh_get_mask(const wsh_wave *wave, unsigned slot) {
    return wave->lanes == 64 ? wsh_get_pair(wave, slot) : wave->scalars[slot];
}

WSH_INLINE void wsh_set_mask(wsh_wave *wave, unsigned slot, uint64_t mask) {
    wave->scalars[slot] = (uint32_t)mask;
    if (wave->lanes == 64) wave->scalars[slot + 1] = (uint32_t)(mask >> 32);
}

WSH_INLINE uint64_t wsh_exec(const wsh_wave *wave) { return wsh_get_mask(wave, WSH_SLOT_EXEC); }

// The first 64 bits of an operand in one lane, before any modifier or half select; 0 if it is absent.
uint64_t wsh_read_operand(const wsh_wave *wave, const wsh_operand *operand, unsigned lane);

#endif
