// Blanks, comments and the spellings of numbers, as llvm-mc reads them.
#include "asm/scan.h"

#include <stdio.h>
#include <stdlib.h>

__extension__ const uint8_t wsh_char_classes[256] = {
    ['0' ... '9'] = WSH_CHAR_DIGIT, ['a' ... 'z'] = WSH_CHAR_LETTER,  ['A' ... 'Z'] = WSH_CHAR_LETTER,
    ['_'] = WSH_CHAR_LETTER,        ['.'] = WSH_CHAR_LETTER,          ['$'] = WSH_CHAR_LETTER,
    [' '] = WSH_CHAR_BLANK,         ['\t' ... '\r'] = WSH_CHAR_BLANK, [';'] = WSH_CHAR_COMMENT,
    ['/'] = WSH_CHAR_COMMENT,
};

// clang-format off
const uint8_t wsh_digit_values[256] = {
    ['0'] = 16, 17, 18, 19, 20, 21, 22, 23, 24, 25,
    ['A'] = 26, 27, 28, 29, 30, 31,
    ['a'] = 26, 27, 28, 29, 30, 31,
};
// clang-format on

static bool at_pair(const wsh_scanner *scanner, char first, char second) {
    return wsh_scan_peek(scanner) == first && wsh_scan_peek_at(scanner, 1) == second;
}

static void skip_block_comment(wsh_scanner *scanner) {
    scanner->at += 2;
    while (!wsh_scan_done(scanner) && !at_pair(scanner, '*', '/')) scanner->at++;
    if (!wsh_scan_done(scanner)) scanner->at += 2;
}

void wsh_scan_skip_blanks(wsh_scanner *scanner) {
    while (!wsh_scan_done(scanner)) {
        if (wsh_char_is(*scanner->at, WSH_CHAR_BLANK))
            scanner->at++;
        else if (*scanner->at == ';' || at_pair(scanner, '/', '/'))
            scanner->at = scanner->end;
        else if (at_pair(scanner, '/', '*'))
            skip_block_comment(scanner);
        else
            return;
    }
}

wsh_word wsh_scan_name(wsh_scanner *scanner) {
    if (wsh_scan_peek(scanner) != '"') return wsh_scan_word(scanner);
    const char *first = scanner->at + 1, *quote = memchr(first, '"', scanner->end - first);
    if (!quote || quote == first) return (wsh_word){scanner->at, 0};
    wsh_scan_advance(scanner, quote + 1 - scanner->at);
    return (wsh_word){first, quote - first};
}

size_t wsh_quoted_length(wsh_word text) {
    const char *at = text.text + 1, *end = text.text + text.length;
    char quote = text.text[0];
    if (quote == '\'' && at < end) wsh_unescape(&at, end);
    while (quote == '"' && at < end && *at != quote) wsh_unescape(&at, end);
    return at < end && *at == quote ? at + 1 - text.text : 1;
}

size_t wsh_step_length(wsh_word text) {
    size_t token = wsh_leading_token(text).length;
    if (text.text[0] != '"' && text.text[0] != '\'') return token ? token : 1;
    size_t length = wsh_quoted_length(text);
    return length == 1 && text.text[0] == '"' ? text.length : length;
}

wsh_word wsh_scan_rest(wsh_scanner *scanner) {
    const char *start = scanner->at;
    while (!wsh_scan_done(scanner)) wsh_scan_advance(scanner, wsh_step_length(wsh_scan_remainder(scanner)));
    return wsh_scan_text_since(scanner, start);
}

wsh_span wsh_scan_here(const wsh_scanner *scanner) {
    if (wsh_scan_done(scanner)) return (wsh_span){scanner->taken - scanner->line, 1};
    size_t length = wsh_leading_token(wsh_scan_remainder(scanner)).length;
    return (wsh_span){scanner->at - scanner->line, length ? length : 1};
}

void wsh_scan_describe_surprise(const wsh_scanner *scanner, const char *what, wsh_diag *diag) {
    if (!diag) return;
    wsh_span span = wsh_scan_here(scanner);
    wsh_word found = {scanner->at, span.length};
    uint8_t first = wsh_scan_peek(scanner);
    if (wsh_scan_done(scanner)) {
        wsh_diag_set(diag, WSH_BAD_INPUT, span, "expected %s, found the end of the line", what);
    } else if (first >= ' ' && first <= '~') {
        wsh_diag_set(diag, WSH_BAD_INPUT, span, "expected %s, found '%.*s'", what, WSH_WORD(found));
    } else {
        wsh_diag_set(diag, WSH_BAD_INPUT, span, "expected %s, found the byte 0x%02x", what, first);
        wsh_note(diag, "outside comments and strings, assembly is plain ASCII; retype this character");
    }
}

wsh_status wsh_scan_expect(wsh_scanner *scanner, char c, wsh_diag *diag) {
    if (wsh_scan_accept(scanner, c)) return WSH_OK;
    return wsh_scan_expected(scanner, ((char[]){'\'', c, '\'', '\0'}), diag);
}

wsh_status wsh_scan_expect_end(const wsh_scanner *scanner, wsh_diag *diag) {
    return wsh_scan_done(scanner) ? WSH_OK : wsh_scan_expected(scanner, "the end of the line", diag);
}

static size_t skip_digits(const wsh_scanner *scanner, size_t index, unsigned base) {
    while (wsh_digit_value(wsh_scan_peek_at(scanner, index)) < base) index++;
    return index;
}

