// The format is version 1.0 of numpy.lib.format: a header that is a Python dictionary, and packed records.
#include "explore/sweep/npy.h"

#include "base/bytes.h"
#include "explore/sweep/pass.h"
#include "explore/usage.h"

#include <inttypes.h>

// `count` elements of `size` bytes, of a kind that has NumPy's letter.
typedef struct dtype {
    char letter;
    unsigned size, count;
} dtype;

typedef struct layout {
    size_t result_count;
    dtype axes[WSH_MAX_AXES], results[WSH_MAX_RESULTS];
    bool has_flags; // "legal" and "ran"
    size_t size;
    char fields[WSH_MAX_NPY_HEADER - 256];

    const wsh_sweep_pass *pass;
    bool (*take)(void *context, const void *bytes, size_t size);
} layout;

static size_t size_of(dtype type) { return (size_t)type.size * type.count; }

// A register keeps all its bits. The floats that NumPy lacks are unsigned integers.
static dtype dtype_of(const wsh_register_column *column) {
    const wsh_value_type type = column->type;
    const bool has_elements =
        type.width >= 8 && !(type.width & (type.width - 1)) && column->width % type.width == 0;
    const unsigned width = has_elements ? type.width : column->width > 64 ? 32 : WSH_MAX(column->width, 8);
    const bool is_known = !type.format || type.format == &wsh_fp_f16 || type.format == &wsh_fp_f32 ||
                          type.format == &wsh_fp_f64;
    const wsh_element_kind kind = has_elements && is_known && type.kind ? type.kind : WSH_UNSIGNED_ELEMENT;
    return (dtype){(char)kind, width / 8, WSH_MAX(column->width / width, 1)};
}

// A lane mask has 64 bits in either wave size.
static dtype dtype_of_result(const wsh_row_walker *walker, size_t index) {
    const bool is_mask = strcmp(walker->setup.results[index].use.type, wsh_type_name(WSH_MASK)) == 0;
    return is_mask ? (dtype){'u', 8, 1} : dtype_of(&walker->block.results[index]);
}

static dtype dtype_of_axis(const wsh_row_walker *walker, size_t index) {
    const wsh_axis *axis = &walker->setup.job->sweep->axes[index];
    if (axis->kind == WSH_AXIS_REGISTER) return dtype_of(&walker->block.inputs[index]);
    if (axis->kind == WSH_AXIS_FIELD) return (dtype){'u', axis->values.width > 32 ? 8 : 4, 1};
    dtype text = {'U', 4, 1};
    for (uint64_t i = 0; i < axis->values.count; i++)
        text.count = WSH_MAX(text.count, strlen(axis->labels[i]));
    return text;
}

static void add_field(layout *self, wsh_text *fields, const char *prefix, const char *name, dtype type) {
    const bool is_text = type.letter == 'U';
    wsh_text_printf(fields, "('%s%s', '%c%c%u'", prefix, name, type.size == 1 ? '|' : '<', type.letter,
                    is_text ? type.count : type.size);
    if (type.count > 1 && !is_text) wsh_text_printf(fields, ", (%u,)", type.count);
    wsh_text_add(fields, "), ");
    self->size += size_of(type);
}

static wsh_status describe(layout *self, const wsh_row_walker *walker, wsh_diag *diag) {
    const wsh_setup *setup = &walker->setup;
    const wsh_sweep *sweep = setup->job->sweep;
    if (!setup->runs) return wsh_fail(diag, WSH_NO_SPAN, "no row runs: %.200s", setup->obstacle.message);
    wsh_text fields = wsh_text_in(self->fields, sizeof self->fields);
    for (size_t i = 0; i < sweep->axis_count; i++) {
        self->axes[i] = dtype_of_axis(walker, i);
        add_field(self, &fields, "", sweep->axes[i].name, self->axes[i]);
    }
    self->result_count = setup->result_count;
    for (size_t i = 0; i < self->result_count; i++) {
        const bool is_alone = self->result_count == 1;
        self->results[i] = dtype_of_result(walker, i);
        add_field(self, &fields, is_alone ? "result" : "result_", is_alone ? "" : setup->results[i].name,
                  self->results[i]);
    }
    self->has_flags = setup->job->first_input || setup->bulk.code->reads_other_state || !setup->is_legal;
    if (self->has_flags) add_field(self, &fields, "", "legal", (dtype){'b', 1, 1});
    if (self->has_flags) add_field(self, &fields, "", "ran", (dtype){'b', 1, 1});
    if (fields.length + 1 < fields.capacity) return WSH_OK;
    return wsh_fail_as(diag, WSH_LIMIT, "the sweep has too many fields for the header of a .npy file");
}

// The first setup that runs gives the types.
static wsh_status begin(void *context, const wsh_sweep_job *job, wsh_diag *diag) {
    enum { MOST_TRIED = 1 << 16 };
    wsh_row_walker *walker = wsh_walker_new(job, false);
    bool has_row = walker;
    for (uint64_t i = 0; has_row && !walker->setup.runs && i < WSH_MIN(job->rows / job->points, MOST_TRIED);
         i++) {
        wsh_walker_seek(walker, i * job->points, 1);
        has_row = wsh_walker_next(walker);
    }
    const wsh_status status = has_row ? describe(context, walker, diag) : wsh_no_memory(diag);
    wsh_walker_free(walker);
    return status;
}

