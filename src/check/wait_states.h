// Instructions that come too soon after one that they depend on, where the hardware does not stall.
#ifndef WSH_CHECK_WAIT_STATES_H
#define WSH_CHECK_WAIT_STATES_H

#include "check/findings.h"
#include "check/party.h"

typedef enum wsh_relation {
    WSH_OVERLAPPING,  // the two have a register in common, if their parties name any
    WSH_SAME_TUPLE,   // and just the same registers
    WSH_OTHER_TUPLE,  // but not just the same
    WSH_PAST_FIRST,   // and not only the first of the earlier tuple
    WSH_FIRST_ONLY,   // and only that one
    WSH_OTHER_OPCODE, // and are different instructions
} wsh_relation;

enum { WSH_PASS_COLUMNS = 4, WSH_MAX_WAIT_STATES = 20, WSH_MAX_SPACINGS = 64, WSH_MAX_RECENT = 64 };

// How far apart two instructions must be.
typedef struct wsh_spacing {
    wsh_feature feature;
    const wsh_party *first, *second;
    // After a matrix instruction of 2, 4, 8 and 16 passes. The first column serves all other instructions.
    uint8_t wait_states[WSH_PASS_COLUMNS];
    wsh_relation relation;
} wsh_spacing;

typedef struct wsh_chosen_spacing {
    const wsh_spacing *spacing;
    wsh_rule_id rule;
    wsh_clock clock;
} wsh_chosen_spacing;

// Those of one target.
typedef struct wsh_spacings {
    unsigned count;
    wsh_chosen_spacing all[WSH_MAX_SPACINGS];
    uint64_t without_registers, of_rule[WSH_RULE_COUNT]; // a bit for each
} wsh_spacings;

void wsh_wait_states_choose(wsh_spacings *spacings, const wsh_target *target);
bool wsh_waits_for_matrix_core(const wsh_site *site);

typedef struct wsh_recent {
    const wsh_site *site;
    uint8_t since[WSH_CLOCK_COUNT]; // wait states, on the path that has the fewest
    bool is_uncertain;              // paths have met that differ about it
    bool has_stalled;               // on every path, a later instruction has waited for the matrix core
} wsh_recent;

// A wave's recent instructions that a rule may still apply to.
typedef struct wsh_pipeline {
    uint64_t open; // the spacings that they open
    unsigned count;
    wsh_recent recent[WSH_MAX_RECENT];
} wsh_pipeline;

// The rule for a shortfall that AMD's shipped kernels have too, or else WSH_RULE_COUNT.
wsh_rule_id wsh_advice_for(const wsh_spacing *spacing, const wsh_recent *first, const wsh_site *second);

void wsh_wait_states_prepare(const wsh_spacings *spacings, wsh_site *site);
void wsh_wait_states_check(wsh_checker *checker, wsh_pipeline *pipeline);
void wsh_wait_states_advance(wsh_pipeline *pipeline, const wsh_site *site);

// Sets `has_overflowed` if there is no room for an instruction.
bool wsh_wait_states_join(wsh_pipeline *into, const wsh_pipeline *from, bool *has_overflowed);

#endif
