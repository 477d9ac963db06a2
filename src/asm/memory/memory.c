// Registers and offsets, as every memory format has them.
#include "asm/memory/memory.h"

#include "asm/memory/offset.h"

wsh_status wsh_parse_any_vgprs(wsh_parser *parser, const wsh_item *item) {
    wsh_item any_size = *item;
    any_size.dwords[0] = any_size.dwords[1] = 0;
    return wsh_parse_vgpr(parser, &any_size);
}

wsh_status wsh_parse_vgprs_or_off(wsh_parser *parser, const wsh_item *item) {
    return wsh_scan_keyword(&parser->scanner, "off") ? WSH_OK : wsh_parse_any_vgprs(parser, item);
}

void wsh_print_second_space(const wsh_inst *inst, wsh_text *text) {
    const char *mnemonic = wsh_inst_mnemonic(inst);
    size_t length = strlen(mnemonic);
    if (text->length > length && memcmp(text->data + text->length - 1 - length, mnemonic, length) == 0)
        wsh_text_add(text, " ");
}

bool wsh_was_off(const wsh_parser *parser, wsh_role role) {
    wsh_span span = parser->spans[role];
    return !span.length || wsh_word_is(wsh_scan_text_of(&parser->scanner, span), "off");
}

wsh_operand wsh_read_vgprs(const wsh_inst *inst, const wsh_item *item, unsigned dwords) {
    if (!dwords) return (wsh_operand){0};
    wsh_operand operand = wsh_read_vgpr(inst, item);
    if (dwords != operand.dwords) operand.type = wsh_register_type(dwords);
    operand.dwords = dwords;
    return operand;
}

static bool print_if_present(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    wsh_operand operand = wsh_kind_of(item)->read(inst, item);
    operand.type = WSH_TYPE_NONE;
    if (operand.kind != WSH_ABSENT) wsh_register_print(inst->target, operand, text);
    return operand.kind != WSH_ABSENT;
}

void wsh_print_operand_if_present(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    print_if_present(inst, item, text);
}

void wsh_print_operand_or_off(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    if (!print_if_present(inst, item, text)) wsh_text_add(text, "off");
}

bool wsh_hides_if_absent(const wsh_inst *inst, const wsh_item *item) {
    bool is_set = wsh_get(inst, item->field) || wsh_get_bit(inst, item, WSH_BIT_ACC);
    return is_set && wsh_kind_of(item)->read(inst, item).kind == WSH_ABSENT;
}

unsigned wsh_count_operands_ahead(const wsh_parser *parser, unsigned kinds) {
    wsh_scanner ahead = parser->scanner;
    for (unsigned count = 0;; count++) {
        wsh_operand reg = {0};
        if (!wsh_scan_keyword(&ahead, "off") &&
            (wsh_scan_register(parser->inst.target, &ahead, &reg, NULL) != WSH_OK || reg.kind == WSH_ABSENT))
            return count;
        if (!(kinds >> reg.kind & 1)) return count;
        wsh_scan_accept(&ahead, ',');
    }
}

wsh_status wsh_check_lds_result(wsh_parser *parser) {
    bool has_result = parser->spans[WSH_DST].length;
    if (has_result != wsh_get(&parser->inst, WSH_FIELD_lds)) return WSH_OK;
    if (!has_result)
        return wsh_refuse(parser, parser->mnemonic, "this load has no destination\nadd one, or add lds");
    return wsh_break_rule(parser, parser->spans[WSH_DST],
                          "a load into LDS writes no register\nremove this operand");
}

bool wsh_atomic_returns(const wsh_inst *inst) {
    return (wsh_get(inst, WSH_FIELD_glc) | wsh_get(inst, WSH_FIELD_sc0) | wsh_get(inst, WSH_FIELD_th)) &
           WSH_RETURN_BIT;
}

const char *wsh_return_modifier(const wsh_inst *inst) {
    if (wsh_inst_has_field(inst, WSH_FIELD_th)) return "th:TH_ATOMIC_RETURN";
    return wsh_inst_has_field(inst, WSH_FIELD_sc0) ? "sc0" : "glc";
}

static wsh_status refuse_no_result(wsh_parser *parser, const wsh_item *item) {
    (void)item;
    const wsh_inst *inst = &parser->inst;
    if (!wsh_trait(inst, no_result) || !wsh_atomic_returns(inst)) return WSH_OK;
    return wsh_break_rule(parser, parser->mnemonic, "%s cannot return the old value on %s\nremove %s",
                          wsh_inst_mnemonic(inst), inst->target->name, wsh_return_modifier(inst));
}

// An atomic that returns the old value in the registers of its data. A compare-and-swap fills half of them.
static wsh_operand read_returned(const wsh_inst *inst, const wsh_item *item) {
    if (!wsh_atomic_returns(inst)) return (wsh_operand){0};
    wsh_operand operand = wsh_inst_operand(inst, WSH_DATA0);
    if (wsh_item_dwords(item, inst->target)) {
        operand.type = item->type;
        operand.dwords = wsh_item_dwords(item, inst->target);
    }
    return operand;
}

const wsh_kind wsh_kind_returned = {.finish = refuse_no_result, .read = read_returned};

static wsh_status parse_atomic_result(wsh_parser *parser, const wsh_item *item) {
    enum { RESULT_ADDRESS_AND_DATA = 3 };
    bool is_there =
        wsh_count_operands_ahead(parser, 1 << WSH_VGPR | 1 << WSH_AGPR) >= RESULT_ADDRESS_AND_DATA;
    return is_there ? wsh_parse_vgpr(parser, item) : WSH_OK;
}

