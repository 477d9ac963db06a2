// Expressions, evaluated as they are read, with llvm-mc's operators and precedence.
//
// In a source file a value may be late: it rests on a label, or on a symbol that is defined further down.
// The instruction is then encoded twice, first with 0 for the value and again once the file is laid out.
// Its size must not change, so a late value always takes a literal and never an inline constant.
#ifndef WSH_ASM_EXPR_H
#define WSH_ASM_EXPR_H

#include "asm/scan.h"

#include <wavesh/target.h>

// What a suffix such as @rel32@lo asks for. It applies to the whole expression that it is in.
enum {
    WSH_REF_SPECIFIED = 1,
    WSH_REF_RELATIVE = 2, // less the address of the bytes that hold the value
    WSH_REF_GOT = 4,      // the address of a slot that holds the symbol's address
    WSH_REF_HIGH = 8,     // bits 63:32
    WSH_REF_WIDE = 16,    // all 64 bits
};

typedef struct wsh_value {
    int64_t number;   // the bits of a double if `is_float`; 0 while `unknown`
    uint32_t section; // for an address whose section is not placed yet: `number` is the offset in it
    uint8_t reference;
    bool is_float, late, unknown;
    bool is_place;   // it rests on a label, and is not the distance between two
    bool is_address; // it rests on a label, and holds no subtraction at all
} wsh_value;

struct wsh_symbols {
    // `name` may also be "." or a numeric label such as "1f". `reference` holds WSH_REF flags.
    wsh_status (*find)(void *context, wsh_word name, unsigned reference, wsh_value *value, wsh_diag *diag);
    void *context;
    const wsh_target *target;
    uint64_t address;       // of the instruction or datum that is being read
    uint64_t value_address; // of its literal
};

// A source operand's constant: a float such as -1.5, or an integer expression. Between the bars of |x|,
// where a bar cannot be an operator, only one term is read. wsh_value_at gives the number to store.
wsh_status wsh_scan_constant(wsh_scanner *scanner, bool between_bars, wsh_value *value, wsh_diag *diag);

// An integer expression whose value is known now: a register number, an offset, a count.
wsh_status wsh_scan_integer(wsh_scanner *scanner, int64_t *number, wsh_diag *diag);

// The same, failing with "WHAT must be from LOW to HIGH".
wsh_status wsh_scan_integer_in(wsh_scanner *scanner, int64_t low, int64_t high, const char *what,
                               int64_t *number, wsh_diag *diag);

// A branch's 16-bit field: a number of words, or a label.
wsh_status wsh_scan_branch(wsh_scanner *scanner, uint16_t *simm16, wsh_diag *diag);

// Any expression, as a directive takes it.
wsh_status wsh_scan_expression(wsh_scanner *scanner, wsh_value *value, wsh_diag *diag);

// What to store for a value at `address`, by its reference.
int64_t wsh_value_at(wsh_value value, uint64_t address);

#endif
