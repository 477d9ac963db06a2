// A sweep's rows as a table, CSV, Markdown or JSON Lines.
#include "explore/sweep/cells.h"
#include "explore/sweep/npy.h"
#include "explore/sweep/pass.h"

#include <stdio.h>

enum { PAGE_ROWS = 512, TEXT_CHUNK_ROWS = 4096 }; // a table's columns are as wide throughout a page

typedef enum column_kind {
    AXIS,
    AXIS_VALUE,
    CODE,
    ENCODING,
    RESULTS,
    VALUES,
    RESULT,
    VALUE,
    NOTE
} column_kind;

typedef struct column {
    column_kind kind;
    size_t index; // of an axis or a result
    char title[2 * WSH_MAX_REG_NAME];
    size_t width; // the least, in a table
} column;

enum { MOST_COLUMNS = 2 * (WSH_MAX_AXES + WSH_MAX_RESULTS) + 3 };

typedef struct writer {
    const wsh_sweep_pass *pass;
    wsh_sweep_format format;
    bool (*take)(void *context, const void *bytes, size_t size);
    size_t column_count;
    column columns[MOST_COLUMNS];
    size_t axes_by_name[WSH_MAX_AXES];
} writer;

static void add_cell(wsh_text *text, const column *of, const wsh_row_walker *walker, size_t point) {
    const wsh_row_block *block = &walker->block;
    const bool has_result = of->index < block->result_count;
    switch (of->kind) {
    case AXIS: wsh_add_axis_cell(text, walker, of->index, point); break;
    case AXIS_VALUE: wsh_add_value_cell(text, &block->inputs[of->index], point); break;
    case CODE: wsh_add_code_cell(text, &walker->setup); break;
    case ENCODING: wsh_add_encoding_cell(text, &walker->setup); break;
    case RESULTS: wsh_add_results_cell(text, walker, point); break;
    case VALUES: wsh_add_values_cell(text, walker, point); break;
    case RESULT:
        if (has_result) wsh_add_bits_cell(text, &block->results[of->index], point);
        break;
    case VALUE:
        if (has_result) wsh_add_value_cell(text, &block->results[of->index], point);
        break;
    case NOTE: wsh_add_note_cell(text, walker); break;
    }
}

static column *add_column(writer *self, column_kind kind, size_t index, const char *name,
                          const char *suffix) {
    column *added = &self->columns[self->column_count++];
    *added = (column){.kind = kind, .index = index};
    snprintf(added->title, sizeof added->title, "%.31s%.31s", name, suffix);
    added->width = strlen(added->title);
    return added;
}

static bool may_move_results(const wsh_axis *axis) {
    const size_t length = strlen(axis->name);
    const bool is_destination = length >= 3 && strcmp(axis->name + length - 3, "dst") == 0;
    return wsh_chooses_version(axis) || is_destination || strcmp(axis->name, "op") == 0;
}

// A file gives each register that is written its own columns, unless the registers vary from row to row.
static void choose_columns(writer *self, const wsh_setup *first) {
    const wsh_sweep *sweep = first->job->sweep;
    const bool is_table = self->format == WSH_SWEEP_TABLE || self->format == WSH_SWEEP_CELLS;
    bool code_varies = false, splits_results = !is_table && first->runs && first->result_count > 1;
    for (size_t i = 0; i < sweep->axis_count; i++) {
        const wsh_axis *axis = &sweep->axes[i];
        code_varies |= axis->kind != WSH_AXIS_REGISTER && axis->kind != WSH_AXIS_MODE;
        splits_results &= !may_move_results(axis);
        if (!is_table || axis->kind != WSH_AXIS_MNEMONIC) add_column(self, AXIS, i, axis->name, "");
        if (axis->kind != WSH_AXIS_REGISTER || wsh_value_type_of(NULL, axis->type).kind == WSH_PLAIN_BITS)
            continue;
        column *value = add_column(self, AXIS_VALUE, i, axis->name, "_value");
        if (is_table) value->title[0] = '\0';
    }
    if (code_varies) add_column(self, CODE, 0, "text", "");
    if (code_varies && !is_table) add_column(self, ENCODING, 0, "hex", "");
    for (size_t i = 0; splits_results && i < first->result_count; i++) {
        add_column(self, RESULT, i, "result_", first->results[i].name);
        add_column(self, VALUE, i, "value_", first->results[i].name);
    }
    if (!splits_results) {
        add_column(self, RESULTS, 0, "result", "");
        add_column(self, VALUES, 0, "value", "");
    }
    add_column(self, NOTE, 0, "note", "");
}

