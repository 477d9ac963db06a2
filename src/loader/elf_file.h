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

#endif
