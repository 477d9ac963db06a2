// The constants that `shorten` tries as sources, and how far-fetched each is.
#ifndef WSH_EXPLORE_SHORTEN_CONSTANTS_H
#define WSH_EXPLORE_SHORTEN_CONSTANTS_H

#include "explore/shorten/goal.h"

// The weight of an instruction is the sum of those of its constants and modifiers. Light ones are tried
// first.
typedef enum wsh_weight { WSH_FREE, WSH_LIKELY, WSH_POSSIBLE, WSH_FAR_FETCHED } wsh_weight;

enum { WSH_MOST_GUESSES = 96 };

typedef struct wsh_guesses {
    size_t count;
    struct {
        uint64_t value;
        wsh_weight weight;
    } list[WSH_MOST_GUESSES];
} wsh_guesses;

// For an operand of this type. `scratch` is a copy of the goal's wave.
void wsh_guess_constants(const wsh_shorten_goal *goal, wsh_type type, wsh_wave *scratch,
                         wsh_guesses *guesses);

// Whether the value is what operations leave their other operand alone with: 0, 1 or all ones.
bool wsh_is_neutral(wsh_type type, uint64_t value);

#endif
