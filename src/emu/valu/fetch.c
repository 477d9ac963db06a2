// Sources on their way to a loop: gathered from other lanes, picked from their registers, and modified.
#include "emu/valu/reference.h"
#include "emu/valu/vector.h"
#include "fp/half.h"

// A register delivers its own bits unless something picks from them or modifies them.
static bool is_untouched(const wsh_valu_op *op, unsigned source) {
    unsigned next = 0;
    for (const wsh_input *input = op->inputs[source]; input < op->inputs[source] + 2 && input->width;
         input++) {
        if (input->low != next || input->abs || input->neg || input->flush) return false;
        next += input->width;
    }
    return next >= 32;
}

static void plan_masks(wsh_picking *picking, unsigned slot, const wsh_input *input, unsigned low,
                       unsigned width) {
    const uint32_t sign = UINT32_C(1) << (WSH_MIN(wsh_element_width(input->type), 32U) - 1);
    picking->shift[slot] = low;
    picking->keep[slot] = (uint32_t)wsh_ones(width) & ~(input->abs ? sign : 0);
    picking->flip[slot] = input->neg ? sign : 0;
}

static void plan_picking(wsh_picking *picking, const wsh_input inputs[2]) {
    if (inputs[0].width == 64) {
        picking->keep[0] = UINT32_MAX;
        plan_masks(picking, 1, &inputs[0], 32, 32);
    } else if (inputs[0].sext) {
        plan_masks(picking, 0, &inputs[0], 0, wsh_element_width(inputs[0].type));
    } else {
        for (unsigned half = 0; half < 2 && inputs[half].width; half++)
            plan_masks(picking, half, &inputs[half], inputs[half].low, inputs[half].width);
    }
    const wsh_fp_format *format = wsh_element_format(inputs[0].type);
    picking->exponent = picking->sign = UINT32_MAX;
    if (!inputs[0].flush) return;
    picking->exponent = (uint32_t)wsh_ones(format->exponent_bits) << format->fraction_bits % 32;
    picking->sign = UINT32_C(1) << (wsh_fp_width(format) - 1) % 32;
}

static wsh_fetch_kind kind_of(const wsh_valu_op *op, unsigned source) {
    const wsh_operand *operand = wsh_valu_source(op, source);
    const wsh_input *input = &op->inputs[source][0];
    const bool narrow = !wsh_is_wide_source(op, source);
    const bool simple =
        narrow && input->low < 32 && !wsh_valu_is_pair(op, source) && !input->sext && !input->widen;
    if (!input->width || operand->dwords > 2) return WSH_FETCH_IN_PLACE;
    if (operand->type == WSH_MASK) return operand->kind == WSH_SCALAR ? WSH_FETCH_MASK : WSH_FETCH_UNIFORM;
    if (wsh_is_vector(operand)) {
        if (op->gather.sources >> source & 1) return WSH_FETCH_STAGED;
        if (is_untouched(op, source)) return WSH_FETCH_IN_PLACE;
        return !simple ? WSH_FETCH_STAGED : input->flush ? WSH_FETCH_FLUSHED : WSH_FETCH_PICKED;
    }
    if (narrow && wsh_is_constant(operand)) return WSH_FETCH_CONSTANT;
    if (narrow && operand->kind == WSH_SCALAR && is_untouched(op, source)) return WSH_FETCH_SCALAR;
    return simple && operand->kind == WSH_SCALAR ? WSH_FETCH_PICKED_SCALAR : WSH_FETCH_UNIFORM;
}

void wsh_plan_fetch(wsh_valu_op *op, unsigned source) {
    const wsh_operand *operand = wsh_valu_source(op, source);
    wsh_fetch *fetch = &op->fetches[source];
    wsh_input_record unused[2];
    *fetch = (wsh_fetch){.kind = kind_of(op, source)};
    if (!op->inputs[source][0].width) return;
    if (fetch->kind == WSH_FETCH_CONSTANT)
        fetch->origin = (uint32_t)wsh_valu_deliver(op, source, operand->value, unused);
    else
        fetch->origin =
            wsh_is_vector(operand) ? wsh_vector_offset(op->rules.target, *operand) : operand->index;
    plan_picking(&op->pickings[source], op->inputs[source]);
}

static void fetch_uniform(const wsh_valu_op *op, unsigned source, uint64_t operand, uint32_t *out) {
    const size_t lanes = op->rules.lanes;
    wsh_input_record unused[2];
    uint64_t value = wsh_valu_deliver(op, source, operand, unused);
    wsh_broadcast(out, (uint32_t)value, lanes);
    if (wsh_is_wide_source(op, source)) wsh_broadcast(out + lanes, (uint32_t)(value >> 32), lanes);
}

