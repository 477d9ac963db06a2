// Running a plan over all lanes at once: fetch the sources, run the opcode's loop, or its columns where that
// will not do, finish the results, and merge them into the destination.
#include "emu/valu/vector.h"

#include "emu/valu/dpp.h"
#include "emu/valu/enter.h"
#include "emu/valu/family.h"
#include "emu/valu/loops/fast.h"

// A loop takes a few nanoseconds, so the tests around it count. The common shapes of op each have a runner
// for each wave size, which is compiled without the stages that they never need.
typedef enum shape {
    DIRECT,    // vector registers as they are, and a loop that writes the destination itself
    SIMPLE,    // sources that need no more than a broadcast, and a final result of 32 bits
    MODIFIED,  // any sources, and any result in vector registers
    CARRYING,  // a final result, and a mask
    COMPARING, // only a mask
    PLANES,    // a packed pair of words, each half of which is a vector register as it is
    WIDE,      // a result of more than 64 bits
    UNUSUAL,   // DPP, no loop, and the like
} shape;

#define LIKELY(condition) __builtin_expect(condition, 1)

WSH_INLINE uint64_t get_mask(const wsh_wave *wave, unsigned slot, size_t lanes) {
    return lanes == 64 ? wsh_get_pair(wave, slot) : wave->scalars[slot];
}

WSH_INLINE void write_masks(wsh_wave *wave, const wsh_valu_op *op, uint64_t mask, size_t lanes) {
    for (unsigned i = 0; i < 2; i++) {
        if (lanes == 64)
            wsh_set_pair(wave, op->mask_slots[i], mask);
        else
            wave->scalars[op->mask_slots[i]] = (uint32_t)mask;
    }
}

WSH_INLINE const uint32_t *fetch(const wsh_wave *wave, const wsh_valu_op *op, unsigned source,
                                 uint64_t invalid, uint32_t *room, size_t lanes, shape kind) {
    const wsh_fetch *plan = &op->fetches[source];
    if (LIKELY(plan->kind == WSH_FETCH_IN_PLACE)) return wave->vectors + plan->origin;
    if (plan->kind <= WSH_FETCH_SCALAR || kind == SIMPLE)
        wsh_broadcast(room, plan->kind == WSH_FETCH_SCALAR ? wave->scalars[plan->origin] : plan->origin,
                      lanes);
    else if (plan->kind == WSH_FETCH_MASK)
        wsh_spread_mask(room, get_mask(wave, plan->origin, lanes), lanes);
    else if (plan->kind <= WSH_FETCH_FLUSHED)
        wsh_pick_words(op->pickings[source], 0, plan->kind == WSH_FETCH_FLUSHED, wave->vectors + plan->origin,
                       room, lanes);
    else if (plan->kind == WSH_FETCH_PICKED_SCALAR)
        wsh_broadcast(room, wsh_pick_flushed(&op->pickings[source], 0, wave->scalars[plan->origin]), lanes);
    else
        wsh_fetch_staged(wave, op, source, invalid, room);
    return room;
}

// Whether wsh_choose_nans can settle the lanes that the loop flags.
static bool flags_only_nans(const wsh_valu_op *op) {
    const wsh_fp_format *format = op->rules.result_format;
    return op->hints & WSH_HOST_NANS && format == op->rules.source_formats[0];
}

// In the active lanes: to = (to & kept) | (from << low & changed).
WSH_INLINE void merge(uint32_t *to, const uint32_t *from, uint64_t active, size_t lanes, unsigned low,
                      uint32_t changed, uint32_t kept) {
    if (LIKELY(active == wsh_ones(lanes))) {
        WSH_EACH_LANE(lanes) to[at] = (to[at] & kept) | (from[at] << low & changed);
        return;
    }
    WSH_EACH_BLOCK(lanes, WSH_BLOCK) {
        const uint32_t idle = ~(uint32_t)(active >> first);
        WSH_EACH_IN_BLOCK(WSH_BLOCK) {
            const uint32_t writes = -(uint32_t)((idle & wsh_lane_bit[i]) == 0);
            to[at] ^= (to[at] ^ ((to[at] & kept) | (from[at] << low & changed))) & writes;
        }
    }
}

WSH_INLINE void write_results(wsh_wave *wave, const wsh_valu_op *op, uint32_t *from, uint64_t active,
                              size_t lanes, shape kind) {
    const wsh_output *output = &op->output;
    uint32_t *to = wave->vectors + op->destination;
    if (kind == SIMPLE || output->width >= 32) {
        merge(to, from, active, lanes, 0, UINT32_MAX, 0);
        if (kind != SIMPLE && output->width == 64)
            merge(to + lanes, from + lanes, active, lanes, 0, UINT32_MAX, 0);
        return;
    }
    uint32_t changed = ((UINT32_C(1) << output->width) - 1) << output->low;
    if (output->rest == WSH_REST_SIGN_EXTENDED) {
        const uint32_t sign = (changed >> output->low) / 2 + 1;
        WSH_EACH_LANE(lanes) from[at] = ((from[at] & (2 * sign - 1)) ^ sign) - sign;
        changed = UINT32_MAX;
    }
    merge(to, from, active, lanes, output->low, changed, output->rest == WSH_REST_KEPT ? ~changed : 0);
}

