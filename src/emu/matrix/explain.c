// One element of D from start to end: where its row, column, scales and C come from, the sum after each step
// of the adder, and how far the result is from the exactly rounded one. Then what may mislead.
#include "emu/matrix/explain.h"

#include "emu/matrix/caveats.h"
#include "emu/matrix/describe.h"

#include <float.h>
#include <math.h>

typedef struct story {
    const wsh_wave *wave;
    const wsh_op *op;
    const wsh_matrix_plan *plan;
    const wsh_tracer *tracer;
    wsh_matrix_element element;
} story;

typedef struct phrase {
    char text[96];
} phrase;

static unsigned field(const story *tale, wsh_field_id id) { return wsh_inst_field(&tale->op->inst, id); }

static wsh_matrix_element first_in_lane(const wsh_matrix_plan *plan, unsigned lane) {
    for (unsigned i = 0;; i++) {
        wsh_matrix_element element = wsh_matrix_element_at(plan->form->m, plan->form->n, i);
        if (wsh_matrix_place_of(&plan->matrices[WSH_MATRIX_D], wsh_matrix_result_spot(element)).lane == lane)
            return element;
    }
}

static phrase element_name(const story *tale, wsh_matrix_role role, wsh_matrix_element element) {
    phrase name;
    wsh_text text = wsh_text_in(name.text, sizeof name.text);
    wsh_matrix_name_element(&text, tale->plan->form, role, element);
    return name;
}

static phrase register_name(const story *tale, wsh_reg reg) {
    phrase name;
    wsh_reg_name(tale->wave->target, reg, name.text);
    return name;
}

// "v5", "v5.hi", "v5.byte1" or "the constant".
static phrase place_name(const story *tale, const wsh_matrix *matrix, wsh_matrix_place place) {
    wsh_reg reg = wsh_matrix_reg_at(matrix, place);
    if (!reg.dwords) return (phrase){"the constant"};
    phrase name = register_name(tale, reg);
    wsh_text text = {name.text, strlen(name.text), sizeof name.text};
    if (place.width == 16) wsh_text_add(&text, place.low ? ".hi" : ".lo");
    if (place.width == 8) wsh_text_printf(&text, ".byte%u", place.low / 8);
    return name;
}

static wsh_step value_step(const story *tale, wsh_stage stage, wsh_matrix_role role, wsh_matrix_spot spot) {
    const wsh_matrix *matrix = &tale->plan->matrices[role];
    wsh_matrix_place place = wsh_matrix_place_of(matrix, spot);
    wsh_step step = wsh_step_new(stage, 0, "%s", place_name(tale, matrix, place).text);
    step.type = wsh_element_type_name(matrix->type);
    step.bits = wsh_matrix_get(tale->wave, matrix, spot);
    if (wsh_matrix_is_vector(matrix) && place.lane != tale->tracer->lane) step.lane = (int)place.lane;
    return step;
}

// Which field made A or B what it is, if any did.
static phrase type_cause(const story *tale, wsh_matrix_role role) {
    const wsh_traits *form = tale->plan->form;
    bool is_a = role == WSH_MATRIX_A;
    phrase cause;
    wsh_text text = wsh_text_in(cause.text, sizeof cause.text);
    if (form->a_type == WSH_ENTRY_any && form->mfma)
        wsh_text_printf(&text, " by %s:%u", is_a ? "cbsz" : "blgp",
                        field(tale, is_a ? WSH_FIELD_cbsz : WSH_FIELD_blgp));
    else if (form->a_type == WSH_ENTRY_any)
        wsh_text_printf(&text, " by matrix_%c_fmt:%u", is_a ? 'a' : 'b',
                        field(tale, is_a ? WSH_FIELD_op_sel : WSH_FIELD_op_sel_hi));
    else if (form->wmma && form->d_type == WSH_ENTRY_i32)
        wsh_text_printf(&text, " by neg_lo[%u]=%u", role, field(tale, WSH_FIELD_neg) >> role & 1);
    return cause;
}

