; D = A x B on gfx1200's WMMA. A is M x K and B is given transposed, N x K, both f16; D is M x N f32.
;
; A work-group of four waves computes a 32 x 32 tile of D, and each wave a 16 x 16 quarter of it. For every
; 16 values of k the group copies 32 rows of A and of B to LDS, where the waves pick up their operands.
        .amdgcn_target "amdgcn-amd-amdhsa--gfx1200"

        .set ROW_BYTES, 32              ; of a tile in LDS
        .set B_TILE, 32 * ROW_BYTES

        .text
        .globl wmma_gemm
        .p2align 8
        .type wmma_gemm,@function
wmma_gemm:
        s_load_b256 s[4:11], s[0:1], 0  ; a, b, d, n, k
        s_and_b32 s2, ttmp7, 0xffff
        s_lshl_b32 s2, s2, 5            ; the tile's first row
        s_lshl_b32 s3, ttmp9, 5         ; and column
        s_wait_kmcnt 0

        ; Work-item t copies four values of row t / 4 of each tile.
        v_lshrrev_b32 v1, 2, v0
        v_and_b32 v2, 3, v0
        v_lshlrev_b32 v2, 2, v2
        v_add_nc_u32 v3, s2, v1
        v_add_nc_u32 v4, s3, v1
        v_mad_u32_u24 v3, v3, s11, v2
        v_mad_u32_u24 v4, v4, s11, v2
        v_lshlrev_b32 v3, 1, v3         ; from here in A
        v_lshlrev_b32 v4, 1, v4         ; and in B
        v_lshlrev_b32 v5, 3, v0         ; to here in LDS

        ; As `layout A` shows, lanes 0-15 hold k = 0-3 and 8-11 of their row, and lanes 16-31 the rest.
        v_and_b32 v6, 15, v0
        v_bfe_u32 v7, v0, 4, 1          ; which half of the wave
        v_bfe_u32 v8, v0, 6, 1
        v_lshlrev_b32 v8, 4, v8         ; the quarter's first row
        v_bfe_u32 v9, v0, 5, 1
        v_lshl_add_u32 v9, v9, 4, v6    ; this lane's column in the tile
        v_lshlrev_b32 v7, 3, v7
        v_add_nc_u32 v10, v8, v6
        v_mad_u32_u24 v10, v10, ROW_BYTES, v7
        v_mad_u32_u24 v11, v9, ROW_BYTES, v7

        .irp sum, 24, 25, 26, 27, 28, 29, 30, 31
        v_mov_b32 v\sum, 0
        .endr

next_k:
        global_load_b64 v[12:13], v3, s[4:5]
        global_load_b64 v[14:15], v4, s[6:7]
        s_wait_loadcnt 0
        ds_store_b64 v5, v[12:13]
        ds_store_b64 v5, v[14:15] offset:B_TILE
        s_wait_dscnt 0
        s_barrier_signal -1
        s_barrier_wait -1

        ds_load_b64 v[16:17], v10
        ds_load_b64 v[18:19], v10 offset:16
        ds_load_b64 v[20:21], v11 offset:B_TILE
        ds_load_b64 v[22:23], v11 offset:B_TILE + 16
        s_wait_dscnt 0
        s_barrier_signal -1             ; the tiles may be overwritten once every wave has read them
        v_wmma_f32_16x16x16_f16 v[24:31], v[16:19], v[20:23], v[24:31]
        v_add_nc_u32 v3, ROW_BYTES, v3
        v_add_nc_u32 v4, ROW_BYTES, v4
        s_barrier_wait -1
        s_sub_co_u32 s11, s11, 16
        s_wait_alu depctr_sa_sdst(0)    ; gfx12 needs this, as the vector ALU has read the pair s[10:11]
        s_cmp_lg_u32 s11, 0
        s_cbranch_scc1 next_k

        ; A lane holds eight rows of one column of D: the first eight or the last, by its half of the wave.
        v_add3_u32 v1, s2, v8, v7
        v_add_nc_u32 v2, s3, v9
        v_mad_u32_u24 v1, v1, s10, v2
        v_lshlrev_b32 v1, 2, v1
        .irp sum, 24, 25, 26, 27, 28, 29, 30, 31
        global_store_b32 v1, v\sum, s[8:9]
        v_lshl_add_u32 v1, s10, 2, v1
        .endr
        s_endpgm

        .rodata
        .p2align 6
        .amdhsa_kernel wmma_gemm
          .amdhsa_user_sgpr_kernarg_segment_ptr 1
          .amdhsa_system_sgpr_workgroup_id_y 1
          .amdhsa_kernarg_size 32
          .amdhsa_group_segment_fixed_size 2 * B_TILE
          .amdhsa_wavefront_size32 1
          .amdhsa_next_free_vgpr 32
          .amdhsa_next_free_sgpr 12
        .end_amdhsa_kernel

        .amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: wmma_gemm
    .symbol: wmma_gemm.kd
    .kernarg_segment_size: 32
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 2048
    .private_segment_fixed_size: 0
    .wavefront_size: 32
    .sgpr_count: 12
    .vgpr_count: 32
    .max_flat_workgroup_size: 128
    .args:
      - { .name: a, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global }
      - { .name: b, .offset: 8, .size: 8, .value_kind: global_buffer, .address_space: global }
      - { .name: d, .offset: 16, .size: 8, .value_kind: global_buffer, .address_space: global }
      - { .name: columns, .offset: 24, .size: 4, .value_kind: by_value }
      - { .name: depth, .offset: 28, .size: 4, .value_kind: by_value }
        .end_amdgpu_metadata
