// The addresses of scalar, LDS, flat, global and scratch instructions. Those of buffers are in buffer.c.
#include "emu/memory/access.h"
#include "emu/memory/buffer.h"

#include <inttypes.h>

static uint64_t read_role(const wsh_wave *wave, const wsh_memory_op *op, wsh_role role, unsigned lane) {
    return wsh_read_operand(wave, &op->op.operands[role], lane);
}

// RDNA4 8.1.1 and 8.1.2. CDNA5 lifts the second rule.
const char *wsh_scalar_offset_obstacle(const wsh_memory_op *op, int64_t offset) {
    if (wsh_addresses(op, buffer) && op->offset < 0)
        return "a scalar buffer access may not have a negative immediate offset";
    if (offset < 0 && !wsh_has(op->op.inst.target, negative_scalar_offsets))
        return "the offsets of a scalar access may not sum to less than 0 on this target";
    return NULL;
}

static bool plan_scalar(const wsh_wave *wave, const wsh_memory_op *op, wsh_access_plan *plan,
                        wsh_diag *fault) {
    unsigned size = op->size;
    uint64_t aligned = wsh_scalar_address_mask(op);
    uint64_t register_offset = (uint32_t)read_role(wave, op, WSH_SOFFSET, 0) * (uint64_t)op->scale;
    uint64_t offset = ((uint64_t)op->offset & aligned) + (register_offset & aligned);
    const char *obstacle = wsh_scalar_offset_obstacle(op, (int64_t)offset);
    if (obstacle) {
        wsh_diag_set(fault, WSH_FAULT, WSH_NO_SPAN, "%s", obstacle);
        wsh_note(fault, "the result is undefined; subtract from the base address instead");
        return false;
    }
    wsh_piece *piece = wsh_add_piece(plan, 0, size);
    if (!wsh_addresses(op, buffer)) {
        piece->addresses[0] = (read_role(wave, op, WSH_BASE, 0) & aligned) + offset;
        return true;
    }
    // RDNA4 8.4.1: the dwords that are in range take part.
    wsh_descriptor descriptor = wsh_read_descriptor(wave, op);
    uint64_t limit = wsh_scalar_buffer_size(wave->target, &descriptor);
    if (wsh_has(wave->target, scalar_buffer_size_aligned)) limit &= aligned; // RDNA4 8.1.2
    uint64_t room = offset < limit ? (limit - offset + ~aligned) & aligned : 0;
    piece->addresses[0] = (descriptor.base & aligned) + offset;
    if (room < size && op->kind != WSH_ATOMIC) piece->size = room;
    if (!room) piece->lanes = 0;
    return true;
}

uint32_t wsh_lds_address_mask(const wsh_memory_op *op) {
    if (op->traits->atomic == WSH_ATOMIC_swap_marked) return 0xfff8; // RDNA4 16.15, DS_CONDXCHG32_RTN_B64
    if (wsh_has(op->op.inst.target, lds_unaligned) || wsh_is_single_atomic(op)) return UINT32_MAX;
    return ~(wsh_lds_alignment(op) - 1);
}

static void add_lds_piece(const wsh_wave *wave, const wsh_memory_op *op, uint32_t offset,
                          wsh_access_plan *plan) {
    wsh_piece *piece = wsh_add_piece(plan, plan->count * op->size / 4, op->size);
    uint32_t mask = wsh_lds_address_mask(op);
    WSH_EACH_BIT (lane, plan->active)
        piece->addresses[lane] = ((uint32_t)read_role(wave, op, WSH_ADDR, lane) + offset) & mask;
}

// The distance to the second address, in dwords, is in the offset or else in the top of the address register.
static void plan_lds_source(const wsh_wave *wave, const wsh_memory_op *op, wsh_access_plan *plan) {
    wsh_piece *target = wsh_add_piece(plan, 0, op->size);
    wsh_piece *source = wsh_add_piece(plan, op->size / 4, op->size);
    bool in_register = op->offset >> 15;
    WSH_EACH_BIT (lane, plan->active) {
        uint32_t address = read_role(wave, op, WSH_ADDR, lane);
        int64_t distance = wsh_sign_extend(in_register ? address >> 17 : (uint64_t)op->offset, 15);
        target->addresses[lane] = (in_register ? address & 0x1ffff : address) & ~3U;
        source->addresses[lane] = (uint32_t)(target->addresses[lane] + 4 * distance);
    }
}

static void add_lane_piece(wsh_access_plan *plan, uint64_t first, unsigned size, unsigned stride) {
    wsh_piece *piece = wsh_add_piece(plan, 0, size);
    WSH_EACH_BIT (lane, plan->active) piece->addresses[lane] = first + lane * stride;
}

// M0 has as many bits of address as the target's LDS needs.
static uint32_t lds_base_in_m0(const wsh_wave *wave) {
    unsigned bits = WSH_MAX(16, 32 - __builtin_clz(wave->target->lds_size - 1));
    return wave->scalars[WSH_SLOT_M0] & wsh_ones(bits);
}

static void plan_lds(const wsh_wave *wave, const wsh_memory_op *op, wsh_access_plan *plan) {
    switch (op->traits->addressing) {
    case WSH_ADDRESSING_src2: plan_lds_source(wave, op, plan); break;
    case WSH_ADDRESSING_lane: add_lane_piece(plan, lds_base_in_m0(wave) + op->offset, 4, 4); break;
    case WSH_ADDRESSING_constant:
        add_lane_piece(plan, op->offset, 4, 0);
        plan->pieces[0].lanes &= -plan->active;
        break;
    default:
        add_lds_piece(wave, op, op->offset, plan);
        if (wsh_has_second_piece(op)) add_lds_piece(wave, op, op->second_offset, plan);
    }
}

