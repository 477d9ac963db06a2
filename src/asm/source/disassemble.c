// Machine code as a listing in llvm-objdump's form, which both assemblers take back.
#include "asm/source/output.h"
#include "base/bytes.h"

enum { COMMENT_COLUMN = 64, MAX_COMMENT = WSH_OUTPUT_LINE / 2 };

static const char upper_case[] = "0123456789ABCDEF", lower_case[] = "0123456789abcdef";

typedef struct disassembly {
    const wsh_target *target;
    const wsh_disassembly_options *options;
    const uint8_t *bytes;
    size_t size, offset;
    size_t next_label;
    wsh_printer output;
} disassembly;

static uint64_t address_now(const disassembly *state) { return state->options->address + state->offset; }

static bool is_plain_name(wsh_word name) {
    wsh_scanner scanner = wsh_scan(name.text, name.length, NULL);
    return name.length && wsh_scan_peek_word(&scanner).length == name.length && !wsh_word_is(name, ".");
}

// The name in the form in which an assembler takes it. One that no quotes can hold goes into a comment.
static void write_label(wsh_printer *output, wsh_word name, bool is_repeated) {
    bool is_plain = is_plain_name(name);
    if (is_repeated || !name.length || wsh_word_find(name, "\"")) wsh_text_add(&output->text, "// ");
    if (!is_plain) wsh_text_add(&output->text, "\"");
    wsh_output_foreign(output, name);
    wsh_text_add(&output->text, is_plain ? ":" : "\":");
    wsh_output_end_line(output);
}

// Returns how many bytes there are before the next label, where an instruction is sure to start.
static size_t write_labels(disassembly *state) {
    const wsh_disassembly_options *options = state->options;
    for (; state->next_label < options->label_count; state->next_label++) {
        const wsh_program_label *label = &options->labels[state->next_label];
        if (label->address > address_now(state))
            return WSH_MIN(label->address - address_now(state), state->size - state->offset);
        if (label->address < address_now(state)) continue;
        bool is_repeated = state->next_label && strcmp(label[-1].name, label->name) == 0;
        if (state->offset) wsh_output_end_line(&state->output);
        write_label(&state->output, wsh_word_of(label->name), is_repeated);
    }
    return state->size - state->offset;
}

// Whole words, or else single bytes.
static void write_data(disassembly *state, size_t size) {
    const uint8_t *bytes = state->bytes + state->offset;
    size_t unit = size % 4 ? 1 : 4;
    wsh_text_add(&state->output.text, unit == 4 ? "\t.long 0x" : "\t.byte 0x");
    for (size_t i = 0; i < size; i += unit) {
        if (i) wsh_text_add(&state->output.text, ", 0x");
        wsh_output_hex(&state->output, unit == 4 ? wsh_load_word(bytes + i) : bytes[i], 2 * unit, lower_case);
    }
}

static void write_address_and_words(disassembly *state, size_t size) {
    wsh_printer *output = &state->output;
    const uint8_t *bytes = state->bytes + state->offset;
    uint64_t address = address_now(state);
    wsh_output_pad(output, COMMENT_COLUMN);
    wsh_text_add(&output->text, "// ");
    if (address >> 48) wsh_output_hex(output, address >> 48, 4, upper_case);
    wsh_output_hex(output, address, 12, upper_case);
    wsh_text_add(&output->text, ":");
    for (size_t i = 0; i < size; i += size % 4 ? 1 : 4) {
        wsh_text_add(&output->text, " ");
        if (size % 4)
            wsh_output_hex(output, bytes[i], 2, upper_case);
        else
            wsh_output_hex(output, wsh_load_word(bytes + i), 8, upper_case);
    }
}

static const wsh_program_label *label_before(const wsh_disassembly_options *options, uint64_t address) {
    size_t low = 0, high = options->label_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (options->labels[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &options->labels[low - 1] : NULL;
}

// Replaces the offset that ends the line with a label that this listing defines, if there is one.
static void name_operand(disassembly *state, const wsh_program_label *label, uint64_t address) {
    if (!label || label->address != address || address - state->options->address >= state->size) return;
    if (state->options->lossless || !is_plain_name(wsh_word_of(label->name))) return;
    wsh_printer *output = &state->output;
    while (output->buffer[output->text.length - 1] != ' ') output->text.length--;
    wsh_output_foreign(output, wsh_word_of(label->name));
}

static void write_branch(disassembly *state, const wsh_inst *inst, uint64_t address) {
    const wsh_program_label *label = label_before(state->options, address);
    name_operand(state, label, address);
    write_address_and_words(state, inst->size);
    wsh_text *text = &state->output.text;
    wsh_text_add(text, " <");
    if (label) wsh_output_foreign(&state->output, wsh_word_of(label->name));
    if (label && label->address != address) wsh_text_add(text, "+");
    if (!label || label->address != address) wsh_text_hex(text, address - (label ? label->address : 0));
    wsh_text_add(text, ">");
}

// Only a lossless listing, which has to say why a line is data, tells of rules that are broken.
static void write_finding(void *context, const wsh_diag *diag) {
    disassembly *state = context;
    wsh_printer *output = &state->output;
    if (diag->status != WSH_OK && !state->options->lossless) return;
    if (output->text.length - output->line_start > MAX_COMMENT) return;
    wsh_text_add(&output->text, diag->status == WSH_OK ? " ; " : " ; illegal: ");
    wsh_text_add(&output->text, diag->message);
}

static void write_inst(disassembly *state, const wsh_inst *inst) {
    wsh_printer *output = &state->output;
    bool is_lossless = state->options->lossless;
    if (is_lossless && !wsh_inst_round_trips(inst)) {
        write_data(state, inst->size);
        write_address_and_words(state, inst->size);
        wsh_text_add(&output->text, " ; ");
        wsh_output_inst(output, inst);
    } else {
        wsh_text_add(&output->text, "\t");
        wsh_output_inst(output, inst);
        uint64_t target;
        if (wsh_inst_branch_target(inst, address_now(state), &target))
            write_branch(state, inst, target);
        else
            write_address_and_words(state, inst->size);
    }
    if (is_lossless || wsh_inst_may_hide_bits(inst))
        wsh_inst_check(inst, &(wsh_reporter){write_finding, state});
}

size_t wsh_disassemble(const wsh_target *target, const void *bytes, size_t size,
                       const wsh_disassembly_options *options, wsh_writer writer) {
    disassembly state = {.target = target, .options = options, .bytes = bytes, .size = size};
    wsh_output_open(&state.output, writer);
    size_t undecoded = 0;
    while (state.offset < size) {
        size_t room = write_labels(&state), taken = WSH_MIN(room, 4);
        wsh_inst inst;
        if (wsh_inst_decode(&inst, target, state.bytes + state.offset, room, NULL) == WSH_OK) {
            taken = inst.size;
            write_inst(&state, &inst);
        } else {
            undecoded++;
            write_data(&state, taken);
            write_address_and_words(&state, taken);
        }
        wsh_output_end_line(&state.output);
        state.offset += taken;
    }
    wsh_output_flush(&state.output);
    return undecoded;
}
