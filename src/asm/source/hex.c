// Reading machine code from text. Each line is bare hex, a dump's line that starts with an address, a
// listing's line with the code in its comment, a mark for what was left out, or a heading.
#include "asm/source/hex_dump.h"
#include "base/containers.h"

#include <stdlib.h>
#include <wavesh/hex.h>
#include <wavesh/program.h>

enum { LONG_RUN = 32 }; // digits; more than any instruction of its own would have

struct wsh_hex {
    WSH_LIST(uint8_t) bytes;
    WSH_LIST(wsh_hex_run) runs;
    WSH_LIST(wsh_hex_label) labels;
    wsh_arena names;
};

typedef enum fold { NO_FOLD, REPEATS, ZEROS } fold;

typedef struct reader {
    wsh_hex *hex;
    wsh_hex_reading reading;
    wsh_word line, rest; // this line, trimmed, and the text after it
    char newline;
    size_t last_size; // of the last line that had code
    bool after_long_run;
    fold fold; // what fills the space up to the next address

    bool in_dump, dump_has_colons;
    bool in_section; // under a heading of readelf -x or objdump -s
    wsh_dump_form form;
    size_t group_size;
} reader;

static bool is_separator(char c) {
    static const bool punctuation[256] = {[','] = true, ['['] = true, [']'] = true, ['{'] = true,
                                          ['}'] = true, ['"'] = true, ['\''] = true};
    return punctuation[(uint8_t)c] || wsh_char_is(c, WSH_CHAR_BLANK);
}

static wsh_span span_of(const reader *reader, wsh_word word) {
    return (wsh_span){word.text - reader->reading.line_text, word.length};
}

static wsh_status refuse(const reader *reader, const char *message, const char *note, wsh_diag *diag) {
    wsh_diag_set(diag, WSH_BAD_INPUT, span_of(reader, reader->line), "%s", message);
    wsh_note(diag, "%s", note);
    return WSH_BAD_INPUT;
}

static wsh_status make_room(reader *reader, uint64_t size, wsh_diag *diag) {
    if (size > WSH_MAX_PROGRAM_SIZE - reader->hex->bytes.count) {
        wsh_diag_set(diag, WSH_LIMIT, span_of(reader, reader->line), "hex text can stand for at most %d MiB",
                     WSH_MAX_PROGRAM_SIZE >> 20);
        return WSH_LIMIT;
    }
    return WSH_RESERVE(reader->hex->bytes, size) ? WSH_OK : wsh_no_memory(diag);
}

// Tokens

static void add_token(reader *reader, wsh_word digits, wsh_group_order order) {
    uint8_t *bytes = reader->hex->bytes.items + reader->hex->bytes.count;
    size_t size = (digits.length + 1) / 2;
    bool is_number = size > 1 && (order == WSH_BY_WIDTH ? size == 4 : order == WSH_NUMBERS);
    if (digits.length == 1) bytes[0] = wsh_digit_value(digits.text[0]);
    for (size_t i = 0; i < digits.length / 2; i++)
        bytes[is_number ? size - 1 - i : i] =
            wsh_digit_value(digits.text[2 * i]) << 4 | wsh_digit_value(digits.text[2 * i + 1]);
    reader->reading.has_dwords |= is_number;
    reader->reading.has_bytes |= !is_number;
    reader->hex->bytes.count += size;
}

static wsh_status refuse_token(const reader *reader, wsh_word text, bool is_odd, wsh_diag *diag) {
    wsh_word token = {text.text, 1};
    while (token.length < text.length && !is_separator(text.text[token.length])) token.length++;
    wsh_span span = span_of(reader, token);
    if (is_odd) {
        wsh_diag_set(diag, WSH_BAD_INPUT, span, "'%.*s' has an odd number of hex digits", WSH_WORD(token));
        wsh_note(diag, "write a dword with all eight digits, and a byte with two");
    } else {
        wsh_diag_set(diag, WSH_BAD_INPUT, span, "'%.*s' is not hex", WSH_WORD(token));
        wsh_note(diag, "machine code looks like 7e000301, 0x7e000301, 01 03 00 7e or [0x01,0x03,0x00,0x7e]");
    }
    return WSH_BAD_INPUT;
}

static wsh_status refuse_stray(const reader *reader, wsh_word text, wsh_diag *diag) {
    size_t digits = wsh_count_hex_digits(text);
    return refuse_token(reader, text, digits % 2 && digits == wsh_leading_token(text).length, diag);
}

