// A sweep once it is checked, with what its rows have in common. Threads share one.
//
// Rows that differ only in their registers have the same setup: the code, its target and its mode.
#ifndef WSH_EXPLORE_SWEEP_JOB_H
#define WSH_EXPLORE_SWEEP_JOB_H

#include "explore/proof/condition.h"

#include <wavesh/sweep.h>

typedef struct wsh_sweep_job {
    const wsh_sweep *sweep;
    uint64_t rows, points;          // in all, and for each setup
    uint64_t strides[WSH_MAX_AXES]; // the rows from one value of an axis to the next
    size_t first_input;             // the first axis that is a register
    wsh_reg regs[WSH_MAX_AXES];     // of those axes
    size_t columns[WSH_MAX_AXES], input_columns;

    wsh_precondition *condition; // or null
    // The dwords that it reads after the code has run, since no axis has all their bits.
    size_t watched_count;
    wsh_reg watched[WSH_MAX_COMPARED];
} wsh_sweep_job;

// Release it either way.
wsh_status wsh_sweep_job_init(wsh_sweep_job *job, const wsh_sweep *sweep, wsh_diag *diag);
void wsh_sweep_job_release(wsh_sweep_job *job);

WSH_INLINE uint64_t wsh_index_on_axis(const wsh_sweep_job *job, size_t axis, uint64_t row) {
    return row / job->strides[axis] % job->sweep->axes[axis].values.count;
}

WSH_INLINE bool wsh_chooses_version(const wsh_axis *axis) {
    return axis->kind == WSH_AXIS_TARGET || axis->kind == WSH_AXIS_MNEMONIC;
}

WSH_INLINE unsigned wsh_reg_width(wsh_reg reg) {
    return reg.file == WSH_REG_SCC ? 1 : reg.part == WSH_REG_WHOLE ? 32U * reg.dwords : 16;
}

// The bits that a register has of one dword.
uint32_t wsh_bits_within(wsh_reg reg, wsh_reg dword);

// The dword that a variable of the condition stands for.
wsh_reg wsh_condition_reg(const wsh_sweep_job *job, const wsh_term *variable);

#endif
