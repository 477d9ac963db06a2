#include "explore/bulk.h"

#include "explore/usage.h"

#include <stdlib.h>

static wsh_bulk_cell cell_of(wsh_bulk *bulk, wsh_reg reg, unsigned dword) {
    wsh_bulk_cell cell = {.has_lanes = wsh_reg_has_lanes(reg), .low = reg.part == WSH_REG_HIGH ? 16 : 0};
    cell.bits = reg.part == WSH_REG_WHOLE ? UINT32_MAX : UINT32_C(0xffff) << cell.low;
    reg.index += dword;
    if (reg.file == WSH_REG_SCC) {
        cell.words = &bulk->scc, cell.start = &bulk->start_scc, cell.bits = 1;
    } else if (reg.file == WSH_REG_MODE) {
        cell.words = &bulk->mode, cell.start = &bulk->start_mode;
    } else {
        cell.words = wsh_reg_storage(bulk->work, reg), cell.start = wsh_reg_storage(bulk->start, reg);
    }
    cell.fill = cell.start[cell.has_lanes ? bulk->lane : 0];
    return cell;
}

static bool add_cells(wsh_bulk *bulk, wsh_bulk_cells *cells, wsh_reg_list list) {
    for (const wsh_reg *reg = list.regs; reg < list.regs + list.count; reg++)
        for (unsigned dword = 0; dword < reg->dwords; dword++)
            if (!WSH_PUSH(*cells, cell_of(bulk, *reg, dword))) return false;
    return true;
}

static const wsh_bulk_cell *find_cell(const wsh_bulk_cells *cells, const uint32_t *words) {
    for (size_t i = 0; i < cells->count; i++)
        if (cells->items[i].words == words) return &cells->items[i];
    return NULL;
}

static bool add_uses(wsh_bulk *bulk, wsh_bulk_cells *cells, const wsh_op *op, const wsh_use *uses,
                     unsigned count) {
    for (const wsh_use *use = uses; use < uses + count; use++) {
        const bool is_mask = use->reg.file == WSH_REG_SCALAR && wsh_is_mask(wsh_use_by(op, *use));
        for (unsigned dword = 0; dword < use->reg.dwords; dword++) {
            wsh_bulk_cell cell = cell_of(bulk, use->reg, dword);
            if (is_mask) cell.fill = -(uint32_t)(wsh_get_mask(bulk->start, use->reg.index) >> bulk->lane & 1);
            if (!find_cell(cells, cell.words) && !WSH_PUSH(*cells, cell)) return false;
        }
    }
    return true;
}

// Whether every lane sees the same, apart from the inputs. Only then is a whole mask known from one lane's
// bit.
static bool lanes_are_alike(const wsh_bulk *bulk) {
    for (const wsh_bulk_cell *cell = bulk->read.items; cell < bulk->read.items + bulk->read.count; cell++) {
        const wsh_bulk_cell *input = find_cell(&bulk->inputs, cell->words);
        for (unsigned lane = 0; lane < (cell->has_lanes ? bulk->start->lanes : 1); lane++)
            if ((cell->start[lane] ^ cell->fill) & ~(input ? input->bits : 0)) return false;
    }
    return true;
}

static bool is_in_mask(const wsh_bulk *bulk, const wsh_reg_set *masks, const wsh_bulk_cell *cell) {
    const bool is_scalar = !cell->has_lanes && cell->words != &bulk->scc && cell->words != &bulk->mode;
    return is_scalar && masks->halves[WSH_REG_SCALAR][cell->words - bulk->work->scalars];
}

// The masks of a wave64 must be aligned pairs, so that each dword belongs to only one.
static bool masks_are_aligned(const wsh_sequence *code) {
    for (const wsh_footprint *used = code->footprints; used < code->footprints + code->count; used++)
        for (unsigned i = 0; i < used->read_count + used->write_count; i++) {
            const wsh_use use = i < used->read_count ? used->reads[i] : used->writes[i - used->read_count];
            if (use.reg.dwords == 2 && use.reg.index % 2 && wsh_is_mask(use)) return false;
        }
    return true;
}

