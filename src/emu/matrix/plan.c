// Planning the operands: their types and layouts, the sparse index and the scales. The same few bits mean
// something else in nearly every family.
#include "emu/matrix/plan.h"

#include "asm/constant.h"
#include "asm/kinds/matrix.h"
#include "fp/number.h"
#include "fp/round.h"

#include <stdlib.h>

// By the codes in matrix_a_scale_fmt and matrix_b_scale_fmt (CDNA5 7.12.6).
static const wsh_fp_format *const scale_formats[] = {&wsh_fp_e8m0, &wsh_fp_e5m3, &wsh_fp_fp8};

static wsh_element_type float_type(const wsh_fp_format *format) {
    return (wsh_element_type){format, wsh_fp_width(format), !format->is_unsigned};
}

// `choice` is the value of the field that settles a kind which leaves something open.
static wsh_element_type type_of(const wsh_target *target, wsh_entry_trait kind, unsigned choice) {
    switch (kind) {
    case WSH_ENTRY_f64: return float_type(&wsh_fp_f64);
    case WSH_ENTRY_f32: return float_type(&wsh_fp_f32);
    case WSH_ENTRY_xf32: return float_type(&wsh_fp_xf32);
    case WSH_ENTRY_f16: return float_type(&wsh_fp_f16);
    case WSH_ENTRY_bf16: return float_type(&wsh_fp_bf16);
    case WSH_ENTRY_fp8: return float_type(wsh_target_fp8(target));
    case WSH_ENTRY_bf8: return float_type(wsh_target_bf8(target));
    case WSH_ENTRY_fp4: return float_type(&wsh_fp_fp4);
    case WSH_ENTRY_any: return float_type(wsh_f8f6f4_formats[choice]);
    case WSH_ENTRY_i8: return (wsh_element_type){NULL, 8, choice};
    case WSH_ENTRY_i4: return (wsh_element_type){NULL, 4, choice};
    default: return (wsh_element_type){NULL, 32, true};
    }
}

const char *wsh_element_type_name(wsh_element_type type) {
    if (type.format) return type.format->name;
    switch (type.bits) {
    case 2: return "u2";
    case 4: return type.is_signed ? "i4" : "u4";
    case 8: return type.is_signed ? "i8" : "u8";
    default: return "i32";
    }
}

// Reads the fields that settle what the types of A and B leave open.
static void choose_types(const wsh_op *op, wsh_matrix_plan *plan, unsigned choices[2]) {
    const wsh_traits *form = plan->form;
    if (form->a_type == WSH_ENTRY_any && form->mfma) {
        WSH_OFFER(plan, "cbsz", "A's format: 0 fp8, 1 bf8, 2 fp6, 3 bf6, 4 fp4");
        WSH_OFFER(plan, "blgp", "B's format, likewise");
        choices[0] = wsh_matrix_field(op, cbsz);
        choices[1] = wsh_matrix_field(op, blgp);
    } else if (form->a_type == WSH_ENTRY_any) {
        WSH_OFFER(plan, "matrix_a_fmt", "A's format: MATRIX_FMT_FP8, BF8, FP6, BF6 or FP4, or 0 to 4");
        WSH_OFFER(plan, "matrix_b_fmt", "B's format, likewise");
        choices[0] = wsh_matrix_field(op, op_sel);
        choices[1] = wsh_matrix_field(op, op_sel_hi);
    } else {
        // An MFMA's integers are always signed.
        const unsigned signs = form->mfma ? 3 : wsh_matrix_field(op, neg);
        choices[0] = signs & 1;
        choices[1] = signs >> 1 & 1;
    }
}

static const char *plan_operands(const wsh_op *op, wsh_matrix_plan *plan) {
    const wsh_target *target = op->inst.target;
    const wsh_traits *form = plan->form;
    wsh_matrix *a = &plan->matrices[WSH_MATRIX_A], *b = &plan->matrices[WSH_MATRIX_B];
    wsh_matrix *c = &plan->matrices[WSH_MATRIX_C], *d = &plan->matrices[WSH_MATRIX_D];
    unsigned choices[2];
    choose_types(op, plan, choices);
    if (WSH_MAX(choices[0], choices[1]) >= WSH_COUNT(wsh_f8f6f4_formats))
        return "the format of A or B is none of 0 (fp8), 1 (bf8), 2 (fp6), 3 (bf6) and 4 (fp4)";

    *a = (wsh_matrix){.operand = op->operands[WSH_SRC0], .type = type_of(target, form->a_type, choices[0])};
    *b = (wsh_matrix){.operand = op->operands[WSH_SRC1], .type = type_of(target, form->b_type, choices[1])};
    *c = (wsh_matrix){.operand = op->operands[WSH_SRC2], .type = type_of(target, form->c_type, 0)};
    *d = (wsh_matrix){.operand = op->operands[WSH_DST], .type = type_of(target, form->d_type, 0)};
    a->layout = wsh_layout_of_a(target, form, a->type.bits);
    b->layout = wsh_layout_of_b(target, form, b->type.bits);
    c->layout = wsh_layout_of_result(target, form, c->type.bits);
    d->layout = wsh_layout_of_result(target, form, d->type.bits);
    if (!wsh_matrix_is_vector(a) || !wsh_matrix_is_vector(b))
        return "A and B must be in vector registers, not in scalar ones or constants";
    if (!wsh_matrix_is_vector(c) && c->operand.kind != WSH_INLINE_CONSTANT)
        return "C must be in vector registers or be an inline constant";
    return NULL;
}

