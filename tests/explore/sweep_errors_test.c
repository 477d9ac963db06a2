// A summary's differences and errors against each reference function, worked out again with MPFR.
#include "config.h"
#include "test.h"

#ifdef HAVE_MPFR
#include "float_model.h"

#include <stdlib.h>
#include <string.h>
#include <wavesh/wavesh.h>

enum { PRECISION = 600, MOST_VALUES = 1200 }; // a sum of a product of two f32 and a third is exact
static const double DOUBT = 0x1p-26;          // in ulps, as sweep.h promises

// An instruction that comes near each function, or else one that is far off.
static const struct {
    const char *reference, *f32, *f16;
} trials[] = {
    {"identity", "v_floor_f32 v0, v1", "v_floor_f16 v0, v1"},
    {"add", "v_add_f32 v0, v1, v2", "v_add_f16 v0, v1, v2"},
    {"sub", "v_sub_f32 v0, v1, v2", "v_sub_f16 v0, v1, v2"},
    {"mul", "v_mul_f32 v0, v1, v2", "v_mul_f16 v0, v1, v2"},
    {"div", "v_mul_f32 v0, v1, v2", "v_mul_f16 v0, v1, v2"},
    {"fma", "v_fma_f32 v0, v1, v2, v3", "v_fma_f16 v0, v1, v2, v3"},
    {"rcp", "v_rcp_f32 v0, v1", "v_rcp_f16 v0, v1"},
    {"sqrt", "v_sqrt_f32 v0, v1", "v_sqrt_f16 v0, v1"},
    {"rsq", "v_rsq_f32 v0, v1", "v_rsq_f16 v0, v1"},
    {"exp2", "v_exp_f32 v0, v1", "v_exp_f16 v0, v1"},
    {"exp", "v_exp_f32 v0, v1", "v_exp_f16 v0, v1"},
    {"log2", "v_log_f32 v0, v1", "v_log_f16 v0, v1"},
    {"log", "v_log_f32 v0, v1", "v_log_f16 v0, v1"},
    {"sin2pi", "v_sin_f32 v0, v1", "v_sin_f16 v0, v1"},
    {"cos2pi", "v_cos_f32 v0, v1", "v_cos_f16 v0, v1"},
    {"sin", "v_sin_f32 v0, v1", "v_sin_f16 v0, v1"},
    {"cos", "v_cos_f32 v0, v1", "v_cos_f16 v0, v1"},
    {"tanh", "v_floor_f32 v0, v1", "v_floor_f16 v0, v1"},
};

// Towards zero, so that the value stays in its binade.
static void compute(mpfr_t to, const char *name, mpfr_t a, mpfr_t b, mpfr_t c) {
    static const struct {
        const char *name;
        int (*of_one)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
        int (*of_two)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
    } functions[] = {
        {"identity", mpfr_set, NULL}, {"sqrt", mpfr_sqrt, NULL}, {"exp2", mpfr_exp2, NULL},
        {"exp", mpfr_exp, NULL},      {"log2", mpfr_log2, NULL}, {"log", mpfr_log, NULL},
        {"sin", mpfr_sin, NULL},      {"cos", mpfr_cos, NULL},   {"tanh", mpfr_tanh, NULL},
        {"add", NULL, mpfr_add},      {"sub", NULL, mpfr_sub},   {"mul", NULL, mpfr_mul},
        {"div", NULL, mpfr_div},
    };
    for (size_t i = 0; i < WSH_COUNT(functions); i++) {
        if (strcmp(name, functions[i].name) != 0) continue;
        if (functions[i].of_one) functions[i].of_one(to, a, MPFR_RNDZ);
        if (functions[i].of_two) functions[i].of_two(to, a, b, MPFR_RNDZ);
    }
    if (strcmp(name, "fma") == 0) mpfr_fma(to, a, b, c, MPFR_RNDZ);
    if (strcmp(name, "sin2pi") == 0) mpfr_sinu(to, a, 1, MPFR_RNDZ);
    if (strcmp(name, "cos2pi") == 0) mpfr_cosu(to, a, 1, MPFR_RNDZ);
    if (strcmp(name, "rsq") == 0) mpfr_sqrt(a, a, MPFR_RNDZ);
    if (strcmp(name, "rsq") == 0 || strcmp(name, "rcp") == 0) mpfr_ui_div(to, 1, a, MPFR_RNDZ);
}

typedef struct checker {
    const model *format;
    wsh_sweep sweep;
    wsh_summary_options options;
} checker;