// Room for a cell at the end of the piece, even once it is escaped.
static bool open_cell(wsh_chars *piece, wsh_text *text) {
    if (!WSH_RESERVE(*piece, 2 * WSH_MAX_CELL + 8)) return false;
    *text = wsh_text_in(piece->items + piece->count, WSH_MAX_CELL);
    return true;
}

// The pages of a table share the widths that a sample of all its rows needs.
static wsh_status sample_widths(writer *self, wsh_row_walker *walker) {
    const int64_t rows = (int64_t)walker->setup.job->rows;
    wsh_chars scratch = {0};
    for (unsigned sample = 0; sample < PAGE_ROWS && walker->status == WSH_OK; sample++) {
        wsh_walker_seek(walker, (uint64_t)(((int64_t)wsh_random_at(0, sample) % rows + rows) % rows), 1);
        const bool has_row = wsh_walker_next(walker);
        for (column *each = self->columns; has_row && each < self->columns + self->column_count; each++) {
            wsh_text text;
            if (!open_cell(&scratch, &text)) return WSH_NO_MEMORY;
            add_cell(&text, each, walker, 0);
            each->width = WSH_MAX(each->width, text.length);
        }
    }
    WSH_RELEASE(scratch);
    return walker->status;
}

// By insertion, as there are few.
static void sort_by_name(size_t *order, size_t count, const char *const *names) {
    for (size_t i = 0; i < count; i++) {
        size_t place = i;
        for (; place && strcmp(names[order[place - 1]], names[i]) > 0; place--)
            order[place] = order[place - 1];
        order[place] = i;
    }
}

static wsh_status begin(void *context, const wsh_sweep_job *job, wsh_diag *diag) {
    writer *self = context;
    const char *names[WSH_MAX_AXES] = {0};
    for (size_t i = 0; i < job->sweep->axis_count; i++) names[i] = job->sweep->axes[i].name;
    sort_by_name(self->axes_by_name, job->sweep->axis_count, names);

    wsh_row_walker *walker = wsh_walker_new(job, false);
    if (walker) wsh_walker_seek(walker, 0, 1);
    bool is_ready = walker && wsh_walker_next(walker);
    if (is_ready) choose_columns(self, &walker->setup);
    if (is_ready && self->format == WSH_SWEEP_TABLE) is_ready = sample_widths(self, walker) == WSH_OK;
    wsh_walker_free(walker);
    return is_ready ? WSH_OK : wsh_no_memory(diag);
}

// These two use the room that open_cell leaves beyond the text's own.

static void insert(wsh_text *cell, size_t at, char c) {
    memmove(cell->data + at + 1, cell->data + at, ++cell->length - at);
    cell->data[at] = c;
}

static void escape_each(wsh_text *cell, const char *specials, char escape) {
    for (size_t at = strcspn(cell->data, specials); at < cell->length;
         at += 2 + strcspn(cell->data + at + 2, specials))
        insert(cell, at, escape);
}

static void quote(wsh_text *cell) {
    insert(cell, 0, '"');
    insert(cell, cell->length, '"');
}

// RFC 4180, and an apostrophe before what a spreadsheet would run as a formula.
static void escape_csv(wsh_text *cell) {
    const char first = cell->data[0];
    const bool is_number = first == '-' && strspn(cell->data, "0123456789.e+-infsa") == cell->length;
    if ((first == '=' || first == '+' || first == '@' || first == '-') && !is_number) insert(cell, 0, '\'');
    if (strcspn(cell->data, ",;\"") == cell->length) return;
    escape_each(cell, "\"", '"');
    quote(cell);
}

static void escape_markdown(wsh_text *cell) {
    escape_each(cell, "\\|`*<&~", '\\');
    for (const char *link; (link = strstr(cell->data, "]("));) insert(cell, link + 1 - cell->data, '\\');
}

