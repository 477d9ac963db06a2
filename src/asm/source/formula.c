// The values of names, and formulas: text that is read again when more is known.
#include "asm/source/assembler.h"

enum { MAX_CHAIN = 128 }; // symbols that each wait for the next

// The reading of a formula, during which names resolve through its bindings.
struct wsh_replay {
    const wsh_source_formula *formula;
    const wsh_fixup *fixup; // one of these two is null
    wsh_definition *definition;
    uint32_t next_binding;
    unsigned depth;
    struct wsh_replay *outer;
};

void wsh_formula_begin(wsh_assembler *assembler) {
    assembler->bindings.count = 0;
    assembler->read_late_value = false;
}

// The formula that starts at `start` in the current line, with the names read since wsh_formula_begin.
static const wsh_source_formula *keep_formula(wsh_assembler *assembler, const char *start) {
    size_t count = assembler->bindings.count;
    wsh_source_formula *formula =
        wsh_arena_take(&assembler->program->arena, sizeof *formula + count * sizeof(wsh_binding));
    const wsh_source_line *line = wsh_keep_line(assembler);
    if (!formula || !line) return NULL;
    formula->line = line;
    formula->start = start - assembler->line.text.text;
    formula->binding_count = count;
    for (size_t i = 0; i < count; i++) {
        formula->bindings[i] = assembler->bindings.items[i];
        formula->bindings[i].symbol->is_held = true;
    }
    return formula;
}

wsh_status wsh_add_fixup(wsh_assembler *assembler, const char *start, wsh_fixup fixup, wsh_diag *diag) {
    fixup.formula = keep_formula(assembler, start);
    return fixup.formula && WSH_PUSH(assembler->fixups, fixup) ? WSH_OK : wsh_no_memory(diag);
}

static const wsh_definition *lacked_by(const wsh_definition *symbol) {
    return symbol->kind == WSH_UNDEFINED ? symbol : symbol->lacks;
}

wsh_status wsh_scan_definition(wsh_assembler *assembler, wsh_scanner *scanner, wsh_definition *definition,
                               wsh_diag *diag) {
    const char *start = scanner->at;
    *definition = (wsh_definition){.kind = WSH_VARIABLE, .unknown_at = assembler->progress};
    wsh_formula_begin(assembler);
    WSH_TRY(wsh_scan_expression(scanner, &definition->value, diag));
    definition->value.is_float = false;
    if (!definition->value.unknown) return WSH_OK;
    for (size_t i = 0; i < assembler->bindings.count && !definition->lacks; i++)
        definition->lacks = lacked_by(assembler->bindings.items[i].symbol);
    definition->formula = keep_formula(assembler, start);
    return definition->formula ? WSH_OK : wsh_no_memory(diag);
}

wsh_status wsh_keep_definition(wsh_assembler *assembler, wsh_scanner *scanner, wsh_definition **definition,
                               wsh_diag *diag) {
    wsh_definition read;
    WSH_TRY(wsh_scan_definition(assembler, scanner, &read, diag));
    *definition = wsh_arena_copy(&assembler->program->arena, &read, sizeof read);
    bool kept = *definition && (!read.formula || WSH_PUSH(assembler->pending, *definition));
    return kept ? WSH_OK : wsh_no_memory(diag);
}

static wsh_scanner begin_replay(wsh_assembler *assembler, struct wsh_replay *replay) {
    replay->outer = assembler->replay;
    replay->depth = replay->outer ? replay->outer->depth + 1 : 0;
    assembler->replay = replay;
    return wsh_scan_kept(assembler, replay->formula->line, replay->formula->start);
}

// Tries a definition's formula again, if anything has been defined since the last try. An error is reported
// at the formula's own line, and leaves the value 0.
static void update(wsh_assembler *assembler, wsh_definition *definition) {
    const wsh_source_formula *formula = definition->formula;
    if (!formula || definition->unknown_at == assembler->progress) return;
    struct wsh_replay replay = {.formula = formula, .definition = definition};
    definition->lacks = NULL;
    wsh_scanner scanner = begin_replay(assembler, &replay);
    wsh_value value;
    wsh_diag diag;
    definition->is_being_evaluated = true;
    wsh_status status = wsh_scan_expression(&scanner, &value, &diag);
    definition->is_being_evaluated = false;
    assembler->replay = replay.outer;
    if (status != WSH_OK) wsh_report_error(assembler, formula->line, &diag);
    definition->value = status == WSH_OK ? value : (wsh_value){0};
    definition->unknown_at = assembler->progress;
    if (!definition->value.unknown) definition->formula = NULL;
}

