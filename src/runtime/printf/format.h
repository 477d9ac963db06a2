// printf's formats, for kernels. A kernel's format is taken apart here, and the host's printf sees only
// conversions that have been put together from checked pieces.
#ifndef WSH_RUNTIME_PRINTF_FORMAT_H
#define WSH_RUNTIME_PRINTF_FORMAT_H

#include "base/containers.h"

typedef struct wsh_printf_arguments {
    wsh_word bytes;
    // OpenCL's metadata gives the size of each. Without that, as in HIP, each takes 8 bytes, and a string as
    // many times 8 as it needs.
    const uint32_t *sizes;
    size_t size_count;
} wsh_printf_arguments;

enum { WSH_MAX_PRINTF_TEXT = 1 << 20 }; // a call's text ends soon after this

// Takes a string that is padded to 8 bytes off the front.
wsh_word wsh_take_padded_string(wsh_word *bytes);

// Adds to `text`. A conversion that means nothing, or has no argument left, is copied as it is written.
// Returns false when memory is short.
bool wsh_format_printf(wsh_chars *text, wsh_word format, wsh_printf_arguments arguments);

#endif
