// What a target's assembler takes: its mnemonics, their modifiers, and an example of each.
#include "asm/modifier.h"
#include "asm/parse.h"
#include "isa/formula.h"
#include "isa/tables.h"

void wsh_list_mnemonics(const wsh_target *target, wsh_name_sink sink) {
    for (const wsh_meaning *meaning = &wsh_meanings[1]; meaning->name; meaning++)
        if (wsh_meaning_is_mnemonic(meaning, target)) sink.add(sink.context, wsh_string(meaning->name));
}

static bool find_mnemonic(const wsh_target *target, const char *name, wsh_mnemonic *mnemonic) {
    wsh_scanner scanner = wsh_scan(name, strlen(name), NULL);
    return wsh_scan_mnemonic(target, &scanner, mnemonic, NULL) == WSH_OK;
}

void wsh_list_modifiers(const wsh_target *target, const char *name, wsh_name_sink sink) {
    wsh_mnemonic mnemonic;
    if (!find_mnemonic(target, name, &mnemonic)) return;
    char keywords[2 * WSH_MAX_INST_TEXT];
    wsh_text list = wsh_text_in(keywords, sizeof keywords);
    wsh_add_keywords(mnemonic.variant, mnemonic.suffix, true, &list);
    wsh_list_words(keywords, sink);
}

// An operand's item has an empty name.
static const wsh_item *find_item_with_values(const wsh_format *format, const char *name) {
    for (unsigned i = 0; i < format->modifiers_end; i++) {
        const wsh_item *item = wsh_format_item(format, i);
        if (wsh_kind_of(item)->list_values && strcmp(wsh_string(item->name), name) == 0) return item;
    }
    return NULL;
}

void wsh_list_values(const wsh_target *target, const char *name, const char *modifier, wsh_name_sink sink) {
    wsh_mnemonic mnemonic;
    if (!find_mnemonic(target, name, &mnemonic)) return;
    const wsh_item *item = NULL;
    for (unsigned i = 0; !item && i < wsh_variant_format_count(mnemonic.variant); i++)
        item = find_item_with_values(wsh_variant_format(mnemonic.variant, i), modifier);
    if (item) wsh_kind_of(item)->list_values(target, item, sink);
}

static void add_source_modifiers(const wsh_format *format, wsh_text *list) {
    for (unsigned i = 0; i < format->operands_end; i++) {
        const wsh_item *item = wsh_format_item(format, i);
        if (wsh_allows(item, neg) && item->bits[WSH_BIT_NEG]) wsh_words_add(list, wsh_word_of("neg"));
        if (wsh_allows(item, abs) && item->bits[WSH_BIT_ABS]) wsh_words_add(list, wsh_word_of("abs"));
        if (wsh_allows(item, sext) && item->bits[WSH_BIT_SEXT]) wsh_words_add(list, wsh_word_of("sext"));
    }
}

wsh_status wsh_opcode_describe(const wsh_target *target, const char *name, wsh_opcode_info *info,
                               wsh_diag *diag) {
    wsh_scanner scanner = wsh_scan(name, strlen(name), NULL);
    wsh_mnemonic mnemonic;
    WSH_TRY(wsh_scan_mnemonic(target, &scanner, &mnemonic, diag));
    WSH_TRY(wsh_scan_expect_end(&scanner, diag));
    const wsh_variant *variant = mnemonic.variant;

    *info = (wsh_opcode_info){.id = wsh_opcodes[variant->opcode].name,
                              .mnemonic = wsh_variant_mnemonic(variant),
                              .format = wsh_string(wsh_variant_format(variant, 0)->name),
                              .number = variant->number};
    wsh_text encodings = wsh_text_in(info->encodings, sizeof info->encodings);
    wsh_text source_modifiers = wsh_text_in(info->source_modifiers, sizeof info->source_modifiers);
    for (unsigned i = 0; i < wsh_variant_format_count(variant); i++) {
        const wsh_format *format = wsh_variant_format(variant, i);
        wsh_words_add(&encodings, wsh_words_at(wsh_string(format->name), 0));
        add_source_modifiers(format, &source_modifiers);
    }
    wsh_text signature = wsh_text_in(info->signature, sizeof info->signature);
    wsh_text_add(&signature, wsh_variant_signature(variant));
    const wsh_formula *formula = wsh_formula_of(variant);
    if (formula) {
        info->formula = wsh_string(formula->text);
        info->glossary = wsh_string(formula->glossary);
    }
    wsh_inst example = wsh_inst_example(target, variant, wsh_variant_format(variant, 0));
    wsh_inst_text(&example, info->example);
    return WSH_OK;
}

wsh_inst *wsh_opcode_example(const wsh_target *target, const char *name, const char *format, wsh_diag *diag) {
    wsh_mnemonic mnemonic;
    wsh_scanner scanner = wsh_scan(name, strlen(name), NULL);
    if (wsh_scan_mnemonic(target, &scanner, &mnemonic, diag) != WSH_OK) return NULL;
    for (unsigned i = 0; i < wsh_variant_format_count(mnemonic.variant); i++) {
        const wsh_format *candidate = wsh_variant_format(mnemonic.variant, i);
        if (strcmp(wsh_string(candidate->name), format) != 0) continue;
        wsh_inst example = wsh_inst_example(target, mnemonic.variant, candidate);
        return wsh_inst_copy(&example, diag);
    }
    wsh_diag_set(diag, WSH_BAD_INPUT, WSH_NO_SPAN, "%s has no %s encoding on %s", name, format, target->name);
    return NULL;
}

static bool trait_at(const wsh_variant *variant, size_t index, wsh_trait_value *trait) {
    const uint8_t *values = (const uint8_t *)wsh_traits_of(variant);
    for (size_t i = 0; i < sizeof(wsh_traits); i++) {
        if (!values[i] || index-- > 0) continue;
        const wsh_trait_info *info = &wsh_trait_infos[i];
        *trait = (wsh_trait_value){.name = wsh_string(info->name),
                                   .description = wsh_string(info->description),
                                   .number = info->is_number ? values[i] : 0,
                                   .is_rule = info->is_behaviour};
        wsh_text word = wsh_text_in(trait->word, sizeof trait->word);
        if (*wsh_string(info->words))
            wsh_text_printf(&word, "%.*s", WSH_WORD(wsh_words_at(wsh_string(info->words), values[i] - 1)));
        return true;
    }
    return false;
}

bool wsh_inst_trait_at(const wsh_inst *inst, size_t index, wsh_trait_value *trait) {
    return trait_at(inst->variant, index, trait);
}

bool wsh_opcode_trait_at(const wsh_target *target, const char *name, size_t index, wsh_trait_value *trait) {
    wsh_mnemonic mnemonic;
    return find_mnemonic(target, name, &mnemonic) && trait_at(mnemonic.variant, index, trait);
}
