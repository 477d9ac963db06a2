// The two kinds of compression that offload bundles and ELF sections use.
#ifndef WSH_LOADER_UNPACK_H
#define WSH_LOADER_UNPACK_H

#include <stdbool.h>
#include <stddef.h>
#include <zlib.h>
#include <zstd.h>

// Numbered as in a bundle's header. ELF's ch_type is one more.
typedef enum wsh_compression { WSH_ZLIB, WSH_ZSTD } wsh_compression;

// Returns how many packed bytes it took, or 0 unless they unpack to exactly `size` bytes.
static inline size_t wsh_unpack(wsh_compression method, const void *packed, size_t packed_size, void *bytes,
                                size_t size) {
    if (method == WSH_ZSTD)
        return ZSTD_decompress(bytes, size, packed, packed_size) == size ? packed_size : 0;
    uLong length = size, taken = packed_size;
    return method == WSH_ZLIB && uncompress2(bytes, &length, packed, &taken) == Z_OK && length == size ? taken
                                                                                                       : 0;
}

#endif
