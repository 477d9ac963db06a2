// Formats, as the generator has worked them out for each class of opcode. README.md explains the terms.
//
// The tables hold indexes rather than pointers, so loading the program does not have to touch them.
#ifndef WSH_ISA_FORMAT_H
#define WSH_ISA_FORMAT_H

#include "base/bits.h"
#include "isa/isa.h"
#include "isa/operand.h"
#include "isa_syntax_ids.h" // WSH_KIND_flag, WSH_ALLOW_literal

#include <wavesh/inst.h>

typedef uint32_t wsh_string_id;
typedef struct wsh_kind wsh_kind;

typedef struct wsh_field {
    wsh_string_id description;
    uint8_t id; // a wsh_field_id
    uint8_t piece_count;
    wsh_bit_range pieces[4]; // least significant first, and empty past the last; none crosses a word
} wsh_field;

// Single bits that go with an operand's field. `scalar` says that the field is not a VGPR number.
typedef enum wsh_operand_bit {
    WSH_BIT_NEG,
    WSH_BIT_ABS,
    WSH_BIT_SEXT,
    WSH_BIT_HIGH,
    WSH_BIT_ACC,
    WSH_BIT_SCALAR,
    WSH_OPERAND_BIT_COUNT
} wsh_operand_bit;

// One part of an instruction's text: an operand or a modifier. Also a rule, or a field's meaning.
typedef struct wsh_item {
    uint64_t allowed;    // a bit for each wsh_permission
    wsh_string_id name;  // the keywords of a modifier: "mul: div:"
    wsh_string_id words; // what follows the field on its line in the table
    uint8_t kind;        // a wsh_kind_id
    uint8_t field;       // a wsh_field_id; WSH_FIELD_unused for none
    uint8_t role;        // a wsh_role; WSH_ROLE_COUNT unless it is an operand
    uint8_t type;        // a wsh_type
    uint8_t element;     // the wsh_type that a constant is read as
    uint8_t dwords[2];   // in wave32 and in wave64; 0 where other fields decide
    // Places in the instruction, or 0: an operand's by wsh_operand_bit, and a modifier's if it has only part
    // of its field.
    uint8_t bits[WSH_OPERAND_BIT_COUNT];
    bool stray; // the format has this modifier, but the opcode does not take it
} wsh_item;

typedef enum wsh_suffix {
    WSH_SUFFIX_NONE,
    WSH_SUFFIX_E32,
    WSH_SUFFIX_E64_DPP,
    WSH_SUFFIX_E64,
    WSH_SUFFIX_DPP,
    WSH_SUFFIX_SDWA,
    WSH_SUFFIX_COUNT
} wsh_suffix;

struct wsh_format {
    wsh_string_id name;
    uint16_t first_field;
    uint32_t field_map; // for each wsh_field_id, its place among the fields counting from 1, or 0
    uint32_t first_item;
    // Patterns: the words before any text is read, the bits that must stay so, and the bits that the text
    // tells.
    uint16_t initial, fixed, shown;
    uint16_t first_number; // the op field's value for opcode 0
    uint8_t field_count;
    uint8_t operands_end, modifiers_end, item_count; // operands come first and rules last
    uint8_t size;                                    // in bytes, without a literal
    uint8_t op_field; // WSH_FIELD_op, or opx or opy for a half of a dual-issue pair
    uint8_t suffix;   // a wsh_suffix
    bool prints_suffix;
};

// What opcodes with one signature and one syntax share.
typedef struct wsh_shape {
    wsh_string_id signature;
    uint16_t first_format, format_count; // in the order that the assembler tries them
} wsh_shape;

struct wsh_variant {
    wsh_string_id mnemonic;
    uint16_t opcode, number, shape, traits, formula, first_note;
};

extern const char wsh_strings[];
extern const wsh_string_id wsh_field_names[WSH_FIELD_COUNT];
extern const wsh_field wsh_fields[];
extern const uint8_t wsh_field_maps[];
extern const wsh_item wsh_items[];
extern const uint16_t wsh_item_lists[], wsh_format_lists[];
extern const uint32_t wsh_patterns[];
extern const wsh_format wsh_formats[];
extern const wsh_shape wsh_shapes[];
extern const wsh_kind *const wsh_kinds[];

WSH_INLINE const char *wsh_string(wsh_string_id id) { return wsh_strings + id; }
WSH_INLINE const char *wsh_field_name(wsh_field_id id) { return wsh_string(wsh_field_names[id]); }

WSH_INLINE unsigned wsh_variant_format_count(const wsh_variant *variant) {
    return wsh_shapes[variant->shape].format_count;
}

WSH_INLINE const wsh_format *wsh_variant_format(const wsh_variant *variant, unsigned index) {
    return &wsh_formats[wsh_format_lists[wsh_shapes[variant->shape].first_format + index]];
}

WSH_INLINE const wsh_item *wsh_format_item(const wsh_format *format, unsigned index) {
    return &wsh_items[wsh_item_lists[format->first_item + index]];
}

// Null where the format has no such field.
WSH_INLINE const wsh_field *wsh_format_field(const wsh_format *format, wsh_field_id id) {
    unsigned place = wsh_field_maps[format->field_map + id];
    return place ? &wsh_fields[format->first_field + place - 1] : NULL;
}

#define wsh_allows(item, permission) (((item)->allowed >> WSH_ALLOW_##permission & 1) != 0)

WSH_INLINE unsigned wsh_item_dwords(const wsh_item *item, const wsh_target *target) {
    return item->dwords[target->wave_size == 64];
}

WSH_INLINE unsigned wsh_field_width(const wsh_field *field) {
    return field->pieces[0].width + field->pieces[1].width + field->pieces[2].width + field->pieces[3].width;
}

WSH_INLINE uint32_t wsh_range_get(wsh_bit_range range, const uint32_t *words) {
    return words[range.low / 32] >> range.low % 32 & ((UINT64_C(1) << range.width) - 1);
}

WSH_INLINE void wsh_range_put(wsh_bit_range range, uint32_t *words, uint32_t value) {
    uint32_t mask = ((UINT64_C(1) << range.width) - 1) << range.low % 32;
    words[range.low / 32] = (words[range.low / 32] & ~mask) | (value << range.low % 32 & mask);
}

WSH_INLINE uint32_t wsh_field_get(const wsh_field *field, const uint32_t *words) {
    uint32_t value = wsh_range_get(field->pieces[0], words);
    for (unsigned i = 1, low = field->pieces[0].width; i < field->piece_count;
         low += field->pieces[i++].width)
        value |= wsh_range_get(field->pieces[i], words) << low;
    return value;
}

// Bits of `value` that do not fit are dropped.
WSH_INLINE void wsh_field_put(const wsh_field *field, uint32_t *words, uint64_t value) {
    for (unsigned i = 0; i < field->piece_count; i++) {
        wsh_range_put(field->pieces[i], words, value);
        value >>= field->pieces[i].width;
    }
}

#endif
