---@type learn.LessonFile
return {
  title = "Reading a compiler's output",
  target = "gfx1030",
  text = [[
clang -O2 -S -target amdgcn-amd-amdhsa -mcpu=gfx1030 -nogpulib turns C into assembly. A function gets its arguments
in v0, v1 and so on, and leaves its result in v0. A 64-bit value takes two registers, the low half first. The
s_waitcnt at the top waits for the caller's loads, and s_setpc_b64 s[30:31] returns. The endings _e32 and _e64 say
whether an instruction has the short encoding or the long one.

What lies between is seldom what you wrote. No instruction divides integers, so x / 10 becomes a multiplication by
2^35 / 10 and a shift. To read code like that, give it a value, and let explain show each step:

  v0 = 1234
  v_mul_hi_u32 v0, 0xcccccccd, v0
  explain
  v_lshrrev_b32_e32 v0, 3, v0
  info v_mul_hi_u32]],
  exercises = {
    {
      name = "last-digit",
      task = "This is the body of unsigned f(unsigned x) { return x / 10; }. Write the body of a function that "
        .. "returns x % 10. Leave out the wait and the return.",
      listing = [[
v_mul_hi_u32 v0, 0xcccccccd, v0
v_lshrrev_b32_e32 v0, 3, v0]],
      inputs = { v0 = "u32" },
      outputs = { v0 = "u32" },
      solution = [[
v_mul_hi_u32 v1, 0xcccccccd, v0
v_lshrrev_b32 v1, 3, v1
v_mul_lo_u32 v1, v1, 10
v_sub_nc_u32 v0, v0, v1]],
      hints = { "x % 10 is x - 10 * (x / 10), so keep x: put the quotient in v1." },
    },
    {
      name = "mystery",
      task = "This is the body of int f(int x). Work out what it returns, and do the same with two instructions.",
      listing = [[
v_ashrrev_i32_e32 v1, 31, v0
v_add_nc_u32_e32 v0, v0, v1
v_xor_b32_e32 v0, v0, v1]],
      inputs = { v0 = "i32" },
      outputs = { v0 = "i32" },
      most_instructions = 2,
      solution = [[
v_sub_nc_u32 v1, 0, v0
v_max_i32 v0, v0, v1]],
      hints = { "Try it on v0 = -5, and then on v0 = 5.", "It is the larger of x and -x." },
    },
  },
}
