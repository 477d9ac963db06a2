// What the diagram says of a field whose syntax does not say enough. The table gives phrases between bars.
#include "asm/kind.h"

static void print_phrase(const wsh_item *item, unsigned index, wsh_text *text) {
    const char *phrase = wsh_string(item->words);
    for (; index > 0 && *phrase; index--) {
        phrase += strcspn(phrase, "|");
        phrase += *phrase == '|';
    }
    size_t length = strcspn(phrase, "|");
    if (length && text->length) wsh_text_add(text, ", ");
    wsh_text_append(text, phrase, length);
}

static void print_by_value(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    print_phrase(item, wsh_get(inst, item->field), text);
}

static void print_by_bit(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    for (unsigned bit = 0; bit < wsh_width(inst, item->field); bit++)
        if (wsh_get(inst, item->field) >> bit & 1) print_phrase(item, bit, text);
}

static void print_scale_selection(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    (void)item;
    uint32_t low = wsh_get(inst, WSH_FIELD_op_sel), high = wsh_get(inst, WSH_FIELD_op_sel_hi);
    wsh_text_printf(text, "A byte %u, B byte %u", (low & 1) + 2 * (high & 1), (low >> 1) + (high & 2));
}

const wsh_kind wsh_kind_by_value = {.print = print_by_value};
const wsh_kind wsh_kind_by_bit = {.print = print_by_bit};
const wsh_kind wsh_kind_scale_selection = {.print = print_scale_selection};
