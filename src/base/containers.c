#include "base/containers.h"

#include <stdalign.h>
#include <stdlib.h>

bool wsh_grow(void *items_pointer, size_t *capacity, size_t count, size_t item_size) {
    size_t wanted = count + count / 2 + 16;
    void *items;
    memcpy((void *)&items, items_pointer, sizeof items);
    void *grown = realloc(items, wanted * item_size);
    if (!grown) return false;
    memcpy(items_pointer, (void *)&grown, sizeof grown);
    *capacity = wanted;
    return true;
}

bool wsh_chars_add(wsh_chars *chars, wsh_word word) {
    if (!WSH_RESERVE(*chars, word.length)) return false;
    if (word.length) memcpy(chars->items + chars->count, word.text, word.length);
    chars->count += word.length;
    return true;
}

struct wsh_arena_block {
    struct wsh_arena_block *next;
    alignas(uint64_t) char bytes[];
};

void *wsh_arena_take(wsh_arena *arena, size_t size) {
    enum { BLOCK_SIZE = 1 << 15 };
    size = (size / sizeof(uint64_t) + 1) * sizeof(uint64_t); // with room for a terminator
    if (size > arena->room) {
        size_t room = WSH_MAX(size, BLOCK_SIZE);
        struct wsh_arena_block *block = calloc(1, sizeof *block + room);
        if (!block) return NULL;
        block->next = arena->blocks;
        *arena = (wsh_arena){block, block->bytes, room};
    }
    arena->room -= size;
    arena->next += size;
    return arena->next - size;
}

void *wsh_arena_copy(wsh_arena *arena, const void *bytes, size_t size) {
    void *copy = wsh_arena_take(arena, size);
    if (copy && size) memcpy(copy, bytes, size);
    return copy;
}

void wsh_arena_free(wsh_arena *arena) {
    while (arena->blocks) {
        struct wsh_arena_block *block = arena->blocks;
        arena->blocks = block->next;
        free(block);
    }
}

// Open addressing on the FNV-1a hash. The capacity is a power of two, and at most half is used.
static wsh_name_entry *find_entry(const wsh_name_map *map, wsh_word name) {
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < name.length; i++) hash = (hash ^ (uint8_t)name.text[i]) * UINT64_C(0x100000001b3);
    for (size_t index = hash ^ hash >> 32;; index++) {
        wsh_name_entry *entry = &map->entries[index & (map->capacity - 1)];
        if (!entry->name.text || wsh_words_equal(entry->name, name)) return entry;
    }
}

void *wsh_name_map_get(const wsh_name_map *map, wsh_word name) {
    return map->count ? find_entry(map, name)->value : NULL;
}

static bool grow_map(wsh_name_map *map) {
    size_t capacity = map->capacity ? 2 * map->capacity : 16;
    wsh_name_map grown = {calloc(capacity, sizeof *grown.entries), map->count, capacity};
    if (!grown.entries) return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->entries[i].name.text) *find_entry(&grown, map->entries[i].name) = map->entries[i];
    free(map->entries);
    *map = grown;
    return true;
}

wsh_name_entry *wsh_name_map_enter(wsh_name_map *map, wsh_word name, wsh_arena *arena) {
    if (2 * map->count >= map->capacity && !grow_map(map)) return NULL;
    wsh_name_entry *entry = find_entry(map, name);
    if (entry->name.text) return entry;
    entry->name = (wsh_word){wsh_arena_copy(arena, name.text, name.length), name.length};
    if (!entry->name.text) return NULL;
    map->count++;
    return entry;
}
