// Telling code objects and offload bundles apart, and taking a code object out of a bundle. The layouts are
// those of "Clang Offload Bundler" in clang's documentation.
#include "loader/module.h"
#include "loader/unpack.h"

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

static wsh_status no_choice(const wsh_target *target, const char *names, wsh_diag *diag) {
    if (!names[0]) return wsh_fail(diag, WSH_NO_SPAN, "the offload bundle has no code for a known AMD GPU");
    if (target)
        (void)wsh_fail(diag, WSH_NO_SPAN, "the offload bundle has no code for %s", target->name);
    else
        (void)wsh_fail(diag, WSH_NO_SPAN, "the offload bundle has code for several targets: choose one");
    wsh_note(diag, "it has%s", names);
    return WSH_BAD_INPUT;
}

static wsh_status read_bundle(wsh_module *module, cursor file, const wsh_target *target, wsh_diag *diag) {
    char names[200];
    wsh_text list = wsh_text_in(names, sizeof names);
    const wsh_target *chosen = NULL;
    cursor header = file, code = {0};
    bool ambiguous = false;
    take(&header, strlen(bundle_magic));
    for (uint64_t left = take_number(&header, 8); left && !header.cut_short; left--) {
        cursor entry = file;
        take(&entry, take_number(&header, 8));
        uint64_t size = take_number(&header, 8), id_length = take_number(&header, 8);
        const uint8_t *id = take(&header, id_length), *bytes = take(&entry, size);
        if (!id || !bytes) return cut_short(diag);
        const wsh_target *own = entry_target(id, id_length);
        if (!own) continue;
        wsh_text_printf(&list, " %s", own->name);
        if (target && strcmp(own->name, target->name) != 0) continue;
        ambiguous |= chosen && chosen != own;
        if (!chosen) code = (cursor){bytes, size, false};
        chosen = own;
    }
    if (header.cut_short) return cut_short(diag);
    if (!chosen || ambiguous) return no_choice(target, names, diag);
    return wsh_read_elf(module, code.bytes, code.size, target, diag);
}

static wsh_status read_compressed(wsh_module *module, cursor file, const wsh_target *target, wsh_diag *diag) {
    cursor packed = file;
    take(&packed, strlen(compressed_magic));
    unsigned version = take_number(&packed, 2), method = take_number(&packed, 2), width = version < 3 ? 4 : 8;
    uint64_t total = version == 1 ? file.size : take_number(&packed, width),
             size = take_number(&packed, width);
    take(&packed, 8); // a hash
    if (!packed.cut_short && (version < 1 || version > 3))
        return wsh_fail(diag, WSH_NO_SPAN, "the bundle is compressed in version %u; wavesh reads 1 to 3",
                        version);
    if (packed.cut_short || total > file.size || file.size - total > packed.size) return cut_short(diag);
    if (size > WSH_MAX_IMAGE_SIZE)
        return wsh_fail_as(diag, WSH_LIMIT, "the bundle unpacks to more than 1 GiB");
    packed.size -= file.size - total;

    uint8_t *bytes = malloc(size + 1);
    if (!bytes) return wsh_no_memory(diag);
    cursor bundle = {bytes, size, false};
    wsh_status status =
        wsh_unpack(method, packed.bytes, packed.size, bytes, size) && starts_with(bundle, bundle_magic)
            ? read_bundle(module, bundle, target, diag)
            : wsh_fail(diag, WSH_NO_SPAN, "the compressed offload bundle is damaged");
    free(bytes);
    return status;
}

bool wsh_is_code_object(const void *bytes, size_t size) {
    cursor file = {bytes, size, false};
    return starts_with(file, ELFMAG) || starts_with(file, bundle_magic) ||
           starts_with(file, compressed_magic);
}

wsh_module *wsh_module_load(const void *bytes, size_t size, const wsh_target *target, wsh_memory *memory,
                            wsh_diag *diag) {
    wsh_module *module = wsh_module_new(memory, diag);
    if (!module) return NULL;
    cursor file = {bytes, size, false};
    wsh_status status = starts_with(file, compressed_magic) ? read_compressed(module, file, target, diag)
                        : starts_with(file, bundle_magic)   ? read_bundle(module, file, target, diag)
                                                            : wsh_read_elf(module, bytes, size, target, diag);
    return wsh_module_unless_failed(module, status);
}
