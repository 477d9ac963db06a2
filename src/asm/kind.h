// A kind is a way of writing an operand or a modifier. It parses, prints, reads and checks itself.
//
// The format tables name kinds; `operand src0 source src0` is served by wsh_kind_source. Every rule of
// legality lives in a kind's `parse` or `finish`: to check bits, wsh_inst_check prints them and parses the
// text.
#ifndef WSH_ASM_KIND_H
#define WSH_ASM_KIND_H

#include "asm/expr.h"
#include "asm/inst.h"
#include "isa/format.h"

// An operand as it was written.
typedef struct wsh_written {
    wsh_operand reg; // with its neg, abs and sext; WSH_ABSENT for a constant
    wsh_value value;
    uint8_t forced_bytes; // 4 for lit(), 8 for lit64()
    wsh_span span;
} wsh_written;

enum { WSH_MOST_MODIFIERS = 24 };

// One attempt to read a line in one format.
typedef struct wsh_parser {
    wsh_inst inst; // so far; it starts as the format's initial words
    wsh_scanner scanner;
    wsh_diag *diag; // null while formats are only being tried
    const wsh_reporter *warnings;
    bool permissive;
    unsigned broken_rules, warning_count;
    wsh_span mnemonic;
    wsh_role role;              // of the operand that is being read or checked
    const wsh_inst *first_half; // while the second half of a pair is read
    wsh_word keyword;           // of the modifier that is being parsed; the scanner is past it and its colon

    wsh_span spans[WSH_ROLE_COUNT]; // of each operand; empty if it was not written
    uint8_t dwords[WSH_ROLE_COUNT]; // of each register, as it was written
    unsigned named_halves,
        unnamed_halves; // a bit for each role written as v1.l, or as v1 where v1.l would do
    unsigned modifier_count;
    struct {
        const wsh_item *item;
        wsh_span span;
    } modifiers[WSH_MOST_MODIFIERS];
    unsigned literal_bytes;
    uint64_t literal;
    wsh_word unknown_modifier; // if that is what ended the attempt
} wsh_parser;

// Any function may be null. An operand without `parse` and `print` is implied by the encoding.
struct wsh_kind {
    // May take nothing, if the operand is optional. The caller takes the commas.
    wsh_status (*parse)(wsh_parser *parser, const wsh_item *item);
    // Runs once the whole line is read, whether or not the item was written: defaults, and rules that span
    // items.
    wsh_status (*finish)(wsh_parser *parser, const wsh_item *item);
    // Writes no separator, and nothing at all for an item that is left out.
    void (*print)(const wsh_inst *inst, const wsh_item *item, wsh_text *text);
    wsh_operand (*read)(const wsh_inst *inst, const wsh_item *item);
    // How many bytes follow the format for this item's sake. Only the format's own words are there yet.
    unsigned (*trailing_bytes)(const wsh_inst *inst, const wsh_item *item);
    // Whether its bits may say more than `print` does. It is asked of every instruction of a listing, so it
    // is quick, and may be true in vain.
    bool (*may_hide)(const wsh_inst *inst, const wsh_item *item);
    // The names that it can be written with, for completion.
    void (*list_values)(const wsh_target *target, const wsh_item *item, wsh_name_sink sink);
    bool repeats;        // a modifier that may be written several times in a row, with different keywords
    bool any_order;      // a modifier that may come before or after others that have this too
    bool negatable;      // a modifier that may also be written with `no` before it
    bool has_synonyms;   // a modifier whose keywords after the first mean the same, and are not offered
    bool no_comma_after; // an operand
};

WSH_INLINE const wsh_kind *wsh_kind_of(const wsh_item *item) { return wsh_kinds[item->kind]; }

// In these two, what follows a newline in the message is the note that says what would work.

// For what LLVM takes but is probably not meant, or the manual forbids.
void wsh_warn(wsh_parser *parser, wsh_span span, const char *format, ...) WSH_PRINTF(3);

