// Results are scanned after each instruction. Only when one is special are the sources looked at, with the
// destinations put back as they were, since they may be sources too.
#include "debug/specials.h"

#include "debug/copies.h"
#include "emu/families.h"
#include "emu/matrix/reference.h"
#include "emu/matrix/strips.h"
#include "emu/memory/move.h"
#include "emu/salu/salu.h"
#include "emu/valu/dpp.h"
#include "emu/valu/family.h"
#include "emu/valu/reference.h"

#include <stdlib.h>

enum { MOST_DESTINATIONS = 2 }; // of a dual-issue pair

typedef struct destination {
    const wsh_op *op;
    size_t count;
    uint32_t old[WSH_MAX_USE_DWORDS * WSH_MAX_LANES];
} destination;

struct wsh_special_watch {
    bool wants_nans;
    unsigned count;
    destination destinations[MOST_DESTINATIONS];
    wsh_made_value by_atomic; // found beforehand; it has no format if there is none
};

wsh_special_watch *wsh_special_watch_new(bool wants_nans) {
    wsh_special_watch *watch = calloc(1, sizeof *watch);
    if (watch) watch->wants_nans = wants_nans;
    return watch;
}

static bool is_sought(const wsh_special_watch *watch, wsh_fp_value value) {
    return watch->wants_nans ? wsh_fp_is_nan(value) : value.kind == WSH_FP_INFINITE;
}

static bool is_special(const wsh_special_watch *watch, const wsh_fp_format *format, uint64_t bits) {
    return format && is_sought(watch, wsh_fp_unpack(format, bits));
}

static uint32_t *words_of(wsh_wave *wave, const wsh_op *op) {
    const wsh_operand written = op->operands[WSH_DST];
    return wsh_is_vector(&written) ? wsh_vector_words(wave, written) : &wave->scalars[written.index];
}

static void swap_old_and_new(wsh_special_watch *watch, wsh_wave *wave) {
    for (destination *at = watch->destinations; at < watch->destinations + watch->count; at++) {
        uint32_t *words = words_of(wave, at->op);
        for (size_t i = 0; i < at->count; i++) {
            const uint32_t word = words[i];
            words[i] = at->old[i];
            at->old[i] = word;
        }
    }
}

// An element of registers whose dwords lie `stride` apart. No format that has specials straddles two.
static uint64_t element_at(const uint32_t *words, size_t stride, unsigned low, unsigned width) {
    words += low / 32 * stride;
    return width == 64 ? words[0] | (uint64_t)words[stride] << 32 : wsh_extract(words[0], low % 32, width);
}

static wsh_made_value made_in(const wsh_op *op, unsigned lane, unsigned low, const wsh_fp_format *format,
                              uint64_t bits) {
    wsh_reg reg = wsh_operand_reg(op->operands[WSH_DST]);
    reg = (wsh_reg){reg.file, WSH_REG_WHOLE, reg.index + low / 32, 1};
    return (wsh_made_value){
        {.reg = reg, .lane = lane, .address = low % 32 / 8, .size = wsh_fp_width(format) / 8}, format, bits};
}

// The ALUs.

static const wsh_fp_format *format_with_specials(const wsh_valu_op *op, wsh_contents contents) {
    const wsh_fp_format *format = wsh_holds_floats(contents) ? wsh_valu_format(op, contents.type) : NULL;
    return format && format->specials != WSH_FP_ALL_FINITE ? format : NULL;
}

// A division's first step answers a zero with a NaN, and its last step looks at the operands again and throws
// that away. So the first makes nothing, and the last inherits nothing from its quotient.
static bool starts_division(const wsh_valu_op *op) {
    const wsh_opcode_id id = op->base.inst.opcode->id;
    return id == WSH_OP_v_div_scale_f32 || id == WSH_OP_v_div_scale_f64;
}

static bool ends_division(const wsh_valu_op *op) {
    const wsh_opcode_id id = op->base.inst.opcode->id;
    return id == WSH_OP_v_div_fixup_f16 || id == WSH_OP_v_div_fixup_legacy_f16 ||
           id == WSH_OP_v_div_fixup_f32 || id == WSH_OP_v_div_fixup_f64;
}

// Whether an element of the result is computed from an element of a source.
static bool depends_on(const wsh_valu_op *op, unsigned element, unsigned source, unsigned source_element) {
    const wsh_formula *formula = op->formula;
    const unsigned count = formula->result.count;
    if (source == 0 && ends_division(op)) return false;
    if (count == 1) return true;
    if (formula->sources[source].count == count) return source_element == element;
    const bool packs_two_sources = count == 2 && formula->sources[0].count == 1 && source < 2;
    return !packs_two_sources || source == element;
}

