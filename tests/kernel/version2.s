// Two kernels as code object v2 has them, for `llvm-mc -triple=amdgcn--mesa3d -mcpu=gfx803`. LLVM no longer writes
// that version, so the notes are spelled out, and the test sets the ELF header's OS to HSA.
.macro begin_kernel name
  .p2align 8
  .globl \name
  .amdgpu_hsa_kernel \name
\name:
  .amd_kernel_code_t
    enable_sgpr_kernarg_segment_ptr = 1
    enable_sgpr_workgroup_id_x = 1
    user_sgpr_count = 2
    kernarg_segment_byte_size = 32
    workgroup_group_segment_byte_size = 12
    granulated_workitem_vgpr_count = 1
    granulated_wavefront_sgpr_count = 1
  .end_amd_kernel_code_t
.endm

.text
begin_kernel idle
  s_endpgm

// *out = factor * the group's id + the address of `tile`
begin_kernel scale
  s_load_dword s3, s[0:1], 0
  s_load_dwordx4 s[4:7], s[0:1], 8
  s_waitcnt lgkmcnt(0)
  s_mul_i32 s2, s2, s3
  s_add_u32 s2, s2, s6
  v_mov_b32 v0, s4
  v_mov_b32 v1, s5
  v_mov_b32 v2, s2
  flat_store_dword v[0:1], v2
  s_endpgm

.section .note, "a", @note
  .long 4, 27, 3 // NT_AMD_HSA_ISA_VERSION
  .asciz "AMD"
  .short 4, 7
  .long 8, 0, 3
  .asciz "AMD", "AMDGPU"
  .p2align 2
  .long 4, .Lend - .Lmetadata, 10 // NT_AMD_HSA_METADATA
  .asciz "AMD"
.Lmetadata:
  .ascii "---\nVersion: [1, 0]\nKernels:\n"
  .ascii "- Name: scale\n  SymbolName: 'scale@kd'\n"
  .ascii "  Attrs: {ReqdWorkGroupSize: [2, 1, 1]}\n  CodeProps: {MaxFlatWorkGroupSize: 128}\n  Args:\n"
  .ascii "  - {Name: factor, Size: 4, Align: 4, ValueKind: ByValue, ValueType: I32}\n"
  .ascii "  - {Name: out, TypeName: 'int*', Size: 8, Align: 8, ValueKind: GlobalBuffer}\n"
  .ascii "  - {Name: tile, Size: 4, Align: 4, ValueKind: DynamicSharedPointer, PointeeAlign: 8}\n"
  .ascii "  - {Size: 8, Align: 8, ValueKind: HiddenGlobalOffsetX}\n...\n"
.Lend:
  .p2align 2
