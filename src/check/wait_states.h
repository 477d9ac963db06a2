// Instructions that come too soon after one that they depend on, where the hardware does not stall.
#ifndef WSH_CHECK_WAIT_STATES_H
#define WSH_CHECK_WAIT_STATES_H

#include "check/site.h"

// One side of a rule: a kind of instruction that uses a register in some way.
typedef struct wsh_party {
    uint32_t any_of, none_of; // traits
    uint16_t ports;
    const char *phrase; // completes "v1 is ..."
} wsh_party;

typedef enum wsh_relation {
    WSH_OVERLAPPING,  // the two have a register in common
    WSH_SAME_TUPLE,   // and just the same registers
    WSH_OTHER_TUPLE,  // but not just the same
    WSH_OTHER_OPCODE, // and are different instructions
} wsh_relation;

enum { WSH_PASS_COLUMNS = 4, WSH_MAX_WAIT_STATES = 20, WSH_MAX_RULES = 64 };

typedef struct wsh_rule {
    wsh_feature feature;
    const wsh_party *first, *second;
    // After a matrix instruction of 2, 4, 8 and 16 passes. The first column serves all other instructions.
    uint8_t wait_states[WSH_PASS_COLUMNS];
    wsh_relation relation;
} wsh_rule;

// The rules of one target.
typedef struct wsh_rules {
    unsigned count;
    const wsh_rule *all[WSH_MAX_RULES];
    bool count_valu_only; // only vector ALU instructions are wait states, and the filler is v_nop
} wsh_rules;

void wsh_rules_for(const wsh_target *target, wsh_rules *rules);

// A wave's recent instructions that a rule may still apply to, oldest first.
typedef struct wsh_pipeline {
    uint64_t open; // the rules that they open
    unsigned count;
    struct {
        const wsh_site *site;
        unsigned since; // wait states
    } recent[WSH_MAX_WAIT_STATES + 1];
} wsh_pipeline;

void wsh_wait_states_prepare(const wsh_rules *rules, wsh_site *site);
void wsh_wait_states_before(wsh_checker *checker);
void wsh_wait_states_after(wsh_checker *checker, const wsh_op *op);

#endif
