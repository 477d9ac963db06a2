// The vector ALU as a family: finding an opcode's row, and choosing the code that runs its plan.
#include "emu/valu/family.h"

#include "emu/families.h"
#include "emu/valu/evaluate.h"
#include "emu/valu/ops/tables.h"
#include "emu/valu/reference.h"

static const wsh_valu_opcode *find_opcode(wsh_opcode_id id, wsh_engine engine) {
#define FOR_ENGINE(name) WSH_FOR_ENGINE(engine, name),
#define FOR_ANY(name) name,
    wsh_valu_table *const tables[] = {WSH_VALU_TABLES(FOR_ENGINE, FOR_ANY)};
    (void)engine; // in a build that has only one
    for (size_t i = 0; i < WSH_COUNT(tables); i++) {
        const wsh_valu_opcode *opcode = tables[i](id);
        if (opcode) return opcode;
    }
    return NULL;
}

static bool claims(wsh_opcode_id id) { return find_opcode(id, WSH_ENGINE_BASELINE); }

static wsh_flow run_whole_wave(wsh_wave *wave, const wsh_op *base) {
    const wsh_valu_op *op = (const wsh_valu_op *)base;
    return op->opcode->wave(wave, op, NULL);
}

static void plan_for_reference(wsh_valu_op *op, const wsh_valu_opcode *opcode) {
    op->base.run = opcode->wave ? run_whole_wave : wsh_valu_run_reference;
    wsh_valu_plan(op, opcode);
}

static void prepare(wsh_op *base) {
    wsh_valu_op *op = (wsh_valu_op *)base;
    const wsh_valu_opcode *opcode = find_opcode(base->inst.opcode->id, base->engine);
    if (!opcode || opcode->refused) {
        wsh_not_emulated(base, opcode ? opcode->refused : "wavesh has no semantics for it");
        return;
    }
    plan_for_reference(op, opcode);
    if (base->run == wsh_valu_run_reference && base->engine != WSH_ENGINE_REFERENCE)
        WSH_FOR_ENGINE(base->engine, wsh_valu_vectorise)(op);
}

static void adjust_footprint(const wsh_wave *wave, const wsh_op *base, wsh_footprint *footprint) {
    const wsh_valu_op *op = (const wsh_valu_op *)base;
    if (op->opcode->footprint) op->opcode->footprint(wave, op, footprint);
}

const wsh_family wsh_valu_family = {
    .op_size = sizeof(wsh_valu_op),
    .claims = claims,
    .prepare = prepare,
    .adjust_footprint = adjust_footprint,
    .explain = wsh_valu_explain,
};

void wsh_valu_twin(wsh_valu_op *twin, const wsh_op *scalar, wsh_opcode_id vector_id) {
    *twin = (wsh_valu_op){.base = *scalar};
    plan_for_reference(twin, find_opcode(vector_id, WSH_ENGINE_BASELINE));
}

uint64_t wsh_valu_evaluate(const wsh_valu_op *twin, const uint64_t sources[WSH_VALU_SOURCES]) {
    uint64_t delivered[WSH_VALU_SOURCES];
    wsh_input_record unused[2];
    for (unsigned i = 0; i < WSH_VALU_SOURCES; i++)
        delivered[i] = wsh_valu_deliver(twin, i, sources[i], unused);
    wsh_lane parts[2] = {wsh_lane_new(NULL, twin, 0, delivered)};
    return wsh_valu_compute(twin, parts);
}
