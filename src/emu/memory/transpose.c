// Transposed loads. Each lane loads consecutive elements as usual, and the lanes then trade them: the low
// bits of a lane's number pick the element that it takes from each source. The source's number is made of the
// bits of the result element's index, placed as the opcode's row says, with the rest of the lane's number
// around them.
#include "emu/memory/access.h"

static unsigned elements_loaded(const wsh_memory_row *row) {
    return row->size * 8U / row->transposition.element_bits;
}

static unsigned elements_received(const wsh_memory_op *op) {
    return op->op.operands[WSH_DST].dwords * 32U / op->row->transposition.element_bits;
}

wsh_element_source wsh_transposed_source(const wsh_memory_op *op, unsigned lane, unsigned element) {
    unsigned count = elements_loaded(op->row);
    // RDNA4 11.6.2: in wave64, lanes 32 to 63 get what wave32 has in the upper half of its registers.
    if (elements_received(op) < count) {
        element += lane / 32 * count / 2;
        lane %= 32;
    }
    unsigned source = 0, taken = 0;
    for (unsigned bit = 0; 1U << bit < count; bit++) {
        source |= (element >> bit & 1) << op->row->transposition.lane_bits[bit];
        taken |= 1U << op->row->transposition.lane_bits[bit];
    }
    for (unsigned bit = 0, rest = lane / count; rest; bit++) {
        if (taken >> bit & 1) continue;
        source |= (rest & 1) << bit;
        rest >>= 1;
    }
    return (wsh_element_source){source, lane % count};
}

void wsh_transpose(const wsh_memory_op *op, const wsh_block *loaded, wsh_block *result) {
    unsigned bits = op->row->transposition.element_bits;
    for (unsigned lane = 0; lane < op->op.inst.target->wave_size; lane++) {
        uint32_t *to = result->dwords[lane];
        memset(to, 0, op->row->size + sizeof *to);
        for (unsigned element = 0; element < elements_received(op); element++) {
            wsh_element_source source = wsh_transposed_source(op, lane, element);
            unsigned from_bit = source.element * bits, to_bit = element * bits;
            const uint32_t *from = loaded->dwords[source.lane] + from_bit / 32;
            uint64_t pair = from[0] | (from_bit % 32 + bits > 32 ? (uint64_t)from[1] << 32 : 0);
            uint64_t placed = wsh_extract(pair, from_bit % 32, bits) << to_bit % 32;
            to[to_bit / 32] |= (uint32_t)placed;
            to[to_bit / 32 + 1] |= (uint32_t)(placed >> 32);
        }
    }
}
