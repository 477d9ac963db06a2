---@type learn.LessonFile
return {
  title = "16-bit halves and op_sel",
  target = "gfx1100",
  text = [[
A register holds two 16-bit values. A 16-bit instruction reads one half of each source and writes one half of its
destination. The field op_sel has a bit for each source and a last one for the destination: 1 picks the high half.
From gfx11 on the halves have names, v1.l and v1.h, and the assembler sets the bits.

  v1 = f16x2(1, 2)
  v_add_f16_e64 v0.h, v1.h, v1.l
  explain

Here the other half of the destination is kept. On some older targets it is cleared, which is a classic source of
bugs. The command across runs one instruction on every generation, and shows such differences.]],
  exercises = {
    {
      name = "high-plus-low",
      task = "Set the low half of v0 to the f16 sum of v1's high half and v2's low half. Keep the high half of v0.",
      inputs = { v1 = "f16x2", v2 = "f16x2" },
      outputs = { v0 = "f16x2" },
      most_instructions = 1,
      solution = "v_add_f16 v0.l, v1.h, v2.l",
      hints = { "Give every operand a .l or a .h." },
    },
    {
      name = "two-highs",
      task = "With one instruction, put v1's high half in the low half of v0, and v2's high half in its high half.",
      inputs = { v1 = "f16x2", v2 = "f16x2" },
      outputs = { v0 = "f16x2" },
      most_instructions = 1,
      solution = "v_pack_b32_f16 v0, v1.h, v2.h",
      hints = { "v_pack_b32_f16 joins two halves, the first source lowest." },
    },
  },
}
