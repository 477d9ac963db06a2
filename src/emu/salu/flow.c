// Program flow beyond the plain branches: calls, forks and ends.
#include "emu/salu/salu.h"

static wsh_flow branch(wsh_wave *wave, const wsh_op *op) {
    return wsh_salu_jump(wave, wsh_salu(op)->branch_target);
}

static wsh_flow get_pc(wsh_wave *wave, const wsh_op *op) { return wsh_salu_write(wave, op, wsh_op_end(op)); }

static wsh_flow set_pc(wsh_wave *wave, const wsh_op *op) {
    return wsh_salu_jump(wave, wsh_salu_pair(wave, op, 0));
}

static wsh_flow add_pc(wsh_wave *wave, const wsh_op *op) {
    return wsh_salu_jump(wave, wsh_op_end(op) + wsh_salu_pair(wave, op, 0));
}

static wsh_flow swap_pc(wsh_wave *wave, const wsh_op *op) {
    uint64_t address = wsh_salu_pair(wave, op, 0);
    get_pc(wave, op);
    return wsh_salu_jump(wave, address);
}

static wsh_flow call(wsh_wave *wave, const wsh_op *op) {
    get_pc(wave, op);
    return branch(wave, op);
}

// Forks keep a stack in the first SGPRs, an EXEC mask and an address to an entry, and its depth in MODE.CSP.
enum { CSP_WIDTH = 3, STACK_ENTRY_DWORDS = 4 };

static unsigned stack_depth(const wsh_wave *wave) {
    return wsh_extract(wave->context.mode, WSH_MODE_CSP, CSP_WIDTH);
}

static void set_stack_depth(wsh_wave *wave, unsigned depth) {
    wsh_set_mode(wave, wsh_deposit(wave->context.mode, WSH_MODE_CSP, CSP_WIDTH, depth));
}

// The side with fewer lanes runs first, and the other waits on the stack for s_cbranch_join.
static wsh_flow fork_to(wsh_wave *wave, const wsh_op *op, uint64_t address) {
    uint64_t taking = wsh_exec(wave) & wsh_salu_pair(wave, op, 0), staying = wsh_exec(wave) & ~taking;
    if (!staying) return wsh_salu_jump(wave, address);
    if (!taking) return WSH_FLOW_NEXT;
    bool stay_first = __builtin_popcountll(staying) < __builtin_popcountll(taking);
    unsigned entry = stack_depth(wave) * STACK_ENTRY_DWORDS;
    wsh_set_pair(wave, entry, stay_first ? taking : staying);
    wsh_set_pair(wave, entry + 2, stay_first ? address : wsh_op_end(op));
    wsh_set_pair(wave, WSH_SLOT_EXEC, stay_first ? staying : taking);
    set_stack_depth(wave, stack_depth(wave) + 1);
    return wsh_salu_jump(wave, stay_first ? wsh_op_end(op) : address);
}

static wsh_flow fork_near(wsh_wave *wave, const wsh_op *op) {
    return fork_to(wave, op, wsh_salu(op)->branch_target);
}

static wsh_flow fork_far(wsh_wave *wave, const wsh_op *op) {
    return fork_to(wave, op, wsh_salu_pair(wave, op, 1));
}

static wsh_flow join(wsh_wave *wave, const wsh_op *op) {
    if (stack_depth(wave) == wsh_salu_word(wave, op, 0)) return WSH_FLOW_NEXT;
    set_stack_depth(wave, stack_depth(wave) - 1);
    unsigned entry = stack_depth(wave) * STACK_ENTRY_DWORDS;
    wsh_set_pair(wave, WSH_SLOT_EXEC, wsh_get_pair(wave, entry));
    return wsh_salu_jump(wave, wsh_get_pair(wave, entry + 2));
}

// A subvector loop runs its body for each half of EXEC that has lanes, with the other half in the
// destination.
static wsh_flow begin_subvectors(wsh_wave *wave, const wsh_op *op) {
    uint32_t *exec = &wave->scalars[WSH_SLOT_EXEC];
    if (!exec[0] && !exec[1]) return branch(wave, op);
    wsh_salu_write(wave, op, exec[0] ? exec[1] : 0);
    if (exec[0]) exec[1] = 0;
    return WSH_FLOW_NEXT;
}