// "0x7e,": most of what llvm-mc prints and takes.
static bool take_listed_byte(reader *reader, wsh_word *text) {
    const char *at = text->text;
    if (text->length < 5 || at[0] != '0' || at[1] != 'x' || at[4] != ',') return false;
    const unsigned high = wsh_digit_value(at[2]), low = wsh_digit_value(at[3]);
    if (high >= 16 || low >= 16) return false;
    reader->hex->bytes.items[reader->hex->bytes.count++] = high << 4 | low;
    reader->reading.has_bytes = true;
    *text = wsh_word_from(*text, at + 5);
    return true;
}

static wsh_status add_tokens(reader *reader, wsh_word text, wsh_group_order order, wsh_diag *diag) {
    while (text.length) {
        if (take_listed_byte(reader, &text)) continue;
        if (is_separator(text.text[0])) {
            text = wsh_word_from(text, text.text + 1);
            continue;
        }
        wsh_word rest = text;
        bool has_prefix = wsh_take_hex_prefix(&rest) || wsh_word_take(&rest, "\\x");
        wsh_word digits = {rest.text, wsh_count_hex_digits(rest)};
        rest = wsh_word_from(rest, rest.text + digits.length);
        bool ends_well = !rest.length || is_separator(rest.text[0]) || rest.text[0] == '\\';
        if (!digits.length || !ends_well) return refuse_token(reader, text, false, diag);
        if (digits.length % 2 && (digits.length > 1 || !has_prefix))
            return refuse_token(reader, text, true, diag);
        add_token(reader, digits, order);
        text = rest;
    }
    return WSH_OK;
}

// Adds all of the tokens or none.
static wsh_status read_tokens(reader *reader, wsh_word text, wsh_group_order order, wsh_diag *diag) {
    WSH_TRY(make_room(reader, text.length / 2, diag));
    size_t before = reader->hex->bytes.count;
    bool had_dwords = reader->reading.has_dwords, had_bytes = reader->reading.has_bytes;
    wsh_status status = add_tokens(reader, text, order, diag);
    if (status != WSH_OK) {
        reader->hex->bytes.count = before;
        reader->reading.has_dwords = had_dwords;
        reader->reading.has_bytes = had_bytes;
    }
    if (reader->hex->bytes.count > before) reader->last_size = reader->hex->bytes.count - before;
    return status;
}

// Addresses, and what is left out between them

static wsh_hex_run *last_run(const reader *reader) {
    return &reader->hex->runs.items[reader->hex->runs.count - 1];
}

static uint64_t next_address(const reader *reader) {
    return last_run(reader)->address + reader->hex->bytes.count - last_run(reader)->offset;
}

static wsh_status unfold(reader *reader, fold fold, uint64_t size, wsh_diag *diag) {
    WSH_TRY(make_room(reader, size, diag));
    uint8_t *bytes = reader->hex->bytes.items;
    for (size_t *count = &reader->hex->bytes.count; size--; ++*count)
        bytes[*count] = fold == ZEROS ? 0 : bytes[*count - reader->last_size];
    return WSH_OK;
}

static wsh_status start_run(reader *reader, uint64_t address, wsh_diag *diag) {
    wsh_hex_run run = {.offset = reader->hex->bytes.count};
    if (last_run(reader)->offset != run.offset && !WSH_PUSH(reader->hex->runs, run))
        return wsh_no_memory(diag);
    last_run(reader)->address = address;
    return WSH_OK;
}

static wsh_status move_to(reader *reader, uint64_t address, wsh_diag *diag) {
    fold fold = reader->fold;
    uint64_t expected = next_address(reader);
    reader->fold = NO_FOLD;
    if (fold == REPEATS && (address < expected || (address - expected) % reader->last_size))
        return refuse(reader, "this address is not a whole number of lines after the one above the *",
                      "od -v and hexdump -v print every line", diag);
    if (fold != NO_FOLD && address > expected) return unfold(reader, fold, address - expected, diag);
    if (!reader->hex->bytes.count) {
        reader->reading.has_address = true;
        reader->reading.address = address;
    }
    if (address == expected) return WSH_OK;
    return start_run(reader, address, diag);
}

static wsh_status add_label(reader *reader, wsh_word name, wsh_diag *diag) {
    wsh_hex_label label = {wsh_arena_copy(&reader->hex->names, name.text, name.length),
                           reader->hex->bytes.count};
    return label.name && WSH_PUSH(reader->hex->labels, label) ? WSH_OK : wsh_no_memory(diag);
}

// Dumps