static bool add_text(wsh_chars *piece, const char *text) { return wsh_chars_add(piece, wsh_word_of(text)); }

// Without a walker, the titles.
static bool add_line(const writer *self, wsh_chars *piece, const wsh_row_walker *walker, size_t point) {
    const bool is_markdown = self->format == WSH_SWEEP_MARKDOWN, is_csv = self->format == WSH_SWEEP_CSV;
    for (const column *each = self->columns; each < self->columns + self->column_count; each++) {
        wsh_text cell;
        if (is_markdown && !add_text(piece, each == self->columns ? "| " : " ")) return false;
        if (!open_cell(piece, &cell)) return false;
        if (walker)
            add_cell(&cell, each, walker, point);
        else
            wsh_text_add(&cell, each->title);
        if (is_csv) escape_csv(&cell);
        if (is_markdown) escape_markdown(&cell);
        piece->count += cell.length;
        if (is_markdown && !add_text(piece, " |")) return false;
        if (!is_markdown && each->kind != NOTE) piece->items[piece->count++] = is_csv ? ',' : '\t';
    }
    return add_text(piece, "\n");
}

static bool add_header(const writer *self, wsh_chars *piece) {
    bool fits = add_line(self, piece, NULL, 0);
    for (size_t i = 0; self->format == WSH_SWEEP_MARKDOWN && i <= self->column_count; i++)
        fits = fits && add_text(piece, i < self->column_count ? "| --- " : "|\n");
    return fits;
}

// A line of JSON in the making. Its keys are sorted.
typedef struct json {
    wsh_chars *piece;
    wsh_text cell;
    bool fits;
} json;

static wsh_text *open_string(json *line) {
    if (line->fits) line->fits = open_cell(line->piece, &line->cell);
    if (!line->fits) line->cell = wsh_text_in(line->piece->items, 1);
    return &line->cell;
}

static void close_string(json *line, const char *after) {
    if (!line->fits) return;
    escape_each(&line->cell, "\\\"", '\\');
    quote(&line->cell);
    line->piece->count += line->cell.length;
    line->fits = add_text(line->piece, after);
}

static void add_key(json *line, const char *key) {
    wsh_text_add(open_string(line), key);
    close_string(line, ":");
}

static void add_plain(json *line, const char *text) {
    line->fits = line->fits && add_text(line->piece, text);
}

// Leaves the member out if its value is empty.
#define ADD_MEMBER(line, key, add, ...)                                                                      \
    do {                                                                                                     \
        const size_t before = (line)->piece->count;                                                          \
        add_key(line, key);                                                                                  \
        add(open_string(line), __VA_ARGS__);                                                                 \
        if ((line)->cell.length)                                                                             \
            close_string(line, ",");                                                                         \
        else                                                                                                 \
            (line)->piece->count = before;                                                                   \
    } while (0)

static void add_json_results(json *line, const wsh_row_walker *walker, size_t point) {
    const size_t count = walker->block.result_count;
    const char *names[WSH_MAX_RESULTS] = {0};
    size_t order[WSH_MAX_RESULTS];
    for (size_t i = 0; i < count; i++) names[i] = walker->setup.results[i].name;
    sort_by_name(order, count, names);
    add_plain(line, "\"results\":{");
    for (size_t i = 0; i < count; i++) {
        add_key(line, names[order[i]]);
        wsh_add_hex(open_string(line), &walker->block.results[order[i]], point);
        close_string(line, i + 1 < count ? "," : "");
    }
    add_plain(line, "},");
}

static void add_json_values(const writer *self, json *line, const wsh_row_walker *walker, size_t point) {
    const wsh_sweep *sweep = walker->setup.job->sweep;
    add_plain(line, "\"values\":{");
    for (size_t i = 0; i < sweep->axis_count; i++) {
        const size_t axis = self->axes_by_name[i];
        if (i) add_plain(line, ",");
        add_key(line, sweep->axes[axis].name);
        wsh_add_axis_cell(open_string(line), walker, axis, point);
        if (sweep->axes[axis].kind == WSH_AXIS_FIELD)
            line->piece->count += line->cell.length;
        else
            close_string(line, "");
    }
    add_plain(line, "}");
}

