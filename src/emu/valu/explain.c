// Explaining one lane: the reference pipeline runs it, and each stage that changed its value becomes a step.
#include "base/text.h"
#include "emu/valu/dpp.h"
#include "emu/valu/family.h"
#include "emu/valu/reference.h"
#include "fp/exact.h"

typedef struct story {
    const wsh_valu_op *op;
    const wsh_tracer *tracer;
    uint64_t exec, invalid;
    wsh_lane_record record;
} story;

static const char *type_name(wsh_type type, const char *own_name) {
    return own_name ? own_name : wsh_type_name(type);
}

// Sources

static void add_clause(wsh_text *reason) {
    if (reason->length) wsh_text_add(reason, "; ");
}

// "op_sel[0]=1", "src0_sel:WORD_1", or the bare name of an opcode's own field. The destination's `bit` comes
// after the sources', but the text lists only the sources that the opcode has.
static void name_selector(const wsh_valu_op *op, const char *selector, unsigned bit, unsigned low,
                          unsigned width, wsh_text *reason) {
    const bool one_bit = strcmp(selector, "op_sel") == 0 || strcmp(selector, "op_sel_hi") == 0;
    add_clause(reason);
    wsh_text_add(reason, selector);
    if (wsh_valu_has_field(op, src0_sel))
        wsh_text_printf(reason, width == 32 ? ":DWORD" : width == 8 ? ":BYTE_%u" : ":WORD_%u", low / width);
    else if (one_bit && width >= 16 && bit == WSH_VALU_SOURCES)
        wsh_text_printf(reason, "'s last entry, %u,", low != 0);
    else if (one_bit && width >= 16)
        wsh_text_printf(reason, "[%u]=%u", bit, low != 0);
}

static void explain_constant(const wsh_valu_op *op, unsigned source, const wsh_input *input,
                             wsh_text *reason) {
    const wsh_operand *operand = wsh_valu_source(op, source);
    add_clause(reason);
    wsh_text_add(reason, operand->kind == WSH_LITERAL ? "literal" : "inline constant");
    if (input->picked_by || input->low)
        wsh_text_printf(reason, " 0x%0*llx", operand->value >> 32 ? 16 : 8,
                        (unsigned long long)operand->value);
    else
        wsh_text_printf(reason, ", as %s", wsh_type_name(input->type));
}

static void explain_gather(const story *told, unsigned source, wsh_step *step, wsh_text *reason) {
    const unsigned lane = told->tracer->lane, from = told->op->gather.from[source][lane];
    const bool invalid = source == told->op->gather.dpp_source && told->invalid >> lane & 1;
    if (!invalid) step->lane = (int)from;
    if (from == WSH_NO_LANE)
        wsh_text_add(reason, "the DPP pattern gives this lane no source, so it reads 0");
    else if (invalid)
        wsh_text_printf(reason, "lane %u is off in EXEC, so it reads as 0", from);
    else
        wsh_text_printf(reason, "from lane %u", from);
}

static void explain_read(const story *told, unsigned source, unsigned half, unsigned part) {
    const wsh_valu_op *op = told->op;
    const wsh_input *input = &op->inputs[source][half];
    const wsh_operand *operand = wsh_valu_source(op, source);
    char name[WSH_MAX_SUBJECT], buffer[WSH_MAX_REASON];
    wsh_name_bits(&op->base, WSH_SRC0 + source, input->low, input->width, name);
    wsh_step step = wsh_value_step(WSH_STAGE_READ, part, name, type_name(input->type, input->type_name),
                                   told->record.inputs[source][half].picked);
    step.source = (int)source;

    wsh_text reason = wsh_text_in(buffer, sizeof buffer);
    if (op->gather.sources >> source & 1) explain_gather(told, source, &step, &reason);
    if (wsh_is_constant(operand)) explain_constant(op, source, input, &reason);
    if (input->picked_by) {
        name_selector(op, input->picked_by, source, input->low, input->width, &reason);
        wsh_text_printf(&reason, " picks %s",
                        !wsh_is_constant(operand) ? name
                        : input->low              ? "its high part"
                                                  : "its low part");
    }
    if (op->traits->mix) {
        add_clause(&reason);
        wsh_text_printf(&reason, "op_sel_hi[%u]=%u makes it %s", source, input->widen, step.type);
    }
    if (operand->tied) {
        add_clause(&reason);
        wsh_text_add(&reason, "the destination is also a source");
    }
    if (input->type == WSH_MASK) wsh_text_printf(&reason, "bit %u", told->tracer->lane);
    wsh_trace(told->tracer, step, "%s", buffer);
}