static wsh_status start_dump(reader *reader, const wsh_dump_line *line, wsh_diag *diag) {
    wsh_word text = {reader->line.text, reader->rest.text + reader->rest.length - reader->line.text};
    reader->form = wsh_survey_dump(text, reader->newline);
    if (reader->in_section) reader->form = (wsh_dump_form){16, WSH_MEMORY_ORDER, false};
    reader->in_dump = true;
    reader->dump_has_colons = line->has_colon;
    reader->reading.is_order_unknown |= reader->form.is_order_unknown;
    if (reader->form.radix) return WSH_OK;
    return refuse(reader, "this dump's addresses can be read in more than one of octal, decimal and hex",
                  "dump it with od -Ax -tx1 or hexdump -C", diag);
}

// od and hexdump end with the size, and pad their last group up to it.
static wsh_status end_dump(reader *reader, uint64_t address, bool has_lines, wsh_diag *diag) {
    uint64_t padding = has_lines ? next_address(reader) - address : UINT64_MAX;
    reader->in_dump = false;
    if (reader->fold != NO_FOLD || padding >= WSH_MIN(reader->group_size, reader->last_size))
        return move_to(reader, address, diag);
    reader->hex->bytes.count -= padding;
    reader->last_size -= padding;
    return WSH_OK;
}

static wsh_status read_dump_line(reader *reader, const wsh_dump_line *line, wsh_diag *diag) {
    bool is_first = !reader->in_dump || line->has_colon != reader->dump_has_colons;
    if (is_first) WSH_TRY(start_dump(reader, line, diag));
    uint64_t address = wsh_digits_value(line->address, reader->form.radix);
    bool is_word_size = line->width <= 16 && !(line->width & (line->width - 1)) && line->width != 1;
    if (reader->form.order == WSH_NUMBERS && !line->has_column && !is_word_size)
        return refuse(reader, "these groups are not in hex", "dump it with od -Ax -tx1, or gdb's x/xw", diag);
    if (line->stray.length && line->has_prefix && line->has_colon && !line->has_number_groups)
        return refuse(reader, "these groups are not in hex", "dump it with gdb's x/xw", diag);
    if (line->stray.length) return refuse_stray(reader, line->stray, diag);
    if (!line->size) return end_dump(reader, address, !is_first, diag);
    if (!is_first && address < next_address(reader) && address >= last_run(reader)->address)
        return refuse(reader, "this address is inside the lines above, so they overlap or are not in hex",
                      "dump it with xxd, od -Ax -tx1, or gdb's x/xw", diag);
    WSH_TRY(move_to(reader, address, diag));
    reader->group_size = line->width / 2;
    return read_tokens(reader, line->groups, reader->form.order, diag);
}

// "0000000000001600 <name>:"
static wsh_status read_symbol_heading(reader *reader, const wsh_dump_line *line, wsh_diag *diag) {
    reader->in_dump = false;
    WSH_TRY(move_to(reader, wsh_digits_value(line->address, 16), diag));
    return add_label(reader, line->symbol, diag);
}

// Listings

static bool is_dwords(wsh_word text) {
    bool has_one = false;
    for (; wsh_count_hex_digits(text) == 8; has_one = true)
        text = wsh_word_trim(wsh_word_from(text, text.text + 8));
    return has_one && !text.length;
}

// Cuts the comment off `line`, and returns it without its marker.
static wsh_word take_comment(wsh_word *line) {
    for (size_t i = 0; i < line->length; i++) {
        wsh_word comment = wsh_word_from(*line, line->text + i);
        if (!wsh_word_take(&comment, ";") && !wsh_word_take(&comment, "#") && !wsh_word_take(&comment, "//"))
            continue;
        *line = wsh_word_trim((wsh_word){line->text, i});
        return wsh_word_trim(comment);
    }
    return (wsh_word){line->text, 0};
}

// Finds the code in a listing's comment: "encoding: [BYTES]", "ADDRESS: DWORDS", or only dwords.
static bool find_listed_code(wsh_word comment, wsh_dump_line *code) {
    const char *encoding = wsh_word_find(comment, "encoding:");
    if (!encoding && wsh_split_dump_line(comment, code) && code->has_colon) return code->size > 0;
    *code = (wsh_dump_line){.groups = comment};
    if (!encoding) return is_dwords(comment);
    code->groups = wsh_word_from(comment, encoding + strlen("encoding:"));
    const char *closer = wsh_word_find(code->groups, "]");
    if (closer) code->groups.length = closer - code->groups.text;
    return true;
}

