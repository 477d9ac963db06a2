// How a memory instruction runs. Its row says how it forms addresses and what it does with them. The first
// gives a plan: pieces, each with an address for every lane. Resolving the plan finds the host's bytes or
// faults, with nothing changed yet. Then the data moves, by way of a block that holds each lane's dwords.
#ifndef WSH_EMU_MEMORY_ACCESS_H
#define WSH_EMU_MEMORY_ACCESS_H

#include "emu/memory/atomic.h"
#include "emu/memory/format.h"
#include "emu/observer.h"

typedef enum wsh_addressing {
    WSH_VIA_NOTHING,
    WSH_VIA_SCALAR,
    WSH_VIA_SCALAR_SCRATCH, // its register offset counts in 64 bytes
    WSH_VIA_SCALAR_BUFFER,
    WSH_VIA_LDS,
    WSH_VIA_LDS_PAIR,     // two offsets, in elements
    WSH_VIA_LDS_PAIR_64,  // two offsets, in 64 elements
    WSH_VIA_LDS_LANE,     // M0 and the lane's number
    WSH_VIA_LDS_SOURCE,   // a second address holds the data: the src2 forms
    WSH_VIA_LDS_CONSTANT, // the offset alone, once for the wave
    WSH_VIA_FLAT,
    WSH_VIA_GLOBAL,
    WSH_VIA_GLOBAL_LANE,
    WSH_VIA_SCRATCH,
    WSH_VIA_BUFFER,
    WSH_VIA_TYPED_BUFFER, // the instruction gives the format
} wsh_addressing;

typedef enum wsh_action {
    WSH_DO_UNCLAIMED,
    WSH_DO_LOAD,
    WSH_DO_STORE,
    WSH_DO_ATOMIC,
    WSH_DO_EXCHANGE_PAIR,
    WSH_DO_ATOMIC_FROM_LDS,
    WSH_DO_COUNT_LANES, // ds_append and ds_consume
    WSH_DO_LOAD_FORMAT,
    WSH_DO_STORE_FORMAT,
    WSH_DO_LOAD_BLOCK,
    WSH_DO_STORE_BLOCK,
    WSH_DO_LOAD_TRANSPOSED,
    WSH_DO_LOAD_TO_LDS,
    WSH_DO_STORE_FROM_LDS,
    // The rest have no plan.
    WSH_DO_SWIZZLE,
    WSH_DO_PERMUTE,
    WSH_DO_PERMUTE_BACK,
    WSH_DO_PERMUTE_BACK_ALL, // it reads inactive lanes too
    WSH_DO_BARRIER,
    WSH_DO_BARRIER_SIGNAL,
    WSH_DO_BARRIER_SIGNAL_FIRST,
    WSH_DO_BARRIER_WAIT,
    WSH_DO_BARRIER_INIT,
    WSH_DO_BARRIER_JOIN,
    WSH_DO_BARRIER_LEAVE,
    WSH_DO_BARRIER_STATE,
    WSH_DO_FENCE, // a cache operation
    WSH_DO_HINT,
    WSH_DO_READ_CLOCK,
    WSH_DO_READ_WAVE_ID,
    WSH_DO_REFUSE,
} wsh_action;

// Which lane a transposed load takes each element from: see transpose.c.
typedef struct wsh_transposition {
    uint8_t element_bits;
    uint8_t lane_bits[4]; // where each bit of the element's index goes in the source lane's number
} wsh_transposition;

typedef struct wsh_memory_row {
    wsh_action action;
    wsh_addressing addressing;
    uint8_t size;      // bytes at each address; with a format, the number of components
    bool is_signed;    // a narrow load extends the sign
    wsh_reg_part part; // the half of the register that a d16 form uses
    wsh_atomic atomic;
    wsh_type type; // of an atomic
    wsh_transposition transposition;
    const char *note; // why it is refused, or what is assumed
} wsh_memory_row;

// A row whose action is WSH_DO_UNCLAIMED for an opcode of another family.
const wsh_memory_row *wsh_memory_row_of(wsh_opcode_id id);

typedef struct wsh_memory_op {
    wsh_op op;
    const wsh_memory_row *row;
    wsh_action action; // the row's, unless a field changes it
    int64_t offset;    // the immediate, in bytes
    int64_t second_offset;
    unsigned scale;                          // of the register offset
    bool has_index, has_offset, has_address; // a buffer instruction's idxen, offen and addr64
    wsh_buffer_format format;                // a typed one's
    // For quick.c: where the vector operands start in the wave's `vectors`, and what observers are told.
    uint32_t address_at, data_at[2];
    wsh_access_kind kind;
    wsh_reg registers[2];
} wsh_memory_op;

WSH_INLINE const wsh_memory_op *wsh_as_memory_op(const wsh_op *op) { return (const wsh_memory_op *)op; }

WSH_INLINE bool wsh_is_scalar_access(const wsh_memory_row *row) {
    return row->addressing >= WSH_VIA_SCALAR && row->addressing <= WSH_VIA_SCALAR_BUFFER;
}

