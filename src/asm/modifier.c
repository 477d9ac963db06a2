#include "asm/modifier.h"

const wsh_item *wsh_find_modifier(const wsh_format *format, wsh_word keyword) {
    for (unsigned i = format->operands_end; i < format->modifiers_end; i++)
        if (wsh_match_modifier(wsh_format_item(format, i), keyword)) return wsh_format_item(format, i);
    return NULL;
}

wsh_word wsh_scan_next_word(wsh_scanner *scanner) {
    while (!wsh_scan_done(scanner) && !wsh_char_is(*scanner->at, WSH_CHAR_LETTER))
        wsh_scan_advance(scanner, 1);
    return wsh_scan_word(scanner);
}

unsigned wsh_count_modifiers(const wsh_format *format, wsh_scanner scanner) {
    unsigned count = 0;
    for (wsh_word word; (word = wsh_scan_next_word(&scanner)).length;)
        count += wsh_find_modifier(format, word) != NULL;
    return count;
}

static void add_keywords_of(const wsh_item *item, bool with_colons, wsh_text *list) {
    wsh_word keyword;
    for (unsigned place = 0; (keyword = wsh_words_at(wsh_string(item->name), place)).length; place++) {
        keyword.length -= !with_colons && keyword.text[keyword.length - 1] == ':';
        wsh_words_add(list, keyword);
        if (wsh_kind_of(item)->has_synonyms) return;
    }
}

void wsh_add_keywords(const wsh_variant *variant, wsh_suffix suffix, bool with_colons, wsh_text *list) {
    for (unsigned i = 0; i < wsh_variant_format_count(variant); i++) {
        const wsh_format *format = wsh_variant_format(variant, i);
        if (suffix != WSH_SUFFIX_NONE && suffix != format->suffix) continue;
        for (unsigned place = format->operands_end; place < format->modifiers_end; place++) {
            const wsh_item *item = wsh_format_item(format, place);
            bool has_no_bits = item->field == WSH_FIELD_unused; // LLVM takes it, and drops it
            if (!item->stray && !has_no_bits) add_keywords_of(item, with_colons, list);
        }
    }
}
