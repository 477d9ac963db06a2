; D = A x B on gfx950's block-scaled MFMA. A is M x K and B is given transposed, N x K, both fp4 with two values
; in a byte. Each 32 values of a row share an E8M0 scale. D is M x N f32; a wave computes 16 x 16 of it.
        .amdgcn_target "amdgcn-amd-amdhsa--gfx950"

        .text
        .globl fp4_gemm
        .p2align 8
        .type fp4_gemm,@function
fp4_gemm:
        s_load_dwordx8 s[4:11], s[0:1], 0       ; a, a_scales, b, b_scales
        s_load_dwordx4 s[12:15], s[0:1], 32     ; d, n, k
        s_waitcnt lgkmcnt(0)
        s_lshr_b32 s15, s15, 5                  ; blocks in a row

        ; As `layout A` and `layout SA` show, lane l holds block l / 16 of row l % 16, and that block's scale.
        v_and_b32 v1, 15, v0
        v_lshrrev_b32 v2, 4, v0
        v_lshl_add_u32 v3, s3, 4, v1            ; the row of A
        v_lshl_add_u32 v4, s2, 4, v1            ; the column of B and D
        v_mad_u32_u24 v5, v3, s15, v2           ; the number of A's block
        v_mad_u32_u24 v6, v4, s15, v2           ; and of B's
        .irp sum, 20, 21, 22, 23
        v_mov_b32 v\sum, 0
        .endr

next_k:
        v_lshlrev_b32 v7, 4, v5                 ; a block is 16 bytes
        v_lshlrev_b32 v8, 4, v6
        global_load_dwordx4 v[12:15], v7, s[4:5]
        global_load_ubyte v9, v5, s[6:7]
        global_load_dwordx4 v[16:19], v8, s[8:9]
        global_load_ubyte v10, v6, s[10:11]
        s_waitcnt vmcnt(0)
        ; Format 4, in cbsz and blgp, is fp4.
        v_mfma_scale_f32_16x16x128_f8f6f4 v[20:23], v[12:15], v[16:19], v[20:23], v9, v10 cbsz:4 blgp:4
        v_add_u32 v5, 4, v5
        v_add_u32 v6, 4, v6
        s_sub_u32 s15, s15, 4
        s_cmp_lg_u32 s15, 0
        s_cbranch_scc1 next_k

        ; Lane l holds four rows of D, from row 4 * (l / 16) on. These instructions also give the MFMA the wait
        ; states that it needs before its result is read.
        s_lshl_b32 s3, s3, 4
        v_lshl_add_u32 v1, v2, 2, s3
        v_mad_u32_u24 v1, v1, s14, v4
        v_lshlrev_b32 v1, 2, v1
        .irp sum, 20, 21, 22, 23
        global_store_dword v1, v\sum, s[12:13]
        v_lshl_add_u32 v1, s14, 2, v1
        .endr
        s_endpgm

        .rodata
        .p2align 6
        .amdhsa_kernel fp4_gemm
          .amdhsa_user_sgpr_kernarg_segment_ptr 1
          .amdhsa_system_sgpr_workgroup_id_y 1
          .amdhsa_kernarg_size 48
          .amdhsa_next_free_vgpr 24
          .amdhsa_next_free_sgpr 16
          .amdhsa_accum_offset 24
        .end_amdhsa_kernel

        .amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: fp4_gemm
    .symbol: fp4_gemm.kd
    .kernarg_segment_size: 48
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .wavefront_size: 64
    .sgpr_count: 16
    .vgpr_count: 24
    .max_flat_workgroup_size: 64
    .args:
      - { .name: a, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global }
      - { .name: a_scales, .offset: 8, .size: 8, .value_kind: global_buffer, .address_space: global }
      - { .name: b, .offset: 16, .size: 8, .value_kind: global_buffer, .address_space: global }
      - { .name: b_scales, .offset: 24, .size: 8, .value_kind: global_buffer, .address_space: global }
      - { .name: d, .offset: 32, .size: 8, .value_kind: global_buffer, .address_space: global }
      - { .name: columns, .offset: 40, .size: 4, .value_kind: by_value }
      - { .name: depth, .offset: 44, .size: 4, .value_kind: by_value }
        .end_amdgpu_metadata
