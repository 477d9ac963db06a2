// The dependences that the hardware does not check, and the wait states that software must put in.
// Any instruction is one wait state and s_nop N is N + 1, except that after WMMA only the vector ALU's count.
#include "check/wait_states.h"

enum {
    VECTOR_ALU = WSH_IS_VECTOR_ALU,
    MEMORY = WSH_IS_VMEM | WSH_IS_DS,
    GEMM = WSH_IS_SGEMM | WSH_IS_DGEMM,
    VECTOR_USE = WSH_PORT_VECTOR_IN | WSH_PORT_VECTOR_OUT,
};

// Fetching an offset from a register gives the data a wait state in which to be read.
static bool has_sgpr_offset(const wsh_site *site) { return site->operands[WSH_SOFFSET].count; }
static bool has_no_sgpr_offset(const wsh_site *site) { return !has_sgpr_offset(site); }

static bool moves_src1(const wsh_site *site) { return wsh_trait(&site->inst, dpp_moves_src1); }
static bool moves_src0(const wsh_site *site) { return !moves_src1(site); }
static bool is_readlane(const wsh_site *site) { return wsh_site_opcode(site) == WSH_OP_v_readlane_b32; }
static bool is_no_readlane(const wsh_site *site) { return !is_readlane(site); }
static bool interpolates(const wsh_site *site) { return site->inst.opcode->group == WSH_GROUP_interpolation; }
static bool names_mode(const wsh_site *site) { return wsh_site_hwreg(site).id == WSH_HWREG_MODE; }
static bool sets_vgpr_msb(const wsh_site *site) { return wsh_site_opcode(site) == WSH_OP_s_set_vgpr_msb; }
static bool sets_priority(const wsh_site *site) { return wsh_site_opcode(site) == WSH_OP_s_setprio; }
static bool halts(const wsh_site *site) { return wsh_site_opcode(site) == WSH_OP_s_sethalt; }
static bool names_state(const wsh_site *site) { return wsh_site_hwreg(site).id == WSH_HWREG_STATE_PRIV; }
static bool names_status(const wsh_site *site) {
    return names_state(site) || wsh_site_hwreg(site).id == WSH_HWREG_STATUS;
}
static bool has_long_list(const wsh_site *site) {
    return site->inst.opcode->group == WSH_GROUP_image && site->inst.size >= 16;
}

// Its bits would read as the field that gives such a list's length.
static bool has_offset_like_nsa(const wsh_site *site) {
    return site->inst.opcode->group == WSH_GROUP_buffer && wsh_inst_field(&site->inst, WSH_FIELD_offset) & 6;
}

// A party may leave out its test, and a row that leaves out its relation means WSH_OVERLAPPING.
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

