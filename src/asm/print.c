// From an instruction to its text.
#include "asm/parse.h"

// With a null `printer`, each item's kind prints it.
WSH_INLINE void print_items(const wsh_inst *inst, const wsh_item_printer *printer, wsh_text *text) {
    const wsh_format *format = inst->format;
    bool comma = false;
    for (unsigned i = 0; i < format->modifiers_end; i++) {
        const wsh_item *item = wsh_format_item(format, i);
        const wsh_kind *kind = wsh_kind_of(item);
        if (!kind->print || item->stray) continue;
        size_t before = text->length;
        if (comma && i < format->operands_end) wsh_text_append(text, ",", 1);
        wsh_text_append(text, " ", 1);
        size_t start = text->length;
        if (printer)
            printer->print(printer->context, inst, item, text);
        else
            kind->print(inst, item, text);
        if (text->length == start)
            text->data[text->length = before] = '\0';
        else
            comma = !kind->no_comma_after;
    }
}

void wsh_print_items(const wsh_inst *inst, wsh_item_printer printer, wsh_text *text) {
    print_items(inst, &printer, text);
}

static void print_half(const wsh_inst *inst, wsh_text *text) {
    const wsh_format *format = inst->format;
    wsh_text_add(text, wsh_string(inst->variant->mnemonic));
    if (format->prints_suffix && format->suffix) wsh_text_add(text, wsh_suffix_text(format->suffix));
    print_items(inst, NULL, text);
}

size_t wsh_inst_text(const wsh_inst *inst, char text[WSH_MAX_INST_TEXT]) {
    wsh_text line = wsh_text_in(text, WSH_MAX_INST_TEXT);
    print_half(inst, &line);
    wsh_inst second;
    if (inst->format->op_field == WSH_FIELD_opx && wsh_inst_second_half(inst, &second)) {
        wsh_text_add(&line, " :: ");
        print_half(&second, &line);
    }
    return line.length;
}
