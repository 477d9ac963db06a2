// LLVM's AMDGPUUsage, "Relocation Records".
#include "loader/relocate.h"

typedef enum origin { UNKNOWN, SYMBOL, TABLE_ENTRY, IMAGE } origin;

// The field gets (origin + addend, less its own address if relative) >> shift.
typedef struct relocation_kind {
    origin origin;
    bool relative;
    uint8_t shift, size;
} relocation_kind;

enum { RELOCATION_NONE, RELOCATION_BRANCH = 14 };

static const relocation_kind kinds[] = {
    [1] = {SYMBOL, false, 0, 4},                // ABS32_LO
    [2] = {SYMBOL, false, 32, 4},               // ABS32_HI
    [3] = {SYMBOL, false, 0, 8},                // ABS64
    [4] = {SYMBOL, true, 0, 4},                 // REL32
    [5] = {SYMBOL, true, 0, 8},                 // REL64
    [6] = {SYMBOL, false, 0, 4},                // ABS32
    [7] = {TABLE_ENTRY, true, 0, 4},            // GOTPCREL
    [8] = {TABLE_ENTRY, true, 0, 4},            // GOTPCREL32_LO
    [9] = {TABLE_ENTRY, true, 32, 4},           // GOTPCREL32_HI
    [10] = {SYMBOL, true, 0, 4},                // REL32_LO
    [11] = {SYMBOL, true, 32, 4},               // REL32_HI
    [13] = {IMAGE, false, 0, 8},                // RELATIVE64
    [RELOCATION_BRANCH] = {SYMBOL, true, 2, 2}, // REL16
};

// What a relocation section applies to.
typedef struct area {
    uint8_t *bytes;
    uint64_t address, size; // the address is 0 if the area is not loaded
} area;

// A weak symbol is meant to be null when nothing defines it.
static wsh_status note_undefined(const wsh_elf_file *file, const wsh_elf_section *symbols,
                                 const GElf_Sym *symbol, wsh_diag *diag) {
    wsh_module *module = file->module;
    if (!symbol->st_name || GELF_ST_BIND(symbol->st_info) == STB_WEAK) return WSH_OK;
    if (module->undefined_count == WSH_COUNT(module->undefined)) return WSH_OK;
    const char *name = wsh_elf_keep_string(file, symbols->header.sh_link, symbol->st_name);
    if (!name) return wsh_no_memory(diag);
    wsh_module_note_undefined(module, name);
    return WSH_OK;
}

static wsh_status origin_address(const wsh_elf_file *file, const wsh_elf_section *symbols, origin from,
                                 size_t index, area target, uint64_t *address, wsh_diag *diag) {
    const wsh_buffer *image = file->module->image;
    GElf_Sym symbol;
    *address = image->address;
    if (from == IMAGE) return WSH_OK;
    if (!gelf_getsym(symbols->data, (int)index, &symbol))
        return wsh_damaged(diag, "a relocation has no symbol");
    // DWARF still names the LDS variables that the compiler has given fixed addresses. No kernel reads that.
    if (!wsh_elf_symbol_address(file, &symbol, address) && target.address)
        WSH_TRY(note_undefined(file, symbols, &symbol, diag));
    if (from == SYMBOL) return WSH_OK;
    uint64_t entry = file->table_offset + index * sizeof *address;
    if (entry >= image->size) return wsh_damaged(diag, "a relocation needs a GOT that it does not have");
    memcpy(image->bytes + entry, address, sizeof *address);
    *address = image->address + entry;
    return WSH_OK;
}

static wsh_status apply(const wsh_elf_file *file, const wsh_elf_section *list, int index, area target,
                        wsh_diag *diag) {
    GElf_Rela record;
    GElf_Rel bare;
    bool has_addend = list->header.sh_type == SHT_RELA;
    if (has_addend ? !gelf_getrela(list->data, index, &record) : !gelf_getrel(list->data, index, &bare))
        return wsh_damaged(diag, elf_errmsg(-1));
    if (!has_addend) record = (GElf_Rela){bare.r_offset, bare.r_info, 0};

    size_t type = GELF_R_TYPE(record.r_info);
    if (type == RELOCATION_NONE) return WSH_OK;
    if (type >= WSH_COUNT(kinds) || kinds[type].origin == UNKNOWN)
        return wsh_fail(diag, WSH_NO_SPAN, "the code object has a relocation of the unknown type %zu", type);
    relocation_kind kind = kinds[type];
    if (target.size < kind.size || record.r_offset > target.size - kind.size)
        return wsh_damaged(diag, "a relocation lies outside its section");

    uint64_t value, addend = (uint64_t)record.r_addend;
    WSH_TRY(origin_address(file, &file->sections[list->header.sh_link], kind.origin,
                           GELF_R_SYM(record.r_info), target, &value, diag));
    if (!has_addend) memcpy(&addend, target.bytes + record.r_offset, kind.size);
    value += addend;
    if (kind.relative) value -= target.address + record.r_offset;
    if (type == RELOCATION_BRANCH) value -= 4; // a branch counts from the next instruction
    value >>= kind.shift;
    memcpy(target.bytes + record.r_offset, &value, kind.size);
    return WSH_OK;
}

// A linked file's dynamic relocations apply to the image. In a relocatable one they apply to a section, which
// may be DWARF that is not loaded. The area is empty where there is nothing to do.
static area area_of(const wsh_elf_file *file, const wsh_elf_section *list) {
    const wsh_buffer *image = file->module->image;
    if (file->linked) return (area){image->bytes, image->address, list->address ? image->size : 0};
    const wsh_elf_section *section = &file->sections[list->header.sh_info];
    if (section->address)
        return (area){image->bytes + (section->address - image->address), section->address,
                      section->header.sh_size};
    return section->data ? (area){section->data->d_buf, 0, section->data->d_size} : (area){0};
}

wsh_status wsh_relocate(const wsh_elf_file *file, wsh_diag *diag) {
    for (const wsh_elf_section *list = file->sections; list < file->sections + file->section_count; list++) {
        if (list->header.sh_type != SHT_RELA && list->header.sh_type != SHT_REL) continue;
        if (list->header.sh_link >= file->section_count || list->header.sh_info >= file->section_count)
            return wsh_damaged(diag, "relocations refer to a section that it does not have");
        area target = area_of(file, list);
        size_t count = list->header.sh_size /
                       (list->header.sh_type == SHT_RELA ? sizeof(Elf64_Rela) : sizeof(Elf64_Rel));
        for (size_t i = 0; target.size && i < count; i++) WSH_TRY(apply(file, list, (int)i, target, diag));
    }
    return WSH_OK;
}
