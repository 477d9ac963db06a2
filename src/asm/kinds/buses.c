// What the paths into the vector ALU can carry for one instruction: scalar values, and the VGPRs of a pair.
#include "asm/kinds/operands.h"

typedef struct scalar_values {
    wsh_operand values[8];
    unsigned count;
    wsh_span last; // of the operand that was counted last
} scalar_values;

static bool is_scalar_value(wsh_operand operand) {
    if (operand.kind == WSH_SPECIAL) return operand.index != WSH_LDS_DIRECT;
    return operand.kind == WSH_LITERAL || (operand.kind == WSH_SCALAR && operand.index != WSH_SLOT_NULL);
}

// The same register or literal at another size is another value.
static void count_value(scalar_values *values, wsh_operand operand, wsh_span span) {
    if (!is_scalar_value(operand)) return;
    for (const wsh_operand *seen = values->values; seen < values->values + values->count; seen++)
        if (seen->kind == operand.kind && seen->index == operand.index &&
            (seen->dwords == operand.dwords || seen->kind == WSH_SPECIAL))
            return;
    values->values[values->count++] = operand;
    if (span.length) values->last = span;
}

static void count_sources(scalar_values *values, const wsh_inst *inst, const wsh_span *spans) {
    for (unsigned i = 0; i < inst->format->operands_end; i++) {
        const wsh_item *item = wsh_format_item(inst->format, i);
        bool may_be_scalar =
            item->role >= WSH_SRC0 && item->kind != WSH_KIND_vgpr && item->kind != WSH_KIND_tied;
        if (may_be_scalar)
            count_value(values, wsh_kind_of(item)->read(inst, item), spans ? spans[item->role] : WSH_NO_SPAN);
    }
}

static wsh_status check_count(wsh_parser *parser, const scalar_values *values, unsigned limit,
                              const char *subject) {
    if (values->count <= limit) return WSH_OK;
    char names[128];
    wsh_text list = wsh_text_in(names, sizeof names);
    for (unsigned i = 0; i < values->count; i++) {
        wsh_text_add(&list, i == 0 ? "" : i + 1 == values->count ? " and " : ", ");
        if (values->values[i].kind == WSH_LITERAL)
            wsh_text_add(&list, "a literal");
        else
            wsh_register_print(parser->inst.target, values->values[i], &list);
    }
    return wsh_break_rule(
        parser, values->last,
        "the constant bus of %s carries %s for %s, which reads %s\nmove one of them to a VGPR",
        parser->inst.target->name, limit == 1 ? "one scalar value" : "two scalar values", subject, names);
}

static wsh_status check_constant_bus(wsh_parser *parser, const wsh_item *item) {
    (void)item;
    const wsh_inst *inst = &parser->inst;
    scalar_values values;
    values.count = 0;
    values.last = parser->mnemonic;
    wsh_operand m0 = {.kind = WSH_SCALAR, .index = WSH_SLOT_M0, .dwords = 1};
    wsh_operand vcc = {.kind = WSH_SCALAR, .index = WSH_SLOT_VCC, .dwords = 2};
    if (wsh_trait(inst, reads_m0)) count_value(&values, m0, WSH_NO_SPAN);
    if (wsh_trait(inst, reads_vcc)) count_value(&values, vcc, WSH_NO_SPAN);
    count_sources(&values, inst, parser->spans);
    if (values.count <= 1) return WSH_OK;

    // A lane number in M0 has a path of its own.
    wsh_operand lane = wsh_inst_operand(inst, WSH_SRC1);
    if (inst->opcode->id == WSH_OP_v_writelane_b32 && lane.kind == m0.kind && lane.index == m0.index)
        return WSH_OK;
    unsigned limit = wsh_has(inst->target, wide_constant_bus) && !wsh_trait(inst, one_scalar) ? 2 : 1;
    return check_count(parser, &values, limit, wsh_inst_mnemonic(inst));
}

const wsh_kind wsh_kind_constant_bus = {.finish = check_constant_bus};

// Packed f32 math reads one SGPR of a pair, and gives it to both halves (CDNA5 section 7.7.1).
static wsh_status check_low_scalar_halves(wsh_parser *parser, const wsh_item *item) {
    (void)item;
    const wsh_inst *inst = &parser->inst;
    uint32_t high = wsh_get(inst, WSH_FIELD_op_sel) | wsh_get(inst, WSH_FIELD_op_sel_hi);
    for (wsh_role role = WSH_SRC0; role <= WSH_SRC2; role++) {
        wsh_operand source = wsh_inst_operand(inst, role);
        if (source.kind != WSH_SCALAR || source.index == WSH_SLOT_NULL || !(high >> (role - WSH_SRC0) & 1))
            continue;
        return wsh_break_rule(parser, parser->spans[role],
                              "%s reads only the first register of a scalar pair on %s\n"
                              "give %s a 0 in both op_sel and op_sel_hi, or move it to VGPRs",
                              wsh_inst_mnemonic(inst), inst->target->name, wsh_role_name(role));
    }
    return WSH_OK;
}

