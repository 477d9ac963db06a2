// Operands without a field of their own: VCC, EXEC, the destination as a source, and a constant in the
// literal.
#include "asm/constant.h"
#include "asm/kinds/operands.h"
#include "asm/register.h"

static wsh_operand mask_in(const wsh_inst *inst, wsh_scalar_slot slot) {
    return (wsh_operand){
        .kind = WSH_SCALAR, .type = WSH_MASK, .index = slot, .dwords = inst->target->wave_size / 32};
}

static wsh_operand read_vcc(const wsh_inst *inst, const wsh_item *item) {
    (void)item;
    return mask_in(inst, WSH_SLOT_VCC);
}

static wsh_operand read_exec(const wsh_inst *inst, const wsh_item *item) {
    (void)item;
    return mask_in(inst, WSH_SLOT_EXEC);
}

// Commas in brackets do not count.
static bool has_one_comma(const wsh_scanner *scanner) {
    unsigned commas = 0, depth = 0;
    for (wsh_scanner ahead = *scanner; commas < 2 && !wsh_scan_done(&ahead); wsh_scan_advance(&ahead, 1)) {
        char c = wsh_scan_peek(&ahead);
        depth += (c == '[' || c == '(') - (c == ']' || c == ')');
        commas += c == ',' && depth == 0;
    }
    return commas == 1;
}

// In the 32-bit encodings LLVM lets a line leave out every mention of VCC. `rest` is past the register that
// comes next, if one does.
static bool is_left_out(const wsh_parser *parser, const wsh_item *item, bool vcc_is_next,
                        const wsh_scanner *rest) {
    if (!wsh_allows(item, omitted)) return false;
    bool is_carry_in = item->role == WSH_SRC2 && wsh_operand_item(parser->inst.format, WSH_DST2);
    if (is_carry_in) return parser->spans[WSH_DST2].length == 0; // it goes with the carry out
    // With only one operand after it, this VCC is src0 and no destination.
    return !vcc_is_next || (item->role != WSH_SRC2 && has_one_comma(rest));
}

static bool has_both_wave_sizes(const wsh_target *target) {
    return wsh_target_find(target->name, target->wave_size == 32 ? 64 : 32, NULL);
}

static wsh_status parse_vcc(wsh_parser *parser, const wsh_item *item) {
    const wsh_inst *inst = &parser->inst;
    wsh_scanner ahead = parser->scanner;
    wsh_operand reg, vcc = read_vcc(inst, item);
    WSH_TRY(wsh_scan_register(inst->target, &ahead, &reg, parser->diag));
    bool is_vcc = reg.kind == WSH_SCALAR && reg.index == WSH_SLOT_VCC;
    if (is_left_out(parser, item, is_vcc, &ahead)) return WSH_OK;

    const char *start = parser->scanner.at, *name = vcc.dwords == 1 ? "vcc_lo" : "vcc";
    parser->scanner = ahead;
    wsh_span span = reg.kind == WSH_ABSENT ? wsh_scan_here(&ahead) : wsh_scan_since(&ahead, start);
    if (!is_vcc)
        return wsh_refuse(parser, span, "%s of %s must be %s in %s", WSH_OPERAND_OF(parser, item), name,
                          wsh_inst_format(inst));
    if (reg.dwords == vcc.dwords) return WSH_OK;
    return wsh_break_rule(parser, span, "a lane mask has %u bits in wave%u\nuse %s%s", 32 * vcc.dwords,
                          32 * vcc.dwords, name,
                          has_both_wave_sizes(inst->target) ? ", or the other wave size" : "");
}

const wsh_kind wsh_kind_vcc = {.parse = parse_vcc, .print = wsh_print_operand, .read = read_vcc};
const wsh_kind wsh_kind_unwritten_vcc = {.read = read_vcc};
const wsh_kind wsh_kind_exec = {.read = read_exec};

static wsh_operand read_tied(const wsh_inst *inst, const wsh_item *item) {
    wsh_operand operand = wsh_inst_operand(inst, WSH_DST);
    operand.type = item->type;
    operand.tied = true;
    return operand;
}

const wsh_kind wsh_kind_tied = {.read = read_tied};

static unsigned literal_bytes(const wsh_inst *inst, const wsh_item *item) {
    return 4 * wsh_item_dwords(item, inst->target);
}

static wsh_status parse_literal(wsh_parser *parser, const wsh_item *item) {
    wsh_written written;
    WSH_TRY(wsh_scan_operand(parser, item, &written));
    if (written.reg.kind != WSH_ABSENT || written.reg.neg || written.reg.abs || written.reg.sext)
        return wsh_refuse(parser, written.span, "%s of %s must be a plain number",
                          WSH_OPERAND_OF(parser, item));
    unsigned code;
    return wsh_encode_constant(parser, item, &written, &code);
}

static wsh_operand read_literal(const wsh_inst *inst, const wsh_item *item) {
    wsh_operand operand = {.type = item->type, .dwords = wsh_item_dwords(item, inst->target)};
    wsh_read_constant(inst, item, operand.dwords == 2 ? WSH_CODE_LITERAL64 : WSH_CODE_LITERAL, &operand);
    return operand;
}

const wsh_kind wsh_kind_literal = {.parse = parse_literal,
                                   .print = wsh_print_operand,
                                   .read = read_literal,
                                   .trailing_bytes = literal_bytes};
