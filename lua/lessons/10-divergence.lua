---@type learn.LessonFile
return {
  title = "Divergence",
  target = "gfx1100",
  text = [[
A wave has one program counter, so its lanes cannot take different sides of an if. It runs both sides, with EXEC
choosing the lanes for each. A compare writes a bit for each lane into VCC, the vector condition code.
s_and_saveexec_b32 saves EXEC, and then turns off the lanes whose bit in VCC is 0. Afterwards, restore the saved mask.
Setting EXEC to -1 would be wrong, because an outer if may have turned some lanes off.

  v_cmp_gt_f32 vcc_lo, 0, v1
  s_and_saveexec_b32 s0, vcc_lo
  v_mov_b32 v0, 0
  s_mov_b32 exec_lo, s0

A loop goes round until no lane is left: v_cmpx_ compares turn lanes off, and s_cbranch_execnz branches while any is
on. To type a program with labels, start with program and finish with end.]],
  exercises = {
    {
      name = "if-negative",
      task = "Where the f32 in v1 is below 0, add v2 to v0. Some lanes are off at the start: leave them alone, and "
        .. "end with EXEC as it was.",
      inputs = { v1 = "f32", v2 = "f32", exec = "mask" },
      outputs = { v0 = "f32", exec = "mask" },
      solution = [[
v_cmp_gt_f32 vcc_lo, 0, v1
s_and_saveexec_b32 s0, vcc_lo
v_add_f32 v0, v0, v2
s_mov_b32 exec_lo, s0]],
      hints = { "Compare, narrow EXEC, add, and put EXEC back." },
    },
    {
      name = "factorial",
      task = "v1 is a whole number from 1 to 12. Set v0 to its factorial, and end with EXEC as it was. You may "
        .. "change v1.",
      inputs = { v1 = { "u32", 1, 12 }, exec = "mask" },
      outputs = { v0 = "u32", exec = "mask" },
      solution = [[
s_mov_b32 s0, exec_lo
v_mov_b32 v0, 1
loop:
v_mul_lo_u32 v0, v0, v1
v_add_nc_u32 v1, -1, v1
v_cmpx_lt_u32 0, v1
s_cbranch_execnz loop
s_mov_b32 exec_lo, s0]],
      hints = { "Multiply by v1 and count it down.", "v_cmpx_lt_u32 0, v1 turns off the lanes that have reached 0." },
    },
  },
}
