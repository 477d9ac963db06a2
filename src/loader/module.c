// What every module has, whatever it was read from: storage, symbols, lines and kernels.
#include "loader/module.h"

#include "isa/kernel_header.h"
#include "loader/mangling.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <wavesh/dispatch.h>

struct wsh_kept {
    wsh_kept *next;
    max_align_t bytes[];
};

wsh_module *wsh_module_new(wsh_memory *memory, wsh_diag *diag) {
    wsh_module *module = calloc(1, sizeof *module);
    if (module) atomic_init(&module->users, 1);
    if (module) module->memory = memory ? wsh_memory_retain(memory) : wsh_memory_new();
    if (!module || !module->memory) return wsh_module_unless_failed(module, wsh_no_memory(diag));
    module->image = wsh_buffer_new(module->memory, 0, "the module's image", diag);
    return wsh_module_unless_failed(module, module->image ? WSH_OK : WSH_LIMIT);
}

wsh_module *wsh_module_new_part(const wsh_module *whole, uint64_t offset, wsh_diag *diag) {
    wsh_module *part = calloc(1, sizeof *part);
    if (part) atomic_init(&part->users, 1);
    if (part) part->image = calloc(1, sizeof *part->image);
    if (!part || !part->image) return wsh_module_unless_failed(part, wsh_no_memory(diag));
    part->image->address = whole->image->address + offset;
    part->kept_size = whole->kept_size;
    return part;
}

wsh_module *wsh_module_retain(wsh_module *module) {
    atomic_fetch_add(&module->users, 1);
    return module;
}

void wsh_module_free(wsh_module *module) {
    if (!module || atomic_fetch_sub(&module->users, 1) > 1) return;
    for (wsh_kept *kept = module->kept, *next; kept; kept = next) {
        next = kept->next;
        free(kept);
    }
    if (module->memory) {
        wsh_buffer_free(module->memory, module->image);
    } else if (module->image) {
        free(module->image->bytes);
        free(module->image);
    }
    wsh_memory_release(module->memory);
    free(module);
}

wsh_module *wsh_module_unless_failed(wsh_module *module, wsh_status status) {
    if (status == WSH_OK) return module;
    wsh_module_free(module);
    return NULL;
}

wsh_status wsh_check_image_size(uint64_t size, wsh_diag *diag) {
    if (size <= WSH_MAX_IMAGE_SIZE) return WSH_OK;
    return wsh_fail_as(diag, WSH_LIMIT, "the code and data take more than %" PRIu64 " GiB",
                       WSH_MAX_IMAGE_SIZE >> 30);
}

wsh_status wsh_module_size_image(wsh_module *module, uint64_t size, wsh_diag *diag) {
    wsh_buffer *image = module->image;
    WSH_TRY(wsh_check_image_size(size, diag));
    if (module->memory)
        WSH_TRY(wsh_buffer_resize(module->memory, image, size, diag));
    else
        image->bytes = calloc(size + 1, 1);
    if (!image->bytes) return wsh_no_memory(diag);
    image->size = image->constant_size = size;
    return WSH_OK;
}

void *wsh_module_keep(wsh_module *module, size_t count, size_t size) {
    module->asked_too_much |= count > (WSH_MAX_IMAGE_SIZE - module->kept_size) / size;
    if (module->asked_too_much) return NULL;
    wsh_kept *kept = calloc(1, sizeof *kept + count * size);
    if (!kept) return NULL;
    kept->next = module->kept;
    module->kept = kept;
    module->kept_size += count * size;
    return kept->bytes;
}

void wsh_module_take_kept(wsh_module *module, wsh_module *from) {
    wsh_kept **end = &from->kept;
    while (*end) end = &(*end)->next;
    *end = module->kept;
    module->kept = from->kept;
    from->kept = NULL;
}

static bool is_printable(char byte) { return byte >= ' ' && byte <= '~'; }

const char *wsh_module_keep_name(wsh_module *module, const char *name, size_t length) {
    size_t size = 1;
    for (size_t i = 0; i < length; i++) size += is_printable(name[i]) ? 1 : strlen("\\xNN");
    char *copy = wsh_module_keep(module, size, 1);
    if (!copy) return NULL;
    wsh_text text = wsh_text_in(copy, size);
    for (size_t i = 0; i < length; i++) {
        if (is_printable(name[i]))
            wsh_text_append(&text, name + i, 1);
        else
            wsh_text_printf(&text, "\\x%02x", (uint8_t)name[i]);
    }
    return copy;
}

