// Sorting instructions into the kinds that the manuals' rules and the statistics speak of.
#include "debug/site.h"

#include <wavesh/matrix.h>

// clang-format off
static const wsh_opcode_id branches[] = {
    WSH_OP_s_branch, WSH_OP_s_cbranch_scc0, WSH_OP_s_cbranch_scc1, WSH_OP_s_cbranch_vccz, WSH_OP_s_cbranch_vccnz,
    WSH_OP_s_cbranch_execz, WSH_OP_s_cbranch_execnz, WSH_OP_s_set_pc_i64, WSH_OP_s_add_pc_i64,
    WSH_OP_s_swap_pc_i64, WSH_OP_s_call_i64};

static const wsh_opcode_id calls[] = {WSH_OP_s_swap_pc_i64, WSH_OP_s_call_i64};

// With all of SOPP that is no branch.
static const wsh_opcode_id controls[] = {
    WSH_OP_s_waitcnt_vmcnt, WSH_OP_s_waitcnt_vscnt, WSH_OP_s_waitcnt_lgkmcnt, WSH_OP_s_waitcnt_expcnt,
    WSH_OP_s_barrier_init, WSH_OP_s_barrier_join, WSH_OP_s_barrier_signal, WSH_OP_s_barrier_signal_isfirst};

static const wsh_opcode_id messages[] = {
    WSH_OP_s_sendmsg_rtn_b32, WSH_OP_s_sendmsg_rtn_b64, WSH_OP_s_get_barrier_state};

static const wsh_opcode_id setregs[] = {WSH_OP_s_setreg_b32, WSH_OP_s_setreg_imm32_b32};
static const wsh_opcode_id getregs[] = {WSH_OP_s_getreg_b32};

static const wsh_opcode_id relative_moves[] = {
    WSH_OP_s_movrels_b32, WSH_OP_s_movrels_b64, WSH_OP_s_movreld_b32, WSH_OP_s_movreld_b64, WSH_OP_s_movrelsd_2_b32,
    WSH_OP_v_movrels_b32, WSH_OP_v_movreld_b32, WSH_OP_v_movrelsd_b32, WSH_OP_v_movrelsd_2_b32,
    WSH_OP_v_swaprel_b32};

// With the loads into LDS.
static const wsh_opcode_id early_m0_readers[] = {
    WSH_OP_s_sendmsg, WSH_OP_s_sendmsghalt, WSH_OP_s_ttracedata, WSH_OP_ds_load_addtid_b32,
    WSH_OP_ds_store_addtid_b32, WSH_OP_s_movrels_b32, WSH_OP_s_movrels_b64, WSH_OP_s_movreld_b32,
    WSH_OP_s_movreld_b64};

// With the loads whose `lds` bit is set.
static const wsh_opcode_id loads_to_lds[] = {
    WSH_OP_global_load_lds_ubyte, WSH_OP_global_load_lds_sbyte, WSH_OP_global_load_lds_ushort,
    WSH_OP_global_load_lds_sshort, WSH_OP_global_load_lds_dword, WSH_OP_global_load_lds_dwordx3,
    WSH_OP_global_load_lds_dwordx4, WSH_OP_scratch_load_lds_ubyte, WSH_OP_scratch_load_lds_sbyte,
    WSH_OP_scratch_load_lds_ushort, WSH_OP_scratch_load_lds_sshort, WSH_OP_scratch_load_lds_dword};

static const wsh_opcode_id async_loads[] = {
    WSH_OP_global_load_async_to_lds_b8, WSH_OP_global_load_async_to_lds_b32, WSH_OP_global_load_async_to_lds_b64,
    WSH_OP_global_load_async_to_lds_b128, WSH_OP_cluster_load_async_to_lds_b8, WSH_OP_cluster_load_async_to_lds_b32,
    WSH_OP_cluster_load_async_to_lds_b64, WSH_OP_cluster_load_async_to_lds_b128};

static const wsh_opcode_id dots[] = {
    WSH_OP_v_dot2_f32_f16, WSH_OP_v_dot2_f32_bf16, WSH_OP_v_dot2_i32_i16, WSH_OP_v_dot2_u32_u16,
    WSH_OP_v_dot4_i32_i8, WSH_OP_v_dot4_u32_u8, WSH_OP_v_dot8_i32_i4, WSH_OP_v_dot8_u32_u4,
    WSH_OP_v_dot2acc_f32_f16, WSH_OP_v_dot2c_f32_bf16, WSH_OP_v_dot2c_i32_i16, WSH_OP_v_dot4c_i32_i8,
    WSH_OP_v_dot8c_i32_i4};