static void gather(const uint32_t *in, const uint8_t *from, uint64_t invalid, uint32_t *out, size_t lanes) {
    WSH_EACH_LANE(lanes) out[at] = in[from[at] & (lanes - 1)];
    WSH_EACH_BIT (lane, invalid) out[lane] = 0;
}

WSH_INLINE void pick_pairs(wsh_picking picking, const uint32_t *in, uint32_t *out, size_t lanes) {
    WSH_EACH_LANE(lanes) out[at] = wsh_pick(&picking, 0, in[at]) | wsh_pick(&picking, 1, in[at]) << 16;
    if (picking.sign == UINT32_MAX) return;
    const uint16_t exponent = (uint16_t)picking.exponent, sign = (uint16_t)picking.sign;
    wsh_half *halves = (wsh_half *)out;
    WSH_EACH_HALF(lanes) halves[at] &= (uint16_t)(halves[at] & exponent) ? UINT16_MAX : sign;
}

WSH_INLINE void pick_flushed_f64(wsh_picking picking, const uint32_t *in, uint32_t *out, size_t lanes) {
    WSH_EACH_LANE(lanes) {
        out[at] = wsh_select((in[lanes + at] & picking.exponent) != 0, in[at], 0);
        out[lanes + at] = wsh_pick_flushed(&picking, 1, in[lanes + at]);
    }
}

// SDWA extends the sign before abs and neg see it.
static void extend_sign(const wsh_input *input, const uint32_t *in, uint32_t *out, size_t lanes) {
    const unsigned left = 32 - input->low - input->width, right = 32 - input->width;
    WSH_EACH_LANE(lanes) out[at] = (uint32_t)((int32_t)(in[at] << left) >> right);
}

static void widen(wsh_type type, uint32_t *words, size_t lanes) {
    if (type == WSH_BF16) {
        WSH_EACH_LANE(lanes) words[at] <<= 16;
    } else {
        WSH_EACH_LANE(lanes) words[at] = wsh_f32_bits(wsh_f16_to_f32(words[at]));
    }
}

static void fetch_vector(const wsh_valu_op *op, unsigned source, const uint32_t *in, uint32_t *out) {
    const wsh_picking *picking = &op->pickings[source];
    const wsh_input *input = &op->inputs[source][0];
    const size_t lanes = op->rules.lanes;
    if (input->width == 64 && input->flush) {
        pick_flushed_f64(*picking, in, out, lanes);
    } else if (wsh_is_wide_source(op, source)) {
        wsh_pick_words(*picking, 0, input->flush, in + picking->shift[0] / 32 * lanes, out, lanes);
        wsh_pick_words(*picking, 1, input->flush, in + picking->shift[1] / 32 * lanes, out + lanes, lanes);
    } else if (wsh_valu_is_pair(op, source)) {
        pick_pairs(*picking, in, out, lanes);
    } else if (input->sext) {
        extend_sign(input, in, out, lanes);
        wsh_pick_words(*picking, 0, input->flush, out, out, lanes);
    } else {
        wsh_pick_words(*picking, 0, input->flush, in + picking->shift[0] / 32 * lanes, out, lanes);
        if (input->widen) widen(input->type, out, lanes);
    }
}

static void fetch_gathered(const wsh_valu_op *op, unsigned source, const uint32_t *in, uint64_t invalid,
                           uint32_t *out) {
    const size_t lanes = op->rules.lanes;
    const uint8_t *from = op->gather.from[source];
    wsh_words moved;
    gather(in, from, invalid, moved.at, lanes);
    if (wsh_valu_source(op, source)->dwords > 1) gather(in + lanes, from, invalid, moved.at + lanes, lanes);
    fetch_vector(op, source, moved.at, out);
}

void wsh_fetch_staged(const wsh_wave *wave, const wsh_valu_op *op, unsigned source, uint64_t invalid,
                      uint32_t *out) {
    const wsh_fetch *fetch = &op->fetches[source];
    const wsh_operand *operand = wsh_valu_source(op, source);
    if (operand->type == WSH_MASK)
        wsh_spread_mask(out, wsh_read_operand(wave, operand, 0), op->rules.lanes);
    else if (fetch->kind == WSH_FETCH_UNIFORM)
        fetch_uniform(op, source, wsh_read_operand(wave, operand, 0), out);
    else if (op->gather.sources >> source & 1)
        fetch_gathered(op, source, wave->vectors + fetch->origin, invalid, out);
    else
        fetch_vector(op, source, wave->vectors + fetch->origin, out);
}
