// One line: its labels, then an assignment, a macro call, a directive or an instruction.
#include "asm/source/assembler.h"

static wsh_status echo(wsh_assembler *assembler, wsh_word text, int kind, wsh_diag *diag) {
    wsh_program *program = assembler->program;
    if (!assembler->options->listing.write || !text.length) return WSH_OK;
    text.text = wsh_arena_copy(&program->arena, text.text, text.length);
    bool kept = text.text && WSH_PUSH(program->echoes, (wsh_echo){text, program->insts.count, kind});
    return kept ? WSH_OK : wsh_no_memory(diag);
}

// An instruction with a late value is warned of when it is encoded again, with that value.
static void warn(void *context, const wsh_diag *diag) {
    wsh_assembler *assembler = context;
    if (!assembler->read_late_value) wsh_report_warning(assembler, &assembler->line, diag);
}

// The first name without a value in the part of the line that an error points at, or null.
static const wsh_definition *valueless_name_in(wsh_assembler *assembler, const wsh_diag *diag) {
    for (size_t i = 0; i < assembler->bindings.count && diag->status != WSH_LIMIT; i++) {
        const wsh_binding *binding = &assembler->bindings.items[i];
        if (binding->offset - diag->span.offset < diag->span.length &&
            wsh_missing_name(assembler, binding->symbol))
            return binding->symbol;
    }
    return NULL;
}

// A name that is no register is read as a symbol from further down. Where that cannot be, it is most likely a
// typo.
static wsh_status blame_undefined_name(wsh_assembler *assembler, wsh_diag *diag) {
    const wsh_definition *symbol = valueless_name_in(assembler, diag);
    if (!symbol || symbol->kind != WSH_UNDEFINED) return diag->status;
    wsh_diag_set(diag, WSH_BAD_INPUT, diag->span, "'%s' is not defined above this line", symbol->name);
    wsh_note(diag, "registers are in lower case; only a literal or a branch can use a later symbol");
    return WSH_BAD_INPUT;
}

WSH_INLINE wsh_status emit_instruction(wsh_assembler *assembler, const wsh_inst *inst, wsh_diag *diag) {
    wsh_origin origin = assembler->line.call.file ? assembler->line.call : assembler->line.origin;
    wsh_placed_inst placed = {origin.file, origin.line, inst->size, wsh_end_of(assembler->section)};
    uint8_t bytes[WSH_MAX_INST_BYTES];
    WSH_TRY(wsh_emit(assembler, bytes, wsh_inst_bytes(inst, bytes), diag));
    assembler->section->is_code = assembler->section->is_loaded = true;
    return WSH_PUSH(assembler->program->insts, placed) ? WSH_OK : wsh_no_memory(diag);
}

static wsh_status assemble_instruction(wsh_assembler *assembler, wsh_scanner *scanner, wsh_diag *diag) {
    WSH_TRY(wsh_require_target(assembler, diag));
    const char *start = scanner->at;
    wsh_reporter warnings = {warn, assembler};
    wsh_inst inst;
    if (wsh_inst_encode(&inst, assembler->program->target, scanner, assembler->options->strictness, &warnings,
                        diag) != WSH_OK)
        return blame_undefined_name(assembler, diag);

    for (size_t kind = 0; kind < WSH_COUNT(assembler->next_free); kind++)
        assembler->next_free[kind] = WSH_MAX(assembler->next_free[kind], scanner->next_free[kind]);
    if (!assembler->read_late_value) return emit_instruction(assembler, &inst, diag);

    size_t fixup = assembler->fixups.count;
    WSH_TRY(echo(assembler, wsh_scan_text_since(scanner, start), WSH_ECHO_INST, diag));
    wsh_position position = wsh_end_of(assembler->section);
    WSH_TRY(emit_instruction(assembler, &inst, diag));
    WSH_TRY(wsh_add_fixup(assembler, start, (wsh_fixup){NULL, position, inst.size, true}, diag));
    if (fixup >= assembler->padded_fixups->count || !assembler->padded_fixups->items[fixup]) return WSH_OK;
    const wsh_variant *nop = wsh_variant_of(inst.target, WSH_OP_s_nop);
    inst = wsh_inst_blank(inst.target, nop, wsh_variant_format(nop, 0));
    return emit_instruction(assembler, &inst, diag);
}

static const wsh_directive *find_directive(const wsh_directive *table, wsh_word name) {
    if (name.length < 2 || name.text[0] != '.') return NULL;
    for (char second = wsh_lower(name.text[1]); table->name; table++)
        if (table->name[1] == second && wsh_word_is_any_case(name, table->name)) return table;
    return NULL;
}

static wsh_status run(wsh_assembler *assembler, const wsh_directive *directive, wsh_scanner *scanner,
                      wsh_diag *diag) {
    WSH_TRY(directive->run(assembler, scanner, directive->variant, diag));
    return wsh_scan_expect_end(scanner, diag);
}

