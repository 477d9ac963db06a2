// An instruction's fields and operands, described for people.
#include "asm/constant.h"
#include "asm/modifier.h"
#include "asm/parse.h"

// Under the name of its field, row_mask:0xf is 0xf. A list keeps its keyword, as its order is not that of the
// bits.
static const char *without_name(const char *modifier, wsh_field_id id) {
    size_t length = strlen(wsh_field_name(id));
    bool repeats = strncmp(modifier, wsh_field_name(id), length) == 0 && modifier[length] == ':';
    return repeats && modifier[length + 1] != '[' ? modifier + length + 1 : modifier;
}

// Appends the field's meaning, if the table gives it one, and else the text of each item that is stored in
// it.
static void describe_value(const wsh_inst *inst, wsh_field_id id, wsh_text *text) {
    if (id == inst->format->op_field) wsh_text_add(text, wsh_inst_mnemonic(inst));
    if (id == WSH_FIELD_unused) return;
    for (unsigned i = inst->format->modifiers_end; i < inst->format->item_count; i++) {
        const wsh_item *meaning = wsh_format_item(inst->format, i);
        if (meaning->field != id) continue;
        wsh_kind_of(meaning)->print(inst, meaning, text);
        return;
    }
    for (unsigned i = 0; i < inst->format->modifiers_end; i++) {
        const wsh_item *item = wsh_format_item(inst->format, i);
        if (item->field != id || item->stray || !wsh_kind_of(item)->print) continue;
        char part[WSH_MAX_INST_TEXT];
        wsh_text part_text = wsh_text_in(part, sizeof part);
        wsh_kind_of(item)->print(inst, item, &part_text);
        if (part_text.length) wsh_text_printf(text, "%s%s", text->length ? " " : "", without_name(part, id));
    }
}

// A bit is used if the text changes with it.
static uint64_t used_bits(const wsh_inst *inst, const wsh_field_info *info) {
    char text[WSH_MAX_INST_TEXT], other[WSH_MAX_INST_TEXT];
    wsh_inst_text(inst, text);
    uint64_t used = 0;
    unsigned bit = 0;
    for (const wsh_bit_range *piece = info->pieces; piece < info->pieces + info->piece_count; piece++) {
        for (unsigned place = piece->low; place < piece->low + piece->width; place++, bit++) {
            wsh_inst flipped = *inst;
            flipped.words[place / 32] ^= 1U << place % 32;
            bool fixed = wsh_patterns[inst->format->fixed + place / 32] >> place % 32 & 1;
            if (!fixed) wsh_inst_text(&flipped, other);
            if (fixed || strcmp(text, other) != 0) used |= UINT64_C(1) << bit;
        }
    }
    return used;
}

static void describe_field(const wsh_inst *inst, const wsh_field *field, wsh_field_info *info) {
    *info = (wsh_field_info){.name = wsh_field_name(field->id),
                             .description = wsh_string(field->description),
                             .value = wsh_field_get(field, inst->words),
                             .width = wsh_field_width(field),
                             .piece_count = field->piece_count};
    memcpy(info->pieces, field->pieces, sizeof info->pieces);
    bool is_op = field->id == inst->format->op_field || field->id == WSH_FIELD_opy;
    info->used = is_op ? wsh_ones(info->width) : used_bits(inst, info);

    wsh_text meaning = wsh_text_in(info->meaning, sizeof info->meaning);
    describe_value(inst, field->id, &meaning);
    wsh_inst second;
    if (meaning.length == 0 && wsh_inst_second_half(inst, &second))
        describe_value(&second, field->id, &meaning);
}

static void describe_literal(const wsh_inst *inst, wsh_field_info *info) {
    unsigned words = (inst->size - inst->format->size) / 4;
    *info = (wsh_field_info){.name = "literal",
                             .description = "a constant that follows the instruction",
                             .value = wsh_inst_literal(inst),
                             .width = 32 * words,
                             .piece_count = words};
    for (unsigned i = 0; i < words; i++)
        info->pieces[i] = (wsh_bit_range){8 * inst->format->size + 32 * i, 32};
    info->used = used_bits(inst, info);
}

bool wsh_inst_field_at(const wsh_inst *inst, size_t index, wsh_field_info *info) {
    const wsh_format *format = inst->format;
    if (index < format->field_count)
        describe_field(inst, &wsh_fields[format->first_field + index], info);
    else if (index == format->field_count && inst->size > format->size)
        describe_literal(inst, info);
    else
        return false;
    return true;
}

static void add_place(const wsh_inst *inst, unsigned place, wsh_modifier_info *info) {
    info->value |= (inst->words[place / 32] >> place % 32 & 1) << info->width;
    info->places[info->width++] = place;
}

static void add_field_places(const wsh_inst *inst, wsh_field_id id, wsh_modifier_info *info) {
    const wsh_field *field = wsh_format_field(inst->format, id);
    for (const wsh_bit_range *piece = field->pieces; piece < field->pieces + field->piece_count; piece++)
        for (unsigned bit = 0; bit < piece->width; bit++) add_place(inst, piece->low + bit, info);
}

