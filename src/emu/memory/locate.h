// For quick.c: finding a whole wave's addresses in one buffer, LDS or scratch, with one look-up and one
// vector comparison. Each `locate` function returns false where that is not enough.
#ifndef WSH_EMU_MEMORY_LOCATE_H
#define WSH_EMU_MEMORY_LOCATE_H

#include "emu/memory/buffer.h"
#include "emu/memory/memory.h"

typedef uint32_t quad __attribute__((vector_size(16), aligned(1), may_alias));
typedef uint64_t two_pairs __attribute__((vector_size(16)));

#define SHUFFLE __builtin_shufflevector
#define UNROLLED _Pragma("GCC unroll 8")

// Memory in one piece, and where a lane whose register holds 0 would be in it.
typedef struct window {
    wsh_space space;
    uint8_t *bytes;
    uint64_t address; // of `bytes`, in their space
    int64_t start, end;
} window;

// Lanes are checked eight at a time, and two ways in which those often lie spare a gather.
enum { OCTET = 8 };
typedef uint32_t octet __attribute__((vector_size(4 * OCTET), aligned(1), may_alias));
typedef enum pattern { SCATTERED, SAME_IN_EACH_OCTET, DWORDS_IN_EACH_OCTET } pattern;

typedef struct located {
    uint64_t lanes;
    wsh_space space;
    pattern pattern;
    uint8_t *bytes;
    uint64_t address;
    uint32_t offsets[WSH_MAX_LANES];
} located;

static const uint32_t no_register[WSH_MAX_LANES];

WSH_INLINE bool is_zero(const octet *bits) {
    quad halves = SHUFFLE(*bits, *bits, 0, 1, 2, 3) | SHUFFLE(*bits, *bits, 4, 5, 6, 7);
    return !(((two_pairs)halves)[0] | ((two_pairs)halves)[1]);
}

// A scaled offset is capped where any scale leaves it within 31 bits.
enum { MOST_SCALED = 1 << 27 };

// Gives each lane a value in bytes, and the inactive ones that of an active one.
static const uint32_t *adjust(unsigned lanes, const uint32_t *values, unsigned scale, located *at) {
    for (unsigned lane = 0; lane < lanes; lane++)
        at->offsets[lane] = scale == 1 ? values[lane] : WSH_MIN(values[lane], MOST_SCALED) * scale;
    uint32_t active = at->offsets[__builtin_ctzll(at->lanes)];
    WSH_EACH_BIT (lane, ~at->lanes & wsh_ones(lanes)) at->offsets[lane] = active;
    return at->offsets;
}

// Fills in the offsets, unless `reach` bytes from one of them lie outside the window.
WSH_INLINE bool fit(unsigned lanes, window in, const uint32_t *values, unsigned scale, int64_t reach,
                    located *at) {
    int64_t least = WSH_MAX(-in.start, 0);
    int64_t most = WSH_MIN(in.end - reach - in.start, scale == 1 ? INT32_MAX : MOST_SCALED - 1);
    if (!in.bytes || most < least) return false;
    if (scale != 1 || at->lanes != wsh_ones(lanes)) values = adjust(lanes, values, scale, at);
    octet outside = {0}, spread = {0}, gaps = {0};
    UNROLLED for (unsigned lane = 0; lane < lanes; lane += OCTET) {
        octet given = *(const octet *)(values + lane), distances = given - values[lane];
        octet offsets = given - (uint32_t)least;
        outside |= offsets | ((uint32_t)most - given); // the top bit, since both bounds are below 2^31
        spread |= distances;
        gaps |= distances ^ (octet){0, 4, 8, 12, 16, 20, 24, 28};
        *(octet *)(at->offsets + lane) = offsets;
    }
    outside >>= 31;
    at->pattern = is_zero(&spread) ? SAME_IN_EACH_OCTET : is_zero(&gaps) ? DWORDS_IN_EACH_OCTET : SCATTERED;
    at->space = in.space;
    at->bytes = in.bytes + (in.start + least);
    at->address = in.address + (in.start + least);
    return is_zero(&outside);
}

WSH_INLINE window lds_window(const wsh_wave *wave, int64_t start) {
    uint32_t size = wave->group->lds_request;
    if (wsh_has(wave->target, lds_limit_in_m0)) size = WSH_MIN(size, wave->scalars[WSH_SLOT_M0]);
    return (window){WSH_SPACE_LDS, wave->group->lds, 0, start, size};
}

// It has no bytes where `address` is near no buffer, or a store might reach a constant.
WSH_INLINE window global_window(const wsh_wave *wave, const wsh_memory_op *op, uint64_t address) {
    const wsh_buffer *buffer = wsh_buffer_near(wave->memory, address);
    if (!buffer || (op->kind != WSH_LOAD && buffer->constant_size)) return (window){0};
    int64_t start = (int64_t)(address - buffer->address) + op->offset;
    return (window){WSH_SPACE_GLOBAL, buffer->bytes, buffer->address, start, (int64_t)buffer->size};
}

