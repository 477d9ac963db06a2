// Moving values between lanes. A permute is a rule that gives each lane the lane to read.
#include "emu/valu/family.h"

// In `rules.control`, as op_sel has them for v_permlane16_b32.
enum { FETCH_INACTIVE = 1, BOUND_CTRL = 2 };

static uint32_t *register_of(wsh_wave *wave, const wsh_valu_op *op, wsh_role role) {
    return wsh_vector_words(wave, op->base.operands[role]);
}

static uint32_t value_of(const wsh_wave *wave, const wsh_valu_op *op, wsh_role role, unsigned lane) {
    return (uint32_t)wsh_read_operand(wave, &op->base.operands[role], lane);
}

// A copy, since the destination may be the same register.
static void copy_lanes(wsh_wave *wave, const wsh_valu_op *op, wsh_role role, uint32_t values[WSH_MAX_LANES]) {
    if (wsh_is_vector(&op->base.operands[role])) {
        memcpy(values, register_of(wave, op, role), wave->lanes * sizeof *values);
        return;
    }
    const uint32_t value = value_of(wave, op, role, 0);
    for (unsigned lane = 0; lane < WSH_MAX_LANES; lane++) values[lane] = value;
}

// What one lane of a destination is given.
typedef struct transfer {
    wsh_role to, from;
    unsigned from_lane;
    uint32_t value;
    const char *why;
    const char *kept; // why nothing is written, or null
} transfer;

static wsh_step register_step(const wsh_valu_op *op, wsh_stage stage, wsh_role role, uint32_t bits) {
    char name[WSH_MAX_SUBJECT];
    wsh_name_bits(&op->base, role, 0, 32, name);
    return wsh_value_step(stage, 0, name, wsh_type_name(WSH_B32), bits);
}

static void trace_transfer(const wsh_tracer *tracer, const wsh_wave *wave, const wsh_valu_op *op,
                           transfer move) {
    const uint32_t written = move.kept ? value_of(wave, op, move.to, tracer->lane) : move.value;
    wsh_step read = register_step(op, WSH_STAGE_READ, move.from, move.value);
    read.source = 0;
    read.lane = (int)move.from_lane;
    wsh_trace(tracer, read, "%s", move.why);
    wsh_trace_step(tracer, wsh_value_step(WSH_STAGE_COMPUTE, 0, "a", read.type, read.bits));
    wsh_trace(tracer, register_step(op, WSH_STAGE_WRITE, move.to, written), "%s", move.kept ? move.kept : "");
}

static const char *if_off(uint64_t exec, unsigned lane) {
    return exec >> lane & 1 ? NULL : "kept: this lane is off in EXEC";
}

static wsh_flow read_one(wsh_wave *wave, const wsh_valu_op *op, const wsh_tracer *tracer, unsigned lane,
                         const char *why) {
    const wsh_operand *destination = &op->base.operands[WSH_DST];
    uint32_t value = value_of(wave, op, WSH_SRC0, lane);
    if (tracer) trace_transfer(tracer, wave, op, (transfer){WSH_DST, WSH_SRC0, lane, value, why, NULL});
    if (destination->kind == WSH_SCALAR) wave->scalars[destination->index] = value;
    if (destination->index != WSH_SLOT_M0 || !wsh_indexes_vgprs(wave->target, wave->context.mode))
        return WSH_FLOW_NEXT;
    wsh_set_mode(wave, wave->context.mode);
    wave->pc = wsh_op_end(&op->base);
    return WSH_FLOW_JUMP;
}

static wsh_flow read_first_lane(wsh_wave *wave, const wsh_valu_op *op, const wsh_tracer *tracer) {
    uint64_t exec = wsh_exec(wave);
    return exec ? read_one(wave, op, tracer, __builtin_ctzll(exec), "the lowest lane that is on")
                : read_one(wave, op, tracer, 0, "lane 0, since no lane is on");
}

static unsigned named_lane(const wsh_wave *wave, const wsh_valu_op *op) {
    return value_of(wave, op, WSH_SRC1, 0) & (wave->lanes - 1);
}

static wsh_flow read_lane(wsh_wave *wave, const wsh_valu_op *op, const wsh_tracer *tracer) {
    return read_one(wave, op, tracer, named_lane(wave, op), "src1 names the lane, on or off");
}