static bool add_json(const writer *self, wsh_chars *piece, wsh_row_walker *walker, size_t point) {
    if (!add_text(piece, "{")) return false;
    json line = {.piece = piece, .fits = true};
    char note[WSH_MAX_ROW_NOTE];
    wsh_walker_note(walker, point, note);
    ADD_MEMBER(&line, "hex", wsh_add_encoding_cell, &walker->setup);
    add_plain(&line, walker->setup.is_legal ? "\"legal\":true," : "\"legal\":false,");
    ADD_MEMBER(&line, "note", wsh_text_add, note);
    if (walker->block.problem) ADD_MEMBER(&line, "problem", wsh_text_add, walker->block.problem);
    if (walker->block.ran) add_json_results(&line, walker, point);
    ADD_MEMBER(&line, "text", wsh_add_code_cell, &walker->setup);
    ADD_MEMBER(&line, "value", wsh_add_values_cell, walker, point);
    add_json_values(self, &line, walker, point);
    add_plain(&line, "}\n");
    return line.fits;
}

static size_t column_after(const writer *self, size_t index) {
    return index + 1 < self->column_count ? index + 1 : 0;
}

// Turns the tabs of a page into spaces.
static bool align(const writer *self, wsh_chars *piece) {
    enum { GAP = 2 };
    size_t widths[MOST_COLUMNS] = {0}, index = 0;
    for (size_t i = 0; i < self->column_count; i++) widths[i] = self->columns[i].width;
    if (!WSH_PUSH(*piece, '\0')) return false;
    for (const char *at = piece->items; *at; at++, index = column_after(self, index)) {
        const size_t length = strcspn(at, "\t\n");
        widths[index] = WSH_MAX(widths[index], length);
        at += length;
    }

    wsh_chars aligned = {0};
    bool fits = true;
    size_t spaces = 0; // that are owed, if anything follows
    for (const char *at = piece->items; fits && *at; at++, index = column_after(self, index)) {
        const size_t length = strcspn(at, "\t\n");
        for (; length && spaces; spaces--) fits = fits && WSH_PUSH(aligned, ' ');
        fits = fits && wsh_chars_add(&aligned, (wsh_word){at, length + (at[length] == '\n')});
        at += length;
        spaces = *at == '\n' ? 0 : spaces + widths[index] - length + GAP;
    }
    WSH_RELEASE(*piece);
    *piece = aligned;
    return fits;
}

static wsh_status make_text(void *context, wsh_row_walker *walker, wsh_chars *piece, wsh_diag *diag) {
    const writer *self = context;
    const bool is_json = self->format == WSH_SWEEP_JSONL;
    bool fits = walker->row > 0 || is_json || add_header(self, piece);
    for (const wsh_row_block *block; fits && (block = wsh_walker_next(walker));)
        for (size_t i = 0; fits && i < block->kept_count; i++)
            fits = is_json ? add_json(self, piece, walker, block->kept[i])
                           : add_line(self, piece, walker, block->kept[i]);
    if (fits && piece->count && self->format == WSH_SWEEP_TABLE) fits = align(self, piece);
    return fits ? WSH_OK : wsh_no_memory(diag);
}

static wsh_status take_text(void *context, wsh_word piece, wsh_diag *diag) {
    const writer *self = context;
    return self->take(self->pass->context, piece.text, piece.length) ? WSH_OK : wsh_sweep_interrupted(diag);
}

wsh_status wsh_sweep_write(const wsh_sweep *sweep, wsh_sweep_pass *pass, wsh_sweep_format format,
                           bool (*take)(void *context, const void *bytes, size_t size), wsh_diag *diag) {
    if (format == WSH_SWEEP_NPY) return wsh_sweep_write_records(sweep, pass, take, diag);
    writer self = {.pass = pass, .format = format, .take = take};
    const bool has_pages = format == WSH_SWEEP_TABLE && !sweep->where;
    const wsh_sweep_task task = {.chunk_rows = has_pages ? PAGE_ROWS : TEXT_CHUNK_ROWS,
                                 .begin = begin,
                                 .make = make_text,
                                 .take = take_text,
                                 .context = &self};
    return wsh_sweep_run(sweep, pass, &task, diag);
}
