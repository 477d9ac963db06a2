// From text to bits.
#ifndef WSH_ASM_PARSE_H
#define WSH_ASM_PARSE_H

#include "asm/kind.h"

// Encodes the instruction at the scanner, to the end of its line. It allocates nothing. When permissive,
// `warnings` hears of every rule that is broken.
wsh_status wsh_inst_encode(wsh_inst *inst, const wsh_target *target, wsh_scanner *scanner,
                           wsh_strictness strictness, const wsh_reporter *warnings, wsh_diag *diag);

// The rest is for this folder.

typedef struct wsh_mnemonic {
    const wsh_variant *variant;
    wsh_suffix suffix;
    bool foreign; // it is the opcode's name on other targets
    wsh_span span;
} wsh_mnemonic;

wsh_status wsh_scan_mnemonic(const wsh_target *target, wsh_scanner *scanner, wsh_mnemonic *mnemonic,
                             wsh_diag *diag);
const char *wsh_suffix_text(wsh_suffix suffix);

// Finds what the words are after they have been changed. Any more that they call for are those that follow.
wsh_status wsh_inst_decode_again(wsh_inst *inst, wsh_diag *diag);

// An instruction in a format, with no operand or modifier set.
wsh_inst wsh_inst_blank(const wsh_target *target, const wsh_variant *variant, const wsh_format *format);

// A legal instruction with a register of its own for each operand.
wsh_inst wsh_inst_example(const wsh_target *target, const wsh_variant *variant, const wsh_format *format);

// On the heap, for a caller of the public API.
wsh_inst *wsh_inst_copy(const wsh_inst *inst, wsh_diag *diag);

// Reads what follows a mnemonic in one format. The caller sets the parser's scanner, diag, warnings,
// permissive and inst.target.
wsh_status wsh_parse_in_format(wsh_parser *parser, const wsh_mnemonic *mnemonic, const wsh_format *format);

typedef struct wsh_item_printer {
    void (*print)(const void *context, const wsh_inst *inst, const wsh_item *item, wsh_text *text);
    const void *context;
} wsh_item_printer;

// Prints what follows the mnemonic, with `printer` in place of each kind's own function.
void wsh_print_items(const wsh_inst *inst, wsh_item_printer printer, wsh_text *text);

// The second half of a dual-issue pair, with its v_dual opcode. False if there is none.
bool wsh_inst_second_half(const wsh_inst *inst, wsh_inst *half);

// The format in which an opcode is the second half of a pair whose first is in `first`; null if it cannot be.
const wsh_format *wsh_second_half_format(const wsh_variant *variant, const wsh_format *first);

#endif
