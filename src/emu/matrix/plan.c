// Reading an instruction's fields. The same few bits mean something else in nearly every family.
#include "emu/matrix/plan.h"

#include "asm/constant.h"
#include "asm/kinds/matrix.h"
#include "fp/number.h"
#include "fp/round.h"

#include <stdlib.h>

enum { NEG_A = 1, NEG_B = 2, NEG_C = 4, OP_SEL_C = 4 };

// By the codes in matrix_a_scale_fmt and matrix_b_scale_fmt (CDNA5 7.12.6).
static const wsh_fp_format *const scale_formats[] = {&wsh_fp_e8m0, &wsh_fp_e5m3, &wsh_fp_fp8};

static wsh_element_type float_type(const wsh_fp_format *format) {
    return (wsh_element_type){format, wsh_fp_width(format), !format->is_unsigned};
}

// `choice` is the value of the field that settles a kind which leaves something open.
static wsh_element_type type_of(const wsh_target *target, wsh_element_kind kind, unsigned choice) {
    switch (kind) {
    case WSH_ELEMENT_f64: return float_type(&wsh_fp_f64);
    case WSH_ELEMENT_f32: return float_type(&wsh_fp_f32);
    case WSH_ELEMENT_xf32: return float_type(&wsh_fp_xf32);
    case WSH_ELEMENT_f16: return float_type(&wsh_fp_f16);
    case WSH_ELEMENT_bf16: return float_type(&wsh_fp_bf16);
    case WSH_ELEMENT_fp8: return float_type(wsh_target_fp8(target));
    case WSH_ELEMENT_bf8: return float_type(wsh_target_bf8(target));
    case WSH_ELEMENT_fp4: return float_type(&wsh_fp_fp4);
    case WSH_ELEMENT_any: return float_type(wsh_f8f6f4_formats[choice]);
    case WSH_ELEMENT_i8: return (wsh_element_type){NULL, 8, true};
    case WSH_ELEMENT_iu8: return (wsh_element_type){NULL, 8, choice};
    case WSH_ELEMENT_iu4: return (wsh_element_type){NULL, 4, choice};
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

static unsigned field(const wsh_op *op, wsh_field_id id) { return wsh_inst_field(&op->inst, id); }

static void assume_layout(wsh_op *op, wsh_matrix_plan *plan, const char *note) {
    wsh_assume(op, note);
    plan->layout_assumed = true;
}

// `source` is 0 for A and 1 for B.
static unsigned type_choice(const wsh_op *op, const wsh_matrix_form *form, unsigned source) {
    if (form->a != WSH_ELEMENT_any) return field(op, WSH_FIELD_neg) >> source & 1;
    if (form->style == WSH_STYLE_MFMA) return field(op, source ? WSH_FIELD_blgp : WSH_FIELD_cbsz);
    return field(op, source ? WSH_FIELD_op_sel_hi : WSH_FIELD_op_sel);
}

static const char *plan_operands(const wsh_op *op, wsh_matrix_plan *plan) {
    const wsh_target *target = op->inst.target;
    const wsh_matrix_form *form = plan->form;
    wsh_matrix *a = &plan->matrices[WSH_MATRIX_A], *b = &plan->matrices[WSH_MATRIX_B];
    wsh_matrix *c = &plan->matrices[WSH_MATRIX_C], *d = &plan->matrices[WSH_MATRIX_D];
    unsigned a_choice = type_choice(op, form, 0), b_choice = type_choice(op, form, 1);
    if (WSH_MAX(a_choice, b_choice) >= WSH_COUNT(wsh_f8f6f4_formats))
        return "the format of A or B is none of 0 (fp8), 1 (bf8), 2 (fp6), 3 (bf6) and 4 (fp4)";

    *a = (wsh_matrix){.operand = op->operands[WSH_SRC0], .type = type_of(target, form->a, a_choice)};
    *b = (wsh_matrix){.operand = op->operands[WSH_SRC1], .type = type_of(target, form->b, b_choice)};
    *c = (wsh_matrix){.operand = op->operands[WSH_SRC2], .type = type_of(target, form->c, 0)};
    *d = (wsh_matrix){.operand = op->operands[WSH_DST], .type = type_of(target, form->d, 0)};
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

static unsigned index_key(const wsh_op *op, const wsh_matrix_form *form) {
    if (form->style != WSH_STYLE_MFMA) return field(op, WSH_FIELD_op_sel);
    return field(op, WSH_FIELD_cbsz) % 4 == 0 ? field(op, WSH_FIELD_abid) : 0; // CDNA4 7.5
}

// A register holds as many sets of indices as fit, and a field picks one.
static const char *plan_index(wsh_op *op, wsh_matrix_plan *plan) {
    wsh_matrix *index = &plan->matrices[WSH_MATRIX_INDEX];
    index->operand = op->operands[WSH_INDEX];
    index->layout = wsh_layout_of_index(plan->form, &plan->matrices[WSH_MATRIX_A].layout);
    index->type = (wsh_element_type){NULL, index->layout.pitch, false};
    index->layout.first_bit = index_key(op, plan->form) * wsh_matrix_index_set_bits(plan) % 32;
    if (plan->form->style == WSH_STYLE_WIDE_WMMA) {
        assume_layout(op, plan,
                      "the sparse layouts follow the manual's pseudocode (16-bit) or AMD's kernels (8-bit)");
        if (index_key(op, plan->form) & 1) assume_layout(op, plan, "index_key is ignored");
    }
    return wsh_matrix_is_vector(index) ? NULL : "the sparse index must be in a vector register";
}

// CDNA4 7.1.6.3.
static wsh_lane_map blgp_map(unsigned blgp) {
    static const wsh_lane_map maps[] = {
        {0},
        {.clear = 32},
        {.clear = 32, .set = 32},
        {.rotate = 16},
        {.clear = 48},
        {.clear = 48, .set = 16},
        {.clear = 48, .set = 32},
        {.clear = 48, .set = 48},
    };
    return maps[blgp];
}

// Block `abid` of each 2^cbsz neighbouring blocks stands for them all, as AMD's calculator has it.
static void plan_broadcast_of_a(wsh_op *op, wsh_matrix_plan *plan) {
    const wsh_matrix_form *form = plan->form;
    unsigned size = 1U << field(op, WSH_FIELD_cbsz), abid = field(op, WSH_FIELD_abid);
    if (size > form->blocks) {
        assume_layout(op, plan, "cbsz names more blocks than there are; all get the A of block 0");
        size = form->blocks;
        abid = 0;
    } else if (abid >= size) {
        assume_layout(op, plan, "abid names a block beyond 2^cbsz; its upper bits are ignored");
    }
    plan->matrices[WSH_MATRIX_A].layout.map = (wsh_lane_map){0, (size - 1) * form->m, abid % size * form->m};
}

static void plan_broadcasts(wsh_op *op, wsh_matrix_plan *plan) {
    const unsigned blgp = field(op, WSH_FIELD_blgp);
    const bool lists_blgp = wsh_matrix_lists_blgp(op->inst.target, plan->form);
    if (!lists_blgp && plan->form->a == WSH_ELEMENT_i8) {
        if (blgp || field(op, WSH_FIELD_cbsz) || field(op, WSH_FIELD_abid))
            wsh_matrix_assume_as_gfx950(op, "cbsz, abid and blgp are ignored, as measured on gfx950");
        return;
    }
    plan_broadcast_of_a(op, plan);
    plan->matrices[WSH_MATRIX_B].layout.map = blgp_map(blgp);
    if (blgp && !lists_blgp)
        assume_layout(
            op, plan,
            "blgp moves B as the manual says, although AMD's calculator lists no blgp for this opcode");
}

// blgp holds neg (CDNA4 7.1.6.4), and cbsz was measured to hold abs, up to a value of 4.
static void plan_f64_signs(wsh_op *op, wsh_matrix_plan *plan) {
    const unsigned negated = field(op, WSH_FIELD_blgp), absolute = field(op, WSH_FIELD_cbsz);
    if (!wsh_has(op->inst.target, mfma_negates_f64)) {
        if (negated || absolute) wsh_assume(op, "cbsz and blgp are ignored; on gfx950 they are abs and neg");
        return;
    }
    for (wsh_matrix_role role = WSH_MATRIX_A; role <= WSH_MATRIX_C; role++) {
        plan->matrices[role].abs = absolute >> role & 1;
        plan->matrices[role].negate = negated >> role & 1 ? WSH_NEGATE_ALL : 0;
    }
    if (absolute > 4)
        wsh_assume(op, "cbsz takes |A|, |B| and |C|, as its values up to 4 were measured to on gfx950");
    else if (absolute)
        wsh_matrix_assume_as_gfx950(op, "cbsz takes |A|, |B| and |C|, as measured on gfx950");
    if (absolute & negated) wsh_assume(op, "neg acts after the absolute value that cbsz takes");
}

// RDNA3 7.9, RDNA4 7.12, CDNA5 7.12. RDNA4 was measured to ignore them all with 8-bit floats.
static void plan_wmma_signs(wsh_op *op, wsh_matrix_plan *plan) {
    const wsh_matrix_form *form = plan->form;
    unsigned low = field(op, WSH_FIELD_neg), high = field(op, WSH_FIELD_neg_hi);
    wsh_element_type type = plan->matrices[WSH_MATRIX_A].type;
    if (!type.format || (form->style == WSH_STYLE_WMMA && type.bits == 8)) return;
    for (wsh_matrix_role role = WSH_MATRIX_A; role <= WSH_MATRIX_B && type.bits >= 16; role++) {
        unsigned odd = type.bits == 16 ? high : low;
        plan->matrices[role].negate =
            (low >> role & 1) * WSH_NEGATE_EVEN | (odd >> role & 1) * WSH_NEGATE_ODD;
    }
    if (form->style == WSH_STYLE_WIDE_WMMA && (low | high) & (NEG_A | NEG_B))
        wsh_assume(op, "neg on A and B, which the manual forbids, acts as on RDNA4");
    if (form->sparse) {
        // B's signs apply to the two values that the index has picked, so they are as good as A's.
        plan->matrices[WSH_MATRIX_A].negate ^= plan->matrices[WSH_MATRIX_B].negate;
        plan->matrices[WSH_MATRIX_B].negate = 0;
    } else {
        plan->matrices[WSH_MATRIX_C].abs = high & NEG_C;
        plan->matrices[WSH_MATRIX_C].negate = low & NEG_C ? WSH_NEGATE_ALL : 0;
    }
}

// RDNA3 7.5: op_sel[2] picks the half of the registers that a 16-bit C and D are in.
static void plan_result_half(const wsh_op *op, wsh_matrix_plan *plan) {
    for (wsh_matrix_role role = WSH_MATRIX_C; role <= WSH_MATRIX_D; role++) {
        wsh_matrix *matrix = &plan->matrices[role];
        if (matrix->type.bits < matrix->layout.pitch && wsh_matrix_is_vector(matrix))
            matrix->layout.first_bit = field(op, WSH_FIELD_op_sel) & OP_SEL_C ? 16 : 0;
    }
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
    if (!(field(op, WSH_FIELD_abid) & 1)) {
        set_unit_scale(scale);
        return;
    }
    unsigned byte =
        (field(op, WSH_FIELD_op_sel) >> source & 1) + 2 * (field(op, WSH_FIELD_op_sel_hi) >> source & 1);
    scale->layout.first_bit = is_float_constant(&scale->operand) ? wsh_fp_f32.fraction_bits : 8 * byte;
    if (!wsh_matrix_is_vector(scale) && !is_float_constant(&scale->operand))
        assume_layout(op, plan,
                      "the manual has only VGPRs and float constants as scales; of any other operand, the "
                      "selected byte of its 32-bit value is taken");
}

// CDNA5 7.12.6.2.
static const char *plan_wmma_scale(wsh_op *op, wsh_matrix_plan *plan, wsh_matrix *scale, unsigned source) {
    unsigned format = field(op, source ? WSH_FIELD_scale_neg_hi : WSH_FIELD_scale_neg) % 4;
    if (format >= WSH_COUNT(scale_formats))
        return "a scale's format is none of 0 (E8M0), 1 (E5M3) and 2 (E4M3)";
    scale->type = float_type(scale_formats[format]);
    if (field(op, source ? WSH_FIELD_scale_op_sel_hi : WSH_FIELD_scale_op_sel) & 1)
        scale->layout.first_lane = scale->layout.lines % op->inst.target->wave_size;
    bool is_zero = scale->operand.kind == WSH_INLINE_CONSTANT && scale->operand.index == WSH_CODE_ZERO;
    if (is_zero) set_unit_scale(scale);
    if (!wsh_matrix_is_vector(scale) && scale->operand.kind != WSH_SCALAR && !is_zero)
        assume_layout(op, plan, "a constant scale other than 0 gives its low byte, as an SGPR does");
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

static const char *plan_scales(wsh_op *op, wsh_matrix_plan *plan) {
    for (unsigned source = 0; source < 2; source++) {
        wsh_matrix *scale = &plan->matrices[WSH_MATRIX_SCALE_A + source];
        scale->operand = op->operands[WSH_SCALE_A + source];
        scale->layout = wsh_layout_of_scales(plan->form, plan->matrices[source].layout.lines);
        const char *obstacle = NULL;
        if (plan->form->style == WSH_STYLE_MFMA)
            plan_mfma_scale(op, plan, scale, source);
        else
            obstacle = plan_wmma_scale(op, plan, scale, source);
        if (obstacle) return obstacle;
    }
    if (!scale_formats_are_legal(plan->matrices))
        wsh_assume(op, "the scales apply, although the manual forbids their formats here");
    return NULL;
}

static void plan_modifiers(wsh_op *op, wsh_matrix_plan *plan) {
    const wsh_matrix_form *form = plan->form;
    if (form->style != WSH_STYLE_MFMA) {
        plan_wmma_signs(op, plan);
        plan_result_half(op, plan);
    } else if (form->a == WSH_ELEMENT_f64) {
        plan_f64_signs(op, plan);
    } else if (form->a != WSH_ELEMENT_any && !form->sparse) {
        plan_broadcasts(op, plan);
    }
}

const char *wsh_matrix_plan_op(wsh_op *op, wsh_matrix_plan *plan) {
    *plan = (wsh_matrix_plan){.form = wsh_matrix_form_of(op->inst.opcode->id)};
    const char *obstacle = plan_operands(op, plan);
    if (!obstacle && plan->form->sparse) obstacle = plan_index(op, plan);
    if (!obstacle && plan->form->scale_block) obstacle = plan_scales(op, plan);
    if (obstacle) return obstacle;
    const wsh_target *target = op->inst.target;
    if (plan->form->style == WSH_STYLE_WMMA && !wsh_has(target, dot_complements) &&
        !wsh_has(target, dot_floors))
        assume_layout(
            op, plan,
            "LLVM assembles this RDNA4 opcode here, but the manual lacks it; it has RDNA4's layouts");
    plan_modifiers(op, plan);
    wsh_matrix_choose_adder(op, plan);
    return NULL;
}

wsh_status wsh_matrix_plan_inst(const wsh_wave *wave, const wsh_inst *inst, wsh_matrix_plan *plan,
                                wsh_diag *diag) {
    if (!wsh_matrix_form_of(inst->opcode->id))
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
