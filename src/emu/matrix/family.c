// The matrix family: plans an instruction, and runs it on the reference or on the lane code. Every unit
// ignores EXEC.
#include "emu/families.h"
#include "emu/footprint.h"
#include "emu/matrix/caveats.h"
#include "emu/matrix/explain.h"
#include "emu/matrix/reference.h"

static wsh_flow run_reference(wsh_wave *wave, const wsh_op *op) {
    wsh_matrix_run_reference(wave, &((const wsh_matrix_op *)op)->plan);
    return WSH_FLOW_NEXT;
}

// What each register of a result holds, so that it is shown as that and not as a bare tuple.
static wsh_type register_type(wsh_entry_trait kind) {
    switch (kind) {
    case WSH_ENTRY_f64: return WSH_F64;
    case WSH_ENTRY_f16: return WSH_F16X2;
    case WSH_ENTRY_bf16: return WSH_BF16X2;
    case WSH_ENTRY_i32: return WSH_I32;
    default: return WSH_F32;
    }
}

static void prepare(wsh_op *base) {
    wsh_matrix_op *op = (wsh_matrix_op *)base;
    const char *obstacle =
        wsh_trait(&base->inst, m)
            ? wsh_matrix_plan_op(base, &op->plan)
            : "it is the first half of a scaled matrix instruction, and has no meaning alone";
    if (obstacle) {
        wsh_not_emulated(base, obstacle);
        return;
    }
    base->operands[WSH_DST].type = register_type(op->plan.form->d_type);
    wsh_matrix_add_caveats(op);
    if (base->engine == WSH_ENGINE_REFERENCE) {
        base->run = run_reference;
        return;
    }
    wsh_matrix_cut_strips(op);
    base->run = WSH_FOR_ENGINE(base->engine, wsh_matrix_run_lanes);
}

// Some operands name more registers than they use, and scales that are switched off are not read.
static void add_footprint(const wsh_op *base, uint32_t m0, wsh_footprint *footprint) {
    (void)m0;
    const wsh_matrix_plan *plan = &((const wsh_matrix_op *)base)->plan;
    for (wsh_matrix_role role = 0; role < WSH_MATRIX_ROLE_COUNT; role++) {
        if (!wsh_matrix_is_present(&plan->matrices[role])) continue;
        wsh_operand operand = role == WSH_MATRIX_D ? base->operands[WSH_DST] : plan->matrices[role].operand;
        const wsh_matrix_extent extent = wsh_matrix_extent_of(plan, role);
        operand.dwords = extent.dwords;
        if (operand.type == WSH_B64 && operand.dwords == 1) operand.type = WSH_B32;
        wsh_add_operand(base, operand, role == WSH_MATRIX_D ? WSH_WRITING : WSH_READING, extent.bits,
                        footprint);
    }
}

static wsh_flow explain(wsh_wave *wave, const wsh_op *op, const wsh_tracer *tracer) {
    wsh_matrix_explain(wave, op, &((const wsh_matrix_op *)op)->plan, tracer);
    return op->run(wave, op);
}

const wsh_family wsh_matrix_family = {
    .op_size = sizeof(wsh_matrix_op),
    .prepare = prepare,
    .add_footprint = add_footprint,
    .explain = explain,
};
