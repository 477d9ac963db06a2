// Assignments, and the directives that describe a symbol.
#include "asm/source/assembler.h"

wsh_status wsh_assign(wsh_assembler *assembler, wsh_word name, wsh_scanner *scanner, wsh_diag *diag) {
    if (wsh_word_is(name, ".")) return wsh_move_to(assembler, scanner, 0, diag);
    wsh_count_registers(assembler, name);
    wsh_definition definition;
    WSH_TRY(wsh_scan_definition(assembler, scanner, &definition, diag));
    return wsh_set_symbol(assembler, name, &definition, diag);
}

static wsh_status define_from_option(wsh_assembler *assembler, wsh_diag *diag) {
    wsh_scanner scanner = wsh_scan(assembler->line.text.text, assembler->line.text.length, NULL);
    wsh_word name = wsh_scan_name(&scanner);
    if (!name.length || !wsh_scan_accept(&scanner, '='))
        return wsh_scan_expected(&scanner, "NAME=VALUE", diag);
    wsh_definition definition = {.is_from_options = true};
    WSH_TRY(wsh_scan_integer(&scanner, &definition.value.number, diag));
    WSH_TRY(wsh_scan_expect_end(&scanner, diag));
    if (wsh_name_map_get(&assembler->symbols, name))
        return wsh_fail(diag, wsh_scan_span_of(&scanner, name), "'%.*s' is already defined", WSH_WORD(name));
    return wsh_set_symbol(assembler, name, &definition, diag);
}

void wsh_define_from_options(wsh_assembler *assembler) {
    const char *const *defsyms = assembler->options->defsyms;
    wsh_source_line outer_line = assembler->line;
    for (unsigned i = 0; defsyms && defsyms[i]; i++) {
        assembler->line = (wsh_source_line){.text = wsh_word_of(defsyms[i]), .origin = {"--defsym", i + 1}};
        wsh_diag diag;
        if (define_from_option(assembler, &diag) != WSH_OK)
            wsh_report_error(assembler, &assembler->line, &diag);
    }
    assembler->line = outer_line;
    assembler->was_cut_short = assembler->must_stop = assembler->error_count;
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
    if (only_once && symbol->kind != WSH_UNDEFINED) return wsh_refuse_redefinition(symbol, diag);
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
