// Moves and selects within a lane, and the instructions that do nothing.
#include "emu/trace.h"
#include "emu/valu/loop.h"
#include "emu/valu/plan.h"
#include "fp/half.h"

// CDNA4 12.10: the low result comes from src0 and the high one from src1, each by its own bit of op_sel.
static void pick_dwords(wsh_valu_op *op) {
    const unsigned selects = wsh_valu_field(op, op_sel);
    for (unsigned source = 0; source < 2; source++)
        wsh_valu_pick_source(op, source, 32 * (selects >> source & 1), 32, NULL, "op_sel");
}

// As measured on gfx1201; the manuals have a plain copy.
WSH_INLINE uint32_t quieted_f16(uint32_t bits, const wsh_lane_rules *rules) {
    const uint32_t quiet_bit = rules->quiets * WSH_F16_QUIET_BIT;
    return (int32_t)(bits & INT16_MAX) > WSH_F16_INFINITY ? bits | quiet_bit : bits;
}

static void exchange(wsh_wave *wave, const wsh_valu_op *op) {
    const wsh_operand *one = &op->base.operands[WSH_DST], *other = &op->base.operands[WSH_DST2];
    uint32_t *ones = wsh_vector_words(wave, *one);
    uint32_t *others = wsh_vector_words(wave, *other);
    const unsigned width = op->output.width, one_low = 16 * one->high, other_low = 16 * other->high;
    WSH_EACH_BIT (lane, wsh_exec(wave)) {
        const uint32_t from_one = ones[lane] >> one_low, from_other = others[lane] >> other_low;
        ones[lane] = (uint32_t)wsh_deposit(ones[lane], one_low, width, from_other);
        others[lane] = (uint32_t)wsh_deposit(others[lane], other_low, width, from_one);
    }
}

static wsh_flow swap(wsh_wave *wave, const wsh_valu_op *op, const wsh_tracer *tracer) {
    if (tracer) return wsh_trace_footprint(wave, &op->base, tracer);
    exchange(wave, op);
    return WSH_FLOW_NEXT;
}

static void prepare_swap(wsh_valu_op *op) {
    wsh_valu_plan_swap(op);
    op->base.implicit |= WSH_LANEWISE;
}

static wsh_flow do_nothing(wsh_wave *wave, const wsh_valu_op *op, const wsh_tracer *tracer) {
    (void)wave, (void)op, (void)tracer;
    return WSH_FLOW_NEXT;
}

static wsh_flow trap(wsh_wave *wave, const wsh_valu_op *op, const wsh_tracer *tracer) {
    (void)op, (void)tracer;
    return wsh_fault(wave, "v_illegal traps; it is what a word of zeros decodes to");
}

// abs and neg treat the bits as a float, but nothing else does.
#define RAW_BITS (WSH_TAKES_SIGNS | WSH_KEEPS_DENORMALS | WSH_NO_OMOD | WSH_NO_CLAMP)

#define WSH_ROWS "emu/valu/ops/move.def"
#define WSH_TABLE WSH_PER_HOST(wsh_valu_move)
#include "emu/valu/table.h"
