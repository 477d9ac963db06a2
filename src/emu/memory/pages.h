// Buffers as they were at earlier moments. Only the pages that have been written are kept, and two versions
// share the pages that did not change between them.
#ifndef WSH_EMU_MEMORY_PAGES_H
#define WSH_EMU_MEMORY_PAGES_H

#include "base/containers.h"

#include <wavesh/memory.h>

enum { WSH_PAGE_SIZE = 4096 };

typedef struct wsh_page wsh_page;

typedef struct wsh_written_buffer {
    wsh_buffer *buffer;
    uint64_t address; // to tell whether it is still there
    uint32_t *places; // for each of its pages, the place in `written` counted from 1, or 0
} wsh_written_buffer;

typedef struct wsh_pages {
    WSH_LIST(struct wsh_written_page) written; // in the order in which they were first written
    WSH_LIST(wsh_written_buffer) buffers;
    size_t size; // of all versions
    size_t original_size;
} wsh_pages;

typedef struct wsh_version {
    wsh_page **pages;
    size_t count; // the pages that were first written later are as they were originally
} wsh_version;

// Must hear of each write before it happens. Returns false when memory is short.
bool wsh_pages_will_write(wsh_pages *pages, wsh_buffer *buffer, uint64_t offset, uint64_t size);

// For after writes that it did not hear of, to pages that it has heard of before.
void wsh_pages_doubt(wsh_pages *pages);

// At most the bytes that saving would add now, and would if there were no other version.
size_t wsh_pages_cost(const wsh_pages *pages);
size_t wsh_pages_full_cost(const wsh_pages *pages);

// At most the bytes in which a version differs from the present.
size_t wsh_pages_distance(const wsh_pages *pages, const wsh_version *version);

// Returns false when memory is short.
bool wsh_pages_save(wsh_pages *pages, wsh_version *version);
void wsh_pages_release(wsh_pages *pages, wsh_version *version);

// Hears of `size` bytes of a buffer that are about to be written.
typedef struct wsh_write_listener {
    void (*will_write)(void *context, wsh_buffer *buffer, uint64_t offset, uint64_t size);
    void *context;
} wsh_write_listener;

// The listener may have no function.
void wsh_pages_restore(wsh_pages *pages, const wsh_version *version, wsh_write_listener listener);

typedef struct wsh_page_pair {
    uint64_t address;
    size_t size;
    const uint8_t *earlier, *later;
} wsh_page_pair;

// Finds the next page that two versions do not share. `*cursor` starts at 0.
bool wsh_pages_next_apart(const wsh_pages *pages, const wsh_version *earlier, const wsh_version *later,
                          size_t *cursor, wsh_page_pair *pair);

// Makes the buffers as they are now the originals. Every version must have been released.
void wsh_pages_clear(wsh_pages *pages);

#endif
