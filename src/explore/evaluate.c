// The inner loop of a sweep: the same code from the same state, for one input after another.
#include "explore/sequence.h"

static const uint32_t *assign_inputs(wsh_wave *wave, wsh_reg_list inputs, const uint32_t *values) {
    for (const wsh_reg *reg = inputs.regs; reg < inputs.regs + inputs.count; values += reg++->dwords) {
        unsigned lanes = wsh_reg_has_lanes(*reg) ? wave->lanes : 1;
        for (unsigned lane = 0; lane < lanes; lane++) wsh_wave_set(wave, *reg, lane, values);
    }
    return values;
}

static uint32_t *collect_outputs(const wsh_wave *wave, const wsh_evaluation *evaluation, uint32_t *results) {
    wsh_reg_list outputs = evaluation->outputs;
    for (const wsh_reg *reg = outputs.regs; reg < outputs.regs + outputs.count; results += reg++->dwords)
        wsh_wave_get(wave, *reg, evaluation->lane, results);
    return results;
}

static void undo_writes(const wsh_sequence *sequence, wsh_wave *wave, wsh_wave *start) {
    if (sequence->writes_other_state) wsh_wave_restore(wave, start, NULL);
    for (const wsh_footprint *op = sequence->footprints; op < sequence->footprints + sequence->count; op++)
        for (unsigned i = 0; i < op->write_count; i++) wsh_copy_reg(wave, start, op->writes[i].reg);
}

// The code is prepared once, for the wave's mode, so no input may change that.
static wsh_status check_inputs(const wsh_wave *wave, wsh_reg_list inputs, wsh_diag *diag) {
    for (const wsh_reg *reg = inputs.regs; reg < inputs.regs + inputs.count; reg++) {
        if (reg->file == WSH_REG_MODE)
            return wsh_fail(diag, WSH_NO_SPAN, "MODE cannot be an input: set it on the wave");
        bool is_m0 = reg->file == WSH_REG_SCALAR && reg->index == WSH_SLOT_M0;
        if (is_m0 && wsh_indexes_vgprs(wave->target, wave->context.mode))
            return wsh_fail(diag, WSH_NO_SPAN, "M0 cannot be an input while it indexes the VGPRs");
    }
    return WSH_OK;
}

wsh_status wsh_wave_evaluate(const wsh_wave *wave, const wsh_evaluation *evaluation, size_t count,
                             const uint32_t *values, uint32_t *results, wsh_diag *diag) {
    WSH_TRY(wsh_wave_check_lane(wave, evaluation->lane, diag));
    WSH_TRY(check_inputs(wave, evaluation->inputs, diag));
    wsh_diag why;
    wsh_sequence *sequence = wsh_sequence_new(wave, evaluation->code, &why);
    if (!sequence) return wsh_pass_on(diag, &why);

    wsh_wave *start = wsh_wave_clone(wave, diag), *work = wsh_wave_clone(wave, diag);
    wsh_status status = start && work ? wsh_sequence_check_repeatable(sequence, diag) : WSH_NO_MEMORY;
    for (size_t point = 0; point < count && status == WSH_OK; point++) {
        values = assign_inputs(work, evaluation->inputs, values);
        if (!wsh_sequence_run(sequence, work)) status = wsh_pass_on(diag, &work->fault);
        results = collect_outputs(work, evaluation, results);
        undo_writes(sequence, work, start);
    }
    wsh_wave_free(work);
    wsh_wave_free(start);
    wsh_sequence_free(sequence);
    return status;
}
