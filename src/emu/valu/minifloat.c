// Planning the conversions to and from the floats of 8 bits and fewer (CDNA4 7.3, CDNA5 7.6): which bits hold
// them, and how they round.
#include "emu/valu/minifloat.h"

#include "fp/number.h"

static bool is_e5m3(const wsh_valu_op *op) { return op->rules.clamp && op->traits->clamp_is_e5m3; }

const wsh_fp_format *wsh_valu_format(const wsh_valu_op *op, wsh_number_type type) {
    static const wsh_fp_format *const everywhere[] = {
        [WSH_AS_f64] = &wsh_fp_f64,   [WSH_AS_f32] = &wsh_fp_f32, [WSH_AS_f16] = &wsh_fp_f16,
        [WSH_AS_bf16] = &wsh_fp_bf16, [WSH_AS_fp6] = &wsh_fp_fp6, [WSH_AS_bf6] = &wsh_fp_bf6,
        [WSH_AS_fp4] = &wsh_fp_fp4};
    if (type == WSH_AS_bf8) return wsh_target_bf8(op->rules.target);
    if (type != WSH_AS_fp8) return everywhere[type];
    return is_e5m3(op) ? &wsh_fp_e5m3 : wsh_target_fp8(op->rules.target);
}

static const char *name_of(const wsh_valu_op *op, wsh_contents contents) {
    if (!is_e5m3(op) || contents.type != WSH_AS_fp8) return wsh_string(contents.name);
    return contents.count == 1 ? "e5m3" : "e5m3x2";
}

// The type of one register full of values. Those of 6 bits straddle registers, and have none.
static const char *register_type(wsh_contents contents) {
    static const char *const names[] = {[WSH_AS_f32] = "f32",     [WSH_AS_f16] = "f16x2",
                                        [WSH_AS_bf16] = "bf16x2", [WSH_AS_fp8] = "fp8x4",
                                        [WSH_AS_bf8] = "bf8x4",   [WSH_AS_fp4] = "fp4x8"};
    return names[contents.type];
}

// `explain` shows an operand of more than 64 bits a register at a time.
static const char *name_of_many(wsh_contents contents) {
    return wsh_contents_width(contents) > 64 ? register_type(contents) : wsh_string(contents.name);
}

// CDNA4 allows only SDWA's byte selects for one value, and its word selects for two. Its entries for these
// opcodes say what the others do.
static unsigned sdwa_low_bit(uint32_t select, unsigned source_bits) {
    if (source_bits == 8) return select < WSH_SDWA_WORD_0 ? 8 * select : 0;
    return select % 4 == WSH_SDWA_WORD_1 % 4 ? 16 : 0;
}

// The low bits of op_sel pick the byte or the half that small values come from. Without a scale, a byte's two
// are the other way round.
static void pick_source(wsh_valu_op *op) {
    const wsh_contents values = op->formula->sources[0];
    const unsigned bits = wsh_contents_width(values), op_sel = wsh_valu_field(op, op_sel);
    if (!wsh_holds_small_floats(values) || bits > 16) return;
    const unsigned byte = op->formula->sources[1].count ? op_sel & 3 : (op_sel & 1) << 1 | (op_sel >> 1 & 1);
    const unsigned selected = bits == 8 ? 8 * byte : 16 * (op_sel & 1);
    const wsh_input planned = op->inputs[0][0]; // the name of a half may have chosen already
    unsigned low = selected ? selected : planned.low;
    if (wsh_valu_has_field(op, src0_sel)) low = sdwa_low_bit(wsh_valu_field(op, src0_sel), bits);
    wsh_valu_pick_source(op, 0, low, bits, name_of(op, values), selected ? "op_sel" : planned.picked_by);
}

// Its high bits pick the byte or the half that the result goes to.
static void pick_result(wsh_valu_op *op) {
    const unsigned bits = wsh_contents_width(op->formula->result);
    const bool high = wsh_valu_selects_high_result(op) || op->base.operands[WSH_DST].high;
    if (bits > 16) return;
    op->output = (wsh_output){.type = WSH_B32,
                              .low = bits == 8 ? 8 * (wsh_valu_field(op, op_sel) >> 2) : 16 * high,
                              .width = bits,
                              .rest = WSH_REST_KEPT,
                              .picked_by = "op_sel",
                              .type_name = name_of(op, op->formula->result)};
    op->rules.result_format = NULL;
}

// CDNA4 7.3: MODE.FP16_OVFL covers the 8-bit formats too. The smaller ones have nothing but finite values.
static wsh_fp_rounding rounding_of(const wsh_valu_op *op) {
    const wsh_target *target = op->rules.target;
    const wsh_contents result = op->formula->result;
    if (!wsh_holds_small_floats(result)) return wsh_valu_rounding(op, wsh_valu_format(op, result.type));
    if (result.bits != 8 || !wsh_mode_saturates(target, op->base.context.mode)) return WSH_FP_NEAREST;
    return (wsh_fp_rounding){.overflow = wsh_has(target, fp8_saturates_infinity) ? WSH_FP_SATURATE_ALL
                                                                                 : WSH_FP_SATURATE_FINITE};
}

// Sixteen lanes hold the scales for the whole wave, and bit 0 of scale_sel says which.
static void gather_scales(wsh_valu_op *op) {
    wsh_valu_gather(op, 1);
    for (unsigned lane = 0; lane < op->rules.lanes; lane++)
        op->gather.from[1][lane] = lane % WSH_ROW + (op->rules.control & 1) * WSH_ROW;
}

void wsh_plan_minifloats(wsh_valu_op *op) {
    const wsh_formula *formula = op->formula;
    op->rules.rounding = rounding_of(op);
    for (unsigned source = 0; source < WSH_VALU_SOURCES; source++) {
        const wsh_contents values = formula->sources[source];
        if (values.count <= 2) continue;
        const wsh_fp_format *format = wsh_valu_format(op, values.type);
        op->inputs[source][0].type_name = name_of_many(values);
        if (!wsh_holds_small_floats(values) && wsh_valu_flushes_source(op, source, format))
            op->inputs[source][0].flushes_elements = format;
    }
    if (formula->result.count > 2) op->output.type_name = name_of_many(formula->result);
    if (op->traits->scale_sel) gather_scales(op);
    pick_source(op);
    pick_result(op);
}

const char *wsh_minifloat_destination_type(const wsh_valu_op *op) {
    const wsh_contents result = op->formula->result;
    if (!register_type(result)) return NULL;
    if (result.count > 2) return wsh_string(result.name);
    if (!wsh_holds_small_floats(result)) return NULL;
    return is_e5m3(op) ? "e5m3x4" : register_type(result);
}
