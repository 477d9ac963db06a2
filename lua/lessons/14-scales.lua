---Four scales near 1.
---@param random learn.Random
---@return integer
local function scales(random)
  local bits = 0
  for byte = 0, 3 do bits = bits | random(124, 130) << 8 * byte end
  return bits
end

---@type learn.LessonFile
return {
  title = "Block scales",
  target = "gfx950",
  text = [[
fp4 has only the magnitudes 0, 0.5, 1, 1.5, 2, 3, 4 and 6. To give it range, each block of 32 elements shares a scale. A
scale is one byte in the format E8M0, all exponent: the byte e stands for 2 to the power e - 127.

  v[4:11] = fp4x64(1)
  v20 = e8m0x4(1, 2, 4, 8)
  v21 = e8m0x4(1)
  v_mfma_scale_f32_16x16x128_f8f6f4 v[0:3], v[4:7], v[8:11], 0, v20, v21 op_sel_hi:[0,0,0] cbsz:4 blgp:4
  field op_sel=1

The last two operands hold the scales of A and of B, four to a register. This instruction gives new meanings to some
modifiers. cbsz and blgp are the formats of A and B, where 4 means fp4. The number of the byte that holds the scale is
op_sel[n] + 2 * op_sel_hi[n], where n is 0 for A and 1 for B. The command field above changed op_sel, and ran the
instruction again.]],
  exercises = {
    {
      name = "scale-value",
      task = "Byte 0 of v1 is an E8M0 scale, and the other bytes are junk. Put its value in v0 as an f32.",
      inputs = { v1 = function(random) return random(0, 0xffffff) << 8 | random(1, 254) end },
      outputs = { v0 = "f32" },
      solution = [[
v_and_b32 v0, 0xff, v1
v_lshlrev_b32 v0, 23, v0]],
      hints = { "An f32 has the same exponent, in bits 30 to 23." },
    },
    {
      name = "pick-bytes",
      task = "A is in v[4:7] and B in v[8:11], both in fp4. Put A * B in v[0:3], with A's scales from byte 2 of "
        .. "v20 and B's from byte 1 of v21.",
      inputs = { ["v[4:7]"] = "fp4x8", ["v[8:11]"] = "fp4x8", v20 = scales, v21 = scales },
      outputs = { ["v[0:3]"] = "f32" },
      solution = "v_mfma_scale_f32_16x16x128_f8f6f4 v[0:3], v[4:7], v[8:11], 0, v20, v21 "
        .. "op_sel:[0,1,0] "
        .. "op_sel_hi:[1,0,0] cbsz:4 blgp:4",
      hints = { "Byte 2 needs op_sel 0 and op_sel_hi 1. A is source 0.", "op_sel:[0,1,0] comes before op_sel_hi." },
    },
  },
}
