// Machine code as people paste it:
//   [0x00,0x48,0x0f,0xcc]     cc0f4800 10020501     0xcc0f4800, 0x10020501     00480fcc01050210     \x00\x48
// listings from llvm-mc -show-encoding, llvm-objdump and Mesa, and dumps from gdb's x, od, hexdump, xxd,
// readelf -x and objdump. Outside a dump, a token of eight digits is a dword; a shorter or longer one is
// bytes in memory order.
#ifndef WAVESH_HEX_H
#define WAVESH_HEX_H

#include <wavesh/diag.h>

typedef struct wsh_hex_reading {
    size_t size;                // of the bytes
    bool has_dwords, has_bytes; // there were little-endian numbers; there were bytes in memory order
    bool is_order_unknown;      // it may be from xxd -g4 or from xxd -e
    bool from_listing;          // the code was in the comment of a line that also has the instruction's text
    bool has_address;
    uint64_t address; // of the first byte, where a listing gives it

    // After a failure, the line that the diagnostic's span is in. It counts from 1, and is not terminated.
    unsigned line;
    const char *line_text;
    size_t line_length;
} wsh_hex_reading;

typedef struct wsh_hex wsh_hex;

// Reads any number of lines, skipping comments, headings and directives other than a .long of whole dwords.
// Lines that a dump folds into *, ... or "(then repeated N times)" are put back. Returns null on failure.
WSH_API wsh_hex *wsh_hex_new(const char *text, size_t length, wsh_hex_reading *reading, wsh_diag *diag);
WSH_API void wsh_hex_free(wsh_hex *hex);

// All the runs, one after another.
WSH_API const uint8_t *wsh_hex_bytes(const wsh_hex *hex);

// Bytes at consecutive addresses. A gap or a section starts another run, and text without addresses starts at
// 0.
typedef struct wsh_hex_run {
    uint64_t address;
    size_t offset, size; // in the bytes
    const char *section; // the one that it starts, if the text names it; or null
} wsh_hex_run;

WSH_API bool wsh_hex_run_at(const wsh_hex *hex, size_t index, wsh_hex_run *run);

typedef struct wsh_hex_label {
    const char *name;
    size_t offset; // in the bytes
} wsh_hex_label;

WSH_API bool wsh_hex_label_at(const wsh_hex *hex, size_t index, wsh_hex_label *label);

// Only the bytes, into room for `length / 2`. Fails with WSH_LIMIT if folded lines need more.
WSH_API wsh_status wsh_hex_read(const char *text, size_t length, uint8_t *bytes, wsh_hex_reading *reading,
                                wsh_diag *diag);

// Turns one reading into the other: dwords as bytes in memory order, and bytes as dwords.
WSH_API void wsh_hex_swap(uint8_t *bytes, size_t size);

#endif
