// Operands that are registers or constants.
#include "asm/kinds/operands.h"

#include "asm/constant.h"
#include "asm/register.h"

enum { ADDRESSABLE_VGPRS = 256, HIGH_HALF = 128, SCALAR_CODE_BITS = 7, VECTOR_CODE_BITS = 9 };

// Lists what the operand can be: "a VGPR or an inline constant".
static void list_alternatives(const wsh_item *item, wsh_text *text) {
    const char *names[4];
    unsigned count = 0;
    if (wsh_allows(item, vgpr)) names[count++] = "a VGPR";
    if (wsh_allows(item, agpr)) names[count++] = "an AGPR";
    if (wsh_allows(item, sgpr)) names[count++] = "a scalar register";
    if (wsh_allows(item, inline))
        names[count++] = wsh_allows(item, literal) ? "a constant" : "an inline constant";
    for (unsigned i = 0; i < count; i++)
        wsh_text_printf(text, "%s%s", i == 0 ? "" : i + 1 == count ? " or " : ", ", names[i]);
}

static const char *complaint_about(const wsh_item *item, wsh_operand_kind kind) {
    static const char complaints[][32] = {
        [WSH_ABSENT] = "cannot be a constant",
        [WSH_SCALAR] = "cannot be a scalar register",
        [WSH_VGPR] = "cannot be a VGPR",
        [WSH_AGPR] = "cannot be an AGPR",
        [WSH_SPECIAL] = "cannot be a special source",
    };
    if (kind == WSH_ABSENT && wsh_allows(item, manual_floats)) return "cannot be an integer constant";
    if (wsh_allows(item, manual_floats)) return complaints[kind];
    bool only_vector = !wsh_allows(item, sgpr) && !wsh_allows(item, inline) && item->role >= WSH_SRC0;
    return only_vector && kind != WSH_VGPR && kind != WSH_AGPR ? "takes neither SGPRs nor constants"
                                                               : complaints[kind];
}

// `fits` says whether the field can hold it all the same.
static wsh_status reject_sort(wsh_parser *parser, const wsh_item *item, const wsh_written *written,
                              bool fits) {
    const wsh_inst *inst = &parser->inst;
    char message[WSH_MAX_INST_TEXT];
    wsh_text text = wsh_text_in(message, sizeof message);
    if (parser->diag || parser->warnings) {
        wsh_text_printf(&text, "%s of %s %s", WSH_OPERAND_OF(parser, item),
                        complaint_about(item, written->reg.kind));
        if (wsh_variant_format_count(inst->variant) > 1)
            wsh_text_printf(&text, " in %s", wsh_inst_format(inst));
        wsh_text_add(&text, "\nit must be ");
        list_alternatives(item, &text);
    }
    return wsh_reject(parser, fits, written->span, "%s", message);
}

static wsh_status set_sign_bit(wsh_parser *parser, const wsh_item *item, const wsh_written *written,
                               wsh_operand_bit bit, bool allowed) {
    static const char names[][5] = {[WSH_BIT_NEG] = "neg", [WSH_BIT_ABS] = "abs", [WSH_BIT_SEXT] = "sext"};
    const wsh_inst *inst = &parser->inst;
    bool folded = written->reg.kind == WSH_ABSENT && bit != WSH_BIT_SEXT && wsh_allows(item, folding) &&
                  (written->value.is_float || item->type != WSH_F64);
    if (!item->bits[bit] && folded) return WSH_OK;
    if (!item->bits[bit])
        return wsh_refuse(parser, written->span, "%s has no %s for %s of %s%s", wsh_inst_format(inst),
                          names[bit], WSH_OPERAND_OF(parser, item),
                          wsh_inst_has_field(inst, WSH_FIELD_neg_hi) ? "\nuse neg_lo and neg_hi" : "");
    wsh_set_bit(&parser->inst, item, bit, true);
    if (allowed) return WSH_OK;
    return wsh_break_rule(parser, written->span, "%s of %s takes no %s\nits type is %s",
                          WSH_OPERAND_OF(parser, item), names[bit], wsh_type_name(item->type));
}

static wsh_status set_signs(wsh_parser *parser, const wsh_item *item, const wsh_written *written) {
    if (written->reg.neg) WSH_TRY(set_sign_bit(parser, item, written, WSH_BIT_NEG, wsh_allows(item, neg)));
    if (written->reg.abs) WSH_TRY(set_sign_bit(parser, item, written, WSH_BIT_ABS, wsh_allows(item, abs)));
    if (written->reg.sext) WSH_TRY(set_sign_bit(parser, item, written, WSH_BIT_SEXT, wsh_allows(item, sext)));
    return WSH_OK;
}

