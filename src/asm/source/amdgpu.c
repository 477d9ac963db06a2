// The directives and predefined symbols that are AMDGPU's own (LLVM's AMDGPUUsage, "Code Object V3 and Above
// Directives" and "Predefined Symbols").
#include "asm/source/descriptor.h"

#include <stdio.h>

// The symbols that count registers: their present names, then those of code object v2.
static const struct {
    const char *name;
    wsh_operand_kind kind;
} register_counts[] = {
    {".amdgcn.next_free_vgpr", WSH_VGPR}, {".amdgcn.next_free_sgpr", WSH_SCALAR},
    {".kernel.vgpr_count", WSH_VGPR},     {".kernel.sgpr_count", WSH_SCALAR},
    {".kernel.agpr_count", WSH_AGPR},
};

// A name spells its version: gfx90a is 9.0.10, and gfx10-3-generic is 10.3.0.
void wsh_target_version(const wsh_target *target, int64_t version[3]) {
    const char *digits = target->name + strlen("gfx");
    size_t major_length = digits[0] == '1' ? 2 : 1;
    const char *rest = digits + major_length;
    version[0] = major_length == 2 ? 10 + wsh_digit_value(digits[1]) : wsh_digit_value(digits[0]);
    version[1] = wsh_digit_value(rest[rest[0] == '-']) % 16;
    version[2] = rest[0] == '-' ? 0 : wsh_digit_value(rest[1]);
}

static wsh_status predefine_symbols(wsh_assembler *assembler, wsh_diag *diag) {
    static const char *const names[][3] = {
        {".amdgcn.gfx_generation_number", ".amdgcn.gfx_generation_minor", ".amdgcn.gfx_generation_stepping"},
        {".option.machine_version_major", ".option.machine_version_minor",
         ".option.machine_version_stepping"},
    };
    int64_t version[3];
    wsh_target_version(assembler->program->target, version);
    for (size_t i = 0; i < WSH_COUNT(names); i++)
        for (size_t part = 0; part < 3; part++)
            WSH_TRY(wsh_set_number(assembler, names[i][part], version[part], diag));
    for (size_t i = 0; i < WSH_COUNT(register_counts); i++)
        WSH_TRY(wsh_set_number(assembler, register_counts[i].name, 0, diag));
    return WSH_OK;
}

wsh_status wsh_set_target(wsh_assembler *assembler, const wsh_target *target, wsh_diag *diag) {
    const wsh_target *resized =
        assembler->wave_size ? wsh_target_find(target->name, assembler->wave_size, NULL) : NULL;
    assembler->resolver.target = assembler->program->target = resized ? resized : target;
    return predefine_symbols(assembler, diag);
}

wsh_status wsh_require_target(wsh_assembler *assembler, wsh_diag *diag) {
    if (assembler->program->target) return WSH_OK;
    assembler->must_stop = assembler->was_cut_short = true;
    wsh_diag_set(diag, WSH_BAD_INPUT, WSH_NO_SPAN, "the source names no target");
    wsh_note(diag, "give one, as in -t gfx1100, or start with .amdgcn_target \"amdgcn-amd-amdhsa--gfx1100\"");
    return WSH_BAD_INPUT;
}

// A kernel's descriptor comes after its code, which cannot be read without the wave size. So this looks
// ahead.
unsigned wsh_declared_wave_size(wsh_word source) {
    const char *const key = ".amdhsa_wavefront_size32";
    for (const char *found, *at = source.text; (found = wsh_word_find(wsh_word_from(source, at), key));) {
        const char *start = found;
        while (start > source.text && (start[-1] == ' ' || start[-1] == '\t')) start--;
        at = found + strlen(key);
        if (start > source.text && start[-1] != '\n' && start[-1] != '\r') continue;
        wsh_scanner scanner = wsh_scan(at, wsh_word_from(source, at).length, NULL);
        uint64_t is_wave32;
        bool is_float;
        if (wsh_scan_number(&scanner, &is_wave32, &is_float, NULL) == WSH_OK) return is_wave32 ? 32 : 64;
    }
    return 0;
}

