// Immediates, and the modifiers that any format may use: flags, numbers and named choices.
#include "asm/kinds/numbers.h"

enum { LARGEST_IN_DECIMAL = 64 };

// A number, signed or not, that fits its field.
static wsh_status parse_immediate(wsh_parser *parser, const wsh_item *item) {
    unsigned width = wsh_width(&parser->inst, item->field);
    int64_t number, least = wsh_allows(item, no_sign) ? 0 : -(int64_t)wsh_ones(width - 1) - 1;
    WSH_TRY(wsh_scan_integer_in(&parser->scanner, least, wsh_ones(width), "the immediate", &number,
                                parser->diag));
    wsh_set(&parser->inst, item->field, number);
    return WSH_OK;
}

wsh_operand wsh_read_immediate(const wsh_inst *inst, const wsh_item *item) {
    uint64_t value = wsh_get(inst, item->field);
    if (item->type == WSH_I16) value = (uint32_t)wsh_sign_extend(value, 16);
    return (wsh_operand){.kind = WSH_IMMEDIATE, .type = item->type, .value = value};
}

static void print_hex_immediate(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    wsh_text_hex(text, wsh_get(inst, item->field));
}

static void print_immediate(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    uint32_t value = wsh_get(inst, item->field);
    if (value <= LARGEST_IN_DECIMAL)
        wsh_text_decimal(text, value);
    else
        wsh_text_hex(text, value);
}

// LLVM takes any number for a plain SOPP immediate, even a float, and keeps its low bits.
static wsh_status parse_truncated(wsh_parser *parser, const wsh_item *item) {
    const char *start = parser->scanner.at;
    wsh_scanner ahead = parser->scanner;
    wsh_value value;
    WSH_TRY(wsh_scan_constant(&ahead, false, &value, parser->diag));
    unsigned width = wsh_width(&parser->inst, item->field);
    if (value.late || (!value.is_float && wsh_fits(value.number, width)))
        return parse_immediate(parser, item);
    parser->scanner = ahead;
    wsh_set(&parser->inst, item->field, value.number);
    wsh_warn(parser, wsh_scan_since(&ahead, start),
             "this is not a %u-bit integer, so only its low bits are kept: %u", width,
             wsh_get(&parser->inst, item->field));
    return WSH_OK;
}

const wsh_kind wsh_kind_immediate = {
    .parse = parse_truncated, .print = print_immediate, .read = wsh_read_immediate};
const wsh_kind wsh_kind_hex_immediate = {
    .parse = parse_immediate, .print = print_hex_immediate, .read = wsh_read_immediate};

static wsh_status parse_optional(wsh_parser *parser, const wsh_item *item) {
    return wsh_scan_done(&parser->scanner) ? WSH_OK : parse_immediate(parser, item);
}

static void print_decimal(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    wsh_text_decimal(text, wsh_get(inst, item->field));
}

static void print_optional(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    if (wsh_get(inst, item->field)) print_decimal(inst, item, text);
}

const wsh_kind wsh_kind_optional_immediate = {
    .parse = parse_optional, .print = print_optional, .read = wsh_read_immediate};

static wsh_status parse_branch(wsh_parser *parser, const wsh_item *item) {
    uint16_t words;
    WSH_TRY(wsh_scan_branch(&parser->scanner, &words, parser->diag));
    wsh_set(&parser->inst, item->field, words);
    return WSH_OK;
}

const wsh_kind wsh_kind_branch = {.parse = parse_branch, .print = print_decimal, .read = wsh_read_immediate};

bool wsh_inst_branch_target(const wsh_inst *inst, uint64_t address, uint64_t *target) {
    if (!wsh_trait(inst, direct)) return false;
    *target = address + inst->size + 4 * wsh_sign_extend(wsh_inst_field(inst, WSH_FIELD_simm16), 16);
    return true;
}

wsh_status wsh_parse_flag(wsh_parser *parser, const wsh_item *item) {
    wsh_modifier_set(&parser->inst, item, wsh_words_find(wsh_string(item->name), parser->keyword) >= 0);
    return WSH_OK;
}

void wsh_print_flag(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    if (wsh_modifier_get(inst, item)) wsh_print_keyword(item, text);
}

const wsh_kind wsh_kind_flag = {.parse = wsh_parse_flag, .print = wsh_print_flag, .negatable = true};

wsh_status wsh_scan_modifier_value(wsh_parser *parser, uint32_t most, uint32_t *value) {
    int64_t number;
    WSH_TRY(wsh_scan_integer(&parser->scanner, &number, parser->diag));
    *value = number;
    if (number >= 0 && number <= most) return WSH_OK;
    return wsh_refuse(parser, wsh_modifier_so_far(parser), "%.*s must be from 0 to %u",
                      WSH_WORD(parser->keyword), most);
}

wsh_status wsh_parse_number(wsh_parser *parser, const wsh_item *item) {
    uint32_t value;
    WSH_TRY(wsh_scan_modifier_value(parser, wsh_ones(wsh_modifier_width(&parser->inst, item)), &value));
    wsh_modifier_set(&parser->inst, item, value);
    return WSH_OK;
}

