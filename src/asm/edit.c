// Copies of an instruction with other operands, another mnemonic or another target. Each is written out item
// by item and assembled, since the parser is what chooses an encoding and knows the rules.
#include "asm/parse.h"

enum { LONGEST_OPERAND = 64 };

// What to write: the instruction, or the halves of a pair, and what differs from their own text.
typedef struct draft {
    wsh_inst halves[2];
    unsigned half_count;
    const char *mnemonics[2];
    const char *operands[2][WSH_ROLE_COUNT]; // null for those that stay
    const wsh_target *target;
} draft;

static draft draft_of(const wsh_inst *inst, const wsh_target *target) {
    draft draft = {.halves = {*inst}, .target = target};
    draft.half_count = 1 + wsh_inst_second_half(inst, &draft.halves[1]);
    for (unsigned i = 0; i < draft.half_count; i++) draft.mnemonics[i] = wsh_inst_mnemonic(&draft.halves[i]);
    return draft;
}

static void print_in_signs(wsh_operand signs, const char *operand, wsh_text *text) {
    wsh_text_printf(text, "%s%s%s%s%.*s", signs.sext ? "sext(" : "", signs.neg ? "neg(" : "",
                    signs.abs ? "abs(" : "", operand, signs.sext + signs.neg + signs.abs, ")))");
}

static bool is_literal64(const wsh_inst *inst, wsh_operand operand) {
    return operand.kind == WSH_LITERAL && inst->size == inst->format->size + sizeof(uint64_t);
}

static void print_operand(const draft *draft, const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    wsh_operand operand = wsh_kind_of(item)->read(inst, item);
    const char *replacement = draft->operands[inst - draft->halves][item->role];
    if (replacement) {
        print_in_signs(operand, replacement, text);
    } else if (operand.type == WSH_MASK && operand.kind == WSH_SCALAR) {
        operand.dwords = draft->target->wave_size / 32;
        wsh_register_print(inst->target, operand, text);
    } else if (is_literal64(inst, operand) && !wsh_has(draft->target, literal64)) {
        wsh_text_hex(text, operand.value);
    } else {
        // Where halves have no names, op_sel alone picks a high one.
        wsh_item plain = *item;
        if (!wsh_has(draft->target, true16) && (!operand.high || item->bits[WSH_BIT_HIGH]))
            plain.allowed &= ~(UINT64_C(1) << WSH_ALLOW_halves);
        wsh_kind_of(item)->print(inst, &plain, text);
    }
}

static void print_item(const void *draft, const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    bool is_operand = wsh_kind_of(item)->read && item == wsh_operand_item(inst->format, item->role);
    if (is_operand)
        print_operand(draft, inst, item, text);
    else
        wsh_kind_of(item)->print(inst, item, text);
}

typedef struct forwarder {
    const wsh_reporter *warnings;
    wsh_diag broken_rule; // the first
} forwarder;

static void forward(void *context, const wsh_diag *diag) {
    forwarder *forwarder = context;
    wsh_diag warning = *diag;
    warning.span = WSH_NO_SPAN;
    if (forwarder->broken_rule.status == WSH_OK) forwarder->broken_rule = warning;
    wsh_report(forwarder->warnings, &warning);
}

static wsh_inst *assemble_as(const draft *draft, wsh_suffix suffix, wsh_strictness strictness,
                             forwarder *forwarder, wsh_diag *diag) {
    char line[WSH_MAX_INST_TEXT];
    wsh_text text = wsh_text_in(line, sizeof line);
    for (unsigned i = 0; i < draft->half_count; i++) {
        wsh_text_printf(&text, "%s%s%s", i ? " :: " : "", draft->mnemonics[i], wsh_suffix_text(suffix));
        wsh_print_items(&draft->halves[i], (wsh_item_printer){print_item, draft}, &text);
    }
    wsh_inst *inst = wsh_encode(draft->target, line, text.length, strictness,
                                forwarder ? &(wsh_reporter){forward, forwarder} : NULL, diag);
    if (!inst && diag) diag->span = WSH_NO_SPAN;
    return inst;
}

// Prefers a legal instruction, and then the encoding that it has.
static wsh_inst *assemble(const draft *draft, const wsh_reporter *warnings, wsh_diag *diag) {
    const wsh_format *format = draft->halves[0].format;
    wsh_suffix suffix = format->prints_suffix ? format->suffix : WSH_SUFFIX_NONE;
    forwarder forwarder = {.warnings = warnings};
    wsh_inst *inst = NULL;
    for (wsh_strictness strictness = WSH_STRICT; strictness <= WSH_PERMISSIVE && !inst; strictness++) {
        if (suffix != WSH_SUFFIX_NONE) inst = assemble_as(draft, suffix, strictness, &forwarder, diag);
        if (!inst) inst = assemble_as(draft, WSH_SUFFIX_NONE, strictness, &forwarder, diag);
    }
    // Bits that are legal although their text is not have lost a modifier, so they are another operation.
    if (!inst || forwarder.broken_rule.status == WSH_OK || !wsh_inst_check(inst, NULL)) return inst;
    if (diag) *diag = forwarder.broken_rule;
    wsh_inst_free(inst);
    return NULL;
}

