// The generated indexes that find a target by name, and an opcode by name or by number.
#ifndef WSH_ISA_TABLES_H
#define WSH_ISA_TABLES_H

#include "isa/traits.h"

extern const wsh_target wsh_targets[];
extern const size_t wsh_target_count;
extern const char *const wsh_feature_names[WSH_FEATURE_COUNT];

// The tables of variants hold places in this one, where 0 stands for none.
extern const wsh_variant wsh_variants[];
extern const uint16_t wsh_variants_by_id[]; // for each generation, by wsh_opcode_id
extern const uint16_t wsh_variants_by_number[];

// Recognises a format by its first word, and finds the opcodes of one space in it. A generation's decoders
// start with the most specific and end with one whose mask is 0.
typedef struct wsh_decoder {
    uint32_t mask, bits;
    wsh_field op;
    uint16_t first_number, number_count;
    uint32_t first_variant; // in wsh_variants_by_number
} wsh_decoder;

extern const wsh_decoder wsh_decoders[];
extern const uint16_t wsh_decoders_by_byte[]; // for each generation, by the top byte of the first word

// The first of the target's decoders that the word may match.
WSH_INLINE const wsh_decoder *wsh_first_decoder(const wsh_target *target, uint32_t word) {
    return &wsh_decoders[wsh_decoders_by_byte[target->generation << 8 | word >> 24]];
}

// Null if there is no opcode with this value of the op field.
WSH_INLINE const wsh_variant *wsh_variant_numbered(const wsh_decoder *decoder, unsigned op) {
    unsigned number = op - decoder->first_number;
    unsigned place =
        number < decoder->number_count ? wsh_variants_by_number[decoder->first_variant + number] : 0;
    return place ? &wsh_variants[place] : NULL;
}

// What a name stands for on some generations. The list is sorted by name, between two empty entries.
typedef struct wsh_meaning {
    wsh_string_id name;
    uint32_t generations; // a bit for each
    uint8_t length;       // of the name
    uint16_t opcode;
    bool foreign; // it is the opcode's name only on later generations or on another branch
    bool is_e64;  // without a suffix, it stands for the VOP3 encoding
} wsh_meaning;

enum { WSH_NAME_SLOTS = 1 << 13 };

extern const wsh_meaning wsh_meanings[];
extern const uint16_t wsh_name_slots[WSH_NAME_SLOTS]; // a hash table of each name's first meaning

WSH_INLINE bool wsh_meaning_holds(const wsh_meaning *meaning, const wsh_target *target) {
    return meaning->generations >> target->generation & 1;
}

// Whether it is the name that the target prints, rather than one that it merely takes.
WSH_INLINE bool wsh_meaning_is_mnemonic(const wsh_meaning *meaning, const wsh_target *target) {
    return wsh_meaning_holds(meaning, target) &&
           wsh_variant_of(target, meaning->opcode)->mnemonic == meaning->name;
}

// The first meaning of a lower-case name, or null.
const wsh_meaning *wsh_name_find(const char *name, size_t length);

// Among the meanings of one name, that which it has on the target, or null.
const wsh_meaning *wsh_meaning_on(const wsh_target *target, const wsh_meaning *first);

#endif