static wsh_status compare_size(wsh_parser *parser, const wsh_item *item, wsh_operand expected, wsh_span span,
                               const char *reason) {
    unsigned written = parser->dwords[item->role];
    if (written == expected.dwords) return WSH_OK;
    char fix[64] = "";
    if (parser->diag || parser->warnings) {
        wsh_text text = wsh_text_in(fix, sizeof fix);
        if (expected.kind == WSH_SCALAR &&
            !wsh_slots_are_tuple(parser->inst.target, expected.index, expected.dwords))
            expected.index = 0;
        expected.type = WSH_TYPE_NONE;
        wsh_register_print(parser->inst.target, expected, &text);
    }
    return wsh_break_rule(parser, span, "%s of %s is %u register%s%s%s, not %u\nuse %s",
                          WSH_OPERAND_OF(parser, item), expected.dwords, expected.dwords == 1 ? "" : "s",
                          *reason ? " " : "", reason, written, fix);
}

static wsh_status check_fixed_size(wsh_parser *parser, const wsh_item *item, const wsh_written *written) {
    wsh_operand expected = written->reg;
    parser->dwords[item->role] = expected.dwords;
    expected.dwords = wsh_item_dwords(item, parser->inst.target);
    if (expected.dwords == 0 || expected.dwords == written->reg.dwords) return WSH_OK;
    const char *wave = parser->inst.target->wave_size == 32 ? "in wave32" : "in wave64";
    return compare_size(parser, item, expected, written->span,
                        item->dwords[0] == item->dwords[1] ? "" : wave);
}

wsh_status wsh_check_size(wsh_parser *parser, const wsh_item *item, const char *reason) {
    if (parser->dwords[item->role] == 0) return WSH_OK;
    return compare_size(parser, item, wsh_kind_of(item)->read(&parser->inst, item), parser->spans[item->role],
                        reason);
}

// The first operand that is written unlike those before it breaks the rule.
static wsh_status note_spelling(wsh_parser *parser, const wsh_item *item, const wsh_written *written) {
    unsigned *alike = written->reg.type == WSH_B16 ? &parser->named_halves : &parser->unnamed_halves;
    bool starts_a_mix = !*alike && (parser->named_halves || parser->unnamed_halves);
    *alike |= 1U << item->role;
    if (!starts_a_mix) return WSH_OK;
    return wsh_break_rule(parser, written->span,
                          "16-bit operands must all be written as halves, or none\nadd .l to the others");
}

// Without a bit of its own, the choice of a half is the top bit of the register's number.
static wsh_status place_half(wsh_parser *parser, const wsh_item *item, const wsh_written *written,
                             unsigned *number) {
    const wsh_inst *inst = &parser->inst;
    bool named = written->reg.type == WSH_B16;
    if (!wsh_allows(item, halves)) {
        if (!named) return WSH_OK;
        if (!wsh_has(inst->target, true16))
            return wsh_refuse(
                parser, written->span,
                "%s has no names for the halves of a register\nuse SDWA, or op_sel if the opcode takes it",
                inst->target->name);
        if (wsh_inst_has_field(inst, WSH_FIELD_op_sel_hi))
            return wsh_refuse(parser, written->span,
                              "%s of %s is a whole register\npick its halves with op_sel and op_sel_hi",
                              WSH_OPERAND_OF(parser, item));
        return wsh_refuse(parser, written->span, "%s of %s is a whole register\nuse v%u",
                          WSH_OPERAND_OF(parser, item), *number);
    }
    WSH_TRY(note_spelling(parser, item, written));
    if (item->bits[WSH_BIT_HIGH]) {
        wsh_set_bit(&parser->inst, item, WSH_BIT_HIGH, written->reg.high);
        return WSH_OK;
    }
    if (*number >= HIGH_HALF)
        return wsh_refuse(parser, written->span,
                          "a 16-bit operand of %s must be in v0 to v127\nuse the VOP3 encoding",
                          wsh_inst_format(inst));
    *number += written->reg.high * HIGH_HALF;
    return WSH_OK;
}

