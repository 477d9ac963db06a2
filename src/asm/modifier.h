// The keywords of modifiers: which format takes a word, and which words an opcode takes.
#ifndef WSH_ASM_MODIFIER_H
#define WSH_ASM_MODIFIER_H

#include "asm/kind.h"

// Where the keyword ends in a modifier's list of them, or null.
static inline const char *wsh_find_keyword(const char *keywords, wsh_word word) {
    for (const char *at = keywords; at; at = strchr(at, ' ')) {
        at += *at == ' ';
        size_t same = 0;
        while (same < word.length && at[same] == word.text[same]) same++;
        at += same;
        if (same == word.length && (*at <= ' ' || *at == ':')) return at;
    }
    return NULL;
}

static inline const char *wsh_match_modifier(const wsh_item *item, wsh_word word) {
    const char *keywords = wsh_string(item->name), *end = wsh_find_keyword(keywords, word);
    bool is_negated = !end && wsh_word_take(&word, "no") && word.length && wsh_kind_of(item)->negatable;
    return is_negated ? wsh_find_keyword(keywords, word) : end;
}

const wsh_item *wsh_find_modifier(const wsh_format *format, wsh_word keyword); // null if there is none

// Takes all up to the next name, and that. It is empty at the end of the line.
wsh_word wsh_scan_next_word(wsh_scanner *scanner);

// How many of the words that are left on a line are modifiers of the format.
unsigned wsh_count_modifiers(const wsh_format *format, wsh_scanner scanner);

// Adds the keywords of the formats with that suffix, or of all, to a list of words.
void wsh_add_keywords(const wsh_variant *variant, wsh_suffix suffix, bool with_colons, wsh_text *list);

#endif
