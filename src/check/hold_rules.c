// The holds: the counters that guard sources, and the errata of gfx10 to gfx12. Each row says where it is
// known from. LLVM's facts are in SIInsertWaitcnts, GCNHazardRecognizer and AMDGPUWaitSGPRHazards, and
// Mesa's in README-ISA.md; a name in quotes is theirs.
#include "check/holds.h"
#include "isa/hwreg.h"

// A party may leave out its last members.
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

enum {
    ANY = WSH_IS_ANY,
    VALU = WSH_IS_VECTOR_ALU,
    SCALAR = WSH_IS_SALU | WSH_IS_BRANCH,
    MEMORY = WSH_IS_VMEM | WSH_IS_DS,
    COPY = WSH_IS_TO_LDS | WSH_IS_ASYNC | WSH_IS_TENSOR,
    VECTOR_USE = WSH_PORT_VECTOR_IN | WSH_PORT_VECTOR_OUT,
    SENT = WSH_PORT_VECTOR_IN | WSH_PORT_EXEC,
};

static unsigned export_target(const wsh_site *site) { return wsh_inst_field(&site->inst, WSH_FIELD_target); }

// Exports keep order within a family of targets: RDNA4 5.7.
static bool exports_position(const wsh_site *site) { return export_target(site) - 12 <= 4; }
static bool exports_parameter(const wsh_site *site) { return export_target(site) >= 32; }
static bool exports_other(const wsh_site *site) {
    return !exports_position(site) && !exports_parameter(site);
}

static bool is_buffer_or_image(const wsh_site *site) {
    return site->inst.opcode->group == WSH_GROUP_buffer || site->inst.opcode->group == WSH_GROUP_image;
}

static bool has_plain_address(const wsh_site *site) { return !is_buffer_or_image(site); }
static bool is_no_fence(const wsh_site *site) { return !wsh_trait(&site->inst, effect); }
static bool is_scratch(const wsh_site *site) { return wsh_trait(&site->inst, memory) == WSH_MEMORY_scratch; }
// A call, or a return by the calling convention.
static bool leaves_function(const wsh_site *site) {
    return wsh_trait(&site->inst, call) ||
           (wsh_trait(&site->inst, returns) && site->operands[WSH_SRC0].first == WSH_RETURN_ADDRESS_SGPR);
}
static bool stays_in_function(const wsh_site *site) { return !leaves_function(site); }
static bool is_not_v_nop(const wsh_site *site) { return wsh_site_opcode(site) != WSH_OP_v_nop; }
static bool is_no_gemm_step(const wsh_site *site) {
    return !(site->traits & WSH_IS_XDL && wsh_has(site->inst.target, overlap_hazards));
}
static bool is_permlane(const wsh_site *site) { return wsh_trait(&site->inst, permlane); }
static bool is_denorm_mode(const wsh_site *site) { return wsh_site_opcode(site) == WSH_OP_s_denorm_mode; }
static bool is_async_arrival(const wsh_site *site) { return wsh_trait(&site->inst, after_async); }
static bool is_barrier_wait(const wsh_site *site) {
    return wsh_trait(&site->inst, barrier) == WSH_BARRIER_wait;
}
static bool is_counter_wait(const wsh_site *site) { return wsh_waits_for_memory(&site->waits); }
static bool awaits_stores(const wsh_site *site) { return site->waits.counts[WSH_COUNTER_STORE] == 0; }

// An instruction whose address has been translated has read its registers: ROCm/rocm-systems issue 11864. The
// holds of xcnt cover those that the wait leaves.
static bool awaits_translation(const wsh_site *site) {
    return site->waits.counts[WSH_COUNTER_X] != WSH_NO_WAIT;
}

static bool is_load(const wsh_site *site) { return site->traits & WSH_IS_LOAD; }
static bool only_loads(const wsh_site *site) { return wsh_trait(&site->inst, access) == WSH_ACCESS_load; }
static bool only_stores(const wsh_site *site) { return wsh_trait(&site->inst, access) == WSH_ACCESS_store; }
static bool may_store(const wsh_site *site) { return wsh_trait(&site->inst, access) && !only_loads(site); }

