// The circumstances that a note can name after `when`.
#include "emu/notes.h"

#include "emu/valu/primitives/transcendental.h"
#include "emu/valu/reference.h"

#include <math.h>

#define FIELD(op, name) wsh_inst_field(&(op)->inst, WSH_FIELD_##name)

// RDNA3 7.5.1 and RDNA4 7.7 have "use FP32 inline" in a table, which may be about the addend alone.
static bool has_inline_factor(const wsh_op *op) {
    for (const wsh_operand *factor = &op->operands[WSH_SRC0]; factor <= &op->operands[WSH_SRC1]; factor++)
        if (factor->kind == WSH_INLINE_CONSTANT &&
            wsh_inline_constant(factor->index, WSH_F32) != factor->value)
            return true;
    return false;
}

static bool flushes(uint32_t mode, const wsh_fp_format *format) {
    return wsh_mode_flushes_sources(mode, format) || wsh_mode_flushes_results(mode, format);
}

static bool has_unusual_mode(const wsh_op *op) {
    const uint32_t mode = op->context.mode;
    return wsh_mode_direction(mode, &wsh_fp_f32) != WSH_FP_NEAREST_EVEN || flushes(mode, &wsh_fp_f32) ||
           (op->operands[WSH_SRC0].type == WSH_F16X2 && wsh_mode_flushes_sources(mode, &wsh_fp_f16));
}

// Those that the instruction and MODE decide. The others may hold.
static bool may_hold(wsh_circumstance when, const wsh_op *op) {
    switch (when) {
    case WSH_WHEN_clamp: return FIELD(op, clamp);
    case WSH_WHEN_omod: return ((const wsh_valu_op *)op)->output.omod;
    case WSH_WHEN_op_sel: return FIELD(op, op_sel);
    case WSH_WHEN_selects: return (FIELD(op, op_sel) & 3) != 0 || (FIELD(op, op_sel_hi) & 3) != 3;
    case WSH_WHEN_addend_neg_hi: return FIELD(op, neg_hi) >> 2 & 1;
    case WSH_WHEN_reserved_scale_sel: return FIELD(op, op_sel) >= 12;
    case WSH_WHEN_sdwa: return wsh_inst_has_field(&op->inst, WSH_FIELD_src0_sel);
    case WSH_WHEN_inline_factor: return has_inline_factor(op);
    case WSH_WHEN_flushing:
        return flushes(op->context.mode, &wsh_fp_f32) || flushes(op->context.mode, &wsh_fp_f16);
    case WSH_WHEN_unusual_mode: return has_unusual_mode(op);
    default: return true;
    }
}

static bool is_tie(const wsh_wave *wave, const wsh_op *op) {
    return (uint32_t)wsh_read_operand(wave, &op->operands[WSH_SRC0], 0) ==
           (uint32_t)wsh_read_operand(wave, &op->operands[WSH_SRC1], 0);
}

static bool has_odd_m0(const wsh_wave *wave, WSH_UNUSED const wsh_op *op) {
    return wave->scalars[WSH_SLOT_M0] & 1;
}

bool wsh_has_idle_lanes(const wsh_wave *wave, WSH_UNUSED const wsh_op *op) {
    return wsh_exec(wave) != wsh_ones(wave->lanes);
}

static bool met_nan(const wsh_lane *lane) { return lane->met_nan; }
static bool meets_nan(const wsh_wave *wave, const wsh_op *op) { return wsh_valu_any_lane(wave, op, met_nan); }

static bool is_large(const wsh_lane *lane) {
    return fabs(wsh_fp_to_double(lane->rules->source_formats[0], lane->a)) > WSH_LARGEST_ANGLE;
}
static bool has_large_angle(const wsh_wave *wave, const wsh_op *op) {
    return wsh_valu_any_lane(wave, op, is_large);
}

// Those that depend on the inputs.
static wsh_caveat_test *const tests[WSH_WHEN_COUNT] = {
    [WSH_WHEN_tie] = is_tie,
    [WSH_WHEN_odd_m0] = has_odd_m0,
    [WSH_WHEN_idle_lanes] = wsh_has_idle_lanes,
    [WSH_WHEN_nan] = meets_nan,
    [WSH_WHEN_large_angle] = has_large_angle,
};

const char *wsh_idle_reason(const wsh_inst *inst) {
    WSH_EACH_NOTE (note, inst->variant)
        if (note->kind == WSH_NOTE_idle) return wsh_string(note->text);
    return NULL;
}

void wsh_apply_notes(wsh_op *op) {
    static const wsh_basis bases[] = {[WSH_NOTE_model] = WSH_BASIS_MODEL,
                                      [WSH_NOTE_approximate] = WSH_BASIS_APPROXIMATE,
                                      [WSH_NOTE_assumed] = WSH_BASIS_ASSUMED};
    WSH_EACH_NOTE (note, op->inst.variant) {
        if (note->kind == WSH_NOTE_idle || !may_hold(note->when, op)) continue;
        const char *text = wsh_string(note->text);
        if (note->kind == WSH_NOTE_refused)
            wsh_not_emulated(op, text);
        else if (note->when == WSH_WHEN_nan || note->when == WSH_WHEN_large_angle) // the columns notice these
            wsh_add_rare_caveat(op, bases[note->kind], text, tests[note->when]);
        else
            wsh_add_caveat(op, bases[note->kind], text, tests[note->when]);
    }
}
