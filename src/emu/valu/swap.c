// Swaps within a lane, and the instruction that traps.
#include "emu/valu/family.h"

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

static wsh_flow trap(wsh_wave *wave, const wsh_valu_op *op, const wsh_tracer *tracer) {
    (void)op, (void)tracer;
    return wsh_fault(wave, "v_illegal traps; it is what a word of zeros decodes to");
}

const wsh_wave_opcode wsh_swap_opcodes[] = {
    {WSH_OP_v_swap_b32, swap, .prepare = prepare_swap},
    {WSH_OP_v_swap_b16, swap, .prepare = prepare_swap},
    {WSH_OP_v_illegal, .run = trap},
    {0},
};
