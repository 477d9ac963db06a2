// The two kinds of compression that offload bundles and ELF sections use.
#ifndef WSH_LOADER_UNPACK_H
#define WSH_LOADER_UNPACK_H

#include <stdbool.h>
#include <stddef.h>
#include <zlib.h>
#include <zstd.h>

// Numbered as in a bundle's header. ELF's ch_type is one more.
typedef enum wsh_compression { WSH_ZLIB, WSH_ZSTD } wsh_compression;

// Whether `packed` unpacks to exactly `size` bytes.
static inline bool wsh_unpack(wsh_compression method, const void *packed, size_t packed_size, void *bytes,
                              size_t size) {
    if (method == WSH_ZSTD) return ZSTD_decompress(bytes, size, packed, packed_size) == size;
    uLongf length = size;
    return method == WSH_ZLIB && uncompress(bytes, &length, packed, packed_size) == Z_OK && length == size;
}

#endif
