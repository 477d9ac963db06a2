---@type learn.LessonFile
return {
  title = "Scalar and vector",
  target = "gfx1100",
  text = [[
A value that is the same in every lane, such as a pointer or a loop count, need not be kept 32 times. A scalar
register, or SGPR, such as s0, holds one value for the whole wave. Instructions that start with s_ work on scalar
registers, and run once whatever EXEC holds. Many also set SCC, the one-bit scalar condition code.

  s_mov_b32 s4, 6
  s_mul_i32 s5, s4, 7

A vector instruction can read a scalar register, and every lane gets the same value. A scalar instruction cannot read
a vector register, because that holds 32 values. v_readlane_b32 copies the value of one lane to a scalar register.

  v_mov_b32 v3, s5
  v_readlane_b32 s6, v3, 2]],
  exercises = {
    {
      name = "scale",
      task = "Set v0 to v1 * (s0 + s1), in 32-bit integers. Do the sum once, not in each lane.",
      inputs = { s0 = "u32", s1 = "u32", v1 = "u32" },
      outputs = { v0 = "u32" },
      most_instructions = 2,
      objection = function(insts)
        return insts[1].traits.unit ~= "salu" and "do the sum first, with a scalar instruction" or nil
      end,
      solution = [[
s_add_u32 s2, s0, s1
v_mul_lo_u32 v0, v1, s2]],
      hints = { "s_add_u32 adds into a spare scalar register.", "v_mul_lo_u32 keeps the low 32 bits of a product." },
    },
    {
      name = "broadcast",
      task = "Give v0, in every lane, the value that v1 has in lane 5.",
      inputs = { v1 = "u32" },
      outputs = { v0 = "u32" },
      solution = [[
v_readlane_b32 s0, v1, 5
v_mov_b32 v0, s0]],
      hints = { "Go through a scalar register." },
    },
  },
}
