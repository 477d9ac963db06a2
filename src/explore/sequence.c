#include "explore/sequence.h"

#include "emu/families.h"
#include "emu/footprint.h"
#include "emu/memory/access.h"
#include "emu/salu/salu.h"

#include <stdlib.h>

bool wsh_sequence_resumes(const wsh_sequence *sequence, size_t index, wsh_wave *wave, wsh_flow flow) {
    const wsh_op *op = sequence->ops[index];
    if (flow == WSH_FLOW_FAULT) return false;
    const char *mnemonic = wsh_inst_mnemonic(&op->inst);
    if (flow != WSH_FLOW_JUMP || wave->pc != wsh_op_end(op)) {
        (void)wsh_fail(&wave->fault, WSH_NO_SPAN, "%s branches or stops; code must run straight through",
                       mnemonic);
        return false;
    }
    bool is_last = index + 1 == sequence->count;
    if (is_last || wsh_same_context(&wave->context, &sequence->ops[index + 1]->context)) return true;
    (void)wsh_fail(&wave->fault, WSH_NO_SPAN, "%s makes the mode depend on the inputs", mnemonic);
    wsh_note(&wave->fault, "set it from a constant, or before the search");
    return false;
}

// What an op does that its footprint does not tell.
typedef enum reach { REGISTERS_ONLY, READS_STATE, CHANGES_STATE, CHANGES_MEMORY } reach;

static reach memory_reach(const wsh_memory_op *op) {
    const wsh_traits *traits = op->traits;
    if (traits->tensor) return CHANGES_MEMORY;
    if (traits->access && (op->kind != WSH_LOAD || op->with_lds)) return CHANGES_MEMORY;
    if (traits->block) return CHANGES_STATE; // M0 picks its registers
    bool is_idle = traits->effect == WSH_EFFECT_fence || traits->effect == WSH_EFFECT_none;
    return is_idle || wsh_is_permute(traits) ? REGISTERS_ONLY : READS_STATE;
}

static reach reach_of(const wsh_op *op) {
    if (op->refusal) return REGISTERS_ONLY;
    if (op->family == &wsh_memory_family) return memory_reach(wsh_as_memory_op(op));
    bool is_indexed = op->implicit & WSH_READS_M0 || wsh_indexes_vgprs(op->inst.target, op->context.mode);
    if (is_indexed) return CHANGES_STATE;
    switch (op->inst.opcode->id) {
    case WSH_OP_s_setreg_b32:
    case WSH_OP_s_setreg_imm32_b32: return op->implicit & WSH_WRITES_MODE ? REGISTERS_ONLY : CHANGES_STATE;
    case WSH_OP_s_getreg_b32:
    case WSH_OP_s_get_pc_i64:
    case WSH_OP_s_swap_pc_i64:
    case WSH_OP_s_call_i64: return READS_STATE;
    default: return op->implicit & WSH_READS_STEPS ? READS_STATE : REGISTERS_ONLY;
    }
}

static wsh_status append(wsh_sequence *sequence, const wsh_wave *wave, const wsh_inst *inst, wsh_diag *diag) {
    size_t index = sequence->count;
    WSH_TRY(wsh_op_for(wave, inst, &sequence->ops[index], diag));
    const wsh_op *op = sequence->ops[sequence->count++];
    reach beyond = reach_of(op);
    sequence->reads_other_state |= beyond != REGISTERS_ONLY;
    sequence->writes_other_state |= beyond == CHANGES_STATE;
    if (beyond == CHANGES_MEMORY && !sequence->store) sequence->store = op;
    sequence->branches |= wsh_trait(inst, branch) || wsh_trait(inst, ends) || wsh_aborts(op);
    sequence->uses_memory |= wsh_trait(inst, access) || wsh_trait(inst, tensor);
    wsh_footprint_now(wave, op, &sequence->footprints[index]);
    return WSH_OK;
}

