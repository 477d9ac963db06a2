// How the library reports a failure or a warning: where, what, and what would work.
#ifndef WAVESH_DIAG_H
#define WAVESH_DIAG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define WSH_API extern "C" __attribute__((visibility("default")))
#else
#define WSH_API __attribute__((visibility("default")))
#endif

typedef enum wsh_status {
    WSH_OK,
    WSH_BAD_INPUT,    // text, bytes or an argument that has no meaning
    WSH_ILLEGAL,      // it fits the bits, but breaks a rule of the target
    WSH_NOT_EMULATED, // wavesh does not execute this instruction; nothing was changed
    WSH_FAULT,        // the program did something that it cannot go on from
    WSH_LIMIT,        // a stated limit was passed
    WSH_INTERRUPTED,  // the caller asked to stop
    WSH_NO_MEMORY,
    WSH_IO,
} wsh_status;

// A range of bytes in one line of the caller's text. Its length is 0 when there is nothing to point at.
typedef struct wsh_span {
    uint32_t offset, length;
} wsh_span;

typedef struct wsh_diag {
    wsh_status status; // WSH_OK in a warning about something that is allowed
    wsh_span span;
    char message[256];
    char note[256]; // what would work; may be empty
    uint64_t code;  // in the assembler's warnings, equal for one rule about one operand; else 0
} wsh_diag;

// Receives each finding of a function that may have several.
typedef struct wsh_reporter {
    void (*report)(void *context, const wsh_diag *diag);
    void *context;
} wsh_reporter;

// For a note that suggests a name: the fewest insertions, deletions, replacements and swaps of neighbours
// that turn `word` into `name`. A word of more than 63 bytes counts as having nothing in common with any
// name.
WSH_API size_t wsh_edit_distance(const char *word, size_t length, const char *name, size_t name_length);

#endif
