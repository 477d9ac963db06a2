// An image instruction's data and modifiers. The channels that dmask picks decide how many registers it has.
#include "asm/memory/memory.h"

static bool is_atomic(const wsh_inst *inst) {
    return wsh_operand_item(inst->format, WSH_DST) && wsh_operand_item(inst->format, WSH_DATA0);
}

static wsh_operand read_data(const wsh_inst *inst, const wsh_item *item) {
    unsigned values =
        wsh_trait(inst, gather) ? 4 : WSH_MAX(__builtin_popcount(wsh_get(inst, WSH_FIELD_dmask)), 1);
    bool is_packed = wsh_get(inst, WSH_FIELD_d16) && !wsh_has(inst->target, unpacked_d16) &&
                     !wsh_trait(inst, no_d16) && !is_atomic(inst);
    return wsh_read_vgprs(inst, item, (is_packed ? (values + 1) / 2 : values) + wsh_get(inst, WSH_FIELD_tfe));
}

// A sample may be made only for its effect on the caches, and then has no destination.
static wsh_status parse_data(wsh_parser *parser, const wsh_item *item) {
    bool may_be_off = wsh_operand_item(parser->inst.format, WSH_SAMPLER) &&
                      wsh_inst_has_field(&parser->inst, WSH_FIELD_dim);
    return may_be_off ? wsh_parse_vgprs_or_off(parser, item) : wsh_parse_any_vgprs(parser, item);
}

static wsh_status check_channels(wsh_parser *parser, const wsh_item *item) {
    const wsh_inst *inst = &parser->inst;
    wsh_span span = wsh_modifier_span(parser, WSH_FIELD_dmask);
    uint32_t dmask = span.length ? wsh_get(inst, WSH_FIELD_dmask) : 0;
    if (!span.length) span = parser->mnemonic;
    if (wsh_trait(inst, gather) && __builtin_popcount(dmask) != 1)
        return wsh_break_rule(parser, span, "%s reads one channel\nuse dmask:0x1, 0x2, 0x4 or 0x8",
                              wsh_inst_mnemonic(inst));
    if (!is_atomic(inst)) return WSH_OK;
    unsigned dwords = read_data(inst, item).dwords;
    bool is_swap = wsh_trait(inst, compare_swap), has_its_size = is_swap ? dwords >= 2 : dwords <= 3;
    if (has_its_size && (dmask == 0x1 || dmask == 0x3 || dmask == 0xf)) return WSH_OK;
    return wsh_break_rule(
        parser, span,
        "an atomic's dmask says how wide its data is\nuse dmask:%s for 32 bits, or dmask:%s for 64",
        is_swap ? "0x3" : "0x1", is_swap ? "0xf" : "0x3");
}

static wsh_status finish_data(wsh_parser *parser, const wsh_item *item) {
    WSH_TRY(check_channels(parser, item));
    return wsh_check_size(parser, item, "for its dmask, d16 and tfe");
}

static void print_data(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    if (wsh_get(inst, WSH_FIELD_nsa) && wsh_operand_item(inst->format, WSH_SAMPLER))
        wsh_print_second_space(inst, text);
    wsh_print_operand_if_present(inst, item, text);
}

const wsh_kind wsh_kind_image_data = {
    .parse = parse_data, .finish = finish_data, .print = print_data, .read = read_data};

static void print_channel_mask(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    if (!wsh_get(inst, item->field)) return;
    wsh_print_keyword(item, text);
    wsh_text_hex(text, wsh_get(inst, item->field));
}

const wsh_kind wsh_kind_channel_mask = {.parse = wsh_parse_number, .print = print_channel_mask};

static const char dimension_prefix[] = "SQ_RSRC_IMG_"; // which may be left out
static const char dimensions[] = "1D 2D 3D CUBE 1D_ARRAY 2D_ARRAY 2D_MSAA 2D_MSAA_ARRAY";

static wsh_status parse_dimensions(wsh_parser *parser, const wsh_item *item) {
    wsh_scanner *scanner = &parser->scanner;
    wsh_word name = wsh_leading_token(wsh_scan_remainder(scanner));
    wsh_scan_advance(scanner, name.length);
    wsh_word_take(&name, dimension_prefix);
    int value = wsh_words_find(dimensions, name);
    wsh_set(&parser->inst, item->field, value);
    return value >= 0 ? WSH_OK
                      : wsh_refuse(parser, wsh_modifier_so_far(parser), "dim has no such value\nit takes %s",
                                   dimensions);
}

static wsh_status finish_dimensions(wsh_parser *parser, const wsh_item *item) {
    enum { FIRST_MULTISAMPLED = 6 };
    const wsh_inst *inst = &parser->inst;
    wsh_span span = wsh_modifier_span(parser, item->field);
    if (!span.length)
        return wsh_break_rule(parser, parser->mnemonic,
                              "%s needs the kind of image on %s\nadd one after dmask, such as dim:2D",
                              wsh_inst_mnemonic(inst), inst->target->name);
    if (!wsh_trait(inst, multisample) || wsh_get(inst, item->field) >= FIRST_MULTISAMPLED) return WSH_OK;
    return wsh_break_rule(parser, span, "%s reads a multisampled image\nuse dim:2D_MSAA or dim:2D_MSAA_ARRAY",
                          wsh_inst_mnemonic(inst));
}

static void print_dimensions(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    wsh_print_keyword(item, text);
    wsh_text_add(text, dimension_prefix);
    wsh_print_choice(dimensions, wsh_get(inst, item->field), text);
}

static void list_dimensions(const wsh_target *target, const wsh_item *item, wsh_name_sink sink) {
    (void)target, (void)item;
    wsh_list_words(dimensions, sink);
}

const wsh_kind wsh_kind_dimensions = {.parse = parse_dimensions,
                                      .finish = finish_dimensions,
                                      .print = print_dimensions,
                                      .list_values = list_dimensions};

// A tensor of more than two dimensions has two more groups of registers.
static bool has_all_groups(const wsh_inst *inst) {
    uint32_t null = wsh_slot_code(inst->target, WSH_SLOT_NULL);
    return wsh_get(inst, WSH_FIELD_vaddr2) != null || wsh_get(inst, WSH_FIELD_vaddr3) != null;
}

static wsh_status parse_group(wsh_parser *parser, const wsh_item *item) {
    bool is_there =
        item->role == WSH_SRC2 ? wsh_count_operands_ahead(parser, UINT8_MAX) : parser->spans[WSH_SRC2].length;
    return is_there ? wsh_parse_source(parser, item) : WSH_OK;
}

static wsh_operand read_group(const wsh_inst *inst, const wsh_item *item) {
    return has_all_groups(inst) ? wsh_read_source(inst, item) : (wsh_operand){0};
}

const wsh_kind wsh_kind_tensor_group = {
    .parse = parse_group, .print = wsh_print_operand_if_present, .read = read_group};
