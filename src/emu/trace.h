// How a family tells `explain` what it is doing.
#ifndef WSH_EMU_TRACE_H
#define WSH_EMU_TRACE_H

#include "emu/op.h"

#include <wavesh/explain.h>

struct wsh_tracer {
    unsigned lane; // the one to report on
    wsh_step_sink sink;
};

// A step with no source, lane, value or reason yet.
wsh_step wsh_step_new(wsh_stage stage, unsigned part, const char *subject_format, ...) WSH_PRINTF(3);

// Gives the step its reason, which may be "", and sends it.
void wsh_trace(const wsh_tracer *tracer, wsh_step step, const char *reason_format, ...) WSH_PRINTF(3);

// The plainest explanation: runs the op, and reports the registers that it read and wrote.
wsh_flow wsh_trace_footprint(wsh_wave *wave, const wsh_op *op, const wsh_tracer *tracer);

#endif