static bool check_row(void *context, const wsh_sweep_row *row) {
    const checker *self = context;
    const model *in = self->format;
    const wsh_reference *reference = self->options.reference;
    mpfr_t x[3], exact, work;
    mpfr_inits2(PRECISION, x[0], x[1], x[2], exact, work, NULL);
    for (unsigned i = 0; i < reference->argument_count; i++)
        mpfr_set_d(x[i],
                   wsh_fp_to_double(in->format, wsh_series_at(&self->sweep.axes[i].values, row->indexes[i])),
                   MPFR_RNDN);
    compute(exact, reference->name, x[0], x[1], x[2]);

    // In units of the last place, the nearest float is the nearest integer.
    const long least = ilogb(in->smallest);
    const long place = mpfr_regular_p(exact) ? WSH_MAX(mpfr_get_exp(exact) - in->precision, least) : least;
    mpfr_div_2si(work, exact, place, MPFR_RNDN);
    mpfr_rint(work, work, MPFR_RNDN);
    mpfr_mul_2si(work, work, place, MPFR_RNDN);
    double rounded = mpfr_get_d(work, MPFR_RNDN);
    if (fabs(rounded) > in->largest) rounded = copysign(INFINITY, rounded);
    const double got = wsh_fp_to_double(in->format, row->words[0]);
    mpfr_sub_d(work, exact, got, MPFR_RNDN);
    mpfr_div_2si(work, work, place, MPFR_RNDN);
    const bool differs = !same(in, row->words[0], rounded), is_finite = isfinite(got) && isfinite(rounded);
    const double error = is_finite ? fabs(mpfr_get_d(work, MPFR_RNDN)) : 0;
    const bool is_zero = mpfr_get_d(exact, MPFR_RNDN) == 0;
    mpfr_clears(x[0], x[1], x[2], exact, work, NULL);

    wsh_sweep_summary found;
    wsh_sweep_pass pass = {.first = row->number, .count = 1};
    if (wsh_sweep_summarize(&self->sweep, &pass, &self->options, &found, NULL, NULL) != WSH_OK) abort();
    size_t bin = 0;
    while (found.worst.error > wsh_error_bin_limit(bin)) bin++;
    CHECK(found.different == differs && found.opposite_zeros == (differs && got == 0 && is_zero) &&
              found.not_finite == (differs && !is_finite) &&
              fabs(found.worst.error - error) <= DOUBT * WSH_MAX(error, 1) &&
              found.histogram[bin] == !found.not_finite,
          "%s of %#llx ... gives %a for %a: an error of %g, not %g", reference->name,
          (unsigned long long)wsh_series_at(&self->sweep.axes[0].values, row->indexes[0]), got, rounded,
          found.worst.error, error);
    return true;
}

static void check_reference(const wsh_wave *wave, const wsh_reference *reference, const char *text,
                            const char *type, const model *format) {
    static const unsigned counts[] = {0, MOST_VALUES, 36, 12};
    static const char *const names[] = {"v1", "v2", "v3"};
    static uint64_t lists[3][MOST_VALUES];
    const unsigned count = counts[reference->argument_count], width = wsh_fp_width(format->format);
    wsh_axis axes[3];
    for (unsigned axis = 0; axis < 3; axis++) {
        // After the edges come random bits, and random numbers of a moderate size.
        const size_t edges = WSH_MIN(wsh_edge_values(type, lists[axis]), count / 2);
        for (size_t i = edges; i < count; i++) {
            const uint64_t bits = wsh_random_at(axis, i);
            lists[axis][i] = bits >> (64 - width);
            if (i % 2) wsh_number_from_double(format->format, (int32_t)bits * 0x1p-27, &lists[axis][i], NULL);
        }
        axes[axis] = (wsh_axis){WSH_AXIS_REGISTER,
                                names[axis],
                                {.kind = WSH_SERIES_LIST, .count = count, .width = 32, .list = lists[axis]},
                                .type = type};
    }
    wsh_inst *inst = wsh_encode(wsh_wave_target(wave), text, strlen(text), WSH_STRICT, NULL, NULL);
    const wsh_code_version version = {.code = {(const wsh_inst *const[]){inst}, 1}};
    checker self = {format,
                    {wave, axes, reference->argument_count, .versions = &version},
                    {reference, .arguments = {0, 1, 2}}};
    wsh_sweep_pass pass = {.context = &self};
    CHECK(wsh_sweep_count(&self.sweep, &pass.count, NULL) == WSH_OK &&
              wsh_sweep_rows(&self.sweep, &pass, check_row, NULL) == WSH_OK && pass.kept >= MOST_VALUES,
          "%s did not run", text);
    wsh_inst_free(inst);
}

static void errors_are_those_of_mpfr(void) {
    wsh_wave *wave = wsh_wave_new(wsh_target_find("gfx1030", 0, NULL), NULL);
    for (size_t i = 0; i < WSH_COUNT(trials); i++) {
        CHECK(strcmp(wsh_reference_at(i)->name, trials[i].reference) == 0, "%s moved", trials[i].reference);
        check_reference(wave, wsh_reference_at(i), trials[i].f32, "f32", &models[1]);
        check_reference(wave, wsh_reference_at(i), trials[i].f16, "f16", &models[2]);
    }
    CHECK(!wsh_reference_at(WSH_COUNT(trials)), "a reference function has no trial");
    wsh_wave_free(wave);
    wave = wsh_wave_new(wsh_target_find("gfx1250", 0, NULL), NULL);
    for (size_t i = 0; wsh_reference_at(i); i++)
        if (wsh_reference_at(i)->argument_count == 1)
            check_reference(wave, wsh_reference_at(i), "v_rcp_bf16 v0.l, v1.l", "bf16", &models[3]);
    wsh_wave_free(wave);
    mpfr_free_cache();
}

int main(void) { RUN(errors_are_those_of_mpfr); }
#else
int main(void) { test_skip("errors_are_those_of_mpfr", "MPFR is not installed"); }
#endif