static wsh_status check_block(const layout *self, const wsh_row_walker *walker, wsh_diag *diag) {
    const wsh_row_block *block = &walker->block;
    const uint64_t row = block->base + block->kept[0] + 1;
    if (!block->ran && !self->has_flags)
        return wsh_fail(diag, WSH_NO_SPAN, "row %" PRIu64 " does not run: %.200s", row, block->problem);
    bool is_alike = block->result_count == self->result_count;
    for (size_t i = 0; is_alike && i < self->result_count; i++) {
        const dtype type = dtype_of_result(walker, i), first = self->results[i];
        is_alike = type.letter == first.letter && type.size == first.size && type.count == first.count;
    }
    if (is_alike || !block->ran) return WSH_OK;
    wsh_diag_set(diag, WSH_BAD_INPUT, WSH_NO_SPAN,
                 "the results of row %" PRIu64 " differ in type from those before, but an array has one type",
                 row);
    wsh_note(diag, "narrow the sweep, or write CSV");
    return WSH_BAD_INPUT;
}

static void store_register(uint8_t *field, size_t stride, const wsh_row_block *block,
                           const wsh_register_column *column) {
    const uint16_t *kept = block->kept;
    const size_t count = block->kept_count;
    for (unsigned dword = 0; dword < column->dwords; dword++, field += 4) {
        const uint32_t *words = column->words[dword];
        if (column->width >= 32)
            for (size_t i = 0; i < count; i++) wsh_store_integer(field + i * stride, 4, words[kept[i]]);
        else
            for (size_t i = 0; i < count; i++)
                wsh_store_integer(field + i * stride, (column->width + 7) / 8, words[kept[i]]);
    }
}

// What all rows of the block have in common goes into a record that is otherwise zeros.
static void store_setup(const layout *self, const wsh_row_walker *walker, uint8_t *record) {
    const wsh_sweep_job *job = walker->setup.job;
    memset(record, 0, self->size);
    if (!self->has_flags) return;
    record[self->size - 2] = walker->setup.is_legal;
    record[self->size - 1] = walker->block.ran;
    for (size_t i = 0; i < job->first_input; record += size_of(self->axes[i++])) {
        const wsh_axis *axis = &job->sweep->axes[i];
        const uint64_t index = wsh_index_on_axis(job, i, walker->block.base);
        if (axis->kind == WSH_AXIS_FIELD)
            wsh_store_integer(record, self->axes[i].size, wsh_series_at(&axis->values, index));
        else
            for (size_t at = 0; axis->labels[index][at]; at++)
                record[4 * at] = (uint8_t)axis->labels[index][at];
    }
}

static void store_block(const layout *self, const wsh_row_walker *walker, uint8_t *records) {
    const wsh_sweep_job *job = walker->setup.job;
    const wsh_row_block *block = &walker->block;
    store_setup(self, walker, records);
    for (size_t done = 1; done < block->kept_count; done *= 2)
        memcpy(records + done * self->size, records, WSH_MIN(done, block->kept_count - done) * self->size);
    for (size_t i = 0; i < job->sweep->axis_count; records += size_of(self->axes[i++]))
        if (i >= job->first_input) store_register(records, self->size, block, &block->inputs[i]);
    for (size_t i = 0; i < block->result_count; records += size_of(self->results[i++]))
        store_register(records, self->size, block, &block->results[i]);
}

static wsh_status make_records(void *context, wsh_row_walker *walker, wsh_chars *piece, wsh_diag *diag) {
    const layout *self = context;
    for (const wsh_row_block *block; (block = wsh_walker_next(walker));) {
        if (!block->kept_count) continue;
        WSH_TRY(check_block(self, walker, diag));
        if (!WSH_RESERVE(*piece, block->kept_count * self->size)) return wsh_no_memory(diag);
        store_block(self, walker, (uint8_t *)piece->items + piece->count);
        piece->count += block->kept_count * self->size;
    }
    return WSH_OK;
}

static wsh_status take_records(void *context, wsh_word piece, wsh_diag *diag) {
    const layout *self = context;
    return self->take(self->pass->context, piece.text, piece.length) ? WSH_OK : wsh_sweep_interrupted(diag);
}

wsh_status wsh_sweep_write_records(const wsh_sweep *sweep, wsh_sweep_pass *pass,
                                   bool (*take)(void *context, const void *bytes, size_t size),
                                   wsh_diag *diag) {
    layout self = {.pass = pass, .take = take};
    const wsh_sweep_task task = {
        .chunk_rows = 1 << 14, .begin = begin, .make = make_records, .take = take_records, .context = &self};
    return wsh_sweep_run(sweep, pass, &task, diag);
}

wsh_status wsh_sweep_npy_header(const wsh_sweep *sweep, uint64_t records, char header[WSH_MAX_NPY_HEADER],
                                size_t *size, wsh_diag *diag) {
    enum { PREFIX = 10, ALIGNMENT = 64 };
    layout self = {0};
    wsh_sweep_job job;
    wsh_status status = wsh_sweep_job_init(&job, sweep, diag);
    if (status == WSH_OK) status = begin(&self, &job, diag);
    wsh_sweep_job_release(&job);
    WSH_TRY(status);

    wsh_text text = wsh_text_in(header, WSH_MAX_NPY_HEADER);
    wsh_text_append(&text, "\x93NUMPY\1\0\0\0", PREFIX);
    wsh_text_printf(&text, "{'descr': [%s], 'fortran_order': False, 'shape': (%20" PRIu64 ",), }",
                    self.fields, records);
    while ((text.length + 1) % ALIGNMENT) wsh_text_add(&text, " ");
    wsh_text_add(&text, "\n");
    wsh_store_integer((uint8_t *)header + PREFIX - 2, 2, text.length - PREFIX);
    *size = text.length;
    return WSH_OK;
}
