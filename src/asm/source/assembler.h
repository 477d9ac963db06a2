// The state of one assembly, shared by the files of this folder.
//
// The source is read once. What cannot be computed yet (an instruction, a datum or a symbol that rests on a
// later label) is kept as a formula: its text, with each name in it bound to the symbol that it meant there.
// When the sections have been placed, the formulas are read again.
#ifndef WSH_ASM_SOURCE_ASSEMBLER_H
#define WSH_ASM_SOURCE_ASSEMBLER_H

#include "asm/expr.h"
#include "asm/parse.h"
#include "base/bytes.h"
#include "base/containers.h"

#include <wavesh/program.h>

typedef struct wsh_assembler wsh_assembler;
typedef struct wsh_definition wsh_definition;

typedef struct wsh_origin {
    const char *file;
    unsigned line;
} wsh_origin;

// A line of the source. A block comment may carry it over several lines of its file.
typedef struct wsh_source_line {
    wsh_word text;
    wsh_origin origin;
    wsh_origin call; // the outermost macro call; its file is null outside macros
} wsh_source_line;

// Text that is being read: a file, or the body of a macro or a repetition.
typedef struct wsh_source_input {
    wsh_word rest;
    wsh_origin origin; // of `rest`
    char newline;
} wsh_source_input;

typedef struct wsh_binding {
    wsh_definition *symbol;
    uint32_t offset; // of the name in its line
    bool was_late;
} wsh_binding;

typedef struct wsh_source_formula {
    const wsh_source_line *line;
    uint32_t start; // where in the line it begins
    uint32_t binding_count;
    wsh_binding bindings[];
} wsh_source_formula;

// One value of a symbol, or of an expression that has no name. Setting a symbol again makes a new definition
// if a formula holds the old one.
struct wsh_definition {
    const char *name;
    enum { WSH_UNDEFINED, WSH_LABEL, WSH_VARIABLE } kind;
    wsh_value value;
    const wsh_source_formula *formula; // while the value is unknown
    const wsh_definition *lacks;       // an undefined name that the formula rested on when it was last tried
    wsh_origin origin;                 // of a variable's assignment
    uint32_t unknown_at;               // the assembler's `progress` when the formula was last tried
    bool is_held, is_being_evaluated, was_missed;
    bool is_declared, is_function, is_object, is_from_options;
    wsh_definition *size, *got_slot;
};

typedef struct wsh_source_section {
    const char *name;
    uint32_t number; // from 1, as in a wsh_value
    wsh_chars bytes;
    uint64_t alignment, address;
    bool is_loaded, is_code, is_writable;
} wsh_source_section;

typedef struct wsh_position {
    uint32_t section, offset;
} wsh_position;

typedef struct wsh_placed_inst {
    const char *file;
    unsigned line, size;
    wsh_position position;
} wsh_placed_inst;

// Source text that the listing repeats: a label, a directive, or an instruction that names a label.
typedef struct wsh_echo {
    wsh_word text;
    uint32_t next_inst;
    enum { WSH_ECHO_LABEL, WSH_ECHO_DIRECTIVE, WSH_ECHO_BLOCK, WSH_ECHO_INST } kind;
} wsh_echo;

// Bytes to fill in at the end: an instruction's, or a datum's.
typedef struct wsh_fixup {
    const wsh_source_formula *formula;
    wsh_position position;
    uint8_t size;
    bool is_instruction;
} wsh_fixup;

struct wsh_program {
    const wsh_target *target;
    wsh_arena arena;
    WSH_LIST(wsh_source_section *) sections;
    WSH_LIST(wsh_program_section) placed_sections; // those in the image
    WSH_LIST(wsh_definition *) labels;
    WSH_LIST(wsh_placed_inst) insts;
    WSH_LIST(wsh_echo) echoes;
    uint8_t *image;
    size_t image_size, code_size;
    const char *metadata;
    unsigned metadata_line;
};

