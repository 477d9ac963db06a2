// The common loads, stores and atomics, a whole wave at a time. When every active lane is within one buffer,
// LDS or scratch, one look-up and one vector comparison check them all, and the data moves between the
// registers and 32-bit offsets from one pointer. Anything else, every fault included, is left to the plain
// code.
#include "emu/memory/quick.h"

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
    uint32_t size = wave->group->lds_size;
    if (wsh_has(wave->target, lds_limit_in_m0)) size = WSH_MIN(size, wave->scalars[WSH_SLOT_M0]);
    return (window){WSH_SPACE_LDS, wave->group->lds, 0, start, size};
}

// It has no bytes where `address` is near no buffer, or a store might reach a constant.
WSH_INLINE window global_window(const wsh_wave *wave, const wsh_memory_op *op, uint64_t address) {
    const wsh_buffer *buffer = wsh_buffer_near(wave->memory, address);
    if (!buffer || (op->action != WSH_DO_LOAD && buffer->constant_size)) return (window){0};
    int64_t start = (int64_t)(address - buffer->address) + op->offset;
    return (window){WSH_SPACE_GLOBAL, buffer->bytes, buffer->address, start, (int64_t)buffer->size};
}

WSH_INLINE const uint32_t *address_register(const wsh_wave *wave, const wsh_memory_op *op) {
    return op->op.operands[WSH_ADDR].kind == WSH_ABSENT ? no_register : wave->vectors + op->address_at;
}

WSH_INLINE bool locate_lds(unsigned lanes, const wsh_wave *wave, const wsh_memory_op *op, located *at) {
    const uint32_t *addresses = wave->vectors + op->address_at;
    int64_t reach = WSH_MAX(op->offset, op->second_offset) + op->row->size;
    if (!fit(lanes, lds_window(wave, 0), addresses, 1, reach, at)) return false;
    if (wsh_has(wave->target, lds_unaligned)) return true;
    uint32_t bits = op->offset | op->second_offset;
    for (unsigned lane = 0; lane < lanes; lane++) bits |= at->offsets[lane];
    return bits % (op->row->size > 8 ? 16 : op->row->size) == 0;
}

static bool fit_scratch(const wsh_wave *wave, const wsh_memory_op *op, int64_t start, unsigned scale,
                        located *at) {
    window own = {WSH_SPACE_SCRATCH, wave->scratch, 0, start + op->offset, wave->scratch_size};
    if (!fit(wave->lanes, own, address_register(wave, op), scale, op->row->size, at)) return false;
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
    bool is_flat = op->row->addressing == WSH_VIA_FLAT;
    if (is_flat && upper == WSH_PRIVATE_APERTURE >> 32 && !wsh_has(wave->target, scratch_address_has_lane))
        return fit_scratch(wave, op, 0, 1, at);
    window in = is_flat && upper == WSH_SHARED_APERTURE >> 32
                    ? lds_window(wave, op->offset)
                    : global_window(wave, op, (uint64_t)upper << 32);
    return fit(lanes, in, low, 1, op->row->size, at);
}

// For a kernel's scratch descriptor, and for one of plain bytes when every lane is in its range.
static bool locate_in_buffer(const wsh_wave *wave, const wsh_memory_op *op, located *at) {
    wsh_descriptor descriptor = wsh_read_descriptor(wave, op);
    uint32_t scalar_offset = wsh_read_operand(wave, &op->op.operands[WSH_SOFFSET], 0);
    if (descriptor.base == WSH_SCRATCH_WINDOW && descriptor.swizzled && descriptor.adds_lane &&
        !descriptor.checks && !descriptor.stride && descriptor.element_size == 4 &&
        descriptor.index_stride == wave->lanes && !wsh_has(wave->target, buffer_stride_scale))
        return scalar_offset % (4 * wave->lanes) == 0 &&
               fit_scratch(wave, op, scalar_offset / wave->lanes, 1, at);
    if (descriptor.swizzled || descriptor.adds_lane ||
        descriptor.checks & ~(WSH_CHECK_OFFSET | WSH_CHECK_TOTAL))
        return false;
    window in = global_window(wave, op, descriptor.base + scalar_offset);
    int64_t base = in.start - op->offset - scalar_offset;
    if (descriptor.checks) in.end = WSH_MIN(in.end, base + (int64_t)descriptor.records);
    return op->offset >= 0 && fit(wave->lanes, in, address_register(wave, op), 1, op->row->size, at);
}

