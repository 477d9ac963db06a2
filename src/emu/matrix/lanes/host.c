// The adders that the host's own arithmetic can do: integers, and floats that round as IEEE 754 does.
#include "emu/matrix/lanes/lanes.h"
#include "emu/matrix/reference.h"
#include "fp/round.h"

#include <float.h>
#include <math.h>

WSH_INLINE uint32_t add_saturating(uint32_t x, uint32_t y) {
    uint32_t sum = x + y;
    return wsh_select((int32_t)((sum ^ x) & (sum ^ y)) < 0, (x >> 31) + INT32_MAX, sum);
}

void WSH_PER_HOST(wsh_add_integers)(const wsh_wave *wave, wsh_strip_work *work) {
    const wsh_adder adder = work->op->plan.adder;
    _Alignas(64) int32_t a[WSH_PLANE], b[WSH_PLANE];
    WSH_PER_HOST(wsh_decode_integers)(wave, &work->op->plan, WSH_MATRIX_A, a);
    WSH_PER_HOST(wsh_decode_integers)(wave, &work->op->plan, WSH_MATRIX_B, b);
    WSH_EACH_STEP(work, first, strip) {
        int32_t products[WSH_STRIP] = {0};
        for (size_t k = first; k < first + adder.step; k++) {
            size_t in_a = wsh_a_entry(work, strip, k), in_b = wsh_b_entry(work, strip, k);
            WSH_EACH_COLUMN(j) products[j] += a[in_a] * b[in_b + j];
        }
        uint32_t *sums = work->sums[strip];
        if (adder.saturate)
            WSH_EACH_COLUMN(j) sums[j] = add_saturating(sums[j], products[j]);
        else
            WSH_EACH_COLUMN(j) sums[j] += products[j];
    }
}

// A double holds any product of two of their entries exactly.
typedef struct float_work {
    _Alignas(64) double a[WSH_PLANE], b[WSH_PLANE];
    wsh_strip_work *strips;
} float_work;

WSH_INLINE float flush_if(bool is_flushed, float value) {
    uint32_t bits = wsh_f32_bits(value);
    return wsh_as_f32(
        wsh_select(is_flushed & ((bits & WSH_F32_INFINITY) == 0), bits & ~(uint32_t)INT32_MAX, bits));
}

WSH_INLINE float flush(float value) { return flush_if(true, value); }

static void add_fused(const float_work *work) {
    const wsh_adder adder = work->strips->op->plan.adder;
    WSH_EACH_STEP(work->strips, k, strip) {
        float a = (float)work->a[wsh_a_entry(work->strips, strip, k)];
        const double *b = work->b + wsh_b_entry(work->strips, strip, k);
        uint32_t *restrict sums = work->strips->sums[strip];
        WSH_EACH_COLUMN(j) {
            float sum = fmaf(a, (float)b[j], flush_if(adder.flush_sources, wsh_as_f32(sums[j])));
            int may_flush = adder.flush_result & (sum != 0) & (fabsf(sum) <= FLT_MIN);
            sums[j] = wsh_rare_if(may_flush, wsh_f32_bits(sum));
        }
    }
}

WSH_INLINE void add_pair(const float_work *work, size_t strip, size_t k, float *restrict pair) {
    double a0 = work->a[wsh_a_entry(work->strips, strip, k)];
    double a1 = work->a[wsh_a_entry(work->strips, strip, k + 1)];
    const double *b0 = work->b + wsh_b_entry(work->strips, strip, k);
    const double *b1 = work->b + wsh_b_entry(work->strips, strip, k + 1);
    WSH_EACH_COLUMN(j) pair[j] = flush(flush((float)(a0 * b0[j])) + flush((float)(a1 * b1[j])));
}

static void add_pairwise(const float_work *work) {
    WSH_EACH_STEP(work->strips, k, strip) {
        float tree[WSH_STRIP], second[WSH_STRIP];
        add_pair(work, strip, k, tree);
        if (work->strips->op->plan.adder.step > 2) {
            add_pair(work, strip, k + 2, second);
            WSH_EACH_COLUMN(j) tree[j] = flush(tree[j] + second[j]);
        }
        uint32_t *restrict sums = work->strips->sums[strip];
        WSH_EACH_COLUMN(j) sums[j] = wsh_f32_bits(flush(flush(wsh_as_f32(sums[j])) + tree[j]));
    }
}

typedef struct rounder {
    double least_normal, spread, largest;
} rounder;

static rounder rounder_for(const wsh_fp_format *format) {
    return (rounder){ldexp(1, 1 - format->bias), ldexp(1, 52 - (int)format->fraction_bits),
                     wsh_fp_to_double(format, wsh_fp_largest(format))};
}

// Adding a number whose last place is that of the result makes the host round to nearest even.
WSH_INLINE double round_to(const rounder *format, double value) {
    double power = wsh_as_f64(wsh_f64_bits(value) & UINT64_C(0x7ff) << 52);
    double shifter = WSH_MAX(power, format->least_normal) * format->spread;
    return copysign(fabs(value) + shifter - shifter, value);
}

