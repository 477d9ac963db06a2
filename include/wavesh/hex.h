// Machine code as people paste it:
//   [0x00,0x48,0x0f,0xcc]     cc0f4800 10020501     0xcc0f4800, 0x10020501     00480fcc01050210     \x00\x48
// and whole lines from llvm-mc -show-encoding, llvm-objdump, Mesa and xxd.
// A token of eight digits is a dword; a shorter or longer one is bytes in memory order.
#ifndef WAVESH_HEX_H
#define WAVESH_HEX_H

#include <wavesh/diag.h>

typedef struct wsh_hex_reading {
    size_t size;                // of the bytes
    bool has_dwords, has_bytes; // which kinds of token there were
    bool from_listing;          // the code was in the comment of a line that also has the instruction's text
    bool has_address;
    uint64_t address; // of the first byte, where a listing gives it

    // After a failure, the line that the diagnostic's span is in. It counts from 1, and is not terminated.
    unsigned line;
    const char *line_text;
    size_t line_length;
} wsh_hex_reading;

// Reads any number of lines, skipping comments and a listing's headings, labels and directives other than
// a .long of whole dwords. `bytes` must have room for `length / 2` bytes.
WSH_API wsh_status wsh_hex_read(const char *text, size_t length, uint8_t *bytes, wsh_hex_reading *reading,
                                wsh_diag *diag);

// Turns one reading into the other: dwords as bytes in memory order, and bytes as dwords.
WSH_API void wsh_hex_swap(uint8_t *bytes, size_t size);

#endif