// Of the targets that have a rule for them.
static const wsh_opcode_id transcendentals[] = {
    WSH_OP_v_exp_f32,  WSH_OP_v_exp_f16,  WSH_OP_v_exp_bf16,  WSH_OP_v_exp_legacy_f32,
    WSH_OP_v_log_f32,  WSH_OP_v_log_f16,  WSH_OP_v_log_bf16,  WSH_OP_v_log_legacy_f32,
    WSH_OP_v_rcp_f32,  WSH_OP_v_rcp_f16,  WSH_OP_v_rcp_bf16,  WSH_OP_v_rcp_f64, WSH_OP_v_rcp_iflag_f32,
    WSH_OP_v_rsq_f32,  WSH_OP_v_rsq_f16,  WSH_OP_v_rsq_bf16,  WSH_OP_v_rsq_f64,
    WSH_OP_v_sqrt_f32, WSH_OP_v_sqrt_f16, WSH_OP_v_sqrt_bf16, WSH_OP_v_sqrt_f64,
    WSH_OP_v_sin_f32,  WSH_OP_v_sin_f16,  WSH_OP_v_sin_bf16,
    WSH_OP_v_cos_f32,  WSH_OP_v_cos_f16,  WSH_OP_v_cos_bf16,
    WSH_OP_v_tanh_f32, WSH_OP_v_tanh_f16, WSH_OP_v_tanh_bf16};

static const wsh_opcode_id lane_reads[] = {WSH_OP_v_readlane_b32, WSH_OP_v_readfirstlane_b32};
static const wsh_opcode_id lane_selects[] = {WSH_OP_v_readlane_b32, WSH_OP_v_writelane_b32};
static const wsh_opcode_id lane_swaps[] = {WSH_OP_v_permlane16_swap_b32, WSH_OP_v_permlane32_swap_b32};

// With DPP, the matrix instructions and the three lists above.
static const wsh_opcode_id lane_crossers[] = {
    WSH_OP_v_permlane16_b32, WSH_OP_v_permlanex16_b32, WSH_OP_v_permlane16_var_b32, WSH_OP_v_permlanex16_var_b32,
    WSH_OP_v_permlane64_b32, WSH_OP_v_permlane_bcast_b32, WSH_OP_v_permlane_up_b32, WSH_OP_v_permlane_down_b32,
    WSH_OP_v_permlane_xor_b32, WSH_OP_ds_swizzle_b32, WSH_OP_ds_permute_b32, WSH_OP_ds_bpermute_b32,
    WSH_OP_ds_bpermute_fi_b32, WSH_OP_ds_read_b64_tr_b4, WSH_OP_ds_read_b96_tr_b6, WSH_OP_ds_read_b64_tr_b8,
    WSH_OP_ds_read_b64_tr_b16, WSH_OP_ds_load_tr4_b64, WSH_OP_ds_load_tr6_b96, WSH_OP_ds_load_tr8_b64,
    WSH_OP_ds_load_tr16_b128};

static const wsh_opcode_id div_fmas[] = {WSH_OP_v_div_fmas_f32, WSH_OP_v_div_fmas_f64};
static const wsh_opcode_id acc_reads[] = {WSH_OP_v_accvgpr_read_b32};
static const wsh_opcode_id acc_writes[] = {WSH_OP_v_accvgpr_write_b32};

#define LIST(ids) ids, WSH_COUNT(ids)

static const struct {
    const wsh_opcode_id *ids;
    size_t count;
    uint32_t traits;
} listed[] = {
    {LIST(calls),            WSH_IS_CALL},
    {LIST(messages),         WSH_IS_MESSAGE},
    {LIST(setregs),          WSH_IS_SETREG},
    {LIST(getregs),          WSH_IS_GETREG},
    {LIST(relative_moves),   WSH_IS_RELATIVE},
    {LIST(early_m0_readers), WSH_IS_EARLY_M0},
    {LIST(loads_to_lds),     WSH_IS_TO_LDS | WSH_IS_EARLY_M0},
    {LIST(async_loads),      WSH_IS_ASYNC},
    {LIST(dots),             WSH_IS_DOT},
    {LIST(transcendentals),  WSH_IS_TRANS},
    {LIST(lane_reads),       WSH_IS_CROSS_LANE | WSH_IS_LANE_READ},
    {LIST(lane_selects),     WSH_IS_CROSS_LANE | WSH_IS_LANE_SELECT},
    {LIST(lane_swaps),       WSH_IS_CROSS_LANE | WSH_IS_LANE_SWAP},
    {LIST(lane_crossers),    WSH_IS_CROSS_LANE},
    {LIST(div_fmas),         WSH_IS_DIV_FMAS},
    {LIST(acc_reads),        WSH_IS_ACC_READ},
    {LIST(acc_writes),       WSH_IS_ACC_WRITE},
};
// clang-format on

bool wsh_site_is_one_of(const wsh_site *site, const wsh_opcode_id *ids, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (ids[i] == wsh_site_opcode(site)) return true;
    return false;
}