static wsh_flow write_lane(wsh_wave *wave, const wsh_valu_op *op, const wsh_tracer *tracer) {
    unsigned lane = named_lane(wave, op);
    uint32_t value = value_of(wave, op, WSH_SRC0, lane);
    if (tracer) {
        const char *kept = lane == tracer->lane ? NULL : "kept: src1 names another lane";
        trace_transfer(tracer, wave, op, (transfer){WSH_DST, WSH_SRC0, tracer->lane, value, "", kept});
    }
    register_of(wave, op, WSH_DST)[lane] = value;
    return WSH_FLOW_NEXT;
}

static bool can_read(const wsh_valu_op *op, uint64_t exec, unsigned lane) {
    return op->rules.control & FETCH_INACTIVE || exec >> lane & 1;
}

static void trace_gather(const wsh_tracer *tracer, const wsh_wave *wave, const wsh_valu_op *op, unsigned from,
                         const char *why) {
    const uint64_t exec = wsh_exec(wave);
    transfer move = {
        WSH_DST, WSH_SRC0, from, value_of(wave, op, WSH_SRC0, from), why, if_off(exec, tracer->lane)};
    if (!can_read(op, exec, from) && op->rules.control & BOUND_CTRL) {
        move.value = 0;
        move.why = "that lane is off, and op_sel[1] makes it read as 0";
    } else if (!can_read(op, exec, from) && !move.kept) {
        move.kept = "kept: the source lane is off, and op_sel is 0";
    }
    trace_transfer(tracer, wave, op, move);
}

static wsh_flow gather(wsh_wave *wave, const wsh_valu_op *op, const wsh_tracer *tracer,
                       const uint8_t from[WSH_MAX_LANES], const char *why) {
    if (tracer) trace_gather(tracer, wave, op, from[tracer->lane], why);
    uint32_t values[WSH_MAX_LANES], *destination = register_of(wave, op, WSH_DST);
    const uint64_t exec = wsh_exec(wave);
    copy_lanes(wave, op, WSH_SRC0, values);
    WSH_EACH_BIT (lane, exec) {
        if (can_read(op, exec, from[lane]))
            destination[lane] = values[from[lane]];
        else if (op->rules.control & BOUND_CTRL)
            destination[lane] = 0;
    }
    return WSH_FLOW_NEXT;
}

// `rule` is the lane to read, in terms of `lane` and the two other sources, `b` and `c`.
#define PERMUTE(name, check, rule, why)                                                                      \
    static wsh_flow name(wsh_wave *wave, const wsh_valu_op *op, const wsh_tracer *tracer) {                  \
        uint8_t from[WSH_MAX_LANES] = {0};                                                                   \
        uint32_t selects[WSH_MAX_LANES], c = value_of(wave, op, WSH_SRC2, 0);                                \
        if (!(check))                                                                                        \
            return wsh_fault(wave, "a group of %u lanes is undefined: use a power of two up to %u", c,       \
                             wave->lanes);                                                                   \
        copy_lanes(wave, op, WSH_SRC1, selects);                                                             \
        for (unsigned lane = 0; lane < wave->lanes; lane++) {                                                \
            uint32_t b = selects[lane];                                                                      \
            from[lane] = (rule);                                                                             \
        }                                                                                                    \
        return gather(wave, op, tracer, from, why);                                                          \
    }
#define IN_ROWS(name, rule, why) PERMUTE(name, true, rule, why)
#define IN_GROUPS(name, rule, why) PERMUTE(name, c && !(c & (c - 1)) && c <= wave->lanes, rule, why)

static unsigned in_row(unsigned lane, uint32_t select) { return lane / WSH_ROW * WSH_ROW + select % WSH_ROW; }

static uint32_t nibble_for(unsigned lane, uint32_t low, uint32_t high) {
    return (lane & 8 ? high : low) >> 4 * (lane & 7);
}

// A mask that leads to a later group, or out of the wave, leaves the lane its own value.
static unsigned butterfly(unsigned lane, uint32_t mask, uint32_t width) {
    return (lane ^ mask) > (lane | (width - 1)) ? lane : lane ^ mask;
}

IN_ROWS(permute_row, in_row(lane, nibble_for(lane, b, c)),
        "this lane's nibble of {src2, src1} picks it in the row")
IN_ROWS(permute_other_row, in_row(lane ^ WSH_ROW, nibble_for(lane, b, c)),
        "this lane's nibble of {src2, src1} picks it in the other row")
IN_ROWS(look_up_row, in_row(lane, b), "src1 picks it in the row")
IN_ROWS(look_up_other_row, in_row(lane ^ WSH_ROW, b), "src1 picks it in the other row")
IN_GROUPS(broadcast_in_group, (lane & ~(c - 1)) + (b & (c - 1)), "src1 picks it in the group of src2 lanes")
IN_GROUPS(shift_up_in_group, (lane & (c - 1)) >= b ? lane - b : lane,
          "src1 lanes below, if the group of src2 lanes has it")
