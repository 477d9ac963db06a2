// An op's caveats: adding them, weighing them, and logging those that a run meets.
#include "emu/op.h"

#include <assert.h>
#include <stdlib.h>
#include <wavesh/explain.h>

const char *wsh_basis_name(wsh_basis basis) {
    static const char *const names[] = {
        [WSH_BASIS_MEASURED] = "measured",       [WSH_BASIS_MANUAL] = "manual",   [WSH_BASIS_MODEL] = "model",
        [WSH_BASIS_APPROXIMATE] = "approximate", [WSH_BASIS_ASSUMED] = "assumed", [WSH_BASIS_NONE] = "none",
    };
    return names[basis];
}

void wsh_add_caveat(wsh_op *op, wsh_basis basis, const char *note, wsh_caveat_test *applies) {
    for (unsigned i = 0; i < op->caveat_count; i++)
        if (op->caveats[i].note == note && op->caveats[i].applies == applies) return;
    assert(op->caveat_count < WSH_MAX_CAVEATS);
    op->caveats[op->caveat_count++] = (wsh_op_caveat){basis, note, applies};
}

void wsh_add_rare_caveat(wsh_op *op, wsh_basis basis, const char *note, wsh_caveat_test *applies) {
    op->logging.rare |= 1U << op->caveat_count;
    wsh_add_caveat(op, basis, note, applies);
}

static wsh_caveat judged(const wsh_wave *wave, const wsh_op *op, const wsh_op_caveat *caveat) {
    return (wsh_caveat){.mnemonic = wsh_inst_mnemonic(&op->inst),
                        .basis = caveat->basis,
                        .note = caveat->note,
                        .depends_on_inputs = caveat->applies != NULL,
                        .applies = !caveat->applies || caveat->applies(wave, op)};
}

size_t wsh_wave_caveats(const wsh_wave *wave, const wsh_inst *inst, wsh_caveat caveats[WSH_MAX_CAVEATS]) {
    wsh_op *op;
    if (wsh_op_for(wave, inst, &op, NULL) != WSH_OK) {
        caveats[0] = (wsh_caveat){wsh_inst_mnemonic(inst), WSH_BASIS_NONE, .applies = true};
        return 1;
    }
    if (op->refusal) {
        op->caveats[0] = (wsh_op_caveat){WSH_BASIS_NONE, op->refusal, NULL};
        op->caveat_count = 1;
    }
    const size_t count = op->caveat_count;
    for (size_t i = 0; i < count; i++) caveats[i] = judged(wave, op, &op->caveats[i]);
    free(op);
    return count;
}

static bool is_measured(const wsh_inst *inst) {
    wsh_inst halves[2];
    if (!wsh_inst_halves(inst, halves)) return wsh_trait(inst, measured);
    return wsh_trait(&halves[0], measured) && wsh_trait(&halves[1], measured);
}

wsh_basis wsh_wave_basis(const wsh_wave *wave, const wsh_inst *inst, const char **note) {
    wsh_caveat caveats[WSH_MAX_CAVEATS];
    wsh_caveat weakest = {.basis = WSH_BASIS_MEASURED};
    for (size_t i = 0, count = wsh_wave_caveats(wave, inst, caveats); i < count; i++)
        if (caveats[i].applies && caveats[i].basis > weakest.basis) weakest = caveats[i];
    *note = weakest.note;
    if (weakest.basis > WSH_BASIS_MANUAL) return weakest.basis;
    return is_measured(inst) ? WSH_BASIS_MEASURED : WSH_BASIS_MANUAL;
}

static bool append_once(wsh_caveat_log *log, wsh_caveat caveat) {
    for (size_t i = 0; i < log->count; i++)
        if (log->items[i].note == caveat.note && strcmp(log->items[i].mnemonic, caveat.mnemonic) == 0)
            return true;
    wsh_caveat *items = realloc(log->items, (log->count + 1) * sizeof *items);
    if (!items) return false;
    items[log->count++] = caveat;
    log->items = items;
    return true;
}

// A thread takes the lock once for each caveat of each op, so it may as well spin.
static bool enter(wsh_caveat_log *log, wsh_caveat caveat) {
    while (atomic_exchange(&log->is_locked, true)) {
    }
    const bool is_entered = append_once(log, caveat);
    atomic_store(&log->is_locked, false);
    return is_entered;
}

// The op belongs to one thread, so it can keep track of what has been logged.
static bool log_those_met(wsh_wave *wave, wsh_op *op, unsigned asked) {
    WSH_EACH_BIT (i, op->logging.awaited & asked) {
        const wsh_op_caveat *caveat = &op->caveats[i];
        if (caveat->applies && !caveat->applies(wave, op)) continue;
        if (!enter(op->logging.log, judged(wave, op, caveat))) {
            (void)wsh_no_memory(&wave->fault);
            return false;
        }
        op->logging.awaited &= ~(1U << i);
    }
    return true;
}

bool wsh_log_rare_caveats(wsh_wave *wave, const wsh_op *op) {
    return log_those_met(wave, (wsh_op *)op, op->logging.rare);
}

// Stands in for the op's own `run` until all its other caveats are in the log.
static wsh_flow run_and_log(wsh_wave *wave, const wsh_op *running) {
    wsh_op *op = (wsh_op *)running;
    if (!log_those_met(wave, op, ~op->logging.rare)) return WSH_FLOW_FAULT;
    if (!(op->logging.awaited & ~op->logging.rare)) {
        op->run = op->logging.run;
        op->shape = op->logging.shape;
    }
    return op->logging.run(wave, op);
}

void wsh_log_caveats(wsh_op *op, wsh_caveat_log *log) {
    for (unsigned i = 0; i < op->caveat_count && !op->refusal; i++)
        op->logging.awaited |= (unsigned)(op->caveats[i].basis >= WSH_BASIS_APPROXIMATE) << i;
    op->logging.log = log;
    if (!(op->logging.awaited & ~op->logging.rare)) return;
    op->logging.run = op->run;
    op->logging.shape = op->shape;
    op->run = run_and_log;
    op->shape = 0;
}
