#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

void wsh_text_printf(wsh_text *text, const char *format, ...) {
    size_t room = text->capacity - text->length;
    va_list args;
    va_start(args, format);
    int wanted = vsnprintf(text->data + text->length, room, format, args);
    va_end(args);
    if (wanted > 0) text->length += (size_t)wanted < room ? (size_t)wanted : room - 1;
}

static inline void add_digits(wsh_text *text, uint64_t value, unsigned base) {
    char digits[20];
    size_t first = sizeof digits;
    do {
        digits[--first] = "0123456789abcdef"[value % base];
        value /= base;
    } while (value);
    wsh_text_append(text, digits + first, sizeof digits - first);
}

void wsh_text_decimal(wsh_text *text, int64_t value) {
    if (value < 0) wsh_text_add(text, "-");
    add_digits(text, value < 0 ? -(uint64_t)value : (uint64_t)value, 10);
}

void wsh_text_hex(wsh_text *text, uint64_t value) {
    wsh_text_add(text, "0x");
    add_digits(text, value, 16);
}