const wsh_definition *wsh_missing_name(wsh_assembler *assembler, wsh_definition *symbol) {
    update(assembler, symbol);
    return lacked_by(symbol);
}

wsh_status wsh_refuse_valueless(const wsh_definition *variable, wsh_span span, wsh_diag *diag) {
    wsh_diag_set(diag, WSH_BAD_INPUT, span,
                 "'%s' has no value here: it depends on '%s', which is not defined", variable->name,
                 variable->lacks->name);
    wsh_note(diag, "it was last set at %s:%u", variable->origin.file, variable->origin.line);
    return WSH_BAD_INPUT;
}

int64_t wsh_final_value(const wsh_program *program, const wsh_definition *definition) {
    wsh_value value = definition->value;
    return (uint64_t)value.number +
           (value.section ? wsh_section_numbered(program, value.section)->address : 0);
}

// A linker would find it in another file. Without a declaration or a relocation it is more likely a typo.
static bool may_be_external(const wsh_definition *symbol, unsigned reference, const wsh_fixup *fixup) {
    bool is_pointer = fixup && !fixup->is_instruction && fixup->size == 8;
    return !wsh_char_is(symbol->name[0], WSH_CHAR_DIGIT) && (symbol->is_declared || reference || is_pointer);
}

static void warn_of_external(wsh_assembler *assembler, wsh_definition *symbol, wsh_span span) {
    if (symbol->was_missed) return;
    symbol->was_missed = true;
    wsh_diag warning;
    wsh_diag_set(&warning, WSH_OK, span, "'%s' is not defined in this file, so its address is 0",
                 symbol->name);
    wsh_report_warning(assembler, assembler->replay->formula->line, &warning);
}

// A variable may rest on an undefined name for as long as nothing uses it. That is how Tensile retires the
// name of a register: `.set sgprTmp, UNDEF`.
static wsh_status check_defined(wsh_assembler *assembler, wsh_definition *symbol, unsigned reference,
                                wsh_span span, wsh_diag *diag) {
    const wsh_definition *missing = lacked_by(symbol);
    if (!missing) return WSH_OK;
    wsh_definition *user = assembler->replay->definition;
    if (assembler->is_laid_out && missing == symbol &&
        may_be_external(symbol, reference, assembler->replay->fixup)) {
        warn_of_external(assembler, symbol, span);
        return WSH_OK;
    }
    if (user && (user->name || !assembler->is_laid_out)) {
        if (!user->lacks) user->lacks = missing;
        return WSH_OK;
    }
    if (missing != symbol) return wsh_refuse_valueless(symbol, span, diag);
    return wsh_fail(diag, span, "'%s' is not defined", symbol->name);
}

static wsh_status evaluate(wsh_assembler *assembler, wsh_definition *symbol, wsh_value *value,
                           wsh_diag *diag) {
    if (symbol->is_being_evaluated)
        return wsh_fail(diag, WSH_NO_SPAN, "'%s' is defined in terms of itself", symbol->name);
    // Before the layout a long chain can wait. After it, one that runs up the file has been resolved link by
    // link.
    bool is_too_deep = symbol->formula && assembler->replay && assembler->replay->depth == MAX_CHAIN;
    if (is_too_deep && assembler->is_laid_out)
        return wsh_fail_as(diag, WSH_LIMIT,
                           "a chain of symbols, each defined by a later one, can have at most %d links",
                           MAX_CHAIN);
    if (!is_too_deep) update(assembler, symbol);
    *value = symbol->value;
    if (symbol->kind == WSH_UNDEFINED)
        *value = (wsh_value){.late = true, .is_place = true, .unknown = !assembler->is_laid_out};
    if (!value->section || !assembler->is_laid_out) return WSH_OK;
    const wsh_fixup *fixup = assembler->replay ? assembler->replay->fixup : NULL;
    if (!wsh_section_numbered(assembler->program, value->section)->is_code && fixup && fixup->is_instruction)
        assembler->code_refers_to_data = true;
    value->number = wsh_final_value(assembler->program, symbol);
    value->section = 0;
    return WSH_OK;
}

