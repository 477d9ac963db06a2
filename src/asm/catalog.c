// What a target's assembler takes: its mnemonics, their modifiers, and an example of each.
#include "asm/parse.h"
#include "isa/tables.h"

void wsh_list_mnemonics(const wsh_target *target, wsh_name_sink sink) {
    for (const wsh_meaning *meaning = &wsh_meanings[1]; meaning->name; meaning++)
        if (meaning->generations & target->generation &&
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

// The first register of each file that the example has not used yet.
typedef unsigned free_registers[WSH_AGPR + 1];

static bool is_free(const wsh_inst *inst, wsh_operand operand, const free_registers next) {
    if (operand.kind == WSH_ABSENT || operand.kind > WSH_AGPR || operand.high) return false;
    unsigned alignment = operand.dwords > 2 && operand.kind == WSH_SCALAR ? 4 : operand.dwords > 1 ? 2 : 1;
    return operand.index >= next[operand.kind] && operand.index % alignment == 0 &&
           (operand.kind != WSH_SCALAR || operand.index < inst->target->sgpr_count);
}

// Searches the field for a free register, a vector one if it can hold one, and otherwise for an inline
// constant.
static void choose_register(wsh_inst *inst, const wsh_item *item, free_registers next) {
    enum { WIDEST_REGISTER_FIELD = 9 };
    if (item->field == WSH_FIELD_unused || wsh_width(inst, item->field) > WIDEST_REGISTER_FIELD) return;
    wsh_inst trial = *inst;
    wsh_operand best = {0};
    for (unsigned value = 0; value >> wsh_width(inst, item->field) == 0; value++) {
        wsh_set(&trial, item->field, value);
        wsh_operand operand = wsh_inst_operand(&trial, item->role);
        bool usable = is_free(inst, operand, next) && (operand.kind == WSH_SCALAR || !item->allowed ||
                                                       wsh_allows(item, vgpr) || wsh_allows(item, agpr));
        if (usable && operand.kind > best.kind) {
            best = operand;
            *inst = trial;
        }
    }
    next[best.kind] = best.index + best.dwords;
}

static void choose_registers(wsh_inst *inst, free_registers next) {
    for (unsigned i = 0; i < inst->format->operands_end; i++)
        choose_register(inst, wsh_format_item(inst->format, i), next);
}

// A half of a dual-issue pair is shown beside a move.
static wsh_inst example_pair(const wsh_target *target, const wsh_variant *variant, free_registers next) {
    const wsh_variant *halves[2] = {wsh_variant_of(target, WSH_OP_v_dual_mov_b32), variant};
    const wsh_format *format = wsh_variant_format(variant, 0);
    if (format->op_field == WSH_FIELD_opx) {
        halves[1] = halves[0];
        halves[0] = variant;
    }
    const wsh_format *first_format = format;
    for (unsigned i = 0; first_format->op_field != WSH_FIELD_opx || first_format->size != format->size; i++)
        first_format = wsh_variant_format(halves[0], i);
    wsh_inst first = wsh_inst_blank(target, halves[0], first_format), second;
    choose_registers(&first, next);
    wsh_set(&first, WSH_FIELD_opy, halves[1]->number);
    wsh_inst_second_half(&first, &second);
    // Each operand of the second half is one bank on from the first's.
    next[WSH_VGPR] = next[WSH_VGPR] / 4 * 4 + 5;
    choose_registers(&second, next);
    memcpy(first.words, second.words, sizeof first.words);
    return first;
}

static void write_example(const wsh_target *target, const wsh_variant *variant,
                          char text[WSH_MAX_INST_TEXT]) {
    enum { EXAMPLE_LITERAL = 0x4200 };
    free_registers next = {0};
    wsh_inst inst = wsh_inst_blank(target, variant, wsh_variant_format(variant, 0));
    if (inst.opcode->group == WSH_GROUP_dual)
        inst = example_pair(target, variant, next);
    else
        choose_registers(&inst, next);
    // Decoding the words again takes in a literal if an operand calls for one.
    uint8_t bytes[WSH_MAX_INST_BYTES];
    if (inst.size < sizeof bytes) inst.words[inst.size / 4] = EXAMPLE_LITERAL;
    inst.size = sizeof bytes;
    wsh_inst decoded;
    wsh_inst_decode(&decoded, target, bytes, wsh_inst_bytes(&inst, bytes), NULL);
    inst.size = decoded.size;
    wsh_inst_text(&inst, text);
}

wsh_status wsh_opcode_describe(const wsh_target *target, const char *name, wsh_opcode_info *info,
                               wsh_diag *diag) {
    wsh_scanner scanner = wsh_scan(name, strlen(name), NULL);
    wsh_mnemonic mnemonic;
    WSH_TRY(wsh_scan_mnemonic(target, &scanner, &mnemonic, diag));
    WSH_TRY(wsh_scan_expect_end(&scanner, diag));
    const wsh_variant *variant = mnemonic.variant;
    if (wsh_variant_format_count(variant) == 0)
        return wsh_fail(diag, mnemonic.span, "%s has no encoding", name);
    *info = (wsh_opcode_info){.id = wsh_opcodes[variant->opcode].name,
                              .mnemonic = wsh_variant_mnemonic(variant),
                              .format = wsh_string(wsh_variant_format(variant, 0)->name),
                              .number = variant->number};
    wsh_text encodings = wsh_text_in(info->encodings, sizeof info->encodings);
    for (unsigned i = 0; i < wsh_variant_format_count(variant); i++)
        add_new_word(&encodings, wsh_words_at(wsh_string(wsh_variant_format(variant, i)->name), 0));
    wsh_text signature = wsh_text_in(info->signature, sizeof info->signature);
    wsh_text_add(&signature, wsh_variant_signature(variant));
    write_example(target, variant, info->example);
    return WSH_OK;
}
