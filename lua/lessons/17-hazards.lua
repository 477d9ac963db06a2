---@type learn.LessonFile
return {
  title = "Hazards and wait states",
  target = "gfx942",
  text = [[
An instruction starts before the previous one has finished. If it needs the previous result, the hardware usually
notices, and waits. For a few pairs of instructions it does not, and the second gets the old value. Such a pair is a
hazard. An example is a DPP instruction that reads a register which a vector instruction has just written:

  v_add_f32 v2, v1, v1
  v_mov_b32 v0, v2 row_shr:1

The manual says how many wait states must lie between the two. Any instruction counts as one, and s_nop N, which does
nothing else, counts as N + 1. wavesh always computes the result that you meant, so it is the warning that tells you
of a hazard. A compiler puts in the s_nop by itself; in assembly, you do. wavesh check FILE.s looks along every path of
a file.]],
  exercises = {
    {
      name = "pad",
      task = "Make this safe, by adding one instruction.",
      listing = [[
v_mul_f32 v2, v1, v1
v_add_f32 v0, v2, v2 row_shr:1 bound_ctrl:1]],
      keeps_listing = true,
      most_instructions = 3,
      inputs = { v1 = "f32" },
      outputs = { v0 = "f32" },
      solution = [[
v_mul_f32 v2, v1, v1
s_nop 1
v_add_f32 v0, v2, v2 row_shr:1 bound_ctrl:1]],
      hints = { "Type the two lines, and read the warning." },
    },
    {
      name = "reorder",
      task = "An s_nop wastes time. Make this safe by changing only the order of its instructions.",
      listing = [[
v_add_f32 v3, v4, v5
v_mul_f32 v2, v1, v1
v_mov_b32 v0, v2 row_shr:1 bound_ctrl:1
v_mul_f32 v3, v3, v4]],
      keeps_listing = true,
      most_instructions = 4,
      inputs = { v1 = "f32", v4 = "f32", v5 = "f32" },
      outputs = { v0 = "f32", v3 = "f32" },
      solution = [[
v_mul_f32 v2, v1, v1
v_add_f32 v3, v4, v5
v_mul_f32 v3, v3, v4
v_mov_b32 v0, v2 row_shr:1 bound_ctrl:1]],
      hints = { "Two of them have nothing to do with v2, so they can be its two wait states." },
    },
  },
}
