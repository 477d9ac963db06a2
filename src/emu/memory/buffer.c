// Buffer descriptors and the addresses and range checks that follow from them. The sources are CLRX's notes
// on memory for gfx6 to gfx8, and CDNA4 9.1.5, RDNA3 9.4, RDNA4 9.4 and CDNA5 9.4.
#include "emu/memory/buffer.h"

// The lowest bit of each field in the descriptor's last dword, up to RDNA4.
enum {
    NUMBER_FORMAT = 12,
    UNIFIED_FORMAT = 12,
    DATA_FORMAT = 15,
    STRIDE_SCALE = 18,
    ELEMENT_SIZE = 19,
    INDEX_STRIDE = 21,
    ADD_TID = 23,
    RESOURCE_LEVEL = 24,
    OOB_SELECT = 28,
    TYPE = 30,
};

enum { OOB_STRUCTURED, OOB_INDEX, OOB_NONE, OOB_RAW };

static unsigned stride_scale(unsigned field) { return (const unsigned[]){1, 4, 8, 32}[field]; }

// CDNA5 9.6, by its two halves.
static wsh_descriptor read_wide(uint64_t low, uint64_t high) {
    wsh_descriptor descriptor = {
        .base = wsh_extract(low, 0, 57),
        .records = low >> 57 | wsh_extract(high, 0, 38) << 7,
        .stride = wsh_extract(high, 44, 14) * stride_scale(wsh_extract(high, 58, 2)),
        .offset_mask = wsh_ones(45),
        .type = high >> 62,
        .swizzled = high >> 60 & 1,
        .swizzles_scalar_offset = true,
        .checks_last_byte = true,
        .element_size = 16,
        .index_stride = 32,
    };
    if (!descriptor.swizzled) descriptor.checks = WSH_CHECK_TOTAL | (high >> 61 & 1 ? WSH_CHECK_RECORD : 0);
    return descriptor;
}

static unsigned selected_checks(const wsh_descriptor *descriptor, unsigned select) {
    switch (select) {
    case OOB_STRUCTURED: return WSH_CHECK_INDEX | WSH_CHECK_RECORD;
    case OOB_INDEX: return WSH_CHECK_INDEX;
    case OOB_NONE: return descriptor->records ? 0 : WSH_CHECK_ALWAYS_FAILS;
    default:
        return descriptor->swizzled && descriptor->stride ? WSH_CHECK_INDEX | WSH_CHECK_RECORD
                                                          : WSH_CHECK_OFFSET;
    }
}

// Before RDNA the kind of buffer follows from the descriptor and the instruction.
static unsigned implied_checks(const wsh_target *target, const wsh_descriptor *descriptor,
                               const wsh_memory_op *op) {
    if (op->has_address || (descriptor->adds_lane && !op->has_index)) return 0;
    if (!descriptor->stride) return WSH_CHECK_OFFSET;
    if (wsh_has(target, buffer_records_are_bytes) && !descriptor->swizzled) return WSH_CHECK_TOTAL;
    if (wsh_has(target, buffer_stride_makes_records))
        return WSH_CHECK_INDEX | (op->has_index ? WSH_CHECK_RECORD : 0);
    return op->has_index ? WSH_CHECK_INDEX : WSH_CHECK_OFFSET;
}

static void read_swizzle(const wsh_target *target, const uint32_t *words, wsh_descriptor *descriptor) {
    descriptor->index_stride = 8U << wsh_extract(words[3], INDEX_STRIDE, 2);
    descriptor->swizzled = words[1] >> 31;
    descriptor->element_size = 4;
    if (wsh_has(target, buffer_element_size)) {
        descriptor->element_size = 2U << wsh_extract(words[3], ELEMENT_SIZE, 2);
    } else if (wsh_has(target, buffer_swizzle_sizes)) {
        descriptor->swizzled = words[1] >> 30;
        descriptor->element_size = words[1] >> 30 == 3 ? 16 : 4;
    }
}

// Whether `rule` is among the departures that are followed, which the descriptor then records.
static bool departs(wsh_descriptor *descriptor, unsigned departures, unsigned rule) {
    descriptor->departures |= departures & rule;
    return departures & rule;
}

