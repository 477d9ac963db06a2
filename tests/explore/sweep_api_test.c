// Sweeps through the public header alone.
#include "test.h"

#include <stdlib.h>
#include <string.h>
#include <wavesh/wavesh.h>

enum { AS = 300, BS = 400, STEP = 3 };

static const wsh_axis axes[] = {
    {WSH_AXIS_REGISTER,
     "v1",
     {.kind = WSH_SERIES_INTEGERS, .count = AS, .width = 32, .step = 1},
     .type = "u32"},
    {WSH_AXIS_REGISTER,
     "v2",
     {.kind = WSH_SERIES_INTEGERS, .count = BS, .width = 32, .step = STEP},
     .type = "u32"},
};

static wsh_sweep sweep = {.axes = axes, .axis_count = 2};

typedef struct collector {
    char *bytes;
    size_t size;
    uint64_t rows, stop_after;
} collector;

static bool collect(void *context, const void *bytes, size_t size) {
    collector *self = context;
    void *grown = realloc(self->bytes, self->size + size);
    if (!grown) abort();
    self->bytes = grown;
    memcpy(self->bytes + self->size, bytes, size);
    self->size += size;
    return true;
}

static bool goes_on(void *context, uint64_t done, uint64_t total) {
    CHECK(done <= total, "%llu rows are done", (unsigned long long)done);
    return done < ((collector *)context)->stop_after;
}

static void check_records(const collector *got, uint64_t first, uint64_t count) {
    CHECK(got->size == count * 3 * sizeof(uint32_t), "there are %zu bytes", got->size);
    for (size_t i = 0; i < got->size / (3 * sizeof(uint32_t)); i++) {
        const uint32_t a = (first + i) / BS, b = (first + i) % BS * STEP, wanted[] = {a, b, a + b};
        CHECK(memcmp(got->bytes + i * sizeof wanted, wanted, sizeof wanted) == 0, "record %zu is wrong", i);
    }
}

static void any_range_comes_in_order_on_any_number_of_threads(void) {
    for (unsigned threads = 1; threads <= 9; threads += 4) {
        collector got = {0};
        wsh_sweep_pass pass = {.first = 777, .count = 100001, .threads = threads, .context = &got};
        CHECK(wsh_sweep_write(&sweep, &pass, WSH_SWEEP_NPY, collect, NULL) == WSH_OK, "it failed");
        check_records(&got, pass.first, pass.count);
        free(got.bytes);
    }
}

static void an_interrupted_pass_has_handed_over_the_rows_that_it_counts(void) {
    collector got = {.stop_after = 20000};
    wsh_sweep_pass pass = {.count = (uint64_t)AS * BS, .threads = 3, .progress = goes_on, .context = &got};
    CHECK(wsh_sweep_write(&sweep, &pass, WSH_SWEEP_NPY, collect, NULL) == WSH_INTERRUPTED, "it went on");
    CHECK(pass.done >= got.stop_after && pass.done < pass.count, "%llu are done",
          (unsigned long long)pass.done);
    check_records(&got, 0, pass.done);
    free(got.bytes);
}

static bool check_row(void *context, const wsh_sweep_row *row) {
    ((collector *)context)->rows++;
    CHECK(row->ran && row->words[0] == 30 && row->indexes[0] + STEP * row->indexes[1] == 30 &&
              row->number == row->indexes[0] * BS + row->indexes[1] &&
              strcmp(row->results[0].name, "v0") == 0,
          "row %llu is wrong", (unsigned long long)row->number);
    return true;
}

static void a_condition_keeps_rows(void) {
    wsh_sweep filtered = sweep;
    filtered.where = "v0 == 30";
    collector got = {0};
    wsh_sweep_pass pass = {.context = &got};
    CHECK(wsh_sweep_count(&filtered, &pass.count, NULL) == WSH_OK, "it cannot be counted");
    CHECK(wsh_sweep_rows(&filtered, &pass, check_row, NULL) == WSH_OK, "it failed");
    CHECK(got.rows == 11 && pass.kept == 11 && pass.done == (uint64_t)AS * BS, "%llu rows",
          (unsigned long long)got.rows);
}

// a + b and a | b differ by a & b.
static void a_summary_counts_the_differences_from_other_code(void) {
    uint64_t different = 0, largest = 0, where = 0;
    for (uint64_t row = 0; row < (uint64_t)AS * BS; row++) {
        const uint64_t both = row / BS & row % BS * STEP;
        different += both != 0;
        if (both > largest) largest = both, where = row;
    }
    for (unsigned threads = 1; threads <= 2; threads++) {
        wsh_sweep_pass pass = {.count = (uint64_t)AS * BS, .threads = threads};
        wsh_sweep_summary found;
        CHECK(wsh_sweep_summarize(&sweep, &pass, &(wsh_summary_options){0}, &found, NULL, NULL) == WSH_OK,
              "failed");
        CHECK(found.different == different && found.worst.error == (double)largest &&
                  found.worst.row == where && found.histogram[0] == pass.count - different,
              "%llu differ, by up to %g", (unsigned long long)found.different, found.worst.error);
    }
}

static void rows_past_the_end_are_refused(void) {
    wsh_diag diag;
    wsh_sweep_pass pass = {.first = 1, .count = (uint64_t)AS * BS};
    CHECK(wsh_sweep_rows(&sweep, &pass, check_row, &diag) == WSH_BAD_INPUT &&
              strstr(diag.message, "only 120000"),
          "it says '%s'", diag.message);
}

static wsh_inst *encoded(const wsh_target *target, const char *text) {
    return wsh_encode(target, text, strlen(text), WSH_STRICT, NULL, NULL);
}

int main(void) {
    const wsh_target *target = wsh_target_find("gfx1100", 0, NULL);
    wsh_wave *wave = wsh_wave_new(target, NULL);
    wsh_inst *add = encoded(target, "v_add_nc_u32 v0, v1, v2"), *or = encoded(target, "v_or_b32 v0, v1, v2");
    const wsh_inst *const code[] = {add, or};
    const wsh_code_version version = {.code = {code, 1}, .other = {code + 1, 1}};
    sweep.wave = wave;
    sweep.versions = &version;
    RUN(any_range_comes_in_order_on_any_number_of_threads);
    RUN(an_interrupted_pass_has_handed_over_the_rows_that_it_counts);
    RUN(a_condition_keeps_rows);
    RUN(a_summary_counts_the_differences_from_other_code);
    RUN(rows_past_the_end_are_refused);
    sweep = (wsh_sweep){0};
    wsh_inst_free(add);
    wsh_inst_free(or);
    wsh_wave_free(wave);
}
