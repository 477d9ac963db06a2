// Running the waves of one work-group in turn, and saying where they stopped when they cannot go on.
#include "runtime/schedule.h"

#include "emu/memory/barrier.h"

#include <inttypes.h>
#include <stdlib.h>

static const wsh_target *target_of(const wsh_abi *abi) {
    return abi->kernel ? abi->kernel->kernel.target : abi->module->target;
}

static wsh_status make_waves(wsh_wave **waves, const wsh_abi *abi, wsh_diag *diag) {
    for (unsigned index = 0; index < abi->wave_count; index++) {
        wsh_wave *wave = waves[index] = wsh_wave_new(target_of(abi), diag);
        if (!wave) return WSH_NO_MEMORY;
        wave->index_in_group = index;
        wsh_wave_set_memory(wave, abi->module->memory);
        wave->context.sram_ecc = abi->module->sram_ecc;
        if (!abi->kernel) continue;
        if (abi->hostcalls.buffer) wave->host = &abi->hostcalls.handler;
        wave->group = waves[0]->group;
        // Compilers widen the last access to LDS to a dword, and atomics need each lane's scratch aligned.
        wave->group->lds_request = wsh_round_up(abi->lds_size, sizeof(uint32_t));
        wave->group->lds_size = wsh_round_up(abi->lds_size, wave->target->lds_block);
        wave->scratch_size = wsh_round_up(abi->scratch_size, sizeof(uint64_t));
    }
    return WSH_OK;
}

wsh_status wsh_core_prepare(wsh_core *core, wsh_abi *abi, wsh_diag *diag) {
    WSH_TRY(wsh_stretches_prepare(&core->stretches, abi->module, target_of(abi), diag));
    core->code = wsh_code_new(core->stretches.bytes, core->stretches.size, core->stretches.address);
    if (!core->code) return wsh_no_memory(diag);
    wsh_code_log_caveats(core->code, &abi->caveats);
    core->wave_count = abi->wave_count;
    WSH_TRY(make_waves(core->waves, abi, diag));
    if (abi->cluster_groups == 1) return WSH_OK;
    core->parked = calloc(abi->cluster_groups, sizeof *core->parked);
    if (!core->parked) return wsh_no_memory(diag);
    while (core->parked_count < abi->cluster_groups)
        WSH_TRY(make_waves(core->parked[core->parked_count++].waves, abi, diag));
    return WSH_OK;
}

void wsh_core_release(wsh_core *core) {
    for (unsigned i = 0; i < core->wave_count; i++) {
        wsh_wave_free(core->waves[i]);
        for (unsigned rank = 0; rank < core->parked_count; rank++) wsh_wave_free(core->parked[rank].waves[i]);
    }
    free(core->parked);
    wsh_code_free(core->code);
    free(core->stretches.by_dword);
}

static void describe_address(const wsh_module *module, uint64_t address, wsh_text *text) {
    const wsh_symbol *symbol = wsh_module_symbol_before(module, address);
    uint64_t offset = address - module->image->address;
    char name[61];
    wsh_readable_name(symbol ? symbol->name : "", WSH_NAME_QUALIFIED, name, sizeof name);
    if (offset >= module->image->size)
        wsh_text_printf(text, "0x%" PRIx64, address);
    else if (symbol)
        wsh_text_printf(text, "%s+0x%" PRIx64, name, address - symbol->address);
    else
        wsh_text_printf(text, "0x%" PRIx64, offset);
    const wsh_line *line = wsh_module_line(module, address);
    if (!line) return;
    const char *slash = strrchr(line->file, '/'), *file = slash ? slash + 1 : line->file;
    bool has_name = file[0] && file[0] != '<';
    if (has_name)
        wsh_text_printf(text, " (%.30s:%u)", file, line->number);
    else
        wsh_text_printf(text, " (line %u)", line->number);
}

