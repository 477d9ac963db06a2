// An access to memory has a plan, which says where each byte goes. Any other instruction is tried on a copy
// of the wave: a byte is copied from the one whose flipped bits come through. So this file knows no pattern
// of lanes or bytes, and cannot disagree with the emulator.
#include "debug/copies.h"

#include "emu/families.h"
#include "emu/footprint.h"
#include "emu/valu/dpp.h"
#include "emu/valu/family.h"

#include <stdlib.h>

static bool is_register(wsh_operand operand, wsh_reg reg) {
    const wsh_reg own = wsh_operand_reg(operand);
    return own.dwords && own.file == reg.file && own.index == reg.index;
}

// A swap between lanes writes its first register in the odd blocks of lanes, and its second in the even ones.
static uint64_t lanes_swapped(const wsh_op *op, wsh_reg reg, uint64_t odd_blocks) {
    return (is_register(op->operands[WSH_DST], reg) ? odd_blocks : 0) |
           (is_register(op->operands[WSH_DST2], reg) ? ~odd_blocks : 0);
}

uint64_t wsh_lanes_written(const wsh_wave *wave, const wsh_op *op, uint64_t exec, wsh_reg reg) {
    if (op->family == &wsh_matrix_family || (exec && wsh_trait(&op->inst, transposition))) return UINT64_MAX;
    if (op->family != &wsh_valu_family) return exec;
    switch (op->inst.opcode->id) {
    case WSH_OP_v_writelane_b32:
        return UINT64_C(1) << wsh_read_operand(wave, &op->operands[WSH_SRC1], 0) % wave->lanes;
    case WSH_OP_v_permlane16_swap_b32: return exec & lanes_swapped(op, reg, UINT64_C(0xffff0000ffff0000));
    case WSH_OP_v_permlane32_swap_b32: return exec & lanes_swapped(op, reg, UINT64_C(0xffffffff00000000));
    default: break;
    }
    const wsh_valu_op *planned = (const wsh_valu_op *)op;
    return wsh_valu_active_lanes(planned, exec, wsh_dpp_invalid_lanes(planned, exec));
}

uint8_t *wsh_value_bytes(wsh_wave *wave, const wsh_value_place *place) {
    if (!place->reg.dwords)
        return wsh_wave_bytes(wave, place->space, place->lane, place->address, place->size, NULL);
    uint32_t *word = wsh_reg_has_lanes(place->reg) ? wsh_reg_words(wave, place->reg) + place->lane
                                                   : &wave->scalars[place->reg.index];
    return (uint8_t *)word + place->address;
}

// Places. One of no size stands for none.

static wsh_value_place byte_of_registers(wsh_reg first, unsigned lane, unsigned byte) {
    return (wsh_value_place){.reg = {first.file, WSH_REG_WHOLE, first.index + byte / 4, 1},
                             .lane = wsh_reg_has_lanes(first) ? lane : 0,
                             .address = byte % 4,
                             .size = 1};
}

static wsh_value_place part_of(wsh_value_place place, unsigned first, unsigned size) {
    place.address += first;
    place.size = size;
    return place;
}

static bool lies_after(wsh_value_place byte, wsh_value_place first, unsigned distance) {
    return byte.size && byte.reg.dwords == first.reg.dwords && byte.reg.file == first.reg.file &&
           byte.reg.index == first.reg.index && byte.space == first.space && byte.lane == first.lane &&
           byte.address == first.address + distance;
}

// What becomes of one byte.
typedef struct byte_copy {
    wsh_copy_kind kind;
    wsh_value_place from;
} byte_copy;

static byte_copy copied(wsh_value_place from) {
    return (byte_copy){from.size ? WSH_COPY_COPIES : WSH_COPY_MAKES, from};
}

typedef struct probe {
    const wsh_wave *wave;
    wsh_wave *copy;
    wsh_op *op;
    wsh_footprint footprint;
    wsh_access_plan plan, lds_plan; // the second is the LDS side of a copy
    bool has_plan;
} probe;

