#include "explore/shorten/form.h"

#include "asm/constant.h"
#include "asm/parse.h"

enum { WIDEST_CODE = 9 };

static void note_flips(const wsh_form *form, const wsh_inst *changed, uint32_t flips[WSH_FORM_WORDS]) {
    for (unsigned i = 0; i < WSH_FORM_WORDS; i++) flips[i] = form->blank.words[i] ^ changed->words[i];
}

static void add_choice(wsh_slot *slot, wsh_choice choice) {
    if (slot->count == WSH_MOST_CHOICES) return;
    size_t at = slot->count++;
    for (; at && slot->choices[at - 1].weight > choice.weight; at--)
        slot->choices[at] = slot->choices[at - 1];
    slot->choices[at] = choice;
}

static unsigned code_count(const wsh_form *form, const wsh_item *item) {
    if (!wsh_format_field(form->blank.format, item->field) || item->field == WSH_FIELD_unused) return 1;
    const unsigned width = wsh_width(&form->blank, item->field);
    return width > WIDEST_CODE ? 0 : (item->bits[WSH_BIT_SCALAR] ? 2U : 1U) << width;
}

// What the operand is with a code in its field. A bit above the field's own says that it is scalar.
static wsh_operand operand_for(const wsh_form *form, const wsh_item *item, unsigned code,
                               wsh_choice *choice) {
    wsh_inst inst = form->blank;
    if (code_count(form, item) > 1) {
        wsh_set(&inst, item->field, code);
        wsh_set_bit(&inst, item, WSH_BIT_SCALAR, code >> wsh_width(&inst, item->field));
    }
    *choice = (wsh_choice){0};
    note_flips(form, &inst, choice->flips);
    return wsh_inst_operand(&inst, item->role);
}

static bool lies_in(const wsh_reg_set *set, wsh_reg reg) {
    for (unsigned i = 0; i < reg.dwords; i++)
        if (reg.index + i >= WSH_LARGEST_FILE || !set->halves[reg.file][reg.index + i]) return false;
    return reg.dwords;
}

// How good a place a register is for a result that nobody asked for; 0 if it is none.
static unsigned merit_as_spare(const wsh_shorten_goal *goal, wsh_operand operand) {
    if (operand.kind != WSH_SCALAR) return 0;
    const wsh_use_list *unused = &goal->problem->uncompared;
    for (size_t i = 0; i < unused->count; i++) {
        const wsh_reg reg = unused->uses[i].reg;
        if (reg.file == WSH_REG_SCALAR && reg.index == operand.index && reg.dwords == operand.dwords)
            return 3;
    }
    return operand.index == WSH_SLOT_NULL ? 2 : operand.index == WSH_SLOT_VCC;
}

// Returns how many words of the outputs the operand takes.
static unsigned add_destinations(const wsh_form *form, const wsh_shorten_goal *goal, wsh_slot *slot) {
    wsh_choice choice, spare = {0};
    unsigned dwords = 0, best = 0;
    for (unsigned code = 0, count = code_count(form, slot->item); code < count; code++) {
        const wsh_operand operand = operand_for(form, slot->item, code, &choice);
        if (lies_in(&goal->outputs, wsh_operand_reg(operand))) {
            dwords = operand.dwords;
            add_choice(slot, choice);
        } else if (merit_as_spare(goal, operand) > best) {
            best = merit_as_spare(goal, operand);
            spare = choice;
        }
    }
    if (!slot->count && best) add_choice(slot, spare);
    return dwords;
}

// Returns false unless the sequence reads all of the register.
static bool name_sources(const wsh_shorten_goal *goal, wsh_reg reg, wsh_choice *choice) {
    bool tells = false;
    for (size_t i = 0; i < goal->source_count; i++) {
        const wsh_reg source = goal->sources[i].reg;
        if (source.file != reg.file || source.index < reg.index || source.index >= reg.index + reg.dwords)
            continue;
        choice->sources |= 1U << i;
        tells |= goal->sources[i].telling_bits != 0;
    }
    choice->weight = tells ? WSH_FREE : WSH_POSSIBLE;
    return reg.dwords && __builtin_popcount(choice->sources) == reg.dwords;
}

static wsh_weight weight_of(const wsh_guesses *guesses, const wsh_item *item, uint64_t value) {
    const uint64_t read = wsh_type_bits(item->type) == 16 ? UINT16_MAX : UINT64_MAX;
    for (size_t i = 0; i < guesses->count; i++)
        if (guesses->list[i].value == (value & read)) return guesses->list[i].weight;
    return WSH_FAR_FETCHED;
}