static wsh_status read_listed_code(reader *reader, const wsh_dump_line *code, wsh_diag *diag) {
    reader->reading.from_listing = true;
    if (code->stray.length) return refuse_stray(reader, code->stray, diag);
    if (code->address.length) WSH_TRY(move_to(reader, wsh_digits_value(code->address, 16), diag));
    wsh_status status = read_tokens(reader, code->groups, WSH_BY_WIDTH, diag);
    if (status != WSH_OK && wsh_word_find(code->groups, "A,A"))
        wsh_note(diag,
                 "llvm-mc prints A for bytes that a linker fills in; use llvm-objdump on the object file");
    return status;
}

// An instruction that was encoded by hand: .long and whole dwords. Any other directive is skipped.
static wsh_status read_directive(reader *reader, wsh_word text, wsh_diag *diag) {
    if (!wsh_word_take(&text, ".long")) return WSH_OK;
    for (wsh_word rest = wsh_word_trim(text); rest.length; rest = wsh_word_trim(rest)) {
        if (!wsh_take_hex_prefix(&rest) || wsh_count_hex_digits(rest) != 8) return WSH_OK;
        rest = wsh_word_trim(wsh_word_from(rest, rest.text + 8));
        wsh_word_take(&rest, ",");
    }
    return read_tokens(reader, text, WSH_BY_WIDTH, diag);
}

// "N times)", from ACO.
static wsh_status read_repeats(reader *reader, wsh_word text, wsh_diag *diag) {
    wsh_word digits = {text.text, WSH_MIN(wsh_count_hex_digits(text), 10)};
    if (!reader->last_size)
        return refuse(reader, "there is nothing above to repeat", "copy that line too", diag);
    return unfold(reader, REPEATS, wsh_digits_value(digits, 10) * reader->last_size, diag);
}

static bool is_heading(wsh_word text) {
    return text.text[text.length - 1] == ':' || wsh_word_find(text, "file format") ||
           wsh_word_starts_with(text, "(gdb)") || wsh_word_is(text, "End of assembler dump.") ||
           wsh_word_starts_with(text, "NOTE: This section has relocations");
}

// " .text:" or " '.text':"
static wsh_status start_section(reader *reader, wsh_word name, wsh_diag *diag) {
    while (name.length && strchr("':", name.text[name.length - 1])) name.length--;
    name = wsh_word_trim(name);
    wsh_word_take(&name, "'");
    reader->fold = NO_FOLD;
    WSH_TRY(start_run(reader, next_address(reader), diag));
    last_run(reader)->section = wsh_arena_copy(&reader->hex->names, name.text, name.length);
    return last_run(reader)->section ? WSH_OK : wsh_no_memory(diag);
}

static wsh_status read_heading(reader *reader, wsh_word text, wsh_diag *diag) {
    wsh_word name = wsh_leading_token(text);
    reader->in_dump = false;
    if (wsh_word_starts_with(text, "NOTE")) return WSH_OK;
    reader->in_section =
        wsh_word_take(&text, "Hex dump of section") || wsh_word_take(&text, "Contents of section");
    if (reader->in_section || wsh_word_take(&text, "Disassembly of section"))
        return start_section(reader, text, diag);
    bool is_label = name.length + 1 == text.length && wsh_char_is(text.text[0], WSH_CHAR_LETTER);
    return is_label ? add_label(reader, name, diag) : WSH_OK;
}

// Any line but bare hex and a dump's. `diag` already says why it is not bare hex.
static wsh_status read_other_line(reader *reader, wsh_word text, wsh_word comment, wsh_diag *diag) {
    wsh_dump_line code;
    if (find_listed_code(comment, &code)) return read_listed_code(reader, &code, diag);
    if (wsh_word_take(&text, "(then repeated ")) return read_repeats(reader, text, diag);
    if (wsh_word_is(text, "*")) {
        reader->fold = REPEATS;
        if (reader->in_dump) return WSH_OK;
        return refuse(reader, "without addresses, * does not say how many lines it stands for",
                      "od -v and hexdump -v print every line", diag);
    }
    if (wsh_word_is(text, "...")) {
        if (reader->last_size) reader->fold = ZEROS;
        return WSH_OK;
    }
    if (is_heading(text)) return read_heading(reader, text, diag);
    return text.text[0] == '.' ? read_directive(reader, text, diag) : WSH_BAD_INPUT;
}

// The last line of xxd -p may have eight digits, and is then no dword.
static wsh_status read_bare_hex(reader *reader, wsh_word text, wsh_diag *diag) {
    if (!text.length) return WSH_OK;
    bool is_one_run = wsh_count_hex_digits(text) == text.length;
    WSH_TRY(read_tokens(reader, text, is_one_run && reader->after_long_run ? WSH_MEMORY_ORDER : WSH_BY_WIDTH,
                        diag));
    reader->after_long_run = is_one_run && text.length >= LONG_RUN;
    return WSH_OK;
}