static wsh_matrix_spot line_start(const story *tale, wsh_matrix_role role) {
    unsigned line = wsh_matrix_is_by_rows(role) ? tale->element.row : tale->element.column;
    return (wsh_matrix_spot){tale->element.block, line, 0,
                             wsh_matrix_copy_for(tale->plan, tale->element.row)};
}

// "lane 3" or "lanes 3, 19".
static phrase lanes_of_line(const wsh_matrix *matrix, wsh_matrix_spot spot) {
    uint64_t lanes = 0;
    for (; spot.position < matrix->layout.length; spot.position++)
        lanes |= UINT64_C(1) << wsh_matrix_place_of(matrix, spot).lane;
    phrase list;
    wsh_text text = wsh_text_in(list.text, sizeof list.text);
    wsh_text_add(&text, lanes & (lanes - 1) ? "lanes" : "lane");
    WSH_EACH_BIT (lane, lanes) wsh_text_printf(&text, " %u%s", (unsigned)lane, lanes >> lane > 1 ? "," : "");
    return list;
}

static void tell_signs(const story *tale, wsh_matrix_role role) {
    static const char *const negated[] = {NULL, "the values in low halves", "the values in high halves",
                                          "every value"};
    static const char *const in_group[] = {NULL, "the first", "the second", "both"};
    const wsh_matrix *matrix = &tale->plan->matrices[role];
    wsh_step step = wsh_step_new(WSH_STAGE_MODIFY, 0, "abs");
    step.source = (int)role;
    if (matrix->abs)
        wsh_trace(tale->tracer, step, "%s[%u] takes the absolute value of %s",
                  tale->plan->form->mfma ? "cbsz" : "neg_hi", role, wsh_matrix_role_name(role));
    strcpy(step.subject, "neg");
    if (matrix->negate && tale->plan->form->sparse)
        wsh_trace(tale->tracer, step, "A's and B's signs together negate %s of each group's two products",
                  in_group[matrix->negate]);
    else if (matrix->negate)
        wsh_trace(tale->tracer, step, "negates %s of %s", negated[matrix->negate],
                  wsh_matrix_role_name(role));
}

static void tell_line(const story *tale, wsh_matrix_role role) {
    const wsh_matrix *matrix = &tale->plan->matrices[role];
    wsh_matrix_spot spot = line_start(tale, role);
    wsh_step step =
        wsh_step_new(WSH_STAGE_READ, 0, "%s", register_name(tale, wsh_operand_reg(matrix->operand)).text);
    step.source = (int)role;
    const char *mover = role == WSH_MATRIX_A ? " by cbsz and abid" : " by blgp";
    wsh_trace(tale->tracer, step, "%s %u of %s, %s%s, from %s%s", role == WSH_MATRIX_A ? "row" : "column",
              spot.line, wsh_matrix_role_name(role), wsh_element_type_name(matrix->type),
              type_cause(tale, role).text, lanes_of_line(matrix, spot).text,
              wsh_layout_moves_lanes(&matrix->layout) ? mover : "");
    tell_signs(tale, role);
}

static void tell_index(const story *tale) {
    const wsh_matrix *index = &tale->plan->matrices[WSH_MATRIX_INDEX];
    wsh_matrix_spot spot = line_start(tale, WSH_MATRIX_INDEX);
    phrase lanes = lanes_of_line(index, spot), columns;
    wsh_text text = wsh_text_in(columns.text, sizeof columns.text);
    for (; spot.position < 4; spot.position++)
        wsh_text_printf(&text, "%u, ",
                        wsh_dense_column(spot.position, wsh_matrix_get(tale->wave, index, spot)));
    wsh_step step =
        wsh_step_new(WSH_STAGE_READ, 0, "%s", register_name(tale, wsh_operand_reg(index->operand)).text);
    wsh_trace(tale->tracer, step, "the index, from bit %u of %s: the row's values are in columns %s...",
              index->layout.first_bit, lanes.text, columns.text);
}

