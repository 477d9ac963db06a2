// The public face of the check of all paths.
#include "check/flow/liveness.h"
#include "check/flow/occupancy.h"
#include "check/flow/walk.h"

#include <stdlib.h>

// Following calls and tracing paths may each take this many steps for each instruction, and some more.
enum { BUDGET_FACTOR = 16, BUDGET_ALLOWANCE = 1 << 20 };

struct wsh_check {
    wsh_walker walker;
};

static void report_kernel(wsh_function *function) {
    const wsh_loaded_kernel *kernel = (const wsh_loaded_kernel *)function->kernel;
    const wsh_allocation allocation = wsh_allocation_of(function->target, &kernel->descriptor);
    function->allocated = (wsh_register_counts){allocation.sgprs, allocation.own_vgprs, allocation.agprs};
    function->occupancy = wsh_occupancy_of(kernel);
}

// A function that another has called was checked then, under more hazards than it has on its own.
static wsh_status check_all(wsh_walker *walker, const wsh_module *module, wsh_diag *diag) {
    wsh_graph *graph = &walker->graph;
    WSH_TRY(wsh_graph_build(graph, module, walker->interrupt, diag));
    if (!wsh_find_register_use(graph)) return wsh_no_memory(diag);
    walker->call_budget = walker->trace_budget = BUDGET_FACTOR * graph->instruction_count + BUDGET_ALLOWANCE;
    for (uint32_t index = 0; index < graph->routines.count; index++) {
        wsh_routine *routine = &graph->routines.items[index];
        if (routine->function.kernel) report_kernel(&routine->function);
        if (routine->function.kernel || !routine->walked_by) WSH_TRY(wsh_walk_from(walker, index, diag));
    }
    return WSH_OK;
}

wsh_check *wsh_check_module(const wsh_module *module, const wsh_check_options *options, wsh_diag *diag) {
    wsh_check *check = calloc(1, sizeof *check);
    if (!check) {
        (void)wsh_no_memory(diag);
        return NULL;
    }
    wsh_walker *walker = &check->walker;
    walker->checker.lists_all_repeats = true;
    if (options) {
        walker->checker.disabled = options->disabled;
        walker->interrupt = options->interrupt;
    }
    if (check_all(walker, module, diag) == WSH_OK) return check;
    wsh_check_free(check);
    return NULL;
}

static void drop_findings(wsh_checker *checker) {
    free(checker->shadows[WSH_SHADOW_FINDINGS].data);
    free(checker->shadows[WSH_SHADOW_FINDING_KEYS].data);
    wsh_arena_free(&checker->adopted);
}

void wsh_check_free(wsh_check *check) {
    if (!check) return;
    wsh_graph_free(&check->walker.graph);
    drop_findings(&check->walker.checker);
    drop_findings(&check->walker.probe);
    WSH_RELEASE(check->walker.paths);
    free(check);
}

const wsh_check_finding *wsh_check_finding_at(const wsh_check *check, size_t index) {
    return index < check->walker.paths.count ? wsh_finding_at(&check->walker.checker, index) : NULL;
}

const wsh_finding_path *wsh_check_path_at(const wsh_check *check, size_t index) {
    return index < check->walker.paths.count ? &check->walker.paths.items[index] : NULL;
}

const wsh_gap *wsh_check_gap_at(const wsh_check *check, size_t index) {
    return index < check->walker.graph.gaps.count ? &check->walker.graph.gaps.items[index] : NULL;
}

const wsh_function *wsh_check_function_at(const wsh_check *check, size_t index) {
    const wsh_graph *graph = &check->walker.graph;
    return index < graph->routines.count ? &graph->routines.items[index].function : NULL;
}
