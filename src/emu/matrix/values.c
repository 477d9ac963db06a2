// Whole operands as arrays of numbers: reading, rounding and packing them, and judging a result.
#include "emu/matrix/describe.h"
#include "emu/observer.h"
#include "fp/number.h"
#include "fp/round.h"

#include <math.h>
#include <stdlib.h>

// An operand of an instruction on a wave.
typedef struct view {
    wsh_matrix_plan plan;
    wsh_matrix_role role;
    wsh_matrix_operand shape;
    size_t count;
} view;

static wsh_status open_view(const wsh_wave *wave, const wsh_inst *inst, wsh_matrix_role role, view *operand,
                            wsh_diag *diag) {
    WSH_TRY(wsh_matrix_plan_role(wave, inst, role, &operand->plan, diag));
    operand->role = role;
    operand->shape = wsh_matrix_operand_of(inst->target, &operand->plan, role);
    operand->count = (size_t)operand->plan.form->blocks * operand->shape.rows * operand->shape.columns;
    return WSH_OK;
}

static wsh_matrix_element element_at(const view *operand, size_t index) {
    return wsh_matrix_element_at(operand->shape.rows, operand->shape.columns, index);
}

static wsh_matrix_spot spot_at(const view *operand, size_t index) {
    return wsh_matrix_spot_of(&operand->plan, operand->role, element_at(operand, index));
}

static bool is_sparse_a(const view *operand) {
    return operand->plan.form->sparse && operand->role == WSH_MATRIX_A;
}

// As its register holds it, with the bits that xf32 drops.
static double number_of(wsh_element_type type, uint64_t code) {
    if (type.format == &wsh_fp_xf32) type.format = &wsh_fp_f32;
    return wsh_as_f64(wsh_fp_round(&wsh_fp_f64, wsh_element_value(type, code), WSH_FP_NEAREST));
}

// Two indices that are the same, which the manuals forbid, put both values in one column.
static double read_sparse(const wsh_wave *wave, const view *operand, size_t index) {
    const wsh_matrix *a = &operand->plan.matrices[WSH_MATRIX_A];
    wsh_matrix_spot spot = spot_at(operand, index);
    double value = 0;
    for (unsigned i = 0; i < WSH_SPARSE_STORED; i++, spot.position++)
        if (wsh_matrix_get(wave, &operand->plan.matrices[WSH_MATRIX_INDEX], spot) == index % WSH_SPARSE_GROUP)
            value += number_of(a->type, wsh_matrix_get(wave, a, spot));
    return value;
}

static double read_element(const wsh_wave *wave, const view *operand, size_t index) {
    if (is_sparse_a(operand)) return read_sparse(wave, operand, index);
    wsh_matrix matrix = operand->plan.matrices[operand->role];
    if (operand->role == WSH_MATRIX_INDEX) matrix.type.bits *= WSH_SPARSE_STORED;
    return number_of(matrix.type, wsh_matrix_get(wave, &matrix, spot_at(operand, index)));
}

wsh_status wsh_matrix_read(const wsh_wave *wave, const wsh_inst *inst, wsh_matrix_role role, double *values,
                           wsh_diag *diag) {
    view operand;
    WSH_TRY(open_view(wave, inst, role, &operand, diag));
    for (size_t i = 0; i < operand.count; i++) values[i] = read_element(wave, &operand, i);
    return WSH_OK;
}

typedef struct element_name {
    char text[48];
} element_name;

static element_name name_of(const view *operand, size_t index) {
    element_name name;
    wsh_text text = wsh_text_in(name.text, sizeof name.text);
    wsh_matrix_name_element(&text, operand->plan.form, operand->role, element_at(operand, index));
    return name;
}

static bool round_to_integer(wsh_element_type type, double value, uint64_t *code, wsh_diag *diag) {
    double span = ldexp(1, type.bits), least = type.is_signed ? -span / 2 : 0, whole = nearbyint(value);
    if (whole >= least && whole < least + span) {
        *code = (uint64_t)(int64_t)whole & wsh_ones(type.bits);
        return true;
    }
    wsh_note(diag, "its values run from %.0f to %.0f%s", least, least + span - 1,
             !type.is_signed && whole < 0 ? "; neg_lo[0] and neg_lo[1] make A and B signed" : "");
    return false;
}

// An xf32 operand is given whole f32 values, as a program would give it: dropping bits is the hardware's
// part.
static bool round_to_float(const wsh_fp_format *format, double value, uint64_t *code, wsh_diag *diag) {
    if (format == &wsh_fp_xf32) format = &wsh_fp_f32;
    if (wsh_number_from_double(format, value, code, diag) != WSH_OK) return false;
    if (!isfinite(value) || wsh_fp_classify(format, *code) != WSH_FP_INFINITE) return true;
    wsh_note(diag, "its largest finite value is %g", wsh_fp_to_double(format, wsh_fp_largest(format)));
    return false;
}

static wsh_status round_all(const view *operand, const double *values, uint64_t *codes, size_t *rounded,
                            wsh_diag *diag) {
    wsh_element_type type = operand->plan.matrices[operand->role].type;
    *rounded = 0;
    for (size_t i = 0; i < operand->count; i++) {
        wsh_diag range;
        if (!(type.format ? round_to_float(type.format, values[i], &codes[i], &range)
                          : round_to_integer(type, values[i], &codes[i], &range))) {
            wsh_diag_set(diag, WSH_BAD_INPUT, WSH_NO_SPAN, "%s is %.10g, which %s cannot hold",
                         name_of(operand, i).text, values[i], operand->shape.type);
            wsh_note(diag, "%s", range.note);
            return WSH_BAD_INPUT;
        }
        *rounded += !isnan(values[i]) && number_of(type, codes[i]) != values[i];
    }
    return WSH_OK;
}

