// The directives that are AMDGPU's own (LLVM's AMDGPUUsage, "Code Object V3 and Above Directives").
#include "asm/source/descriptor.h"

#include <stdio.h>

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
    if (wsh_runs_code_for(chosen, declared)) return WSH_OK;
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
    wsh_source_input body;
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
    wsh_source_input body;
    return wsh_take_block(assembler, &blocks[which], &body, diag);
}

const wsh_directive wsh_amdgpu_directives[] = {
    {".amdgcn_target", declare_target, 0},
    {".amd_amdgpu_isa", declare_target, 0},
    {".amdhsa_kernel", wsh_read_kernel, 0},
    {".amd_kernel_code_t", wsh_read_kernel_code, 0},
    {".amdgpu_hsa_kernel", wsh_restart_counts, 0},
    {".amdgpu_metadata", keep_metadata, 0},
    // For a loader or a linker alone.
    {".amdgpu_pal_metadata", skip_metadata, PAL_METADATA},
    {".amd_amdgpu_hsa_metadata", skip_metadata, V2_METADATA},
    {".amd_amdgpu_pal_metadata", wsh_skip_directive, 0},
    {".amdhsa_code_object_version", wsh_skip_directive, 0},
    {".amdgpu_lds", wsh_skip_directive, 0},
    {".hsa_code_object_version", wsh_skip_directive, 0},
    {".hsa_code_object_isa", wsh_skip_directive, 0},
    {0},
};
