// The modifiers of DPP16 and DPP8.
#include "isa/dpp.h"
#include "asm/constant.h"
#include "asm/kinds/numbers.h"

static bool is_spelt(const wsh_dpp_control *control, wsh_word word) {
    return strncmp(control->keyword, word.text, word.length) == 0 &&
           strcspn(control->keyword, ":") == word.length;
}

static wsh_status scan_control(wsh_parser *parser, uint32_t *code) {
    const wsh_dpp_control *control = wsh_dpp_controls;
    while (!is_spelt(control, parser->keyword)) control++;
    if (control->pattern == WSH_DPP_QUAD_PERM) return wsh_scan_list(parser, 4, 4, 2, code);
    int64_t value = 0;
    if (control->most) WSH_TRY(wsh_scan_integer(&parser->scanner, &value, parser->diag));
    bool has_two_rows = is_spelt(control + 1, parser->keyword);
    const wsh_dpp_control *chosen = has_two_rows && value > control->most ? control + 1 : control;
    *code = chosen->code + (uint32_t)value - chosen->least;
    if (value >= chosen->least && value <= chosen->most) return WSH_OK;
    wsh_span span = wsh_modifier_so_far(parser);
    if (has_two_rows)
        return wsh_refuse(parser, span, "%.*s must be %d or %d", WSH_WORD(parser->keyword), control[0].most,
                          control[1].most);
    if (control->least == control->most)
        return wsh_refuse(parser, span, "%.*s must be %d", WSH_WORD(parser->keyword), control->most);
    return wsh_refuse(parser, span, "%.*s must be from %d to %d", WSH_WORD(parser->keyword), control->least,
                      control->most);
}

static wsh_status parse_control(wsh_parser *parser, const wsh_item *item) {
    uint32_t code;
    WSH_TRY(scan_control(parser, &code));
    wsh_modifier_set(&parser->inst, item, code);
    return WSH_OK;
}

// Prints nothing for a reserved value.
static void print_control(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    unsigned value;
    const wsh_dpp_control *control = wsh_dpp_control_of(inst->target, wsh_modifier_get(inst, item), &value);
    if (!control) return;
    wsh_text_add(text, control->keyword);
    if (control->pattern == WSH_DPP_QUAD_PERM)
        wsh_print_list(value, 4, 2, text);
    else if (control->most)
        wsh_text_decimal(text, value);
}

static wsh_status require_lanes(wsh_parser *parser, const wsh_item *item) {
    if (wsh_modifier_span(parser, item->field).length) return WSH_OK;
    return wsh_refuse(
        parser, wsh_scan_here(&parser->scanner),
        "DPP needs a pattern of lanes that %s has\nadd one, such as %s", parser->inst.target->name,
        item->field == WSH_FIELD_dpp_ctrl ? "row_shr:1 or quad_perm:[1,0,3,2]" : "dpp8:[7,6,5,4,3,2,1,0]");
}

const wsh_kind wsh_kind_dpp_ctrl = {.parse = parse_control, .finish = require_lanes, .print = print_control};

static wsh_status check_broadcast_only(wsh_parser *parser, const wsh_item *item) {
    (void)item;
    const wsh_inst *inst = &parser->inst;
    unsigned lane;
    const wsh_dpp_control *control =
        wsh_dpp_control_of(inst->target, wsh_get(inst, WSH_FIELD_dpp_ctrl), &lane);
    if (control && control->pattern == WSH_DPP_ROW_SHARE) return WSH_OK;
    return wsh_break_rule(parser, wsh_modifier_span(parser, WSH_FIELD_dpp_ctrl),
                          "DPP can only broadcast 64-bit operands\nuse %s",
                          wsh_has(inst->target, dpp_row_share) ? "row_share" : "row_newbcast");
}

const wsh_kind wsh_kind_broadcast_only = {.finish = check_broadcast_only};

// SP3 wrote bound_ctrl:0 for the bit that makes a missing lane read 0, so LLVM sets it for either value.
static wsh_status parse_bound_ctrl(wsh_parser *parser, const wsh_item *item) {
    uint32_t value;
    WSH_TRY(wsh_scan_modifier_value(parser, 1, &value));
    wsh_modifier_set(&parser->inst, item, value || !wsh_has(parser->inst.target, exact_bound_ctrl));
    return WSH_OK;
}

static void print_bound_ctrl(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    if (wsh_modifier_get(inst, item)) wsh_text_add(text, "bound_ctrl:1");
}

const wsh_kind wsh_kind_bound_ctrl = {.parse = parse_bound_ctrl, .print = print_bound_ctrl};

static wsh_status parse_dpp8(wsh_parser *parser, const wsh_item *item) {
    uint32_t lanes;
    WSH_TRY(wsh_scan_list(parser, 8, 8, 3, &lanes));
    wsh_modifier_set(&parser->inst, item, lanes);
    return WSH_OK;
}

static void print_dpp8(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    wsh_print_keyword(item, text);
    wsh_print_list(wsh_modifier_get(inst, item), 8, 3, text);
}

const wsh_kind wsh_kind_dpp8 = {.parse = parse_dpp8, .finish = require_lanes, .print = print_dpp8};

static wsh_status parse_dpp8_fi(wsh_parser *parser, const wsh_item *item) {
    uint32_t value;
    WSH_TRY(wsh_scan_modifier_value(parser, 1, &value));
    wsh_modifier_set(&parser->inst, item, value ? WSH_CODE_DPP8_FI : WSH_CODE_DPP8);
    return WSH_OK;
}

static void print_dpp8_fi(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    if (wsh_modifier_get(inst, item) == WSH_CODE_DPP8_FI) wsh_text_add(text, "fi:1");
}

const wsh_kind wsh_kind_dpp8_fi = {.parse = parse_dpp8_fi, .print = print_dpp8_fi};
