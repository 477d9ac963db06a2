// What the kinds of the memory formats share.
#ifndef WSH_ASM_MEMORY_MEMORY_H
#define WSH_ASM_MEMORY_MEMORY_H

#include "asm/kinds/numbers.h"
#include "asm/kinds/operands.h"
#include "asm/register.h"

// LLVM prints two spaces after a few mnemonics. This adds the second, if the text has got no further than the
// first.
void wsh_print_second_space(const wsh_inst *inst, wsh_text *text);

// Whether an atomic returns the old value, which this bit of its cache policy says.
enum { WSH_RETURN_BIT = 1 };
bool wsh_atomic_returns(const wsh_inst *inst);

// The modifier that makes it do so on this target.
const char *wsh_return_modifier(const wsh_inst *inst);

// As the kind `vgpr`, but of any size: the kind's `finish` is left to call wsh_check_size.
wsh_status wsh_parse_any_vgprs(wsh_parser *parser, const wsh_item *item);

// The same, or `off`.
wsh_status wsh_parse_vgprs_or_off(wsh_parser *parser, const wsh_item *item);
bool wsh_was_off(const wsh_parser *parser, wsh_role role);
void wsh_print_operand_or_off(const wsh_inst *inst, const wsh_item *item, wsh_text *text);

// The item's registers, of a size that other fields decide. With a size of 0 the operand is absent.
wsh_operand wsh_read_vgprs(const wsh_inst *inst, const wsh_item *item, unsigned dwords);

// For a destination that some forms leave out.
void wsh_print_operand_if_present(const wsh_inst *inst, const wsh_item *item, wsh_text *text);

// The `may_hide` of an operand that can be absent while its field names a register.
bool wsh_hides_if_absent(const wsh_inst *inst, const wsh_item *item);

// How many of the operands that come next are of these kinds: a bit for each wsh_operand_kind, with
// WSH_ABSENT for `off`.
unsigned wsh_count_operands_ahead(const wsh_parser *parser, unsigned kinds);

// Checks that a load has a destination exactly if it does not go to LDS.
wsh_status wsh_check_lds_result(wsh_parser *parser);

// Prints wsh_inst_offset, unless it is 0.
void wsh_print_offset(const wsh_inst *inst, const wsh_item *item, wsh_text *text);

// Checks a signed number against its range, which is the field's or half of it, and stores it.
wsh_status wsh_set_offset(wsh_parser *parser, int64_t offset, bool is_signed, unsigned width, wsh_span span);

#endif
