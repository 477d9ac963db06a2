// The containers that an assembly needs: growing lists, memory that is freed all at once, and names.
#ifndef WSH_ASM_SOURCE_STORE_H
#define WSH_ASM_SOURCE_STORE_H

#include "asm/source/scan.h"

#define WSH_LIST(type)                                                                                       \
    struct {                                                                                                 \
        type *items;                                                                                         \
        size_t count, capacity;                                                                              \
    }

// Both are false when memory is short. Release a list with free(list.items).
#define WSH_RESERVE(list, more)                                                                              \
    ((list).count + (more) < (list).capacity ||                                                              \
     ((list).items = wsh_grow((list).items, &(list).capacity, (list).count + (more), sizeof *(list).items),  \
      (list).count + (more) < (list).capacity))
#define WSH_PUSH(list, ...) (WSH_RESERVE(list, 1) && ((list).items[(list).count++] = (__VA_ARGS__), true))

// Makes room for more than `count` items. If it cannot, it returns `items` and leaves `capacity` alone.
void *wsh_grow(void *items, size_t *capacity, size_t count, size_t item_size);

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
