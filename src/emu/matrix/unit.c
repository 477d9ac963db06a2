// The matrix unit of each generation: which adder it uses, how well that is known, and how long it takes.
#include "emu/matrix/plan.h"
#include "emu/mode.h"

// Only a saturating sum depends on its steps. RDNA3's and RDNA4's were measured.
static void choose_integer(const wsh_op *op, wsh_matrix_plan *plan) {
    const wsh_target *target = op->inst.target;
    wsh_adder *adder = &plan->adder;
    adder->kind = WSH_ADDER_INTEGER;
    adder->step = wsh_matrix_depth(plan);
    adder->saturate |= wsh_inst_field(&op->inst, WSH_FIELD_clamp);
    if (!adder->saturate) return;
    if (wsh_has(target, dot_complements))
        adder->step = 16 / plan->matrices[WSH_MATRIX_A].type.bits;
    else if (wsh_has(target, dot_floors))
        adder->step /= 2;
    else
        wsh_matrix_assume(plan, true, "the sum saturates once, at its end");
}

// CDNA3 7.3 keeps a denormal C and result in any mode; CDNA2 7.1 says only that MODE is honoured.
static void choose_fused(const wsh_op *op, wsh_matrix_plan *plan) {
    wsh_adder *adder = &plan->adder;
    adder->kind = WSH_ADDER_FUSED;
    adder->step = 1;
    if (adder->a == &wsh_fp_f64) return;
    adder->flush_factors = wsh_mode_flushes_sources(op->context.mode, &wsh_fp_f32);
    wsh_matrix_assume(plan, adder->saturate, "FP16_OVFL acts as it was measured to with 16-bit inputs");
    if (wsh_has(op->inst.target, mfma_aligns)) return;
    adder->flush_c = adder->flush_factors;
    adder->flush_result = wsh_mode_flushes_results(op->context.mode, &wsh_fp_f32);
    wsh_matrix_assume(plan, adder->flush_c || adder->flush_result, "denormals are flushed as by v_fma_f32");
}

static void choose_mfma(const wsh_op *op, wsh_matrix_plan *plan) {
    const wsh_target *target = op->inst.target;
    wsh_adder *adder = &plan->adder;
    unsigned widest = WSH_MAX(wsh_fp_width(adder->a), wsh_fp_width(adder->b));
    if (!wsh_has(target, mfma_aligns)) {
        adder->kind = wsh_has(target, mfma_adds_pairs) ? WSH_ADDER_PAIRWISE : WSH_ADDER_EXACT;
        adder->step = plan->matrices[WSH_MATRIX_A].layout.run;
    } else if (widest > 8) {
        adder->kind = WSH_ADDER_ALIGNED;
        adder->step = WSH_MIN(128 / widest, wsh_matrix_depth(plan));
    } else {
        adder->kind = wsh_has(target, mfma_short_runs) ? WSH_ADDER_SHORT_RUNS : WSH_ADDER_INTERLEAVED;
        adder->step = (widest == 8 ? 2 : 4) * WSH_SHORT_RUN;
    }
    wsh_matrix_assume(
        plan, plan->form->sparse,
        "the stored products are added as a dense instruction's are; only exact results have been "
        "checked");
}

static void choose_wmma(const wsh_op *op, wsh_matrix_plan *plan) {
    const wsh_target *target = op->inst.target;
    wsh_adder *adder = &plan->adder;
    if (wsh_has(target, dot_complements)) {
        adder->kind = WSH_ADDER_COMPLEMENT;
        adder->step = 2;
        adder->saturate = adder->d == &wsh_fp_f16 && wsh_mode_saturates(target, op->context.mode);
        wsh_matrix_assume(plan, adder->saturate, "FP16_OVFL acts after each step, as in v_dot2_f16_f16");
    } else if (wsh_has(target, dot_floors)) {
        adder->kind = WSH_ADDER_HALVES;
        adder->step = 64 / wsh_fp_width(adder->a);
    } else {
        adder->kind = WSH_ADDER_EXACT;
        adder->step = wsh_matrix_depth(plan);
        adder->saturate &= adder->a != &wsh_fp_f32; // CDNA5 7.12
        wsh_matrix_assume(plan, true, WSH_EXACT_SUM "; the hardware's order is not published");
    }
}

