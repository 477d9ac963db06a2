// Global memory as it was at earlier moments. Only the pages that the run writes are kept, and two versions
// of memory share the pages that were not written between them.
#ifndef WSH_DEBUG_PAGES_H
#define WSH_DEBUG_PAGES_H

#include "debug/shadow.h"
#include "emu/observer.h"

typedef struct wsh_page wsh_page;

typedef struct wsh_pages {
    const wsh_memory *memory;
    wsh_shadow written; // of the pages that the run has written, in the order that it first did
    wsh_shadow by_slot; // for each buffer, null or an array that finds its pages in `written`
    size_t size;        // of all versions
    size_t original_size;
    // Of the memory, when they were last noted.
    uint64_t edits;
    size_t buffer_count, last_slot;
} wsh_pages;

typedef struct wsh_memory_version {
    wsh_page **pages;
    size_t count; // the pages that were first written later are as they were originally
} wsh_memory_version;

// Must hear of each write before it happens. Returns false when memory is short.
bool wsh_pages_will_write(wsh_pages *pages, const wsh_access *access);

// The bytes that saving would add now, and would if there were no other version.
size_t wsh_pages_cost(const wsh_pages *pages);
size_t wsh_pages_full_cost(const wsh_pages *pages);

// Returns false when memory is short.
bool wsh_pages_save(wsh_pages *pages, wsh_memory_version *version);
void wsh_pages_restore(wsh_pages *pages, const wsh_memory_version *version);
void wsh_pages_release(wsh_pages *pages, wsh_memory_version *version);

// Whether the host has changed memory since its edits were noted, so that no version can be trusted.
bool wsh_pages_are_stale(const wsh_pages *pages);
void wsh_pages_note_edits(wsh_pages *pages);

// Makes memory as it is now the original. Every version must have been released.
void wsh_pages_clear(wsh_pages *pages);

#endif