// LLVM separates other instructions with `v_mov_b32 v1, v1`, after it has placed its waits.
static bool changes_value(const wsh_site *site) {
    return wsh_site_opcode(site) != WSH_OP_v_mov_b32 || site->inst.size != 4 ||
           !wsh_overlap(site->operands[WSH_DST], site->operands[WSH_SRC0]).count;
}

static bool signals(const wsh_site *site) {
    wsh_barrier_trait action = wsh_trait(&site->inst, barrier);
    return action == WSH_BARRIER_meet || action == WSH_BARRIER_signal || action == WSH_BARRIER_signal_first;
}

static bool asks_if_first(const wsh_site *site) {
    return wsh_trait(&site->inst, barrier) == WSH_BARRIER_signal_first;
}

static bool awaits_loads_and_lds(const wsh_site *site) {
    return site->waits.counts[WSH_COUNTER_LOAD] == 0 && site->waits.counts[WSH_COUNTER_DS] == 0;
}

// The branches that name registers run on the scalar ALU.
static bool uses_scalar_alu(const wsh_site *site) {
    return site->traits & WSH_IS_SALU || !wsh_trait(&site->inst, direct) || wsh_trait(&site->inst, call);
}

static bool has_scalar_result(const wsh_site *site) {
    return site->ports & WSH_PORT_SCALAR_OUT || wsh_inst_operand(&site->inst, WSH_DST).kind == WSH_SCALAR ||
           wsh_inst_operand(&site->inst, WSH_DST2).kind == WSH_SCALAR;
}

static bool is_float_atomic(const wsh_site *site) {
    wsh_datum_trait datum = wsh_trait(&site->inst, datum);
    return wsh_trait(&site->inst, atomic) && (datum == WSH_DATUM_f32 || datum == WSH_DATUM_f64);
}

static bool frees_vgprs(const wsh_site *site) {
    enum { MSG_DEALLOC_VGPRS = 3 };
    return wsh_site_opcode(site) == WSH_OP_s_sendmsg &&
           wsh_inst_field(&site->inst, WSH_FIELD_simm16) == MSG_DEALLOC_VGPRS;
}

// LLVM's pull request 198823. It is not known here whether a branch is taken, so each is given the benefit.
static bool drains_xcnt(const wsh_site *site) {
    return site->traits & (WSH_IS_BRANCH | WSH_IS_MESSAGE | WSH_IS_SETREG | WSH_IS_GETREG) ||
           site->is_barrier;
}

static bool reads_wave_status(const wsh_site *site) {
    unsigned id = wsh_site_hwreg(site).id;
    return id == WSH_HWREG_STATUS || id == WSH_HWREG_STATE_PRIV || id == WSH_HWREG_EXCP_FLAG_PRIV ||
           id == WSH_HWREG_EXCP_FLAG_USER;
}

// The base of scratch is forwarded as if it were these two registers.
static bool writes_sgpr(const wsh_site *site, unsigned index) {
    WSH_EACH_TOUCH (touch, site)
        if (touch->ports & WSH_PORT_OUT && wsh_overlap(touch->range, (wsh_range){index, 1}).count)
            return true;
    return false;
}

static bool reads_special(const wsh_site *site, wsh_special special) {
    for (wsh_role role = WSH_SRC0; role <= WSH_SRC2; role++) {
        wsh_operand source = wsh_inst_operand(&site->inst, role);
        if (source.kind == WSH_SPECIAL && source.index == special) return true;
    }
    return false;
}

static bool writes_s102(const wsh_site *site) { return writes_sgpr(site, 102); }
static bool writes_s103(const wsh_site *site) { return writes_sgpr(site, 103); }
static bool reads_base_low(const wsh_site *site) { return reads_special(site, WSH_FLAT_SCRATCH_BASE_LO); }
static bool reads_base_high(const wsh_site *site) { return reads_special(site, WSH_FLAT_SCRATCH_BASE_HI); }

