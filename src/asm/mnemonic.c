// Looking a mnemonic up, with the suffix that picks its encoding.
#include "asm/suggest.h"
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
        if (*end != '_' || memcmp(end, suffixes[suffix].text, length) != 0) continue;
        name->length -= length;
        return suffix;
    }
    return WSH_SUFFIX_NONE;
}

static void describe_unknown(const wsh_target *target, wsh_word name, wsh_span span, wsh_diag *diag) {
    if (wsh_name_find(name.text, name.length))
        wsh_diag_set(diag, WSH_BAD_INPUT, span, "%s has no %.*s", target->name, WSH_WORD(name));
    else
        wsh_diag_set(diag, WSH_BAD_INPUT, span, "unknown instruction '%.*s'", WSH_WORD(name));
    wsh_suggest_mnemonic(target, name, diag);
}

wsh_status wsh_scan_mnemonic(const wsh_target *target, wsh_scanner *scanner, wsh_mnemonic *mnemonic,
                             wsh_diag *diag) {
    wsh_word word = wsh_scan_word(scanner);
    if (word.length == 0) return wsh_scan_expected(scanner, "an instruction", diag);
    char lower[LONGEST_MNEMONIC] = {0};
    wsh_word name = {lower, WSH_MIN(word.length, sizeof lower)};
    for (size_t i = 0; i < name.length; i++) lower[i] = wsh_lower(word.text[i]);

    mnemonic->span = wsh_scan_span_of(scanner, word);
    mnemonic->suffix = take_suffix(&name);
    const wsh_meaning *meaning = wsh_meaning_on(target, wsh_name_find(name.text, name.length));
    if (!meaning) {
        if (diag) describe_unknown(target, name, mnemonic->span, diag);
        return WSH_BAD_INPUT;
    }
    if (meaning->is_e64 && mnemonic->suffix == WSH_SUFFIX_NONE) mnemonic->suffix = WSH_SUFFIX_E64;
    mnemonic->variant = wsh_variant_of(target, meaning->opcode);
    mnemonic->foreign = meaning->foreign;
    return WSH_OK;
}
