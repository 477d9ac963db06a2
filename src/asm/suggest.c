#include "asm/suggest.h"

#include "asm/modifier.h"
#include "base/spelling.h"
#include "isa/tables.h"

typedef bool target_test(const wsh_target *target, const void *subject);

// Lists the targets that pass, with a run of three or more as "gfx803 to gfx1030".
static void list_passing(const wsh_target *(*target_at)(size_t), target_test *passes, const void *subject,
                         wsh_text *list) {
    for (size_t first = 0; target_at(first); first++) {
        if (!passes(target_at(first), subject)) continue;
        wsh_text_printf(list, "%s%s", list->length ? ", " : "", target_at(first)->name);
        size_t last = first;
        while (target_at(last + 1) && passes(target_at(last + 1), subject)) last++;
        if (last < first + 2) continue;
        wsh_text_printf(list, " to %s", target_at(last)->name);
        first = last;
    }
}

// Names the major generations that pass, or failing those, the processors. Says whether there are any.
static bool note_targets(target_test *passes, const void *subject, wsh_diag *diag) {
    char names[sizeof diag->note];
    wsh_text list = wsh_text_in(names, sizeof names);
    list_passing(wsh_generation_at, passes, subject, &list);
    if (!list.length) list_passing(wsh_target_at, passes, subject, &list);
    if (list.length) wsh_note(diag, "it is on %s", names);
    return list.length;
}

typedef struct encoding {
    wsh_opcode_id opcode;
    wsh_suffix suffix;
    wsh_word keyword; // if empty, it is the suffix that is wanted
} encoding;

static bool has_encoding(const wsh_target *target, const void *subject) {
    const encoding *wanted = subject;
    const wsh_variant *variant = wsh_variant_of(target, wanted->opcode);
    for (unsigned i = 0; variant && i < wsh_variant_format_count(variant); i++) {
        const wsh_format *format = wsh_variant_format(variant, i);
        const wsh_item *modifier = wanted->keyword.length ? wsh_find_modifier(format, wanted->keyword) : NULL;
        if (wanted->keyword.length ? modifier && !modifier->stray : format->suffix == wanted->suffix)
            return true;
    }
    return false;
}

bool wsh_suggest_targets_with_suffix(wsh_opcode_id opcode, wsh_suffix suffix, wsh_diag *diag) {
    return note_targets(has_encoding, &(encoding){.opcode = opcode, .suffix = suffix}, diag);
}

bool wsh_suggest_targets_with_modifier(wsh_opcode_id opcode, wsh_word keyword, wsh_diag *diag) {
    return note_targets(has_encoding, &(encoding){.opcode = opcode, .keyword = keyword}, diag);
}

static bool has_name(const wsh_target *target, const void *meanings) {
    const wsh_meaning *meaning = wsh_meaning_on(target, meanings);
    return meaning && !meaning->foreign;
}

// A multiply-add that a generation dropped mostly lives on in its fused form.
static const char *fused_form(const wsh_target *target, wsh_word name) {
    const char *stem = wsh_word_take(&name, "v_mad")   ? "v_fma"
                       : wsh_word_take(&name, "v_mac") ? "v_fmac"
                                                       : NULL;
    if (!stem) return NULL;
    char fused[WSH_LONGEST_SPELLING + 1];
    wsh_text text = wsh_text_in(fused, sizeof fused);
    wsh_text_printf(&text, "%s%.*s", stem, WSH_WORD(name));
    const wsh_meaning *meanings = wsh_name_find(fused, text.length);
    return has_name(target, meanings) ? wsh_string(meanings->name) : NULL;
}

// Takes the part of a name up to its next underscore.
static wsh_word take_part(wsh_word *name) {
    const char *end = wsh_word_find(*name, "_");
    wsh_word part = {name->text, end ? (size_t)(end - name->text) : name->length};
    *name = wsh_word_from(*name, part.text + part.length + (end != NULL));
    return part;
}

// Whether `candidate` is the same operation with more said: v_mul_lo_u32 for v_mul, or for v_mul_u32.
static bool spells_out(wsh_word candidate, wsh_word name) {
    enum { UNIT_AND_OPERATION = 2 };
    for (unsigned i = 0; i < UNIT_AND_OPERATION; i++)
        if (!wsh_words_equal(take_part(&candidate), take_part(&name))) return false;
    while (name.length && candidate.length) {
        wsh_word rest = name;
        if (wsh_words_equal(take_part(&candidate), take_part(&rest))) name = rest;
    }
    return !name.length;
}

static bool note_longer_names(const wsh_target *target, wsh_word name, wsh_diag *diag) {
    wsh_text note = wsh_text_in(diag->note, sizeof diag->note);
    for (const wsh_meaning *meaning = &wsh_meanings[1]; meaning->name; meaning++) {
        wsh_word candidate = {wsh_string(meaning->name), meaning->length};
        if (candidate.text[0] != name.text[0] || !wsh_meaning_is_mnemonic(meaning, target) ||
            !spells_out(candidate, name))
            continue;
        if (!wsh_add_suggestion(&note, candidate.text)) break;
    }
    return note.length;
}

// Names differ in few letters, so a guess that is further off than a slip of the hand is another operation.
static void note_nearest_name(const wsh_target *target, wsh_word name, wsh_diag *diag) {
    enum { LETTERS_FOR_EACH_SLIP = 12 };
    wsh_spelling spelling = wsh_spelling_of(name.text, name.length);
    spelling.distance = WSH_MIN(spelling.distance, 2 + name.length / LETTERS_FOR_EACH_SLIP);
    for (const wsh_meaning *meaning = &wsh_meanings[1]; meaning->name; meaning++)
        if (!meaning->foreign && wsh_meaning_holds(meaning, target))
            wsh_spelling_consider(&spelling, wsh_string(meaning->name), meaning->length);
    if (spelling.nearest) wsh_note(diag, "did you mean %s?", spelling.nearest);
}

void wsh_suggest_mnemonic(const wsh_target *target, wsh_word name, wsh_diag *diag) {
    const wsh_meaning *elsewhere = wsh_name_find(name.text, name.length);
    if (!elsewhere) {
        if (!note_longer_names(target, name, diag)) note_nearest_name(target, name, diag);
        return;
    }
    note_targets(has_name, elsewhere, diag);
    const char *fused = fused_form(target, name);
    wsh_text note = {diag->note, strlen(diag->note), sizeof diag->note};
    if (fused) wsh_text_printf(&note, "; the nearest name here is %s", fused);
}

bool wsh_add_suggestion(wsh_text *note, const char *name) {
    bool fits = note->length + strlen(name) + sizeof ",  ..." <= note->capacity;
    if (fits)
        wsh_text_printf(note, "%s%s", note->length ? ", " : "try ", name);
    else
        wsh_text_add(note, " ...");
    return fits;
}
