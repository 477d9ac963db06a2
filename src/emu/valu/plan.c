// Making the plan: what the operand types, the modifier fields, MODE and the generation ask of each source
// and of the result. docs/modifiers.md and docs/accuracy.md give the rules and their sources.
#include "emu/valu/plan.h"

// MODE

// It has no fields for bf16, which keeps denormals and rounds to nearest even (CDNA5 7.7).
static bool obeys_mode(const wsh_valu_op *op, const wsh_fp_format *format) {
    return format != &wsh_fp_bf16 || op->traits->flushes_bf16;
}

static wsh_fp_direction direction(const wsh_valu_op *op, const wsh_fp_format *format) {
    if (op->traits->rounds_toward_zero) return WSH_FP_TOWARD_ZERO;
    if (op->traits->rounds_to_nearest || format == &wsh_fp_bf16) return WSH_FP_NEAREST_EVEN;
    return wsh_mode_direction(op->base.context.mode, op->traits->rounds_as_f32 ? &wsh_fp_f32 : format);
}

bool wsh_valu_flushes_source(const wsh_valu_op *op, unsigned source, const wsh_fp_format *format) {
    const wsh_traits *traits = op->traits;
    if (!format || traits->keeps_source_denormals || (traits->keeps_factor_denormals && source < 2) ||
        (traits->keeps_quotient && source == 0) ||
        (traits->keeps_half_denormals && wsh_fp_width(format) == 16))
        return false;
    return traits->flushes ||
           (obeys_mode(op, format) && wsh_mode_flushes_sources(op->base.context.mode, format));
}

static bool asks_to_flush_results(const wsh_valu_op *op, const wsh_fp_format *format) {
    return op->traits->flushes ||
           (obeys_mode(op, format) && wsh_mode_flushes_results(op->base.context.mode, format));
}

// gfx12 dropped MODE.IEEE and MODE.DX10_CLAMP, and treats NaNs as if both were set.
static bool nan_switch(const wsh_valu_op *op, unsigned bit) {
    return !wsh_has(op->rules.target, mode_ieee) || op->base.context.mode >> bit & 1;
}

wsh_fp_rounding wsh_valu_rounding(const wsh_valu_op *op, const wsh_fp_format *format) {
    const wsh_target *target = op->rules.target;
    const bool can_saturate =
        format == &wsh_fp_f16 || (format == &wsh_fp_bf16 && wsh_has(target, bf16_obeys_fp16_ovfl));
    const bool saturates = can_saturate && wsh_mode_saturates(target, op->base.context.mode);
    return (wsh_fp_rounding){.direction = direction(op, format),
                             .overflow = saturates ? WSH_FP_SATURATE_FINITE : WSH_FP_OVERFLOW,
                             .flush = !op->traits->keeps_result_denormals &&
                                      (op->output.omod || asks_to_flush_results(op, format))};
}

// Sources

static void set_source_type(wsh_valu_op *op, unsigned source, wsh_input *input, wsh_type type) {
    input->type = wsh_element_of(type);
    input->flush = wsh_valu_flushes_source(op, source, wsh_element_format(type));
    op->rules.source_formats[source] = wsh_element_format(type);
}

void wsh_valu_pick_source(wsh_valu_op *op, unsigned source, unsigned low, unsigned width,
                          const char *type_name, const char *field) {
    wsh_input *input = &op->inputs[source][0];
    if (type_name) set_source_type(op, source, input, WSH_B32);
    input->low = low;
    input->width = width;
    input->picked_by = field;
    input->type_name = type_name;
    op->inputs[source][1] = (wsh_input){0};
}

// The manuals define these for floats alone. RDNA2 was seen to apply them to the top bit of an integer, and
// LLVM folds a float's negation into a packed integer opcode. Dot products have other uses for the bits.
static void set_signs(wsh_valu_op *op, wsh_input *input, bool abs, bool neg) {
    const bool is_defined = wsh_element_format(input->type) || op->traits->float_signs;
    const bool is_dot = wsh_valu_has_field(op, op_sel_hi) && !wsh_valu_is_packed(op);
    if (!is_defined && (is_dot || !op->formula)) return;
    input->abs = abs;
    input->neg = neg;
    if (!is_defined && (abs || neg))
        wsh_assume(&op->base, "abs and neg act on an integer's top bit; the manuals define them for floats");
}