// Names are mostly read in the order in which they were bound, so the search starts after the last one found.
static const wsh_binding *find_binding(struct wsh_replay *replay, uint32_t offset) {
    for (uint32_t tried = 0; tried < replay->formula->binding_count; tried++) {
        const wsh_binding *binding = &replay->formula->bindings[replay->next_binding];
        replay->next_binding = (replay->next_binding + 1) % replay->formula->binding_count;
        if (binding->offset == offset) return binding;
    }
    return NULL;
}

static wsh_status find_again(wsh_assembler *assembler, wsh_word name, unsigned reference, wsh_value *value,
                             wsh_diag *diag) {
    struct wsh_replay *replay = assembler->replay;
    wsh_span span = {name.text - replay->formula->line->text.text, name.length};
    const wsh_binding *binding = find_binding(replay, span.offset);
    if (!binding) return wsh_fail(diag, span, "'%.*s' is not defined", WSH_WORD(name));
    wsh_definition *symbol = binding->symbol;
    WSH_TRY(evaluate(assembler, reference & WSH_REF_GOT ? symbol->got_slot : symbol, value, diag));
    WSH_TRY(check_defined(assembler, symbol, reference, span, diag));
    if (replay->definition && replay->definition->lacks) value->unknown = true;
    if (replay->fixup) value->late = binding->was_late; // an instruction keeps the size that it was given
    return WSH_OK;
}

static wsh_status add_got_slot(wsh_assembler *assembler, wsh_definition *symbol, wsh_diag *diag) {
    wsh_source_section *table;
    uint8_t *slot;
    WSH_TRY(wsh_find_section(assembler, wsh_word_of(".got"), &table, diag));
    wsh_require_alignment(table, sizeof(uint64_t));
    wsh_definition *label = wsh_anonymous_label(assembler, wsh_end_of(table));
    WSH_TRY(wsh_extend(assembler, table, sizeof(uint64_t), &slot, diag));
    if (!label || !WSH_PUSH(assembler->got_symbols, symbol)) return wsh_no_memory(diag);
    symbol->got_slot = label;
    symbol->is_held = true;
    return WSH_OK;
}

wsh_status wsh_find_symbol(void *context, wsh_word name, unsigned reference, wsh_value *value,
                           wsh_diag *diag) {
    wsh_assembler *assembler = context;
    if (assembler->replay) return find_again(assembler, name, reference, value, diag);
    wsh_count_registers(assembler, name);
    wsh_definition *symbol = wsh_word_is(name, ".")
                                 ? wsh_anonymous_label(assembler, wsh_end_of(assembler->section))
                                 : wsh_symbol_named(assembler, name);
    if (!symbol) return wsh_no_memory(diag);
    if (reference & WSH_REF_GOT && !symbol->got_slot) WSH_TRY(add_got_slot(assembler, symbol, diag));
    WSH_TRY(evaluate(assembler, reference & WSH_REF_GOT ? symbol->got_slot : symbol, value, diag));
    value->late |= reference != 0;
    assembler->read_late_value |= value->late;
    wsh_binding binding = {symbol, name.text - assembler->line.text.text, value->late};
    return WSH_PUSH(assembler->bindings, binding) ? WSH_OK : wsh_no_memory(diag);
}

wsh_status wsh_store_datum(uint8_t *bytes, size_t size, int64_t value, wsh_span span, wsh_diag *diag) {
    if (!wsh_fits(value, 8 * size))
        return wsh_fail(diag, span, "%lld does not fit in %zu bits", (long long)value, 8 * size);
    wsh_store_integer(bytes, size, value);
    return WSH_OK;
}