static unsigned index_key(const wsh_op *op, const wsh_traits *form) {
    if (form->wmma) return wsh_matrix_field(op, op_sel);
    return wsh_matrix_field(op, cbsz) % 4 == 0 ? wsh_matrix_field(op, abid) : 0; // CDNA4 7.5
}

// A register holds as many sets of indices as fit, and a field picks one.
static const char *plan_index(wsh_op *op, wsh_matrix_plan *plan) {
    wsh_matrix *index = &plan->matrices[WSH_MATRIX_INDEX];
    index->operand = op->operands[WSH_INDEX];
    index->layout = wsh_layout_of_index(plan->form, &plan->matrices[WSH_MATRIX_A].layout);
    index->type = (wsh_element_type){NULL, index->layout.pitch, false};
    index->layout.first_bit = index_key(op, plan->form) * wsh_matrix_index_set_bits(plan) % 32;
    if (wsh_matrix_index_set_bits(plan) < 32 && plan->form->mfma)
        WSH_OFFER(plan, "abid", "which set of indices in the register, while cbsz is 0");
    else if (wsh_matrix_index_set_bits(plan) < 32)
        WSH_OFFER(plan, "index_key", "which set of indices in the register");
    if (plan->form->wmma == WSH_WMMA_cdna5) {
        wsh_matrix_assume_layout(
            op, plan, "the sparse layouts follow the manual's pseudocode (16-bit) or AMD's kernels (8-bit)");
        if (index_key(op, plan->form) & 1) wsh_matrix_assume_layout(op, plan, "index_key is ignored");
    }
    return wsh_matrix_is_vector(index) ? NULL : "the sparse index must be in a vector register";
}

static bool is_float_constant(const wsh_operand *operand) {
    return operand->kind == WSH_INLINE_CONSTANT && operand->index >= WSH_CODE_FLOATS;
}

static void set_unit_scale(wsh_matrix *scale) {
    uint64_t one = wsh_fp_round(scale->type.format, wsh_fp_from_integer(1), WSH_FP_NEAREST);
    scale->operand = (wsh_operand){.kind = WSH_INLINE_CONSTANT, .dwords = 1, .value = one};
}

// CDNA4 7.2.1. By the rules in its 7.1.5, every scale is 1 unless abid[0] is set, as LLVM always has it.
static void plan_mfma_scale(wsh_op *op, wsh_matrix_plan *plan, wsh_matrix *scale, unsigned source) {
    scale->type = float_type(&wsh_fp_e8m0);
    if (!(wsh_matrix_field(op, abid) & 1)) {
        set_unit_scale(scale);
        return;
    }
    unsigned byte =
        (wsh_matrix_field(op, op_sel) >> source & 1) + 2 * (wsh_matrix_field(op, op_sel_hi) >> source & 1);
    scale->layout.first_bit = is_float_constant(&scale->operand) ? wsh_fp_f32.fraction_bits : 8 * byte;
    if (!wsh_matrix_is_vector(scale) && !is_float_constant(&scale->operand))
        wsh_matrix_assume_layout(
            op, plan,
            "the manual has only VGPRs and float constants as scales; of any other operand, the "
            "selected byte of its 32-bit value is taken");
}

// CDNA5 7.12.6.2.
static const char *plan_wmma_scale(wsh_op *op, wsh_matrix_plan *plan, wsh_matrix *scale, unsigned source) {
    unsigned format = wsh_inst_field(&op->inst, source ? WSH_FIELD_scale_neg_hi : WSH_FIELD_scale_neg) % 4;
    if (format >= WSH_COUNT(scale_formats))
        return "a scale's format is none of 0 (E8M0), 1 (E5M3) and 2 (E4M3)";
    scale->type = float_type(scale_formats[format]);
    if (wsh_inst_field(&op->inst, source ? WSH_FIELD_scale_op_sel_hi : WSH_FIELD_scale_op_sel) & 1)
        scale->layout.first_lane = scale->layout.lines % op->inst.target->wave_size;
    bool is_zero = scale->operand.kind == WSH_INLINE_CONSTANT && scale->operand.index == WSH_CODE_ZERO;
    if (is_zero) set_unit_scale(scale);
    if (!wsh_matrix_is_vector(scale) && scale->operand.kind != WSH_SCALAR && !is_zero)
        wsh_matrix_assume_layout(op, plan,
                                 "a constant scale other than 0 gives its low byte, as an SGPR does");
    return NULL;
}

