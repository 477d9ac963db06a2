// Explaining an instruction: its family runs it on a copy of the wave and says what it does.
#include "emu/trace.h"

#include "base/text.h"
#include "emu/footprint.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

wsh_step wsh_step_new(wsh_stage stage, unsigned part, const char *subject_format, ...) {
    wsh_step step = {.stage = stage, .part = part, .source = -1, .lane = -1};
    va_list args;
    va_start(args, subject_format);
    vsnprintf(step.subject, sizeof step.subject, subject_format, args);
    va_end(args);
    return step;
}

void wsh_trace(const wsh_tracer *tracer, wsh_step step, const char *reason_format, ...) {
    va_list args;
    va_start(args, reason_format);
    vsnprintf(step.reason, sizeof step.reason, reason_format, args);
    va_end(args);
    wsh_trace_step(tracer, step);
}

wsh_step wsh_value_step(wsh_stage stage, unsigned part, const char *subject, const char *type,
                        uint64_t bits) {
    wsh_step step = wsh_step_new(stage, part, "%s", subject);
    step.type = type;
    step.bits = bits;
    return step;
}

wsh_step wsh_register_step(const wsh_wave *wave, wsh_stage stage, wsh_use use, unsigned lane) {
    uint32_t words[2] = {0};
    char name[WSH_MAX_REG_NAME];
    wsh_wave_get(wave, use.reg, lane, words);
    wsh_reg_name(wave->target, use.reg, name);
    return wsh_value_step(stage, 0, name, use.type, words[0] | (uint64_t)words[1] << 32);
}

// One that the text does not list goes by its value.
static void name_constant(const wsh_op *op, wsh_role role, wsh_text *name) {
    wsh_operand_info info;
    for (size_t i = 0; wsh_inst_operand_at(&op->inst, i, &info); i++) {
        if (strcmp(info.role, wsh_role_name(role)) != 0) continue;
        wsh_text_add(name, info.text);
        return;
    }
    wsh_text_printf(name, "%" PRIu64, op->operands[role].value);
}

void wsh_name_bits(const wsh_op *op, wsh_role role, unsigned low, unsigned width,
                   char name[WSH_MAX_SUBJECT]) {
    wsh_text text = wsh_text_in(name, WSH_MAX_SUBJECT);
    wsh_reg reg = wsh_operand_reg(op->operands[role]);
    if (!reg.dwords) {
        name_constant(op, role, &text);
        return;
    }
    if (reg.dwords == 2 && width == 32) reg = (wsh_reg){reg.file, WSH_REG_WHOLE, reg.index + low / 32, 1};
    char whole[WSH_MAX_REG_NAME];
    wsh_reg_name(op->inst.target, reg, whole);
    wsh_text_add(&text, whole);
    if (width == 16)
        wsh_text_add(&text, low ? ".hi" : ".lo");
    else if (width == 8)
        wsh_text_printf(&text, ".b%u", low / 8);
}

// A step holds 64 bits, so a wider register is told a dword at a time.
static void trace_use(const wsh_wave *wave, const wsh_tracer *tracer, wsh_stage stage, wsh_use use) {
    if (use.reg.dwords <= 2) {
        wsh_trace_step(tracer, wsh_register_step(wave, stage, use, tracer->lane));
        return;
    }
    for (unsigned i = 0; i < use.reg.dwords; i++) {
        wsh_use dword = {{use.reg.file, WSH_REG_WHOLE, use.reg.index + i, 1}, wsh_type_name(WSH_B32)};
        wsh_trace_step(tracer, wsh_register_step(wave, stage, dword, tracer->lane));
    }
}

wsh_flow wsh_trace_footprint(wsh_wave *wave, const wsh_op *op, const wsh_tracer *tracer) {
    wsh_footprint footprint;
    wsh_footprint_now(wave, op, &footprint);
    for (unsigned i = 0; i < footprint.read_count; i++)
        trace_use(wave, tracer, WSH_STAGE_READ, footprint.reads[i]);
    wsh_flow flow = op->run(wave, op);
    for (unsigned i = 0; i < footprint.write_count && flow != WSH_FLOW_FAULT; i++)
        trace_use(wave, tracer, WSH_STAGE_WRITE, footprint.writes[i]);
    return flow;
}

static wsh_status explain_on(wsh_wave *copy, const wsh_inst *inst, const wsh_tracer *tracer, wsh_diag *diag) {
    wsh_op *op;
    WSH_TRY(wsh_op_for(copy, inst, &op, diag));
    bool by_family = op->family->explain && !op->refusal;
    wsh_flow flow = (by_family ? op->family->explain : wsh_trace_footprint)(copy, op, tracer);
    free(op);
    return flow == WSH_FLOW_FAULT ? wsh_flow_status(copy, flow, diag) : WSH_OK;
}

wsh_status wsh_wave_explain(const wsh_wave *wave, const wsh_inst *inst, unsigned lane, wsh_step_sink sink,
                            wsh_diag *diag) {
    WSH_TRY(wsh_wave_check_lane(wave, lane, diag));
    wsh_wave *copy = wsh_wave_clone(wave, diag);
    if (!copy) return WSH_NO_MEMORY;
    wsh_status status = explain_on(copy, inst, &(wsh_tracer){lane, sink}, diag);
    wsh_wave_free(copy);
    return status;
}