static bool gives_mask(const wsh_valu_op *op) {
    return op->output.type == WSH_MASK || op->base.operands[WSH_DST2].kind != WSH_ABSENT;
}

static bool has_two_planes(const wsh_valu_op *op) { return wsh_valu_is_packed(op) && op->output.width == 64; }

// Returns false if the loop has left an active lane unsettled.
static bool try_loop(const wsh_wave *wave, const wsh_valu_op *op, const uint32_t *const in[], uint64_t active,
                     uint32_t *out, uint64_t *mask) {
    const size_t lanes = wave->lanes;
    if (!op->loop || (op->traits->reads_vcc && active & wsh_get_mask(wave, WSH_SLOT_VCC))) return false;
    *mask = op->loop(out, in[0], in[1], in[2], &op->rules, lanes);
    if (has_two_planes(op))
        *mask |= op->loop(out + lanes, in[0] + lanes, in[1] + lanes, in[2] + lanes, &op->rules, lanes);
    if (*mask & active && !gives_mask(op)) {
        if (!flags_only_nans(op)) return false;
        wsh_choose_nans(op, out, in);
    }
    return !(op->flushes && wsh_flush_results(op, out));
}

static wsh_flow run_unusual(wsh_wave *wave, const wsh_op *base) {
    const wsh_valu_op *op = (const wsh_valu_op *)base;
    const size_t lanes = wave->lanes;
    const uint64_t invalid = op->gather.sources ? wsh_dpp_invalid_lanes(op, wsh_exec(wave)) : 0;
    const uint64_t active = wsh_valu_active_lanes(op, wsh_exec(wave), invalid);
    wsh_words rooms[WSH_VALU_SOURCES], results;
    const uint32_t *in[WSH_VALU_SOURCES];
    for (unsigned i = 0; i < WSH_VALU_SOURCES; i++)
        in[i] = fetch(wave, op, i, invalid, rooms[i].at, lanes, UNUSUAL);

    uint32_t *out = results.at;
    uint64_t mask;
    if (!try_loop(wave, op, in, active, out, &mask)) mask = wsh_run_columns(wave, op, in, active, out);
    if (op->modifies) wsh_modify_results(op, out);
    if (op->output.type != WSH_MASK) write_results(wave, op, out, active, lanes, UNUSUAL);
    write_masks(wave, op, mask & active, lanes);
    return WSH_FLOW_NEXT;
}

// A result of more than 64 bits takes no modifier.
static wsh_flow run_wide(wsh_wave *wave, const wsh_op *base) {
    const wsh_valu_op *op = (const wsh_valu_op *)base;
    const size_t lanes = wave->lanes;
    wsh_words rooms[WSH_VALU_SOURCES];
    const uint32_t *in[WSH_VALU_SOURCES];
    for (unsigned i = 0; i < WSH_VALU_SOURCES; i++) in[i] = fetch(wave, op, i, 0, rooms[i].at, lanes, WIDE);
    _Alignas(64) uint32_t results[WSH_VALU_MAX_DWORDS * WSH_MAX_LANES];
    wsh_run_columns(wave, op, in, wsh_exec(wave), results);
    for (size_t at = 0; at < base->operands[WSH_DST].dwords * lanes; at += lanes)
        merge(wave->vectors + op->destination + at, results + at, wsh_exec(wave), lanes, 0, UINT32_MAX, 0);
    return WSH_FLOW_NEXT;
}

