// How a family tells `explain` what it is doing.
#ifndef WSH_EMU_TRACE_H
#define WSH_EMU_TRACE_H

#include "emu/op.h"

#include <wavesh/explain.h>

struct wsh_tracer {
    unsigned lane; // the one to report on
    wsh_step_sink sink;
};

enum { WSH_MAX_SUBJECT = sizeof(wsh_step){0}.subject, WSH_MAX_REASON = sizeof(wsh_step){0}.reason };

// A step with no source, lane, value or reason yet.
wsh_step wsh_step_new(wsh_stage stage, unsigned part, const char *subject_format, ...) WSH_PRINTF(3);

// A step with a value.
wsh_step wsh_value_step(wsh_stage stage, unsigned part, const char *subject, const char *type, uint64_t bits);

// The same for what a register of up to 64 bits now holds in a lane.
wsh_step wsh_register_step(const wsh_wave *wave, wsh_stage stage, wsh_use use, unsigned lane);

// Names `width` bits of an operand from bit `low` up: "v1.hi". A constant is named by its text.
void wsh_name_bits(const wsh_op *op, wsh_role role, unsigned low, unsigned width, char name[WSH_MAX_SUBJECT]);

WSH_INLINE void wsh_trace_step(const wsh_tracer *tracer, wsh_step step) {
    tracer->sink.add(tracer->sink.context, &step);
}

// Gives the step its reason, which may be "", and sends it.
void wsh_trace(const wsh_tracer *tracer, wsh_step step, const char *reason_format, ...) WSH_PRINTF(3);

#define wsh_trace_warning(tracer, topic, ...)                                                                \
    wsh_trace(tracer, wsh_step_new(WSH_STAGE_WARN, 0, "%s", topic), __VA_ARGS__)

// The plainest explanation: runs the op, and reports the registers that it read and wrote.
wsh_flow wsh_trace_footprint(wsh_wave *wave, const wsh_op *op, const wsh_tracer *tracer);

#endif
