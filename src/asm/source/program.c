// An assembly from start to finish, and what a caller can ask of its result.
#include "asm/source/descriptor.h"

#include <stdlib.h>

static wsh_status read_source(wsh_assembler *assembler, wsh_word source, wsh_diag *diag) {
    const wsh_assembly_options *options = assembler->options;
    const char *file = options->file ? options->file : "<source>";
    file = wsh_arena_copy(&assembler->program->arena, file, strlen(file));
    if (!file) return wsh_no_memory(diag);
    assembler->line.origin.file = file;
    wsh_source_input input;
    WSH_TRY(wsh_count_source(assembler, source.length, diag));
    WSH_TRY(wsh_input_of_file(source, file, &input, diag));
    WSH_TRY(wsh_find_section(assembler, wsh_word_of(".text"), &assembler->section, diag));
    if (!options->target || options->wave_size_from_source)
        assembler->wave_size = wsh_declared_wave_size(source);
    if (options->target) WSH_TRY(wsh_set_target(assembler, options->target, diag));
    wsh_define_from_options(assembler);
    wsh_assemble_input(assembler, input);
    return WSH_OK;
}

static wsh_status assemble(wsh_assembler *assembler, wsh_word source, wsh_diag *diag) {
    WSH_TRY(read_source(assembler, source, diag));
    if (!assembler->was_cut_short) {
        WSH_TRY(wsh_lay_out(assembler, diag));
        wsh_resolve_formulas(assembler);
        wsh_pack_kernels(assembler);
        if (assembler->must_read_again && !assembler->error_count) return WSH_OK;
        if (assembler->options->listing.write)
            wsh_write_listing(assembler->program, assembler->options->listing);
    }
    if (assembler->error_count) {
        *diag = assembler->first_error;
        return diag->status;
    }
    WSH_TRY(wsh_require_target(assembler, diag));
    return wsh_build_image(assembler, diag);
}

static void release(wsh_assembler *assembler) {
    WSH_RELEASE(assembler->conditions);
    free(assembler->macros.entries);
    free(assembler->symbols.entries);
    WSH_RELEASE(assembler->bindings);
    WSH_RELEASE(assembler->pending);
    WSH_RELEASE(assembler->fixups);
    WSH_RELEASE(assembler->got_symbols);
    free(assembler->section_names.entries);
    WSH_RELEASE(assembler->section_stack);
    WSH_RELEASE(assembler->kernels);
}

// Gives null with a `diag` of WSH_OK if the source must be read again.
static wsh_program *read_once(wsh_word source, const wsh_assembly_options *options, wsh_chars *padded_fixups,
                              wsh_diag *diag) {
    wsh_assembler assembler = {.options = options,
                               .program = calloc(1, sizeof(wsh_program)),
                               .target_id = "",
                               .assemble_line = wsh_assemble_line,
                               .repetition.rounds = 1,
                               .padded_fixups = padded_fixups,
                               .has_warned = padded_fixups->count};
    assembler.resolver = (wsh_symbols){.find = wsh_find_symbol, .context = &assembler};
    diag->status = assembler.program ? assemble(&assembler, source, diag) : wsh_no_memory(diag);
    release(&assembler);
    if (diag->status == WSH_OK && !assembler.must_read_again) return assembler.program;
    wsh_program_free(assembler.program);
    return NULL;
}

wsh_program *wsh_assemble(const char *source, size_t size, const wsh_assembly_options *options,
                          wsh_diag *diag) {
    enum { MAX_READINGS = 32 };
    wsh_chars padded_fixups = {0};
    wsh_program *program = NULL;
    wsh_diag failure = {0};
    for (unsigned i = 0; i < MAX_READINGS && !program && failure.status == WSH_OK; i++)
        program = read_once((wsh_word){source, size}, options, &padded_fixups, &failure);
    WSH_RELEASE(padded_fixups);
    if (!program && failure.status == WSH_OK)
        wsh_diag_set(&failure, WSH_LIMIT, WSH_NO_SPAN,
                     "the s_nop that avoids RDNA1's bug with a branch of 0x3f words keeps giving other "
                     "branches that distance; the limit is %d rounds",
                     MAX_READINGS - 1);
    if (!program && diag) *diag = failure;
    return program;
}

void wsh_program_free(wsh_program *program) {
    if (!program) return;
    for (size_t i = 0; i < program->sections.count; i++) free(program->sections.items[i]->bytes.items);
    WSH_RELEASE(program->sections);
    WSH_RELEASE(program->placed_sections);
    WSH_RELEASE(program->labels);
    WSH_RELEASE(program->insts);
    WSH_RELEASE(program->echoes);
    free(program->image);
    wsh_arena_free(&program->arena);
    free(program);
}

const wsh_target *wsh_program_target(const wsh_program *program) { return program->target; }

const uint8_t *wsh_program_image(const wsh_program *program, size_t *size) {
    *size = program->image_size;
    return program->image;
}

size_t wsh_program_code_size(const wsh_program *program) { return program->code_size; }

const char *wsh_program_metadata(const wsh_program *program, unsigned *line) {
    if (line) *line = program->metadata_line;
    return program->metadata;
}

bool wsh_program_section_at(const wsh_program *program, size_t index, wsh_program_section *section) {
    if (index >= program->placed_sections.count) return false;
    *section = program->placed_sections.items[index];
    return true;
}

bool wsh_program_label_at(const wsh_program *program, size_t index, wsh_program_label *label) {
    if (index >= program->labels.count) return false;
    const wsh_definition *symbol = program->labels.items[index];
    *label = (wsh_program_label){symbol->name, wsh_final_value(program, symbol),
                                 symbol->size ? wsh_final_value(program, symbol->size) : 0,
                                 symbol->is_function, symbol->is_object};
    return true;
}

bool wsh_program_line_at(const wsh_program *program, size_t index, wsh_program_line *line) {
    if (index >= program->insts.count) return false;
    const wsh_placed_inst *inst = &program->insts.items[index];
    *line = (wsh_program_line){wsh_address_of(program, inst->position), inst->file, inst->line};
    return true;
}
