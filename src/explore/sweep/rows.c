// A sweep's rows, one by one.
#include "explore/sweep/pass.h"

typedef struct listing {
    wsh_sweep_pass *pass;
    bool (*take)(void *context, const wsh_sweep_row *row);
    uint64_t next, kept; // after the last row that was handed over, and how many those are
} listing;

static bool hand_over(listing *self, wsh_row_walker *walker, size_t point) {
    const wsh_setup *setup = &walker->setup;
    const wsh_row_block *block = &walker->block;
    uint64_t indexes[WSH_MAX_AXES];
    for (size_t axis = 0; axis < setup->job->sweep->axis_count; axis++)
        indexes[axis] = wsh_index_on_axis(setup->job, axis, block->base + point);
    uint32_t words[WSH_MAX_RESULTS * WSH_MAX_USE_DWORDS];
    for (size_t i = 0; block->ran && i < setup->result_columns; i++)
        words[i] = block->results[0].words[i][point];
    char note[WSH_MAX_ROW_NOTE];
    wsh_walker_note(walker, point, note);
    self->next = block->base + point + 1;
    self->kept++;
    return self->take(self->pass->context, &(wsh_sweep_row){.number = block->base + point,
                                                            .indexes = indexes,
                                                            .inst = setup->has_inst ? &setup->inst : NULL,
                                                            .is_legal = setup->is_legal,
                                                            .ran = block->ran,
                                                            .problem = block->problem,
                                                            .note = note[0] ? note : NULL,
                                                            .result_count = block->result_count,
                                                            .results = setup->results,
                                                            .words = words});
}

static wsh_status list_rows(void *context, wsh_row_walker *walker, WSH_UNUSED wsh_chars *piece,
                            wsh_diag *diag) {
    for (const wsh_row_block *block; (block = wsh_walker_next(walker));)
        for (size_t i = 0; i < block->kept_count; i++)
            if (!hand_over(context, walker, block->kept[i])) return wsh_sweep_interrupted(diag);
    return WSH_OK;
}

wsh_status wsh_sweep_rows(const wsh_sweep *sweep, wsh_sweep_pass *pass,
                          bool (*take)(void *context, const wsh_sweep_row *row), wsh_diag *diag) {
    listing self = {pass, take, pass->first, 0};
    const wsh_sweep_task task = {
        .chunk_rows = WSH_BATCH, .stays_on_caller = true, .make = list_rows, .context = &self};
    const wsh_status status = wsh_sweep_run(sweep, pass, &task, diag);
    pass->done = WSH_MAX(pass->done, self.next - pass->first);
    pass->kept = self.kept;
    return status;
}
