// Scalar instructions that have a formula. The generator writes the code of those on integers. Those on
// floats give what a vector instruction would (RDNA3.5 6.8), so they borrow one lane of that pipeline.
#include "emu/integer.h"
#include "emu/salu/salu.h"
#include "emu/valu/reference.h"

#include <math.h>

WSH_INLINE uint64_t wsh_salu_get(const wsh_wave *wave, unsigned slot, unsigned width) {
    return width > 32 ? wsh_get_pair(wave, slot) : wave->scalars[slot];
}

WSH_INLINE void wsh_salu_put(wsh_wave *wave, unsigned slot, unsigned width, uint64_t value) {
    if (width > 32)
        wsh_set_pair(wave, slot, value);
    else
        wave->scalars[slot] = (uint32_t)value;
}

#include "formula_scalars.inc"

static uint64_t evaluate(const wsh_wave *wave, const wsh_op *op) {
    const uint64_t sources[] = {wsh_salu_word(wave, op, 0), wsh_salu_word(wave, op, 1),
                                wsh_salu_word(wave, op, 2)};
    return wsh_valu_evaluate(&wsh_salu(op)->twin, sources);
}

// A 16-bit result clears the high half.
static wsh_flow compute(wsh_wave *wave, const wsh_op *op) {
    return wsh_salu_write(wave, op, evaluate(wave, op));
}

static wsh_flow compare(wsh_wave *wave, const wsh_op *op) {
    wave->scc = evaluate(wave, op);
    return WSH_FLOW_NEXT;
}

// In the usual mode the host's arithmetic gives the same bits, but for a NaN.
#define ON_HOST(name, expression)                                                                            \
    static wsh_flow name(wsh_wave *wave, const wsh_op *op) {                                                 \
        const float a = wsh_as_f32(wsh_salu_word(wave, op, 0)), b = wsh_as_f32(wsh_salu_word(wave, op, 1));  \
        const float result = (expression);                                                                   \
        return isnan(result) ? compute(wave, op) : wsh_salu_write(wave, op, wsh_f32_bits(result));           \
    }
ON_HOST(add_on_host, a + b)
ON_HOST(sub_on_host, a - b)
ON_HOST(mul_on_host, (a * b))
ON_HOST(fma_on_host, fmaf(a, b, wsh_as_f32(wsh_salu_word(wave, op, 2))))

static wsh_runner *float_runner(const wsh_valu_op *twin) {
    static wsh_runner *const on_host[WSH_LOOP_COUNT] = {[WSH_LOOP_add] = add_on_host,
                                                        [WSH_LOOP_sub] = sub_on_host,
                                                        [WSH_LOOP_mul] = mul_on_host,
                                                        [WSH_LOOP_fused] = fma_on_host};
    if (wsh_formula_writes(twin->formula, scc)) return compare;
    const wsh_fp_rounding rounding = twin->rules.rounding;
    const bool is_usual =
        rounding.direction == WSH_FP_NEAREST_EVEN && !rounding.flush && !twin->inputs[0][0].flush;
    const bool may_use_host =
        is_usual && twin->output.type == WSH_F32 && twin->base.engine != WSH_ENGINE_REFERENCE;
    return may_use_host && on_host[twin->formula->loop] ? on_host[twin->formula->loop] : compute;
}

static unsigned implicit_registers(const wsh_formula *formula) {
    return (wsh_formula_reads(formula, scc) ? WSH_READS_SCC : 0) |
           (wsh_formula_reads(formula, vcc) ? WSH_READS_VCC : 0) |
           (wsh_formula_reads(formula, exec) ? WSH_READS_EXEC : 0) |
           (wsh_formula_reads(formula, d) ? WSH_READS_DST : 0) |
           (wsh_formula_writes(formula, scc) ? WSH_WRITES_SCC : 0) |
           (wsh_formula_writes(formula, exec) ? WSH_WRITES_EXEC : 0);
}

void wsh_salu_prepare_formula(wsh_salu_op *op, const wsh_formula *formula) {
    op->base.implicit = implicit_registers(formula);
    op->run = wsh_formula_scalars[formula - wsh_formulas];
    if (op->run) return;
    op->twin.base = op->base;
    wsh_valu_plan(&op->twin, NULL);
    op->run = float_runner(&op->twin);
}
