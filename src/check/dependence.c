// How each instruction's result depends on its sources, for the check of unwritten values.
#include "check/unwritten.h"

// A truth table is the operation applied to these. For a saveexec, B is EXEC.
enum { A = 0xc, B = 0xa, NOT_LOGIC = 0 };

#define BOTH_WIDTHS(name)                                                                                    \
    case WSH_OP_##name##_b32:                                                                                \
    case WSH_OP_##name##_b64

static int truth_table(wsh_opcode_id id) {
    // clang-format off
    switch (id) {
    BOTH_WIDTHS(s_mov):                                                                       return A;
    BOTH_WIDTHS(s_not):                                                                       return ~A;
    BOTH_WIDTHS(s_and):      BOTH_WIDTHS(s_and_saveexec):                                     return A & B;
    BOTH_WIDTHS(s_or):       BOTH_WIDTHS(s_or_saveexec):                                      return A | B;
    BOTH_WIDTHS(s_xor):      BOTH_WIDTHS(s_xor_saveexec):                                     return A ^ B;
    BOTH_WIDTHS(s_nand):     BOTH_WIDTHS(s_nand_saveexec):                                    return ~(A & B);
    BOTH_WIDTHS(s_nor):      BOTH_WIDTHS(s_nor_saveexec):                                     return ~(A | B);
    BOTH_WIDTHS(s_xnor):     BOTH_WIDTHS(s_xnor_saveexec):                                    return ~(A ^ B);
    BOTH_WIDTHS(s_and_not1): BOTH_WIDTHS(s_and_not1_saveexec): BOTH_WIDTHS(s_and_not1_wrexec): return A & ~B;
    BOTH_WIDTHS(s_or_not1):  BOTH_WIDTHS(s_or_not1_saveexec):                                 return A | ~B;
                             BOTH_WIDTHS(s_and_not0_saveexec): BOTH_WIDTHS(s_and_not0_wrexec): return ~A & B;
                             BOTH_WIDTHS(s_or_not0_saveexec):                                 return ~A | B;
    default:                                                                                  return NOT_LOGIC;
    }
    // clang-format on
}

// The usual ways to make zero, or all ones, from any register.
static bool cancels_itself(const wsh_site *site) {
    static const wsh_opcode_id cancelling[] = {
        WSH_OP_s_xor_b32,    WSH_OP_s_xor_b64, WSH_OP_s_sub_co_u32, WSH_OP_s_sub_co_i32, WSH_OP_s_cmp_eq_u32,
        WSH_OP_s_cmp_lg_u32, WSH_OP_v_xor_b32, WSH_OP_v_sub_nc_u32, WSH_OP_v_sub_co_u32, WSH_OP_v_cmp_eq_u32,
    };
    wsh_range a = site->operands[WSH_SRC0], b = site->operands[WSH_SRC1];
    return a.count && b.count && a.first == b.first && WSH_SITE_IS_ONE_OF(site, cancelling);
}

static bool is_packed(wsh_type type) { return type >= WSH_U16X2 && type <= WSH_BF16X2; }

static bool takes_parts(const wsh_site *site) {
    static const wsh_opcode_id merging[] = {
        WSH_OP_s_pack_ll_b32_b16,
        WSH_OP_s_pack_lh_b32_b16,
        WSH_OP_s_pack_hl_b32_b16,
        WSH_OP_s_pack_hh_b32_b16,
        WSH_OP_v_pack_b32_f16,
        WSH_OP_v_perm_b32,
        WSH_OP_v_bfi_b32,
        WSH_OP_v_alignbit_b32,
        WSH_OP_v_alignbyte_b32,
        WSH_OP_v_and_or_b32,
        WSH_OP_v_lshl_or_b32,
        WSH_OP_v_pk_mov_b32,
        WSH_OP_v_swap_b32,
        WSH_OP_v_swap_b16,
        WSH_OP_v_swaprel_b32,
        WSH_OP_v_cvt_pk_fp8_f32,
        WSH_OP_v_cvt_pk_bf8_f32,
        WSH_OP_v_cvt_pk_u8_f32,
        WSH_OP_v_permlane16_swap_b32,
        WSH_OP_v_permlane32_swap_b32,
    };
    bool packs = is_packed(wsh_inst_operand(&site->inst, WSH_DST).type) &&
                 !is_packed(wsh_inst_operand(&site->inst, WSH_SRC0).type);
    return packs || WSH_SITE_IS_ONE_OF(site, merging);
}

static wsh_dependence dependence_of(const wsh_site *site) {
    if (cancels_itself(site)) return WSH_FROM_NOTHING;
    if (truth_table(wsh_site_opcode(site)) != NOT_LOGIC) return WSH_FROM_LOGIC;
    if (takes_parts(site)) return WSH_FROM_ALL;
    if (site->traits & WSH_IS_LANE_READ) return WSH_FROM_READ_LANE;
    if (wsh_site_opcode(site) == WSH_OP_v_writelane_b32) return WSH_FROM_WRITE_LANE;
    if (wsh_is_permute(wsh_traits_of(site->inst.variant))) return WSH_FROM_OTHER_LANES;
    if (site->traits & WSH_IS_MEMORY) return WSH_FROM_MEMORY;
    if (site->traits & WSH_IS_CROSS_LANE) return WSH_FROM_OTHER_LANES;
    switch (wsh_site_opcode(site)) {
    case WSH_OP_v_mov_b64: return WSH_FROM_COPY;
    case WSH_OP_v_cndmask_b16:
    case WSH_OP_v_cndmask_b32:
    case WSH_OP_s_cselect_b32:
    case WSH_OP_s_cselect_b64: return WSH_FROM_SELECT;
    default: return WSH_FROM_ANY;
    }
}

static void prepare(wsh_site *site) {
    site->dependence = dependence_of(site);
    site->truth_table = truth_table(wsh_site_opcode(site));
}

void wsh_unwritten_prepare(wsh_site *site) {
    prepare(site);
    for (size_t i = 0; i < WSH_COUNT(site->halves) && site->halves[i]; i++) prepare(site->halves[i]);
}
