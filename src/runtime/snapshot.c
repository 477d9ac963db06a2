// Saving a core's state in one block, and putting it back. One walk over the state serves to measure, to save
// and to restore, so the three cannot disagree.
#include "runtime/schedule.h"

#include <stdlib.h>

struct wsh_snapshot {
    size_t size;
    uint8_t bytes[];
};

typedef struct walk {
    uint8_t *saving_to;
    const uint8_t *restoring_from;
    size_t offset;
} walk;

static void visit(walk *at, void *state, size_t size) {
    if (at->saving_to) memcpy(at->saving_to + at->offset, state, size);
    if (at->restoring_from) memcpy(state, at->restoring_from + at->offset, size);
    at->offset += size;
}

#define VISIT(at, state) visit(at, &(state), sizeof(state))

// LDS and scratch are made on first use and then stay, so whatever was saved has a place to go back to.
static void visit_storage(walk *at, uint8_t *bytes, size_t size) {
    bool present = bytes;
    VISIT(at, present);
    if (present && bytes)
        visit(at, bytes, size);
    else if (bytes)
        memset(bytes, 0, size);
}

static void visit_group(walk *at, wsh_wave *const *waves, unsigned wave_count) {
    wsh_group *group = waves[0]->group;
    VISIT(at, group->id);
    VISIT(at, group->wave_count);
    VISIT(at, group->barriers);
    VISIT(at, group->barriers_completed);
    visit_storage(at, group->lds, group->lds_size);
    for (unsigned i = 0; i < wave_count; i++) {
        wsh_wave *wave = waves[i];
        VISIT(at, wave->scalars);
        VISIT(at, wave->scc);
        VISIT(at, wave->context);
        VISIT(at, wave->hardware_registers);
        VISIT(at, wave->pc);
        VISIT(at, wave->steps);
        visit(at, wave->vectors, wsh_vector_bytes(wave->target));
        visit_storage(at, wave->scratch, wsh_scratch_bytes(wave));
    }
}

// Storage belongs to a rank, so the group that was resident must be so again before it is restored.
static void visit_core(walk *at, wsh_core *core) {
    unsigned resident = wsh_core_rank(core);
    VISIT(at, resident);
    wsh_core_swap_in(core, resident);
    VISIT(at, core->progress);
    visit_group(at, core->waves, core->wave_count);
    for (unsigned rank = 0; rank < core->parked_count; rank++) {
        if (rank == resident) continue;
        VISIT(at, core->parked[rank].turns);
        visit_group(at, core->parked[rank].waves, core->wave_count);
    }
}

wsh_snapshot *wsh_dispatch_save(const wsh_dispatch *dispatch) {
    wsh_core core = dispatch->core;
    walk measure = {0};
    visit_core(&measure, &core);
    wsh_snapshot *snapshot = malloc(sizeof *snapshot + measure.offset);
    if (!snapshot) return NULL;
    snapshot->size = sizeof *snapshot + measure.offset;
    visit_core(&(walk){.saving_to = snapshot->bytes}, &core);
    return snapshot;
}

void wsh_dispatch_restore(wsh_dispatch *dispatch, const wsh_snapshot *snapshot) {
    visit_core(&(walk){.restoring_from = snapshot->bytes}, &dispatch->core);
}

size_t wsh_snapshot_size(const wsh_snapshot *snapshot) { return snapshot->size; }