// Operands that share the bit that chooses between VGPRs and AGPRs must agree.
static wsh_status choose_file(wsh_parser *parser, const wsh_item *item, const wsh_written *written) {
    wsh_inst *inst = &parser->inst;
    bool agpr = written->reg.kind == WSH_AGPR;
    for (unsigned i = 0; item->bits[WSH_BIT_ACC] && wsh_format_item(inst->format, i)->role != item->role;
         i++) {
        const wsh_item *other = wsh_format_item(inst->format, i);
        if (other->bits[WSH_BIT_ACC] == item->bits[WSH_BIT_ACC] && parser->dwords[other->role] &&
            wsh_get_bit(inst, item, WSH_BIT_ACC) != agpr)
            return wsh_refuse(parser, written->span, "%s and %s must both be VGPRs or both be AGPRs",
                              wsh_operand_name(&parser->inst, other->role),
                              wsh_operand_name(&parser->inst, item->role));
    }
    wsh_set_bit(inst, item, WSH_BIT_ACC, agpr);
    return WSH_OK;
}

static wsh_status place_vector(wsh_parser *parser, const wsh_item *item, const wsh_written *written,
                               unsigned *number) {
    const wsh_operand *reg = &written->reg;
    bool agpr = reg->kind == WSH_AGPR, has_bit = item->bits[WSH_BIT_ACC];
    if (!agpr && wsh_allows(item, stray_vgpr))
        wsh_warn(parser, written->span, "the manual allows only a scalar source for %s",
                 wsh_inst_mnemonic(&parser->inst));
    else if (agpr ? !wsh_allows(item, agpr) : !wsh_allows(item, vgpr))
        WSH_TRY(reject_sort(parser, item, written, has_bit || (!agpr && !wsh_allows(item, agpr))));
    if (reg->index >= ADDRESSABLE_VGPRS)
        return wsh_refuse(parser, written->span,
                          "an instruction names v0 to v255\ns_set_vgpr_msb supplies the higher bits");
    WSH_TRY(check_fixed_size(parser, item, written));
    char letter = agpr ? 'a' : 'v';
    if (reg->dwords > 1 && reg->index % 2 && wsh_has(parser->inst.target, aligned_vgprs) &&
        !wsh_allows(item, odd_tuple))
        WSH_TRY(wsh_break_rule(parser, written->span,
                               "a tuple must start at an even register on %s\nstart at %c%u or %c%u",
                               parser->inst.target->name, letter, reg->index - 1, letter, reg->index + 1));
    WSH_TRY(choose_file(parser, item, written));
    *number = reg->index;
    return place_half(parser, item, written, number);
}

static bool is_vector(wsh_operand reg) { return reg.kind == WSH_VGPR || reg.kind == WSH_AGPR; }

wsh_status wsh_parse_vgpr(wsh_parser *parser, const wsh_item *item) {
    wsh_written written;
    WSH_TRY(wsh_scan_operand(parser, item, &written));
    if (!is_vector(written.reg)) return reject_sort(parser, item, &written, false);
    unsigned number;
    WSH_TRY(place_vector(parser, item, &written, &number));
    wsh_set(&parser->inst, item->field, number);
    return set_signs(parser, item, &written);
}

static wsh_status check_scalar_alignment(wsh_parser *parser, const wsh_written *written) {
    wsh_operand reg = written->reg;
    unsigned alignment = wsh_scalar_alignment(reg.dwords), below = reg.index / alignment * alignment;
    if (reg.index == below) return WSH_OK;
    char fixes[64];
    wsh_text text = wsh_text_in(fixes, sizeof fixes);
    for (unsigned start = below; start <= below + alignment; start += alignment) {
        reg.index = start;
        if (!wsh_slots_are_tuple(parser->inst.target, reg.index, reg.dwords)) continue;
        wsh_text_add(&text, text.length ? " or " : "");
        wsh_register_print(parser->inst.target, reg, &text);
    }
    return wsh_break_rule(parser, written->span, "a %u-bit scalar operand must start at %s\nuse %s",
                          32 * reg.dwords, alignment == 2 ? "an even register" : "a multiple of 4", fixes);
}

// The register's name, if the table denies the operand just this one.
static const char *denied_name(const wsh_item *item, unsigned slot) {
    if (slot == WSH_SLOT_M0 && wsh_allows(item, not_m0)) return "m0";
    if (slot == WSH_SLOT_NULL && wsh_allows(item, not_null)) return "null";
    return slot / 2 == WSH_SLOT_EXEC / 2 && wsh_allows(item, not_exec) ? "exec" : NULL;
}

