-- With one sign nothing cancels, so it hardly shows whether C is added first or last.
local FACTORS = { "f16x2", 0.25, 4 }

---@type learn.LessonFile
return {
  title = "Matrix layouts",
  target = "gfx1200",
  text = [[
A matrix instruction computes D = A * B + C for the whole wave at once. No lane holds a matrix: the elements are
spread over the lanes and over several registers, in a layout that the hardware fixes. Here A and B are 16 by 16 in
f16, so each fills 4 registers of 32 lanes; C and D are f32, and fill 8. The operands are D, A, B and C.

  v_wmma_f32_16x16x16_f16 v[16:23], v[8:11], v[12:15], 0
  layout D
  layout A[3][5]

Most of the work in a fast kernel is getting each element to its place. The layout command shows the register and the
lane of each element, for the last matrix instruction that you ran.]],
  exercises = {
    {
      name = "accumulate",
      task = "A is in v[8:11] and B in v[12:15]. Add A * B to the matrix in v[0:7].",
      inputs = { ["v[8:11]"] = FACTORS, ["v[12:15]"] = FACTORS, ["v[0:7]"] = { "f32", 0.25, 100 } },
      outputs = { ["v[0:7]"] = "f32" },
      ulps = 32,
      cases = { { inputs = { ["v[8:11]"] = { -1, 2 }, ["v[12:15]"] = { 3, -4 }, ["v[0:7]"] = -5 } } },
      solution = "v_wmma_f32_16x16x16_f16 v[0:7], v[8:11], v[12:15], v[0:7]",
      hints = { "C and D may be the same registers." },
    },
    {
      name = "one-element",
      task = "v[0:7] holds the D of a v_wmma_f32_16x16x16_f16. Put D[9][3], in row 9 and column 3, in s0. To ask "
        .. "about an instruction that you have not just run, end a layout question with of MNEMONIC.",
      inputs = { ["v[0:7]"] = "f32" },
      outputs = { s0 = "f32" },
      solution = "v_readlane_b32 s0, v1, 19",
      hints = { "layout D[9][3] of v_wmma_f32_16x16x16_f16", "v_readlane_b32 fetches one lane." },
    },
  },
}
