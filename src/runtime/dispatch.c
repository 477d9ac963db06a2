// A dispatch: making one, stepping it on one thread, and asking about it.
#include "runtime/schedule.h"

#include "emu/memory/barrier.h"
#include "runtime/printf/buffered.h"

#include <stdlib.h>

void wsh_dispatch_free(wsh_dispatch *dispatch) {
    if (!dispatch) return;
    if (dispatch->borrows_wave) dispatch->core.wave_count = 0;
    wsh_core_release(&dispatch->core);
    wsh_abi_release(&dispatch->abi);
    free(dispatch);
}

wsh_dispatch *wsh_dispatch_new(wsh_module *module, const wsh_kernel *kernel, const wsh_launch *launch,
                               wsh_diag *diag) {
    wsh_dispatch *dispatch = calloc(1, sizeof *dispatch);
    wsh_status status =
        dispatch ? wsh_abi_prepare(&dispatch->abi, module, kernel, launch, diag) : wsh_no_memory(diag);
    if (status != WSH_OK || wsh_core_prepare(&dispatch->core, &dispatch->abi, diag) != WSH_OK) {
        wsh_dispatch_free(dispatch);
        return NULL;
    }
    wsh_core_start_cluster(&dispatch->core, &dispatch->abi, 0);
    return dispatch;
}

static wsh_status prepare_snippet(wsh_dispatch *dispatch, wsh_module *module, wsh_wave *wave,
                                  wsh_diag *diag) {
    if (wave && wave->target != module->target)
        return wsh_fail(diag, WSH_NO_SPAN, "the code is for %s wave%u, but the wave is %s wave%u",
                        module->target->name, module->target->wave_size, wave->target->name, wave->lanes);
    if (wave && wave->group->wave_count > 1)
        return wsh_fail(diag, WSH_NO_SPAN, "the wave belongs to a work-group; run the code on a clone of it");
    wsh_core *core = &dispatch->core;
    dispatch->abi.module = wsh_module_retain(module);
    dispatch->abi.group_count = dispatch->abi.cluster_groups = 1;
    dispatch->abi.wave_count = wave ? 0 : 1;
    WSH_TRY(wsh_core_prepare(core, &dispatch->abi, diag));
    if (wave) core->waves[core->wave_count++] = wave;
    dispatch->borrows_wave = wave;
    wave = core->waves[0];
    wave->pc = module->code_start;
    wave->steps = wave->index_in_group = 0;
    wsh_barriers_start(wave->group, 0);
    core->progress.turn_end = UINT64_MAX;
    wsh_turns_start(&core->progress.turns, WSH_ORDER_SERIAL, 0, &core->stretches, core->waves);
    return WSH_OK;
}

wsh_dispatch *wsh_dispatch_snippet(wsh_module *module, wsh_wave *wave, wsh_diag *diag) {
    wsh_dispatch *dispatch = calloc(1, sizeof *dispatch);
    if ((dispatch ? prepare_snippet(dispatch, module, wave, diag) : wsh_no_memory(diag)) == WSH_OK)
        return dispatch;
    wsh_dispatch_free(dispatch);
    return NULL;
}

wsh_flow wsh_dispatch_advance(wsh_dispatch *dispatch, uint64_t steps, const wsh_run_limits *limits,
                              wsh_diag *diag) {
    wsh_core *core = &dispatch->core;
    if (dispatch->is_spent) {
        (void)wsh_fail(diag, WSH_NO_SPAN, "a dispatch cannot go on after it has run on several threads");
        return WSH_FLOW_FAULT;
    }
    if (steps && wsh_core_is_done(core) && wsh_clusters_left(dispatch) > 1)
        wsh_core_start_cluster(core, &dispatch->abi, wsh_core_cluster(core, &dispatch->abi) + 1);
    wsh_flow flow = wsh_core_advance(core, &dispatch->abi, steps, limits, diag);
    return flow == WSH_FLOW_END && wsh_clusters_left(dispatch) > 1 ? WSH_FLOW_PAUSE : flow;
}

void wsh_dispatch_observe(wsh_dispatch *dispatch, wsh_observer *observers, wsh_group_hook hook) {
    wsh_core_observe(&dispatch->core, observers, hook);
    wsh_core_announce(&dispatch->core, &dispatch->abi, true);
}

