// A lone wave: making, copying and running it.
#include "emu/code.h"
#include "emu/memory/memory.h"
#include "emu/observer.h"

#include <inttypes.h>
#include <stdlib.h>

// Storage is padded so that a size of 0 still gives a block.
static uint8_t *storage(uint8_t **bytes, size_t size) {
    if (!*bytes) *bytes = calloc(size + 1, 1);
    return *bytes;
}

uint8_t *wsh_lds(wsh_wave *wave) { return storage(&wave->group->lds, wave->group->lds_size); }
uint8_t *wsh_scratch(wsh_wave *wave) { return storage(&wave->scratch, wsh_scratch_bytes(wave)); }

void wsh_wave_reset(wsh_wave *wave, unsigned vgprs, unsigned agprs) {
    size_t register_bytes = sizeof(uint32_t) * wave->lanes;
    memset(wave->vectors, 0, vgprs * register_bytes);
    memset(wave->vectors + wave->target->vgpr_count * wave->lanes, 0, agprs * register_bytes);
    memset(wave->scalars, 0, sizeof wave->scalars);
    memset(wave->hardware_registers, 0, sizeof wave->hardware_registers);
    wave->scc = false;
    wave->pc = wave->steps = 0;
    wsh_set_mask(wave, WSH_SLOT_EXEC, wsh_ones(wave->lanes));
    wsh_set_mode(wave, wsh_default_mode(wave->target));
}

// A wave whose registers are still to be filled in. It takes over the caller's use of `memory`.
static wsh_wave *allocate(const wsh_target *target, wsh_memory *memory, wsh_diag *diag) {
    wsh_wave *wave = calloc(1, sizeof *wave);
    uint32_t *vectors = aligned_alloc(64, wsh_vector_bytes(target));
    if (!wave || !vectors || !memory) {
        free(wave);
        free(vectors);
        wsh_memory_release(memory);
        (void)wsh_no_memory(diag);
        return NULL;
    }
    wave->target = target;
    wave->lanes = target->wave_size;
    wave->vectors = vectors;
    wave->memory = memory;
    wave->group = &wave->own_group;
    wave->group->wave_count = 1;
    return wave;
}

wsh_wave *wsh_wave_new(const wsh_target *target, wsh_diag *diag) {
    wsh_wave *wave = allocate(target, wsh_memory_new(), diag);
    if (!wave) return NULL;
    wave->engine = wsh_best_engine();
    wave->context.sram_ecc = wsh_has(target, sram_ecc);
    wave->group->lds_size = wave->group->lds_request = target->lds_size;
    wave->scratch_size = WSH_LONE_SCRATCH_SIZE;
    wsh_wave_reset(wave, target->vgpr_count, target->agpr_count);
    return wave;
}

// Storage that has not been used yet is all zeros.
static void copy_storage(uint8_t *to, const uint8_t *from, size_t size) {
    if (to && from)
        memmove(to, from, size);
    else if (to)
        memset(to, 0, size);
}

wsh_status wsh_wave_restore(wsh_wave *wave, const wsh_wave *from, wsh_diag *diag) {
    if (wave->target != from->target) return wsh_fail(diag, WSH_NO_SPAN, "the waves have different targets");
    if (wave->group->lds_size != from->group->lds_size || wave->scratch_size != from->scratch_size)
        return wsh_fail(diag, WSH_NO_SPAN, "the waves have different amounts of LDS or scratch");
    if (wave == from) return WSH_OK;
    if ((from->group->lds && !wsh_lds(wave)) || (from->scratch && !wsh_scratch(wave)))
        return wsh_no_memory(diag);
    copy_storage(wave->group->lds, from->group->lds, wave->group->lds_size);
    copy_storage(wave->scratch, from->scratch, wsh_scratch_bytes(wave));
    memcpy(wave->vectors, from->vectors, wsh_vector_bytes(wave->target));
    memcpy(wave->scalars, from->scalars, sizeof wave->scalars);
    memcpy(wave->hardware_registers, from->hardware_registers, sizeof wave->hardware_registers);
    wave->scc = from->scc;
    wave->context = from->context;
    wave->pc = from->pc;
    wave->steps = from->steps;
    wsh_observe_assignment(wave, (wsh_reg){0}, 0);
    return WSH_OK;
}

wsh_wave *wsh_wave_clone(const wsh_wave *wave, wsh_diag *diag) {
    wsh_wave *copy = allocate(wave->target, wsh_memory_retain(wave->memory), diag);
    if (!copy) return NULL;
    copy->engine = wave->engine;
    copy->index_in_group = wave->index_in_group;
    copy->group->lds_size = wave->group->lds_size;
    copy->group->lds_request = wave->group->lds_request;
    memcpy(copy->group->id, wave->group->id, sizeof copy->group->id);
    copy->scratch_size = wave->scratch_size;
    if (wsh_wave_restore(copy, wave, diag) == WSH_OK) return copy;
    wsh_wave_free(copy);
    return NULL;
}