// clang-format off
static const wsh_party
    // The first instruction     is any of          but none of     and uses the register as
    valu_writes_vgpr         = {WSH_IS_VALU,        0,              WSH_PORT_VECTOR_OUT, "written by the vector ALU"},
    plain_valu_writes_vgpr   = {WSH_IS_VALU,        WSH_IS_DOT,     WSH_PORT_VECTOR_OUT, "written by the vector ALU"},
    valu_writes_sgpr         = {WSH_IS_VALU,        0,              WSH_PORT_SCALAR_OUT, "written by the vector ALU"},
    readlane_writes          = {WSH_IS_VALU,        0,              WSH_PORT_SCALAR_OUT, "written by v_readlane", is_readlane},
    other_valu_writes_sgpr   = {WSH_IS_VALU,        0,              WSH_PORT_SCALAR_OUT, "written by the vector ALU", is_no_readlane},
    salu_writes              = {WSH_IS_SALU,        0,              WSH_PORT_SCALAR_OUT, "written by the scalar ALU"},
    setreg_writes            = {WSH_IS_SETREG,      0,              WSH_PORT_HARDWARE,   "set"},
    wide_store_reads         = {WSH_IS_WIDE_STORE,  0,              WSH_PORT_DATA,       "read by a wide store", has_no_sgpr_offset},
    offset_store_reads       = {WSH_IS_WIDE_STORE,  0,              WSH_PORT_DATA,       "read by a wide store", has_sgpr_offset},
    interpolation_writes     = {WSH_IS_VALU,        0,              WSH_PORT_VECTOR_OUT, "interpolated", interpolates},
    trans_writes             = {WSH_IS_TRANS,       0,              WSH_PORT_VECTOR_OUT, "written by a transcendental"},
    trans_reads              = {WSH_IS_TRANS,       0,              WSH_PORT_VECTOR_IN,  "read by a transcendental"},
    shifted_writes           = {WSH_IS_SHIFTED,     0,              WSH_PORT_VECTOR_OUT, "written through op_sel or SDWA"},
    dot_writes               = {WSH_IS_DOT,         0,              WSH_PORT_VECTOR_OUT, "written by a dot product"},
    acc_write_writes         = {WSH_IS_ACC_WRITE,   0,              WSH_PORT_VECTOR_OUT, "written"},
    acc_read_writes          = {WSH_IS_ACC_READ,    0,              WSH_PORT_VECTOR_OUT, "written from an AGPR"},
    matrix_writes            = {WSH_IS_MATRIX,      0,              WSH_PORT_VECTOR_OUT, "a matrix result"},
    xdl_writes               = {WSH_IS_XDL,         0,              WSH_PORT_VECTOR_OUT, "a matrix result"},
    sgemm_writes             = {WSH_IS_SGEMM,       0,              WSH_PORT_VECTOR_OUT, "a matrix result"},
    dgemm_writes             = {WSH_IS_DGEMM,       0,              WSH_PORT_VECTOR_OUT, "a matrix result"},
    dense_writes             = {WSH_IS_XDL,         WSH_IS_SPARSE,  WSH_PORT_VECTOR_OUT, "a matrix result"},
    sparse_writes            = {WSH_IS_SPARSE,      0,              WSH_PORT_VECTOR_OUT, "a matrix result"},
    dense_reads_factor       = {WSH_IS_XDL,         WSH_IS_SPARSE,  WSH_PORT_FACTOR,     "read as a factor"},
    dense_reads_addend       = {WSH_IS_XDL,         WSH_IS_SPARSE,  WSH_PORT_ADDEND,     "read as C"},
    sparse_reads_factor      = {WSH_IS_SPARSE,      0,              WSH_PORT_FACTOR,     "read as a factor"},

    // The second instruction, for the most part
    valu_reads               = {WSH_IS_VALU,        0,              WSH_PORT_VECTOR_IN,  "read"},
    valu_uses                = {WSH_IS_VALU,        0,              VECTOR_USE,          "used"},
    valu_overwrites          = {WSH_IS_VALU,        0,              WSH_PORT_VECTOR_OUT, "overwritten"},
    any_alu_overwrites       = {VECTOR_ALU,         0,              WSH_PORT_VECTOR_OUT, "overwritten"},
    shifted_overwrites       = {WSH_IS_SHIFTED,     0,              WSH_PORT_VECTOR_OUT, "merged into"},
    non_trans_reads          = {VECTOR_ALU,         WSH_IS_TRANS,   WSH_PORT_VECTOR_IN,  "read"},
    non_trans_overwrites     = {WSH_IS_VALU,        WSH_IS_TRANS,   WSH_PORT_VECTOR_OUT, "overwritten"},
    valu_reads_constant      = {WSH_IS_VALU,        0,              WSH_PORT_CONSTANT,   "read as a constant"},
    valu_reads_zero_flag     = {WSH_IS_VALU,        0,              WSH_PORT_ZERO_FLAG,  "tested for zero"},
    div_fmas_reads           = {WSH_IS_DIV_FMAS,    0,              WSH_PORT_MASK,       "read"},
    dpp_reads                = {WSH_IS_DPP,         0,              WSH_PORT_SRC0,       "read with DPP", moves_src0},
    reversed_dpp_reads       = {WSH_IS_DPP,         0,              WSH_PORT_SRC1,       "read with DPP", moves_src1},
    dpp_under_exec           = {WSH_IS_DPP,         0,              WSH_PORT_EXEC,       "used with DPP"},
    lane_selected            = {WSH_IS_LANE_SELECT, 0,              WSH_PORT_SRC1,       "used to pick a lane"},
    lane_read                = {WSH_IS_LANE_READ,   0,              WSH_PORT_SRC0,       "read by lane"},
    lane_access_under_exec   = {WSH_IS_LANE_READ | WSH_IS_LANE_SELECT, 0, WSH_PORT_EXEC, "used"},
    lanes_swapped            = {WSH_IS_LANE_SWAP,   0,              VECTOR_USE,          "swapped"},
    lane_swap_under_exec     = {WSH_IS_LANE_SWAP,   0,              WSH_PORT_EXEC,       "used"},
    hardware_register_read   = {WSH_IS_GETREG,      0,              WSH_PORT_HARDWARE,   "read"},
    hardware_register_set    = {WSH_IS_SETREG,      0,              WSH_PORT_HARDWARE,   "set again"},
    m0_read_early            = {WSH_IS_EARLY_M0,    WSH_IS_TO_LDS,  WSH_PORT_M0,         "used"},
    m0_addresses_lds         = {WSH_IS_TO_LDS,      0,              WSH_PORT_M0,         "used"},
    vmem_reads_sgpr          = {WSH_IS_VMEM,        0,              WSH_PORT_SCALAR_IN,  "used in an address"},
    smem_reads_sgpr          = {WSH_IS_SMEM,        0,              WSH_PORT_SCALAR_IN,  "used in an address"},
    memory_reads             = {MEMORY,             0,              WSH_PORT_VECTOR_IN,  "sent to memory"},
    valu_or_memory_reads     = {WSH_IS_VALU | MEMORY, 0,            WSH_PORT_VECTOR_IN,  "read"},
    dot_reads_factor         = {WSH_IS_DOT,         0,              WSH_PORT_FACTOR,     "read as a factor"},
    acc_read_reads           = {WSH_IS_ACC_READ,    0,              WSH_PORT_VECTOR_IN,  "read"},
    acc_write_reads          = {WSH_IS_ACC_WRITE,   0,              WSH_PORT_VECTOR_IN,  "moved to an AGPR"},
    acc_write_overwrites     = {WSH_IS_ACC_WRITE,   0,              WSH_PORT_VECTOR_OUT, "overwritten"},
    acc_write_under_exec     = {WSH_IS_ACC_WRITE,   0,              WSH_PORT_EXEC,       "used"},
    non_acc_writes_vgpr      = {WSH_IS_VALU,        WSH_IS_ACC_WRITE, WSH_PORT_VECTOR_OUT, "written by the vector ALU"},
    matrix_reads             = {WSH_IS_MATRIX,      0,              WSH_PORT_VECTOR_IN,  "read as a matrix"},
    matrix_reads_factor      = {WSH_IS_MATRIX,      0,              WSH_PORT_FACTOR,     "read as a factor"},
    xdl_reads_factor         = {WSH_IS_XDL,         0,              WSH_PORT_FACTOR,     "read as a factor"},
    matrix_reads_addend      = {WSH_IS_MATRIX,      0,              WSH_PORT_ADDEND,     "read as C"},
    xdl_reads_addend         = {WSH_IS_XDL,         0,              WSH_PORT_ADDEND,     "read as C"},
    gemm_reads_addend        = {GEMM,               0,              WSH_PORT_ADDEND,     "read as C"},
    dgemm_reads_addend       = {WSH_IS_DGEMM,       0,              WSH_PORT_ADDEND,     "read as C"},
    matrix_under_exec        = {WSH_IS_MATRIX,      0,              WSH_PORT_EXEC,       "used for a matrix"},

    // Instructions, whatever their registers
    mode_write               = {WSH_IS_SETREG,      0,              0, "a write to MODE", names_mode},
    msb_write                = {WSH_IS_ANY,         0,              0, "s_set_vgpr_msb", sets_vgpr_msb},
    priority_write           = {WSH_IS_ANY,         0,              0, "s_setprio", sets_priority},
    halt                     = {WSH_IS_ANY,         0,              0, "s_sethalt", halts},
    state_read               = {WSH_IS_GETREG,      0,              0, "a read of the wave's state", names_state},
    status_read              = {WSH_IS_GETREG,      0,              0, "a read of the wave's state", names_status},
    long_image               = {WSH_IS_VMEM,        0,              0, "an image instruction with a long list of addresses", has_long_list},
    buffer_with_offset       = {WSH_IS_VMEM,        0,              0, "a buffer instruction whose offset has bit 1 or 2 set", has_offset_like_nsa};

