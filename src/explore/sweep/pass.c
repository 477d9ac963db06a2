#include "explore/sweep/pass.h"

#include "base/relay.h"

enum { SETUPS_PER_CHUNK = 512, ROWS_PER_REPORT = 256 };

typedef struct chunk {
    uint64_t rows, kept;
    wsh_chars piece;
    WSH_LIST(wsh_caveat) caveats; // that its thread met for the first time
    wsh_diag failure;
} chunk;

typedef struct passing {
    wsh_sweep_job job;
    wsh_sweep_pass *pass;
    const wsh_sweep_task *task;
    uint64_t chunk_rows;
    wsh_row_walker *walkers[WSH_MAX_THREADS];
    chunk *chunks;
    size_t unreported; // rows that the caller's thread has run
    atomic_bool is_stopped;
    wsh_diag failure;
} passing;

static bool report(void *context) {
    passing *self = context;
    const wsh_sweep_pass *pass = self->pass;
    self->unreported = 0;
    if (pass->progress && !self->is_stopped && !pass->progress(pass->context, pass->done, pass->count)) {
        (void)wsh_sweep_interrupted(&self->failure);
        self->is_stopped = true;
    }
    return !self->is_stopped;
}

static bool helper_carries_on(void *context, WSH_UNUSED size_t rows) {
    return !((passing *)context)->is_stopped;
}

static bool caller_carries_on(void *context, size_t rows) {
    passing *self = context;
    self->unreported += rows + 1;
    return self->unreported < ROWS_PER_REPORT || report(self);
}

static wsh_status fill_chunk(const passing *self, wsh_row_walker *walker, chunk *made) {
    WSH_TRY(self->task->make(self->task->context, walker, &made->piece, &made->failure));
    made->kept = walker->kept;
    wsh_caveat_log *log = &walker->setup.log;
    while (made->caveats.count < log->count)
        if (!WSH_PUSH(made->caveats, log->items[made->caveats.count])) return wsh_no_memory(&made->failure);
    log->count = 0;
    return walker->status == WSH_NO_MEMORY ? wsh_no_memory(&made->failure) : WSH_OK;
}

// A failure is handed on with its chunk, so that the first one in the order of the rows is the one reported.
static bool make_chunk(void *context, unsigned worker, uint64_t number, size_t slot) {
    passing *self = context;
    chunk *made = &self->chunks[slot];
    made->rows = WSH_MIN(self->chunk_rows, self->pass->count - number * self->chunk_rows);
    made->piece.count = made->caveats.count = 0;
    if (!self->walkers[worker]) self->walkers[worker] = wsh_walker_new(&self->job, self->task->runs_other);
    wsh_row_walker *walker = self->walkers[worker];
    if (!walker) {
        (void)wsh_no_memory(&made->failure);
        return true;
    }
    walker->carries_on = worker ? helper_carries_on : caller_carries_on;
    walker->context = self;
    wsh_walker_seek(walker, self->pass->first + number * self->chunk_rows, made->rows);
    made->failure.status = fill_chunk(self, walker, made);
    return walker->status != WSH_INTERRUPTED;
}

static void add_caveat(wsh_sweep_pass *pass, wsh_caveat caveat) {
    for (size_t i = 0; i < pass->caveat_count; i++)
        if (pass->caveats[i].note == caveat.note && strcmp(pass->caveats[i].mnemonic, caveat.mnemonic) == 0)
            return;
    if (pass->caveat_count < WSH_MAX_SWEEP_CAVEATS) pass->caveats[pass->caveat_count++] = caveat;
}

static bool take_chunk(void *context, size_t slot) {
    passing *self = context;
    chunk *made = &self->chunks[slot];
    const wsh_word piece = {made->piece.items, made->piece.count};
    if (made->failure.status == WSH_OK && piece.length)
        made->failure.status = self->task->take(self->task->context, piece, &made->failure);
    if (made->failure.status != WSH_OK) {
        self->failure = made->failure;
        self->is_stopped = true;
        return false;
    }
    self->pass->done += made->rows;
    self->pass->kept += made->kept;
    for (size_t i = 0; i < made->caveats.count; i++) add_caveat(self->pass, made->caveats.items[i]);
    return self->pass->done == self->pass->count || report(self);
}

static wsh_status run_chunks(passing *self, wsh_diag *diag) {
    const wsh_sweep_pass *pass = self->pass;
    const wsh_sweep_task *task = self->task;
    if (pass->first > self->job.rows || pass->count > self->job.rows - pass->first)
        return wsh_fail(diag, WSH_NO_SPAN, "the sweep has only %llu rows",
                        (unsigned long long)self->job.rows);
    if (task->begin) WSH_TRY(task->begin(task->context, &self->job, diag));

    self->chunk_rows = WSH_MIN(task->chunk_rows, self->job.points * SETUPS_PER_CHUNK);
    const uint64_t pieces = (pass->count + self->chunk_rows - 1) / self->chunk_rows;
    const unsigned threads =
        pieces <= 1 || task->stays_on_caller ? 1 : WSH_MIN(wsh_thread_count(pass->threads), pieces);
    const size_t slots = (size_t)threads * WSH_SLOTS_PER_THREAD;
    self->chunks = calloc(slots, sizeof *self->chunks);
    if (!self->chunks) return wsh_no_memory(diag);
    wsh_relay_run(&(wsh_relay){pieces, threads, make_chunk, take_chunk, report, self});
    for (size_t i = 0; i < slots; i++) {
        WSH_RELEASE(self->chunks[i].piece);
        WSH_RELEASE(self->chunks[i].caveats);
    }
    free(self->chunks);
    for (unsigned i = 0; i < threads; i++) wsh_walker_free(self->walkers[i]);
    return self->is_stopped ? wsh_pass_on(diag, &self->failure) : WSH_OK;
}

wsh_status wsh_sweep_run(const wsh_sweep *sweep, wsh_sweep_pass *pass, const wsh_sweep_task *task,
                         wsh_diag *diag) {
    passing self = {.pass = pass, .task = task};
    pass->done = pass->kept = pass->caveat_count = 0;
    wsh_status status = wsh_sweep_job_init(&self.job, sweep, diag);
    if (status == WSH_OK) status = run_chunks(&self, diag);
    wsh_sweep_job_release(&self.job);
    return status;
}
