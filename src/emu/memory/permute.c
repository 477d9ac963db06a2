// ds_swizzle and the permutes, which move data between lanes through the LDS hardware but touch no memory.
#include "emu/memory/access.h"
#include "isa/swizzle.h"

static unsigned reverse_five_bits(unsigned bits) {
    unsigned reversed = 0;
    for (unsigned i = 0; i < 5; i++) reversed |= (bits >> i & 1) << (4 - i);
    return reversed;
}

// Within 32 lanes.
static unsigned swizzle_source(const wsh_swizzle *swizzle, unsigned lane) {
    if (swizzle->mode == WSH_SWIZZLE_MASKS)
        return ((lane & swizzle->and_mask) | swizzle->or_mask) ^ swizzle->xor_mask;
    if (swizzle->mode == WSH_SWIZZLE_QUAD) return (lane & ~3U) | (swizzle->quad >> 2 * (lane & 3) & 3);
    unsigned kept = lane & swizzle->kept;
    if (swizzle->mode == WSH_SWIZZLE_FFT)
        return reverse_five_bits(lane) >> __builtin_popcount(swizzle->kept) | kept;
    unsigned rotated = swizzle->goes_right ? lane - swizzle->count : lane + swizzle->count;
    return kept | (rotated & ~swizzle->kept & 31);
}

// The lane that each lane's pattern or address names.
static void name_lanes(const wsh_wave *wave, const wsh_memory_op *op, uint32_t named[WSH_MAX_LANES]) {
    unsigned lanes = wave->lanes, span = wsh_permute_span(wave->target);
    uint32_t offset = op->offset;
    if (op->traits->swizzles) {
        const wsh_swizzle swizzle = wsh_swizzle_of(wave->target, offset);
        for (unsigned lane = 0; lane < lanes; lane++)
            named[lane] = (lane & 32) | swizzle_source(&swizzle, lane & 31);
        return;
    }
    const uint32_t *addresses = wsh_vector_words(wave, op->op.operands[WSH_ADDR]);
    for (unsigned lane = 0; lane < lanes; lane++)
        named[lane] = (lane & -span) | ((addresses[lane] + offset) / 4 & (span - 1));
}

int wsh_permute_source(const wsh_wave *wave, const wsh_memory_op *op, unsigned lane) {
    uint32_t named[WSH_MAX_LANES] = {0};
    name_lanes(wave, op, named);
    if (op->traits->permute != WSH_PERMUTE_send) return (int)named[lane];
    int highest = -1;
    WSH_EACH_BIT (sender, wsh_exec(wave))
        if (named[sender] == lane) highest = (int)sender;
    return highest;
}

wsh_flow wsh_run_permute(wsh_wave *wave, const wsh_op *plain) {
    const wsh_memory_op *op = wsh_as_memory_op(plain);
    const uint32_t *data = wsh_vector_words(wave, plain->operands[WSH_DATA0]);
    uint32_t *destination = wsh_vector_words(wave, plain->operands[WSH_DST]);
    uint64_t exec = wsh_exec(wave),
             readable = op->traits->permute == WSH_PERMUTE_fetch_any ? UINT64_MAX : exec;
    uint32_t named[WSH_MAX_LANES] = {0}, results[WSH_MAX_LANES] = {0};
    name_lanes(wave, op, named);
    bool sends = op->traits->permute == WSH_PERMUTE_send;
    WSH_EACH_BIT (lane, exec) {
        if (sends)
            results[named[lane]] = data[lane];
        else if (readable >> named[lane] & 1)
            results[lane] = data[named[lane]];
    }
    WSH_EACH_BIT (lane, exec) destination[lane] = results[lane];
    return WSH_FLOW_NEXT;
}
