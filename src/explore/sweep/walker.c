#include "explore/sweep/walker.h"

#include "explore/sweep/series.h"

#include <wavesh/explain.h>

enum { STRIP = 128 }; // the points for which the condition is worked out at once, in the first cache

wsh_row_walker *wsh_walker_new(const wsh_sweep_job *job, bool runs_other) {
    wsh_row_walker *walker = calloc(1, sizeof *walker);
    if (!walker) return NULL;
    walker->setup.job = job;
    walker->setup.runs_other = runs_other;
    for (unsigned point = 0; point < WSH_BATCH; point++) walker->every_point[point] = (uint16_t)point;
    if (!job->condition) return walker;

    const wsh_term_list parts = job->condition->circuit.parts;
    walker->values = calloc(parts.count * STRIP, sizeof *walker->values);
    for (size_t i = 0; walker->values && i < parts.count * STRIP; i++)
        walker->values[i] = parts.items[i / STRIP]->value; // for the constants
    if (walker->values) return walker;
    free(walker);
    return NULL;
}

void wsh_walker_free(wsh_row_walker *walker) {
    if (!walker) return;
    wsh_setup_release(&walker->setup);
    WSH_RELEASE(walker->columns);
    free(walker->values);
    free(walker);
}

void wsh_walker_seek(wsh_row_walker *walker, uint64_t first, uint64_t count) {
    walker->row = first;
    walker->end = first + count;
    walker->kept = walker->filled = walker->block.end = 0;
}

enum { OTHER_COLUMNS = WSH_MAX_USE_DWORDS };

static wsh_bulk_column *outputs_of(const wsh_row_walker *walker) {
    return walker->columns.items + walker->setup.job->input_columns + OTHER_COLUMNS;
}

static wsh_status change_setup(wsh_row_walker *walker) {
    wsh_setup *setup = &walker->setup;
    const wsh_sweep_job *job = setup->job;
    wsh_row_block *block = &walker->block;
    WSH_TRY(wsh_setup_edit(setup, walker->row));
    WSH_TRY(wsh_setup_load(setup));
    if (!WSH_RESERVE(walker->columns,
                     job->input_columns + OTHER_COLUMNS + setup->result_columns + job->watched_count))
        return WSH_NO_MEMORY;
    walker->has_setup = true;

    for (size_t axis = job->first_input; axis < job->sweep->axis_count; axis++) {
        const wsh_reg reg = job->regs[axis];
        block->inputs[axis] =
            (wsh_register_column){walker->columns.items + job->columns[axis], reg.dwords, wsh_reg_width(reg),
                                  wsh_value_type_of(setup->target, job->sweep->axes[axis].type)};
    }
    wsh_bulk_column *words = outputs_of(walker);
    for (size_t i = 0; i < setup->result_count; words += setup->results[i++].use.reg.dwords) {
        const wsh_sweep_result *result = &setup->results[i];
        block->results[i] = (wsh_register_column){words, result->use.reg.dwords, result->width,
                                                  wsh_value_type_of(setup->target, result->use.type)};
    }
    block->other = block->results[0];
    block->other.words = walker->columns.items + job->input_columns;
    return WSH_OK;
}

static void fill_inputs(wsh_row_walker *walker) {
    const wsh_sweep_job *job = walker->setup.job;
    const uint64_t end = WSH_MIN(walker->end, walker->setup.first_row + job->points);
    walker->filled = WSH_MIN(end - walker->row, WSH_BATCH);
    walker->block.base = walker->row;
    walker->block.end = 0;
    for (size_t axis = job->first_input; axis < job->sweep->axis_count; axis++) {
        const wsh_register_column *input = &walker->block.inputs[axis];
        wsh_series_fill(&job->sweep->axes[axis].values, job->strides[axis], walker->row, walker->filled,
                        input->words[0], input->dwords == 2 ? input->words[1] : NULL);
    }
}

// Ends the block before the first point that faults, or else makes it that point alone.
static void run_block(wsh_row_walker *walker) {
    wsh_setup *setup = &walker->setup;
    wsh_row_block *block = &walker->block;
    const bool follows_fault = block->first && !block->ran; // so this one likely faults too
    size_t end = follows_fault ? block->first + 1 : walker->filled;
    end = wsh_bulk_run(&setup->bulk, walker->columns.items, outputs_of(walker), block->first, end);
    if (setup->runs_other && setup->result_count && end > block->first)
        end = wsh_bulk_run(&setup->other, walker->columns.items, block->other.words, block->first, end);
    block->ran = end > block->first;
    block->end = block->ran ? end : end + 1;
    if (!block->ran) walker->fault = setup->work->fault;
}

