// Following one function from its entry to all that it can reach, for graph.c to cut into blocks.
#ifndef WSH_CHECK_FLOW_EXPLORE_H
#define WSH_CHECK_FLOW_EXPLORE_H

#include "check/flow/constants.h"
#include "check/flow/graph.h"

// A place that the function reaches.
typedef struct wsh_spot {
    uint64_t address;
    wsh_description *description; // null where nothing decodes, or another function starts
    uint32_t next, jumps[2];      // spots, or WSH_NO_INDEX
    uint64_t callee;              // its address, or 0
    wsh_block_exit exit;
    uint8_t gaps; // a bit for each wsh_gap_kind
    bool is_leader;

    // For the search of constants.
    bool is_queued;
    uint32_t owner;      // the leader from which it was last reached
    uint32_t outer_fork; // of a fork
    struct wsh_known *known;
} wsh_spot;

// What is noted of each word of the code.
enum {
    WSH_WORD_IS_CODE = 1 << 0,
    WSH_WORD_IS_REACHED = 1 << 1,
    WSH_WORD_STARTS_FUNCTION = 1 << 2,
    WSH_WORD_IS_BOUNDARY =
        1 << 3, // code does not run on into it: a kernel starts there, or a function has ended
};

typedef struct wsh_explorer {
    wsh_graph *graph;
    uint8_t *words;
    uint32_t *spot_at; // by word; it holds only if that spot has the word's address

    // The function.
    const wsh_target *target;
    uint64_t entry;
    WSH_LIST(wsh_spot) spots; // the first is at the entry
    WSH_LIST(uint32_t) queue;
    size_t linked;        // spots whose successors have been found
    bool needs_constants; // to find a destination or a register
} wsh_explorer;

// The index of the word at an address, or WSH_NO_INDEX unless that is in the code.
uint32_t wsh_code_word(const wsh_explorer *explorer, uint64_t address);

// Returns false if there is no instruction.
bool wsh_decode_at(const wsh_explorer *explorer, const wsh_target *target, uint64_t address, wsh_inst *inst);

// Finds the spots. An s_setpc_b64 to an address that is not known leaves as WSH_EXIT_UNKNOWN, though it may
// be a return.
wsh_status wsh_explore(wsh_explorer *explorer, const wsh_target *target, uint64_t entry, wsh_diag *diag);

#endif
