// Sections, and how they are placed in one image.
#include "asm/source/assembler.h"

#include <stdlib.h>

// As in ELF, a name such as .text or .text.NAME brings its flags with it.
static void set_flags_by_name(wsh_source_section *section, wsh_word name) {
    const char *second_dot = name.length ? wsh_word_find(wsh_word_from(name, name.text + 1), ".") : NULL;
    if (second_dot) name.length = second_dot - name.text;
    section->is_code = wsh_word_is(name, ".text");
    section->is_writable = wsh_word_is(name, ".data") || wsh_word_is(name, ".bss");
    section->is_loaded =
        section->is_code || section->is_writable || wsh_word_is(name, ".rodata") || wsh_word_is(name, ".got");
}

wsh_status wsh_find_section(wsh_assembler *assembler, wsh_word name, wsh_source_section **section,
                            wsh_diag *diag) {
    wsh_program *program = assembler->program;
    wsh_name_entry *entry = wsh_name_map_enter(&assembler->section_names, name, &program->arena);
    if (!entry) return wsh_no_memory(diag);
    if (!entry->value) {
        wsh_source_section *added = wsh_arena_take(&program->arena, sizeof *added);
        if (!added || !WSH_PUSH(program->sections, added)) return wsh_no_memory(diag);
        *added =
            (wsh_source_section){.name = entry->name.text, .number = program->sections.count, .alignment = 1};
        set_flags_by_name(added, name);
        entry->value = added;
    }
    *section = entry->value;
    return WSH_OK;
}

static wsh_status refuse_size(wsh_diag *diag) {
    return wsh_fail_as(diag, WSH_LIMIT, "a program can have at most %d MiB", WSH_MAX_PROGRAM_SIZE >> 20);
}

wsh_status wsh_foresee_bytes(const wsh_assembler *assembler, uint64_t size, wsh_diag *diag) {
    return size > WSH_MAX_PROGRAM_SIZE / wsh_rounds_of_line(assembler) ? refuse_size(diag) : WSH_OK;
}

wsh_status wsh_extend(wsh_assembler *assembler, wsh_source_section *section, uint64_t size, uint8_t **bytes,
                      wsh_diag *diag) {
    if (size > WSH_MAX_PROGRAM_SIZE - assembler->total_size) return refuse_size(diag);
    if (!WSH_RESERVE(section->bytes, size)) return wsh_no_memory(diag);
    *bytes = memset(section->bytes.items + section->bytes.count, 0, size);
    section->bytes.count += size;
    assembler->total_size += size;
    return WSH_OK;
}

wsh_status wsh_emit(wsh_assembler *assembler, const void *bytes, size_t size, wsh_diag *diag) {
    uint8_t *added;
    WSH_TRY(wsh_extend(assembler, assembler->section, size, &added, diag));
    if (size) memcpy(added, bytes, size);
    return WSH_OK;
}

wsh_status wsh_emit_zeros(wsh_assembler *assembler, uint64_t size, wsh_diag *diag) {
    uint8_t *added;
    return wsh_extend(assembler, assembler->section, size, &added, diag);
}

uint64_t wsh_require_alignment(wsh_source_section *section, uint64_t alignment) {
    section->alignment = WSH_MAX(section->alignment, alignment);
    return -section->bytes.count & (alignment - 1);
}

static void place_sections(wsh_assembler *assembler, bool is_code) {
    wsh_program *program = assembler->program;
    for (size_t i = 0; i < program->sections.count; i++) {
        wsh_source_section *section = program->sections.items[i];
        if (!section->is_loaded || section->is_code != is_code) continue;
        uint64_t alignment = WSH_MAX(section->alignment, is_code ? 4 : 1);
        size_t offset = program->image_size + (-program->image_size & (alignment - 1));
        section->address = assembler->options->base + offset;
        if (section->bytes.count) program->image_size = offset + section->bytes.count;
    }
}

wsh_status wsh_lay_out(wsh_assembler *assembler, wsh_diag *diag) {
    wsh_program *program = assembler->program;
    place_sections(assembler, true);
    program->code_size = program->image_size;
    place_sections(assembler, false);
    assembler->is_laid_out = true;
    return program->image_size > WSH_MAX_PROGRAM_SIZE ? refuse_size(diag) : WSH_OK;
}