// An operand shows only the modifiers that its syntax has, so these read the fields too.
static bool has_abs(const wsh_valu_op *op, unsigned source) {
    const unsigned bits =
        wsh_valu_field(op, abs) | wsh_valu_field(op, src0_abs) | wsh_valu_field(op, src1_abs) << 1;
    return wsh_valu_source(op, source)->abs || bits >> source & 1;
}

static bool has_neg(const wsh_valu_op *op, unsigned source) {
    const unsigned bits =
        wsh_valu_field(op, neg) | wsh_valu_field(op, src0_neg) | wsh_valu_field(op, src1_neg) << 1;
    return wsh_valu_source(op, source)->neg || bits >> source & 1;
}

static wsh_bit_range sdwa_bits(wsh_valu_op *op, unsigned select) {
    if (select > WSH_SDWA_DWORD) wsh_not_emulated(&op->base, "an SDWA select has a reserved value");
    if (select < WSH_SDWA_WORD_0) return (wsh_bit_range){8 * select, 8};
    return select < WSH_SDWA_DWORD ? (wsh_bit_range){16 * (select - WSH_SDWA_WORD_0), 16}
                                   : (wsh_bit_range){0, 32};
}

static void plan_sdwa_source(wsh_valu_op *op, unsigned source, wsh_input *input) {
    const wsh_field_id select = source == 0 ? WSH_FIELD_src0_sel : WSH_FIELD_src1_sel;
    if (source > 1 || !wsh_inst_has_field(&op->base.inst, select)) return;
    const wsh_bit_range bits = sdwa_bits(op, wsh_inst_field(&op->base.inst, select));
    input->low = bits.low;
    input->sext = wsh_valu_source(op, source)->sext && bits.width < input->width;
    input->width = WSH_MIN(bits.width, input->width);
    if (bits.width < 32) input->picked_by = source == 0 ? "src0_sel" : "src1_sel";
}

static void plan_single_source(wsh_valu_op *op, unsigned source) {
    const wsh_operand *operand = wsh_valu_source(op, source);
    wsh_input *input = &op->inputs[source][0];
    set_source_type(op, source, input, operand->type);
    input->width = wsh_element_width(operand->type);
    if (operand->high) {
        input->low = 16;
        if (wsh_valu_field(op, op_sel) >> source & 1) input->picked_by = "op_sel";
    }
    plan_sdwa_source(op, source, input);
    if (operand->type != WSH_MASK) set_signs(op, input, has_abs(op, source), has_neg(op, source));
}

static void plan_pair_source(wsh_valu_op *op, unsigned source) {
    const wsh_operand *operand = wsh_valu_source(op, source);
    const unsigned width = wsh_element_width(operand->type);
    const bool selects = wsh_valu_has_field(op, op_sel_hi);
    const unsigned highs[] = {wsh_valu_field(op, op_sel), wsh_valu_field(op, op_sel_hi)};
    const unsigned negations[] = {wsh_valu_field(op, neg), wsh_valu_field(op, neg_hi)};
    const bool replicated =
        width == 32 && !wsh_is_vector(operand) && wsh_has(op->rules.target, packed_f32_replicates_scalars);
    for (unsigned half = 0; half < 2; half++) {
        wsh_input *input = &op->inputs[source][half];
        set_source_type(op, source, input, operand->type);
        input->width = width;
        input->low = replicated ? 0 : half * width;
        if (selects && !replicated) {
            input->low = (highs[half] >> source & 1) * width;
            input->picked_by = half ? "op_sel_hi" : "op_sel";
        }
        bool packed_neg = selects && negations[half] >> source & 1;
        set_signs(op, input, operand->abs, operand->neg || packed_neg);
    }
}

