// What only matrix instructions have: operands sized by their format, sparse index keys, and a rule of
// overlap.
#include "asm/kinds/matrix.h"

#include "asm/kinds/numbers.h"
#include "asm/kinds/operands.h"

const wsh_fp_format *const wsh_f8f6f4_formats[WSH_F8F6F4_COUNT] = {&wsh_fp_fp8, &wsh_fp_bf8, &wsh_fp_fp6,
                                                                   &wsh_fp_bf6, &wsh_fp_fp4};

// The modifier that gives the format of matrix A or B.
static const wsh_item *format_modifier(const wsh_inst *inst, wsh_role role) {
    bool is_mfma = wsh_trait(inst, mfma);
    const char *keyword =
        role == WSH_SRC0 ? (is_mfma ? "cbsz:" : "matrix_a_fmt:") : (is_mfma ? "blgp:" : "matrix_b_fmt:");
    unsigned index = inst->format->operands_end;
    while (strcmp(wsh_string(wsh_format_item(inst->format, index)->name), keyword) != 0) index++;
    return wsh_format_item(inst->format, index);
}

// Each of these matrices has 2048 elements. A reserved format is sized as fp8.
static wsh_operand read_f8f6f4(const wsh_inst *inst, const wsh_item *item) {
    enum { ELEMENTS = 2048 };
    wsh_operand operand = wsh_read_source(inst, item);
    unsigned format = wsh_modifier_get(inst, format_modifier(inst, item->role));
    operand.dwords = ELEMENTS / inst->target->wave_size *
                     wsh_fp_width(wsh_f8f6f4_formats[format < WSH_F8F6F4_COUNT ? format : 0]) / 32;
    return operand;
}

static wsh_status check_f8f6f4(wsh_parser *parser, const wsh_item *item) {
    const wsh_item *modifier = format_modifier(&parser->inst, item->role);
    unsigned format = wsh_modifier_get(&parser->inst, modifier);
    bool reserved = format >= WSH_F8F6F4_COUNT;
    if (reserved)
        wsh_warn(parser, wsh_modifier_span(parser, modifier->field),
                 "%s%u is not a format\n0 to 4 are fp8, bf8, fp6, bf6 and fp4", wsh_string(modifier->name),
                 format);
    if (parser->dwords[item->role] == read_f8f6f4(&parser->inst, item).dwords) return WSH_OK;
    char reason[64];
    wsh_text text = wsh_text_in(reason, sizeof reason);
    wsh_text_printf(&text, "for %s (%s", reserved ? "this format" : wsh_f8f6f4_formats[format]->name,
                    wsh_string(modifier->name));
    wsh_print_choice(wsh_string(modifier->words), format, &text);
    wsh_text_add(&text, ")");
    return wsh_check_size(parser, item, reason);
}

const wsh_kind wsh_kind_f8f6f4 = {
    .parse = wsh_parse_source, .finish = check_f8f6f4, .print = wsh_print_operand, .read = read_f8f6f4};

static unsigned element_bits_of_a(const wsh_inst *inst) {
    if (wsh_trait(inst, a_type) == WSH_ENTRY_i4) return 4;
    return wsh_type_bits(wsh_operand_item(inst->format, WSH_SRC0)->element) == 16 ? 16 : 8;
}

// The index operand holds a set of indices for each key. A set has 2 bits for each of a lane's elements of A.
static uint32_t last_index_key(const wsh_inst *inst) {
    if (wsh_trait(inst, reuse)) return 1;
    unsigned elements = wsh_inst_operand(inst, WSH_SRC0).dwords * 32 / element_bits_of_a(inst);
    return wsh_inst_operand(inst, WSH_INDEX).dwords * 32 / (2 * elements) - 1;
}

static wsh_status parse_index_key(wsh_parser *parser, const wsh_item *item) {
    uint32_t key;
    WSH_TRY(wsh_scan_modifier_value(parser, last_index_key(&parser->inst), &key));
    wsh_modifier_set(&parser->inst, item, key);
    return WSH_OK;
}

static void print_index_key(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    uint32_t key = wsh_modifier_get(inst, item) & last_index_key(inst);
    if (key == 0) return;
    wsh_print_keyword(item, text);
    wsh_text_decimal(text, key);
}

static bool index_key_may_hide(const wsh_inst *inst, const wsh_item *item) {
    return wsh_modifier_get(inst, item) > last_index_key(inst);
}

const wsh_kind wsh_kind_index_key = {
    .parse = parse_index_key, .print = print_index_key, .may_hide = index_key_may_hide};

// A result of more than four registers is written while C is still being read.
static wsh_status check_accumulator_overlap(wsh_parser *parser, const wsh_item *item) {
    (void)item;
    wsh_operand d = wsh_inst_operand(&parser->inst, WSH_DST), c = wsh_inst_operand(&parser->inst, WSH_SRC2);
    bool overlap = c.kind == d.kind && c.index < d.index + d.dwords && d.index < c.index + c.dwords;
    if (d.dwords <= 4 || !overlap || c.index == d.index) return WSH_OK;
    return wsh_break_rule(
        parser, parser->spans[WSH_SRC2],
        "matrix C overlaps part of matrix D\nuse the same registers for both, or separate ones");
}

const wsh_kind wsh_kind_accumulator_overlap = {.finish = check_accumulator_overlap};