static bool writes_register_byte(const probe *at, wsh_value_place byte) {
    if (wsh_reg_has_lanes(byte.reg) &&
        !(wsh_lanes_written(at->wave, at->op, wsh_exec(at->wave), byte.reg) >> byte.lane & 1))
        return false;
    for (unsigned i = 0; i < at->footprint.write_count; i++) {
        const wsh_reg written = at->footprint.writes[i].reg;
        const unsigned dword = byte.reg.index - written.index;
        if (written.file == byte.reg.file && dword < written.dwords &&
            wsh_extract(at->footprint.written_bits[i][dword], 8 * byte.address, 8))
            return true;
    }
    return false;
}

// Accesses to memory. A lane's bytes are numbered as in the block through which they move.

wsh_value_place wsh_place_of_piece(const wsh_wave *wave, const wsh_piece *piece, unsigned lane) {
    wsh_value_place place = {.address = piece->addresses[lane], .size = piece->sizes[lane]};
    while (place.space + 1 < WSH_SPACE_COUNT && !(piece->lanes_in[place.space] >> lane & 1)) place.space++;
    if (place.space != WSH_SPACE_SCRATCH) return place;
    place.lane = place.address / wave->scratch_size;
    place.address %= wave->scratch_size;
    return place;
}

static wsh_value_place loaded_byte(const probe *at, const wsh_access_plan *plan, unsigned lane,
                                   unsigned byte) {
    for (const wsh_piece *piece = plan->pieces; piece < plan->pieces + plan->count; piece++) {
        const unsigned within = byte - 4 * piece->first_dword;
        if (piece->lanes >> lane & 1 && within < piece->sizes[lane])
            return part_of(wsh_place_of_piece(at->wave, piece, lane), within, 1);
    }
    return (wsh_value_place){0};
}

static unsigned bytes_below_half(const wsh_memory_op *op) { return op->part == WSH_REG_HIGH ? 2 : 0; }

static wsh_value_place source_of_result(const probe *at, wsh_value_place to) {
    const wsh_memory_op *op = wsh_as_memory_op(at->op);
    unsigned lane = to.lane;
    unsigned byte = 4 * (to.reg.index - at->op->operands[WSH_DST].index) + to.address - bytes_below_half(op);
    if (op->traits->transposition) {
        if (wsh_transposed_bits(op) < 8) return (wsh_value_place){0};
        const unsigned size = wsh_transposed_bits(op) / 8;
        const wsh_element_source source = wsh_transposed_source(op, lane, byte / size);
        lane = source.lane;
        byte = source.element * size + byte % size;
    }
    return loaded_byte(at, &at->plan, lane, byte);
}

static wsh_value_place sent_byte(const probe *at, unsigned lane, unsigned byte) {
    const wsh_memory_op *op = wsh_as_memory_op(at->op);
    if (op->with_lds) return loaded_byte(at, op->kind == WSH_LOAD ? &at->plan : &at->lds_plan, lane, byte);
    const wsh_reg first = wsh_operand_reg(at->op->operands[WSH_DATA0]);
    if (op->kind == WSH_ATOMIC) return (wsh_value_place){0};
    if (byte < 4U * first.dwords) return byte_of_registers(first, lane, byte + bytes_below_half(op));
    return byte_of_registers(wsh_operand_reg(at->op->operands[WSH_DATA1]), lane, byte - 4 * first.dwords);
}

// The last lane to store to a byte wins.
static byte_copy stored_byte(const probe *at, wsh_value_place to) {
    const wsh_memory_op *op = wsh_as_memory_op(at->op);
    const wsh_access_plan *plan = op->with_lds && op->kind == WSH_LOAD ? &at->lds_plan : &at->plan;
    byte_copy last = {.kind = WSH_COPY_KEEPS};
    for (const wsh_piece *piece = plan->pieces; piece < plan->pieces + plan->count; piece++) {
        WSH_EACH_BIT (lane, piece->lanes) {
            const wsh_value_place first = wsh_place_of_piece(at->wave, piece, lane);
            const uint64_t within = to.address - first.address;
            if (within < piece->sizes[lane] && lies_after(to, first, within))
                last = copied(sent_byte(at, lane, 4 * piece->first_dword + within));
        }
    }
    return last;
}

