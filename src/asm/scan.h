// A cursor over one line of assembly. It allocates nothing and is a plain value: to try an alternative, copy
// it and assign it back. It never rests on a blank or a comment, so the next character starts a token.
#ifndef WSH_ASM_SCAN_H
#define WSH_ASM_SCAN_H

#include "base/diag.h"
#include "base/word.h"

typedef struct wsh_symbols wsh_symbols;

typedef struct wsh_scanner {
    const char *line;           // spans count from here
    const char *at, *end;       // what is left
    const char *taken;          // the end of the last token
    const wsh_symbols *symbols; // null where no name has a value
    uint16_t next_free[4];      // by wsh_operand_kind: one more than the highest register that has been taken
} wsh_scanner;

enum {
    WSH_CHAR_DIGIT = 1,
    WSH_CHAR_LETTER = 2, // what a name can start with: also _ . $
    WSH_CHAR_BLANK = 4,
    WSH_CHAR_COMMENT = 8, // what a comment can start with
};

extern const uint8_t wsh_char_classes[256];
extern const uint8_t wsh_digit_values[256]; // 16 more than the value, and 0 for no digit

WSH_INLINE bool wsh_char_is(char c, unsigned classes) { return wsh_char_classes[(uint8_t)c] & classes; }

// The value of a digit in any base up to 16; 16 for another character.
WSH_INLINE unsigned wsh_digit_value(char c) { return wsh_digit_values[(uint8_t)c] ^ 16; }

// The letters and digits at the start. Unlike a name, they may begin with a digit.
WSH_INLINE wsh_word wsh_leading_token(wsh_word text) {
    size_t length = 0;
    while (length < text.length && wsh_char_is(text.text[length], WSH_CHAR_LETTER | WSH_CHAR_DIGIT)) length++;
    return (wsh_word){text.text, length};
}

void wsh_scan_skip_blanks(wsh_scanner *scanner);

// Takes `count` characters, and the blanks and comments after them.
WSH_INLINE void wsh_scan_advance(wsh_scanner *scanner, size_t count) {
    const char *at = scanner->taken = scanner->at + count;
    if (at < scanner->end && *at == ' ') at++;
    scanner->at = at;
    if (at < scanner->end && wsh_char_is(*at, WSH_CHAR_BLANK | WSH_CHAR_COMMENT))
        wsh_scan_skip_blanks(scanner);
}

WSH_INLINE wsh_scanner wsh_scan(const char *line, size_t length, const wsh_symbols *symbols) {
    wsh_scanner scanner = {.line = line, .at = line, .end = line + length, .symbols = symbols};
    wsh_scan_advance(&scanner, 0);
    return scanner;
}

WSH_INLINE bool wsh_scan_done(const wsh_scanner *scanner) { return scanner->at == scanner->end; }

WSH_INLINE wsh_word wsh_scan_remainder(const wsh_scanner *scanner) {
    return (wsh_word){scanner->at, scanner->end - scanner->at};
}

// The character `ahead` places on, or 0 past the end.
WSH_INLINE char wsh_scan_peek_at(const wsh_scanner *scanner, size_t ahead) {
    return ahead < (size_t)(scanner->end - scanner->at) ? scanner->at[ahead] : '\0';
}

WSH_INLINE char wsh_scan_peek(const wsh_scanner *scanner) { return wsh_scan_peek_at(scanner, 0); }

// The name that comes next; empty if none does.
WSH_INLINE wsh_word wsh_scan_peek_word(const wsh_scanner *scanner) {
    bool is_name = wsh_char_is(wsh_scan_peek(scanner), WSH_CHAR_LETTER);
    return is_name ? wsh_leading_token(wsh_scan_remainder(scanner)) : (wsh_word){scanner->at, 0};
}

WSH_INLINE wsh_word wsh_scan_word(wsh_scanner *scanner) {
    wsh_word word = wsh_scan_peek_word(scanner);
    if (word.length) wsh_scan_advance(scanner, word.length);
    return word;
}

