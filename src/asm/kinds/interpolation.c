// Attributes and parameters of interpolation, and the modifiers that only these formats have.
#include "asm/kinds/numbers.h"

enum { LAST_ATTRIBUTE = 32 };

static const char components[] = "xyzw";

// attr12.y
static wsh_status parse_attribute(wsh_parser *parser, const wsh_item *item) {
    wsh_span span = wsh_scan_here(&parser->scanner);
    wsh_word word = wsh_scan_word(&parser->scanner);
    bool has_prefix = wsh_word_take(&word, "attr");
    unsigned number = 0, digits = 0;
    for (; digits < word.length && wsh_char_is(word.text[digits], WSH_CHAR_DIGIT) && number <= UINT8_MAX;
         digits++)
        number = 10 * number + wsh_digit_value(word.text[digits]);
    bool has_its_form = has_prefix && digits && word.length == digits + 2 && word.text[digits] == '.';
    const char *component = has_its_form ? strchr(components, word.text[digits + 1]) : NULL;
    if (!component || number >> wsh_width(&parser->inst, item->field))
        return wsh_refuse(parser, span, "expected an attribute\nthey are attr0.x to attr%d.w",
                          LAST_ATTRIBUTE);
    wsh_set(&parser->inst, item->field, number);
    wsh_set(&parser->inst, WSH_FIELD_attr_chan, component - components);
    return number <= LAST_ATTRIBUTE
               ? WSH_OK
               : wsh_break_rule(parser, span, "the last attribute is attr%d", LAST_ATTRIBUTE);
}

static void print_attribute(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    wsh_text_printf(text, "attr%u.%c", wsh_get(inst, item->field),
                    components[wsh_get(inst, WSH_FIELD_attr_chan)]);
}

const wsh_kind wsh_kind_attribute = {
    .parse = parse_attribute, .print = print_attribute, .read = wsh_read_immediate};

static const char parameters[] = "p10 p20 p0";

static wsh_status parse_parameter(wsh_parser *parser, const wsh_item *item) {
    wsh_span span = wsh_scan_here(&parser->scanner);
    int value = wsh_words_find(parameters, wsh_scan_word(&parser->scanner));
    wsh_set(&parser->inst, item->field, value);
    return value >= 0 ? WSH_OK : wsh_refuse(parser, span, "expected a parameter to move\nuse p10, p20 or p0");
}

static void print_parameter(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    uint32_t value = wsh_get(inst, item->field);
    if (!wsh_words_at(parameters, value).length) wsh_text_add(text, "invalid_param_");
    wsh_print_choice(parameters, value, text);
}

const wsh_kind wsh_kind_parameter = {
    .parse = parse_parameter, .print = print_parameter, .read = wsh_read_immediate};

static void print_shown_number(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    wsh_print_keyword(item, text);
    wsh_text_decimal(text, wsh_get(inst, item->field));
}

const wsh_kind wsh_kind_shown_number = {.parse = wsh_parse_number, .print = print_shown_number};

// Where the attribute is an operand, LLVM drops its bit of op_sel.
static uint32_t selectable(const wsh_inst *inst) {
    return wsh_inst_has_field(inst, WSH_FIELD_attr) ? 0xd : 0xf;
}

static wsh_status parse_halves(wsh_parser *parser, const wsh_item *item) {
    wsh_inst *inst = &parser->inst, named = *inst;
    uint32_t selects;
    WSH_TRY(wsh_scan_list(parser, 1, 4, 1, &selects));
    wsh_set(inst, item->field, selects & selectable(inst));
    for (wsh_role role = 0; role < WSH_ROLE_COUNT; role++)
        if (parser->named_halves >> role & 1 &&
            wsh_inst_operand(inst, role).high != wsh_inst_operand(&named, role).high)
            return wsh_refuse(parser, wsh_modifier_so_far(parser),
                              "op_sel disagrees with the .l or .h of %s\nremove op_sel", wsh_role_name(role));
    return WSH_OK;
}

static void print_halves(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    uint32_t selects = wsh_get(inst, item->field) & selectable(inst);
    if (!selects) return;
    wsh_print_keyword(item, text);
    wsh_print_list(selects, 4, 1, text);
}

static bool halves_may_hide(const wsh_inst *inst, const wsh_item *item) {
    return wsh_get(inst, item->field) & ~selectable(inst);
}

const wsh_kind wsh_kind_interpolation_halves = {
    .parse = parse_halves, .print = print_halves, .may_hide = halves_may_hide};
