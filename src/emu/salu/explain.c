// Explaining a scalar instruction: its sources, its formula, and each register that it changes.
#include "emu/footprint.h"
#include "emu/salu/salu.h"

#include <inttypes.h>

static void trace_source(const wsh_wave *wave, const wsh_op *op, unsigned source, const wsh_tracer *tracer) {
    const wsh_operand *operand = &op->operands[WSH_SRC0 + source];
    if (operand->kind == WSH_ABSENT) return;
    char name[WSH_MAX_SUBJECT];
    wsh_name_bits(op, WSH_SRC0 + source, 0, 64, name);
    const uint64_t bits = wsh_read_operand(wave, operand, 0) & wsh_ones(operand->dwords == 2 ? 64 : 32);
    wsh_step step = wsh_value_step(WSH_STAGE_READ, 0, name, wsh_type_name(operand->type), bits);
    step.source = (int)source;
    wsh_trace_step(tracer, step);
}

// The registers that the op reads without naming them as sources.
static void trace_implicit_reads(const wsh_wave *wave, wsh_op op, const wsh_tracer *tracer) {
    wsh_footprint footprint = {0};
    for (unsigned i = 0; i < WSH_SALU_SOURCES; i++) op.operands[WSH_SRC0 + i].kind = WSH_ABSENT;
    wsh_add_plain_footprint(&op, &footprint);
    for (unsigned i = 0; i < footprint.read_count; i++)
        wsh_trace_step(tracer, wsh_register_step(wave, WSH_STAGE_READ, footprint.reads[i], 0));
}

static void trace_reads(const wsh_wave *wave, const wsh_op *op, const wsh_tracer *tracer) {
    const wsh_op moved = wsh_salu_displaced(op, wave->scalars[WSH_SLOT_M0]);
    if (moved.operands[WSH_SRC0].kind != op->operands[WSH_SRC0].kind ||
        moved.operands[WSH_DST].kind != op->operands[WSH_DST].kind)
        wsh_trace_warning(tracer, "m0", "the index leads out of the SGPRs");
    else
        for (unsigned source = 0; source < WSH_SALU_SOURCES; source++)
            trace_source(wave, &moved, source, tracer);
    trace_implicit_reads(wave, moved, tracer);
}

// The result of saveexec is in EXEC, which the footprint lists after the destination.
static void put_result_first(wsh_footprint *footprint) {
    const wsh_use *second = &footprint->writes[1];
    if (footprint->write_count < 2 || second->reg.file != WSH_REG_SCALAR ||
        second->reg.index != WSH_SLOT_EXEC)
        return;
    wsh_use destination = footprint->writes[0];
    footprint->writes[0] = *second;
    footprint->writes[1] = destination;
}

// The expression that a formula gives a place, or null.
static const char *text_for(const wsh_formula *formula, wsh_formula_place place) {
    for (unsigned i = 0; formula && i < formula->assignment_count; i++) {
        const wsh_assignment *assignment = &wsh_assignments[formula->first_assignment + i];
        if (assignment->place == place) return wsh_string(assignment->text);
    }
    return NULL;
}

static wsh_step computation(const wsh_op *op, const wsh_formula *formula) {
    if (!formula) return wsh_step_new(WSH_STAGE_COMPUTE, 0, "%s", wsh_salu(op)->row->effect);
    const wsh_formula_place first = wsh_assignments[formula->first_assignment].place;
    const char *text = text_for(formula, wsh_formula_writes(formula, exec) ? WSH_PLACE_exec : first);
    if (first != WSH_PLACE_jump) return wsh_step_new(WSH_STAGE_COMPUTE, 0, "%s", text);
    return formula->reads ? wsh_step_new(WSH_STAGE_COMPUTE, 0, "jump if %s", text)
                          : wsh_step_new(WSH_STAGE_COMPUTE, 0, "jump");
}

wsh_flow wsh_salu_explain(wsh_wave *wave, const wsh_op *op, const wsh_tracer *tracer) {
    const wsh_formula *formula = wsh_formula_of(op->inst.variant);
    wsh_footprint footprint;
    wsh_footprint_now(wave, op, &footprint);
    put_result_first(&footprint);
    trace_reads(wave, op, tracer);
    wsh_flow flow = op->run(wave, op);
    if (flow == WSH_FLOW_FAULT) return flow;

    wsh_step result = computation(op, formula);
    if (footprint.write_count) {
        result.type = footprint.writes[0].type;
        result.bits = wsh_register_step(wave, WSH_STAGE_WRITE, footprint.writes[0], 0).bits;
    }
    bool jumps = flow == WSH_FLOW_JUMP && wave->pc != wsh_op_end(op);
    if (jumps)
        wsh_trace(tracer, result, "goes on at 0x%" PRIx64, wave->pc);
    else
        wsh_trace_step(tracer, result);

    for (unsigned i = 0; i < footprint.write_count; i++) {
        bool is_scc = footprint.writes[i].reg.file == WSH_REG_SCC && formula && i > 0;
        wsh_trace(tracer, wsh_register_step(wave, WSH_STAGE_WRITE, footprint.writes[i], 0), "%s",
                  is_scc ? text_for(formula, WSH_PLACE_scc) : "");
    }
    return flow;
}
