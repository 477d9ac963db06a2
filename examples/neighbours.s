; Each of 64 work-items adds the number of its opposite in the other wave to its own, three times over, and
; stores the sum. The kernel has a fault that hardware would hide: examples/debug_race.wsh finds it.
.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
neighbours:
    s_load_b64 s[4:5], s[0:1], 0
    v_lshlrev_b32 v1, 2, v0
    v_xor_b32 v2, 128, v1
    v_mov_b32 v3, v0
    s_mov_b32 s6, 2
round:
    ds_store_b32 v1, v3
    s_waitcnt lgkmcnt(0)
    s_barrier
    ds_load_b32 v4, v2
    s_waitcnt lgkmcnt(0)
    v_add_nc_u32 v3, v3, v4
    s_sub_u32 s6, s6, 1
    s_cbranch_scc0 round
done:
    global_store_b32 v1, v3, s[4:5]
    s_endpgm

.rodata
.p2align 6
.amdhsa_kernel neighbours
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_kernarg_size 8
    .amdhsa_group_segment_fixed_size 256
    .amdhsa_wavefront_size32 1
    .amdhsa_next_free_vgpr 5
    .amdhsa_next_free_sgpr 7
.end_amdhsa_kernel