static wsh_status run_and_echo(wsh_assembler *assembler, const wsh_directive *directive, wsh_word name,
                               wsh_scanner *scanner, wsh_diag *diag) {
    const char *next_line = assembler->input->rest.text;
    WSH_TRY(run(assembler, directive, scanner, diag));
    WSH_TRY(echo(assembler, wsh_scan_text_since(scanner, name.text), WSH_ECHO_DIRECTIVE, diag));
    return echo(assembler, (wsh_word){next_line, assembler->input->rest.text - next_line}, WSH_ECHO_BLOCK,
                diag);
}

static wsh_status assemble_directive(wsh_assembler *assembler, wsh_word name, wsh_scanner *scanner,
                                     wsh_diag *diag) {
    static const wsh_directive *const listed[] = {wsh_data_directives, wsh_symbol_directives,
                                                  wsh_section_directives, wsh_amdgpu_directives};
    static const wsh_directive *const unlisted[] = {wsh_macro_directives, wsh_input_directives};
    static const wsh_directive frame_information = {".cfi_", wsh_skip_directive, 0};
    for (size_t i = 0; i < WSH_COUNT(listed); i++) {
        const wsh_directive *directive = find_directive(listed[i], name);
        if (directive) return run_and_echo(assembler, directive, name, scanner, diag);
    }
    for (size_t i = 0; i < WSH_COUNT(unlisted); i++) {
        const wsh_directive *directive = find_directive(unlisted[i], name);
        if (directive) return run(assembler, directive, scanner, diag);
    }
    if (wsh_word_starts_with(name, frame_information.name))
        return run_and_echo(assembler, &frame_information, name, scanner, diag);
    wsh_diag_set(diag, WSH_BAD_INPUT, wsh_scan_span_of(scanner, name), "unknown directive '%.*s'",
                 WSH_WORD(name));
    if (wsh_word_starts_with(name, ".amdhsa_"))
        wsh_note(diag, "a kernel's settings go between .amdhsa_kernel and .end_amdhsa_kernel");
    return WSH_BAD_INPUT;
}

// A name, or the digits of a numeric label.
static wsh_word scan_first_word(wsh_scanner *scanner) {
    wsh_word digits = {scanner->at, 0};
    while (wsh_char_is(wsh_scan_peek_at(scanner, digits.length), WSH_CHAR_DIGIT)) digits.length++;
    if (!digits.length) return wsh_scan_name(scanner);
    wsh_scan_advance(scanner, digits.length);
    return digits;
}

static wsh_status at_name(wsh_status status, const wsh_scanner *scanner, wsh_word name, wsh_diag *diag) {
    if (status != WSH_OK && !diag->span.length) diag->span = wsh_scan_span_of(scanner, name);
    return status;
}

static wsh_status assemble_after_labels(wsh_assembler *assembler, wsh_scanner *start, wsh_word name,
                                        wsh_scanner *rest, wsh_diag *diag) {
    if (name.length && wsh_scan_accept(rest, '=')) {
        WSH_TRY(at_name(wsh_assign(assembler, name, rest, diag), rest, name, diag));
        WSH_TRY(wsh_scan_expect_end(rest, diag));
        return echo(assembler, wsh_scan_text_since(rest, start->at), WSH_ECHO_DIRECTIVE, diag);
    }
    wsh_macro *macro = wsh_name_map_get(&assembler->macros, name);
    if (macro) return wsh_call_macro(assembler, macro, rest, diag);
    if (name.length && name.text[0] == '.') return assemble_directive(assembler, name, rest, diag);
    return assemble_instruction(assembler, start, diag);
}

static wsh_status assemble_statements(wsh_assembler *assembler, wsh_diag *diag) {
    wsh_scanner scanner = wsh_scan_line(assembler, &assembler->line);
    while (!wsh_scan_done(&scanner) && wsh_scan_peek(&scanner) != '#') {
        wsh_scanner start = scanner;
        wsh_word name = scan_first_word(&scanner);
        const wsh_directive *condition = find_directive(wsh_condition_directives, name);
        if (condition) return run(assembler, condition, &scanner, diag);
        if (wsh_is_skipping(assembler)) return WSH_OK;
        if (!name.length || !wsh_scan_accept(&scanner, ':'))
            return assemble_after_labels(assembler, &start, name, &scanner, diag);
        WSH_TRY(at_name(wsh_define_label(assembler, name, diag), &scanner, name, diag));
        WSH_TRY(echo(assembler, wsh_scan_text_since(&scanner, start.at), WSH_ECHO_LABEL, diag));
    }
    return WSH_OK;
}

wsh_status wsh_assemble_line(wsh_assembler *assembler, wsh_diag *diag) {
    wsh_formula_begin(assembler);
    wsh_status status = assemble_statements(assembler, diag);
    const wsh_definition *symbol = status == WSH_OK ? NULL : valueless_name_in(assembler, diag);
    return symbol && symbol->lacks ? wsh_refuse_valueless(symbol, diag->span, diag) : status;
}
