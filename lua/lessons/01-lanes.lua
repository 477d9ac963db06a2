---@type learn.LessonFile
return {
  title = "Waves, lanes and EXEC",
  target = "gfx1100",
  text = [[
A GPU runs one instruction for many threads at once. Each thread is called a lane, and here 32 lanes make a wave. A
vector register, or VGPR, such as v1, is like int v1[32]: each lane has its own 32 bits. An instruction that starts
with v_ is a loop over the lanes, and its first operand is the destination. Type these two lines. The first is a
command of wavesh, which gives each lane its own number:

  v1 = lane
  v_add_nc_u32 v0, 10, v1

The register EXEC has a bit for each lane. A lane whose bit is 0 is off, or inactive: vector instructions skip it, so
it keeps its old values. In a wave of 32 lanes EXEC is written exec_lo. s_mov_b32 sets it, and -1 turns every lane
back on.

  s_mov_b32 exec_lo, 0xff
  v_mov_b32 v0, 0
  s_mov_b32 exec_lo, -1]],
  exercises = {
    {
      name = "add-lanes",
      task = "In every lane, set v0 to the integer sum of v1 and v2.",
      inputs = { v1 = "u32", v2 = "u32" },
      outputs = { v0 = "u32" },
      solution = "v_add_nc_u32 v0, v1, v2",
      hints = { "One instruction does all 32 lanes.", "v_add_nc_u32 adds integers; nc means no carry." },
    },
    {
      name = "four-lanes",
      task = "Set v0 to 7 in lanes 0 to 3 only, and end with every lane on. Join several instructions with then: "
        .. "answer A then B then C.",
      outputs = { v0 = "u32", exec = "mask" },
      solution = [[
s_mov_b32 exec_lo, 0xf
v_mov_b32 v0, 7
s_mov_b32 exec_lo, -1]],
      hints = { "Turn the other lanes off, write, and turn them on again.", "Lanes 0 to 3 are the mask 0xf." },
    },
  },
}
