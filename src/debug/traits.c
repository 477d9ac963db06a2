// Sorting instructions into the kinds that the manuals' rules and the statistics speak of.
#include "debug/site.h"

#include "emu/families.h"

#include <wavesh/matrix.h>

// clang-format off
static const wsh_opcode_id branches[] = {
    WSH_OP_s_branch, WSH_OP_s_cbranch_scc0, WSH_OP_s_cbranch_scc1, WSH_OP_s_cbranch_vccz, WSH_OP_s_cbranch_vccnz,
    WSH_OP_s_cbranch_execz, WSH_OP_s_cbranch_execnz, WSH_OP_s_set_pc_i64, WSH_OP_s_add_pc_i64,
    WSH_OP_s_swap_pc_i64, WSH_OP_s_call_i64};

static const wsh_opcode_id calls[] = {WSH_OP_s_swap_pc_i64, WSH_OP_s_call_i64};

// With the barriers, and all of SOPP that is no branch.
static const wsh_opcode_id controls[] = {
    WSH_OP_s_waitcnt_vmcnt, WSH_OP_s_waitcnt_vscnt, WSH_OP_s_waitcnt_lgkmcnt, WSH_OP_s_waitcnt_expcnt};

static const wsh_opcode_id messages[] = {
    WSH_OP_s_sendmsg_rtn_b32, WSH_OP_s_sendmsg_rtn_b64, WSH_OP_s_get_barrier_state};

static const wsh_opcode_id setregs[] = {WSH_OP_s_setreg_b32, WSH_OP_s_setreg_imm32_b32};
static const wsh_opcode_id getregs[] = {WSH_OP_s_getreg_b32};

// With the block loads and stores.
static const wsh_opcode_id relative_moves[] = {
    WSH_OP_s_movrels_b32, WSH_OP_s_movrels_b64, WSH_OP_s_movreld_b32, WSH_OP_s_movreld_b64, WSH_OP_s_movrelsd_2_b32,
    WSH_OP_v_movrels_b32, WSH_OP_v_movreld_b32, WSH_OP_v_movrelsd_b32, WSH_OP_v_movrelsd_2_b32,
    WSH_OP_v_swaprel_b32};

// With the copies between memory and LDS.
static const wsh_opcode_id early_m0_readers[] = {
    WSH_OP_s_sendmsg, WSH_OP_s_sendmsghalt, WSH_OP_s_ttracedata, WSH_OP_ds_load_addtid_b32,
    WSH_OP_ds_store_addtid_b32, WSH_OP_s_movrels_b32, WSH_OP_s_movrels_b64, WSH_OP_s_movreld_b32,
    WSH_OP_s_movreld_b64};

// With the asynchronous loads, behind which it keeps its place: CDNA5 10.8.
static const wsh_opcode_id async_arrivals[] = {WSH_OP_ds_atomic_async_barrier_arrive_b64};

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

// With DPP, the matrix instructions, the permutes through LDS, the transposed loads and the three lists above.
static const wsh_opcode_id lane_crossers[] = {
    WSH_OP_v_permlane16_b32, WSH_OP_v_permlanex16_b32, WSH_OP_v_permlane16_var_b32, WSH_OP_v_permlanex16_var_b32,
    WSH_OP_v_permlane64_b32, WSH_OP_v_permlane_bcast_b32, WSH_OP_v_permlane_up_b32, WSH_OP_v_permlane_down_b32,
    WSH_OP_v_permlane_xor_b32};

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
    {LIST(async_arrivals),   WSH_IS_ASYNC},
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
        if (wsh_is_barrier(site->action) && site->action != WSH_DO_BARRIER_STATE) return WSH_CLASS_CONTROL;
        return strcmp(wsh_inst_format(&site->inst), "SOPP") == 0 ? WSH_CLASS_CONTROL : WSH_CLASS_SALU;
    case WSH_GROUP_valu:
    case WSH_GROUP_dual: return WSH_CLASS_VALU;
    case WSH_GROUP_matrix: return WSH_CLASS_MATRIX;
    case WSH_GROUP_smem: return WSH_CLASS_SMEM;
    case WSH_GROUP_ds: return WSH_CLASS_LDS;
    default: return WSH_CLASS_VMEM;
    }
}

// CDNA3 4.5: SDWA or op_sel changes where in its register the result goes. In VOP3, bit 3 of op_sel is the
// destination's, and so is bit 2 where there is no half of a third source for it to pick.
static bool shifts_result(const wsh_op *op) {
    enum { SDWA_DWORD = 6 };
    const wsh_inst *inst = &op->inst;
    if (wsh_inst_has_field(inst, WSH_FIELD_dst_sel))
        return wsh_inst_field(inst, WSH_FIELD_dst_sel) != SDWA_DWORD;
    if (wsh_inst_has_field(inst, WSH_FIELD_op_sel_hi)) return false;
    return wsh_inst_field(inst, WSH_FIELD_op_sel) >>
           (wsh_type_bits(op->operands[WSH_SRC2].type) == 16 ? 3 : 2);
}

static uint32_t valu_traits(const wsh_op *op) {
    uint32_t traits = WSH_IS_VALU | (shifts_result(op) ? WSH_IS_SHIFTED : 0);
    if (wsh_inst_has_field(&op->inst, WSH_FIELD_dpp_ctrl) ||
        wsh_inst_has_field(&op->inst, WSH_FIELD_lane_sel))
        traits |= WSH_IS_DPP | WSH_IS_CROSS_LANE;
    return traits;
}

static uint32_t action_traits(const wsh_site *site, const wsh_op *op) {
    bool is_async = op->operands[WSH_DATA1].kind != WSH_ABSENT; // of a copy: then that holds its LDS address
    switch (site->action) {
    case WSH_DO_LOAD_TO_LDS: return is_async ? WSH_IS_ASYNC : WSH_IS_TO_LDS | WSH_IS_EARLY_M0;
    case WSH_DO_STORE_FROM_LDS: return is_async ? 0 : WSH_IS_TO_LDS | WSH_IS_EARLY_M0;
    case WSH_DO_LOAD_BLOCK:
    case WSH_DO_STORE_BLOCK: return WSH_IS_RELATIVE;
    case WSH_DO_LOAD_TRANSPOSED: return WSH_IS_CROSS_LANE;
    default: return wsh_is_permute(site->action) ? WSH_IS_CROSS_LANE : 0;
    }
}

static uint32_t vmem_traits(const wsh_op *op) {
    uint32_t traits = WSH_IS_VMEM;
    if (op->inst.opcode->group == WSH_GROUP_flat) traits |= WSH_IS_FLAT;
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
    bool is_slow =
        WSH_SITE_IS_ONE_OF(site, on_integers) || (WSH_SITE_IS_ONE_OF(site, on_any_format) && has_bytes);
    return is_slow ? 16 : 8;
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
    if (op->family == &wsh_memory_family) site->action = wsh_as_memory_op(op)->action;
    site->traits |= action_traits(site, op);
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
