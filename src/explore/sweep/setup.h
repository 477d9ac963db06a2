// What a row runs, whatever its registers are: its version of the code with its fields, on its target and in
// its mode. A thread has one, and makes it over as it goes.
#ifndef WSH_EXPLORE_SWEEP_SETUP_H
#define WSH_EXPLORE_SWEEP_SETUP_H

#include "explore/sweep/job.h"
#include "explore/sweep/value_type.h"

typedef struct wsh_setup {
    const wsh_sweep_job *job;
    bool runs_other;

    uint64_t first_row;
    const wsh_code_version *version;
    const wsh_target *target;
    wsh_inst inst; // the last of the code, with its fields set
    bool has_inst, is_legal, runs;
    wsh_diag broken_rule, obstacle; // why it is illegal, and why it does not run
    WSH_LIST(const wsh_inst *) code;

    size_t result_count, result_columns;
    wsh_sweep_result results[WSH_MAX_RESULTS];
    uint32_t first_written; // the bits that the code writes of the first result's first dword

    wsh_wave *start, *work;
    wsh_bulk bulk, other; // the outputs of the first are the results, and then what the condition watches
    wsh_caveat_log log;
} wsh_setup;

// Each fails only for want of memory. Anything else is the row's problem.
wsh_status wsh_setup_edit(wsh_setup *setup, uint64_t row); // makes the code and its waves
wsh_status wsh_setup_load(wsh_setup *setup);               // then readies it to run

void wsh_setup_release(wsh_setup *setup);

#endif
