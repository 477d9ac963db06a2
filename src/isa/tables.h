// The generated indexes that find a target by name, and an opcode by name or by number.
#ifndef WSH_ISA_TABLES_H
#define WSH_ISA_TABLES_H

#include "isa/format.h"

extern const wsh_target wsh_targets[];
extern const size_t wsh_target_count;
extern const char *const wsh_feature_names[WSH_FEATURE_COUNT];
extern const wsh_variant wsh_variants[];

// Recognises a format by its first word, and finds the opcodes of one space in it. A target's decoders
// start with the most specific and end with one whose mask is 0.
typedef struct wsh_decoder {
    uint32_t mask, bits;
    wsh_field op;
    uint16_t first_number, number_count;
    uint16_t first_start; // in wsh_number_starts, each of which starts a run of wsh_numbered_variants
} wsh_decoder;

extern const wsh_decoder wsh_decoders[];
extern const uint16_t wsh_number_starts[], wsh_numbered_variants[];

// Null if the target has no opcode with this value of the op field.
const wsh_variant *wsh_variant_numbered(const wsh_target *target, const wsh_decoder *decoder, unsigned op);

// What a name stands for on some generations. The list is sorted by name, between two empty entries.
typedef struct wsh_meaning {
    wsh_string_id name;
    wsh_generation_set generations;
    uint16_t opcode;
    bool foreign; // it is the opcode's name only on later generations or on another branch
} wsh_meaning;

enum { WSH_NAME_SLOTS = 1 << 13 };

extern const wsh_meaning wsh_meanings[];
extern const uint16_t wsh_name_slots[WSH_NAME_SLOTS]; // a hash table of each name's first meaning

// The first meaning of a lower-case name, or null.
const wsh_meaning *wsh_name_find(const char *name, size_t length);

// Among the meanings of one name, that which it has on the target, or null.
const wsh_meaning *wsh_meaning_on(const wsh_target *target, const wsh_meaning *first);

#endif