// RDNA4 7.7: op_sel_hi chooses between 16 and 32 bits, op_sel the half, and neg_hi stands for abs.
static void plan_mixed_source(wsh_valu_op *op, unsigned source) {
    wsh_operand *operand = &op->base.operands[WSH_SRC0 + source];
    wsh_input *input = &op->inputs[source][0];
    input->widen = wsh_valu_field(op, op_sel_hi) >> source & 1;
    if (input->widen) {
        input->low = 16 * (wsh_valu_field(op, op_sel) >> source & 1);
        input->picked_by = "op_sel";
        operand->high = input->low && wsh_is_vector(operand);
    } else {
        operand->type = WSH_F32;
        if (operand->kind == WSH_INLINE_CONSTANT)
            operand->value = wsh_inline_constant(operand->index, WSH_F32);
    }
    set_source_type(op, source, input, operand->type);
    op->rules.source_formats[source] = &wsh_fp_f32;
    input->width = wsh_element_width(operand->type);
    set_signs(op, input, wsh_valu_field(op, neg_hi) >> source & 1, wsh_valu_field(op, neg) >> source & 1);
}

static bool is_put_together_from_halves(const wsh_valu_op *op, unsigned source) {
    const bool selects = (wsh_valu_field(op, op_sel) & 3) != 0 || (wsh_valu_field(op, op_sel_hi) & 3) != 3;
    const bool is_whole =
        op->traits->constants_whole && wsh_valu_source(op, source)->kind == WSH_INLINE_CONSTANT;
    return op->traits->selects_halves && selects && source < 2 && !is_whole;
}

static void plan_source(wsh_valu_op *op, unsigned source) {
    wsh_operand *operand = &op->base.operands[WSH_SRC0 + source];
    if (operand->kind == WSH_ABSENT) return;
    if (is_put_together_from_halves(op, source)) operand->type = WSH_U16X2;
    if (operand->type == WSH_MASK && wsh_is_vector(operand))
        wsh_not_emulated(&op->base, "a mask has to be a scalar");
    else if (op->traits->mix)
        plan_mixed_source(op, source);
    else if (wsh_is_pair(operand->type))
        plan_pair_source(op, source);
    else
        plan_single_source(op, source);
}

// The syntax may go by another type than the formula does: the power of v_ldexp_f16 reads a constant as an
// f16, and v_pk_mov_b32 takes one dword of each pair.
static void follow_formula(wsh_valu_op *op, unsigned source) {
    const wsh_contents contents = op->formula->sources[source];
    if (contents.count != 1 || op->formula->is_packed || wsh_holds_floats(contents)) return;
    op->inputs[source][1] = (wsh_input){0};
    if (op->rules.source_formats[source])
        set_source_type(op, source, &op->inputs[source][0],
                        contents.type == WSH_AS_signed ? WSH_I16 : WSH_U16);
}

void wsh_valu_gather(wsh_valu_op *op, unsigned source) {
    op->gather.sources |= 1 << source;
    op->gather.fetches_inactive = true;
    op->gather.enabled = UINT64_MAX;
}

// VINTERP: each pixel of a quad holds one of the parameters P0, P10 and P20 (RDNA4 12.3).
static void gather_in_quads(wsh_valu_op *op, unsigned source, unsigned position) {
    wsh_valu_gather(op, source);
    for (unsigned lane = 0; lane < op->rules.lanes; lane++)
        op->gather.from[source][lane] = lane / 4 * 4 + position;
}

