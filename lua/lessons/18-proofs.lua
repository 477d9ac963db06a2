local HALF_RANGE = { "u32", 0, 0x7fffffff }

---@type learn.LessonFile
return {
  title = "Proving a rewrite",
  target = "gfx1030",
  text = [[
A faster sequence is no use if it is wrong on one input in a billion, and tests will not find that input. equiv proves
that two sequences agree on every input, or shows one on which they differ. Is the cheap 24-bit multiplication as good
as the full one?

  equiv v_mul_u32_u24 v0, v1, v2 vs v_mul_lo_u32 v0, v1, v2

It is not. But a compiler often knows more about the inputs. State what it knows in a condition, after the word where:

  equiv v_mul_u32_u24 v0, v1, v2 vs v_mul_lo_u32 v0, v1, v2 where v1 < 2^24 and v2 < 2^24

The command shorten asks the reverse question: which single instruction does what a sequence does?

  shorten v_lshrrev_b32 v2, 8, v1 then v_and_b32 v0, 0xfff, v2]],
  exercises = {
    {
      name = "average",
      task = "This sets v0 to the mean of v1 and v2, rounded down, and keeps the carry so that the sum cannot "
        .. "overflow. Here both inputs are below 2^31. Do it with two instructions, and use equiv to see why that "
        .. "limit is needed.",
      listing = [[
v_add_co_u32 v0, vcc_lo, v1, v2
v_cndmask_b32 v3, 0, 1, vcc_lo
v_alignbit_b32 v0, v3, v0, 1]],
      inputs = { v1 = HALF_RANGE, v2 = HALF_RANGE },
      outputs = { v0 = "u32" },
      most_instructions = 2,
      solution = [[
v_add_nc_u32 v0, v1, v2
v_lshrrev_b32 v0, 1, v0]],
      hints = { "With these inputs there is never a carry.", "The sum may still have its top bit set." },
    },
    {
      name = "merge-bits",
      task = "Do this with one instruction.",
      listing = [[
v_xor_b32 v4, v1, v2
v_and_b32 v4, v4, v3
v_xor_b32 v0, v4, v2]],
      inputs = { v1 = "u32", v2 = "u32", v3 = "u32" },
      outputs = { v0 = "u32" },
      most_instructions = 1,
      solution = "v_bfi_b32 v0, v3, v1, v2",
      hints = { "Give the three to shorten, joined with then." },
    },
  },
}
