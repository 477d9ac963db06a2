// Transposed loads. Each lane loads consecutive elements as usual, and the lanes then trade them: the low
// bits of a lane's number pick the element that it takes from each source. The source's number is made of the
// bits of the result element's index, placed as the table says, with the rest of the lane's number
// around them.
#include "emu/memory/access.h"

typedef struct transposition {
    uint8_t element_bits;
    uint8_t lane_bits[4]; // where each bit of the element's index goes in the source lane's number
} transposition;

// The first four are from the figure in CDNA5 10.9.2, and RDNA4 has two of them. In the rest, each 16 lanes
// load a tile of 16 columns in row-major order.
static const transposition transpositions[WSH_TRANSPOSITION_COUNT] = {
    [WSH_TRANSPOSITION_wmma16] = {16, {0, 1, 2}},  [WSH_TRANSPOSITION_wmma8] = {8, {0, 1, 3}},
    [WSH_TRANSPOSITION_wmma6] = {6, {0, 1, 3, 2}}, [WSH_TRANSPOSITION_wmma4] = {4, {0, 1, 2, 4}},
    [WSH_TRANSPOSITION_rows16] = {16, {2, 3}},     [WSH_TRANSPOSITION_rows8] = {8, {1, 2, 3}},
    [WSH_TRANSPOSITION_rows6] = {6, {0, 1, 2, 3}}, [WSH_TRANSPOSITION_rows4] = {4, {0, 1, 2, 3}},
};

unsigned wsh_transposed_bits(const wsh_memory_op *op) {
    return transpositions[op->traits->transposition].element_bits;
}

static unsigned elements_received(const wsh_memory_op *op) {
    return op->op.operands[WSH_DST].dwords * 32U / wsh_transposed_bits(op);
}

wsh_element_source wsh_transposed_source(const wsh_memory_op *op, unsigned lane, unsigned element) {
    const uint8_t *lane_bits = transpositions[op->traits->transposition].lane_bits;
    unsigned count = op->size * 8 / wsh_transposed_bits(op);
    // RDNA4 11.6.2: in wave64, lanes 32 to 63 get what wave32 has in the upper half of its registers.
    if (elements_received(op) < count) {
        element += lane / 32 * count / 2;
        lane %= 32;
    }
    unsigned source = 0, taken = 0;
    for (unsigned bit = 0; 1U << bit < count; bit++) {
        source |= (element >> bit & 1) << lane_bits[bit];
        taken |= 1U << lane_bits[bit];
    }
    for (unsigned bit = 0, rest = lane / count; rest; bit++) {
        if (taken >> bit & 1) continue;
        source |= (rest & 1) << bit;
        rest >>= 1;
    }
    return (wsh_element_source){source, lane % count};
}

void wsh_transpose(const wsh_memory_op *op, const wsh_block *loaded, wsh_block *result) {
    unsigned bits = wsh_transposed_bits(op);
    for (unsigned lane = 0; lane < op->op.inst.target->wave_size; lane++) {
        uint32_t *to = result->dwords[lane];
        memset(to, 0, op->size + sizeof *to);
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