// Each of these takes the token if it comes next, and says whether it did.
WSH_INLINE bool wsh_scan_accept(wsh_scanner *scanner, char c) {
    if (wsh_scan_peek(scanner) != c) return false;
    wsh_scan_advance(scanner, 1);
    return true;
}

WSH_INLINE bool wsh_scan_keyword(wsh_scanner *scanner, const char *keyword) {
    size_t length = strlen(keyword);
    if (length > (size_t)(scanner->end - scanner->at) || memcmp(scanner->at, keyword, length) != 0)
        return false;
    if (wsh_char_is(wsh_scan_peek_at(scanner, length), WSH_CHAR_LETTER | WSH_CHAR_DIGIT)) return false;
    wsh_scan_advance(scanner, length);
    return true;
}

// A keyword with a character after it: `offset` and ':', or `abs` and '('.
WSH_INLINE bool wsh_scan_keyword_then(wsh_scanner *scanner, const char *keyword, char c) {
    wsh_scanner ahead = *scanner;
    if (!wsh_scan_keyword(&ahead, keyword) || !wsh_scan_accept(&ahead, c)) return false;
    *scanner = ahead;
    return true;
}

// A name, or any text in double quotes, as symbols and sections are named. Empty if neither comes next.
wsh_word wsh_scan_name(wsh_scanner *scanner);

// What has been taken since `start`, which is an earlier value of `at`.
WSH_INLINE wsh_span wsh_scan_since(const wsh_scanner *scanner, const char *start) {
    return (wsh_span){start - scanner->line, scanner->taken > start ? scanner->taken - start : 0};
}

WSH_INLINE wsh_span wsh_scan_span_of(const wsh_scanner *scanner, wsh_word word) {
    return (wsh_span){word.text - scanner->line, word.length};
}

WSH_INLINE wsh_word wsh_scan_text_of(const wsh_scanner *scanner, wsh_span span) {
    return (wsh_word){scanner->line + span.offset, span.length};
}

WSH_INLINE wsh_word wsh_scan_text_since(const wsh_scanner *scanner, const char *start) {
    return wsh_scan_text_of(scanner, wsh_scan_since(scanner, start));
}

// The next token, or the place just past the last.
wsh_span wsh_scan_here(const wsh_scanner *scanner);

// Fails with "expected WHAT, found ...", pointing at the next token.
void wsh_scan_describe_surprise(const wsh_scanner *scanner, const char *what, wsh_diag *diag);
#define wsh_scan_expected(scanner, what, diag)                                                               \
    (wsh_scan_describe_surprise(scanner, what, diag), WSH_BAD_INPUT)

wsh_status wsh_scan_expect(wsh_scanner *scanner, char c, wsh_diag *diag);
wsh_status wsh_scan_expect_end(const wsh_scanner *scanner, wsh_diag *diag);

// Whether a number starts here: a digit, or a point and a digit.
WSH_INLINE bool wsh_scan_at_number(const wsh_scanner *scanner) {
    return wsh_char_is(wsh_scan_peek_at(scanner, wsh_scan_peek(scanner) == '.'), WSH_CHAR_DIGIT);
}

// Takes an unsigned number: decimal, 0x, 0b, octal with a leading 0, or a decimal or hexadecimal float, which
// gives the bits of a double.
wsh_status wsh_scan_number(wsh_scanner *scanner, uint64_t *bits, bool *is_float, wsh_diag *diag);

// Takes an unsigned number, whole or not, as the bits of a float or a double, rounded once.
wsh_status wsh_scan_float(wsh_scanner *scanner, bool is_single, uint64_t *bits, wsh_diag *diag);

// Takes the rest of the line, without its comment.
wsh_word wsh_scan_rest(wsh_scanner *scanner);

// The length of the string or character constant at the start of `text`; 1 for a quote that opens neither.
size_t wsh_quoted_length(wsh_word text);

// The length of what a search for punctuation passes over in one step: a name, a number, anything in quotes,
// or else one character. A string that is not closed takes the rest of the text.
size_t wsh_step_length(wsh_word text);

// Reads the character or C escape at `*at`, which is before `end`, and moves past it.
char wsh_unescape(const char **at, const char *end);

#endif