static wsh_status read_line(reader *reader, wsh_diag *diag) {
    bool expects_address = reader->in_section || (reader->in_dump && !reader->dump_has_colons);
    if (!expects_address && reader->last_size && read_bare_hex(reader, reader->line, NULL) == WSH_OK)
        return WSH_OK; // the usual case, which has no comment

    wsh_dump_line line;
    if (wsh_split_dump_line(reader->line, &line)) {
        if (line.symbol.length && !line.width && !line.stray.length && !line.has_prefix)
            return read_symbol_heading(reader, &line, diag);
        if (line.has_colon ? line.size || (line.has_prefix && line.width)
                           : expects_address || wsh_starts_dump(&line, reader->rest, reader->newline))
            return read_dump_line(reader, &line, diag);
    }
    wsh_word text = reader->line, comment = take_comment(&text);
    wsh_status status = read_bare_hex(reader, text, diag);
    return status == WSH_BAD_INPUT ? read_other_line(reader, text, comment, diag) : status;
}

static wsh_status read_text(reader *reader, wsh_diag *diag) {
    if (!WSH_PUSH(reader->hex->runs, (wsh_hex_run){0}) || !WSH_RESERVE(reader->hex->bytes, 0))
        return wsh_no_memory(diag);
    while (reader->rest.length) {
        wsh_word line = wsh_take_line(&reader->rest, reader->newline);
        reader->reading.line_text = line.text;
        reader->reading.line_length = line.length;
        reader->reading.line++;
        reader->line = wsh_word_trim(line);
        WSH_TRY(read_line(reader, diag));
    }
    if (reader->fold == REPEATS)
        return refuse(reader, "no address follows the *, so its length is unknown", "copy the next line too",
                      diag);
    if (last_run(reader)->offset == reader->hex->bytes.count) reader->hex->runs.count--;
    return WSH_OK;
}

wsh_hex *wsh_hex_new(const char *text, size_t length, wsh_hex_reading *reading, wsh_diag *diag) {
    wsh_word all = wsh_without_bom((wsh_word){text, length});
    reader reader = {.hex = calloc(1, sizeof(wsh_hex)), .rest = all, .newline = wsh_newline_of(all)};
    wsh_status status = reader.hex ? read_text(&reader, diag) : wsh_no_memory(diag);
    *reading = reader.reading;
    if (status != WSH_OK) {
        wsh_hex_free(reader.hex);
        return NULL;
    }
    reading->size = reader.hex->bytes.count;
    return reader.hex;
}

void wsh_hex_free(wsh_hex *hex) {
    if (!hex) return;
    WSH_RELEASE(hex->bytes);
    WSH_RELEASE(hex->runs);
    WSH_RELEASE(hex->labels);
    wsh_arena_free(&hex->names);
    free(hex);
}

const uint8_t *wsh_hex_bytes(const wsh_hex *hex) { return hex->bytes.items; }

bool wsh_hex_run_at(const wsh_hex *hex, size_t index, wsh_hex_run *run) {
    if (index >= hex->runs.count) return false;
    *run = hex->runs.items[index];
    run->size =
        (index + 1 < hex->runs.count ? hex->runs.items[index + 1].offset : hex->bytes.count) - run->offset;
    return true;
}

bool wsh_hex_label_at(const wsh_hex *hex, size_t index, wsh_hex_label *label) {
    if (index >= hex->labels.count) return false;
    *label = hex->labels.items[index];
    return true;
}

wsh_status wsh_hex_read(const char *text, size_t length, uint8_t *bytes, wsh_hex_reading *reading,
                        wsh_diag *diag) {
    wsh_diag why;
    wsh_hex *hex = wsh_hex_new(text, length, reading, &why);
    bool fits = hex && reading->size <= length / 2;
    if (fits && reading->size) memcpy(bytes, hex->bytes.items, reading->size);
    if (hex && !fits)
        wsh_diag_set(&why, WSH_LIMIT, WSH_NO_SPAN, "the repeats in this text need wsh_hex_new to read them");
    wsh_hex_free(hex);
    if (fits) return WSH_OK;
    if (diag) *diag = why;
    return why.status;
}

void wsh_hex_swap(uint8_t *bytes, size_t size) {
    for (size_t i = 0; i + 4 <= size; i += 4) {
        uint8_t swapped[4] = {bytes[i + 3], bytes[i + 2], bytes[i + 1], bytes[i]};
        memcpy(bytes + i, swapped, 4);
    }
}