static bool takes_literal(const wsh_item *item) {
    return wsh_allows(item, literal) || item->kind == WSH_KIND_literal;
}

wsh_choice wsh_choose_number(const wsh_form *form, const wsh_slot *slot, uint64_t value) {
    const wsh_item *item = slot->item;
    const uint64_t read = wsh_ones(wsh_type_bits(item->type));
    for (size_t i = 0; i < slot->count; i++)
        if (slot->choices[i].is_constant && !((slot->choices[i].value ^ value) & read))
            return slot->choices[i];
    wsh_choice choice = {.value = value, .is_constant = true, .is_literal = takes_literal(item)};
    wsh_inst inst = form->blank;
    if (item->kind != WSH_KIND_literal)
        wsh_set(&inst, item->field, choice.is_literal ? WSH_CODE_LITERAL : value);
    note_flips(form, &inst, choice.flips);
    return choice;
}

static void add_sources(const wsh_form *form, const wsh_shorten_goal *goal, const wsh_guesses *guesses,
                        wsh_slot *slot) {
    const wsh_item *item = slot->item;
    wsh_choice choice;
    for (unsigned code = 0, count = code_count(form, item); code < count; code++) {
        const wsh_operand operand = operand_for(form, item, code, &choice);
        if (operand.tied || name_sources(goal, wsh_operand_reg(operand), &choice)) {
            add_choice(slot, choice);
        } else if (operand.kind == WSH_INLINE_CONSTANT && wsh_allows(item, inline)) {
            choice.is_constant = true;
            choice.value = operand.value;
            choice.weight = weight_of(guesses, item, operand.value);
            add_choice(slot, choice);
        }
    }
    slot->takes_any_number =
        takes_literal(item) || wsh_inst_operand(&form->blank, item->role).kind == WSH_IMMEDIATE;
    for (size_t i = 0; slot->takes_any_number && i < guesses->count; i++) {
        choice = wsh_choose_number(form, slot, guesses->list[i].value);
        if (choice.weight) continue; // it is there already
        choice.weight = guesses->list[i].weight;
        add_choice(slot, choice);
    }
}

// The words that destinations have to take. SCC and EXEC are written without being named.
static unsigned count_named_outputs(const wsh_shorten_goal *goal, bool *has_others) {
    const wsh_use_list *outputs = &goal->problem->outputs;
    unsigned dwords = 0;
    for (size_t i = 0; i < outputs->count; i++) {
        const wsh_reg reg = outputs->uses[i].reg;
        const bool is_named = reg.file != WSH_REG_SCC && !wsh_is_exec(reg);
        dwords += is_named ? reg.dwords : 0;
        *has_others |= !is_named;
    }
    return dwords;
}

static wsh_slot *add_slot(wsh_form *form, wsh_role role) {
    const wsh_item *item = wsh_operand_item(form->blank.format, role);
    if (!item) return NULL;
    wsh_slot *slot = &form->slots[form->slot_count++];
    slot->item = item;
    slot->takes_any_number = false;
    slot->count = 0;
    return slot;
}

static bool add_slots(wsh_form *form, const wsh_shorten_goal *goal, const wsh_guesses *guesses) {
    unsigned written = 0;
    for (wsh_role role = WSH_DST; role <= WSH_DST2; role++) {
        wsh_slot *slot = add_slot(form, role);
        if (slot) written += add_destinations(form, goal, slot);
        if (slot && !slot->count) return false;
    }
    bool has_others = false;
    if (written < count_named_outputs(goal, &has_others) || (!written && !has_others)) return false;
    for (wsh_role role = WSH_SRC0; role <= WSH_SRC2; role++) {
        wsh_slot *slot = add_slot(form, role);
        if (slot) add_sources(form, goal, &guesses[slot->item->type], slot);
        if (slot && !slot->count) return false;
    }
    return true;
}

// Operands and lists of modifiers may name the same bit.
static void add_setting(wsh_form *form, const wsh_inst *changed, wsh_weight weight) {
    wsh_setting setting = {.next_modifier = form->setting_count + 1, .weight = weight};
    note_flips(form, changed, setting.flips);
    for (size_t i = 0; i < form->setting_count; i++)
        if (memcmp(form->settings[i].flips, setting.flips, sizeof setting.flips) == 0) return;
    if (form->setting_count < WSH_MOST_SETTINGS) form->settings[form->setting_count++] = setting;
}