// The columns of a group that are stored, as a bit for each: its non-zeros, and zeros to make up two.
static unsigned stored_columns(wsh_element_type type, const uint64_t *group) {
    unsigned columns = 0;
    for (unsigned i = 0; i < WSH_SPARSE_GROUP; i++)
        columns |= (unsigned)(number_of(type, group[i]) != 0) << i;
    while (__builtin_popcount(columns) < WSH_SPARSE_STORED) columns |= columns + 1;
    return columns;
}

static wsh_status check_sparsity(const view *operand, const uint64_t *codes, wsh_diag *diag) {
    for (size_t i = 0; i < operand->count; i += WSH_SPARSE_GROUP) {
        int count = __builtin_popcount(stored_columns(operand->plan.matrices[WSH_MATRIX_A].type, codes + i));
        if (count == WSH_SPARSE_STORED) continue;
        wsh_diag_set(diag, WSH_BAD_INPUT, WSH_NO_SPAN, "%s to %s hold %d values that are not zero",
                     name_of(operand, i).text, name_of(operand, i + WSH_SPARSE_GROUP - 1).text, count);
        wsh_note(diag, "a sparse A has at most two in each group of four columns");
        return WSH_BAD_INPUT;
    }
    return WSH_OK;
}

static wsh_status check_broadcast(const view *operand, const uint64_t *codes, wsh_diag *diag) {
    const wsh_matrix *matrix = &operand->plan.matrices[operand->role];
    if (!matrix->layout.map.clear) return WSH_OK;
    uint16_t first_reader[WSH_MOST_ELEMENTS] = {0}; // its index + 1, by slot and lane
    for (size_t i = 0; i < operand->count; i++) {
        wsh_matrix_place place = wsh_matrix_place_of(matrix, spot_at(operand, i));
        uint16_t *first =
            &first_reader[(place.reg * 32 + place.low) / place.width * WSH_MAX_LANES + place.lane];
        if (!*first) *first = i + 1;
        if (codes[*first - 1] == codes[i]) continue;
        wsh_diag_set(diag, WSH_BAD_INPUT, WSH_NO_SPAN,
                     "%s and %s differ, but %s reads both from the same bits",
                     name_of(operand, *first - 1).text, name_of(operand, i).text,
                     operand->role == WSH_MATRIX_A ? "cbsz" : "blgp");
        wsh_note(diag, "give them one value, or fill %s through the instruction without that modifier",
                 wsh_matrix_role_name(operand->role));
        return WSH_BAD_INPUT;
    }
    return WSH_OK;
}

// Writes every copy, and tells whatever watches the wave.
static void store(wsh_wave *wave, const wsh_matrix *matrix, wsh_matrix_spot spot, uint64_t code) {
    for (spot.copy = 0; spot.copy < matrix->layout.copies; spot.copy++) {
        wsh_matrix_put(wave, matrix, spot, code);
        wsh_matrix_place place = wsh_matrix_place_of(matrix, spot);
        wsh_observe_assignment(wave, wsh_matrix_reg_at(matrix, place), UINT64_C(1) << place.lane);
    }
}

static void store_sparse(wsh_wave *wave, const view *operand, const uint64_t *codes) {
    const wsh_matrix *a = &operand->plan.matrices[WSH_MATRIX_A];
    for (size_t i = 0; i < operand->count; i += WSH_SPARSE_GROUP) {
        unsigned columns = stored_columns(a->type, codes + i);
        wsh_matrix_spot spot = spot_at(operand, i);
        for (unsigned column = 0; column < WSH_SPARSE_GROUP; column++) {
            if (!(columns >> column & 1)) continue;
            store(wave, a, spot, codes[i + column]);
            store(wave, &operand->plan.matrices[WSH_MATRIX_INDEX], spot, column);
            spot.position++;
        }
    }
}

wsh_status wsh_matrix_write(wsh_wave *wave, const wsh_inst *inst, wsh_matrix_role role, const double *values,
                            size_t *rounded, wsh_diag *diag) {
    view operand;
    WSH_TRY(open_view(wave, inst, role, &operand, diag));
    const wsh_matrix *matrix = &operand.plan.matrices[role];
    if (role == WSH_MATRIX_INDEX)
        return wsh_fail(diag, WSH_NO_SPAN, "the index is set together with A: fill A, with its zeros");
    if (!wsh_matrix_is_vector(matrix))
        return wsh_fail(diag, WSH_NO_SPAN,
                        "%s is one value for all its elements here, not vector registers to fill",
                        wsh_matrix_role_name(role));
    uint64_t codes[WSH_MOST_ELEMENTS] = {0};
    WSH_TRY(round_all(&operand, values, codes, rounded, diag));
    if (is_sparse_a(&operand)) {
        WSH_TRY(check_sparsity(&operand, codes, diag));
        store_sparse(wave, &operand, codes);
        return WSH_OK;
    }
    WSH_TRY(check_broadcast(&operand, codes, diag));
    for (size_t i = 0; i < operand.count; i++) store(wave, matrix, spot_at(&operand, i), codes[i]);
    return WSH_OK;
}

wsh_status wsh_matrix_compare(const wsh_wave *wave, const wsh_inst *inst, double *hardware, double *exact,
                              double *distance, wsh_diag *diag) {
    view d;
    WSH_TRY(open_view(wave, inst, WSH_MATRIX_D, &d, diag));
    for (size_t i = 0; i < d.count; i++) {
        wsh_matrix_verdict verdict = wsh_matrix_judge(wave, &d.plan, element_at(&d, i));
        hardware[i] = verdict.hardware;
        exact[i] = verdict.exact;
        distance[i] = verdict.distance;
    }
    return WSH_OK;
}
