---@type learn.LessonFile
return {
  title = "Small floats",
  target = "gfx950",
  text = [[
Machine learning trades digits for speed. bf16 is the top half of an f32: the same range, with 7 bits of fraction. f16
has 10 bits of fraction, but its largest value is 65504. fp8 has 4 bits of exponent and 3 of fraction, and bf8 has 5
and 2. See how each rounds 0.3:

  v3 = bf16(0.3)
  v3 = fp8(0.3)
  v3 = bf8(0.3)

A register holds four 8-bit floats. They are for storage and for matrix instructions; other arithmetic converts them
first. This target, gfx950, has 64 lanes in a wave, and its conversion picks a byte with the modifier src0_sel. Beware
that gfx942 has another fp8 format, in which the same bits mean half the value.

  v3 = fp8x4(1, 2, 3, 448)
  v_cvt_f32_fp8_sdwa v0, v3 src0_sel:BYTE_3]],
  exercises = {
    {
      name = "widen",
      task = "The low half of v1 is a bf16. Put its value in v0 as an f32, with one instruction.",
      inputs = { v1 = "bf16x2" },
      outputs = { v0 = "f32" },
      most_instructions = 1,
      solution = "v_lshlrev_b32 v0, 16, v1",
      hints = { "It only has to move to the top half.", "v_lshlrev_b32 takes the shift count first." },
    },
    {
      name = "sum-bytes",
      task = "v1 holds four fp8 values. Set v0 to the f32 sum of those in bytes 0 and 2.",
      inputs = { v1 = "fp8x4" },
      outputs = { v0 = "f32" },
      solution = [[
v_cvt_f32_fp8 v2, v1
v_cvt_f32_fp8_sdwa v3, v1 src0_sel:BYTE_2
v_add_f32 v0, v2, v3]],
      hints = { "Convert each into a spare register, then add." },
    },
  },
}