static bool widen(wsh_bulk *bulk) {
    bool varies_by_lane = false, shows_mask = false;
    for (size_t i = 0; i < bulk->inputs.count; i++) varies_by_lane |= bulk->inputs.items[i].has_lanes;
    wsh_reg_set masks;
    if (!varies_by_lane || bulk->code->reads_other_state ||
        !wsh_lanes_are_independent(&bulk->code, 1, &masks) || !masks_are_aligned(bulk->code))
        return false;
    for (size_t i = 0; i < bulk->inputs.count; i++)
        if (is_in_mask(bulk, &masks, &bulk->inputs.items[i])) return false;
    for (size_t i = 0; i < bulk->outputs.count; i++)
        shows_mask |= is_in_mask(bulk, &masks, &bulk->outputs.items[i]);
    if (shows_mask && !lanes_are_alike(bulk)) return false;

    for (wsh_bulk_cell *cell = bulk->outputs.items; cell < bulk->outputs.items + bulk->outputs.count;
         cell++) {
        cell->varies = find_cell(&bulk->written, cell->words) || find_cell(&bulk->inputs, cell->words);
        cell->is_mask = is_in_mask(bulk, &masks, cell);
        if (cell->is_mask && bulk->start->lanes == 64) cell->words -= (cell->words - bulk->work->scalars) % 2;
    }
    return true;
}

// The code is prepared once, for the wave's mode, so no input may change that.
static wsh_status check_inputs(const wsh_wave *wave, wsh_reg_list inputs, wsh_diag *diag) {
    for (const wsh_reg *reg = inputs.regs; reg < inputs.regs + inputs.count; reg++) {
        if (reg->file == WSH_REG_MODE)
            return wsh_fail(diag, WSH_NO_SPAN, "MODE cannot be an input: set it on the wave");
        bool is_m0 = reg->file == WSH_REG_SCALAR && reg->index == WSH_SLOT_M0;
        if (is_m0 && wsh_indexes_vgprs(wave->target, wave->context.mode))
            return wsh_fail(diag, WSH_NO_SPAN, "M0 cannot be an input while it indexes the VGPRs");
    }
    return WSH_OK;
}

wsh_status wsh_bulk_connect(wsh_bulk *bulk, wsh_wave *start, wsh_wave *work, wsh_reg_list inputs,
                            wsh_reg_list outputs, unsigned lane, wsh_diag *diag) {
    WSH_TRY(check_inputs(start, inputs, diag));
    WSH_TRY(wsh_sequence_check_repeatable(bulk->code, diag));
    bulk->start = start, bulk->work = work, bulk->lane = lane;
    bulk->scc = bulk->start_scc = start->scc;
    bulk->mode = bulk->start_mode = start->context.mode;
    bulk->inputs.count = bulk->outputs.count = bulk->read.count = bulk->written.count = 0;
    bool fits = add_cells(bulk, &bulk->inputs, inputs) && add_cells(bulk, &bulk->outputs, outputs);
    for (size_t at = 0; fits && at < bulk->code->count; at++) {
        const wsh_footprint *used = &bulk->code->footprints[at];
        fits = add_uses(bulk, &bulk->read, bulk->code->ops[at], used->reads, used->read_count) &&
               add_uses(bulk, &bulk->written, bulk->code->ops[at], used->writes, used->write_count);
    }
    if (!fits) return wsh_no_memory(diag);
    bulk->is_wide = widen(bulk);
    return WSH_OK;
}

wsh_status wsh_bulk_load(wsh_bulk *bulk, const wsh_wave *start, wsh_inst_list code, wsh_diag *diag) {
    wsh_diag why;
    wsh_sequence_free(bulk->code);
    bulk->code = wsh_sequence_new(start, code, &why);
    return bulk->code ? WSH_OK : wsh_pass_on(diag, &why);
}

