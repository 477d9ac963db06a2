// The operand kinds that write a field in one of the notations.
#include "asm/kinds/numbers.h"
#include "asm/notation/notation.h"

static wsh_status parse(const wsh_notation *notation, wsh_parser *parser, const wsh_item *item) {
    const char *start = parser->scanner.at;
    uint32_t value;
    WSH_TRY(notation->scan(parser->inst.target, &parser->scanner, &value, parser->diag));
    unsigned width = wsh_width(&parser->inst, item->field);
    wsh_set(&parser->inst, item->field, value);
    if (value >> width == 0) return WSH_OK;
    return wsh_refuse(parser, wsh_scan_since(&parser->scanner, start),
                      "this operand has %u bits, and 0x%x needs more", width, value);
}

static bool may_hide(const wsh_notation *notation, const wsh_inst *inst, const wsh_item *item) {
    return notation->may_hide && notation->may_hide(inst->target, wsh_get(inst, item->field));
}

#define NOTATION_KIND(name)                                                                                  \
    static wsh_status parse_##name(wsh_parser *parser, const wsh_item *item) {                               \
        return parse(&wsh_##name##_notation, parser, item);                                                  \
    }                                                                                                        \
    static void print_##name(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {                   \
        wsh_##name##_notation.print(inst->target, wsh_get(inst, item->field), text);                         \
    }                                                                                                        \
    static bool name##_may_hide(const wsh_inst *inst, const wsh_item *item) {                                \
        return may_hide(&wsh_##name##_notation, inst, item);                                                 \
    }                                                                                                        \
    const wsh_kind wsh_kind_##name = {.parse = parse_##name,                                                 \
                                      .print = print_##name,                                                 \
                                      .read = wsh_read_immediate,                                            \
                                      .may_hide = name##_may_hide}

NOTATION_KIND(waitcnt);
NOTATION_KIND(depctr);
NOTATION_KIND(delay);
NOTATION_KIND(hwreg);
NOTATION_KIND(message);
NOTATION_KIND(index_mode);
NOTATION_KIND(version);
