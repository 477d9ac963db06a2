// Text built in a caller's buffer. It is always terminated; what does not fit is dropped.
#ifndef WSH_BASE_TEXT_H
#define WSH_BASE_TEXT_H

#include "base/diag.h"

#include <string.h>

typedef struct wsh_text {
    char *data;
    size_t length, capacity;
} wsh_text;

// `capacity` counts the terminator, so it is at least 1.
static inline wsh_text wsh_text_in(char *buffer, size_t capacity) {
    buffer[0] = '\0';
    return (wsh_text){buffer, 0, capacity};
}

static inline void wsh_text_append(wsh_text *text, const char *bytes, size_t count) {
    size_t room = text->capacity - 1 - text->length;
    if (count > room) count = room;
    memcpy(text->data + text->length, bytes, count);
    text->length += count;
    text->data[text->length] = '\0';
}

static inline void wsh_text_add(wsh_text *text, const char *string) {
    wsh_text_append(text, string, strlen(string));
}

void wsh_text_printf(wsh_text *text, const char *format, ...) WSH_PRINTF(2);

// As "%lld" and "0x%llx", several times faster.
void wsh_text_decimal(wsh_text *text, int64_t value);
void wsh_text_hex(wsh_text *text, uint64_t value);

#endif
