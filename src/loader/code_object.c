// Reading a code object: LLVM's AMDGPUUsage, "ELF Code Object". A linked one keeps its addresses; the
// sections of a relocatable one are laid out here, code first.
#include "loader/elf_file.h"
#include "loader/relocate.h"
#include "loader/unpack.h"

#include <stdlib.h>

enum {
    OSABI_HSA = 64,
    FIRST_VERSION = 2, // of code objects, which EI_ABIVERSION counts from
    LAST_VERSION = 6,
    NOTE_METADATA = 32,
    SYMBOL_V2_KERNEL = 10,
    SRAMECC_V3 = 0x200,
    SRAMECC_MASK = 0xc00,
    SRAMECC_OFF = 0x800,
};

static unsigned version_of(const GElf_Ehdr *header) { return FIRST_VERSION + header->e_ident[EI_ABIVERSION]; }

static wsh_status check_kind(const GElf_Ehdr *header, wsh_diag *diag) {
    if (header->e_machine != EM_AMDGPU || header->e_ident[EI_CLASS] != ELFCLASS64 ||
        header->e_ident[EI_DATA] != ELFDATA2LSB)
        return wsh_fail(diag, WSH_NO_SPAN,
                        "this ELF file is not for an AMD GPU that wavesh knows: its machine is %u",
                        header->e_machine);
    if (header->e_type != ET_REL && header->e_type != ET_DYN && header->e_type != ET_EXEC)
        return wsh_fail(diag, WSH_NO_SPAN, "this ELF file is neither linked nor relocatable code");
    if (header->e_ident[EI_OSABI] == OSABI_HSA && version_of(header) > LAST_VERSION)
        return wsh_fail(diag, WSH_NO_SPAN, "this is a code object v%u; wavesh reads v%u to v%u",
                        version_of(header), FIRST_VERSION, LAST_VERSION);
    return WSH_OK;
}

// The oldest files leave the processor out of their flags.
static wsh_status choose_target(const wsh_elf_file *file, const GElf_Ehdr *header, const wsh_target *wanted,
                                wsh_diag *diag) {
    wsh_module *module = file->module;
    const wsh_target *own = wsh_target_from_elf(header->e_flags, 0, diag);
    if (!own) own = wsh_v2_target(file);
    if (!own) return WSH_BAD_INPUT;
    if (wanted && !wsh_runs_code_for(wanted, own))
        return wsh_fail(diag, WSH_NO_SPAN, "the code object is for %s, not %s", own->name, wanted->name);
    module->target = wanted ? wanted : own;
    bool has_old_flags = header->e_ident[EI_OSABI] == OSABI_HSA && version_of(header) <= 3;
    bool wants_none =
        has_old_flags ? !(header->e_flags & SRAMECC_V3) : (header->e_flags & SRAMECC_MASK) == SRAMECC_OFF;
    module->sram_ecc = wsh_has(module->target, sram_ecc) && !wants_none;
    return WSH_OK;
}

// Relocations apply to the unpacked bytes, so libdw must find the section unpacked. elf_compress would do
// this, but Debian 12's knows no zstd.
static wsh_status unpack_section(wsh_elf_file *file, Elf_Scn *handle, wsh_elf_section *section,
                                 wsh_diag *diag) {
    GElf_Chdr header;
    Elf_Data *data = section->data,
             *raw = elf_rawdata(handle, NULL); // versions of libdw read one or the other
    if (!raw || !gelf_getchdr(handle, &header)) return wsh_damaged(diag, elf_errmsg(-1));
    if (header.ch_size > WSH_MAX_IMAGE_SIZE - file->unpacked_size)
        return wsh_fail_as(diag, WSH_LIMIT, "the code object's sections unpack to more than 1 GiB");
    file->unpacked_size += header.ch_size;
    section->unpacked = malloc(header.ch_size + 1);
    if (!section->unpacked) return wsh_no_memory(diag);
    if (!wsh_unpack(header.ch_type - ELFCOMPRESS_ZLIB, (const char *)data->d_buf + sizeof header,
                    data->d_size - sizeof header, section->unpacked, header.ch_size))
        return wsh_damaged(diag, "a compressed section cannot be unpacked");
    data->d_buf = raw->d_buf = section->unpacked;
    data->d_type = ELF_T_BYTE;
    data->d_size = raw->d_size = section->header.sh_size = header.ch_size;
    section->header.sh_flags &= ~(GElf_Xword)SHF_COMPRESSED;
    return gelf_update_shdr(handle, &section->header) ? WSH_OK : wsh_damaged(diag, elf_errmsg(-1));
}

