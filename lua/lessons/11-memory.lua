---@type learn.LessonFile
return {
  title = "Memory and waits",
  target = "gfx1100",
  text = [[
Each lane loads from its own address: a 64-bit base in a pair of scalar registers, plus a byte offset in a vector
register. A load only starts the transfer, and the wave runs on. Nothing stops it from reading the register too early,
and on a GPU it then gets the old value, sometimes.

The counter vmcnt says how many loads are outstanding. They finish in order, so s_waitcnt vmcnt(0) waits for all, and
vmcnt(1) for all but the last. wavesh tells you when a wait is missing: try this with and without the s_waitcnt.

  v_lshlrev_b32 v2, 2, v1
  global_load_b32 v3, v2, s[0:1]
  s_waitcnt vmcnt(0)
  v_add_nc_u32 v0, 1, v3]],
  exercises = {
    {
      name = "neighbours",
      task = "s[0:1] points at uint32_t x[64], and v1 is the lane's number i. Set v0 to x[i] + x[i + 1].",
      inputs = { ["s[0:1]"] = "buffer", v1 = function(_, lane) return lane end },
      outputs = { v0 = "u32" },
      solution = [[
v_lshlrev_b32 v2, 2, v1
global_load_b32 v3, v2, s[0:1]
global_load_b32 v4, v2, s[0:1] offset:4
s_waitcnt vmcnt(0)
v_add_nc_u32 v0, v3, v4]],
      hints = { "Offsets count bytes, and offset:4 after a load adds four.", "Start both loads, then wait once." },
    },
    {
      name = "double",
      task = "With s[0:1] and v1 as before, double x[i] in memory.",
      inputs = { ["s[0:1]"] = "buffer", v1 = function(_, lane) return lane end },
      outputs = { ["s[0:1]"] = "buffer" },
      solution = [=[
v_lshlrev_b32 v2, 2, v1
global_load_b32 v3, v2, s[0:1]
s_waitcnt vmcnt(0)
v_add_nc_u32 v3, v3, v3
global_store_b32 v2, v3, s[0:1]]=],
      hints = { "A store is global_store_b32 OFFSET, DATA, BASE." },
    },
  },
}
