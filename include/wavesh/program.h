// Whole programs: a source file to a linked image, and machine code to a listing.
#ifndef WAVESH_PROGRAM_H
#define WAVESH_PROGRAM_H

#include <wavesh/inst.h>

typedef struct wsh_program wsh_program;

enum {
    WSH_MAX_SOURCE_SIZE = 1 << 29,    // bytes in a source file and all that it includes
    WSH_MAX_SOURCE_LINE = 1 << 24,    // bytes in a line
    WSH_MAX_PROGRAM_SIZE = 1 << 28,   // bytes in all sections
    WSH_MAX_SOURCE_DEPTH = 100,       // macros, repetitions and includes within one another
    WSH_MAX_EXPANDED_LINES = 1 << 23, // lines that all macros and repetitions give
    WSH_MAX_EXPANDED_SIZE = 1 << 27,  // bytes in those lines
    WSH_MAX_NESTED_CALLS = 1 << 17,   // macro calls that one call leads to
};

// Receives text in pieces of some kilobytes.
typedef struct wsh_writer {
    void (*write)(void *context, const char *text, size_t length);
    void *context;
} wsh_writer;

// An error or a warning in a source file. Lines and columns count from 1.
typedef struct wsh_finding {
    bool is_error;
    wsh_diag diag; // its span is in `text`
    const char *file;
    unsigned line, column;
    const char *text; // the line, with a macro's arguments filled in; not terminated
    size_t text_length;
    const char *call_file; // where the outermost macro was called; null outside macros
    unsigned call_line;
} wsh_finding;

// All zeros is a strict assembly of a file that names its own target.
typedef struct wsh_assembly_options {
    const wsh_target *target;   // null leaves it to .amdgcn_target
    bool wave_size_from_source; // .amdhsa_wavefront_size32 overrides the wave size of `target`
    wsh_strictness strictness;
    const char *file; // the source's path, for findings, lines and .include
    uint64_t base;    // the address of the image; a multiple of every alignment in it

    // .include and .incbin look beside the including file, in the current folder, then in this
    // null-terminated list, which may be null.
    const char *const *include_folders;
    bool forbid_files;

    void (*report)(void *context, const wsh_finding *finding); // may be null
    void *context;
    wsh_writer listing; // if set, gets what llvm-mc -show-encoding prints, for each line that has no error

    // Symbols to define before the first line, each as "NAME=VALUE", like llvm-mc's --defsym. The value is an
    // integer expression, and the source cannot change it. The list ends with a null, and may be null.
    const char *const *defsyms;
    wsh_writer included; // if set, gets the path of each file that .include or .incbin reads
} wsh_assembly_options;

// Returns null if there is any error; `diag` then holds the first, as "FILE:LINE:COLUMN: message".
WSH_API wsh_program *wsh_assemble(const char *source, size_t size, const wsh_assembly_options *options,
                                  wsh_diag *diag);
WSH_API void wsh_program_free(wsh_program *program);

WSH_API const wsh_target *wsh_program_target(const wsh_program *program);

// The sections that a loader needs, code first, with every reference resolved. A symbol that the file leaves
// to another has the address 0, and a warning.
WSH_API const uint8_t *wsh_program_image(const wsh_program *program, size_t *size);

// How much of the image the code needs: its own sections, or everything if it refers to data.
WSH_API size_t wsh_program_code_size(const wsh_program *program);

// The text of the .amdgpu_metadata block, which is YAML; null without one. `line` gets its first line's
// number.
WSH_API const char *wsh_program_metadata(const wsh_program *program, unsigned *line);

// Addresses below include the base. Each `_at` function returns false past the last.

typedef struct wsh_program_section {
    const char *name;
    uint64_t address, size;
    bool is_code, is_writable;
} wsh_program_section;

WSH_API bool wsh_program_section_at(const wsh_program *program, size_t index, wsh_program_section *section);

typedef struct wsh_program_label {
    const char *name;
    uint64_t address, size;      // the size is from .size
    bool is_function, is_object; // from .type
} wsh_program_label;

// The named labels, .L ones too, in the order of the source. A kernel NAME has an object NAME.kd: its
// descriptor.
WSH_API bool wsh_program_label_at(const wsh_program *program, size_t index, wsh_program_label *label);

typedef struct wsh_program_line {
    uint64_t address;
    const char *file;
    unsigned number; // for an instruction from a macro, the line of the outermost call
} wsh_program_line;

// One for each instruction, in the order of the source.
WSH_API bool wsh_program_line_at(const wsh_program *program, size_t index, wsh_program_line *line);

typedef struct wsh_disassembly_options {
    uint64_t address;                // of the first byte
    const wsh_program_label *labels; // in address order; only names and addresses are read
    size_t label_count;
    bool lossless; // print as data whatever would not assemble to the same bytes again
} wsh_disassembly_options;

// Writes a line for each instruction, with its address and words in a comment, and .long or .byte for what
// does not decode. Returns how many such lines of data there were.
WSH_API size_t wsh_disassemble(const wsh_target *target, const void *bytes, size_t size,
                               const wsh_disassembly_options *options, wsh_writer output);

#endif