void wsh_wave_free(wsh_wave *wave) {
    if (!wave) return;
    for (wsh_observer *observer = wave->observers, *next; observer; observer = next) {
        next = observer->next;
        if (observer->freed) observer->freed(observer, wave);
    }
    wsh_memory_release(wave->memory);
    free(wave->last_op);
    free(wave->own_group.lds);
    free(wave->scratch);
    free(wave->run_caveats.items);
    free(wave->vectors);
    free(wave);
}

wsh_memory *wsh_wave_memory(const wsh_wave *wave) { return wave->memory; }

void wsh_wave_set_memory(wsh_wave *wave, wsh_memory *memory) {
    wsh_memory *old = wave->memory;
    wave->memory = wsh_memory_retain(memory);
    wsh_memory_release(old);
}

wsh_status wsh_wave_copy_memory(wsh_wave *wave, wsh_diag *diag) {
    wsh_memory *copy = wsh_memory_copy(wave->memory);
    if (!copy) return wsh_no_memory(diag);
    wsh_memory_release(wave->memory);
    wave->memory = copy;
    return WSH_OK;
}

const wsh_target *wsh_wave_target(const wsh_wave *wave) { return wave->target; }
unsigned wsh_wave_number(const wsh_wave *wave) { return wave->index_in_group; }
uint64_t wsh_wave_pc(const wsh_wave *wave) { return wave->pc; }
uint64_t wsh_wave_steps(const wsh_wave *wave) { return wave->steps; }

wsh_status wsh_flow_status(const wsh_wave *wave, wsh_flow flow, wsh_diag *diag) {
    switch (flow) {
    case WSH_FLOW_FAULT: return wsh_pass_on(diag, &wave->fault);
    case WSH_FLOW_WAIT: return wsh_fail_as(diag, WSH_FAULT, "the wave waits for another, but it is alone");
    case WSH_FLOW_PAUSE: return wsh_fail_as(diag, WSH_INTERRUPTED, "interrupted");
    default: return WSH_OK;
    }
}

// A scalar op may have worked out something from its address, so it serves once.
static bool serves_again(const wsh_op *op, const wsh_wave *wave, const wsh_inst *inst) {
    return op && op->inst.opcode->group != WSH_GROUP_salu && op->inst.target == inst->target &&
           op->inst.opcode == inst->opcode && op->inst.size == inst->size &&
           memcmp(op->inst.words, inst->words, inst->size) == 0 && op->engine == wave->engine &&
           wsh_same_context(&op->context, &wave->context);
}

wsh_status wsh_wave_exec(wsh_wave *wave, const wsh_inst *inst, wsh_diag *diag) {
    // The op is taken off the wave while it runs, since an observer may execute another.
    wsh_op *op = wave->last_op;
    wave->last_op = NULL;
    if (!serves_again(op, wave, inst)) {
        free(op);
        WSH_TRY(wsh_op_for(wave, inst, &op, diag));
    }
    op->address = wave->pc;
    wsh_flow flow = wsh_op_execute(wave, op);
    free(wave->last_op);
    wave->last_op = op;
    return wsh_flow_status(wave, flow, diag);
}

static wsh_status run_within(wsh_wave *wave, wsh_code *code, wsh_run_limits limits, wsh_diag *diag) {
    for (uint64_t left = limits.steps; left;) {
        uint64_t slice = WSH_MIN(left, WSH_STEPS_PER_POLL), before = wave->steps;
        wsh_flow flow = wsh_code_run(code, wave, slice);
        bool slice_used_up = flow == WSH_FLOW_PAUSE && wave->steps - before == slice;
        if (!slice_used_up || (limits.interrupt && *limits.interrupt))
            return wsh_flow_status(wave, flow, diag);
        left -= slice;
    }
    return wsh_fail_as(diag, WSH_LIMIT, "stopped after the limit of %" PRIu64 " steps", limits.steps);
}

wsh_status wsh_wave_run(wsh_wave *wave, const void *bytes, size_t size, const wsh_run_limits *limits,
                        wsh_diag *diag) {
    wsh_run_limits chosen = limits ? *limits : (wsh_run_limits){0};
    if (!chosen.steps) chosen.steps = WSH_DEFAULT_STEP_LIMIT;
    wsh_code *code = wsh_code_new(bytes, size, 0);
    if (!code) return wsh_no_memory(diag);
    wave->pc = wave->run_caveats.count = 0;
    wsh_code_log_caveats(code, &wave->run_caveats);
    wsh_status status = run_within(wave, code, chosen, diag);
    if (status != WSH_OK) wsh_code_locate(code, wave, NULL, diag);
    wsh_code_free(code);
    return status;
}

const wsh_caveat *wsh_wave_run_caveat_at(const wsh_wave *wave, size_t index) {
    return index < wave->run_caveats.count ? &wave->run_caveats.items[index] : NULL;
}