// Reports the current wave's fault.
static wsh_flow stop(const wsh_core *core, const wsh_abi *abi, wsh_diag *diag) {
    const wsh_wave *wave = core->waves[core->progress.turns.current];
    const uint32_t *id = wave->group->id;
    char place[160];
    wsh_text text = wsh_text_in(place, sizeof place);
    if (abi->kernel)
        wsh_text_printf(&text, "group %u,%u,%u wave %u ", id[0], id[1], id[2], wave->index_in_group);
    wsh_text_add(&text, "at ");
    describe_address(abi->module, wave->pc, &text);
    if (diag) *diag = wave->fault;
    wsh_code_locate(core->code, wave, place, diag);
    if (diag && diag->status == WSH_FAULT) wsh_hostcalls_explain(&abi->hostcalls, diag);
    char undefined[sizeof diag->note];
    text = wsh_text_in(undefined, sizeof undefined);
    if (wave->pc == 0 && wsh_module_name_undefined(abi->module, &text))
        wsh_note(diag, "%s; link it with the code that does", undefined);
    return WSH_FLOW_FAULT;
}

static wsh_flow stop_at_barrier(wsh_core *core, const wsh_abi *abi, wsh_diag *diag) {
    const wsh_barriers *barriers = &core->waves[0]->group->barriers;
    core->progress.turns.current = __builtin_ctz(~barriers->ended);
    wsh_wave *wave = core->waves[core->progress.turns.current];
    (void)wsh_fault(wave, "the barrier cannot complete: every wave that has not ended is waiting");
    char note[sizeof wave->fault.note];
    wsh_text text = wsh_text_in(note, sizeof note);
    wsh_text_printf(&text,
                    "%d of %u waves wait, and the group's barrier has %u of the %u signals that it needs",
                    __builtin_popcount(barriers->waiting), wave->group->wave_count, barriers->group.signals,
                    barriers->group.members);
    if (barriers->cluster.size > 1)
        wsh_text_printf(&text, "; the cluster's has %u of %u", barriers->cluster.barrier.signals,
                        barriers->cluster.barrier.members);
    wsh_note(&wave->fault, "%s", note);
    return stop(core, abi, diag);
}

static bool is_past_limits(wsh_wave *wave, uint64_t step_limit, const wsh_run_limits *limits) {
    if (limits && limits->interrupt && *limits->interrupt) {
        (void)wsh_fail_as(&wave->fault, WSH_INTERRUPTED, "interrupted");
        return true;
    }
    if (wave->steps < step_limit) return false;
    (void)wsh_fail_as(&wave->fault, WSH_LIMIT, "stopped after the limit of %" PRIu64 " steps", step_limit);
    return true;
}

static void report_progress(wsh_core *core, const wsh_abi *abi, uint64_t steps) {
    enum { STEPS_PER_REPORT = 1 << 16 };
    const bool is_due = core->steps_run % STEPS_PER_REPORT + steps >= STEPS_PER_REPORT;
    core->steps_run += steps;
    if (is_due)
        core->reporter.call(core->reporter.context, wsh_core_cluster(core, abi) * abi->cluster_groups,
                            core->steps_run);
}

wsh_flow wsh_core_advance(wsh_core *core, const wsh_abi *abi, uint64_t steps, const wsh_run_limits *limits,
                          wsh_diag *diag) {
    wsh_turns *turns = &core->progress.turns;
    uint64_t step_limit = limits && limits->steps ? limits->steps : WSH_DEFAULT_STEP_LIMIT;
    while (!wsh_core_is_done(core)) {
        if (!steps) return WSH_FLOW_PAUSE;
        if ((wsh_core_is_stalled(core) || core->progress.gives_way) && !wsh_core_next_group(core, abi))
            return stop_at_barrier(core, abi, diag);
        wsh_wave *wave = core->waves[turns->current];
        if (is_past_limits(wave, step_limit, limits)) return stop(core, abi, diag);

        uint64_t before = wave->steps;
        uint64_t allowed =
            WSH_MIN(WSH_MIN(steps, WSH_STEPS_PER_POLL), WSH_MIN(turns->left, step_limit - before));
        wsh_flow flow = wsh_code_run(core->code, wave, allowed);
        uint64_t done = wave->steps - before;
        core->progress.steps += done;
        turns->left -= done;
        steps -= done;
        if (core->reporter.call) report_progress(core, abi, done);
        if (flow == WSH_FLOW_FAULT) return stop(core, abi, diag);
        if (flow == WSH_FLOW_END) wsh_barriers_end_wave(wave);
        if (flow != WSH_FLOW_PAUSE || !turns->left) {
            wsh_turns_next(turns, &core->stretches, core->waves);
            core->progress.gives_way = core->progress.steps >= core->progress.turn_end;
        }
        if (wave->pause_asked) steps = 0;
    }
    return WSH_FLOW_END;
}
