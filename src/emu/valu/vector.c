// Running a plan over all lanes at once: fetch the sources, run the opcode's loop, redo the lanes that it
// leaves, finish the results, and merge them into the destination.
#include "emu/valu/vector.h"

#include "emu/valu/dpp.h"
#include "emu/valu/family.h"
#include "emu/valu/reference.h"

// Each runner is compiled with one of these fixed, so that it tests only for the stages that it may need.
typedef enum shape {
    PLAIN,     // a loop whose result is final, and fills its registers
    CARRYING,  // the same with a second result, a mask
    COMPARING, // a loop whose only result is a mask
    ANY,
} shape;

WSH_INLINE const uint32_t *fetch(const wsh_wave *wave, const wsh_valu_op *op, unsigned source,
                                 uint64_t invalid, wsh_words *room) {
    const wsh_fetch *plan = &op->fetches[source];
    if (plan->kind == WSH_FETCH_IN_PLACE) return wave->vectors + plan->origin;
    if (plan->kind <= WSH_FETCH_SCALAR)
        wsh_broadcast(room->at, plan->kind == WSH_FETCH_SCALAR ? wave->scalars[plan->origin] : plan->origin,
                      wave->lanes);
    else
        wsh_fetch_staged(wave, op, source, invalid, room->at);
    return room->at;
}

// The slow path: the lane function on the given lanes. Returns their carries, or their results if those are
// bits.
static uint64_t compute_by_lane(const wsh_wave *wave, const wsh_valu_op *op, const uint32_t *const in[],
                                uint64_t todo, uint32_t *out) {
    const size_t lanes = wave->lanes;
    uint64_t mask = 0;
    for (; todo; todo &= todo - 1) {
        const unsigned lane = __builtin_ctzll(todo);
        uint64_t sources[WSH_VALU_SOURCES];
        for (unsigned i = 0; i < WSH_VALU_SOURCES; i++)
            sources[i] = op->inputs[i][0].width
                             ? wsh_load_lane(in[i] + lane, wsh_is_wide_source(op, i) ? 64 : 32, lanes)
                             : 0;
        wsh_lane parts[2];
        parts[0] = wsh_lane_new(wave, op, lane, sources);
        uint64_t result = wsh_valu_compute(op, parts);
        wsh_store_lane(out + lane, op->output.width, lanes, result);
        mask |= (op->output.type == WSH_MASK ? result : parts[0].carry) << lane;
    }
    return mask;
}

static bool gives_mask(const wsh_valu_op *op) {
    return op->output.type == WSH_MASK || op->base.operands[WSH_DST2].kind != WSH_ABSENT;
}

// Settles the lanes that a loop has flagged.
static void redo(const wsh_wave *wave, const wsh_valu_op *op, const uint32_t *const in[], uint64_t flagged,
                 uint32_t *out) {
    const wsh_fp_format *format = op->rules.result_format;
    if (op->traits & WSH_HOST_NANS && format == op->rules.source_formats[0] && format != &wsh_fp_f64)
        wsh_choose_nans(op, out, in);
    else
        compute_by_lane(wave, op, in, flagged, out);
}

// Every stage from the arithmetic to clamp. Returns the op's mask, if it gives one.
static uint64_t compute(const wsh_wave *wave, const wsh_valu_op *op, const uint32_t *const in[],
                        uint64_t active, uint32_t *out) {
    const size_t lanes = wave->lanes;
    uint64_t mask = 0, left = active;
    if (op->loop) {
        mask = op->loop(out, in[0], in[1], in[2], &op->rules);
        if (op->traits & WSH_PACKED && op->output.width == 64)
            mask |= op->loop(out + lanes, in[0] + lanes, in[1] + lanes, in[2] + lanes, &op->rules);
        if (mask & active && !gives_mask(op)) redo(wave, op, in, mask & active, out);
        left = op->traits & WSH_READS_VCC_BIT ? active & wsh_get_mask(wave, WSH_SLOT_VCC) : 0;
        if (op->traits & WSH_HOST_ROUNDING && op->rules.rounding.flush && wsh_flush_results(op, out))
            left = active;
    }
    if (left) mask = (mask & ~left) | compute_by_lane(wave, op, in, left, out);
    if (op->output.omod || op->output.clamps) wsh_modify_results(op, out);
    return mask;
}

// Where `active` has a bit: to = (to & kept) | (from << low & changed).
WSH_INLINE void merge(uint32_t *to, const uint32_t *from, uint64_t active, size_t lanes, unsigned low,
                      uint32_t changed, uint32_t kept) {
    if (active == wsh_ones(lanes)) {
        WSH_EACH_LANE(lanes) to[at] = (to[at] & kept) | (from[at] << low & changed);
        return;
    }
    WSH_EACH_BLOCK(lanes, WSH_BLOCK) {
        const uint32_t idle = ~(uint32_t)(active >> first);
        WSH_EACH_IN_BLOCK(WSH_BLOCK) {
            const uint32_t writes = -(uint32_t)((idle & wsh_lane_bit[i]) == 0);
            to[at] = (to[at] & (kept | ~writes)) | (from[at] << low & changed & writes);
        }
    }
}

WSH_INLINE void write_whole(const wsh_valu_op *op, uint32_t *to, const uint32_t *from, uint64_t active) {
    const size_t lanes = op->rules.lanes;
    merge(to, from, active, lanes, 0, UINT32_MAX, 0);
    if (op->output.width == 64) merge(to + lanes, from + lanes, active, lanes, 0, UINT32_MAX, 0);
}

