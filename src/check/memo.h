// Remembering the steps of hazards.h. What is pending after an instruction, and what is found there, nearly
// always follow from what was pending before. So a wave that comes to a state which any wave has been in
// follows the recorded steps, and its own state is left stale until one is missing. A finding counts once, so
// a recorded step has nothing to report.
#ifndef WSH_CHECK_MEMO_H
#define WSH_CHECK_MEMO_H

#include "base/containers.h"
#include "check/queues.h"
#include "check/unwritten.h"

typedef struct wsh_hazards wsh_hazards;
typedef struct wsh_memo_step wsh_memo_step;

// A state of the hazards. It is kept whole only now and then, and else as the step that leads to it.
typedef struct wsh_memo_state {
    wsh_memo_step *steps;      // from here
    const wsh_memo_step *last; // or null
    const char *packed;        // or null
    unsigned distance;         // from one that is packed
} wsh_memo_state;

// Races and the lanes of loads need the counts of the memory queues, so a stale state keeps those true.
typedef struct wsh_outstanding {
    uint8_t counts[WSH_EMULATED_QUEUE_COUNT];
} wsh_outstanding;

typedef enum wsh_step_kind {
    WSH_STEP_ALU,     // it joins no memory queue, and its op alone tells it from the others of its state
    WSH_STEP_MEMORY,  // its op does too, or for a flat access its op and its `spaces`
    WSH_STEP_SPECIAL, // a barrier, or one that depends on the wave's registers
} wsh_step_kind;

struct wsh_memo_step {
    const wsh_op *op;
    wsh_memo_state *to;
    wsh_settled *settled; // of its site, by wave
    wsh_outstanding advanced;
    uint8_t kind; // a wsh_step_kind
    uint8_t spaces;
    bool needs_shared_lanes; // it holds only where EXEC has a lane of each pending load
    bool has_brief_uses;
    uint32_t value; // of its site's wsh_hazards_value_source
    wsh_brief_uses uses;

    wsh_memo_step *other; // from the same state
    const wsh_site *site;
    const wsh_memo_state *from;
    wsh_outstanding checked;
    uint32_t issued[WSH_EMULATED_QUEUE_COUNT]; // by it
};

// It serves one thread, whose ops must outlive its use.
typedef struct wsh_memo {
    wsh_name_map states; // by their packed bytes
    wsh_memo_state *start;
    wsh_shadow settled; // of wsh_settled *, by site id
    wsh_arena arena;
    size_t size;
} wsh_memo;

// Where one wave stands.
typedef struct wsh_memo_cursor {
    wsh_memo_state *state; // null while it runs without the memo
    wsh_memo_step *step;   // that the running instruction takes, if it is known
    bool is_stale;
    unsigned patience; // steps until it looks for its state in the memo again
    // What the running instruction's check came to, if its step is not known.
    bool found_shared_lanes;
    wsh_outstanding checked;
} wsh_memo_cursor;

void wsh_memo_release(wsh_memo *memo);

// For a wave whose hazards are clear.
void wsh_memo_start(wsh_memo *memo, wsh_memo_cursor *cursor, wsh_hazards *hazards);

// In place of wsh_hazards_check and wsh_hazards_advance, for the checker's wave.
void wsh_memo_check(wsh_checker *checker, const wsh_op *op);
void wsh_memo_advance(wsh_checker *checker, const wsh_op *op);

// Makes the wave's hazards true, between those two, for a caller that will change them.
void wsh_memo_leave(wsh_checker *checker);

// The first step that has been recorded for an op, or null.
WSH_INLINE wsh_memo_step *wsh_memo_step_for(const wsh_memo_cursor *cursor, const wsh_op *op) {
    wsh_memo_step *step = cursor->state ? cursor->state->steps : NULL;
    while (step && step->op != op) step = step->other;
    return step;
}

WSH_INLINE void wsh_set_outstanding(wsh_queues *queues, const wsh_outstanding *outstanding) {
    memcpy(queues->outstanding, outstanding, sizeof *outstanding);
}

// The two halves of a recorded step.

WSH_INLINE void wsh_memo_begin(wsh_memo_cursor *cursor, wsh_queues *queues, wsh_memo_step *step) {
    cursor->step = step;
    cursor->is_stale = true;
    wsh_set_outstanding(queues, &step->checked);
}

WSH_INLINE void wsh_memo_end(wsh_memo_cursor *cursor, wsh_queues *restrict queues,
                             const wsh_memo_step *restrict step) {
    for (unsigned i = 0; i < WSH_EMULATED_QUEUE_COUNT; i++) queues->issued[i] += step->issued[i];
    wsh_set_outstanding(queues, &step->advanced);
    cursor->state = step->to;
}

// Both at once, for a WSH_STEP_ALU.
WSH_INLINE void wsh_memo_take(wsh_memo_cursor *cursor, wsh_queues *queues, const wsh_memo_step *step) {
    cursor->is_stale = true;
    wsh_set_outstanding(queues, &step->advanced);
    cursor->state = step->to;
}

#endif