// clang-format off
static const wsh_party
    // The first instruction  is any of          but none of    and uses the register as
    other_export           = {WSH_IS_EXPORT,     0,             SENT,                "needed by an export", exports_other},
    position_export        = {WSH_IS_EXPORT,     0,             SENT,                "needed by an export", exports_position},
    parameter_export       = {WSH_IS_EXPORT,     0,             SENT,                "needed by an export", exports_parameter},
    gds_reads              = {WSH_IS_GDS,        0,             SENT,                "needed by a GDS instruction"},
    store_sends            = {WSH_IS_VMEM,       0,             WSH_PORT_DATA,       "needed by a store"},
    vmem_may_replay        = {WSH_IS_LOAD | WSH_IS_STORE, WSH_IS_DS | WSH_IS_TENSOR, WSH_PORT_IN | WSH_PORT_EXEC, "needed to replay a memory instruction", is_no_fence},
    smem_may_replay        = {WSH_IS_SMEM,       0,             WSH_PORT_SCALAR_IN,  "needed to replay a scalar load"},
    lds_reads              = {WSH_IS_DS,         0,             WSH_PORT_VECTOR_IN,  "read by an LDS instruction"},
    flat_reads             = {WSH_IS_VMEM,       0,             WSH_PORT_VECTOR_IN,  "read by a memory instruction", has_plain_address},
    buffer_reads           = {WSH_IS_VMEM,       0,             WSH_PORT_VECTOR_IN,  "read by a memory instruction", is_buffer_or_image},
    memory_uses_vgpr       = {MEMORY,            0,             VECTOR_USE,          "used by a memory instruction"},
    memory_reads_scalar    = {MEMORY,            0,             WSH_PORT_SCALAR_IN | WSH_PORT_EXEC, "read by a memory instruction"},
    smem_reads             = {WSH_IS_SMEM,       0,             WSH_PORT_SCALAR_IN,  "read by a scalar load"},
    other_unit_reads_exec  = {ANY,               VALU,          WSH_PORT_EXEC,       "read outside the vector ALU"},
    core_writes            = {VALU,              WSH_IS_TRANS | WSH_IS_XDL, WSH_PORT_VECTOR_OUT | WSH_PORT_EXEC, "written by the vector ALU", changes_value},
    trans_writes           = {WSH_IS_TRANS,      0,             WSH_PORT_VECTOR_OUT, "written by a transcendental"},
    xdl_writes             = {WSH_IS_XDL,        0,             WSH_PORT_VECTOR_OUT, "a matrix result"},
    valu_reads_source      = {VALU,              0,             WSH_PORT_VECTOR_IN,  "read by the vector ALU", is_no_gemm_step},
    valu_uses              = {VALU,              0,             VECTOR_USE | WSH_PORT_EXEC, "used by the vector ALU"},
    trans_uses             = {WSH_IS_TRANS,      0,             VECTOR_USE,          "used by a transcendental"},
    cmpx_writes            = {WSH_IS_VALU,       0,             WSH_PORT_EXEC_OUT,   "written by v_cmpx"},
    salu_rewrites_mask     = {WSH_IS_SALU,       0,             WSH_PORT_SGPR_OUT | WSH_PORT_VCC_OUT, "used as a lane mask and rewritten by the scalar ALU"},
    valu_rewrites_mask     = {WSH_IS_VALU,       0,             WSH_PORT_SGPR_OUT,   "used as a lane mask and rewritten by the vector ALU"},
    valu_rewrites_vcc_mask = {WSH_IS_VALU,       0,             WSH_PORT_VCC_OUT,    "used as a lane mask and rewritten by the vector ALU"},
    salu_rewrites_sgpr     = {WSH_IS_SALU,       WSH_IS_MESSAGE, WSH_PORT_SGPR_OUT,  "in a pair that the vector ALU has read; it is written by the scalar ALU"},
    salu_rewrites_vcc      = {WSH_IS_SALU,       WSH_IS_MESSAGE, WSH_PORT_VCC_OUT,   "read by the vector ALU and rewritten by the scalar ALU"},
    valu_rewrites_sgpr     = {WSH_IS_VALU,       0,             WSH_PORT_SGPR_OUT,   "in a pair that the vector ALU has read; it is written there"},
    valu_rewrites_vcc      = {WSH_IS_VALU,       0,             WSH_PORT_VCC_OUT,    "read and rewritten by the vector ALU"},
    barrier_answers        = {ANY,               0,             WSH_PORT_SCALAR_OUT, "set by the barrier", asks_if_first},

    // The second instruction
    overwrites             = {ANY,               0,             WSH_PORT_OUT,        "overwritten", changes_value},
    overwrites_vgpr        = {ANY,               0,             WSH_PORT_VECTOR_OUT, "overwritten", changes_value},
    alu_or_lds_overwrites  = {ANY,               WSH_IS_VMEM | WSH_IS_SMEM, WSH_PORT_OUT, "overwritten", changes_value},
    vmem_overwrites        = {WSH_IS_VMEM,       0,             WSH_PORT_OUT,        "overwritten"},
    lds_overwrites         = {WSH_IS_DS,         0,             WSH_PORT_OUT,        "overwritten"},
    memory_uses            = {MEMORY | WSH_IS_EXPORT | WSH_IS_PARAMETER_LOAD, 0, VECTOR_USE, "used by a memory instruction"},
    memory_overwrites      = {MEMORY,            0,             WSH_PORT_VECTOR_OUT, "overwritten by a load"},
    parameter_overwrites   = {WSH_IS_PARAMETER_LOAD, 0,         WSH_PORT_VECTOR_OUT, "overwritten by a load from LDS"},
    scalar_overwrites      = {WSH_IS_SALU | WSH_IS_SMEM, 0,     WSH_PORT_RESULT,     "overwritten by a scalar instruction"},
    valu_overwrites_scalar = {WSH_IS_VALU,       0,             WSH_PORT_SCALAR_OUT, "overwritten by the vector ALU"},
    valu_reads             = {VALU,              0,             WSH_PORT_VECTOR_IN,  "read"},
    valu_reads_scalar      = {VALU,              0,             WSH_PORT_SCALAR_IN,  "read"},
    alu_reads_scalar       = {VALU | SCALAR,     0,             WSH_PORT_SCALAR_IN,  "read"},
    uses_scalar            = {ANY,               0,             WSH_PORT_SCALAR_IN | WSH_PORT_SCALAR_OUT, "used"},
    permlane_under_exec    = {WSH_IS_VALU,       0,             WSH_PORT_EXEC,       "used at once by v_permlane", is_permlane},

    // Instructions, whatever their registers
    any_instruction        = {ANY},
    valu                   = {VALU,              0,             0, "a vector ALU instruction"},
    working_valu           = {VALU,              0,             0, NULL, is_not_v_nop},
    valu_with_scalar_out   = {VALU,              0,             0, NULL, has_scalar_result},
    alu_with_scalar_out    = {VALU | WSH_IS_SALU, 0,            WSH_PORT_SCALAR_OUT},
    salu                   = {SCALAR,            0,             0, NULL, uses_scalar_alu},
    salu_reads_sgpr        = {SCALAR,            0,             WSH_PORT_SGPR_IN},
    salu_reads_vcc         = {SCALAR,            0,             WSH_PORT_VCC_IN},
    smem                   = {WSH_IS_SMEM},
    vmem                   = {WSH_IS_VMEM},
    memory                 = {MEMORY,            0,             0, "a memory instruction"},
    memory_or_export       = {MEMORY | WSH_IS_EXPORT},
    valu_or_export         = {VALU | WSH_IS_EXPORT},
    buffer_or_image        = {WSH_IS_VMEM,       0,             0, NULL, is_buffer_or_image},
    lds_access             = {WSH_IS_DS,         0,             0, "an LDS instruction"},
    vmem_access            = {WSH_IS_VMEM,       0,             0, "a vector memory instruction"},
    branch_after_lds       = {WSH_IS_BRANCH,     0,             0, "an LDS instruction and a branch", stays_in_function},
    branch_after_vmem      = {WSH_IS_BRANCH,     0,             0, "a vector memory instruction and a branch", stays_in_function},
    call_or_return         = {WSH_IS_BRANCH,     0,             0, NULL, leaves_function},
    lds_load               = {WSH_IS_DS,         WSH_IS_GDS,    0, "a load from LDS", only_loads},
    lds_store              = {WSH_IS_DS,         WSH_IS_GDS,    0, NULL, only_stores},
    any_lds_write          = {WSH_IS_DS | WSH_IS_FLAT, 0,       0, NULL, may_store},
    copy_into_lds          = {COPY,              0,             0, "a copy into LDS", is_load},
    first_copy             = {COPY,              0,             0, "the first copy into LDS", is_load},
    barrier                = {ANY,               0,             0, NULL, signals},
    barrier_after_store    = {ANY,               0,             0, "a store to LDS that is in flight at a barrier", signals},
    barrier_after_load     = {ANY,               0,             0, "a load from LDS that is in flight at a barrier", signals},
    xcnt_drain             = {ANY,               0,             0, NULL, drains_xcnt},
    xcnt_wait              = {ANY,               0,             0, NULL, awaits_translation},
    counter_wait           = {ANY,               0,             0, NULL, is_counter_wait},
    full_wait              = {ANY,               0,             0, NULL, awaits_loads_and_lds},
    store_wait             = {ANY,               0,             0, NULL, awaits_stores},
    barrier_wait           = {ANY,               0,             0, NULL, is_barrier_wait},
    scratch_store          = {WSH_IS_STORE,      0,             0, "a store to scratch", is_scratch},
    deallocation           = {WSH_IS_MESSAGE,    0,             0, "the message that frees VGPRs and scratch", frees_vgprs},
    float_atomic           = {WSH_IS_VMEM,       0,             0, "a float atomic", is_float_atomic},
    denorm_mode            = {ANY,               0,             0, "s_denorm_mode", is_denorm_mode},
    status_read            = {WSH_IS_GETREG,     0,             0, "a read of the wave's status", reads_wave_status},
    async_arrival          = {WSH_IS_DS,         0,             0, "an asynchronous arrival at a barrier", is_async_arrival},
    s102_write             = {VALU | WSH_IS_SALU, 0,            0, "a write to s102", writes_s102},
    s103_write             = {VALU | WSH_IS_SALU, 0,            0, "a write to s103", writes_s103},
    base_low_read          = {VALU | WSH_IS_SALU, 0,            0, "a read of src_flat_scratch_base_lo", reads_base_low},
    base_high_read         = {VALU | WSH_IS_SALU, 0,            0, "a read of src_flat_scratch_base_hi", reads_base_high};

