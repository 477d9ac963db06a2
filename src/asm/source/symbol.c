// Labels and variables, and the directives that describe them.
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

static wsh_status refuse_redefinition(const wsh_definition *symbol, wsh_diag *diag) {
    wsh_diag_set(diag, WSH_BAD_INPUT, WSH_NO_SPAN, "'%s' is already defined", symbol->name);
    if (symbol->kind == WSH_LABEL)
        wsh_note(diag,
                 "a label that must repeat can be a number, as in `1:` and 1b, or end in \\@ inside a macro");
    return WSH_BAD_INPUT;
}

static wsh_status define_label_in(wsh_assembler *assembler, wsh_definition *label,
                                  const wsh_source_section *section, wsh_diag *diag) {
    if (!label) return wsh_no_memory(diag);
    if (label->kind != WSH_UNDEFINED) return refuse_redefinition(label, diag);
    place(assembler, label, wsh_end_of(section));
    return !section->is_loaded || WSH_PUSH(assembler->program->labels, label) ? WSH_OK : wsh_no_memory(diag);
}

wsh_status wsh_define_label(wsh_assembler *assembler, wsh_word name, wsh_diag *diag) {
    if (wsh_char_is(name.text[0], WSH_CHAR_DIGIT)) return define_numeric_label(assembler, name, diag);
    return define_label_in(assembler, wsh_symbol_named(assembler, name), assembler->section, diag);
}

static wsh_status set(wsh_assembler *assembler, wsh_word name, const wsh_definition *definition,
                      wsh_diag *diag) {
    wsh_definition *symbol = wsh_symbol_named(assembler, name);
    if (symbol && symbol->kind == WSH_LABEL) return refuse_redefinition(symbol, diag);
    if (symbol && symbol->kind == WSH_VARIABLE && (symbol->is_held || symbol->formula)) {
        wsh_name_entry *entry = enter(assembler, name);
        symbol = entry ? define_anew(assembler, entry) : NULL;
    }
    if (!symbol) return wsh_no_memory(diag);
    symbol->kind = WSH_VARIABLE;
    symbol->value = definition->value;
    symbol->formula = definition->formula;
    symbol->unknown_at = assembler->progress;
    assembler->progress += symbol->is_held;
    return !symbol->formula || WSH_PUSH(assembler->pending, symbol) ? WSH_OK : wsh_no_memory(diag);
}

wsh_status wsh_assign(wsh_assembler *assembler, wsh_word name, wsh_scanner *scanner, wsh_diag *diag) {
    if (wsh_word_is(name, ".")) return wsh_move_to(assembler, scanner, 0, diag);
    wsh_count_registers(assembler, name);
    wsh_definition definition;
    WSH_TRY(wsh_scan_definition(assembler, scanner, &definition, diag));
    return set(assembler, name, &definition, diag);
}

wsh_status wsh_set_number(wsh_assembler *assembler, const char *name, int64_t number, wsh_diag *diag) {
    return set(assembler, wsh_word_of(name), &(wsh_definition){.value.number = number}, diag);
}

wsh_status wsh_scan_symbol_name(wsh_scanner *scanner, wsh_word *name, wsh_diag *diag) {
    *name = wsh_scan_name(scanner);
    return name->length ? WSH_OK : wsh_scan_expected(scanner, "a symbol's name", diag);
}

static wsh_status scan_symbol(wsh_assembler *assembler, wsh_scanner *scanner, wsh_definition **symbol,
                              wsh_diag *diag) {
    wsh_word name;
    WSH_TRY(wsh_scan_symbol_name(scanner, &name, diag));
    *symbol = wsh_symbol_named(assembler, name);
    return *symbol ? WSH_OK : wsh_no_memory(diag);
}

static wsh_status set_directive(wsh_assembler *assembler, wsh_scanner *scanner, int only_once,
                                wsh_diag *diag) {
    wsh_definition *symbol;
    WSH_TRY(scan_symbol(assembler, scanner, &symbol, diag));
    if (only_once && symbol->kind != WSH_UNDEFINED) return refuse_redefinition(symbol, diag);
    WSH_TRY(wsh_scan_expect(scanner, ',', diag));
    return wsh_assign(assembler, wsh_word_of(symbol->name), scanner, diag);
}