#define ON(feature) WSH_HAS_##feature

static const wsh_spacing plain[] = {
    // GCN and CDNA: section 4.5 of their manuals.
    {ON(gcn_hazards),        &setreg_writes,          &hardware_register_read, {2}},
    {ON(gcn_hazards),        &valu_writes_sgpr,       &valu_reads_zero_flag,   {5}},
    {ON(gcn_hazards),        &valu_writes_sgpr,       &lane_selected,          {4}},
    {ON(gcn_hazards),        &valu_writes_sgpr,       &div_fmas_reads,         {4}},
    {ON(vmem_sgpr_hazard),   &valu_writes_sgpr,       &vmem_reads_sgpr,        {5}},
    {ON(gcn_hazards),        &valu_writes_vgpr,       &dpp_reads,              {2}},
    {ON(gcn_hazards),        &valu_writes_vgpr,       &reversed_dpp_reads,     {2}},
    {ON(gcn_hazards),        &valu_writes_sgpr,       &dpp_under_exec,         {5}},
    {ON(smem_sgpr_hazard),   &valu_writes_sgpr,       &smem_reads_sgpr,        {4}},
    {ON(wide_store_hazard),  &wide_store_reads,       &any_alu_overwrites,     {1}},
    {ON(gfx9_hazards),       &setreg_writes,          &hardware_register_set,  {2}},
    {ON(gfx9_hazards),       &salu_writes,            &m0_read_early,          {1}},
    {ON(cdna3_hazards),      &wide_store_reads,       &any_alu_overwrites,     {2}},
    {ON(cdna3_hazards),      &offset_store_reads,     &any_alu_overwrites,     {1}, WSH_PAST_FIRST}, // measured: LLVM's pull request 197267
    {ON(cdna3_hazards),      &other_valu_writes_sgpr, &valu_reads_constant,    {2}},
    {ON(cdna3_hazards),      &valu_writes_sgpr,       &lane_access_under_exec, {4}},
    {ON(cdna3_hazards),      &valu_writes_vgpr,       &lane_read,              {1}},
    {ON(cdna3_hazards),      &shifted_writes,         &valu_reads,             {1}},
    {ON(cdna3_hazards),      &shifted_writes,         &shifted_overwrites,     {1}},
    {ON(cdna3_hazards),      &trans_writes,           &non_trans_reads,        {1}},
    {ON(cdna4_hazards),      &valu_writes_sgpr,       &lane_swap_under_exec,   {4}},
    {ON(cdna4_hazards),      &valu_writes_vgpr,       &lanes_swapped,          {2}},

    // MFMA on gfx908: CDNA1 7.2.                                      passes:  2  4   8  16
    {ON(cdna1_mfma_hazards), &non_acc_writes_vgpr,    &matrix_reads,           {2}},
    {ON(cdna1_mfma_hazards), &non_acc_writes_vgpr,    &acc_write_reads,        {2}},
    {ON(cdna1_mfma_hazards), &valu_writes_sgpr,       &matrix_under_exec,      {4}},
    {ON(cdna1_mfma_hazards), &valu_writes_sgpr,       &acc_write_under_exec,   {4}},
    {ON(cdna1_mfma_hazards), &acc_write_writes,       &matrix_reads_addend,    {1}},
    {ON(cdna1_mfma_hazards), &acc_write_writes,       &matrix_reads_factor,    {3}},
    {ON(cdna1_mfma_hazards), &acc_write_writes,       &acc_read_reads,         {3}},
    {ON(cdna1_mfma_hazards), &acc_read_writes,        &memory_reads,           {2}},
    {ON(cdna1_mfma_hazards), &matrix_writes,          &matrix_reads_addend,    {2, 2,  2,  2}, WSH_OTHER_TUPLE},
    {ON(cdna1_mfma_hazards), &matrix_writes,          &matrix_reads_factor,    {4, 4,  4,  4}},
    {ON(cdna1_mfma_hazards), &matrix_writes,          &acc_read_reads,         {4, 6, 10, 18}},
    {ON(cdna1_mfma_hazards), &matrix_writes,          &acc_write_overwrites,   {1, 3,  7, 15}},
    {ON(cdna1_mfma_hazards), &matrix_reads_addend,    &acc_write_overwrites,   {0, 1,  5, 13}},

    // MFMA from gfx90a on: CDNA2 7.2, CDNA3 7.5, CDNA4 7.6.
    {ON(cdna2_mfma_hazards), &plain_valu_writes_vgpr, &matrix_reads,           {2}},
    {ON(cdna2_mfma_hazards), &valu_writes_sgpr,       &matrix_under_exec,      {4}},
    {ON(cdna2_mfma_hazards), &dot_writes,             &dot_reads_factor,       {3}},
    {ON(cdna2_mfma_hazards), &dot_writes,             &valu_or_memory_reads,   {3}, WSH_OTHER_OPCODE},
    {ON(cdna2_mfma_hazards), &dot_writes,             &valu_overwrites,        {3}, WSH_OTHER_OPCODE},
    {ON(cdna2_mfma_hazards), &xdl_writes,             &xdl_reads_addend,       {2, 4,  8, 16}, WSH_OTHER_TUPLE},
    {ON(cdna2_mfma_hazards), &xdl_writes,             &gemm_reads_addend,      {3, 5,  9, 17}, WSH_OTHER_TUPLE},
    {ON(cdna2_mfma_hazards), &xdl_writes,             &matrix_reads_factor,    {5, 7, 11, 19}},
    {ON(cdna2_mfma_hazards), &xdl_writes,             &valu_uses,              {5, 7, 11, 19}},
    {ON(cdna2_mfma_hazards), &xdl_writes,             &memory_reads,           {5, 7, 11, 19}},
    {ON(cdna2_mfma_hazards), &xdl_reads_addend,       &valu_overwrites,        {1, 3,  7, 15}},
    {ON(cdna2_mfma_hazards), &dgemm_writes,           &dgemm_reads_addend,     {0, 4,  0,  0}, WSH_SAME_TUPLE},
    {ON(cdna2_mfma_hazards), &dgemm_writes,           &gemm_reads_addend,      {0, 4,  9, 17}, WSH_OTHER_TUPLE},
    {ON(cdna2_mfma_hazards), &dgemm_writes,           &matrix_reads_factor,    {0, 6, 11, 19}},
    {ON(cdna2_mfma_hazards), &dgemm_writes,           &valu_reads,             {0, 6, 11, 19}},
    {ON(cdna2_mfma_hazards), &dgemm_writes,           &valu_overwrites,        {0, 6, 11, 11}}, // as LLVM; CDNA4: 19
    {ON(cdna2_mfma_hazards), &dgemm_writes,           &memory_reads,           {0, 9, 18, 18}},
    {ON(cdna3_hazards),      &matrix_writes,          &matrix_reads_addend,    {2, 0,  0,  0}, WSH_SAME_TUPLE},
    {ON(cdna3_hazards),      &xdl_writes,             &xdl_reads_addend,       {3, 5,  9, 17}, WSH_OTHER_TUPLE},
    {ON(cdna3_hazards),      &sgemm_writes,           &gemm_reads_addend,      {2, 4,  8, 16}, WSH_OTHER_TUPLE},
    {ON(cdna3_hazards),      &sgemm_writes,           &matrix_reads_factor,    {4, 6, 10, 18}},
    {ON(cdna3_hazards),      &sgemm_writes,           &valu_uses,              {4, 6, 10, 18}},
    {ON(cdna3_hazards),      &sgemm_writes,           &memory_reads,           {4, 6, 10, 18}},
    {ON(cdna4_hazards),      &xdl_writes,             &xdl_reads_addend,       {4, 6, 10, 18}, WSH_OTHER_TUPLE},
    {ON(cdna4_hazards),      &xdl_writes,             &gemm_reads_addend,      {3, 6, 10, 18}, WSH_OTHER_TUPLE},
    {ON(cdna4_hazards),      &xdl_writes,             &matrix_reads_factor,    {5, 8, 12, 20}},
    {ON(cdna4_hazards),      &xdl_writes,             &valu_uses,              {5, 8, 12, 20}},
    {ON(cdna4_hazards),      &xdl_writes,             &memory_reads,           {5, 8, 12, 20}},

    {ON(interp_lane_hazard), &interpolation_writes,   &lane_read,              {1}}, // Mesa's README-ISA.md
    {ON(rdna1_hazards),      &long_image,             &buffer_with_offset,     {1}}, // LLVM's nsa-to-vmem-bug

    // RDNA4 5.7.2, CDNA5 5.7.2.
    {ON(hwreg_state_priv),   &priority_write,         &state_read,             {1}},
    {ON(hwreg_state_priv),   &halt,                   &status_read,            {1}},
    {ON(mode_vgpr_msb),      &mode_write,             &msb_write,              {1}},
};