const wsh_kind wsh_kind_low_scalar_halves = {.finish = check_low_scalar_halves};

// VOPD stores all but the low bit of Y's destination.
static wsh_status parse_opposite_vgpr(wsh_parser *parser, const wsh_item *item) {
    const char *start = parser->scanner.at;
    wsh_scanner ahead = parser->scanner;
    wsh_written written;
    WSH_TRY(wsh_scan_operand(parser, item, &written));
    parser->scanner = ahead;
    WSH_TRY(wsh_parse_vgpr(parser, item));
    wsh_set(&parser->inst, item->field, written.reg.index / 2);
    if ((written.reg.index ^ wsh_get(&parser->inst, WSH_FIELD_vdstx)) & 1) return WSH_OK;
    return wsh_refuse(parser, wsh_scan_since(&parser->scanner, start),
                      "one destination of a VOPD pair must be even and the other odd\nuse v%u",
                      written.reg.index ^ 1);
}

static wsh_operand read_opposite_vgpr(const wsh_inst *inst, const wsh_item *item) {
    wsh_operand operand = wsh_read_vgpr(inst, item);
    operand.index = 2 * operand.index + (~wsh_get(inst, WSH_FIELD_vdstx) & 1);
    return operand;
}

const wsh_kind wsh_kind_opposite_vgpr = {
    .parse = parse_opposite_vgpr, .print = wsh_print_operand, .read = read_opposite_vgpr};

static bool is_vopd3(const wsh_inst *inst) { return wsh_inst_has_field(inst, WSH_FIELD_negx); }

// Each source has a read port on each bank. There are four banks, but VOPD's third sources share two.
static wsh_status check_port(wsh_parser *parser, wsh_role role) {
    const wsh_inst *inst = &parser->inst, *first = parser->first_half;
    wsh_operand x = wsh_inst_operand(first, role), y = wsh_inst_operand(inst, role);
    if (x.kind != WSH_VGPR || y.kind != WSH_VGPR) return WSH_OK;
    unsigned banks = role == WSH_SRC2 && !is_vopd3(inst) ? 2 : 4;
    unsigned distance = (y.index - x.index) % banks;
    if (distance >= x.dwords) return WSH_OK;
    if (wsh_has(inst->target, vopd_shared_ports)) {
        bool two_moves = first->opcode->id == WSH_OP_v_dual_mov_b32 && inst->opcode == first->opcode;
        if (two_moves || (x.index == y.index && x.dwords == y.dwords)) return WSH_OK;
    }
    return wsh_break_rule(
        parser, parser->spans[y.tied ? WSH_DST : role],
        "the two instructions of this VOPD pair read %s from the same bank: v%u and v%u\nuse registers whose "
        "numbers differ modulo %u",
        wsh_role_name(role), x.index, y.index, banks);
}

static wsh_status check_pair(wsh_parser *parser, const wsh_item *item) {
    (void)item;
    const wsh_inst *inst = &parser->inst;
    if (inst->target->wave_size != 32)
        WSH_TRY(wsh_break_rule(parser, parser->mnemonic, "dual issue works only in wave32"));
    bool undocumented = wsh_trait(inst, undocumented) || wsh_trait(parser->first_half, undocumented);
    if (undocumented)
        wsh_warn(parser, parser->mnemonic,
                 "LLVM takes v_dual_dot2acc on %s, but the manual has no such opcode", inst->target->name);
    // LLVM does not apply the rules of the ports to those in VOPD3.
    if (!undocumented || !is_vopd3(inst))
        for (wsh_role role = WSH_SRC0; role <= WSH_SRC2; role++) WSH_TRY(check_port(parser, role));

    wsh_operand x = wsh_inst_operand(parser->first_half, WSH_DST), y = wsh_inst_operand(inst, WSH_DST);
    if (y.index >= x.index && y.index < x.index + x.dwords)
        WSH_TRY(wsh_break_rule(parser, parser->spans[WSH_DST], "both halves of the pair write v%u", y.index));

    scalar_values values = {.last = parser->mnemonic};
    count_sources(&values, parser->first_half, NULL);
    count_sources(&values, inst, parser->spans);
    return check_count(parser, &values, 2, "a pair");
}

const wsh_kind wsh_kind_pair = {.finish = check_pair};
