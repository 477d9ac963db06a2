; *total += values[0] + ... + values[count - 1], for 32-bit integers.
; Each work-group of 256 adds its share up as a tree in LDS, and then adds that to the total atomically.
.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"

.text
.globl reduce
.p2align 8
.type reduce,@function
reduce:                                         ; s[0:1]: the arguments, s2: the group, v0: the work-item
    s_load_b128 s[4:7], s[0:1], 0x0             ; values, total
    s_load_b32 s3, s[0:1], 0x10                 ; count
    v_lshl_add_u32 v1, s2, 8, v0                ; the element's index
    v_lshlrev_b32 v2, 2, v0                     ; its place in LDS
    v_mov_b32 v3, 0
    s_mov_b32 s8, exec_lo
    s_waitcnt lgkmcnt(0)
    v_cmpx_gt_u32 s3, v1                        ; lanes past the end keep their zero
    v_lshlrev_b32 v1, 2, v1
    global_load_b32 v3, v1, s[4:5]
    s_mov_b32 exec_lo, s8
    s_movk_i32 s9, 128                          ; how many sums the next round leaves
    s_waitcnt vmcnt(0)
    ds_store_b32 v2, v3
halve:
    s_waitcnt lgkmcnt(0)
    s_barrier
    v_cmpx_gt_u32 s9, v0
    v_lshl_add_u32 v1, s9, 2, v2
    ds_load_b32 v4, v1
    s_waitcnt lgkmcnt(0)
    v_add_nc_u32 v3, v3, v4
    ds_store_b32 v2, v3
    s_mov_b32 exec_lo, s8
    s_lshr_b32 s9, s9, 1
    s_cbranch_scc1 halve

    v_cmpx_eq_u32 0, v0
    global_atomic_add_u32 v2, v3, s[6:7]
    s_endpgm

.rodata
.p2align 6
.amdhsa_kernel reduce
    .amdhsa_group_segment_fixed_size 1024
    .amdhsa_kernarg_size 20
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_wavefront_size32 1
    .amdhsa_next_free_vgpr 5
    .amdhsa_next_free_sgpr 10
.end_amdhsa_kernel

.amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: reduce
    .symbol: reduce.kd
    .args:
      - { .name: values, .type_name: "int*", .offset: 0, .size: 8, .value_kind: global_buffer }
      - { .name: total, .type_name: "int*", .offset: 8, .size: 8, .value_kind: global_buffer }
      - { .name: count, .type_name: uint, .offset: 16, .size: 4, .value_kind: by_value }
    .kernarg_segment_size: 20
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 1024
    .private_segment_fixed_size: 0
    .wavefront_size: 32
    .sgpr_count: 10
    .vgpr_count: 5
    .max_flat_workgroup_size: 256
    .reqd_workgroup_size: [256, 1, 1]
...
.end_amdgpu_metadata
