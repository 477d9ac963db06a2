// An assembled program in the form of llvm-mc -show-encoding. Where that shows a fixup, this has the final
// bytes.
#include "asm/source/assembler.h"
#include "asm/source/output.h"

enum { COMMENT_COLUMN = 48 };

static void write_lines(wsh_output *output, wsh_word text) {
    char newline = wsh_newline_of(text);
    while (text.length) {
        const char *end = memchr(text.text, newline, text.length);
        wsh_word line = {text.text, end ? (size_t)(end - text.text) : text.length};
        text = wsh_word_from(text, line.text + line.length + (end != NULL));
        line.length -= line.length && line.text[line.length - 1] == '\r';
        wsh_output_foreign(output, line);
        wsh_output_end_line(output);
    }
}

static void write_inst(wsh_output *output, const wsh_program *program, const wsh_placed_inst *placed,
                       const wsh_echo *source) {
    const uint8_t *bytes = wsh_bytes_at(program, placed->position);
    wsh_inst inst;
    wsh_text_add(&output->text, "\t");
    if (source)
        wsh_output_foreign(output, source->text);
    else if (wsh_inst_decode(&inst, program->target, bytes, placed->size, NULL) == WSH_OK)
        wsh_output_inst(output, &inst);
    wsh_output_pad(output, COMMENT_COLUMN);
    wsh_text_add(&output->text, "; encoding: [0x");
    for (unsigned i = 0; i < placed->size; i++) {
        if (i) wsh_text_add(&output->text, ",0x");
        wsh_output_hex(output, bytes[i], 2, "0123456789abcdef");
    }
    wsh_text_add(&output->text, "]");
    wsh_output_end_line(output);
}

void wsh_write_listing(const wsh_program *program, wsh_writer writer) {
    wsh_output output;
    wsh_output_open(&output, writer);
    size_t next = 0;
    for (size_t i = 0; i < program->echoes.count; i++) {
        const wsh_echo *echo = &program->echoes.items[i];
        while (next < echo->next_inst) write_inst(&output, program, &program->insts.items[next++], NULL);
        if (echo->kind == WSH_ECHO_INST) {
            write_inst(&output, program, &program->insts.items[next++], echo);
            continue;
        }
        if (echo->kind == WSH_ECHO_DIRECTIVE) wsh_text_add(&output.text, "\t");
        write_lines(&output, echo->text);
    }
    while (next < program->insts.count) write_inst(&output, program, &program->insts.items[next++], NULL);
    wsh_output_flush(&output);
}
