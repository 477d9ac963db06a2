#include "explore/sweep/job.h"

uint32_t wsh_bits_within(wsh_reg reg, wsh_reg dword) {
    if (reg.file != dword.file || dword.index < reg.index || dword.index >= reg.index + reg.dwords) return 0;
    return reg.part == WSH_REG_WHOLE ? UINT32_MAX : reg.part == WSH_REG_LOW ? 0xffff : 0xffff0000;
}

wsh_reg wsh_condition_reg(const wsh_sweep_job *job, const wsh_term *variable) {
    return wsh_reg_of_cell(job->sweep->wave->target, wsh_name_of_input(variable).cell);
}

static wsh_status add_register(wsh_sweep_job *job, size_t axis, wsh_diag *diag) {
    const char *name = job->sweep->axes[axis].name;
    WSH_TRY(wsh_reg_find(job->sweep->wave->target, name, &job->regs[axis], diag));
    if (job->regs[axis].dwords > 2) return wsh_fail(diag, WSH_NO_SPAN, "%s is wider than 64 bits", name);
    job->columns[axis] = job->input_columns;
    job->input_columns += job->regs[axis].dwords;
    return WSH_OK;
}

static wsh_status add_axis(wsh_sweep_job *job, size_t index, wsh_diag *diag) {
    const wsh_axis *axis = &job->sweep->axes[index];
    const bool is_register = axis->kind == WSH_AXIS_REGISTER;
    if (!axis->values.count || axis->values.width < 1 || axis->values.width > 64)
        return wsh_fail(diag, WSH_NO_SPAN, "%s needs at least one value, of 1 to 64 bits", axis->name);
    if (is_register ? !axis->type : axis->kind != WSH_AXIS_FIELD && !axis->labels)
        return wsh_fail(diag, WSH_NO_SPAN, "%s needs %s", axis->name, is_register ? "a type" : "labels");
    if (axis->values.count > WSH_MAX_SWEEP_ROWS / job->rows) {
        wsh_diag_set(diag, WSH_LIMIT, WSH_NO_SPAN, "a sweep may have at most 2^40 rows");
        wsh_note(diag, "narrow %s", axis->name);
        return WSH_LIMIT;
    }
    job->rows *= axis->values.count;
    if (is_register) {
        job->points *= axis->values.count;
        return add_register(job, index, diag);
    }
    if (job->first_input++ == index) return WSH_OK;
    return wsh_fail(diag, WSH_NO_SPAN, "%s must come before the registers", axis->name);
}

static wsh_status add_condition(wsh_sweep_job *job, wsh_diag *diag) {
    wsh_diag why;
    job->condition = wsh_condition_new(job->sweep->wave, job->sweep->where, &why);
    if (!job->condition) return wsh_pass_on(diag, &why);
    const wsh_circuit *circuit = &job->condition->circuit;
    for (size_t i = 0; i < circuit->parts.count; i++) {
        const wsh_term *part = circuit->parts.items[i];
        if (part->kind != WSH_TERM_VARIABLE) continue;
        const wsh_reg reg = wsh_condition_reg(job, part);
        uint32_t unswept = (uint32_t)wsh_bits_read(circuit, part);
        for (size_t axis = job->first_input; axis < job->sweep->axis_count; axis++)
            unswept &= ~wsh_bits_within(job->regs[axis], reg);
        if (unswept && job->watched_count == WSH_MAX_COMPARED)
            return wsh_fail_as(diag, WSH_LIMIT,
                               "a condition can read at most %d registers that are not swept",
                               WSH_MAX_COMPARED);
        if (unswept) job->watched[job->watched_count++] = reg;
    }
    return WSH_OK;
}

wsh_status wsh_sweep_job_init(wsh_sweep_job *job, const wsh_sweep *sweep, wsh_diag *diag) {
    *job = (wsh_sweep_job){.sweep = sweep, .rows = 1, .points = 1};
    if (sweep->axis_count > WSH_MAX_AXES || sweep->result_count > WSH_MAX_RESULTS)
        return wsh_fail_as(diag, WSH_LIMIT, "a sweep may have at most %d axes and %d results", WSH_MAX_AXES,
                           WSH_MAX_RESULTS);
    WSH_TRY(wsh_wave_check_lane(sweep->wave, sweep->lane, diag));
    for (size_t axis = 0; axis < sweep->axis_count; axis++) WSH_TRY(add_axis(job, axis, diag));
    uint64_t stride = job->rows;
    for (size_t axis = 0; axis < sweep->axis_count; axis++)
        job->strides[axis] = stride /= sweep->axes[axis].values.count;
    return sweep->where ? add_condition(job, diag) : WSH_OK;
}

void wsh_sweep_job_release(wsh_sweep_job *job) { wsh_condition_free(job->condition); }

wsh_status wsh_sweep_count(const wsh_sweep *sweep, uint64_t *count, wsh_diag *diag) {
    wsh_sweep_job job;
    const wsh_status status = wsh_sweep_job_init(&job, sweep, diag);
    *count = job.rows;
    wsh_sweep_job_release(&job);
    return status;
}
