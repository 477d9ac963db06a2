#include "explore/sequence.h"

#include "emu/families.h"

#include <stdlib.h>

bool wsh_sequence_resumes(const wsh_sequence *sequence, size_t index, wsh_wave *wave, wsh_flow flow) {
    const wsh_op *op = sequence->ops[index];
    if (flow == WSH_FLOW_FAULT) return false;
    const char *mnemonic = wsh_inst_mnemonic(&op->inst);
    if (flow != WSH_FLOW_JUMP || wave->pc != wsh_op_end(op)) {
        (void)wsh_fail(&wave->fault, WSH_NO_SPAN, "%s leaves the sequence, which must run straight through",
                       mnemonic);
        return false;
    }
    bool is_last = index + 1 == sequence->count;
    if (is_last || memcmp(&wave->context, &sequence->ops[index + 1]->context, sizeof wave->context) == 0)
        return true;
    (void)wsh_fail(&wave->fault, WSH_NO_SPAN, "%s makes the mode depend on the inputs", mnemonic);
    wsh_note(&wave->fault, "set it from a constant, or before the search");
    return false;
}

// Memory is not put back between runs, and global memory is the user's own.
static bool stores(const wsh_op *op) {
    wsh_opcode_id id = op->inst.opcode->id;
    bool only_moves_lanes = id == WSH_OP_ds_permute_b32 || id == WSH_OP_ds_bpermute_b32;
    return op->family == &wsh_memory_family && op->operands[WSH_DATA0].kind != WSH_ABSENT &&
           !only_moves_lanes;
}

// Each op is prepared for the mode that those before it leave, so the ones that set it are run.
static wsh_status append(wsh_sequence *sequence, wsh_wave *scout, const wsh_inst *inst, wsh_diag *diag) {
    size_t index = sequence->count;
    WSH_TRY(wsh_op_for(scout, inst, &sequence->ops[index], diag));
    const wsh_op *op = sequence->ops[sequence->count++];
    if (stores(op))
        return wsh_fail(diag, WSH_NO_SPAN,
                        "%s writes memory, so it cannot be run again and again from one state",
                        wsh_inst_mnemonic(inst));
    wsh_op_footprint(scout, op, &sequence->footprints[index]);
    bool must_run = op->family == &wsh_salu_family || op->basis == WSH_BASIS_NONE;
    if (must_run && op->run(scout, op) == WSH_FLOW_FAULT) return wsh_flow_status(scout, WSH_FLOW_FAULT, diag);
    scout->pc = wsh_op_end(op);
    return WSH_OK;
}

static wsh_status append_all(wsh_sequence *sequence, wsh_wave *scout, wsh_inst_list code, wsh_diag *diag) {
    if (code.count > WSH_MAX_SEQUENCE)
        return wsh_fail_as(diag, WSH_LIMIT, "a sequence may have at most %d instructions", WSH_MAX_SEQUENCE);
    for (size_t i = 0; i < code.count; i++) WSH_TRY(append(sequence, scout, code.insts[i], diag));
    return WSH_OK;
}

wsh_sequence *wsh_sequence_new(const wsh_wave *wave, wsh_inst_list code, wsh_diag *diag) {
    wsh_sequence *sequence = malloc(sizeof *sequence);
    if (sequence) sequence->count = 0;
    wsh_wave *scout = wsh_wave_clone(wave, diag);
    wsh_status status = sequence && scout ? append_all(sequence, scout, code, diag) : wsh_no_memory(diag);
    wsh_wave_free(scout);
    if (status == WSH_OK) return sequence;
    wsh_sequence_free(sequence);
    return NULL;
}

void wsh_sequence_free(wsh_sequence *sequence) {
    for (size_t i = 0; sequence && i < sequence->count; i++) free(sequence->ops[i]);
    free(sequence);
}

void wsh_copy_reg(wsh_wave *wave, wsh_wave *from, wsh_reg reg) {
    size_t words = reg.dwords * (wsh_reg_has_lanes(reg) ? wave->lanes : 1);
    if (reg.file == WSH_REG_SCC)
        wave->scc = from->scc;
    else if (reg.file == WSH_REG_MODE)
        wave->context = from->context;
    else
        memcpy(wsh_reg_storage(wave, reg), wsh_reg_storage(from, reg), words * sizeof(uint32_t));
}
