// A printf buffer and its formats. The input is the metadata's entries, each ended by a null; another null;
// and the records.
#include "runtime/printf/buffered.h"

#include <stdlib.h>

static void discard(void *context, const wsh_printed *printed) { (void)context, (void)printed; }

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *entries[8];
    wsh_printf_formats formats = {.entries = entries};
    for (const uint8_t *end; size && (end = memchr(data, 0, size));) {
        const char *entry = (const char *)data;
        size -= end + 1 - data;
        data = end + 1;
        if (!*entry || formats.count == WSH_COUNT(entries)) break;
        entries[formats.count++] = entry;
    }
    const uint32_t header[2] = {size, size};
    const wsh_buffer buffer = {.bytes = malloc(sizeof header + size)};
    memcpy(buffer.bytes, header, sizeof header);
    memcpy(buffer.bytes + sizeof header, data, size);
    (void)wsh_printf_buffer_read(&buffer, formats, size / 2, (wsh_print_sink){discard, NULL}, NULL);
    free(buffer.bytes);
    return 0;
}