// Until it writes, this has changed no source, so it can still hand the op over to run_unusual.
WSH_INLINE wsh_flow run_loop(wsh_wave *wave, const wsh_valu_op *op, size_t lanes, shape kind) {
    wsh_words rooms[WSH_VALU_SOURCES], results;
    const uint64_t exec = get_mask(wave, WSH_SLOT_EXEC, lanes);
    const uint32_t *a = fetch(wave, op, 0, 0, rooms[0].at, lanes, kind);
    const uint32_t *b = fetch(wave, op, 1, 0, rooms[1].at, lanes, kind);
    const uint32_t *c = fetch(wave, op, 2, 0, rooms[2].at, lanes, kind);
    const bool in_place = kind != COMPARING && op->writes_in_place && exec == wsh_ones(lanes);
    uint32_t *out = in_place ? wave->vectors + op->destination : results.at;
    const uint64_t mask = exec & op->loop(out, a, b, c, &op->rules, lanes);

    if (kind == CARRYING || kind == COMPARING) {
        write_masks(wave, op, mask, lanes);
    } else if (kind == SIMPLE) {
        if (mask) return run_unusual(wave, &op->base);
    } else {
        if (mask && flags_only_nans(op))
            wsh_choose_nans(op, out, (const uint32_t *[]){a, b, c});
        else if (mask)
            wsh_run_columns(wave, op, (const uint32_t *[]){a, b, c}, exec, out);
        if (op->flushes && wsh_flush_results(op, out)) return run_unusual(wave, &op->base);
        if (op->modifies) wsh_modify_results(op, out);
    }
    if (kind != COMPARING && !in_place) write_results(wave, op, results.at, exec, lanes, kind);
    return WSH_FLOW_NEXT;
}

WSH_INLINE wsh_flow run_direct(wsh_wave *wave, const wsh_op *op, size_t lanes, wsh_runner *for_some_lanes) {
    if (!LIKELY(wsh_all_lanes_are_on(wave, lanes))) return for_some_lanes(wave, op);
    return LIKELY(!wsh_loop_directly(wave, (const wsh_valu_op *)op, lanes)) ? WSH_FLOW_NEXT
                                                                            : run_unusual(wave, op);
}

// Both halves are computed before either is written, since one may overwrite a source of the other.
static wsh_flow run_planes(wsh_wave *wave, const wsh_op *base) {
    const wsh_valu_op *op = (const wsh_valu_op *)base;
    const size_t lanes = wave->lanes;
    wsh_words results;
    for (unsigned half = 0; half < 2; half++) {
        const uint32_t *in[WSH_VALU_SOURCES];
        for (unsigned i = 0; i < WSH_VALU_SOURCES; i++)
            in[i] = wave->vectors + op->fetches[i].origin + op->inputs[i][half].low / 32 * lanes;
        if (op->loop(results.at + half * lanes, in[0], in[1], in[2], &op->rules, lanes))
            return run_unusual(wave, base);
    }
    write_results(wave, op, results.at, wsh_exec(wave), lanes, PLANES);
    return WSH_FLOW_NEXT;
}

#define RUNNER(name, lanes, kind)                                                                            \
    static wsh_flow name##_##lanes(wsh_wave *wave, const wsh_op *op) {                                       \
        return run_loop(wave, (const wsh_valu_op *)op, lanes, kind);                                         \
    }
RUNNER(run_simple, 32, SIMPLE)
RUNNER(run_simple, 64, SIMPLE)
RUNNER(run_modified, 32, MODIFIED)
RUNNER(run_modified, 64, MODIFIED)
RUNNER(run_carrying, 32, CARRYING)
RUNNER(run_carrying, 64, CARRYING)
RUNNER(run_comparing, 32, COMPARING)
RUNNER(run_comparing, 64, COMPARING)

static wsh_flow run_direct_32(wsh_wave *wave, const wsh_op *op) {
    return run_direct(wave, op, 32, run_simple_32);
}
static wsh_flow run_direct_64(wsh_wave *wave, const wsh_op *op) {
    return run_direct(wave, op, 64, run_simple_64);
}

wsh_flow WSH_PER_HOST(wsh_run_in_turn)(wsh_wave *wave, const wsh_op *op) {
    const wsh_op *const *halves = ((const wsh_dual_head *)op)->in_turn;
    wsh_enter_op(wave, halves[0], wave->lanes);
    return wsh_enter_op(wave, halves[1], wave->lanes);
}

static wsh_runner *const runners[][2] = {
    [DIRECT] = {run_direct_32, run_direct_64},
    [SIMPLE] = {run_simple_32, run_simple_64},
    [MODIFIED] = {run_modified_32, run_modified_64},
    [CARRYING] = {run_carrying_32, run_carrying_64},
    [COMPARING] = {run_comparing_32, run_comparing_64},
    [PLANES] = {run_planes, run_planes},
    [WIDE] = {run_wide, run_wide},
    [UNUSUAL] = {run_unusual, run_unusual},
};

WSH_INLINE wsh_flow run_by_shape(wsh_wave *wave, const wsh_op *op, bool is_wave64) {
    _Static_assert(WSH_SHAPE_DIRECT == 1 << DIRECT && WSH_SHAPE_DUAL >> WSH_COUNT(runners) != 0,
                   "shapes clash");
    // wsh_ran_directly has tried its loop, unless a lane is off.
    if (op->shape == WSH_SHAPE_DIRECT)
        return wsh_all_lanes_are_on(wave, wave->lanes) ? run_unusual(wave, op)
                                                       : runners[SIMPLE][is_wave64](wave, op);
#define TRY(kind)                                                                                            \
    if (op->shape & 1U << (kind)) return runners[kind][is_wave64](wave, op)
    TRY(SIMPLE);
    TRY(MODIFIED);
    TRY(PLANES);
    TRY(COMPARING);
    TRY(CARRYING);
    TRY(UNUSUAL);
#undef TRY
    return op->run(wave, op);
}

