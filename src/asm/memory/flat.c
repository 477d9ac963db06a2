// The addresses of flat, global and scratch instructions: a vector part, a scalar part, or both.
#include "asm/memory/memory.h"

// With this as saddr, gfx9 has no scalar part, and gfx10.3 no part at all. Otherwise null says so.
enum { NO_SCALAR = 0x7f };

static unsigned off_code(const wsh_target *target) {
    return wsh_has(target, null_register) ? wsh_slot_code(target, WSH_SLOT_NULL) : NO_SCALAR;
}

static bool is_bare_scratch(const wsh_inst *inst) {
    return inst->opcode->group == WSH_GROUP_scratch && !wsh_inst_has_field(inst, WSH_FIELD_sve) &&
           wsh_has(inst->target, bare_scratch_address) && wsh_get(inst, WSH_FIELD_saddr) == NO_SCALAR;
}

static wsh_operand read_base(const wsh_inst *inst, const wsh_item *item) {
    bool is_off = wsh_get(inst, item->field) == off_code(inst->target) || is_bare_scratch(inst);
    return is_off ? (wsh_operand){0} : wsh_read_source(inst, item);
}

static wsh_status parse_base(wsh_parser *parser, const wsh_item *item) {
    if (wsh_scan_keyword(&parser->scanner, "off")) return WSH_OK;
    if (wsh_scan_done(&parser->scanner))
        return wsh_refuse(parser, wsh_scan_here(&parser->scanner),
                          "the scalar part of the address is missing\nadd its registers, or `off`");
    const char *start = parser->scanner.at;
    WSH_TRY(wsh_parse_source(parser, item));
    if (wsh_get(&parser->inst, item->field) != NO_SCALAR) return WSH_OK;
    return wsh_break_rule(parser, wsh_scan_since(&parser->scanner, start),
                          "exec_hi cannot be an address\nuse an SGPR");
}

// LLVM refuses exec and null as the base of most instructions that move data to or from registers.
static wsh_status finish_base(wsh_parser *parser, const wsh_item *item) {
    const wsh_inst *inst = &parser->inst;
    unsigned slot = wsh_read_source(inst, item).index;
    if ((slot != WSH_SLOT_EXEC && slot != WSH_SLOT_NULL) || wsh_was_off(parser, WSH_BASE)) return WSH_OK;
    bool has_data = parser->dwords[WSH_DST] || parser->dwords[WSH_DATA0];
    bool is_flat_atomic = inst->opcode->group == WSH_GROUP_flat && parser->dwords[WSH_DATA0] &&
                          wsh_operand_item(inst->format, WSH_DST);
    if (inst->opcode->group == WSH_GROUP_scratch || !parser->dwords[WSH_ADDR] || !has_data || is_flat_atomic)
        return WSH_OK;
    return wsh_break_rule(parser, parser->spans[WSH_BASE],
                          "%s cannot be a base address\nuse a pair of SGPRs, or `off`",
                          slot == WSH_SLOT_EXEC ? "exec" : "null");
}

const wsh_kind wsh_kind_flat_base = {
    .parse = parse_base, .finish = finish_base, .print = wsh_print_operand_or_off, .read = read_base};

static wsh_status parse_optional_base(wsh_parser *parser, const wsh_item *item) {
    return wsh_count_operands_ahead(parser, 1 << WSH_SCALAR) ? wsh_parse_source(parser, item) : WSH_OK;
}

const wsh_kind wsh_kind_optional_base = {.parse = parse_optional_base,
                                         .finish = finish_base,
                                         .print = wsh_print_operand_if_present,
                                         .read = read_base};

static bool has_base(const wsh_inst *inst) { return wsh_inst_operand(inst, WSH_BASE).kind != WSH_ABSENT; }

static wsh_operand read_address(const wsh_inst *inst, const wsh_item *item) {
    return wsh_read_vgprs(inst, item, has_base(inst) ? 1 : 2);
}

static wsh_status finish_address(wsh_parser *parser, const wsh_item *item) {
    return wsh_check_size(parser, item,
                          has_base(&parser->inst) ? "beside a scalar base" : "without a scalar base");
}