// Only the vector ALU's instructions count for these. RDNA3 7.9, RDNA4 7.12.1, and CDNA5 5.7.2 and 7.12.1 with
// the counts that LLVM uses. That C is read late too is from LLVM's issue 222932.
static const wsh_spacing overlapping[] = {
    {ON(wmma_hazard),        &matrix_writes,          &matrix_reads_factor,    {1, 1,  1,  1}},
    {ON(overlap_hazards),    &dense_writes,           &xdl_reads_factor,       {0, 0,  5,  9}},
    {ON(overlap_hazards),    &dense_writes,           &valu_uses,              {0, 0,  4,  8}},
    {ON(overlap_hazards),    &dense_reads_factor,     &valu_overwrites,        {0, 0,  4,  8}},
    {ON(overlap_hazards),    &dense_reads_addend,     &valu_overwrites,        {0, 0,  4,  8}},
    {ON(overlap_hazards),    &sparse_writes,          &xdl_reads_factor,       {0, 0,  3,  5}},
    {ON(overlap_hazards),    &sparse_writes,          &valu_uses,              {0, 0,  2,  4}},
    {ON(overlap_hazards),    &sparse_reads_factor,    &valu_overwrites,        {0, 0,  2,  4}},
};

// The manuals and LLVM ask for these too, but AMD's shipped kernels do without them.
static const wsh_spacing m0_for_lds[] = {
    {ON(gfx9_hazards),       &salu_writes,            &m0_addresses_lds,       {1}},
};