// Text that `fits` the bits only breaks a rule: when permissive, that is a warning and gives WSH_OK. Text
// that does not fit is refused in either mode.
wsh_status wsh_reject(wsh_parser *parser, bool fits, wsh_span span, const char *format, ...) WSH_PRINTF(4);
#define wsh_break_rule(parser, ...) wsh_reject(parser, true, __VA_ARGS__)
#define wsh_refuse(parser, ...) (wsh_reject(parser, false, __VA_ARGS__), WSH_BAD_INPUT)

// The modifier that is being parsed, from its keyword to here.
WSH_INLINE wsh_span wsh_modifier_so_far(const wsh_parser *parser) {
    return wsh_scan_since(&parser->scanner, parser->keyword.text);
}

// Where a modifier of this field was written; empty if none was.
wsh_span wsh_modifier_span(const wsh_parser *parser, wsh_field_id field);

// An instruction has one literal, which operands may share.
wsh_status wsh_use_literal(wsh_parser *parser, uint64_t value, unsigned bytes, wsh_span span);
uint64_t wsh_inst_literal(const wsh_inst *inst);
void wsh_inst_set_literal(wsh_inst *inst, uint64_t value, unsigned bytes);

// How a message names an operand: "src0", "matrix A".
const char *wsh_operand_name(const wsh_inst *inst, wsh_role role);

// The arguments for "%s of %s": src0 of v_add_f32.
#define WSH_OPERAND_OF(parser, item)                                                                         \
    wsh_operand_name(&(parser)->inst, (item)->role), wsh_inst_mnemonic(&(parser)->inst)

// Null where the format has no such operand.
const wsh_item *wsh_operand_item(const wsh_format *format, wsh_role role);

WSH_INLINE uint32_t wsh_get(const wsh_inst *inst, wsh_field_id id) {
    const wsh_field *field = wsh_format_field(inst->format, id);
    return field ? wsh_field_get(field, inst->words) : 0;
}

// Drops the bits that do not fit, and does nothing where the format has no such field.
WSH_INLINE void wsh_set(wsh_inst *inst, wsh_field_id id, uint64_t value) {
    const wsh_field *field = wsh_format_field(inst->format, id);
    if (field) wsh_field_put(field, inst->words, value);
}

// This is for a field that the format has.
WSH_INLINE unsigned wsh_width(const wsh_inst *inst, wsh_field_id id) {
    return wsh_field_width(wsh_format_field(inst->format, id));
}

// The value of a modifier, which may be only some bits of its field. It is 0 at first unless the table sets
// it.
uint32_t wsh_modifier_get(const wsh_inst *inst, const wsh_item *item);
void wsh_modifier_set(wsh_inst *inst, const wsh_item *item, uint32_t value);
uint32_t wsh_modifier_initial(const wsh_inst *inst, const wsh_item *item);
unsigned wsh_modifier_width(const wsh_inst *inst, const wsh_item *item);

WSH_INLINE bool wsh_get_bit(const wsh_inst *inst, const wsh_item *item, wsh_operand_bit purpose) {
    unsigned place = item->bits[purpose];
    return place && inst->words[place / 32] >> place % 32 & 1;
}

WSH_INLINE void wsh_set_bit(wsh_inst *inst, const wsh_item *item, wsh_operand_bit purpose, bool value) {
    unsigned place = item->bits[purpose];
    if (place) inst->words[place / 32] = wsh_deposit(inst->words[place / 32], place % 32, 1, value);
}

// Whether a number can be written in that many bits, with or without a sign.
WSH_INLINE bool wsh_fits(int64_t number, unsigned width) {
    return wsh_sign_extend(number, width) == number || (uint64_t)number <= wsh_ones(width);
}

// Prints a modifier's first keyword, with its colon if it has one.
void wsh_print_keyword(const wsh_item *item, wsh_text *text);

// In a list of words separated by spaces, such as an item's: the place of a word or -1, and the word at a
// place, which is empty past the last.
int wsh_words_find(const char *words, wsh_word word);
wsh_word wsh_words_at(const char *words, unsigned index);
void wsh_words_add(wsh_text *list, wsh_word word); // unless it is there
void wsh_list_words(const char *words, wsh_name_sink sink);

#endif
