// Operands of more than 64 bits, which a formula reads and writes an element at a time. They take no
// modifier.
#include "emu/valu/primitives/primitives.h"

static uint32_t word_of(const wsh_lane *lane, const wsh_operand *operand, unsigned dword) {
    const wsh_wave *wave = lane->wave;
    if (dword >= WSH_MAX(operand->dwords, 1)) return 0;
    if (wsh_is_vector(operand)) return wsh_vector_words(wave, *operand)[dword * wave->lanes + lane->index];
    if (operand->kind == WSH_SCALAR) return wave->scalars[operand->index + dword];
    return dword < 2 ? (uint32_t)(wsh_read_operand(wave, operand, lane->index) >> 32 * dword) : 0;
}

uint32_t wsh_formula_field(const wsh_lane *lane, unsigned source, unsigned low, unsigned width) {
    const wsh_operand *operand = wsh_valu_source(lane->op, source);
    uint64_t bits = word_of(lane, operand, low / 32);
    if (low % 32 + width > 32) bits |= (uint64_t)word_of(lane, operand, low / 32 + 1) << 32;
    bits = wsh_extract(bits, low % 32, width);
    const wsh_fp_format *flushed = lane->op->inputs[source][0].flushes_elements;
    return (uint32_t)(flushed ? wsh_fp_flush_bits(flushed, bits) : bits);
}

void wsh_lane_put(wsh_lane *lane, unsigned low, uint64_t bits) {
    const uint64_t moved = bits << low % 32;
    lane->words[low / 32] |= (uint32_t)moved;
    if (moved >> 32) lane->words[low / 32 + 1] |= (uint32_t)(moved >> 32);
}
