// What the manuals leave open about an access, and the inputs for which each guess decides the result.
#include "emu/memory/barrier.h"
#include "emu/memory/buffer.h"
#include "emu/memory/memory.h"
#include "emu/memory/move.h"

#include <math.h>

static bool unbinds(const wsh_wave *wave, const wsh_op *op) {
    return wsh_departure_decides(wave, wsh_as_memory_op(op), WSH_UNBOUND_DESPITE_LANE);
}

static bool drops_lane_number(const wsh_wave *wave, const wsh_op *op) {
    return wsh_departure_decides(wave, wsh_as_memory_op(op), WSH_INDEX_REPLACES_LANE);
}

static bool drops_swizzle(const wsh_wave *wave, const wsh_op *op) {
    return wsh_departure_decides(wave, wsh_as_memory_op(op), WSH_SWIZZLE_NEEDS_INDEX);
}

static bool adds_offset_late(const wsh_wave *wave, const wsh_op *op) {
    return wsh_departure_decides(wave, wsh_as_memory_op(op), WSH_SCALAR_OFFSET_LINEAR);
}

#define BY_REPORT ", as AMD's emulator reports from GPUs; the manual says otherwise"

static void add_departures(wsh_memory_op *op) {
    unsigned departures = wsh_buffer_departures(op->op.inst.target);
    if (departures & WSH_UNBOUND_DESPITE_LANE && !op->traits->typed)
        wsh_assume_rarely(&op->op, "a descriptor whose format is 0 is unbound even with ADD_TID" BY_REPORT,
                          unbinds);
    if (departures & WSH_INDEX_REPLACES_LANE && op->has_index)
        wsh_assume_rarely(&op->op, "the index replaces the lane number of ADD_TID" BY_REPORT,
                          drops_lane_number);
    if (departures & WSH_SWIZZLE_NEEDS_INDEX && !op->has_index)
        wsh_assume_rarely(&op->op, "an access without an index is not swizzled" BY_REPORT, drops_swizzle);
    if (departures & WSH_SCALAR_OFFSET_LINEAR)
        wsh_assume_rarely(&op->op, "the scalar offset is added after the swizzle" BY_REPORT,
                          adds_offset_late);
}

static bool crosses_end_of_lds(const wsh_wave *wave, const wsh_op *plain) {
    const wsh_memory_op *op = wsh_as_memory_op(plain);
    uint32_t limit = wsh_lds_limit(wave, op);
    wsh_access_plan plan;
    if (!wsh_plan_access(wave, op, &plan, NULL)) return false;
    for (const wsh_piece *piece = plan.pieces; piece < plan.pieces + plan.count; piece++) {
        WSH_EACH_BIT (lane, piece->lanes) {
            wsh_location at = wsh_location_of(wave, op, plan.memory, piece->addresses[lane], lane);
            if (at.space == WSH_SPACE_LDS && at.address < limit && at.address + piece->size > limit)
                return true;
        }
    }
    return false;
}

static void add_lds_range(wsh_memory_op *op) {
    const wsh_target *target = op->op.inst.target;
    if (op->size == 1 || wsh_has(target, lds_clips_accesses)) return;
    if (op->kind == WSH_STORE)
        wsh_assume_rarely(&op->op,
                          "a store across the end of LDS writes the bytes that are in range, as on RDNA4",
                          crosses_end_of_lds);
    if (op->kind == WSH_LOAD && !wsh_has(target, lds_loads_all_or_nothing))
        wsh_assume_rarely(&op->op,
                          "a load across the end of LDS reads the dwords that are in range, as on RDNA4",
                          crosses_end_of_lds);
}

static unsigned packing_guesses(const wsh_wave *wave, const wsh_memory_op *op) {
    wsh_access_plan plan;
    wsh_block block;
    if (!wsh_plan_access(wave, op, &plan, NULL)) return 0;
    wsh_read_data(wave, op, plan.active, &block);
    return wsh_convert_stored(op, &plan, &block);
}

static bool clamps(const wsh_wave *wave, const wsh_op *op) {
    return packing_guesses(wave, wsh_as_memory_op(op)) & WSH_PACK_CLAMPS;
}

static bool fills(const wsh_wave *wave, const wsh_op *op) {
    return packing_guesses(wave, wsh_as_memory_op(op)) & WSH_PACK_FILLS;
}

// Adding a number of this size loses any denormal in the rounding, and cannot give one.
static bool swamps_denormals(uint32_t bits) { return fabsf(wsh_as_f32(bits)) >= 0x1p-100F; }

