; Each work-item sums its column of a matrix that has 64 columns and `rows` rows, and loads each row a round ahead.
; With one row the loop is skipped, and its wait too: `wavesh check examples/tail.s` finds that without any input.
.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
column_sums:
    s_load_dwordx4 s[4:7], s[0:1], 0
    s_load_dword s8, s[0:1], 16
    v_lshlrev_b32 v0, 2, v0
    v_mov_b32 v1, 0
    v_mov_b32 v4, v0
    s_waitcnt lgkmcnt(0)
    global_load_dword v2, v4, s[4:5]
    s_cmp_le_u32 s8, 1
    s_cbranch_scc1 last
round:
    v_add_u32 v4, 256, v4
    global_load_dword v3, v4, s[4:5]
    s_waitcnt vmcnt(1)
    v_add_f32 v1, v1, v2
    s_waitcnt vmcnt(0)
    v_mov_b32 v2, v3
    s_sub_u32 s8, s8, 1
    s_cmp_gt_u32 s8, 1
    s_cbranch_scc1 round
last:
    s_waitcnt lgkmcnt(0)
    v_add_f32 v1, v1, v2
    global_store_dword v0, v1, s[6:7]
    s_endpgm

.rodata
.p2align 6
.amdhsa_kernel column_sums
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_kernarg_size 20
    .amdhsa_next_free_vgpr 5
    .amdhsa_next_free_sgpr 9
    .amdhsa_accum_offset 8
.end_amdhsa_kernel