static wsh_status finish_atomic_result(wsh_parser *parser, const wsh_item *item) {
    const wsh_inst *inst = &parser->inst;
    wsh_span span = parser->spans[WSH_DST];
    if (span.length && !wsh_atomic_returns(inst))
        return wsh_break_rule(
            parser, span, "an atomic writes its destination only with %s\nadd that, or remove this operand",
            wsh_return_modifier(inst));
    if (!span.length && wsh_atomic_returns(inst))
        return wsh_break_rule(
            parser, parser->mnemonic,
            "with %s an atomic returns the old value\nadd a destination as the first operand",
            wsh_return_modifier(inst));
    return refuse_no_result(parser, item);
}

static wsh_operand read_atomic_result(const wsh_inst *inst, const wsh_item *item) {
    return wsh_atomic_returns(inst) ? wsh_read_vgpr(inst, item) : (wsh_operand){0};
}

// An atomic with a destination of its own, which is written only if it returns the old value.
const wsh_kind wsh_kind_atomic_result = {.parse = parse_atomic_result,
                                         .finish = finish_atomic_result,
                                         .print = wsh_print_operand_if_present,
                                         .read = read_atomic_result,
                                         .may_hide = wsh_hides_if_absent};

static wsh_status finish_required_flag(wsh_parser *parser, const wsh_item *item) {
    if (wsh_modifier_span(parser, item->field).length) return WSH_OK;
    return wsh_break_rule(parser, parser->mnemonic, "%s works only with %s\nadd it at the end",
                          wsh_inst_mnemonic(&parser->inst), wsh_string(item->name));
}

static wsh_status parse_required_flag(wsh_parser *parser, const wsh_item *item) {
    wsh_set(&parser->inst, item->field, 1);
    return WSH_OK;
}

const wsh_kind wsh_kind_required_flag = {
    .parse = parse_required_flag, .finish = finish_required_flag, .print = wsh_print_flag};

wsh_status wsh_set_offset(wsh_parser *parser, int64_t offset, bool is_signed, unsigned width, wsh_span span) {
    int64_t most = wsh_ones(width - is_signed), least = is_signed ? -most - 1 : 0;
    unsigned field_width = wsh_width(&parser->inst, WSH_FIELD_offset);
    wsh_set(&parser->inst, WSH_FIELD_offset, offset);
    if (offset >= least && offset <= most) return WSH_OK;
    bool fits = offset == wsh_sign_extend(offset, field_width) ||
                (!is_signed && (uint64_t)offset <= wsh_ones(field_width));
    return wsh_reject(
        parser, fits, span, "the offset of %s must be from %lld to %lld on %s\nput the rest in a register",
        wsh_inst_mnemonic(&parser->inst), (long long)least, (long long)most, parser->inst.target->name);
}

static wsh_status parse_offset(wsh_parser *parser, bool is_signed, unsigned width) {
    int64_t offset;
    WSH_TRY(wsh_scan_integer(&parser->scanner, &offset, parser->diag));
    return wsh_set_offset(parser, offset, is_signed, width, wsh_modifier_so_far(parser));
}

static wsh_status parse_signed_offset(wsh_parser *parser, const wsh_item *item) {
    return parse_offset(parser, true, wsh_width(&parser->inst, item->field));
}

// The field's top bit is a sign that must be clear.
static wsh_status parse_positive_offset(wsh_parser *parser, const wsh_item *item) {
    return parse_offset(parser, false, wsh_width(&parser->inst, item->field) - 1);
}

static wsh_status parse_no_offset(wsh_parser *parser, const wsh_item *item) {
    (void)item;
    int64_t offset;
    WSH_TRY(wsh_scan_integer(&parser->scanner, &offset, parser->diag));
    if (!offset) return WSH_OK;
    return wsh_refuse(parser, wsh_modifier_so_far(parser),
                      "flat instructions have no offset before gfx9\nadd it to the address");
}

void wsh_print_offset(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    int64_t offset = wsh_inst_offset(inst);
    if (!offset) return;
    wsh_print_keyword(item, text);
    wsh_text_decimal(text, offset);
}

const wsh_kind wsh_kind_signed_offset = {
    .parse = parse_signed_offset, .print = wsh_print_offset, .has_synonyms = true};
const wsh_kind wsh_kind_positive_offset = {
    .parse = parse_positive_offset, .print = wsh_print_offset, .has_synonyms = true};
const wsh_kind wsh_kind_no_offset = {.parse = parse_no_offset, .has_synonyms = true};

static bool has_signed_offset(const wsh_inst *inst) {
    switch (inst->opcode->group) {
    case WSH_GROUP_buffer: return false;
    case WSH_GROUP_flat: return wsh_has(inst->target, signed_flat_offset);
    case WSH_GROUP_smem: return wsh_has(inst->target, signed_smem_offset);
    default: return true;
    }
}

int64_t wsh_inst_offset(const wsh_inst *inst) {
    if (inst->opcode->group == WSH_GROUP_ds)
        return wsh_get(inst, WSH_FIELD_offset1) << 8 | wsh_get(inst, WSH_FIELD_offset0);
    if (!wsh_inst_has_field(inst, WSH_FIELD_offset)) return 0;
    int64_t bits = wsh_get(inst, WSH_FIELD_offset);
    if (inst->opcode->group == WSH_GROUP_smem) {
        // SMRD, the one format of a single word, counts in dwords.
        if (inst->size > inst->format->size) return 4 * (int64_t)wsh_inst_literal(inst);
        if (wsh_inst_has_field(inst, WSH_FIELD_imm) && !wsh_get(inst, WSH_FIELD_imm)) return 0;
        if (inst->size == 4) return 4 * bits;
    }
    return has_signed_offset(inst) ? wsh_sign_extend(bits, wsh_width(inst, WSH_FIELD_offset)) : bits;
}