typedef struct wsh_condition {
    wsh_origin origin; // of its .if
    bool is_active, was_taken, has_else;
} wsh_condition;

// The repetitions around the current line.
typedef struct wsh_repetition {
    uint64_t rounds;   // their counts, multiplied
    size_t conditions; // how many were open where the innermost began
} wsh_repetition;

struct wsh_assembler {
    const wsh_assembly_options *options;
    wsh_program *program;
    unsigned wave_size;    // that the source asks for, or 0
    const char *target_id; // from .amdgcn_target; empty without it
    size_t error_count;
    wsh_diag first_error;
    bool must_stop, was_cut_short; // the latter unless by .end

    // Reading. Macros and includes hold lines, so they come back to wsh_assemble_line through this pointer.
    wsh_status (*assemble_line)(wsh_assembler *assembler, wsh_diag *diag);
    wsh_source_input *input;
    wsh_source_line line;
    const wsh_source_line *kept_line; // a lasting copy of `line`, once one is needed
    unsigned depth;
    size_t source_size, expanded_lines, expanded_size;
    WSH_LIST(wsh_condition) conditions;
    size_t outer_conditions; // those that were open when this input began

    // Macros.
    wsh_name_map macros;
    uint64_t macro_calls; // what \@ stands for
    unsigned open_expansions;
    struct {
        size_t nested_calls, earlier_errors;
    } outermost_call;
    wsh_repetition repetition;
    bool is_leaving_macro, has_alternate_macros;

    // Symbols.
    wsh_symbols resolver;
    wsh_name_map symbols;
    WSH_LIST(wsh_binding) bindings; // the names read since wsh_formula_begin
    bool read_late_value;
    struct wsh_replay *replay;
    uint32_t progress; // counts what could make a formula computable
    WSH_LIST(wsh_definition *) pending;
    WSH_LIST(wsh_fixup) fixups;
    WSH_LIST(wsh_definition *) got_symbols;
    uint16_t
        next_free[WSH_AGPR + 1]; // as in a scanner, since .amdgcn.next_free_vgpr and its kin were updated

    uint16_t next_free_in_kernel[WSH_AGPR + 1]; // since .amdgpu_hsa_kernel

    // Where a branch cannot span 0x3f words, it gets an s_nop after it and the source is read again. The list
    // has a flag for each fixup, and outlives a reading.
    wsh_chars *padded_fixups;
    bool must_read_again, has_warned;

    // Sections.
    wsh_name_map section_names;
    wsh_source_section *section, *previous_section;
    WSH_LIST(wsh_source_section *) section_stack;
    size_t total_size;
    bool is_laid_out, code_refers_to_data;

    WSH_LIST(struct wsh_kernel_block *) kernels;
};

// A directive gets the line after its name, and a `diag` that is never null. A null name ends a table.
typedef struct wsh_directive {
    const char *name;
    wsh_status (*run)(wsh_assembler *assembler, wsh_scanner *scanner, int variant, wsh_diag *diag);
    int variant;
} wsh_directive;

// These steer the reading, and leave no trace in the listing.
extern const wsh_directive wsh_condition_directives[], wsh_macro_directives[], wsh_input_directives[];

extern const wsh_directive wsh_symbol_directives[], wsh_section_directives[], wsh_data_directives[],
    wsh_amdgpu_directives[];

// Each of the files below calls only those before it.

// input.c

void wsh_report_error(wsh_assembler *assembler, const wsh_source_line *line, const wsh_diag *diag);
void wsh_report_warning(wsh_assembler *assembler, const wsh_source_line *line, const wsh_diag *diag);
wsh_status wsh_count_source(wsh_assembler *assembler, uint64_t size, wsh_diag *diag);
wsh_status wsh_input_of_file(wsh_word text, const char *file, wsh_source_input *input, wsh_diag *diag);
bool wsh_next_line(wsh_assembler *assembler, wsh_source_line *line);
wsh_scanner wsh_scan_line(wsh_assembler *assembler, const wsh_source_line *line);
wsh_scanner wsh_scan_kept(wsh_assembler *assembler, const wsh_source_line *line, size_t start);
const wsh_source_line *wsh_keep_line(wsh_assembler *assembler);

