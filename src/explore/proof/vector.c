// A vector instruction on terms. It follows the op's plan stage by stage, as emu/valu/reference.c does on
// bits.
#include "explore/proof/step.h"

typedef struct lane_result {
    const wsh_term *active, *mask_bit;
    const wsh_term *words[WSH_VALU_MAX_DWORDS];
} lane_result;

static const wsh_term *deliver_element(wsh_terms *terms, const wsh_input *input, const wsh_term *operand) {
    const unsigned width = wsh_element_width(input->type);
    const wsh_term *picked = wsh_slice(terms, operand, input->low, input->width);
    const wsh_term *bits = (input->sext ? wsh_sext : wsh_zext)(terms, picked, width);
    if (input->abs) bits = wsh_insert(terms, bits, width - 1, wsh_constant(terms, 1, 0));
    if (input->neg) bits = wsh_insert(terms, bits, width - 1, wsh_not(terms, wsh_sign(terms, bits)));
    return wsh_float_input(terms, input, bits);
}

const wsh_term *wsh_deliver(wsh_terms *terms, const wsh_valu_op *op, unsigned source,
                            const wsh_term *operand) {
    const wsh_input *inputs = op->inputs[source];
    if (!inputs[0].width) return wsh_constant(terms, 64, 0);
    const wsh_term *bits = deliver_element(terms, &inputs[0], operand);
    if (wsh_valu_is_pair(op, source))
        bits = wsh_concat(terms, deliver_element(terms, &inputs[1], operand),
                          wsh_zext(terms, bits, inputs[0].width == 16 ? 16 : 32));
    return wsh_zext(terms, bits, 64);
}

const wsh_term *wsh_get_operand(const wsh_machine *machine, const wsh_operand *operand, unsigned lane,
                                const wsh_term *enabled) {
    wsh_terms *terms = machine->terms;
    const wsh_term *low = wsh_given(terms, enabled, wsh_get_word(machine, operand, 0, lane));
    return wsh_concat(terms, wsh_given(terms, enabled, wsh_get_word(machine, operand, 1, lane)), low);
}

// Whether DPP has a lane to take its source from.
static const wsh_term *has_source(const wsh_machine *machine, const wsh_gather *gather, unsigned lane) {
    const bool is_sourceless = gather->sources && gather->sourceless >> lane & 1;
    if (is_sourceless || !gather->sources || gather->fetches_inactive)
        return wsh_constant(machine->terms, 1, !is_sourceless);
    return wsh_lane_is_on(machine, gather->from[gather->dpp_source][lane]);
}

static const wsh_term *is_active(const wsh_machine *machine, const wsh_valu_op *op, unsigned lane) {
    const wsh_gather *gather = &op->gather;
    if (wsh_valu_is_uniform(op)) return wsh_constant(machine->terms, 1, 1);
    if (gather->sources && !(gather->enabled >> lane & 1)) return wsh_constant(machine->terms, 1, 0);
    const wsh_term *is_on = wsh_lane_is_on(machine, lane);
    return gather->invalid_reads_zero ? is_on
                                      : wsh_and(machine->terms, is_on, has_source(machine, gather, lane));
}

static const wsh_term *mask_bit(const wsh_machine *machine, const wsh_term *mask, unsigned lane,
                                const wsh_term *active) {
    const wsh_term *bit =
        wsh_bit_of_lane(machine->start, wsh_zext(machine->terms, mask, machine->start->wave->lanes), lane);
    return wsh_given(machine->terms, active, bit);
}

static const wsh_term *read_source(const wsh_machine *machine, const wsh_valu_op *op, unsigned source,
                                   unsigned lane, const wsh_term *active) {
    wsh_terms *terms = machine->terms;
    const wsh_operand *operand = wsh_valu_source(op, source);
    if (operand->type == WSH_MASK) {
        const wsh_term *mask = wsh_get_operand(machine, operand, lane, wsh_constant(terms, 1, 1));
        return wsh_zext(terms, mask_bit(machine, mask, lane, active), 64);
    }
    if (!(op->gather.sources >> source & 1)) return wsh_get_operand(machine, operand, lane, active);
    const wsh_term *is_valid = wsh_given(terms, active, has_source(machine, &op->gather, lane));
    if (wsh_is_zero(is_valid) || op->gather.from[source][lane] == WSH_NO_LANE)
        return wsh_constant(terms, 64, 0);
    const wsh_term *value =
        wsh_get_operand(machine, operand, op->gather.from[source][lane], wsh_and(terms, active, is_valid));
    return wsh_ite(terms, is_valid, value, wsh_constant(terms, 64, 0));
}

