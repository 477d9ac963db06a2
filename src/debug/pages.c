// Copying pages before they are first written, and again for each version: see pages.h.
#include "debug/pages.h"

#include "emu/memory/memory.h"

#include <stdlib.h>

enum { PAGE_SIZE = 4096 };

struct wsh_page {
    size_t users;
    uint8_t bytes[PAGE_SIZE];
};

typedef struct written_page {
    uint8_t *live; // in its buffer
    size_t size;   // less than a page at the end of a buffer
    wsh_page *original;
    wsh_page *current; // the copy that `live` still equals, if any
} written_page;

static size_t count_of(const wsh_pages *pages) { return pages->written.used / sizeof(written_page); }

static wsh_page *copy_of(const written_page *page) {
    wsh_page *copy = malloc(sizeof *copy);
    if (!copy) return NULL;
    copy->users = 0;
    memcpy(copy->bytes, page->live, page->size);
    return copy;
}

// For each page of a buffer, its place in `written` counted from 1; or null when memory is short.
static uint32_t *places_of(wsh_pages *pages, const wsh_buffer *buffer) {
    size_t slot = buffer->address >> WSH_BUFFER_SLOT_BITS;
    uint32_t **by_slot = (uint32_t **)wsh_shadow_reach(&pages->by_slot, (slot + 1) * sizeof(uint32_t *));
    if (!by_slot) return NULL;
    if (!by_slot[slot]) by_slot[slot] = calloc(buffer->size / PAGE_SIZE + 1, sizeof(uint32_t));
    return by_slot[slot];
}

static bool will_write_page(wsh_pages *pages, uint64_t address) {
    const wsh_buffer *buffer = wsh_buffer_near(pages->memory, address);
    uint32_t *places = places_of(pages, buffer);
    if (!places) return false;
    uint64_t offset = (address - buffer->address) / PAGE_SIZE * PAGE_SIZE;
    uint32_t *place = &places[offset / PAGE_SIZE];
    if (!*place) {
        written_page page = {.live = buffer->bytes + offset,
                             .size = WSH_MIN(buffer->size - offset, PAGE_SIZE)};
        size_t count = count_of(pages);
        page.original = copy_of(&page);
        written_page *all =
            page.original ? wsh_shadow_reach(&pages->written, (count + 1) * sizeof page) : NULL;
        if (!all) {
            free(page.original);
            return false;
        }
        all[count] = page;
        *place = count + 1;
        pages->original_size += sizeof(wsh_page);
    }
    ((written_page *)pages->written.data)[*place - 1].current = NULL;
    return true;
}

bool wsh_pages_will_write(wsh_pages *pages, const wsh_access *access) {
    uint64_t done = UINT64_MAX;
    WSH_EACH_BIT (lane, access->lanes) {
        uint64_t address = access->addresses[lane];
        for (uint64_t page = address / PAGE_SIZE; page <= (address + access->size - 1) / PAGE_SIZE; page++) {
            if (page != done && !will_write_page(pages, page * PAGE_SIZE)) return false;
            done = page;
        }
    }
    return true;
}

size_t wsh_pages_cost(const wsh_pages *pages) {
    const written_page *all = pages->written.data;
    size_t cost = count_of(pages) * sizeof(wsh_page *);
    for (size_t i = 0; i < count_of(pages); i++) cost += all[i].current ? 0 : sizeof(wsh_page);
    return cost;
}

size_t wsh_pages_full_cost(const wsh_pages *pages) {
    return count_of(pages) * (sizeof(wsh_page *) + sizeof(wsh_page));
}

bool wsh_pages_save(wsh_pages *pages, wsh_memory_version *version) {
    written_page *all = pages->written.data;
    *version = (wsh_memory_version){.pages = (wsh_page **)calloc(count_of(pages) + 1, sizeof(wsh_page *))};
    for (size_t i = 0; version->pages && i < count_of(pages); i++) {
        if (!all[i].current) {
            all[i].current = copy_of(&all[i]);
            if (!all[i].current) {
                wsh_pages_release(pages, version);
                return false;
            }
            pages->size += sizeof(wsh_page);
        }
        all[i].current->users++;
        version->pages[version->count++] = all[i].current;
        pages->size += sizeof(wsh_page *);
    }
    return version->pages;
}

void wsh_pages_restore(wsh_pages *pages, const wsh_memory_version *version) {
    written_page *all = pages->written.data;
    for (size_t i = 0; i < count_of(pages); i++) {
        wsh_page *wanted = i < version->count ? version->pages[i] : all[i].original;
        if (all[i].current != wanted) memcpy(all[i].live, wanted->bytes, all[i].size);
        all[i].current = wanted;
    }
}

void wsh_pages_release(wsh_pages *pages, wsh_memory_version *version) {
    written_page *all = pages->written.data;
    for (size_t i = 0; i < version->count; i++) {
        wsh_page *page = version->pages[i];
        pages->size -= sizeof(wsh_page *);
        if (--page->users || page == all[i].original) continue;
        if (all[i].current == page) all[i].current = NULL;
        pages->size -= sizeof *page;
        free(page);
    }
    free((void *)version->pages);
    *version = (wsh_memory_version){0};
}

static size_t count_buffers(const wsh_memory *memory) {
    size_t count = 0;
    for (size_t slot = 0; slot < memory->slot_count; slot++) count += memory->slots[slot] != NULL;
    return count;
}

// Freeing a buffer that the run has not written does no harm, and a garbage collector does it unasked.
bool wsh_pages_are_stale(const wsh_pages *pages) {
    const wsh_memory *memory = pages->memory;
    if (memory->edits == pages->edits) return false;
    size_t freed = pages->buffer_count - count_buffers(memory);
    if (memory->last_slot != pages->last_slot || memory->edits - pages->edits != freed) return true;
    uint32_t *const *by_slot = (uint32_t **)pages->by_slot.data;
    for (size_t slot = 0; slot < pages->by_slot.used / sizeof(uint32_t *); slot++)
        if (by_slot[slot] && !memory->slots[slot]) return true;
    return false;
}

void wsh_pages_note_edits(wsh_pages *pages) {
    if (pages->edits == pages->memory->edits) return;
    pages->edits = pages->memory->edits;
    pages->buffer_count = count_buffers(pages->memory);
    pages->last_slot = pages->memory->last_slot;
}

void wsh_pages_clear(wsh_pages *pages) {
    const written_page *all = pages->written.data;
    uint32_t **by_slot = (uint32_t **)pages->by_slot.data;
    for (size_t i = 0; i < count_of(pages); i++) free(all[i].original);
    for (size_t slot = 0; slot < pages->by_slot.used / sizeof(uint32_t *); slot++) free(by_slot[slot]);
    free(pages->written.data);
    free(pages->by_slot.data);
    *pages = (wsh_pages){.memory = pages->memory};
}