static wsh_step modification(unsigned source, unsigned part, const char *subject, wsh_type type,
                             uint64_t bits) {
    wsh_step step = wsh_value_step(WSH_STAGE_MODIFY, part, subject, wsh_type_name(type), bits);
    step.source = (int)source;
    return step;
}

// VOP3P sets abs and neg by lists of bits, whose names do not tell what they do.
static void explain_sign(const story *told, wsh_step step, const char *list) {
    if (wsh_valu_has_field(told->op, op_sel_hi))
        wsh_trace(told->tracer, step, "%s[%d]=1", list, step.source);
    else
        wsh_trace_step(told->tracer, step);
}

static void explain_source(const story *told, unsigned source, unsigned half, unsigned part) {
    const wsh_input *input = &told->op->inputs[source][half];
    const wsh_input_record *values = &told->record.inputs[source][half];
    const wsh_type type = input->type, signed_type = wsh_element_width(type) == 16 ? WSH_I16 : WSH_I32;
    explain_read(told, source, half, part);
    if (input->sext)
        wsh_trace_step(told->tracer, modification(source, part, "sext", signed_type, values->extended));
    if (input->abs) explain_sign(told, modification(source, part, "abs", type, values->absolute), "neg_hi");
    if (input->neg)
        explain_sign(told, modification(source, part, "neg", type, values->negated),
                     half ? "neg_hi" : "neg_lo");
    if (values->flushed != values->negated)
        wsh_trace(told->tracer, modification(source, part, "flush", type, values->flushed),
                  "%s flushes denormals", told->op->traits->flushes ? "this opcode always" : "MODE");
}

// An opcode such as a dot product takes a pair whole. Its halves are told apart only if they were touched.
static void explain_pair(const story *told, unsigned source) {
    const wsh_valu_op *op = told->op;
    const wsh_input *inputs = op->inputs[source];
    const wsh_input_record *values = told->record.inputs[source];
    bool touched = op->gather.sources >> source & 1;
    for (unsigned half = 0; half < 2; half++)
        touched |=
            inputs[half].low != half * inputs[half].width || values[half].flushed != values[half].picked;
    for (unsigned half = 0; half < 2 && touched; half++) explain_source(told, source, half, 0);

    char name[WSH_MAX_SUBJECT];
    wsh_name_bits(&op->base, WSH_SRC0 + source, 0, 64, name);
    wsh_step step =
        wsh_value_step(WSH_STAGE_READ, 0, name, wsh_type_name(wsh_valu_source(op, source)->type),
                       wsh_deposit(values[0].flushed, inputs[0].width, inputs[1].width, values[1].flushed));
    step.source = (int)source;
    wsh_trace(told->tracer, step, "%s", touched ? "those halves together" : "");
}

// A step holds 64 bits, so a wider source is read a register at a time, and then named without a value.
static void explain_wide_source(const story *told, unsigned source) {
    const wsh_valu_op *op = told->op;
    const wsh_reg reg = wsh_operand_reg(*wsh_valu_source(op, source));
    const char *type = type_name(WSH_B32, op->inputs[source][0].type_name);
    for (unsigned i = 0; i < reg.dwords; i++) {
        const wsh_use one = {{reg.file, WSH_REG_WHOLE, reg.index + i, 1}, type};
        wsh_step step =
            wsh_register_step(told->record.parts[0].wave, WSH_STAGE_READ, one, told->tracer->lane);
        step.source = (int)source;
        wsh_trace_step(told->tracer, step);
    }
    char name[WSH_MAX_SUBJECT];
    wsh_reg_name(op->rules.target, reg, name);
    wsh_step whole = wsh_step_new(WSH_STAGE_READ, 0, "%s", name);
    whole.source = (int)source;
    wsh_trace(told->tracer, whole, "all of those");
}