wsh_status wsh_module_add_line(wsh_module *module, uint64_t address, const char *file, unsigned number,
                               wsh_diag *diag) {
    const char *previous = module->line_count ? module->lines[module->line_count - 1].file : NULL;
    const char *kept =
        previous && strcmp(previous, file) == 0 ? previous : wsh_module_keep_name(module, file, strlen(file));
    if (!kept) return wsh_no_memory(diag);
    module->lines[module->line_count++] = (wsh_line){address, kept, number};
    return WSH_OK;
}

static int compare(uint64_t a, uint64_t b) { return (a > b) - (a < b); }

static int by_name(const void *a, const void *b) {
    return strcmp(((const wsh_symbol *)a)->name, ((const wsh_symbol *)b)->name);
}

// Among symbols at one address a function comes last, so that it is the one found before a later address.
static int by_symbol_address(const void *left, const void *right) {
    const wsh_symbol *a = left, *b = right;
    int order = compare(a->address, b->address);
    if (!order) order = compare(a->kind, b->kind);
    return order ? order : by_name(a, b);
}

static int by_line_address(const void *left, const void *right) {
    const wsh_line *a = left, *b = right;
    int order = compare(a->address, b->address);
    return order ? order : compare(a->number, b->number);
}

// The last of some sorted items whose address, which is `offset` bytes into each, is at most `address`.
static const void *last_up_to(const void *items, size_t count, size_t size, size_t offset, uint64_t address) {
    const char *found = NULL;
    for (size_t low = 0; low < count;) {
        size_t middle = low + (count - low) / 2;
        const char *item = (const char *)items + middle * size;
        if (*(const uint64_t *)(item + offset) <= address) {
            found = item;
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return found;
}

#define LAST_UP_TO(type, items, count, member, address)                                                      \
    ((type *)last_up_to(items, count, sizeof(type), offsetof(type, member), address))

static const char descriptor_suffix[] = ".kd";

const char *wsh_module_descriptor_name(wsh_module *module, const char *kernel_name) {
    size_t size = strlen(kernel_name) + sizeof descriptor_suffix;
    char *name = wsh_module_keep(module, size, 1);
    if (name) snprintf(name, size, "%s%s", kernel_name, descriptor_suffix);
    return name;
}

// The length of the kernel's name if the symbol is its descriptor's, or else 0.
static size_t kernel_name_length(const wsh_symbol *symbol) {
    size_t length = strlen(symbol->name), suffix = strlen(descriptor_suffix);
    bool matches = length > suffix && strcmp(symbol->name + length - suffix, descriptor_suffix) == 0;
    return matches && symbol->kind == WSH_SYMBOL_OBJECT ? length - suffix : 0;
}

static uint64_t entry_of(const wsh_target *target, const wsh_loaded_kernel *loaded) {
    // AMDGPUUsage, "Preloaded Kernel Arguments": the first 256 bytes are for firmware that cannot preload.
    bool skips = wsh_preloaded_dwords(&loaded->descriptor) && wsh_has(target, preload_skips_prologue);
    return loaded->descriptor_address + (uint64_t)loaded->descriptor.entry_offset + (skips ? 256 : 0);
}

static wsh_status read_kernel(wsh_module *module, const wsh_symbol *symbol, wsh_loaded_kernel *loaded,
                              wsh_diag *diag) {
    wsh_kernel *kernel = &loaded->kernel;
    wsh_kernel_descriptor *descriptor = &loaded->descriptor;
    kernel->name = loaded->unnumbered_name =
        wsh_module_keep_name(module, symbol->name, kernel_name_length(symbol));
    if (!kernel->name) return wsh_no_memory(diag);
    char title[WSH_MAX_DEMANGLED_TEXT];
    wsh_readable_name(kernel->name, WSH_NAME_QUALIFIED, title, sizeof title);
    kernel->title = wsh_module_keep_name(module, title, strlen(title));
    if (!kernel->title) return wsh_no_memory(diag);
    wsh_kernel_header header;
    uint64_t offset = symbol->address - module->image->address,
             size = module->has_kernel_headers ? sizeof header : sizeof *descriptor;
    if (offset > module->image->size || module->image->size - offset < size)
        return wsh_fail(diag, WSH_NO_SPAN, "the descriptor of kernel %.80s is cut short", kernel->name);
    if (module->has_kernel_headers)
        *descriptor = wsh_descriptor_of_header(memcpy(&header, module->image->bytes + offset, size));
    else
        memcpy(descriptor, module->image->bytes + offset, size);
    loaded->descriptor_address = symbol->address;

    unsigned wave_size = descriptor->properties >> WSH_WANTS_WAVE32 & 1 ? 32 : 64;
    const wsh_target *sized = wsh_target_find(module->target->name, wave_size, NULL);
    kernel->target = sized ? sized : module->target;
    kernel->entry = entry_of(kernel->target, loaded);
    kernel->lds_size = descriptor->lds_size;
    kernel->scratch_size = descriptor->scratch_size;
    kernel->kernarg_size = descriptor->kernarg_size;
    kernel->max_group_size = WSH_MAX_GROUP_SIZE;
    return WSH_OK;
}

static wsh_status find_kernels(wsh_module *module, wsh_diag *diag) {
    size_t count = 0;
    for (size_t i = 0; i < module->symbol_count; i++) count += kernel_name_length(&module->symbols[i]) > 0;
    module->kernels = wsh_module_keep(module, count, sizeof *module->kernels);
    if (!module->kernels) return wsh_no_memory(diag);
    for (size_t i = 0; i < module->symbol_count; i++)
        if (kernel_name_length(&module->symbols[i]))
            WSH_TRY(read_kernel(module, &module->symbols[i], &module->kernels[module->kernel_count++], diag));
    if (count) module->target = module->kernels[0].kernel.target;
    return WSH_OK;
}

static void find_code(wsh_module *module) {
    module->code_start = module->code_end = module->image->address;
    bool found = false;
    for (const wsh_section *at = module->sections; at < module->sections + module->section_count; at++) {
        if (!at->is_code || !at->size) continue;
        module->code_start = found ? WSH_MIN(module->code_start, at->address) : at->address;
        module->code_end = WSH_MAX(module->code_end, at->address + at->size);
        found = true;
    }
}

wsh_status wsh_module_index(wsh_module *module, wsh_diag *diag) {
    size_t count = module->symbol_count;
    module->symbols_by_name = wsh_module_keep(module, count, sizeof(wsh_symbol));
    if (!module->symbols_by_name) return wsh_no_memory(diag);
    if (count) {
        qsort(module->symbols, count, sizeof(wsh_symbol), by_symbol_address);
        memcpy(module->symbols_by_name, module->symbols, count * sizeof(wsh_symbol));
        qsort(module->symbols_by_name, count, sizeof(wsh_symbol), by_name);
    }
    if (module->line_count) qsort(module->lines, module->line_count, sizeof(wsh_line), by_line_address);
    find_code(module);
    return WSH_OK;
}

wsh_status wsh_module_finish(wsh_module *module, wsh_diag *diag) {
    WSH_TRY(wsh_module_index(module, diag));
    return find_kernels(module, diag);
}

const wsh_target *wsh_module_target(const wsh_module *module) { return module->target; }
wsh_memory *wsh_module_memory(const wsh_module *module) { return module->memory; }
const wsh_buffer *wsh_module_image(const wsh_module *module) { return module->image; }

const wsh_section *wsh_module_section_at(const wsh_module *module, size_t index) {
    return index < module->section_count ? &module->sections[index] : NULL;
}

const wsh_symbol *wsh_module_symbol_at(const wsh_module *module, size_t index) {
    return index < module->symbol_count ? &module->symbols[index] : NULL;
}

const wsh_line *wsh_module_line_at(const wsh_module *module, size_t index) {
    return index < module->line_count ? &module->lines[index] : NULL;
}

const wsh_kernel *wsh_module_kernel_at(const wsh_module *module, size_t index) {
    return index < module->kernel_count ? &module->kernels[index].kernel : NULL;
}

const wsh_symbol *wsh_module_symbol(const wsh_module *module, const char *name) {
    return bsearch(&(wsh_symbol){.name = name}, module->symbols_by_name, module->symbol_count,
                   sizeof(wsh_symbol), by_name);
}

const wsh_symbol *wsh_module_symbol_before(const wsh_module *module, uint64_t address) {
    return LAST_UP_TO(const wsh_symbol, module->symbols, module->symbol_count, address, address);
}

const wsh_line *wsh_module_line(const wsh_module *module, uint64_t address) {
    if (address >= module->code_end) return NULL;
    return LAST_UP_TO(const wsh_line, module->lines, module->line_count, address, address);
}

void wsh_module_note_undefined(wsh_module *module, const char *name) {
    for (size_t i = 0; i < module->undefined_count; i++)
        if (strcmp(module->undefined[i], name) == 0) return;
    if (module->undefined_count < WSH_COUNT(module->undefined))
        module->undefined[module->undefined_count++] = name;
}

bool wsh_module_name_undefined(const wsh_module *module, wsh_text *text) {
    for (size_t i = 0; i < module->undefined_count && i < WSH_MAX_NAMED_SYMBOLS; i++) {
        char name[45];
        wsh_readable_name(module->undefined[i], WSH_NAME_SIGNATURE, name, sizeof name);
        wsh_text_printf(text, "%s%s", i ? ", " : "the file does not define ", name);
    }
    if (module->undefined_count > WSH_MAX_NAMED_SYMBOLS) wsh_text_add(text, " and others");
    return module->undefined_count;
}

wsh_loaded_kernel *wsh_module_kernel_of(const wsh_module *module, const char *symbol) {
    const wsh_symbol *found = wsh_module_symbol(module, symbol);
    if (!found || !kernel_name_length(found)) return NULL;
    return LAST_UP_TO(wsh_loaded_kernel, module->kernels, module->kernel_count, descriptor_address,
                      found->address);
}

// A C++ kernel goes by its plain name, by that with its scope and template arguments, and by its signature.
// A namesake's number follows any of them.
static bool goes_by(const wsh_demangled *function, const char *number, const char *name) {
    const wsh_word forms[] = {function->plain_name, function->name, wsh_word_of(function->text)};
    for (const wsh_word *form = forms; form < forms + WSH_COUNT(forms); form++)
        if (strncmp(name, form->text, form->length) == 0 && strcmp(name + form->length, number) == 0)
            return true;
    return false;
}

typedef struct kernel_list {
    size_t count;
    const wsh_kernel *last;
    char names[220]; // as many as a note has room for
} kernel_list;

// The C++ kernels that go by a name or, with `is_part`, all kernels that have it in theirs.
static kernel_list list_kernels(const wsh_module *module, const char *name, bool is_part) {
    enum { ROOM_FOR_COUNT = 24 };
    kernel_list found = {0};
    wsh_text list = wsh_text_in(found.names, sizeof found.names - ROOM_FOR_COUNT);
    size_t unlisted = 0;
    for (size_t i = 0; i < module->kernel_count; i++) {
        const wsh_kernel *kernel = &module->kernels[i].kernel;
        const char *symbol = module->kernels[i].unnumbered_name, *number = kernel->name + strlen(symbol);
        wsh_demangled function;
        bool is_mangled = wsh_demangle(symbol, &function);
        if (is_part ? !strstr(symbol, name) : !is_mangled || !goes_by(&function, number, name)) continue;
        wsh_word shown = wsh_word_of(is_mangled ? function.text : symbol);
        if (is_mangled && is_part) shown = function.name; // there may be many
        if (found.count && list.length + strlen(", ") + shown.length + strlen(number) >= list.capacity)
            unlisted++;
        else
            wsh_text_printf(&list, "%s%.*s%s", found.count ? ", " : "", WSH_WORD(shown), number);
        found.count++;
        found.last = kernel;
    }
    list.capacity += ROOM_FOR_COUNT;
    if (unlisted) wsh_text_printf(&list, " and %zu more", unlisted);
    return found;
}

// A library has too many kernels to list, so those that have the name as a part go first.
static void suggest_kernels(const wsh_module *module, const char *name, wsh_diag *diag) {
    kernel_list found = list_kernels(module, name, true);
    if (!module->kernel_count)
        wsh_note(diag, "the file has no kernel descriptor, so it can only run as a snippet");
    else if (found.count && found.count < module->kernel_count)
        wsh_note(diag, "it is part of %s", found.names);
    else
        wsh_note(diag, "the kernels are %s", list_kernels(module, "", true).names);
}

const wsh_kernel *wsh_module_kernel(const wsh_module *module, const char *name, wsh_diag *diag) {
    for (size_t i = 0; name && i < module->kernel_count; i++)
        if (strcmp(module->kernels[i].kernel.name, name) == 0) return &module->kernels[i].kernel;
    kernel_list found = list_kernels(module, name ? name : "", !name);
    if (found.count == 1) return found.last;

    if (name && found.count) {
        (void)wsh_fail(diag, WSH_NO_SPAN, "%zu kernels are named '%.200s': give one's full name", found.count,
                       name);
        wsh_note(diag, "the kernels are %s", found.names);
        return NULL;
    }
    if (name)
        (void)wsh_fail(diag, WSH_NO_SPAN, "there is no kernel named '%.200s'", name);
    else
        (void)wsh_fail(diag, WSH_NO_SPAN, "there are %zu kernels: name one", found.count);
    suggest_kernels(module, name ? name : "", diag);
    return NULL;
}
