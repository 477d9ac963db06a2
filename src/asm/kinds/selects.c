// The modifiers of VOP3, VOP3P and SDWA that pick halves, set signs and scale the result.
#include "asm/constant.h"
#include "asm/kinds/numbers.h"
#include "asm/kinds/operands.h"

enum { LONGEST_LIST = 4 };

// Entries of a list.
enum { FIRST = 1, SECOND = 2, THIRD = 4 };

static wsh_status parse_omod(wsh_parser *parser, const wsh_item *item) {
    int64_t factor;
    if (wsh_scan_integer(&parser->scanner, &factor, NULL) != WSH_OK) factor = 0;
    bool divides = wsh_word_is(parser->keyword, "div");
    if (factor != 1 && factor != 2 && (divides || factor != 4))
        return wsh_refuse(parser, wsh_modifier_so_far(parser),
                          "a result can be scaled by mul:2, mul:4 or div:2");
    wsh_modifier_set(&parser->inst, item, divides && factor == 2 ? 3 : factor / 2);
    return WSH_OK;
}

static void print_omod(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    static const char names[][6] = {"", "mul:2", "mul:4", "div:2"};
    wsh_text_add(text, names[wsh_modifier_get(inst, item)]);
}

const wsh_kind wsh_kind_omod = {.parse = parse_omod, .print = print_omod};

// Like LLVM, takes a list that is too short or too long.
static wsh_status scan_bits(wsh_parser *parser, const wsh_item *item, uint32_t *bits) {
    unsigned count = wsh_modifier_width(&parser->inst, item);
    WSH_TRY(wsh_scan_list(parser, 1, LONGEST_LIST, 1, bits));
    if (*bits >> count)
        wsh_warn(parser, wsh_modifier_so_far(parser), "%.*s has %u entries here, and the rest are dropped",
                 WSH_WORD(parser->keyword), count);
    *bits &= wsh_ones(count);
    return WSH_OK;
}

static void print_bits(const wsh_item *item, uint32_t bits, unsigned count, wsh_text *text) {
    wsh_print_keyword(item, text);
    wsh_print_list(bits, count, 1, text);
}

static wsh_status parse_source_bits(wsh_parser *parser, const wsh_item *item) {
    uint32_t bits;
    WSH_TRY(scan_bits(parser, item, &bits));
    wsh_modifier_set(&parser->inst, item, bits);
    return WSH_OK;
}

static void print_source_bits(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    uint32_t bits = wsh_modifier_get(inst, item);
    if (bits != wsh_modifier_initial(inst, item))
        print_bits(item, bits, wsh_modifier_width(inst, item), text);
}

const wsh_kind wsh_kind_source_bits = {.parse = parse_source_bits, .print = print_source_bits};

// The entries of VOP3's op_sel that an operand such as v1.h has decided.
static uint32_t named_entries(const wsh_parser *parser, const wsh_item *item) {
    uint32_t entries = 0;
    for (unsigned i = 0; i < parser->inst.format->operands_end; i++) {
        const wsh_item *operand = wsh_format_item(parser->inst.format, i);
        for (unsigned entry = 0; parser->named_halves >> operand->role & 1 && entry < LONGEST_LIST; entry++)
            entries |= (item->bits[entry] == operand->bits[WSH_BIT_HIGH]) << entry;
    }
    return entries;
}

// byte_sel has the source's bits if the destination is a half, and else the last two bits.
static uint32_t own_entries(const wsh_inst *inst) {
    if (!wsh_trait(inst, byte_sel)) return wsh_ones(LONGEST_LIST);
    return wsh_allows(wsh_operand_item(inst->format, WSH_DST), halves) ? SECOND : FIRST | SECOND;
}

static wsh_status parse_op_sel(wsh_parser *parser, const wsh_item *item) {
    wsh_inst *inst = &parser->inst;
    uint32_t bits, named = wsh_modifier_get(inst, item);
    WSH_TRY(scan_bits(parser, item, &bits));
    if (bits && (bits ^ named) & named_entries(parser, item))
        return wsh_refuse(parser, wsh_modifier_so_far(parser),
                          "op_sel disagrees with the .l or .h of an operand\n"
                          "remove op_sel: the .l and .h already set its bits");
    wsh_modifier_set(inst, item, (bits & own_entries(inst)) | named);
    if (!wsh_trait(inst, twice) || !(bits & (FIRST | SECOND))) return WSH_OK;
    return wsh_break_rule(parser, wsh_modifier_so_far(parser),
                          "op_sel cannot pick a half of a packed source of %s", wsh_inst_mnemonic(inst));
}

static void print_op_sel(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    uint32_t bits = wsh_modifier_get(inst, item) & own_entries(inst);
    if (bits) print_bits(item, bits, wsh_modifier_width(inst, item), text);
}

const wsh_kind wsh_kind_op_sel = {.parse = parse_op_sel, .print = print_op_sel};

static uint32_t negatable_sources(const wsh_inst *inst) {
    return (wsh_trait(inst, neg01) ? FIRST | SECOND : 0) | (wsh_trait(inst, neg2) ? THIRD : 0);
}

static wsh_status parse_source_signs(wsh_parser *parser, const wsh_item *item) {
    WSH_TRY(parse_source_bits(parser, item));
    uint32_t wrong = wsh_modifier_get(&parser->inst, item) & ~negatable_sources(&parser->inst);
    if (!wrong || item->stray) return WSH_OK;
    return wsh_break_rule(parser, wsh_modifier_so_far(parser), "%.*s does not apply to src%d of %s",
                          WSH_WORD(parser->keyword), __builtin_ctz(wrong), wsh_inst_mnemonic(&parser->inst));
}