// Each op is prepared for the mode that those before it leave, so a scout runs the ones that may set it. A
// sweep of modifiers prepares one vector instruction for every row, and that needs no scout.
static wsh_status append_all(wsh_sequence *sequence, const wsh_wave *wave, wsh_wave **scout,
                             wsh_inst_list code, wsh_diag *diag) {
    if (code.count > WSH_MAX_SEQUENCE)
        return wsh_fail_as(diag, WSH_LIMIT, "a sequence may have at most %d instructions", WSH_MAX_SEQUENCE);
    sequence->ops = (wsh_op **)malloc((code.count + 1) * sizeof *sequence->ops);
    sequence->footprints = malloc((code.count + 1) * sizeof *sequence->footprints);
    if (!sequence->ops || !sequence->footprints) return wsh_no_memory(diag);
    for (size_t i = 0; i < code.count; i++) {
        WSH_TRY(append(sequence, wave, code.insts[i], diag));
        const wsh_op *op = sequence->ops[i];
        const bool must_run = op->family == &wsh_salu_family || op->refusal;
        if (!must_run && i + 1 == code.count) break;
        if (!*scout) wave = *scout = wsh_wave_clone(wave, diag);
        if (!*scout) return WSH_NO_MEMORY;
        // Any other fault, such as a trap's, is left to the runs: a branch may lead around it.
        const bool must_succeed = op->refusal || op->implicit & WSH_WRITES_MODE;
        if (must_run && op->run(*scout, op) == WSH_FLOW_FAULT && must_succeed)
            return wsh_flow_status(*scout, WSH_FLOW_FAULT, diag);
        (*scout)->pc = wsh_op_end(op);
    }
    sequence->final_mode = wave->context.mode;
    return WSH_OK;
}

wsh_sequence *wsh_sequence_new(const wsh_wave *wave, wsh_inst_list code, wsh_diag *diag) {
    wsh_sequence *sequence = calloc(1, sizeof *sequence);
    wsh_wave *scout = NULL;
    wsh_status status = sequence ? append_all(sequence, wave, &scout, code, diag) : wsh_no_memory(diag);
    wsh_wave_free(scout);
    if (status == WSH_OK) return sequence;
    wsh_sequence_free(sequence);
    return NULL;
}

void wsh_sequence_free(wsh_sequence *sequence) {
    if (!sequence) return;
    for (size_t i = 0; i < sequence->count; i++) free(sequence->ops[i]);
    free((void *)sequence->ops);
    free(sequence->footprints);
    free(sequence);
}

wsh_status wsh_sequence_check_repeatable(const wsh_sequence *sequence, wsh_diag *diag) {
    if (!sequence->store) return WSH_OK;
    return wsh_fail(diag, WSH_NO_SPAN, "%s writes memory, so it cannot be run again and again from one state",
                    wsh_inst_mnemonic(&sequence->store->inst));
}

void wsh_sequence_undo(const wsh_sequence *sequence, wsh_wave *wave, wsh_wave *start) {
    if (sequence->writes_other_state) wsh_wave_restore(wave, start, NULL);
    for (const wsh_footprint *op = sequence->footprints; op < sequence->footprints + sequence->count; op++)
        for (unsigned i = 0; i < op->write_count; i++) wsh_copy_reg(wave, start, op->writes[i].reg);
    wave->context = start->context;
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

const wsh_mode_field *wsh_mode_field_named(const wsh_target *target, const char *name) {
    const wsh_mode_field *field;
    for (size_t i = 0; (field = wsh_mode_field_at(target, i)) && strcmp(field->name, name) != 0; i++)
        continue;
    return field;
}

uint64_t wsh_reg_value(const wsh_wave *wave, wsh_reg reg, unsigned lane) {
    uint32_t words[2] = {0};
    wsh_wave_get(wave, reg, lane, words);
    return words[0] | (uint64_t)words[1] << 32;
}