// Results

// Says what rounding did to a finite value, or returns null if it did nothing.
static const char *describe_rounding(const wsh_lane *lane, uint64_t result, const char **subject) {
    static const char *const directions[] = {"to nearest even", "up", "down", "toward zero", "at random"};
    const wsh_lane_rules *rules = lane->rules;
    if (!lane->rounded || !wsh_fp_is_finite(lane->unrounded)) return NULL;
    const wsh_fp_value rounded = wsh_fp_unpack(rules->result_format, result);
    if (wsh_fp_add(lane->unrounded, wsh_fp_negate(rounded), WSH_FP_NEAREST_EVEN).kind == WSH_FP_ZERO)
        return NULL;

    wsh_fp_rounding plain = {.direction = rules->rounding.direction};
    const bool differs = wsh_fp_round(rules->result_format, lane->unrounded, plain) != result;
    *subject = "round";
    if (differs && rounded.kind == WSH_FP_ZERO) {
        *subject = "flush";
        return "the result is a denormal, and those are flushed";
    }
    if (differs) return "MODE.FP16_OVFL turns an overflow into the largest value";
    return rounded.kind == WSH_FP_INFINITE ? "it overflows" : directions[plain.direction];
}

static const char *describe_nan(const wsh_lane *lane) {
    if (!lane->rounded || !wsh_fp_is_nan(lane->unrounded)) return "";
    if (lane->unrounded.kind == WSH_FP_SIGNALLING_NAN)
        return lane->rules->quiets ? "a signalling NaN comes out quiet"
                                   : "with MODE.IEEE off a signalling NaN passes unchanged";
    const wsh_fp_format *const *formats = lane->rules->source_formats;
    const uint64_t sources[] = {lane->a, lane->b, lane->c};
    for (unsigned source = 0; source < WSH_VALU_SOURCES; source++)
        if (formats[source] && wsh_fp_is_nan(wsh_fp_unpack(formats[source], sources[source]))) return "";
    return "an invalid operation gives the default NaN, which is negative";
}

static void add_remarks(const wsh_valu_op *op, const wsh_lane *lane, wsh_text *reason) {
    wsh_text_add(reason, lane->remark ? lane->remark : describe_nan(lane));
    if (op->formula->is_elementwise) {
        add_clause(reason);
        wsh_text_printf(reason, "for each of %u elements", op->formula->result.count);
    }
    if (op->formula->field != WSH_FIELD_COUNT) {
        add_clause(reason);
        wsh_text_printf(reason, "%s is 0x%x", wsh_field_name(op->formula->field),
                        wsh_inst_field(&op->base.inst, op->formula->field));
    }
}

// What the formula gives before the clamp bit saturates it.
static uint64_t wrapped_result(const wsh_valu_op *op, wsh_lane lane) {
    return wsh_formula_lanes[op->base.inst.variant->formula](&lane);
}

