// MODE has up to eleven bits that bear on floats, but most code heeds few of them. Modes in which every
// instruction has the same plan are alike, so one of each such kind is tried.
#include "explore/modes.h"

#include "base/containers.h"
#include "emu/families.h"
#include "emu/memory/access.h"
#include "emu/salu/salu.h"
#include "emu/valu/family.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_MODES = 1 << 11, QUICK_SAMPLES = 1 << 10 };

// Where MODE lacks a field, the plans do not change with it.
static const uint32_t float_fields = 3 << WSH_MODE_ROUND_32 | 3 << WSH_MODE_ROUND_16_64 |
                                     3 << WSH_MODE_DENORM_32 | 3 << WSH_MODE_DENORM_16_64 |
                                     1 << WSH_MODE_DX10_CLAMP | 1 << WSH_MODE_IEEE | 1 << WSH_MODE_FP16_OVFL;

// Number 0 is the wave's own.
static uint32_t mode_at(const wsh_wave *wave, unsigned number) {
    return wave->context.mode ^ wsh_scatter_bits(0, float_fields, number);
}

static bool has_floats(const wsh_valu_op *op) {
    bool found = op->rules.result_format || (op->formula && wsh_holds_floats(op->formula->result));
    for (unsigned i = 0; i < WSH_VALU_SOURCES; i++)
        found |= op->rules.source_formats[i] || (op->formula && wsh_holds_floats(op->formula->sources[i]));
    return found;
}

// All that the plan has taken from MODE.
static uint32_t view_of_plan(const wsh_valu_op *op) {
    if (!has_floats(op)) return 0;
    const wsh_lane_rules *rules = &op->rules;
    uint32_t view = wsh_mode_direction(
        op->base.context.mode, rules->source_formats[0] ? rules->source_formats[0] : rules->result_format);
    view = view << 2 | rules->rounding.direction;
    view = view << 2 | rules->rounding.overflow;
    view = view << 1 | rules->rounding.flush;
    view = view << 1 | rules->quiets;
    view = view << 1 | (op->output.omod != 0);
    view = view << 1 | (op->output.clamps && op->output.clamps_nan);
    for (unsigned i = 0; i < WSH_VALU_SOURCES; i++) {
        const wsh_input *halves = op->inputs[i];
        view = view << 3 | halves[0].flush << 2 | halves[1].flush << 1 | (halves[0].flushes_elements != NULL);
    }
    return view;
}

uint64_t wsh_view_of_mode(const wsh_op *op) {
    if (!op->family || op->refusal) return op->refusal != NULL;
    if (op->family == &wsh_valu_family) return view_of_plan((const wsh_valu_op *)op);
    if (op->family == &wsh_dual_family)
        return (uint64_t)view_of_plan(wsh_dual_half(op, 0)) << 32 | view_of_plan(wsh_dual_half(op, 1));
    if (op->family == &wsh_salu_family && !(op->implicit & WSH_WRITES_MODE)) {
        const wsh_salu_op *scalar = wsh_salu(op);
        if (scalar->twin.formula) return view_of_plan(&scalar->twin);
        if (!scalar->row || op->operands[WSH_DST].kind == WSH_ABSENT) return 0;
    }
    if (op->family == &wsh_memory_family && wsh_as_memory_op(op)->kind != WSH_ATOMIC) return 0;
    return op->context.mode;
}

// For each mode, the number of the first that is like it.
typedef struct kinds {
    uint16_t first_like[MOST_MODES];
    uint64_t views[MOST_MODES];
} kinds;

// Splits the kinds by the latest views.
static void refine(kinds *self) {
    for (unsigned number = MOST_MODES; number-- > 0;) {
        const unsigned kind = self->first_like[number];
        unsigned first = kind;
        while (self->first_like[first] != kind || self->views[first] != self->views[number]) first++;
        self->first_like[number] = first;
    }
}

static wsh_status sort_modes(kinds *self, const wsh_wave *wave, wsh_wave *scout, wsh_inst_list code,
                             const wsh_equiv_options *options, wsh_diag *diag) {
    for (size_t i = 0; i < code.count; i++) {
        if (options->progress && !options->progress(options->context, 0, 1))
            return wsh_fail_as(diag, WSH_INTERRUPTED, "interrupted before a verdict");
        for (unsigned number = 0; number < MOST_MODES; number++) {
            wsh_op *op;
            wsh_set_mode(scout, mode_at(wave, number));
            WSH_TRY(wsh_op_for(scout, code.insts[i], &op, diag));
            self->views[number] = wsh_view_of_mode(op);
            free(op);
        }
        refine(self);
    }
    return WSH_OK;
}