static const wsh_spacing after_readlane[] = {
    {ON(cdna3_hazards),      &readlane_writes,        &valu_reads_constant,    {2}},
};

static const wsh_spacing after_trans[] = {
    {ON(overlap_hazards),    &trans_writes,           &non_trans_reads,        {1}},
    {ON(overlap_hazards),    &trans_reads,            &non_trans_overwrites,   {1}},
};

// LLVM asks for this, but the manuals do not, and in the measurement the first register was stored rightly.
static const wsh_spacing first_data[] = {
    {ON(cdna3_hazards),      &offset_store_reads,     &any_alu_overwrites,     {1}, WSH_FIRST_ONLY},
};

#define TABLE(rows) rows, WSH_COUNT(rows)

static const struct table {
    const wsh_spacing *rows;
    size_t count;
    wsh_rule_id rule;
    wsh_clock clock;
} tables[] = {
    {TABLE(plain),          WSH_RULE_wait_states,   WSH_ANY_INSTRUCTION},
    {TABLE(overlapping),    WSH_RULE_wait_states,   WSH_VECTOR_ALU},
    {TABLE(m0_for_lds),     WSH_RULE_m0_lds,        WSH_ANY_INSTRUCTION},
    {TABLE(after_readlane), WSH_RULE_readlane_use,  WSH_ANY_INSTRUCTION},
    {TABLE(after_trans),    WSH_RULE_trans_overlap, WSH_VECTOR_ALU},
    {TABLE(first_data),     WSH_RULE_store_data,    WSH_ANY_INSTRUCTION},
};
// clang-format on

