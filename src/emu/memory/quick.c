// The common loads, stores and atomics, a whole wave at a time: the data moves between the registers and
// 32-bit offsets from one pointer. What cannot be located in that way, every fault included, is left to the
// plain code.
#include "emu/memory/quick.h"

#include "emu/memory/data_bits.h"
#include "emu/memory/locate.h"

typedef struct span {
    uint32_t least, most, bits; // the last has those that any offset has
} span;

WSH_INLINE span span_of(unsigned lanes, const located *at) {
    span all = {UINT32_MAX, 0, 0};
    UNROLLED for (unsigned lane = 0; lane < lanes; lane++) {
        all.least = WSH_MIN(all.least, at->offsets[lane]);
        all.most = WSH_MAX(all.most, at->offsets[lane]);
        all.bits |= at->offsets[lane];
    }
    return all;
}

WSH_INLINE void announce_for(unsigned lanes, wsh_wave *wave, const wsh_memory_op *op, const located *at,
                             uint32_t distance) {
    const span offsets = span_of(lanes, at);
    uint64_t addresses[WSH_MAX_LANES];
    wsh_access access = {op->kind, at->space, .size = op->size, .lanes = at->lanes, .addresses = addresses};
    for (unsigned piece = 0; piece <= op->traits->two_offsets; piece++) {
        const uint64_t base = at->address + (piece ? op->second_offset : distance);
        UNROLLED for (unsigned lane = 0; lane < lanes; lane++) addresses[lane] = base + at->offsets[lane];
        access.data = op->registers[piece];
        access.is_dwords = (offsets.bits | base | op->size) % 4 == 0;
        access.start = base + offsets.least;
        access.end = base + offsets.most + op->size;
        wsh_observe_access(wave, &op->op, &access);
    }
}

static void announce(wsh_wave *wave, const wsh_memory_op *op, const located *at, uint32_t distance) {
    if (wave->lanes == 32)
        announce_for(32, wave, op, at, distance);
    else
        announce_for(64, wave, op, at, distance);
}

WSH_INLINE void offer_for(unsigned lanes, wsh_wave *wave, const wsh_memory_op *op, const located *at) {
    wsh_observer *observer = wave->observers;
    const span offsets = span_of(lanes, at);
    const wsh_lds_load load = {.size = op->size,
                               .piece_count = 1 + op->traits->two_offsets,
                               .bases = {at->address + op->offset, at->address + op->second_offset},
                               .least = offsets.least,
                               .most = offsets.most,
                               .lanes = at->lanes,
                               .offsets = at->offsets};
    if (!observer->takes_lds_load || !observer->takes_lds_load(observer, &load))
        announce(wave, op, at, op->offset);
}

// Announces a load from LDS, unless the observer takes it in brief.
__attribute__((noinline)) static void offer(wsh_wave *wave, const wsh_memory_op *op, const located *at) {
    if (wave->lanes == 32)
        offer_for(32, wave, op, at);
    else
        offer_for(64, wave, op, at);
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

WSH_INLINE void put_quad(void *to, quad value) { *(quad *)to = value; }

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
        UNROLLED for (unsigned i = 0; i < dwords; i++) put_quad(registers + i * lanes + lane, rows[i]);
    }
}

WSH_INLINE void scatter(unsigned lanes, unsigned dwords, uint8_t *bytes, const uint32_t *offsets,
                        const uint32_t *registers) {
    for (unsigned lane = 0; dwords == 4 && lane < lanes; lane += 4) {
        quad rows[4];
        UNROLLED for (unsigned i = 0; i < 4; i++) rows[i] = *(const quad *)(registers + i * lanes + lane);
        transpose(rows);
        UNROLLED for (unsigned i = 0; i < 4; i++) put_quad(bytes + offsets[lane + i], rows[i]);
    }
    UNROLLED for (unsigned lane = 0; dwords < 4 && lane < lanes; lane++) {
        for (unsigned i = 0; i < dwords; i++)
            memcpy(bytes + offsets[lane] + 4 * i, registers + i * lanes + lane, 4);
    }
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
    UNROLLED for (unsigned lane = 0; lane < lanes; lane += OCTET) {
        *(octet *)(bytes + at->offsets[lane]) = *(const octet *)(registers + lane);
    }
}

// gcc 12 leaves out the vzeroupper before a call of a function whose registers it knows, and after it too.
// The next SSE instruction then stalls.
#if __has_attribute(noipa)
#define OPAQUE static __attribute__((noipa))
#else
#define OPAQUE static
#endif

// For some of the lanes, or a size that is not 4, 8 or 16.
OPAQUE void load_some(const wsh_wave *wave, const wsh_memory_op *op, const located *at, const uint8_t *bytes,
                      uint32_t *registers) {
    unsigned lanes = wave->lanes, size = op->size, shift = op->part == WSH_REG_HIGH ? 16 : 0;
    uint32_t written = op->part == WSH_REG_WHOLE ? UINT32_MAX : 0xffffU << shift;
    uint32_t kept = op->kept_bits, sign = op->extends_sign ? 1U << (8 * size - 1) : 0;
    WSH_EACH_BIT (lane, size < 4 ? at->lanes : 0) {
        const uint8_t *from = bytes + at->offsets[lane];
        uint32_t value = size == 1 ? from[0] : from[0] | from[1] << 8;
        registers[lane] = (registers[lane] & kept) | (((value ^ sign) - sign) << shift & written);
    }
    for (unsigned i = 0; i < size / 4; i++)
        WSH_EACH_BIT (lane, at->lanes)
            registers[i * lanes + lane] = dword_at(bytes + at->offsets[lane] + 4 * i);
}

