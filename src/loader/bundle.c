// Finding the code objects in a file: offload bundles, and the host's files that hold them. The layouts are
// those of "Clang Offload Bundler" in clang's documentation.
#include "base/containers.h"
#include "loader/module.h"
#include "loader/unpack.h"

#include <ar.h>
#include <gelf.h>
#include <stdlib.h>

static const char bundle_magic[] = "__CLANG_OFFLOAD_BUNDLE__", compressed_magic[] = "CCOB";

// The bytes not yet read. Reading past the end gives zeros and sets `cut_short`.
typedef struct cursor {
    const uint8_t *bytes;
    size_t size;
    bool cut_short;
} cursor;

static bool starts_with(cursor file, const char *magic) {
    return file.size >= strlen(magic) && memcmp(file.bytes, magic, strlen(magic)) == 0;
}

static const uint8_t *take(cursor *at, uint64_t count) {
    const uint8_t *bytes = at->bytes;
    at->cut_short |= count > at->size;
    if (at->cut_short) return NULL;
    at->bytes += count;
    at->size -= count;
    return bytes;
}

static uint64_t take_number(cursor *at, unsigned size) {
    uint64_t number = 0;
    const uint8_t *bytes = take(at, size);
    if (bytes) memcpy(&number, bytes, size);
    return number;
}

static wsh_status cut_short(wsh_diag *diag) {
    return wsh_fail(diag, WSH_NO_SPAN, "the offload bundle is truncated");
}

// An entry's ID is like "hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-". Null for the host's, and for a processor
// that we do not know.
static const wsh_target *entry_target(const uint8_t *id, size_t length) {
    char text[128];
    wsh_text copy = wsh_text_in(text, sizeof text);
    wsh_text_append(&copy, (const char *)id, length);
    char *processor = strstr(text, "-amdgcn-") ? strstr(text, "-gfx") : NULL;
    if (!processor) return NULL;
    processor[strcspn(processor, ":")] = '\0';
    return wsh_target_find(processor + 1, 0, NULL);
}

typedef struct finder {
    wsh_bundle_visitor *visit;
    void *context;
    WSH_LIST(wsh_code_object) entries; // of the bundle in hand
    bool has_fatbin;
} finder;

// This and the next move `file` past the bundle.
static wsh_status read_bundle(finder *self, cursor *file, wsh_diag *diag) {
    cursor header = *file;
    size_t left_after = file->size;
    self->entries.count = 0;
    take(&header, strlen(bundle_magic));
    for (uint64_t count = take_number(&header, 8); count && !header.cut_short; count--) {
        cursor entry = *file;
        take(&entry, take_number(&header, 8));
        uint64_t size = take_number(&header, 8), id_length = take_number(&header, 8);
        const uint8_t *id = take(&header, id_length), *bytes = take(&entry, size);
        if (!id || !bytes) return cut_short(diag);
        left_after = WSH_MIN(left_after, entry.size);
        wsh_code_object object = {entry_target(id, id_length), bytes, size};
        if (object.target && !WSH_PUSH(self->entries, object)) return wsh_no_memory(diag);
    }
    if (header.cut_short) return cut_short(diag);
    take(file, file->size - WSH_MIN(left_after, header.size));
    return self->visit(self->context, self->entries.items, self->entries.count, diag);
}

static wsh_status read_compressed(finder *self, cursor *file, wsh_diag *diag) {
    size_t size_before = file->size;
    take(file, strlen(compressed_magic));
    unsigned version = take_number(file, 2), method = take_number(file, 2), width = version < 3 ? 4 : 8;
    uint64_t total = version == 1 ? size_before : take_number(file, width), size = take_number(file, width);
    take(file, 8); // a hash
    if (!file->cut_short && (version < 1 || version > 3))
        return wsh_fail(diag, WSH_NO_SPAN, "the bundle is compressed in version %u; wavesh reads 1 to 3",
                        version);
    if (file->cut_short || total > size_before || size_before - total > file->size) return cut_short(diag);
    if (size > WSH_MAX_IMAGE_SIZE)
        return wsh_fail_as(diag, WSH_LIMIT, "the bundle unpacks to more than 1 GiB");
    size_t packed_size = file->size - (size_before - total);
    // Version 1 leaves its end to the compressed stream. An error's code is larger than any size.
    if (version == 1 && method == WSH_ZSTD)
        packed_size = WSH_MIN(ZSTD_findFrameCompressedSize(file->bytes, packed_size), packed_size);

    uint8_t *bytes = malloc(size + 1);
    if (!bytes) return wsh_no_memory(diag);
    cursor bundle = {bytes, size, false};
    packed_size = wsh_unpack(method, file->bytes, packed_size, bytes, size);
    take(file, packed_size);
    wsh_status status = packed_size && starts_with(bundle, bundle_magic)
                            ? read_bundle(self, &bundle, diag)
                            : wsh_fail(diag, WSH_NO_SPAN, "the compressed offload bundle is damaged");
    free(bytes);
    return status;
}

