---@type learn.LessonFile
return {
  title = "Reading an encoding",
  target = "gfx1100",
  text = [[
An instruction is one or more 32-bit words, cut into fields. The top bits name the format, which says where the other
fields lie. Type this, and read the boxes under it:

  v_add_f32 v0, v1, v2

In the format VOP2, op picks the operation. vdst and vsrc1 have 8 bits, enough for a vector register's number. src0
has 9 bits: a value from 256 up names a vector register, and a lower one a scalar register or a constant. So only the
first source can be scalar. An instruction that does not fit VOP2, like the next one, takes the longer format VOP3.
You can also type an instruction as its machine code, in hex:

  v_add_f32 v0, v1, s2
  06000501]],
  exercises = {
    {
      name = "by-hand",
      task = "v_add_f32 v0, v1, v2 is 06000501, and the op of v_mul_f32 is 8. Work out the dword for v_mul_f32 v3, "
        .. "v1, v2, and give it in hex: answer 0123abcd.",
      inputs = { v1 = "f32", v2 = "f32" },
      outputs = { v3 = "f32" },
      in_hex = true,
      solution = "10060501",
      hints = {
        "op is bits 30 to 25, and vdst is bits 24 to 17.",
        "A line that starts with = is a calculation. Type = 8 << 25 | 3 << 17 | 0x501",
      },
    },
    {
      name = "four-bytes",
      task = "Set v0 to v1 - s0, in f32, with only 4 bytes of code.",
      inputs = { s0 = "f32", v1 = "f32" },
      outputs = { v0 = "f32" },
      most_bytes = 4,
      solution = "v_subrev_f32 v0, s0, v1",
      hints = {
        "In VOP2 the scalar must come first.",
        "There is a subtraction with its sources reversed: find subrev",
      },
    },
  },
}