wsh_flow wsh_run_by_shape(wsh_wave *wave, const wsh_op *op) {
    if (op->shape == WSH_SHAPE_DUAL) return WSH_PER_HOST(wsh_run_in_turn)(wave, op);
    return wave->lanes == 64 ? run_by_shape(wave, op, true) : run_by_shape(wave, op, false);
}

static wsh_fetch_kind costliest_fetch(const wsh_valu_op *op) {
    return WSH_MAX(op->fetches[0].kind, WSH_MAX(op->fetches[1].kind, op->fetches[2].kind));
}

static bool has_plain_halves(const wsh_valu_op *op) {
    for (unsigned source = 0; source < WSH_VALU_SOURCES; source++) {
        const wsh_operand *operand = wsh_valu_source(op, source);
        for (const wsh_input *half = op->inputs[source]; half < op->inputs[source] + 2; half++)
            if (half->width && (!wsh_is_vector(operand) || half->abs || half->neg || half->flush))
                return false;
    }
    return true;
}

static shape shape_of(const wsh_valu_op *op) {
    const bool final = !op->flushes && !op->modifies;
    if (wsh_valu_is_wide(op)) return WIDE;
    if (!op->loop || op->gather.sources || op->traits->reads_vcc) return UNUSUAL;
    if (has_two_planes(op)) return final && has_plain_halves(op) ? PLANES : UNUSUAL;
    if (op->output.type == WSH_MASK) return COMPARING;
    if (gives_mask(op)) return final ? CARRYING : UNUSUAL;
    if (op->hints & WSH_FOLLOWS_MODE) return MODIFIED; // a simple op's loop runs again for a NaN
    return final && op->output.width == 32 && costliest_fetch(op) <= WSH_FETCH_SCALAR ? SIMPLE : MODIFIED;
}

// What compilers hardly ever emit stays with the reference.
static bool suits_source(const wsh_valu_op *op, unsigned source) {
    const wsh_operand *operand = wsh_valu_source(op, source);
    const bool gathered = op->gather.sources >> source & 1;
    const bool may_be_invalid = !op->gather.fetches_inactive || op->gather.sourceless;
    return wsh_is_vector(operand) || (operand->dwords <= 2 && !(gathered && may_be_invalid));
}

static bool suits(const wsh_valu_op *op) {
    return !wsh_valu_is_uniform(op) && suits_source(op, 0) && suits_source(op, 1) && suits_source(op, 2);
}

// Columns read the sources after the loop has written, so then they have to be elsewhere.
static bool may_write_in_place(const wsh_valu_op *op, shape kind) {
    if (op->hints & WSH_SPARES_SOURCES && kind == SIMPLE) return true;
    if (op->output.width < 32) return false;
    if (op->hints & WSH_FLAGS_NO_LANE) return true;
    for (unsigned source = 0; source < WSH_VALU_SOURCES; source++)
        if (wsh_operands_overlap(&op->base.operands[WSH_DST], wsh_valu_source(op, source))) return false;
    return true;
}

void WSH_PER_HOST(wsh_valu_vectorise)(wsh_valu_op *op) {
    const wsh_operand *destination = &op->base.operands[WSH_DST], *mask = wsh_valu_mask_operand(op);
    WSH_PER_HOST(wsh_choose_loop)(op);
    op->flushes = op->hints & WSH_HOST_ROUNDING && op->rules.rounding.flush;
    op->modifies = op->output.omod || op->output.clamps;
    if (!suits(op)) return;

    for (unsigned source = 0; source < WSH_VALU_SOURCES; source++) wsh_plan_fetch(op, source);
    if (op->rules.result_format) wsh_plan_finish(op);
    if (wsh_is_vector(destination)) op->destination = wsh_vector_offset(op->rules.target, *destination);
    op->mask_slots[0] = mask->kind == WSH_SCALAR ? mask->index : WSH_SLOT_DISCARD;
    op->mask_slots[1] = op->traits->sets_exec ? WSH_SLOT_EXEC : WSH_SLOT_DISCARD;
    const shape kind = shape_of(op);
    op->writes_in_place = may_write_in_place(op, kind);
    const bool direct = kind == SIMPLE && op->writes_in_place && costliest_fetch(op) == WSH_FETCH_IN_PLACE;
    op->base.run = runners[direct ? DIRECT : kind][op->rules.lanes == 64];
    op->base.shape = 1U << (direct ? DIRECT : kind);
}
