// The table of labels and variables.
#include "asm/source/assembler.h"

static wsh_name_entry *enter(wsh_assembler *assembler, wsh_word name) {
    return wsh_name_map_enter(&assembler->symbols, name, &assembler->program->arena);
}

static wsh_definition *define_anew(wsh_assembler *assembler, wsh_name_entry *entry) {
    wsh_definition *symbol = entry->value = wsh_arena_take(&assembler->program->arena, sizeof *symbol);
    if (symbol) symbol->name = entry->name.text;
    return symbol;
}

wsh_definition *wsh_symbol_named(wsh_assembler *assembler, wsh_word name) {
    wsh_name_entry *entry = enter(assembler, name);
    return !entry ? NULL : entry->value ? entry->value : define_anew(assembler, entry);
}

static void place(wsh_assembler *assembler, wsh_definition *label, wsh_position position) {
    label->kind = WSH_LABEL;
    label->value = (wsh_value){.number = position.offset,
                               .section = position.section,
                               .late = true,
                               .is_address = true,
                               .is_place = true};
    assembler->progress += label->is_held;
}

wsh_definition *wsh_anonymous_label(wsh_assembler *assembler, wsh_position position) {
    wsh_definition *label = wsh_arena_take(&assembler->program->arena, sizeof *label);
    if (label) place(assembler, label, position);
    return label;
}

// The label `1:` is the one that "1f" has meant so far, and that "1b" means from here on.
static wsh_status define_numeric_label(wsh_assembler *assembler, wsh_word digits, wsh_diag *diag) {
    char name[24];
    if (digits.length + 2 > sizeof name) return wsh_fail(diag, WSH_NO_SPAN, "this label has too many digits");
    memcpy(name, digits.text, digits.length);
    wsh_word reference = {name, digits.length + 1};
    name[digits.length] = 'f';
    wsh_definition *label = wsh_symbol_named(assembler, reference);
    wsh_name_entry *entry = enter(assembler, reference);
    if (!label || !entry) return wsh_no_memory(diag);
    entry->value = NULL;
    name[digits.length] = 'b';
    entry = enter(assembler, reference);
    if (!entry) return wsh_no_memory(diag);
    entry->value = label;
    place(assembler, label, wsh_end_of(assembler->section));
    return WSH_OK;
}

wsh_status wsh_refuse_redefinition(const wsh_definition *symbol, wsh_diag *diag) {
    wsh_diag_set(diag, WSH_BAD_INPUT, WSH_NO_SPAN, "'%s' is already defined", symbol->name);
    if (symbol->kind == WSH_LABEL)
        wsh_note(diag,
                 "a label that must repeat can be a number, as in `1:` and 1b, or end in \\@ inside a macro");
    if (symbol->is_from_options)
        wsh_note(diag, "--defsym defines it; a default goes under `.ifndef %s`", symbol->name);
    return WSH_BAD_INPUT;
}

static wsh_status define_label_in(wsh_assembler *assembler, wsh_definition *label,
                                  const wsh_source_section *section, wsh_diag *diag) {
    if (!label) return wsh_no_memory(diag);
    if (label->kind != WSH_UNDEFINED) return wsh_refuse_redefinition(label, diag);
    place(assembler, label, wsh_end_of(section));
    return !section->is_loaded || WSH_PUSH(assembler->program->labels, label) ? WSH_OK : wsh_no_memory(diag);
}

wsh_status wsh_define_label(wsh_assembler *assembler, wsh_word name, wsh_diag *diag) {
    if (wsh_char_is(name.text[0], WSH_CHAR_DIGIT)) return define_numeric_label(assembler, name, diag);
    return define_label_in(assembler, wsh_symbol_named(assembler, name), assembler->section, diag);
}

wsh_status wsh_set_symbol(wsh_assembler *assembler, wsh_word name, const wsh_definition *definition,
                          wsh_diag *diag) {
    wsh_definition *symbol = wsh_symbol_named(assembler, name);
    if (symbol && (symbol->kind == WSH_LABEL || symbol->is_from_options))
        return wsh_refuse_redefinition(symbol, diag);
    if (symbol && symbol->kind == WSH_VARIABLE && (symbol->is_held || symbol->formula)) {
        wsh_name_entry *entry = enter(assembler, name);
        symbol = entry ? define_anew(assembler, entry) : NULL;
    }
    if (!symbol) return wsh_no_memory(diag);
    symbol->kind = WSH_VARIABLE;
    symbol->value = definition->value;
    symbol->formula = definition->formula;
    symbol->lacks = definition->lacks;
    symbol->origin = assembler->line.origin;
    symbol->is_from_options = definition->is_from_options;
    symbol->unknown_at = assembler->progress;
    assembler->progress += symbol->is_held;
    return !symbol->formula || WSH_PUSH(assembler->pending, symbol) ? WSH_OK : wsh_no_memory(diag);
}

wsh_status wsh_set_number(wsh_assembler *assembler, const char *name, int64_t number, wsh_diag *diag) {
    return wsh_set_symbol(assembler, wsh_word_of(name), &(wsh_definition){.value.number = number}, diag);
}

wsh_status wsh_scan_symbol_name(wsh_scanner *scanner, wsh_word *name, wsh_diag *diag) {
    *name = wsh_scan_name(scanner);
    return name->length ? WSH_OK : wsh_scan_expected(scanner, "a symbol's name", diag);
}

wsh_status wsh_define_object(wsh_assembler *assembler, const char *section_name, wsh_word name, size_t size,
                             wsh_position *position, wsh_diag *diag) {
    wsh_source_section *section;
    WSH_TRY(wsh_find_section(assembler, wsh_word_of(section_name), &section, diag));
    section->is_loaded = true;
    *position = wsh_end_of(section);
    wsh_definition *symbol = wsh_symbol_named(assembler, name), constant = {.value.number = size};
    WSH_TRY(define_label_in(assembler, symbol, section, diag));
    symbol->is_object = true;
    symbol->size = wsh_arena_copy(&assembler->program->arena, &constant, sizeof constant);
    if (!symbol->size) return wsh_no_memory(diag);
    uint8_t *bytes;
    return wsh_extend(assembler, section, size, &bytes, diag);
}
