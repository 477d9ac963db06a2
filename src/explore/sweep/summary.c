// Counting how a sweep's results differ from a reference or from other code. A piece has the cells of the map
// that its chunk touches, and then the chunk's own summary.
#include "explore/sweep/errors.h"
#include "explore/sweep/pass.h"
#include "fp/round.h"

#include <float.h>

typedef struct summing {
    const wsh_summary_options *options;
    bool compares;
    wsh_sweep_summary *summary;
    wsh_sweep_map *map;
    uint64_t map_counts[2]; // of the values down the map, and along it
} summing;

typedef struct map_cell {
    size_t index;
    double value;
} map_cell;

double wsh_error_bin_limit(size_t bin) {
    if (bin + 1 >= WSH_ERROR_BINS) return INFINITY;
    return bin <= WSH_LINEAR_BINS ? (double)bin / WSH_LINEAR_BINS : ldexp(1, (int)bin - WSH_LINEAR_BINS);
}

static wsh_sweep_witness witness_of(const wsh_row_walker *walker, const wsh_errors *found, size_t i) {
    const wsh_row_block *block = &walker->block;
    wsh_sweep_witness witness = {.row = block->base + block->kept[i], .error = found->errors[i]};
    if (walker->setup.runs_other) {
        witness.expected = wsh_bits_at(&block->other, block->kept[i], 0, block->other.width);
    } else {
        witness.exact = found->exact[i];
        witness.expected =
            wsh_fp_round(block->results[0].type.format, wsh_fp_from_double(witness.exact), WSH_FP_NEAREST);
    }
    return witness;
}

static size_t first_with(const wsh_errors *found, double error) {
    size_t i = 0;
    while (found->errors[i] != error) i++;
    return i;
}

static size_t first_different(const wsh_errors *found) {
    size_t i = 0;
    while (!found->differs[i]) i++;
    return i;
}

static void count_errors(wsh_sweep_summary *sum, const wsh_row_walker *walker, const wsh_errors *found) {
    wsh_error_counts counts;
    wsh_error_loops_for(walker)->count(found, &counts, walker->block.kept_count);
    if (counts.largest > sum->worst.error)
        sum->worst = witness_of(walker, found, first_with(found, counts.largest));
    if (counts.different && !sum->different)
        sum->first_different = witness_of(walker, found, first_different(found));
    if (counts.bins[WSH_NOT_FINITE_BIN] && !sum->not_finite)
        sum->first_not_finite = witness_of(walker, found, first_with(found, INFINITY));
    sum->different += counts.different;
    if (walker->block.results[0].type.format) sum->opposite_zeros += counts.without_error;
    sum->not_finite += counts.bins[WSH_NOT_FINITE_BIN];
    for (size_t bin = 0; bin < WSH_ERROR_BINS; bin++) sum->histogram[bin] += counts.bins[bin];
}

// Rows that follow each other mostly share a cell.
static wsh_status add_map_cells(const summing *self, const wsh_row_block *block, const wsh_errors *found,
                                wsh_chars *piece, wsh_diag *diag) {
    const uint64_t down = self->map_counts[0], along = self->map_counts[1], columns = self->map->columns;
    for (size_t i = 0; i < block->kept_count;) {
        const uint64_t row = block->base + block->kept[i], column = row % along * columns / along;
        const uint64_t end = row - row % along + ((column + 1) * along + columns - 1) / columns;
        map_cell cell = {row / along * self->map->rows / down * columns + column, -INFINITY};
        for (; i < block->kept_count && block->base + block->kept[i] < end; i++) {
            const double value = found->differs[i] && found->errors[i] == 0 ? DBL_TRUE_MIN : found->errors[i];
            cell.value = WSH_MAX(cell.value, value);
        }
        WSH_TRY(wsh_piece_add(piece, &cell, sizeof cell, diag));
    }
    return WSH_OK;
}

static wsh_status sum_blocks(const summing *self, wsh_row_walker *walker, wsh_error_meter *meter,
                             wsh_chars *piece, wsh_diag *diag) {
    wsh_sweep_summary sum = {0};
    for (const wsh_row_block *block; (block = wsh_walker_next(walker));) {
        if (!block->ran && !sum.not_run && block->kept_count)
            wsh_diag_set(&sum.obstacle, WSH_BAD_INPUT, WSH_NO_SPAN, "%s",
                         walker->setup.runs ? walker->fault.message : walker->setup.obstacle.message);
        sum.not_run += block->ran ? 0 : block->kept_count;
        if (!block->ran || !block->kept_count) continue;
        WSH_TRY(wsh_measure_errors(meter, walker, self->options, diag));
        if (!sum.compared) sum.result = walker->setup.results[0];
        sum.compared += block->kept_count;
        sum.has_errors |= self->compares && block->results[0].type.kind != WSH_PLAIN_BITS;
        if (self->compares) count_errors(&sum, walker, &meter->found);
        if (self->map) WSH_TRY(add_map_cells(self, block, &meter->found, piece, diag));
    }
    return wsh_piece_add(piece, &sum, sizeof sum, diag);
}