IN_GROUPS(shift_down_in_group, b < c - (lane & (c - 1)) ? lane + b : lane,
          "src1 lanes above, if the group of src2 lanes has it")
IN_GROUPS(butterfly_in_group, butterfly(lane, b, c),
          "this lane ^ src1, unless that is past the group of src2 lanes")

static wsh_flow swap_halves(wsh_wave *wave, const wsh_valu_op *op, const wsh_tracer *tracer) {
    if (wave->lanes == 32) {
        if (tracer) wsh_trace_warning(tracer, "wave32", "v_permlane64_b32 does nothing in wave32");
        return WSH_FLOW_NEXT;
    }
    uint8_t from[WSH_MAX_LANES];
    for (unsigned lane = 0; lane < WSH_MAX_LANES; lane++) from[lane] = lane ^ 32;
    return gather(wave, op, tracer, from, "the same lane of the other half");
}

// The second register's lanes in even blocks change places with the first register's in odd ones.
static wsh_flow swap_blocks(wsh_wave *wave, const wsh_valu_op *op, const wsh_tracer *tracer, unsigned block) {
    static const wsh_role roles[] = {WSH_DST2, WSH_DST};
    uint32_t values[2][WSH_MAX_LANES];
    uint64_t exec = wsh_exec(wave);
    for (unsigned i = 0; i < 2; i++) copy_lanes(wave, op, roles[i], values[i]);
    for (unsigned lane = 0; lane < wave->lanes; lane++) {
        unsigned odd = (lane & block) != 0;
        const unsigned other = lane ^ block;
        transfer move = {roles[odd], roles[!odd], other, values[!odd][other], "", if_off(exec, lane)};
        if (tracer && tracer->lane == lane) trace_transfer(tracer, wave, op, move);
        if (!move.kept) register_of(wave, op, move.to)[lane] = move.value;
    }
    return WSH_FLOW_NEXT;
}

static wsh_flow swap_rows(wsh_wave *wave, const wsh_valu_op *op, const wsh_tracer *tracer) {
    return swap_blocks(wave, op, tracer, WSH_ROW);
}

static wsh_flow swap_pairs_of_rows(wsh_wave *wave, const wsh_valu_op *op, const wsh_tracer *tracer) {
    return swap_blocks(wave, op, tracer, 2 * WSH_ROW);
}

static void ignores_exec(wsh_valu_op *op) { op->base.implicit &= ~WSH_READS_EXEC; }

static void prepare_write_lane(wsh_valu_op *op) {
    ignores_exec(op);
    op->base.implicit |= WSH_KEEPS_LANES;
}

static void prepare_swap_halves(wsh_valu_op *op) {
    if (op->rules.lanes == 32) op->base.implicit |= WSH_KEEPS_LANES;
}

static void prepare_row_permute(wsh_valu_op *op) { op->rules.control = wsh_valu_field(op, op_sel); }

const wsh_wave_opcode wsh_lane_opcodes[] = {
    {WSH_OP_v_readfirstlane_b32, .run = read_first_lane},
    {WSH_OP_v_readlane_b32, read_lane, .prepare = ignores_exec},
    {WSH_OP_v_writelane_b32, write_lane, .prepare = prepare_write_lane},
    {WSH_OP_v_permlane16_b32, permute_row, .prepare = prepare_row_permute},
    {WSH_OP_v_permlanex16_b32, permute_other_row, .prepare = prepare_row_permute},
    {WSH_OP_v_permlane16_var_b32, look_up_row, .prepare = prepare_row_permute},
    {WSH_OP_v_permlanex16_var_b32, look_up_other_row, .prepare = prepare_row_permute},
    {WSH_OP_v_permlane64_b32, swap_halves, FETCH_INACTIVE, prepare_swap_halves},
    {WSH_OP_v_permlane_bcast_b32, broadcast_in_group, .control = FETCH_INACTIVE},
    {WSH_OP_v_permlane_up_b32, shift_up_in_group, .control = FETCH_INACTIVE},
    {WSH_OP_v_permlane_down_b32, shift_down_in_group, .control = FETCH_INACTIVE},
    {WSH_OP_v_permlane_xor_b32, butterfly_in_group, .control = FETCH_INACTIVE},
    {WSH_OP_v_permlane16_swap_b32, swap_rows, .prepare = wsh_valu_plan_swap},
    {WSH_OP_v_permlane32_swap_b32, swap_pairs_of_rows, .prepare = wsh_valu_plan_swap},
    {0},
};
