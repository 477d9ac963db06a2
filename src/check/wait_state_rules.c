// The dependences that the hardware does not check, and the wait states that software must put in.
// Any instruction is one wait state and s_nop N is N + 1, except that after WMMA only the vector ALU's count.
#include "check/wait_states.h"

enum {
    VECTOR_ALU = WSH_IS_VALU | WSH_IS_MATRIX,
    MEMORY = WSH_IS_VMEM | WSH_IS_DS,
    GEMM = WSH_IS_SGEMM | WSH_IS_DGEMM,
    VECTOR_USE = WSH_PORT_VECTOR_IN | WSH_PORT_VECTOR_OUT,
};

// A row that leaves out its relation means WSH_OVERLAPPING.
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

// clang-format off
static const wsh_party
    // The first instruction     is any of          but none of     and uses the register as
    valu_writes_vgpr         = {WSH_IS_VALU,        0,              WSH_PORT_VECTOR_OUT, "written by the vector ALU"},
    plain_valu_writes_vgpr   = {WSH_IS_VALU,        WSH_IS_DOT,     WSH_PORT_VECTOR_OUT, "written by the vector ALU"},
    valu_writes_sgpr         = {WSH_IS_VALU,        0,              WSH_PORT_SCALAR_OUT, "written by the vector ALU"},
    salu_writes              = {WSH_IS_SALU,        0,              WSH_PORT_SCALAR_OUT, "written by the scalar ALU"},
    setreg_writes            = {WSH_IS_SETREG,      0,              WSH_PORT_HARDWARE,   "set"},
    wide_store_reads         = {WSH_IS_WIDE_STORE,  0,              WSH_PORT_DATA,       "read by a wide store"},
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
    sparse_reads_factor      = {WSH_IS_SPARSE,      0,              WSH_PORT_FACTOR,     "read as a factor"},

    // The second instruction, for the most part
    valu_reads               = {WSH_IS_VALU,        0,              WSH_PORT_VECTOR_IN,  "read"},
    valu_uses                = {WSH_IS_VALU,        0,              VECTOR_USE,          "used"},
    valu_overwrites          = {WSH_IS_VALU,        0,              WSH_PORT_VECTOR_OUT, "overwritten"},
    any_alu_overwrites       = {VECTOR_ALU,         0,              WSH_PORT_VECTOR_OUT, "overwritten"},
    shifted_overwrites       = {WSH_IS_SHIFTED,     0,              WSH_PORT_VECTOR_OUT, "merged into"},
    non_trans_reads          = {VECTOR_ALU,         WSH_IS_TRANS,   WSH_PORT_VECTOR_IN,  "read"},
    non_trans_uses           = {WSH_IS_VALU,        WSH_IS_TRANS,   VECTOR_USE,          "used"},
    non_trans_overwrites     = {WSH_IS_VALU,        WSH_IS_TRANS,   WSH_PORT_VECTOR_OUT, "overwritten"},
    valu_reads_constant      = {WSH_IS_VALU,        0,              WSH_PORT_CONSTANT,   "read as a constant"},
    valu_reads_zero_flag     = {WSH_IS_VALU,        0,              WSH_PORT_ZERO_FLAG,  "tested for zero"},
    div_fmas_reads           = {WSH_IS_DIV_FMAS,    0,              WSH_PORT_MASK,       "read"},
    dpp_reads                = {WSH_IS_DPP,         0,              WSH_PORT_VECTOR_IN,  "read with DPP"},
    dpp_under_exec           = {WSH_IS_DPP,         0,              WSH_PORT_EXEC,       "used with DPP"},
    lane_selected            = {WSH_IS_LANE_SELECT, 0,              WSH_PORT_SRC1,       "used to pick a lane"},
    lane_read                = {WSH_IS_LANE_READ,   0,              WSH_PORT_SRC0,       "read by lane"},
    lane_access_under_exec   = {WSH_IS_LANE_READ | WSH_IS_LANE_SELECT, 0, WSH_PORT_EXEC, "used"},
    lanes_swapped            = {WSH_IS_LANE_SWAP,   0,              VECTOR_USE,          "swapped"},
    lane_swap_under_exec     = {WSH_IS_LANE_SWAP,   0,              WSH_PORT_EXEC,       "used"},
    hardware_register_read   = {WSH_IS_GETREG,      0,              WSH_PORT_HARDWARE,   "read"},
    hardware_register_set    = {WSH_IS_SETREG,      0,              WSH_PORT_HARDWARE,   "set again"},
    m0_read_early            = {WSH_IS_EARLY_M0,    0,              WSH_PORT_M0,         "used"},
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
    matrix_under_exec        = {WSH_IS_MATRIX,      0,              WSH_PORT_EXEC,       "used for a matrix"};