// Few sources use these symbols, so they are updated only when one is read or set.
void wsh_count_registers(wsh_assembler *assembler, wsh_word name) {
    if (!wsh_word_starts_with(name, ".amdgcn.next_free_") && !wsh_word_starts_with(name, ".kernel.")) return;
    for (size_t i = 0; i < WSH_COUNT(register_counts); i++) {
        const wsh_definition *symbol =
            wsh_name_map_get(&assembler->symbols, wsh_word_of(register_counts[i].name));
        unsigned count = assembler->next_free[register_counts[i].kind];
        if (symbol && count > symbol->value.number)
            wsh_set_number(assembler, register_counts[i].name, count, NULL);
    }
    memset(assembler->next_free, 0, sizeof assembler->next_free);
}

// "amdgcn-amd-amdhsa--gfx90a:xnack+", or a bare processor.
static wsh_status declare_target(wsh_assembler *assembler, wsh_scanner *scanner, int variant,
                                 wsh_diag *diag) {
    (void)variant;
    const char *start = scanner->at;
    WSH_TRY(wsh_scan_kept_string(assembler, scanner, &assembler->target_id, diag));
    const char *processor = strstr(assembler->target_id, "gfx");
    if (!processor) processor = assembler->target_id;
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(processor, ":+"), processor);
    const wsh_target *declared = wsh_target_find(name, 0, diag), *chosen = assembler->program->target;
    diag->span = wsh_scan_since(scanner, start);
    if (!declared) return WSH_BAD_INPUT;
    if (!chosen) return wsh_set_target(assembler, declared, diag);
    if (strcmp(declared->name, chosen->name) == 0) return WSH_OK;
    wsh_diag_set(diag, WSH_BAD_INPUT, diag->span, "this source is for %s, but the target is %s",
                 declared->name, chosen->name);
    wsh_note(diag, "choose the target %s, or remove this line", declared->name);
    if (assembler->options->strictness == WSH_STRICT) return WSH_BAD_INPUT;
    wsh_report_warning(assembler, &assembler->line, diag);
    return WSH_OK;
}

static wsh_status keep_metadata(wsh_assembler *assembler, wsh_scanner *scanner, int variant, wsh_diag *diag) {
    (void)scanner, (void)variant;
    wsh_program *program = assembler->program;
    wsh_input body;
    WSH_TRY(wsh_take_block(assembler, &(wsh_block_syntax){.closers = {".end_amdgpu_metadata"}}, &body, diag));
    if (program->metadata)
        return wsh_fail(diag, WSH_NO_SPAN, "a file has one .amdgpu_metadata block, for all its kernels");
    program->metadata = wsh_arena_copy(&program->arena, body.rest.text, body.rest.length);
    program->metadata_line = body.origin.line;
    return program->metadata ? WSH_OK : wsh_no_memory(diag);
}

enum { PAL_METADATA, V2_METADATA };

static wsh_status skip_metadata(wsh_assembler *assembler, wsh_scanner *scanner, int which, wsh_diag *diag) {
    static const wsh_block_syntax blocks[] = {
        [PAL_METADATA] = {.closers = {".end_amdgpu_pal_metadata"}},
        [V2_METADATA] = {.closers = {".end_amd_amdgpu_hsa_metadata"}},
    };
    (void)scanner;
    wsh_input body;
    return wsh_take_block(assembler, &blocks[which], &body, diag);
}

const wsh_directive wsh_amdgpu_directives[] = {
    {".amdgcn_target", declare_target, 0},
    {".amd_amdgpu_isa", declare_target, 0},
    {".amdhsa_kernel", wsh_read_kernel, 0},
    {".amd_kernel_code_t", wsh_read_kernel_code, 0},
    {".amdgpu_metadata", keep_metadata, 0},
    // For a loader or a linker alone.
    {".amdgpu_pal_metadata", skip_metadata, PAL_METADATA},
    {".amd_amdgpu_hsa_metadata", skip_metadata, V2_METADATA},
    {".amd_amdgpu_pal_metadata", wsh_skip_directive, 0},
    {".amdhsa_code_object_version", wsh_skip_directive, 0},
    {".amdgpu_lds", wsh_skip_directive, 0},
    {".amdgpu_hsa_kernel", wsh_skip_directive, 0},
    {".hsa_code_object_version", wsh_skip_directive, 0},
    {".hsa_code_object_isa", wsh_skip_directive, 0},
    {0},
};