static wsh_status make_summary(void *context, wsh_row_walker *walker, wsh_chars *piece, wsh_diag *diag) {
    wsh_error_meter *meter = calloc(1, sizeof *meter);
    const wsh_status status = meter ? sum_blocks(context, walker, meter, piece, diag) : wsh_no_memory(diag);
    free(meter);
    return status;
}

static wsh_status take_summary(void *context, wsh_word piece, WSH_UNUSED wsh_diag *diag) {
    const summing *self = context;
    wsh_sweep_summary *whole = self->summary, part;
    for (map_cell cell; piece.length > sizeof part;) {
        wsh_piece_read(&piece, &cell, sizeof cell);
        self->map->cells[cell.index] = WSH_MAX(self->map->cells[cell.index], cell.value);
    }
    wsh_piece_read(&piece, &part, sizeof part);
    if (!whole->compared) whole->result = part.result;
    if (!whole->different) whole->first_different = part.first_different;
    if (!whole->not_finite) whole->first_not_finite = part.first_not_finite;
    if (!whole->not_run) whole->obstacle = part.obstacle;
    if (part.worst.error > whole->worst.error) whole->worst = part.worst;
    whole->compared += part.compared;
    whole->different += part.different;
    whole->not_finite += part.not_finite;
    whole->opposite_zeros += part.opposite_zeros;
    whole->not_run += part.not_run;
    whole->has_errors |= part.has_errors;
    for (size_t bin = 0; bin < WSH_ERROR_BINS; bin++) whole->histogram[bin] += part.histogram[bin];
    return WSH_OK;
}

static wsh_status begin_map(summing *self, const wsh_sweep *sweep, wsh_diag *diag) {
    wsh_sweep_map *map = self->map;
    map->axis_count = 0;
    self->map_counts[0] = self->map_counts[1] = 1;
    for (size_t axis = 0; axis < sweep->axis_count; axis++) {
        if (sweep->axes[axis].values.count == 1) continue;
        if (map->axis_count == 2)
            return wsh_fail(diag, WSH_NO_SPAN, "a map has at most two axes with several values");
        map->axes[map->axis_count++] = axis;
        self->map_counts[0] = self->map_counts[1];
        self->map_counts[1] = sweep->axes[axis].values.count;
    }
    map->rows = WSH_MIN(self->map_counts[0], WSH_MAP_SIDE);
    map->columns = WSH_MIN(self->map_counts[1], map->axis_count == 2 ? WSH_MAP_SIDE : WSH_MAP_LENGTH);
    for (size_t i = 0; i < WSH_COUNT(map->cells); i++) map->cells[i] = -INFINITY;
    return WSH_OK;
}

static wsh_status begin(void *context, const wsh_sweep_job *job, wsh_diag *diag) {
    summing *self = context;
    const wsh_reference *reference = self->options->reference;
    for (unsigned i = 0; reference && i < reference->argument_count; i++)
        if (self->options->arguments[i] < job->first_input ||
            self->options->arguments[i] >= job->sweep->axis_count)
            return wsh_fail(diag, WSH_NO_SPAN, "the arguments of %s must be registers that are swept",
                            reference->name);
    return self->map ? begin_map(self, job->sweep, diag) : WSH_OK;
}

static bool has_other_code(const wsh_sweep *sweep) {
    size_t count = 1;
    for (size_t i = 0; i < sweep->axis_count; i++)
        if (wsh_chooses_version(&sweep->axes[i])) count *= sweep->axes[i].values.count;
    for (size_t i = 0; i < count; i++)
        if (sweep->versions[i].other.count) return true;
    return false;
}

wsh_status wsh_sweep_summarize(const wsh_sweep *sweep, wsh_sweep_pass *pass,
                               const wsh_summary_options *options, wsh_sweep_summary *summary,
                               wsh_sweep_map *map, wsh_diag *diag) {
    const bool runs_other = !options->reference && has_other_code(sweep);
    summing self = {
        .options = options, .compares = options->reference || runs_other, .summary = summary, .map = map};
    *summary = (wsh_sweep_summary){0};
    const wsh_sweep_task task = {.chunk_rows = 1 << 16,
                                 .runs_other = runs_other,
                                 .begin = begin,
                                 .make = make_summary,
                                 .take = take_summary,
                                 .context = &self};
    return wsh_sweep_run(sweep, pass, &task, diag);
}
