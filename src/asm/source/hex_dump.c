#include "asm/source/hex_dump.h"

enum {
    MAX_ADDRESS_DIGITS = 16,
    USUAL_LINE_BYTES = 16,
    MAX_LINE_BYTES = 256,  // xxd's limit
    OD_ADDRESS_DIGITS = 7, // and hexdump's
    OD_HEX_ADDRESS_DIGITS = 6,
};

static bool is_blank(char c) { return wsh_char_is(c, WSH_CHAR_BLANK); }

static wsh_word skip(wsh_word text, size_t count) { return wsh_word_from(text, text.text + count); }

uint64_t wsh_digits_value(wsh_word digits, unsigned radix) {
    uint64_t value = 0;
    for (size_t i = 0; i < digits.length; i++) value = value * radix + wsh_digit_value(digits.text[i]);
    return value;
}

// Takes blanks and then whole bytes of digits, which it returns; nothing if something else comes next.
static wsh_word take_group(wsh_word *text) {
    wsh_word rest = wsh_word_trim(*text);
    wsh_take_hex_prefix(&rest);
    wsh_word digits = {rest.text, wsh_count_hex_digits(rest)};
    rest = skip(rest, digits.length);
    if (rest.length && rest.text[0] == ',')
        rest = skip(rest, 1);
    else if (rest.length && !is_blank(rest.text[0]))
        digits.length = 0;
    if (digits.length % 2) digits.length = 0;
    if (digits.length) *text = rest;
    return digits;
}

// Blanks are left out on both sides, since copying trims and merges them.
static bool shows_bytes(wsh_word column, wsh_word groups, bool are_numbers) {
    for (wsh_word group; (group = take_group(&groups)).length;) {
        for (size_t i = 0; i < group.length; i += 2) {
            uint64_t byte =
                wsh_digits_value((wsh_word){group.text + (are_numbers ? group.length - 2 - i : i), 2}, 16);
            if (byte == ' ') continue;
            column = wsh_word_trim(column);
            if (!column.length || column.text[0] != (byte > ' ' && byte <= '~' ? (char)byte : '.'))
                return false;
            column = skip(column, 1);
        }
    }
    return !column.length;
}

// As hexdump -C and od's z write their characters.
static bool is_bracketed(wsh_word text) {
    if (text.length < 2) return false;
    char first = text.text[0], last = text.text[text.length - 1];
    return (first == '|' && last == '|') || (first == '>' && last == '<');
}

// The characters may look like hex, so they are known by being those of the groups before them.
static bool find_column(wsh_word text, wsh_dump_line *line) {
    size_t size = 0;
    for (wsh_word rest = text, group; (group = take_group(&rest)).length && size < MAX_LINE_BYTES;) {
        size += group.length / 2;
        wsh_word groups = {text.text, rest.text - text.text}, column = wsh_word_trim(rest);
        if (!column.length || (column.text - rest.text < 2 && size != USUAL_LINE_BYTES)) continue;
        line->fits_memory_order = shows_bytes(column, groups, false);
        line->fits_numbers = shows_bytes(column, groups, true);
        if (!line->fits_memory_order && !line->fits_numbers) continue;
        line->groups = groups;
        line->size = size;
        return line->has_column = true;
    }
    return false;
}

static bool is_comment(wsh_word text) {
    return wsh_word_starts_with(text, ";") || wsh_word_starts_with(text, "#") ||
           wsh_word_starts_with(text, "//");
}

// `gap` is the blanks before it. A column that no longer fits its bytes is what an edit leaves.
static bool can_follow_groups(wsh_word tail, wsh_word gap, const wsh_dump_line *line) {
    if (!tail.length || is_comment(tail) || is_bracketed(tail) || tail.text[0] == '<') return true;
    if (line->has_number_groups || !line->has_colon) return false;
    bool is_after_tab = !line->has_prefix && memchr(gap.text, '\t', gap.length); // as objdump's text
    bool is_text =
        is_after_tab || wsh_word_find(wsh_leading_token(tail), "_") || wsh_word_starts_with(tail, "exp");
    return is_text || (gap.length >= 2 && tail.length <= line->size);
}

