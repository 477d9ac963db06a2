// A view of text that lives elsewhere.
#ifndef WSH_BASE_WORD_H
#define WSH_BASE_WORD_H

#include "base/bits.h"

#include <stdbool.h>
#include <string.h>

// It is not terminated. Print it with "%.*s" and WSH_WORD.
typedef struct wsh_word {
    const char *text;
    size_t length;
} wsh_word;

#define WSH_WORD(word) (int)WSH_MIN((word).length, 80), (word).text

WSH_INLINE char wsh_lower(char c) { return c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c; }

WSH_INLINE wsh_word wsh_word_of(const char *text) { return (wsh_word){text, strlen(text)}; }

WSH_INLINE bool wsh_words_equal(wsh_word a, wsh_word b) {
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

WSH_INLINE bool wsh_word_is(wsh_word word, const char *text) {
    return wsh_words_equal(word, wsh_word_of(text));
}

WSH_INLINE bool wsh_word_starts_with(wsh_word word, const char *start) {
    return word.length >= strlen(start) && memcmp(word.text, start, strlen(start)) == 0;
}

bool wsh_word_is_any_case(wsh_word word, const char *text);
wsh_word wsh_word_trim(wsh_word word);
const char *wsh_word_find(wsh_word word, const char *part); // null if it is not there

WSH_INLINE wsh_word wsh_word_from(wsh_word word, const char *start) {
    return (wsh_word){start, word.text + word.length - start};
}

// Takes `prefix` off the word if it is there, and says whether it was.
WSH_INLINE bool wsh_word_take(wsh_word *word, const char *prefix) {
    if (!wsh_word_starts_with(*word, prefix)) return false;
    *word = wsh_word_from(*word, word->text + strlen(prefix));
    return true;
}

// For a file's text. Its lines end with \n, perhaps after \r, or else all with \r.
wsh_word wsh_without_bom(wsh_word text);
WSH_INLINE char wsh_newline_of(wsh_word text) { return wsh_word_find(text, "\n") ? '\n' : '\r'; }
wsh_word wsh_take_line(wsh_word *text, char newline); // gives it without its end

#endif