static void settle_indexing(const wsh_target *target, const wsh_memory_op *op, unsigned departures,
                            wsh_descriptor *descriptor) {
    bool has_index = op->has_index || descriptor->adds_lane;
    if (op->has_index && descriptor->adds_lane && departs(descriptor, departures, WSH_INDEX_REPLACES_LANE))
        descriptor->adds_lane = false;
    if (descriptor->swizzled && !has_index && departs(descriptor, departures, WSH_SWIZZLE_NEEDS_INDEX))
        descriptor->swizzled = false;
    descriptor->swizzles_scalar_offset = descriptor->swizzled &&
                                         wsh_has(target, buffer_swizzles_whole_offset) &&
                                         !departs(descriptor, departures, WSH_SCALAR_OFFSET_LINEAR);
}

static void read_format_and_checks(const wsh_target *target, const wsh_memory_op *op, uint32_t word,
                                   unsigned departures, wsh_descriptor *descriptor) {
    unsigned data_format, format;
    if (wsh_has(target, buffer_oob_select)) {
        data_format = format =
            wsh_extract(word, UNIFIED_FORMAT, wsh_has(target, buffer_six_bit_format) ? 6 : 7);
        unsigned select = wsh_extract(word, OOB_SELECT, 2);
        descriptor->checks = selected_checks(descriptor, select);
        if (select == OOB_STRUCTURED)
            descriptor->checks_last_byte = wsh_has(target, buffer_structured_last_byte);
    } else {
        data_format = wsh_extract(word, DATA_FORMAT, 4);
        format = wsh_extract(word, NUMBER_FORMAT, 3) << 4 | data_format;
        if (descriptor->adds_lane && wsh_has(target, buffer_long_stride) && !op->traits->components)
            descriptor->stride |= data_format << 14;
        descriptor->checks = implied_checks(target, descriptor, op);
    }
    if (op->traits->components) descriptor->format = wsh_format_numbered(target, format);
    for (unsigned i = 0; i < 4; i++) descriptor->format.selects[i] = wsh_extract(word, 3 * i, 3);
    bool lane_binds =
        word >> ADD_TID & 1 && !(op->traits->typed && wsh_has(target, buffer_typed_needs_format));
    descriptor->unbound =
        !data_format && (!lane_binds || departs(descriptor, departures, WSH_UNBOUND_DESPITE_LANE));
    if (descriptor->unbound) descriptor->checks = WSH_CHECK_ALWAYS_FAILS;
}

unsigned wsh_buffer_departures(const wsh_target *target) {
    return (wsh_has(target, buffer_unbound_despite_lane) ? WSH_UNBOUND_DESPITE_LANE : 0) |
           (wsh_has(target, buffer_index_replaces_lane) ? WSH_INDEX_REPLACES_LANE : 0) |
           (wsh_has(target, buffer_swizzle_needs_index) ? WSH_SWIZZLE_NEEDS_INDEX : 0) |
           (wsh_has(target, buffer_scalar_offset_linear) ? WSH_SCALAR_OFFSET_LINEAR : 0);
}

static wsh_descriptor read_descriptor(const wsh_wave *wave, const wsh_memory_op *op, unsigned departures) {
    const wsh_target *target = wave->target;
    unsigned slot = op->op.operands[WSH_BASE].index;
    if (wsh_has(target, buffer_wide_descriptor))
        return read_wide(wsh_get_pair(wave, slot), wsh_get_pair(wave, slot + 2));

    const uint32_t *words = wave->scalars + slot;
    wsh_descriptor descriptor = {
        .base = wsh_extract(wsh_get_pair(wave, slot), 0, 48),
        .records = words[2],
        .offset_mask = UINT32_MAX,
        .stride = wsh_extract(words[1], 16, 14),
        .type = words[3] >> TYPE,
        .adds_lane = words[3] >> ADD_TID & 1,
        .checks_last_byte = wsh_has(target, buffer_checks_last_byte),
    };
    if (op->is_scalar) return descriptor;
    read_swizzle(target, words, &descriptor);
    settle_indexing(target, op, departures, &descriptor);
    if (wsh_has(target, buffer_stride_scale))
        descriptor.stride *= stride_scale(wsh_extract(words[3], STRIDE_SCALE, 2));
    read_format_and_checks(target, op, words[3], departures, &descriptor);
    return descriptor;
}

wsh_descriptor wsh_read_descriptor(const wsh_wave *wave, const wsh_memory_op *op) {
    return read_descriptor(wave, op, wsh_buffer_departures(wave->target));
}

uint64_t wsh_scalar_buffer_size(const wsh_target *target, const wsh_descriptor *descriptor) {
    bool in_bytes = wsh_has(target, scalar_buffer_size_in_bytes) || !descriptor->stride;
    return descriptor->records * (in_bytes ? 1 : descriptor->stride);
}