// Prints the keyword unless the field has its initial value and need not always be shown.
static bool print_keyword_if_set(const wsh_inst *inst, const wsh_item *item, bool always, wsh_text *text) {
    if (!always && wsh_modifier_get(inst, item) == wsh_modifier_initial(inst, item)) return false;
    wsh_print_keyword(item, text);
    return true;
}

static void print_number(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    if (print_keyword_if_set(inst, item, false, text)) wsh_text_decimal(text, wsh_modifier_get(inst, item));
}

static void print_mask(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    if (print_keyword_if_set(inst, item, true, text)) print_hex_immediate(inst, item, text);
}

static void print_truth_table(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    enum { LARGEST_TABLE_IN_DECIMAL = 10 };
    if (wsh_modifier_get(inst, item) <= LARGEST_TABLE_IN_DECIMAL)
        print_number(inst, item, text);
    else
        print_mask(inst, item, text);
}

const wsh_kind wsh_kind_number = {.parse = wsh_parse_number, .print = print_number};
const wsh_kind wsh_kind_mask = {.parse = wsh_parse_number, .print = print_mask};
const wsh_kind wsh_kind_truth_table = {.parse = wsh_parse_number, .print = print_truth_table};

// Nearly every entry is one digit, which needs no expression parser.
static wsh_status scan_entry(wsh_parser *parser, unsigned width, int64_t *number) {
    wsh_scanner *scanner = &parser->scanner;
    char after = wsh_scan_peek_at(scanner, 1);
    *number = wsh_digit_value(wsh_scan_peek(scanner));
    if (*number >> width || (after != ',' && after != ']'))
        return wsh_scan_integer_in(scanner, 0, wsh_ones(width), "each number in this list", number,
                                   parser->diag);
    wsh_scan_advance(scanner, 1);
    return WSH_OK;
}

wsh_status wsh_scan_list(wsh_parser *parser, unsigned least, unsigned most, unsigned width,
                         uint32_t *packed) {
    WSH_TRY(wsh_scan_expect(&parser->scanner, '[', parser->diag));
    unsigned count = 0;
    *packed = 0;
    do {
        int64_t number;
        WSH_TRY(scan_entry(parser, width, &number));
        if (count < most) *packed |= number << count * width;
        count++;
    } while (wsh_scan_accept(&parser->scanner, ','));
    WSH_TRY(wsh_scan_expect(&parser->scanner, ']', parser->diag));
    if (count >= least && count <= most) return WSH_OK;
    return wsh_refuse(parser, wsh_modifier_so_far(parser), "%.*s takes %s%u numbers",
                      WSH_WORD(parser->keyword), least == most ? "" : "at most ", most);
}

void wsh_print_list(uint32_t packed, unsigned count, unsigned width, wsh_text *text) {
    char list[sizeof "[7,6,5,4,3,2,1,0]"], *at = list;
    for (unsigned i = 0; i < count; i++, packed >>= width) {
        *at++ = i ? ',' : '[';
        *at++ = '0' + (packed & wsh_ones(width));
    }
    *at++ = ']';
    wsh_text_append(text, list, at - list);
}

wsh_status wsh_scan_choice(wsh_parser *parser, const char *names, uint32_t *value) {
    int64_t index = wsh_words_find(names, wsh_scan_peek_word(&parser->scanner)), number;
    if (index >= 0 || wsh_scan_integer(&parser->scanner, &number, NULL) != WSH_OK)
        wsh_scan_word(&parser->scanner);
    else if ((uint64_t)number <= UINT8_MAX && wsh_words_at(names, number).length)
        index = number;
    *value = index;
    if (index >= 0) return WSH_OK;
    return wsh_refuse(parser, wsh_modifier_so_far(parser), "%.*s has no such value\nit takes %s",
                      WSH_WORD(parser->keyword), names);
}

void wsh_print_choice(const char *names, uint32_t value, wsh_text *text) {
    wsh_word name = wsh_words_at(names, value);
    if (name.length)
        wsh_text_append(text, name.text, name.length);
    else
        wsh_text_decimal(text, value);
}

static wsh_status parse_choice(wsh_parser *parser, const wsh_item *item) {
    uint32_t value;
    WSH_TRY(wsh_scan_choice(parser, wsh_string(item->words), &value));
    wsh_modifier_set(&parser->inst, item, value);
    return WSH_OK;
}

static void print_choice(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    if (print_keyword_if_set(inst, item, false, text))
        wsh_print_choice(wsh_string(item->words), wsh_modifier_get(inst, item), text);
}

static void print_selector(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    if (print_keyword_if_set(inst, item, true, text))
        wsh_print_choice(wsh_string(item->words), wsh_modifier_get(inst, item), text);
}

static void list_choices(const wsh_target *target, const wsh_item *item, wsh_name_sink sink) {
    (void)target;
    wsh_list_words(wsh_string(item->words), sink);
}

// A choice is left out at its initial value, and a selector is always shown.
const wsh_kind wsh_kind_choice = {.parse = parse_choice, .print = print_choice, .list_values = list_choices};
const wsh_kind wsh_kind_selector = {
    .parse = parse_choice, .print = print_selector, .list_values = list_choices};
