// The search for an instruction of one form that does what the goal does.
#ifndef WSH_EXPLORE_SHORTEN_MATCH_H
#define WSH_EXPLORE_SHORTEN_MATCH_H

#include "explore/shorten/form.h"

// What an opcode has to do with the sequence.
typedef enum wsh_kinship { WSH_IN_THE_CODE, WSH_ON_ITS_TYPES, WSH_UNRELATED } wsh_kinship;

// A legal instruction that a short search could not tell from the goal, and how plain it is.
typedef struct wsh_match {
    wsh_inst inst;
    unsigned modifier_count, source_count, result_count, weight;
    wsh_kinship kinship;
    bool names_register;
    unsigned filler_count; // of sources that are neutral constants, or repeat a register
    unsigned constant_count;
    uint64_t constants[WSH_MOST_SLOTS]; // the others
} wsh_match;

// Tries instructions from the lightest on, until one matches or `budget` have been tried, and then solves for
// a literal. Adds to `*tried`. Leaves `match` alone if there is none. `scratch` is a copy of the goal's wave.
wsh_status wsh_find_match(const wsh_shorten_goal *goal, const wsh_form *form, uint64_t budget,
                          wsh_wave *scratch, wsh_match *match, uint64_t *tried);

#endif
