// Code that assembles but misleads. The prompt shows these after every instruction, so each is given only
// where it is true of this instruction in this state.
#include "emu/valu/family.h"

#define WARN(tracer, topic, ...) wsh_trace(tracer, wsh_step_new(WSH_STAGE_WARN, 0, topic), __VA_ARGS__)

static uint32_t field(const wsh_valu_op *op, wsh_field_id id) { return wsh_inst_field(&op->base.inst, id); }

static void warn_of_output_modifiers(const wsh_valu_op *op, const wsh_tracer *tracer) {
    static const char *const names[] = {"", "mul:2", "mul:4", "div:2"};
    if (op->output.omod_ignored)
        WARN(tracer, "omod", "%s is ignored: %s", names[field(op, WSH_FIELD_omod)], op->output.omod_ignored);

    const bool saturates = op->opcode->saturates && op->rules.clamp;
    const bool has_meaning = op->output.clamps || saturates || op->traits & WSH_READS_CLAMP;
    if (field(op, WSH_FIELD_clamp) && !has_meaning && op->output.type != WSH_MASK)
        WARN(tracer, "clamp", "clamp has no effect on this opcode's result");
}

// A constant fills one half of its operand, and a select reaches for the other.
static void warn_of_empty_half(const wsh_valu_op *op, unsigned source, const wsh_tracer *tracer) {
    const wsh_operand *operand = wsh_valu_source(op, source);
    const bool pair = wsh_valu_is_pair(op, source);
    if (!wsh_is_constant(operand) || !operand->value) return;
    for (unsigned half = 0; half <= pair; half++) {
        const wsh_input *input = &op->inputs[source][half];
        if (wsh_extract(operand->value, input->low, input->width)) continue;
        if (operand->kind == WSH_LITERAL && !input->low) continue;
        char name[WSH_MAX_OPERAND_NAME], buffer[sizeof(wsh_step){0}.reason];
        wsh_valu_name_bits(op, WSH_SRC0 + source, 0, 64, name);
        wsh_text reason = wsh_text_in(buffer, sizeof buffer);
        wsh_text_printf(&reason, "the %s half of the constant %s is zero, and ", input->low ? "high" : "low",
                        name);
        wsh_text_add(&reason, !pair  ? "that is the half it reads"
                              : half ? "the high result reads it"
                                     : "the low result reads it");
        if (input->picked_by && wsh_inst_has_field(&op->base.inst, WSH_FIELD_op_sel_hi))
            wsh_text_printf(&reason, "; %s[%u]=%u would give it %s", input->picked_by, source, !input->low,
                            name);
        WARN(tracer, "constant", "%s", buffer);
    }
}

static void warn_of_signs(const wsh_valu_op *op, unsigned source, const wsh_tracer *tracer) {
    const wsh_operand *operand = wsh_valu_source(op, source);
    const wsh_input *low = &op->inputs[source][0], *high = &op->inputs[source][1];
    const bool packed = wsh_inst_has_field(&op->base.inst, WSH_FIELD_op_sel_hi);
    const bool means_signed = op->traits & WSH_NEG_IS_SIGNED && source < 2;
    const bool neg = packed ? field(op, WSH_FIELD_neg) >> source & 1 : operand->neg;
    const char *why = !low->width                     ? "the opcode has no such source"
                      : wsh_element_format(low->type) ? "this source has no such modifier"
                                                      : "this source is not a float";
    if (neg && !low->neg && !means_signed)
        WARN(tracer, "neg", "%s[%u] is ignored: %s", packed ? "neg_lo" : "neg", source, why);
    if (packed && field(op, WSH_FIELD_neg_hi) >> source & 1 && !high->neg && !low->abs)
        WARN(tracer, "neg", "neg_hi[%u] is ignored: %s", source, why);
    if (operand->abs && !low->abs) WARN(tracer, "abs", "abs[%u] is ignored: %s", source, why);
}

// An opcode with a `prepare` may have a use of its own for op_sel.
static void warn_of_selects(const wsh_valu_op *op, const wsh_tracer *tracer) {
    if (op->opcode->prepare && !(op->traits & WSH_MIXED)) return;
    const unsigned selects = field(op, WSH_FIELD_op_sel);
    for (unsigned source = 0; source < WSH_VALU_SOURCES; source++) {
        const wsh_input *input = &op->inputs[source][0];
        if (!(selects >> source & 1) || input->picked_by) continue;
        WARN(tracer, "op_sel", "op_sel[%u] is ignored: %s", source,
             !input->width            ? "the opcode has no such source"
             : op->traits & WSH_MIXED ? "op_sel_hi makes this source an f32"
                                      : "this source has no half to select");
    }
    if (selects >> WSH_VALU_SOURCES && !op->output.picked_by)
        WARN(tracer, "op_sel", "the destination's op_sel bit is ignored: the result has no half to select");
}

static void warn_of_cleared_half(const wsh_wave *wave, const wsh_valu_op *op, const wsh_tracer *tracer) {
    const wsh_operand *destination = &op->base.operands[WSH_DST];
    if (op->output.rest != WSH_REST_CLEARED || op->output.picked_by || !wsh_is_vector(destination)) return;
    for (uint64_t left = wsh_exec(wave); left; left &= left - 1) {
        const unsigned high = wsh_read_operand(wave, destination, __builtin_ctzll(left)) >> 16;
        if (!high) continue;
        char name[WSH_MAX_OPERAND_NAME];
        wsh_valu_name_bits(op, WSH_DST, 0, 32, name);
        WARN(tracer, "high half",
             "the high half of %s (0x%04x) is cleared; from gfx10 on a 16-bit result keeps it", name, high);
        return;
    }
}

void wsh_valu_warn(const wsh_wave *wave, const wsh_valu_op *op, const wsh_tracer *tracer) {
    for (unsigned source = 0; source < WSH_VALU_SOURCES; source++) {
        warn_of_empty_half(op, source, tracer);
        warn_of_signs(op, source, tracer);
    }
    if (op->traits & WSH_NEG_IS_SIGNED && !op->rules.control)
        WARN(tracer, "sign", "both sources are read as unsigned; neg_lo:[1,1,0] makes them signed");
    warn_of_selects(op, tracer);
    warn_of_output_modifiers(op, tracer);
    warn_of_cleared_half(wave, op, tracer);
}
