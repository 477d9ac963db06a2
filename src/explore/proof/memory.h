// What code does beside changing registers: how it ends, and what it does to memory.
//
// Memory is a record of the bytes that each lane stores. The two sides are compared lane by lane, so which
// lane wins where several store to one byte is left open. A load that follows a store to memory that lanes
// share is an unknown function of its address and of all the stores before it, since any lane's may reach it.
#ifndef WSH_EXPLORE_PROOF_MEMORY_H
#define WSH_EXPLORE_PROOF_MEMORY_H

#include "emu/memory/access.h"
#include "explore/proof/machine.h"

typedef struct wsh_symbolic_memory wsh_symbolic_memory;

// flow.c

// The kinds from WSH_ENDS_WAVE on leave no wave behind.
typedef enum wsh_end_kind { WSH_RUNS_ON, WSH_RETURNS, WSH_ENDS_WAVE, WSH_ABORTS } wsh_end_kind;

typedef struct wsh_end {
    wsh_end_kind kind;
    uint64_t address; // to which it returns
} wsh_end;

// The same as a term: the kind above the address, which is 0 if it is null.
WSH_INLINE const wsh_term *wsh_ending(wsh_terms *terms, wsh_end_kind kind, const wsh_term *address) {
    return wsh_concat(terms, wsh_constant(terms, 2, kind), address ? address : wsh_constant(terms, 64, 0));
}

typedef wsh_flow wsh_op_runner(void *context, wsh_wave *wave, const wsh_op *op);

// Takes a wave through the code as wsh_machine_run takes a machine. Returns false with wave->fault saying
// why.
bool wsh_replay_code(const wsh_sequence *code, wsh_wave *wave, wsh_op_runner *run, void *context,
                     wsh_end *end);

// addresses.c

enum { WSH_SPACE_BITS = 2, WSH_OWNER_BITS = 6 };

// One byte that a lane's access reaches.
typedef struct wsh_byte_place {
    const wsh_term *is_reached; // a range check may drop it
    const wsh_term *space;      // a wsh_space
    const wsh_term *owner;      // the lane whose scratch it is in; 0 in other spaces
    const wsh_term *address;    // 64 bits, within its space
    const wsh_term *flat;       // the flat address that gave those three, or null
} wsh_byte_place;

enum { WSH_MAX_ACCESS_BYTES = 4 * WSH_MAX_SCALAR_DWORDS };

// An operand of one register or two, as 64 bits.
const wsh_term *wsh_get_number(const wsh_machine *machine, const wsh_operand *operand, unsigned lane);

// The bytes of a lane's access in the order of its data, given that the bit `is_on` is set. Returns how many
// there are.
unsigned wsh_place_access(const wsh_machine *machine, const wsh_memory_op *op, unsigned lane,
                          const wsh_term *is_on, wsh_byte_place places[WSH_MAX_ACCESS_BYTES]);

// memory.c

// The byte that is at a space, an owner and an address before the code runs.
enum { WSH_SPACE_ARG, WSH_OWNER_ARG, WSH_ADDRESS_ARG };
extern const wsh_primitive wsh_first_contents;

// The byte that replay.c, and a search, take for that where nothing else decides.
uint8_t wsh_made_up_byte(wsh_location at);

// What one lane's stores leave at a place.
const wsh_term *wsh_byte_left(const wsh_machine *machine, unsigned lane, const wsh_byte_place *place);

// permute.c

void wsh_step_permute(wsh_machine *machine, const wsh_memory_op *op);

#endif
