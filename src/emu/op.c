// Preparing an instruction to run: resolving its operands and handing it to its family.
#include "asm/kind.h"
#include "emu/families.h"
#include "emu/notes.h"
#include "emu/trace.h"

#include <stdlib.h>

bool wsh_interrupts_host(const wsh_inst *inst) {
    return inst->opcode->id == WSH_OP_s_sendmsg &&
           wsh_inst_field(inst, WSH_FIELD_simm16) == WSH_MESSAGE_INTERRUPT;
}

static wsh_flow interrupt_host(wsh_wave *wave, const wsh_op *op) {
    return wave->host ? wave->host->run(wave->host, wave, op) : WSH_FLOW_NEXT;
}

static void prepare_idle(wsh_op *op) {
    op->run = wsh_interrupts_host(&op->inst) ? interrupt_host : wsh_do_nothing;
}

static wsh_flow explain_idle(wsh_wave *wave, const wsh_op *op, const wsh_tracer *tracer) {
    const char *reason = wsh_idle_reason(&op->inst);
    if (reason) wsh_trace_step(tracer, wsh_step_new(WSH_STAGE_COMPUTE, 0, "nothing: %s", reason));
    return op->run(wave, op);
}

static const wsh_family idle_family = {
    .op_size = sizeof(wsh_op), .prepare = prepare_idle, .explain = explain_idle};

static const wsh_family *family_of(const wsh_inst *inst) {
    if (wsh_is_of_memory_family(inst->variant)) return &wsh_memory_family;
    if (wsh_idle_reason(inst)) return &idle_family;
    switch (inst->opcode->group) {
    case WSH_GROUP_salu: return &wsh_salu_family;
    case WSH_GROUP_matrix: return &wsh_matrix_family;
    case WSH_GROUP_dual: return &wsh_dual_family;
    default: return &wsh_valu_family;
    }
}

static wsh_flow refuse(wsh_wave *wave, const wsh_op *op) {
    wsh_diag_set(&wave->fault, WSH_NOT_EMULATED, WSH_NO_SPAN, "this %s is not emulated: %s",
                 wsh_inst_mnemonic(&op->inst), op->refusal);
    return WSH_FLOW_FAULT;
}

void wsh_not_emulated(wsh_op *op, const char *reason) {
    op->run = refuse;
    op->shape = 0;
    op->refusal = reason;
}

wsh_flow wsh_do_nothing(wsh_wave *wave, const wsh_op *op) {
    (void)wave, (void)op;
    return WSH_FLOW_NEXT;
}

// CDNA5 3.3.2.3: in a memory instruction the field decides, whatever the opcode keeps in it. The older
// indexing mode does not apply.
static unsigned memory_bias(const wsh_op *op, wsh_role role) {
    const uint16_t *bias = op->context.vgpr_bias;
    if (!wsh_has(op->inst.target, mode_vgpr_msb)) return 0;
    switch (wsh_operand_item(op->inst.format, role)->field) {
    case WSH_FIELD_vdst:
    case WSH_FIELD_vdata: return bias[WSH_BIAS_DST];
    case WSH_FIELD_data:
    case WSH_FIELD_data0: return bias[WSH_BIAS_SRC1];
    case WSH_FIELD_data1: return bias[WSH_BIAS_SRC2];
    default: return bias[WSH_BIAS_SRC0];
    }
}

// CDNA5 3.3.2.3, Vega 6.6.2. The indexing mode applies to AGPRs too, as AMD's fp4 GEMMs for gfx950 rely on.
static unsigned vgpr_bias(const wsh_op *op, wsh_role role) {
    const uint16_t *bias = op->context.vgpr_bias;
    if (op->family == &wsh_memory_family) return memory_bias(op, role);
    if (op->operands[role].tied) return bias[WSH_BIAS_DST];
    switch (role) {
    case WSH_DST: return bias[WSH_BIAS_DST];
    case WSH_DST2:
    case WSH_SRC0: return bias[WSH_BIAS_SRC0];
    case WSH_SRC1: return bias[WSH_BIAS_SRC1];
    case WSH_INDEX:
    case WSH_SRC2: return bias[WSH_BIAS_SRC2];
    default: return 0;
    }
}

static void apply_bias(wsh_op *op, wsh_role role) {
    wsh_operand *operand = &op->operands[role];
    unsigned bias = vgpr_bias(op, role);
    operand->index += bias;
    if (bias && operand->kind == WSH_AGPR && !wsh_trait(&op->inst, from_agpr))
        wsh_assume(op, "an AGPR is indexed like a VGPR; that is known only for v_accvgpr_read_b32");
}