static bool is_bundle(cursor file) {
    return starts_with(file, bundle_magic) || starts_with(file, compressed_magic);
}

// A linker joins the bundles of a program's source files, with zeros between them.
static wsh_status read_bundles(finder *self, cursor file, wsh_diag *diag) {
    for (size_t size = file.size; file.size;) {
        if (!is_bundle(file))
            return wsh_fail(diag, WSH_NO_SPAN,
                            "the offload bundles are truncated or damaged: none starts at byte %zu",
                            size - file.size);
        WSH_TRY(starts_with(file, bundle_magic) ? read_bundle(self, &file, diag)
                                                : read_compressed(self, &file, diag));
        while (file.size && file.bytes[0] <= ' ') take(&file, 1);
    }
    return WSH_OK;
}

static wsh_status damaged_host_file(wsh_diag *diag) {
    return wsh_fail(diag, WSH_NO_SPAN, "this file is not for an AMD GPU, and is truncated or damaged");
}

static wsh_status read_fatbins(finder *self, Elf *elf, wsh_diag *diag) {
    size_t names, unclaimed = 0; // sections that shared bytes would have them read again and again
    elf_rawfile(elf, &unclaimed);
    if (elf_getshdrstrndx(elf, &names) != 0 || !elf_nextscn(elf, NULL)) return damaged_host_file(diag);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        const char *name = gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (!name || strcmp(name, ".hip_fatbin") != 0) continue;
        if (header.sh_type == SHT_NOBITS)
            return wsh_fail(diag, WSH_NO_SPAN, "the file's .hip_fatbin has been stripped of its contents");
        Elf_Data *data = elf_rawdata(section, NULL);
        if (!data || data->d_size > unclaimed) return damaged_host_file(diag);
        unclaimed -= data->d_size;
        self->has_fatbin = true;
        WSH_TRY(read_bundles(self, (cursor){data->d_buf, data->d_size, false}, diag));
    }
    return WSH_OK;
}

static wsh_status read_archive(finder *self, Elf *archive, wsh_diag *diag) {
    wsh_status status = WSH_OK;
    Elf_Cmd command = ELF_C_READ_MMAP;
    for (Elf *member; status == WSH_OK && (member = elf_begin(-1, command, archive)); elf_end(member)) {
        if (elf_kind(member) == ELF_K_ELF) status = read_fatbins(self, member, diag);
        command = elf_next(member);
    }
    return status;
}

static wsh_status read_host_file(finder *self, cursor file, wsh_diag *diag) {
    char *copy = malloc(file.size); // libelf wants it aligned, and may write to it
    if (!copy) return wsh_no_memory(diag);
    elf_version(EV_CURRENT);
    Elf *elf = elf_memory(memcpy(copy, file.bytes, file.size), file.size);
    wsh_status status =
        elf_kind(elf) == ELF_K_AR ? read_archive(self, elf, diag) : read_fatbins(self, elf, diag);
    elf_end(elf);
    free(copy);
    if (status != WSH_OK || self->has_fatbin) return status;
    (void)wsh_fail(diag, WSH_NO_SPAN, "this file is not for an AMD GPU, and has no .hip_fatbin section");
    wsh_note(diag, "a HIP object that was compiled with -fgpu-rdc gets its GPU code only when it is linked");
    return WSH_BAD_INPUT;
}

static bool is_host_file(cursor file) {
    if (!starts_with(file, ELFMAG)) return starts_with(file, ARMAG);
    take(&file, offsetof(Elf64_Ehdr, e_machine));
    return take_number(&file, sizeof(Elf64_Half)) != EM_AMDGPU && !file.cut_short;
}

bool wsh_is_code_object(const void *bytes, size_t size) {
    cursor file = {bytes, size, false};
    return starts_with(file, ELFMAG) || starts_with(file, ARMAG) || is_bundle(file);
}

wsh_status wsh_visit_bundles(const void *bytes, size_t size, wsh_bundle_visitor *visit, void *context,
                             wsh_diag *diag) {
    cursor file = {bytes, size, false};
    finder self = {.visit = visit, .context = context};
    wsh_status status = is_bundle(file)      ? read_bundles(&self, file, diag)
                        : is_host_file(file) ? read_host_file(&self, file, diag)
                                             : visit(context, &(wsh_code_object){NULL, bytes, size}, 1, diag);
    WSH_RELEASE(self.entries);
    return status;
}
