// The lines of a memory dump, as gdb's x, od, hexdump, xxd, readelf -x and objdump print them: an address,
// groups of digits, and perhaps a column of characters or of text.
#ifndef WSH_ASM_SOURCE_HEX_DUMP_H
#define WSH_ASM_SOURCE_HEX_DUMP_H

#include "asm/scan.h"

typedef enum wsh_group_order {
    WSH_BY_WIDTH,     // eight digits are a dword, and any other group is in memory order
    WSH_MEMORY_ORDER, // as xxd, readelf and objdump -s print
    WSH_NUMBERS,      // each group is a little-endian number
} wsh_group_order;

typedef struct wsh_dump_line {
    wsh_word address; // its digits
    bool has_prefix, has_colon;
    wsh_word symbol; // between < and >, after the address
    wsh_word groups;
    size_t width, size;                   // digits in the first group; bytes in all
    bool has_number_groups;               // they start with 0x
    bool has_column;                      // of characters
    bool fits_memory_order, fits_numbers; // the readings under which the characters are those of the bytes
    wsh_word stray;                       // what follows the groups, if it is no column or comment
} wsh_dump_line;

// What no single line settles.
typedef struct wsh_dump_form {
    unsigned radix; // of the addresses; 0 if they can be read in more than one
    wsh_group_order order;
    bool is_order_unknown; // xxd -g4 and xxd -e differ only in characters that are printable
} wsh_dump_form;

static inline size_t wsh_count_hex_digits(wsh_word text) {
    size_t count = 0;
    while (count < text.length && wsh_digit_value(text.text[count]) < 16) count++;
    return count;
}

static inline bool wsh_take_hex_prefix(wsh_word *text) {
    return text->length > 2 && (wsh_word_take(text, "0x") || wsh_word_take(text, "0X"));
}

uint64_t wsh_digits_value(wsh_word digits, unsigned radix);

// False if the trimmed line does not start with what could be an address.
bool wsh_split_dump_line(wsh_word text, wsh_dump_line *line);

// Whether a line without a colon is the first of a dump, and not bare hex. `rest` is the text after it.
bool wsh_starts_dump(const wsh_dump_line *line, wsh_word rest, char newline);

// `text` starts with the dump's first line.
wsh_dump_form wsh_survey_dump(wsh_word text, char newline);

#endif