static bool plan_access(probe *at) {
    const wsh_memory_op *op = wsh_as_memory_op(at->op);
    if (at->op->family != &wsh_memory_family || !op->traits->access || op->traits->tensor) return false;
    if (!wsh_plan_access(at->copy, op, &at->plan, &at->copy->fault)) return false;
    return op->with_lds ? wsh_resolve_copy(at->copy, op, &at->plan, &at->lds_plan)
                        : wsh_resolve(at->copy, op, op->kind, &at->plan);
}

// Other instructions.

// Whether a term can pass an input's bits on without arithmetic. A sum with 0 does not count.
static bool can_copy(const wsh_node *node) { // NOLINT(misc-no-recursion): formulas are shallow
    unsigned first = 0, end = 1;
    switch (node->operation) {
    case WSH_NODE_input: return true;
    case WSH_NODE_choose: first = 1, end = 3; break;
    case WSH_NODE_bit_and:
    case WSH_NODE_bit_or: end = 2; break;
    case WSH_NODE_as_float:
    case WSH_NODE_bits:
    case WSH_NODE_low_bits:
    case WSH_NODE_low_signed:
    case WSH_NODE_quiet:
    case WSH_NODE_shift_left:
    case WSH_NODE_shift_right: break;
    default: return false;
    }
    while (first < end && !can_copy(&wsh_nodes[node->operands[first]])) first++;
    return first < end;
}

static const wsh_formula *formula_that_writes(const wsh_op *op, wsh_reg reg) {
    if (op->family == &wsh_dual_family) {
        const wsh_operand second = wsh_dual_half(op, 1)->base.operands[WSH_DST];
        op = &wsh_dual_half(op, (unsigned)(reg.index - second.index) < second.dwords)->base;
    }
    return wsh_formula_of(op->inst.variant);
}

static bool may_copy(const wsh_op *op, const wsh_formula *formula) {
    if (!formula) return op->family != &wsh_matrix_family;
    for (unsigned i = 0; i < formula->assignment_count; i++) {
        const wsh_assignment *assignment = &wsh_assignments[formula->first_assignment + i];
        if (assignment->place == WSH_PLACE_d && can_copy(&wsh_nodes[assignment->node])) return true;
    }
    return false;
}

static void rewind_copy(const probe *at) {
    memcpy(at->copy->vectors, at->wave->vectors, wsh_vector_bytes(at->wave->target));
    memcpy(at->copy->scalars, at->wave->scalars, sizeof at->wave->scalars);
    at->copy->scc = at->wave->scc;
    at->copy->context = at->wave->context;
}

// Leaves the copy of the wave as it found it.
static uint8_t result_with_flip(const probe *at, wsh_value_place to, wsh_value_place from, uint8_t flip) {
    *wsh_value_bytes(at->copy, &from) ^= flip;
    at->op->run(at->copy, at->op);
    const uint8_t result = *wsh_value_bytes(at->copy, &to);
    rewind_copy(at);
    return result;
}

static bool comes_through(const probe *at, wsh_value_place to, wsh_value_place from, uint8_t result) {
    return *wsh_value_bytes(at->copy, &from) == result &&
           result_with_flip(at, to, from, 0x01) == (result ^ 0x01) &&
           result_with_flip(at, to, from, 0x80) == (result ^ 0x80);
}