static wsh_class class_of(const wsh_site *site) {
    switch (site->inst.opcode->group) {
    case WSH_GROUP_salu:
        if (WSH_SITE_IS_ONE_OF(site, branches)) return WSH_CLASS_BRANCH;
        if (WSH_SITE_IS_ONE_OF(site, controls)) return WSH_CLASS_CONTROL;
        return strcmp(wsh_inst_format(&site->inst), "SOPP") == 0 ? WSH_CLASS_CONTROL : WSH_CLASS_SALU;
    case WSH_GROUP_valu:
    case WSH_GROUP_dual: return WSH_CLASS_VALU;
    case WSH_GROUP_matrix: return WSH_CLASS_MATRIX;
    case WSH_GROUP_smem: return WSH_CLASS_SMEM;
    case WSH_GROUP_ds: return WSH_CLASS_LDS;
    default: return WSH_CLASS_VMEM;
    }
}

static uint32_t valu_traits(const wsh_op *op) {
    enum { SDWA_DWORD = 6 };
    const wsh_inst *inst = &op->inst;
    uint32_t traits = WSH_IS_VALU;
    if (wsh_inst_has_field(inst, WSH_FIELD_dpp_ctrl) || wsh_inst_has_field(inst, WSH_FIELD_lane_sel))
        traits |= WSH_IS_DPP | WSH_IS_CROSS_LANE;
    bool selects =
        wsh_inst_has_field(inst, WSH_FIELD_dst_sel) && wsh_inst_field(inst, WSH_FIELD_dst_sel) != SDWA_DWORD;
    return traits | (selects || op->operands[WSH_DST].high ? WSH_IS_SHIFTED : 0);
}

static uint32_t vmem_traits(const wsh_op *op) {
    uint32_t traits = WSH_IS_VMEM;
    if (op->inst.opcode->group == WSH_GROUP_flat) traits |= WSH_IS_FLAT;
    if (wsh_inst_field(&op->inst, WSH_FIELD_lds)) traits |= WSH_IS_TO_LDS | WSH_IS_EARLY_M0;
    // Fetching an offset from a register gives the data time to be read.
    if (op->operands[WSH_DATA0].dwords > 2 && op->operands[WSH_SOFFSET].kind != WSH_SCALAR)
        traits |= WSH_IS_WIDE_STORE;
    return traits;
}

// AMD has published no timings for gfx1250. These are the two classes that LLVM sorts its WMMA into.
static unsigned assumed_passes(const wsh_site *site, const wsh_matrix_info *info) {
    static const wsh_opcode_id on_integers[] = {WSH_OP_v_wmma_i32_16x16x64_iu8,
                                                WSH_OP_v_swmmac_i32_16x16x128_iu8};
    static const wsh_opcode_id on_any_format[] = {WSH_OP_v_wmma_f32_16x16x128_f8f6f4,
                                                  WSH_OP_v_wmma_scale_f32_16x16x128_f8f6f4,
                                                  WSH_OP_v_wmma_scale16_f32_16x16x128_f8f6f4};
    bool has_bytes = info->operands[WSH_MATRIX_A].bits == 8 || info->operands[WSH_MATRIX_B].bits == 8;
    return WSH_SITE_IS_ONE_OF(site, on_integers) || (WSH_SITE_IS_ONE_OF(site, on_any_format) && has_bytes)
               ? 16
               : 8;
}

static void classify_matrix(wsh_site *site) {
    wsh_matrix_info info;
    if (wsh_matrix_describe(&site->inst, &info, NULL) != WSH_OK) return;
    const char *type = info.operands[WSH_MATRIX_A].type;
    bool on_valu = strcmp(type, "f32") == 0 && wsh_has(site->inst.target, f32_matrix_on_valu);
    site->traits |= strcmp(type, "f64") == 0 ? WSH_IS_DGEMM : on_valu ? WSH_IS_SGEMM : WSH_IS_XDL;
    site->traits |= WSH_IS_CROSS_LANE | (info.sparse ? WSH_IS_SPARSE : 0);
    site->passes = info.cycles ? info.cycles / 4 : assumed_passes(site, &info);
    // The rules for the small f64 shape are the same on gfx950, where it is slower.
    if (site->traits & WSH_IS_DGEMM && info.m == 4) site->passes = 4;
}

void wsh_site_classify(wsh_site *site, const wsh_op *op) {
    for (size_t i = 0; i < WSH_COUNT(listed); i++)
        if (wsh_site_is_one_of(site, listed[i].ids, listed[i].count)) site->traits |= listed[i].traits;
    site->instruction_class = class_of(site);
    switch (site->instruction_class) {
    case WSH_CLASS_VALU: site->traits |= valu_traits(op); break;
    case WSH_CLASS_MATRIX: classify_matrix(site); break;
    case WSH_CLASS_SALU: site->traits |= WSH_IS_SALU; break;
    case WSH_CLASS_SMEM: site->traits |= WSH_IS_SMEM; break;
    case WSH_CLASS_VMEM: site->traits |= vmem_traits(op); break;
    case WSH_CLASS_LDS: site->traits |= WSH_IS_DS; break;
    default: break;
    }
}
