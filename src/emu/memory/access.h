// How a memory instruction runs. Its traits (src/isa/traits/memory.txt) say how it forms addresses and what
// it does with them. The first gives a plan: pieces, each with an address for every lane. Resolving the plan
// finds the host's bytes or faults, with nothing changed yet. Then the data moves, by way of a block that
// holds each lane's dwords.
#ifndef WSH_EMU_MEMORY_ACCESS_H
#define WSH_EMU_MEMORY_ACCESS_H

#include "emu/memory/atomic.h"
#include "emu/memory/format.h"
#include "emu/observer.h"

typedef struct wsh_memory_op {
    wsh_op op;
    const wsh_traits *traits;
    wsh_access_kind kind;
    unsigned size;     // bytes at each address; 0 where a format decides
    wsh_reg_part part; // the half of the register that a d16 form uses
    bool is_scalar;
    bool extends_sign;
    bool with_lds;  // by its opcode, or by its `lds` bit
    int64_t offset; // the immediate, in bytes
    int64_t second_offset;
    unsigned scale;                          // of the register offset
    bool has_index, has_offset, has_address; // a buffer instruction's idxen, offen and addr64
    wsh_buffer_format format;                // a typed one's
    // For quick.c: where the vector operands start in the wave's `vectors`, and what observers are told.
    uint32_t address_at, data_at[2];
    wsh_reg registers[2];
    uint32_t kept_bits; // of the result's first register
} wsh_memory_op;

WSH_INLINE const wsh_memory_op *wsh_as_memory_op(const wsh_op *op) { return (const wsh_memory_op *)op; }

#define wsh_addresses(op, which) ((op)->traits->memory == WSH_MEMORY_##which)

// What LDS aligns an access to on a target without unaligned access: RDNA4 3.3.5.1.
WSH_INLINE unsigned wsh_lds_alignment(const wsh_memory_op *op) { return op->size == 12 ? 16 : op->size; }

// The bits of an LDS address that count. Without unaligned access, the low ones do not.
uint32_t wsh_lds_address_mask(const wsh_memory_op *op);

// CDNA4 11.3.1: with equal offsets only the first data is written.
WSH_INLINE bool wsh_has_second_piece(const wsh_memory_op *op) {
    return op->traits->two_offsets && (op->offset != op->second_offset || op->kind != WSH_STORE);
}

// RDNA4 8.1.1: each term of a scalar address is aligned on its own, to the data or to a dword.
WSH_INLINE uint64_t wsh_scalar_address_mask(const wsh_memory_op *op) {
    return ~(uint64_t)(WSH_MIN(op->size, 4U) - 1);
}

// Why a scalar access whose offsets sum to `offset` faults, or null.
const char *wsh_scalar_offset_obstacle(const wsh_memory_op *op, int64_t offset);

// Any atomic but the exchange of a pair, which is a load and a store.
WSH_INLINE bool wsh_is_single_atomic(const wsh_memory_op *op) {
    return op->kind == WSH_ATOMIC && !op->traits->two_offsets;
}

WSH_INLINE wsh_atomic_unit wsh_atomic_unit_of(const wsh_memory_op *op, wsh_space space) {
    if (space != WSH_SPACE_LDS) return WSH_IN_CACHE;
    return wsh_addresses(op, lds) ? WSH_IN_LDS : WSH_IN_LDS_BY_FLAT;
}

// Whether M0 and the lane's number give the LDS side of a copy, as opposed to a VGPR.
WSH_INLINE bool wsh_copies_at_m0(const wsh_memory_op *op) {
    return op->with_lds && op->op.operands[WSH_DATA1].kind == WSH_ABSENT;
}

WSH_INLINE bool wsh_is_permute(const wsh_traits *traits) { return traits->permute || traits->swizzles; }

// RDNA3 12.5.2: there, each half of a wave64 keeps to itself.
WSH_INLINE unsigned wsh_permute_span(const wsh_target *target) {
    return wsh_has(target, permute_within_32_lanes) ? 32 : target->wave_size;
}

enum { WSH_MAX_ACCESS_DWORDS = 32 }; // of a block instruction