static bool inherits(const wsh_special_watch *watch, const wsh_lane *lane, unsigned element) {
    const wsh_valu_op *op = lane->op;
    const uint64_t delivered[WSH_VALU_SOURCES] = {lane->a, lane->b, lane->c};
    for (unsigned source = 0; source < WSH_VALU_SOURCES; source++) {
        const wsh_contents contents = op->formula->sources[source];
        const wsh_fp_format *format = op->traits->mix ? &wsh_fp_f32 : format_with_specials(op, contents);
        for (unsigned i = 0; format && i < contents.count; i++) {
            const unsigned low = i * contents.bits;
            const uint64_t bits =
                wsh_contents_width(contents) <= 64
                    ? delivered[source] >> low
                    : element_at(wsh_vector_words(lane->wave, *wsh_valu_source(op, source)) + lane->index,
                                 lane->wave->lanes, low, contents.bits);
            if (depends_on(op, element, source, i) && is_special(watch, format, bits)) return true;
        }
    }
    return false;
}

static uint64_t lanes_of(const wsh_wave *wave, const wsh_valu_op *op, uint64_t *invalid) {
    *invalid = wsh_dpp_invalid_lanes(op, wsh_exec(wave));
    return wsh_is_vector(&op->base.operands[WSH_DST]) ? wsh_valu_active_lanes(op, wsh_exec(wave), *invalid)
                                                      : 1;
}

// Finds a special element of `words`, the result. For `must_be_new`, the wave is as it was before the op.
static bool find_in_alu(const wsh_special_watch *watch, const wsh_wave *wave, bool must_be_new,
                        const wsh_valu_op *op, const uint32_t *words, wsh_made_value *made) {
    const wsh_contents result = op->formula->result;
    const wsh_fp_format *format = format_with_specials(op, result);
    const size_t stride = wsh_is_vector(&op->base.operands[WSH_DST]) ? wave->lanes : 1;
    uint64_t invalid;
    WSH_EACH_BIT (lane, lanes_of(wave, op, &invalid)) {
        for (unsigned i = 0; i < wsh_valu_parts(op) * result.count; i++) {
            const unsigned low = op->output.low + i * result.bits;
            const uint64_t bits = element_at(words + lane, stride, low, result.bits);
            if (!is_special(watch, format, bits)) continue;
            if (!must_be_new) return true;
            wsh_lane_record record;
            wsh_valu_run_lane(wave, op, lane, invalid, &record);
            if (inherits(watch, &record.parts[i / result.count], i % result.count)) continue;
            *made = made_in(&op->base, lane, low, format, bits);
            return true;
        }
    }
    return false;
}

// Matrices.

static bool dot_inherits(const wsh_special_watch *watch, const wsh_wave *wave, const wsh_matrix_plan *plan,
                         wsh_matrix_element element) {
    const wsh_matrix *addends = &plan->matrices[WSH_MATRIX_C];
    if (is_special(watch, addends->type.format,
                   wsh_matrix_get(wave, addends, wsh_matrix_result_spot(element))))
        return true;
    wsh_dot dot;
    wsh_matrix_gather(wave, plan, element, &dot);
    for (unsigned k = 0; k < wsh_matrix_depth(plan); k++)
        if (is_sought(watch, dot.a[k]) || is_sought(watch, dot.b[k])) return true;
    return false;
}

static bool find_in_matrix(const wsh_special_watch *watch, const wsh_wave *wave, bool must_be_new,
                           const wsh_op *op, const uint32_t *words, wsh_made_value *made) {
    const wsh_matrix_plan *plan = &((const wsh_matrix_op *)op)->plan;
    const wsh_matrix *results = &plan->matrices[WSH_MATRIX_D];
    for (unsigned i = 0; i < wsh_matrix_result_count(plan->form); i++) {
        const wsh_matrix_element element = wsh_matrix_element_at(plan->form->m, plan->form->n, i);
        const wsh_matrix_place place = wsh_matrix_place_of(results, wsh_matrix_result_spot(element));
        const unsigned low = 32 * place.reg + place.low;
        const uint64_t bits = element_at(words + place.lane, wave->lanes, low, place.width);
        if (!is_special(watch, results->type.format, bits)) continue;
        if (must_be_new && dot_inherits(watch, wave, plan, element)) continue;
        *made = made_in(op, place.lane, low, results->type.format, bits);
        return true;
    }
    return false;
}

// Atomics. Lanes that share an address take their turns from lane 0 up.

static wsh_made_value made_by_lane(const wsh_special_watch *watch, wsh_type type, uint64_t old, uint64_t data,
                                   uint64_t result) {
    const wsh_fp_format *format = wsh_element_format(wsh_element_of(type));
    const unsigned width = wsh_fp_width(format);
    for (unsigned low = 0; low <= (wsh_is_pair(type) ? width : 0); low += width)
        if (is_special(watch, format, result >> low) && !is_special(watch, format, old >> low) &&
            !is_special(watch, format, data >> low))
            return (wsh_made_value){
                {.address = low / 8, .size = width / 8}, format, wsh_extract(result, low, width)};
    return (wsh_made_value){0};
}