static wsh_status finish_number(wsh_scanner *scanner, size_t length, wsh_diag *diag) {
    if (wsh_char_is(wsh_scan_peek_at(scanner, length), WSH_CHAR_LETTER | WSH_CHAR_DIGIT)) {
        wsh_word word = {scanner->at, WSH_MAX(wsh_scan_here(scanner).length, length + 1)};
        wsh_diag_set(diag, WSH_BAD_INPUT, wsh_scan_span_of(scanner, word), "'%.*s' is not a number",
                     WSH_WORD(word));
        wsh_note(diag, "numbers look like 12, 0x1f, 0b101, 017 (octal), 1.5, 1e-3 and 0x1.8p3");
        return WSH_BAD_INPUT;
    }
    wsh_scan_advance(scanner, length);
    return WSH_OK;
}

// Reads a signed decimal exponent at `*index`. One that no double can reach saturates.
static long read_exponent(const wsh_scanner *scanner, size_t *index) {
    char sign = wsh_scan_peek_at(scanner, *index);
    if (sign == '+' || sign == '-') ++*index;
    long exponent = 0;
    for (size_t end = skip_digits(scanner, *index, 10); *index < end; ++*index)
        exponent = WSH_MIN(exponent * 10 + (scanner->at[*index] - '0'), 1000000);
    return sign == '-' ? -exponent : exponent;
}

// strtod's decimal point depends on the locale, so it is given whole digits and a corrected exponent.
static wsh_status scan_float(wsh_scanner *scanner, unsigned base, bool is_single, uint64_t *bits,
                             wsh_diag *diag) {
    enum { MAX_DIGITS = 1100 }; // enough to write any double exactly
    size_t point = skip_digits(scanner, base == 16 ? 2 : 0, base);
    bool has_point = wsh_scan_peek_at(scanner, point) == '.';
    size_t length = has_point ? skip_digits(scanner, point + 1, base) : point;
    size_t fraction = length - point - has_point;
    if (length > MAX_DIGITS)
        return wsh_fail(diag, wsh_scan_here(scanner), "a number can have at most %d digits", MAX_DIGITS);
    char digits[MAX_DIGITS + 16], marker = base == 16 ? 'p' : 'e';
    memcpy(digits, scanner->at, point);
    memcpy(digits + point, scanner->at + point + has_point, fraction);

    long exponent = -(long)fraction * (base == 16 ? 4 : 1);
    if (wsh_lower(wsh_scan_peek_at(scanner, length)) == marker) {
        length++;
        exponent += read_exponent(scanner, &length);
    } else if (base == 16) {
        return wsh_fail(diag, wsh_scan_here(scanner), "a hexadecimal float needs an exponent, as in 0x1.8p3");
    }
    snprintf(digits + point + fraction, 16, "%c%d", marker, (int)exponent);
    *bits = is_single ? wsh_f32_bits(strtof(digits, NULL)) : wsh_f64_bits(strtod(digits, NULL));
    return finish_number(scanner, length, diag);
}

// C's suffixes U, L and LL mean nothing here, but macros from C headers bring them.
static size_t skip_integer_suffix(const wsh_scanner *scanner, size_t index) {
    if (wsh_lower(wsh_scan_peek_at(scanner, index)) == 'u') index++;
    for (int i = 0; i < 2 && wsh_lower(wsh_scan_peek_at(scanner, index)) == 'l'; i++) index++;
    return index;
}

static unsigned base_of(const wsh_scanner *scanner) {
    if (wsh_scan_peek(scanner) != '0') return 10;
    char second = wsh_lower(wsh_scan_peek_at(scanner, 1)), third = wsh_scan_peek_at(scanner, 2);
    if (second == 'x' && (wsh_digit_value(third) < 16 || third == '.')) return 16;
    if (second == 'b' && wsh_digit_value(third) < 2) return 2;
    return second == '.' ? 10 : 8;
}

wsh_status wsh_scan_number(wsh_scanner *scanner, uint64_t *bits, bool *is_float, wsh_diag *diag) {
    *bits = 0;
    *is_float = false;
    if (!wsh_scan_at_number(scanner)) return wsh_scan_expected(scanner, "a number", diag);
    unsigned base = base_of(scanner);
    size_t length = base == 16 || base == 2 ? 2 : 0;
    bool overflow = false;
    for (unsigned digit; (digit = wsh_digit_value(wsh_scan_peek_at(scanner, length))) < base; length++) {
        overflow |= __builtin_mul_overflow(*bits, base, bits);
        overflow |= __builtin_add_overflow(*bits, digit, bits);
    }
    char next = wsh_lower(wsh_scan_peek_at(scanner, length));
    *is_float = base >= 10 && (next == '.' || next == (base == 16 ? 'p' : 'e'));
    if (*is_float) return scan_float(scanner, base, false, bits, diag);
    if (overflow) return wsh_fail(diag, wsh_scan_here(scanner), "this number does not fit in 64 bits");
    return finish_number(scanner, skip_integer_suffix(scanner, length), diag);
}

wsh_status wsh_scan_float(wsh_scanner *scanner, bool is_single, uint64_t *bits, wsh_diag *diag) {
    if (!wsh_scan_at_number(scanner)) return wsh_scan_expected(scanner, "a number", diag);
    return scan_float(scanner, base_of(scanner) == 16 ? 16 : 10, is_single, bits, diag);
}

static char read_code(const char **at, const char *end, unsigned base, size_t max_digits) {
    unsigned code = 0;
    for (; max_digits && *at < end && wsh_digit_value(**at) < base; max_digits--)
        code = code * base + wsh_digit_value(*(*at)++);
    return (char)code;
}

char wsh_unescape(const char **at, const char *end) {
    char c = *(*at)++;
    if (c != '\\' || *at == end) return c;
    if (wsh_digit_value(**at) < 8) return read_code(at, end, 8, 3);
    switch (c = *(*at)++) {
    case 'x':
    case 'X': return read_code(at, end, 16, SIZE_MAX);
    case 'b': return '\b';
    case 'f': return '\f';
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    default: return c;
    }
}
