// Reads a line's operands and modifiers in one format.
#include "asm/parse.h"
#include "asm/modifier.h"
#include "asm/register.h"
#include "asm/suggest.h"
#include "base/spelling.h"

wsh_inst wsh_inst_blank(const wsh_target *target, const wsh_variant *variant, const wsh_format *format) {
    wsh_inst inst = {target, &wsh_opcodes[variant->opcode], variant, format, {0}, format->size};
    memcpy(inst.words, &wsh_patterns[format->initial], sizeof inst.words);
    wsh_set(&inst, format->op_field, format->first_number + variant->number);
    return inst;
}

static bool at_second_half(const wsh_scanner *scanner) {
    return wsh_scan_peek(scanner) == ':' && wsh_scan_peek_at(scanner, 1) == ':';
}

// As in LLVM, a comma may follow any item and none needs one.
static wsh_status parse_operands(wsh_parser *parser) {
    const wsh_format *format = parser->inst.format;
    for (unsigned i = 0; i < format->operands_end; i++) {
        const wsh_item *item = wsh_format_item(format, i);
        const wsh_kind *kind = wsh_kind_of(item);
        if (!kind->parse) continue;
        const char *start = parser->scanner.at;
        parser->role = item->role;
        WSH_TRY(kind->parse(parser, item));
        if (parser->scanner.at == start) continue;
        parser->spans[item->role] = wsh_scan_since(&parser->scanner, start);
        wsh_scan_accept(&parser->scanner, ',');
    }
    return WSH_OK;
}

// Lists the line's modifiers in the order that they must have.
static wsh_status break_order(wsh_parser *parser, wsh_span span) {
    const wsh_format *format = parser->inst.format;
    char order[sizeof parser->diag->note];
    wsh_text list = wsh_text_in(order, sizeof order);
    for (unsigned i = format->operands_end; i < format->modifiers_end && (parser->diag || parser->warnings);
         i++) {
        wsh_scanner scanner = parser->scanner;
        scanner.at = scanner.line + parser->modifiers[0].span.offset;
        for (wsh_word word; (word = wsh_scan_next_word(&scanner)).length;)
            if (wsh_match_modifier(wsh_format_item(format, i), word))
                wsh_text_printf(&list, "%s%.*s", list.length ? ", " : "", WSH_WORD(word));
    }
    return wsh_break_rule(parser, span, "modifiers have a fixed order\nhere that is %s", order);
}

static wsh_status refuse_modifier(wsh_parser *parser, wsh_word word) {
    const wsh_inst *inst = &parser->inst;
    const char *mnemonic = wsh_inst_mnemonic(inst);
    char known[WSH_MAX_INST_TEXT];
    wsh_text list = wsh_text_in(known, sizeof known);
    wsh_add_keywords(inst->variant, WSH_SUFFIX_NONE, false, &list);
    wsh_span span = wsh_scan_span_of(&parser->scanner, word);
    if (wsh_words_find(known, word) >= 0)
        return wsh_refuse(parser, span,
                          "%s has no %.*s in %s\nno encoding has it together with the rest of this line",
                          mnemonic, WSH_WORD(word), wsh_inst_format(inst));

    wsh_spelling spelling = wsh_spelling_of(word.text, word.length);
    wsh_spelling_consider_all(&spelling, known);
    wsh_reject(parser, false, span, "%s takes no %.*s on %s", mnemonic, WSH_WORD(word), inst->target->name);
    if (wsh_suggest_targets_with_modifier(inst->opcode->id, word, parser->diag)) return WSH_BAD_INPUT;
    if (spelling.nearest)
        wsh_note(parser->diag, "did you mean %.*s?", spelling.nearest_length, spelling.nearest);
    else
        wsh_note(parser->diag, "it takes %s", list.length ? known : "no modifiers");
    return WSH_BAD_INPUT;
}

// For what follows the operands and is no modifier of the format.
static wsh_status refuse_rest(wsh_parser *parser, wsh_word word) {
    parser->unknown_modifier = word;
    if (!parser->diag) return WSH_BAD_INPUT;
    const wsh_inst *inst = &parser->inst;
    wsh_scanner ahead = parser->scanner;
    wsh_operand reg;
    if (word.length && wsh_scan_register(inst->target, &ahead, &reg, NULL) == WSH_OK &&
        reg.kind == WSH_ABSENT)
        return refuse_modifier(parser, word);
    wsh_span span = wsh_scan_here(&parser->scanner);
    if (inst->format->operands_end == 0)
        return wsh_refuse(parser, span, "%s has no operands", wsh_inst_mnemonic(inst));
    return wsh_refuse(parser, span, "%s has no more operands\nits signature is %s", wsh_inst_mnemonic(inst),
                      wsh_variant_signature(inst->variant));
}

static bool was_written(const wsh_parser *parser, const wsh_item *item) {
    for (unsigned i = 0; i < parser->modifier_count; i++)
        if (parser->modifiers[i].item == item) return true;
    return false;
}