// CDNA5 7.12.6: only fp4 takes scales other than E8M0, and two fp4 operands take the same.
static bool scale_formats_are_legal(const wsh_matrix *matrices) {
    bool a_is_fp4 = matrices[WSH_MATRIX_A].type.format == &wsh_fp_fp4;
    bool b_is_fp4 = matrices[WSH_MATRIX_B].type.format == &wsh_fp_fp4;
    const wsh_fp_format *of_a = matrices[WSH_MATRIX_SCALE_A].type.format;
    const wsh_fp_format *of_b = matrices[WSH_MATRIX_SCALE_B].type.format;
    if (a_is_fp4 && b_is_fp4) return of_a == of_b;
    return (a_is_fp4 || of_a == &wsh_fp_e8m0) && (b_is_fp4 || of_b == &wsh_fp_e8m0);
}

static void offer_scale_modifiers(const wsh_op *op, wsh_matrix_plan *plan) {
    if (plan->form->mfma) {
        WSH_OFFER(plan, "op_sel",
                  "[0] and [1]: bit 0 of the number of the byte that holds A's and B's scale");
        WSH_OFFER(plan, "op_sel_hi", "[0] and [1]: bit 1 of those byte numbers");
        return;
    }
    if (plan->form->m < op->inst.target->wave_size)
        WSH_OFFER(plan, "matrix_a_scale", "MATRIX_SCALE_ROW1 reads A's scales from lanes 16-31");
    WSH_OFFER(plan, "matrix_b_scale", "MATRIX_SCALE_ROW1 reads B's scales from lanes 16-31");
    WSH_OFFER(plan, "matrix_a_scale_fmt", "A's scales: MATRIX_SCALE_FMT_E8, E5M3 or E4M3");
    WSH_OFFER(plan, "matrix_b_scale_fmt", "B's scales, likewise");
}

static const char *plan_scales(wsh_op *op, wsh_matrix_plan *plan) {
    offer_scale_modifiers(op, plan);
    for (unsigned source = 0; source < 2; source++) {
        wsh_matrix *scale = &plan->matrices[WSH_MATRIX_SCALE_A + source];
        scale->operand = op->operands[WSH_SCALE_A + source];
        scale->layout = wsh_layout_of_scales(plan->form, plan->matrices[source].layout.lines);
        const char *obstacle = NULL;
        if (plan->form->mfma)
            plan_mfma_scale(op, plan, scale, source);
        else
            obstacle = plan_wmma_scale(op, plan, scale, source);
        if (obstacle) return obstacle;
    }
    if (!scale_formats_are_legal(plan->matrices))
        wsh_assume(op, "the scales apply, although the manual forbids their formats here");
    return NULL;
}

const char *wsh_matrix_plan_op(wsh_op *op, wsh_matrix_plan *plan) {
    *plan = (wsh_matrix_plan){.form = wsh_traits_of(op->inst.variant)};
    const char *obstacle = plan_operands(op, plan);
    if (!obstacle && plan->form->sparse) obstacle = plan_index(op, plan);
    if (!obstacle && plan->form->scale_block) obstacle = plan_scales(op, plan);
    if (obstacle) return obstacle;
    if (plan->form->undocumented)
        wsh_matrix_assume_layout(
            op, plan,
            "LLVM assembles this RDNA4 opcode here, but the manual lacks it; it has RDNA4's layouts");
    wsh_matrix_plan_modifiers(op, plan);
    wsh_matrix_choose_adder(op, plan);
    return NULL;
}

wsh_matrix_extent wsh_matrix_extent_of(const wsh_matrix_plan *plan, wsh_matrix_role role) {
    const wsh_matrix *matrix = &plan->matrices[role];
    const wsh_layout *layout = &matrix->layout;
    const unsigned slots = wsh_matrix_is_vector(matrix) ? wsh_layout_slots(layout, plan->form->blocks) : 1;
    const unsigned end = wsh_layout_bit(layout, slots - 1) + matrix->type.bits;
    const unsigned width = matrix->type.bits < layout->pitch ? matrix->type.bits : end - layout->first_bit;
    return (wsh_matrix_extent){(end + 31) / 32, wsh_ones(WSH_MIN(width, 32U)) << layout->first_bit};
}

wsh_status wsh_matrix_plan_inst(const wsh_wave *wave, const wsh_inst *inst, wsh_matrix_plan *plan,
                                wsh_diag *diag) {
    if (!wsh_trait(inst, m))
        return wsh_fail(diag, WSH_NO_SPAN, "%s is not a matrix multiplication", wsh_inst_mnemonic(inst));
    wsh_op op = {0}, *prepared;
    if (wave) {
        WSH_TRY(wsh_op_for(wave, inst, &prepared, diag));
        op = *prepared;
        free(prepared);
    } else {
        wsh_op_init(&op, inst, (wsh_context){.mode = wsh_default_mode(inst->target)}, WSH_ENGINE_REFERENCE);
    }
    const char *obstacle = op.refusal ? op.refusal : wsh_matrix_plan_op(&op, plan);
    return obstacle ? wsh_illegal(diag, WSH_NO_SPAN, "%s: %s", wsh_inst_mnemonic(inst), obstacle) : WSH_OK;
}