static wsh_status read_section_headers(wsh_elf_file *file, wsh_diag *diag) {
    if (elf_getshdrnum(file->elf, &file->section_count) != 0 || !file->section_count)
        return wsh_damaged(diag, "its section headers are missing");
    file->sections = calloc(file->section_count, sizeof *file->sections);
    if (!file->sections) return wsh_no_memory(diag);
    size_t unclaimed = 0; // sections that shared bytes would have them read again and again
    elf_rawfile(file->elf, &unclaimed);
    for (size_t i = 1; i < file->section_count; i++) {
        Elf_Scn *handle = elf_getscn(file->elf, i);
        wsh_elf_section *section = &file->sections[i];
        if (!gelf_getshdr(handle, &section->header)) return wsh_damaged(diag, elf_errmsg(-1));
        if (section->header.sh_type == SHT_NOBITS || !section->header.sh_size) continue;
        section->data = elf_getdata(handle, NULL);
        if (!section->data || !section->data->d_buf || section->data->d_size != section->header.sh_size)
            return wsh_damaged(diag, "a section lies outside the file");
        if (section->header.sh_size > unclaimed) return wsh_damaged(diag, "its sections overlap");
        unclaimed -= section->header.sh_size;
        if (section->header.sh_flags & SHF_COMPRESSED) WSH_TRY(unpack_section(file, handle, section, diag));
    }
    return WSH_OK;
}

static bool is_loaded(const wsh_elf_section *section) {
    return section->header.sh_flags & SHF_ALLOC && section->header.sh_type != SHT_NOTE;
}

enum { CODE_RANK, CONSTANT_RANK, VARIABLE_RANK, RANK_COUNT };

static unsigned layout_rank(const wsh_elf_section *section) {
    if (section->header.sh_flags & SHF_EXECINSTR) return CODE_RANK;
    return section->header.sh_flags & SHF_WRITE ? VARIABLE_RANK : CONSTANT_RANK;
}

// The table with the most symbols, or an empty section.
static const wsh_elf_section *symbol_table(const wsh_elf_file *file) {
    const wsh_elf_section *best = &file->sections[0];
    for (const wsh_elf_section *at = file->sections; at < file->sections + file->section_count; at++) {
        bool is_table = at->header.sh_type == SHT_SYMTAB || at->header.sh_type == SHT_DYNSYM;
        if (is_table && at->header.sh_size > best->header.sh_size) best = at;
    }
    return best;
}

static size_t symbol_count(const wsh_elf_file *file) {
    return symbol_table(file)->header.sh_size / sizeof(Elf64_Sym);
}

static wsh_status lay_out(wsh_elf_file *file, wsh_diag *diag) {
    const uint64_t too_large = WSH_MAX_IMAGE_SIZE + 1;
    uint64_t end = 0;
    for (unsigned rank = 0; rank < RANK_COUNT; rank++) {
        for (wsh_elf_section *at = file->sections; at < file->sections + file->section_count; at++) {
            if (!is_loaded(at) || layout_rank(at) != rank) continue;
            uint64_t offset = file->linked ? WSH_MIN(at->header.sh_addr, too_large)
                                           : wsh_round_up(end, WSH_MIN(at->header.sh_addralign, too_large));
            at->address = file->module->image->address + offset;
            end = WSH_MAX(end, offset + WSH_MIN(at->header.sh_size, too_large));
        }
    }
    file->table_offset = wsh_round_up(end, sizeof(uint64_t));
    size_t table_size = file->linked ? 0 : symbol_count(file) * sizeof(uint64_t);
    return wsh_module_size_image(file->module, file->table_offset + table_size, diag);
}

static wsh_status load_section(const wsh_elf_file *file, const wsh_elf_section *section, wsh_diag *diag) {
    wsh_module *module = file->module;
    uint64_t offset = section->address - module->image->address, size = section->header.sh_size;
    size_t names;
    if (elf_getshdrstrndx(file->elf, &names) != 0) return wsh_damaged(diag, elf_errmsg(-1));
    const char *name = wsh_elf_keep_string(file, names, section->header.sh_name);
    bool is_code = section->header.sh_flags & SHF_EXECINSTR;
    uint8_t *code = is_code ? wsh_module_keep(module, size, 1) : NULL;
    if (!name || (is_code && !code)) return wsh_no_memory(diag);
    if (section->data) memcpy(module->image->bytes + offset, section->data->d_buf, size);
    if (section->data && code) memcpy(code, section->data->d_buf, size);
    if (section->header.sh_flags & SHF_WRITE)
        module->image->constant_size = WSH_MIN(module->image->constant_size, offset);
    module->sections[module->section_count++] = (wsh_section){name, section->address, size, is_code, code};
    return WSH_OK;
}