static void print_source_signs(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    uint32_t bits = wsh_modifier_get(inst, item) & negatable_sources(inst);
    if (bits) print_bits(item, bits, wsh_modifier_width(inst, item), text);
}

static bool signs_may_hide(const wsh_inst *inst, const wsh_item *item) {
    return wsh_modifier_get(inst, item) & ~negatable_sources(inst);
}

const wsh_kind wsh_kind_source_signs = {
    .parse = parse_source_signs, .print = print_source_signs, .may_hide = signs_may_hide};

static wsh_status parse_bit_list(wsh_parser *parser, const wsh_item *item) {
    unsigned count = wsh_modifier_width(&parser->inst, item);
    uint32_t bits;
    WSH_TRY(wsh_scan_list(parser, 1, LONGEST_LIST, 1, &bits));
    wsh_modifier_set(&parser->inst, item, bits);
    if (bits >> count == 0) return WSH_OK;
    return wsh_refuse(parser, wsh_modifier_so_far(parser), "%.*s has %u entries here",
                      WSH_WORD(parser->keyword), count);
}

const wsh_kind wsh_kind_bit_list = {.parse = parse_bit_list, .print = print_source_bits};

// The selectors of the two scales of an MFMA are printed with a third entry, and op_sel_hi even when it is 0.
static void print_scale_bytes(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    uint32_t bits = wsh_modifier_get(inst, item);
    if (bits || item->field == WSH_FIELD_op_sel_hi) print_bits(item, bits, 3, text);
}

const wsh_kind wsh_kind_scale_bytes = {.parse = parse_source_bits, .print = print_scale_bytes};

// The result of an SDWA comparison goes to VCC unless a bit says that a field names another register.
static wsh_status parse_sdwa_mask(wsh_parser *parser, const wsh_item *item) {
    WSH_TRY(wsh_parse_source(parser, item));
    bool is_vcc = wsh_get(&parser->inst, item->field) == WSH_SLOT_VCC;
    wsh_set(&parser->inst, WSH_FIELD_sd, !is_vcc);
    if (is_vcc) wsh_set(&parser->inst, item->field, 0);
    return WSH_OK;
}

static wsh_operand read_sdwa_mask(const wsh_inst *inst, const wsh_item *item) {
    wsh_operand operand = wsh_read_source(inst, item);
    if (wsh_get(inst, WSH_FIELD_sd)) return operand;
    operand.kind = WSH_SCALAR;
    operand.index = WSH_SLOT_VCC;
    return operand;
}

const wsh_kind wsh_kind_sdwa_mask = {
    .parse = parse_sdwa_mask, .print = wsh_print_operand, .read = read_sdwa_mask};

// Warns of a constant that is not where op_sel and op_sel_hi make its operand look.
static void check_constant_half(wsh_parser *parser, const wsh_item *item) {
    const wsh_inst *inst = &parser->inst;
    wsh_operand operand = wsh_kind_of(item)->read(inst, item);
    unsigned source = item->role - WSH_SRC0;
    wsh_span span = parser->spans[item->role];
    if (wsh_trait(inst, mix) && !(wsh_get(inst, WSH_FIELD_op_sel_hi) >> source & 1)) {
        if (operand.kind == WSH_LITERAL && operand.value <= UINT16_MAX)
            wsh_warn(parser, span, "this 16-bit literal is read as an f32\nset op_sel_hi for src%u", source);
    } else if (operand.kind == WSH_INLINE_CONSTANT && operand.index >= WSH_CODE_FLOATS &&
               wsh_allows(item, f32_constant) && !(wsh_get(inst, WSH_FIELD_op_sel) >> source & 1)) {
        wsh_warn(parser, span, "an inline float is an f32 on %s, and src%u gets its low half\nuse lit()%s",
                 inst->target->name, source,
                 item->type == WSH_F16 ? "" : ", or pick the high half with op_sel");
    }
}

static wsh_status check_constant_halves(wsh_parser *parser, const wsh_item *rule) {
    (void)rule;
    for (wsh_role role = WSH_SRC0; role <= WSH_SRC2; role++) {
        const wsh_item *item = wsh_operand_item(parser->inst.format, role);
        if (item) check_constant_half(parser, item);
    }
    return WSH_OK;
}

const wsh_kind wsh_kind_constant_halves = {.finish = check_constant_halves};

static wsh_status parse_dropped(wsh_parser *parser, const wsh_item *item) {
    wsh_warn(parser, wsh_modifier_so_far(parser), "%s has no bit for %s in %s, so it is dropped",
             parser->inst.target->name, wsh_string(item->name), wsh_inst_mnemonic(&parser->inst));
    return WSH_OK;
}

const wsh_kind wsh_kind_dropped = {.parse = parse_dropped};

static wsh_status check_whole_destination(wsh_parser *parser, const wsh_item *item) {
    enum { DWORD = 6 };
    (void)item;
    if (wsh_get(&parser->inst, WSH_FIELD_dst_sel) == DWORD) return WSH_OK;
    return wsh_break_rule(parser, wsh_modifier_span(parser, WSH_FIELD_dst_sel),
                          "the destination of %s is a source too, so all of it is written\nuse dst_sel:DWORD",
                          wsh_inst_mnemonic(&parser->inst));
}

const wsh_kind wsh_kind_whole_destination = {.finish = check_whole_destination};