#define ON(feature) WSH_HAS_##feature

static const wsh_rule rules[] = {
    // GCN and CDNA: section 4.5 of their manuals.
    {ON(gcn_hazards),        &setreg_writes,          &hardware_register_read, {2}},
    {ON(gcn_hazards),        &valu_writes_sgpr,       &valu_reads_zero_flag,   {5}},
    {ON(gcn_hazards),        &valu_writes_sgpr,       &lane_selected,          {4}},
    {ON(gcn_hazards),        &valu_writes_sgpr,       &div_fmas_reads,         {4}},
    {ON(vmem_sgpr_hazard),   &valu_writes_sgpr,       &vmem_reads_sgpr,        {5}},
    {ON(gcn_hazards),        &valu_writes_vgpr,       &dpp_reads,              {2}},
    {ON(gcn_hazards),        &valu_writes_sgpr,       &dpp_under_exec,         {5}},
    {ON(smem_sgpr_hazard),   &valu_writes_sgpr,       &smem_reads_sgpr,        {4}},
    {ON(wide_store_hazard),  &wide_store_reads,       &any_alu_overwrites,     {1}},
    {ON(gfx9_hazards),       &setreg_writes,          &hardware_register_set,  {2}},
    {ON(gfx9_hazards),       &salu_writes,            &m0_read_early,          {1}},
    {ON(cdna3_hazards),      &wide_store_reads,       &any_alu_overwrites,     {2}},
    {ON(cdna3_hazards),      &valu_writes_sgpr,       &valu_reads_constant,    {2}},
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

    // WMMA: RDNA3 7.9, RDNA4 7.12.1, and CDNA5 5.7.2 and 7.12.1 with the counts that LLVM uses.
    {ON(wmma_hazard),        &matrix_writes,          &matrix_reads_factor,    {1, 1,  1,  1}},
    {ON(overlap_hazards),    &dense_writes,           &xdl_reads_factor,       {0, 0,  5,  9}},
    {ON(overlap_hazards),    &dense_writes,           &non_trans_uses,         {0, 0,  4,  8}},
    {ON(overlap_hazards),    &dense_reads_factor,     &non_trans_overwrites,   {0, 0,  4,  8}},
    {ON(overlap_hazards),    &sparse_writes,          &xdl_reads_factor,       {0, 0,  3,  5}},
    {ON(overlap_hazards),    &sparse_writes,          &non_trans_uses,         {0, 0,  2,  4}},
    {ON(overlap_hazards),    &sparse_reads_factor,    &non_trans_overwrites,   {0, 0,  2,  4}},
    {ON(overlap_hazards),    &trans_writes,           &non_trans_reads,        {1}},
    {ON(overlap_hazards),    &trans_reads,            &non_trans_overwrites,   {1}},
};
// clang-format on

// Where a later generation asks for more, both rules apply and the larger count wins.
void wsh_rules_for(const wsh_target *target, wsh_rules *chosen) {
    *chosen = (wsh_rules){.count_valu_only = !wsh_has(target, gcn_hazards)};
    for (size_t i = 0; i < WSH_COUNT(rules) && chosen->count < WSH_MAX_RULES; i++)
        if (target->features[rules[i].feature]) chosen->all[chosen->count++] = &rules[i];
}