void wsh_bulk_release(wsh_bulk *bulk) {
    wsh_sequence_free(bulk->code);
    WSH_RELEASE(bulk->inputs);
    WSH_RELEASE(bulk->outputs);
    WSH_RELEASE(bulk->read);
    WSH_RELEASE(bulk->written);
}

// The loops below get `lanes` as a constant, so that they become a few vector instructions.

WSH_INLINE void put_back(const wsh_bulk_cells *cells, unsigned lanes) {
    for (const wsh_bulk_cell *cell = cells->items; cell < cells->items + cells->count; cell++)
        if (cell->has_lanes)
            memcpy(cell->words, cell->start, lanes * sizeof *cell->words);
        else
            *cell->words = *cell->start;
}

WSH_INLINE void fill(const wsh_bulk_cells *cells, unsigned lanes) {
    for (const wsh_bulk_cell *cell = cells->items; cell < cells->items + cells->count; cell++) {
        uint32_t *words = cell->words, word = *words = cell->fill;
        if (cell->has_lanes)
            for (unsigned lane = 0; lane < lanes; lane++) words[lane] = word;
    }
}

WSH_INLINE void set_alike(const wsh_bulk_cell *cell, uint32_t value, unsigned lanes) {
    uint32_t *words = cell->words, kept = ~cell->bits, given = value << cell->low & cell->bits;
    if (cell->has_lanes)
        for (unsigned lane = 0; lane < lanes; lane++) words[lane] = (words[lane] & kept) | given;
    else
        *words = (*words & kept) | given;
}

WSH_INLINE void set_apart(uint32_t *restrict words, const uint32_t *restrict values, uint32_t bits,
                          unsigned low, unsigned lanes) {
    for (unsigned lane = 0; lane < lanes; lane++)
        words[lane] = (words[lane] & ~bits) | (values[lane] << low & bits);
}

WSH_INLINE void get_apart(uint32_t *restrict values, const uint32_t *restrict words, uint32_t bits,
                          unsigned low, size_t count) {
    for (size_t lane = 0; lane < count; lane++) values[lane] = (words[lane] & bits) >> low;
}

WSH_INLINE bool run(wsh_bulk *bulk) {
    wsh_wave *work = bulk->work;
    work->scc = bulk->scc;
    const bool ran = wsh_sequence_run(bulk->code, work);
    bulk->scc = work->scc;
    bulk->mode = work->context.mode;
    work->context = bulk->start->context;
    return ran;
}

WSH_INLINE void start_point(wsh_bulk *bulk, wsh_bulk_column *inputs, size_t point, unsigned lanes) {
    if (bulk->code->writes_other_state) wsh_wave_restore(bulk->work, bulk->start, NULL);
    put_back(&bulk->written, lanes);
    for (size_t i = 0; i < bulk->inputs.count; i++)
        set_alike(&bulk->inputs.items[i], inputs[i][point], lanes);
}

WSH_INLINE size_t run_narrow(wsh_bulk *bulk, wsh_bulk_column *inputs, wsh_bulk_column *outputs, size_t point,
                             size_t end, unsigned lanes) {
    for (; point < end; point++) {
        start_point(bulk, inputs, point, lanes);
        if (!run(bulk)) break;
        for (size_t i = 0; i < bulk->outputs.count; i++) {
            const wsh_bulk_cell *cell = &bulk->outputs.items[i];
            outputs[i][point] = (cell->words[cell->has_lanes ? bulk->lane : 0] & cell->bits) >> cell->low;
        }
    }
    return point;
}

// How many points from here share their scalars, and so can share a run.
WSH_INLINE size_t points_of_run(const wsh_bulk *bulk, wsh_bulk_column *inputs, size_t point, size_t most) {
    for (size_t i = 0; i < bulk->inputs.count; i++) {
        if (bulk->inputs.items[i].has_lanes) continue;
        size_t same = 1;
        while (same < most && inputs[i][point + same] == inputs[i][point]) same++;
        most = same;
    }
    return most;
}

