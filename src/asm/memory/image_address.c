// An image address: one tuple of VGPRs, or from gfx10 a list of them (NSA, the non-sequential address), with
// a field for each. Where the list is longer than the fields, the last one names a tuple with the rest.
#include "asm/memory/image_address.h"

#include "asm/memory/memory.h"

static const wsh_field_id address_fields[] = {
    WSH_FIELD_vaddr,   WSH_FIELD_vaddr1,  WSH_FIELD_vaddr2,  WSH_FIELD_vaddr3, WSH_FIELD_vaddr4,
    WSH_FIELD_vaddr5,  WSH_FIELD_vaddr6,  WSH_FIELD_vaddr7,  WSH_FIELD_vaddr8, WSH_FIELD_vaddr9,
    WSH_FIELD_vaddr10, WSH_FIELD_vaddr11, WSH_FIELD_vaddr12,
};

enum { MOST_PARTS = WSH_COUNT(address_fields), FIELDS_IN_A_WORD = 4 };

typedef struct address {
    unsigned count;
    uint8_t dwords[MOST_PARTS];
} address;

static unsigned field_count(const wsh_inst *inst) {
    unsigned count = 1;
    while (count < MOST_PARTS && wsh_inst_has_field(inst, address_fields[count])) count++;
    return count;
}

static unsigned extra_dwords(const wsh_inst *inst) {
    return wsh_trait(inst, texel_offset) + wsh_trait(inst, bias) + wsh_trait(inst, depth);
}

// Before gfx10 the descriptor alone says what kind of image it is, so any size in a range may be right.
static unsigned fewest_dwords(const wsh_inst *inst) {
    return extra_dwords(inst) + 1 + wsh_trait(inst, gradients);
}

static unsigned most_dwords(const wsh_inst *inst) {
    if (!wsh_operand_item(inst->format, WSH_SAMPLER)) return 4;
    return extra_dwords(inst) + 3 + wsh_trait(inst, level) + 6 * wsh_trait(inst, gradients);
}

// A node, the ray's extent, and three each for its origin, its direction and the inverse of that.
static address ray_parts(const wsh_inst *inst) {
    if (wsh_trait(inst, two_nodes)) return (address){5, {2, 2, 3, 3, 2}};
    if (wsh_trait(inst, eight_children)) return (address){5, {2, 2, 3, 3, 1}};
    return (address){wsh_get(inst, WSH_FIELD_a16) ? 4 : 5, {1 + wsh_trait(inst, wide_node), 1, 3, 3, 3}};
}

static unsigned total_dwords(address address) {
    unsigned dwords = 0;
    for (unsigned i = 0; i < address.count; i++) dwords += address.dwords[i];
    return dwords;
}

static unsigned needed_dwords(const wsh_inst *inst) {
    // By dim: the coordinates, with a face, a slice or a sample; and the axes that have gradients.
    static const uint8_t coordinates[] = {1, 2, 3, 3, 2, 3, 3, 4}, axes[] = {1, 2, 3, 2, 1, 2, 2, 2};
    if (wsh_trait(inst, ray)) return total_dwords(ray_parts(inst));
    if (!wsh_inst_has_field(inst, WSH_FIELD_dim)) return fewest_dwords(inst);
    unsigned dim = wsh_get(inst, WSH_FIELD_dim);
    unsigned parts = wsh_trait(inst, level_only) ? 1 : coordinates[dim] + wsh_trait(inst, level);
    unsigned one_gradient = wsh_trait(inst, gradients) ? axes[dim] : 0;
    if (wsh_trait(inst, g16)) one_gradient = (one_gradient + 1) / 2;
    return extra_dwords(inst) + 2 * one_gradient + (wsh_get(inst, WSH_FIELD_a16) ? (parts + 1) / 2 : parts);
}

static address needed_parts(const wsh_inst *inst) {
    unsigned dwords = needed_dwords(inst), fields = field_count(inst);
    bool has_tuples = fields == 1 || wsh_has(inst->target, nsa_tuples);
    if (fields > 1 && has_tuples && wsh_trait(inst, ray)) return ray_parts(inst);
    address parts = {.count = WSH_MIN(dwords, fields)};
    for (unsigned i = 0; i < parts.count; i++)
        parts.dwords[i] = has_tuples && i + 1 == parts.count ? dwords - i : 1;
    return parts;
}

// Of a list, this is only the first part.
static wsh_operand read_address(const wsh_inst *inst, const wsh_item *item) {
    return wsh_read_vgprs(inst, item, needed_parts(inst).dwords[0]);
}

bool wsh_image_address_part(const wsh_inst *inst, unsigned index, wsh_operand *part) {
    address parts = needed_parts(inst);
    if (index >= parts.count) return false;
    *part = (wsh_operand){
        .kind = WSH_VGPR, .index = wsh_get(inst, address_fields[index]), .dwords = parts.dwords[index]};
    return true;
}

