// Small blocks are cut from one fixed region, and reused through a list for each size. What does not fit
// there is malloc's, so the region bounds the waste.
#include "cli/heap.h"

#include "base/bits.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

enum { GRAIN = _Alignof(max_align_t), LARGEST = 1024, REGION_BYTES = 2 << 20 };

typedef struct free_block {
    struct free_block *next;
} free_block;

typedef struct heap {
    free_block *lists[LARGEST / GRAIN + 1];
    size_t used;
    _Alignas(GRAIN) char region[REGION_BYTES];
} heap;

static size_t grains_in(size_t size) { return (size + GRAIN - 1) / GRAIN; }

WSH_INLINE void *take(heap *self, size_t size) {
    if (size > LARGEST) return malloc(size);
    const size_t grains = grains_in(size);
    free_block *block = self->lists[grains];
    if (block) {
        self->lists[grains] = block->next;
        return block;
    }
    if (self->used + grains * GRAIN > REGION_BYTES) return malloc(size);
    void *fresh = self->region + self->used;
    self->used += grains * GRAIN;
    return fresh;
}

static void give_back(heap *self, free_block *block, size_t size) {
    block->next = self->lists[grains_in(size)];
    self->lists[grains_in(size)] = block;
}

__attribute__((noinline)) static void *resize(heap *self, void *block, size_t old_size, size_t size) {
    void *moved = take(self, size);
    if (!moved) return NULL;
    memcpy(moved, block, WSH_MIN(old_size, size));
    give_back(self, block, old_size);
    return moved;
}

static void *allocate(void *context, void *block, size_t old_size, size_t size) {
    heap *self = context;
    if (!block) return size ? take(self, size) : NULL;
    const bool is_ours = (uintptr_t)block - (uintptr_t)self->region < REGION_BYTES;
    if (size) return is_ours ? resize(self, block, old_size, size) : realloc(block, size);
    if (is_ours)
        give_back(self, block, old_size);
    else
        free(block);
    return NULL;
}

void wsh_use_quick_heap(lua_State *L) {
    static heap the_heap;
#ifdef __SANITIZE_ADDRESS__
    return; // the sanitizer can guard only what malloc gives
#endif
    lua_setallocf(L, allocate, &the_heap);
}