WSH_INLINE bool wsh_is_lds_access(const wsh_memory_row *row) {
    return row->addressing >= WSH_VIA_LDS && row->addressing <= WSH_VIA_LDS_CONSTANT;
}

WSH_INLINE bool wsh_is_lds_pair(const wsh_memory_row *row) {
    return row->addressing == WSH_VIA_LDS_PAIR || row->addressing == WSH_VIA_LDS_PAIR_64;
}

WSH_INLINE bool wsh_has_descriptor(const wsh_memory_row *row) {
    return row->addressing == WSH_VIA_SCALAR_BUFFER || row->addressing == WSH_VIA_BUFFER ||
           row->addressing == WSH_VIA_TYPED_BUFFER;
}

WSH_INLINE bool wsh_is_formatted(const wsh_memory_row *row) {
    return row->action == WSH_DO_LOAD_FORMAT || row->action == WSH_DO_STORE_FORMAT;
}

// M0 has a bit for each register that it moves.
WSH_INLINE bool wsh_is_block(const wsh_memory_row *row) {
    return row->action == WSH_DO_LOAD_BLOCK || row->action == WSH_DO_STORE_BLOCK;
}

// What LDS aligns an access to on a target without unaligned access: RDNA4 3.3.5.1.
WSH_INLINE unsigned wsh_lds_alignment(const wsh_memory_row *row) { return row->size == 12 ? 16 : row->size; }

WSH_INLINE wsh_atomic_unit wsh_atomic_unit_of(const wsh_memory_row *row, wsh_space space) {
    if (space != WSH_SPACE_LDS) return WSH_UNIT_CACHE;
    return wsh_is_lds_access(row) ? WSH_UNIT_LDS : WSH_UNIT_LDS_BY_FLAT;
}

WSH_INLINE bool wsh_copies_with_lds(const wsh_memory_op *op) {
    return op->action == WSH_DO_LOAD_TO_LDS || op->action == WSH_DO_STORE_FROM_LDS;
}

// Whether M0 and the lane's number give the LDS side of such a copy, as opposed to a VGPR.
WSH_INLINE bool wsh_copies_at_m0(const wsh_memory_op *op) {
    return wsh_copies_with_lds(op) && op->op.operands[WSH_DATA1].kind == WSH_ABSENT;
}

WSH_INLINE bool wsh_is_permute(wsh_action action) {
    return action >= WSH_DO_SWIZZLE && action <= WSH_DO_PERMUTE_BACK_ALL;
}

WSH_INLINE bool wsh_is_barrier(wsh_action action) {
    return action >= WSH_DO_BARRIER && action <= WSH_DO_BARRIER_STATE;
}

// What an address can reach. The first three are the spaces themselves.
typedef enum wsh_view {
    WSH_VIEW_GLOBAL = WSH_SPACE_GLOBAL,
    WSH_VIEW_LDS = WSH_SPACE_LDS,
    WSH_VIEW_SCRATCH = WSH_SPACE_SCRATCH,
    WSH_VIEW_FLAT,   // global memory and the two apertures
    WSH_VIEW_BUFFER, // global memory and the scratch window
} wsh_view;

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
    wsh_view view;
    uint64_t active; // the lanes that execute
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
wsh_location wsh_location_of(const wsh_wave *wave, const wsh_memory_op *op, wsh_view view, uint64_t address,
                             unsigned lane);

// Where the LDS that the op can reach ends.
uint32_t wsh_lds_limit(const wsh_wave *wave, const wsh_memory_op *op);

// Each returns false, with wave->fault saying why, when an access cannot happen. The second plans the LDS
// side of a copy, and resolves both sides.
bool wsh_resolve(wsh_wave *wave, const wsh_memory_op *op, wsh_access_kind kind, wsh_access_plan *plan);
bool wsh_resolve_copy(wsh_wave *wave, const wsh_memory_op *op, wsh_access_plan *memory, wsh_access_plan *lds);

// The registers that a piece of `size` bytes fills, for a load, or else sends.
wsh_reg wsh_piece_registers(const wsh_memory_op *op, wsh_access_kind kind, unsigned first_dword,
                            unsigned size);

// What an action with a plan does to the memory that it addresses.
wsh_access_kind wsh_action_kind(wsh_action action);

// The run functions of the plain code.
wsh_flow wsh_run_access(wsh_wave *wave, const wsh_op *op);
wsh_flow wsh_run_permute(wsh_wave *wave, const wsh_op *op);

// The lane whose data a swizzle or permute gives to `lane`, whether it is active or not; -1 if none sends to
// it.
int wsh_permute_source(const wsh_wave *wave, const wsh_memory_op *op, unsigned lane);

typedef struct wsh_element_source {
    unsigned lane, element;
} wsh_element_source;

// Where an element of a lane's result comes from, among what the lanes loaded.
wsh_element_source wsh_transposed_source(const wsh_memory_op *op, unsigned lane, unsigned element);
void wsh_transpose(const wsh_memory_op *op, const wsh_block *loaded, wsh_block *result);

void wsh_add_memory_caveats(wsh_memory_op *op);

wsh_flow wsh_explain_memory(wsh_wave *wave, const wsh_op *op, const wsh_tracer *tracer);

#endif
