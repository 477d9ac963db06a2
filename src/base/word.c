#include "base/word.h"

bool wsh_word_is_any_case(wsh_word word, const char *text) {
    for (size_t i = 0; i < word.length; i++)
        if (!text[i] || wsh_lower(word.text[i]) != wsh_lower(text[i])) return false;
    return !text[word.length];
}

static bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

wsh_word wsh_word_trim(wsh_word word) {
    while (word.length && is_blank(word.text[word.length - 1])) word.length--;
    while (word.length && is_blank(word.text[0])) word = wsh_word_from(word, word.text + 1);
    return word;
}

const char *wsh_word_find(wsh_word word, const char *part) {
    size_t length = strlen(part);
    while (word.length >= length) {
        const char *found = memchr(word.text, part[0], word.length - length + 1);
        if (!found || memcmp(found, part, length) == 0) return found;
        word = wsh_word_from(word, found + 1);
    }
    return NULL;
}

wsh_word wsh_without_bom(wsh_word text) {
    wsh_word_take(&text, "\xef\xbb\xbf");
    return text;
}

wsh_word wsh_take_line(wsh_word *text, char newline) {
    const char *end = memchr(text->text, newline, text->length);
    wsh_word line = {text->text, end ? (size_t)(end - text->text) : text->length};
    *text = wsh_word_from(*text, line.text + line.length + (end != NULL));
    if (line.length && line.text[line.length - 1] == '\r') line.length--;
    return line;
}