// The sum is taken in doubles, and Knuth's two-sum tells how much each addition lost. Where the whole loss
// could not change the rounded result, that is the exact sum's too.
static void add_exactly(const float_work *work) {
    const wsh_adder adder = work->strips->op->plan.adder;
    const rounder format = rounder_for(adder.d);
    WSH_EACH_STEP(work->strips, first, strip) {
        uint32_t *restrict sums = work->strips->sums[strip];
        double totals[WSH_STRIP], lost[WSH_STRIP] = {0};
        WSH_EACH_COLUMN(j) totals[j] = wsh_as_f32(sums[j]);
        for (size_t k = first; k < first + adder.step; k++) {
            double a = work->a[wsh_a_entry(work->strips, strip, k)];
            const double *b = work->b + wsh_b_entry(work->strips, strip, k);
            WSH_EACH_COLUMN(j) {
                double product = a * b[j], total = totals[j] + product, taken = total - totals[j];
                lost[j] += fabs((totals[j] - (total - taken)) + (product - taken));
                totals[j] = total;
            }
        }
        WSH_EACH_COLUMN(j) {
            // A margin of less than the total's last place would vanish when it is added.
            double margin = 2 * lost[j] + (lost[j] > 0 ? fabs(totals[j]) * 0x1p-51 : 0);
            double low = round_to(&format, totals[j] - margin), high = round_to(&format, totals[j] - -margin);
            double sure = fabs(low) <= format.largest ? low : NAN;
            uint32_t bits = wsh_f32_bits((float)sure);
            sums[j] = wsh_rare_if(bits != wsh_f32_bits((float)high), bits);
        }
    }
}

void WSH_PER_HOST(wsh_add_floats)(const wsh_wave *wave, wsh_strip_work *strips) {
    const wsh_matrix_plan *plan = &strips->op->plan;
    float_work work;
    work.strips = strips;
    WSH_PER_HOST(wsh_decode_doubles)(wave, plan, WSH_MATRIX_A, work.a);
    WSH_PER_HOST(wsh_decode_doubles)(wave, plan, WSH_MATRIX_B, work.b);
    if (plan->adder.kind == WSH_ADDER_FUSED)
        add_fused(&work);
    else if (plan->adder.kind == WSH_ADDER_PAIRWISE)
        add_pairwise(&work);
    else
        add_exactly(&work);
}

enum { F64_LANES = 64, MOST_F64_SLOTS = 4 };

static void read_f64(const wsh_wave *wave, const wsh_matrix *matrix, size_t slots, double *restrict plane) {
    const uint64_t kept = matrix->abs ? INT64_MAX : UINT64_MAX, flip = (uint64_t)(matrix->negate != 0) << 63;
    if (!wsh_matrix_is_vector(matrix)) {
        for (size_t i = 0; i < slots * F64_LANES; i++)
            plane[i] = wsh_as_f64((matrix->operand.value & kept) ^ flip);
        return;
    }
    const uint32_t *low = wsh_vector_words(wave, matrix->operand);
    for (size_t slot = 0; slot < slots; slot++, low += 2 * F64_LANES)
        for (size_t lane = 0; lane < F64_LANES; lane++)
            plane[slot * F64_LANES + lane] =
                wsh_as_f64(((low[lane] | (uint64_t)low[F64_LANES + lane] << 32) & kept) ^ flip);
}

// The host's choice among NaNs is not the GPU's.
static void redo_f64_nans(const wsh_wave *wave, const wsh_matrix_op *op, double *sums) {
    for (const wsh_strip *strip = op->strips; strip < op->strips + op->strip_count; strip++) {
        double *row = sums + strip->slot * F64_LANES + strip->lane;
        for (unsigned j = 0; j < op->width; j++) {
            const wsh_matrix_element element = {strip->block, strip->row, strip->column + j};
            if (isnan(row[j])) row[j] = wsh_as_f64(wsh_matrix_result(wave, &op->plan, element));
        }
    }
}

void WSH_PER_HOST(wsh_run_f64)(wsh_wave *wave, const wsh_matrix_op *op) {
    const wsh_matrix *matrices = op->plan.matrices;
    size_t slots = wsh_layout_slots(&matrices[WSH_MATRIX_D].layout, op->plan.form->blocks);
    double a[F64_LANES], b[F64_LANES], sums[MOST_F64_SLOTS * F64_LANES];
    read_f64(wave, &matrices[WSH_MATRIX_A], 1, a);
    read_f64(wave, &matrices[WSH_MATRIX_B], 1, b);
    read_f64(wave, &matrices[WSH_MATRIX_C], slots, sums);
    for (unsigned k = 0; k < wsh_matrix_depth(&op->plan); k++)
        for (const wsh_strip *strip = op->strips; strip < op->strips + op->strip_count; strip++) {
            double *row = sums + strip->slot * F64_LANES + strip->lane;
            for (size_t j = 0; j < op->width; j++)
                row[j] = fma(a[strip->a + op->a_along[k]], b[strip->b + op->b_along[k] + j], row[j]);
        }
    int64_t any_nan = 0;
    for (size_t i = 0; i < slots * F64_LANES; i++) any_nan |= isnan(sums[i]) ? -1 : 0;
    if (any_nan) redo_f64_nans(wave, op, sums);
    uint32_t *low = wsh_vector_words(wave, matrices[WSH_MATRIX_D].operand);
    for (size_t slot = 0; slot < slots; slot++, low += 2 * F64_LANES)
        for (size_t lane = 0; lane < F64_LANES; lane++) {
            uint64_t bits = wsh_f64_bits(sums[slot * F64_LANES + lane]);
            low[lane] = (uint32_t)bits;
            low[F64_LANES + lane] = (uint32_t)(bits >> 32);
        }
}
