// Code that assembles but misleads. The prompt shows these after every instruction, so each is given only
// where it is true of this instruction in this state.
#include "base/text.h"
#include "emu/valu/family.h"

static void warn_of_output_modifiers(const wsh_valu_op *op, const wsh_tracer *tracer) {
    if (op->output.omod_ignored)
        wsh_trace_warning(tracer, "omod", "%s is ignored: %s", op->output.omod_name, op->output.omod_ignored);

    const bool has_meaning = op->output.clamps || op->traits->saturates || op->traits->clamp_is_e5m3 ||
                             wsh_formula_reads(op->formula, clamp);
    if (wsh_valu_field(op, clamp) && !has_meaning && op->output.type != WSH_MASK)
        wsh_trace_warning(tracer, "clamp", "clamp has no effect on this opcode's result");
}

// An integer opcode gets only some bits of an inline float, so those are named rather than the float.
static void suggest_other_half(const wsh_valu_op *op, unsigned source, const wsh_input *input,
                               const char *name, wsh_text *reason) {
    const uint64_t value = wsh_valu_source(op, source)->value;
    wsh_text_printf(reason, "; %s[%u]=%u would give it ", input->picked_by, source, !input->low);
    if (wsh_element_format(input->type) || input->low)
        wsh_text_add(reason, name);
    else
        wsh_text_hex(reason, value >> input->width);
}

// A constant fills one half of its operand, and a select reaches for the other.
static void warn_of_empty_half(const wsh_valu_op *op, unsigned source, unsigned half,
                               const wsh_tracer *tracer) {
    const wsh_operand *operand = wsh_valu_source(op, source);
    const wsh_input *input = &op->inputs[source][half];
    if (!input->width || !wsh_is_constant(operand) || !operand->value) return;
    if (wsh_extract(operand->value, input->low, input->width)) return;
    if (operand->kind == WSH_LITERAL && !input->low) return;

    char name[WSH_MAX_SUBJECT], buffer[WSH_MAX_REASON];
    wsh_name_bits(&op->base, WSH_SRC0 + source, 0, 64, name);
    wsh_text reason = wsh_text_in(buffer, sizeof buffer);
    wsh_text_printf(&reason, "the %s half of the constant %s is zero, and ", input->low ? "high" : "low",
                    name);
    if (wsh_valu_is_packed(op))
        wsh_text_printf(&reason, "the %s result reads it", half ? "high" : "low");
    else if (wsh_valu_is_pair(op, source))
        wsh_text_printf(&reason, "that is its %s element", half ? "second" : "first");
    else
        wsh_text_add(&reason, "that is the half it reads");
    if (input->picked_by && wsh_valu_has_field(op, op_sel_hi))
        suggest_other_half(op, source, input, name, &reason);
    wsh_trace_warning(tracer, "constant", "%s", buffer);
}

static const char *why_signs_are_ignored(const wsh_input *input) {
    if (!input->width) return "the opcode has no such source";
    return wsh_element_format(input->type) ? "this source has no such modifier"
                                           : "this source is not a float";
}

static void warn_of_signs(const wsh_valu_op *op, unsigned source, const wsh_tracer *tracer) {
    const wsh_operand *operand = wsh_valu_source(op, source);
    const wsh_input *low = &op->inputs[source][0], *high = &op->inputs[source][1];
    const bool packed = wsh_valu_has_field(op, op_sel_hi);
    const bool means_signed = wsh_valu_reads_field(op, neg) && source < 2;
    const bool neg = packed ? wsh_valu_field(op, neg) >> source & 1 : operand->neg;
    const char *why = why_signs_are_ignored(low);
    if (neg && !low->neg && !means_signed)
        wsh_trace_warning(tracer, "neg", "%s[%u] is ignored: %s", packed ? "neg_lo" : "neg", source, why);
    if (packed && wsh_valu_field(op, neg_hi) >> source & 1 && !high->neg && !low->abs)
        wsh_trace_warning(tracer, "neg", "neg_hi[%u] is ignored: %s", source, why);
    if (operand->abs && !low->abs) wsh_trace_warning(tracer, "abs", "abs[%u] is ignored: %s", source, why);
    if (wsh_element_format(low->type) || op->traits->float_signs) return;
    if (low->neg || high->neg)
        wsh_trace_warning(tracer, "neg", "neg flips the top bit of src%u, which does not negate an integer",
                          source);
    if (low->abs)
        wsh_trace_warning(tracer, "abs", "abs clears the top bit of src%u, although that is an integer",
                          source);
}

static const char *why_select_is_ignored(const wsh_valu_op *op, unsigned width) {
    if (!width) return "the opcode has no such source";
    if (op->traits->mix) return "op_sel_hi makes this source an f32";
    return width == 16 ? "this opcode cannot select that half on this target" : "there is no half to select";
}

static void warn_of_selects(const wsh_valu_op *op, const wsh_tracer *tracer) {
    if (op->traits->picks_bytes) return;
    for (unsigned source = 0; source < WSH_VALU_SOURCES; source++) {
        const wsh_input *input = &op->inputs[source][0];
        if (wsh_valu_field(op, op_sel) >> source & 1 && !input->picked_by)
            wsh_trace_warning(tracer, "op_sel", "op_sel[%u] is ignored: %s", source,
                              why_select_is_ignored(op, input->width));
    }
    if (wsh_valu_selects_high_result(op) && !op->output.picked_by)
        wsh_trace_warning(tracer, "op_sel", "the destination's op_sel bit is ignored: %s",
                          why_select_is_ignored(op, op->output.width));
}

static void warn_of_cleared_half(const wsh_wave *wave, const wsh_valu_op *op, const wsh_tracer *tracer) {
    const wsh_operand *destination = &op->base.operands[WSH_DST];
    if (op->output.rest != WSH_REST_CLEARED || op->output.picked_by || !wsh_is_vector(destination)) return;
    WSH_EACH_BIT (lane, wsh_exec(wave)) {
        const unsigned high = wsh_read_operand(wave, destination, lane) >> 16;
        if (!high) continue;
        char name[WSH_MAX_SUBJECT];
        wsh_name_bits(&op->base, WSH_DST, 0, 32, name);
        wsh_trace_warning(tracer, "high half",
                          "the high half of %s (0x%04x) is cleared; from gfx10 on a 16-bit result keeps it",
                          name, high);
        return;
    }
}

void wsh_valu_warn(const wsh_wave *wave, const wsh_valu_op *op, const wsh_tracer *tracer) {
    for (unsigned source = 0; source < WSH_VALU_SOURCES; source++) {
        for (unsigned half = 0; half < 2; half++) warn_of_empty_half(op, source, half, tracer);
        warn_of_signs(op, source, tracer);
    }
    if (wsh_valu_reads_field(op, neg) && !(op->rules.control & 3))
        wsh_trace_warning(tracer, "sign",
                          "both sources are read as unsigned; neg_lo:[1,1,0] makes them signed");
    if (op->gather.dpp_source)
        wsh_trace_warning(tracer, "dpp", "DPP moves src1 of this reversed opcode, not src0");
    warn_of_selects(op, tracer);
    warn_of_output_modifiers(op, tracer);
    warn_of_cleared_half(wave, op, tracer);
}