void wsh_matrix_choose_adder(const wsh_op *op, wsh_matrix_plan *plan) {
    const wsh_target *target = op->inst.target;
    const wsh_matrix_form *form = plan->form;
    const wsh_matrix *matrices = plan->matrices;
    plan->adder = (wsh_adder){
        .a = matrices[WSH_MATRIX_A].type.format,
        .b = matrices[WSH_MATRIX_B].type.format,
        .c = matrices[WSH_MATRIX_C].type.format,
        .d = matrices[WSH_MATRIX_D].type.format,
        .saturate = wsh_has(target, matrix_saturates) && form->d != WSH_ELEMENT_f64 &&
                    wsh_mode_saturates(target, op->context.mode),
    };
    wsh_matrix_assume_layout(
        plan,
        form->style == WSH_STYLE_WMMA && !wsh_has(target, dot_complements) && !wsh_has(target, dot_floors),
        "LLVM assembles this RDNA4 opcode here, but the manual lacks it; it runs with RDNA4's layouts and "
        "an exact sum");
    if (form->d == WSH_ELEMENT_i32)
        choose_integer(op, plan);
    else if (form->style != WSH_STYLE_MFMA)
        choose_wmma(op, plan);
    else if (form->a == WSH_ELEMENT_f32 || form->a == WSH_ELEMENT_f64)
        choose_fused(op, plan);
    else
        choose_mfma(op, plan);
}

wsh_basis wsh_matrix_basis(const wsh_matrix_plan *plan, const char **note) {
    *note = plan->assumption;
    if (plan->assumption) return WSH_BASIS_ASSUMED;
    switch (plan->adder.kind) {
    case WSH_ADDER_INTEGER: return plan->adder.saturate ? WSH_BASIS_MEASURED : WSH_BASIS_MANUAL;
    case WSH_ADDER_FUSED:
        *note = "the order of the products is a published model's, and the bits of a NaN are not published";
        return WSH_BASIS_MANUAL;
    case WSH_ADDER_EXACT:
    case WSH_ADDER_PAIRWISE:
        *note = "a published model, which leaves the bits of a NaN and the sign of a zero open";
        return WSH_BASIS_MODEL;
    default: return WSH_BASIS_MEASURED;
    }
}

const char *wsh_matrix_arithmetic(const wsh_adder *adder) {
    static const char *const lines[WSH_ADDER_KIND_COUNT] = {
        [WSH_ADDER_INTEGER] = "the sum wraps at 32 bits",
        [WSH_ADDER_FUSED] = "a fused multiply-add",
        [WSH_ADDER_EXACT] = "the products and C are added exactly and rounded once",
        [WSH_ADDER_PAIRWISE] = "products and sums of pairs are each rounded to f32; denormals are flushed",
        [WSH_ADDER_ALIGNED] = "products are chopped 24 bits below the largest, and C is floored",
        [WSH_ADDER_INTERLEAVED] = "even and odd products are chopped apart, 24 bits below the largest",
        [WSH_ADDER_SHORT_RUNS] = "each run of 8 products is chopped 13 bits below its largest",
        [WSH_ADDER_COMPLEMENT] = "terms are chopped to one grid, and a product against C's sign loses a unit",
        [WSH_ADDER_HALVES] = "products are floored, in two halves, 24 bits below the largest",
    };
    return adder->kind == WSH_ADDER_INTEGER && adder->saturate ? "the sum saturates at 32 bits"
                                                               : lines[adder->kind];
}

// The opcode lists of CDNA1 and CDNA2, table 28 of CDNA3 and CDNA4, and CDNA4's table 33.
static unsigned mfma_cycles(const wsh_target *target, const wsh_matrix_plan *plan) {
    const wsh_matrix_form *form = plan->form;
    if (form->a == WSH_ELEMENT_f64)
        return (form->m == 4 ? 16 : 32) * (wsh_has(target, mfma_slow_f64) ? 2 : 1);
    bool slow_format =
        form->a == WSH_ELEMENT_f32 || (form->a == WSH_ELEMENT_any && plan->adder.step == 2 * WSH_SHORT_RUN);
    return wsh_has(target, mfma_double_rate) && form->blocks == 1 && !slow_format ? form->m : 2 * form->m;
}

// RDNA's are from AMD's matrix instruction calculator.
unsigned wsh_matrix_cycles(const wsh_target *target, const wsh_matrix_plan *plan) {
    unsigned bits = plan->matrices[WSH_MATRIX_A].type.bits;
    if (plan->form->style == WSH_STYLE_MFMA) return mfma_cycles(target, plan);
    if (wsh_has(target, dot_complements)) return bits == 4 ? 16 : 32;
    if (wsh_has(target, dot_floors)) return bits == 16 ? 16 : 8;
    return 0;
}
