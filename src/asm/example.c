// Makes up a legal instruction for an opcode. It knows no format: it tries values and asks what they mean.
#include "asm/constant.h"
#include "asm/parse.h"
#include "asm/register.h"

enum { MODIFIER_VALUES_TRIED = 16, DPP_CONTROLS = 1 << 9 };

// The first register of each file that the example has not used yet.
typedef unsigned free_registers[WSH_AGPR + 1];

static bool is_free(const wsh_inst *inst, wsh_operand operand, const free_registers next) {
    if (operand.kind == WSH_ABSENT || operand.kind > WSH_AGPR || operand.high) return false;
    unsigned alignment = wsh_scalar_alignment(operand.dwords);
    if (operand.kind != WSH_SCALAR) alignment = WSH_MIN(alignment, 2);
    return operand.index >= next[operand.kind] && operand.index % alignment == 0 &&
           (operand.kind != WSH_SCALAR || operand.index < inst->target->sgpr_count);
}

// Searches the field for a free register, a vector one if it can hold one.
static void choose_register(wsh_inst *inst, const wsh_item *item, free_registers next) {
    enum { WIDEST_REGISTER_FIELD = 9 };
    if (item->field == WSH_FIELD_unused || wsh_width(inst, item->field) > WIDEST_REGISTER_FIELD) return;
    if (wsh_allows(item, only_m0) || wsh_allows(item, only_null)) {
        wsh_set(inst, item->field,
                wsh_slot_code(inst->target, wsh_allows(item, only_m0) ? WSH_SLOT_M0 : WSH_SLOT_NULL));
        return;
    }
    bool takes_vector = !item->allowed || wsh_allows(item, vgpr) || wsh_allows(item, agpr);
    unsigned count = 1U << wsh_width(inst, item->field), first = takes_vector ? WSH_CODE_VGPR : 0;
    wsh_inst trial = *inst;
    for (unsigned i = 0; i < count; i++) {
        wsh_set(&trial, item->field, (first + i) % count);
        wsh_operand operand = wsh_inst_operand(&trial, item->role);
        if (!is_free(inst, operand, next) || (operand.kind != WSH_SCALAR && !takes_vector)) continue;
        next[operand.kind] = operand.index + operand.dwords;
        *inst = trial;
        return;
    }
}

static void choose_registers(wsh_inst *inst, free_registers next) {
    for (unsigned i = 0; i < inst->format->operands_end; i++)
        choose_register(inst, wsh_format_item(inst->format, i), next);
}

// 3 is the least whole number that is no inline float.
static uint64_t three_as(wsh_type type) {
    switch (type) {
    case WSH_F16: return 0x4200;
    case WSH_F32: return wsh_f32_bits(3);
    case WSH_F64: return wsh_f64_bits(3);
    default: return 3;
    }
}

static void choose_literal(wsh_inst *inst) {
    for (unsigned i = 0; i < inst->format->operands_end; i++) {
        const wsh_item *item = wsh_format_item(inst->format, i);
        if (item->kind != WSH_KIND_literal) continue;
        wsh_inst_set_literal(inst, three_as(item->type), 4 * wsh_item_dwords(item, inst->target));
    }
}

static const wsh_format *first_half_format(const wsh_variant *variant, unsigned size) {
    for (unsigned i = 0; i < wsh_variant_format_count(variant); i++) {
        const wsh_format *format = wsh_variant_format(variant, i);
        if (format->op_field == WSH_FIELD_opx && format->size == size) return format;
    }
    return NULL;
}

// Half of a pair is shown beside a move.
static wsh_inst example_pair(const wsh_target *target, const wsh_variant *variant, unsigned size) {
    const wsh_variant *move = wsh_variant_of(target, WSH_OP_v_dual_mov_b32);
    const wsh_variant *x = first_half_format(variant, size) ? variant : move;
    const wsh_variant *y = x == variant ? move : variant;
    wsh_inst first = wsh_inst_blank(target, x, first_half_format(x, size)), second;
    free_registers next = {0};
    choose_registers(&first, next);
    choose_literal(&first);
    wsh_set(&first, WSH_FIELD_opy, y->number);
    wsh_inst_second_half(&first, &second);
    // Each source of the second half is then in the bank after the first's.
    next[WSH_VGPR] = (next[WSH_VGPR] | 3) + 2 * wsh_inst_operand(&first, WSH_DST).dwords;
    choose_registers(&second, next);
    choose_literal(&second);
    memcpy(first.words, second.words, sizeof first.words);
    first.size = second.size;
    return first;
}

static wsh_inst with_operands(wsh_inst inst) {
    choose_registers(&inst, (free_registers){0});
    choose_literal(&inst);
    return inst;
}

static void count_fault(void *context, const wsh_diag *finding) {
    *(unsigned *)context += finding->status != WSH_OK;
}

static unsigned count_faults(wsh_inst bare) {
    unsigned faults = 0;
    wsh_inst inst = with_operands(bare);
    wsh_inst_check(&inst, &(wsh_reporter){count_fault, &faults});
    return faults;
}

// Some opcodes are illegal with every modifier left out, as an image atomic is without its dmask.
static wsh_inst with_needed_modifiers(wsh_inst inst) {
    unsigned faults = count_faults(inst);
    for (unsigned i = inst.format->operands_end; i < inst.format->modifiers_end; i++) {
        const wsh_item *item = wsh_format_item(inst.format, i);
        unsigned values = item->field == WSH_FIELD_dpp_ctrl ? DPP_CONTROLS : MODIFIER_VALUES_TRIED;
        for (unsigned value = 1; faults && item->field != WSH_FIELD_unused && value < values; value++) {
            wsh_inst trial = inst;
            wsh_modifier_set(&trial, item, value);
            unsigned remaining = count_faults(trial);
            if (remaining >= faults) continue;
            inst = trial;
            faults = remaining;
        }
    }
    return inst;
}

static bool ends_in_group_width(wsh_opcode_id id) {
    return id == WSH_OP_v_permlane_bcast_b32 || id == WSH_OP_v_permlane_up_b32 ||
           id == WSH_OP_v_permlane_down_b32 || id == WSH_OP_v_permlane_xor_b32 ||
           id == WSH_OP_v_permlane_idx_gen_b32;
}

wsh_inst wsh_inst_example(const wsh_target *target, const wsh_variant *variant, const wsh_format *format) {
    if (wsh_opcodes[variant->opcode].group == WSH_GROUP_dual)
        return example_pair(target, variant, format->size);
    wsh_inst inst = with_operands(with_needed_modifiers(wsh_inst_blank(target, variant, format)));
    // A narrow constant bus cannot carry both scalar sources of v_writelane_b32, and the zero in a fresh SGPR
    // is no width for a group of lanes.
    if (inst.format->operands_end && (!wsh_inst_check(&inst, NULL) || ends_in_group_width(variant->opcode)))
        wsh_set(&inst, wsh_format_item(inst.format, inst.format->operands_end - 1)->field, WSH_CODE_ZERO + 4);
    return inst;
}