// RDNA3 11.2, CDNA5 10.2.
static uint64_t flat_address(const wsh_wave *wave, const wsh_memory_op *op, unsigned lane) {
    uint64_t vector = read_role(wave, op, WSH_ADDR, lane), scalar = read_role(wave, op, WSH_BASE, 0);
    if (wsh_addresses(op, scratch)) {
        uint64_t sum = scalar + vector * op->scale + op->offset;
        return wsh_has(wave->target, signed_scratch_offsets) ? (uint32_t)sum : sum;
    }
    if (op->op.operands[WSH_ADDR].dwords == 2) return vector + op->offset;
    if (wsh_has(wave->target, signed_vector_offset)) vector = wsh_sign_extend(vector, 32);
    return scalar + vector * op->scale + op->offset;
}

static void add_flat_piece(const wsh_wave *wave, const wsh_memory_op *op, unsigned dword,
                           wsh_access_plan *plan) {
    wsh_piece *piece = wsh_add_piece(plan, dword, op->size);
    WSH_EACH_BIT (lane, plan->active) piece->addresses[lane] = flat_address(wave, op, lane) + 4 * dword;
}

static void plan_flat(const wsh_wave *wave, const wsh_memory_op *op, wsh_access_plan *plan) {
    if (op->traits->addressing == WSH_ADDRESSING_lane) {
        add_lane_piece(plan, read_role(wave, op, WSH_BASE, 0) + op->offset, 4, 4);
    } else if (op->traits->block) {
        WSH_EACH_BIT (dword, wave->scalars[WSH_SLOT_M0]) add_flat_piece(wave, op, dword, plan);
    } else {
        add_flat_piece(wave, op, 0, plan);
    }
}

// A transposed load needs every lane's data. CDNA5 11.2.4 ignores EXEC for those from LDS; elsewhere the
// result of a partial EXEC is undefined.
static bool choose_transposing_lanes(const wsh_wave *wave, const wsh_memory_op *op, wsh_access_plan *plan,
                                     wsh_diag *fault) {
    uint64_t all = wsh_ones(wave->lanes);
    if (wsh_addresses(op, lds) && wsh_has(wave->target, lds_transpose_ignores_exec)) plan->active = all;
    if (plan->active && plan->active != all) {
        wsh_diag_set(fault, WSH_FAULT, WSH_NO_SPAN,
                     "the result of a transposed load is undefined unless every lane is active");
        wsh_note(fault, "set EXEC to all ones first");
        return false;
    }
    // RDNA4 11.6.2: in wave64 only the first 32 lanes give addresses.
    if (op->op.operands[WSH_DST].dwords * 4U < op->size) plan->active &= UINT32_MAX;
    return true;
}

bool wsh_check_alignment(const wsh_piece *piece, unsigned unit, const char *what, wsh_diag *fault) {
    WSH_EACH_BIT (lane, piece->lanes) {
        if (piece->addresses[lane] % unit == 0) continue;
        wsh_diag_set(fault, WSH_FAULT, WSH_NO_SPAN,
                     "lane %" PRIu64 " has the address 0x%" PRIx64 ", but %s must be aligned to %u bytes",
                     lane, piece->addresses[lane], what, unit);
        return false;
    }
    return true;
}

bool wsh_plan_access(const wsh_wave *wave, const wsh_memory_op *op, wsh_access_plan *plan, wsh_diag *fault) {
    plan->memory = op->is_scalar ? WSH_MEMORY_global : op->traits->memory;
    plan->active = op->is_scalar ? 1 : wsh_exec(wave);
    plan->count = 0;
    if (op->traits->transposition && !choose_transposing_lanes(wave, op, plan, fault)) return false;
    if (plan->memory == WSH_MEMORY_buffer) return wsh_plan_buffer_access(wave, op, plan, fault);
    if (op->is_scalar) return plan_scalar(wave, op, plan, fault);
    if (plan->memory == WSH_MEMORY_lds)
        plan_lds(wave, op, plan);
    else
        plan_flat(wave, op, plan);
    if (!op->traits->transposition || !wsh_has(wave->target, lds_transpose_aligned)) return true;
    // CDNA4 11.4 asks for the size of the data. Of 12 bytes, only a dword is certain.
    return wsh_check_alignment(plan->pieces, op->size == 12 ? 4 : op->size, "a transposed load", fault);
}

// CDNA5 10.8.1 gives each lane an address. Before it (CDNA4 9.1.9, 10.3) lanes have consecutive places of one
// or four dwords. Both add the instruction's offset to this side too.
void wsh_plan_lds_side(const wsh_wave *wave, const wsh_memory_op *op, wsh_access_plan *plan) {
    plan->memory = WSH_MEMORY_lds;
    plan->active = wsh_exec(wave);
    plan->count = 0;
    if (wsh_copies_at_m0(op)) {
        unsigned size = WSH_MAX(op->size, 4U);
        uint32_t base = lds_base_in_m0(wave);
        if (!wsh_addresses(op, buffer)) base &= ~3U; // global and scratch loads take it in dwords
        add_lane_piece(plan, base + op->offset, size, size > 4 ? 16 : 4);
        return;
    }
    wsh_piece *piece = wsh_add_piece(plan, 0, op->size);
    WSH_EACH_BIT (lane, plan->active)
        piece->addresses[lane] = (uint32_t)(read_role(wave, op, WSH_DATA1, lane) + op->offset);
}
