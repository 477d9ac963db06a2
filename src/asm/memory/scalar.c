// The offsets of scalar memory instructions. One operand stands for a number or a register, and from gfx9 on
// a register may have `offset:` added to it.
#include "asm/constant.h"
#include "asm/memory/memory.h"
#include "asm/memory/offset.h"

static wsh_operand scalar_at(const wsh_inst *inst, unsigned code) {
    int slot = wsh_code_slot(inst->target, code);
    if (slot == WSH_NO_CODE)
        return (wsh_operand){.kind = WSH_SPECIAL, .type = WSH_U32, .index = code, .dwords = 1};
    return (wsh_operand){.kind = WSH_SCALAR, .type = WSH_U32, .index = slot, .dwords = 1};
}

// Gives WSH_NO_CODE if no register comes next.
static wsh_status scan_offset_register(wsh_parser *parser, int *code) {
    const char *start = parser->scanner.at;
    wsh_operand reg;
    WSH_TRY(wsh_scan_register(parser->inst.target, &parser->scanner, &reg, parser->diag));
    *code = reg.kind == WSH_SCALAR ? wsh_slot_code(parser->inst.target, reg.index) : WSH_NO_CODE;
    if (reg.kind == WSH_ABSENT || (reg.kind == WSH_SCALAR && reg.dwords == 1)) return WSH_OK;
    return wsh_refuse(parser, wsh_scan_since(&parser->scanner, start),
                      "the offset of %s is a number or one scalar register",
                      wsh_inst_mnemonic(&parser->inst));
}

static void print_signed_hex(int64_t number, wsh_text *text) {
    if (number < 0) wsh_text_add(text, "-");
    wsh_text_hex(text, number < 0 ? -number : number);
}

static unsigned smrd_literal_bytes(const wsh_inst *inst, const wsh_item *item) {
    bool has_literal = !wsh_get(inst, WSH_FIELD_imm) && wsh_get(inst, item->field) == WSH_CODE_LITERAL;
    return has_literal && wsh_has(inst->target, smrd_literal) ? 4 : 0;
}

static wsh_status parse_smrd_offset(wsh_parser *parser, const wsh_item *item) {
    wsh_inst *inst = &parser->inst;
    const char *start = parser->scanner.at;
    int code;
    int64_t dwords = 0;
    WSH_TRY(scan_offset_register(parser, &code));
    if (code == WSH_NO_CODE && !wsh_scan_done(&parser->scanner))
        WSH_TRY(wsh_scan_integer_in(&parser->scanner, 0,
                                    wsh_has(inst->target, smrd_literal) ? UINT32_MAX : UINT8_MAX,
                                    "the offset, which counts dwords,", &dwords, parser->diag));
    bool is_long = dwords > UINT8_MAX;
    wsh_set(inst, WSH_FIELD_imm, code == WSH_NO_CODE && !is_long);
    if (code == WSH_NO_CODE) code = is_long ? WSH_CODE_LITERAL : (int)dwords;
    wsh_set(inst, item->field, code);
    return is_long ? wsh_use_literal(parser, dwords, 4, wsh_scan_since(&parser->scanner, start)) : WSH_OK;
}

static wsh_operand read_smrd_offset(const wsh_inst *inst, const wsh_item *item) {
    if (wsh_get(inst, WSH_FIELD_imm) || smrd_literal_bytes(inst, item)) return (wsh_operand){0};
    return scalar_at(inst, wsh_get(inst, item->field));
}

static void print_smrd_offset(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    wsh_operand reg = read_smrd_offset(inst, item);
    if (reg.kind == WSH_ABSENT)
        wsh_text_hex(text, wsh_inst_offset(inst) / 4);
    else
        wsh_register_print(inst->target, reg, text);
}

const wsh_kind wsh_kind_smrd_offset = {.parse = parse_smrd_offset,
                                       .print = print_smrd_offset,
                                       .read = read_smrd_offset,
                                       .trailing_bytes = smrd_literal_bytes};

// An offset into a buffer cannot be negative.
static wsh_status parse_number(wsh_parser *parser, const wsh_item *item) {
    (void)item;
    const wsh_inst *inst = &parser->inst;
    const char *start = parser->scanner.at;
    int64_t offset;
    WSH_TRY(wsh_scan_integer(&parser->scanner, &offset, parser->diag));
    bool has_sign = wsh_has(inst->target, signed_smem_offset);
    bool is_buffer = wsh_inst_operand(inst, WSH_BASE).dwords == 4;
    unsigned width = wsh_width(inst, WSH_FIELD_offset) - (has_sign && is_buffer);
    return wsh_set_offset(parser, offset, has_sign && !is_buffer, width,
                          wsh_scan_since(&parser->scanner, start));
}

