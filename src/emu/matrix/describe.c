// The public facts about a matrix instruction: its shape and operands, and where its elements lie.
#include "emu/matrix/describe.h"

enum { CYCLES_PER_PASS = 4 };

const char *wsh_matrix_role_name(wsh_matrix_role role) {
    static const char *const names[WSH_MATRIX_ROLE_COUNT] = {"A", "B", "C", "D", "K", "SA", "SB"};
    return role < WSH_MATRIX_ROLE_COUNT ? names[role] : NULL;
}

void wsh_matrix_name_element(wsh_text *text, const wsh_traits *form, wsh_matrix_role role,
                             wsh_matrix_element element) {
    wsh_text_printf(text, "%s[%u][%u]", wsh_matrix_role_name(role), element.row, element.column);
    if (form->blocks > 1) wsh_text_printf(text, " of block %u", element.block);
}

// A sparse A and its index are presented by dense column.
static bool is_compressed(const wsh_matrix_plan *plan, wsh_matrix_role role) {
    return plan->form->sparse && (role == WSH_MATRIX_A || role == WSH_MATRIX_INDEX);
}

wsh_matrix_operand wsh_matrix_operand_of(const wsh_target *target, const wsh_matrix_plan *plan,
                                         wsh_matrix_role role) {
    const wsh_matrix *matrix = &plan->matrices[role];
    if (!wsh_matrix_is_present(matrix)) return (wsh_matrix_operand){0};
    unsigned lines = matrix->layout.lines;
    unsigned length = is_compressed(plan, role) ? plan->form->k : matrix->layout.length;
    wsh_reg reg = wsh_operand_reg(matrix->operand);
    return (wsh_matrix_operand){
        .type = wsh_element_type_name(matrix->type),
        .bits = matrix->type.bits,
        .rows = wsh_matrix_is_by_rows(role) ? lines : length,
        .columns = wsh_matrix_is_by_rows(role) ? length : lines,
        .copies = matrix->layout.copies,
        .alignment = reg.dwords > 1 && wsh_has(target, aligned_vgprs) ? 2 : 1,
        .reg = reg,
    };
}

static unsigned passes_of(const wsh_matrix_plan *plan) {
    const wsh_matrix *matrices = plan->matrices;
    const bool has_bytes = matrices[WSH_MATRIX_A].type.bits == 8 || matrices[WSH_MATRIX_B].type.bits == 8;
    return plan->form->passes * (plan->form->a_type == WSH_ENTRY_any && has_bytes ? 2 : 1);
}

wsh_status wsh_matrix_describe(const wsh_inst *inst, wsh_matrix_info *info, wsh_diag *diag) {
    wsh_matrix_plan plan;
    WSH_TRY(wsh_matrix_plan_inst(NULL, inst, &plan, diag));
    const wsh_traits *form = plan.form;
    *info = (wsh_matrix_info){
        .m = form->m,
        .n = form->n,
        .k = form->k,
        .blocks = form->blocks,
        .scale_block = form->scale_block,
        .sparse = form->sparse,
        .layout_assumed = plan.layout_assumed,
        .operations = 2 * wsh_matrix_result_count(form) * form->k,
        .cycles = wsh_has(inst->target, matrix_passes_assumed) ? 0 : CYCLES_PER_PASS * passes_of(&plan),
        .passes = passes_of(&plan),
        .step = plan.adder.step,
        .arithmetic = wsh_matrix_arithmetic(&plan.adder),
    };
    for (wsh_matrix_role role = 0; role < WSH_MATRIX_ROLE_COUNT; role++)
        info->operands[role] = wsh_matrix_operand_of(inst->target, &plan, role);
    return WSH_OK;
}

const wsh_matrix_modifier *wsh_matrix_modifier_at(const wsh_inst *inst, size_t index) {
    wsh_matrix_plan plan;
    if (wsh_matrix_plan_inst(NULL, inst, &plan, NULL) != WSH_OK) return NULL;
    return index < plan.modifier_count ? plan.modifiers[index] : NULL;
}

wsh_status wsh_matrix_plan_role(const wsh_wave *wave, const wsh_inst *inst, wsh_matrix_role role,
                                wsh_matrix_plan *plan, wsh_diag *diag) {
    WSH_TRY(wsh_matrix_plan_inst(wave, inst, plan, diag));
    if (role >= WSH_MATRIX_ROLE_COUNT) return wsh_fail(diag, WSH_NO_SPAN, "there is no matrix role %d", role);
    if (wsh_matrix_is_present(&plan->matrices[role])) return WSH_OK;
    return wsh_fail(diag, WSH_NO_SPAN, "%s has no %s: it is not %s", wsh_inst_mnemonic(inst),
                    wsh_matrix_role_name(role), role == WSH_MATRIX_INDEX ? "sparse" : "scaled");
}

wsh_matrix_spot wsh_matrix_spot_of(const wsh_matrix_plan *plan, wsh_matrix_role role,
                                   wsh_matrix_element element) {
    if (!wsh_matrix_is_by_rows(role)) return wsh_matrix_result_spot(element);
    unsigned position =
        is_compressed(plan, role) ? element.column / WSH_SPARSE_GROUP * WSH_SPARSE_STORED : element.column;
    return (wsh_matrix_spot){element.block, element.row, position, 0};
}

wsh_status wsh_matrix_locate(const wsh_inst *inst, wsh_matrix_role role, wsh_matrix_element element,
                             unsigned copy, wsh_matrix_place *place, wsh_diag *diag) {
    wsh_matrix_plan plan;
    WSH_TRY(wsh_matrix_plan_role(NULL, inst, role, &plan, diag));
    wsh_matrix_operand operand = wsh_matrix_operand_of(inst->target, &plan, role);
    const char *name = wsh_matrix_role_name(role);
    if (element.row >= operand.rows || element.column >= operand.columns) {
        wsh_diag_set(diag, WSH_BAD_INPUT, WSH_NO_SPAN, "there is no %s[%u][%u]", name, element.row,
                     element.column);
        wsh_note(diag, "%s has rows 0 to %u and columns 0 to %u", name, operand.rows - 1,
                 operand.columns - 1);
        return WSH_BAD_INPUT;
    }
    if (element.block >= plan.form->blocks)
        return wsh_fail(diag, WSH_NO_SPAN, "there is no block %u: the last is %u", element.block,
                        plan.form->blocks - 1);
    if (copy >= operand.copies)
        return wsh_fail(diag, WSH_NO_SPAN, "%s has no copy %u: the last is %u", name, copy,
                        operand.copies - 1);
    wsh_matrix_spot spot = wsh_matrix_spot_of(&plan, role, element);
    spot.copy = copy;
    *place = wsh_matrix_place_of(&plan.matrices[role], spot);
    if (is_compressed(&plan, role)) place->width *= WSH_SPARSE_STORED;
    return WSH_OK;
}