static wsh_status fill_datum(wsh_assembler *assembler, const wsh_fixup *fixup, wsh_scanner *scanner,
                             wsh_diag *diag) {
    const char *start = scanner->at;
    wsh_value value;
    WSH_TRY(wsh_scan_expression(scanner, &value, diag));
    return wsh_store_datum(wsh_bytes_at(assembler->program, fixup->position), fixup->size,
                           wsh_value_at(value, assembler->resolver.address), wsh_scan_since(scanner, start),
                           diag);
}

static void warn_again(void *context, const wsh_diag *diag) {
    wsh_assembler *assembler = context;
    wsh_report_warning(assembler, assembler->replay->formula->line, diag);
}

// Such a branch leads forward, so a word after it lengthens it. Calls and subvector loops are spared.
static wsh_status pad_if_faulty(wsh_assembler *assembler, const wsh_fixup *fixup, const wsh_inst *inst,
                                wsh_diag *diag) {
    enum { FAULTY_DISTANCE = 0x3f };
    if (wsh_get(inst, WSH_FIELD_simm16) != FAULTY_DISTANCE || !wsh_trait(inst, direct) ||
        wsh_inst_has_field(inst, WSH_FIELD_sdst))
        return WSH_OK;
    wsh_chars *padded = assembler->padded_fixups;
    size_t index = fixup - assembler->fixups.items;
    while (padded->count <= index)
        if (!WSH_PUSH(*padded, false)) return wsh_no_memory(diag);
    assembler->must_read_again |= !padded->items[index];
    padded->items[index] = true;
    return WSH_OK;
}

static wsh_status fill_instruction(wsh_assembler *assembler, const wsh_fixup *fixup, wsh_scanner *scanner,
                                   wsh_diag *diag) {
    const wsh_target *target = assembler->program->target;
    uint8_t *place = wsh_bytes_at(assembler->program, fixup->position), bytes[WSH_MAX_INST_BYTES];
    wsh_inst inst;
    if (wsh_inst_decode(&inst, target, place, fixup->size, NULL) == WSH_OK)
        assembler->resolver.value_address = assembler->resolver.address + inst.format->size;
    WSH_TRY(wsh_inst_encode(&inst, target, scanner, assembler->options->strictness,
                            &(wsh_reporter){warn_again, assembler}, diag));
    if (wsh_inst_bytes(&inst, bytes) != fixup->size) {
        wsh_diag_set(diag, WSH_BAD_INPUT, WSH_NO_SPAN,
                     "a value that is defined later changes this instruction's size");
        wsh_note(diag, "define the symbol above this line");
        return WSH_BAD_INPUT;
    }
    memcpy(place, bytes, fixup->size);
    return wsh_has(target, branch_3f_bug) ? pad_if_faulty(assembler, fixup, &inst, diag) : WSH_OK;
}

static void fill(wsh_assembler *assembler, const wsh_fixup *fixup) {
    struct wsh_replay replay = {.formula = fixup->formula, .fixup = fixup};
    wsh_scanner scanner = begin_replay(assembler, &replay);
    assembler->resolver.address = wsh_address_of(assembler->program, fixup->position);
    wsh_diag diag;
    wsh_status status =
        (fixup->is_instruction ? fill_instruction : fill_datum)(assembler, fixup, &scanner, &diag);
    assembler->replay = NULL;
    if (status != WSH_OK) wsh_report_error(assembler, fixup->formula->line, &diag);
}

void wsh_resolve_formulas(wsh_assembler *assembler) {
    assembler->progress++;
    for (size_t i = 0; i < assembler->pending.count && !assembler->was_cut_short; i++)
        update(assembler, assembler->pending.items[i]);
    for (size_t i = 0; i < assembler->fixups.count && !assembler->was_cut_short; i++)
        fill(assembler, &assembler->fixups.items[i]);
    for (size_t i = 0; i < assembler->got_symbols.count; i++) {
        const wsh_definition *symbol = assembler->got_symbols.items[i];
        wsh_position slot = {symbol->got_slot->value.section, symbol->got_slot->value.number};
        wsh_store_integer(wsh_bytes_at(assembler->program, slot), sizeof(uint64_t),
                          wsh_final_value(assembler->program, symbol));
    }
}
