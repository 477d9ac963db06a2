// How the parts of the vector ALU call one another.
#ifndef WSH_EMU_VALU_FAMILY_H
#define WSH_EMU_VALU_FAMILY_H

#include "emu/trace.h"
#include "emu/valu/plan.h"

extern const wsh_wave_opcode wsh_lane_opcodes[], wsh_relative_opcodes[], wsh_swap_opcodes[];

// Makes an op whose `base` is filled in ready to run: as `whole`, or if that is null by its formula.
void wsh_valu_prepare_as(wsh_valu_op *op, const wsh_wave_opcode *whole);

void wsh_valu_relative_footprint(const wsh_valu_op *op, uint32_t m0, wsh_footprint *footprint);

const wsh_valu_op *wsh_dual_half(const wsh_op *pair, unsigned half); // of wsh_dual_family

// The start of a dual-issue op. In this order, the first half does not overwrite a source of the second.
typedef struct wsh_dual_head {
    wsh_op base;
    const wsh_op *in_turn[2];
} wsh_dual_head;

WSH_DECLARE_PER_HOST(wsh_runner, wsh_run_in_turn);

// Each shape is a bit, which keeps compilers from making a table of jumps. vector.c has the others.
enum { WSH_SHAPE_DIRECT = 1 << 0, WSH_SHAPE_DUAL = 1 << 15 };

// Gives a planned op the vector code that suits it, if any does.
typedef void wsh_vectoriser(wsh_valu_op *op);
WSH_DECLARE_PER_HOST(wsh_vectoriser, wsh_valu_vectorise);

// Runs a planned op and tells the tracer what it does.
wsh_flow wsh_valu_explain(wsh_wave *wave, const wsh_op *base, const wsh_tracer *tracer);

// Reports what may mislead about an op that has not run yet.
void wsh_valu_warn(const wsh_wave *wave, const wsh_valu_op *op, const wsh_tracer *tracer);

#endif
