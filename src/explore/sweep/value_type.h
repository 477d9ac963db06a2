// The type that an instruction takes a register for, as its elements.
#ifndef WSH_EXPLORE_SWEEP_VALUE_TYPE_H
#define WSH_EXPLORE_SWEEP_VALUE_TYPE_H

#include "explore/bulk.h"
#include "fp/format.h"

// The letters that NumPy has for them.
typedef enum wsh_element_kind {
    WSH_PLAIN_BITS = 0,
    WSH_FLOAT_ELEMENT = 'f',
    WSH_SIGNED_ELEMENT = 'i',
    WSH_UNSIGNED_ELEMENT = 'u',
} wsh_element_kind;

typedef struct wsh_value_type {
    wsh_element_kind kind;
    unsigned width, count; // of the elements; both 0 for a name that is no type of number, such as "mask"
    const wsh_fp_format *format;
} wsh_value_type;

// "f32", "u16x2", "fp8x4". The target may be null.
wsh_value_type wsh_value_type_of(const wsh_target *target, const char *name);

// A register in the columns of a block.
typedef struct wsh_register_column {
    wsh_bulk_column *words;
    unsigned dwords, width;
    wsh_value_type type;
} wsh_register_column;

// `width` bits of it from `low` up, which are at most 64.
WSH_INLINE uint64_t wsh_bits_at(const wsh_register_column *column, size_t point, unsigned low,
                                unsigned width) {
    uint64_t bits = column->words[low / 32][point];
    if (low % 32 + width > 32) bits |= (uint64_t)column->words[low / 32 + 1][point] << 32;
    return wsh_extract(bits, low % 32, width);
}

#endif
