// Dot products of floats. From CDNA3 and RDNA3 on, each is one step of the matrix unit's adder, which is not
// as IEEE 754 would have it.
#include "emu/matrix/adder.h"
#include "emu/valu/primitives/primitives.h"

static wsh_adder_kind adder_of(const wsh_target *target) {
    if (wsh_has(target, mfma_aligns)) return WSH_ADDER_ALIGNED;
    if (wsh_has(target, dot_complements)) return WSH_ADDER_COMPLEMENT;
    return wsh_has(target, dot_floors) ? WSH_ADDER_HALVES : WSH_ADDER_EXACT;
}

wsh_adder wsh_dot_adder(const wsh_valu_op *op) {
    const wsh_contents *factors = op->formula->sources;
    return (wsh_adder){.kind = adder_of(op->rules.target),
                       .step = factors[0].count,
                       .a = wsh_valu_format(op, factors[0].type),
                       .b = wsh_valu_format(op, factors[1].type),
                       .c = op->rules.result_format,
                       .d = op->rules.result_format,
                       .saturate = op->rules.rounding.overflow != WSH_FP_OVERFLOW};
}

uint64_t wsh_formula_dot(wsh_lane *lane, uint32_t x, uint32_t y, uint64_t addend) {
    const wsh_lane_rules *rules = lane->rules;
    const wsh_adder adder = wsh_dot_adder(lane->op);
    if (adder.kind != WSH_ADDER_EXACT)
        lane->remark = "the adder drops low bits, so this need not be the exact sum";
    const uint64_t sum = wsh_adder_dot(&adder, x, y, addend);
    // The sum is rounded already, but may still have to be flushed.
    return rules->rounding.flush ? wsh_formula_round_result(lane, wsh_fp_unpack(adder.d, sum)) : sum;
}