static wsh_status place_scalar(wsh_parser *parser, const wsh_item *item, const wsh_written *written,
                               unsigned *code) {
    const wsh_operand *reg = &written->reg;
    if (!wsh_allows(item, sgpr)) WSH_TRY(reject_sort(parser, item, written, true));
    if (wsh_allows(item, only_m0) && reg->index != WSH_SLOT_M0)
        WSH_TRY(wsh_break_rule(parser, written->span, "the only register that %s takes is m0",
                               wsh_inst_mnemonic(&parser->inst)));
    if (wsh_allows(item, only_null) && reg->index != WSH_SLOT_NULL)
        WSH_TRY(wsh_break_rule(parser, written->span, "the register of %s must be null on %s",
                               wsh_inst_mnemonic(&parser->inst), parser->inst.target->name));
    const char *denied = denied_name(item, reg->index);
    if (denied)
        WSH_TRY(wsh_break_rule(parser, written->span, "%s of %s cannot be %s\nuse an SGPR",
                               WSH_OPERAND_OF(parser, item), denied));
    *code = wsh_slot_code(parser->inst.target, reg->index);
    if (reg->index == WSH_SLOT_NULL) return WSH_OK;
    WSH_TRY(check_fixed_size(parser, item, written));
    return check_scalar_alignment(parser, written);
}

static wsh_status place_special(wsh_parser *parser, const wsh_item *item, const wsh_written *written,
                                unsigned *code) {
    *code = written->reg.index;
    if (*code != WSH_LDS_DIRECT)
        return wsh_allows(item, special) ? WSH_OK : reject_sort(parser, item, written, true);
    const wsh_target *target = parser->inst.target;
    if (!wsh_has(target, lds_direct_source)) {
        if (!wsh_allows(item, lds_direct))
            return wsh_break_rule(parser, written->span, "%s has no lds_direct", target->name);
        wsh_warn(parser, written->span, "%s has no lds_direct", target->name);
    }
    if (wsh_allows(item, lds_direct)) return WSH_OK;
    return wsh_break_rule(
        parser, written->span,
        "lds_direct can only be src0, of 32 bits or fewer, and not in SDWA or a reversed opcode");
}

static wsh_status place_constant(wsh_parser *parser, const wsh_item *item, const wsh_written *written,
                                 unsigned *code) {
    if (!wsh_allows(item, inline) && !wsh_allows(item, literal)) {
        wsh_diag *diag = parser->diag;
        parser->diag = NULL;
        bool fits = wsh_encode_constant(parser, item, written, code) == WSH_OK;
        parser->diag = diag;
        if (fits && *code >= WSH_CODE_FLOATS && wsh_allows(item, manual_floats))
            return wsh_break_rule(
                parser, written->span,
                "LLVM takes no constant as %s, although the manual allows an inline float\nput it in a VGPR",
                wsh_operand_name(&parser->inst, item->role));
        return reject_sort(parser, item, written, fits);
    }
    return wsh_encode_constant(parser, item, written, code);
}

// A field of 6 bits counts pairs of scalar registers, and one of 5 bits counts fours.
static unsigned dropped_bits(unsigned width) {
    return width >= SCALAR_CODE_BITS ? 0 : width == SCALAR_CODE_BITS - 1 ? 1 : 2;
}

wsh_status wsh_parse_source(wsh_parser *parser, const wsh_item *item) {
    wsh_written written;
    WSH_TRY(wsh_scan_operand(parser, item, &written));
    unsigned width = wsh_width(&parser->inst, item->field), code = 0;
    if (is_vector(written.reg)) {
        if (width < VECTOR_CODE_BITS && !item->bits[WSH_BIT_SCALAR])
            return reject_sort(parser, item, &written, false);
        WSH_TRY(place_vector(parser, item, &written, &code));
        code += WSH_CODE_VGPR;
    } else if (written.reg.kind == WSH_SCALAR) {
        WSH_TRY(place_scalar(parser, item, &written, &code));
    } else if (width <= SCALAR_CODE_BITS) {
        return reject_sort(parser, item, &written, false);
    } else if (written.reg.kind == WSH_SPECIAL) {
        WSH_TRY(place_special(parser, item, &written, &code));
    } else {
        WSH_TRY(place_constant(parser, item, &written, &code));
    }
    if (code & wsh_ones(dropped_bits(width)))
        return wsh_refuse(parser, written.span, "this field holds only multiples of %u",
                          1U << dropped_bits(width));
    wsh_set_bit(&parser->inst, item, WSH_BIT_SCALAR, code < WSH_CODE_VGPR);
    wsh_set(&parser->inst, item->field, code >> dropped_bits(width));
    return set_signs(parser, item, &written);
}