WSH_INLINE bool locate_outside_lds(unsigned lanes, const wsh_wave *wave, const wsh_memory_op *op,
                                   located *at) {
    const wsh_operand *base = &op->op.operands[WSH_BASE];
    if (op->row->addressing == WSH_VIA_BUFFER) return locate_in_buffer(wave, op, at);
    if (op->row->addressing == WSH_VIA_SCRATCH)
        return fit_scratch(wave, op, (int32_t)wsh_read_operand(wave, base, 0), op->scale, at);
    if (op->op.operands[WSH_ADDR].dwords == 2) return locate_pointers(lanes, wave, op, at);
    window in = global_window(wave, op, wsh_read_operand(wave, base, 0));
    return fit(lanes, in, address_register(wave, op), op->scale, op->row->size, at);
}

WSH_INLINE void announce_for(unsigned lanes, wsh_wave *wave, const wsh_memory_op *op, const located *at,
                             uint32_t distance, unsigned piece) {
    uint64_t addresses[WSH_MAX_LANES], base = at->address + distance;
    uint32_t least = UINT32_MAX, most = 0;
    for (unsigned lane = 0; lane < lanes; lane++) {
        addresses[lane] = base + at->offsets[lane];
        least = WSH_MIN(least, at->offsets[lane]);
        most = WSH_MAX(most, at->offsets[lane]);
    }
    wsh_access access = {op->kind,
                         at->space,
                         false,
                         op->row->size,
                         at->lanes,
                         addresses,
                         op->registers[piece],
                         base + least,
                         base + most + op->row->size};
    wsh_observe_access(wave, &op->op, &access);
}

static void announce(wsh_wave *wave, const wsh_memory_op *op, const located *at, uint32_t distance,
                     unsigned piece) {
    if (wave->lanes == 32)
        announce_for(32, wave, op, at, distance, piece);
    else
        announce_for(64, wave, op, at, distance, piece);
}

WSH_INLINE uint32_t dword_at(const uint8_t *bytes) {
    uint32_t dword;
    memcpy(&dword, bytes, sizeof dword);
    return dword;
}

WSH_INLINE uint64_t pair_at(const uint8_t *bytes) {
    uint64_t pair;
    memcpy(&pair, bytes, sizeof pair);
    return pair;
}

// Turns four lanes of four dwords into four dwords of four lanes, or back.
WSH_INLINE void transpose(quad rows[4]) {
    quad low01 = SHUFFLE(rows[0], rows[1], 0, 4, 1, 5), high01 = SHUFFLE(rows[0], rows[1], 2, 6, 3, 7);
    quad low23 = SHUFFLE(rows[2], rows[3], 0, 4, 1, 5), high23 = SHUFFLE(rows[2], rows[3], 2, 6, 3, 7);
    rows[0] = SHUFFLE(low01, low23, 0, 1, 4, 5);
    rows[1] = SHUFFLE(low01, low23, 2, 3, 6, 7);
    rows[2] = SHUFFLE(high01, high23, 0, 1, 4, 5);
    rows[3] = SHUFFLE(high01, high23, 2, 3, 6, 7);
}

WSH_INLINE void gather(unsigned lanes, unsigned dwords, const uint8_t *bytes, const uint32_t *offsets,
                       uint32_t *registers) {
    for (unsigned lane = 0; lane < lanes; lane += 4) {
        const uint8_t *from[] = {bytes + offsets[lane], bytes + offsets[lane + 1], bytes + offsets[lane + 2],
                                 bytes + offsets[lane + 3]};
        quad rows[4];
        if (dwords == 4) {
            UNROLLED for (unsigned i = 0; i < 4; i++) rows[i] = *(const quad *)from[i];
            transpose(rows);
        } else if (dwords == 2) {
            quad first = (quad)(two_pairs){pair_at(from[0]), pair_at(from[1])};
            quad second = (quad)(two_pairs){pair_at(from[2]), pair_at(from[3])};
            rows[0] = SHUFFLE(first, second, 0, 2, 4, 6);
            rows[1] = SHUFFLE(first, second, 1, 3, 5, 7);
        } else {
            rows[0] = (quad){dword_at(from[0]), dword_at(from[1]), dword_at(from[2]), dword_at(from[3])};
        }
        UNROLLED for (unsigned i = 0; i < dwords; i++) * (quad *)(registers + i * lanes + lane) = rows[i];
    }
}

