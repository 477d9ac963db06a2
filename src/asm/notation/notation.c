#include "asm/notation/notation.h"

#include "asm/suggest.h"

const char *wsh_name_of(const wsh_target *target, const wsh_named *names, unsigned value) {
    for (; names->name; names++)
        if (names->value == value && wsh_meets(target, names->feature)) return names->name;
    return NULL;
}

void wsh_print_named(const wsh_target *target, const wsh_named *names, unsigned value, wsh_text *text) {
    const char *name = wsh_name_of(target, names, value);
    if (name)
        wsh_text_add(text, name);
    else
        wsh_text_decimal(text, value);
}

void wsh_list_named(const wsh_target *target, const wsh_named *names, wsh_name_sink sink) {
    for (; names->name; names++)
        if (wsh_meets(target, names->feature)) sink.add(sink.context, names->name);
}

bool wsh_is_named(const wsh_named *names, wsh_word word) {
    for (; names->name; names++)
        if (wsh_word_is(word, names->name)) return true;
    return false;
}

static size_t common_length(const char *name, wsh_word word) {
    size_t length = 0;
    while (length < word.length && name[length] == word.text[length]) length++;
    return length;
}

// Lists the target's names that start with `shared` characters of the word. Says whether a longer start would
// make a list that is too long shorter.
static bool list_names(const wsh_target *target, const wsh_named *names, wsh_word word, size_t shared,
                       wsh_diag *diag) {
    wsh_text note = wsh_text_in(diag->note, sizeof diag->note);
    bool is_cut = false, can_narrow = false;
    for (const wsh_named *named = names; named->name; named++) {
        if (!wsh_meets(target, named->feature) || common_length(named->name, word) < shared) continue;
        can_narrow |= common_length(named->name, word) > shared;
        is_cut = is_cut || !wsh_add_suggestion(&note, named->name);
    }
    return is_cut && can_narrow;
}

static void suggest(const wsh_target *target, const wsh_named *names, wsh_word word, wsh_diag *diag) {
    size_t shared = 0;
    while (list_names(target, names, word, shared, diag)) shared++;
}

wsh_status wsh_scan_named(const wsh_target *target, wsh_scanner *scanner, const wsh_named *names,
                          const char *what, uint32_t *value, wsh_diag *diag) {
    wsh_word word = wsh_leading_token(wsh_scan_remainder(scanner));
    for (const wsh_named *named = names; named->name; named++) {
        if (!wsh_meets(target, named->feature) || !wsh_word_is(word, named->name)) continue;
        wsh_scan_advance(scanner, word.length);
        *value = named->value;
        return WSH_OK;
    }
    if (!diag) return WSH_BAD_INPUT;
    if (wsh_is_named(names, word))
        wsh_diag_set(diag, WSH_BAD_INPUT, wsh_scan_here(scanner), "%s has no %.*s", target->name,
                     WSH_WORD(word));
    else
        wsh_scan_describe_surprise(scanner, what, diag);
    suggest(target, names, word, diag);
    return WSH_BAD_INPUT;
}

wsh_status wsh_scan_named_or_number(const wsh_target *target, wsh_scanner *scanner, const wsh_named *names,
                                    const char *prefix, const char *what, uint32_t most, uint32_t *value,
                                    wsh_diag *diag) {
    if (wsh_word_starts_with(wsh_scan_peek_word(scanner), prefix))
        return wsh_scan_named(target, scanner, names, what, value, diag);
    return wsh_scan_unsigned(scanner, most, what, value, diag);
}

wsh_status wsh_scan_between(wsh_scanner *scanner, int64_t least, int64_t most, const char *what,
                            uint32_t *value, wsh_diag *diag) {
    int64_t number;
    wsh_status status = wsh_scan_integer_in(scanner, least, most, what, &number, diag);
    *value = number;
    return status;
}

wsh_status wsh_scan_unsigned(wsh_scanner *scanner, uint32_t most, const char *what, uint32_t *value,
                             wsh_diag *diag) {
    return wsh_scan_between(scanner, 0, most, what, value, diag);
}

wsh_status wsh_scan_next_argument(wsh_scanner *scanner, uint32_t least, uint32_t most, const char *what,
                                  uint32_t *value, wsh_diag *diag) {
    WSH_TRY(wsh_scan_expect(scanner, ',', diag));
    return wsh_scan_between(scanner, least, most, what, value, diag);
}

wsh_status wsh_scan_bits16(wsh_scanner *scanner, uint32_t *value, wsh_diag *diag) {
    WSH_TRY(wsh_scan_between(scanner, INT16_MIN, UINT16_MAX, "a 16-bit value", value, diag));
    *value &= UINT16_MAX;
    return WSH_OK;
}