wsh_inst *wsh_inst_with_mnemonic(const wsh_inst *inst, const char *mnemonic, wsh_diag *diag) {
    wsh_scanner scanner = wsh_scan(mnemonic, strlen(mnemonic), NULL);
    wsh_mnemonic named;
    if (wsh_scan_mnemonic(inst->target, &scanner, &named, diag) || wsh_scan_expect_end(&scanner, diag))
        return NULL;
    draft draft = draft_of(inst, inst->target);
    draft.mnemonics[0] = mnemonic;
    return assemble_as(&draft, WSH_SUFFIX_NONE, WSH_STRICT, NULL, diag);
}

static wsh_status replace_operand(draft *draft, const wsh_operand_change *change, wsh_diag *diag) {
    if (change->in_second_half && draft->half_count == 1)
        return wsh_fail(diag, WSH_NO_SPAN, "%s has no second half", draft->mnemonics[0]);
    wsh_inst *half = &draft->halves[change->in_second_half];
    wsh_role role = 0;
    while (role < WSH_ROLE_COUNT && strcmp(change->role, wsh_role_name(role)) != 0) role++;
    const wsh_item *item = wsh_operand_item(half->format, role);
    if (!item)
        return wsh_fail(diag, WSH_NO_SPAN, "%s has no operand %.80s", wsh_inst_mnemonic(half), change->role);
    if (!wsh_kind_of(item)->print || !wsh_kind_of(item)->read)
        return wsh_fail(diag, WSH_NO_SPAN, "%s of %s is implied, and cannot be changed", change->role,
                        wsh_inst_mnemonic(half));
    if (strlen(change->text) > LONGEST_OPERAND || strpbrk(change->text, ";\n") || strstr(change->text, "//"))
        return wsh_fail(diag, WSH_NO_SPAN, "an operand has at most %d characters, and no comment",
                        LONGEST_OPERAND);
    draft->operands[change->in_second_half][role] = change->text;
    // The text repeats a register's half in op_sel.
    wsh_operand reg;
    if (wsh_allows(item, halves) && wsh_register_parse(half->target, change->text, &reg, NULL) == WSH_OK)
        wsh_set_bit(half, item, WSH_BIT_HIGH, reg.high);
    return WSH_OK;
}

wsh_inst *wsh_inst_with_operands(const wsh_inst *inst, const wsh_operand_change *changes, size_t count,
                                 const wsh_reporter *warnings, wsh_diag *diag) {
    draft draft = draft_of(inst, inst->target);
    for (size_t i = 0; i < count; i++)
        if (replace_operand(&draft, &changes[i], diag) != WSH_OK) return NULL;
    return assemble(&draft, warnings, diag);
}

// A 32-bit encoding has the choice of a half in the register's number, where only targets with true16 see it.
static void move_halves_to_op_sel(draft *draft) {
    wsh_inst *inst = &draft->halves[0];
    bool has_high_half = false;
    for (wsh_role role = 0; role < WSH_ROLE_COUNT; role++) has_high_half |= wsh_inst_operand(inst, role).high;
    if (!has_high_half || wsh_inst_has_field(inst, WSH_FIELD_op_sel)) return;
    struct draft own = draft_of(inst, inst->target);
    wsh_inst *longer = assemble_as(&own, WSH_SUFFIX_E64, WSH_STRICT, NULL, NULL);
    if (longer) *inst = *longer;
    wsh_inst_free(longer);
}

// A 32-bit literal is extended to 64 bits in a way that depends on its operand.
static bool loses_literal(const wsh_inst *inst, const wsh_inst *moved) {
    for (wsh_role role = 0; role < WSH_ROLE_COUNT; role++) {
        wsh_operand operand = wsh_inst_operand(inst, role);
        if (is_literal64(inst, operand) && operand.value != wsh_inst_operand(moved, role).value) return true;
    }
    return false;
}

wsh_inst *wsh_inst_retarget(const wsh_inst *inst, const wsh_target *target, const wsh_reporter *warnings,
                            wsh_diag *diag) {
    if (target == inst->target) return wsh_inst_with(inst, NULL, 0, diag);
    draft draft = draft_of(inst, target);
    for (unsigned i = 0; i < draft.half_count; i++) {
        const wsh_variant *variant = wsh_variant_of(target, draft.halves[i].variant->opcode);
        if (!variant) {
            wsh_diag_set(diag, WSH_BAD_INPUT, WSH_NO_SPAN, "no such instruction");
            return NULL;
        }
        draft.mnemonics[i] = wsh_variant_mnemonic(variant);
    }
    if (!wsh_has(target, true16) && wsh_has(inst->target, true16)) move_halves_to_op_sel(&draft);
    wsh_inst *moved = assemble(&draft, warnings, diag);
    if (!moved || !loses_literal(inst, moved)) return moved;
    wsh_diag_set(diag, WSH_BAD_INPUT, WSH_NO_SPAN, "%s has no 64-bit literals", target->name);
    wsh_inst_free(moved);
    return NULL;
}
