#include "explore/sweep/cells.h"

static void add_hex_digits(wsh_text *text, uint64_t bits, unsigned width) {
    char digits[16];
    const unsigned count = (width + 3) / 4;
    for (unsigned i = count; i-- > 0; bits >>= 4) digits[i] = "0123456789abcdef"[bits & 15];
    wsh_text_append(text, digits, count);
}

void wsh_add_hex(wsh_text *text, const wsh_register_column *column, size_t point) {
    if (column->dwords <= 2) {
        wsh_text_add(text, "0x");
        add_hex_digits(text, wsh_bits_at(column, point, 0, column->width), column->width);
        return;
    }
    for (unsigned i = 0; i < column->dwords; i++) {
        wsh_text_add(text, i ? ", 0x" : "{0x");
        add_hex_digits(text, column->words[i][point], 32);
    }
    wsh_text_add(text, "}");
}

static wsh_register_column folded(const wsh_register_column *column, size_t point) {
    bool is_alike = column->dwords > 2 && (!column->type.width || 32 % column->type.width == 0);
    for (unsigned i = 1; is_alike && i < column->dwords; i++)
        is_alike = column->words[i][point] == column->words[0][point];
    return is_alike ? (wsh_register_column){column->words, 1, 32, column->type} : *column;
}

void wsh_add_bits_cell(wsh_text *text, const wsh_register_column *column, size_t point) {
    const wsh_register_column shown = folded(column, point);
    wsh_add_hex(text, &shown, point);
    if (shown.dwords < column->dwords) wsh_text_printf(text, " x%u", column->dwords);
}

static void add_element(wsh_text *text, wsh_value_type type, uint64_t bits) {
    char number[WSH_MAX_NUMBER_TEXT];
    if (type.format)
        wsh_text_append(text, number, wsh_number_text(type.format, bits, number));
    else if (type.kind == WSH_SIGNED_ELEMENT)
        wsh_text_decimal(text, wsh_sign_extend(bits, type.width));
    else if (bits <= INT64_MAX)
        wsh_text_decimal(text, (int64_t)bits);
    else
        wsh_text_printf(text, "%llu", (unsigned long long)bits);
}

// A register with bits set beyond its type holds several values.
void wsh_add_value_cell(wsh_text *text, const wsh_register_column *column, size_t point) {
    const wsh_value_type type = column->type;
    if (type.kind == WSH_PLAIN_BITS) return;
    const wsh_register_column shown = folded(column, point);
    const bool fits =
        shown.width <= 64 && wsh_bits_at(&shown, point, 0, shown.width) <= wsh_ones(type.width * type.count);
    const unsigned room = shown.width / type.width, count = fits ? WSH_MIN(type.count, room) : room;
    for (unsigned i = 0; i < count; i++) {
        if (count > 1) wsh_text_add(text, i ? ", " : "(");
        add_element(text, type, wsh_bits_at(&shown, point, i * type.width, type.width));
    }
    if (count > 1) wsh_text_add(text, ")");
}

void wsh_add_results_cell(wsh_text *text, const wsh_row_walker *walker, size_t point) {
    for (size_t i = 0; i < walker->block.result_count; i++) {
        if (walker->block.result_count > 1)
            wsh_text_printf(text, "%s%s=", i ? " " : "", walker->setup.results[i].name);
        wsh_add_bits_cell(text, &walker->block.results[i], point);
    }
}

void wsh_add_values_cell(wsh_text *text, const wsh_row_walker *walker, size_t point) {
    const size_t start = text->length;
    for (size_t i = 0; i < walker->block.result_count; i++) {
        const wsh_register_column *result = &walker->block.results[i];
        if (result->type.kind == WSH_PLAIN_BITS || result->width < result->type.width) continue;
        if (text->length > start) wsh_text_add(text, " ");
        wsh_add_value_cell(text, result, point);
    }
}

void wsh_add_axis_cell(wsh_text *text, const wsh_row_walker *walker, size_t axis, size_t point) {
    const wsh_sweep_job *job = walker->setup.job;
    const wsh_axis *along = &job->sweep->axes[axis];
    if (along->kind == WSH_AXIS_REGISTER) {
        wsh_add_hex(text, &walker->block.inputs[axis], point);
        return;
    }
    const uint64_t index = wsh_index_on_axis(job, axis, walker->block.base);
    if (along->kind == WSH_AXIS_FIELD)
        wsh_text_decimal(text, (int64_t)wsh_series_at(&along->values, index));
    else
        wsh_text_add(text, along->labels[index]);
}

void wsh_add_code_cell(wsh_text *text, const wsh_setup *setup) {
    char line[WSH_MAX_INST_TEXT];
    if (setup->has_inst) wsh_text_append(text, line, wsh_inst_text(&setup->inst, line));
}

void wsh_add_encoding_cell(wsh_text *text, const wsh_setup *setup) {
    for (unsigned i = 0; setup->has_inst && i < setup->inst.size / 4U; i++) {
        if (i) wsh_text_add(text, " ");
        add_hex_digits(text, setup->inst.words[i], 32);
    }
}

void wsh_add_note_cell(wsh_text *text, const wsh_row_walker *walker) {
    if (walker->setup.has_inst && !walker->setup.is_legal) wsh_text_add(text, "illegal: ");
    if (walker->block.problem) wsh_text_add(text, walker->block.problem);
}
