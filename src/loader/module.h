// A module as its readers fill it in: a reader sizes the image and lists sections, symbols and lines, then
// calls wsh_module_finish, which finds the kernels, and last hands over the metadata.
#ifndef WSH_LOADER_MODULE_H
#define WSH_LOADER_MODULE_H

#include "emu/memory/memory.h"
#include "isa/descriptor.h"
#include "isa/isa.h"

#include <libelf.h>
#include <wavesh/module.h>

// Some dwords of the kernel's arguments, which it finds in user SGPRs.
WSH_INLINE unsigned wsh_preloaded_dwords(const wsh_kernel_descriptor *descriptor) {
    return wsh_extract(descriptor->preload, 0, 7);
}

WSH_INLINE unsigned wsh_first_preloaded_dword(const wsh_kernel_descriptor *descriptor) {
    return wsh_extract(descriptor->preload, 7, 9);
}

// A `unit` of 0 counts as 1, as in ELF.
WSH_INLINE uint64_t wsh_round_up(uint64_t value, uint64_t unit) {
    return unit ? (value + unit - 1) / unit * unit : value;
}

// An argument that the launch supplies by itself.
typedef struct wsh_hidden_parameter {
    const char *kind; // "hidden_block_count_x"
    uint32_t offset, size;
} wsh_hidden_parameter;

// As the metadata has them. Each code object numbers its own.
typedef struct wsh_printf_formats {
    size_t count;
    const char **entries;
} wsh_printf_formats;

typedef struct wsh_loaded_kernel {
    wsh_kernel kernel;
    wsh_kernel_descriptor descriptor;
    uint64_t descriptor_address;
    const char *unnumbered_name; // without the #2 that tells namesakes apart
    bool needs_full_groups;      // it was compiled for grids without partial work-groups
    size_t namesake_count;       // in the file's later code objects
    size_t hidden_count;
    wsh_hidden_parameter *hidden;
    wsh_printf_formats printf_formats;
} wsh_loaded_kernel;

typedef struct wsh_kept wsh_kept;

enum { WSH_MAX_NAMED_SYMBOLS = 4 };

struct wsh_module {
    atomic_uint users; // its owner, and its dispatches
    const wsh_target *target;
    bool sram_ecc;
    bool has_kernel_headers; // in place of descriptors, as in code object v2
    wsh_memory *memory;      // null in a part
    wsh_buffer *image;
    uint64_t code_start, code_end;

    // The symbols that the file uses but leaves to another: one more than a message names, if there are more.
    size_t undefined_count;
    const char *undefined[WSH_MAX_NAMED_SYMBOLS + 1];

    size_t section_count, symbol_count, line_count, kernel_count;
    wsh_section *sections;
    wsh_symbol *symbols, *symbols_by_name;
    wsh_line *lines;
    wsh_loaded_kernel *kernels; // in the order of their descriptors

    wsh_kept *kept;
    uint64_t kept_size;
    bool asked_too_much; // to be kept
};

// A module with an empty image, which already has its address.
wsh_module *wsh_module_new(wsh_memory *memory, wsh_diag *diag);

// A module that is to be joined into `whole`. Its image is in no memory, but has the address that it will
// get.
wsh_module *wsh_module_new_part(const wsh_module *whole, uint64_t offset, wsh_diag *diag);

// Fills a module, whose image has its size, with finished parts. They are then fit only to be freed.
wsh_status wsh_module_join(wsh_module *module, wsh_module *const *parts, size_t count, wsh_diag *diag);

wsh_module *wsh_module_retain(wsh_module *module);

// Returns the module if `status` is WSH_OK, and otherwise frees it.
wsh_module *wsh_module_unless_failed(wsh_module *module, wsh_status status);

wsh_status wsh_check_image_size(uint64_t size, wsh_diag *diag);
wsh_status wsh_module_size_image(wsh_module *module, uint64_t size, wsh_diag *diag);

// Zeroed memory that lasts as long as the module, or null when memory is short or the file asks for too much.
void *wsh_module_keep(wsh_module *module, size_t count, size_t size);

// The same for a printable copy of a name.
const char *wsh_module_keep_name(wsh_module *module, const char *name, size_t length);

// Makes all that `from` keeps last as long as `module`.
void wsh_module_take_kept(wsh_module *module, wsh_module *from);

// Adds to lines that have room. `file` need not last.
wsh_status wsh_module_add_line(wsh_module *module, uint64_t address, const char *file, unsigned number,
                               wsh_diag *diag);

// Sorts the symbols and lines, and finds the code. Finishing does that too.
wsh_status wsh_module_index(wsh_module *module, wsh_diag *diag);
wsh_status wsh_module_finish(wsh_module *module, wsh_diag *diag);

// `name` must last as long as the module.
void wsh_module_note_undefined(wsh_module *module, const char *name);

// Writes "the file does not define f, g", if it uses such symbols.
bool wsh_module_name_undefined(const wsh_module *module, wsh_text *text);

// The symbol of a kernel's descriptor, kept by the module; or null when memory is short.
const char *wsh_module_descriptor_name(wsh_module *module, const char *kernel_name);

// The kernel whose descriptor has this symbol, or null.
wsh_loaded_kernel *wsh_module_kernel_of(const wsh_module *module, const char *symbol);

wsh_status wsh_read_msgpack_metadata(wsh_module *module, const void *bytes, size_t size, wsh_diag *diag);
wsh_status wsh_read_yaml_metadata(wsh_module *module, const char *text, unsigned first_line, wsh_diag *diag);

wsh_status wsh_read_elf(wsh_module *module, const void *bytes, size_t size, const wsh_target *target,
                        wsh_diag *diag);

// `bias` turns an address in the DWARF into one of the module. A file without usable lines is no error.
wsh_status wsh_read_dwarf_lines(wsh_module *module, Elf *elf, uint64_t bias, wsh_diag *diag);

#endif