static void explain_arithmetic(const story *told, unsigned part) {
    const wsh_valu_op *op = told->op;
    const wsh_lane *lane = &told->record.parts[part];
    const char *formula = wsh_string(wsh_assignments[op->formula->first_assignment].text);
    const wsh_output_record *outputs = told->record.outputs;
    const bool whole_pair = op->output.pair && !wsh_valu_is_packed(op);
    const char *type =
        type_name(whole_pair ? op->base.operands[WSH_DST].type : op->output.type, op->output.type_name);
    uint64_t result = outputs[part].computed;
    if (whole_pair) result |= outputs[1].computed << wsh_element_width(op->output.type);
    wsh_step step =
        wsh_value_step(WSH_STAGE_COMPUTE, part, formula, wsh_valu_is_wide(op) ? NULL : type, result);
    const bool may_saturate = op->traits->saturates && op->rules.clamp && !wsh_valu_is_wide(op);
    const uint64_t wrapped = may_saturate ? wrapped_result(op, *lane) : result;
    step.bits = wrapped;

    const char *subject = NULL;
    const char *rounding =
        whole_pair || wsh_valu_is_wide(op) ? NULL : describe_rounding(lane, result, &subject);
    const uint64_t closest = rounding ? wsh_fp_round(&wsh_fp_f64, lane->unrounded, WSH_FP_NEAREST) : 0;
    if (rounding && wsh_fp_classify(&wsh_fp_f64, closest) == WSH_FP_NORMAL) {
        step.type = wsh_type_name(WSH_F64);
        step.bits = closest;
    }
    char buffer[WSH_MAX_REASON];
    wsh_text reason = wsh_text_in(buffer, sizeof buffer);
    add_remarks(op, lane, &reason);
    wsh_trace(told->tracer, step, "%s", buffer);
    if (rounding)
        wsh_trace(told->tracer, wsh_value_step(WSH_STAGE_FINISH, part, subject, type, result), "%s",
                  rounding);
    if (wrapped != result)
        wsh_trace(told->tracer, wsh_value_step(WSH_STAGE_FINISH, part, "clamp", type, result),
                  "the result saturates instead of wrapping");
}

static void explain_modifiers(const story *told, unsigned half, unsigned part) {
    const wsh_output *output = &told->op->output;
    const wsh_output_record *values = &told->record.outputs[half];
    const char *type = wsh_type_name(output->type);
    if (output->omod) {
        wsh_trace(told->tracer,
                  wsh_value_step(WSH_STAGE_FINISH, part, output->omod_name, type, values->scaled), "%s",
                  values->computed && !values->scaled ? "omod turns -0 and denormals into +0"
                                                      : "omod acts on the rounded result");
    }
    if (output->clamps) {
        const char *reason = "to [0, 1]";
        if (wsh_fp_is_nan(wsh_fp_unpack(told->op->rules.result_format, values->scaled)))
            reason = output->clamps_nan ? "a NaN becomes 0" : "with MODE.DX10_CLAMP off a NaN passes";
        wsh_trace(told->tracer, wsh_value_step(WSH_STAGE_FINISH, part, "clamp", type, values->clamped), "%s",
                  reason);
    }
}

static void explain_mask(const story *told, wsh_role role, bool bit) {
    const wsh_valu_op *op = told->op;
    const wsh_operand *operand = &op->base.operands[role];
    const char *type = wsh_type_name(WSH_MASK);
    char name[WSH_MAX_SUBJECT];
    if (operand->kind == WSH_SCALAR) {
        wsh_name_bits(&op->base, role, 0, 1, name);
        wsh_trace(told->tracer, wsh_value_step(WSH_STAGE_WRITE, 0, name, type, bit), "bit %u",
                  told->tracer->lane);
    }
    if (role == WSH_DST && op->base.implicit & WSH_WRITES_EXEC)
        wsh_trace(told->tracer, wsh_value_step(WSH_STAGE_WRITE, 0, "exec", type, bit), "bit %u",
                  told->tracer->lane);
}

static void explain_words(const story *told) {
    wsh_reg reg = wsh_operand_reg(told->op->base.operands[WSH_DST]);
    const char *type = type_name(WSH_B32, told->op->output.type_name);
    char name[WSH_MAX_REG_NAME];
    for (unsigned i = 0; i < reg.dwords; i++) {
        wsh_reg_name(told->op->rules.target, (wsh_reg){reg.file, WSH_REG_WHOLE, reg.index + i, 1}, name);
        wsh_trace_step(told->tracer, wsh_value_step(WSH_STAGE_WRITE, 0, name, type, told->record.words[i]));
    }
}