static wsh_flow end_subvectors(wsh_wave *wave, const wsh_op *op) {
    uint32_t *exec = &wave->scalars[WSH_SLOT_EXEC];
    uint32_t other_half = wave->scalars[wsh_salu(op)->old_destination.slot];
    if (exec[1]) exec[0] = other_half;
    if (exec[1] || !other_half) return WSH_FLOW_NEXT;
    wsh_salu_write(wave, op, exec[0]);
    exec[0] = 0;
    exec[1] = other_half;
    return branch(wave, op);
}

static wsh_flow end(wsh_wave *wave, const wsh_op *op) {
    (void)wave, (void)op;
    return WSH_FLOW_END;
}

static wsh_flow end_if_set(wsh_wave *wave, const wsh_op *op) {
    (void)wave;
    return wsh_salu(op)->immediate & 1 ? WSH_FLOW_END : WSH_FLOW_NEXT;
}

static wsh_flow halt(wsh_wave *wave, const wsh_op *op) {
    return wsh_fault(wave, "%s halts the wave, and only a GPU's host could resume it",
                     wsh_inst_mnemonic(&op->inst));
}

static wsh_flow halt_if_set(wsh_wave *wave, const wsh_op *op) {
    return wsh_salu(op)->immediate & 1 ? halt(wave, op) : WSH_FLOW_NEXT;
}

// LLVM's AMDGPUUsage, "Trap Handler ABI": without a debugger, the handler returns at once from
// llvm.debugtrap.
enum { ABORT = 2, DEBUG_TRAP = 3 };

static unsigned trap_id(const wsh_op *op) {
    return wsh_salu(op)->immediate & (wsh_has(op->inst.target, short_trap_id) ? 0xf : 0xff);
}

static wsh_flow trap(wsh_wave *wave, const wsh_op *op) {
    if (trap_id(op) == DEBUG_TRAP) return WSH_FLOW_NEXT;
    return wsh_fault(wave, trap_id(op) == ABORT ? "the program aborted" : "there is no trap handler");
}

bool wsh_aborts(const wsh_op *op) { return op->run == trap && trap_id(op) == ABORT; }

static wsh_flow reach_padding(wsh_wave *wave, const wsh_op *op) {
    (void)op;
    return wsh_fault(wave,
                     "s_code_end pads the end of the code and must not be reached: is an s_endpgm missing?");
}

#define FORK (WSH_READS_EXEC | WSH_WRITES_EXEC | WSH_WRITES_MODE)
#define SUBVECTORS (WSH_READS_EXEC | WSH_WRITES_EXEC)

const wsh_salu_row wsh_salu_flow_rows[] = {
    {WSH_OP_s_get_pc_i64, get_pc, .effect = "the next address"},
    {WSH_OP_s_set_pc_i64, set_pc, .effect = "jump to a"},
    {WSH_OP_s_add_pc_i64, add_pc, .effect = "jump to the next address + a"},
    {WSH_OP_s_swap_pc_i64, swap_pc, .effect = "save the next address and jump to a"},
    {WSH_OP_s_call_i64, call, .effect = "save the next address and jump"},
    {WSH_OP_s_cbranch_i_fork, fork_near, "fork the lanes in a", .implicit = FORK},
    {WSH_OP_s_cbranch_g_fork, fork_far, "fork the lanes in a to b", .implicit = FORK},
    {WSH_OP_s_cbranch_join, join, "run the fork's other side unless MODE.CSP == a", .implicit = FORK},
    {WSH_OP_s_subvector_loop_begin, begin_subvectors, "keep the first half of exec that has lanes",
     .implicit = SUBVECTORS},
    {WSH_OP_s_subvector_loop_end, end_subvectors, "repeat for the high half of exec, or restore it",
     .implicit = SUBVECTORS | WSH_READS_DST},

    {WSH_OP_s_endpgm, end, .effect = "end the wave"},
    {WSH_OP_s_endpgm_saved, end, .effect = "end the wave"},
    {WSH_OP_s_endpgm_ordered_ps_done, end, .effect = "end the wave"},
    {WSH_OP_s_setkill, end_if_set, .effect = "end the wave if a & 1"},
    {WSH_OP_s_sethalt, halt_if_set, .effect = "halt if a & 1"},
    {WSH_OP_s_sendmsghalt, halt, .effect = "halt"},
    {WSH_OP_s_trap, trap, .effect = "trap"},
    {WSH_OP_s_code_end, reach_padding, .effect = "fault"},

    {0},
};