// Up to gfx9 a register alone is in the offset field, and `imm` is clear.
static bool has_imm_bit(const wsh_inst *inst) { return wsh_inst_has_field(inst, WSH_FIELD_imm); }

static wsh_status parse_smem_offset(wsh_parser *parser, const wsh_item *item) {
    wsh_inst *inst = &parser->inst;
    wsh_scanner ahead = parser->scanner;
    wsh_word word = wsh_scan_word(&ahead);
    if (wsh_scan_done(&parser->scanner) || wsh_words_find("glc dlc nv th scope scale_offset", word) >= 0)
        return WSH_OK;
    int code;
    WSH_TRY(scan_offset_register(parser, &code));
    if (code == WSH_NO_CODE) return parse_number(parser, item);
    parser->dwords[item->role] = 1;
    wsh_set(inst, WSH_FIELD_imm, 0);
    wsh_set(inst, has_imm_bit(inst) ? WSH_FIELD_offset : WSH_FIELD_soffset, code);
    return WSH_OK;
}

static wsh_operand read_smem_offset(const wsh_inst *inst, const wsh_item *item) {
    (void)item;
    if (has_imm_bit(inst) && !wsh_get(inst, WSH_FIELD_soe))
        return wsh_get(inst, WSH_FIELD_imm)
                   ? (wsh_operand){0}
                   : scalar_at(inst, wsh_get(inst, WSH_FIELD_offset) % WSH_CODE_ZERO);
    wsh_operand reg = scalar_at(inst, wsh_get(inst, WSH_FIELD_soffset));
    return reg.kind == WSH_SCALAR && reg.index == WSH_SLOT_NULL ? (wsh_operand){0} : reg;
}

// Whether LLVM leaves out an offset of 0 beside a register, and so shows `null` for no offset at all.
static bool hides_zero(const wsh_inst *inst) {
    return !has_imm_bit(inst) && !wsh_inst_has_field(inst, WSH_FIELD_scope);
}

static void print_smem_offset(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    wsh_operand reg = read_smem_offset(inst, item);
    if (reg.kind != WSH_ABSENT)
        wsh_register_print(inst->target, reg, text);
    else if (hides_zero(inst) && !wsh_inst_offset(inst))
        wsh_text_add(text, "null");
    else
        print_signed_hex(wsh_inst_offset(inst), text);
}

static bool smem_offset_may_hide(const wsh_inst *inst, const wsh_item *item) {
    (void)item;
    return has_imm_bit(inst) && wsh_get(inst, WSH_FIELD_soffset);
}

const wsh_kind wsh_kind_smem_offset = {.parse = parse_smem_offset,
                                       .print = print_smem_offset,
                                       .read = read_smem_offset,
                                       .may_hide = smem_offset_may_hide};

static wsh_status parse_added_offset(wsh_parser *parser, const wsh_item *item) {
    wsh_inst *inst = &parser->inst;
    if (!parser->dwords[WSH_SOFFSET])
        return wsh_refuse(parser, wsh_modifier_so_far(parser),
                          "offset: adds to an offset in a register\nwrite one number as the last operand");
    if (has_imm_bit(inst)) wsh_set(inst, WSH_FIELD_soffset, wsh_get(inst, WSH_FIELD_offset));
    wsh_set(inst, WSH_FIELD_imm, 1);
    wsh_set(inst, WSH_FIELD_soe, 1);
    return parse_number(parser, item);
}

static void print_added_offset(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    bool has_number =
        has_imm_bit(inst) ? wsh_get(inst, WSH_FIELD_imm) : !hides_zero(inst) || wsh_inst_offset(inst);
    if (!has_number || read_smem_offset(inst, item).kind == WSH_ABSENT) return;
    wsh_print_keyword(item, text);
    print_signed_hex(wsh_inst_offset(inst), text);
}

const wsh_kind wsh_kind_added_offset = {.parse = parse_added_offset, .print = print_added_offset};

static void print_prefetch_offset(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    (void)item;
    print_signed_hex(wsh_inst_offset(inst), text);
}

const wsh_kind wsh_kind_prefetch_offset = {
    .parse = parse_number, .print = print_prefetch_offset, .read = wsh_read_immediate};
