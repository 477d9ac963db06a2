// The stages of the pipeline for one lane: deliver the sources, compute, finish the result, and place it.
#include "emu/valu/reference.h"

#include "emu/valu/dpp.h"

// Exact, and a signalling NaN stays one.
static uint64_t widen(const wsh_fp_format *format, uint64_t bits) {
    wsh_fp_value value = wsh_fp_unpack(format, bits);
    uint64_t wide = wsh_fp_round(&wsh_fp_f32, value, WSH_FP_NEAREST);
    return value.kind == WSH_FP_SIGNALLING_NAN ? wide & ~wsh_fp_quiet_bit(&wsh_fp_f32) : wide;
}

static uint64_t deliver_element(const wsh_input *input, uint64_t operand, wsh_input_record *record) {
    const wsh_fp_format *format = wsh_element_format(input->type);
    const unsigned width = wsh_element_width(input->type);
    const uint64_t sign = UINT64_C(1) << (width - 1);
    uint64_t bits = record->picked = wsh_extract(operand, input->low, input->width);
    bits = record->extended = input->sext ? wsh_sign_extend(bits, input->width) & wsh_ones(width) : bits;
    bits = record->absolute = input->abs ? bits & ~sign : bits;
    bits = record->negated = input->neg ? bits ^ sign : bits;
    bits = record->flushed = input->flush ? wsh_fp_flush_bits(format, bits) : bits;
    return record->widened = input->widen ? widen(format, bits) : bits;
}

uint64_t wsh_valu_deliver(const wsh_valu_op *op, unsigned source, uint64_t operand,
                          wsh_input_record records[2]) {
    const wsh_input *inputs = op->inputs[source];
    if (!inputs[0].width) return 0;
    uint64_t low = deliver_element(&inputs[0], operand, &records[0]);
    if (!wsh_valu_is_pair(op, source)) return low;
    return low | deliver_element(&inputs[1], operand, &records[1]) << (inputs[0].width == 16 ? 16 : 32);
}

uint64_t wsh_valu_compute(const wsh_valu_op *op, wsh_lane parts[2]) {
    if (!wsh_valu_is_packed(op)) return op->lane(&parts[0]);
    const wsh_lane whole = parts[0];
    const unsigned width = op->inputs[0][0].width == 32 ? 32 : 16;
    uint64_t result = 0;
    for (unsigned half = 0; half < 2; half++) {
        parts[half] = whole;
        parts[half].a = wsh_extract(whole.a, half * width, width);
        parts[half].b = wsh_extract(whole.b, half * width, width);
        parts[half].c = wsh_extract(whole.c, half * width, width);
        result = wsh_deposit(result, half * width, width, op->lane(&parts[half]));
    }
    return result;
}

// omod acts on the rounded result, and takes a denormal or either zero for +0.
static uint64_t apply_omod(const wsh_valu_op *op, uint64_t bits) {
    wsh_fp_value value = wsh_fp_unpack(op->rules.result_format, bits);
    if (!wsh_fp_is_finite(value)) return bits;
    if (value.kind != WSH_FP_NORMAL) return 0;
    wsh_fp_rounding rounding = op->rules.rounding;
    rounding.flush = true;
    return wsh_fp_round(op->rules.result_format, wsh_fp_ldexp(value, op->output.omod), rounding);
}

static uint64_t apply_clamp(const wsh_valu_op *op, uint64_t bits) {
    const wsh_fp_format *format = op->rules.result_format;
    wsh_fp_value value = wsh_fp_unpack(format, bits);
    if (wsh_fp_is_nan(value)) return op->output.clamps_nan ? 0 : bits;
    return value.negative ? 0 : WSH_MIN(bits, wsh_fp_one(format));
}

static uint64_t finish(const wsh_valu_op *op, uint64_t result, wsh_output_record records[2]) {
    const wsh_output *output = &op->output;
    const unsigned width = wsh_element_width(output->type);
    uint64_t finished = 0;
    for (unsigned half = 0; half <= output->pair; half++) {
        const unsigned low = half * (width == 16 ? 16 : 32);
        uint64_t bits = records[half].computed = wsh_extract(result, low, width);
        bits = records[half].scaled = output->omod ? apply_omod(op, bits) : bits;
        bits = records[half].clamped = output->clamps ? apply_clamp(op, bits) : bits;
        finished |= bits << low;
    }
    return finished;
}

static uint64_t read_source(const wsh_wave *wave, const wsh_valu_op *op, unsigned source, unsigned lane,
                            uint64_t invalid) {
    const wsh_operand *operand = wsh_valu_source(op, source);
    if (operand->type == WSH_MASK) return wsh_read_operand(wave, operand, lane) >> lane & 1;
    if (!(op->gather.sources >> source & 1)) return wsh_read_operand(wave, operand, lane);
    return invalid >> lane & 1 ? 0 : wsh_read_operand(wave, operand, op->gather.from[source][lane]);
}

