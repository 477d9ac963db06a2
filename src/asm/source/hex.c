// Reading machine code from text. Each line is plain hex, a dump's line that starts with an address, a
// listing's line with the code in its comment, or something that a listing has between its instructions.
#include "asm/scan.h"

#include <wavesh/hex.h>

typedef struct reader {
    uint8_t *bytes;
    wsh_hex_reading reading;
} reader;

static bool is_blank(char c) { return wsh_char_is(c, WSH_CHAR_BLANK); }

static bool is_separator(char c) {
    static const bool punctuation[256] = {[','] = true, ['['] = true, [']'] = true, ['{'] = true,
                                          ['}'] = true, ['"'] = true, ['\''] = true};
    return punctuation[(uint8_t)c] || is_blank(c);
}

static size_t count_digits(const char *at, const char *end) {
    size_t count = 0;
    while (at + count < end && wsh_digit_value(at[count]) < 16) count++;
    return count;
}

static size_t prefix_length(const char *at, const char *end) {
    return end - at > 2 && (at[0] == '0' || at[0] == '\\') && wsh_lower(at[1]) == 'x' ? 2 : 0;
}

static void add_token(reader *reader, const char *digits, size_t count) {
    uint8_t *bytes = reader->bytes + reader->reading.size;
    size_t size = (count + 1) / 2;
    if (count == 1) bytes[0] = wsh_digit_value(digits[0]);
    for (size_t i = 0; i < count / 2; i++)
        bytes[i] = wsh_digit_value(digits[2 * i]) << 4 | wsh_digit_value(digits[2 * i + 1]);
    if (count == 8) wsh_hex_swap(bytes, size);
    reader->reading.has_dwords |= count == 8;
    reader->reading.has_bytes |= count != 8;
    reader->reading.size += size;
}

static wsh_status refuse_token(const reader *reader, const char *start, const char *end, bool is_odd,
                               wsh_diag *diag) {
    wsh_word token = {start, 1};
    while (start + token.length < end && !is_separator(start[token.length])) token.length++;
    wsh_span span = {start - reader->reading.line_text, token.length};
    if (is_odd) {
        wsh_diag_set(diag, WSH_BAD_INPUT, span, "'%.*s' has an odd number of hex digits", WSH_WORD(token));
        wsh_note(diag, "write a dword with all eight digits, and a byte with two");
    } else {
        wsh_diag_set(diag, WSH_BAD_INPUT, span, "'%.*s' is not hex", WSH_WORD(token));
        wsh_note(diag, "machine code looks like 7e000301, 0x7e000301, 01 03 00 7e or [0x01,0x03,0x00,0x7e]");
    }
    return WSH_BAD_INPUT;
}

static wsh_status read_tokens(reader *reader, wsh_word text, wsh_diag *diag) {
    for (const char *at = text.text, *end = at + text.length; at < end;) {
        if (is_separator(*at)) {
            at++;
            continue;
        }
        const char *digits = at + prefix_length(at, end);
        size_t count = count_digits(digits, end);
        const char *after = digits + count;
        bool ends_well = after == end || is_separator(*after) || *after == '\\';
        if (!count || !ends_well) return refuse_token(reader, at, end, false, diag);
        if (count % 2 && (count > 1 || digits == at)) return refuse_token(reader, at, end, true, diag);
        add_token(reader, digits, count);
        at = after;
    }
    return WSH_OK;
}

// Takes "ADDRESS:" from the start of `text`, if it is there.
static bool take_address(reader *reader, wsh_word *text) {
    const char *end = text->text + text->length, *digits = text->text + prefix_length(text->text, end);
    size_t count = count_digits(digits, end);
    if (!count || count > 16 || digits + count == end || digits[count] != ':') return false;
    if (!reader->reading.size) {
        reader->reading.has_address = true;
        reader->reading.address = 0;
        for (size_t i = 0; i < count; i++)
            reader->reading.address = reader->reading.address << 4 | wsh_digit_value(digits[i]);
    }
    *text = wsh_word_trim(wsh_word_from(*text, digits + count + 1));
    return true;
}

