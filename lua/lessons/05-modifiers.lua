---@type learn.LessonFile
return {
  title = "abs, neg, omod and clamp",
  target = "gfx1100",
  text = [[
The format VOP3 has modifiers: bits that change a float on its way in or out, at no cost. On a source, abs (written
|v1|) clears the sign, and then neg (a minus) flips it.

  v_add_f32 v0, -|v1|, v2
  explain

The output modifier omod (mul:2, mul:4 or div:2) scales the result, and then clamp limits it to the range from 0 to
1. Beware that this target ignores omod while IEEE mode is on or denormal results are kept, and a new wave has both.
They are settings of the MODE register, which the mode command changes:

  mode ieee=off denorm32=flush
  v_add_f32 v0, v1, v2 clamp mul:2]],
  exercises = {
    {
      name = "magnitudes",
      task = "Set v0 to |v1| - |v2|, in f32, with one instruction.",
      inputs = { v1 = "f32", v2 = "f32" },
      outputs = { v0 = "f32" },
      most_instructions = 1,
      solution = "v_sub_f32 v0, |v1|, |v2|",
      hints = { "Each source has its own abs bit." },
    },
    {
      name = "mean",
      task = "With one instruction, set v0 to the mean of v1 and v2, limited to the range from 0 to 1. The mode is "
        .. "set so that omod works.",
      inputs = { v1 = "f32", v2 = "f32", mode = function() return 0x1c0 end },
      outputs = { v0 = "f32" },
      most_instructions = 1,
      solution = "v_add_f32 v0, v1, v2 clamp div:2",
      hints = { "Add, and let omod halve the sum.", "clamp is written before div:2, though it acts after it." },
    },
  },
}