// Binding and visibility matter only between files. Here they say that a missing symbol is no typing error.
static wsh_status declare(wsh_assembler *assembler, wsh_scanner *scanner, int variant, wsh_diag *diag) {
    (void)variant;
    do {
        wsh_definition *symbol;
        WSH_TRY(scan_symbol(assembler, scanner, &symbol, diag));
        symbol->is_declared = true;
    } while (wsh_scan_accept(scanner, ','));
    return WSH_OK;
}

static wsh_status set_type(wsh_assembler *assembler, wsh_scanner *scanner, int variant, wsh_diag *diag) {
    (void)variant;
    wsh_definition *symbol;
    WSH_TRY(scan_symbol(assembler, scanner, &symbol, diag));
    wsh_scan_accept(scanner, ',');
    if (!wsh_scan_accept(scanner, '@')) wsh_scan_accept(scanner, '%');
    wsh_word type = wsh_scan_name(scanner);
    if (!type.length) return wsh_scan_expected(scanner, "@function or @object", diag);
    symbol->is_function = wsh_word_is(type, "function") || wsh_word_is(type, "STT_FUNC");
    symbol->is_object = wsh_word_is(type, "object") || wsh_word_is(type, "STT_OBJECT");
    return WSH_OK;
}

static wsh_status set_size(wsh_assembler *assembler, wsh_scanner *scanner, int variant, wsh_diag *diag) {
    (void)variant;
    wsh_definition *symbol;
    WSH_TRY(scan_symbol(assembler, scanner, &symbol, diag));
    WSH_TRY(wsh_scan_expect(scanner, ',', diag));
    return wsh_keep_definition(assembler, scanner, &symbol->size, diag);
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

// .comm NAME, SIZE [, ALIGNMENT]
static wsh_status define_common(wsh_assembler *assembler, wsh_scanner *scanner, int variant, wsh_diag *diag) {
    (void)variant;
    wsh_word name;
    int64_t size;
    uint64_t alignment = 1;
    WSH_TRY(wsh_scan_symbol_name(scanner, &name, diag));
    WSH_TRY(wsh_scan_expect(scanner, ',', diag));
    WSH_TRY(wsh_scan_integer_in(scanner, 0, WSH_MAX_PROGRAM_SIZE, "the size", &size, diag));
    if (wsh_scan_accept(scanner, ',')) WSH_TRY(wsh_scan_alignment(scanner, &alignment, diag));
    wsh_source_section *section;
    uint8_t *padding;
    wsh_position position;
    WSH_TRY(wsh_find_section(assembler, wsh_word_of(".bss"), &section, diag));
    WSH_TRY(wsh_extend(assembler, section, wsh_require_alignment(section, alignment), &padding, diag));
    return wsh_define_object(assembler, section->name, name, size, &position, diag);
}

const wsh_directive wsh_symbol_directives[] = {
    {".set", set_directive, false},
    {".equ", set_directive, false},
    {".equiv", set_directive, true},
    {".globl", declare, 0},
    {".global", declare, 0},
    {".extern", declare, 0},
    {".weak", declare, 0},
    {".local", declare, 0},
    {".hidden", declare, 0},
    {".protected", declare, 0},
    {".internal", declare, 0},
    {".type", set_type, 0},
    {".size", set_size, 0},
    {".comm", define_common, 0},
    {".lcomm", define_common, 0},
    // For linkers and debuggers.
    {".file", wsh_skip_directive, 0},
    {".loc", wsh_skip_directive, 0},
    {".ident", wsh_skip_directive, 0},
    {".addrsig", wsh_skip_directive, 0},
    {".addrsig_sym", wsh_skip_directive, 0},
    {".cg_profile", wsh_skip_directive, 0},
    {0},
};
