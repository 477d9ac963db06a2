// The symbolic machine: a wave whose registers hold terms. It follows the same prepared ops as the emulator.
//
// It has either all the lanes of the wave, or one that stands for any of them. With one, scalars keep their
// full width: a lane mask is read through wsh_bit_of_lane and made through wsh_ballot.
#ifndef WSH_EXPLORE_PROOF_MACHINE_H
#define WSH_EXPLORE_PROOF_MACHINE_H

#include "explore/problem.h"
#include "explore/proof/term.h"

// What the machines of both sides share: the state that they start from.
typedef struct wsh_start {
    wsh_terms *terms;
    const wsh_wave *wave;       // gives the target and MODE
    unsigned lanes;             // 1, or the wave's
    bool aligned_loads;         // as in the options
    const wsh_term *is_aligned; // with those: a bit for whether they all are, or null
    bool needs_all_lanes;       // an op found that one lane will not do, so the proof starts again with all
    wsh_term_list conditions;   // what `where` says of the inputs
    wsh_term_list variables;    // all that inputs.h has made
} wsh_start;

void wsh_start_release(wsh_start *start); // and its terms

// A register of 32 bits, or SCC, is a cell. Scalars have the numbers of their slots.
enum { WSH_CELL_SCC = WSH_SLOT_COUNT, WSH_CELL_VECTORS };

typedef struct wsh_machine {
    wsh_start *start;
    wsh_terms *terms;
    const wsh_term *path;    // a bit: whether the wave comes this way
    const wsh_term ***cells; // for each cell, its term in each lane; null while it is as it started
    const wsh_term *ending;  // how the code has ended, as wsh_ending gives it
    const struct wsh_symbolic_memory *memory; // null while it is as it started; copies share it
} wsh_machine;

// Machines are freed with the terms. Each of these is false after giving up.
bool wsh_machine_init(wsh_machine *machine, wsh_start *start);
bool wsh_machine_copy(wsh_machine *copy, const wsh_machine *machine);

// Where `condition` holds, gives `machine` the registers of `other`. The path and memory are the caller's.
void wsh_machine_merge(wsh_machine *machine, const wsh_term *condition, const wsh_machine *other);

const wsh_term *wsh_get_cell(const wsh_machine *machine, unsigned cell, unsigned lane);
void wsh_set_cell(wsh_machine *machine, unsigned cell, unsigned lane, const wsh_term *value);

// The cell of one of an operand's registers.
unsigned wsh_cell_of(const wsh_machine *machine, const wsh_operand *operand, unsigned dword);

// 32 bits of any operand, before modifiers and half selects; 0 if it is absent.
const wsh_term *wsh_get_word(const wsh_machine *machine, const wsh_operand *operand, unsigned dword,
                             unsigned lane);

// Writes one of an operand's registers. A vector one keeps its value unless the bit `enabled` is set.
void wsh_set_word(wsh_machine *machine, const wsh_operand *operand, unsigned dword, unsigned lane,
                  const wsh_term *enabled, const wsh_term *value);

// One scalar register, or for a width of more than 32 bits two.
const wsh_term *wsh_get_scalars(const wsh_machine *machine, unsigned slot, unsigned width);
void wsh_set_scalars(wsh_machine *machine, unsigned slot, const wsh_term *value);

// The mask at a scalar slot, such as WSH_SLOT_EXEC, with a bit for each lane of the wave.
const wsh_term *wsh_get_lane_mask(const wsh_machine *machine, unsigned slot);
void wsh_set_lane_mask(wsh_machine *machine, unsigned slot, const wsh_term *mask);

const wsh_term *wsh_lane_number(wsh_start *start, unsigned lane); // 32 bits
const wsh_term *wsh_bit_of_lane(wsh_start *start, const wsh_term *mask, unsigned lane);
const wsh_term *wsh_ballot(wsh_start *start, const wsh_term *const *bits); // of start->lanes bits

WSH_INLINE const wsh_term *wsh_lane_is_on(const wsh_machine *machine, unsigned lane) {
    return wsh_bit_of_lane(machine->start, wsh_get_lane_mask(machine, WSH_SLOT_EXEC), lane);
}

// A term that equals `term` wherever the bit `condition` is set. It sees through a write that EXEC guarded.
const wsh_term *wsh_given(wsh_terms *terms, const wsh_term *condition, const wsh_term *term);

// For an op in which lanes meet. If it is false, the op must do no more.
bool wsh_has_all_lanes(wsh_machine *machine);

// Executes any op but a branch. One that is not modelled exactly gives up.
void wsh_machine_step(wsh_machine *machine, const wsh_op *op);

// flow.c

// Takes the machine through the code, to the state in which it ends.
void wsh_machine_run(wsh_machine *machine, const wsh_sequence *code);

// A bit: whether the code has ended the wave.
const wsh_term *wsh_has_ended(const wsh_machine *machine);

// memory.c

void wsh_step_memory(wsh_machine *machine, const wsh_op *op); // of wsh_memory_family

// A bit that is set where the two end in different ways, or a lane leaves memory different.
const wsh_term *wsh_effects_differ(const wsh_problem *problem, const wsh_machine *a, const wsh_machine *b);

// A bit: whether each load in the assertion sees the stores of its own lane and no others, and is aligned if
// it is taken to be. A model that meets this is likelier to be real.
const wsh_term *wsh_memory_is_plain(const wsh_start *start, const wsh_term *assertion);

// Appends what a verdict on this code assumes of memory.
void wsh_add_memory_caveats(wsh_verdict *verdict, const wsh_problem *problem);

// replay.c

// Runs each side on its wave, which has the model's registers, with the memory that the model gives to the
// terms in `parts`. The waves' own memory is not used.
typedef enum wsh_replay_outcome {
    WSH_REPLAY_FAULTS,
    WSH_REPLAY_GOES_ON,
    WSH_REPLAY_ENDS_WAVE
} wsh_replay_outcome;
wsh_replay_outcome wsh_replay_model(wsh_term_list parts, wsh_model *model, const wsh_problem *problem,
                                    wsh_wave *const waves[2], wsh_effects *effects);

#endif