static void plan_sources(wsh_valu_op *op) {
    const wsh_traits *traits = op->traits;
    for (unsigned source = 0; source < WSH_VALU_SOURCES; source++) {
        plan_source(op, source);
        if (op->formula) follow_formula(op, source);
    }
    if (traits->selects_count && wsh_valu_field(op, op_sel) >> 2 & 1)
        wsh_valu_pick_source(op, 2, 16, 16, NULL, "op_sel");
    if (traits->abs_addend) op->inputs[2][0].abs = wsh_valu_field(op, neg_hi) >> 2 & 1;
    if (traits->plain_addend) op->inputs[2][0].neg = false;
    for (unsigned source = 0; source < 2 && traits->abs_negates_high; source++) {
        wsh_input *halves = op->inputs[source];
        halves[1].neg = halves[1].abs;
        halves[0].abs = halves[1].abs = op->base.operands[WSH_SRC0 + source].abs = false;
    }
    if (traits->interpolates_p10 || traits->interpolates_p2)
        gather_in_quads(op, 0, traits->interpolates_p10 ? 1 : 2);
    if (traits->interpolates_p10) gather_in_quads(op, 2, 0);
}

// The result

static void plan_sdwa_result(wsh_valu_op *op) {
    static const wsh_rest by_dst_unused[] = {WSH_REST_CLEARED, WSH_REST_SIGN_EXTENDED, WSH_REST_KEPT};
    unsigned unused = wsh_valu_field(op, dst_unused);
    wsh_bit_range bits = sdwa_bits(op, wsh_valu_field(op, dst_sel));
    op->output.low = bits.low;
    op->output.width = bits.width;
    op->output.picked_by = "dst_sel";
    if (unused < WSH_COUNT(by_dst_unused))
        op->output.rest = by_dst_unused[unused];
    else
        wsh_not_emulated(&op->base, "dst_unused has a reserved value");
}

static void plan_placement(wsh_valu_op *op) {
    wsh_operand *destination = &op->base.operands[WSH_DST];
    if (op->traits->selects_high) destination->high = wsh_valu_selects_high_result(op);
    destination->high |= op->traits->writes_high;
    wsh_type type = destination->kind == WSH_ABSENT ? WSH_MASK : destination->type;
    wsh_output *output = &op->output;
    output->type = wsh_element_of(type);
    output->pair = wsh_is_pair(type);
    output->width = wsh_element_width(type) * (output->pair ? 2 : 1);
    op->rules.result_format = wsh_element_format(type);
    if (type != WSH_MASK && output->width <= 32 && wsh_valu_has_field(op, dst_sel)) {
        plan_sdwa_result(op);
    } else if (op->traits->whole_result && !destination->high) {
        output->type = WSH_B32;
        output->width = 32;
    } else if (output->width == 16) {
        output->low = destination->high ? 16 : 0;
        output->rest = destination->high || op->traits->keeps_high ? WSH_REST_KEPT : WSH_REST_CLEARED;
        if (destination->high && wsh_valu_has_field(op, op_sel) && !op->traits->writes_high)
            output->picked_by = "op_sel";
    }
}

// RDNA3 and RDNA4 7.2.3.1.
static const char *omod_obstacle(const wsh_valu_op *op) {
    const wsh_fp_format *format = op->rules.result_format;
    if (!format) return "the result is not a float";
    if (op->output.pair || op->traits->ignores_omod) return "this opcode has no output modifier";
    if (wsh_has(op->rules.target, omod_in_any_mode)) return NULL;
    bool ieee = nan_switch(op, WSH_MODE_IEEE), keeps = !asks_to_flush_results(op, format);
    if (ieee && keeps) return "MODE.IEEE is on and denormal results are kept";
    if (ieee) return "MODE.IEEE is on";
    return keeps ? "denormal results are kept" : NULL;
}

static void plan_omod(wsh_valu_op *op) {
    static const struct {
        const char *name;
        int8_t power;
    } omods[] = {[1] = {"mul:2", 1}, [2] = {"mul:4", 2}, [3] = {"div:2", -1}};
    const unsigned omod = wsh_valu_field(op, omod);
    if (!omod) return;
    op->output.omod_name = omods[omod].name;
    op->output.omod_ignored = omod_obstacle(op);
    if (!op->output.omod_ignored) op->output.omod = omods[omod].power;
}

