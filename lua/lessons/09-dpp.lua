---@type learn.LessonFile
return {
  title = "DPP: reading other lanes",
  target = "gfx1100",
  text = [[
A lane sees only its own part of a register, unless the instruction has a DPP (data-parallel primitives) modifier.
Then its first source comes from another lane; in a few opcodes with rev in their names, the second source does. The
modifier quad_perm rearranges each group of four lanes: its list says which of the four each lane reads.

  v1 = lane
  v_mov_b32 v0, v1 quad_perm:[3,2,1,0]

A row is 16 lanes. row_shr:1 reads from the lane one lower in the row. The first lane of a row has no such
neighbour, so its destination is not written; with bound_ctrl:1 it reads 0 instead.

  v_mov_b32 v0, v1 row_shr:1 bound_ctrl:1
  explain]],
  exercises = {
    {
      name = "difference",
      task = "With one instruction, set v0 to v1 minus the v1 of the lane before, in f32. In the first lane "
        .. "of each row, subtract 0.",
      inputs = { v1 = "f32" },
      outputs = { v0 = "f32" },
      most_instructions = 1,
      solution = "v_add_f32 v0, -v1, v1 row_shr:1 bound_ctrl:1",
      hints = {
        "DPP acts on the first source, which is the one to subtract.",
        "A minus before a source negates it, under DPP too.",
      },
    },
    {
      name = "quad-sum",
      task = "With two instructions, give v0 in each lane the f32 sum of v1 over its group of four.",
      -- Any order of summing is right. With one sign nothing cancels, so two orders differ only in the last bits.
      inputs = { v1 = { "f32", 0.25, 1000 } },
      outputs = { v0 = "f32" },
      ulps = 4,
      cases = { { inputs = { v1 = function(lane) return lane - 20 end } } },
      most_instructions = 2,
      solution = [=[
v_add_f32 v0, v1, v1 quad_perm:[1,0,3,2]
v_add_f32 v0, v0, v0 quad_perm:[2,3,0,1]]=],
      hints = { "First add neighbours, then add the pairs.", "quad_perm:[1,0,3,2] swaps neighbours." },
    },
  },
}