static void find_groups(wsh_word text, wsh_dump_line *line) {
    wsh_word rest = text;
    for (wsh_word after = rest, group; (group = take_group(&after)).length; rest = after) {
        bool is_apart = rest.text != text.text && !line->has_number_groups && group.text - rest.text >= 2;
        if (is_apart && group.length != line->width) break;
        if (line->size && line->has_prefix && !line->has_number_groups && rest.text[0] == '\t')
            break; // gdb's x/d
        line->size += group.length / 2;
    }
    wsh_word tail = wsh_word_trim(rest);
    line->groups = (wsh_word){text.text, rest.text - text.text};
    if (!can_follow_groups(tail, (wsh_word){rest.text, tail.text - rest.text}, line)) line->stray = tail;
}

// A C++ name may hold any of the marks around it.
static void take_symbol(wsh_word *text, wsh_dump_line *line) {
    const char *closer = wsh_word_starts_with(*text, " <") ? wsh_word_find(*text, ">:") : NULL;
    while (closer && wsh_word_starts_with(wsh_word_from(*text, closer), ">::"))
        closer = wsh_word_find(wsh_word_from(*text, closer + 1), ">:");
    if (!closer) return;
    line->symbol = (wsh_word){text->text + 2, closer - text->text - 2};
    *text = wsh_word_from(*text, closer + 1);
}

bool wsh_split_dump_line(wsh_word text, wsh_dump_line *line) {
    wsh_word_take(&text, "=> ");
    *line = (wsh_dump_line){.has_prefix = wsh_take_hex_prefix(&text)};
    line->address = (wsh_word){text.text, wsh_count_hex_digits(text)};
    if (!line->address.length || line->address.length > MAX_ADDRESS_DIGITS) return false;
    text = skip(text, line->address.length);
    take_symbol(&text, line);
    line->has_colon = wsh_word_take(&text, ":");
    if (!line->has_colon && text.length && !is_blank(text.text[0])) return false;

    wsh_word first = wsh_word_trim(text);
    line->has_number_groups = wsh_take_hex_prefix(&first);
    line->width = wsh_count_hex_digits(first);
    if (line->has_number_groups || !find_column(text, line)) find_groups(text, line);
    return true;
}

// The next line that is not blank or a comment, with its trailing blanks.
static wsh_word take_filled_line(wsh_word *text, char newline) {
    while (text->length) {
        wsh_word line = wsh_take_line(text, newline), trimmed = wsh_word_trim(line);
        if (trimmed.length && !is_comment(trimmed)) return wsh_word_from(line, trimmed.text);
    }
    return *text;
}

bool wsh_starts_dump(const wsh_dump_line *line, wsh_word rest, char newline) {
    size_t digits = line->address.length;
    uint64_t address = wsh_digits_value(line->address, 16);
    if (!line->width || digits < 4 || line->has_number_groups) return false;
    if (line->has_column) return true;
    if (line->has_prefix || (line->width == digits && address)) return false;
    if (digits == OD_ADDRESS_DIGITS || digits == OD_HEX_ADDRESS_DIGITS) return true;
    if (digits < 8) return false;
    if (line->width == 2 && line->size == USUAL_LINE_BYTES) return true;

    wsh_word text = wsh_word_trim(take_filled_line(&rest, newline));
    wsh_dump_line next;
    if (wsh_word_is(text, "*")) return true;
    return wsh_split_dump_line(text, &next) && next.address.length == digits &&
           wsh_digits_value(next.address, 16) == address + line->size;
}

// A set of radixes has a bit for each.
enum { OCTAL = 1 << 8, DECIMAL = 1 << 10, HEX = 1 << 16 };

static bool is_in_radix(wsh_word digits, unsigned radix) {
    for (size_t i = 0; i < digits.length; i++)
        if (wsh_digit_value(digits.text[i]) >= radix) return false;
    return true;
}