static void plan_rounding(wsh_valu_op *op) {
    wsh_output *output = &op->output;
    const wsh_fp_format *format = op->rules.result_format;
    op->rules.rounding.direction = direction(op, op->rules.source_formats[0]);
    if (!format) return;
    op->rules.rounding = wsh_valu_rounding(op, format);
    output->clamps = op->rules.clamp && !op->traits->ignores_clamp;
    output->clamps_nan = nan_switch(op, WSH_MODE_DX10_CLAMP);
}

// The whole

// RDNA2 6.2.5 lists the 16-bit opcodes that may have op_sel, and says nothing of what it does in the others.
static void note_unused_selects(wsh_valu_op *op) {
    const unsigned selects = wsh_valu_field(op, op_sel);
    if (!selects || op->traits->picks_bytes) return;
    bool ignores_one = wsh_valu_selects_high_result(op) && op->output.width == 16 && !op->output.picked_by;
    for (unsigned source = 0; source < WSH_VALU_SOURCES; source++) {
        const wsh_input *input = &op->inputs[source][0];
        ignores_one |= selects >> source & 1 && input->width == 16 && !input->picked_by;
    }
    if (ignores_one) wsh_assume(&op->base, "op_sel is ignored; the manual does not allow it for this opcode");
}

void wsh_valu_plan_swap(wsh_valu_op *op) {
    op->base.implicit |= WSH_READS_DST;
    op->base.operands[WSH_SRC0] = op->base.operands[WSH_DST2];
    if (op->base.operands[WSH_DST2].kind != WSH_VGPR) wsh_not_emulated(&op->base, "it can swap only VGPRs");
}

static void plan_implicit_registers(wsh_valu_op *op) {
    const wsh_operand *destination = &op->base.operands[WSH_DST];
    bool names_exec = destination->kind == WSH_SCALAR && destination->index == WSH_SLOT_EXEC;
    bool uniform = !op->whole && wsh_valu_is_uniform(op);
    if (!uniform) op->base.implicit |= WSH_READS_EXEC;
    if (op->traits->reads_vcc) op->base.implicit |= WSH_READS_VCC;
    if (op->traits->sets_exec && !names_exec) op->base.implicit |= WSH_WRITES_EXEC;
}

static void choose_formula(wsh_valu_op *op) {
    const unsigned plain = op->base.inst.variant->formula, saturating = wsh_formulas[plain].with_clamp;
    const unsigned number = op->rules.clamp && saturating ? saturating : plain;
    const wsh_formula *formula = op->formula = &wsh_formulas[number];
    op->lane = wsh_formula_lanes[number];
    if (formula->field != WSH_FIELD_COUNT) op->rules.control = wsh_inst_field(&op->base.inst, formula->field);
}

void wsh_valu_plan(wsh_valu_op *op, const wsh_wave_opcode *whole) {
    const wsh_target *target = op->base.inst.target;
    op->whole = whole;
    op->traits = wsh_traits_of(op->base.inst.variant);
    op->rules =
        (wsh_lane_rules){.target = target, .lanes = target->wave_size, .control = whole ? whole->control : 0};
    op->rules.quiets = op->traits->quiets || nan_switch(op, WSH_MODE_IEEE);
    op->rules.clamp = wsh_valu_field(op, clamp);
    if (!whole) choose_formula(op);

    plan_sources(op);
    plan_placement(op);
    plan_omod(op);
    plan_rounding(op);
    plan_implicit_registers(op);
}

void wsh_valu_close_plan(wsh_valu_op *op) {
    const wsh_gather *gather = &op->gather;
    const uint64_t unwritten = ~gather->enabled | (gather->invalid_reads_zero ? 0 : gather->sourceless);
    if (gather->sources && unwritten & wsh_ones(op->rules.lanes)) op->base.implicit |= WSH_KEEPS_LANES;
    note_unused_selects(op);
    if (op->formula && !op->gather.sources && !wsh_formula_reads(op->formula, lane) &&
        !wsh_valu_is_uniform(op))
        op->base.implicit |= WSH_LANEWISE;
}
