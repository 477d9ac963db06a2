// Making one module of several code objects. They are not linked: each keeps to its own symbols, as in HIP's
// runtime.
#include "loader/module.h"

#include <stdio.h>
#include <stdlib.h>

#define APPEND(module, part, items, count)                                                                   \
    (memcpy((module)->items + (module)->count, (part)->items, (part)->count * sizeof *(part)->items),        \
     (module)->count += (part)->count)

static wsh_status make_room(wsh_module *module, wsh_module *const *parts, size_t count, wsh_diag *diag) {
    size_t sections = 0, symbols = 0, lines = 0, kernels = 0;
    for (size_t i = 0; i < count; i++) {
        sections += parts[i]->section_count;
        symbols += parts[i]->symbol_count;
        lines += parts[i]->line_count;
        kernels += parts[i]->kernel_count;
    }
    module->sections = wsh_module_keep(module, sections, sizeof *module->sections);
    module->symbols = wsh_module_keep(module, symbols, sizeof *module->symbols);
    module->lines = wsh_module_keep(module, lines, sizeof *module->lines);
    module->kernels = wsh_module_keep(module, kernels, sizeof *module->kernels);
    return module->sections && module->symbols && module->lines && module->kernels ? WSH_OK
                                                                                   : wsh_no_memory(diag);
}

// Memory guards only the start of a buffer, so what follows the first variable can be written.
static void add_part(wsh_module *module, wsh_module *part) {
    wsh_buffer *image = module->image;
    uint64_t offset = part->image->address - image->address;
    memcpy(image->bytes + offset, part->image->bytes, part->image->size);
    if (part->image->constant_size < part->image->size)
        image->constant_size = WSH_MIN(image->constant_size, offset + part->image->constant_size);
    if (!module->kernel_count) {
        module->target = part->target;
        module->sram_ecc = part->sram_ecc;
    }
    APPEND(module, part, sections, section_count);
    APPEND(module, part, symbols, symbol_count);
    if (part->line_count) APPEND(module, part, lines, line_count);
    APPEND(module, part, kernels, kernel_count);
    for (size_t i = 0; i < part->undefined_count; i++) wsh_module_note_undefined(module, part->undefined[i]);
    wsh_module_take_kept(module, part);
}

static int by_name_then_place(const void *left, const void *right) {
    const wsh_loaded_kernel *a = *(wsh_loaded_kernel *const *)left, *b = *(wsh_loaded_kernel *const *)right;
    int order = strcmp(a->kernel.name, b->kernel.name);
    return order ? order : (a > b) - (a < b);
}

// Null when memory is short.
static const char *numbered(wsh_module *module, const char *name, size_t number) {
    size_t size = snprintf(NULL, 0, "%s#%zu", name, number) + 1;
    char *text = wsh_module_keep(module, size, 1);
    if (text) snprintf(text, size, "%s#%zu", name, number);
    return text;
}

// Source files may each have a kernel of one name, if it is static or a template's. The later ones become
// k#2, k#3.
static bool number_namesakes(wsh_module *module, wsh_loaded_kernel **sorted) {
    for (size_t i = 0; i < module->kernel_count; i++) sorted[i] = &module->kernels[i];
    qsort((void *)sorted, module->kernel_count, sizeof(wsh_loaded_kernel *), by_name_then_place);
    for (size_t i = 1, first = 0; i < module->kernel_count; i++) {
        wsh_kernel *kernel = &sorted[i]->kernel;
        if (strcmp(sorted[first]->kernel.name, kernel->name) != 0) {
            first = i;
            continue;
        }
        size_t number = ++sorted[first]->namesake_count + 1;
        kernel->name = numbered(module, kernel->name, number);
        kernel->title = numbered(module, kernel->title, number);
        if (!kernel->name || !kernel->title) return false;
    }
    return true;
}

wsh_status wsh_module_join(wsh_module *module, wsh_module *const *parts, size_t count, wsh_diag *diag) {
    WSH_TRY(make_room(module, parts, count, diag));
    for (size_t i = 0; i < count; i++) add_part(module, parts[i]);
    wsh_loaded_kernel **sorted =
        (wsh_loaded_kernel **)wsh_module_keep(module, module->kernel_count, sizeof(wsh_loaded_kernel *));
    if (!sorted || !number_namesakes(module, sorted)) return wsh_no_memory(diag);
    return wsh_module_index(module, diag);
}