WSH_INLINE void scatter(unsigned lanes, unsigned dwords, uint8_t *bytes, const uint32_t *offsets,
                        const uint32_t *registers) {
    for (unsigned lane = 0; dwords == 4 && lane < lanes; lane += 4) {
        quad rows[4];
        UNROLLED for (unsigned i = 0; i < 4; i++) rows[i] = *(const quad *)(registers + i * lanes + lane);
        transpose(rows);
        UNROLLED for (unsigned i = 0; i < 4; i++) * (quad *)(bytes + offsets[lane + i]) = rows[i];
    }
    UNROLLED for (unsigned lane = 0; dwords < 4 && lane < lanes; lane++) for (unsigned i = 0; i < dwords; i++)
        memcpy(bytes + offsets[lane] + 4 * i, registers + i * lanes + lane, 4);
}

WSH_INLINE void load_all(unsigned lanes, unsigned dwords, const uint8_t *bytes, const located *at,
                         uint32_t *registers) {
    const pattern lying = at->pattern;
    if (lying == SCATTERED) {
        gather(lanes, dwords, bytes, at->offsets, registers);
        return;
    }
    UNROLLED for (unsigned lane = 0; lane < lanes; lane += OCTET) {
        const uint8_t *from = bytes + at->offsets[lane];
        UNROLLED for (unsigned i = 0; i < dwords; i++) {
            octet *to = (octet *)(registers + i * lanes + lane);
            if (lying == SAME_IN_EACH_OCTET)
                *to = (octet){0} + dword_at(from + 4 * i);
            else
                *to = *(const octet *)(from + 4 * i);
        }
    }
}

WSH_INLINE void store_all(unsigned lanes, unsigned dwords, uint8_t *bytes, const located *at,
                          const uint32_t *registers) {
    if (dwords > 1 || at->pattern != DWORDS_IN_EACH_OCTET) {
        scatter(lanes, dwords, bytes, at->offsets, registers);
        return;
    }
    UNROLLED for (unsigned lane = 0; lane < lanes; lane += OCTET) * (octet *)(bytes + at->offsets[lane]) =
        *(const octet *)(registers + lane);
}

// For some of the lanes, or a size that is not 4, 8 or 16.
static void load_some(const wsh_wave *wave, const wsh_memory_row *row, const located *at,
                      const uint8_t *bytes, uint32_t *registers) {
    unsigned lanes = wave->lanes, size = row->size, shift = row->part == WSH_REG_HIGH ? 16 : 0;
    uint32_t written = row->part == WSH_REG_WHOLE ? UINT32_MAX : 0xffffU << shift;
    uint32_t kept = wave->sram_ecc ? 0 : ~written, sign = row->is_signed ? 1U << (8 * size - 1) : 0;
    WSH_EACH_BIT (lane, size < 4 ? at->lanes : 0) {
        const uint8_t *from = bytes + at->offsets[lane];
        uint32_t value = size == 1 ? from[0] : from[0] | from[1] << 8;
        registers[lane] = (registers[lane] & kept) | (((value ^ sign) - sign) << shift & written);
    }
    for (unsigned i = 0; i < size / 4; i++)
        WSH_EACH_BIT (lane, at->lanes)
            registers[i * lanes + lane] = dword_at(bytes + at->offsets[lane] + 4 * i);
}

static void store_some(const wsh_wave *wave, const wsh_memory_row *row, const located *at, uint8_t *bytes,
                       const uint32_t *registers) {
    unsigned lanes = wave->lanes, size = row->size, shift = row->part == WSH_REG_HIGH ? 16 : 0;
    WSH_EACH_BIT (lane, at->lanes) {
        uint8_t *to = bytes + at->offsets[lane];
        uint16_t narrow = registers[lane] >> shift;
        if (size == 1) *to = (uint8_t)narrow;
        if (size == 2) memcpy(to, &narrow, sizeof narrow);
        for (unsigned i = 0; i < size / 4; i++) memcpy(to + 4 * i, registers + i * lanes + lane, 4);
    }
}