static void write_part(const wsh_valu_op *op, uint32_t *to, uint32_t *from, uint64_t active) {
    const wsh_output *output = &op->output;
    const size_t lanes = op->rules.lanes;
    uint32_t changed = (uint32_t)wsh_ones(output->width) << output->low;
    if (output->rest == WSH_REST_SIGN_EXTENDED) {
        const unsigned above = 32 - output->width;
        WSH_EACH_LANE(lanes) from[at] = (uint32_t)((int32_t)(from[at] << above) >> above);
        changed = UINT32_MAX;
    }
    merge(to, from, active, lanes, output->low, changed, output->rest == WSH_REST_KEPT ? ~changed : 0);
}

WSH_INLINE wsh_flow run(wsh_wave *wave, const wsh_valu_op *op, shape kind) {
    wsh_words rooms[WSH_VALU_SOURCES], results;
    const uint64_t exec = wsh_exec(wave);
    const uint64_t invalid = kind == ANY && op->gather.sources ? wsh_dpp_invalid_lanes(op, exec) : 0;
    const uint64_t active = kind == ANY ? wsh_valu_active_lanes(op, exec, invalid) : exec;
    const uint32_t *a = fetch(wave, op, 0, invalid, &rooms[0]);
    const uint32_t *b = fetch(wave, op, 1, invalid, &rooms[1]);
    const uint32_t *c = fetch(wave, op, 2, invalid, &rooms[2]);

    uint32_t *destination = wave->vectors + op->destination;
    const bool in_place = kind != COMPARING && op->writes_in_place && active == wsh_ones(wave->lanes);
    uint32_t *out = in_place ? destination : results.at;
    const uint64_t mask =
        active & (kind == ANY ? compute(wave, op, (const uint32_t *[]){a, b, c}, active, out)
                              : op->loop(out, a, b, c, &op->rules));
    if (kind == PLAIN && mask) redo(wave, op, (const uint32_t *[]){a, b, c}, mask, out);
    if (kind != PLAIN) wsh_valu_write_mask(wave, op, mask);

    if (in_place || kind == COMPARING || (kind == ANY && op->output.type == WSH_MASK)) return WSH_FLOW_NEXT;
    if (kind == ANY && op->output.width < 32)
        write_part(op, destination, out, active);
    else
        write_whole(op, destination, out, active);
    return WSH_FLOW_NEXT;
}

static wsh_flow run_plain(wsh_wave *wave, const wsh_op *op) {
    return run(wave, (const wsh_valu_op *)op, PLAIN);
}
static wsh_flow run_carrying(wsh_wave *wave, const wsh_op *op) {
    return run(wave, (const wsh_valu_op *)op, CARRYING);
}
static wsh_flow run_comparing(wsh_wave *wave, const wsh_op *op) {
    return run(wave, (const wsh_valu_op *)op, COMPARING);
}
static wsh_flow run_any(wsh_wave *wave, const wsh_op *op) { return run(wave, (const wsh_valu_op *)op, ANY); }

// What compilers hardly ever emit stays with the reference.
static bool suits_source(const wsh_valu_op *op, unsigned source) {
    const wsh_operand *operand = wsh_valu_source(op, source);
    const wsh_input *input = &op->inputs[source][0];
    if (operand->dwords > 2 || (op->gather.sources >> source & 1 && !wsh_is_vector(operand))) return false;
    if (input->sext && (input->abs || input->neg || input->flush)) return false;
    return !(input->width == 64 && input->flush);
}

static bool suits(const wsh_valu_op *op) {
    if (op->opcode->wide || wsh_valu_is_uniform(op)) return false;
    if (op->rules.result_format == &wsh_fp_f64 && (op->rules.rounding.flush || op->output.clamps))
        return false;
    return suits_source(op, 0) && suits_source(op, 1) && suits_source(op, 2);
}

// The slow path reads the sources after the loop has written, so they have to be elsewhere.
static bool may_write_in_place(const wsh_valu_op *op) {
    if (op->output.width < 32) return false;
    if (op->opcode->loops_in_place && op->loop == op->opcode->loop) return true;
    for (unsigned source = 0; source < WSH_VALU_SOURCES; source++)
        if (wsh_operands_overlap(&op->base.operands[WSH_DST], wsh_valu_source(op, source))) return false;
    return true;
}

static shape shape_of(const wsh_valu_op *op) {
    if (!op->loop || op->gather.sources) return ANY;
    if (op->output.type == WSH_MASK) return COMPARING;
    if (op->output.width < 32 || op->output.omod || op->output.clamps) return ANY;
    if (op->traits & WSH_READS_VCC_BIT || (op->traits & WSH_PACKED && op->output.width == 64)) return ANY;
    if (op->traits & WSH_HOST_ROUNDING && op->rules.rounding.flush) return ANY;
    return gives_mask(op) ? CARRYING : PLAIN;
}

void WSH_PER_HOST(wsh_valu_vectorise)(wsh_valu_op *op) {
    static wsh_flow (*const runners[])(wsh_wave *, const wsh_op *) = {
        [PLAIN] = run_plain, [CARRYING] = run_carrying, [COMPARING] = run_comparing, [ANY] = run_any};
    if (!suits(op)) return;
    const wsh_operand *destination = &op->base.operands[WSH_DST];
    for (unsigned source = 0; source < WSH_VALU_SOURCES; source++) wsh_plan_fetch(op, source);
    if (wsh_is_vector(destination)) op->destination = wsh_vector_offset(op->rules.target, *destination);
    op->writes_in_place = may_write_in_place(op);
    op->base.run = runners[shape_of(op)];
}
