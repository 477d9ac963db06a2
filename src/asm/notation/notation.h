// Symbolic ways to write a number in a field, such as vmcnt(0) or hwreg(HW_REG_MODE). A plain number is
// always taken too.
#ifndef WSH_ASM_NOTATION_NOTATION_H
#define WSH_ASM_NOTATION_NOTATION_H

#include "asm/expr.h"
#include "isa/isa.h"

#include <wavesh/inst.h>

// Any function after the first two may be null.
typedef struct wsh_notation {
    wsh_status (*scan)(const wsh_target *target, wsh_scanner *scanner, uint32_t *value, wsh_diag *diag);
    void (*print)(const wsh_target *target, uint32_t value, wsh_text *text);
    bool (*may_hide)(const wsh_target *target, uint32_t value); // as in a wsh_kind
    void (*list_values)(const wsh_target *target, wsh_name_sink sink);
    const wsh_named *(*parts)(const wsh_target *target); // each with its mask, for the diagram
} wsh_notation;

extern const wsh_notation wsh_waitcnt_notation, wsh_depctr_notation, wsh_delay_notation, wsh_hwreg_notation,
    wsh_message_notation, wsh_index_mode_notation, wsh_version_notation, wsh_swizzle_notation,
    wsh_buffer_format_notation;

void wsh_list_named(const wsh_target *target, const wsh_named *names, wsh_name_sink sink);

// Null where the value has no name on the target.
const char *wsh_name_of(const wsh_target *target, const wsh_named *names, unsigned value);

// Its name, or else its number.
void wsh_print_named(const wsh_target *target, const wsh_named *names, unsigned value, wsh_text *text);

// Whether the word is in the list on any target.
bool wsh_is_named(const wsh_named *names, wsh_word word);

// Takes one of the names. `what` describes them for the error, which lists those that the target has.
wsh_status wsh_scan_named(const wsh_target *target, wsh_scanner *scanner, const wsh_named *names,
                          const char *what, uint32_t *value, wsh_diag *diag);

// As wsh_scan_named where a word with `prefix` comes next; otherwise a number from 0 to `most`.
wsh_status wsh_scan_named_or_number(const wsh_target *target, wsh_scanner *scanner, const wsh_named *names,
                                    const char *prefix, const char *what, uint32_t most, uint32_t *value,
                                    wsh_diag *diag);

wsh_status wsh_scan_between(wsh_scanner *scanner, int64_t least, int64_t most, const char *what,
                            uint32_t *value, wsh_diag *diag);
wsh_status wsh_scan_unsigned(wsh_scanner *scanner, uint32_t most, const char *what, uint32_t *value,
                             wsh_diag *diag);

// A comma, then a number from `least` to `most`.
wsh_status wsh_scan_next_argument(wsh_scanner *scanner, uint32_t least, uint32_t most, const char *what,
                                  uint32_t *value, wsh_diag *diag);

// Sixteen bits, signed or not.
wsh_status wsh_scan_bits16(wsh_scanner *scanner, uint32_t *value, wsh_diag *diag);

#endif
