// Code object v2, in the terms of later versions: LLVM's AMDGPUUsage, "Code Object V2 Note Records". A
// kernel's symbol stands at a header among the code, and notes name the processor and hold the metadata, in
// YAML.
#include "isa/kernel_header.h"
#include "loader/elf_file.h"

#include <stdio.h>
#include <stdlib.h>

static const char owner[] = "AMD";

enum { NOTE_ISA_VERSION = 3, NOTE_METADATA = 10 };

const wsh_target *wsh_v2_target(const wsh_elf_file *file) {
    // Versions that are not a processor's name. Most stand for another with XNACK on.
    static const struct {
        const char *version, *processor;
    } others[] = {{"gfx800", "gfx802"}, {"gfx804", "gfx803"}, {"gfx901", "gfx900"},
                  {"gfx903", "gfx902"}, {"gfx905", "gfx904"}, {"gfx907", "gfx906"}};
    struct {
        uint16_t vendor_length, architecture_length;
        uint32_t major, minor, stepping;
    } isa;
    wsh_elf_note note = {0};
    if (!wsh_elf_next_note(file, owner, NOTE_ISA_VERSION, &note) || note.size < sizeof isa) return NULL;
    memcpy(&isa, note.bytes, sizeof isa);
    char name[40];
    snprintf(name, sizeof name, "gfx%u%u%x", isa.major, isa.minor, isa.stepping);
    for (size_t i = 0; i < WSH_COUNT(others); i++)
        if (strcmp(others[i].version, name) == 0) return wsh_target_find(others[i].processor, 0, NULL);
    return wsh_target_find(name, 0, NULL);
}

wsh_status wsh_v2_add_kernel(wsh_module *module, wsh_symbol kernel, wsh_diag *diag) {
    wsh_kernel_header header;
    const uint64_t start = kernel.address - module->image->address, size = module->image->size;
    if (start > size || size - start < sizeof header)
        return wsh_damaged(diag, "a kernel's header is cut short");
    memcpy(&header, module->image->bytes + start, sizeof header);
    uint64_t offset = (uint64_t)header.entry_offset;
    const char *name = wsh_module_descriptor_name(module, kernel.name);
    if (!name) return wsh_no_memory(diag);
    module->has_kernel_headers = true;
    module->symbols[module->symbol_count++] =
        (wsh_symbol){name, kernel.address, sizeof header, WSH_SYMBOL_OBJECT};
    module->symbols[module->symbol_count++] = (wsh_symbol){
        kernel.name, kernel.address + offset, WSH_MAX(kernel.size, offset) - offset, WSH_SYMBOL_FUNCTION};
    return WSH_OK;
}

// Moves up to `size` bytes from the front of `rest` into a section of their own.
static void split_off(wsh_module *module, wsh_section *rest, uint64_t size, bool is_code) {
    size = WSH_MIN(size, rest->size);
    if (size)
        module->sections[module->section_count++] =
            (wsh_section){rest->name, rest->address, size, is_code, is_code ? rest->bytes : NULL};
    rest->address += size;
    rest->bytes += size;
    rest->size -= size;
}

// Makes each header a section of data, so that nothing takes it for instructions. Kernels are in address
// order.
static wsh_status split_sections(wsh_module *module, wsh_diag *diag) {
    const wsh_section *old = module->sections, *old_end = old + module->section_count;
    const wsh_loaded_kernel *kernel = module->kernels, *kernels_end = kernel + module->kernel_count;
    module->sections = wsh_module_keep(module, module->section_count + 2 * module->kernel_count, sizeof *old);
    if (!module->sections) return wsh_no_memory(diag);
    for (module->section_count = 0; old < old_end; old++) {
        wsh_section rest = *old;
        for (; rest.is_code && kernel < kernels_end && kernel->descriptor_address < rest.address + rest.size;
             kernel++) {
            if (kernel->descriptor_address < rest.address) continue;
            split_off(module, &rest, kernel->descriptor_address - rest.address, true);
            split_off(module, &rest, sizeof(wsh_kernel_header), false);
        }
        if (rest.size || !old->size) module->sections[module->section_count++] = rest;
    }
    return WSH_OK;
}

wsh_status wsh_v2_finish(const wsh_elf_file *file, wsh_diag *diag) {
    wsh_status status = split_sections(file->module, diag);
    for (wsh_elf_note note = {0}; status == WSH_OK && wsh_elf_next_note(file, owner, NOTE_METADATA, &note);) {
        char *text = strndup(note.bytes, note.size);
        status = text ? wsh_read_yaml_metadata(file->module, text, 1, diag) : wsh_no_memory(diag);
        free(text);
    }
    return status;
}
