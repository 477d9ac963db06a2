// Looking a mnemonic up, and saying what to write instead of one that the target lacks.
#include "asm/parse.h"
#include "isa/spelling.h"
#include "isa/tables.h"

enum { LONGEST_MNEMONIC = 64 };

static const wsh_word suffixes[WSH_SUFFIX_COUNT] = {
#define SUFFIX(text) {text, sizeof(text) - 1}
    [WSH_SUFFIX_NONE] = SUFFIX(""),
    [WSH_SUFFIX_E32] = SUFFIX("_e32"),
    [WSH_SUFFIX_E64_DPP] = SUFFIX("_e64_dpp"),
    [WSH_SUFFIX_E64] = SUFFIX("_e64"),
    [WSH_SUFFIX_DPP] = SUFFIX("_dpp"),
    [WSH_SUFFIX_SDWA] = SUFFIX("_sdwa"),
};

const char *wsh_suffix_text(wsh_suffix suffix) { return suffixes[suffix].text; }

static wsh_suffix take_suffix(wsh_word *name) {
    for (wsh_suffix suffix = WSH_SUFFIX_NONE + 1; suffix < WSH_SUFFIX_COUNT; suffix++) {
        size_t length = suffixes[suffix].length;
        if (name->length <= length) continue;
        const char *end = name->text + name->length - length;
        if (end[0] != '_' || end[1] != suffixes[suffix].text[1] ||
            memcmp(end, suffixes[suffix].text, length) != 0)
            continue;
        name->length -= length;
        return suffix;
    }
    return WSH_SUFFIX_NONE;
}

// Lists the major generations that have the name, or failing those, the processors.
static void list_targets(const wsh_meaning *meanings, wsh_text *list) {
    const wsh_target *(*const sources[])(size_t) = {wsh_generation_at, wsh_target_at};
    for (size_t source = 0; source < WSH_COUNT(sources) && list->length == 0; source++) {
        const wsh_target *target;
        for (size_t i = 0; (target = sources[source](i)); i++) {
            const wsh_meaning *meaning = wsh_meaning_on(target, meanings);
            if (meaning && !meaning->foreign)
                wsh_text_printf(list, "%s%s", list->length ? ", " : "", target->name);
        }
    }
}

static void describe_unknown(const wsh_target *target, wsh_word name, wsh_span span, wsh_diag *diag) {
    const wsh_meaning *elsewhere = wsh_name_find(name.text, name.length);
    wsh_spelling spelling = wsh_spelling_of(name.text, name.length);
    for (const wsh_meaning *meaning = &wsh_meanings[1]; meaning->name; meaning++)
        if (!meaning->foreign && wsh_meaning_holds(meaning, target))
            wsh_spelling_consider(&spelling, wsh_string(meaning->name), meaning->length);

    if (elsewhere) {
        char targets[sizeof diag->note];
        wsh_text list = wsh_text_in(targets, sizeof targets);
        list_targets(elsewhere, &list);
        if (spelling.nearest) wsh_text_printf(&list, "; the nearest name here is %s", spelling.nearest);
        wsh_diag_set(diag, WSH_BAD_INPUT, span, "%s has no %.*s", target->name, WSH_WORD(name));
        wsh_note(diag, "it is on %s", targets);
    } else {
        wsh_diag_set(diag, WSH_BAD_INPUT, span, "unknown instruction '%.*s'", WSH_WORD(name));
        if (spelling.nearest) wsh_note(diag, "did you mean %s?", spelling.nearest);
    }
}

wsh_status wsh_scan_mnemonic(const wsh_target *target, wsh_scanner *scanner, wsh_mnemonic *mnemonic,
                             wsh_diag *diag) {
    wsh_word word = wsh_scan_word(scanner);
    if (word.length == 0) return wsh_scan_expected(scanner, "an instruction", diag);
    char lower[LONGEST_MNEMONIC];
    wsh_word name = {lower, WSH_MIN(word.length, sizeof lower)};
    for (size_t i = 0; i < name.length; i++) lower[i] = wsh_lower(word.text[i]);

    mnemonic->span = wsh_scan_span_of(scanner, word);
    mnemonic->suffix = take_suffix(&name);
    const wsh_meaning *meaning = wsh_meaning_on(target, wsh_name_find(name.text, name.length));
    if (!meaning) {
        if (diag) describe_unknown(target, name, mnemonic->span, diag);
        return WSH_BAD_INPUT;
    }
    mnemonic->variant = wsh_variant_of(target, meaning->opcode);
    mnemonic->foreign = meaning->foreign;
    return WSH_OK;
}
