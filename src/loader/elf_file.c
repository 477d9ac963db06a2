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

bool wsh_elf_next_note(const wsh_elf_file *file, const char *owner, unsigned type, wsh_elf_note *note) {
    for (; note->section < file->section_count; note->section++) {
        const wsh_elf_section *section = &file->sections[note->section];
        if (section->header.sh_type != SHT_NOTE || !section->data) continue;
        const char *bytes = section->data->d_buf;
        GElf_Nhdr header;
        size_t name, content;
        while ((note->next = gelf_getnote(section->data, note->next, &header, &name, &content))) {
            if (header.n_type != type || header.n_namesz != strlen(owner) + 1 ||
                memcmp(bytes + name, owner, header.n_namesz) != 0)
                continue;
            note->bytes = bytes + content;
            note->size = header.n_descsz;
            return true;
        }
    }
    return false;
}
