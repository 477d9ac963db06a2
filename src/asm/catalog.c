// What a target's assembler takes: its mnemonics, their modifiers, and an example of each.
#include "asm/parse.h"
#include "isa/tables.h"

void wsh_list_mnemonics(const wsh_target *target, wsh_name_sink sink) {
    for (const wsh_meaning *meaning = &wsh_meanings[1]; meaning->name; meaning++)
        if (wsh_meaning_holds(meaning, target) &&
            wsh_variant_of(target, meaning->opcode)->mnemonic == meaning->name)
            sink.add(sink.context, wsh_string(meaning->name));
}

// Adds a word to a list unless it is there, and says whether it did.
static bool add_new_word(wsh_text *list, wsh_word word) {
    if (wsh_words_find(list->data, word) >= 0) return false;
    wsh_text_printf(list, "%s%.*s", list->length ? " " : "", WSH_WORD(word));
    return true;
}

void wsh_list_modifiers(const wsh_target *target, const char *name, wsh_name_sink sink) {
    wsh_scanner scanner = wsh_scan(name, strlen(name), NULL);
    wsh_mnemonic mnemonic;
    if (wsh_scan_mnemonic(target, &scanner, &mnemonic, NULL)) return;
    char seen[2 * WSH_MAX_INST_TEXT];
    wsh_text list = wsh_text_in(seen, sizeof seen);
    for (unsigned i = 0; i < wsh_variant_format_count(mnemonic.variant); i++) {
        const wsh_format *format = wsh_variant_format(mnemonic.variant, i);
        if (mnemonic.suffix != WSH_SUFFIX_NONE && mnemonic.suffix != format->suffix) continue;
        for (unsigned j = format->operands_end; j < format->modifiers_end; j++) {
            const wsh_item *item = wsh_format_item(format, j);
            wsh_word keyword;
            for (unsigned k = 0; !item->stray && (keyword = wsh_words_at(wsh_string(item->name), k)).length;
                 k++)
                if (add_new_word(&list, keyword)) sink.add(sink.context, seen + list.length - keyword.length);
        }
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
    for (unsigned i = 0; i < wsh_variant_format_count(variant); i++)
        add_new_word(&encodings, wsh_words_at(wsh_string(wsh_variant_format(variant, i)->name), 0));
    wsh_text signature = wsh_text_in(info->signature, sizeof info->signature);
    wsh_text_add(&signature, wsh_variant_signature(variant));
    wsh_inst example = wsh_inst_example(target, variant);
    wsh_inst_text(&example, info->example);
    return WSH_OK;
}
