// The layouts are those of __printf_alloc in ROCm's device libraries, and of LLVM's
// AMDGPUPrintfRuntimeBinding (OpenCL) and AMDGPUEmitPrintf (HIP).
#include "runtime/printf/buffered.h"

#include "runtime/printf/format.h"

#include <stdlib.h>

typedef struct header {
    uint32_t used, capacity;
} header;

// A kernel drops a record that does not fit, and leaves no sign of it.
enum { NEARLY_FULL = 4096 };

wsh_buffer *wsh_printf_buffer_new(wsh_memory *memory, wsh_diag *diag) {
    wsh_buffer *buffer = wsh_buffer_new(memory, sizeof(header) + WSH_MAX_PRINTED, "the printf buffer", diag);
    if (buffer) memcpy(buffer->bytes, &(header){.capacity = WSH_MAX_PRINTED}, sizeof(header));
    return buffer;
}

uint32_t wsh_printf_buffer_used(const wsh_buffer *buffer) {
    header start;
    memcpy(&start, buffer->bytes, sizeof start);
    return WSH_MIN(start.used, (uint32_t)WSH_MAX_PRINTED);
}

// The metadata's formats. OpenCL's read "ID:COUNT:SIZE:...:FORMAT", and HIP's "0:0:HASH,FORMAT".

typedef struct known_format {
    uint64_t key; // the id, or the hash
    wsh_word text;
    uint32_t *sizes;
    size_t count;
    uint64_t total; // of the sizes
} known_format;

typedef struct catalog {
    bool is_hip;
    WSH_LIST(known_format) formats; // by key
    wsh_arena arena;
} catalog;

static uint64_t take_field(const char **at, int base) {
    char *end;
    const uint64_t number = strtoull(*at, &end, base);
    *at = *end ? end + 1 : end;
    return number;
}

// LLVM escapes some controls and the colon, but not the backslash.
static size_t unescape(char *to, const char *from) {
    static const char letters[] = "abfnrv", controls[] = "\a\b\f\n\r\v";
    size_t length = 0;
    for (; *from; from++) {
        const char *letter = from[0] == '\\' && from[1] ? strchr(letters, from[1]) : NULL;
        const bool is_colon = strncmp(from, "\\72", 3) == 0;
        to[length++] = (char)(letter ? controls[letter - letters] : is_colon ? ':' : *from);
        from += letter ? 1 : is_colon ? 2 : 0;
    }
    return length;
}

static bool add_format(catalog *known, const char *entry) {
    known_format format = {.key = take_field(&entry, 10)};
    const uint64_t count = take_field(&entry, 10);
    if (!format.key) {
        known->is_hip = true;
        format.key = take_field(&entry, 16);
        format.text = wsh_word_of(entry);
        return WSH_PUSH(known->formats, format);
    }
    const size_t length = strlen(entry);
    char *text = wsh_arena_take(&known->arena, length + 1);
    format.sizes = wsh_arena_take(&known->arena, (length + 1) * sizeof *format.sizes);
    if (!text || !format.sizes) return false;
    // The count is that of the call's arguments, and only those that have a conversion get a size.
    while (format.count < count && strchr(entry, ':')) {
        format.sizes[format.count] = take_field(&entry, 10);
        format.total += format.sizes[format.count++];
    }
    format.text = (wsh_word){text, unescape(text, entry)};
    return WSH_PUSH(known->formats, format);
}

static int by_key(const void *a, const void *b) {
    const uint64_t x = ((const known_format *)a)->key, y = ((const known_format *)b)->key;
    return (x > y) - (x < y);
}

static const known_format *find_format(const catalog *known, uint64_t key) {
    if (!known->formats.count) return NULL;
    return bsearch(&(known_format){.key = key}, known->formats.items, known->formats.count,
                   sizeof(known_format), by_key);
}

// Records.

typedef struct record {
    size_t size; // 0 if it is no record
    bool is_error;
    wsh_word format;
    wsh_printf_arguments arguments;
} record;

// An id, and the arguments.
static record opencl_record(const catalog *known, uint32_t id, wsh_word rest) {
    const known_format *format = find_format(known, id);
    if (!format || format->total > rest.length) return (record){0};
    return (record){sizeof id + format->total,
                    false,
                    format->text,
                    {{rest.text, format->total}, format->sizes, format->count}};
}

// A word with the size and two flags; the format or its hash; and the arguments.
static record hip_record(const catalog *known, uint32_t control, wsh_word rest) {
    enum { TO_STDERR = 1, HAS_HASH = 2, FLAG_BITS = 2 };
    uint64_t hash;
    record found = {.size = control >> FLAG_BITS, .is_error = control & TO_STDERR};
    if (found.size < sizeof control + sizeof hash || found.size - sizeof control > rest.length)
        return (record){0};
    rest.length = found.size - sizeof control;
    if (control & HAS_HASH) {
        memcpy(&hash, rest.text, sizeof hash);
        const known_format *format = find_format(known, hash);
        if (!format) return (record){0};
        found.format = format->text;
        rest = wsh_word_from(rest, rest.text + sizeof hash);
    } else {
        found.format = wsh_take_padded_string(&rest);
    }
    found.arguments.bytes = rest;
    return found;
}

static wsh_status read_records(const wsh_buffer *buffer, const catalog *known, uint32_t settled,
                               wsh_print_sink sink, wsh_chars *text, wsh_diag *diag) {
    const char *records = (const char *)buffer->bytes + sizeof(header);
    const size_t used = wsh_printf_buffer_used(buffer);
    size_t printed = 0;
    for (size_t offset = 0; offset + sizeof(uint32_t) <= used && printed <= WSH_MAX_PRINTED;) {
        uint32_t first;
        memcpy(&first, records + offset, sizeof first);
        const wsh_word rest = {records + offset + sizeof first, used - offset - sizeof first};
        const record call =
            known->is_hip ? hip_record(known, first, rest) : opencl_record(known, first, rest);
        if (!call.size && offset >= settled) return WSH_OK;
        if (!call.size)
            return wsh_fail(
                diag, WSH_NO_SPAN,
                "the output ends early: the record at byte %zu of the printf buffer has no format in "
                "the metadata",
                offset);
        text->count = 0;
        if (!wsh_format_printf(text, call.format, call.arguments)) return wsh_no_memory(diag);
        if (text->count)
            sink.add(sink.context,
                     &(wsh_printed){text->items, text->count, call.is_error, offset >= settled});
        printed += text->count;
        offset += call.size;
    }
    if (printed <= WSH_MAX_PRINTED && used + NEARLY_FULL < WSH_MAX_PRINTED) return WSH_OK;
    return wsh_fail_as(diag, WSH_LIMIT,
                       "the printf buffer holds %d MiB, and what the kernel printed after that is lost",
                       WSH_MAX_PRINTED >> 20);
}

wsh_status wsh_printf_buffer_read(const wsh_buffer *buffer, wsh_printf_formats formats, uint32_t settled,
                                  wsh_print_sink sink, wsh_diag *diag) {
    catalog known = {0};
    wsh_chars text = {0};
    wsh_status status = WSH_OK;
    for (size_t i = 0; i < formats.count && status == WSH_OK; i++)
        if (!add_format(&known, formats.entries[i])) status = wsh_no_memory(diag);
    if (known.formats.count) qsort(known.formats.items, known.formats.count, sizeof(known_format), by_key);
    if (status == WSH_OK) status = read_records(buffer, &known, settled, sink, &text, diag);
    WSH_RELEASE(text);
    WSH_RELEASE(known.formats);
    wsh_arena_free(&known.arena);
    return status;
}