#define HOLD(feature, rule, ...) &(const wsh_hold){WSH_HAS_##feature, WSH_RULE_##rule, __VA_ARGS__}
#define IN_ORDER(name) .counter = WSH_COUNTER_##name, .in_order = true
#define ANY_ORDER(name) .counter = WSH_COUNTER_##name

// AMD's GEMM generator takes 32 cycles in place of the wait for a load's address (ROCm/rocm-libraries 10658), and
// shipped kernels do the same for stores.
#define UNLESS_DISTANT .parent = &last_in_flight, .distance = 32, .distant_rule = WSH_RULE_expert_gap

// The rows that others name.
static const wsh_hold
    last_six_valus   = {WSH_HAS_trans_use_hazard,    .first = &valu, .depth = 6},
    last_in_flight   = {WSH_HAS_expert_scheduling,   .first = &any_instruction, .depth = UINT8_MAX},
    last_32          = {WSH_HAS_expert_scheduling,   .first = &any_instruction, .depth = 32},
    last_three       = {WSH_HAS_denorm_mode_hazard,  .first = &any_instruction, .depth = 3},
    last_ten_results = {WSH_HAS_scratch_base_hazard, .first = &alu_with_scalar_out, .depth = 10},
    last_lds         = {WSH_HAS_rdna1_hazards,       .first = &lds_access,  .ended_by = {&memory, &store_wait, &call_or_return}, .outlasts_memory = true},
    last_vmem        = {WSH_HAS_rdna1_hazards,       .first = &vmem_access, .ended_by = {&memory, &store_wait, &call_or_return}, .outlasts_memory = true},
    pending_stores   = {WSH_ON_ALL,                  .first = &lds_store, .condition = WSH_WITHOUT_WAVE},
    pending_loads    = {WSH_ON_ALL,                  .first = &lds_load,  .condition = WSH_WITHOUT_WAVE},
    // LLVM and Mesa, "LdsDirectVALUHazard".
    parameter_after_valu = {WSH_HAS_parameter_loads, WSH_RULE_parameter_load, &valu_uses, &parameter_overwrites, WSH_WITHOUT_WAVE,
                            IN_ORDER(VA_VDST), .ended_by = {&memory_or_export}};