static wsh_status load_sections(const wsh_elf_file *file, wsh_diag *diag) {
    file->module->sections = wsh_module_keep(file->module, file->section_count, sizeof(wsh_section));
    if (!file->module->sections) return wsh_no_memory(diag);
    for (const wsh_elf_section *at = file->sections; at < file->sections + file->section_count; at++)
        if (is_loaded(at)) WSH_TRY(load_section(file, at, diag));
    return WSH_OK;
}

static wsh_status read_symbols(const wsh_elf_file *file, wsh_diag *diag) {
    wsh_module *module = file->module;
    const wsh_elf_section *table = symbol_table(file);
    size_t count = symbol_count(file);
    module->symbols = wsh_module_keep(module, file->may_be_v2 ? 2 * count : count, sizeof *module->symbols);
    if (!module->symbols) return wsh_no_memory(diag);
    for (size_t i = 1; i < count; i++) {
        GElf_Sym symbol;
        if (!gelf_getsym(table->data, (int)i, &symbol)) return wsh_damaged(diag, elf_errmsg(-1));
        const char *name = wsh_elf_keep_string(file, table->header.sh_link, symbol.st_name);
        if (!name) return wsh_no_memory(diag);
        uint64_t address;
        wsh_elf_symbol_address(file, &symbol, &address);
        unsigned type = GELF_ST_TYPE(symbol.st_info);
        bool in_image = symbol.st_shndx < file->section_count && is_loaded(&file->sections[symbol.st_shndx]);
        if (!in_image || !name[0] || type == STT_SECTION) continue;
        wsh_symbol_kind kind = type == STT_FUNC     ? WSH_SYMBOL_FUNCTION
                               : type == STT_OBJECT ? WSH_SYMBOL_OBJECT
                                                    : WSH_SYMBOL_LABEL;
        wsh_symbol read = {name, address, symbol.st_size, kind};
        if (type == SYMBOL_V2_KERNEL && file->may_be_v2)
            WSH_TRY(wsh_v2_add_kernel(module, read, diag));
        else
            module->symbols[module->symbol_count++] = read;
    }
    return WSH_OK;
}

// Linking several objects leaves a note from each.
static wsh_status read_metadata(const wsh_elf_file *file, wsh_diag *diag) {
    for (wsh_elf_note note = {0}; wsh_elf_next_note(file, "AMDGPU", NOTE_METADATA, &note);)
        WSH_TRY(wsh_read_msgpack_metadata(file->module, note.bytes, note.size, diag));
    return WSH_OK;
}

static wsh_status read_file(wsh_elf_file *file, const wsh_target *target, wsh_diag *diag) {
    wsh_module *module = file->module;
    GElf_Ehdr header;
    if (!gelf_getehdr(file->elf, &header)) return wsh_damaged(diag, "its ELF header is incomplete");
    WSH_TRY(check_kind(&header, diag));
    file->may_be_v2 = version_of(&header) == FIRST_VERSION;
    file->linked = header.e_type != ET_REL;
    WSH_TRY(read_section_headers(file, diag));
    WSH_TRY(choose_target(file, &header, target, diag));
    WSH_TRY(lay_out(file, diag));
    WSH_TRY(load_sections(file, diag));
    WSH_TRY(read_symbols(file, diag));
    WSH_TRY(wsh_relocate(file, diag));
    WSH_TRY(wsh_read_dwarf_lines(module, file->elf, file->linked ? module->image->address : 0, diag));
    WSH_TRY(wsh_module_finish(module, diag));
    return module->has_kernel_headers ? wsh_v2_finish(file, diag) : read_metadata(file, diag);
}

wsh_status wsh_read_elf(wsh_module *module, const void *bytes, size_t size, const wsh_target *target,
                        wsh_diag *diag) {
    if (size < SELFMAG || memcmp(bytes, ELFMAG, SELFMAG) != 0)
        return wsh_fail(diag, WSH_NO_SPAN,
                        "this is not a code object: it does not begin as an ELF file does");
    char *copy = malloc(size); // libelf wants it aligned, and relocating its DWARF changes it
    if (!copy) return wsh_no_memory(diag);
    elf_version(EV_CURRENT);
    wsh_elf_file file = {.module = module, .elf = elf_memory(memcpy(copy, bytes, size), size)};
    wsh_status status = read_file(&file, target, diag);
    if (module->asked_too_much)
        status = wsh_fail_as(diag, WSH_LIMIT, "the code, symbols, lines and metadata take more than 1 GiB");
    elf_end(file.elf);
    for (size_t i = 0; file.sections && i < file.section_count; i++) free(file.sections[i].unpacked);
    free(file.sections);
    free(copy);
    return status;
}
