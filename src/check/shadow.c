// Growing a shadow.
#include "check/shadow.h"

#include <stdlib.h>
#include <string.h>

bool wsh_shadow_grow(wsh_shadow *shadow, size_t size) {
    if (size > shadow->capacity) {
        size_t capacity = WSH_MAX(size, 2 * shadow->capacity);
        void *data = realloc(shadow->data, capacity);
        if (!data) return false;
        shadow->data = data;
        shadow->capacity = capacity;
    }
    memset((char *)shadow->data + shadow->used, 0, size - shadow->used);
    shadow->used = size;
    return true;
}