OPAQUE void store_some(const wsh_wave *wave, const wsh_memory_op *op, const located *at, uint8_t *bytes,
                       const uint32_t *registers) {
    unsigned lanes = wave->lanes, size = op->size, shift = op->part == WSH_REG_HIGH ? 16 : 0;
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
        store_some(wave, op, at, at->bytes + distance, registers);
    } else {
        load_some(wave, op, at, at->bytes + distance, registers);
    }
}

WSH_INLINE wsh_flow run(shape is, wsh_wave *wave, const wsh_op *plain) {
    const wsh_memory_op *op = wsh_as_memory_op(plain);
    located at;
    at.lanes = wsh_get_pair(wave, WSH_SLOT_EXEC) & wsh_ones(is.lanes);
    if (!at.lanes) return WSH_FLOW_NEXT;
    if (!(is.in_lds ? locate_lds(is.lanes, wave, op, &at) : locate_outside_lds(is.lanes, wave, op, &at)))
        return wsh_run_access(wave, plain);
    uint32_t distance = is.in_lds ? op->offset : 0;
    bool has_second = is.in_lds && op->traits->two_offsets;
    if (is.in_lds && !is.stores) {
        if (__builtin_expect(wave->observers != NULL, 0)) offer(wave, op, &at);
    } else if (wsh_access_is_observed(wave, is.stores ? WSH_STORE : WSH_LOAD, at.space)) {
        announce(wave, op, &at, distance);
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
    unsigned lanes = wave->lanes;
    bool in_lds = wsh_addresses(op, lds), is_wide = op->size == 8;
    uint32_t distance = in_lds ? op->offset : 0;
    located at;
    at.lanes = wsh_exec(wave);
    if (!at.lanes ||
        !(in_lds ? locate_lds(lanes, wave, op, &at) : locate_outside_lds(lanes, wave, op, &at)) ||
        at.space == WSH_SPACE_SCRATCH || !is_aligned(&at, distance, op->size))
        return wsh_run_access(wave, plain);
    if (wsh_access_is_observed(wave, WSH_ATOMIC, at.space)) announce(wave, op, &at, distance);
    wsh_atomic_rule rule = wsh_atomic_rule_for(plain, wsh_atomic_unit_of(op, at.space));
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
    const uint8_t *bytes = wsh_memory_bytes(wave->memory, address, op->size);
    if (!bytes || wsh_access_is_observed(wave, WSH_LOAD, WSH_SPACE_GLOBAL))
        return wsh_run_access(wave, plain);
    memcpy(wave->scalars + plain->operands[WSH_DST].index, bytes, op->size);
    return WSH_FLOW_NEXT;
}

static bool is_plain_vector_access(const wsh_memory_op *op) {
    const wsh_traits *traits = op->traits;
    if (op->is_scalar || op->with_lds || traits->addressing || traits->components || traits->block ||
        traits->transposition)
        return false;
    if (wsh_addresses(op, buffer))
        return !op->has_index && !op->has_address && wsh_has(op->op.inst.target, buffer_unaligned);
    return !traits->two_offsets || op->offset != op->second_offset;
}

static bool is_plain_scalar_load(const wsh_memory_op *op) {
    const wsh_operand *operands = op->op.operands;
    return op->is_scalar && op->kind == WSH_LOAD && wsh_addresses(op, global) && op->size >= 4 &&
           op->offset >= 0 && operands[WSH_BASE].kind == WSH_SCALAR &&
           operands[WSH_SOFFSET].kind == WSH_ABSENT;
}

void WSH_PER_HOST(wsh_prepare_quick_access)(wsh_memory_op *op) {
    const wsh_operand *operands = op->op.operands;
    const wsh_target *target = op->op.inst.target;
    if (is_plain_scalar_load(op)) op->op.run = run_scalar_load;
    if (!is_plain_vector_access(op)) return;
    unsigned size = op->size;
    uint32_t sent = wsh_vector_offset(target, operands[WSH_DATA0]),
             received = wsh_vector_offset(target, operands[WSH_DST]);
    bool stores = op->kind == WSH_STORE;
    op->registers[0] = wsh_piece_registers(op, op->kind, 0, size);
    op->registers[1] = wsh_piece_registers(op, op->kind, size / 4, size);
    op->kept_bits = ~wsh_bits_replaced(op, 0);
    op->address_at = wsh_vector_offset(target, operands[WSH_ADDR]);
    if (op->kind == WSH_LOAD || stores) {
        op->data_at[0] = stores ? sent : received;
        op->data_at[1] =
            stores ? wsh_vector_offset(target, operands[WSH_DATA1]) : received + size / 4 * target->wave_size;
        op->op.run = runs[target->wave_size / 64][size == 12 ? 0 : size / 4][wsh_addresses(op, lds)][stores];
    } else if (wsh_is_single_atomic(op) && operands[WSH_DATA0].kind != WSH_ABSENT &&
               !wsh_atomic_has_second(op->traits->atomic) && op->traits->atomic != WSH_ATOMIC_swap_marked) {
        op->data_at[0] = sent;
        op->data_at[1] = received;
        op->op.run = run_atomic;
    }
}
