// An instruction is its bits. Everything else about it is read from them through the ISA tables.
#ifndef WSH_ASM_INST_H
#define WSH_ASM_INST_H

#include "isa/traits.h"

#include <wavesh/inst.h>

// A plain value: copy it freely. The opcode of a dual-issue pair is that of its first half, in
// WSH_GROUP_dual.
struct wsh_inst {
    const wsh_target *target;
    const wsh_opcode *opcode;
    const wsh_variant *variant;
    const wsh_format *format;
    uint32_t words[WSH_MAX_INST_BYTES / 4];
    uint8_t size; // in bytes
};

wsh_status wsh_inst_decode(wsh_inst *inst, const wsh_target *target, const uint8_t *bytes, size_t size,
                           wsh_diag *diag);

// A field's raw bits, a split field joined; 0 where the format has no such field.
uint32_t wsh_inst_field(const wsh_inst *inst, wsh_field_id field);
bool wsh_inst_has_field(const wsh_inst *inst, wsh_field_id field);

// Operands that an encoding implies, such as VOP2's VCC or the addend of v_fmac_f32, are there too.
wsh_operand wsh_inst_operand(const wsh_inst *inst, wsh_role role);

// For a dual-issue pair, gives each half as the plain opcode (v_dual_mul_f32 as v_mul_f32).
bool wsh_inst_halves(const wsh_inst *inst, wsh_inst halves[2]);

// What an inline constant, code 128 to 248, is as a type. A float for a pair of halves is in the low half.
uint64_t wsh_inline_constant(unsigned code, wsh_type type);

// A quick test, for a disassembler to run before wsh_inst_check: false only if the text tells every bit.
bool wsh_inst_may_hide_bits(const wsh_inst *inst);

// Whether the text assembles, strictly, to exactly these bytes.
bool wsh_inst_round_trips(const wsh_inst *inst);

// Registers by name, as in an operand: "v1", "v1.h", "s[2:3]", "vcc", "a0". Alignment is not checked.
wsh_status wsh_register_parse(const wsh_target *target, const char *name, wsh_operand *reg, wsh_diag *diag);
void wsh_register_print(const wsh_target *target, wsh_operand reg, wsh_text *text);
const char *wsh_register_kind(wsh_operand reg); // as in a wsh_operand_info

#endif
