// The parts of the kinds that put a number in a field, for kinds that build on them.
#ifndef WSH_ASM_KINDS_NUMBERS_H
#define WSH_ASM_KINDS_NUMBERS_H

#include "asm/kind.h"

// An operand that is a number in a field of its own.
wsh_operand wsh_read_immediate(const wsh_inst *inst, const wsh_item *item);

// The kinds `flag` and `number`.
wsh_status wsh_parse_flag(wsh_parser *parser, const wsh_item *item);
void wsh_print_flag(const wsh_inst *inst, const wsh_item *item, wsh_text *text);
wsh_status wsh_parse_number(wsh_parser *parser, const wsh_item *item);

// The value of a modifier, from 0 to `most`.
wsh_status wsh_scan_modifier_value(wsh_parser *parser, uint32_t most, uint32_t *value);

// A list such as [1,0,1] of `least` to `most` numbers of `width` bits, packed with the first lowest.
wsh_status wsh_scan_list(wsh_parser *parser, unsigned least, unsigned most, unsigned width, uint32_t *packed);
void wsh_print_list(uint32_t packed, unsigned count, unsigned width, wsh_text *text);

// The value of a modifier whose values have names, as its number or one of `names`.
wsh_status wsh_scan_choice(wsh_parser *parser, const char *names, uint32_t *value);
void wsh_print_choice(const char *names, uint32_t value, wsh_text *text);

#endif