static void put_element(wsh_frame *frame, const wsh_assignment *assignment, const wsh_term **words) {
    wsh_terms *terms = frame->terms;
    const unsigned width = frame->op->formula->result.bits, low = assignment->low % 32;
    const wsh_term *bits = wsh_integer_node(frame, &wsh_nodes[assignment->node], width);
    const wsh_term **word = &words[assignment->low / 32];
    const unsigned here = WSH_MIN(width, 32 - low);
    word[0] = wsh_insert(terms, word[0], low, wsh_slice(terms, bits, 0, here));
    if (here < width) word[1] = wsh_insert(terms, word[1], 0, wsh_slice(terms, bits, here, width - here));
}

// The first 64 bits of the result.
static const wsh_term *assign(wsh_frame *frame, lane_result *result) {
    const wsh_formula *formula = frame->op->formula;
    const wsh_term *value = NULL;
    for (unsigned i = 0; i < formula->assignment_count; i++) {
        const wsh_assignment *assignment = &wsh_assignments[formula->first_assignment + i];
        if (assignment->place == WSH_PLACE_carry)
            result->mask_bit = wsh_integer_node(frame, &wsh_nodes[assignment->node], 1);
        else if (wsh_valu_is_wide(frame->op))
            put_element(frame, assignment, result->words);
        else
            value = wsh_integer_node(frame, &wsh_nodes[assignment->node], 64);
    }
    return value ? value : wsh_concat(frame->terms, result->words[1], result->words[0]);
}

static const wsh_term *compute(wsh_frame *frame, lane_result *result) {
    if (!wsh_valu_is_packed(frame->op)) return assign(frame, result);
    wsh_terms *terms = frame->terms;
    const unsigned width = frame->op->inputs[0][0].width == 32 ? 32 : 16;
    const wsh_term *value = wsh_constant(terms, 64, 0);
    for (unsigned half = 0; half < 2; half++) {
        wsh_frame part = *frame;
        for (unsigned place = WSH_PLACE_a; place <= WSH_PLACE_c; place++)
            part.places[place] =
                wsh_zext(terms, wsh_slice(terms, frame->places[place], half * width, width), 64);
        value = wsh_insert(terms, value, half * width, wsh_slice(terms, assign(&part, result), 0, width));
    }
    return value;
}

static const wsh_term *finish(wsh_terms *terms, const wsh_valu_op *op, const wsh_term *value) {
    const unsigned width = wsh_element_width(op->output.type);
    const wsh_term *finished = wsh_constant(terms, 64, 0);
    for (unsigned half = 0; half <= op->output.pair; half++) {
        const unsigned low = half * (width == 16 ? 16 : 32);
        finished = wsh_insert(terms, finished, low,
                              wsh_float_output(terms, op, wsh_slice(terms, value, low, width)));
    }
    return finished;
}