// The constants that each run function is built for. `dwords` is 0 for any size.
typedef struct shape {
    unsigned lanes, dwords;
    bool in_lds, stores;
} shape;

WSH_INLINE void move(shape is, wsh_wave *wave, const wsh_memory_op *op, const located *at, uint32_t distance,
                     unsigned piece) {
    uint32_t *registers = wave->vectors + op->data_at[piece];
    if (is.dwords && at->lanes == wsh_ones(is.lanes)) {
        if (is.stores)
            store_all(is.lanes, is.dwords, at->bytes + distance, at, registers);
        else
            load_all(is.lanes, is.dwords, at->bytes + distance, at, registers);
    } else if (is.stores) {
        store_some(wave, op->row, at, at->bytes + distance, registers);
    } else {
        load_some(wave, op->row, at, at->bytes + distance, registers);
    }
}

WSH_INLINE bool is_pair(const wsh_memory_op *op) {
    return op->row->addressing == WSH_VIA_LDS_PAIR || op->row->addressing == WSH_VIA_LDS_PAIR_64;
}

WSH_INLINE wsh_flow run(shape is, wsh_wave *wave, const wsh_op *plain) {
    const wsh_memory_op *op = wsh_as_memory_op(plain);
    located at;
    at.lanes = wsh_get_pair(wave, WSH_SLOT_EXEC) & wsh_ones(is.lanes);
    if (!at.lanes) return WSH_FLOW_NEXT;
    if (!(is.in_lds ? locate_lds(is.lanes, wave, op, &at) : locate_outside_lds(is.lanes, wave, op, &at)))
        return wsh_run_access(wave, plain);
    uint32_t distance = is.in_lds ? op->offset : 0;
    bool has_second = is.in_lds && is_pair(op);
    if (wave->observers) {
        announce(wave, op, &at, distance, 0);
        if (has_second) announce(wave, op, &at, op->second_offset, 1);
    }
    move(is, wave, op, &at, distance, 0);
    if (has_second) move(is, wave, op, &at, op->second_offset, 1);
    return WSH_FLOW_NEXT;
}

// clang-format off
#define EACH_SIZE(X, lanes, in_lds, stores) \
    X(lanes, 0, in_lds, stores) X(lanes, 1, in_lds, stores) X(lanes, 2, in_lds, stores) X(lanes, 4, in_lds, stores)
#define EACH_KIND(X, lanes) \
    EACH_SIZE(X, lanes, 0, 0) EACH_SIZE(X, lanes, 0, 1) EACH_SIZE(X, lanes, 1, 0) EACH_SIZE(X, lanes, 1, 1)
#define EACH_SHAPE(X) EACH_KIND(X, 32) EACH_KIND(X, 64)

#define NAME(lanes, dwords, in_lds, stores) run_##lanes##_##dwords##_##in_lds##stores
#define DEFINE(...) \
    static wsh_flow NAME(__VA_ARGS__)(wsh_wave *wave, const wsh_op *op) { return run((shape){__VA_ARGS__}, wave, op); }
#define LIST(lanes, dwords, in_lds, stores) [lanes / 64][dwords][in_lds][stores] = NAME(lanes, dwords, in_lds, stores),

EACH_SHAPE(DEFINE)

static wsh_flow (*const runs[2][5][2][2])(wsh_wave *wave, const wsh_op *op) = {EACH_SHAPE(LIST)};
// clang-format on

static bool is_aligned(const located *at, uint32_t distance, unsigned size) {
    uint64_t bits = 0;
    WSH_EACH_BIT (lane, at->lanes) bits |= at->address + distance + at->offsets[lane];
    return bits % size == 0;
}