// The directives that close a kind of block, and those that open another within it.
typedef struct wsh_block_syntax {
    const char *closers[2], *openers[4];
} wsh_block_syntax;

// Takes the lines of the block that the current line opens, and its closer.
wsh_status wsh_take_block(wsh_assembler *assembler, const wsh_block_syntax *syntax, wsh_source_input *body,
                          wsh_diag *diag);

// Gives each line up to `closer` to `read`, and reports its errors.
typedef wsh_status wsh_line_reader(wsh_assembler *assembler, wsh_scanner *scanner, void *context,
                                   wsh_diag *diag);
wsh_status wsh_read_block(wsh_assembler *assembler, const char *closer, wsh_line_reader *read, void *context,
                          wsh_diag *diag);

// Adds a string in double quotes to `chars`, with its escapes resolved.
wsh_status wsh_scan_string(wsh_scanner *scanner, wsh_chars *chars, wsh_diag *diag);

// The same, as a terminated string that lasts as long as the program.
wsh_status wsh_scan_kept_string(wsh_assembler *assembler, wsh_scanner *scanner, const char **string,
                                wsh_diag *diag);

wsh_status wsh_skip_directive(wsh_assembler *assembler, wsh_scanner *scanner, int variant, wsh_diag *diag);

// How often the current line is to be read. This lets a runaway be refused before the work is done.
uint64_t wsh_rounds_of_line(const wsh_assembler *assembler);

// section.c

wsh_status wsh_find_section(wsh_assembler *assembler, wsh_word name, wsh_source_section **section,
                            wsh_diag *diag);

// Fails if `size` bytes in each round of the current line are more than a program can have.
wsh_status wsh_foresee_bytes(const wsh_assembler *assembler, uint64_t size, wsh_diag *diag);

// Lengthens a section, and gives the new bytes, which are zeros.
wsh_status wsh_extend(wsh_assembler *assembler, wsh_source_section *section, uint64_t size, uint8_t **bytes,
                      wsh_diag *diag);
wsh_status wsh_emit(wsh_assembler *assembler, const void *bytes, size_t size, wsh_diag *diag);
wsh_status wsh_emit_zeros(wsh_assembler *assembler, uint64_t size, wsh_diag *diag);

// Returns the padding that would align the section's end.
uint64_t wsh_require_alignment(wsh_source_section *section, uint64_t alignment);

wsh_status wsh_lay_out(wsh_assembler *assembler, wsh_diag *diag);
wsh_status wsh_build_image(wsh_assembler *assembler, wsh_diag *diag);

static inline wsh_position wsh_end_of(const wsh_source_section *section) {
    return (wsh_position){section->number, section->bytes.count};
}

static inline wsh_source_section *wsh_section_numbered(const wsh_program *program, uint32_t number) {
    return program->sections.items[number - 1];
}

static inline uint64_t wsh_address_of(const wsh_program *program, wsh_position position) {
    return wsh_section_numbered(program, position.section)->address + position.offset;
}

static inline uint8_t *wsh_bytes_at(const wsh_program *program, wsh_position position) {
    return (uint8_t *)wsh_section_numbered(program, position.section)->bytes.items + position.offset;
}

// symbol.c

wsh_definition *wsh_symbol_named(wsh_assembler *assembler, wsh_word name); // null when memory is short
wsh_definition *wsh_anonymous_label(wsh_assembler *assembler, wsh_position position);
wsh_status wsh_define_label(wsh_assembler *assembler, wsh_word name, wsh_diag *diag);

// A label with `size` zero bytes after it, at the end of a section.
wsh_status wsh_define_object(wsh_assembler *assembler, const char *section, wsh_word name, size_t size,
                             wsh_position *position, wsh_diag *diag);

