// An assembled program in the form of llvm-mc -show-encoding. Where that shows a fixup, this has the final
// bytes.
#include "asm/source/assembler.h"
#include "asm/source/output.h"

enum { COMMENT_COLUMN = 48 };

static void write_lines(wsh_printer *output, wsh_word text) {
    char newline = wsh_newline_of(text);
    while (text.length) {
        wsh_output_foreign(output, wsh_take_line(&text, newline));
        wsh_output_end_line(output);
    }
}

// "0x01,0x02]". Appending each piece would cost as much as printing the instruction.
static void write_bytes(wsh_printer *output, const uint8_t *bytes, size_t count) {
    static const char digits[] = "0123456789abcdef";
    char list[5 * WSH_MAX_INST_BYTES], *at = list;
    for (size_t i = 0; i < count; i++, at += 5)
        memcpy(at,
               (char[]){'0', 'x', digits[bytes[i] >> 4], digits[bytes[i] & 15], i + 1 < count ? ',' : ']'},
               5);
    wsh_text_append(&output->text, list, at - list);
}

static void write_inst(wsh_printer *output, const wsh_program *program, const wsh_placed_inst *placed,
                       const wsh_echo *source) {
    const uint8_t *bytes = wsh_bytes_at(program, placed->position);
    wsh_inst inst;
    wsh_text_add(&output->text, "\t");
    if (source)
        wsh_output_foreign(output, source->text);
    else if (wsh_inst_decode(&inst, program->target, bytes, placed->size, NULL) == WSH_OK)
        wsh_output_inst(output, &inst);
    wsh_output_pad(output, COMMENT_COLUMN);
    wsh_text_add(&output->text, "; encoding: [");
    write_bytes(output, bytes, placed->size);
    wsh_output_end_line(output);
}

void wsh_write_listing(const wsh_program *program, wsh_writer writer) {
    wsh_printer output;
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
