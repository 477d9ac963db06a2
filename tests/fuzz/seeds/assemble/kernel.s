#
k: s_add_u32 s0, s0, t@gotpcrel32@lo+4
s_waitcnt vmcnt(0)
buffer_load_dword v1, v2, s[4:7], 0 offen offset:4 glc
.section .rodata,"a"
.p2align 6
t: .quad k
.asciz "a\n"
.float 1.5
.amdhsa_kernel k
.amdhsa_next_free_vgpr .amdgcn.next_free_vgpr
.amdhsa_next_free_sgpr 8
.end_amdhsa_kernel
.amdgpu_metadata
---
.end_amdgpu_metadata
