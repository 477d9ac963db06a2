// One opcode in one encoding, with what each of its operands and modifiers could be to meet a goal. All of it
// comes from the format tables: fields are given values, and asked what those mean.
#ifndef WSH_EXPLORE_SHORTEN_FORM_H
#define WSH_EXPLORE_SHORTEN_FORM_H

#include "explore/shorten/constants.h"

enum { WSH_MOST_SLOTS = 5, WSH_MOST_CHOICES = 256, WSH_MOST_SETTINGS = 640, WSH_FORM_WORDS = 3 };

// A register or a constant for an operand.
typedef struct wsh_choice {
    uint32_t flips[WSH_FORM_WORDS]; // the bits in which it differs from the blank instruction
    uint64_t value;                 // of a constant
    uint32_t sources;               // a bit for each of the goal's sources that it names
    uint8_t weight;
    bool is_constant, is_literal;
} wsh_choice;

typedef struct wsh_slot {
    const wsh_item *item;
    bool takes_any_number; // as a literal or an immediate
    size_t count;
    wsh_choice choices[WSH_MOST_CHOICES]; // the lightest first
} wsh_slot;

// A value for a modifier, other than its default. Those of one modifier stand together.
typedef struct wsh_setting {
    uint32_t flips[WSH_FORM_WORDS];
    uint16_t next_modifier; // the index of the first setting of the next one
    uint8_t weight;
} wsh_setting;

typedef struct wsh_form {
    wsh_inst blank;
    size_t slot_count, setting_count;
    wsh_slot slots[WSH_MOST_SLOTS];
    wsh_setting settings[WSH_MOST_SETTINGS];
} wsh_form;

// Returns false if no instruction of this form could meet the goal. `guesses` is indexed by wsh_type.
bool wsh_form_init(wsh_form *form, const wsh_shorten_goal *goal, const wsh_guesses *guesses,
                   const wsh_variant *variant, const wsh_format *format);

// For a slot that takes any number: the choice that it has for this one, or else a new one of no weight.
wsh_choice wsh_choose_number(const wsh_form *form, const wsh_slot *slot, uint64_t value);

WSH_INLINE bool wsh_is_source_slot(const wsh_slot *slot) { return slot->item->role >= WSH_SRC0; }

#endif
