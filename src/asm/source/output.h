// Lines of text, gathered and handed to a writer some kilobytes at a time.
#ifndef WSH_ASM_SOURCE_OUTPUT_H
#define WSH_ASM_SOURCE_OUTPUT_H

#include "asm/inst.h"
#include "asm/scan.h"

#include <wavesh/program.h>

enum { WSH_OUTPUT_SIZE = 1 << 15, WSH_OUTPUT_LINE = 1 << 12 };

typedef struct wsh_printer {
    wsh_writer writer;
    wsh_text text; // there is always room in it for WSH_OUTPUT_LINE more bytes of the current line
    size_t line_start;
    char buffer[WSH_OUTPUT_SIZE + WSH_OUTPUT_LINE];
} wsh_printer;

static inline void wsh_output_open(wsh_printer *output, wsh_writer writer) {
    output->writer = writer;
    output->text = wsh_text_in(output->buffer, sizeof output->buffer);
    output->line_start = 0;
}

static inline void wsh_output_flush(wsh_printer *output) {
    if (output->text.length)
        output->writer.write(output->writer.context, output->buffer, output->text.length);
    output->text.length = output->line_start = 0;
}

static inline void wsh_output_end_line(wsh_printer *output) {
    wsh_text_add(&output->text, "\n");
    output->line_start = output->text.length;
    if (output->text.length >= WSH_OUTPUT_SIZE) wsh_output_flush(output);
}

// Pads a line that starts with a tab out to a column, with one space at least.
static inline void wsh_output_pad(wsh_printer *output, size_t column) {
    static const char spaces[] = "                                                                ";
    size_t reached = output->text.length - output->line_start + 7;
    wsh_text_append(&output->text, spaces, reached < column ? column - reached : 1);
}

static inline void wsh_output_inst(wsh_printer *output, const wsh_inst *inst) {
    output->text.length += wsh_inst_text(inst, output->buffer + output->text.length);
}

// Exactly `count` digits, from `alphabet`.
static inline void wsh_output_hex(wsh_printer *output, uint64_t value, unsigned count, const char *alphabet) {
    char *digits = output->buffer + output->text.length;
#pragma GCC unroll 16
    for (unsigned i = 0; i < count; i++) digits[i] = alphabet[value >> 4 * (count - 1 - i) & 15];
    output->text.length += count;
}

// Text of any length from a file. Control characters, which a terminal would obey, are shown as escapes.
static inline void wsh_output_foreign(wsh_printer *output, wsh_word text) {
    for (size_t i = 0; i < text.length; i++) {
        uint8_t c = text.text[i];
        if ((c < ' ' && c != '\t') || c == 0x7f)
            wsh_text_printf(&output->text, "\\%03o", c);
        else
            wsh_text_append(&output->text, &text.text[i], 1);
        if (output->text.length >= WSH_OUTPUT_SIZE) wsh_output_flush(output);
    }
}

#endif