static void describe_modifier(const wsh_inst *inst, const wsh_item *item, wsh_modifier_info *info) {
    for (unsigned i = 0; i < WSH_COUNT(item->bits) && item->bits[i]; i++)
        add_place(inst, item->bits[i], info);
    if (!info->width) add_field_places(inst, item->field, info);
    if (item->kind == WSH_KIND_ds_offset || item->kind == WSH_KIND_swizzle_offset)
        add_field_places(inst, WSH_FIELD_offset1, info);
    const wsh_kind *kind = wsh_kind_of(item);
    info->is_shared = strchr(wsh_string(item->name), ' ') && !kind->has_synonyms;
    wsh_text text = wsh_text_in(info->text, sizeof info->text);
    if (kind->print) kind->print(inst, item, &text);
}

static unsigned source_modifier_place(const wsh_item *item, const char *name) {
    if (strcmp(name, "neg") == 0 && wsh_allows(item, neg)) return item->bits[WSH_BIT_NEG];
    if (strcmp(name, "abs") == 0 && wsh_allows(item, abs)) return item->bits[WSH_BIT_ABS];
    if (strcmp(name, "sext") == 0 && wsh_allows(item, sext)) return item->bits[WSH_BIT_SEXT];
    return 0;
}

static void add_modifier(const wsh_inst *inst, const char *name, wsh_modifier_info *info) {
    const wsh_item *item = wsh_find_modifier(inst->format, wsh_word_of(name));
    if (item && !item->stray && item->field != WSH_FIELD_unused &&
        wsh_find_keyword(wsh_string(item->name), wsh_word_of(name))) {
        describe_modifier(inst, item, info);
        return;
    }
    for (unsigned i = 0; i < inst->format->operands_end; i++) {
        unsigned place = source_modifier_place(wsh_format_item(inst->format, i), name);
        if (place) add_place(inst, place, info);
    }
}

bool wsh_inst_modifier(const wsh_inst *inst, const char *name, wsh_modifier_info *info) {
    *info = (wsh_modifier_info){0};
    add_modifier(inst, name, info);
    wsh_inst second;
    if (wsh_inst_second_half(inst, &second)) add_modifier(&second, name, info);
    return info->width;
}

static void describe_operand(const wsh_inst *inst, const wsh_item *item, wsh_operand operand,
                             wsh_operand_info *info) {
    static const char kinds[][10] = {
        [WSH_SCALAR] = "scalar",          [WSH_VGPR] = "vgpr",       [WSH_AGPR] = "agpr",
        [WSH_INLINE_CONSTANT] = "inline", [WSH_LITERAL] = "literal", [WSH_SPECIAL] = "special",
        [WSH_IMMEDIATE] = "immediate",
    };
    *info = (wsh_operand_info){.role = wsh_role_name(item->role),
                               .type = wsh_type_name(operand.type),
                               .kind = kinds[operand.kind],
                               .dwords = operand.dwords,
                               .value = operand.value,
                               .register_kind = wsh_register_kind(operand)};
    info->is_integer = operand.kind == WSH_LITERAL ||
                       (operand.kind == WSH_INLINE_CONSTANT && operand.index < WSH_CODE_FLOATS);
    if (info->is_integer)
        info->integer = operand.kind == WSH_LITERAL ? wsh_inst_literal(inst)
                                                    : wsh_inline_constant(operand.index, WSH_I64);
    wsh_text text = wsh_text_in(info->text, sizeof info->text);
    info->is_constant =
        operand.kind == WSH_INLINE_CONSTANT || operand.kind == WSH_LITERAL || operand.kind == WSH_IMMEDIATE;
    if (info->is_constant && wsh_kind_of(item)->print) {
        wsh_inst bare = *inst;
        for (wsh_operand_bit bit = WSH_BIT_NEG; bit <= WSH_BIT_SEXT; bit++)
            wsh_set_bit(&bare, item, bit, false);
        wsh_kind_of(item)->print(&bare, item, &text);
    } else {
        if (!wsh_allows(item, halves)) operand.type = WSH_TYPE_NONE;
        wsh_register_print(inst->target, operand, &text);
    }
}

// Counts `index` down over the operands that are present.
static bool find_operand(const wsh_inst *inst, size_t *index, wsh_operand_info *info) {
    for (unsigned i = 0; i < inst->format->operands_end; i++) {
        const wsh_item *item = wsh_format_item(inst->format, i);
        wsh_operand operand = wsh_inst_operand(inst, item->role);
        if (operand.kind == WSH_ABSENT || (*index)-- > 0) continue;
        describe_operand(inst, item, operand, info);
        return true;
    }
    return false;
}

bool wsh_inst_operand_at(const wsh_inst *inst, size_t index, wsh_operand_info *info) {
    wsh_inst second;
    if (find_operand(inst, &index, info)) return true;
    if (!wsh_inst_second_half(inst, &second) || !find_operand(&second, &index, info)) return false;
    info->in_second_half = true;
    return true;
}