wsh_status wsh_build_image(wsh_assembler *assembler, wsh_diag *diag) {
    wsh_program *program = assembler->program;
    program->image = calloc(program->image_size + 1, 1);
    if (!program->image) return wsh_no_memory(diag);
    for (size_t i = 0; i < program->sections.count; i++) {
        const wsh_source_section *section = program->sections.items[i];
        if (!section->is_loaded || !section->bytes.count) continue;
        memcpy(program->image + (section->address - assembler->options->base), section->bytes.items,
               section->bytes.count);
        wsh_program_section placed = {section->name, section->address, section->bytes.count, section->is_code,
                                      section->is_writable};
        if (!WSH_PUSH(program->placed_sections, placed)) return wsh_no_memory(diag);
    }
    if (assembler->code_refers_to_data) program->code_size = program->image_size;
    return WSH_OK;
}

static wsh_status switch_to(wsh_assembler *assembler, wsh_word name, wsh_diag *diag) {
    assembler->previous_section = assembler->section;
    return wsh_find_section(assembler, name, &assembler->section, diag);
}

enum { TEXT, DATA, BSS, RODATA };

static wsh_status switch_to_standard(wsh_assembler *assembler, wsh_scanner *scanner, int which,
                                     wsh_diag *diag) {
    static const char *const names[] = {
        [TEXT] = ".text", [DATA] = ".data", [BSS] = ".bss", [RODATA] = ".rodata"};
    (void)scanner;
    return switch_to(assembler, wsh_word_of(names[which]), diag);
}

// Unlike a symbol's name, a section's may have any character without quotes: .note.GNU-stack.
static wsh_word scan_section_name(wsh_scanner *scanner) {
    if (wsh_scan_peek(scanner) == '"') return wsh_scan_name(scanner);
    wsh_word name = {scanner->at, 0};
    for (; scanner->at == name.text + name.length && !wsh_scan_done(scanner) && *scanner->at != ',';
         name.length++)
        wsh_scan_advance(scanner, 1);
    return name;
}

// .section NAME [, "FLAGS" [, what only a linker needs]]; or with flags as in #alloc,#write.
static wsh_status switch_section(wsh_assembler *assembler, wsh_scanner *scanner, int push, wsh_diag *diag) {
    wsh_word name = scan_section_name(scanner);
    if (!name.length) return wsh_scan_expected(scanner, "a section's name", diag);
    if (push && !WSH_PUSH(assembler->section_stack, assembler->section)) return wsh_no_memory(diag);
    WSH_TRY(switch_to(assembler, name, diag));
    if (!wsh_scan_accept(scanner, ',')) return WSH_OK;
    wsh_word letters = wsh_scan_peek(scanner) == '"' ? wsh_scan_name(scanner) : wsh_word_of("");
    wsh_word words = wsh_scan_rest(scanner);
    assembler->section->is_loaded |= wsh_word_find(letters, "a") || wsh_word_find(words, "#alloc");
    assembler->section->is_writable |= wsh_word_find(letters, "w") || wsh_word_find(words, "#write");
    assembler->section->is_code |= wsh_word_find(letters, "x") || wsh_word_find(words, "#execinstr");
    return WSH_OK;
}

static wsh_status switch_back(wsh_assembler *assembler, wsh_scanner *scanner, int pop, wsh_diag *diag) {
    (void)scanner;
    wsh_source_section *earlier = assembler->previous_section;
    if (pop)
        earlier = assembler->section_stack.count
                      ? assembler->section_stack.items[--assembler->section_stack.count]
                      : NULL;
    if (!earlier) return wsh_fail(diag, WSH_NO_SPAN, "there is no earlier section to go back to");
    return switch_to(assembler, wsh_word_of(earlier->name), diag);
}

const wsh_directive wsh_section_directives[] = {
    {".text", switch_to_standard, TEXT},
    {".data", switch_to_standard, DATA},
    {".bss", switch_to_standard, BSS},
    {".rodata", switch_to_standard, RODATA},
    {".section", switch_section, false},
    {".pushsection", switch_section, true},
    {".previous", switch_back, false},
    {".popsection", switch_back, true},
    {0},
};