// Other threads may be updating it. What is not in global memory counts as 0.
static uint32_t dword_in_memory(const wsh_wave *wave, uint64_t address) {
    const uint8_t *bytes = address % 4 ? NULL : wsh_memory_bytes(wave->memory, address, 4);
    return bytes ? __atomic_load_n((const uint32_t *)bytes, __ATOMIC_RELAXED) : 0;
}

// Takes the turns of a lane and of the earlier ones with its address, and asks whether flushing changes its
// sum.
static bool flushing_changes(const wsh_wave *wave, const wsh_op *op, const wsh_piece *piece, unsigned lane) {
    const uint32_t *data = wsh_vector_words(wave, op->operands[WSH_DATA0]);
    uint32_t old = dword_in_memory(wave, piece->addresses[lane]);
    if (wsh_as_f32(data[lane]) == 0 && fpclassify(wsh_as_f32(old)) != FP_SUBNORMAL) return false;
    wsh_atomic_rule keeping = wsh_atomic_rule_for(op, WSH_IN_CACHE), flushing = keeping;
    flushing.flush_inputs = flushing.flush_results = true;
    WSH_EACH_BIT (earlier, piece->lanes & wsh_ones(lane))
        if (piece->addresses[earlier] == piece->addresses[lane])
            old = wsh_atomic_result(&keeping, old, data[earlier], 0);
    return wsh_atomic_result(&keeping, old, data[lane], 0) !=
           wsh_atomic_result(&flushing, old, data[lane], 0);
}

static bool keeps_a_denormal(const wsh_wave *wave, const wsh_op *plain) {
    const wsh_memory_op *op = wsh_as_memory_op(plain);
    const uint32_t *data = wsh_vector_words(wave, plain->operands[WSH_DATA0]);
    uint64_t small = 0;
    for (unsigned lane = 0; lane < wave->lanes; lane++)
        small |= (uint64_t)!swamps_denormals(data[lane]) << lane;
    wsh_access_plan plan;
    if (!(small & wsh_exec(wave)) || !wsh_plan_access(wave, op, &plan, NULL)) return false;
    const wsh_piece *piece = plan.pieces;
    WSH_EACH_BIT (lane, small & piece->lanes)
        if (flushing_changes(wave, plain, piece, lane) &&
            wsh_location_of(wave, op, plan.memory, piece->addresses[lane], lane).space != WSH_SPACE_LDS)
            return true;
    return false;
}

static bool has_base_in_m0(const wsh_wave *wave, const wsh_op *op) {
    (void)op;
    return wsh_exec(wave) && wave->scalars[WSH_SLOT_M0] & 0xffff;
}

static void add_atomic(wsh_memory_op *op) {
    const wsh_traits *traits = op->traits;
    bool adds_f32 = traits->atomic == WSH_ATOMIC_add && traits->datum == WSH_DATUM_f32;
    if (adds_f32 && !wsh_addresses(op, lds) && wsh_has(op->op.inst.target, cache_add_flushes_by_manual))
        wsh_assume_when(&op->op,
                        "denormals are kept, as LLVM takes them to be; the manual says that they are flushed",
                        keeps_a_denormal);
    if (traits->addressing == WSH_ADDRESSING_constant)
        wsh_assume_when(&op->op,
                        "the address is the offset alone, as in CDNA4 and RDNA4; LLVM also puts a base in M0",
                        has_base_in_m0);
    if (traits->atomic == WSH_ATOMIC_arrive)
        wsh_assume(&op->op, "the pending count is taken to have 29 bits");
}

static bool multicasts_to_others(const wsh_wave *wave, const wsh_op *op) {
    (void)op;
    return wsh_mask_leaves_out(wave, wave->scalars[WSH_SLOT_M0]);
}

void wsh_add_access_caveats(wsh_memory_op *op) {
    if (op->is_scalar) return;
    if (wsh_addresses(op, buffer)) add_departures(op);
    if (wsh_addresses(op, lds) || wsh_addresses(op, flat)) add_lds_range(op);
    if (op->kind == WSH_ATOMIC) add_atomic(op);
    if (op->traits->multicast)
        wsh_assume_when(&op->op, "a work-group gets the data even if M0's mask leaves it out",
                        multicasts_to_others);
    if (op->kind == WSH_STORE && op->traits->components) {
        wsh_assume_when(&op->op, "a value outside the format's range is clamped", clamps);
        wsh_assume_when(&op->op, "a component without a value gets 0", fills);
    }
    if (op->traits->transposition && !wsh_has(op->op.inst.target, transposes_documented))
        wsh_assume(&op->op,
                   "which lane gets which element is inferred from the manual; no GPU's result confirms it");
}
