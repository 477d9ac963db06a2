// What the arithmetic of opcodes has in common.
#include "emu/valu/plan.h"

uint64_t wsh_lane_round(wsh_lane *lane, wsh_fp_value value) {
    const wsh_lane_rules *rules = lane->rules;
    lane->rounded = true;
    lane->unrounded = value;
    uint64_t bits = wsh_fp_round(rules->result_format, value, rules->rounding);
    if (value.kind != WSH_FP_SIGNALLING_NAN || rules->quiets) return bits;

    // A payload that narrowing has emptied needs the quiet bit to stay a NaN.
    uint64_t quiet_bit = wsh_fp_quiet_bit(rules->result_format);
    return bits & (quiet_bit - 1) ? bits & ~quiet_bit : bits;
}

wsh_fp_value wsh_lane_float(const wsh_lane *lane, unsigned source) {
    uint64_t bits = source == 0 ? lane->a : source == 1 ? lane->b : lane->c;
    return wsh_fp_unpack(lane->rules->source_formats[source], bits);
}

uint32_t wsh_lane_word(const wsh_lane *lane, unsigned source, unsigned lane_id, unsigned dword) {
    const wsh_wave *wave = lane->wave;
    const wsh_operand *operand = &lane->op->operands[WSH_SRC0 + source];
    if (dword >= WSH_MAX(operand->dwords, 1)) return 0;
    if (wsh_is_vector(operand)) return wsh_vector_words(wave, *operand)[dword * wave->lanes + lane_id];
    if (operand->kind == WSH_SCALAR) return wave->scalars[operand->index + dword];
    return dword < 2 ? (uint32_t)(wsh_read_operand(wave, operand, lane_id) >> 32 * dword) : 0;
}

uint64_t wsh_lane_saturate(wsh_lane *lane, __int128 exact, unsigned width, bool is_signed) {
    const __int128 highest = wsh_ones(width - is_signed), lowest = is_signed ? -highest - 1 : 0;
    lane->saturated = lane->rules->clamp && (exact < lowest || exact > highest);
    if (lane->saturated) exact = exact < lowest ? lowest : highest;
    return (uint64_t)exact & wsh_ones(width);
}