// After an address, the code ends where the next column starts: the characters, the text or a branch target.
static wsh_word first_column(wsh_word text) {
    for (size_t i = 0; i < text.length; i++) {
        char c = text.text[i];
        bool is_gap = c == ' ' && i + 1 < text.length && text.text[i + 1] == ' ';
        if (is_gap || c == '\t' || c == '<' || c == ';') return (wsh_word){text.text, i};
    }
    return text;
}

static bool is_dwords(wsh_word text) {
    const char *at = text.text, *end = at + text.length;
    while (count_digits(at, end) == 8)
        for (at += 8; at < end && is_blank(*at);) at++;
    return text.length && at == end;
}

// Finds the code in a listing's comment: "encoding: [BYTES]", "ADDRESS: DWORDS", or only dwords.
static bool find_listed_code(reader *reader, wsh_word *comment) {
    const char *encoding = wsh_word_find(*comment, "encoding:");
    if (encoding) {
        *comment = wsh_word_from(*comment, encoding + strlen("encoding:"));
        const char *closer = wsh_word_find(*comment, "]");
        if (closer) comment->length = closer - comment->text;
        return true;
    }
    if (!take_address(reader, comment)) return is_dwords(*comment);
    *comment = first_column(*comment);
    return true;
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

// A label, a section's heading, the file's heading, or a directive.
static bool is_between_instructions(wsh_word text) {
    return text.text[text.length - 1] == ':' || text.text[0] == '.' || wsh_word_find(text, "file format");
}

// An instruction that was encoded by hand: .long and whole dwords. Any other directive is passed over.
static void read_data(reader *state, wsh_word directive) {
    if (!wsh_word_take(&directive, ".long") || !wsh_word_starts_with(wsh_word_trim(directive), "0x")) return;
    reader trial = *state;
    trial.reading.has_bytes = false;
    if (read_tokens(&trial, directive, NULL) != WSH_OK || trial.reading.has_bytes) return;
    trial.reading.has_bytes = state->reading.has_bytes;
    *state = trial;
}

static wsh_status read_line(reader *state, wsh_word line, wsh_diag *diag) {
    reader before = *state;
    if (read_tokens(state, line, NULL) == WSH_OK) return WSH_OK; // the usual case, which has no comment
    *state = before;
    wsh_word code = line, comment = take_comment(&code);
    if (read_tokens(state, code, diag) == WSH_OK) return WSH_OK;
    *state = before;
    if (code.text[code.length - 1] != ':' && take_address(state, &line))
        return read_tokens(state, first_column(line), diag);
    if (!find_listed_code(state, &comment)) {
        read_data(state, code);
        return is_between_instructions(code) ? WSH_OK : WSH_BAD_INPUT;
    }
    state->reading.from_listing = true;
    wsh_status status = read_tokens(state, comment, diag);
    if (status != WSH_OK && wsh_word_find(comment, "A,A"))
        wsh_note(diag,
                 "llvm-mc prints A for bytes that a linker fills in; use llvm-objdump on the object file");
    return status;
}

wsh_status wsh_hex_read(const char *text, size_t length, uint8_t *bytes, wsh_hex_reading *reading,
                        wsh_diag *diag) {
    reader reader = {.bytes = bytes};
    wsh_word rest = wsh_without_bom((wsh_word){text, length});
    char newline = wsh_newline_of(rest);
    wsh_status status = WSH_OK;
    while (rest.length && status == WSH_OK) {
        wsh_word line = wsh_take_line(&rest, newline);
        reader.reading.line_text = line.text;
        reader.reading.line_length = line.length;
        reader.reading.line++;
        status = read_line(&reader, wsh_word_trim(line), diag);
    }
    *reading = reader.reading;
    return status;
}

void wsh_hex_swap(uint8_t *bytes, size_t size) {
    for (size_t i = 0; i + 4 <= size; i += 4) {
        uint8_t swapped[4] = {bytes[i + 3], bytes[i + 2], bytes[i + 1], bytes[i]};
        memcpy(bytes + i, swapped, 4);
    }
}
