// The formats of buffer elements, and converting between an element and registers.
#ifndef WSH_EMU_MEMORY_FORMAT_H
#define WSH_EMU_MEMORY_FORMAT_H

#include "isa/isa.h"

// In the numbering of the NFMT field.
typedef enum wsh_buffer_number {
    WSH_UNORM,
    WSH_SNORM,
    WSH_USCALED,
    WSH_SSCALED,
    WSH_UINT,
    WSH_SINT,
    WSH_NUMBER_RESERVED,
    WSH_FLOAT,
} wsh_buffer_number;

typedef struct wsh_buffer_format {
    uint8_t widths[4]; // of each component in bits, from the lowest; zeros where the format is invalid
    wsh_buffer_number number;
    uint8_t selects[4]; // what each register gets: 0, 1, or a component from 4 on
} wsh_buffer_format;

// For the value of an instruction's format field. It selects the components in order.
wsh_buffer_format wsh_format_numbered(const wsh_target *target, unsigned number);

unsigned wsh_format_size(const wsh_buffer_format *format);

// Why the format cannot be loaded or stored ("is invalid"), or null.
const char *wsh_format_obstacle(const wsh_buffer_format *format, bool storing);

// Where the manuals are silent about a store.
enum {
    WSH_PACK_CLAMPS = 1 << 0, // a value is outside the format's range
    WSH_PACK_FILLS = 1 << 1,  // a component has no value, and gets 0
};

// Each converts in place, between an element's bytes and a value for each component: 32 bits, or 16 if
// `narrow`. Packing takes the first `count` values, and returns the guesses that it has used.
void wsh_format_unpack(const wsh_buffer_format *format, bool narrow, uint32_t dwords[4]);
unsigned wsh_format_pack(const wsh_buffer_format *format, bool narrow, unsigned count, uint32_t dwords[4]);

#endif