static wsh_status parse_modifier(wsh_parser *parser, const wsh_item *item, bool has_value, bool in_order) {
    wsh_scanner *scanner = &parser->scanner;
    wsh_word word = parser->keyword = wsh_scan_word(scanner);
    wsh_span span = wsh_scan_span_of(scanner, word);
    if (parser->modifier_count == WSH_MOST_MODIFIERS ||
        (!wsh_kind_of(item)->repeats && was_written(parser, item)))
        return wsh_refuse(parser, span, "%.*s sets a field that is already set", WSH_WORD(word));
    if (has_value) WSH_TRY(wsh_scan_expect(scanner, ':', parser->diag));
    WSH_TRY(wsh_kind_of(item)->parse(parser, item));

    span = wsh_modifier_so_far(parser);
    parser->modifiers[parser->modifier_count].item = item;
    parser->modifiers[parser->modifier_count++].span = span;
    if (item->stray)
        return wsh_break_rule(parser, span, "%s takes no %.*s on %s", wsh_inst_mnemonic(&parser->inst),
                              WSH_WORD(word), parser->inst.target->name);
    return in_order ? WSH_OK : break_order(parser, span);
}

// Looks on from the last modifier, since they come in order, and then from the first.
static wsh_status parse_modifiers(wsh_parser *parser) {
    const wsh_format *format = parser->inst.format;
    unsigned first = format->operands_end, count = format->modifiers_end - first, last = 0;
    while (!wsh_scan_done(&parser->scanner) && !at_second_half(&parser->scanner)) {
        wsh_word word = wsh_scan_peek_word(&parser->scanner);
        const char *keyword_end = NULL;
        unsigned index = parser->modifier_count && last + 1 < count ? last + 1 : last;
        for (unsigned tried = 0; word.length && tried < count; tried++) {
            keyword_end = wsh_match_modifier(wsh_format_item(format, first + index), word);
            if (keyword_end) break;
            index = index + 1 == count ? 0 : index + 1;
        }
        if (!keyword_end) return refuse_rest(parser, word);
        const wsh_item *item = wsh_format_item(format, first + index);
        bool commutes =
            wsh_kind_of(item)->any_order && wsh_kind_of(wsh_format_item(format, first + last))->any_order;
        WSH_TRY(parse_modifier(parser, item, *keyword_end == ':', index >= last || commutes));
        last = index;
        wsh_scan_accept(&parser->scanner, ',');
    }
    return WSH_OK;
}

static wsh_status parse_half(wsh_parser *parser, const wsh_mnemonic *mnemonic) {
    const wsh_inst *inst = &parser->inst;
    parser->mnemonic = mnemonic->span;
    parser->role = WSH_ROLE_COUNT;
    parser->modifier_count = parser->named_halves = parser->unnamed_halves = 0;
    memset(parser->spans, 0, sizeof parser->spans);
    memset(parser->dwords, 0, sizeof parser->dwords);
    if (mnemonic->foreign)
        WSH_TRY(wsh_break_rule(parser, mnemonic->span, "%s has another name for this instruction\nuse %s",
                               inst->target->name, wsh_inst_mnemonic(inst)));
    WSH_TRY(parse_operands(parser));
    parser->role = WSH_ROLE_COUNT;
    WSH_TRY(parse_modifiers(parser));
    const wsh_format *format = inst->format;
    for (unsigned i = 0, count = format->item_count; i < count; i++) {
        const wsh_item *item = wsh_format_item(format, i);
        if (!wsh_kind_of(item)->finish) continue;
        parser->role = item->role;
        WSH_TRY(wsh_kind_of(item)->finish(parser, item));
    }
    return WSH_OK;
}

static wsh_status parse_second_half(wsh_parser *parser) {
    wsh_inst *inst = &parser->inst, first = *inst;
    if (!at_second_half(&parser->scanner))
        return wsh_refuse(parser, wsh_scan_here(&parser->scanner),
                          "%s is half of a pair\nadd `::` and a second v_dual instruction",
                          wsh_inst_mnemonic(inst));
    wsh_scan_advance(&parser->scanner, 2);
    wsh_mnemonic mnemonic;
    WSH_TRY(wsh_scan_mnemonic(inst->target, &parser->scanner, &mnemonic, parser->diag));
    const wsh_format *format = wsh_second_half_format(mnemonic.variant, first.format);
    if (!format)
        return wsh_refuse(parser, mnemonic.span, "%s cannot be the second half of a %s pair",
                          wsh_variant_mnemonic(mnemonic.variant), wsh_inst_format(inst));

    *inst = wsh_inst_blank(first.target, mnemonic.variant, format);
    for (size_t i = 0; i < WSH_COUNT(inst->words); i++) inst->words[i] |= first.words[i];
    inst->size = first.size;
    parser->first_half = &first;
    wsh_status status = parse_half(parser, &mnemonic);
    parser->first_half = NULL;
    memcpy(first.words, inst->words, sizeof first.words);
    first.size = inst->size;
    *inst = first;
    return status;
}

wsh_status wsh_parse_in_format(wsh_parser *parser, const wsh_mnemonic *mnemonic, const wsh_format *format) {
    parser->inst = wsh_inst_blank(parser->inst.target, mnemonic->variant, format);
    parser->broken_rules = parser->warning_count = parser->literal_bytes = 0;
    WSH_TRY(parse_half(parser, mnemonic));
    if (format->op_field == WSH_FIELD_opx) WSH_TRY(parse_second_half(parser));
    if (wsh_scan_done(&parser->scanner)) return WSH_OK;
    return wsh_refuse(parser, wsh_scan_here(&parser->scanner),
                      "only two v_dual instructions can be joined by `::`");
}
