// The operand kinds that write a field in one of the notations.
#include "asm/kinds/numbers.h"
#include "asm/notation/notation.h"

static const wsh_notation *notation_of(const wsh_item *item) {
    static const wsh_notation *const notations[WSH_KIND_COUNT] = {
        [WSH_KIND_waitcnt] = &wsh_waitcnt_notation, [WSH_KIND_depctr] = &wsh_depctr_notation,
        [WSH_KIND_delay] = &wsh_delay_notation,     [WSH_KIND_hwreg] = &wsh_hwreg_notation,
        [WSH_KIND_message] = &wsh_message_notation, [WSH_KIND_index_mode] = &wsh_index_mode_notation,
        [WSH_KIND_version] = &wsh_version_notation,
    };
    return notations[item->kind];
}

static wsh_status parse(wsh_parser *parser, const wsh_item *item) {
    const char *start = parser->scanner.at;
    uint32_t value;
    WSH_TRY(notation_of(item)->scan(parser->inst.target, &parser->scanner, &value, parser->diag));
    unsigned width = wsh_width(&parser->inst, item->field);
    wsh_set(&parser->inst, item->field, value);
    if (value >> width == 0) return WSH_OK;
    return wsh_refuse(parser, wsh_scan_since(&parser->scanner, start),
                      "this operand has %u bits, and 0x%x needs more", width, value);
}

static void print(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    notation_of(item)->print(inst->target, wsh_get(inst, item->field), text);
}

static bool may_hide(const wsh_inst *inst, const wsh_item *item) {
    const wsh_notation *notation = notation_of(item);
    return notation->may_hide && notation->may_hide(inst->target, wsh_get(inst, item->field));
}

static void list_values(const wsh_target *target, const wsh_item *item, wsh_name_sink sink) {
    if (notation_of(item)->list_values) notation_of(item)->list_values(target, sink);
}

#define NOTATION                                                                                             \
    {.parse = parse,                                                                                         \
     .print = print,                                                                                         \
     .read = wsh_read_immediate,                                                                             \
     .may_hide = may_hide,                                                                                   \
     .list_values = list_values}

const wsh_kind wsh_kind_waitcnt = NOTATION, wsh_kind_depctr = NOTATION, wsh_kind_delay = NOTATION,
               wsh_kind_hwreg = NOTATION, wsh_kind_message = NOTATION, wsh_kind_index_mode = NOTATION,
               wsh_kind_version = NOTATION;

// As the manuals write them: 15:14,3:0.
static void print_bit_ranges(uint32_t mask, wsh_text *text) {
    const char *separator = "";
    for (int high = 15; high >= 0; high--) {
        if (!(mask >> high & 1)) continue;
        int low = high;
        while (low > 0 && mask >> (low - 1) & 1) low--;
        wsh_text_printf(text, "%s%d:%d", separator, high, low);
        separator = ",";
        high = low;
    }
}

// Where the parts of src0's notation lie in its field, and what each holds: vmcnt[15:10]=1.
static void print_parts(const wsh_inst *inst, const wsh_item *meaning, wsh_text *text) {
    const wsh_notation *notation = notation_of(wsh_operand_item(inst->format, WSH_SRC0));
    for (const wsh_named *part = notation->parts(inst->target); part->name; part++) {
        wsh_text_printf(text, "%s%s[", text->length ? " " : "", part->name);
        print_bit_ranges(part->value, text);
        wsh_text_printf(text, "]=%u", wsh_gather_bits(wsh_get(inst, meaning->field), part->value));
    }
}

const wsh_kind wsh_kind_parts = {.print = print_parts};