WSH_INLINE const uint32_t *address_register(const wsh_wave *wave, const wsh_memory_op *op) {
    return op->op.operands[WSH_ADDR].kind == WSH_ABSENT ? no_register : wave->vectors + op->address_at;
}

WSH_INLINE bool locate_lds(unsigned lanes, const wsh_wave *wave, const wsh_memory_op *op, located *at) {
    const uint32_t *addresses = wave->vectors + op->address_at;
    int64_t reach = WSH_MAX(op->offset, op->second_offset) + op->size;
    if (!fit(lanes, lds_window(wave, 0), addresses, 1, reach, at)) return false;
    if (wsh_has(wave->target, lds_unaligned)) return true;
    uint32_t bits = op->offset | op->second_offset;
    for (unsigned lane = 0; lane < lanes; lane++) bits |= at->offsets[lane];
    return bits % wsh_lds_alignment(op) == 0;
}

static bool fit_scratch(const wsh_wave *wave, const wsh_memory_op *op, int64_t start, unsigned scale,
                        located *at) {
    window own = {WSH_SPACE_SCRATCH, wave->scratch, 0, start + op->offset, wave->scratch_size};
    if (!fit(wave->lanes, own, address_register(wave, op), scale, op->size, at)) return false;
    for (unsigned lane = 0; lane < wave->lanes; lane++) at->offsets[lane] += lane * wave->scratch_size;
    at->pattern = SCATTERED;
    return true;
}

// For 64-bit addresses, whose upper halves must agree.
WSH_INLINE bool locate_pointers(unsigned lanes, const wsh_wave *wave, const wsh_memory_op *op, located *at) {
    const uint32_t *low = wave->vectors + op->address_at, *high = low + lanes;
    uint32_t upper = high[__builtin_ctzll(at->lanes)], differences = 0;
    if (at->lanes == wsh_ones(lanes))
        for (unsigned lane = 0; lane < lanes; lane++) differences |= high[lane] ^ upper;
    else
        WSH_EACH_BIT (lane, at->lanes) differences |= high[lane] ^ upper;
    if (differences) return false;
    bool is_flat = wsh_addresses(op, flat);
    if (is_flat && upper == WSH_PRIVATE_APERTURE >> 32 && !wsh_has(wave->target, scratch_address_has_lane))
        return fit_scratch(wave, op, 0, 1, at);
    window in = is_flat && upper == WSH_SHARED_APERTURE >> 32
                    ? lds_window(wave, op->offset)
                    : global_window(wave, op, (uint64_t)upper << 32);
    return fit(lanes, in, low, 1, op->size, at);
}

// Whether it interleaves the lanes just as the scratch window does, so that the two cancel out.
static bool is_scratch_descriptor(const wsh_wave *wave, const wsh_descriptor *descriptor) {
    return descriptor->base == WSH_SCRATCH_WINDOW && descriptor->swizzled && descriptor->adds_lane &&
           !descriptor->checks && !descriptor->stride && descriptor->element_size == 4 &&
           descriptor->index_stride == wave->lanes && !descriptor->swizzles_scalar_offset;
}

// For a kernel's scratch descriptor, and for one of plain bytes when every lane is in its range.
static bool locate_in_buffer(const wsh_wave *wave, const wsh_memory_op *op, located *at) {
    wsh_descriptor descriptor = wsh_read_descriptor(wave, op);
    uint32_t scalar_offset = wsh_read_operand(wave, &op->op.operands[WSH_SOFFSET], 0);
    if (descriptor.type || descriptor.departures) return false;
    if (is_scratch_descriptor(wave, &descriptor))
        return scalar_offset % (4 * wave->lanes) == 0 &&
               fit_scratch(wave, op, scalar_offset / wave->lanes, 1, at);
    if (descriptor.swizzled || descriptor.adds_lane ||
        descriptor.checks & ~(WSH_CHECK_OFFSET | WSH_CHECK_TOTAL))
        return false;
    window in = global_window(wave, op, descriptor.base + scalar_offset);
    int64_t base = in.start - op->offset - scalar_offset;
    if (descriptor.checks) in.end = WSH_MIN(in.end, base + (int64_t)descriptor.records);
    return op->offset >= 0 && fit(wave->lanes, in, address_register(wave, op), 1, op->size, at);
}

WSH_INLINE bool locate_outside_lds(unsigned lanes, const wsh_wave *wave, const wsh_memory_op *op,
                                   located *at) {
    const wsh_operand *base = &op->op.operands[WSH_BASE];
    if (wsh_addresses(op, buffer)) return locate_in_buffer(wave, op, at);
    if (wsh_addresses(op, scratch))
        return fit_scratch(wave, op, (uint32_t)wsh_read_operand(wave, base, 0), op->scale, at);
    if (op->op.operands[WSH_ADDR].dwords == 2) return locate_pointers(lanes, wave, op, at);
    window in = global_window(wave, op, wsh_read_operand(wave, base, 0));
    return fit(lanes, in, address_register(wave, op), op->scale, op->size, at);
}

#endif