WSH_INLINE wsh_operand read_common(const wsh_inst *inst, const wsh_item *item) {
    return (wsh_operand){.type = item->type,
                         .dwords = wsh_item_dwords(item, inst->target),
                         .neg = wsh_allows(item, neg) && wsh_get_bit(inst, item, WSH_BIT_NEG),
                         .abs = wsh_allows(item, abs) && wsh_get_bit(inst, item, WSH_BIT_ABS),
                         .sext = wsh_allows(item, sext) && wsh_get_bit(inst, item, WSH_BIT_SEXT),
                         .high = wsh_get_bit(inst, item, WSH_BIT_HIGH) && wsh_type_bits(item->type) == 16};
}

WSH_INLINE wsh_operand read_vector(const wsh_inst *inst, const wsh_item *item, unsigned number) {
    wsh_operand operand = read_common(inst, item);
    bool agpr = item->bits[WSH_BIT_ACC] ? wsh_get_bit(inst, item, WSH_BIT_ACC) : wsh_allows(item, agpr);
    operand.kind = agpr ? WSH_AGPR : WSH_VGPR;
    operand.index = number;
    if (wsh_allows(item, halves) && !item->bits[WSH_BIT_HIGH]) {
        operand.index = number % HIGH_HALF;
        operand.high = number >= HIGH_HALF;
    }
    return operand;
}

wsh_operand wsh_read_vgpr(const wsh_inst *inst, const wsh_item *item) {
    return read_vector(inst, item, wsh_get(inst, item->field));
}

WSH_INLINE unsigned source_code(const wsh_inst *inst, const wsh_item *item) {
    const wsh_field *field = wsh_format_field(inst->format, item->field);
    unsigned code = wsh_field_get(field, inst->words) << dropped_bits(wsh_field_width(field));
    return item->bits[WSH_BIT_SCALAR] && !wsh_get_bit(inst, item, WSH_BIT_SCALAR) ? code + WSH_CODE_VGPR
                                                                                  : code;
}

static unsigned literal_bytes(const wsh_inst *inst, const wsh_item *item, unsigned code) {
    if (!wsh_allows(item, literal)) return 0;
    if (code == WSH_CODE_LITERAL) return 4;
    return code == WSH_CODE_LITERAL64 && wsh_has(inst->target, literal64) ? 8 : 0;
}

static unsigned source_trailing_bytes(const wsh_inst *inst, const wsh_item *item) {
    return wsh_allows(item, literal) ? literal_bytes(inst, item, source_code(inst, item)) : 0;
}

// A code that stands for nothing on the target is a WSH_SPECIAL without a name.
wsh_operand wsh_read_source(const wsh_inst *inst, const wsh_item *item) {
    unsigned code = source_code(inst, item);
    if (code >= WSH_CODE_VGPR) return read_vector(inst, item, code - WSH_CODE_VGPR);
    wsh_operand operand = read_common(inst, item);
    int slot = code < WSH_CODE_ZERO ? wsh_code_slot(inst->target, code) : WSH_NO_CODE;
    if (slot != WSH_NO_CODE) {
        operand.kind = WSH_SCALAR;
        operand.index = slot;
    } else if (wsh_is_inline_code(inst->target, code) || literal_bytes(inst, item, code)) {
        wsh_read_constant(inst, item, code, &operand);
    } else {
        operand.kind = WSH_SPECIAL;
        operand.index = code;
    }
    return operand;
}

void wsh_print_operand(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    wsh_operand operand = wsh_kind_of(item)->read(inst, item);
    bool is_constant = operand.kind == WSH_INLINE_CONSTANT || operand.kind == WSH_LITERAL;
    bool neg_call = operand.neg && is_constant && !operand.abs; // -1 would be another constant
    if (operand.sext || neg_call)
        wsh_text_add(text, operand.sext ? "sext(" : "neg(");
    else if (operand.neg)
        wsh_text_add(text, "-");
    if (operand.abs) wsh_text_add(text, "|");
    if (is_constant) {
        wsh_print_constant(inst, item, operand.index, text);
    } else {
        if (!wsh_allows(item, halves)) operand.type = WSH_TYPE_NONE;
        operand.high &= wsh_allows(item, halves);
        wsh_register_print(inst->target, operand, text);
    }
    if (operand.abs) wsh_text_add(text, "|");
    if (operand.sext || neg_call) wsh_text_add(text, ")");
}

const wsh_kind wsh_kind_vgpr = {.parse = wsh_parse_vgpr, .print = wsh_print_operand, .read = wsh_read_vgpr};

const wsh_kind wsh_kind_source = {.parse = wsh_parse_source,
                                  .print = wsh_print_operand,
                                  .read = wsh_read_source,
                                  .trailing_bytes = source_trailing_bytes};