static wsh_made_value made_by_atomic(const wsh_special_watch *watch, wsh_wave *wave,
                                     const wsh_memory_op *op) {
    const wsh_atomic_rule rule = wsh_atomic_rule_for(&op->op, WSH_IN_CACHE);
    wsh_access_plan plan;
    wsh_made_value made = {0};
    if (!wsh_element_format(wsh_element_of(rule.type)) || wsh_atomic_has_second(rule.atomic) ||
        !wsh_plan_access(wave, op, &plan, &wave->fault) || !wsh_resolve(wave, op, WSH_ATOMIC, &plan))
        return made;
    wsh_block block;
    wsh_read_data(wave, op, plan.active, &block);
    const wsh_piece *piece = &plan.pieces[0];
    uint64_t results[WSH_MAX_LANES];
    WSH_EACH_BIT (lane, piece->lanes) {
        uint64_t old = 0;
        memcpy(&old, piece->bytes[lane], op->size);
        WSH_EACH_BIT (earlier, piece->lanes & wsh_ones(lane))
            if (piece->bytes[earlier] == piece->bytes[lane]) old = results[earlier];
        const wsh_atomic_operands operands = wsh_atomic_operands_of(op, &plan, &block, lane);
        results[lane] = wsh_atomic_result(&operands.rule, old, operands.data, operands.second);
        made = made_by_lane(watch, rule.type, old, operands.data, results[lane]);
        if (!made.format) continue;
        const wsh_value_place start = wsh_place_of_piece(wave, piece, lane);
        made.place.space = start.space;
        made.place.lane = lane;
        made.place.address += start.address;
        break;
    }
    return made;
}

static void keep_destination(wsh_special_watch *watch, wsh_wave *wave, const wsh_op *op) {
    const wsh_operand *written = &op->operands[WSH_DST];
    destination *kept = &watch->destinations[watch->count++];
    kept->op = op;
    kept->count = (size_t)written->dwords * (wsh_is_vector(written) ? wave->lanes : 1);
    memcpy(kept->old, words_of(wave, op), kept->count * sizeof *kept->old);
}

static bool computes_floats(const wsh_valu_op *op) {
    return op->formula && format_with_specials(op, op->formula->result) && !starts_division(op);
}

void wsh_special_before(wsh_special_watch *watch, wsh_wave *wave, const wsh_op *op) {
    watch->count = 0;
    watch->by_atomic.format = NULL;
    if (op->refusal) return;
    if (op->family == &wsh_dual_family) {
        for (unsigned half = 0; half < 2; half++)
            keep_destination(watch, wave, &wsh_dual_half(op, half)->base);
    } else if (op->family == &wsh_salu_family) {
        if (computes_floats(&wsh_salu(op)->twin)) keep_destination(watch, wave, &wsh_salu(op)->twin.base);
    } else if (op->family == &wsh_memory_family) {
        if (wsh_trait(&op->inst, access) && wsh_is_single_atomic(wsh_as_memory_op(op)))
            watch->by_atomic = made_by_atomic(watch, wave, wsh_as_memory_op(op));
    } else if (op->family == &wsh_matrix_family ||
               (op->family == &wsh_valu_family && computes_floats((const wsh_valu_op *)op))) {
        keep_destination(watch, wave, op);
    }
}

// For `must_be_new`, the old and the new destinations have been swapped.
static bool find(wsh_special_watch *watch, wsh_wave *wave, const wsh_op *op, bool must_be_new,
                 wsh_made_value *made) {
    for (const destination *at = watch->destinations; at < watch->destinations + watch->count; at++) {
        const uint32_t *words = must_be_new ? at->old : words_of(wave, at->op);
        if (op->family == &wsh_matrix_family)
            return find_in_matrix(watch, wave, must_be_new, op, words, made);
        const wsh_valu_op *planned = (const wsh_valu_op *)at->op;
        if (computes_floats(planned) && find_in_alu(watch, wave, must_be_new, planned, words, made))
            return true;
    }
    return false;
}

bool wsh_special_made(wsh_special_watch *watch, wsh_wave *wave, const wsh_op *op, wsh_made_value *made) {
    if (watch->by_atomic.format) {
        *made = watch->by_atomic;
        return true;
    }
    wsh_made_value found;
    if (!find(watch, wave, op, false, &found)) return false;
    swap_old_and_new(watch, wave);
    const bool is_new = find(watch, wave, op, true, made);
    swap_old_and_new(watch, wave);
    return is_new;
}
