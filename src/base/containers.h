// Growing lists, memory that is freed all at once, and maps from names.
#ifndef WSH_BASE_CONTAINERS_H
#define WSH_BASE_CONTAINERS_H

#include "base/word.h"

#define WSH_LIST(type)                                                                                       \
    struct {                                                                                                 \
        type *items;                                                                                         \
        size_t count, capacity;                                                                              \
    }

// The first two are false when memory is short.
#define WSH_RESERVE(list, more)                                                                              \
    wsh_reserve((void *)&(list).items, &(list).capacity, (list).count + (more), sizeof *(list).items)
#define WSH_PUSH(list, ...)                                                                                  \
    (WSH_RESERVE(list, 1) &&                                                                                 \
     wsh_append((void *)(list).items, &(list).count,                                                         \
                (const void *)(__typeof__ (*(list).items)[]){__VA_ARGS__}, sizeof *(list).items))
#define WSH_RELEASE(list) free((void *)(list).items)

// Each makes room for more than `count` items. `items_pointer` is the address of the pointer to them.
bool wsh_grow(void *items_pointer, size_t *capacity, size_t count, size_t item_size);

WSH_INLINE bool wsh_reserve(void *items_pointer, size_t *capacity, size_t count, size_t item_size) {
    return count < *capacity || wsh_grow(items_pointer, capacity, count, item_size);
}

WSH_INLINE bool wsh_append(void *items, size_t *count, const void *item, size_t item_size) {
    memcpy((char *)items + (*count)++ * item_size, item, item_size);
    return true;
}

typedef WSH_LIST(char) wsh_chars;

bool wsh_chars_add(wsh_chars *chars, wsh_word word);

typedef struct wsh_arena {
    struct wsh_arena_block *blocks;
    char *next;
    size_t room;
} wsh_arena;

// Zeroed memory, and terminated copies. Each is null when memory is short.
void *wsh_arena_take(wsh_arena *arena, size_t size);
void *wsh_arena_copy(wsh_arena *arena, const void *bytes, size_t size);
void wsh_arena_free(wsh_arena *arena);

typedef struct wsh_name_entry {
    wsh_word name; // terminated
    void *value;
} wsh_name_entry;

typedef struct wsh_name_map {
    wsh_name_entry *entries; // release with free()
    size_t count, capacity;
} wsh_name_map;

void *wsh_name_map_get(const wsh_name_map *map, wsh_word name);

// The entry for `name`, with a null value if it is new. It moves at the next call. Null when memory is short.
wsh_name_entry *wsh_name_map_enter(wsh_name_map *map, wsh_word name, wsh_arena *arena);

#endif