// For those with one operand.
static wsh_flow run_atomic(wsh_wave *wave, const wsh_op *plain) {
    const wsh_memory_op *op = wsh_as_memory_op(plain);
    const wsh_memory_row *row = op->row;
    unsigned lanes = wave->lanes;
    bool in_lds = wsh_is_lds_access(row), is_wide = row->size == 8;
    uint32_t distance = in_lds ? op->offset : 0;
    located at;
    at.lanes = wsh_exec(wave);
    if (!at.lanes ||
        !(in_lds ? locate_lds(lanes, wave, op, &at) : locate_outside_lds(lanes, wave, op, &at)) ||
        at.space == WSH_SPACE_SCRATCH || !is_aligned(&at, distance, row->size))
        return wsh_run_access(wave, plain);
    if (wave->observers) announce(wave, op, &at, distance, 0);
    wsh_atomic_rule rule =
        wsh_atomic_rule_for(plain, row->atomic, row->type, wsh_atomic_unit_of(row, at.space));
    const uint32_t *data = wave->vectors + op->data_at[0];
    uint32_t *returned = plain->operands[WSH_DST].kind == WSH_ABSENT ? NULL : wave->vectors + op->data_at[1];
    WSH_EACH_BIT (lane, at.lanes) {
        uint64_t operand = data[lane] | (is_wide ? (uint64_t)data[lanes + lane] << 32 : 0);
        uint64_t old = wsh_atomic_update(&rule, at.bytes + distance + at.offsets[lane], operand, 0);
        if (returned) returned[lane] = (uint32_t)old;
        if (returned && is_wide) returned[lanes + lane] = old >> 32;
    }
    return WSH_FLOW_NEXT;
}

static wsh_flow run_scalar_load(wsh_wave *wave, const wsh_op *plain) {
    const wsh_memory_op *op = wsh_as_memory_op(plain);
    uint64_t address =
        (wsh_get_pair(wave, plain->operands[WSH_BASE].index) & ~UINT64_C(3)) + (op->offset & ~3);
    const uint8_t *bytes = wsh_memory_bytes(wave->memory, address, op->row->size);
    if (!bytes || wave->observers) return wsh_run_access(wave, plain);
    memcpy(wave->scalars + plain->operands[WSH_DST].index, bytes, op->row->size);
    return WSH_FLOW_NEXT;
}

static bool has_quick_addressing(const wsh_memory_op *op) {
    switch (op->row->addressing) {
    case WSH_VIA_LDS:
    case WSH_VIA_FLAT:
    case WSH_VIA_GLOBAL:
    case WSH_VIA_SCRATCH: return true;
    case WSH_VIA_BUFFER:
        return !op->has_index && !op->has_address && wsh_has(op->op.inst.target, buffer_unaligned);
    default: return is_pair(op) && op->offset != op->second_offset;
    }
}

static bool is_plain_scalar_load(const wsh_memory_op *op) {
    const wsh_operand *operands = op->op.operands;
    return op->action == WSH_DO_LOAD && op->row->addressing == WSH_VIA_SCALAR && op->row->size >= 4 &&
           operands[WSH_BASE].kind == WSH_SCALAR && operands[WSH_SOFFSET].kind == WSH_ABSENT;
}

void WSH_PER_HOST(wsh_prepare_quick_access)(wsh_memory_op *op) {
    const wsh_operand *operands = op->op.operands;
    const wsh_target *target = op->op.inst.target;
    if (is_plain_scalar_load(op)) op->op.run = run_scalar_load;
    if (!has_quick_addressing(op)) return;
    unsigned size = op->row->size;
    uint32_t sent = wsh_vector_offset(target, operands[WSH_DATA0]),
             received = wsh_vector_offset(target, operands[WSH_DST]);
    bool stores = op->action == WSH_DO_STORE;
    op->kind = wsh_action_kind(op->action);
    op->registers[0] = wsh_piece_registers(op, op->kind, 0, size);
    op->registers[1] = wsh_piece_registers(op, op->kind, size / 4, size);
    op->address_at = wsh_vector_offset(target, operands[WSH_ADDR]);
    if (op->action == WSH_DO_LOAD || stores) {
        op->data_at[0] = stores ? sent : received;
        op->data_at[1] =
            stores ? wsh_vector_offset(target, operands[WSH_DATA1]) : received + size / 4 * target->wave_size;
        op->op.run =
            runs[target->wave_size / 64][size == 12 ? 0 : size / 4][wsh_is_lds_access(op->row)][stores];
    } else if (op->action == WSH_DO_ATOMIC && operands[WSH_DATA0].kind != WSH_ABSENT &&
               !wsh_atomic_has_second(op->row->atomic)) {
        op->data_at[0] = sent;
        op->data_at[1] = received;
        op->op.run = run_atomic;
    }
}
