#include "loader/elf_file.h"

const char *wsh_elf_keep_string(const wsh_elf_file *file, size_t table, size_t offset) {
    const char *name = elf_strptr(file->elf, table, offset);
    return wsh_module_keep_name(file->module, name, name ? strlen(name) : 0);
}

bool wsh_elf_symbol_address(const wsh_elf_file *file, const GElf_Sym *symbol, uint64_t *address) {
    *address = symbol->st_shndx == SHN_ABS ? symbol->st_value : 0;
    if (symbol->st_shndx == SHN_UNDEF || symbol->st_shndx >= file->section_count)
        return symbol->st_shndx == SHN_ABS;
    uint64_t start = file->linked ? file->module->image->address : file->sections[symbol->st_shndx].address;
    *address = start + symbol->st_value;
    return true;
}