static void load_variable(const wsh_row_walker *walker, const wsh_term *variable, size_t first, size_t count,
                          wsh_bits *values) {
    const wsh_sweep_job *job = walker->setup.job;
    const wsh_reg reg = wsh_condition_reg(job, variable);
    uint32_t words[STRIP] = {0};
    for (size_t i = 0; i < job->watched_count; i++)
        if (wsh_bits_within(job->watched[i], reg))
            memcpy(words, outputs_of(walker)[walker->setup.result_columns + i] + first,
                   count * sizeof *words);
    for (size_t axis = job->first_input; axis < job->sweep->axis_count; axis++) {
        const uint32_t bits = wsh_bits_within(job->regs[axis], reg);
        if (!bits) continue;
        const uint32_t *input = walker->block.inputs[axis].words[reg.index - job->regs[axis].index] + first;
        const unsigned low = __builtin_ctz(bits);
        for (size_t i = 0; i < count; i++) words[i] = (words[i] & ~bits) | input[i] << low;
    }
    for (size_t i = 0; i < count; i++) values[i] = words[i];
}

static void filter_strip(wsh_row_walker *walker, size_t first, size_t count) {
    const wsh_circuit *circuit = &walker->setup.job->condition->circuit;
    const uint32_t *operand = circuit->operands;
    wsh_bits *values = NULL;
    for (size_t i = 0; i < circuit->parts.count; i++) {
        const wsh_term *part = circuit->parts.items[i];
        const wsh_bits *args[WSH_MAX_ARGS];
        values = walker->values + i * STRIP;
        for (unsigned j = 0; j < part->arg_count; j++) args[j] = walker->values + (size_t)*operand++ * STRIP;
        if (part->kind == WSH_TERM_VARIABLE)
            load_variable(walker, part, first, count, values);
        else if (part->kind != WSH_TERM_CONSTANT)
            wsh_operate_on_columns(part, args, values, count);
    }
    size_t kept = walker->block.kept_count;
    for (size_t i = 0; values && i < count; kept += (size_t)values[i++])
        walker->kept_points[kept] = (uint16_t)(first + i);
    walker->block.kept_count = kept;
}

// A row that did not run has no results, and so meets no condition about them.
static void filter(wsh_row_walker *walker) {
    const wsh_sweep_job *job = walker->setup.job;
    wsh_row_block *block = &walker->block;
    block->kept = job->condition ? walker->kept_points : walker->every_point + block->first;
    block->kept_count = job->condition ? 0 : block->end - block->first;
    if (!job->condition || (!block->ran && job->watched_count)) return;
    for (size_t first = block->first; first < block->end; first += STRIP)
        filter_strip(walker, first, WSH_MIN(block->end - first, STRIP));
}

const wsh_row_block *wsh_walker_next(wsh_row_walker *walker) {
    const wsh_setup *setup = &walker->setup;
    wsh_row_block *block = &walker->block;
    if (walker->row == walker->end) return NULL;
    if (walker->carries_on && !walker->carries_on(walker->context, block->end))
        walker->status = WSH_INTERRUPTED;
    const bool is_new = !walker->has_setup || walker->row - setup->first_row >= setup->job->points;
    if (is_new && walker->status == WSH_OK) walker->status = change_setup(walker);
    if (walker->status != WSH_OK) return NULL;
    if (block->end == walker->filled) fill_inputs(walker);

    block->first = block->end;
    if (setup->runs) {
        run_block(walker);
    } else {
        block->ran = false;
        block->end = walker->filled;
    }
    block->result_count = block->ran ? setup->result_count : 0;
    block->problem = setup->has_inst && !setup->is_legal ? setup->broken_rule.message
                     : !setup->runs                      ? setup->obstacle.message
                     : !block->ran                       ? walker->fault.message
                                                         : NULL;
    filter(walker);
    walker->kept += block->kept_count;
    walker->row = block->base + block->end;
    return block;
}

void wsh_walker_note(wsh_row_walker *walker, size_t point, char note[WSH_MAX_ROW_NOTE]) {
    enum { MOST_CAVEATS = 2 * WSH_MAX_CAVEATS };
    wsh_text text = wsh_text_in(note, WSH_MAX_ROW_NOTE);
    wsh_bulk *bulk = &walker->setup.bulk;
    bool has_caveats = false;
    for (size_t i = 0; walker->block.ran && i < bulk->code->count; i++)
        has_caveats |= bulk->code->ops[i]->caveat_count > 0;
    wsh_caveat caveats[MOST_CAVEATS];
    const size_t count =
        has_caveats ? wsh_bulk_caveats(bulk, walker->columns.items, point, caveats, MOST_CAVEATS) : 0;
    for (size_t i = 0; i < count; i++) {
        if (i && caveats[i].mnemonic == caveats[i - 1].mnemonic)
            wsh_text_add(&text, ". It is also");
        else
            wsh_text_printf(&text, "%s result of %s is", i ? ". The" : "the", caveats[i].mnemonic);
        wsh_text_printf(&text, " %s: %s", wsh_basis_name(caveats[i].basis), caveats[i].note);
    }
}