void wsh_valu_run_lane(const wsh_wave *wave, const wsh_valu_op *op, unsigned lane, uint64_t invalid,
                       wsh_lane_record *record) {
    uint64_t sources[WSH_VALU_SOURCES];
    for (unsigned i = 0; i < WSH_VALU_SOURCES; i++)
        sources[i] = wsh_valu_deliver(op, i, read_source(wave, op, i, lane, invalid), record->inputs[i]);

    memset(record->words, 0, sizeof record->words);
    record->parts[0] = wsh_lane_new(wave, op, lane, sources);
    record->parts[0].words = record->words;
    uint64_t result = wsh_valu_compute(op, record->parts);
    if (wsh_valu_is_wide(op)) result = record->words[0] | (uint64_t)record->words[1] << 32;

    result = finish(op, result, record->outputs);
    record->words[0] = (uint32_t)result;
    record->words[1] = (uint32_t)(result >> 32);
}

bool wsh_valu_any_lane(const wsh_wave *wave, const wsh_op *base, bool (*test)(const wsh_lane *lane)) {
    const wsh_valu_op *op = (const wsh_valu_op *)base;
    const uint64_t invalid = wsh_dpp_invalid_lanes(op, wsh_exec(wave));
    WSH_EACH_BIT (lane, wsh_valu_active_lanes(op, wsh_exec(wave), invalid)) {
        wsh_lane_record record;
        wsh_valu_run_lane(wave, op, lane, invalid, &record);
        if (test(&record.parts[0])) return true;
    }
    return false;
}

uint64_t wsh_valu_evaluate(const wsh_valu_op *op, const uint64_t sources[WSH_VALU_SOURCES]) {
    uint64_t delivered[WSH_VALU_SOURCES];
    wsh_input_record unused[2];
    for (unsigned i = 0; i < WSH_VALU_SOURCES; i++)
        delivered[i] = wsh_valu_deliver(op, i, sources[i], unused);
    wsh_lane parts[2] = {wsh_lane_new(NULL, op, 0, delivered)};
    return wsh_valu_compute(op, parts);
}

static uint32_t place(const wsh_output *output, uint32_t old, uint32_t result) {
    if (output->width >= 32) return result;
    if (output->rest == WSH_REST_SIGN_EXTENDED)
        return (uint32_t)wsh_sign_extend(result, output->width) << output->low;
    return (uint32_t)wsh_deposit(output->rest == WSH_REST_KEPT ? old : 0, output->low, output->width, result);
}

static wsh_flow run_uniform(wsh_wave *wave, const wsh_valu_op *op) {
    wsh_lane_record record;
    wsh_valu_run_lane(wave, op, 0, 0, &record);
    wave->scalars[op->base.operands[WSH_DST].index] = record.words[0];
    return WSH_FLOW_NEXT;
}

wsh_flow wsh_valu_run_reference(wsh_wave *wave, const wsh_op *base) {
    const wsh_valu_op *op = (const wsh_valu_op *)base;
    if (wsh_valu_is_uniform(op)) return run_uniform(wave, op);
    const wsh_operand *destination = &base->operands[WSH_DST];
    const unsigned dwords = wsh_is_vector(destination) ? destination->dwords : 0;
    const uint64_t invalid = wsh_dpp_invalid_lanes(op, wsh_exec(wave));
    const uint64_t active = wsh_valu_active_lanes(op, wsh_exec(wave), invalid);
    if (!wsh_log_rare_caveats(wave, base)) return WSH_FLOW_FAULT;

    // Every lane reads before any writes.
    uint32_t results[WSH_MAX_LANES][WSH_VALU_MAX_DWORDS];
    uint64_t mask = 0;
    WSH_EACH_BIT (lane, active) {
        wsh_lane_record record;
        wsh_valu_run_lane(wave, op, lane, invalid, &record);
        memcpy(results[lane], record.words, sizeof record.words);
        mask |= (uint64_t)(op->output.type == WSH_MASK ? record.words[0] : record.parts[0].carry) << lane;
    }
    WSH_EACH_BIT (lane, active) {
        for (unsigned i = 0; i < dwords; i++) {
            uint32_t *word = wsh_vector_words(wave, *destination) + i * wave->lanes + lane;
            *word = place(&op->output, *word, results[lane][i]);
        }
    }
    const wsh_operand *mask_operand = wsh_valu_mask_operand(op);
    if (mask_operand->kind == WSH_SCALAR) wsh_set_mask(wave, mask_operand->index, mask);
    if (op->traits->sets_exec) wsh_set_mask(wave, WSH_SLOT_EXEC, mask);
    return WSH_FLOW_NEXT;
}