static void add_each_bit(wsh_form *form, const wsh_item *item) {
    for (unsigned bit = 0; bit < wsh_modifier_width(&form->blank, item); bit++) {
        wsh_inst inst = form->blank;
        wsh_modifier_set(&inst, item, wsh_modifier_get(&inst, item) ^ 1U << bit);
        add_setting(form, &inst, WSH_LIKELY);
    }
}

static void add_each_value(wsh_form *form, const wsh_item *item, wsh_weight weight) {
    const size_t first = form->setting_count;
    for (uint32_t value = 0; value <= wsh_ones(wsh_modifier_width(&form->blank, item)); value++) {
        if (item->kind == WSH_KIND_selector && !wsh_words_at(wsh_string(item->words), value).length) break;
        wsh_inst inst = form->blank;
        wsh_modifier_set(&inst, item, value);
        if (value != wsh_modifier_get(&form->blank, item)) add_setting(form, &inst, weight);
    }
    for (size_t i = first; i < form->setting_count; i++)
        form->settings[i].next_modifier = form->setting_count;
}

static void add_modifier(wsh_form *form, const wsh_item *item) {
    switch (item->kind) {
    case WSH_KIND_bit_list:
    case WSH_KIND_op_sel:
    case WSH_KIND_source_bits:
    case WSH_KIND_source_signs: add_each_bit(form, item); break;
    case WSH_KIND_bound_ctrl:
    case WSH_KIND_flag:
    case WSH_KIND_number:
    case WSH_KIND_omod:
    case WSH_KIND_selector:
    case WSH_KIND_truth_table: add_each_value(form, item, WSH_LIKELY); break;
    case WSH_KIND_dpp_ctrl: add_each_value(form, item, WSH_FAR_FETCHED); break;
    default: break;
    }
}

static void add_operand_bit(wsh_form *form, const wsh_item *item, wsh_operand_bit purpose, bool is_allowed) {
    if (!is_allowed || !item->bits[purpose]) return;
    wsh_inst inst = form->blank;
    wsh_set_bit(&inst, item, purpose, true);
    add_setting(form, &inst, WSH_LIKELY);
}

static void add_settings(wsh_form *form) {
    const wsh_format *format = form->blank.format;
    for (unsigned i = format->operands_end; i < format->modifiers_end; i++)
        if (!wsh_format_item(format, i)->stray) add_modifier(form, wsh_format_item(format, i));
    for (size_t i = 0; i < form->slot_count; i++) {
        const wsh_item *item = form->slots[i].item;
        add_operand_bit(form, item, WSH_BIT_HIGH, wsh_allows(item, halves));
        add_operand_bit(form, item, WSH_BIT_NEG, wsh_allows(item, neg));
        add_operand_bit(form, item, WSH_BIT_ABS, wsh_allows(item, abs));
        add_operand_bit(form, item, WSH_BIT_SEXT, wsh_allows(item, sext));
    }
}

// A DPP encoding starts from the lanes that the sequence picks. Returns false if it picks none in that way.
static bool take_lanes_from(wsh_inst *blank, wsh_inst_list code) {
    static const wsh_field_id fields[] = {WSH_FIELD_dpp_ctrl,  WSH_FIELD_lane_sel,   WSH_FIELD_row_mask,
                                          WSH_FIELD_bank_mask, WSH_FIELD_bound_ctrl, WSH_FIELD_fi,
                                          WSH_FIELD_extension};
    const wsh_field_id picker =
        wsh_inst_has_field(blank, WSH_FIELD_lane_sel) ? WSH_FIELD_lane_sel : WSH_FIELD_dpp_ctrl;
    if (!wsh_inst_has_field(blank, picker)) return true;
    for (size_t at = code.count; at-- > 0;) {
        if (!wsh_inst_has_field(code.insts[at], picker)) continue;
        for (size_t i = 0; i < WSH_COUNT(fields); i++)
            wsh_set(blank, fields[i], wsh_get(code.insts[at], fields[i]));
        return true;
    }
    return false;
}

bool wsh_form_init(wsh_form *form, const wsh_shorten_goal *goal, const wsh_guesses *guesses,
                   const wsh_variant *variant, const wsh_format *format) {
    form->blank = wsh_inst_blank(goal->wave->target, variant, format);
    form->slot_count = form->setting_count = 0;
    wsh_set(&form->blank, WSH_FIELD_dst_unused, 0); // UNUSED_PAD, as compilers write it
    if (!take_lanes_from(&form->blank, goal->code) || !add_slots(form, goal, guesses)) return false;
    add_settings(form);
    return true;
}