uint64_t wsh_dispatch_steps(const wsh_dispatch *dispatch) { return dispatch->core.progress.steps; }

uint64_t wsh_dispatch_group_index(const wsh_dispatch *dispatch) {
    return dispatch->core.progress.group_index;
}

uint64_t wsh_dispatch_first_in_cluster(const wsh_dispatch *dispatch, uint64_t group_index) {
    return group_index - group_index % dispatch->abi.cluster_groups;
}

const wsh_initial_registers *wsh_dispatch_initial_registers(const wsh_dispatch *dispatch) {
    return &dispatch->abi.initial;
}

static void warn_of_namesakes(const wsh_loaded_kernel *loaded, const wsh_reporter *reporter) {
    if (!loaded || !loaded->namesake_count) return;
    wsh_diag warning;
    wsh_diag_set(&warning, WSH_OK, WSH_NO_SPAN,
                 "%zu code objects in the file have a kernel of this name, and this is the first's",
                 loaded->namesake_count + 1);
    wsh_note(&warning, "to run the next, put #2 after the name");
    wsh_report(reporter, &warning);
}

void wsh_dispatch_warnings(const wsh_dispatch *dispatch, const wsh_reporter *reporter) {
    warn_of_namesakes(dispatch->abi.kernel, reporter);
    const wsh_module *module = dispatch->abi.module;
    wsh_diag warning = {.note =
                            "link it with the code that does; get_global_id, printf and the other built-in "
                            "functions are in ROCm's device libraries, which -nogpulib leaves out"};
    wsh_text text = wsh_text_in(warning.message, sizeof warning.message);
    if (!wsh_module_name_undefined(module, &text)) return;
    wsh_text_add(&text, module->undefined_count > 1 ? ", so their addresses are 0" : ", so its address is 0");
    wsh_report(reporter, &warning);
}

wsh_status wsh_dispatch_output(const wsh_dispatch *dispatch, wsh_print_sink sink, wsh_diag *diag) {
    const wsh_abi *abi = &dispatch->abi;
    uint32_t settled =
        wsh_core_is_done(&dispatch->core) ? UINT32_MAX : dispatch->core.progress.printed_before;
    wsh_status status = WSH_OK;
    if (abi->printf_buffer)
        status = wsh_printf_buffer_read(abi->printf_buffer, abi->kernel->printf_formats, settled, sink, diag);
    if (abi->hostcalls.buffer) WSH_TRY(wsh_hostcalls_read(&abi->hostcalls, sink, diag));
    return status;
}

void wsh_dispatch_report_progress(wsh_dispatch *dispatch, wsh_progress_hook hook) {
    dispatch->core.reporter = hook;
}

const wsh_caveat *wsh_dispatch_caveat_at(const wsh_dispatch *dispatch, size_t index) {
    return index < dispatch->abi.caveats.count ? &dispatch->abi.caveats.items[index] : NULL;
}

void wsh_dispatch_grid(const wsh_dispatch *dispatch, uint32_t groups[3]) {
    for (unsigned axis = 0; axis < 3; axis++) groups[axis] = WSH_MAX(dispatch->abi.groups[axis], 1U);
}

void wsh_dispatch_group(const wsh_dispatch *dispatch, uint32_t id[3]) {
    memcpy(id, dispatch->core.waves[0]->group->id, 3 * sizeof *id);
}

wsh_wave *wsh_dispatch_wave_at(const wsh_dispatch *dispatch, size_t index) {
    return index < dispatch->core.wave_count ? dispatch->core.waves[index] : NULL;
}

wsh_wave *wsh_dispatch_current(const wsh_dispatch *dispatch) {
    return dispatch->core.waves[dispatch->core.progress.turns.current];
}

wsh_wave_state wsh_dispatch_wave_state(const wsh_dispatch *dispatch, size_t index) {
    const wsh_barriers *barriers = &dispatch->core.waves[0]->group->barriers;
    if (index >= dispatch->core.wave_count || barriers->ended >> index & 1) return WSH_WAVE_ENDED;
    return barriers->waiting >> index & 1 ? WSH_WAVE_WAITING : WSH_WAVE_READY;
}