typedef struct wsh_piece {
    uint64_t lanes;       // those that reach memory: a buffer's range check drops the others
    unsigned size;        // in bytes
    unsigned first_dword; // of the block
    uint64_t addresses[WSH_MAX_LANES];
    // Resolving fills these in, makes each address one of its own space, and drops lanes outside LDS.
    uint64_t lanes_in[WSH_SPACE_COUNT];
    uint8_t *bytes[WSH_MAX_LANES];
    uint8_t sizes[WSH_MAX_LANES]; // `size`, or less where the end of LDS cuts the access short
} wsh_piece;

typedef struct wsh_access_plan {
    wsh_memory_trait memory; // what its addresses reach; through a buffer, that includes the scratch window
    uint64_t active;         // the lanes that execute
    wsh_buffer_format format;
    wsh_lds_overrun overrun; // the first that resolving finds; its size is 0 if there is none
    unsigned count;
    wsh_piece pieces[WSH_MAX_ACCESS_DWORDS];
} wsh_access_plan;

typedef struct wsh_block {
    uint32_t dwords[WSH_MAX_LANES][WSH_MAX_ACCESS_DWORDS];
} wsh_block;

WSH_INLINE wsh_piece *wsh_add_piece(wsh_access_plan *plan, unsigned first_dword, unsigned size) {
    wsh_piece *piece = &plan->pieces[plan->count++];
    piece->lanes = plan->active;
    piece->first_dword = first_dword;
    piece->size = size;
    return piece;
}

// Faults unless each lane's address is a multiple of `unit`. `what` names the kind of access.
bool wsh_check_alignment(const wsh_piece *piece, unsigned unit, const char *what, wsh_diag *fault);

// Returns false, with `fault` saying why, when there is no sensible access.
bool wsh_plan_access(const wsh_wave *wave, const wsh_memory_op *op, wsh_access_plan *plan, wsh_diag *fault);

// The LDS side of a copy between memory and LDS.
void wsh_plan_lds_side(const wsh_wave *wave, const wsh_memory_op *op, wsh_access_plan *plan);

// An address in one space. In scratch it counts from the start of the bytes of `lane`.
typedef struct wsh_location {
    wsh_space space;
    uint64_t address;
    unsigned lane;
} wsh_location;

// Where a lane's address in a plan leads.
wsh_location wsh_location_of(const wsh_wave *wave, const wsh_memory_op *op, wsh_memory_trait memory,
                             uint64_t address, unsigned lane);

// Where the LDS that the op can reach ends.
uint32_t wsh_lds_limit(const wsh_wave *wave, const wsh_memory_op *op);

// Each returns false, with wave->fault saying why, when an access cannot happen. The second plans the LDS
// side of a copy, and resolves both sides.
bool wsh_resolve(wsh_wave *wave, const wsh_memory_op *op, wsh_access_kind kind, wsh_access_plan *plan);
bool wsh_resolve_copy(wsh_wave *wave, const wsh_memory_op *op, wsh_access_plan *memory, wsh_access_plan *lds);

// The registers that a piece of `size` bytes fills, for a load, or else sends.
wsh_reg wsh_piece_registers(const wsh_memory_op *op, wsh_access_kind kind, unsigned first_dword,
                            unsigned size);

// The run functions of the plain code.
wsh_flow wsh_run_access(wsh_wave *wave, const wsh_op *op);
wsh_flow wsh_run_permute(wsh_wave *wave, const wsh_op *op);

// The lane whose data a swizzle or permute gives to `lane`, whether it is active or not; -1 if none sends to
// it.
int wsh_permute_source(const wsh_wave *wave, const wsh_memory_op *op, unsigned lane);

typedef struct wsh_element_source {
    unsigned lane, element;
} wsh_element_source;

unsigned wsh_transposed_bits(const wsh_memory_op *op); // of one element

// Where an element of a lane's result comes from, among what the lanes loaded.
wsh_element_source wsh_transposed_source(const wsh_memory_op *op, unsigned lane, unsigned element);
void wsh_transpose(const wsh_memory_op *op, const wsh_block *loaded, wsh_block *result);

void wsh_add_access_caveats(wsh_memory_op *op);

wsh_flow wsh_explain_memory(wsh_wave *wave, const wsh_op *op, const wsh_tracer *tracer);

#endif