const wsh_kind wsh_kind_flat_address = {.parse = wsh_parse_any_vgprs,
                                        .finish = finish_address,
                                        .print = wsh_print_operand_if_present,
                                        .read = read_address};

// Without the `sve` bit, the VGPR is used exactly when there is no scalar part.
static wsh_operand read_scratch_address(const wsh_inst *inst, const wsh_item *item) {
    bool is_used = wsh_inst_has_field(inst, WSH_FIELD_sve) ? wsh_get(inst, WSH_FIELD_sve)
                                                           : !has_base(inst) && !is_bare_scratch(inst);
    return wsh_read_vgprs(inst, item, is_used);
}

static wsh_status choose_one_part(wsh_parser *parser, bool has_vector, bool has_scalar) {
    const wsh_target *target = parser->inst.target;
    if (has_vector && has_scalar)
        return wsh_refuse(parser, parser->spans[WSH_BASE],
                          "a scratch address on %s is a VGPR or an SGPR, not both\nmake one of them `off`",
                          target->name);
    if (has_scalar && !has_base(&parser->inst))
        wsh_warn(parser, parser->spans[WSH_BASE], "null here means `off`, so the address is in v0");
    if (has_vector || has_scalar) return WSH_OK;
    if (!wsh_has(target, bare_scratch_address))
        return wsh_refuse(parser, parser->spans[WSH_BASE], "a scratch address on %s needs a VGPR or an SGPR",
                          target->name);
    wsh_set(&parser->inst, WSH_FIELD_saddr, NO_SCALAR);
    return WSH_OK;
}

static wsh_status finish_scratch_address(wsh_parser *parser, const wsh_item *item) {
    bool has_vector = !wsh_was_off(parser, WSH_ADDR);
    wsh_set(&parser->inst, WSH_FIELD_sve, has_vector);
    if (!wsh_inst_has_field(&parser->inst, WSH_FIELD_sve))
        WSH_TRY(choose_one_part(parser, has_vector, !wsh_was_off(parser, WSH_BASE)));
    return wsh_check_size(parser, item, "");
}

const wsh_kind wsh_kind_scratch_address = {.parse = wsh_parse_vgprs_or_off,
                                           .finish = finish_scratch_address,
                                           .print = wsh_print_operand_or_off,
                                           .read = read_scratch_address,
                                           .may_hide = wsh_hides_if_absent};

static wsh_status parse_result(wsh_parser *parser, const wsh_item *item) {
    enum { ADDRESS_AND_BASE = 2 };
    bool is_left_out = wsh_word_find(wsh_scan_remainder(&parser->scanner), "lds") &&
                       wsh_count_operands_ahead(parser, UINT8_MAX) == ADDRESS_AND_BASE;
    return is_left_out ? WSH_OK : wsh_parse_vgpr(parser, item);
}

static wsh_status finish_result(wsh_parser *parser, const wsh_item *item) {
    (void)item;
    return wsh_check_lds_result(parser);
}

static wsh_operand read_result(const wsh_inst *inst, const wsh_item *item) {
    return wsh_get(inst, WSH_FIELD_lds) ? (wsh_operand){0} : wsh_read_vgpr(inst, item);
}

// The destination of a load that may go to LDS.
const wsh_kind wsh_kind_flat_result = {.parse = parse_result,
                                       .finish = finish_result,
                                       .print = wsh_print_operand_if_present,
                                       .read = read_result,
                                       .may_hide = wsh_hides_if_absent};

static wsh_status finish_scale_offset(wsh_parser *parser, const wsh_item *item) {
    if (!wsh_get(&parser->inst, item->field) || wsh_inst_operand(&parser->inst, WSH_ADDR).dwords == 1)
        return WSH_OK;
    return wsh_break_rule(
        parser, wsh_modifier_span(parser, item->field),
        "scale_offset scales an offset in one VGPR, and this address has none\nuse a scalar base and a VGPR");
}

const wsh_kind wsh_kind_scale_offset = {.parse = wsh_parse_flag,
                                        .finish = finish_scale_offset,
                                        .print = wsh_print_flag,
                                        .negatable = true,
                                        .any_order = true};