wsh_status wsh_refuse_redefinition(const wsh_definition *symbol, wsh_diag *diag);
wsh_status wsh_set_symbol(wsh_assembler *assembler, wsh_word name, const wsh_definition *definition,
                          wsh_diag *diag);
wsh_status wsh_set_number(wsh_assembler *assembler, const char *name, int64_t number, wsh_diag *diag);
wsh_status wsh_scan_symbol_name(wsh_scanner *scanner, wsh_word *name, wsh_diag *diag);

// target.c

wsh_status wsh_set_target(wsh_assembler *assembler, const wsh_target *target, wsh_diag *diag);
wsh_status wsh_require_target(wsh_assembler *assembler, wsh_diag *diag);
void wsh_target_version(const wsh_target *target, int64_t version[3]);
unsigned wsh_declared_wave_size(wsh_word source);

// Brings .amdgcn.next_free_vgpr and its kin up to date, if `name` is one of them.
void wsh_count_registers(wsh_assembler *assembler, wsh_word name);

// .amdgpu_hsa_kernel, after which code object v2's symbols count from 0 again.
wsh_status wsh_restart_counts(wsh_assembler *assembler, wsh_scanner *scanner, int variant, wsh_diag *diag);

// formula.c

wsh_status wsh_find_symbol(void *assembler, wsh_word name, unsigned reference, wsh_value *value,
                           wsh_diag *diag);
void wsh_formula_begin(wsh_assembler *assembler);
wsh_status wsh_add_fixup(wsh_assembler *assembler, const char *start, wsh_fixup fixup, wsh_diag *diag);
wsh_status wsh_store_datum(uint8_t *bytes, size_t size, int64_t value, wsh_span span, wsh_diag *diag);

// Reads an expression into a new definition, whose value may have to wait.
wsh_status wsh_scan_definition(wsh_assembler *assembler, wsh_scanner *scanner, wsh_definition *definition,
                               wsh_diag *diag);
wsh_status wsh_keep_definition(wsh_assembler *assembler, wsh_scanner *scanner, wsh_definition **definition,
                               wsh_diag *diag);

// The undefined name that keeps a symbol from having a value, which may be the symbol itself; or null.
const wsh_definition *wsh_missing_name(wsh_assembler *assembler, wsh_definition *symbol);
wsh_status wsh_refuse_valueless(const wsh_definition *variable, wsh_span span, wsh_diag *diag);

// The value of a definition once the sections are placed and wsh_resolve_formulas has run.
int64_t wsh_final_value(const wsh_program *program, const wsh_definition *definition);
void wsh_resolve_formulas(wsh_assembler *assembler);

// data.c

wsh_status wsh_scan_alignment(wsh_scanner *scanner, uint64_t *alignment, wsh_diag *diag);
wsh_status wsh_move_to(wsh_assembler *assembler, wsh_scanner *scanner, int variant, wsh_diag *diag);

// declaration.c

// After an error in the options' `defsyms` the source is not read, as its errors would follow from that.
void wsh_define_from_options(wsh_assembler *assembler);
wsh_status wsh_assign(wsh_assembler *assembler, wsh_word name, wsh_scanner *scanner, wsh_diag *diag);

// condition.c

bool wsh_is_skipping(const wsh_assembler *assembler);
void wsh_close_conditions(wsh_assembler *assembler);

// include.c

// Assembles all of `input`, reporting each error.
void wsh_assemble_input(wsh_assembler *assembler, wsh_source_input input);
wsh_status wsh_assemble_nested(wsh_assembler *assembler, wsh_source_input input, wsh_diag *diag);

// macro.c

typedef struct wsh_macro wsh_macro;

wsh_status wsh_call_macro(wsh_assembler *assembler, wsh_macro *macro, wsh_scanner *scanner, wsh_diag *diag);

// statement.c

wsh_status wsh_assemble_line(wsh_assembler *assembler, wsh_diag *diag);

// listing.c

void wsh_write_listing(const wsh_program *program, wsh_writer writer);

#endif
