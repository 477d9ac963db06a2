// The parts of the register and source kinds, for kinds that build on them.
#ifndef WSH_ASM_KINDS_OPERANDS_H
#define WSH_ASM_KINDS_OPERANDS_H

#include "asm/kind.h"

// Reads a register or a constant, with any neg, abs, sext or lit around it.
wsh_status wsh_scan_operand(wsh_parser *parser, const wsh_item *item, wsh_written *written);

// The kind `vgpr`: a field that holds the number of a VGPR, or of an AGPR if the item's `acc` bit is set.
wsh_status wsh_parse_vgpr(wsh_parser *parser, const wsh_item *item);
wsh_operand wsh_read_vgpr(const wsh_inst *inst, const wsh_item *item);

// The kind `source`: a field that holds an operand code. What it takes is what the table allows: sgpr,
// special, inline, literal, vgpr. A field of fewer than 7 bits holds the code without its low bits.
wsh_status wsh_parse_source(wsh_parser *parser, const wsh_item *item);
wsh_operand wsh_read_source(const wsh_inst *inst, const wsh_item *item);

// Prints what the item's kind reads, with its neg, abs and sext.
void wsh_print_operand(const wsh_inst *inst, const wsh_item *item, wsh_text *text);

// For an operand whose size other fields decide: checks that it was written with as many registers as its
// kind reads. `reason` ends the message: "with dmask:0x3".
wsh_status wsh_check_size(wsh_parser *parser, const wsh_item *item, const char *reason);

#endif