// Where two bytes come through, as when zeros are ORed, neither is the source.
static wsh_value_place tried_source(const probe *at, wsh_value_place to, uint8_t result) {
    wsh_value_place found = {0};
    for (unsigned i = 0; i < at->footprint.read_count; i++) {
        const wsh_reg read = at->footprint.reads[i].reg;
        if (read.file != WSH_REG_SCALAR && !wsh_reg_has_lanes(read)) continue;
        const uint64_t lanes =
            at->op->implicit & WSH_LANEWISE ? UINT64_C(1) << to.lane : wsh_ones(at->wave->lanes);
        WSH_EACH_BIT (lane, wsh_reg_has_lanes(read) ? lanes : 1) {
            for (unsigned byte = 0; byte < 4U * read.dwords; byte++) {
                const wsh_value_place from = byte_of_registers(read, lane, byte);
                if (lies_after(found, from, 0) || !comes_through(at, to, from, result)) continue;
                if (found.size) return (wsh_value_place){0};
                found = from;
            }
        }
    }
    return found;
}

static byte_copy tried_byte(const probe *at, wsh_value_place to) {
    const wsh_formula *formula = formula_that_writes(at->op, to.reg);
    if (!may_copy(at->op, formula)) return (byte_copy){.kind = WSH_COPY_MAKES};
    const uint8_t result = result_with_flip(at, to, to, 0);
    // A permute skips a lane whose source is off.
    if (!formula && comes_through(at, to, to, result)) return (byte_copy){.kind = WSH_COPY_KEEPS};
    return copied(tried_source(at, to, result));
}

static byte_copy copy_of_byte(const probe *at, wsh_value_place to) {
    if (!to.reg.dwords) return at->has_plan ? stored_byte(at, to) : (byte_copy){.kind = WSH_COPY_UNKNOWN};
    if (!writes_register_byte(at, to)) return (byte_copy){.kind = WSH_COPY_KEEPS};
    return at->has_plan ? copied(source_of_result(at, to)) : tried_byte(at, to);
}

// The first bytes that are copied together. Within registers they must be all that is written, or a half: one
// or three bytes of four come through arithmetic such as abs.
static wsh_value_copy copy_of_bytes(const probe *at, wsh_value_place to) {
    byte_copy bytes[WSH_MAX_FOLLOWED_SIZE];
    for (unsigned i = 0; i < to.size; i++) bytes[i] = copy_of_byte(at, part_of(to, i, 1));
    unsigned first = 0;
    while (first < to.size && bytes[first].kind == WSH_COPY_KEEPS) first++;
    if (first == to.size) return (wsh_value_copy){.kind = WSH_COPY_KEEPS};
    unsigned end = first;
    while (end < to.size && bytes[end].kind != WSH_COPY_KEEPS) end++;

    for (unsigned start = first, size; start < end; start += WSH_MAX(size, 1U)) {
        size = 0;
        while (start + size < end && lies_after(bytes[start + size].from, bytes[start].from, size)) size++;
        if (size == end - first || size == 2 || (size && at->has_plan))
            return (wsh_value_copy){WSH_COPY_COPIES, part_of(to, start, size),
                                    part_of(bytes[start].from, 0, size)};
    }
    return (wsh_value_copy){bytes[first].kind == WSH_COPY_UNKNOWN ? WSH_COPY_UNKNOWN : WSH_COPY_MAKES,
                            .to = part_of(to, first, end - first)};
}

wsh_status wsh_find_copy(const wsh_wave *wave, const wsh_inst *inst, wsh_value_place to, wsh_value_copy *copy,
                         wsh_diag *diag) {
    probe *at = calloc(1, sizeof *at);
    if (!at) return wsh_no_memory(diag);
    at->wave = wave;
    at->copy = wsh_wave_clone(wave, diag);
    wsh_status status = at->copy ? wsh_op_for(at->copy, inst, &at->op, diag) : WSH_NO_MEMORY;
    if (status == WSH_OK) {
        wsh_footprint_now(wave, at->op, &at->footprint);
        at->has_plan = plan_access(at);
        *copy = copy_of_bytes(at, to);
        free(at->op);
    }
    wsh_wave_free(at->copy);
    free(at);
    return status;
}