static phrase scale_cause(const story *tale, unsigned source) {
    const wsh_matrix *scales = &tale->plan->matrices[WSH_MATRIX_SCALE_A + source];
    unsigned byte = scales->layout.first_bit / 8;
    phrase cause;
    wsh_text text = wsh_text_in(cause.text, sizeof cause.text);
    bool is_mfma = tale->plan->form->mfma;
    if (is_mfma && !(field(tale, WSH_FIELD_abid) & 1))
        wsh_text_add(&text, "; abid[0]=0 makes every scale 1");
    else if (scales->layout.first_bit % 8)
        wsh_text_add(&text, "; a float constant gives its exponent");
    else if (is_mfma)
        wsh_text_printf(&text, "; op_sel[%u]=%u and op_sel_hi[%u]=%u pick byte %u", source, byte % 2, source,
                        byte / 2, byte);
    else if (scales->layout.first_lane && wsh_matrix_is_vector(scales))
        wsh_text_add(&text, "; MATRIX_SCALE_ROW1 picks lanes 16-31");
    return cause;
}

static void tell_scales(const story *tale, unsigned source) {
    wsh_matrix_role role = WSH_MATRIX_SCALE_A + source;
    const wsh_matrix *scales = &tale->plan->matrices[role];
    unsigned count = wsh_matrix_is_vector(scales) ? scales->layout.length : 1;
    unsigned block = tale->plan->form->k / count;
    for (wsh_matrix_spot spot = line_start(tale, role); spot.position < count; spot.position++) {
        wsh_step step = value_step(tale, WSH_STAGE_READ, role, spot);
        wsh_trace(tale->tracer, step, "%s's scale for k = %u..%u%s", wsh_matrix_role_name(source),
                  spot.position * block, spot.position * block + block - 1,
                  spot.position ? "" : scale_cause(tale, source).text);
    }
}

static void tell_c(const story *tale) {
    wsh_step step = value_step(tale, WSH_STAGE_READ, WSH_MATRIX_C, wsh_matrix_result_spot(tale->element));
    step.source = WSH_MATRIX_C;
    wsh_trace(tale->tracer, step, "%s", element_name(tale, WSH_MATRIX_C, tale->element).text);
    tell_signs(tale, WSH_MATRIX_C);
}

static uint64_t tell_sums(const story *tale) {
    const wsh_matrix_plan *plan = tale->plan;
    unsigned stretch = plan->form->sparse ? 2 : 1;
    wsh_dot dot;
    wsh_matrix_gather(tale->wave, plan, tale->element, &dot);
    uint64_t sum = dot.c;
    for (unsigned k = 0; k < wsh_matrix_depth(plan); k += plan->adder.step) {
        sum = wsh_adder_step(&plan->adder, dot.a + k, dot.b + k, sum);
        wsh_step step = wsh_step_new(WSH_STAGE_COMPUTE, 0, "%s + k %u..%u", k ? "sum" : "C", k * stretch,
                                     (k + plan->adder.step) * stretch - 1);
        step.type = wsh_element_type_name(plan->matrices[WSH_MATRIX_D].type);
        step.bits = sum;
        wsh_trace(tale->tracer, step, "%s", k ? "" : wsh_matrix_arithmetic(&plan->adder));
    }
    return sum;
}

static void tell_result(const story *tale, uint64_t result) {
    wsh_matrix_verdict verdict = wsh_matrix_judge(tale->wave, tale->plan, tale->element);
    wsh_step step = value_step(tale, WSH_STAGE_WRITE, WSH_MATRIX_D, wsh_matrix_result_spot(tale->element));
    step.bits = result;
    phrase name = element_name(tale, WSH_MATRIX_D, tale->element);
    if (verdict.distance == 0)
        wsh_trace(tale->tracer, step, "%s, the exactly rounded result", name.text);
    else if (isnan(verdict.distance) || !tale->plan->adder.d)
        wsh_trace(tale->tracer, step, "%s; the exact result is %.17g", name.text, verdict.exact);
    else
        wsh_trace(tale->tracer, step, "%s, %.0f ulp %s the exactly rounded %.*g", name.text,
                  fabs(verdict.distance), verdict.distance < 0 ? "below" : "above",
                  tale->plan->adder.d == &wsh_fp_f64 ? DBL_DECIMAL_DIG : FLT_DECIMAL_DIG, verdict.exact);
}

