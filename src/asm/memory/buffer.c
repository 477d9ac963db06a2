// The operands of buffer instructions, whose sizes the modifiers decide.
#include "asm/memory/memory.h"
#include "asm/notation/notation.h"

// Where 16-bit channels are not packed, each has a register. The low bits of an opcode count x, xy, xyz,
// xyzw.
static wsh_operand read_data(const wsh_inst *inst, const wsh_item *item) {
    if (item->role == WSH_DST && wsh_get(inst, WSH_FIELD_lds) && wsh_trait(inst, to_lds))
        return (wsh_operand){0};
    bool is_unpacked = wsh_string(item->words)[0] != '\0'; // the table's only word for this kind
    unsigned dwords = is_unpacked ? inst->variant->number % 4 + 1U : wsh_item_dwords(item, inst->target);
    return wsh_read_vgprs(inst, item, dwords + (item->role == WSH_DST && wsh_get(inst, WSH_FIELD_tfe)));
}

static wsh_status finish_data(wsh_parser *parser, const wsh_item *item) {
    return wsh_check_size(parser, item, wsh_get(&parser->inst, WSH_FIELD_tfe) ? "with tfe" : "");
}

const wsh_kind wsh_kind_buffer_data = {.parse = wsh_parse_any_vgprs,
                                       .finish = finish_data,
                                       .print = wsh_print_operand_if_present,
                                       .read = read_data};

static wsh_status parse_result(wsh_parser *parser, const wsh_item *item) {
    bool is_left_out = wsh_word_find(wsh_scan_remainder(&parser->scanner), "lds") &&
                       wsh_count_operands_ahead(parser, 1 << WSH_ABSENT | 1 << WSH_VGPR | 1 << WSH_AGPR) == 1;
    return is_left_out ? WSH_OK : wsh_parse_any_vgprs(parser, item);
}

static wsh_status finish_result(wsh_parser *parser, const wsh_item *item) {
    WSH_TRY(wsh_check_lds_result(parser));
    if (!wsh_get(&parser->inst, WSH_FIELD_lds)) return finish_data(parser, item);
    if (!wsh_get(&parser->inst, WSH_FIELD_tfe)) return WSH_OK;
    return wsh_break_rule(parser, wsh_modifier_span(parser, WSH_FIELD_tfe),
                          "a load into LDS has no register for tfe's status\nremove tfe");
}

// The destination of a load that may go to LDS.
const wsh_kind wsh_kind_buffer_result = {.parse = parse_result,
                                         .finish = finish_result,
                                         .print = wsh_print_operand_if_present,
                                         .read = read_data,
                                         .may_hide = wsh_hides_if_absent};

static unsigned address_dwords(const wsh_inst *inst) {
    return wsh_get(inst, WSH_FIELD_addr64) ? 2
                                           : wsh_get(inst, WSH_FIELD_idxen) + wsh_get(inst, WSH_FIELD_offen);
}

static wsh_operand read_address(const wsh_inst *inst, const wsh_item *item) {
    return wsh_read_vgprs(inst, item, address_dwords(inst));
}

static const char *address_modifiers(const wsh_inst *inst) {
    if (wsh_get(inst, WSH_FIELD_addr64)) return "with addr64";
    if (!wsh_get(inst, WSH_FIELD_offen)) return "with idxen";
    return wsh_get(inst, WSH_FIELD_idxen) ? "with idxen and offen" : "with offen";
}

static wsh_status finish_address(wsh_parser *parser, const wsh_item *item) {
    const wsh_inst *inst = &parser->inst;
    bool has_index = wsh_get(inst, WSH_FIELD_idxen), has_offset = wsh_get(inst, WSH_FIELD_offen);
    bool is_64_bits = wsh_get(inst, WSH_FIELD_addr64), is_off = !parser->dwords[item->role];
    wsh_span span = parser->spans[item->role];
    if (is_64_bits && (has_index || has_offset))
        WSH_TRY(wsh_break_rule(parser, wsh_modifier_span(parser, WSH_FIELD_addr64),
                               "addr64 leaves no room for an index or an offset\nremove idxen and offen"));
    if (!address_dwords(inst))
        return is_off ? WSH_OK
                      : wsh_break_rule(parser, span,
                                       "this address is not used\nadd offen or idxen, or write `off`");
    const char *reason = address_modifiers(inst);
    if (is_off)
        return wsh_break_rule(parser, span, "the address cannot be `off` %s\nname the VGPRs that hold it",
                              reason);
    return wsh_check_size(parser, item, reason);
}

const wsh_kind wsh_kind_buffer_address = {.parse = wsh_parse_vgprs_or_off,
                                          .finish = finish_address,
                                          .print = wsh_print_operand_or_off,
                                          .read = read_address,
                                          .may_hide = wsh_hides_if_absent};

static wsh_status parse_format(wsh_parser *parser, const wsh_item *item) {
    wsh_word offset = wsh_scan_text_of(&parser->scanner, parser->spans[WSH_SOFFSET]);
    if (wsh_word_find(offset, "fmt:") || wsh_word_find(offset, "format:"))
        return wsh_refuse(parser, wsh_modifier_so_far(parser),
                          "the format is already given, before the offset");
    uint32_t format;
    WSH_TRY(wsh_buffer_format_notation.scan(parser->inst.target, &parser->scanner, &format, parser->diag));
    wsh_set(&parser->inst, item->field, format);
    return WSH_OK;
}

static void print_format(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    if (wsh_get(inst, item->field) == wsh_modifier_initial(inst, item)) return;
    wsh_print_keyword(item, text);
    wsh_buffer_format_notation.print(inst->target, wsh_get(inst, item->field), text);
}

const wsh_kind wsh_kind_buffer_format = {.parse = parse_format, .print = print_format};

// An older syntax, which Mesa prints, has the format before the scalar offset: `dfmt:4, nfmt:7,` or
// `format:22,`.
static wsh_status parse_typed_offset(wsh_parser *parser, const wsh_item *item) {
    static const struct {
        const char *keyword;
        bool is_unified;
        uint8_t low, width;
    } parts[] = {{"dfmt", false, 0, 4}, {"nfmt", false, 4, 3}, {"dfmt", false, 0, 4}, {"format", true, 0, 7}};
    wsh_inst *inst = &parser->inst;
    uint32_t given = 0; // a bit at the `low` of each part
    for (size_t i = 0; i < WSH_COUNT(parts); i++) {
        if (parts[i].is_unified != wsh_has(inst->target, unified_buffer_format)) continue;
        wsh_span span = wsh_scan_here(&parser->scanner);
        if (!wsh_scan_keyword_then(&parser->scanner, parts[i].keyword, ':')) continue;
        if (given >> parts[i].low & 1)
            return wsh_refuse(parser, span, "%s sets a field that is already set", parts[i].keyword);
        given |= 1U << parts[i].low;
        uint32_t part;
        WSH_TRY(wsh_scan_unsigned(&parser->scanner, wsh_ones(parts[i].width), parts[i].keyword, &part,
                                  parser->diag));
        wsh_set(inst, WSH_FIELD_format,
                wsh_deposit(wsh_get(inst, WSH_FIELD_format), parts[i].low, parts[i].width, part));
        wsh_scan_accept(&parser->scanner, ',');
    }
    return wsh_parse_source(parser, item);
}

const wsh_kind wsh_kind_typed_offset = {
    .parse = parse_typed_offset, .print = wsh_print_operand, .read = wsh_read_source};
