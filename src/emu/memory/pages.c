// Copying pages before they are first written, and again for each version: see pages.h.
#include "emu/memory/pages.h"

#include <stdlib.h>

struct wsh_page {
    size_t users;
    uint8_t bytes[WSH_PAGE_SIZE];
};

typedef struct wsh_written_page {
    wsh_buffer *buffer;
    uint64_t offset;
    size_t size; // less than a page at the end of a buffer
    wsh_page *original;
    wsh_page *latest; // the copy that was last saved or restored, while it lasts
    bool is_dirty;    // the buffer may no longer equal that
} written_page;

static uint8_t *live_bytes(const written_page *page) { return page->buffer->bytes + page->offset; }

static wsh_page *copy_of(const written_page *page) {
    wsh_page *copy = malloc(sizeof *copy);
    if (!copy) return NULL;
    copy->users = 0;
    memcpy(copy->bytes, live_bytes(page), page->size);
    return copy;
}

static bool holds(const written_page *page, const wsh_page *copy) {
    if (copy == page->latest && !page->is_dirty) return true;
    return memcmp(live_bytes(page), copy->bytes, page->size) == 0;
}

static wsh_page *page_in(const wsh_pages *pages, const wsh_version *version, size_t index) {
    return index < version->count ? version->pages[index] : pages->written.items[index].original;
}

// Null when memory is short.
static uint32_t *places_of(wsh_pages *pages, wsh_buffer *buffer) {
    for (size_t i = 0; i < pages->buffers.count; i++)
        if (pages->buffers.items[i].buffer == buffer) return pages->buffers.items[i].places;
    uint32_t *places = calloc(buffer->size / WSH_PAGE_SIZE + 1, sizeof *places);
    if (places && WSH_PUSH(pages->buffers, {buffer, buffer->address, places})) return places;
    free(places);
    return NULL;
}

static bool keep_original(wsh_pages *pages, wsh_buffer *buffer, uint64_t offset) {
    written_page page = {buffer, offset, .size = WSH_MIN(buffer->size - offset, WSH_PAGE_SIZE)};
    if (!WSH_RESERVE(pages->written, 1)) return false;
    page.latest = page.original = copy_of(&page);
    if (!page.original) return false;
    pages->written.items[pages->written.count++] = page;
    pages->original_size += sizeof(wsh_page);
    return true;
}

bool wsh_pages_will_write(wsh_pages *pages, wsh_buffer *buffer, uint64_t offset, uint64_t size) {
    uint32_t *places = places_of(pages, buffer);
    if (!places) return false;
    for (uint64_t number = offset / WSH_PAGE_SIZE; number * WSH_PAGE_SIZE < offset + size; number++) {
        if (!places[number]) {
            if (!keep_original(pages, buffer, number * WSH_PAGE_SIZE)) return false;
            places[number] = pages->written.count;
        }
        pages->written.items[places[number] - 1].is_dirty = true;
    }
    return true;
}

void wsh_pages_doubt(wsh_pages *pages) {
    for (size_t i = 0; i < pages->written.count; i++) pages->written.items[i].is_dirty = true;
}

size_t wsh_pages_cost(const wsh_pages *pages) {
    size_t cost = pages->written.count * sizeof(wsh_page *);
    for (size_t i = 0; i < pages->written.count; i++) {
        const written_page *page = &pages->written.items[i];
        if (page->is_dirty || !page->latest) cost += sizeof(wsh_page);
    }
    return cost;
}

size_t wsh_pages_full_cost(const wsh_pages *pages) {
    return pages->written.count * (sizeof(wsh_page *) + sizeof(wsh_page));
}

size_t wsh_pages_distance(const wsh_pages *pages, const wsh_version *version) {
    size_t distance = 0;
    for (size_t i = 0; i < pages->written.count; i++) {
        const written_page *page = &pages->written.items[i];
        if (page->is_dirty || page->latest != page_in(pages, version, i)) distance += page->size;
    }
    return distance;
}

bool wsh_pages_save(wsh_pages *pages, wsh_version *version) {
    *version = (wsh_version){.pages = (wsh_page **)calloc(pages->written.count + 1, sizeof(wsh_page *))};
    for (size_t i = 0; version->pages && i < pages->written.count; i++) {
        written_page *page = &pages->written.items[i];
        if (!page->latest || !holds(page, page->latest)) {
            page->latest = copy_of(page);
            if (!page->latest) {
                wsh_pages_release(pages, version);
                return false;
            }
            pages->size += sizeof(wsh_page);
        }
        page->is_dirty = false;
        page->latest->users++;
        version->pages[version->count++] = page->latest;
        pages->size += sizeof(wsh_page *);
    }
    return version->pages;
}

void wsh_pages_release(wsh_pages *pages, wsh_version *version) {
    for (size_t i = 0; i < version->count; i++) {
        written_page *page = &pages->written.items[i];
        wsh_page *copy = version->pages[i];
        pages->size -= sizeof(wsh_page *);
        if (--copy->users || copy == page->original) continue;
        if (page->latest == copy) page->latest = NULL;
        pages->size -= sizeof *copy;
        free(copy);
    }
    free((void *)version->pages);
    *version = (wsh_version){0};
}

void wsh_pages_restore(wsh_pages *pages, const wsh_version *version, wsh_write_listener listener) {
    for (size_t i = 0; i < pages->written.count; i++) {
        written_page *page = &pages->written.items[i];
        wsh_page *wanted = page_in(pages, version, i);
        if (!holds(page, wanted)) {
            if (listener.will_write)
                listener.will_write(listener.context, page->buffer, page->offset, page->size);
            memcpy(live_bytes(page), wanted->bytes, page->size);
        }
        page->latest = wanted;
        page->is_dirty = false;
    }
}

bool wsh_pages_next_apart(const wsh_pages *pages, const wsh_version *earlier, const wsh_version *later,
                          size_t *cursor, wsh_page_pair *pair) {
    while (*cursor < pages->written.count) {
        size_t index = (*cursor)++;
        const wsh_page *first = page_in(pages, earlier, index), *second = page_in(pages, later, index);
        if (first == second) continue;
        const written_page *page = &pages->written.items[index];
        *pair =
            (wsh_page_pair){page->buffer->address + page->offset, page->size, first->bytes, second->bytes};
        return true;
    }
    return false;
}

void wsh_pages_clear(wsh_pages *pages) {
    for (size_t i = 0; i < pages->written.count; i++) free(pages->written.items[i].original);
    for (size_t i = 0; i < pages->buffers.count; i++) free(pages->buffers.items[i].places);
    WSH_RELEASE(pages->written);
    WSH_RELEASE(pages->buffers);
    *pages = (wsh_pages){0};
}