const wsh_hold *const wsh_holds[] = {
    // Exports and GDS read their VGPRs and EXEC late: Vega 4.4, RDNA4 5.7.1.5. So do gfx6's stores, says LLVM.
    HOLD(export_counter, expcnt, &other_export,     &overwrites, IN_ORDER(EXP)),
    HOLD(export_counter, expcnt, &position_export,  &overwrites, IN_ORDER(EXP)),
    HOLD(export_counter, expcnt, &parameter_export, &overwrites, IN_ORDER(EXP)),
    HOLD(export_counter, expcnt, &gds_reads,        &overwrites, IN_ORDER(EXP)),
    HOLD(late_store_data, expcnt, &store_sends,     &overwrites, IN_ORDER(EXP)),

    // An instruction is replayed if its address fails to translate: CDNA5 5.7, and LLVM.
    HOLD(replay_counter, xcnt, &vmem_may_replay, &alu_or_lds_overwrites, WSH_IN_REPLAY_MODE, IN_ORDER(X),
         .ended_by = {&smem, &xcnt_drain}, .stalled = &vmem_overwrites),
    HOLD(replay_counter, xcnt, &smem_may_replay, &overwrites, WSH_IN_REPLAY_MODE, ANY_ORDER(X),
         .ended_by = {&vmem, &xcnt_drain}),

    // In expert mode nothing orders memory instructions and the vector ALU, or one pipe and another: LLVM.
    HOLD(expert_scheduling, expert_mode, &lds_reads,    &overwrites_vgpr, WSH_IN_EXPERT_MODE, IN_ORDER(VM_VSRC), .stalled = &lds_overwrites),
    HOLD(expert_scheduling, expert_mode, &flat_reads,   &overwrites_vgpr, WSH_IN_EXPERT_MODE, IN_ORDER(VM_VSRC), .stalled = &vmem_overwrites, .ended_by = {&xcnt_wait}),
    HOLD(expert_scheduling, expert_mode, &buffer_reads, &overwrites_vgpr, WSH_IN_EXPERT_MODE, IN_ORDER(VM_VSRC), .stalled = &vmem_overwrites, .ended_by = {&xcnt_wait}),
    &last_in_flight,
    HOLD(expert_scheduling, expert_mode, &core_writes,  &memory_uses,     WSH_IN_EXPERT_MODE, IN_ORDER(VA_VDST), UNLESS_DISTANT),
    HOLD(expert_scheduling, expert_mode, &trans_writes, &memory_uses,     WSH_IN_EXPERT_MODE, IN_ORDER(VA_VDST), UNLESS_DISTANT),
    HOLD(expert_scheduling, expert_mode, &xdl_writes,   &memory_uses,     WSH_IN_EXPERT_MODE, IN_ORDER(VA_VDST), UNLESS_DISTANT),
    // LLVM has this since its pull request 201619. gfx1250's WMMA is left out: every GEMM that AMD ships reloads its factors so.
    &last_32,
    HOLD(expert_scheduling, expert_overwrite, &valu_reads_source, &memory_overwrites, WSH_IN_EXPERT_MODE, IN_ORDER(VA_VDST), .parent = &last_32),

    // What can be said of LDS without addresses; a run has races.c. Until a wave's first copy lands, LDS has nothing
    // for it to read, unless it has stored there or has met other waves at a barrier.
    &(const wsh_hold){WSH_ON_ALL, WSH_RULE_wait, &first_copy, &lds_load, WSH_FIRST_WITHOUT_WAVE, .ended_by = {&any_lds_write, &barrier}},
    &pending_stores,
    &pending_loads,
    &(const wsh_hold){WSH_ON_ALL, WSH_RULE_lds_order, &barrier_after_store, &lds_load, WSH_WITHOUT_WAVE,
                      .ended_by = {&barrier}, .taken_from = &pending_stores},
    &(const wsh_hold){WSH_ON_ALL, WSH_RULE_lds_order, &barrier_after_load, &copy_into_lds, WSH_WITHOUT_WAVE,
                      .ended_by = {&barrier}, .taken_from = &pending_loads},

    // The message frees scratch too: RDNA4's table of messages, and LLVM.
    HOLD(message_returns, dealloc_scratch, &scratch_store, &deallocation, ANY_ORDER(STORE)),

    // s_barrier_signal_isfirst sets SCC as a message returns: LLVM.
    HOLD(split_wait_counters, wait, &barrier_answers, &uses_scalar, ANY_ORDER(KM), .ended_by = {&barrier_wait}),

    // gfx10.1. LLVM and Mesa: "VMEMtoScalarWriteHazard", "SMEMtoVectorWriteHazard", "VcmpxExecWARHazard" and
    // "LdsBranchVmemWARHazard".
    HOLD(rdna1_hazards, vmem_sgpr, &memory_reads_scalar, &scalar_overwrites, ANY_ORDER(VM_VSRC), .ended_by = {&valu, &full_wait}),
    HOLD(rdna1_hazards, smem_sgpr, &smem_reads, &valu_overwrites_scalar, .ended_by = {&salu},
         .fix = "a scalar ALU instruction between them, such as `s_mov_b32 null, 0`"),
    HOLD(rdna1_hazards, cmpx_exec, &other_unit_reads_exec, &valu_overwrites_scalar, ANY_ORDER(SA_SDST), .ended_by = {&valu_with_scalar_out}),
    &last_lds,
    &last_vmem,
    HOLD(rdna1_hazards, lds_branch_vmem, &branch_after_lds,  &vmem_access, ANY_ORDER(STORE), .ended_by = {&memory, &call_or_return}, .taken_from = &last_lds),
    HOLD(rdna1_hazards, lds_branch_vmem, &branch_after_vmem, &lds_access,  ANY_ORDER(STORE), .ended_by = {&memory, &call_or_return}, .taken_from = &last_vmem),

    // gfx10. LLVM: "FPAtomicToDenormModeHazard".
    &last_three,
    HOLD(denorm_mode_hazard, denorm_mode, &float_atomic, &denorm_mode, .ended_by = {&valu, &counter_wait}, .parent = &last_three,
         .fix = "three wait states between them: `s_nop 2`"),

    // LLVM and Mesa: "VcmpxPermlaneHazard". They take v_nop for no cure, but the manuals from RDNA3 on name it as one.
    HOLD(rdna1_hazards, cmpx_permlane, &cmpx_writes, &permlane_under_exec, .ended_by = {&working_valu},
         .fix = "a vector ALU instruction other than v_nop between them, such as `v_mov_b32 v0, v0`"),
    HOLD(permlane_hazard, cmpx_permlane, &cmpx_writes, &permlane_under_exec, .ended_by = {&valu},
         .fix = "a vector ALU instruction between them, such as `v_mov_b32 v0, v0`"),

    // gfx11. LLVM and Mesa: "VALUTransUseHazard", "VALUMaskWriteHazard" and "LdsDirectVMEMHazard".
    &last_six_valus,
    HOLD(trans_use_hazard, trans_use, &trans_writes, &valu_reads, ANY_ORDER(VA_VDST), .depth = 2,
         .ended_by = {&memory_or_export}, .parent = &last_six_valus),
    HOLD(mask_write_hazard, mask_write, &salu_rewrites_mask,     &alu_reads_scalar,  WSH_ONCE_USED_AS_MASK, ANY_ORDER(SA_SDST)),
    HOLD(mask_write_hazard, mask_write, &valu_rewrites_mask,     &valu_reads_scalar, WSH_ONCE_USED_AS_MASK, ANY_ORDER(VA_SDST)),
    HOLD(mask_write_hazard, mask_write, &valu_rewrites_vcc_mask, &valu_reads_scalar, WSH_ONCE_USED_AS_MASK, ANY_ORDER(VA_VCC)),
    &parameter_after_valu,
    HOLD(parameter_loads, parameter_load, &trans_uses, &parameter_overwrites, WSH_WITHOUT_WAVE, ANY_ORDER(VA_VDST),
         .ended_by = {&memory_or_export}, .parent = &parameter_after_valu),
    HOLD(parameter_loads, parameter_load, &memory_uses_vgpr, &parameter_overwrites, WSH_WITHOUT_WAVE, ANY_ORDER(VM_VSRC),
         .ended_by = {&valu_or_export, &full_wait}),

    // gfx12: RDNA4 5.7. The instructions that end these without a wait are LLVM's.
    HOLD(sgpr_read_hazard, sgpr_wait, &salu_rewrites_sgpr, &alu_reads_scalar, WSH_ONCE_READ_BY_VALU, ANY_ORDER(SA_SDST),
         .ended_by = {&smem, &buffer_or_image}),
    HOLD(sgpr_read_hazard, sgpr_wait, &salu_rewrites_vcc, &alu_reads_scalar, WSH_ONCE_READ_BY_VALU, ANY_ORDER(SA_SDST),
         .ended_by = {&smem, &buffer_or_image, &valu_rewrites_vcc}),
    HOLD(sgpr_read_hazard, sgpr_wait, &valu_rewrites_sgpr, &valu_reads_scalar, WSH_ONCE_READ_BY_VALU, ANY_ORDER(VA_SDST),
         .ended_by = {&smem, &buffer_or_image, &salu_reads_sgpr}),
    HOLD(sgpr_read_hazard, sgpr_wait, &valu_rewrites_vcc, &valu_reads_scalar, WSH_ONCE_READ_BY_VALU, ANY_ORDER(VA_VCC),
         .ended_by = {&smem, &buffer_or_image, &salu_reads_vcc, &salu_rewrites_vcc}),

    // gfx1250: CDNA5 5.7.2 for the status, and LLVM for the others.
    HOLD(status_read_hazard, status_read, &valu, &status_read, ANY_ORDER(VA_VDST), .fix = "`s_wait_alu 0` between them"),
    HOLD(async_arrival_hazard, async_arrival, &memory, &async_arrival, ANY_ORDER(VM_VSRC)),
    HOLD(async_arrival_hazard, async_arrival, &async_arrival, &memory, ANY_ORDER(VM_VSRC)),
    &last_ten_results,
    HOLD(scratch_base_hazard, scratch_base, &s102_write, &base_low_read, ANY_ORDER(SA_SDST), .parent = &last_ten_results,
         .fix = "`s_wait_alu depctr_sa_sdst(0) depctr_va_sdst(0)` between them"),
    HOLD(scratch_base_hazard, scratch_base, &s103_write, &base_high_read, ANY_ORDER(SA_SDST), .parent = &last_ten_results,
         .fix = "`s_wait_alu depctr_sa_sdst(0) depctr_va_sdst(0)` between them"),
    NULL,
};
// clang-format on
