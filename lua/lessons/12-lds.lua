local wavesh = require "wavesh"

local THREADS = 64
local FIRST_RESERVED = 32 -- the kernel keeps its own values from v32 and s32 on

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
    outcomes[thread + 1] = { name = "v0 of thread " .. thread, bits = bits, type = "u32",
      note = ("thread %d had v2 = u32(%d)"):format(THREADS - 1 - thread, ("<I4"):unpack(words[THREADS - thread])) }
  end
  return outcomes, session:findings()
end

---@param insts wavesh.Inst[]
---@return string? objection
local function goes_through_lds(insts)
  local uses_lds = false
  for _, inst in ipairs(insts) do
    local traits, has_dpp = inst.traits, inst.fields.dpp_ctrl or inst.fields.lane_sel
    if has_dpp or traits.cross_lane or traits.access and traits.memory ~= "lds" then
      return ("the values must go through LDS, and %s takes them another way"):format(inst.text)
    end
    uses_lds = uses_lds or traits.memory == "lds"
  end
  return not uses_lds and "the values must go through LDS: store them, and load them again" or nil
end

---@param insts wavesh.Inst[]
---@return string? objection
local function keeps_to_its_registers(insts)
  for _, inst in ipairs(insts) do
    local footprint = inst.target:wave():footprint(inst)
    for _, use in ipairs(wavesh.list.join(footprint.reads, footprint.writes)) do
      local is_numbered = use.kind == "vgpr" or use.kind == "sgpr"
      if is_numbered and use.index + use.dwords > FIRST_RESERVED then return use.name .. " is not yours to use" end
    end
  end
  return goes_through_lds(insts)
end

---@type learn.LessonFile
return {
  title = "LDS and barriers",
  target = "gfx1100",
  text = [[
A work-group is a set of waves that run together. They share a small, fast memory, the local data share or LDS. Its
instructions start with ds_ and take a byte address in a vector register. To wait for them, use the counter lgkmcnt.

  v_lshlrev_b32 v2, 2, v1
  ds_store_b32 v2, v1
  ds_load_b32 v0, v2 offset:4
  s_waitcnt lgkmcnt(0)

The lanes of a wave move together, but waves do not: one may load before another has stored. s_barrier holds each wave
until all of the group have reached it. It does not wait for memory, so wait for your stores first.]],
  exercises = {
    {
      name = "reverse-wave",
      task = "v1 is the lane's number i. Set v0 to the v2 of lane 31 - i, by way of LDS.",
      inputs = { v1 = function(_, lane) return lane end, v2 = "u32" },
      objection = goes_through_lds,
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
        .. "thread 63 - i, by way of LDS. Use registers below v32 and s32. The prompt has only the first wave.",
      inputs = { v1 = function(_, lane) return lane end, v2 = "u32" },
      run = run_two_waves,
      objection = keeps_to_its_registers,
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