wsh_rule_id wsh_advice_for(const wsh_spacing *spacing, const wsh_recent *first, const wsh_site *second) {
    if (first->has_stalled && second->traits & WSH_IS_VALU) return WSH_RULE_matrix_gap;
    bool is_dpp_gap = spacing->second == &dpp_reads && first->since[WSH_VECTOR_ALU];
    return is_dpp_gap && wsh_has(second->inst.target, cdna3_hazards) ? WSH_RULE_dpp_gap : WSH_RULE_COUNT;
}

// The tables count these as one wait state, but they cannot issue until the matrix core is free, and AMD's
// shipped kernels rely on that. LLVM's pull requests 151704 (packed f32) and 213201 (WMMA) say so too.
bool wsh_waits_for_matrix_core(const wsh_site *site) {
    const wsh_target *target = site->inst.target;
    if (site->traits & WSH_IS_XDL) return wsh_has(target, cdna3_hazards) || wsh_has(target, overlap_hazards);
    return wsh_has(target, cdna3_hazards) && wsh_inst_operand(&site->inst, WSH_DST).type == WSH_F32X2;
}

// Where a later generation asks for more, both rows apply and the larger count wins.
void wsh_wait_states_choose(wsh_spacings *chosen, const wsh_target *target) {
    *chosen = (wsh_spacings){0};
    for (const struct table *table = tables; table < tables + WSH_COUNT(tables); table++) {
        for (const wsh_spacing *row = table->rows; row < table->rows + table->count; row++) {
            if (!target->features[row->feature] || chosen->count == WSH_MAX_SPACINGS) continue;
            uint64_t bit = UINT64_C(1) << chosen->count;
            chosen->of_rule[table->rule] |= bit;
            if (!row->first->ports) chosen->without_registers |= bit;
            chosen->all[chosen->count++] = (wsh_chosen_spacing){row, table->rule, table->clock};
        }
    }
}
