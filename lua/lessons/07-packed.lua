---@type learn.LessonFile
return {
  title = "Packed maths",
  target = "gfx1100",
  text = [[
An instruction that starts with v_pk_ computes two 16-bit results at once. Each result chooses its own halves. op_sel
has a bit for each source of the low result, and op_sel_hi for the high result; 1 picks the high half. Unless you say
otherwise, op_sel is all 0 and op_sel_hi is all 1.

  v1 = f16x2(1, 2)
  v2 = f16x2(10, 20)
  v_pk_add_f16 v0, v1, v2 op_sel:[1,0] op_sel_hi:[0,1]
  explain
  sweep op_sel op_sel_hi

In the same way, neg_lo negates sources of the low result, and neg_hi of the high one.]],
  exercises = {
    {
      name = "scale-both",
      task = "With one instruction, multiply both f16 halves of v1 by the low half of v2, into v0.",
      inputs = { v1 = "f16x2", v2 = "f16x2" },
      outputs = { v0 = "f16x2" },
      most_instructions = 1,
      solution = "v_pk_mul_f16 v0, v1, v2 op_sel_hi:[1,0]",
      hints = { "Only the high result needs a change.", "Its second source must be a low half." },
    },
    {
      name = "butterfly",
      task = "v1 holds a in its low half and b in its high half. With one instruction, put a + b in the low half "
        .. "of v0 and a - b in its high half.",
      inputs = { v1 = "f16x2" },
      outputs = { v0 = "f16x2" },
      most_instructions = 1,
      solution = "v_pk_add_f16 v0, v1, v1 op_sel:[0,1] op_sel_hi:[0,1] neg_hi:[0,1]",
      hints = {
        "Both sources are v1. Both results take a from the first and b from the second.",
        "neg_hi:[0,1] makes the high sum a difference.",
      },
    },
  },
}