// The last dword for 32-bit floats, which serves every instruction that ignores the format.
static uint32_t plain_format(const wsh_target *target, unsigned oob_select) {
    enum { IDENTITY = 4 | 5 << 3 | 6 << 6 | 7 << 9, UNIFIED_F32 = 22, DATA_32 = 4, NUMBER_FLOAT = 7 };
    if (!wsh_has(target, buffer_oob_select))
        return IDENTITY | DATA_32 << DATA_FORMAT | NUMBER_FLOAT << NUMBER_FORMAT;
    uint32_t level = wsh_has(target, buffer_resource_level) ? 1U << RESOURCE_LEVEL : 0;
    return IDENTITY | UNIFIED_F32 << UNIFIED_FORMAT | level | oob_select << OOB_SELECT;
}

void wsh_buffer_descriptor(const wsh_target *target, uint64_t address, uint32_t size, uint32_t words[4]) {
    bool wide = wsh_has(target, buffer_wide_descriptor);
    words[0] = (uint32_t)address;
    words[1] = (uint32_t)(address >> 32) | (wide ? size << 25 : 0);
    words[2] = wide ? size >> 7 : size;
    words[3] = wide ? 0 : plain_format(target, OOB_RAW);
}

void wsh_scratch_descriptor(const wsh_target *target, uint32_t words[4]) {
    wsh_buffer_descriptor(target, WSH_SCRATCH_WINDOW, UINT32_MAX, words);
    words[1] |= 1U << (wsh_has(target, buffer_swizzle_sizes) ? 30 : 31);
    words[3] = plain_format(target, OOB_NONE) | 1U << ADD_TID;
    words[3] |= (target->wave_size == 64 ? 3U : 2U) << INDEX_STRIDE;
    if (wsh_has(target, buffer_element_size)) words[3] |= 1U << ELEMENT_SIZE;
    if (wsh_has(target, buffer_long_stride)) words[3] = wsh_deposit(words[3], DATA_FORMAT, 4, 0);
}

// What one lane asks of a buffer.
typedef struct request {
    uint64_t index, scalar_offset;
    uint64_t offset;  // that of the first dword wraps around, and the later ones follow it without wrapping
    unsigned skipped; // bytes of the instruction's data before these, which `offset` includes
    unsigned size;
} request;

// The scalar offset counts on every target. The manuals of Vega and CDNA leave it out and test the first
// byte, but gfx950 was found to do neither (ROCm/rocm-systems 10928), and AMD's attention kernels rely on
// that.
static bool in_range(const wsh_target *target, const wsh_descriptor *descriptor, request asked) {
    unsigned checks = descriptor->checks;
    uint64_t tested = asked.offset + (descriptor->checks_last_byte ? asked.size - 1 : 0);
    uint64_t in_buffer = tested + asked.scalar_offset;
    uint64_t in_record = wsh_has(target, buffer_record_counts_scalar) ? in_buffer : tested;
    if (checks & WSH_CHECK_INDEX && asked.index >= descriptor->records) return false;
    if (checks & WSH_CHECK_RECORD && in_record >= descriptor->stride) return false;
    if (checks & WSH_CHECK_OFFSET && in_buffer >= descriptor->records) return false;
    if (checks & WSH_CHECK_TOTAL && asked.index * descriptor->stride + in_buffer >= descriptor->records)
        return false;
    return !(checks & WSH_CHECK_ALWAYS_FAILS);
}

static uint64_t swizzle(const wsh_descriptor *descriptor, uint64_t index, uint64_t offset) {
    uint64_t element = descriptor->element_size, indices = descriptor->index_stride;
    uint64_t row = index / indices * descriptor->stride + offset / element * element;
    return (row * indices + index % indices * element + offset % element) & descriptor->offset_mask;
}

static uint64_t address_of(const wsh_target *target, const wsh_descriptor *descriptor, request asked) {
    uint64_t start = descriptor->base + asked.scalar_offset;
    if (!descriptor->swizzled)
        return start + ((asked.index * descriptor->stride + asked.offset) & descriptor->offset_mask);
    // RDNA4 9.4.2.
    bool runs_on = wsh_has(target, buffer_swizzle_runs_on) && descriptor->element_size == 16;
    uint64_t linear = runs_on ? asked.skipped : 0;
    uint64_t swizzled = descriptor->swizzles_scalar_offset ? asked.scalar_offset : 0;
    uint64_t offset = (asked.offset - linear + swizzled) & descriptor->offset_mask;
    return start - swizzled + swizzle(descriptor, asked.index, offset) + linear;
}

