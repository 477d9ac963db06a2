// Explaining a scalar instruction: its sources, its row's expression, and each register that it changes.
#include "emu/salu/salu.h"
#include "emu/valu/family.h"

#include <inttypes.h>

static void trace_source(const wsh_wave *wave, const wsh_op *op, const wsh_operand *operand, unsigned source,
                         const wsh_tracer *tracer) {
    char name[WSH_MAX_OPERAND_NAME];
    wsh_valu_op named = {.base = *op, .rules.target = wave->target};
    named.base.operands[WSH_SRC0 + source] = *operand;
    wsh_valu_name_bits(&named, WSH_SRC0 + source, 0, 64, name);
    wsh_step step = wsh_step_new(WSH_STAGE_READ, 0, "%s", name);
    step.source = (int)source;
    step.type = wsh_type_name(operand->type);
    step.bits = wsh_read_operand(wave, operand, 0) & wsh_ones(operand->dwords == 2 ? 64 : 32);
    wsh_trace(tracer, step, "%s", "");
}

static wsh_step register_step(const wsh_wave *wave, wsh_stage stage, wsh_use use) {
    uint32_t words[2] = {0};
    char name[WSH_MAX_REG_NAME];
    wsh_wave_get(wave, use.reg, 0, words);
    wsh_reg_name(wave->target, use.reg, name);
    wsh_step step = wsh_step_new(stage, 0, "%s", name);
    step.type = use.type;
    step.bits = words[0] | (uint64_t)words[1] << 32;
    return step;
}

// The registers that the op reads without naming them as sources.
static void trace_implicit_reads(const wsh_wave *wave, const wsh_op *op, const wsh_tracer *tracer) {
    wsh_op sourceless = *op;
    wsh_footprint footprint;
    sourceless.family = &(wsh_family){0};
    for (unsigned i = 0; i < WSH_SALU_SOURCES; i++) sourceless.operands[WSH_SRC0 + i].kind = WSH_ABSENT;
    wsh_op_footprint(wave, &sourceless, &footprint);
    for (unsigned i = 0; i < footprint.read_count; i++)
        wsh_trace(tracer, register_step(wave, WSH_STAGE_READ, footprint.reads[i]), "%s", "");
}

static void trace_reads(const wsh_wave *wave, const wsh_op *op, const wsh_tracer *tracer) {
    wsh_operand destination, source;
    if (!wsh_salu_relative_operands(wave, op, &destination, &source)) {
        for (unsigned i = 0; i < WSH_SALU_SOURCES; i++)
            if (op->operands[WSH_SRC0 + i].kind != WSH_ABSENT)
                trace_source(wave, op, &op->operands[WSH_SRC0 + i], i, tracer);
    } else if (source.kind != WSH_ABSENT && destination.kind != WSH_ABSENT) {
        trace_source(wave, op, &source, 0, tracer);
    } else {
        wsh_trace(tracer, wsh_step_new(WSH_STAGE_WARN, 0, "m0"), "the index leads out of the SGPRs");
    }
    trace_implicit_reads(wave, op, tracer);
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

wsh_flow wsh_salu_explain(wsh_wave *wave, const wsh_op *op, const wsh_tracer *tracer) {
    const wsh_salu_row *row = wsh_salu(op)->row;
    wsh_footprint footprint;
    wsh_op_footprint(wave, op, &footprint);
    put_result_first(&footprint);
    trace_reads(wave, op, tracer);
    if (wsh_salu(op)->is_in_doubt && wsh_salu(op)->is_in_doubt(wave, op))
        wsh_trace(tracer, wsh_step_new(WSH_STAGE_WARN, 0, "manual"), "%s", op->note);
    wsh_flow flow = op->run(wave, op);
    if (flow == WSH_FLOW_FAULT) return flow;

    wsh_step result = wsh_step_new(WSH_STAGE_COMPUTE, 0, "%s", row->says);
    if (footprint.write_count) {
        result.type = footprint.writes[0].type;
        result.bits = register_step(wave, WSH_STAGE_WRITE, footprint.writes[0]).bits;
    }
    bool jumps = flow == WSH_FLOW_JUMP && wave->pc != wsh_op_end(op);
    if (jumps)
        wsh_trace(tracer, result, "goes on at 0x%" PRIx64, wave->pc);
    else
        wsh_trace(tracer, result, "%s", "");

    for (unsigned i = 0; i < footprint.write_count; i++) {
        bool is_scc = footprint.writes[i].reg.file == WSH_REG_SCC && row->scc_means;
        wsh_trace(tracer, register_step(wave, WSH_STAGE_WRITE, footprint.writes[i]), "%s",
                  is_scc ? row->scc_means : "");
    }
    return flow;
}