static const char *special_obstacle(wsh_special special) {
    switch (special) {
    case WSH_FLAT_SCRATCH_BASE_LO:
    case WSH_FLAT_SCRATCH_BASE_HI:
    case WSH_SHARED_BASE:
    case WSH_SHARED_LIMIT:
    case WSH_PRIVATE_BASE:
    case WSH_PRIVATE_LIMIT:
    case WSH_VCCZ:
    case WSH_EXECZ:
    case WSH_SCC: return NULL;
    case WSH_LDS_DIRECT:
    case WSH_POPS_EXITING_WAVE_ID: return "it reads an operand of the graphics pipeline";
    default: return "one of its operands has a reserved code";
    }
}

// Why the operand has no value that we could stand behind, or null.
static const char *operand_obstacle(const wsh_target *target, const wsh_operand *operand) {
    static const char outside[] = "a register lies past the end of its file";
    unsigned end = operand->index + operand->dwords;
    switch (operand->kind) {
    case WSH_VGPR: return end > target->vgpr_count ? outside : NULL;
    case WSH_AGPR: return end > target->agpr_count ? outside : NULL;
    case WSH_SCALAR:
        return end > (operand->index < WSH_SLOT_NULL ? WSH_SLOT_NULL : WSH_SLOT_COUNT) ? outside : NULL;
    case WSH_SPECIAL: return special_obstacle(operand->index);
    default: return NULL;
    }
}

bool wsh_op_init(wsh_op *op, const wsh_inst *inst, wsh_context context, wsh_engine engine) {
    op->inst = *inst;
    op->context = context;
    op->engine = engine;

    for (wsh_role role = 0; role < WSH_ROLE_COUNT; role++) op->operands[role] = wsh_inst_operand(inst, role);
    for (wsh_role role = 0; role < WSH_ROLE_COUNT; role++) {
        wsh_operand *operand = &op->operands[role];
        if (operand->kind == WSH_VGPR || operand->kind == WSH_AGPR) apply_bias(op, role);
        if (operand->kind == WSH_SCALAR && operand->index == WSH_SLOT_NULL && role <= WSH_DST2)
            operand->index = WSH_SLOT_DISCARD;
        bool is_unwritable = role <= WSH_DST2 && operand->kind > WSH_AGPR;
        const char *obstacle =
            is_unwritable ? "its destination is not a register" : operand_obstacle(inst->target, operand);
        if (obstacle) {
            wsh_not_emulated(op, obstacle);
            return false;
        }
    }
    return true;
}

// Vega 3.5: while MODE.VSKIP is set, only scalar instructions are issued.
static bool is_skipped(const wsh_op *op) {
    wsh_opcode_group group = op->inst.opcode->group;
    return wsh_has(op->inst.target, mode_vskip) && op->context.mode >> WSH_MODE_VSKIP & 1 &&
           group != WSH_GROUP_salu && group != WSH_GROUP_smem;
}

static void skip(wsh_op *op) {
    op->run = wsh_do_nothing;
    op->family = &idle_family;
    memset(op->operands, 0, sizeof op->operands);
}

// RDNA3 3.3.1.4: only a trap handler can write these.
static void note_trap_registers(wsh_op *op) {
    for (const wsh_operand *written = op->operands; written <= &op->operands[WSH_DST2]; written++) {
        bool is_ttmp =
            written->kind == WSH_SCALAR && written->index >= WSH_SLOT_TTMP && written->index < WSH_SLOT_M0;
        if (is_ttmp)
            wsh_assume(op, "it runs as in a trap handler; elsewhere a GPU drops what is written to a TTMP");
    }
}

wsh_op *wsh_op_new(const wsh_wave *wave, const wsh_inst *inst, uint64_t address) {
    const wsh_family *family = family_of(inst);
    const size_t lines = (family->op_size + WSH_CACHE_LINE - 1) / WSH_CACHE_LINE;
    wsh_op *op = aligned_alloc(WSH_CACHE_LINE, lines * WSH_CACHE_LINE);
    if (!op) return NULL;
    memset(op, 0, family->op_size);
    op->family = family;
    op->address = address;
    if (!wsh_op_init(op, inst, wave->context, wave->engine)) return op;
    if (is_skipped(op)) {
        skip(op);
        return op;
    }
    family->prepare(op);
    if (family != &wsh_dual_family) wsh_apply_notes(op); // a pair has those of its halves
    note_trap_registers(op);
    return op;
}

wsh_status wsh_op_for(const wsh_wave *wave, const wsh_inst *inst, wsh_op **op, wsh_diag *diag) {
    if (inst->target != wave->target)
        return wsh_fail(diag, WSH_NO_SPAN, "the instruction is for %s wave%u, but the wave is %s wave%u",
                        inst->target->name, inst->target->wave_size, wave->target->name, wave->lanes);
    *op = wsh_op_new(wave, inst, wave->pc);
    return *op ? WSH_OK : wsh_no_memory(diag);
}