static void run_lane(const wsh_machine *machine, const wsh_valu_op *op, unsigned lane, lane_result *result) {
    wsh_terms *terms = machine->terms;
    const wsh_term *active = result->active = is_active(machine, op, lane),
                   *zero = wsh_constant(terms, 32, 0);
    for (unsigned i = 0; i < WSH_VALU_MAX_DWORDS; i++) result->words[i] = zero;
    result->mask_bit = wsh_constant(terms, 1, 0);
    if (wsh_is_zero(active)) return;

    wsh_frame frame = wsh_vector_frame(terms, op);
    frame.places[WSH_PLACE_lane] = wsh_valu_is_uniform(op) ? zero : wsh_lane_number(machine->start, lane);
    if (wsh_formula_reads(op->formula, vcc))
        frame.places[WSH_PLACE_vcc] =
            mask_bit(machine, wsh_get_lane_mask(machine, WSH_SLOT_VCC), lane, active);
    for (unsigned i = 0; i < WSH_VALU_SOURCES; i++) {
        frame.places[WSH_PLACE_a + i] = wsh_deliver(terms, op, i, read_source(machine, op, i, lane, active));
        const unsigned width = wsh_contents_width(op->formula->sources[i]);
        for (unsigned dword = 0; width > 64 && dword < width / 32; dword++)
            frame.words[i][dword] =
                wsh_given(terms, active, wsh_get_word(machine, wsh_valu_source(op, i), dword, lane));
    }
    const wsh_term *value = finish(terms, op, compute(&frame, result));
    for (unsigned i = 0; i < 2; i++) result->words[i] = wsh_slice(terms, value, 32 * i, 32);
    if (op->output.type == WSH_MASK) result->mask_bit = wsh_slice(terms, value, 0, 1);
}

static const wsh_term *place(const wsh_machine *machine, const wsh_valu_op *op, unsigned dword, unsigned lane,
                             const lane_result *result) {
    wsh_terms *terms = machine->terms;
    const wsh_output *output = &op->output;
    if (output->width >= 32) return result->words[dword];
    const wsh_term *field = wsh_slice(terms, result->words[dword], 0, output->width),
                   *rest = wsh_constant(terms, 32, 0);
    if (output->rest == WSH_REST_SIGN_EXTENDED) field = wsh_sext(terms, field, 32 - output->low);
    if (output->rest == WSH_REST_KEPT)
        rest =
            wsh_given(terms, result->active, wsh_get_word(machine, &op->base.operands[WSH_DST], dword, lane));
    return wsh_insert(terms, rest, output->low, field);
}

static void write_mask(wsh_machine *machine, const wsh_valu_op *op, const lane_result *results,
                       unsigned lanes) {
    const wsh_operand *operand = wsh_valu_mask_operand(op);
    if (operand->kind != WSH_SCALAR && !op->traits->sets_exec) return;
    const wsh_term *bits[WSH_MAX_LANES] = {0};
    for (unsigned lane = 0; lane < lanes; lane++) bits[lane] = results[lane].mask_bit;
    const wsh_term *mask = wsh_ballot(machine->start, bits),
                   *active = wsh_get_lane_mask(machine, WSH_SLOT_EXEC);
    for (unsigned lane = 0; lane < lanes; lane++) bits[lane] = results[lane].active;
    mask = wsh_and(machine->terms, mask, op->gather.sources ? wsh_ballot(machine->start, bits) : active);
    if (operand->kind == WSH_SCALAR) wsh_set_lane_mask(machine, operand->index, mask);
    if (op->traits->sets_exec) wsh_set_lane_mask(machine, WSH_SLOT_EXEC, mask);
}

void wsh_step_vector(wsh_machine *machine, const wsh_machine *before, const wsh_valu_op *op) {
    const wsh_operand *destination = &op->base.operands[WSH_DST];
    const bool is_uniform = wsh_valu_is_uniform(op);
    bool lanes_meet = op->gather.sources;
    for (unsigned i = 0; i < WSH_VALU_SOURCES; i++)
        lanes_meet |= is_uniform && wsh_is_vector(wsh_valu_source(op, i));
    if (lanes_meet && !wsh_has_all_lanes(machine)) return;

    lane_result results[WSH_MAX_LANES];
    const unsigned lanes = is_uniform ? 1 : machine->start->lanes;
    for (unsigned lane = 0; lane < lanes; lane++) run_lane(before, op, lane, &results[lane]);
    if (is_uniform) {
        wsh_set_cell(machine, destination->index, 0, results[0].words[0]);
        return;
    }
    for (unsigned lane = 0; wsh_is_vector(destination) && lane < lanes; lane++)
        for (unsigned i = 0; i < destination->dwords; i++)
            wsh_set_word(machine, destination, i, lane, results[lane].active,
                         place(machine, op, i, lane, &results[lane]));
    write_mask(machine, op, results, lanes);
}
