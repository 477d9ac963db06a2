// DS instructions with one address use their two offset fields as one number.
#include "asm/memory/memory.h"
#include "asm/memory/offset.h"
#include "asm/notation/notation.h"

static void set_offset(wsh_inst *inst, uint32_t offset) {
    wsh_set(inst, WSH_FIELD_offset0, offset);
    wsh_set(inst, WSH_FIELD_offset1, offset >> 8);
}

static wsh_status parse_offset(wsh_parser *parser, const wsh_item *item) {
    (void)item;
    uint32_t offset;
    WSH_TRY(wsh_scan_modifier_value(parser, UINT16_MAX, &offset));
    set_offset(&parser->inst, offset);
    return WSH_OK;
}

const wsh_kind wsh_kind_ds_offset = {.parse = parse_offset, .print = wsh_print_offset};

static wsh_status parse_swizzle(wsh_parser *parser, const wsh_item *item) {
    (void)item;
    uint32_t pattern;
    WSH_TRY(wsh_swizzle_notation.scan(parser->inst.target, &parser->scanner, &pattern, parser->diag));
    set_offset(&parser->inst, pattern);
    return WSH_OK;
}

static void print_swizzle(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    if (!wsh_inst_offset(inst)) return;
    wsh_print_keyword(item, text);
    wsh_swizzle_notation.print(inst->target, wsh_inst_offset(inst), text);
}

static bool swizzle_may_hide(const wsh_inst *inst, const wsh_item *item) {
    (void)item;
    return wsh_swizzle_notation.may_hide(inst->target, wsh_inst_offset(inst));
}

const wsh_kind wsh_kind_swizzle_offset = {
    .parse = parse_swizzle, .print = print_swizzle, .may_hide = swizzle_may_hide};

static wsh_status check_even_data(wsh_parser *parser, const wsh_item *rule) {
    (void)rule;
    if (wsh_inst_operand(&parser->inst, WSH_DATA0).index % 2 == 0) return WSH_OK;
    return wsh_break_rule(parser, parser->spans[WSH_DATA0],
                          "%s reads this operand as if it began a pair\nuse an even register",
                          parser->inst.target->name);
}

const wsh_kind wsh_kind_even_data = {.finish = check_even_data};
