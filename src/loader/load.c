// Loading a binary file: picking a code object from each of its bundles, and reading those as the parts of
// one module.
#include "base/containers.h"
#include "loader/module.h"

#include <stdlib.h>

enum { PART_ALIGNMENT = 4096 };

typedef struct loader {
    wsh_module *module;
    const wsh_target *wanted;
    WSH_LIST(const wsh_target *) offered; // each once
    WSH_LIST(wsh_module *) parts;
    uint64_t image_size; // so far
} loader;

static bool note_offer(loader *self, const wsh_target *target) {
    for (size_t i = 0; i < self->offered.count; i++)
        if (self->offered.items[i] == target) return true;
    return WSH_PUSH(self->offered, target);
}

static bool is_ambiguous(const loader *self) { return !self->wanted && self->offered.count > 1; }

// The first entry for the very processor, or else the first for its generic one.
static const wsh_code_object *best_entry(const wsh_target *wanted, const wsh_code_object *entries,
                                         size_t count) {
    const wsh_code_object *generic = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!wanted || entries[i].target->elf_machine == wanted->elf_machine) return &entries[i];
        if (!generic && wsh_runs_code_for(wanted, entries[i].target)) generic = &entries[i];
    }
    return generic;
}

static wsh_status read_part(loader *self, const wsh_code_object *object, wsh_diag *diag) {
    if (!WSH_RESERVE(self->parts, 1)) return wsh_no_memory(diag);
    uint64_t offset = wsh_round_up(self->image_size, PART_ALIGNMENT);
    wsh_module *part = wsh_module_new_part(self->module, offset, diag);
    if (!part) return WSH_NO_MEMORY;
    self->parts.items[self->parts.count++] = part;
    WSH_TRY(wsh_read_elf(part, object->bytes, object->size, self->wanted, diag));
    self->image_size = offset + part->image->size;
    self->module->kept_size = part->kept_size;
    return wsh_check_image_size(self->image_size, diag);
}

static wsh_status take_from_bundle(void *context, const wsh_code_object *entries, size_t count,
                                   wsh_diag *diag) {
    loader *self = context;
    if (count && !entries->target)
        return wsh_read_elf(self->module, entries->bytes, entries->size, self->wanted, diag);
    for (size_t i = 0; i < count; i++)
        if (!note_offer(self, entries[i].target)) return wsh_no_memory(diag);
    const wsh_code_object *best = best_entry(self->wanted, entries, count);
    return best && !is_ambiguous(self) ? read_part(self, best, diag) : WSH_OK;
}

static wsh_status no_choice(const loader *self, wsh_diag *diag) {
    if (!self->offered.count)
        return wsh_fail(diag, WSH_NO_SPAN, "the offload bundle has no code for a known AMD GPU");
    if (self->wanted)
        (void)wsh_fail(diag, WSH_NO_SPAN, "the offload bundle has no code for %s", self->wanted->name);
    else
        (void)wsh_fail(diag, WSH_NO_SPAN, "the offload bundle has code for several targets: choose one");
    char names[sizeof diag->note];
    wsh_text list = wsh_text_in(names, sizeof names);
    for (size_t i = 0; i < self->offered.count; i++)
        wsh_text_printf(&list, " %s", self->offered.items[i]->name);
    wsh_note(diag, "it has%s", names);
    return WSH_BAD_INPUT;
}

static wsh_status load(loader *self, const void *bytes, size_t size, wsh_diag *diag) {
    WSH_TRY(wsh_visit_bundles(bytes, size, take_from_bundle, self, diag));
    if (self->module->target) return WSH_OK; // it was a bare code object
    if (!self->parts.count || is_ambiguous(self)) return no_choice(self, diag);
    WSH_TRY(wsh_module_size_image(self->module, self->image_size, diag));
    return wsh_module_join(self->module, self->parts.items, self->parts.count, diag);
}

wsh_module *wsh_module_load(const void *bytes, size_t size, const wsh_target *target, wsh_memory *memory,
                            wsh_diag *diag) {
    loader self = {.module = wsh_module_new(memory, diag), .wanted = target};
    if (!self.module) return NULL;
    wsh_status status = load(&self, bytes, size, diag);
    for (size_t i = 0; i < self.parts.count; i++) wsh_module_free(self.parts.items[i]);
    WSH_RELEASE(self.parts);
    WSH_RELEASE(self.offered);
    return wsh_module_unless_failed(self.module, status);
}
