// Constants: which are inline, what a literal holds, and what each delivers to an operand.
#ifndef WSH_ASM_CONSTANT_H
#define WSH_ASM_CONSTANT_H

#include "asm/kind.h"

// The codes of a source field that are not registers.
enum {
    WSH_CODE_ZERO = 128,
    WSH_CODE_DPP8 = 233,
    WSH_CODE_DPP8_FI = 234,
    WSH_CODE_FLOATS = 240,
    WSH_CODE_LITERAL64 = 254,
    WSH_CODE_LITERAL = 255,
    WSH_CODE_VGPR = 256,
};

bool wsh_is_inline_code(const wsh_target *target, unsigned code);

// Gives the source code for a written constant, and claims the literal if that takes one.
wsh_status wsh_encode_constant(wsh_parser *parser, const wsh_item *item, const wsh_written *written,
                               unsigned *code);

// Fills in the kind and value of an operand whose code is that of a constant.
void wsh_read_constant(const wsh_inst *inst, const wsh_item *item, unsigned code, wsh_operand *operand);

void wsh_print_constant(const wsh_inst *inst, const wsh_item *item, unsigned code, wsh_text *text);

#endif
