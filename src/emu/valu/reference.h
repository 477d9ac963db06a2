// The pipeline, one lane at a time and in the plainest way. It is what the vector code is tested against and
// falls back on, and it keeps the value after each stage, which is what `explain` reports.
#ifndef WSH_EMU_VALU_REFERENCE_H
#define WSH_EMU_VALU_REFERENCE_H

#include "emu/valu/plan.h"

typedef struct wsh_input_record {
    uint64_t picked, extended, absolute, negated, flushed, widened;
} wsh_input_record;

typedef struct wsh_output_record {
    uint64_t computed, scaled, clamped;
} wsh_output_record;

// Arrays of two have an entry for each half of a pair.
typedef struct wsh_lane_record {
    wsh_input_record inputs[WSH_VALU_SOURCES][2];
    wsh_lane parts[2];
    wsh_output_record outputs[2];
    uint32_t words[WSH_VALU_MAX_DWORDS]; // the result, before it is placed in the destination
} wsh_lane_record;

// A source as the arithmetic gets it, from the first 64 bits of its operand.
uint64_t wsh_valu_deliver(const wsh_valu_op *op, unsigned source, uint64_t operand,
                          wsh_input_record records[2]);

WSH_INLINE wsh_lane wsh_lane_new(const wsh_wave *wave, const wsh_valu_op *op, unsigned index,
                                 const uint64_t sources[WSH_VALU_SOURCES]) {
    return (wsh_lane){.rules = &op->rules,
                      .index = index,
                      .a = sources[0],
                      .b = sources[1],
                      .c = sources[2],
                      .wave = wave,
                      .op = op};
}

// Runs the arithmetic on `parts[0]`, which holds the sources; for a packed opcode, on each half.
uint64_t wsh_valu_compute(const wsh_valu_op *op, wsh_lane parts[2]);

// Everything but the write. `invalid` is from wsh_dpp_invalid_lanes.
void wsh_valu_run_lane(const wsh_wave *wave, const wsh_valu_op *op, unsigned lane, uint64_t invalid,
                       wsh_lane_record *record);

// Whether the test holds of any lane that would run, once it has.
bool wsh_valu_any_lane(const wsh_wave *wave, const wsh_op *base, bool (*test)(const wsh_lane *lane));

// The result for the bits of these operands, with no wave; of a compare, 0 or 1.
uint64_t wsh_valu_evaluate(const wsh_valu_op *op, const uint64_t sources[WSH_VALU_SOURCES]);

wsh_flow wsh_valu_run_reference(wsh_wave *wave, const wsh_op *base);

#endif
