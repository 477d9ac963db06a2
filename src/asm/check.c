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

static void report_hidden_field(const wsh_inst *inst, const wsh_inst *shown, const wsh_field *field,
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
    wsh_diag finding;
    wsh_diag_set(&finding, WSH_OK, WSH_NO_SPAN,
                 "%s is 0x%x, which the text does not show: it assembles to 0x%x", name, value, expected);
    wsh_report(findings, &finding);
}

static void report_hidden_bits(const wsh_inst *inst, const wsh_inst *shown, const wsh_reporter *findings) {
    for (unsigned i = 0; i < inst->format->field_count; i++)
        report_hidden_field(inst, shown, &wsh_fields[inst->format->first_field + i], findings);
    if (inst->size != shown->size || wsh_inst_literal(inst) == wsh_inst_literal(shown)) return;
    wsh_diag finding;
    wsh_diag_set(&finding, WSH_OK, WSH_NO_SPAN,
                 "the literal is 0x%llx, which the text does not show: it assembles to 0x%llx",
                 (unsigned long long)wsh_inst_literal(inst), (unsigned long long)wsh_inst_literal(shown));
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
    if (wsh_parse_in_format(&parser, &(wsh_mnemonic){.variant = inst->variant}, inst->format) == WSH_OK)
        report_hidden_bits(inst, &parser.inst, findings);
    else
        forward(&forwarder, &diag);
    return forwarder.legal;
}

bool wsh_inst_round_trips(const wsh_inst *inst) {
    char text[WSH_MAX_INST_TEXT];
    wsh_scanner scanner = wsh_scan(text, wsh_inst_text(inst, text), NULL);
    wsh_inst again;
    return wsh_inst_encode(&again, inst->target, &scanner, WSH_STRICT, NULL, NULL) == WSH_OK &&
           again.size == inst->size && memcmp(again.words, inst->words, inst->size) == 0;
}