// Lanes beyond the points repeat the last, so that they meet no caveat of their own.
WSH_INLINE void spread(const wsh_bulk_cell *cell, const uint32_t *values, size_t count, unsigned lanes) {
    uint32_t padded[WSH_MAX_LANES];
    if (!cell->has_lanes || count == 1) {
        set_alike(cell, values[0], lanes);
        return;
    }
    for (unsigned lane = 0; count < lanes && lane < lanes; lane++)
        padded[lane] = values[WSH_MIN(lane, count - 1)];
    set_apart(cell->words, count < lanes ? padded : values, cell->bits, cell->low, lanes);
}

WSH_INLINE void collect(const wsh_bulk_cell *cell, uint32_t *values, size_t count, unsigned lanes) {
    if (cell->has_lanes && cell->varies && count == lanes)
        get_apart(values, cell->words, cell->bits, cell->low, lanes);
    else if (cell->has_lanes && cell->varies)
        get_apart(values, cell->words, cell->bits, cell->low, count);
    else if (cell->is_mask)
        for (size_t lane = 0; lane < count; lane++) values[lane] = -(cell->words[lane / 32] >> lane % 32 & 1);
    else
        for (size_t lane = 0; lane < count; lane++)
            values[lane] = ((cell->has_lanes ? cell->fill : *cell->words) & cell->bits) >> cell->low;
}

// Every lane starts as the one that is read does.
WSH_INLINE size_t run_wide(wsh_bulk *bulk, wsh_bulk_column *inputs, wsh_bulk_column *outputs, size_t point,
                           size_t end, unsigned lanes) {
    fill(&bulk->inputs, lanes);
    fill(&bulk->read, lanes);
    for (size_t count; point < end; point += count) {
        count = points_of_run(bulk, inputs, point, WSH_MIN(end - point, lanes));
        fill(&bulk->written, lanes);
        for (size_t i = 0; i < bulk->inputs.count; i++)
            spread(&bulk->inputs.items[i], inputs[i] + point, count, lanes);
        if (!run(bulk)) break;
        for (size_t i = 0; i < bulk->outputs.count; i++)
            collect(&bulk->outputs.items[i], outputs[i] + point, count, lanes);
    }
    put_back(&bulk->read, lanes);
    return point;
}

static void finish(wsh_bulk *bulk) {
    wsh_sequence_undo(bulk->code, bulk->work, bulk->start);
    put_back(&bulk->inputs, bulk->start->lanes);
    bulk->scc = bulk->start_scc;
    bulk->work->scc = bulk->start->scc;
}

size_t wsh_bulk_run(wsh_bulk *bulk, wsh_bulk_column *inputs, wsh_bulk_column *outputs, size_t first,
                    size_t end) {
    if (bulk->start->lanes == 32)
        end = bulk->is_wide ? run_wide(bulk, inputs, outputs, first, end, 32)
                            : run_narrow(bulk, inputs, outputs, first, end, 32);
    else
        end = bulk->is_wide ? run_wide(bulk, inputs, outputs, first, end, 64)
                            : run_narrow(bulk, inputs, outputs, first, end, 64);
    finish(bulk);
    return end;
}

size_t wsh_bulk_caveats(wsh_bulk *bulk, wsh_bulk_column *inputs, size_t point, wsh_caveat *caveats,
                        size_t room) {
    size_t count = 0;
    start_point(bulk, inputs, point, bulk->start->lanes);
    bulk->work->scc = bulk->scc;
    for (size_t at = 0; at < bulk->code->count; at++) {
        const wsh_op *op = bulk->code->ops[at];
        for (const wsh_op_caveat *each = op->caveats; each < op->caveats + op->caveat_count; each++)
            if (count < room && each->basis >= WSH_BASIS_APPROXIMATE &&
                (!each->applies || each->applies(bulk->work, op)))
                caveats[count++] = (wsh_caveat){wsh_inst_mnemonic(&op->inst), each->basis, each->note,
                                                each->applies != NULL, true};
        if (at + 1 < bulk->code->count && op->run(bulk->work, op) == WSH_FLOW_FAULT) break;
    }
    finish(bulk);
    return count;
}
