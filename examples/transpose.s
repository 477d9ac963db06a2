; Transposes a matrix of 32-bit elements whose sides are multiples of 16. A work-group of 16 x 16 passes its tile
; through LDS, so that both its loads and its stores are along rows. A row of the tile has 17 cells, which puts the
; cells of a column in different banks.
.amdgcn_target "amdgcn-amd-amdhsa--gfx942"

.set TILE_ROW, 17

.text
.globl transpose
.p2align 8
.type transpose,@function
transpose:                                      ; s[0:1]: the arguments, s2 and s3: the group's x and y
    s_load_dwordx4 s[4:7], s[0:1], 0x0          ; from, to
    s_load_dwordx2 s[8:9], s[0:1], 0x10         ; rows and columns of `from`
    v_bfe_u32 v1, v0, 10, 10                    ; y
    v_and_b32 v0, 0x3ff, v0                     ; x
    v_lshl_add_u32 v2, s3, 4, v1
    v_lshl_add_u32 v3, s2, 4, v0
    s_waitcnt lgkmcnt(0)
    v_mad_u32_u24 v2, v2, s9, v3
    v_lshlrev_b32 v2, 2, v2
    global_load_dword v4, v2, s[4:5]
    v_mad_u32_u24 v2, v1, TILE_ROW, v0
    v_lshlrev_b32 v2, 2, v2
    s_waitcnt vmcnt(0)
    ds_write_b32 v2, v4                         ; tile[y][x]
    s_waitcnt lgkmcnt(0)
    s_barrier

    v_mad_u32_u24 v2, v0, TILE_ROW, v1
    v_lshlrev_b32 v2, 2, v2
    ds_read_b32 v4, v2                          ; tile[x][y]
    v_lshl_add_u32 v2, s2, 4, v1
    v_lshl_add_u32 v3, s3, 4, v0
    v_mad_u32_u24 v2, v2, s8, v3
    v_lshlrev_b32 v2, 2, v2
    s_waitcnt lgkmcnt(0)
    global_store_dword v2, v4, s[6:7]
    s_endpgm

; There is no metadata, so the arguments are laid out in order: from, to, rows, columns.
.rodata
.p2align 6
.amdhsa_kernel transpose
    .amdhsa_group_segment_fixed_size 16 * TILE_ROW * 4
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_system_sgpr_workgroup_id_y 1
    .amdhsa_system_vgpr_workitem_id 1
    .amdhsa_next_free_vgpr 5
    .amdhsa_next_free_sgpr 10
    .amdhsa_accum_offset 8
.end_amdhsa_kernel
