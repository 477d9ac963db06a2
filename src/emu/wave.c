// A lone wave: making, copying and running it.
#include "emu/code.h"

#include <inttypes.h>
#include <stdlib.h>

// How many instructions run between two looks at the interrupt flag.
enum { STEPS_PER_POLL = 1 << 14 };

static size_t vector_bytes(const wsh_target *target) {
    return sizeof(uint32_t) * target->wave_size * (target->vgpr_count + target->agpr_count);
}

wsh_wave *wsh_wave_new(const wsh_target *target, wsh_diag *diag) {
    wsh_wave *wave = calloc(1, sizeof *wave);
    if (wave) wave->vectors = aligned_alloc(64, vector_bytes(target));
    if (!wave || !wave->vectors) {
        free(wave);
        (void)wsh_no_memory(diag);
        return NULL;
    }
    memset(wave->vectors, 0, vector_bytes(target));
    wave->target = target;
    wave->lanes = target->wave_size;
    wave->engine = wsh_best_engine();
    wsh_set_mask(wave, WSH_SLOT_EXEC, wsh_ones(wave->lanes));
    wsh_set_mode(wave, wsh_default_mode(target));
    return wave;
}

wsh_status wsh_wave_restore(wsh_wave *wave, const wsh_wave *from, wsh_diag *diag) {
    if (wave->target != from->target) return wsh_fail(diag, WSH_NO_SPAN, "the waves have different targets");
    if (wave == from) return WSH_OK;
    memcpy(wave->vectors, from->vectors, vector_bytes(wave->target));
    memcpy(wave->scalars, from->scalars, sizeof wave->scalars);
    memcpy(wave->hardware_registers, from->hardware_registers, sizeof wave->hardware_registers);
    wave->scc = from->scc;
    wave->context = from->context;
    wave->pc = from->pc;
    wave->steps = from->steps;
    return WSH_OK;
}

wsh_wave *wsh_wave_clone(const wsh_wave *wave, wsh_diag *diag) {
    wsh_wave *copy = wsh_wave_new(wave->target, diag);
    if (!copy) return NULL;
    copy->engine = wave->engine;
    if (wsh_wave_restore(copy, wave, diag) == WSH_OK) return copy;
    wsh_wave_free(copy);
    return NULL;
}

void wsh_wave_free(wsh_wave *wave) {
    if (wave) free(wave->vectors);
    free(wave);
}

const wsh_target *wsh_wave_target(const wsh_wave *wave) { return wave->target; }
uint64_t wsh_wave_pc(const wsh_wave *wave) { return wave->pc; }
uint64_t wsh_wave_steps(const wsh_wave *wave) { return wave->steps; }

wsh_status wsh_flow_status(const wsh_wave *wave, wsh_flow flow, wsh_diag *diag) {
    switch (flow) {
    case WSH_FLOW_FAULT:
        if (diag) *diag = wave->fault;
        return wave->fault.status;
    case WSH_FLOW_WAIT: return wsh_fail_as(diag, WSH_FAULT, "the wave waits for another, but it is alone");
    case WSH_FLOW_PAUSE: return wsh_fail_as(diag, WSH_INTERRUPTED, "interrupted at 0x%" PRIx64, wave->pc);
    default: return WSH_OK;
    }
}

wsh_status wsh_wave_exec(wsh_wave *wave, const wsh_inst *inst, wsh_diag *diag) {
    wsh_op *op;
    WSH_TRY(wsh_op_for(wave, inst, &op, diag));
    wsh_flow flow = wsh_op_execute(wave, op);
    free(op);
    return wsh_flow_status(wave, flow, diag);
}

static wsh_status run_within(wsh_wave *wave, wsh_code *code, wsh_run_limits limits, wsh_diag *diag) {
    for (uint64_t left = limits.steps; left;) {
        uint64_t slice = WSH_MIN(left, STEPS_PER_POLL), before = wave->steps;
        wsh_flow flow = wsh_code_run(code, wave, slice);
        bool slice_used_up = flow == WSH_FLOW_PAUSE && wave->steps - before == slice;
        if (!slice_used_up || (limits.interrupt && *limits.interrupt))
            return wsh_flow_status(wave, flow, diag);
        left -= slice;
    }
    return wsh_fail_as(diag, WSH_LIMIT, "stopped at 0x%" PRIx64 " after the limit of %" PRIu64 " steps",
                       wave->pc, limits.steps);
}

wsh_status wsh_wave_run(wsh_wave *wave, const void *bytes, size_t size, const wsh_run_limits *limits,
                        wsh_diag *diag) {
    wsh_run_limits chosen = limits ? *limits : (wsh_run_limits){0};
    if (!chosen.steps) chosen.steps = WSH_DEFAULT_STEP_LIMIT;
    wsh_code *code = wsh_code_new(bytes, size, 0);
    if (!code) return wsh_no_memory(diag);
    wave->pc = 0;
    wsh_status status = run_within(wave, code, chosen, diag);
    wsh_code_free(code);
    return status;
}
