// The matrix unit of each generation: which adder it uses, and in what steps.
#include "emu/matrix/plan.h"
#include "emu/mode.h"

enum { MFMA_INTEGER_STEP = 16 };

// Which products share a step was measured only where a lane holds 8 of a row.
static void choose_saturating_mfma(wsh_op *op, wsh_matrix_plan *plan) {
    plan->adder.step = WSH_MIN(plan->adder.step, (unsigned)MFMA_INTEGER_STEP);
    wsh_matrix_assume_as_gfx950(op,
                                "under FP16_OVFL the sum saturates after every 16 products, as on gfx950");
    if (plan->matrices[WSH_MATRIX_A].layout.run > 8)
        wsh_assume(op, "under FP16_OVFL the sum saturates after each 16 products of rising k");
}

// Only a saturating sum depends on its steps.
static void choose_integer(wsh_op *op, wsh_matrix_plan *plan) {
    wsh_adder *adder = &plan->adder;
    adder->kind = WSH_ADDER_INTEGER;
    adder->step = wsh_matrix_depth(plan);
    adder->saturate |= wsh_matrix_field(op, clamp);
    if (!adder->saturate) return;
    if (plan->form->mfma)
        choose_saturating_mfma(op, plan);
    else if (plan->form->clamp_step)
        adder->step = plan->form->clamp_step;
    else
        wsh_assume(op, "the sum saturates once, at its end");
}

// CDNA3 and CDNA4 (7.3) say that C and the result are never flushed, and that FP16_OVFL saturates. Neither
// holds on gfx950. f64 ignores MODE.
static void choose_fused(wsh_op *op, wsh_matrix_plan *plan) {
    wsh_adder *adder = &plan->adder;
    const bool ignores_fp16_ovfl = adder->saturate;
    adder->kind = WSH_ADDER_FUSED;
    adder->step = 1;
    adder->saturate = false;
    if (adder->a == &wsh_fp_f64) return;
    adder->flush_sources = wsh_mode_flushes_sources(op->context.mode, &wsh_fp_f32);
    adder->flush_result = wsh_mode_flushes_results(op->context.mode, &wsh_fp_f32);
    if (ignores_fp16_ovfl) wsh_matrix_assume_as_gfx950(op, "FP16_OVFL does nothing, as measured on gfx950");
    if (adder->flush_sources != adder->flush_result)
        wsh_assume(op, "MODE flushes only sources or only results, as it would for v_fma_f32");
    else if (adder->flush_sources)
        wsh_matrix_assume_as_gfx950(op, "MODE flushes A, B, C and each sum, as measured on gfx950");
}

static void choose_mfma(wsh_op *op, wsh_matrix_plan *plan) {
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
    if (plan->form->sparse)
        wsh_assume(op, "the stored products are added as a dense instruction's are; only exact results have "
                       "been checked");
}

static void choose_wmma(wsh_op *op, wsh_matrix_plan *plan) {
    const wsh_target *target = op->inst.target;
    wsh_adder *adder = &plan->adder;
    if (wsh_has(target, dot_complements)) {
        adder->kind = WSH_ADDER_COMPLEMENT;
        adder->step = 2;
        adder->saturate = adder->d == &wsh_fp_f16 && wsh_mode_saturates(target, op->context.mode);
        if (adder->saturate) wsh_assume(op, "FP16_OVFL acts after each step, as in v_dot2_f16_f16");
    } else if (wsh_has(target, dot_floors)) {
        adder->kind = WSH_ADDER_HALVES;
        adder->step = 64 / wsh_fp_width(adder->a);
    } else {
        adder->kind = WSH_ADDER_EXACT;
        adder->step = wsh_matrix_depth(plan);
        adder->saturate &= adder->a != &wsh_fp_f32; // CDNA5 7.12
        wsh_assume(
            op, "the sum is taken exactly and rounded once; the hardware's order and NaNs are not published");
    }
}

void wsh_matrix_choose_adder(wsh_op *op, wsh_matrix_plan *plan) {
    const wsh_target *target = op->inst.target;
    const wsh_traits *form = plan->form;
    const wsh_matrix *matrices = plan->matrices;
    plan->adder = (wsh_adder){
        .a = matrices[WSH_MATRIX_A].type.format,
        .b = matrices[WSH_MATRIX_B].type.format,
        .c = matrices[WSH_MATRIX_C].type.format,
        .d = matrices[WSH_MATRIX_D].type.format,
        .saturate = wsh_has(target, matrix_saturates) && wsh_mode_saturates(target, op->context.mode),
    };
    if (form->d_type == WSH_ENTRY_i32)
        choose_integer(op, plan);
    else if (form->wmma)
        choose_wmma(op, plan);
    else if (form->a_type == WSH_ENTRY_f32 || form->a_type == WSH_ENTRY_f64)
        choose_fused(op, plan);
    else
        choose_mfma(op, plan);
}

const char *wsh_matrix_arithmetic(const wsh_adder *adder) {
    static const char *const lines[WSH_ADDER_KIND_COUNT] = {
        [WSH_ADDER_INTEGER] = "the sum wraps at 32 bits",
        [WSH_ADDER_FUSED] = "a fused multiply-add",
        [WSH_ADDER_EXACT] = "the products and C are added exactly and rounded once",
        [WSH_ADDER_PAIRWISE] = "products and sums of pairs are each rounded to f32; denormals are flushed",
        [WSH_ADDER_ALIGNED] = "products are truncated 24 bits below the largest, and C is rounded down",
        [WSH_ADDER_INTERLEAVED] =
            "even and odd products are summed separately, each truncated 24 bits below the largest",
        [WSH_ADDER_SHORT_RUNS] = "each group of 8 products is truncated 13 bits below its largest",
        [WSH_ADDER_COMPLEMENT] =
            "terms are aligned and truncated, and a product of the opposite sign to C is one unit too large",
        [WSH_ADDER_HALVES] = "in each half of the step, products are rounded down 24 bits below the largest",
    };
    return adder->kind == WSH_ADDER_INTEGER && adder->saturate ? "the sum saturates at 32 bits"
                                                               : lines[adder->kind];
}
