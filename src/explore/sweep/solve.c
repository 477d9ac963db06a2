// The rows of a sweep of modifiers that give a wanted result in every lane.
#include "explore/sweep/pass.h"

typedef struct solving {
    const wsh_sweep_pass *pass;
    const wsh_wave *goal;
    bool (*take)(void *context, uint64_t row, const wsh_inst *inst);
    wsh_reg wanted[WSH_MAX_RESULTS];
} solving;

typedef struct solution {
    uint64_t row;
    wsh_inst inst;
} solution;

static wsh_status begin(void *context, const wsh_sweep_job *job, wsh_diag *diag) {
    solving *self = context;
    const wsh_sweep *sweep = job->sweep;
    bool is_plain = !sweep->where && job->first_input == sweep->axis_count;
    for (size_t i = 0; i < sweep->axis_count; i++) is_plain &= sweep->axes[i].kind != WSH_AXIS_TARGET;
    if (!is_plain || self->goal->target != sweep->wave->target)
        return wsh_fail(diag, WSH_NO_SPAN, "solving keeps to one target, and takes no register or condition");
    for (size_t i = 0; i < sweep->result_count; i++)
        WSH_TRY(wsh_reg_find(sweep->wave->target, sweep->results[i], &self->wanted[i], diag));
    return WSH_OK;
}

static bool is_reached(const solving *self, const wsh_setup *setup) {
    for (const wsh_reg *reg = self->wanted; reg < self->wanted + setup->job->sweep->result_count; reg++)
        WSH_EACH_BIT (lane, wsh_reg_has_lanes(*reg) ? wsh_exec(setup->start) : 1) {
            uint32_t got[WSH_MAX_USE_DWORDS], wanted[WSH_MAX_USE_DWORDS];
            wsh_wave_get(setup->work, *reg, (unsigned)lane, got);
            wsh_wave_get(self->goal, *reg, (unsigned)lane, wanted);
            if (memcmp(got, wanted, reg->dwords * sizeof *got) != 0) return false;
        }
    return true;
}

static bool solves(const solving *self, wsh_setup *setup) {
    const wsh_inst_list code = {setup->code.items, setup->code.count};
    if (wsh_bulk_load(&setup->bulk, setup->start, code, NULL) != WSH_OK || setup->bulk.code->store)
        return false;
    const bool is_solved = wsh_sequence_run(setup->bulk.code, setup->work) && is_reached(self, setup);
    wsh_sequence_undo(setup->bulk.code, setup->work, setup->start);
    return is_solved;
}

// It looks at all lanes of one run, so it takes the walker's setups, and none of its blocks.
static wsh_status try_rows(void *context, wsh_row_walker *walker, wsh_chars *piece, wsh_diag *diag) {
    wsh_setup *setup = &walker->setup;
    for (uint64_t row = walker->row; row < walker->end; row++) {
        if (wsh_setup_edit(setup, row) != WSH_OK) return wsh_no_memory(diag);
        walker->kept += setup->is_legal;
        if (setup->is_legal && setup->runs && solves(context, setup))
            WSH_TRY(wsh_piece_add(piece, &(solution){row, setup->inst}, sizeof(solution), diag));
    }
    return WSH_OK;
}

static wsh_status take_solutions(void *context, wsh_word piece, wsh_diag *diag) {
    const solving *self = context;
    for (solution found; piece.length;) {
        wsh_piece_read(&piece, &found, sizeof found);
        if (!self->take(self->pass->context, found.row, &found.inst)) return wsh_sweep_interrupted(diag);
    }
    return WSH_OK;
}

wsh_status wsh_sweep_solve(const wsh_sweep *sweep, wsh_sweep_pass *pass, const wsh_wave *goal,
                           bool (*take)(void *context, uint64_t row, const wsh_inst *inst), wsh_diag *diag) {
    solving self = {.pass = pass, .goal = goal, .take = take};
    const wsh_sweep_task task = {
        .chunk_rows = 256, .begin = begin, .make = try_rows, .take = take_solutions, .context = &self};
    return wsh_sweep_run(sweep, pass, &task, diag);
}
