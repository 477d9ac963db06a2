// An ELF file while it is being read.
#ifndef WSH_LOADER_ELF_FILE_H
#define WSH_LOADER_ELF_FILE_H

#include "loader/module.h"

#include <gelf.h>

typedef struct wsh_elf_section {
    GElf_Shdr header;
    Elf_Data *data;   // null if the file has no bytes for it
    void *unpacked;   // holds those of a compressed section
    uint64_t address; // where it is loaded; 0 if it is not
} wsh_elf_section;

typedef struct wsh_elf_file {
    wsh_module *module;
    Elf *elf;
    bool linked;
    bool may_be_v2; // its header gives no later version; the types of its kernels' symbols decide
    size_t section_count;
    wsh_elf_section *sections;
    uint64_t unpacked_size; // of all compressed sections
    uint64_t table_offset;  // in the image, of the addresses that a linker would put in the GOT, by symbol
} wsh_elf_file;

#define wsh_damaged(diag, what)                                                                              \
    wsh_fail(diag, WSH_NO_SPAN, "the code object is truncated or damaged: %s", what)

// A printable copy of a string of the section `table`, which lasts as long as the module; or null.
const char *wsh_elf_keep_string(const wsh_elf_file *file, size_t table, size_t offset);

// False, with the address 0, for a symbol that the file does not define.
bool wsh_elf_symbol_address(const wsh_elf_file *file, const GElf_Sym *symbol, uint64_t *address);

// Finds the next note of an owner and a type. Start with a zeroed `note`. Returns false when there is no
// more.
typedef struct wsh_elf_note {
    size_t section, next;
    const char *bytes;
    size_t size;
} wsh_elf_note;

bool wsh_elf_next_note(const wsh_elf_file *file, const char *owner, unsigned type, wsh_elf_note *note);

// What code object v2 does differently: see version2.c.

// Null where no note names a known processor.
const wsh_target *wsh_v2_target(const wsh_elf_file *file);

// Adds the two symbols that later versions have for a kernel. There must be room for them.
wsh_status wsh_v2_add_kernel(wsh_module *module, wsh_symbol kernel, wsh_diag *diag);

// For a finished module: takes the headers out of the code, and reads the metadata.
wsh_status wsh_v2_finish(const wsh_elf_file *file, wsh_diag *diag);

#endif
