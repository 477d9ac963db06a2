// What a search needs to know about a type: its elements, and its values worth trying first.
#ifndef WSH_EXPLORE_EDGES_H
#define WSH_EXPLORE_EDGES_H

#include "fp/format.h"

#include <wavesh/explore.h>

typedef struct wsh_packing {
    unsigned element_bits, elements;
    const wsh_fp_format *format; // null for integers and plain bits
} wsh_packing;

// A mask is one bit. Tuples, and names that are no type, are taken a word at a time.
wsh_packing wsh_packing_of(const char *type);

uint64_t wsh_infinity_bits(const wsh_fp_format *format);

// A value from the random `bits`: uniform, or with exponents and magnitudes near enough to each other's that
// sums cancel and comparisons tie.
uint64_t wsh_draw_value(wsh_packing packing, uint64_t bits, bool moderate);

#endif
