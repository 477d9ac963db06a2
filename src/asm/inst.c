// Instructions as handles of the public API.
#include "asm/parse.h"

#include <stdlib.h>

wsh_inst *wsh_inst_copy(const wsh_inst *inst, wsh_diag *diag) {
    wsh_inst *copy = malloc(sizeof *copy);
    if (copy)
        *copy = *inst;
    else
        (void)wsh_no_memory(diag);
    return copy;
}

void wsh_inst_free(wsh_inst *inst) { free(inst); }

typedef struct text_filter {
    const wsh_inst *inst;
    const wsh_reporter *warnings;
    const wsh_diag *candidate;
    bool bits_show_it;
} text_filter;

static void compare_finding(void *context, const wsh_diag *finding) {
    text_filter *filter = context;
    filter->bits_show_it |= finding->code == filter->candidate->code;
}

// Passes a warning on unless wsh_inst_check gives it too.
static void filter_warning(void *context, const wsh_diag *warning) {
    text_filter *filter = context;
    filter->candidate = warning;
    filter->bits_show_it = false;
    wsh_inst_check(filter->inst, &(wsh_reporter){compare_finding, filter});
    if (!filter->bits_show_it) wsh_report(filter->warnings, warning);
}

static void note_warning(void *context, const wsh_diag *warning) {
    (void)warning;
    *(bool *)context = true;
}

wsh_inst *wsh_encode(const wsh_target *target, const char *text, size_t length, wsh_strictness strictness,
                     const wsh_reporter *warnings, wsh_diag *diag) {
    wsh_inst inst, again;
    bool warned = false;
    wsh_scanner scanner = wsh_scan(text, length, NULL);
    if (wsh_inst_encode(&inst, target, &scanner, strictness, &(wsh_reporter){note_warning, &warned}, diag))
        return NULL;
    if (warned && warnings) {
        text_filter filter = {.inst = &inst, .warnings = warnings};
        scanner = wsh_scan(text, length, NULL);
        wsh_inst_encode(&again, target, &scanner, strictness, &(wsh_reporter){filter_warning, &filter}, NULL);
    }
    return wsh_inst_copy(&inst, diag);
}

wsh_inst *wsh_decode(const wsh_target *target, const void *bytes, size_t size, wsh_diag *diag) {
    wsh_inst inst;
    return wsh_inst_decode(&inst, target, bytes, size, diag) ? NULL : wsh_inst_copy(&inst, diag);
}

static wsh_status refuse_field(const wsh_inst *inst, const char *name, wsh_diag *diag) {
    char names[sizeof diag->note];
    wsh_text list = wsh_text_in(names, sizeof names);
    for (unsigned i = 0; i < inst->format->field_count; i++) {
        wsh_field_id id = wsh_fields[inst->format->first_field + i].id;
        if (wsh_inst_has_field(inst, id)) wsh_text_printf(&list, " %s", wsh_field_name(id));
    }
    wsh_diag_set(diag, WSH_BAD_INPUT, WSH_NO_SPAN, "%s has no field %.80s", wsh_inst_format(inst), name);
    wsh_note(diag, "its fields are%s", names);
    return WSH_BAD_INPUT;
}

static wsh_status change_field(wsh_inst *inst, wsh_field_value change, wsh_diag *diag) {
    if (strcmp(change.name, "literal") == 0 && inst->format->size + 4 <= WSH_MAX_INST_BYTES) {
        unsigned words = inst->size == inst->format->size + 8 ? 2 : 1;
        if (change.value > wsh_ones(32 * words))
            return wsh_fail(diag, WSH_NO_SPAN, "the literal has %u bits", 32 * words);
        wsh_inst_set_literal(inst, change.value, 4 * words);
        return WSH_OK;
    }
    for (unsigned i = 0; i < inst->format->field_count; i++) {
        const wsh_field *field = &wsh_fields[inst->format->first_field + i];
        if (strcmp(change.name, wsh_field_name(field->id)) != 0) continue;
        uint64_t most = wsh_ones(wsh_field_width(field));
        if (change.value > most)
            return wsh_fail(diag, WSH_NO_SPAN, "%s must be from 0 to %llu", change.name,
                            (unsigned long long)most);
        wsh_field_put(field, inst->words, change.value);
        return WSH_OK;
    }
    return refuse_field(inst, change.name, diag);
}

wsh_inst *wsh_inst_with(const wsh_inst *inst, const wsh_field_value *changes, size_t count, wsh_diag *diag) {
    wsh_inst changed = *inst;
    bool sets_literal = false;
    for (size_t i = 0; i < count; i++) {
        if (change_field(&changed, changes[i], diag)) return NULL;
        sets_literal |= strcmp(changes[i].name, "literal") == 0;
    }
    if (wsh_inst_decode_again(&changed, diag)) return NULL;
    if (sets_literal && changed.size == changed.format->size) {
        wsh_diag_set(diag, WSH_BAD_INPUT, WSH_NO_SPAN, "no operand of this instruction is a literal");
        wsh_note(diag, "set a source to 255 as well");
        return NULL;
    }
    return wsh_inst_copy(&changed, diag);
}
