// Adds v1, v2 and v3 to v0, s0 + 1 times: a macro, a repetition and a label.
// wavesh asm -t gfx1100 examples/macros.s

.macro add_all sum, first, count
  next = \first
  .rept \count
    v_add_f32 v[\sum], v[\sum], v[next]
    next = next + 1
  .endr
.endm

again:
  add_all 0, first=1, count=3
  s_sub_u32 s0, s0, 1
  s_cbranch_scc0 again
  s_endpgm