static void print_address(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    (void)item;
    address parts = needed_parts(inst);
    wsh_operand reg;
    for (unsigned i = 0; wsh_image_address_part(inst, i, &reg); i++) {
        if (parts.count > 1) wsh_text_add(text, i ? ", " : "[");
        wsh_register_print(inst->target, reg, text);
    }
    if (parts.count > 1) wsh_text_add(text, "]");
}

static bool address_may_hide(const wsh_inst *inst, const wsh_item *item) {
    (void)item;
    for (unsigned i = needed_parts(inst).count; i < MOST_PARTS; i++)
        if (wsh_get(inst, address_fields[i])) return true;
    return false;
}

static bool at_list(const wsh_parser *parser, const wsh_scanner *scanner) {
    return wsh_scan_peek(scanner) == '[' && wsh_inst_has_field(&parser->inst, WSH_FIELD_dim);
}

static wsh_status scan_parts(wsh_parser *parser, const wsh_item *item, address *parts) {
    const char *start = parser->scanner.at;
    bool is_list = at_list(parser, &parser->scanner) && wsh_scan_accept(&parser->scanner, '[');
    unsigned fields = field_count(&parser->inst);
    wsh_item part = *item;
    *parts = (address){0};
    do {
        if (parts->count == fields)
            return wsh_refuse(parser, wsh_scan_since(&parser->scanner, start),
                              "a list has at most %u parts on %s\nthe last may be a tuple with the rest",
                              fields, parser->inst.target->name);
        part.field = address_fields[parts->count];
        WSH_TRY(wsh_parse_any_vgprs(parser, &part));
        parts->dwords[parts->count++] = parser->dwords[item->role];
    } while (is_list && wsh_scan_accept(&parser->scanner, ','));
    return is_list ? wsh_scan_expect(&parser->scanner, ']', parser->diag) : WSH_OK;
}

static wsh_status parse_address(wsh_parser *parser, const wsh_item *item) {
    const char *start = parser->scanner.at;
    address parts;
    WSH_TRY(scan_parts(parser, item, &parts));
    if (!wsh_get(&parser->inst, WSH_FIELD_nsa) || parts.count + FIELDS_IN_A_WORD > field_count(&parser->inst))
        return WSH_OK;
    return wsh_break_rule(parser, wsh_scan_since(&parser->scanner, start),
                          "this address needs fewer words than nsa gives it");
}

// LLVM also takes a tuple of 4 for 3, and of 8 for 5 to 7, which were once the only sizes.
static bool is_possible_tuple(const wsh_inst *inst, unsigned dwords) {
    unsigned fewest = fewest_dwords(inst), most = most_dwords(inst);
    if (wsh_trait(inst, ray)) return true;
    return dwords >= fewest && (dwords <= most || (dwords == 4 && most >= 3) || (dwords == 8 && most >= 5));
}

static wsh_status refuse_parts(wsh_parser *parser, const wsh_item *item) {
    const wsh_inst *inst = &parser->inst;
    char fix[WSH_MAX_INST_TEXT];
    wsh_text text = wsh_text_in(fix, sizeof fix);
    print_address(inst, item, &text);
    return wsh_break_rule(parser, parser->spans[item->role],
                          "the address of %s is %u register%s with this dim and a16\nuse the form %s",
                          wsh_inst_mnemonic(inst), needed_dwords(inst), needed_dwords(inst) == 1 ? "" : "s",
                          fix);
}

// The parts are read a second time, now that the modifiers are known.
static wsh_status finish_address(wsh_parser *parser, const wsh_item *item) {
    const wsh_inst *inst = &parser->inst;
    wsh_parser again = *parser;
    again.warnings = NULL;
    again.scanner.at = again.scanner.line + parser->spans[item->role].offset;
    address written, needed = needed_parts(inst);
    WSH_TRY(scan_parts(&again, item, &written));

    unsigned dwords = total_dwords(written);
    bool is_tuple = field_count(inst) == 1;
    bool is_padded = is_tuple && dwords == 8 && needed.dwords[0] >= 5 && needed.dwords[0] < 8;
    bool is_as_needed =
        written.count == needed.count && memcmp(written.dwords, needed.dwords, needed.count) == 0;
    if (wsh_inst_has_field(inst, WSH_FIELD_dim) && !is_padded &&
        (!is_as_needed || dwords != needed_dwords(inst)))
        return refuse_parts(parser, item);
    if (is_tuple ? is_possible_tuple(inst, dwords) : wsh_trait(inst, ray) || dwords <= most_dwords(inst))
        return WSH_OK;
    return wsh_break_rule(parser, parser->spans[item->role],
                          "the address of %s is from %u to %u registers, not %u", wsh_inst_mnemonic(inst),
                          fewest_dwords(inst), most_dwords(inst), dwords);
}

const wsh_kind wsh_kind_image_address = {.parse = parse_address,
                                         .finish = finish_address,
                                         .print = print_address,
                                         .read = read_address,
                                         .may_hide = address_may_hide};