static void add_buffer_piece(const wsh_wave *wave, const wsh_memory_op *op, const wsh_descriptor *descriptor,
                             wsh_piece *piece) {
    const wsh_target *target = wave->target;
    uint32_t scalar_offset = wsh_read_operand(wave, &op->op.operands[WSH_SOFFSET], 0);
    uint64_t ignored_bits = wsh_has(target, buffer_unaligned) ? 0 : WSH_MIN(piece->size, 4U) - 1;
    WSH_EACH_BIT (lane, piece->lanes) {
        uint64_t vector = wsh_read_operand(wave, &op->op.operands[WSH_ADDR], lane);
        uint64_t vector_offset = op->has_offset ? (uint32_t)(op->has_index ? vector >> 32 : vector) : 0;
        request asked = {
            .index = (op->has_index ? (uint32_t)vector : 0) + (descriptor->adds_lane ? lane : 0),
            .offset = ((vector_offset + op->offset) & descriptor->offset_mask) + 4 * piece->first_dword,
            .scalar_offset = scalar_offset,
            .skipped = 4 * piece->first_dword,
            .size = piece->size,
        };
        uint64_t address = address_of(target, descriptor, asked) + (op->has_address ? vector : 0);
        piece->addresses[lane] = address & ~ignored_bits;
        if (!in_range(target, descriptor, asked)) piece->lanes &= ~(UINT64_C(1) << lane);
    }
}

// A formatted access is in range or out of it as a whole.
static bool plan_format(const wsh_wave *wave, const wsh_memory_op *op, const wsh_descriptor *descriptor,
                        wsh_access_plan *plan, wsh_diag *fault) {
    bool typed = op->traits->typed;
    plan->format = typed ? op->format : descriptor->format;
    const char *obstacle = wsh_format_obstacle(&plan->format, op->kind == WSH_STORE);
    if (obstacle && !descriptor->unbound && plan->active) {
        wsh_diag_set(fault, WSH_FAULT, WSH_NO_SPAN, "the %s's format %s",
                     typed ? "instruction" : "descriptor", obstacle);
        return false;
    }
    unsigned size = WSH_MAX(wsh_format_size(&plan->format), 1U);
    add_buffer_piece(wave, op, descriptor, wsh_add_piece(plan, 0, size));
    return !wsh_has(wave->target, buffer_formats_aligned) ||
           wsh_check_alignment(plan->pieces, WSH_MIN(size, 4U), "this format", fault);
}

static bool plan_through(const wsh_wave *wave, const wsh_memory_op *op, const wsh_descriptor *descriptor,
                         wsh_access_plan *plan, wsh_diag *fault) {
    if (descriptor->type && wsh_has(wave->target, buffer_type_checked) && plan->active) {
        wsh_diag_set(fault, WSH_FAULT, WSH_NO_SPAN,
                     "the descriptor's type is %u, so the hardware would ignore the instruction",
                     descriptor->type);
        wsh_note(fault, "a buffer's descriptor has 0 in its top two bits");
        return false;
    }
    if (op->traits->components) return plan_format(wave, op, descriptor, plan, fault);
    unsigned size = op->size, step = op->kind == WSH_ATOMIC ? size : WSH_MIN(size, 4U);
    for (unsigned done = 0; done < size; done += step)
        add_buffer_piece(wave, op, descriptor, wsh_add_piece(plan, done / 4, step));
    return true;
}

bool wsh_plan_buffer_access(const wsh_wave *wave, const wsh_memory_op *op, wsh_access_plan *plan,
                            wsh_diag *fault) {
    wsh_descriptor descriptor = wsh_read_descriptor(wave, op);
    return plan_through(wave, op, &descriptor, plan, fault);
}

static bool is_same_piece(const wsh_piece *a, const wsh_piece *b) {
    if (a->lanes != b->lanes) return false;
    WSH_EACH_BIT (lane, a->lanes)
        if (a->addresses[lane] != b->addresses[lane]) return false;
    return true;
}

bool wsh_departure_decides(const wsh_wave *wave, const wsh_memory_op *op, unsigned departure) {
    if (!(wsh_read_descriptor(wave, op).departures & departure)) return false;
    wsh_descriptor by_manual = read_descriptor(wave, op, wsh_buffer_departures(wave->target) & ~departure);
    wsh_access_plan with, without;
    if (!wsh_plan_access(wave, op, &with, NULL)) return false;
    without.active = with.active;
    without.count = 0;
    if (!plan_through(wave, op, &by_manual, &without, NULL) || without.count != with.count) return true;
    for (unsigned i = 0; i < with.count; i++)
        if (!is_same_piece(&with.pieces[i], &without.pieces[i])) return true;
    return false;
}