// The address alone that ends a dump may cut into the last group, which od and hexdump pad with zeros.
static bool follows(const wsh_dump_line *above, const wsh_dump_line *line, bool is_folded, unsigned radix) {
    uint64_t step = wsh_digits_value(line->address, radix) - wsh_digits_value(above->address, radix);
    if (is_folded) return above->size && step > above->size && step % above->size == 0;
    if (line->size || step >= above->size) return step == above->size;
    size_t padding = 2 * (above->size - step);
    const char *last_group = above->groups.text + above->groups.length - above->width;
    return padding < above->width && !wsh_digits_value((wsh_word){last_group, padding}, 16);
}

// A gap fits no radix, and so says nothing.
static unsigned narrow(unsigned radixes, unsigned fitting) {
    return radixes & fitting ? radixes & fitting : radixes;
}

static unsigned fitting_radixes(unsigned radixes, const wsh_dump_line *above, const wsh_dump_line *line,
                                bool is_folded) {
    unsigned in_step = 0;
    for (unsigned radix = 8; radix <= 16; radix += 2) {
        if (!is_in_radix(line->address, radix)) radixes = narrow(radixes, ~(1U << radix));
        if (above && follows(above, line, is_folded, radix)) in_step |= 1U << radix;
    }
    return narrow(radixes, in_step);
}

// od counts in octal and hexdump in hex, both with seven digits. Others count in hex unless they are asked.
static unsigned choose_radix(unsigned radixes, const wsh_dump_line *first, const wsh_dump_line *last) {
    if (first->has_colon || first->address.length != OD_ADDRESS_DIGITS)
        radixes = narrow(radixes, HEX);
    else if (first->width != 4)
        radixes = narrow(radixes, ~HEX);
    bool is_alike_in_all = wsh_digits_value(last->address, 16) < 16;
    if (radixes & (radixes - 1) && !is_alike_in_all) return 0;
    return radixes & HEX ? 16 : radixes & DECIMAL ? 10 : 8;
}

static wsh_group_order usual_order(const wsh_dump_line *line) {
    if (line->has_number_groups) return WSH_NUMBERS;
    if (line->has_colon) return WSH_BY_WIDTH;
    bool is_from_od =
        line->address.length == OD_ADDRESS_DIGITS || line->address.length == OD_HEX_ADDRESS_DIGITS;
    return line->has_column && !is_from_od ? WSH_MEMORY_ORDER : WSH_NUMBERS;
}

wsh_dump_form wsh_survey_dump(wsh_word text, char newline) {
    wsh_dump_line first, last, line;
    wsh_word first_text = wsh_word_trim(take_filled_line(&text, newline));
    wsh_split_dump_line(first_text, &first);
    last = first;
    unsigned radixes = first.has_prefix ? HEX : fitting_radixes(OCTAL | DECIMAL | HEX, NULL, &first, false);
    wsh_dump_line telling = first; // the first whose characters fit only one order
    // It stops where the reader takes the dump to end, so that no line is surveyed for more than one dump.
    for (bool is_folded = false; text.length && last.size;) {
        wsh_word written = take_filled_line(&text, newline), trimmed = wsh_word_trim(written);
        if (wsh_word_is(trimmed, "*")) {
            is_folded = true;
            continue;
        }
        if (!wsh_split_dump_line(trimmed, &line) || line.has_colon != first.has_colon) break;
        if (line.has_colon && !line.size) break;
        radixes = fitting_radixes(radixes, &last, &line, is_folded);
        bool is_padded = line.size && line.size < first.size && written.length == first_text.length;
        if (is_padded) radixes = narrow(radixes, HEX); // as only hexdump pads a short line
        if (telling.fits_memory_order == telling.fits_numbers) telling = line;
        last = line;
        is_folded = false;
    }
    wsh_dump_form form = {choose_radix(radixes, &first, &last), usual_order(&first), false};
    if (telling.fits_memory_order != telling.fits_numbers)
        form.order = telling.fits_numbers ? WSH_NUMBERS : WSH_MEMORY_ORDER;
    else
        form.is_order_unknown = first.has_colon && first.has_column && first.width >= 8;
    return form;
}
