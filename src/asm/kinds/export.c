// An export's target and its four sources.
#include "asm/memory/memory.h"
#include "asm/notation/notation.h"

// A target with a count is a run of them, numbered from 0.
static const struct export_target {
    wsh_named first;
    uint8_t count;
} targets[] = {
    {{"mrtz", 8, WSH_ON_ALL}, 0},
    {{"null", 9, WSH_HAS_export_parameters}, 0},
    {{"prim", 20, WSH_HAS_export_primitives}, 0},
    {{"mrt", 0, WSH_ON_ALL}, 8},
    {{"pos", 12, WSH_ON_ALL}, 4},
    {{"pos4", 16, WSH_HAS_export_primitives}, 0},
    {{"dual_src_blend", 21, WSH_HAS_export_dual_blend}, 2},
    {{"param", 32, WSH_HAS_export_parameters}, 32},
};

static const char unnamed_prefix[] = "invalid_target_";

static bool print_target_named(const wsh_target *gpu, unsigned value, wsh_text *text) {
    for (const struct export_target *run = targets; run < targets + WSH_COUNT(targets); run++) {
        if (!wsh_meets(gpu, run->first.feature) || value - run->first.value >= WSH_MAX(run->count, 1U))
            continue;
        wsh_text_add(text, run->first.name);
        if (run->count) wsh_text_decimal(text, value - run->first.value);
        return true;
    }
    wsh_text_add(text, unnamed_prefix);
    wsh_text_decimal(text, value);
    return false;
}

static wsh_status parse_target(wsh_parser *parser, const wsh_item *item) {
    const wsh_target *gpu = parser->inst.target;
    wsh_span span = wsh_scan_here(&parser->scanner);
    wsh_word word = wsh_scan_word(&parser->scanner);
    for (unsigned value = 0; value >> wsh_width(&parser->inst, item->field) == 0; value++) {
        char name[32];
        wsh_text text = wsh_text_in(name, sizeof name);
        bool is_named = print_target_named(gpu, value, &text);
        if (!wsh_word_is(word, name)) continue;
        wsh_set(&parser->inst, item->field, value);
        return is_named ? WSH_OK
                        : wsh_break_rule(parser, span, "%s has no export target %u", gpu->name, value);
    }
    return wsh_refuse(parser, span,
                      "expected an export target of %s\nthey include mrt0 to mrt7, mrtz and pos0 to pos3",
                      gpu->name);
}

static void print_target(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    print_target_named(inst->target, wsh_get(inst, item->field), text);
}

const wsh_kind wsh_kind_export_target = {
    .parse = parse_target, .print = print_target, .read = wsh_read_immediate, .no_comma_after = true};

static unsigned place_of(const wsh_item *item) { return item->role - WSH_SRC0; }

static wsh_status parse_source(wsh_parser *parser, const wsh_item *item) {
    if (wsh_scan_keyword(&parser->scanner, "off")) return WSH_OK;
    wsh_set(&parser->inst, WSH_FIELD_en, wsh_get(&parser->inst, WSH_FIELD_en) | 1 << place_of(item));
    return wsh_parse_vgpr(parser, item);
}

// Compressed, the first two fields hold all four values, and the text names each register twice.
static wsh_operand read_source(const wsh_inst *inst, const wsh_item *item) {
    if (!(wsh_get(inst, WSH_FIELD_en) >> place_of(item) & 1)) return (wsh_operand){0};
    wsh_operand operand = wsh_read_vgpr(inst, item);
    if (wsh_get(inst, WSH_FIELD_compr))
        operand.index = wsh_get(inst, place_of(item) < 2 ? WSH_FIELD_vsrc0 : WSH_FIELD_vsrc1);
    return operand;
}

static bool source_may_hide(const wsh_inst *inst, const wsh_item *item) {
    return wsh_get(inst, WSH_FIELD_compr) || wsh_hides_if_absent(inst, item);
}

const wsh_kind wsh_kind_export_source = {.parse = parse_source,
                                         .print = wsh_print_operand_or_off,
                                         .read = read_source,
                                         .may_hide = source_may_hide};

static wsh_status finish_compressed(wsh_parser *parser, const wsh_item *item) {
    wsh_inst *inst = &parser->inst;
    if (!wsh_get(inst, item->field)) return WSH_OK;
    uint32_t enabled = wsh_get(inst, WSH_FIELD_en), pairs = (enabled & 0x5) * 3;
    bool names_each_twice = enabled == pairs &&
                            wsh_get(inst, WSH_FIELD_vsrc0) == wsh_get(inst, WSH_FIELD_vsrc1) &&
                            wsh_get(inst, WSH_FIELD_vsrc2) == wsh_get(inst, WSH_FIELD_vsrc3);
    if (!names_each_twice)
        wsh_warn(parser, wsh_modifier_span(parser, item->field),
                 "with compr only the first and third sources count\nname each twice, as in v0, v0, v1, v1");
    wsh_set(inst, WSH_FIELD_en, pairs);
    wsh_set(inst, WSH_FIELD_vsrc1, wsh_get(inst, WSH_FIELD_vsrc2));
    wsh_set(inst, WSH_FIELD_vsrc2, 0);
    wsh_set(inst, WSH_FIELD_vsrc3, 0);
    return WSH_OK;
}

const wsh_kind wsh_kind_compressed = {
    .parse = wsh_parse_flag, .finish = finish_compressed, .print = wsh_print_flag, .negatable = true};
