local wavesh = require "wavesh"

local THREADS = 64

-- Loads each thread's v2, runs the answer, and stores its v0.
local KERNEL = [[
answer_kernel:
  s_load_b64 s[32:33], s[0:1], 0
  v_mov_b32 v1, v0
  v_lshlrev_b32 v32, 2, v0
  s_waitcnt lgkmcnt(0)
  global_load_b32 v2, v32, s[32:33]
  s_waitcnt vmcnt(0)
%s
  global_store_b32 v32, v0, s[32:33]
  s_endpgm
.rodata
.amdhsa_kernel answer_kernel
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_kernarg_size 8
  .amdhsa_group_segment_fixed_size 4096
  .amdhsa_wavefront_size32 1
  .amdhsa_next_free_vgpr 33
  .amdhsa_next_free_sgpr 34
.end_amdhsa_kernel
]]

---@param source string
---@param random learn.Random
---@return learn.Outcome[] outcomes, wavesh.Finding[] findings
local function run_two_waves(source, random)
  local kernel = KERNEL:format(source)
  local module = wavesh.load_string(kernel, { target = "gfx1100" })
  local words, outcomes = {}, {}
  for thread = 1, THREADS do words[thread] = string.pack("<I4", random(1, 999)) end
  local data = module:buffer(table.concat(words))
  local dispatch = module:dispatch(nil, { groups = { 1 }, group_size = { THREADS }, args = { data } })
  local session = dispatch:debug { checks = true, history = 0, steps = 100000 }
  local stop = session:continue()
  if stop.fault then error(stop.fault) end
  for thread = 0, THREADS - 1 do
    local bits = string.unpack("<I4", data:bytes(4 * thread, 4))
    outcomes[thread + 1] = { name = "v0 of thread " .. thread, bits = bits, type = "u32" }
  end
  return outcomes, session:findings()
end

---@type learn.Lesson
return {
  title = "LDS and barriers",
  target = "gfx1100",
  text = [[
The waves of a work-group share a small, fast memory, the local data share or LDS. Its instructions start with ds_ and
take a byte address in a vector register. Their counter is lgkmcnt.

  v_lshlrev_b32 v2, 2, v1
  ds_store_b32 v2, v1
  ds_load_b32 v0, v2 offset:4
  s_waitcnt lgkmcnt(0)

The lanes of a wave move together, but waves do not: one may load before another has stored. s_barrier holds each wave
until all of the group have reached it. It does not wait for memory, so wait for your stores first.]],
  exercises = {
    {
      name = "reverse-wave",
      task = "v1 is the lane's number i. Set v0 to the v2 of lane 31 - i.",
      inputs = { v1 = function(_, lane) return lane end, v2 = "u32" },
      outputs = { v0 = "u32" },
      solution = [[
v_lshlrev_b32 v3, 2, v1
ds_store_b32 v3, v2
v_sub_nc_u32 v3, 124, v3
ds_load_b32 v0, v3
s_waitcnt lgkmcnt(0)]],
      hints = { "Store at 4 * i, and load from 124 - 4 * i." },
    },
    {
      name = "reverse-group",
      task = "Now two waves run your code, and v1 is the thread's number i, from 0 to 63. Set v0 to the v2 of "
        .. "thread 63 - i. Use registers below v32 and s32. The prompt has only the first wave.",
      inputs = { v1 = function(_, lane) return lane end, v2 = "u32" },
      run = run_two_waves,
      solution = [[
v_lshlrev_b32 v3, 2, v1
ds_store_b32 v3, v2
s_waitcnt lgkmcnt(0)
s_barrier
v_sub_nc_u32 v3, 252, v3
ds_load_b32 v0, v3
s_waitcnt lgkmcnt(0)]],
      hints = { "Store, wait, meet at the barrier, load, and wait again." },
    },
  },
}
