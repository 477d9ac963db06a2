---@type learn.LessonFile
return {
  title = "Constants and literals",
  target = "gfx1100",
  text = [[
Some values of a source field stand for inline constants, which take no extra space: the integers -16 to 64, the
floats 0.5, 1.0, 2.0 and 4.0 with either sign, and 1/(2 pi). Any other number is a literal: the field holds 255, and
the number follows the instruction in one more word. Compare:

  v_mul_f32 v0, 4.0, v1
  v_mul_f32 v0, 5.0, v1

An instruction has room for one literal. And a constant is only bits: the integer 1 in a float instruction is not 1.0,
but the smallest denormal. explain shows what each source delivered.

  v_add_f32 v0, 1, v1
  explain]],
  exercises = {
    {
      name = "halve",
      task = "Set v0 to v1 / 2, in f32, with only 4 bytes of code.",
      inputs = { v1 = "f32" },
      outputs = { v0 = "f32" },
      most_bytes = 4,
      solution = "v_mul_f32 v0, 0.5, v1",
      hints = { "No instruction divides. Multiply by an inline constant." },
    },
    {
      name = "triple",
      task = "Set v0 to 3 * v1 + v2, in f32, with one instruction.",
      inputs = { v1 = "f32", v2 = "f32" },
      outputs = { v0 = "f32" },
      most_instructions = 1,
      solution = "v_fma_f32 v0, v1, 3.0, v2",
      hints = { "v_fma_f32 d, a, b, c gives a * b + c.", "Write 3.0: a plain 3 gives the bits of the integer." },
    },
  },
}
