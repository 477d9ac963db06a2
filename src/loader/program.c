// Modules from assembly and from bare machine code.
#include "loader/module.h"

static wsh_status read_sections(wsh_module *module, const wsh_program *program, wsh_diag *diag) {
    wsh_buffer *image = module->image;
    wsh_program_section section;
    size_t count = 0;
    while (wsh_program_section_at(program, count, &section)) count++;
    module->sections = wsh_module_keep(module, count, sizeof *module->sections);
    if (!module->sections) return wsh_no_memory(diag);
    for (size_t i = 0; wsh_program_section_at(program, i, &section); i++) {
        const char *name = wsh_module_keep_name(module, section.name, strlen(section.name));
        if (!name) return wsh_no_memory(diag);
        uint64_t offset = section.address - image->address;
        module->sections[module->section_count++] =
            (wsh_section){name, section.address, section.size, section.is_code,
                          section.is_code ? image->bytes + offset : NULL};
        if (section.is_writable) image->constant_size = WSH_MIN(image->constant_size, offset);
    }
    return WSH_OK;
}

static wsh_status read_labels(wsh_module *module, const wsh_program *program, wsh_diag *diag) {
    wsh_program_label label;
    size_t count = 0;
    while (wsh_program_label_at(program, count, &label)) count++;
    module->symbols = wsh_module_keep(module, count, sizeof *module->symbols);
    if (!module->symbols) return wsh_no_memory(diag);
    for (size_t i = 0; wsh_program_label_at(program, i, &label); i++) {
        const char *name = wsh_module_keep_name(module, label.name, strlen(label.name));
        if (!name) return wsh_no_memory(diag);
        wsh_symbol_kind kind = label.is_function ? WSH_SYMBOL_FUNCTION
                               : label.is_object ? WSH_SYMBOL_OBJECT
                                                 : WSH_SYMBOL_LABEL;
        module->symbols[module->symbol_count++] = (wsh_symbol){name, label.address, label.size, kind};
    }
    return WSH_OK;
}

static wsh_status read_lines(wsh_module *module, const wsh_program *program, wsh_diag *diag) {
    wsh_program_line line;
    size_t count = 0;
    while (wsh_program_line_at(program, count, &line)) count++;
    module->lines = wsh_module_keep(module, count, sizeof *module->lines);
    if (!module->lines) return wsh_no_memory(diag);
    for (size_t i = 0; wsh_program_line_at(program, i, &line); i++)
        WSH_TRY(wsh_module_add_line(module, line.address, line.file ? line.file : "", line.number, diag));
    return WSH_OK;
}

static wsh_status fill_image(wsh_module *module, const wsh_target *target, const void *bytes, size_t size,
                             wsh_diag *diag) {
    module->target = target;
    module->sram_ecc = wsh_has(target, sram_ecc);
    WSH_TRY(wsh_module_size_image(module, size, diag));
    if (size) memcpy(module->image->bytes, bytes, size);
    return WSH_OK;
}

static wsh_status read_program(wsh_module *module, const wsh_program *program, wsh_diag *diag) {
    size_t size;
    const uint8_t *image = wsh_program_image(program, &size);
    WSH_TRY(fill_image(module, wsh_program_target(program), image, size, diag));
    WSH_TRY(read_sections(module, program, diag));
    WSH_TRY(read_labels(module, program, diag));
    WSH_TRY(read_lines(module, program, diag));
    WSH_TRY(wsh_module_finish(module, diag));
    unsigned line;
    const char *metadata = wsh_program_metadata(program, &line);
    return metadata ? wsh_read_yaml_metadata(module, metadata, line, diag) : WSH_OK;
}

wsh_module *wsh_module_assemble(const char *source, size_t size, const wsh_assembly_options *options,
                                wsh_memory *memory, wsh_diag *diag) {
    wsh_module *module = wsh_module_new(memory, diag);
    if (!module) return NULL;
    wsh_assembly_options placed = *options;
    placed.base = module->image->address;
    wsh_program *program = wsh_assemble(source, size, &placed, diag);
    wsh_status status = program ? read_program(module, program, diag) : WSH_BAD_INPUT;
    wsh_program_free(program);
    return wsh_module_unless_failed(module, status);
}

static wsh_status read_code(wsh_module *module, const void *bytes, size_t size, const wsh_target *target,
                            wsh_diag *diag) {
    WSH_TRY(fill_image(module, target, bytes, size, diag));
    module->sections = wsh_module_keep(module, 1, sizeof *module->sections);
    if (!module->sections) return wsh_no_memory(diag);
    module->sections[module->section_count++] =
        (wsh_section){".text", module->image->address, size, true, module->image->bytes};
    return wsh_module_finish(module, diag);
}

wsh_module *wsh_module_from_bytes(const void *bytes, size_t size, const wsh_target *target,
                                  wsh_memory *memory, wsh_diag *diag) {
    wsh_module *module = wsh_module_new(memory, diag);
    return module ? wsh_module_unless_failed(module, read_code(module, bytes, size, target, diag)) : NULL;
}