static void explain_write(const story *told, unsigned half, unsigned part) {
    static const char *const rests[] = {"kept", "cleared", "filled with the sign above and zeros below"};
    const wsh_valu_op *op = told->op;
    const wsh_output *output = &op->output;
    const unsigned width = output->width / (output->pair ? 2 : 1), low = output->low + half * width;
    char name[WSH_MAX_SUBJECT], buffer[WSH_MAX_REASON];
    wsh_name_bits(&op->base, WSH_DST, low, width, name);

    wsh_text reason = wsh_text_in(buffer, sizeof buffer);
    if (output->picked_by && output->width < 32) {
        name_selector(op, output->picked_by, WSH_VALU_SOURCES, output->low, output->width, &reason);
        wsh_text_printf(&reason, " picks %s", name);
    }
    if (output->width < 32) {
        add_clause(&reason);
        wsh_text_printf(&reason, "the other %s %s", output->width == 16 ? "half is" : "bits are",
                        rests[output->rest]);
    }
    const uint64_t bits = told->record.outputs[half].clamped & wsh_ones(width);
    wsh_trace(told->tracer,
              wsh_value_step(WSH_STAGE_WRITE, part, name, type_name(output->type, output->type_name), bits),
              "%s", buffer);
}

// The whole

static void explain_part(const story *told, unsigned part) {
    const wsh_valu_op *op = told->op;
    const bool packed = wsh_valu_is_packed(op);
    for (unsigned source = 0; source < WSH_VALU_SOURCES; source++) {
        if (!packed && wsh_valu_is_pair(op, source))
            explain_pair(told, source);
        else if (wsh_operand_reg(*wsh_valu_source(op, source)).dwords > 2)
            explain_wide_source(told, source);
        else if (op->inputs[source][part].width)
            explain_source(told, source, part, part);
    }
    explain_arithmetic(told, part);
    if (op->output.type == WSH_MASK) {
        explain_mask(told, WSH_DST, told->record.words[0]);
    } else if (wsh_valu_is_wide(op)) {
        explain_words(told);
    } else {
        for (unsigned half = 0; half <= op->output.pair; half++) {
            if (packed && half != part) continue;
            explain_modifiers(told, half, part);
            explain_write(told, half, part);
        }
    }
    explain_mask(told, WSH_DST2, told->record.parts[0].carry);
}

static void explain_idle(const wsh_wave *wave, const story *told) {
    const wsh_valu_op *op = told->op;
    const unsigned lane = told->tracer->lane;
    const char *why = "row_mask or bank_mask leaves it out";
    if (!(told->exec >> lane & 1))
        why = "it is off in EXEC";
    else if (op->gather.enabled >> lane & 1)
        why = "DPP gives it no valid source and bound_ctrl is clear";

    const bool mask = op->output.type == WSH_MASK;
    const wsh_operand *destination = &op->base.operands[WSH_DST];
    char name[WSH_MAX_SUBJECT] = "exec";
    if (destination->kind != WSH_ABSENT) wsh_name_bits(&op->base, WSH_DST, 0, 64, name);
    const uint64_t bits = mask ? 0 : wsh_read_operand(wave, destination, lane);
    const wsh_type type = mask ? WSH_MASK : op->output.width < 32 ? WSH_B32 : destination->type;
    wsh_trace(
        told->tracer,
        wsh_value_step(WSH_STAGE_WRITE, 0, name, destination->dwords > 2 ? NULL : wsh_type_name(type), bits),
        "lane %u %s: %s", lane, mask ? "gets 0" : "is not written", why);
    explain_mask(told, WSH_DST2, false);
}

wsh_flow wsh_valu_explain(wsh_wave *wave, const wsh_op *base, const wsh_tracer *tracer) {
    const wsh_valu_op *op = (const wsh_valu_op *)base;
    if (op->whole) return op->whole->run(wave, op, tracer);

    story told = {.op = op, .tracer = tracer, .exec = wsh_valu_is_uniform(op) ? UINT64_MAX : wsh_exec(wave)};
    told.invalid = wsh_dpp_invalid_lanes(op, told.exec);
    if (wsh_valu_active_lanes(op, told.exec, told.invalid) >> tracer->lane & 1) {
        wsh_valu_run_lane(wave, op, tracer->lane, told.invalid, &told.record);
        for (unsigned part = 0; part < wsh_valu_parts(op); part++) explain_part(&told, part);
    } else {
        explain_idle(wave, &told);
    }
    wsh_valu_warn(wave, op, tracer);
    return wsh_valu_run_reference(wave, base);
}
