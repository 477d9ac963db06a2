; The softmax of each row of a matrix with 8 columns: exp(x) divided by the row's sum of exp(x). A work-group of 8
; takes one row. The kernel has a bug, which docs/tutorials/debugging.md finds; --defsym FIXED=1 mends it.
.amdgcn_target "amdgcn-amd-amdhsa--gfx1030"
softmax:
    s_load_dwordx4 s[4:7], s[0:1], 0        ; the addresses of x and y
    v_lshl_add_u32 v0, s2, 3, v0            ; s2 is the row
    v_lshlrev_b32 v0, 2, v0
    s_waitcnt lgkmcnt(0)
    global_load_dword v1, v0, s[4:5]
    s_waitcnt vmcnt(0)
.ifdef FIXED
    v_max_f32 v2, v1, v1 row_xmask:1
    v_max_f32 v2, v2, v2 row_xmask:2
    v_max_f32 v2, v2, v2 row_xmask:4
    v_sub_f32 v1, v1, v2
.endif
    v_mul_f32 v2, 0x3fb8aa3b, v1            ; log2(e), since v_exp_f32 raises 2 to a power
    v_exp_f32 v2, v2
    v_add_f32 v3, v2, v2 row_shr:1 bound_ctrl:1
    v_add_f32 v3, v3, v3 row_shr:2 bound_ctrl:1
    v_add_f32 v3, v3, v3 row_shr:4 bound_ctrl:1
    v_rcp_f32 v4, v3
    v_readlane_b32 s8, v4, 7                ; lane 7 has added up the whole row
    v_mul_f32 v5, s8, v2
    global_store_dword v0, v5, s[6:7]
    s_endpgm

.rodata
.p2align 6
.amdhsa_kernel softmax
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_kernarg_size 16
    .amdhsa_wavefront_size32 1
    .amdhsa_next_free_vgpr 6
    .amdhsa_next_free_sgpr 9
.end_amdhsa_kernel
