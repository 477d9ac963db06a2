---@type learn.LessonFile
return {
  title = "Finding a bug with the debugger",
  target = "gfx1100",
  text = [[
Each exercise here has a listing with a bug in it. The command debug starts the listing, and stops before its first
instruction. At each stop you see the code, and the registers that have changed. Choose one lane to follow, and take a
few steps:

  debug
  lane 3
  step 3

It is quicker to start from the wrong result and work backwards. The command continue runs to the end. The command who
names the instruction that last wrote a register, and back takes a step backwards, so you never have to start again.
To leave the debugger, type detach.

  continue
  who v0[3]
  back
  detach]],
  exercises = {
    {
      name = "byte-sum",
      task = "This should set v0 to the sum of the four bytes of v1. Find out why it does not, and answer with code "
        .. "that does. You may change v1.",
      listing = [[
v_mov_b32 v0, 0
s_mov_b32 s0, 4
round:
v_and_b32 v2, 0xff, v1
v_add_nc_u32 v0, v0, v2
v_lshrrev_b32 v1, 8, v1
s_sub_u32 s0, s0, 1
s_cbranch_scc1 round]],
      inputs = { v1 = "u8x4" },
      outputs = { v0 = "u32" },
      solution = [[
v_mov_b32 v0, 0
s_mov_b32 s0, 4
round:
v_and_b32 v2, 0xff, v1
v_add_nc_u32 v0, v0, v2
v_lshrrev_b32 v1, 8, v1
s_sub_u32 s0, s0, 1
s_cmp_lg_u32 s0, 0
s_cbranch_scc1 round]],
      hints = {
        "How often does the loop go round? Step through it, and look at scc.",
        "After s_sub_u32, SCC is the borrow. s_cmp_lg_u32 s0, 0 sets it while s0 is not 0.",
      },
    },
    {
      name = "lost-carry",
      task = "This should add the 64-bit integers v[2:3] and v[4:5] into v[0:1], and put the smaller of v6 and v7 in "
        .. "v8. Each of the two jobs worked until their instructions were interleaved. Answer with code that is right.",
      listing = [[
v_add_co_u32 v0, vcc_lo, v2, v4
v_cmp_lt_u32 vcc_lo, v6, v7
v_add_co_ci_u32 v1, vcc_lo, v3, v5, vcc_lo
v_cndmask_b32 v8, v7, v6, vcc_lo]],
      inputs = { ["v[2:3]"] = "u64", ["v[4:5]"] = "u64", v6 = "u32", v7 = "u32" },
      outputs = { ["v[0:1]"] = "u64", v8 = "u32" },
      solution = [[
v_add_co_u32 v0, vcc_lo, v2, v4
v_add_co_ci_u32 v1, vcc_lo, v3, v5, vcc_lo
v_cmp_lt_u32 vcc_lo, v6, v7
v_cndmask_b32 v8, v7, v6, vcc_lo]],
      hints = { "Stop before the third instruction, and ask: who vcc_lo", "The carry and the compare both use VCC." },
    },
  },
}
