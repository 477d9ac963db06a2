// The target of a source, and the symbols that it predefines (LLVM's AMDGPUUsage, "Predefined Symbols").
#include "asm/register_count.h"
#include "asm/source/assembler.h"

// The symbols that count registers: their present names, then those of code object v2.
static const struct {
    const char *name;
    wsh_operand_kind kind;
    bool is_per_kernel;
} register_counts[] = {
    {".amdgcn.next_free_vgpr", WSH_VGPR, false}, {".amdgcn.next_free_sgpr", WSH_SCALAR, false},
    {".kernel.vgpr_count", WSH_VGPR, true},      {".kernel.sgpr_count", WSH_SCALAR, true},
    {".kernel.agpr_count", WSH_AGPR, true},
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

static void update_counts(wsh_assembler *assembler) {
    uint16_t *in_kernel = assembler->next_free_in_kernel;
    for (size_t kind = 0; kind < WSH_COUNT(assembler->next_free); kind++)
        in_kernel[kind] = WSH_MAX(in_kernel[kind], assembler->next_free[kind]);
    for (size_t i = 0; i < WSH_COUNT(register_counts); i++) {
        const wsh_definition *symbol =
            wsh_name_map_get(&assembler->symbols, wsh_word_of(register_counts[i].name));
        int64_t count = assembler->next_free[register_counts[i].kind];
        if (register_counts[i].is_per_kernel && register_counts[i].kind == WSH_VGPR && in_kernel[WSH_AGPR])
            count = wsh_total_vgprs(assembler->program->target, in_kernel[WSH_AGPR], in_kernel[WSH_VGPR]);
        if (symbol && count > symbol->value.number)
            wsh_set_number(assembler, register_counts[i].name, count, NULL);
    }
    memset(assembler->next_free, 0, sizeof assembler->next_free);
}

// Few sources use these symbols, so they are updated only when one is read or set.
void wsh_count_registers(wsh_assembler *assembler, wsh_word name) {
    if (wsh_word_starts_with(name, ".amdgcn.next_free_") || wsh_word_starts_with(name, ".kernel."))
        update_counts(assembler);
}

wsh_status wsh_restart_counts(wsh_assembler *assembler, wsh_scanner *scanner, int variant, wsh_diag *diag) {
    update_counts(assembler);
    memset(assembler->next_free_in_kernel, 0, sizeof assembler->next_free_in_kernel);
    for (size_t i = 0; i < WSH_COUNT(register_counts); i++)
        if (register_counts[i].is_per_kernel)
            WSH_TRY(wsh_set_number(assembler, register_counts[i].name, 0, diag));
    return wsh_skip_directive(assembler, scanner, variant, diag);
}
