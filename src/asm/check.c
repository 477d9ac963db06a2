// What is wrong with an instruction's bits. They are printed and parsed again: the parser reports the rules
// that they break, and any bit that comes back different is one that the text does not show.
#include "asm/parse.h"

typedef struct forwarder {
    const wsh_reporter *findings;
    bool legal;
} forwarder;

// The spans are in a text that the caller has not seen.
static void forward(void *context, const wsh_diag *diag) {
    forwarder *forwarder = context;
    wsh_diag finding = *diag;
    finding.span = WSH_NO_SPAN;
    if (finding.status != WSH_OK) {
        finding.status = WSH_ILLEGAL;
        forwarder->legal = false;
    }
    wsh_report(forwarder->findings, &finding);
}

static void report_hidden(const char *name, uint64_t value, uint64_t shown, const wsh_reporter *findings) {
    wsh_diag finding;
    wsh_diag_set(&finding, WSH_OK, WSH_NO_SPAN,
                 "%s is 0x%llx, which the text does not show: it assembles to 0x%llx", name,
                 (unsigned long long)value, (unsigned long long)shown);
    wsh_report(findings, &finding);
}

static void compare_field(const wsh_inst *inst, const wsh_inst *shown, const wsh_field *field,
                          const wsh_reporter *findings) {
    uint32_t value = wsh_field_get(field, inst->words), expected = wsh_field_get(field, shown->words);
    if (value == expected) return;
    char name[32];
    wsh_text text = wsh_text_in(name, sizeof name);
    wsh_bit_range range = field->pieces[0];
    if (field->id != WSH_FIELD_unused)
        wsh_text_add(&text, wsh_field_name(field->id));
    else if (range.width == 1)
        wsh_text_printf(&text, "unused bit %u", range.low);
    else
        wsh_text_printf(&text, "unused field %u:%u", range.low + range.width - 1, range.low);
    report_hidden(name, value, expected, findings);
}

static bool same_bits(const wsh_inst *a, const wsh_inst *b) {
    return a->size == b->size && memcmp(a->words, b->words, a->size) == 0;
}

static bool reassemble(const wsh_inst *inst, wsh_inst *again) {
    char text[WSH_MAX_INST_TEXT];
    wsh_scanner scanner = wsh_scan(text, wsh_inst_text(inst, text), NULL);
    return wsh_inst_encode(again, inst->target, &scanner, WSH_STRICT, NULL, NULL) == WSH_OK;
}

static bool items_may_hide_bits(const wsh_inst *inst) {
    for (unsigned i = 0; i < inst->format->modifiers_end; i++) {
        const wsh_item *item = wsh_format_item(inst->format, i);
        if (wsh_kind_of(item)->may_hide && wsh_kind_of(item)->may_hide(inst, item)) return true;
    }
    return false;
}

// The text shows no more of a literal than its operand reads, and not always which of the two sizes it has.
static bool literal_may_hide_bits(const wsh_inst *inst) {
    if (inst->size == inst->format->size) return false;
    uint64_t literal = wsh_inst_literal(inst);
    if (wsh_has(inst->target, literal64) && (inst->size > inst->format->size + 4 || literal > INT32_MAX))
        return true;
    for (unsigned i = 0; i < inst->format->operands_end; i++)
        if (wsh_type_bits(wsh_format_item(inst->format, i)->type) == 16) return literal > UINT16_MAX;
    return false;
}

bool wsh_inst_may_hide_bits(const wsh_inst *inst) {
    const uint32_t *initial = &wsh_patterns[inst->format->initial];
    const uint32_t *shown = &wsh_patterns[inst->format->shown];
    wsh_inst second;
    const uint32_t *also_shown =
        wsh_inst_second_half(inst, &second) ? &wsh_patterns[second.format->shown] : shown;
    uint32_t hidden = 0;
    for (unsigned i = 0; i < inst->format->size / 4; i++)
        hidden |= (inst->words[i] ^ initial[i]) & ~(shown[i] | also_shown[i]);
    return hidden || literal_may_hide_bits(inst) || items_may_hide_bits(inst);
}

bool wsh_inst_round_trips(const wsh_inst *inst) {
    wsh_inst again;
    return reassemble(inst, &again) && same_bits(inst, &again);
}

// `shown` is what the text gives in the instruction's own format.
static void report_hidden_bits(const wsh_inst *inst, const wsh_inst *shown, const wsh_reporter *findings) {
    for (unsigned i = 0; i < inst->format->field_count; i++)
        compare_field(inst, shown, &wsh_fields[inst->format->first_field + i], findings);
    if (wsh_inst_literal(inst) != wsh_inst_literal(shown))
        report_hidden("the literal", wsh_inst_literal(inst), wsh_inst_literal(shown), findings);

    wsh_inst again;
    if (!reassemble(inst, &again) || same_bits(shown, &again)) return;
    wsh_diag finding;
    wsh_diag_set(&finding, WSH_OK, WSH_NO_SPAN,
                 "the text does not show that this is %s in %u bytes: it assembles to %s in %u",
                 wsh_inst_format(inst), inst->size, wsh_inst_format(&again), again.size);
    wsh_report(findings, &finding);
}

bool wsh_inst_check(const wsh_inst *inst, const wsh_reporter *findings) {
    char text[WSH_MAX_INST_TEXT];
    forwarder forwarder = {findings, true};
    wsh_diag diag;
    wsh_parser parser = {.inst.target = inst->target,
                         .scanner = wsh_scan(text, wsh_inst_text(inst, text), NULL),
                         .diag = &diag,
                         .warnings = &(wsh_reporter){forward, &forwarder},
                         .permissive = true};
    wsh_scan_word(&parser.scanner);
    if (wsh_parse_in_format(&parser, &(wsh_mnemonic){.variant = inst->variant}, inst->format) != WSH_OK)
        forward(&forwarder, &diag);
    else if (findings)
        report_hidden_bits(inst, &parser.inst, findings);
    return forwarder.legal;
}