typedef struct sweep {
    const wsh_wave *wave;
    const wsh_inst_list *sides;
    const wsh_equiv_options *options;
    wsh_wave *scout;
    kinds kinds;
    unsigned done, total;
    wsh_verdict latest;
} sweep;

static bool report_progress(void *context, WSH_UNUSED uint64_t done, WSH_UNUSED uint64_t total) {
    const sweep *self = context;
    return !self->options->progress ||
           self->options->progress(self->options->context, self->done, self->total);
}

static void add_caveats(wsh_verdict *all, const wsh_verdict *one) {
    for (const wsh_caveat *caveat = one->caveats; caveat < one->caveats + one->caveat_count; caveat++) {
        bool is_new = all->caveat_count < WSH_COUNT(all->caveats);
        for (size_t i = 0; i < all->caveat_count; i++)
            is_new &= all->caveats[i].note != caveat->note || all->caveats[i].mnemonic != caveat->mnemonic;
        if (is_new) all->caveats[all->caveat_count++] = *caveat;
    }
}

// The verdict becomes that of the first mode that fails, or else that of the wave's own, with all the
// caveats.
static wsh_status try_each_kind(sweep *self, uint64_t samples, wsh_verdict *verdict, wsh_diag *diag) {
    wsh_equiv_options options = *self->options;
    options.every_mode = options.wants_smt = false;
    options.samples = samples;
    options.progress = report_progress;
    options.context = self;
    self->done = 0;
    for (unsigned number = 0; number < MOST_MODES; number++) {
        if (self->kinds.first_like[number] != number) continue;
        wsh_verdict *latest = &self->latest;
        wsh_set_mode(self->scout, mode_at(self->wave, number));
        WSH_TRY(wsh_wave_equiv(self->scout, self->sides[0], self->sides[1], &options, latest, diag));
        const bool fails = !latest->equal || (!samples && latest->conclusion != WSH_PROVED);
        if (fails || number == 0) *verdict = *latest;
        if (latest->conclusion == WSH_UNKNOWN && !samples)
            snprintf(verdict->reason, sizeof verdict->reason, "with mode %#x, %.200s",
                     self->scout->context.mode, latest->reason);
        if (fails) break;
        add_caveats(verdict, latest);
        if (latest->conclusion != WSH_PROVED) verdict->conclusion = latest->conclusion;
        self->done++;
    }
    verdict->modes = self->total;
    return WSH_OK;
}

static wsh_status decide(sweep *self, wsh_verdict *verdict, wsh_diag *diag) {
    for (unsigned side = 0; side < 2; side++)
        WSH_TRY(sort_modes(&self->kinds, self->wave, self->scout, self->sides[side], self->options, diag));
    for (unsigned number = 0; number < MOST_MODES; number++)
        self->total += self->kinds.first_like[number] == number;

    // A plain difference in a late mode should not wait for proofs in all the earlier ones.
    const uint64_t samples = self->options->samples;
    WSH_TRY(try_each_kind(self, samples ? samples : QUICK_SAMPLES, verdict, diag));
    return samples || !verdict->equal ? WSH_OK : try_each_kind(self, 0, verdict, diag);
}

wsh_status wsh_equiv_in_every_mode(const wsh_wave *wave, const wsh_inst_list sides[2],
                                   const wsh_equiv_options *options, wsh_verdict *verdict, wsh_diag *diag) {
    if (options->wants_smt)
        return wsh_fail(diag, WSH_NO_SPAN, "an SMT query is for one mode, not for every mode");
    sweep *self = calloc(1, sizeof *self);
    if (!self) return wsh_no_memory(diag);
    self->wave = wave;
    self->sides = sides;
    self->options = options;
    self->scout = wsh_wave_clone(wave, diag);
    const wsh_status status = self->scout ? decide(self, verdict, diag) : WSH_NO_MEMORY;
    wsh_wave_free(self->scout);
    free(self);
    return status;
}