// Whether `holds` for any element of an operand.
static bool any_element(const story *tale, wsh_matrix_role role,
                        bool (*holds)(const wsh_wave *, const wsh_matrix *, wsh_matrix_spot)) {
    const wsh_matrix *matrix = &tale->plan->matrices[role];
    for (unsigned line = 0; line < matrix->layout.lines; line++)
        for (unsigned position = 0; position < matrix->layout.length; position++)
            if (holds(tale->wave, matrix, (wsh_matrix_spot){0, line, position, 0})) return true;
    return false;
}

static bool is_set(const wsh_wave *wave, const wsh_matrix *matrix, wsh_matrix_spot spot) {
    return wsh_matrix_get(wave, matrix, spot) != 0;
}

static bool is_unsigned_with_top_bit(const wsh_wave *wave, const wsh_matrix *matrix, wsh_matrix_spot spot) {
    return !matrix->type.is_signed && wsh_matrix_get(wave, matrix, spot) >> (matrix->type.bits - 1);
}

static bool is_lowest_scale(const wsh_wave *wave, const wsh_matrix *scales, wsh_matrix_spot spot) {
    return scales->type.format == &wsh_fp_e8m0 && wsh_matrix_get(wave, scales, spot) == 0;
}

static void warn_of_factor(const story *tale, wsh_matrix_role role) {
    const char *name = wsh_matrix_role_name(role);
    if (!any_element(tale, role, is_set)) return; // it has not been filled yet
    if (any_element(tale, role, is_unsigned_with_top_bit))
        wsh_trace_warning(tale->tracer, "unsigned",
                          "%s has values with the top bit set, and is unsigned; neg_lo[%u]=1 makes it signed",
                          name, role);
    if (wsh_matrix_copies_differ(tale->wave, &tale->plan->matrices[role]))
        wsh_trace_warning(tale->tracer, "copies",
                          "each group of 16 lanes must hold the same %s, but they differ", name);
    if (tale->plan->form->scale_block && any_element(tale, WSH_MATRIX_SCALE_A + role, is_lowest_scale))
        wsh_trace_warning(tale->tracer, "scale", "a scale of %s is 0x00, which means 2^-127; 0x7f means 1",
                          name);
}

static void warn(const story *tale) {
    const wsh_matrix_plan *plan = tale->plan;
    warn_of_factor(tale, WSH_MATRIX_A);
    warn_of_factor(tale, WSH_MATRIX_B);
    if (plan->form->sparse && wsh_matrix_index_is_out_of_order(tale->wave, plan))
        wsh_trace_warning(tale->tracer, "index",
                          "in K, the sparse index, a group's first index must be below its second");
    if (plan->adder.kind == WSH_ADDER_HALVES && wsh_fp_width(plan->adder.a) == 8 &&
        (field(tale, WSH_FIELD_neg) || field(tale, WSH_FIELD_neg_hi)))
        wsh_trace_warning(tale->tracer, "neg",
                          "with 8-bit floats the hardware ignores neg_lo and neg_hi, on C too");
    if (plan->form->wmma != WSH_WMMA_cdna5 && wsh_exec(tale->wave) != wsh_ones(tale->wave->lanes))
        wsh_trace_warning(tale->tracer, "exec",
                          "matrix instructions ignore EXEC: every lane is read and written");
}

void wsh_matrix_explain(const wsh_wave *wave, const wsh_op *op, const wsh_matrix_plan *plan,
                        const wsh_tracer *tracer) {
    const story tale = {wave, op, plan, tracer, first_in_lane(plan, tracer->lane)};
    for (wsh_matrix_role role = WSH_MATRIX_A; role <= WSH_MATRIX_B; role++) {
        tell_line(&tale, role);
        if (plan->form->scale_block) tell_scales(&tale, role);
        if (plan->form->sparse && role == WSH_MATRIX_A) tell_index(&tale);
    }
    tell_c(&tale);
    tell_result(&tale, tell_sums(&tale));
    warn(&tale);
}
